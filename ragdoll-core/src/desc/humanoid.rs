//! What every humanoid shares: its parts' names and shares of the mass, its joints and their
//! limits.

use super::{AngleRange, JointDesc, JointKind, PartDesc, RagdollDesc, Shape};
use crate::frame::Frame;
use crate::math;
use glam::{Quat, Vec3, vec3};

/// The default mass, in kilograms.
pub(crate) const MASS: f32 = 70.0;

pub(crate) const PELVIS: usize = 0;
pub(crate) const TORSO: usize = 1;
pub(crate) const HEAD: usize = 2;
/// The left and right upper arms. Each forearm is the next part.
pub(crate) const ARMS: [usize; 2] = [3, 7];
/// The left and right thighs. Each calf is the next part.
pub(crate) const LEGS: [usize; 2] = [5, 9];
pub(crate) const PART_COUNT: usize = 11;

const PARTS: [(&str, f32); PART_COUNT] = [
    ("pelvis", 0.200),
    ("torso", 0.297),
    ("head", 0.081),
    ("upper_arm_l", 0.028),
    ("forearm_l", 0.022),
    ("thigh_l", 0.100),
    ("calf_l", 0.061),
    ("upper_arm_r", 0.028),
    ("forearm_r", 0.022),
    ("thigh_r", 0.100),
    ("calf_r", 0.061),
];

/// The frame of a limb that hangs straight down: +X is the figure's left, and +Z is backward.
const HANGING: Quat = Quat::from_xyzw(1.0, 0.0, 0.0, 0.0);

/// The frame of a limb swung the short way from hanging down to `direction`.
pub(crate) fn limb_frame(direction: Vec3) -> Quat {
    math::compose(math::arc(Vec3::NEG_Y, direction.normalize()), HANGING)
}

/// A humanoid of the default mass whose parts rest in `frames`. Its limits are set in each parent's
/// frame, so they do not depend on the rest pose.
pub(crate) fn assemble(
    frames: &[Frame; PART_COUNT],
    shapes: [Vec<Shape>; PART_COUNT],
) -> RagdollDesc {
    let parts = PARTS.iter().zip(frames).zip(shapes).map(|((&(name, share), frame), shapes)| {
        let Frame { position, rotation } = *frame;
        PartDesc { name: name.into(), mass: share * MASS, position, rotation, shapes }
    });
    let joint = |name: &str, parent: usize, child, kind, neutral| JointDesc {
        neutral: Some(math::compose(frames[parent].rotation, neutral)),
        ..JointDesc::new(name, parent, child, kind)
    };
    let straight = Quat::IDENTITY;
    let mut joints = vec![
        joint("spine", PELVIS, TORSO, ball([-25.0, 40.0], [-25.0, 25.0], 30.0), straight),
        joint("neck", TORSO, HEAD, ball([-60.0, 50.0], [-40.0, 40.0], 70.0), straight),
    ];
    let sides = [("l", 1.0, [-45.0, 25.0]), ("r", -1.0, [-25.0, 45.0])];
    for (((side, out, sideways), arm), leg) in sides.into_iter().zip(ARMS).zip(LEGS) {
        let shoulder = ball([-80.0, 80.0], [-85.0, 85.0], 60.0);
        let reaching = limb_frame(vec3(out, -1.0, 0.5));
        let hip = ball([-120.0, 20.0], sideways, 35.0);
        joints.extend([
            joint(&format!("shoulder_{side}"), TORSO, arm, shoulder, reaching),
            joint(&format!("elbow_{side}"), arm, arm + 1, hinge(-145.0, 3.0), straight),
            joint(&format!("hip_{side}"), PELVIS, leg, hip, HANGING),
            joint(&format!("knee_{side}"), leg, leg + 1, hinge(-3.0, 140.0), straight),
        ]);
    }
    RagdollDesc { parts: parts.collect(), joints, ..RagdollDesc::default() }
}

fn ball(swing_x: [f32; 2], swing_z: [f32; 2], twist: f32) -> JointKind {
    JointKind::Ball {
        swing_x: AngleRange::degrees(swing_x[0], swing_x[1]),
        swing_z: AngleRange::degrees(swing_z[0], swing_z[1]),
        twist: AngleRange::degrees(-twist, twist),
    }
}

fn hinge(min: f32, max: f32) -> JointKind {
    JointKind::Hinge { bend: AngleRange::degrees(min, max) }
}
