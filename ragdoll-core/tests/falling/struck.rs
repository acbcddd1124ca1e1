//! Bodies that vehicles hit and crush.

use crate::drive::{Block, Build, Drive, VEHICLE, Variant, variants};
use crate::expect::{Expect, REST_DEPTH};
use crate::stage::{RATES, largest, lying, lying_at, velocity};
use ragdoll_core::glam::{DVec3, Quat, dvec3, vec3};
use ragdoll_core::{EventKind, STEP};
use ragdoll_testkit::workload::{Launch, Level, Ruler, Scene, Solid, Worst};
use ragdoll_world::Placement;
use std::collections::BTreeSet;

/// Its origin is the middle of its front lower edge.
const CAR: Block = (vec3(1.8, 1.4, 4.2), dvec3(0.0, 0.7, -2.1));

/// Checks one collision, and returns the parts that were reported as hit at over half the speed.
fn run_down(expect: &mut Expect, variant: Variant, speed: f64, settled: bool) -> BTreeSet<usize> {
    let what = format!("{speed} m/s, {variant}, {}", if settled { "settled" } else { "standing" });
    let scene = Scene::new(Level::floor(), [if settled { lying(0.15) } else { Launch::default() }]);
    let path = move |time: f64| Placement::at(dvec3(0.0, 0.02, speed * (time - 0.137)));
    let mut drive = Drive::new(&scene, &[CAR], variant, path);
    if settled {
        drive.stage.settle();
    }
    let (mut inside, mut under, mut gap) = <(Worst, Worst, Worst)>::default();
    drive.watch_until(1.0, |drive| {
        let (aboard, pose) = (drive.aboard(0), drive.stage.posture());
        for part in 0..drive.stage.figure.part_count() {
            let place = format_args!("{} at {:.3} s", drive.stage.figure.name(part), drive.time);
            let within = CAR.0.as_dvec3() / 2.0 - (aboard.centre(part) - CAR.1).abs();
            inside.add(within.min_element(), place);
            // A pose between two steps is a blend, which cuts the corner of a limb that whirls
            // round in one.
            let steps = drive.time / STEP;
            if (steps - steps.round()).abs() < 1e-6 {
                under.add(-pose.centre(part).y, place);
            }
        }
        gap.add(largest(aboard.gaps()), format_args!("{:.3} s", drive.time));
    });
    expect.worst(format_args!("{what}: a part's centre in the car, m"), &inside, 0.0);
    expect.worst(format_args!("{what}: a part's centre under the road, m"), &under, 0.0);
    expect.worst(format_args!("{what}: joint gap, m"), &gap, 1e-4);
    let thrown = drive.stage.position().z / (speed * 0.863);
    expect.within(format_args!("{what}: share of the car's way that it went"), thrown, 0.5..1.5);

    let mut impacts = drive.stage.events(0, EventKind::Impact);
    impacts.retain(|(_, event)| event.user_id == VEHICLE);
    let first = impacts.iter().take_while(|(time, _)| *time == impacts[0].0);
    // The first blow on a standing body whips its limbs back, and they meet the car faster than it goes.
    let shares = first.map(|(_, event)| f64::from(event.speed) / speed);
    let hardest = shares.filter(|&share| settled || share < 1.1).fold(0.0, f64::max);
    expect.within(format_args!("{what}: first impact's share of the speed"), hardest, 0.9..1.1);
    for part in 0..drive.stage.figure.part_count() {
        let times = impacts.iter().filter(|(_, event)| event.part == part).map(|(time, _)| *time);
        let times: Vec<_> = times.collect();
        let repeats = times.iter().skip(1).filter(|&time| time - times[0] < 0.1).count();
        let name = drive.stage.figure.name(part);
        expect.equal(
            format_args!("{what}: repeats of {name}'s first impact {times:.3?}"),
            repeats,
            0,
        );
    }
    let hard = impacts.iter().filter(|(_, event)| f64::from(event.speed) > speed / 2.0);
    hard.map(|(_, event)| event.part).collect()
}

fn hits_without_passing_through(settled: bool) {
    let mut expect = Expect::default();
    for speed in [14.0, 40.0] {
        for build in [Build::Boxes, Build::Mesh] {
            let parts = RATES.map(|fps| run_down(&mut expect, Variant(build, fps), speed, settled));
            for at in [0, 2] {
                let what =
                    format_args!("{speed} m/s, {build:?}: parts hit at {} and 60 fps", RATES[at]);
                expect.equal(what, &parts[at], &parts[1]);
            }
        }
    }
}

#[test]
fn a_car_throws_a_standing_body_and_each_part_reports_one_first_impact() {
    hits_without_passing_through(false);
}

#[test]
fn a_car_throws_a_settled_body_and_each_part_reports_one_first_impact() {
    hits_without_passing_through(true);
}

#[test]
fn a_car_that_passes_close_by_leaves_a_settled_body_as_it_lies() {
    let mut expect = Expect::default();
    for variant in variants() {
        let scene = Scene::new(Level::floor(), [lying(0.15)]);
        let path = |time: f64| Placement::at(dvec3(2.0, 0.02, 14.0 * time - 5.0));
        let mut drive = Drive::new(&scene, &[CAR], variant, path);
        let before = drive.stage.settle();
        drive.until(2.0);
        let moved = drive.stage.posture().farthest_move(&before).1;
        expect.within(format_args!("{variant}: moved, m"), moved, ..=0.005);
        expect.equal(
            format_args!("{variant}: crushed"),
            drive.stage.count(0, EventKind::Crushed),
            0,
        );
    }
}

