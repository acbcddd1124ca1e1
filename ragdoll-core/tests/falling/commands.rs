//! Teleports, blasts, waking a region and shifting the origin.

use crate::drive::{Drive, deck, variants};
use crate::expect::{Expect, REST_DEPTH};
use crate::stage::{RATES, Stage, clearance, largest, lying, lying_at, velocity, weightless};
use ragdoll_core::glam::{DVec3, Quat, Vec3, dvec3, vec3};
use ragdoll_core::{Bounds, EventKind, STEP, Settings, State, Viewer};
use ragdoll_testkit::workload::{Launch, Level, Random, Scene, Solid, Worst};
use ragdoll_world::Placement;
use std::f32::consts::FRAC_PI_2;

#[test]
fn a_body_teleported_in_mid_fall_keeps_its_shape_and_motion_and_crosses_nothing() {
    let mut expect = Expect::default();
    for fps in RATES {
        let launch = Launch::flung(dvec3(-250.0, 5.0, 0.0), &mut Random::default());
        let [mut moved, mut twin] = [(); 2].map(|()| {
            let mut stage = Stage::one(Level::floor().with(Solid::wall()), launch);
            // At 144 fps this ends between two steps.
            (0..(0.3 * fps) as usize).for_each(|_| _ = stage.call(1.0 / fps));
            stage
        });
        let (from, turn) = (twin.position(), Quat::from_rotation_y(FRAC_PI_2));
        let to = from + DVec3::X * 500.0;
        moved.run.ragdolls.teleport(moved.body, to, turn).unwrap();
        let mut apart = Worst::default();
        for frame in 0..=(0.1 * fps) as usize {
            let expected = twin.posture_from(0, from, Quat::IDENTITY);
            let (part, by) = moved.posture_from(0, to, turn).farthest_move(&expected);
            apart.add(by, format_args!("{} in frame {frame}", moved.figure.name(part)));
            moved.call(1.0 / fps);
            twin.call(1.0 / fps);
        }
        expect.worst(format_args!("{fps} fps: difference, m"), &apart, 0.001);
        expect.equal(format_args!("{fps} fps: impacts"), moved.count(0, EventKind::Impact), 0);
        let lowest = clearance(&moved.settle());
        expect.within(format_args!("{fps} fps: lowest, m"), lowest, -REST_DEPTH..=REST_DEPTH);
        expect.within(format_args!("{fps} fps: ends at x"), moved.position().x, 230.0..270.0);
    }
}

#[test]
fn a_settled_body_teleported_into_the_air_keeps_its_shape_and_falls() {
    let mut stage = Stage::one(Level::floor(), lying(0.15));
    stage.settle();
    let shape = stage.posture_from(0, stage.position(), Quat::IDENTITY);
    let (to, turn) = (dvec3(300.0, 4.0, 400.0), Quat::from_rotation_z(FRAC_PI_2));
    stage.run.ragdolls.teleport(stage.body, to, turn).unwrap();
    let mut expect = Expect::default();
    expect.within("change, m", stage.posture_from(0, to, turn).farthest_move(&shape).1, ..=0.001);
    expect.within("lowest point, m", clearance(&stage.settle()), -REST_DEPTH..=REST_DEPTH);
}

#[test]
fn a_blast_throws_bodies_outward_less_with_distance_and_not_beyond_its_radius() {
    let places = [DVec3::X * 5.0, DVec3::Y * 10.0, dvec3(-9.0, 0.0, 12.0), DVec3::Z * -22.0];
    let scene = Scene::new(Level::default(), places.map(lying_at));
    let mut stage = Stage::new(&scene, &weightless());
    let before = [0, 1, 2, 3].map(|index| stage.posture_of(index));
    stage.run.ragdolls.blast(DVec3::ZERO, 20.0, 12.0).unwrap();
    stage.advance(0.5);
    let mut expect = Expect::default();
    for (index, pose) in before.iter().enumerate() {
        let (direction, distance) = pose.centre_of_mass().normalize_and_length();
        let right = direction * 12.0 * (1.0 - distance / 20.0).max(0.0);
        let got = velocity(pose, &stage.posture_of(index), 0.5);
        let what = format_args!("figure {index}: {got:.3} against {right:.3}, m/s");
        expect.within(what, got.distance(right), ..=0.03 * right.length() + 0.001);
    }
}

#[test]
fn a_blast_inside_a_body_leaves_it_whole_and_no_faster_than_the_blast() {
    let mut stage = Stage::new(&Scene::new(Level::default(), [lying(0.0)]), &weightless());
    let before = stage.posture();
    stage.run.ragdolls.blast(before.centre(0), 3.0, 20.0).unwrap();
    let after = stage.advance(0.5);
    let mut expect = Expect::default();
    expect.within("speed, m/s", velocity(&before, &after, 0.5).length(), ..=20.0);
    expect.within("joint gap, m", largest(after.gaps()), ..=1e-4);
}

