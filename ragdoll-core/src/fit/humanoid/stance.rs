//! Finds which way a body stands and faces, and where the ground is under it.

use super::marks::Marks;
use super::roles::Humanoid;
use crate::fit::Fit;
use crate::fit::find::HUMAN_LIMBS;
use crate::math;
use crate::skeleton::{Hierarchy, Transform};
use glam::{Quat, Vec3};

/// The transform from the skeleton's space to model space. `marks` are in the skeleton's space, in
/// metres. Swaps the sides of `roles` if the feet's direction shows that the sides are mirrored,
/// unless the bone map gives a limb.
pub(super) fn orient(
    fit: &Fit<'_>,
    hierarchy: &Hierarchy,
    marks: &Marks,
    roles: &mut Humanoid,
    warnings: &mut Vec<String>,
) -> Transform {
    let ankles = [marks.limbs[2][2], marks.limbs[3][2]];
    let up = nearest_axis(marks.neck - ankles[0].midpoint(ankles[1]));
    let (mut left, height) = (marks.across_hips(), marks.height());
    let ahead = |leg: usize| {
        let [_, knee, ankle] = marks.limbs[leg];
        let forward = left.cross(knee - ankle).normalize_or_zero();
        roles.limbs[leg].end.map_or(0.0, |foot| toes(fit, hierarchy, marks, foot).dot(forward))
    };
    let is_mirrored = ahead(2) + ahead(3) < -0.03 * height;
    if is_mirrored && HUMAN_LIMBS.as_flattened().iter().any(|role| fit.maps(role)) {
        warnings.push(
            "the bone map's left is the side that the feet say is right, so the knees fold toward \
             the toes; if that is wrong, swap the map's sides"
                .into(),
        );
    } else if is_mirrored {
        roles.limbs.swap(0, 1);
        roles.limbs.swap(2, 3);
        left = -left;
        warnings.push(
            "the bones named left are on the side that the feet say is right, so the sides were \
             swapped"
                .into(),
        );
    }
    let rotation = math::from_y_and_x(up, left).conjugate();
    let hips = math::rotate(rotation, marks.hips);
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

/// The coordinate axis that `direction` is close to, or else `direction` normalised. A rest pose
/// may lean, but assets are modelled along an axis.
fn nearest_axis(direction: Vec3) -> Vec3 {
    let direction = direction.normalize_or(Vec3::Y);
    let close = Vec3::AXES.into_iter().find(|axis| axis.dot(direction).abs() > 0.8);
    close.map_or(direction, |axis| axis * axis.dot(direction).signum())
}

/// The mean offset from an ankle to its toe bones, or else to its foot's skin.
fn toes(fit: &Fit<'_>, hierarchy: &Hierarchy, marks: &Marks, foot: usize) -> Vec3 {
    let toes = (0..hierarchy.len()).filter(|&bone| hierarchy.parent(bone) == Some(foot));
    let skin = fit.skin.iter().filter(|vertex| vertex.main_bone() == Some(foot));
    let middle = mean(toes.map(|toe| marks.bones[toe]))
        .or_else(|| mean(skin.map(|vertex| vertex.position * fit.scale)));
    middle.map_or(Vec3::ZERO, |middle| middle - marks.bones[foot])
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
    let within =
        |depth: f32, level: &f32| (-0.01 * height..depth * height).contains(&(ankle - level));
    let skin = fit.skin.iter().filter(|vertex| vertex.main_bone().is_some());
    let soles = skin.map(|vertex| level(vertex.position * fit.scale)).filter(|y| within(0.25, y));
    let origin = Some(0.0).filter(|y| within(0.1, y));
    soles.reduce(f32::min).or(origin).unwrap_or(ankle - 0.045 * height)
}
