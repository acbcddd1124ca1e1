//! Bodies that ride on vehicles.

use crate::drive::{Build, Drive, Variant, add_vehicle, deck, truck, variants};
use crate::expect::{Expect, REST_DEPTH, WORST_DEPTH};
use crate::stage::{RATES, Stage, clearance, lying, lying_at};
use ragdoll_core::glam::{DVec3, Quat, Vec3, dvec3};
use ragdoll_core::{EventKind, STEP, State};
use ragdoll_testkit::workload::{Host, Launch, Level, Scene, Solid, Worst};
use ragdoll_world::Placement;

const CRUISES_AT: f64 = 20.0 / 3.0;
const BRAKES_AT: f64 = 14.0;

/// Reaches 20 m/s at 3 m/s², takes 100 m of a bend 100 m in radius, and brakes at 9 m/s².
fn journey(time: f64) -> Placement {
    let braking = (time - BRAKES_AT).clamp(0.0, 20.0 / 9.0);
    let distance = 1.5 * time.min(CRUISES_AT).powi(2)
        + 20.0 * (time.clamp(CRUISES_AT, BRAKES_AT) - CRUISES_AT)
        + (20.0 - 4.5 * braking) * braking;
    let heading = (distance - 80.0).clamp(0.0, 100.0) / 100.0;
    let (sin, cos) = heading.sin_cos();
    let bend = dvec3(100.0 * (1.0 - cos), 1.0, distance.min(80.0) + 100.0 * sin);
    let after = dvec3(sin, 0.0, cos) * (distance - 180.0).max(0.0);
    Placement::new(bend + after, Quat::from_rotation_y(heading as f32))
}

/// A body at rest in the back of a truck that is about to set off.
fn loaded_truck(variant: Variant) -> Drive {
    let scene = Scene::new(Level::floor(), [lying_at(dvec3(0.0, 1.15, -1.0))]);
    let mut drive = Drive::new(&scene, &truck(), variant, journey);
    drive.stage.settle();
    drive
}

/// Drives on until `end`, and checks that the first body stays where it lies.
fn expect_no_slip(expect: &mut Expect, what: &str, drive: &mut Drive, end: f64) {
    let start = drive.aboard(0).centre_of_mass();
    let (mut slip, mut depth) = (Worst::default(), Worst::default());
    drive.watch_until(end, |drive| {
        let place = format_args!("{:.3} s", drive.time);
        slip.add(drive.aboard(0).centre_of_mass().distance(start), place);
        depth.add(drive.depth(0), place);
    });
    expect.worst(format_args!("{what}: slip, m"), &slip, 0.05);
    expect.worst(format_args!("{what}: depth, m"), &depth, REST_DEPTH);
}

#[test]
fn friction_holds_a_body_on_a_truck_that_speeds_up_and_takes_a_bend() {
    let mut expect = Expect::default();
    for variant in variants() {
        let mut drive = loaded_truck(variant);
        drive.stage.change_settings(|settings| settings.settle = false);
        drive.stage.run.ragdolls.wake(drive.stage.body).unwrap();
        expect_no_slip(&mut expect, &variant.to_string(), &mut drive, BRAKES_AT);
        expect.equal(format_args!("{variant}: settled"), drive.stage.is_settled(), false);
    }
}

