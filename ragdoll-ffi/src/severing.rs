//! Parting one ragdoll into two.

use crate::check::{answer, given};
use crate::handles::RagdollId;
use crate::set::RagdollSet;
use crate::status::{RagdollError, RagdollStatus};
use std::mem::MaybeUninit;

/// Parts a ragdoll at the `joint` with this index in its desc. What hangs from that becomes the new ragdoll
/// `piece`, which is limp, and has the same rig, size and options. Both keep their poses and velocities.
///
/// Parts and bones keep their numbers in both. Those that one lacks read as scaled to almost nothing, at the cut,
/// so draw each with the whole mesh. Seeding makes either whole again.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_sever(
    set: Option<&mut RagdollSet>,
    body: RagdollId,
    joint: u32,
    piece: Option<&mut MaybeUninit<RagdollId>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(piece, "piece", error, || {
        Ok(given(set, "set")?.ragdolls.sever(body.into(), joint as usize)?.into())
    })
}

/// Lets go of the `RAGDOLL_DANGLE_GEAR` that a `bone` is in. That becomes the new ragdoll `piece`, which is
/// drawn as a severed one is. It is one box, which answers to the number of the part that held it.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_drop_gear(
    set: Option<&mut RagdollSet>,
    body: RagdollId,
    bone: u32,
    piece: Option<&mut MaybeUninit<RagdollId>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(piece, "piece", error, || {
        Ok(given(set, "set")?.ragdolls.drop_gear(body.into(), bone as usize)?.into())
    })
}

/// A bit for each part of its rig that a ragdoll has, the lowest for the first. Dropped gear has none.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_get_parts(
    set: Option<&RagdollSet>,
    body: RagdollId,
    part_mask: Option<&mut MaybeUninit<u64>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(part_mask, "part_mask", error, || {
        Ok(given(set, "set")?.ragdolls.parts(body.into())?.to_bits())
    })
}
