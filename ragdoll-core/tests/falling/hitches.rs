//! One long frame, in which the scenery goes on and most of the time is not solved.

use crate::drive::{Block, Build, Drive, VEHICLE, Variant, deck, truck};
use crate::expect::Expect;
use crate::grips::{FOREARM, WRIST, by_the_wrist, grip, wrist};
use crate::stage::{Stage, lying};
use ragdoll_core::glam::{DVec3, Vec3, dvec3, vec3};
use ragdoll_core::{Anchor, EventKind, Grip, STEP, Settings};
use ragdoll_testkit::workload::{Launch, Level, Random, Scene};
use ragdoll_world::Placement;

const HITCHES: [f64; 4] = [0.2, 0.5, 1.0, 2.0];

/// Plays one frame of this many `seconds`, at a bounded cost.
fn hitch(drive: &mut Drive, seconds: f64) {
    let usual = std::mem::replace(&mut drive.dt, seconds);
    drive.until(drive.time + seconds);
    drive.dt = usual;
    assert!(drive.stage.run.ragdolls.stats().solved <= Settings::default().max_steps + 1);
}

/// A closed room 2.4 m wide and high, and 6 m long, with its floor at the origin.
fn cabin() -> Vec<Block> {
    let mut blocks = truck();
    blocks.iter_mut().skip(1).for_each(|(size, centre)| (size.y, centre.y) = (2.4, 1.2));
    blocks[0] = (vec3(2.6, 0.1, 6.2), DVec3::NEG_Y * 0.05);
    blocks.push((vec3(2.6, 0.1, 6.2), DVec3::Y * 2.45));
    blocks
}

#[test]
fn an_awake_body_stays_in_its_lift_or_train() {
    let (mut expect, random) = (Expect::default(), &mut Random::default());
    for velocity in [DVec3::Y * 5.0, DVec3::Y * -5.0, DVec3::Z * 20.0] {
        for (seconds, before) in HITCHES
            .into_iter()
            .flat_map(|seconds| [0.0, 0.1, 0.45, 0.9].map(|before| (seconds, before)))
        {
            for variant in [Variant(Build::Boxes, 60.0), Variant(Build::Mesh, 144.0)] {
                let what = format!("{velocity}, {seconds} s after {before} s, {variant}");
                let launch = Launch {
                    velocity: velocity.as_vec3() + random.vector(1.5),
                    ..Launch::turned(DVec3::Y * 1.2, random.attitude())
                };
                let mut drive = Drive::new(
                    &Scene::new(Level::default(), [launch]),
                    &cabin(),
                    variant,
                    move |time| Placement::at(velocity * time),
                );
                drive.until(before);
                hitch(&mut drive, seconds);
                for _ in 0..2 {
                    let (min, max) = drive.aboard(0).bounds();
                    let out = (dvec3(-1.2, 0.0, -3.0) - min).max(max - dvec3(1.2, 2.4, 3.0));
                    expect.within(
                        format_args!("{what}: reach out of it, m"),
                        out.max_element(),
                        ..0.05,
                    );
                    drive.until(drive.time + 1.0);
                }
            }
        }
    }
}

#[test]
fn a_sleeper_goes_with_a_lift_that_sets_off_in_a_hitch() {
    for way in [DVec3::Y, DVec3::NEG_Y, DVec3::X] {
        let scene = Scene::new(Level::default(), [lying(0.15)]);
        let mut drive = Drive::new(&scene, &deck(5.0), Variant(Build::Boxes, 60.0), move |time| {
            Placement::at(way * 2.0 * time)
        });
        drive.stage.settle();
        hitch(&mut drive, 2.0);
        drive.until(4.0);
        assert!(drive.aboard(0).origin(0).length() < 0.7, "{way}: {}", drive.aboard(0).origin(0));
    }
}

#[test]
fn a_car_that_crosses_a_lying_body_hits_it_and_one_that_passes_by_does_not() {
    let mut expect = Expect::default();
    for (seconds, build) in
        HITCHES.into_iter().flat_map(|seconds| [(seconds, Build::Boxes), (seconds, Build::Mesh)])
    {
        for (aside, settled) in [(0.0, true), (0.0, false), (2.0, true)] {
            let what = format!("{seconds} s, {build:?}, {aside} m aside, settled {settled}");
            let car = [(vec3(1.8, 1.4, 4.2), dvec3(0.0, 0.7, -2.1))];
            let path = move |time: f64| Placement::at(dvec3(aside, 0.02, 20.0 * time - 1.5));
            let mut drive = Drive::new(
                &Scene::new(Level::floor(), [lying(0.15)]),
                &car,
                Variant(build, 60.0),
                path,
            );
            drive.stage.settle();
            if !settled {
                drive.stage.run.ragdolls.wake(drive.stage.body).unwrap();
            }
            hitch(&mut drive, seconds);
            let (is_hit, ahead) = (
                drive.stage.events(0, EventKind::Impact).iter().any(|it| it.1.user_id == VEHICLE),
                drive.aboard(0).origin(0).z,
            );
            expect.equal(format_args!("{what}: hit"), is_hit, aside == 0.0);
            if aside == 0.0 {
                expect.within(format_args!("{what}: ahead of the car, m"), ahead, 0.0..3.0);
            } else {
                expect.equal(
                    format_args!("{what}: wakings"),
                    drive.stage.count(0, EventKind::Woke),
                    0,
                );
            }
        }
    }
}

#[test]
fn a_body_still_hangs_from_its_helicopter_or_its_hook() {
    let path = |time: f64| Placement::at(dvec3(0.0, 3.0, 20.0 * time));
    let scene =
        Scene::new(Level::default(), [Launch { velocity: Vec3::Z * 20.0, ..Launch::default() }]);
    for is_object in [true, false] {
        let mut drive = Drive::new(&scene, &deck(2.0), Variant(Build::Boxes, 60.0), path);
        let hook = |time: f64| path(time).position - DVec3::Y;
        let held =
            Grip::new(FOREARM, WRIST, Anchor::Object { object: drive.vehicle, point: Vec3::NEG_Y });
        grip(&mut drive.stage, if is_object { held } else { by_the_wrist(hook(0.0)) });
        let follow =
            |stage: &mut Stage, time| _ = stage.run.ragdolls.move_grip(stage.body, 0, hook(time));
        for seconds in [[STEP; 120].as_slice(), &[2.0], &[STEP; 2]].concat() {
            follow(&mut drive.stage, drive.time + seconds);
            hitch(&mut drive, seconds);
        }
        let behind = wrist(&drive.stage.posture()).distance(hook(drive.time));
        assert!(
            behind < 0.6 && drive.stage.count(0, EventKind::GripBroke) == 0,
            "{is_object}: {behind} m"
        );
    }
}
