//! Joints damp, stiffen toward their ends, and are coupled by hamstrings. A desc can change each.

use crate::expect::Expect;
use crate::inertia::turning_times;
use crate::stage::{Stage, about, with_gravity};
use ragdoll_core::glam::{DVec3, Quat};
use ragdoll_core::{JointDesc, RagdollDesc, Rig};
use ragdoll_testkit::workload::{Launch, Level, Scene, never_settling};
use std::f32::consts::{FRAC_PI_2, PI};

fn with_knee(change: impl FnOnce(&mut JointDesc)) -> Scene {
    let mut scene = Scene::new(Level::default(), [Launch::default()]);
    change(scene.desc.joint_mut("knee_l").unwrap());
    scene
}

/// The knee's bend at each step in degrees, as the shank is let go from straight with the thigh held level.
fn pendulum_test(change: impl FnOnce(&mut JointDesc)) -> Vec<f64> {
    let mut scene = with_knee(change);
    scene.launches[0] = Launch::turned(DVec3::ZERO, Quat::from_rotation_x(-FRAC_PI_2));
    // There is no couch, so the rest of the body hangs where the shank swings.
    scene.desc.self_collision = false;
    let mut stage = Stage::new(&scene, &never_settling());
    stage.pin("thigh_l");
    let calf = stage.figure.part("calf_l");
    stage.film(12.0).iter().map(|pose| pose.roll(calf).to_degrees()).collect()
}

/// The times at which it turned back, until it was within a degree of where it ended.
fn swings(bends: &[f64]) -> Vec<f64> {
    let last = bends.iter().rposition(|bend| (bend - bends[bends.len() - 1]).abs() > 1.0).unwrap();
    turning_times(&bends[5..=last])
}

#[test]
fn a_relaxed_shank_swings_as_a_person_s_does() {
    let (mut expect, turns) = (Expect::default(), swings(&pendulum_test(|_| {})));
    expect.within("swings", (turns.len() + 1) as f64, 3.0..=10.0);
    expect.within(format_args!("period, s: {turns:.2?}"), turns[2] - turns[0], 1.0..=1.25);
}

#[test]
fn a_desc_can_remove_a_joint_s_damping_or_add_to_it() {
    let count = |damping: f32| {
        let bends = pendulum_test(|knee| {
            (knee.friction_torque, knee.damping, knee.end_damping) =
                (Some(0.0), Some(damping), Some(0.0));
        });
        swings(&bends).len()
    };
    assert!(count(0.0) > 16 && count(4.0) == 0, "{} and {} swings", count(0.0), count(4.0));
}

#[test]
fn a_joint_slows_before_its_stop_unless_its_end_damping_is_removed() {
    let arrival = |end_damping: Option<f32>| {
        let mut stage =
            Stage::new(&with_knee(|knee| knee.end_damping = end_damping), &with_gravity(0.0));
        stage.seed(Launch::default(), &stage.figure.posed(&[("calf_l", about(DVec3::X, 40.0))]));
        stage.pin("thigh_l");
        let calf = stage.figure.part("calf_l");
        stage.hit("calf_l", stage.posture().rotation(calf) * DVec3::Z * -6.0, None);
        let bends: Vec<_> =
            stage.film(1.0).iter().map(|pose| pose.roll(calf).to_degrees()).collect();
        let last = bends.windows(2).find(|pair| pair[1] < 5.0).expect("it gets near its stop");
        last[0] - last[1]
    };
    let (own, none) = (arrival(None), arrival(Some(0.0)));
    assert!(own < 0.7 * none, "it arrives at {own}° a step, and at {none}° with none");
}

#[test]
fn a_straight_leg_lifts_only_as_far_as_its_hamstring_lets_it() {
    let mut expect = Expect::default();
    for (limit, lift) in [(None, 80.0), (Some(1.0), 57.3), (Some(PI), 120.0)] {
        let scene =
            with_knee(|knee| (knee.hamstring_limit, knee.friction_torque) = (limit, Some(1e4)));
        let mut stage = Stage::new(&scene, &with_gravity(0.0));
        stage.pin("pelvis");
        let thigh = stage.figure.part("thigh_l");
        let mut highest = 0.0_f64;
        for _ in 0..120 {
            let along = stage.step().rotation(thigh) * DVec3::Y;
            stage.hit("thigh_l", along.cross(DVec3::X) * 1.5, None);
            highest = highest.max(along.z.atan2(-along.y).to_degrees());
        }
        expect.within(format_args!("lift with {limit:?}, °"), highest, lift - 5.0..lift + 5.0);
    }
}

#[test]
fn a_bad_damping_or_hamstring_is_refused_by_joint_and_field() {
    type Change = fn(&mut JointDesc);
    let changes: [(&str, Change); 3] = [
        ("damping", |knee| knee.damping = Some(-1.0)),
        ("end_damping", |knee| knee.end_damping = Some(f32::NAN)),
        ("hamstring_limit", |knee| knee.hamstring_limit = Some(4.0)),
    ];
    for (field, change) in changes {
        let message = Rig::new(&with_knee(change).desc).unwrap_err().to_string();
        assert!(message.contains("knee_l") && message.contains(field), "{message}");
    }
}

#[test]
fn a_rig_file_keeps_a_hamstring_s_limit() {
    let desc = with_knee(|knee| knee.hamstring_limit = Some(1.25)).desc;
    assert_eq!(RagdollDesc::from_text(&desc.to_text()).unwrap().joints, desc.joints);
}
