//! Dragging, hanging and carrying.

use crate::allocation::allocations;
use crate::expect::{Expect, WORST_DEPTH};
use crate::stage::{MASS, RATES, Stage, lying_at, steps, weightless};
use ragdoll_core::glam::{DVec3, Quat, Vec3, dvec3, vec3};
use ragdoll_core::{Anchor, EventKind, Grip, STEP, Settings, State, Surface};
use ragdoll_testkit::workload::{Launch, Level, Posture, Scene, Solid};
use ragdoll_world::{Geometry, Placement};

pub const FOREARM: usize = 4;
pub const WRIST: Vec3 = vec3(0.0, 0.32, 0.0);

pub fn wrist(posture: &Posture<'_>) -> DVec3 {
    posture.origin(FOREARM) + posture.rotation(FOREARM) * WRIST.as_dvec3()
}

pub fn by_the_wrist(point: DVec3) -> Grip {
    Grip::new(FOREARM, WRIST, Anchor::Point(point))
}

pub fn grip(stage: &mut Stage, grip: Grip) {
    stage.run.ragdolls.set_grip(stage.body, 0, Some(grip)).unwrap();
}

fn force(stage: &Stage) -> Option<f64> {
    stage.run.ragdolls.grip_force(stage.body, 0).unwrap().map(f64::from)
}

#[test]
fn a_body_is_dragged_up_stairs_by_its_wrist_unstretched() {
    let mut expect = Expect::default();
    for rate in RATES {
        let head_to_stairs = Quat::from_rotation_y(-1.57) * Quat::from_rotation_x(-1.57);
        let mut stage =
            Stage::one(Level::stairs(), Launch::turned(dvec3(-2.5, 0.15, 0.0), head_to_stairs));
        let mut hand = wrist(&stage.settle());
        grip(&mut stage, by_the_wrist(hand).breaking_at(8000.0));
        let (mut behind, mut gap, mut sunk) = (0.0_f64, 0.0_f64, 0.0_f64);
        let stairs = |x: f64| (0.17 * (x / 0.28).ceil()).clamp(0.0, 3.4);
        for frame in 1..6 * rate as usize {
            let ahead = hand.x + 0.5;
            let way = dvec3(0.5, (0.17 * ahead / 0.28).clamp(0.0, 3.4) + 0.8 - hand.y, 0.0);
            hand += way.normalize() * (4.0 * frame as f64 / rate).min(2.0) / rate;
            stage.run.ragdolls.move_grip(stage.body, 0, hand).unwrap();
            stage.call(1.0 / rate);
            let posture = stage.posture();
            behind = behind.max(wrist(&posture).distance(hand));
            gap = posture.gaps().fold(gap, |most, it| most.max(it.1));
            sunk = (0..11)
                .map(|part| posture.centre(part))
                .fold(sunk, |most, it| most.max(stairs(it.x) - it.y));
            assert!(force(&stage).is_some(), "the grip broke");
        }
        expect.within(format_args!("{rate} Hz: the wrist from the hand, m"), behind, ..0.08);
        expect.within("joint gap, m", gap, ..1e-4);
        expect.within("a part's middle under the stairs, m", sunk, ..WORST_DEPTH);
        expect.within("the pelvis's height at the end", stage.position().y, 3.4..);
    }
}

#[test]
fn a_trapped_body_breaks_the_grip_at_its_force_and_says_so() {
    let mut expect = Expect::default();
    for limit in [800.0, 2000.0, 5000.0] {
        // The arm goes through a slot under a wall, and the body cannot.
        let wall = Solid::block(vec3(0.2, 3.0, 20.0), dvec3(1.2, 1.62, 0.0));
        let mut stage = Stage::one(Level::floor().with(wall), lying_at(DVec3::Y * 0.14));
        let mut hand = wrist(&stage.settle());
        grip(&mut stage, by_the_wrist(hand).breaking_at(limit as f32));
        let (mut hardest, mut gap) = (0.0_f64, 0.0_f64);
        for frame in 0..steps(5.0) * 4 {
            hand.x += (frame as f64 * 0.002).min(0.5) * STEP / 4.0;
            stage.run.ragdolls.move_grip(stage.body, 0, hand).unwrap();
            stage.call(STEP / 4.0);
            hardest = hardest.max(force(&stage).unwrap_or(0.0));
            gap = stage.posture().gaps().fold(gap, |most, it| most.max(it.1));
        }
        let breaks = stage.events(0, EventKind::GripBroke);
        expect.equal(
            "breaks",
            breaks.iter().map(|it| (it.1.part, it.1.user_id)).collect(),
            vec![(FOREARM, 0)],
        );
        expect.within(
            format_args!("the last force read, over {limit} N"),
            hardest / limit,
            0.8..=1.0,
        );
        expect.within("joint gap, m", gap, ..1e-4);
        expect.within("the pelvis, short of the wall", stage.settle().origin(0).x, ..1.1);
    }
}

