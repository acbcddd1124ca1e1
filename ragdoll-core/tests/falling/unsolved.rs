//! Bodies that are out of view for a moment, or over the cap in full view.

use crate::budget::{capped, expect_flat, look};
use crate::drive::{Build, Drive, VEHICLE, Variant, deck};
use crate::expect::{Expect, WORST_DEPTH};
use crate::stage::{RATES, Stage, clearance, largest, lying};
use ragdoll_core::glam::{DVec3, Quat, Vec3, dvec3, vec3};
use ragdoll_core::{EventKind, STEP, Water};
use ragdoll_testkit::workload::{Launch, Level, Posture, Random, Ruler, Scene, Solid, Worst};
use ragdoll_world::Placement;

/// Plays frames for this long, none of which may solve anything. Returns the farthest that a part moved in
/// one, beyond the speed that the whole body had.
fn coast(stage: &mut Stage, seconds: f64, fps: f64) -> Worst {
    let (mut jump, mut before) = (Worst::default(), stage.posture());
    for frame in 0..(seconds * fps).round() as usize {
        let speed = f64::from(stage.run.ragdolls.velocity(stage.body).unwrap().length());
        stage.call(1.0 / fps);
        assert_eq!(stage.run.ragdolls.stats().solved, 0, "frame {frame}");
        let now = stage.posture();
        jump.add(now.farthest_move(&before).1 - speed / fps, format_args!("frame {frame}"));
        before = now;
    }
    jump
}

#[test]
fn a_body_that_is_unseen_for_a_moment_goes_on_from_its_pose() {
    let mut expect = Expect::default();
    for (from, frames) in
        [0.15, 0.6, 0.9].into_iter().flat_map(|from| [1, 6, 30].map(|frames| (from, frames)))
    {
        let what = format!("{frames} frames from {from} s");
        let mut stage = Stage::one(
            Level::floor(),
            Launch { velocity: vec3(1.0, 0.0, 2.0), ..Launch::default() },
        );
        look(&mut stage, true);
        let left = stage.advance(from);
        look(&mut stage, false);
        coast(&mut stage, f64::from(frames) * STEP, 60.0);
        let found = stage.posture();
        let turned =
            (0..11).map(|part| (part, left.rotation(part).angle_between(found.rotation(part))));
        expect.within(format_args!("{what}: a part turned, rad"), largest(turned), ..0.01);
        look(&mut stage, true);
        expect.within(
            format_args!("{what}: first move, m"),
            stage.step().farthest_move(&found).1,
            0.001..0.2,
        );
        expect.within(format_args!("{what}: pelvis at rest, m"), stage.settle().origin(0).y, ..0.3);
        expect.equal(format_args!("{what}: settlings"), stage.count(0, EventKind::Settled), 1);
    }
}

#[test]
fn a_pinned_body_that_is_not_solved_comes_to_hang() {
    let mut expect = Expect::default();
    for (part, unseen) in [("head", true), ("forearm_l", true), ("pelvis", true), ("calf_r", false)]
    {
        let scene = Scene::new(Level::floor(), [lying(3.0)]);
        let (mut stage, mut solved) =
            (capped(&scene, u32::from(unseen), &[]), capped(&scene, 1, &[]));
        [&mut stage, &mut solved].into_iter().for_each(|stage| stage.pin(part));
        look(&mut stage, !unseen);
        let (start, part) = (stage.posture(), stage.figure.part(part));
        expect.worst(format_args!("{part}: jump, m"), &coast(&mut stage, 4.0, 60.0), 0.4);
        let (pose, real) = (stage.posture(), solved.advance(8.0));
        let drop = |pose: &Posture<'_>| start.centre_of_mass().y - pose.centre_of_mass().y;
        expect.within(
            format_args!("{part}: share of a solved body's drop"),
            drop(&pose) / drop(&real),
            0.7..1.3,
        );
        expect.within(
            format_args!("{part}: the pin moved, m"),
            pose.origin(part).distance(start.origin(part)),
            ..0.002,
        );
        expect.within(
            format_args!("{part}: limit excess, °"),
            largest(pose.excesses()).to_degrees(),
            ..=1.5,
        );
        expect.equal(format_args!("{part}: settled"), stage.is_settled(), true);
    }
}

