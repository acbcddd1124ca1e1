//! Builds a humanoid on the bones that were found.
//!
//! It runs in stages, a file each: `roles` checks the bones' hierarchy; `marks` finds the joints;
//! `stance` finds which way the body stands and faces; `frames` places the parts; `rides` and
//! `strays` tie the bones to them; `clouds` sorts the skin; `shapes` fits capsules to it.

mod clouds;
mod frames;
mod marks;
mod rides;
mod roles;
mod shapes;
mod stance;
mod strays;

use super::Fit;
use super::find::Found;
use super::flesh::bare_warning;
use crate::desc::{PartDesc, RagdollDesc, Shape, humanoid};
use crate::error::Result;
use crate::math;
use crate::skeleton::{BodyKind, Hierarchy, Ride, SkeletonDesc, Transform};
use glam::Vec3;
use marks::Marks;

/// The largest share of the other parts' mass that a huge head takes from them.
const HEAD_GAIN: f32 = 0.25;

/// A humanoid of the default mass. `pose` is the checked rest pose.
pub(super) fn build(
    fit: &Fit<'_>,
    hierarchy: &Hierarchy,
    pose: &[Transform],
    found: &Found,
    mut warnings: Vec<String>,
) -> Result<RagdollDesc> {
    let mut roles = roles::Humanoid::new(found, hierarchy)?;
    let to_metres = Transform { scale: Vec3::splat(fit.scale), ..Transform::IDENTITY };
    for role in roles.list() {
        hierarchy.place_solid(pose, to_metres.into(), role.bone)?;
    }
    let marks = Marks::new(fit, hierarchy, pose, &roles, to_metres.into());
    marks.check(fit.skeleton, &roles)?;
    let placement = stance::orient(fit, hierarchy, &marks, &mut roles, &mut warnings);
    let marks = Marks::new(fit, hierarchy, pose, &roles, placement.into());
    let skin = (fit.skin, placement.into());

    let frames = frames::humanoid(&roles, &marks);
    let mut rides = rides::humanoid(hierarchy, &roles, &marks);
    strays::tie(hierarchy, &roles, &marks, skin, &mut rides);
    rides::steady_the_laden(&marks, skin, &mut rides);
    let clouds = clouds::Clouds::new(skin, hierarchy, &roles, &rides);
    let shapes = shapes::humanoid(&roles, &marks, &frames, &clouds);
    let mut desc = humanoid::assemble(&frames, shapes.capsules);
    weigh_head(&mut desc);
    if roles.spine.is_empty() {
        desc.parts[humanoid::PELVIS].name = desc.parts[humanoid::TORSO].name.clone();
    }
    if !fit.skin.is_empty() {
        warnings.extend(shapes.bare.iter().map(|&part| bare_warning(&desc.parts[part].name)));
    }
    warnings.extend(stance::doubt_size(marks.height()));
    while let Some(part) = desc.parts.iter().position(|part| part.shapes.is_empty()) {
        remove_part(&mut desc, &mut rides, part);
    }

    desc.skeleton = Some(SkeletonDesc {
        placement,
        kind: Some(BodyKind::Humanoid),
        roles: roles.list(),
        warnings,
        ..SkeletonDesc::new(fit.skeleton.clone(), rides)
    });
    Ok(desc)
}

/// Moves mass to a head that is far larger than a person's. With all its weight in its hips, such a
/// figure would right itself like a roly-poly toy.
fn weigh_head(desc: &mut RagdollDesc) {
    let bulk = |part: &PartDesc| part.shapes.first().map_or(0.0, Shape::volume);
    let head = &desc.parts[humanoid::HEAD];
    let share = bulk(head) / desc.parts.iter().map(bulk).sum::<f32>();
    let gain = HEAD_GAIN * math::smoothstep(0.2, 0.6, share);
    desc.parts.iter_mut().for_each(|part| part.mass *= 1.0 - gain);
    desc.parts[humanoid::HEAD].mass += gain * humanoid::MASS;
}

/// Removes a part that no bone rides. Its parent takes its mass and its children.
fn remove_part(desc: &mut RagdollDesc, rides: &mut [Ride], gone: usize) {
    let joint = desc.joints.iter().find(|joint| joint.child == gone);
    let heir = joint.map_or(humanoid::PELVIS, |joint| joint.parent);
    desc.parts[heir].mass += desc.parts[gone].mass;
    desc.parts.remove(gone);
    desc.joints.retain(|joint| joint.child != gone);
    let renumber = |part: &mut usize| {
        *part = if *part == gone { heir } else { *part - usize::from(*part > gone) };
    };
    desc.joints.iter_mut().flat_map(|it| [&mut it.parent, &mut it.child]).for_each(renumber);
    for ride in rides {
        match ride {
            Ride::Part(part) => renumber(part),
            Ride::Between { part, toward, .. } => [part, toward].into_iter().for_each(renumber),
            Ride::Parent | Ride::Bone(_) => {}
        }
    }
}
