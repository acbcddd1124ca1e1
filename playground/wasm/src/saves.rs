//! Saves the set and the world together.
//!
//! A save has two pieces, each after its length as a little-endian `u32`: the set's state and the world's.

use crate::{Instance, act, invalid};
use ragdoll_core::{RagdollId, Result, Rig, Scenery};

/// Writes a save, or if `is_snapshot` is not zero a shorter one that only this release reads.
#[unsafe(no_mangle)]
pub extern "C" fn save(is_snapshot: u32) -> f64 {
    act(|it| {
        let (mut set, mut world) = (vec![], vec![]);
        if is_snapshot == 0 {
            it.set.save(&mut set)
        } else {
            it.set.snapshot(&mut set)
        }
        it.world.save(&mut world);
        for piece in [set, world] {
            it.output.bytes.extend((piece.len() as u32).to_le_bytes());
            it.output.bytes.extend(piece);
        }
        Ok(())
    })
}

fn pieces(mut bytes: &[u8]) -> Option<[&[u8]; 2]> {
    let mut next = || {
        let (length, rest) = bytes.split_first_chunk()?;
        let piece;
        (piece, bytes) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        Some(piece)
    };
    Some([next()?, next()?])
}

fn is_same(one: &Rig, other: &Rig) -> bool {
    std::ptr::eq(one.desc(), other.desc()) || one.desc() == other.desc()
}

/// Reads a save from the bytes. Gives four lists: the bodies that are gone, those that are new with the rig of each,
/// the solids that are gone, and those that are new.
#[unsafe(no_mangle)]
pub extern "C" fn restore() -> f64 {
    act(|it| {
        let bytes = std::mem::take(&mut it.input.bytes);
        let [set, saved_world] =
            pieces(&bytes).ok_or_else(|| invalid("the bytes are cut short, or are not a save"))?;
        let held = it.bodies.iter().map(|(id, body)| Ok((id, body, it.set.rig(body)?.clone())));
        let held = held.collect::<Result<Vec<_>>>()?;
        let mut world = it.world.clone();
        world.restore(saved_world, [])?;
        it.set
            .restore(set, it.rigs.iter().map(|(_, rig)| rig).chain(held.iter().map(|it| &it.2)))?;
        it.world = world;
        match_bodies(it, &held)?;
        match_solids(it)
    })
}

/// `held` are the number, the handle and the rig that each body had before.
fn match_bodies(it: &mut Instance, held: &[(usize, RagdollId, Rig)]) -> Result<()> {
    let is_gone =
        |(_, body, rig): &&(_, _, Rig)| !it.set.rig(*body).is_ok_and(|own| is_same(own, rig));
    let gone: Vec<_> = held.iter().filter(is_gone).map(|it| it.0).collect();
    it.output.list(gone.iter().map(|&id| [id as f32]));
    gone.into_iter().try_for_each(|id| it.bodies.remove(id).map(drop))?;
    let mut new = vec![];
    for body in it.set.bodies() {
        if it.bodies.find(body).is_none() {
            let rig = it.set.rig(body)?;
            let known =
                it.rigs.iter().find(|known| is_same(known.1, rig)).map(|known| known.0 as f64);
            new.push(
                [it.bodies.add(body), known.unwrap_or_else(|| it.rigs.add(rig.clone()))]
                    .map(|id| id as f32),
            );
        }
    }
    it.output.list(new.into_iter());
    Ok(())
}

fn match_solids(it: &mut Instance) -> Result<()> {
    let gone: Vec<_> =
        it.solids.iter().filter(|own| it.world.surface(own.1).is_err()).map(|own| own.0).collect();
    it.output.list(gone.iter().map(|&id| [id as f32]));
    gone.into_iter().try_for_each(|id| it.solids.remove(id).map(drop))?;
    let mut new = vec![];
    it.world.objects(&mut |solid, _| {
        if it.solids.find(solid).is_none() {
            new.push([it.solids.add(solid) as f32]);
        }
    });
    it.output.list(new.into_iter());
    Ok(())
}
