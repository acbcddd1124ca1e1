//! Builds a creature on any tree of bones.
//!
//! It runs in stages, a file each: `body` tells the body's bones from those that place or steer it;
//! `segments` groups them into parts; `joints` gives those their frames and limits.

mod body;
mod joints;
mod segments;

use super::find::Found;
use super::flesh::{self, Flesh, Piece};
use super::wrap::Capsule;
use super::{Fit, skin};
use crate::desc::{PartDesc, RagdollDesc, Shape};
use crate::error::Result;
use crate::frame::Frame;
use crate::math;
use crate::skeleton::{BodyKind, Hierarchy, SkeletonDesc, Transform};
use body::Body;
use glam::Vec3;
use segments::Segment;

/// The default mass, in kilograms.
const MASS: f32 = 70.0;
/// The lightest part as a share of the heaviest. A far lighter one could not hold its neighbours.
const LEAST_MASS: f32 = 0.03;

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
    let body = Body::new(fit, hierarchy, pose, placement);
    hierarchy.place_solid(pose, placement.into(), body.root)?;
    let (mut segments, rides) = segments::divide(&body);
    let count = segments.len();
    let clouds = skin::clouds(fit.skin, placement.into(), hierarchy, &rides, count, |_, it| it);
    segments::find_ends(&body, &clouds, &mut segments);
    let names = names(hierarchy, &segments);
    let (frames, joints) = joints::connect(&segments, &names);

    let (low, high) = flesh::bounds(clouds.iter().flatten().copied());
    let has_skin = low.y <= high.y;
    let height = if has_skin { (high.y - low.y).max(0.1 * body.size) } else { 0.5 * body.size };
    let flesh = Flesh { height, ground: if has_skin { low.y } else { f32::MIN } };
    let mut desc = RagdollDesc { joints, ..RagdollDesc::default() };
    for (((segment, name), frame), skin) in segments.iter().zip(names).zip(frames).zip(&clouds) {
        let guess = Capsule::new(segment.ends[0], segment.ends[1], segment.radius);
        let (shapes, fitted) = flesh.shapes(&Piece { frame, guess, skin });
        warnings.extend((has_skin && !fitted).then(|| flesh::bare_warning(&name)));
        let Frame { position, rotation } = frame;
        desc.parts.push(PartDesc { name, mass: bulk(&shapes), position, rotation, shapes });
    }
    let heaviest = desc.parts.iter().map(|part| part.mass).fold(0.0, f32::max);
    desc.parts.iter_mut().for_each(|part| part.mass = part.mass.max(LEAST_MASS * heaviest));
    desc.set_mass(MASS)?;

    let ground =
        if has_skin { low.y } else { desc.parts.iter().map(bottom).fold(f32::MAX, f32::min) };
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

/// Each part is named after its first bone, or numbered where that name is empty or taken.
fn names(hierarchy: &Hierarchy, segments: &[Segment]) -> Vec<String> {
    let mut names: Vec<String> = vec![];
    for (index, segment) in segments.iter().enumerate() {
        let mut name = hierarchy.skeleton.bones[segment.bone].name.clone();
        while name.is_empty() || names.contains(&name) {
            name = format!("{}_{index}", if name.is_empty() { "part" } else { &name });
        }
        names.push(name);
    }
    names
}

/// In proportion to the volume of shapes that may overlap.
fn bulk(shapes: &[Shape]) -> f32 {
    let corners = shapes.iter().flat_map(|shape| {
        let half = Vec3::from(Vec3::AXES.map(|axis| shape.half_extent(axis)));
        [shape.centre() - half, shape.centre() + half]
    });
    let (low, high) = flesh::bounds(corners);
    shapes.iter().map(Shape::volume).sum::<f32>().min(0.7 * (high - low).element_product())
}

/// The height of a part's lowest point.
fn bottom(part: &PartDesc) -> f32 {
    let up = math::rotate(part.rotation.conjugate(), Vec3::Y);
    let depths = part.shapes.iter().map(|shape| shape.half_extent(up) - shape.centre().dot(up));
    part.position.y - depths.fold(f32::MIN, f32::max)
}