#[test]
fn a_grip_bears_the_weight_that_hangs_from_it_and_breaks_only_under_that() {
    for (share, breaks) in [(0.9, 1), (2.5, 0)] {
        let mut stage = Stage::one(Level::default(), Launch::at(DVec3::ZERO));
        let (hook, weight) = (dvec3(0.0, 1.76, 0.0), MASS * 9.81);
        let by_the_head = Grip::new(2, Vec3::Y * 0.25, Anchor::Point(hook));
        grip(&mut stage, by_the_head.breaking_at((share * weight) as f32));
        stage.advance(4.0);
        assert_eq!(stage.count(0, EventKind::GripBroke), breaks);
        assert!(force(&stage).is_none_or(|force| (force / weight - 1.0).abs() < 0.03));
    }
}

#[test]
fn a_hanging_body_settles_survives_an_origin_shift_and_wakes_when_its_hook_moves() {
    let mut stage = Stage::one(Level::default(), Launch::at(DVec3::ZERO));
    stage.change_settings(|settings| settings.drag = 1.5);
    let (hook, by) = (dvec3(0.3, 3.0, 0.0), dvec3(100.0, 20.0, 0.0));
    grip(&mut stage, by_the_wrist(hook));
    assert!(wrist(&stage.settle()).distance(hook) < 0.01);
    stage.run.ragdolls.shift_origin(by).unwrap();
    stage.advance(0.2);
    assert!(stage.is_settled());
    stage.run.ragdolls.move_grip(stage.body, 0, hook - by + DVec3::X).unwrap();
    assert!(wrist(&stage.advance(2.0)).distance(hook - by + DVec3::X) < 0.01);
    stage.run.ragdolls.teleport(stage.body, DVec3::ZERO, Quat::IDENTITY).unwrap();
    assert_eq!(force(&stage), None);
}

#[test]
fn a_body_is_towed_by_a_vehicle_until_that_is_gone() {
    let mut stage = Stage::one(Level::floor(), lying_at(DVec3::Y * 0.14));
    let place = |time: f64| dvec3(2.0 + time * time, 0.6, 0.0);
    let block = Geometry::box_of(Vec3::ONE).unwrap();
    let truck = stage.run.world.add(&block, Placement::at(place(0.0)), Surface::default()).unwrap();
    let hook = Anchor::Object { object: truck, point: Vec3::X * -0.8 };
    grip(&mut stage, Grip::new(FOREARM, WRIST, hook));
    for _ in 0..steps(5.0) {
        stage.run.world.move_to(truck, Placement::at(place(stage.time + STEP)), STEP).unwrap();
        stage.call(STEP);
    }
    assert!(wrist(&stage.posture()).distance(place(stage.time) - DVec3::X * 0.8) < 0.02);
    stage.run.world.remove(truck).unwrap();
    stage.settle();
    assert_eq!(stage.count(0, EventKind::GripBroke), 1);
}

fn hand_in_hand(level: Level, settings: &Settings) -> Stage {
    let mut stage =
        Stage::new(&Scene::new(level, [0.0, 1.3].map(|x| Launch::at(DVec3::X * x))), settings);
    let other = Anchor::Part { body: stage.run.bodies[1], part: 8, point: WRIST };
    grip(&mut stage, Grip::new(FOREARM, WRIST, other));
    stage
}

#[test]
fn two_bodies_hand_in_hand_share_a_blow_and_keep_its_momentum() {
    let mut stage = hand_in_hand(Level::default(), &weightless());
    let middle = |stage: &Stage| [0, 1].map(|it| stage.posture_of(it).centre_of_mass());
    let before = middle(&stage);
    stage.hit("torso", DVec3::NEG_X * 2.0 * MASS, None);
    stage.advance(1.0);
    assert_eq!(allocations(|| (0..steps(2.0)).for_each(|_| _ = stage.run.call(STEP))), 0);
    let after = middle(&stage);
    let travel = (after[0] + after[1] - before[0] - before[1]) / 2.0;
    assert!(travel.distance(DVec3::NEG_X * 3.0) < 0.02, "{travel}");
    assert!(after[1].x < before[1].x - 2.0);
}

#[test]
fn bodies_hand_in_hand_settle_and_wake_together_and_part_when_one_is_destroyed() {
    let mut stage = hand_in_hand(Level::floor(), &Settings::default());
    stage.settle_all();
    stage.run.ragdolls.wake(stage.run.bodies[1]).unwrap();
    stage.advance(0.1);
    assert_eq!(stage.all_in(State::Active), [0, 1]);
    stage.run.ragdolls.destroy(stage.run.bodies[1]).unwrap();
    assert_eq!(force(&stage), None);
    stage.settle();
}

#[test]
fn bodies_that_swing_hand_in_hand_from_a_hook_are_not_frozen_in_mid_air() {
    let mut stage = hand_in_hand(Level::default(), &Settings::default());
    stage.change_settings(|settings| settings.drag = 0.0);
    let hook = Grip::new(2, Vec3::Y * 0.2, Anchor::Point(DVec3::Y * 1.7));
    stage.run.ragdolls.set_grip(stage.body, 1, Some(hook)).unwrap();
    stage.advance(12.0);
    stage.hit("torso", DVec3::Z * 60.0, None);
    let mut before = stage.step();
    while !stage.is_settled() && stage.time < 30.0 {
        let (now, is_last) = (stage.step(), stage.is_settled());
        let speed = now.farthest_move(&before).1 / STEP;
        assert!(!is_last || speed < 0.05, "it froze at {speed} m/s");
        before = now;
    }
}
