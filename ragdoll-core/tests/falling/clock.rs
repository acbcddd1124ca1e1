//! Frame rates, slow motion, pauses and hitches.

use crate::expect::Expect;
use crate::stage::{Stage, velocity};
use ragdoll_core::glam::{DVec3, vec3};
use ragdoll_core::{STEP, Settings};
use ragdoll_testkit::workload::{Launch, Level, Scene, Worst};

fn flung() -> Stage {
    Stage::new(&Scene::street(1), &Settings::default())
}

#[test]
fn every_frame_rate_gives_the_same_fall_to_the_bit() {
    for rate in [30, 144, 240] {
        let (mut stage, mut at_60) = (flung(), flung());
        for half_seconds in 1..=16 {
            for _ in 0..rate / 2 {
                stage.call(1.0 / f64::from(rate));
            }
            let (_, apart) = at_60.advance(0.5).farthest_move(&stage.posture());
            assert!(
                stage.bits() == at_60.bits() && stage.is_settled() == at_60.is_settled(),
                "{rate} fps is {apart} m from 60 fps after {half_seconds} half seconds"
            );
        }
    }
}

#[test]
fn drawn_motion_is_smooth_between_steps() {
    let mut expect = Expect::default();
    for rate in [30, 60, 144, 240] {
        let (velocity, spin) = (vec3(5.0, 2.0, 0.0), vec3(1.0, 2.0, 1.0));
        let mut stage =
            Stage::one(Level::default(), Launch { velocity, spin, ..Launch::default() });
        let mut film = vec![stage.posture()];
        for _ in 0..rate {
            stage.call(1.0 / f64::from(rate));
            film.push(stage.posture());
        }
        let (mut jerk, mut gap) = (Worst::default(), Worst::default());
        for (frame, poses) in film.windows(3).enumerate() {
            for part in 0..stage.figure.part_count() {
                let [a, b, c] = [0, 1, 2].map(|n| poses[n].centre(part));
                let change = (c - b).distance(b - a) * f64::from(rate);
                jerk.add(change, format_args!("{} frame {frame}", stage.figure.name(part)));
            }
            poses[1].gaps().for_each(|(_, by)| gap.add(by, frame));
        }
        // Gravity alone adds 0.33 m/s in a frame at 30 fps; a held frame would show as 5 m/s.
        expect.worst(format_args!("{rate} fps: change of velocity in a frame"), &jerk, 0.75);
        expect.worst(format_args!("{rate} fps: joint gap, m"), &gap, 1e-4);
    }
}

#[test]
fn a_blast_in_slow_motion_launches_at_the_same_speed() {
    let launch_speed = |before: f64, after: f64| {
        let mut stage = Stage::one(Level::default(), Launch::default());
        for _ in 0..7 {
            stage.call(STEP * before);
        }
        stage.hit("torso", DVec3::Z * 700.0, None);
        let [start, end] = [2.0, 6.0].map(|steps: f64| {
            for _ in 0..(steps / after).round() as usize {
                stage.call(STEP * after);
            }
            stage.posture()
        });
        velocity(&start, &end, 6.0 * STEP).z
    };
    let normal = launch_speed(1.0, 1.0);
    let mut expect = Expect::default();
    expect.within("launch speed at full speed", normal, 9.9..=10.1);
    for (before, after) in [(0.02, 0.02), (0.02, 1.0), (1.0, 0.02)] {
        let what = format_args!("launch speed at time scale {before}, then {after}");
        expect.within(what, launch_speed(before, after), normal - 0.02..=normal + 0.02);
    }
}

#[test]
fn a_pause_changes_nothing() {
    let (mut paused, mut unbroken) = (flung(), flung());
    for stage in [&mut paused, &mut unbroken] {
        stage.advance(0.5);
        stage.call(STEP * 0.4);
    }
    for call in 0..600 {
        assert_eq!(paused.call(0.0), 0, "steps taken by call {call}");
        assert!(paused.bits() == unbroken.bits(), "call {call} moved the body");
    }
    let (_, apart) = paused.settle().farthest_move(&unbroken.settle());
    assert!(paused.bits() == unbroken.bits(), "the pause changed the fall by {apart} m");
}

#[test]
fn a_hitch_takes_a_bounded_number_of_steps_and_leaves_no_backlog() {
    let (mut hitched, mut steady) = (flung(), flung());
    let most = Settings::default().max_steps;
    let taken = hitched.call(2.0);
    assert!((1..=most).contains(&taken), "a 2 s hitch took {taken} steps");
    let reached = hitched.posture();
    let film = steady.film(f64::from(most) * STEP);
    let nearest = film[1..].iter().map(|pose| pose.farthest_move(&reached).1).fold(9.0, f64::min);
    assert!(nearest < 1e-4, "the hitch ended {nearest} m from any pose of the ordinary fall");
    let next: u32 = (0..10).map(|_| hitched.call(STEP)).sum();
    assert_eq!(next, 10, "steps in the ten frames after the hitch");
}