/// Four settled bodies, 4 m apart along X.
fn sleepers() -> Stage {
    let launches = [0.0, 4.0, 8.0, 12.0].map(|x| lying_at(dvec3(x, 0.15, 0.0)));
    let mut stage = Stage::new(&Scene::new(Level::floor(), launches), &Settings::default());
    stage.settle_all();
    stage
}

#[test]
fn a_blast_wakes_only_the_bodies_in_its_reach() {
    let mut stage = sleepers();
    stage.run.ragdolls.blast(dvec3(2.0, -1.0, 0.0), 4.0, 10.0).unwrap();
    stage.advance(0.3);
    assert_eq!(stage.all_in(State::Active), [0, 1]);
    assert_eq!([0, 1, 2, 3].map(|index| stage.count(index, EventKind::Woke)), [1, 1, 0, 0]);
    Expect::default().within("thrown, m", -stage.position().x, 0.8..1.5);
}

#[test]
fn waking_a_region_wakes_every_body_that_reaches_into_it_and_no_other() {
    let mut stage = sleepers();
    // It holds the second body, and only an arm of the third.
    let arm = stage.posture_of(2).bounds().0.x + 0.05;
    let region = Bounds { min: dvec3(2.0, 0.0, -2.0), max: dvec3(arm, 1.0, 2.0) };
    stage.run.ragdolls.wake_in(&region).unwrap();
    stage.step();
    assert_eq!(stage.all_in(State::Active), [1, 2]);
    assert_eq!([0, 1, 2, 3].map(|index| stage.count(index, EventKind::Woke)), [0, 1, 1, 0]);
}

const SHIFT: DVec3 = dvec3(4096.3, -64.7, -10_000.1);

fn shift(stage: &mut Stage) {
    stage.run.ragdolls.shift_origin(SHIFT).unwrap();
    stage.run.world.shift_origin(SHIFT).unwrap();
}

#[test]
fn shifting_the_origin_changes_no_fall() {
    let mut expect = Expect::default();
    for fps in RATES {
        let [mut shifted, mut twin] = [(); 2].map(|()| {
            let mut stage = Stage::new(&Scene::street(16), &Settings::default());
            let viewer = Viewer::at(dvec3(0.0, 2.0, 40.0)).looking(Vec3::NEG_Z, 0.9);
            stage.run.ragdolls.set_viewers(&[viewer]).unwrap();
            stage.follow(dvec3(-46.0, 0.9, -44.0));
            (0..(0.9 * fps) as usize).for_each(|_| _ = stage.call(1.0 / fps));
            stage
        });
        shift(&mut shifted);
        let mut apart = Worst::default();
        for frame in 0..=(0.1 * fps) as usize {
            for index in 0..16 {
                let pose = shifted.posture_from(index, -SHIFT, Quat::IDENTITY);
                let by = pose.farthest_move(&twin.posture_of(index)).1;
                apart.add(by, format_args!("figure {index} frame {frame}"));
            }
            shifted.call(1.0 / fps);
            twin.call(1.0 / fps);
        }
        expect.worst(format_args!("{fps} fps: difference, m"), &apart, 0.001);
        shifted.settle_all();
        expect.equal(format_args!("{fps} fps: settled"), shifted.all_in(State::Settled).len(), 16);
    }
}

#[test]
fn shifting_the_origin_wakes_no_body_on_the_ground_or_on_a_vehicle() {
    let mut expect = Expect::default();
    for variant in variants() {
        let rider = Launch { velocity: vec3(0.0, 0.0, 5.0), ..lying(1.15) };
        let scene = Scene::new(Level::floor(), [rider, lying_at(dvec3(20.0, 0.15, 0.0))]);
        let path = |time: f64| dvec3(0.0, 1.0, 5.0 * time);
        let mut drive =
            Drive::new(&scene, &deck(4.0), variant, move |time| Placement::at(path(time)));
        drive.until(5.0 + STEP / 2.0);
        let before = [drive.aboard(0), drive.stage.posture_of(1)];
        drive.stage.log.clear();
        shift(&mut drive.stage);
        drive.path = Box::new(move |time| Placement::at(path(time) - SHIFT));
        drive.until(6.0);
        let after = [drive.aboard(0), drive.stage.posture_from(1, -SHIFT, Quat::IDENTITY)];
        for index in 0..2 {
            let moved = after[index].farthest_move(&before[index]).1;
            expect.within(format_args!("{variant}: figure {index} moved, m"), moved, ..=0.001);
        }
        let events = drive.stage.log.iter().map(|(_, event)| event.kind);
        expect.equal(format_args!("{variant}: events"), events.collect(), vec![]);
    }
}
