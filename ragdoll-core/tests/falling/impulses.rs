//! Blows and yanks.

use crate::expect::Expect;
use crate::stage::{Stage, steps, velocity};
use ragdoll_core::glam::{DVec3, dvec3};
use ragdoll_core::{STEP, Settings};
use ragdoll_testkit::workload::{Launch, Level, Quality, Run, Scene};

const LEFT_SHOULDER: DVec3 = dvec3(0.19, 1.44, 0.0);

fn aloft() -> Stage {
    Stage::one(Level::default(), Launch::default())
}

#[test]
fn a_blow_of_700_newton_seconds_on_the_seed_s_tick_launches_70_kg_at_10_metres_a_second() {
    let mut expect = Expect::default();
    let figure = aloft().figure;
    let centres = (0..figure.part_count()).map(|part| (figure.name(part), None));
    for (part, point) in centres.chain([("torso", Some(LEFT_SHOULDER))]) {
        let mut stage = aloft();
        stage.hit(part, DVec3::Z * 700.0, point);
        let film = stage.film(0.1);
        for step in [1, steps(0.1)] {
            let launch = velocity(&film[0], &film[step], step as f64 * STEP);
            let what = |axis| format!("{part} hit at {point:?}: {axis} speed over {step} steps");
            expect.within(what("forward"), launch.z, 9.9..=10.1);
            expect.within(what("sideways"), launch.x, -0.1..=0.1);
        }
    }
}

#[test]
fn a_shoulder_hit_spins_the_body_and_a_central_one_does_not() {
    let mut expect = Expect::default();
    for (x, turn) in [(0.19, 15.0..=120.0), (0.0, -3.0..=3.0), (-0.19, -120.0..=-15.0)] {
        let mut stage = aloft();
        stage.hit("torso", DVec3::Z * 70.0, Some(LEFT_SHOULDER.with_x(x)));
        let pose = stage.advance(0.1);
        let left = pose.rotation(stage.figure.part("torso")) * DVec3::X;
        let what = format_args!("hit at x = {x}: degrees turned in 0.1 s");
        expect.within(what, left.z.atan2(left.x).to_degrees(), turn);
    }
}

#[test]
fn a_yanked_forearm_drags_the_body_and_nothing_stretches() {
    let mut expect = Expect::default();
    for speed in [20.0, 50.0, 100.0] {
        let scene = Scene::yank(speed);
        let mut centres = vec![];
        let mut run = Run::new(&scene, &Settings::default()).unwrap();
        let quality = Quality::watching(&scene, &mut run, steps(2.0), |_, pose| {
            centres.push(pose.centre_of_mass());
        });
        let what = |clause| format!("{speed} m/s: {clause}");
        expect.worst(what("joint gap, mm"), &quality.gap_mm.moving.worst, 0.1);
        expect.worst(what("limit excess, °"), &quality.excess_degrees.moving.worst, 20.0);
        expect.worst(what("limit excess at the end, °"), &quality.excess_degrees.at_rest, 1.5);
        // The forearm is 2.2% of the mass.
        let kept = (centres[12].x - centres[6].x) / (6.0 * STEP) / (f64::from(speed) * 0.022);
        expect.within(what("share of the momentum kept"), kept, 0.97..=1.01);
    }
}

#[test]
fn a_blow_at_a_point_far_from_the_body_does_not_lever_it_into_the_air() {
    let mut stage = Stage::one(Level::floor(), Launch::default());
    stage.hit("torso", DVec3::Z * 60.0, Some(DVec3::Y * -100.0));
    let film = stage.film(2.0);
    let highest = film.iter().map(|pose| pose.centre_of_mass().y).fold(0.0, f64::max);
    assert!(highest < film[0].centre_of_mass().y + 0.1, "it rose to {highest} m");
}
