//! A conscious body protects itself.

use crate::expect::Expect;
use crate::muscles::change_muscles;
use crate::stage::{Stage, steps};
use ragdoll_core::glam::{DVec3, Quat, Vec3, dvec3, vec3};
use ragdoll_core::{EventKind, STEP};
use ragdoll_testkit::workload::{Launch, Level, Random, Solid};

const HEAD: usize = 2;
const FOREARMS: [usize; 2] = [4, 8];
const LEGS: [usize; 4] = [5, 6, 9, 10];

/// How fast the head hit anything, in m/s, and the first part above the legs that did.
fn blows(stage: &Stage) -> (f64, Option<usize>) {
    let impacts = stage.events(0, EventKind::Impact);
    let head = impacts.iter().filter(|it| it.1.part == HEAD).map(|it| f64::from(it.1.speed));
    let first = impacts.iter().map(|it| it.1.part).find(|part| !LEGS.contains(part));
    (head.fold(0.0, f64::max), first)
}

/// A standing figure whose torso is shoved.
fn shoved(impulse: Vec3, brace: bool) -> Stage {
    let mut stage = Stage::one(Level::floor(), Launch::at(DVec3::ZERO));
    stage.change_settings(|settings| settings.impact_speed = 0.1);
    change_muscles(&mut stage, |muscles| muscles.brace = brace);
    stage.hit("torso", impulse.as_dvec3(), None);
    stage
}

#[test]
fn bracing_halves_the_blow_to_the_head_and_the_hands_land_first() {
    let (mut random, mut heads) = (Random::default(), [vec![], vec![]]);
    let (mut forward, mut hands_first) = (0.0, 0.0);
    for shove in 0..100 {
        let way = Quat::from_rotation_y(shove as f32 * std::f32::consts::TAU / 100.0) * Vec3::Z;
        let impulse = way * random.between(50.0, 200.0);
        for (brace, heads) in [false, true].into_iter().zip(&mut heads) {
            let mut stage = shoved(impulse, brace);
            stage.settle();
            let (head, first) = blows(&stage);
            heads.push(head);
            if brace && way.z > 0.5 {
                forward += 1.0;
                hands_first += f64::from(first.is_some_and(|part| FOREARMS.contains(&part)));
            }
        }
    }
    let [limp, braced] = heads.map(|mut speeds| {
        speeds.sort_by(f64::total_cmp);
        [speeds[50], speeds[90]]
    });
    println!(
        "head, median and 90th: limp {limp:.2?}, braced {braced:.2?}; hands first in {hands_first} of {forward}"
    );
    let mut expect = Expect::default();
    expect.within("the median blow, braced over limp", braced[0] / limp[0], ..=0.5);
    expect.within("forward falls with hands first", hands_first / forward, 0.8..);
}

#[test]
fn a_braced_body_goes_slack_once_it_is_down() {
    for way in [Vec3::Z, Vec3::X, Vec3::NEG_Z] {
        let mut stage = shoved(way * 120.0, true);
        let rest = stage.settle();
        assert!(stage.time < 7.0, "it took {} s", stage.time);
        change_muscles(&mut stage, |muscles| muscles.brace = false);
        let moved = stage.advance(1.0).farthest_move(&rest).1;
        assert!(moved < 0.02 && rest.centre(HEAD).y < 0.35, "it was holding {moved} m up");
    }
}

#[test]
fn a_body_thrown_at_a_wall_meets_it_with_its_hands() {
    let level = Level::floor().with(Solid::block(vec3(10.0, 10.0, 1.0), dvec3(0.0, 0.0, 2.5)));
    let launch = Launch { velocity: vec3(0.0, 2.0, 4.0), ..Launch::at(DVec3::Y * 0.1) };
    let mut stage = Stage::one(level, launch);
    change_muscles(&mut stage, |muscles| muscles.brace = true);
    (0..steps(1.0)).for_each(|_| _ = stage.call(STEP));
    assert!(blows(&stage).1.is_some_and(|part| FOREARMS.contains(&part)), "{:?}", blows(&stage));
}