/// A car that moves at `speed` crushes the body and is clear of it by 4 s. `beyond` measures how far
/// a point is through the level.
fn survives_crushing(
    scene: &Scene,
    speed: f64,
    path: fn(f64) -> Placement,
    beyond: fn(DVec3) -> f64,
) {
    let mut expect = Expect::default();
    for variant in variants() {
        let wide = (CAR.0.with_x(4.0), CAR.1);
        let mut drive = Drive::new(scene, &[wide], variant, path);
        let mut last = drive.stage.settle();
        let (mut through, mut gap, mut fastest) = <(Worst, Worst, Worst)>::default();
        drive.watch_until(10.0, |drive| {
            let (pose, time) = (drive.stage.posture(), drive.time);
            for part in 0..drive.stage.figure.part_count() {
                let by = beyond(pose.centre(part)).max(beyond(pose.origin(part)));
                through.add(by, format_args!("{} at {time:.3} s", drive.stage.figure.name(part)));
            }
            gap.add(largest(pose.gaps()), format_args!("{time:.3} s"));
            fastest.add(velocity(&last, &pose, drive.dt).length(), format_args!("{time:.3} s"));
            last = pose;
        });
        let stage = &drive.stage;
        expect.worst(format_args!("{variant}: through the level, m"), &through, 0.0);
        expect.worst(format_args!("{variant}: joint gap, m"), &gap, 1e-4);
        expect.worst(format_args!("{variant}: speed, m/s"), &fastest, speed + 3.0);
        let reports = stage.count(0, EventKind::Crushed) as f64;
        expect.within(format_args!("{variant}: reports of crushing"), reports, 1.0..=11.0);
        expect.equal(format_args!("{variant}: settled afterward"), stage.is_settled(), true);
        let depths = Ruler::new(&scene.level).depths(&last);
        let depth = largest(depths.into_iter().enumerate());
        expect.within(format_args!("{variant}: depth afterward, m"), depth, ..=REST_DEPTH);
        let stretch = f64::from(stage.run.ragdolls.length_error(stage.body).unwrap());
        expect.within(format_args!("{variant}: length error afterward, m"), stretch, ..=0.01);
    }
}

/// Falls from 1 to 0 in a second, stays for a second, and comes back.
fn press(time: f64) -> f64 {
    ((time - 1.5).abs() - 0.5).clamp(0.0, 1.0)
}

#[test]
fn a_body_under_a_car_that_comes_down_stays_whole_and_on_the_road() {
    let path = |time| Placement::at(dvec3(0.0, 0.05 + press(time), 2.1));
    survives_crushing(&Scene::new(Level::floor(), [lying(0.15)]), 1.0, path, |at| -at.y);
}

#[test]
fn a_body_that_is_run_over_stays_whole_and_on_the_road() {
    // Nose up, so that the underside closes from 50 cm to 4 cm.
    let path =
        |time: f64| Placement::new(dvec3(0.0, 0.5, 5.0 * time - 2.0), Quat::from_rotation_x(-0.11));
    survives_crushing(&Scene::new(Level::floor(), [lying(0.15)]), 5.0, path, |at| -at.y);
}

#[test]
fn a_body_crushed_against_a_thin_wall_stays_whole_and_on_its_side() {
    let path = |time| {
        let facing_the_wall = Quat::from_rotation_y(std::f32::consts::FRAC_PI_2);
        Placement::new(dvec3(-0.08 - 2.0 * press(time), 0.02, 0.0), facing_the_wall)
    };
    for wall in [Solid::wall(), Solid::sheet_wall()] {
        let scene = Scene::new(Level::floor().with(wall), [lying_at(dvec3(-0.9, 0.15, 0.0))]);
        survives_crushing(&scene, 2.0, path, |at| at.x.max(-at.y));
    }
}

#[test]
fn a_braking_car_throws_a_standing_body_as_far_as_accident_reconstruction_says() {
    const FRICTION: f64 = 0.66;
    let (mut expect, braking) = (Expect::default(), FRICTION * 9.81);
    let bonnet = (vec3(1.8, 0.6, 4.2), dvec3(0.0, 0.5, -2.1));
    let cabin = (vec3(1.6, 0.6, 2.0), dvec3(0.0, 1.1, -2.3));
    for (speed, heading) in
        [30.0, 50.0, 70.0].into_iter().flat_map(|it| [(it / 3.6, 0.0), (it / 3.6, 1.57)])
    {
        let mut scene = Scene::new(
            Level::floor(),
            [Launch { rotation: Quat::from_rotation_y(heading), ..Launch::default() }],
        );
        // Its mean with the road's is the friction between them.
        scene.desc.friction = (FRICTION * FRICTION / 0.6) as f32;
        let path = move |time: f64| {
            let time = time.min(speed / braking);
            Placement::at(DVec3::Z * ((speed - 0.5 * braking * time) * time - 0.35))
        };
        let mut drive = Drive::new(&scene, &[bonnet, cabin], Variant(Build::Boxes, 60.0), path);
        drive.until(8.0);
        let share = drive.stage.position().z / (speed * speed / (2.0 * braking));
        expect.within(
            format_args!("{speed:.1} m/s, turned {heading}: share of v²/2μg"),
            share,
            0.6..1.5,
        );
    }
}
