//! Each part turns as a solid of its shape and mass does.

use crate::expect::Expect;
use crate::shapes::lone;
use crate::stage::{Stage, about, weightless, with_gravity};
use ragdoll_core::glam::{DVec3, Quat, Vec3, dvec3, vec3};
use ragdoll_core::{AngleRange, JointDesc, JointKind, PartDesc, STEP, Shape};
use ragdoll_testkit::workload::{Launch, Level, Scene};
use std::f64::consts::{PI, TAU};

/// Of a uniform capsule about its middle, for each kilogram: across its axis, and about it.
fn capsule_moments(length: f64, radius: f64) -> (f64, f64) {
    let (barrel, caps) =
        (length / (length + 4.0 / 3.0 * radius), 1.0 - length / (length + 4.0 / 3.0 * radius));
    let square = radius * radius;
    let across = barrel * (length * length / 12.0 + square / 4.0)
        + caps * (0.4 * square + length * length / 4.0 + 0.375 * length * radius);
    (across, square * (barrel / 2.0 + 0.4 * caps))
}

/// The times at which a swing that was sampled at every step turned back, in seconds.
pub fn turning_times(angles: &[f64]) -> Vec<f64> {
    let turns =
        angles.windows(3).zip(1..).filter(|(it, _)| (it[1] - it[0]) * (it[2] - it[1]) < 0.0);
    turns.map(|(_, step)| f64::from(step) * STEP).collect()
}

#[test]
fn a_capsule_on_a_free_hinge_swings_with_a_solid_s_period() {
    let mut expect = Expect::default();
    for (length, radius) in [(0.4, 0.05), (1.0, 0.03), (0.2, 0.1)] {
        let mut desc = lone(Shape::Capsule { from: Vec3::ZERO, to: Vec3::ZERO, radius: 0.05 });
        let shape =
            Shape::Capsule { from: Vec3::ZERO, to: Vec3::Y * length as f32, radius: radius as f32 };
        desc.parts.push(PartDesc::new(
            "bob",
            3.0,
            Vec3::ZERO,
            Quat::from_rotation_x(PI as f32),
            shape,
        ));
        let mut hinge =
            JointDesc::new("", 0, 1, JointKind::Hinge { bend: AngleRange::degrees(-90.0, 90.0) });
        (hinge.friction_torque, hinge.damping, hinge.limited) = (Some(0.0), Some(0.0), false);
        desc.joints.push(hinge);
        let mut settings = with_gravity(9.81);
        (settings.drag, settings.settle) = (0.0, false);
        let mut stage = Stage::new(
            &Scene { desc, ..Scene::new(Level::default(), [Launch::default()]) },
            &settings,
        );
        stage.seed(Launch::default(), &stage.figure.posed(&[("bob", about(DVec3::X, 10.0))]));
        stage.pin("lone");
        let swing: Vec<_> = stage.film(10.0).iter().map(|pose| pose.centre(1).z).collect();
        let turns = turning_times(&swing);
        let period = 2.0 * (turns[turns.len() - 1] - turns[0]) / (turns.len() - 1) as f64;
        let inertia = capsule_moments(length, radius).0 + length * length / 4.0;
        let solid = TAU * (inertia / (9.81 * length / 2.0)).sqrt();
        expect.within(
            format_args!("{length} by {radius} m: period over a solid's"),
            period / solid,
            0.97..1.03,
        );
    }
}

#[test]
fn a_free_part_has_a_solid_s_inertia_about_each_axis() {
    let mut expect = Expect::default();
    let (across, along) = capsule_moments(0.4, 0.06);
    let capsule = Shape::Capsule { from: Vec3::Y * -0.2, to: Vec3::Y * 0.2, radius: 0.06 };
    let block =
        Shape::Box { size: vec3(0.2, 0.5, 0.1), position: Vec3::ZERO, rotation: Quat::IDENTITY };
    for (shape, moments) in
        [(capsule, dvec3(across, along, across)), (block, dvec3(0.26, 0.05, 0.29) / 12.0)]
    {
        for axis in DVec3::AXES {
            let scene =
                Scene { desc: lone(shape), ..Scene::new(Level::default(), [Launch::default()]) };
            let (mut stage, (arm, way)) =
                (Stage::new(&scene, &weightless()), axis.any_orthonormal_pair());
            // A couple that gives a solid 1 rad/s.
            let impulse = 5.0 * moments.dot(axis) / 0.1;
            for side in [-1.0, 1.0] {
                stage.hit("lone", way * side * impulse, Some(arm * side * 0.05));
            }
            let turned = stage.posture().rotation(0).angle_between(stage.advance(0.5).rotation(0));
            expect.within(format_args!("{shape:?} about {axis}: rad/s"), turned / 0.5, 0.95..1.05);
        }
    }
}
