//! Places each part's frame on the rest pose.

use super::marks::Marks;
use super::roles::{Humanoid, UPPER_PARTS};
use crate::desc::humanoid::{HEAD, PART_COUNT, PELVIS, TORSO, limb_frame};
use crate::frame::Frame;
use crate::math;
use glam::{Quat, Vec3};

/// `marks` are in model space.
pub(super) fn humanoid(roles: &Humanoid, marks: &Marks) -> [Frame; PART_COUNT] {
    let Marks { hips, waist, neck, limbs, .. } = *marks;
    let shoulders = limbs[0][0] - limbs[1][0];
    let chest = math::from_y_and_x(neck - waist, shoulders);
    let pelvis = leaning(marks.across_hips(), [waist - hips, neck - hips]);
    let nape = (marks.bones[roles.head()] - neck).try_normalize().unwrap_or(waist - hips);
    let mut frames = [Frame::default(); PART_COUNT];
    frames[PELVIS] = Frame { position: hips.lerp(waist, 1.0 / 3.0), rotation: pelvis };
    frames[TORSO] = Frame { position: waist, rotation: chest };
    frames[HEAD] = Frame { position: neck, rotation: leaning(shoulders, [nape, neck - waist]) };
    let chest = if roles.spine.is_empty() { pelvis } else { chest };
    for (at, part) in UPPER_PARTS.into_iter().enumerate() {
        let (trunk, fold) = if at < 2 { (chest, -1.0) } else { (pelvis, 1.0) };
        [frames[part], frames[part + 1]] = limb(limbs[at], trunk, fold);
    }
    frames
}

/// A frame whose X axis is along `left`, and which leans forward or back by the smaller lean of the
/// two `lines`, or not at all if they lean opposite ways.
///
/// A spine's own curves tilt its sections opposite ways, while a pose tilts them together.
fn leaning(left: Vec3, lines: [Vec3; 2]) -> Quat {
    let left = left.normalize_or(Vec3::X);
    let forward = left.cross(Vec3::Y).normalize_or(Vec3::Z);
    let up = forward.cross(left);
    let lean =
        |line: Vec3| if line.dot(up) > 1e-4 { line.dot(forward) / line.dot(up) } else { 0.0 };
    let [a, b] = lines.map(lean);
    math::from_y_and_x(up + forward * (a.min(b).max(0.0) + a.max(b).min(0.0)), left)
}

/// The two frames of a limb, which share the hinge's axis. `fold` is the sign of its bend.
///
/// A clearly bent limb defines the axis. A nearly straight limb takes the axis that it would have
/// if it were swung there from hanging beside the `trunk`.
fn limb([root, middle, end]: [Vec3; 3], trunk: Quat, fold: f32) -> [Frame; 2] {
    let (upper, lower) = ((middle - root).normalize(), (end - middle).normalize());
    let swung = math::compose(trunk, limb_frame(math::rotate(trunk.conjugate(), upper)));
    let usual = math::rotate(swung, Vec3::X);
    let shown = upper.cross(lower) * fold;
    // A slight bend sideways or backward is the limb's shape, and not flexion of its hinge.
    let agreement = shown.dot(usual);
    let folded = if agreement > -0.5 * shown.length() { shown.length() } else { 0.0 };
    let trust = math::smoothstep(0.15, 0.4, agreement).max(math::smoothstep(0.45, 0.6, folded));
    let axis = usual.lerp(shown.normalize_or(usual), trust).normalize_or(usual);
    [
        Frame { position: root, rotation: math::from_y_and_x(upper, axis) },
        Frame {
            position: middle,
            rotation: math::from_y_and_x(lower - axis * lower.dot(axis), axis),
        },
    ]
}
