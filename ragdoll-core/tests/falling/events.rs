//! What the game is told after a step.

use crate::drive::{Build, VEHICLE, add_vehicle, deck};
use crate::expect::Expect;
use crate::stage::{RATES, Stage, clearance, lying, steps};
use ragdoll_core::EventKind::{Ended, Impact, Settled, Woke};
use ragdoll_core::glam::{DVec3, Quat, Vec3};
use ragdoll_core::{STEP, Settings, State};
use ragdoll_testkit::workload::{Launch, Level, Scene, never_settling};
use ragdoll_world::Placement;

fn over_a_deck(launch: Launch, build: Build) -> Stage {
    let mut stage = Stage::one(Level::default(), launch);
    add_vehicle(&mut stage.run.world, &deck(20.0), build, Placement::IDENTITY);
    stage
}

#[test]
fn an_impact_gives_the_part_the_point_the_closing_speed_and_the_user_id() {
    let mut expect = Expect::default();
    for build in [Build::Boxes, Build::Mesh] {
        for height in [1.5, 3.0, 8.0] {
            let what = format!("{build:?} from {height} m");
            let head_first = Quat::from_rotation_x(std::f32::consts::PI);
            let mut stage =
                over_a_deck(Launch::turned(DVec3::new(3.0, height, -2.0), head_first), build);
            stage.change_settings(|settings| settings.drag = 0.0);
            let (start, head) = (stage.posture(), stage.figure.part("head"));
            stage.advance(2.0);
            let (time, event) = *stage.events(0, Impact).first().expect("no impact was reported");
            let speed = (2.0 * 9.81 * clearance(&start)).sqrt();
            expect.equal(format_args!("{what}: part"), stage.figure.name(event.part), "head");
            expect.equal(format_args!("{what}: user id"), event.user_id, VEHICLE);
            expect.within(format_args!("{what}: late, s"), time - speed / 9.81, -STEP..=2.0 * STEP);
            expect.within(
                format_args!("{what}: speed off, m/s"),
                f64::from(event.speed) - speed,
                -0.2..0.2,
            );
            let off = event.point.distance(start.centre(head).with_y(0.0));
            expect.within(format_args!("{what}: point {:.3} off, m", event.point), off, ..0.03);
            let tilt = f64::from(event.normal.distance(Vec3::Y));
            expect.within(format_args!("{what}: normal {} off", event.normal), tilt, ..0.01);
        }
    }
}

#[test]
fn a_resting_or_sliding_body_reports_no_impacts() {
    let mut stage = Stage::new(&Scene::flat(16), &never_settling());
    stage.advance(6.0);
    assert!((0..16).all(|index| stage.count(index, Impact) > 0), "a landing went unreported");
    stage.log.clear();
    stage.advance(4.0);
    assert!(stage.log.is_empty(), "at rest: {:?}", stage.log[0]);

    let mut stage = Stage::one(Level::floor(), Launch { velocity: Vec3::Z * 8.0, ..lying(0.135) });
    stage.advance(0.4);
    stage.log.clear();
    stage.settle();
    assert_eq!(stage.count(0, Impact), 0, "sliding: {:?}", stage.log[0]);
}

#[test]
fn impacts_below_the_set_speed_are_not_reported() {
    for (least, any) in [(1.5, true), (5.0, true), (15.0, false)] {
        let mut stage = Stage::one(Level::floor(), lying(2.0));
        stage.change_settings(|settings| settings.impact_speed = least);
        stage.settle();
        let speeds: Vec<_> = stage.events(0, Impact).iter().map(|(_, event)| event.speed).collect();
        assert!(speeds.is_empty() != any, "over {least} m/s: {speeds:?}");
        assert!(speeds.iter().all(|&speed| speed >= least), "over {least} m/s: {speeds:?}");
    }
}

#[test]
fn the_same_events_are_read_once_each_at_any_frame_rate() {
    let [slow, even, fast] = RATES.map(|fps| {
        let mut stage = Stage::new(&Scene::flat(4), &Settings::default());
        for _ in 0..(8.0 * fps) as usize {
            stage.call(1.0 / fps);
            stage.call(0.0);
        }
        assert_eq!([0, 1, 2, 3].map(|index| stage.count(index, Settled)), [1; 4], "{fps} fps");
        let events = stage.log.iter().map(|(_, at)| (at.body, at.kind, at.part, at.speed));
        events.collect::<Vec<_>>()
    });
    assert_eq!(slow, even, "30 and 60 fps");
    assert_eq!(fast, even, "144 and 60 fps");
}

#[test]
fn settling_waking_and_ending_are_each_reported_once_by_the_next_step() {
    let mut stage = Stage::one(Level::floor(), lying(0.135));
    stage.change_settings(|settings| settings.impact_speed = 100.0);
    let kinds =
        |stage: &Stage| stage.run.ragdolls.events().iter().map(|at| at.kind).collect::<Vec<_>>();
    stage.settle();
    assert_eq!(kinds(&stage), [Settled]);
    stage.hit("torso", DVec3::Y * 20.0, None);
    stage.run.ragdolls.wake(stage.body).unwrap();
    stage.step();
    assert_eq!(kinds(&stage), [Woke]);
    stage.run.ragdolls.end(stage.body).unwrap();
    stage.step();
    assert_eq!(kinds(&stage), [Ended]);
    stage.advance(1.0);
    assert_eq!(stage.log.iter().map(|(_, at)| at.kind).collect::<Vec<_>>(), [Settled, Woke, Ended]);
    assert_eq!(stage.all_in(State::Ended), [0]);
}

#[test]
fn events_and_pushes_that_do_not_fit_are_counted_and_change_no_fall() {
    let scene = Scene::new(Level::default(), [lying(1.0); 12]);
    let [mut roomy, mut tight] = [1024, 4].map(|room| {
        let mut settings = Settings::default();
        settings.max_events = room;
        let mut stage = Stage::new(&scene, &settings);
        add_vehicle(&mut stage.run.world, &deck(20.0), Build::Boxes, Placement::IDENTITY);
        stage
    });
    let (mut expect, mut most) = (Expect::default(), [0, 0]);
    for step in 0..steps(3.0) {
        let [all, few] = [&mut roomy, &mut tight].map(|stage| {
            stage.call(STEP);
            let (set, stats) = (&stage.run.ragdolls, stage.run.ragdolls.stats());
            [
                (set.events().len(), stats.events_lost as usize),
                (set.pushes().len(), stats.pushes_lost as usize),
            ]
        });
        for (at, name) in ["events", "pushes"].into_iter().enumerate() {
            let count = all[at].0 + all[at].1;
            let right = (count.min(4), count.saturating_sub(4));
            expect.equal(format_args!("step {step}: {name} kept and lost"), few[at], right);
            most[at] = most[at].max(few[at].1);
        }
    }
    expect.equal(format_args!("both overflowed, {most:?}"), most.contains(&0), false);
    expect.equal("the same fall", roomy.bits() == tight.bits(), true);
}
