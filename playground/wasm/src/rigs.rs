//! Makes rigs, and tells what is in them.

use crate::exchange::{Input, Output};
use crate::{act, call, invalid};
use ragdoll_core::{
    BodyKind, Bone, Fit, PartDesc, RagdollDesc, Result, Rig, Shape, Skeleton, SkeletonDesc,
    SkinVertex,
};

/// Reads a tuning. The built-in quadruped if `four_legs` is not zero, and else the humanoid.
#[unsafe(no_mangle)]
pub extern "C" fn rig_built_in(four_legs: u32) -> f64 {
    call(|it| {
        let (mut desc, kind) = match four_legs {
            0 => (RagdollDesc::humanoid(), BodyKind::Humanoid),
            _ => (RagdollDesc::quadruped(), BodyKind::Quadruped),
        };
        desc.set_skeleton_from_parts().kind = Some(kind);
        Ok(it.rigs.add(tuned(desc, &mut it.input)?))
    })
}

/// Reads a rig file from the bytes.
#[unsafe(no_mangle)]
pub extern "C" fn rig_from_text() -> f64 {
    call(|it| Ok(it.rigs.add(Rig::new(&RagdollDesc::from_text(it.input.text()?)?)?)))
}

/// Reads a tuning, and makes another rig with it.
#[unsafe(no_mangle)]
pub extern "C" fn rig_tune(rig: usize) -> f64 {
    call(|it| {
        let desc = it.rigs.get(rig)?.desc().clone();
        Ok(it.rigs.add(tuned(desc, &mut it.input)?))
    })
}

/// Reads a scale, an optional mass, lists of bones, of the skin's vertices and of the accessories', and how many
/// bones are left alone. The bytes hold each bone's name, the names of those, and then pairs of a role and a bone, with a zero between each and the next.
#[unsafe(no_mangle)]
pub extern "C" fn rig_fit() -> f64 {
    call(|it| {
        let (scale, mass) = (it.input.float(), it.input.option(Input::float));
        let bones = it.input.list(|input| (input.option(Input::index), input.transform()))?;
        let vertex = |input: &mut Input| {
            let (position, bones) = (input.vector(), [(); 4].map(|()| input.index()));
            SkinVertex::new(position, bones, [(); 4].map(|()| input.float()))
        };
        let (skin, accessories, left_alone) =
            (it.input.list(vertex)?, it.input.list(vertex)?, it.input.index());
        let mut names = it.input.text()?.split('\0');
        let bones = bones.into_iter().zip(&mut names);
        let bones =
            bones.map(|((parent, rest), name)| Bone::new(name, parent.map(|p| p as _), rest));
        let skeleton = Skeleton::new(bones.collect());
        let left_alone: Vec<_> = names.by_ref().take(left_alone as usize).collect();
        let roles: Vec<_> = std::iter::from_fn(|| names.next().zip(names.next())).collect();
        let mut fit =
            Fit::new(&skeleton).with_scale(scale).with_bone_map(&roles).leaving_alone(&left_alone);
        if !skin.is_empty() {
            fit = fit.with_skin(&skin).with_accessories(&accessories);
        }
        let desc = mass.map_or(fit, |mass| fit.with_mass(mass)).desc()?;
        Ok(it.rigs.add(Rig::new(&desc)?))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn rig_destroy(rig: usize) -> f64 {
    act(|it| it.rigs.remove(rig).map(drop))
}

/// Writes the rig file.
#[unsafe(no_mangle)]
pub extern "C" fn rig_text(rig: usize) -> f64 {
    act(|it| {
        it.output.text(&it.rigs.get(rig)?.desc().to_text());
        Ok(())
    })
}

/// Gives the parts, the joints, the mass for its size, then the kind, bones, roles and warnings. Each list follows its length.
#[unsafe(no_mangle)]
pub extern "C" fn rig_describe(rig: usize) -> f64 {
    act(|it| {
        let (desc, out) = (it.rigs.get(rig)?.desc(), &mut it.output);
        out.put([desc.parts.len() as f32]);
        desc.parts.iter().try_for_each(|part| describe_part(part, out))?;
        out.put([desc.joints.len() as f32]);
        for joint in &desc.joints {
            out.text(&joint.name);
            out.put([joint.parent as f32, joint.child as f32]);
        }
        out.put([desc.mass_for_size()]);

        let bare = SkeletonDesc::new(Skeleton::new(vec![]), vec![]);
        let found = desc.skeleton.as_ref().unwrap_or(&bare);
        out.text(found.kind.unwrap_or(BodyKind::Creature).name());
        out.put([found.skeleton.bones.len() as f32]);
        for bone in &found.skeleton.bones {
            out.text(&bone.name);
            out.put([bone.parent.map_or(-1.0, |parent| parent as f32)]);
            out.pose(&[bone.rest]);
        }
        out.put([found.roles.len() as f32]);
        for role in &found.roles {
            out.text(&role.name);
            out.put([role.bone as f32]);
        }
        out.put([found.warnings.len() as f32]);
        found.warnings.iter().for_each(|warning| out.text(warning));
        Ok(())
    })
}

fn describe_part(part: &PartDesc, out: &mut Output) -> Result<()> {
    out.text(&part.name);
    out.put([part.mass, part.shapes.len() as f32]);
    for shape in &part.shapes {
        match *shape {
            Shape::Capsule { from, to, radius } => {
                out.put([0.0, from.x, from.y, from.z, to.x, to.y, to.z, radius]);
            }
            Shape::Box { size, position: at, rotation } => {
                out.put([1.0, size.x, size.y, size.z, at.x, at.y, at.z]);
                out.put(rotation.to_array());
            }
            _ => return Err(invalid("a part has a shape that the binding does not know")),
        }
    }
    Ok(())
}

/// A tuning is a scale, a mass, a factor for the limits and a friction, each optional.
fn tuned(mut desc: RagdollDesc, input: &mut Input) -> Result<Rig> {
    for change in [RagdollDesc::scale, RagdollDesc::set_mass, RagdollDesc::scale_limits] {
        input.option(Input::float).map_or(Ok(()), |value| change(&mut desc, value))?;
    }
    desc.friction = input.option(Input::float).unwrap_or(desc.friction);
    Rig::new(&desc)
}
