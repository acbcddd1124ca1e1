//! Collapsing, lying still, settling and waking.

use crate::expect::{Expect, REST_DEPTH};
use crate::stage::{LONG, Stage, clearance, lying, steps, velocity, weightless, with_gravity};
use ragdoll_core::glam::{DQuat, DVec3, Quat, Vec3, dvec3};
use ragdoll_core::{EventKind, Floor, STEP, Seed, Settings, State};
use ragdoll_testkit::workload::{Launch, Level, Samples, Scene, Solid, Worst, never_settling};
use std::f32::consts::FRAC_PI_2;

fn lies_still(level: Level, around: DVec3) {
    const FIGURES: usize = 200;
    let mut stage = Stage::new(&Scene::drops(level, FIGURES, around, 0.5), &never_settling());
    stage.advance(8.0);
    let starts: Vec<_> = (0..FIGURES).map(|index| stage.posture_of(index)).collect();
    let mut strays = vec![Worst::default(); FIGURES];
    for step in 1..=steps(10.0) {
        stage.call(STEP);
        for (index, (start, stray)) in starts.iter().zip(&mut strays).enumerate() {
            let (part, by) = stage.posture_of(index).farthest_move(start);
            stray.add(by, format_args!("figure {index} {} step {step}", stage.figure.name(part)));
        }
    }
    let mut creep = Samples::default();
    strays.iter().for_each(|stray| creep.add(stray.value, &stray.place));
    let over = strays.iter().filter(|stray| stray.value >= 0.01).count();
    Expect::default().percentile(format_args!("{over} crept; creep, m"), &creep, 99.0, 0.01);
}

#[test]
fn unsettled_bodies_do_not_creep_on_a_floor() {
    lies_still(Level::floor(), dvec3(0.0, 1.5, 0.0));
}

#[test]
fn unsettled_bodies_do_not_creep_on_stairs() {
    lies_still(Level::stairs(), dvec3(2.8, 3.6, 0.0));
}

#[test]
fn unsettled_bodies_do_not_creep_on_a_20_degree_slope() {
    lies_still(Level::slope(20.0), dvec3(0.0, 1.5, 0.0));
}

#[track_caller]
fn settles_on_the_floor(stage: &mut Stage) {
    let lowest = clearance(&stage.settle());
    assert!(lowest.abs() <= REST_DEPTH, "settled with its lowest point at {lowest} m");
}

#[test]
fn a_still_body_in_a_reused_slot_falls_before_it_settles() {
    let mut stage = Stage::one(Level::floor(), lying(0.2));
    let aloft = lying(2.0).place(Seed::default());
    stage.settle();
    stage.run.ragdolls.seed(stage.body, &aloft).unwrap();
    settles_on_the_floor(&mut stage);

    let ragdolls = &mut stage.run.ragdolls;
    let rig = ragdolls.rig(stage.body).unwrap().clone();
    ragdolls.destroy(stage.body).unwrap();
    stage.body = ragdolls.create(&rig).unwrap();
    ragdolls.seed(stage.body, &aloft).unwrap();
    stage.run.bodies[0] = stage.body;
    assert!(clearance(&stage.step()) > 1.8, "the new body did not start aloft");
    settles_on_the_floor(&mut stage);
}

#[test]
fn a_body_does_not_settle_at_the_top_of_a_throw_even_on_the_moon() {
    for gravity in [9.81, 1.62, 0.2] {
        for upward in [0.0, gravity * 0.2, gravity * 1.5] {
            let launch = Launch { velocity: Vec3::Y * upward, ..lying(0.6) };
            let scene = Scene::new(Level::floor(), [launch]);
            settles_on_the_floor(&mut Stage::new(&scene, &with_gravity(gravity)));
        }
    }
}

