//! Scoring against values worked out on paper, and against brute force.

use super::convex::Convex;
use super::*;
use crate::workload::{Level, Random, Solid, Terrain};
use glam::{DMat3, DQuat, DVec3, Mat4, Quat, Vec3, dvec3, vec3};
use ragdoll_core::{PartDesc, RagdollDesc, Shape};

#[track_caller]
fn assert_near(measured: f64, expected: f64) {
    assert!((measured - expected).abs() < 2e-3, "measured {measured}, expected {expected}");
}

fn about(axis: DVec3, degrees: f64) -> DQuat {
    DQuat::from_axis_angle(axis, degrees.to_radians())
}

fn excess_degrees(part: &str, turn: DQuat) -> f64 {
    let figure = Figure::new(&RagdollDesc::humanoid());
    let posture = Posture::new(&figure, &figure.posed(&[(part, turn)]));
    posture.excesses().map(|(_, excess)| excess.to_degrees()).fold(0.0, f64::max)
}

fn lone(shape: Shape) -> Figure {
    let mut desc = RagdollDesc::default();
    desc.parts.push(PartDesc::new("lone", 12.0, Vec3::ZERO, Quat::IDENTITY, shape));
    Figure::new(&desc)
}

fn depth_mm(solid: &Solid, shape: Shape, height: f32) -> f64 {
    let (figure, at) = (lone(shape), Mat4::from_translation(vec3(0.1, height, 0.3)));
    Ruler::new(&Level(vec![solid.clone()])).depths(&Posture::new(&figure, &[at]))[0] * 1e3
}

const LOG: Shape = Shape::Capsule { from: Vec3::NEG_X, to: Vec3::X, radius: 0.1 };
const PLANK: Shape =
    Shape::Box { size: vec3(2.0, 0.2, 0.4), position: Vec3::ZERO, rotation: Quat::IDENTITY };

#[test]
fn excess_is_the_angle_beyond_the_stated_range() {
    assert_near(excess_degrees("thigh_l", DQuat::IDENTITY), 0.0);
    assert_near(excess_degrees("torso", about(DVec3::X, 47.0)), 7.0);
    assert_near(excess_degrees("torso", about(DVec3::X, -28.0)), 3.0);
    assert_near(excess_degrees("upper_arm_r", about(DVec3::Z, 125.0)), 40.0);
    assert_near(excess_degrees("upper_arm_r", about(DVec3::Y, -71.0)), 11.0);
    assert_near(excess_degrees("calf_l", about(DVec3::X, -20.0)), 17.0);
    assert_near(excess_degrees("calf_l", about(DVec3::X, 190.0)), 50.0);
    assert_near(excess_degrees("calf_l", about(DVec3::Z, 4.0) * about(DVec3::X, 60.0)), 4.0);
}

#[test]
fn excess_is_measured_to_the_nearest_point_of_an_oval_rim() {
    let lean = DQuat::from_scaled_axis(dvec3(-50.0, 0.0, -10.0).map(f64::to_radians));
    let [x, z] = [35.0, 17.5].map(|half: f64| half.to_radians().tan());
    let rim = (0..20_000).map(|n| {
        let (sin, cos) = (f64::from(n) * std::f64::consts::TAU / 20_000.0).sin_cos();
        DQuat::from_xyzw(x * cos, 0.0, z * sin, 1.0).normalize() * DVec3::Y
    });
    for heading in 0..36 {
        let swing = about(about(DVec3::Y, f64::from(heading) * 10.0) * DVec3::X, 80.0);
        let nearest = rim.clone().map(|at| at.angle_between(swing * DVec3::Y)).fold(9.0, f64::min);
        assert_near(excess_degrees("thigh_l", lean * swing), nearest.to_degrees());
    }
}

#[test]
fn limits_per_axis_agree_with_an_oval_on_its_axes_and_are_roomier_between_them() {
    let excess = |cone, axis: DVec3, degrees| {
        let figure = Figure::new(&RagdollDesc::humanoid()).with_cone(cone);
        let lean = DQuat::from_scaled_axis(dvec3(-50.0, 0.0, -10.0).map(f64::to_radians));
        let turn = lean * about(axis.normalize(), degrees);
        let posture = Posture::new(&figure, &figure.posed(&[("thigh_l", turn)]));
        posture.excesses().map(|(_, excess)| excess.to_degrees()).fold(0.0, f64::max)
    };
    for cone in [Cone::Oval, Cone::PerAxis] {
        assert_near(excess(cone, DVec3::X, 75.0), 5.0);
        assert_near(excess(cone, DVec3::Z, -40.0), 5.0);
    }
    assert!(excess(Cone::Oval, dvec3(2.0, 0.0, 1.0), 65.0) > 5.0);
    assert_near(excess(Cone::PerAxis, dvec3(2.0, 0.0, 1.0), 65.0), 0.0);
}

