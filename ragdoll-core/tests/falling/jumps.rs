//! Objects that appear, or are put somewhere else at once.

use crate::drive::{Build, Drive, Variant, add_vehicle, truck, variants};
use crate::expect::{Expect, REST_DEPTH};
use crate::grips::{FOREARM, WRIST, grip};
use crate::stage::{Stage, clearance, lying_at, velocity};
use ragdoll_core::glam::{DVec3, Quat, Vec3, dvec3, vec3};
use ragdoll_core::{Anchor, EventKind, Grip, STEP};
use ragdoll_testkit::workload::{Launch, Level, Random, Scene, Solid, Terrain, Worst};
use ragdoll_world::Placement;

#[test]
fn a_box_that_appears_on_a_body_neither_sinks_nor_throws_it() {
    let (mut expect, random) = (Expect::default(), &mut Random::default());
    let level = Level(vec![Solid::Terrain(Terrain::new(24, 1.0, |_, _| 0.0))]);
    for trial in 0..160 {
        let (build, placed, awake) =
            ([Build::Boxes, Build::Mesh][trial % 2], trial % 4 < 2, trial % 5 == 0);
        let mut stage =
            Stage::one(level.clone(), Launch::turned(DVec3::Y * 1.2, random.attitude()));
        let block = [(vec3(2.0, 1.4, 4.0), DVec3::Y * 0.7)];
        let parked = placed.then(|| {
            add_vehicle(&mut stage.run.world, &block, build, Placement::at(DVec3::X * 50.0))
        });
        let start = stage.settle();
        if awake {
            stage.run.ragdolls.wake(stage.body).unwrap();
        }
        // On the floor, sunk in it, and as high as a car's belly.
        let at = (start.centre_of_mass() + random.vector(1.2).as_dvec3())
            .with_y([0.0, 0.0, -0.05, 0.12][trial / 4 % 4]);
        let placement = Placement::new(at, Quat::from_rotation_y(random.between(0.0, 3.2)));
        match parked {
            Some(object) => stage.run.world.place(object, placement).unwrap(),
            None => _ = add_vehicle(&mut stage.run.world, &block, build, placement),
        }
        let (mut sunk, mut speed) = (Worst::default(), Worst::default());
        for (frame, pair) in stage.film(4.0).windows(2).enumerate() {
            sunk.add(-clearance(&pair[1]), frame);
            speed.add(velocity(&pair[0], &pair[1], STEP).length(), frame);
        }
        expect.worst(format_args!("{trial}: depth in the floor, m"), &sunk, 0.02);
        expect.worst(format_args!("{trial}: speed, m/s"), &speed, 1.5);
        expect.within(
            format_args!("{trial}: lowest point at the end, m"),
            clearance(&stage.posture()),
            -REST_DEPTH..,
        );
        expect.equal(format_args!("{trial}: settled"), stage.is_settled(), true);
    }
}

#[test]
fn a_truck_that_is_put_elsewhere_leaves_its_rider_to_fall() {
    let mut expect = Expect::default();
    for variant in variants() {
        for (awake, drives_on) in [(false, false), (true, false), (false, true), (true, true)] {
            let what = format!("{variant}, awake {awake}, drives on {drives_on}");
            let launch = Launch { velocity: Vec3::Z * 10.0, ..lying_at(DVec3::Y * 1.15) };
            let path = |time: f64| Placement::at(dvec3(0.0, 1.0, 10.0 * time));
            let mut drive =
                Drive::new(&Scene::new(Level::floor(), [launch]), &truck(), variant, path);
            drive.until(3.0);
            expect.equal(format_args!("{what}: settled"), drive.stage.is_settled(), true);
            if awake {
                drive.stage.run.ragdolls.wake(drive.stage.body).unwrap();
                drive.until(3.1);
            }
            let (left, now) = (drive.stage.position(), drive.time);
            drive.path = Box::new(move |time| {
                Placement::at(path(if drives_on { time } else { now }).position + DVec3::X * 500.0)
            });
            drive.stage.run.world.place(drive.vehicle, (drive.path)(now)).unwrap();
            drive.until(8.0);
            expect.within(
                format_args!("{what}: from where it was, m"),
                drive.stage.position().distance(left),
                ..15.0,
            );
            expect.within(
                format_args!("{what}: lowest point, m"),
                clearance(&drive.stage.posture()),
                -REST_DEPTH..=REST_DEPTH,
            );
        }
    }
}

#[test]
fn a_grip_on_a_truck_that_is_put_elsewhere_breaks() {
    let scene = Scene::new(Level::floor(), [lying_at(DVec3::Y * 0.14)]);
    let mut drive = Drive::new(&scene, &truck(), Variant(Build::Boxes, 60.0), |time| {
        Placement::at(dvec3(0.0, 1.0, 5.0 + time))
    });
    grip(
        &mut drive.stage,
        Grip::new(
            FOREARM,
            WRIST,
            Anchor::Object { object: drive.vehicle, point: vec3(0.0, -0.5, -4.0) },
        ),
    );
    drive.until(2.0);
    let left = drive.stage.position();
    drive.stage.run.world.place(drive.vehicle, Placement::at(DVec3::X * 500.0)).unwrap();
    drive.stage.settle();
    assert_eq!(drive.stage.count(0, EventKind::GripBroke), 1);
    assert!(drive.stage.position().distance(left) < 1.0);
}
