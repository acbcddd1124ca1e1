//! Finds which way a body stands and faces, and where the ground is under it.

use super::roles::Humanoid;
use crate::fit::Fit;
use crate::math;
use crate::skeleton::{Hierarchy, Transform};
use glam::{Quat, Vec3};

/// The transform from the skeleton's space to model space. `joints` are the bones' origins in the
/// skeleton's space, in metres. Swaps the sides of `roles` if the feet say that they are mirrored.
pub(super) fn find(
    fit: &Fit<'_>,
    hierarchy: &Hierarchy,
    joints: &[Vec3],
    roles: &mut Humanoid,
    warnings: &mut Vec<String>,
) -> Transform {
    let ankles = roles.legs.map(|leg| joints[leg[2]]);
    let up = nearest_axis(joints[roles.neck[0]] - ankles[0].midpoint(ankles[1]));
    let mut left = joints[roles.legs[0][0]] - joints[roles.legs[1][0]];
    let height = roles.height(joints);
    let toes = toes(fit, hierarchy, joints, roles);
    if toes.dot(left.cross(up).normalize_or_zero()) < -0.015 * height {
        roles.arms.swap(0, 1);
        roles.legs.swap(0, 1);
        left = -left;
        warnings.push(
            "the bones named left are on the side that the feet say is right, so the sides were \
             swapped"
                .into(),
        );
    }
    let rotation = math::from_y_and_x(up, left).conjugate();
    let hips = math::rotate(rotation, roles.hips(joints));
    let ground = ground(fit, rotation, ankles, height);
    Transform {
        translation: -Vec3::new(hips.x, ground, hips.z),
        rotation,
        scale: Vec3::splat(fit.scale),
    }
}

/// A warning for a height, in metres, that suggests the wrong units.
pub(super) fn doubt_size(height: f32) -> Option<String> {
    (!(0.3..=4.0).contains(&height))
        .then(|| format!("the figure is about {height:.2} m tall; if that is wrong, set its scale"))
}

/// The coordinate axis that `direction` is close to, or else its own direction. A rest pose leans a
/// little, but assets are modelled along an axis.
fn nearest_axis(direction: Vec3) -> Vec3 {
    let direction = direction.normalize_or(Vec3::Y);
    let close = Vec3::AXES.into_iter().find(|axis| axis.dot(direction).abs() > 0.9);
    close.map_or(direction, |axis| axis * axis.dot(direction).signum())
}

/// The mean offset from an ankle to what is in its foot: the toe bones, or else the skin.
fn toes(fit: &Fit<'_>, hierarchy: &Hierarchy, joints: &[Vec3], roles: &Humanoid) -> Vec3 {
    let feet = roles.legs.map(|leg| leg[2]);
    let from_ankle = |bone: usize, at: Vec3| feet.contains(&bone).then(|| at - joints[bone]);
    let bones = (0..joints.len()).filter_map(|toe| from_ankle(hierarchy.parent(toe)?, joints[toe]));
    let skin =
        fit.skin.iter().filter_map(|it| from_ankle(it.main_bone()?, it.position * fit.scale));
    mean(bones).or_else(|| mean(skin)).unwrap_or(Vec3::ZERO)
}

fn mean(points: impl Iterator<Item = Vec3>) -> Option<Vec3> {
    let (sum, count) = points.fold((Vec3::ZERO, 0), |(sum, count), at| (sum + at, count + 1));
    (count > 0).then(|| sum / count as f32)
}

/// The height of the soles once the skeleton is turned by `rotation`: the lowest skin not far under
/// the ankles, or the skeleton's origin if that is about right, or else a guess from `height`.
fn ground(fit: &Fit<'_>, rotation: Quat, ankles: [Vec3; 2], height: f32) -> f32 {
    let level = |at: Vec3| math::rotate(rotation, at).y;
    let ankle = level(ankles[0]).min(level(ankles[1]));
    let within = |depth: f32, level: &f32| (0.0..depth * height).contains(&(ankle - level));
    let skin = fit.skin.iter().filter(|vertex| vertex.main_bone().is_some());
    let soles = skin.map(|vertex| level(vertex.position * fit.scale)).filter(|y| within(0.25, y));
    let origin = Some(0.0).filter(|y| within(0.1, y));
    soles.reduce(f32::min).or(origin).unwrap_or(ankle - 0.045 * height)
}
