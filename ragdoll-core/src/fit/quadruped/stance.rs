//! Finds which way a quadruped stands and faces, and where the ground is under it.

use super::anatomy::Anatomy;
use crate::fit::Fit;
use crate::math;
use crate::skeleton::Transform;
use glam::{Quat, Vec3};

/// The transform from the skeleton's space to model space. Swaps the sides of `anatomy` if the
/// bones named left are on the right, unless the bone map gives a leg.
pub(super) fn orient(
    fit: &Fit<'_>,
    anatomy: &mut Anatomy,
    warnings: &mut Vec<String>,
) -> Transform {
    let [front, hind] = anatomy.girdles();
    let up = up(anatomy);
    let forward =
        (front - hind).reject_from_normalized(up).normalize_or(up.any_orthonormal_vector());
    let left = up.cross(axis_near(forward, 0.99).unwrap_or(forward));
    let hip = |leg: usize| anatomy.legs[leg].points[0];
    let is_mirrored = (hip(0) - hip(1) + hip(2) - hip(3)).dot(left) < 0.0;
    if is_mirrored && anatomy.roles.iter().any(|it| it.name.contains('_') && fit.maps(&it.name)) {
        warnings.push("the legs that the bone map calls left are on the right".into());
    } else if is_mirrored {
        swap_sides(anatomy);
        warnings.push("the legs named left are on the right, so the sides were swapped".into());
    }
    let rotation = math::from_y_and_x(up, left).conjugate();
    let middle = math::rotate(rotation, front.midpoint(hind));
    let translation = -middle.with_y(ground(fit, rotation, anatomy));
    Transform { translation, rotation, scale: Vec3::splat(fit.scale) }
}

/// The normal of the plane of the feet. A rest pose may lift a foot, but assets are modelled along
/// an axis, so the normal snaps to a nearby axis.
fn up(anatomy: &Anatomy) -> Vec3 {
    let foot = |leg: usize| anatomy.legs[leg].points[2];
    let rise: Vec3 = anatomy.legs.iter().map(|leg| leg.points[0] - leg.points[2]).sum();
    let rise = rise.normalize_or(Vec3::Y);
    let normal = (foot(0) - foot(3)).cross(foot(1) - foot(2)).normalize_or(rise);
    let normal = normal * normal.dot(rise).signum();
    axis_near(normal, 0.95).or_else(|| axis_near(rise, 0.97)).unwrap_or(normal)
}

/// The coordinate axis whose cosine with the unit `direction` is above `least`.
fn axis_near(direction: Vec3, least: f32) -> Option<Vec3> {
    Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).find(|axis| axis.dot(direction) > least)
}

fn swap_sides(anatomy: &mut Anatomy) {
    anatomy.legs.swap(0, 1);
    anatomy.legs.swap(2, 3);
    for role in &mut anatomy.roles {
        let pairs = [("_fl", "_fr"), ("_fr", "_fl"), ("_bl", "_br"), ("_br", "_bl")];
        let swap = |(from, to): (&str, &str)| Some(role.name.strip_suffix(from)?.to_owned() + to);
        if let Some(name) = pairs.into_iter().find_map(swap) {
            role.name = name;
        }
    }
}

/// The height of the soles once the skeleton is turned by `rotation`: the lowest skin not far under
/// the toes, or the skeleton's origin if that is about right, or else just under the toes.
fn ground(fit: &Fit<'_>, rotation: Quat, anatomy: &Anatomy) -> f32 {
    let level = |at: Vec3| math::rotate(rotation, at).y;
    let ends = anatomy.legs.iter().flat_map(|leg| [leg.points[2], leg.points[3]]);
    let (toes, length) = (ends.map(level).fold(f32::MAX, f32::min), anatomy.leg_length());
    let is_near = |level: &f32| (-0.05 * length..0.3 * length).contains(&(toes - level));
    let skin = fit.skin.iter().filter(|vertex| vertex.main_bone().is_some());
    let soles = skin.map(|vertex| level(vertex.position * fit.scale)).filter(is_near);
    soles.reduce(f32::min).or(Some(0.0).filter(is_near)).unwrap_or(toes - 0.04 * length)
}
