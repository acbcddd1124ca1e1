//! Builds a creature on any tree of bones.
//!
//! It runs in stages, a file each: `body` separates the body's bones from root and control bones;
//! `branches` separates limbs from trunk; `segments` groups the bones into parts; `joints` gives
//! the parts their frames and limits; `parts` gives them shapes and masses. `graft` adds such parts
//! to a quadruped.

mod body;
mod branches;
mod graft;
mod joints;
mod parts;
mod segments;

pub(super) use graft::Graft;

use super::find::Found;
use super::{Fit, flesh};
use crate::desc::{PartDesc, RagdollDesc};
use crate::error::Result;
use crate::math;
use crate::skeleton::{BodyKind, Hierarchy, SkeletonDesc, Transform};
use glam::Vec3;
use parts::Plan;

/// The default mass, in kilograms.
const MASS: f32 = 70.0;

/// A creature of the default mass. `pose` is the checked rest pose.
pub(super) fn build(
    fit: &Fit<'_>,
    hierarchy: &Hierarchy,
    pose: &[Transform],
    found: &Found,
    mut warnings: Vec<String>,
) -> Result<RagdollDesc> {
    let rotation = math::arc(fit.up, Vec3::Y);
    let mut placement =
        Transform { rotation, scale: Vec3::splat(fit.scale), ..Transform::IDENTITY };
    let plan = Plan::new(fit, hierarchy, placement);
    hierarchy.place_solid(pose, placement.into(), plan.segments[0].bone)?;
    let mut desc = plan.desc(|_| true, &mut warnings);
    desc.set_mass(MASS)?;
    let Plan { flesh: flesh::Flesh { height, ground }, rides, .. } = plan;
    let ground = if ground > f32::MIN {
        ground
    } else {
        desc.parts.iter().map(bottom).fold(f32::MAX, f32::min)
    };
    placement.translation = -desc.parts[0].position.with_y(ground);
    desc.parts.iter_mut().for_each(|part| part.position += placement.translation);
    warnings.extend(flesh::doubt_size(height));
    desc.skeleton = Some(SkeletonDesc {
        placement,
        kind: Some(BodyKind::Creature),
        roles: found.roles.clone(),
        warnings,
        ..SkeletonDesc::new(fit.skeleton.clone(), rides)
    });
    Ok(desc)
}

/// The height of a part's lowest point.
fn bottom(part: &PartDesc) -> f32 {
    let up = math::rotate(part.rotation.conjugate(), Vec3::Y);
    let depths = part.shapes.iter().map(|shape| shape.half_extent(up) - shape.centre().dot(up));
    part.position.y - depths.fold(f32::MIN, f32::max)
}