#[test]
fn a_moved_part_shows_as_a_gap_and_an_overlap() {
    let figure = Figure::new(&RagdollDesc::humanoid());
    let mut matrices = figure.posed(&[]);
    matrices[figure.part("calf_l")].w_axis.x -= 0.17;
    let posture = Posture::new(&figure, &matrices);
    assert_near(posture.gaps().map(|gap| gap.1).sum(), 0.17);
    assert_near(posture.overlaps().map(|pair| pair.1).fold(0.0, f64::max), 0.12);
}

#[test]
fn depth_counts_the_middle_of_a_part_and_parts_wholly_buried() {
    let level = Solid::Terrain(Terrain::new(16, 0.5, |_, _| 0.0));
    let ridge = Solid::Terrain(Terrain::new(16, 1.0, |x, _| -x.abs()));
    let slab = Solid::block(vec3(9.0, 4.0, 9.0), dvec3(0.0, -2.0, 0.0));
    let rail =
        Solid::Capsule { ends: [vec3(0.0, -0.02, -3.0), vec3(0.0, -0.02, 3.0)], radius: 0.02 };
    for shape in [LOG, PLANK] {
        for solid in [&Solid::Floor, &level, &ridge, &slab, &rail] {
            assert_near(depth_mm(solid, shape, 0.101), 0.0);
            assert_near(depth_mm(solid, shape, 0.07), 30.0);
        }
        for solid in [&Solid::Floor, &level, &slab] {
            assert_near(depth_mm(solid, shape, -0.05), 150.0);
            assert_near(depth_mm(solid, shape, -0.9), 1000.0);
        }
    }
}

#[test]
fn a_capsule_s_overlap_agrees_with_a_walk_along_it() {
    let mut random = Random::default();
    let mut touching = 0;
    for _ in 0..500 {
        let axes = DMat3::from_quat(random.attitude().as_dquat().normalize());
        let [a, b, c, from, to] = [(); 5].map(|()| random.vector(1.0).as_dvec3());
        for solid in [
            Convex::Triangle([a, b, c]),
            Convex::Cuboid { centre: a, axes, half: b.abs() * 0.5 },
            Convex::Capsule { ends: [a, b], radius: 0.1 },
        ] {
            let walk = (0..=2000).map(|n| solid.distance(from.lerp(to, f64::from(n) / 2000.0)));
            let nearest = walk.fold(9.0, f64::min);
            let expected = (0.4 + solid.radius() - nearest).max(0.0);
            let measured = solid.overlap(&Convex::Capsule { ends: [from, to], radius: 0.4 });
            touching += usize::from(expected > 0.0);
            if nearest > 1e-3 {
                assert_near(measured, expected);
            } else {
                assert!(measured > expected - 2e-3, "{measured} with the cores crossed");
            }
        }
    }
    assert!(touching > 300, "only {touching} pairs touched");
}

#[test]
fn energy_counts_travel_and_spin() {
    let figure = lone(PLANK);
    let moved = Mat4::from_rotation_translation(Quat::from_rotation_y(0.2), Vec3::X * 0.3);
    let [before, after] = [Mat4::IDENTITY, moved].map(|at| Posture::new(&figure, &[at]));
    assert_near(after.kinetic_energy(&before, 0.1), 0.5 * 12.0 * 9.0 + 0.5 * 4.16 * 4.0);
}

#[test]
fn percentiles_go_by_rank_and_count_zeros() {
    let mut samples = Samples::default();
    (0..200).rev().for_each(|n| samples.add(f64::from(n - 99).max(0.0), n));
    assert_eq!([50.0, 99.0, 100.0].map(|percent| samples.percentile(percent)), [0.0, 98.0, 100.0]);
    assert_eq!(samples.worst.place, "199");
}
