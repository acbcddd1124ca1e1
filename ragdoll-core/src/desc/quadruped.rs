//! What every quadruped shares: its parts' names and shares of the mass, its joints and their
//! limits. And the built-in one.

use super::{AngleRange, JointDesc, JointKind, PartDesc, RagdollDesc, Shape};
use crate::frame::Frame;
use crate::math;
use glam::{Vec3, vec3};

/// The default mass, in kilograms.
const MASS: f32 = 500.0;
/// How far an animal's hinge opens past its rest pose, in degrees.
pub(crate) const GIVE: f32 = 5.0;
/// A knee's friction, in N·m for each kilogram of the body and each metre of its hip's height.
const KNEE_FRICTION: f32 = 0.07;

pub(crate) const PELVIS: usize = 0;
pub(crate) const CHEST: usize = 1;
pub(crate) const NECK: usize = 2;
pub(crate) const HEAD: usize = 3;
/// The upper legs and their name suffixes, front legs first. Each lower leg is the next part.
pub(crate) const LEGS: [(usize, &str); 4] = [(4, "fl"), (6, "fr"), (8, "bl"), (10, "br")];
pub(crate) const TAIL: usize = 12;
pub(crate) const PART_COUNT: usize = 13;

/// The legs are heavier than in life, since far lighter ones give way under a falling trunk.
const PARTS: [(&str, f32); PART_COUNT] = [
    ("pelvis", 0.210),
    ("chest", 0.255),
    ("neck", 0.050),
    ("head", 0.035),
    ("upper_leg_fl", 0.065),
    ("lower_leg_fl", 0.040),
    ("upper_leg_fr", 0.065),
    ("lower_leg_fr", 0.040),
    ("upper_leg_bl", 0.075),
    ("lower_leg_bl", 0.040),
    ("upper_leg_br", 0.075),
    ("lower_leg_br", 0.040),
    ("tail", 0.010),
];

impl RagdollDesc {
    /// The built-in quadruped: 13 parts, 1.55 m at the shoulder, 500 kg, standing square.
    ///
    /// Its parts are `pelvis`, `chest`, `neck`, `head`, then `upper_leg` and `lower_leg` with
    /// `_fl`, `_fr`, `_bl` and `_br` in turn, then `tail`. Its joints are `spine`, `neck`, `head`,
    /// `hip` and `knee` for each leg, and `tail`.
    pub fn quadruped() -> Self {
        let middle = |[y, z]: [f32; 2]| vec3(0.0, y, z);
        let on_midline = |origin, [from, to]: [[f32; 2]; 2], radius| {
            let (origin, from, to) = (middle(origin), middle(from), middle(to));
            let frame = frame(origin, to - origin);
            let [from, to] = [from, to].map(|end| frame.to_local(end));
            (frame, vec![Shape::Capsule { from, to, radius }])
        };
        let mut parts = vec![
            on_midline([1.25, -0.35], [[1.25, -0.50], [1.25, -0.20]], 0.29),
            on_midline([1.25, 0.0], [[1.25, 0.15], [1.25, 0.48]], 0.30),
            on_midline([1.40, 0.65], [[1.46, 0.70], [1.82, 1.00]], 0.13),
            on_midline([1.88, 1.05], [[1.84, 1.11], [1.62, 1.44]], 0.10),
        ];
        for (joints, radii) in [
            ([(1.05, 0.50), (0.52, 0.50), (0.05, 0.50)], [0.08, 0.05]),
            ([(1.12, -0.52), (0.57, -0.66), (0.05, -0.62)], [0.10, 0.05]),
        ] {
            for x in [0.17, -0.17] {
                let joints = joints.map(|(y, z)| vec3(x, y, z));
                parts.extend(joints.windows(2).zip(radii).map(|(ends, radius)| {
                    let to = Vec3::Y * ends[0].distance(ends[1]);
                    let shape = Shape::Capsule { from: Vec3::ZERO, to, radius };
                    (frame(ends[0], ends[1] - ends[0]), vec![shape])
                }));
            }
        }
        parts.push(on_midline([1.42, -0.78], [[1.37, -0.81], [0.87, -1.11]], 0.05));
        assemble(parts.into_iter().map(Some).collect())
    }
}

/// The frame at `position` whose +Y is `along`, and whose +X is toward the animal's left.
pub(crate) fn frame(position: Vec3, along: Vec3) -> Frame {
    Frame { position, rotation: math::from_y_and_x(along, Vec3::X) }
}

/// A quadruped of the default mass, from its parts' rest frames and shapes. Every angle is zero at
/// rest. A missing part's mass and children go to its parent.
pub(crate) fn assemble(parts: Vec<Option<(Frame, Vec<Shape>)>>) -> RagdollDesc {
    let mut joints = vec![
        JointDesc::new("spine", PELVIS, CHEST, cone(25.0, 15.0, 15.0)),
        JointDesc::new("neck", CHEST, NECK, cone(45.0, 35.0, 20.0)),
        JointDesc::new("head", NECK, HEAD, cone(35.0, 25.0, 25.0)),
    ];
    for (index, (upper, leg)) in LEGS.into_iter().enumerate() {
        // A leg that hangs down has its +Z backward.
        let (trunk, bend) = match index {
            0 | 1 => (CHEST, AngleRange::degrees(-GIVE, 130.0)),
            _ => (PELVIS, AngleRange::degrees(-110.0, GIVE)),
        };
        let knee =
            JointDesc::new(format!("knee_{leg}"), upper, upper + 1, JointKind::Hinge { bend });
        let hip = parts[upper].as_ref().map(|(frame, _)| frame.position.y.abs());
        let friction_torque = hip.map(|height| KNEE_FRICTION * MASS * height);
        joints.extend([
            JointDesc::new(format!("hip_{leg}"), trunk, upper, cone(45.0, 12.0, 10.0)),
            JointDesc { friction_torque, ..knee },
        ]);
    }
    joints.push(JointDesc::new("tail", PELVIS, TAIL, cone(45.0, 45.0, 20.0)));

    let mut desc = RagdollDesc::default();
    let mut places = [0; PART_COUNT];
    let joints = std::iter::once(None).chain(joints.into_iter().map(Some));
    for (slot, (part, joint)) in parts.into_iter().zip(joints).enumerate() {
        let (name, mass) = (PARTS[slot].0.into(), PARTS[slot].1 * MASS);
        let parent = joint.as_ref().map_or(0, |joint| places[joint.parent]);
        let Some((Frame { position, rotation }, shapes)) = part else {
            places[slot] = parent;
            desc.parts[parent].mass += mass;
            continue;
        };
        let child = desc.parts.len();
        places[slot] = child;
        desc.parts.push(PartDesc { name, mass, position, rotation, shapes });
        desc.joints.extend(joint.map(|joint| JointDesc { parent, child, ..joint }));
    }
    desc
}

/// A ball joint that turns by this many degrees either way.
pub(crate) fn cone(swing_x: f32, swing_z: f32, twist: f32) -> JointKind {
    let [swing_x, swing_z, twist] =
        [swing_x, swing_z, twist].map(|most| AngleRange::degrees(-most, most));
    JointKind::Ball { swing_x, swing_z, twist }
}
