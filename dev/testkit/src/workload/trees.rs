//! Seeded random figures.

use crate::workload::{Figure, Posture, Random};
use glam::{Quat, Vec3, vec3};
use ragdoll_core::{AngleRange, JointDesc, JointKind, PartDesc, RagdollDesc, Shape};

/// A tree of 3 to 14 capsules and boxes. With `clear`, only neighbours overlap at rest.
pub fn random_tree(seed: u32, clear: bool) -> RagdollDesc {
    let random = &mut Random(seed.wrapping_mul(0x9e37_79b9));
    let count = random.between(3.0, 15.0) as usize;
    grow(random, count, clear, |random| random.between(1.0, 15.0))
}

/// A tree of 2 to 40 parts that overlap at rest, of which the heaviest weighs up to 100 times the lightest.
pub fn wild_tree(seed: u32) -> RagdollDesc {
    let random = &mut Random(seed.wrapping_mul(0x9e37_79b9));
    let count = random.between(2.0, 41.0) as usize;
    grow(random, count, false, |random| 0.3 * libm::powf(100.0, random.unit()))
}

fn grow(
    random: &mut Random,
    count: usize,
    clear: bool,
    mass: fn(&mut Random) -> f32,
) -> RagdollDesc {
    let mut desc = RagdollDesc::default();
    let mut tips = vec![];
    while desc.parts.len() < count {
        let child = desc.parts.len();
        let parent = (child > 0).then(|| (random.unit() * child as f32) as usize);
        let (length, rotation) = (random.between(0.15, 0.5), random.attitude());
        let position = parent.map_or(Vec3::ZERO, |parent| tips[parent]) + random.vector(0.1);
        let (mass, shape) = (mass(random), random_shape(random, length));
        let mut grown = desc.clone();
        grown.parts.push(PartDesc::new(format!("part_{child}"), mass, position, rotation, shape));
        grown.joints.extend(parent.map(|parent| JointDesc::new("", parent, child, joint(random))));
        let is_clear = |figure: Figure| {
            Posture::new(&figure, &figure.posed(&[])).overlaps().all(|by| by.1 == 0.0)
        };
        if !clear || is_clear(Figure::new(&grown)) {
            desc = grown;
            tips.push(position + rotation * Vec3::Y * length);
        }
    }
    desc
}

fn random_shape(random: &mut Random, length: f32) -> Shape {
    if random.unit() < 0.6 {
        let radius = random.between(0.03, 0.12);
        return Shape::Capsule { from: Vec3::ZERO, to: Vec3::Y * length, radius };
    }
    let size = vec3(random.between(0.05, 0.3), length, random.between(0.05, 0.3));
    let rotation = Quat::from_rotation_y(random.between(-1.0, 1.0));
    Shape::Box { size, position: Vec3::Y * length / 2.0, rotation }
}

fn joint(random: &mut Random) -> JointKind {
    let hinge = random.unit() < 0.4;
    let mut range =
        |most| AngleRange::degrees(-random.between(5.0, most), random.between(5.0, most));
    if hinge {
        return JointKind::Hinge { bend: range(140.0) };
    }
    JointKind::Ball { swing_x: range(80.0), swing_z: range(80.0), twist: range(60.0) }
}
