//! Bodies that are loaded hard, wedged or hung come to rest all the same.

use crate::expect::Expect;
use crate::grips::{FOREARM, WRIST, by_the_wrist, grip, wrist};
use crate::stage::{Stage, lying, steps};
use ragdoll_core::glam::{DVec3, Quat, Vec3, dvec3, vec3};
use ragdoll_core::{Anchor, Grip, PartDesc, RagdollDesc, Rig, STEP, Seed, Settings, Shape, State};
use ragdoll_testkit::workload::{Launch, Level, Random, Scene, Solid, Worst};

/// The seconds until every figure has settled, none of them by force; otherwise infinite.
fn rests_after(stage: &mut Stage, most: f64) -> f64 {
    let step = (1..=steps(most)).find(|_| {
        stage.call(STEP);
        stage.all_in(State::Active).is_empty()
    });
    step.filter(|_| stage.run.ragdolls.stats().forced == 0)
        .map_or(f64::INFINITY, |it| it as f64 * STEP)
}

#[test]
fn a_horse_dropped_a_metre_on_straight_legs_keeps_its_knees_within_5_degrees() {
    let scene = Scene {
        desc: RagdollDesc::quadruped(),
        ..Scene::new(Level::floor(), [Launch::at(DVec3::Y)])
    };
    let (mut stage, mut excess) = (Stage::new(&scene, &Settings::default()), Worst::default());
    for (step, pose) in stage.film(3.0).iter().enumerate() {
        for (part, by) in
            pose.excesses().filter(|it| stage.figure.name(it.0).starts_with("lower_leg"))
        {
            excess.add(by.to_degrees(), format_args!("{} step {step}", stage.figure.name(part)));
        }
    }
    Expect::default().worst("a knee's excess, °", &excess, 5.0);
}

#[test]
fn a_body_wedged_in_a_gap_15_cm_high_is_still_within_4_seconds() {
    let mut expect = Expect::default();
    for reach in [10.0, 0.3, 0.0, -0.3] {
        // A slab from far beyond its head, down to `reach` from its pelvis.
        let slab = Solid::block(vec3(20.0, 1.0, 20.0), dvec3(0.0, 0.65, reach - 10.0));
        let mut stage = Stage::one(Level::floor().with(slab), lying(0.075));
        expect.within(format_args!("under {reach} m of it"), rests_after(&mut stage, 4.0), ..=4.0);
    }
}

#[test]
fn a_body_hung_by_a_wrist_is_still_within_20_seconds() {
    let (mut expect, random) = (Expect::default(), &mut Random::default());
    for round in 0..8 {
        let mut stage =
            Stage::one(Level::default(), Launch::turned(DVec3::ZERO, random.attitude()));
        let hand = wrist(&stage.posture());
        grip(&mut stage, by_the_wrist(hand));
        expect.within(format_args!("round {round}"), rests_after(&mut stage, 20.0), ..=20.0);
    }
}

#[test]
fn a_body_that_holds_a_sword_by_two_grips_is_still_within_6_seconds() {
    let (mut expect, random) = (Expect::default(), &mut Random::default());
    let mut sword = RagdollDesc::default();
    let blade = Shape::Capsule { from: Vec3::ZERO, to: Vec3::Y * 0.9, radius: 0.02 };
    sword.parts.push(PartDesc::new("blade", 1.5, Vec3::ZERO, Quat::IDENTITY, blade));
    let sword = Rig::new(&sword).unwrap();
    for round in 0..20 {
        let launch = Launch::flung(DVec3::Y * 0.2, random);
        let mut stage = Stage::one(Level::floor(), launch);
        let (pose, set) = (stage.posture(), &mut stage.run.ragdolls);
        let held = set.create(&sword).unwrap();
        let seed = Seed::default()
            .with_position(wrist(&pose))
            .with_rotation(pose.rotation(FOREARM).as_quat());
        set.seed(held, &seed.with_velocity(launch.velocity)).unwrap();
        for (slot, along) in [Vec3::ZERO, Vec3::Y * 0.1].into_iter().enumerate() {
            let anchor = Anchor::Part { body: stage.body, part: FOREARM, point: WRIST + along };
            set.set_grip(held, slot, Some(Grip::new(0, along, anchor))).unwrap();
        }
        expect.within(format_args!("round {round}"), rests_after(&mut stage, 6.0), ..=6.0);
    }
}

#[test]
fn a_body_that_never_stops_is_frozen_as_a_last_resort_and_counted() {
    let mut scene = Scene::new(Level::floor(), [Launch::at(DVec3::Y * 0.1)]);
    // A ball with no friction spins for ever.
    scene.desc =
        crate::shapes::lone(Shape::Capsule { from: Vec3::ZERO, to: Vec3::ZERO, radius: 0.1 });
    (scene.desc.friction, scene.launches[0].spin) = (0.0, Vec3::Y * 5.0);
    let mut stage = Stage::new(&scene, &Settings::default());
    let step = (1..steps(15.0)).find(|_| stage.call(STEP) > 0 && stage.is_settled());
    assert!(step.is_some_and(|step| step >= steps(8.0)), "{step:?}");
    assert_eq!(stage.run.ragdolls.stats().forced, 1);
}