#[test]
fn a_body_settles_on_a_moving_truck_and_slides_forward_when_it_brakes_hard() {
    let mut expect = Expect::default();
    for variant in variants() {
        let mut drive = loaded_truck(variant);
        let start = drive.aboard(0).centre_of_mass();
        // Roused as the truck speeds up, and again in the bend.
        for end in [CRUISES_AT + 1.0, 12.0] {
            let what = format!("{variant}, until {end:.1} s");
            drive.stage.run.ragdolls.wake(drive.stage.body).unwrap();
            expect_no_slip(&mut expect, &what, &mut drive, end);
            expect.equal(format_args!("{what}: settled"), drive.stage.is_settled(), true);
        }
        drive.until(BRAKES_AT);
        let before = drive.aboard(0).centre_of_mass();
        expect.within(format_args!("{variant}: whole slip, m"), before.distance(start), ..0.05);
        expect.equal(format_args!("{variant}: settled at 20 m/s"), drive.stage.is_settled(), true);

        drive.stage.log.clear();
        drive.until(BRAKES_AT + 0.1);
        let woke = drive.stage.count(0, EventKind::Woke);
        expect.equal(format_args!("{variant}: wakings in 0.1 s of braking"), woke, 1);
        // Friction gives 5.9 of the 9 m/s², which leaves 0.39 m in half a second.
        drive.until(BRAKES_AT + 0.5);
        let slid = drive.aboard(0).centre_of_mass().z - before.z;
        expect.within(format_args!("{variant}: slide in 0.5 s, m"), slid, 0.25..0.55);

        let mut depth = Worst::default();
        drive.watch_until(BRAKES_AT + 8.0, |drive| {
            depth.add(drive.depth(0), format_args!("{:.3} s", drive.time));
        });
        expect.worst(format_args!("{variant}: depth in the bed, m"), &depth, WORST_DEPTH);
        let end = drive.aboard(0).centre_of_mass();
        expect.within(format_args!("{variant}: place along the bed, m"), end.z, 1.0..3.0);
        expect.within(format_args!("{variant}: height over the bed, m"), end.y, 0.0..0.6);
        expect.equal(format_args!("{variant}: settled at the end"), drive.stage.is_settled(), true);
    }
}

type Path = fn(f64) -> Placement;

const PLATFORMS: [(&str, Path); 4] = [
    ("gliding", |time| Placement::at(dvec3(3.0, 0.0, 4.0) * time)),
    ("turning", |time| Placement::new(DVec3::ZERO, Quat::from_rotation_y((0.2 * time) as f32))),
    ("boat", |time| {
        let (pitch, roll) = (0.09 * (1.2 * time).sin(), 0.05 * (0.8 * time).sin());
        let rotation = Quat::from_rotation_x(pitch as f32) * Quat::from_rotation_z(roll as f32);
        Placement::new(dvec3(0.0, 0.3 * time.sin(), 3.0 * time), rotation)
    }),
    ("helicopter", |time| {
        let flown = time - 2.5 * (1.0 - (-time / 2.5).exp());
        let nose_down = Quat::from_rotation_x(0.1 * (1.0 - (-time).exp()) as f32);
        Placement::new(dvec3(0.0, 5.0, 4.0) * flown, nose_down)
    }),
];

/// A body let go just above a moving deck, 2.5 m from its middle.
fn boarded(variant: Variant, path: Path) -> Drive {
    let velocity = ((path(1e-4).position - path(0.0).position) / 1e-4).as_vec3();
    let launch = Launch { velocity, ..lying_at(dvec3(2.0, 0.3, 1.5)) };
    Drive::new(&Scene::new(Level::default(), [launch]), &deck(10.0), variant, path)
}

fn rides_for_free(expect: &mut Expect, what: &str, mut drive: Drive) {
    drive.until(8.0);
    expect.equal(format_args!("{what}: settled after 8 s"), drive.stage.is_settled(), true);
    let start = drive.aboard(0);
    let lowest = clearance(&start);
    expect.within(format_args!("{what}: lowest point, m"), lowest, -REST_DEPTH..=REST_DEPTH);
    let (mut drift, mut solved, mut frame) = (Worst::default(), 0, 0);
    drive.watch_until(68.0, |drive| {
        solved += drive.stage.run.ragdolls.stats().solved;
        frame += 1;
        if frame % 7 == 0 {
            drift.add(drive.aboard(0).farthest_move(&start).1, format_args!("{:.3} s", drive.time));
        }
    });
    expect.worst(format_args!("{what}: drift, m"), &drift, 0.001);
    expect.equal(format_args!("{what}: steps solved"), solved, 0);
}

#[test]
fn a_body_settles_on_a_platform_a_boat_or_a_helicopter_and_rides_it_at_no_cost() {
    let mut expect = Expect::default();
    for (name, path) in PLATFORMS {
        for variant in variants() {
            rides_for_free(&mut expect, &format!("{name}, {variant}"), boarded(variant, path));
        }
    }
}

#[test]
fn a_host_with_only_rays_can_carry_a_body() {
    let mut expect = Expect::default();
    for (name, path) in PLATFORMS {
        for fps in RATES {
            let mut drive = boarded(Variant(Build::Boxes, fps), path);
            drive.stage.run.host = Host::RaysAndMotion;
            rides_for_free(&mut expect, &format!("{name} at {fps} fps"), drive);
        }
    }
}

