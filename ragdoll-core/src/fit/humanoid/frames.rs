//! Places each part's frame on the rest pose.

use super::roles::Humanoid;
use crate::desc::humanoid::{ARMS, HEAD, LEGS, PART_COUNT, PELVIS, TORSO, limb_frame};
use crate::math;
use crate::pose::Frame;
use glam::{Quat, Vec3};

/// `joints` are the bones' origins in model space.
pub(super) fn humanoid(roles: &Humanoid, joints: &[Vec3]) -> [Frame; PART_COUNT] {
    let (waist, neck) = (joints[roles.spine[roles.waist(joints)]], joints[roles.neck[0]]);
    let shoulders = joints[roles.arms[0][0]] - joints[roles.arms[1][0]];
    let chest = math::from_y_and_x(neck - waist, shoulders);
    let mut frames = [Frame::default(); PART_COUNT];
    frames[PELVIS] =
        Frame { position: roles.hips(joints).lerp(waist, 1.0 / 3.0), rotation: Quat::IDENTITY };
    frames[TORSO] = Frame { position: waist, rotation: chest };
    frames[HEAD] = Frame { position: neck, rotation: math::from_y_and_x(Vec3::Y, shoulders) };
    for side in 0..2 {
        for (part, bones, trunk, fold) in [
            (ARMS[side], roles.arms[side], chest, -1.0),
            (LEGS[side], roles.legs[side], Quat::IDENTITY, 1.0),
        ] {
            [frames[part], frames[part + 1]] = limb(bones.map(|bone| joints[bone]), trunk, fold);
        }
    }
    frames
}

/// The two frames of a limb, which share the hinge's axis. `fold` is the sign of its bend.
///
/// A clearly bent limb shows its own axis. A nearly straight one does not, and takes the axis that
/// it would have if it were swung there from hanging beside the `trunk`.
fn limb([root, middle, end]: [Vec3; 3], trunk: Quat, fold: f32) -> [Frame; 2] {
    let (upper, lower) = ((middle - root).normalize(), (end - middle).normalize());
    let swung = math::compose(trunk, limb_frame(math::rotate(trunk.conjugate(), upper)));
    let usual = math::rotate(swung, Vec3::X);
    let shown = upper.cross(lower) * fold;
    // A slight bend sideways or backward is the build of the limb, and not its hinge at work.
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