#[test]
fn a_body_pinched_in_a_gap_that_is_too_narrow_for_it_comes_to_rest() {
    for gap in [0.14, 0.22] {
        let roof = [(0.0, gap, -99.0), (0.0, gap, 99.0), (90.0, 0.0, 99.0), (90.0, 0.0, -99.0)];
        let level = Level::floor().with(Solid::Sheet(roof.map(Vec3::from)));
        let head_first = Quat::from_rotation_y(-FRAC_PI_2) * lying(0.0).rotation;
        let pinch = |n: f64| Launch::turned(dvec3(0.02 * n - 0.53, 0.09, n), head_first);
        let launches = (0..48).map(f64::from).map(pinch);
        let mut stage = Stage::new(&Scene::new(level, launches), &Settings::default());
        stage.advance(12.0);
        assert_eq!(stage.all_in(State::Active), [0; 0], "in a gap of {gap} m");
    }
}

#[test]
fn a_body_that_is_kept_restless_at_one_spot_settles_all_the_same() {
    let mut stage = Stage::one(Level::default(), lying(0.2));
    let ragdolls = &mut stage.run.ragdolls;
    let shudders = (0..steps(LONG)).position(|step| {
        ragdolls.step(STEP, &Floor(0.05 * (step / 12 % 2) as f64)).unwrap();
        ragdolls.events().iter().any(|event| event.kind == EventKind::Settled)
    });
    assert!((steps(8.0)..steps(LONG)).contains(&shudders.expect("it never settled")));
}

#[test]
fn a_slow_slide_on_ice_is_not_taken_for_rest() {
    let launch = Launch { velocity: Vec3::X * 0.15, ..lying(0.14) };
    let mut scene = Scene::new(Level::floor(), [launch]);
    scene.desc.friction = 0.0;
    let mut stage = Stage::new(&scene, &Settings::default());
    stage.change_settings(|settings| settings.drag = 0.0);
    let slid = stage.advance(20.0).centre_of_mass().x;
    assert!(slid > 2.9 && !stage.is_settled(), "it stopped after {slid} m");
}

#[test]
fn a_floating_body_never_settles() {
    let mut stage = Stage::new(&Scene::new(Level::floor(), [lying(2.0)]), &with_gravity(0.0));
    stage.advance(10.0);
    assert_eq!(stage.run.ragdolls.state(stage.body), Ok(State::Active));
}

#[test]
fn a_body_that_goes_limp_standing_square_collapses_and_lies_down() {
    let mut expect = Expect::default();
    // The feet end 15 mm above the model's origin.
    for height in [0.0, -0.015] {
        for heading in [0.0f32, 37.0, 90.0, 180.0, 251.0] {
            let rotation = Quat::from_rotation_y(heading.to_radians());
            let launch = Launch { rotation, ..Launch::at(DVec3::Y * height) };
            let mut stage = Stage::one(Level::floor(), launch);
            let [pelvis, torso, head] = ["pelvis", "torso", "head"].map(|n| stage.figure.part(n));
            let heads: Vec<_> = stage.film(1.5).iter().map(|pose| pose.centre(head).y).collect();
            let rest = stage.settle();
            let what = |clause| format!("facing {heading}° at {height} m: {clause}");
            expect.within(what("head drop at 0.5 s"), heads[0] - heads[steps(0.5)], 0.1..);
            expect.within(what("head height at 1.5 s"), heads[steps(1.5)], ..0.6);
            expect.within(what("head height at rest"), rest.centre(head).y, ..0.6);
            // Kneeling, even back on the heels, holds the pelvis above 0.3 m.
            expect.within(what("pelvis height at rest"), rest.centre(pelvis).y, ..0.3);
            let upright = (rest.rotation(torso) * DVec3::Y).y;
            expect.within(what("sine of the torso's rise at rest"), upright, ..0.7);
        }
    }
}