#[test]
fn a_rider_wakes_and_falls_when_its_vehicle_is_removed_and_keeps_its_speed() {
    let mut expect = Expect::default();
    for host in [Host::Shapes, Host::RaysAndMotion] {
        for variant in variants() {
            let what = format!("{host:?}, {variant}");
            let mut drive = boarded(variant, PLATFORMS[0].1);
            drive.stage.run.host = host;
            drive.until(5.0);
            let stage = &mut drive.stage;
            expect.equal(format_args!("{what}: settled"), stage.is_settled(), true);
            stage.run.world.remove(drive.vehicle).unwrap();
            let start = stage.posture().centre_of_mass();
            stage.advance(2.0 * STEP);
            expect.equal(format_args!("{what}: awake"), stage.all_in(State::Active), vec![0]);
            let moved = stage.advance(0.5 - 2.0 * STEP).centre_of_mass() - start;
            expect.within(format_args!("{what}: fall in 0.5 s, m"), -moved.y, 1.0..1.3);
            let onward = moved.dot(dvec3(0.6, 0.0, 0.8));
            expect.within(format_args!("{what}: flight in 0.5 s, m"), onward, 2.3..2.55);
        }
    }
}

#[test]
fn a_rider_wakes_and_slides_off_when_its_vehicle_tips() {
    let mut expect = Expect::default();
    for variant in variants() {
        // Ten degrees a second. Friction holds up to 31°.
        let tip = |time: f64| Quat::from_rotation_x((10.0 * time.min(6.0)).to_radians() as f32);
        let scene = Scene::new(Level::floor(), [lying(4.15)]);
        let mut drive = Drive::new(&scene, &deck(4.0), variant, move |time| {
            Placement::new(DVec3::Y * 4.0, tip(time))
        });
        drive.stage.settle();
        drive.until(1.5);
        expect.equal(
            format_args!("{variant}: wakings by 15°"),
            drive.stage.count(0, EventKind::Woke),
            0,
        );
        drive.until(3.5);
        expect.equal(format_args!("{variant}: settled at 35°"), drive.stage.is_settled(), false);
        drive.until(12.0);
        let lowest = clearance(&drive.stage.posture());
        expect.within(format_args!("{variant}: lowest point, m"), lowest, -REST_DEPTH..=REST_DEPTH);
    }
}

#[test]
fn a_rider_is_swept_off_by_a_low_bridge() {
    let mut expect = Expect::default();
    for variant in variants() {
        let beam = Solid::block(Vec3::new(20.0, 2.0, 0.5), dvec3(0.0, 1.02, 30.0));
        let launch = Launch { velocity: Vec3::Z * 5.0, ..lying(0.15) };
        let scene = Scene::new(Level(vec![beam]), [launch]);
        let mut drive =
            Drive::new(&scene, &deck(8.0), variant, |time| Placement::at(DVec3::Z * 5.0 * time));
        drive.until(5.0);
        expect.equal(format_args!("{variant}: settled before it"), drive.stage.is_settled(), true);
        let mut beyond = Worst::default();
        drive.watch_until(6.5, |drive| {
            beyond.add(
                drive.stage.posture().bounds().1.z - 29.75,
                format_args!("{:.3} s", drive.time),
            );
        });
        expect.worst(format_args!("{variant}: reach into the bridge, m"), &beyond, WORST_DEPTH);
    }
}

