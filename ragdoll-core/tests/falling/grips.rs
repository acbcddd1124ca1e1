//! Dragging, hanging and carrying.

use crate::allocation::allocations;
use crate::drive::{Build, Drive, Variant};
use crate::expect::{Expect, WORST_DEPTH};
use crate::stage::{MASS, RATES, Stage, lying_at, steps, weightless};
use ragdoll_core::glam::{DVec3, Mat4, Quat, Vec3, dvec3, vec3};
use ragdoll_core::{
    Anchor, EventKind, Grip, PartDesc, RagdollDesc, RagdollId, RagdollSet, Rig, STEP, Seed,
    Settings, Shape, State, Surface,
};
use ragdoll_testkit::workload::{Launch, Level, Posture, Random, Scene, Solid};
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

pub fn sword() -> Rig {
    let mut desc = RagdollDesc::default();
    let blade = Shape::Capsule { from: Vec3::ZERO, to: Vec3::Y * 0.9, radius: 0.02 };
    desc.parts.push(PartDesc::new("blade", 1.5, Vec3::ZERO, Quat::IDENTITY, blade));
    Rig::new(&desc).unwrap()
}

fn rotation(ragdolls: &RagdollSet, body: RagdollId, part: usize) -> Quat {
    let mut matrices = [Mat4::NAN; 11];
    ragdolls.read_matrices(body, &mut matrices).unwrap();
    Quat::from_mat4(&matrices[part])
}

#[test]
fn one_grip_holds_a_sword_at_its_angle_in_a_falling_hand() {
    let (mut expect, random) = (Expect::default(), &mut Random::default());
    for trial in 0..20 {
        let mut stage = Stage::one(Level::floor(), Launch::flung(DVec3::Y * 3.0, random));
        let (hand, angle, ragdolls) =
            (wrist(&stage.posture()), random.attitude(), &mut stage.run.ragdolls);
        let sword = ragdolls.create(&sword()).unwrap();
        let (velocity, _) = ragdolls.part_velocity(stage.body, FOREARM).unwrap();
        ragdolls.seed(sword, &Seed::default().with_position(hand).with_velocity(velocity)).unwrap();
        let hilt = Grip::new(
            0,
            Vec3::ZERO,
            Anchor::Part { body: stage.body, part: FOREARM, point: WRIST },
        );
        ragdolls.set_grip(sword, 0, Some(hilt.holding_rotation(angle))).unwrap();
        for (seconds, most) in [(0.6, 3.0), (6.0, 1.0)] {
            stage.advance(seconds);
            let ragdolls = &stage.run.ragdolls;
            let off = (rotation(ragdolls, stage.body, FOREARM) * angle)
                .angle_between(rotation(ragdolls, sword, 0));
            expect.within(
                format_args!("{trial}, after {seconds} s: angle off, °"),
                off.to_degrees().into(),
                ..most,
            );
        }
        expect.equal(format_args!("{trial}: settled"), stage.is_settled(), true);
    }
}

#[test]
fn a_living_hand_swings_a_sword_and_holds_it_level() {
    let mut ragdolls = RagdollSet::default();
    let sword = ragdolls.create(&sword()).unwrap();
    ragdolls.seed(sword, &Seed::default()).unwrap();
    ragdolls
        .set_grip(sword, 0, Some(Grip::new(0, Vec3::ZERO, Anchor::Point(DVec3::ZERO))))
        .unwrap();
    for step in 1..=240 {
        // Level for a second, then swung at up to 9 rad/s, then still for long enough to settle, and so on.
        let turn = 1.57
            + 1.5 * (1.0 - (6.0 * (step - 60).clamp(0, 63) as f32 / 60.0).cos())
            + 0.01 * (step - 230).max(0) as f32;
        ragdolls.turn_grip(sword, 0, Quat::from_rotation_x(turn)).unwrap();
        ragdolls.step(STEP, &()).unwrap();
        let off =
            rotation(&ragdolls, sword, 0).angle_between(Quat::from_rotation_x(turn)).to_degrees();
        assert!(step < 30 || off < 2.0, "step {step}: {off}° off");
        assert!(step != 230 || ragdolls.stats().settled == 1);
    }
}

#[test]
fn a_slice_that_is_crushed_and_done_again_leaves_nothing_in_a_grip() {
    // A press comes down on the trunk, and from then on passes through it.
    let [alone, pressed] = [5.0, 0.0].map(|aside: f64| {
        let press = [(vec3(0.6, 1.0, 0.6), DVec3::Y * 0.5)];
        let path = move |time: f64| Placement::at(dvec3(aside, 0.45 - 30.0 * time, -0.2));
        let scene = Scene::new(Level::floor(), [lying_at(DVec3::Y * 0.14)]);
        let mut drive = Drive::new(&scene, &press, Variant(Build::Boxes, 60.0), path);
        let chest = drive.stage.settle().origin(1);
        grip(&mut drive.stage, Grip::new(1, Vec3::ZERO, Anchor::Point(chest)).breaking_at(1500.0));
        drive.until(STEP);
        drive.stage
    });
    assert_eq!([&alone, &pressed].map(|stage| stage.count(0, EventKind::Crushed)), [0, 1]);
    assert!(
        force(&pressed).is_some_and(|force| (force - self::force(&alone).unwrap()).abs() < 50.0),
        "{:?}",
        force(&pressed)
    );
}
