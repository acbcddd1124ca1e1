//! The built-in humanoid.

use super::humanoid::{self, ARMS, HEAD, LEGS, PART_COUNT, PELVIS, TORSO};
use super::{RagdollDesc, Shape};
use crate::frame::Frame;
use glam::{Quat, Vec3, vec3};

impl RagdollDesc {
    /// The built-in humanoid: 11 parts, 1.78 m, 70 kg, standing with its arms held out at 45°.
    ///
    /// Its parts are `pelvis`, `torso`, `head`, then `upper_arm`, `forearm`, `thigh` and `calf`
    /// with `_l`, then the same with `_r`. Its joints are `spine`, `neck`, and `shoulder`, `elbow`,
    /// `hip` and `knee` for each side.
    pub fn humanoid() -> Self {
        let mut frames = [Frame::default(); PART_COUNT];
        let mut shapes: [Vec<Shape>; PART_COUNT] = Default::default();
        let up = |y: f32| vec3(0.0, y, 0.0);
        for (part, position, [from, to], radius) in [
            (PELVIS, up(0.97), [vec3(0.06, 0.97, 0.0), vec3(-0.06, 0.97, 0.0)], 0.11),
            (TORSO, up(1.08), [up(1.20), up(1.38)], 0.13),
            (HEAD, up(1.51), [up(1.63), up(1.68)], 0.10),
        ] {
            frames[part] = Frame { position, rotation: Quat::IDENTITY };
            shapes[part].push(Shape::Capsule { from: from - position, to: to - position, radius });
        }
        for (side, out) in [1.0, -1.0].into_iter().enumerate() {
            for (upper, joints, radii) in [
                (ARMS[side], [(0.19, 1.44), (0.40, 1.23), (0.63, 1.00)], [0.05, 0.04]),
                (LEGS[side], [(0.09, 0.92), (0.09, 0.50), (0.09, 0.07)], [0.075, 0.055]),
            ] {
                let joints = joints.map(|(x, y)| vec3(x * out, y, 0.0));
                let rotation = humanoid::limb_frame(joints[1] - joints[0]);
                for (half, radius) in radii.into_iter().enumerate() {
                    let to = up(joints[half].distance(joints[half + 1]));
                    frames[upper + half] = Frame { position: joints[half], rotation };
                    shapes[upper + half].push(Shape::Capsule { from: Vec3::ZERO, to, radius });
                }
            }
        }
        humanoid::assemble(&frames, shapes)
    }
}
