//! Builds a quadruped on the bones that were found.
//!
//! It runs in stages, a file each: `anatomy` gathers the bones of each limb; `stance` finds which
//! way the body stands and faces; `hocks` places the hinges; `rides` ties the bones to the parts;
//! `shapes` places and shapes the parts; `trim` drops the shapes that are not needed.

mod anatomy;
mod hocks;
mod rides;
mod shapes;
mod stance;
mod trim;

use super::find::Found;
use super::{Fit, flesh};
use crate::desc::RagdollDesc;
use crate::desc::quadruped::{self, CHEST, NECK};
use crate::error::Result;
use crate::skeleton::{BodyKind, Hierarchy, Ride, SkeletonDesc, Transform};
use anatomy::Anatomy;
use glam::Vec3;

/// A quadruped of the default mass. `pose` is the checked rest pose.
pub(super) fn build(
    fit: &Fit<'_>,
    hierarchy: &Hierarchy,
    pose: &[Transform],
    found: &Found,
    mut warnings: Vec<String>,
) -> Result<RagdollDesc> {
    let to_metres = Transform { scale: Vec3::splat(fit.scale), ..Transform::IDENTITY };
    for role in &found.roles {
        hierarchy.place_solid(pose, to_metres.into(), role.bone)?;
    }
    let mut anatomy = Anatomy::new(fit, hierarchy, &hierarchy.origins(pose, to_metres), found)?;
    let placement = stance::orient(fit, &mut anatomy, &mut warnings);
    anatomy.place(placement, hierarchy.origins(pose, placement));
    hocks::move_hinges(fit, hierarchy, &mut anatomy);

    let is_solid = |bone| hierarchy.place_solid(pose, to_metres.into(), bone).is_ok();
    let (mut rides, waist) = rides::quadruped(hierarchy, &anatomy, is_solid);
    let body = shapes::Body::new(fit, hierarchy, placement, &anatomy, &rides, waist);
    let (parts, bare) = body.parts();

    let place = |slot: usize| parts[..slot].iter().flatten().count();
    for ride in &mut rides {
        match ride {
            Ride::Part(part) => *part = place(*part),
            Ride::Between { part, toward, .. } => {
                // If the neighbouring part is missing, the bone follows only its own part.
                *toward = place(if parts[*toward].is_some() { *toward } else { *part });
                *part = place(*part);
            }
            Ride::Parent | Ride::Bone(_) => {}
        }
    }
    for (slot, name) in [(CHEST, "chest"), (NECK, "neck")] {
        if parts[slot].is_none() {
            warnings.push(format!("no bone is free to be the `{name}`, so that part is left out"));
        }
    }
    let bare: Vec<usize> = bare.into_iter().filter(|_| !fit.skin.is_empty()).map(place).collect();
    let skins: Vec<_> = (0..parts.len())
        .filter(|&slot| parts[slot].is_some())
        .map(|slot| body.skin(slot))
        .collect();
    let mut desc = quadruped::assemble(parts);
    trim::trim(&mut desc, &skins, body.height());
    hocks::turn_knees(&anatomy, &mut desc);
    warnings.extend(bare.into_iter().map(|part| flesh::bare_warning(&desc.parts[part].name)));
    warnings.extend(flesh::doubt_size(body.height()));
    desc.skeleton = Some(SkeletonDesc {
        placement,
        kind: Some(BodyKind::Quadruped),
        roles: anatomy.roles,
        warnings,
        ..SkeletonDesc::new(fit.skeleton.clone(), rides)
    });
    Ok(desc)
}