#[test]
fn a_settled_body_is_frozen_until_it_is_woken_or_hit() {
    let mut stage = Stage::new(&Scene::flat(1), &Settings::default());
    let rest = stage.settle();
    let frozen = stage.bits();
    for frame in 0..500 {
        stage.call(1.0 / 144.0);
        assert!(stage.is_settled() && stage.bits() == frozen, "it stirred on frame {frame}");
    }

    stage.run.ragdolls.wake(stage.body).unwrap();
    assert_eq!(stage.run.ragdolls.state(stage.body), Ok(State::Active));
    let again = stage.settle();
    let (part, moved) = again.farthest_move(&rest);
    assert!(moved < 0.01, "waking moved `{}` by {moved} m", stage.figure.name(part));

    stage.hit("torso", DVec3::Y * 280.0, None);
    assert_eq!(stage.run.ragdolls.state(stage.body), Ok(State::Active));
    let rise = velocity(&again, &stage.advance(0.1), 0.1).y;
    assert!(rise > 3.0, "a blow worth 4 m/s lifted it at {rise} m/s");
    settles_on_the_floor(&mut stage);
}

#[test]
fn a_floating_body_pressed_against_its_limits_stays_put_and_still() {
    // Each hip's range lies wholly inward, so that the limits press the legs into each other.
    let mut scene = Scene::new(Level::default(), [Launch::default()]);
    for (hip, inward) in [("hip_l", 50.0), ("hip_r", -50.0)] {
        let neutral = scene.desc.joint_mut(hip).unwrap().neutral.as_mut().unwrap();
        *neutral *= DQuat::from_rotation_z(f64::to_radians(inward)).as_quat();
    }
    let film = Stage::new(&scene, &weightless()).film(10.0);
    let (mut drift, mut energy) = (Worst::default(), Worst::default());
    for step in 1..film.len() {
        drift.add(film[step].centre_of_mass().distance(film[0].centre_of_mass()), step);
        if step > steps(1.0) {
            energy.add(film[step].kinetic_energy(&film[step - 1], STEP), step);
        }
    }
    let mut expect = Expect::default();
    expect.worst("drift of the centre of mass, m", &drift, 0.01);
    // As much as the whole body has at 1 cm/s.
    expect.worst("energy after the first second, J", &energy, 0.0035);
}

#[test]
fn a_floating_body_thrown_against_its_limits_stays_put_and_gains_no_energy() {
    let mut expect = Expect::default();
    let pairs = [("calf_l", "head"), ("forearm_l", "forearm_r"), ("thigh_l", "thigh_r")];
    for (one, other) in pairs {
        for push in [DVec3::X, DVec3::Z, DVec3::NEG_Z] {
            let scene = Scene::new(Level::default(), [Launch::default()]);
            let mut stage = Stage::new(&scene, &weightless());
            stage.hit(one, push * 20.0, None);
            stage.hit(other, push * -20.0, None);
            let film = stage.film(10.0);
            let what = |clause: &str| format!("{one} along {push}, {other} against: {clause}");
            let mut drift = Worst::default();
            for (step, pose) in film.iter().enumerate() {
                drift.add(pose.centre_of_mass().distance(film[0].centre_of_mass()), step);
            }
            expect.worst(what("drift of the centre of mass, m"), &drift, 0.01);

            // Energy from differences of poses is good to about 1%, and to a millijoule.
            let energies = film.windows(2).map(|pair| pair[1].kinetic_energy(&pair[0], STEP));
            let energies: Vec<_> = energies.collect();
            let mut least = energies[0];
            // The solver's limbs carry their mass at their ends, so by the shapes' inertia a tumbling
            // body's energy swings with each turn. A window holds several turns.
            for (window, chunk) in energies.chunks(steps(2.5)).enumerate() {
                let mean = chunk.iter().sum::<f64>() / chunk.len() as f64;
                let clause = format!("mean energy in window {window}, J");
                expect.within(what(&clause), mean, ..=least * 1.01 + 0.001);
                least = least.min(mean);
            }
        }
    }
}
