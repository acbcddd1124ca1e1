//! Bodies that dress a capsule which the server moves.

use crate::drive::{Build, add_vehicle};
use crate::expect::{Expect, REST_DEPTH, WORST_DEPTH};
use crate::stage::{RATES, Stage, clearance, largest, lying, lying_at, steps};
use ragdoll_core::glam::{DVec3, Vec3, dvec3, vec3};
use ragdoll_core::{EventKind, STEP, Seed, State};
use ragdoll_testkit::workload::{Launch, Level, Random, Ruler, Solid, Worst};
use ragdoll_world::Placement;

/// How near to its target a pelvis must end, and how far it may overshoot, in metres.
const NEAR: f64 = 0.05;

fn miss(stage: &Stage, target: DVec3) -> f64 {
    (stage.position() - target).with_y(0.0).length()
}

/// A body that has settled at its target.
fn at_rest(level: Level, pelvis: DVec3) -> Stage {
    let mut stage = Stage::one(level, lying_at(pelvis));
    stage.follow(pelvis);
    stage.settle();
    stage.log.clear();
    stage
}

fn drifts_to(expect: &mut Expect, what: &str, stage: &mut Stage, jump: DVec3, fps: f64) {
    let start = stage.posture();
    // A capsule's middle is well above a body that lies.
    let target = (stage.position() + jump).with_y(0.9);
    let (mut overshoot, mut speed, mut lift, mut bent) = <(Worst, Worst, Worst, Worst)>::default();
    for frame in 0..(6.0 * fps) as usize {
        let (place, before) = (format_args!("frame {frame}"), stage.position());
        stage.follow(target);
        stage.call(1.0 / fps);
        overshoot.add((stage.position() - target).dot(jump.normalize()), place);
        speed.add(stage.position().distance(before) * fps, place);
        lift.add(stage.position().y - start.origin(0).y, place);
        let moved = stage.position() - start.origin(0);
        bent.add(stage.posture_from(0, moved, Default::default()).farthest_move(&start).1, place);
    }
    expect.worst(format_args!("{what}: overshoot, m"), &overshoot, NEAR);
    expect.worst(format_args!("{what}: speed, m/s"), &speed, 10.0 * jump.length());
    expect.worst(format_args!("{what}: lift, m"), &lift, 0.05);
    expect.worst(format_args!("{what}: a part left behind, m"), &bent, 0.25);
    expect.within(format_args!("{what}: miss, m"), miss(stage, target), ..=NEAR);
    expect.equal(format_args!("{what}: settled"), stage.is_settled(), true);
    expect.equal(format_args!("{what}: misses reported"), stage.count(0, EventKind::Missed), 0);
}

#[test]
fn the_whole_body_drifts_to_a_target_that_jumps_whether_awake_or_settled() {
    let mut expect = Expect::default();
    for fps in RATES {
        for jump in [DVec3::X * 0.5, DVec3::Z * -0.5, DVec3::X * -3.0, dvec3(1.8, 0.0, 2.4)] {
            for awake in [true, false] {
                let what = format!("{jump} at {fps} fps, awake {awake}");
                let mut stage = at_rest(Level::floor(), DVec3::Y * 0.15);
                if awake {
                    stage.run.ragdolls.wake(stage.body).unwrap();
                }
                drifts_to(&mut expect, &what, &mut stage, jump, fps);
                expect.equal(format_args!("{what}: wakings"), stage.count(0, EventKind::Woke), 1);
            }
        }
    }
}

#[test]
fn a_target_beyond_the_limit_ends_the_body_where_it_is() {
    let mut expect = Expect::default();
    for (jump, limit, awake) in [(50.0, 10.0, true), (50.0, 10.0, false), (3.0, 2.0, false)] {
        let what = format!("{jump} m, awake {awake}");
        let mut stage = at_rest(Level::floor(), DVec3::Y * 0.15);
        stage.change_settings(|settings| settings.follow_limit = limit);
        if awake {
            stage.run.ragdolls.wake(stage.body).unwrap();
        }
        let start = stage.position();
        stage.follow(start + DVec3::X * jump);
        stage.step();
        expect.equal(format_args!("{what}: ended"), stage.all_in(State::Ended), vec![0]);
        stage.advance(1.0);
        expect.equal(format_args!("{what}: reports"), stage.count(0, EventKind::Ended), 1);
        expect.within(format_args!("{what}: moved, m"), stage.position().distance(start), ..0.01);
    }
}

#[test]
fn a_target_behind_a_wall_is_missed_and_the_wall_is_never_crossed() {
    let mut expect = Expect::default();
    for (name, wall, face) in [("box", Solid::wall(), -0.025), ("sheet", Solid::sheet_wall(), 0.0)]
    {
        for behind in [0.5, 3.0, 8.0] {
            let what = format!("{behind} m behind a {name}");
            let mut stage = at_rest(Level::floor().with(wall.clone()), dvec3(-1.5, 0.15, 0.0));
            let mut reach = Worst::default();
            for step in 0..steps(10.0) {
                stage.follow(dvec3(behind, 0.9, 0.0));
                reach.add(stage.step().bounds().1.x - face, format_args!("step {step}"));
            }
            expect.worst(format_args!("{what}: reach into it, m"), &reach, WORST_DEPTH);
            expect.within(format_args!("{what}: pelvis from it, m"), -stage.position().x, 0.0..1.0);
            expect.equal(format_args!("{what}: reports"), stage.count(0, EventKind::Missed), 1);
            expect.equal(format_args!("{what}: settled"), stage.is_settled(), true);
            expect.within(format_args!("{what}: gap, m"), largest(stage.posture().gaps()), ..=1e-4);

            stage.follow(dvec3(-3.0, 0.9, 0.0));
            stage.advance(6.0);
            let back = miss(&stage, dvec3(-3.0, 0.9, 0.0));
            expect.within(format_args!("{what}: miss once the target is back, m"), back, ..=NEAR);
        }
    }
}

