//! Seeded random figures.

use crate::expect::Expect;
use crate::shapes::rests_on_the_floor;
use ragdoll_core::glam::{Quat, Vec3, vec3};
use ragdoll_core::{AngleRange, JointDesc, JointKind, PartDesc, RagdollDesc, Shape};
use ragdoll_testkit::workload::{Figure, Posture, Random, Scene};

/// A tree of 3 to 14 capsules and boxes. With `clear`, only neighbours overlap at rest.
pub fn random_tree(seed: u32, clear: bool) -> RagdollDesc {
    let random = &mut Random(seed.wrapping_mul(0x9e37_79b9));
    let mut desc = RagdollDesc::default();
    let mut tips = vec![];
    let count = random.between(3.0, 15.0) as usize;
    while desc.parts.len() < count {
        let child = desc.parts.len();
        let parent = (child > 0).then(|| (random.unit() * child as f32) as usize);
        let (length, rotation) = (random.between(0.15, 0.5), random.attitude());
        let position = parent.map_or(Vec3::ZERO, |parent| tips[parent]) + random.vector(0.1);
        let (mass, shape) = (random.between(1.0, 15.0), random_shape(random, length));
        let mut grown = desc.clone();
        grown.parts.push(PartDesc::new(format!("part_{child}"), mass, position, rotation, shape));
        grown.joints.extend(parent.map(|parent| JointDesc::new("", parent, child, joint(random))));
        let figure = Figure::new(&grown);
        if !clear || Posture::new(&figure, &figure.posed(&[])).overlaps().all(|by| by.1 == 0.0) {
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

fn come_to_rest(clear: bool) {
    let mut expect = Expect::default();
    for seed in 0..32 {
        let mut scene = Scene { desc: random_tree(seed, clear), ..Scene::flat(4) };
        let figure = Figure::new(&scene.desc);
        let (lowest, _) = Posture::new(&figure, &figure.posed(&[])).bounds();
        scene.launches.iter_mut().for_each(|launch| launch.position.y -= lowest.y);
        rests_on_the_floor(&mut expect, &format!("tree {seed}"), &scene);
    }
}

#[test]
fn random_trees_stay_finite_and_unstretched_and_come_to_rest_on_the_floor() {
    come_to_rest(true);
}

#[test]
fn random_trees_whose_parts_overlap_at_rest_come_to_rest_too() {
    come_to_rest(false);
}