#[test]
fn a_hold_keeps_a_body_in_through_a_whole_roll() {
    let mut expect = Expect::default();
    let mut hold = truck();
    hold.push((Vec3::new(2.6, 0.1, 6.2), DVec3::Y * 1.25));
    for variant in variants() {
        let roll = |time: f64| Quat::from_rotation_z((90.0 * time.min(4.0)).to_radians() as f32);
        let scene = Scene::new(Level::default(), [lying(0.15)]);
        let mut drive = Drive::new(&scene, &hold, variant, move |time| {
            Placement::new(DVec3::Z * time * time, roll(time))
        });
        drive.stage.settle();
        let (mut outside, mut highest) = (Worst::default(), 0.0f64);
        drive.watch_until(10.0, |drive| {
            let (min, max) = drive.aboard(0).bounds();
            let by = (dvec3(-1.2, 0.0, -3.0) - min).max(max - dvec3(1.2, 1.2, 3.0));
            outside.add(by.max_element(), format_args!("{:.3} s", drive.time));
            highest = highest.max(min.y);
        });
        expect.worst(format_args!("{variant}: reach out of the hold, m"), &outside, WORST_DEPTH);
        expect.within(format_args!("{variant}: fall toward the roof, m"), highest, 0.3..);
        expect.equal(format_args!("{variant}: settled"), drive.stage.is_settled(), true);
    }
}

#[test]
fn a_pile_settles_on_a_moving_truck_and_rides_it_at_no_cost() {
    let mut expect = Expect::default();
    for variant in variants() {
        let mut scene = Scene::pile(Level::floor(), 3, DVec3::Y);
        scene.launches.iter_mut().for_each(|launch| launch.velocity = Vec3::Z * 15.0);
        let mut drive = Drive::new(&scene, &truck(), variant, |time| {
            Placement::at(dvec3(0.0, 1.0, 15.0 * time))
        });
        drive.until(8.0);
        expect.equal(
            format_args!("{variant}: settled"),
            drive.stage.all_in(State::Settled),
            vec![0, 1, 2],
        );
        let start = [0, 1, 2].map(|figure| drive.aboard(figure));
        let mut solved = 0;
        drive.watch_until(18.0, |drive| solved += drive.stage.run.ragdolls.stats().solved);
        expect.equal(format_args!("{variant}: steps solved"), solved, 0);
        for (figure, pose) in start.iter().enumerate() {
            let what = format!("{variant}, figure {figure}");
            let drift = drive.aboard(figure).farthest_move(pose).1;
            expect.within(format_args!("{what}: drift, m"), drift, ..=0.001);
            expect.within(
                format_args!("{what}: from the middle, m"),
                pose.origin(0).length(),
                ..1.0,
            );
            let overlap = pose.overlap_with(&start[(figure + 1) % 3]).1;
            expect.within(format_args!("{what}: overlap with the next, m"), overlap, ..=0.02);
        }
    }
}

#[test]
fn a_rider_sleeps_against_a_side_that_is_an_object_of_its_own() {
    let path = |time: f64| Placement::at(DVec3::Z * 8.0 * time);
    let launch = Launch { velocity: Vec3::new(3.0, 0.0, 8.0), ..lying(0.15) };
    let scene = Scene::new(Level::default(), [launch]);
    let mut drive = Drive::new(&scene, &deck(6.0), Variant(Build::Boxes, 60.0), path);
    let side = [(Vec3::new(0.1, 1.0, 6.0), dvec3(0.8, 0.5, 0.0))];
    let side = add_vehicle(&mut drive.stage.run.world, &side, Build::Boxes, path(0.0));
    for frame in 1..=600 {
        let time = f64::from(frame) * STEP;
        drive.stage.run.world.move_to(side, path(time), STEP).unwrap();
        drive.until(time);
    }
    let reach = drive.aboard(0).bounds().1.x;
    assert!((reach - 0.75).abs() < REST_DEPTH, "it reaches to {reach} m");
    assert!(drive.stage.is_settled());
    assert_eq!(drive.stage.count(0, EventKind::Woke), 0);
}

#[test]
fn a_crate_that_appears_in_a_settled_body_does_not_throw_it() {
    let mut stage = Stage::one(Level::floor(), lying(0.2));
    let rest = stage.settle().centre_of_mass().y;
    let crate_ = [(Vec3::new(3.0, 0.2, 3.0), DVec3::Y * 0.1)];
    add_vehicle(&mut stage.run.world, &crate_, Build::Boxes, Placement::IDENTITY);
    let highest = stage.film(2.0).iter().map(|pose| pose.centre_of_mass().y).fold(0.0, f64::max);
    assert!(highest < rest + 0.2 + 0.05, "it rose from {rest} m to {highest} m");
    let lowest = clearance(&stage.settle());
    assert!((lowest - 0.2).abs() < REST_DEPTH, "it lies at {lowest} m");
}
