//! Builds a humanoid on the bones that were found.
//!
//! It runs in stages, a file each: `roles` checks how the bones hang together; `stance` finds which
//! way the body stands and faces; `frames` places the parts; `rides` ties the bones to them;
//! `shapes` gives them capsules.

mod frames;
mod rides;
pub(super) mod roles;
mod shapes;
mod stance;

use super::find::Found;
use super::{Fit, origins, skin};
use crate::desc::RagdollDesc;
use crate::desc::humanoid::{self, PART_COUNT};
use crate::error::Result;
use crate::skeleton::{BodyKind, Hierarchy, SkeletonDesc, Transform};
use glam::Vec3;

/// A humanoid of the default mass. `pose` is the checked rest pose.
pub(super) fn build(
    fit: &Fit<'_>,
    hierarchy: &Hierarchy,
    pose: &[Transform],
    found: &Found,
    mut warnings: Vec<String>,
) -> Result<RagdollDesc> {
    let mut roles = roles::Humanoid::new(roles::HUMANOID.map(|it| found.role(it)), hierarchy)?;
    let to_metres = Transform { scale: Vec3::splat(fit.scale), ..Transform::IDENTITY };
    for role in roles.list() {
        hierarchy.place_solid(pose, to_metres.into(), role.bone)?;
    }
    let joints = origins(hierarchy, pose, to_metres);
    roles.check_lengths(fit.skeleton, &joints)?;
    let placement = stance::find(fit, hierarchy, &joints, &mut roles, &mut warnings);
    let joints = origins(hierarchy, pose, placement);

    let frames = frames::humanoid(&roles, &joints);
    let rides = rides::humanoid(hierarchy, &roles, &joints);
    let limbs = || roles.arms.iter().chain(&roles.legs);
    let is_end = |bone| bone == roles.head() || limbs().any(|limb| limb[2] == bone);
    let cloud_of = |bone, part| if is_end(bone) { PART_COUNT + part } else { part };
    let mut main =
        skin::clouds(fit.skin, placement.into(), hierarchy, &rides, 2 * PART_COUNT, cloud_of);
    let clouds = shapes::Clouds { ends: main.split_off(PART_COUNT), main };
    let shapes = shapes::humanoid(&roles, &joints, &frames, &clouds);
    let mut desc = humanoid::assemble(&frames, shapes.capsules);
    if !fit.skin.is_empty() {
        warnings.extend(shapes.bare.iter().map(|&part| {
            let name = &desc.parts[part].name;
            format!("too little skin moves with `{name}`, so its shape is from proportions")
        }));
    }
    warnings.extend(stance::doubt_size(roles.height(&joints)));

    desc.skeleton = Some(SkeletonDesc {
        placement,
        kind: Some(BodyKind::Humanoid),
        roles: roles.list(),
        warnings,
        ..SkeletonDesc::new(fit.skeleton.clone(), rides)
    });
    Ok(desc)
}