#[test]
fn an_unseen_body_is_found_where_a_car_threw_it() {
    let mut expect = Expect::default();
    for (build, settled) in [(Build::Boxes, true), (Build::Mesh, true), (Build::Boxes, false)] {
        let [seen, unseen] = [true, false].map(|toward| {
            let scene =
                Scene::new(Level::floor(), [if settled { lying(0.15) } else { Launch::default() }]);
            // It brakes from 14 m/s at 8 m/s².
            let path = |time: f64| {
                Placement::at(dvec3(
                    0.0,
                    0.02,
                    (14.0 - 4.0 * time.min(1.75)) * time.min(1.75) - 2.0,
                ))
            };
            let car = [(vec3(1.8, 1.4, 4.2), dvec3(0.0, 0.7, -2.1))];
            let mut drive = Drive::new(&scene, &car, Variant(build, 60.0), path);
            if settled {
                drive.stage.settle();
            }
            look(&mut drive.stage, toward);
            drive.watch_until(6.0, |drive| {
                assert!(toward || drive.stage.run.ragdolls.stats().solved == 0)
            });
            drive.stage
        });
        let what = format!("{build:?}, settled {settled}");
        expect.within(
            format_args!("{what}: share of a solved body's throw"),
            unseen.position().z / seen.position().z,
            0.7..1.3,
        );
        expect_flat(&mut expect, &what, &unseen.posture());
        expect.equal(
            format_args!("{what}: hit"),
            unseen.events(0, EventKind::Impact).iter().any(|it| it.1.user_id == VEHICLE),
            true,
        );
    }
}

#[test]
fn over_the_cap_in_full_view_a_body_goes_down_with_no_jump() {
    let (mut expect, random) = (Expect::default(), &mut Random::default());
    for fps in RATES {
        let high = Launch::turned(DVec3::Y * 20.0, random.attitude());
        for (name, launch) in [
            ("20 m up", high),
            ("standing", Launch::default()),
            ("flung", Launch::flung(DVec3::Y * 0.3, random)),
        ] {
            let (what, mut stage) = (
                format!("{name} at {fps} fps"),
                capped(&Scene::new(Level::floor(), [launch]), 0, &[DVec3::Z * 5.0]),
            );
            expect.worst(format_args!("{what}: jump, m"), &coast(&mut stage, 4.0, fps), 0.4);
            expect_flat(&mut expect, &what, &stage.posture());
            expect.equal(format_args!("{what}: settlings"), stage.count(0, EventKind::Settled), 1);
        }
    }
}

#[test]
fn over_the_cap_in_a_closet_a_corridor_or_a_corner_no_limb_ends_through_a_wall() {
    let (mut expect, random) = (Expect::default(), &mut Random::default());
    let wall =
        |side: DVec3| Solid::block(Vec3::splat(8.0) - side.abs().as_vec3() * 7.95, side * 0.525);
    let sides = [DVec3::X, DVec3::Z, DVec3::NEG_X, DVec3::NEG_Z];
    for (name, walls) in [("closet", &[0, 1, 2, 3][..]), ("corridor", &[0, 2]), ("corner", &[0, 1])]
    {
        let level = walls.iter().fold(Level::floor(), |level, &side| level.with(wall(sides[side])));
        for trial in 0..12 {
            let rotation = Quat::from_rotation_y(random.between(0.0, 6.3));
            let launch =
                Launch { rotation, ..Launch::at(random.vector(0.1).with_y(0.0).as_dvec3()) };
            let (what, mut stage) = (
                format!("{name} {trial}"),
                capped(&Scene::new(level.clone(), [launch]), 0, &[DVec3::Y]),
            );
            expect.worst(format_args!("{what}: jump, m"), &coast(&mut stage, 2.0, 60.0), 0.4);
            let pose = stage.posture();
            let (min, max) = pose.bounds();
            let beyond = walls
                .iter()
                .map(|&side| (side, sides[side].dot(min).max(sides[side].dot(max)) - 0.5));
            expect.within(
                format_args!("{what}: reach into a wall, m"),
                largest(beyond),
                ..=WORST_DEPTH,
            );
            expect.within(format_args!("{what}: lowest point, m"), clearance(&pose), -0.01..0.01);
            expect.within(format_args!("{what}: highest point, m"), max.y, ..1.1);
            expect.equal(format_args!("{what}: settled"), stage.is_settled(), true);
        }
    }
}