#[test]
fn a_thrown_body_ends_where_the_server_stops_its_capsule() {
    let mut expect = Expect::default();
    for fps in RATES {
        for velocity in [vec3(6.0, 2.0, 0.0), vec3(4.0, 4.0, 2.0), vec3(8.0, 0.0, -1.0), Vec3::ZERO]
        {
            let what = format!("{velocity} at {fps} fps");
            let mut stage = Stage::one(Level::floor(), Launch { velocity, ..Launch::default() });
            let capsule = |time: f64| dvec3(4.5 - 2.0 * (1.5 - time).max(0.0).powi(2), 0.9, 0.0);
            while stage.time < 8.0 {
                stage.follow(capsule(stage.time + 1.0 / fps));
                stage.call(1.0 / fps);
            }
            expect.within(format_args!("{what}: miss, m"), miss(&stage, capsule(8.0)), ..=NEAR);
            expect.equal(format_args!("{what}: settled"), stage.is_settled(), true);
            let lowest = clearance(&stage.posture());
            expect.within(format_args!("{what}: lowest, m"), lowest, -REST_DEPTH..=REST_DEPTH);
        }
    }
}

#[test]
fn a_slow_body_is_drawn_to_its_target_more_firmly_than_a_fast_one() {
    let [slow, fast] = [0.0, 10.0].map(|speed| {
        let mut stage =
            Stage::one(Level::floor(), Launch { velocity: Vec3::Z * speed, ..lying(0.14) });
        for _ in 0..steps(0.4) {
            stage.follow(dvec3(1.0, 0.9, stage.position().z + f64::from(speed) * STEP));
            stage.call(STEP);
        }
        stage.position().x
    });
    assert!(slow > 1.2 * fast && fast > 0.0, "of 1 m, slow made up {slow} and fast {fast}");
}

#[test]
fn a_seed_or_an_empty_target_stops_the_following() {
    for by_seed in [true, false] {
        let mut stage = Stage::one(Level::floor(), lying(0.15));
        stage.follow(DVec3::X * 3.0);
        if by_seed {
            stage.run.ragdolls.seed(stage.body, &lying(0.15).place(Seed::default())).unwrap();
        } else {
            stage.run.ragdolls.follow(stage.body, None).unwrap();
        }
        stage.settle();
        let moved = miss(&stage, DVec3::ZERO);
        assert!(moved < NEAR, "by a seed: {by_seed}; it moved {moved} m");
    }
}

#[test]
fn a_follower_is_hauled_over_kerbs() {
    let (mut expect, random) = (Expect::default(), &mut Random::default());
    for (height, build) in
        [0.18, 0.3].into_iter().flat_map(|height| [(height, Build::Boxes), (height, Build::Mesh)])
    {
        for trial in 0..20 {
            let what = format!("{height} m, {build:?}, trial {trial}");
            let mut stage =
                Stage::one(Level::floor(), Launch::turned(DVec3::Y * 1.2, random.attitude()));
            let kerb = (vec3(20.0, height as f32, 20.0), dvec3(12.5, height / 2.0, 0.0));
            add_vehicle(&mut stage.run.world, &[kerb], build, Placement::IDENTITY);
            stage.settle();
            let (start, speed, mut highest) =
                (stage.position(), f64::from(random.between(1.0, 4.0)), Worst::default());
            let ruler = Ruler::new(&Level::floor().with(Solid::block(kerb.0, kerb.1)));
            let mut sunk = Worst::default();
            for step in 1..=steps(9.0) {
                let x = (start.x + speed * step as f64 * STEP).min(5.0);
                stage.follow(dvec3(x, if x > 2.5 { height } else { 0.0 } + 0.9, start.z));
                let pose = stage.step();
                highest.add(pose.origin(0).y - height, step);
                sunk.add(largest(ruler.depths(&pose).into_iter().enumerate()), step);
            }
            expect.within(
                format_args!("{what}: miss, m"),
                miss(&stage, dvec3(5.0, 0.0, start.z)),
                ..=NEAR,
            );
            expect.worst(format_args!("{what}: pelvis over the kerb, m"), &highest, 0.7);
            expect.worst(format_args!("{what}: depth, m"), &sunk, WORST_DEPTH);
            expect.equal(
                format_args!("{what}: misses reported"),
                stage.count(0, EventKind::Missed),
                0,
            );
        }
    }
}

#[test]
fn a_capsule_on_another_storey_is_missed() {
    let level = Level::floor().with(Solid::block(vec3(20.0, 0.2, 20.0), DVec3::Y * 2.5));
    // The ground under the body, and the height of its capsule's feet or middle.
    for (ground, capsule, misses) in [
        (2.6, 0.0, 1),
        (2.6, 0.9, 1),
        (0.0, 2.6, 1),
        (0.0, 3.5, 1),
        (0.0, 0.0, 0),
        (0.0, 1.8, 0),
        (2.6, 3.5, 0),
    ] {
        for aside in [0.0, 2.0] {
            let mut stage = at_rest(level.clone(), DVec3::Y * (ground + 0.15));
            for _ in 0..steps(5.0) {
                stage.follow(dvec3(aside, capsule, 0.0));
                stage.step();
            }
            assert_eq!(
                stage.count(0, EventKind::Missed),
                misses,
                "{capsule} m from {ground} m, {aside} m aside"
            );
        }
    }
}