#[test]
fn over_the_cap_a_body_lies_along_stairs() {
    let (mut expect, ruler) = (Expect::default(), Ruler::new(&Level::stairs()));
    for turn in 0..8 {
        let launch = Launch {
            rotation: Quat::from_rotation_y(turn as f32 * 0.8),
            ..Launch::at(dvec3(2.1, 1.4, 0.0))
        };
        let mut stage = capped(&Scene::new(Level::stairs(), [launch]), 0, &[]);
        expect.worst(format_args!("{turn}: jump, m"), &coast(&mut stage, 2.0, 60.0), 0.4);
        expect.within(
            format_args!("{turn}: depth, m"),
            largest(ruler.depths(&stage.posture()).into_iter().enumerate()),
            ..0.17,
        );
        expect.within(
            format_args!("{turn}: pelvis over the stairs, m"),
            stage.position().y - stage.position().x * 17.0 / 28.0,
            0.05..0.45,
        );
    }
}

#[test]
fn over_the_cap_a_body_rides_a_deck_follows_a_capsule_and_floats() {
    let mut expect = Expect::default();
    let scene = Scene::new(
        Level::default(),
        [Launch { velocity: Vec3::Z * 10.0, ..Launch::at(DVec3::Y * 0.5) }],
    );
    let mut drive = Drive::new(&scene, &deck(6.0), Variant(Build::Boxes, 60.0), |time| {
        Placement::at(DVec3::Z * 10.0 * time)
    });
    drive.stage.change_settings(|settings| settings.max_active = 0);
    drive.until(4.0);
    expect_flat(&mut expect, "on a deck", &drive.aboard(0));
    expect.within("from the deck's middle, m", drive.aboard(0).origin(0).length(), ..1.0);

    let mut stage = capped(&Scene::new(Level::floor(), [Launch::default()]), 0, &[]);
    stage.follow(dvec3(4.0, 0.9, 0.0));
    expect.worst("following: jump, m", &coast(&mut stage, 3.0, 60.0), 0.4);
    expect_flat(&mut expect, "following", &stage.posture());
    expect.within(
        "from the capsule, m",
        stage.position().with_y(0.0).distance(DVec3::X * 4.0),
        ..0.25,
    );

    let mut stage = capped(&Scene::new(Level::floor(), [lying(12.0)]), 0, &[]);
    stage.run.ragdolls.set_water(&[Water::level(6.0)]).unwrap();
    expect.worst("floating: jump, m", &coast(&mut stage, 3.0, 60.0), 0.4);
    expect.within("floating: height, m", stage.position().y, 5.7..6.3);
    expect.equal("floating: settled", stage.is_settled(), true);
}

#[test]
fn over_the_cap_a_body_with_no_ground_under_it_ends() {
    let mut stage = capped(&Scene::new(Level::default(), [Launch::default()]), 0, &[]);
    coast(&mut stage, 1.0, 60.0);
    assert_eq!(stage.count(0, EventKind::Ended), 1);
}
