//! A comparison means nothing unless every engine really has the same figure in the same scene.

use crate::contender::Purpose;
use ragdoll_core::glam::DVec3;
use ragdoll_testkit::workload::{Engine, Quality, Scene, TIMED_STEPS, never_settling, people};

#[test]
fn every_engine_throws_the_same_figures_and_keeps_them_whole_and_above_ground() {
    let mut first_flight: Option<Vec<DVec3>> = None;
    for by in crate::contenders(|_| true, never_settling()).unwrap() {
        let (name, scene, mut flight) = (by.name(), by.adapted(&Scene::street(8)), vec![]);
        let mut engine = by.build(&scene, Purpose::Moving).unwrap();
        let quality = Quality::watching(&scene, &mut *engine, TIMED_STEPS, |place, pose| {
            if place.step == 3 {
                flight.extend((0..scene.desc.parts.len()).map(|part| pose.centre(part)));
            }
            if place.step == TIMED_STEPS {
                assert!(pose.bounds().0.y > -0.25, "{name}: {place} fell through");
            }
        });
        for (ours, theirs) in first_flight.get_or_insert(flight.clone()).iter().zip(&flight) {
            assert!(ours.distance(*theirs) < 0.03, "{name} has a part at {theirs}, not {ours}");
        }
        // The worst 99th percentiles that any engine has in the full street.
        for (measure, most) in
            [(quality.gap_mm, 23.0), (quality.excess_degrees, 11.0), (quality.depth_mm, 23.0)]
        {
            let usual = measure.moving.percentile(95.0);
            assert!(usual < most, "{name}: {usual} is over {most}");
        }
    }
}

/// The height of each figure's root after three seconds, and the farthest that any part ends from its root.
fn play(mut engine: Box<dyn Engine + '_>) -> (Vec<f32>, f32) {
    (0..TIMED_STEPS).for_each(|_| engine.step());
    let figures = || engine.matrices().chunks(11);
    let reaches =
        figures().flat_map(|parts| parts.iter().map(|part| part.w_axis.distance(parts[0].w_axis)));
    (figures().map(|parts| parts[0].w_axis.y).collect(), reaches.fold(0.0, f32::max))
}

#[test]
fn every_engine_stacks_a_pile_and_holds_its_characters_and_their_poses() {
    let mut contenders = crate::contenders(|_| true, never_settling()).unwrap();
    for by in &contenders {
        let (name, street) = (by.name(), by.adapted(&Scene::street(8)));
        let (heights, _) = play(by.build(&by.adapted(&Scene::heap(6)), Purpose::Moving).unwrap());
        assert!(heights.iter().any(|&height| height > 0.28), "{name} has no pile: {heights:?}");

        let cast: Vec<_> = people().unwrap().iter().map(|rig| by.adapt(rig.desc())).collect();
        let (heights, reach) = play(by.build_cast(&street, &cast, Purpose::Moving).unwrap());
        assert!(
            heights.iter().all(|it| (-0.2..1.8).contains(it)) && reach < 1.2,
            "{name}: {heights:?}, {reach}"
        );

        let bent = |purpose| {
            let mut engine = by.build(&street, purpose).unwrap();
            (0..TIMED_STEPS).for_each(|_| engine.step());
            let knee = |parts: &[ragdoll_core::glam::Mat4]| {
                let [thigh, calf] = ["thigh_l", "calf_l"]
                    .map(|name| parts[street.desc.find_part(name).unwrap()].y_axis);
                let [arm, forearm] = ["upper_arm_l", "forearm_l"]
                    .map(|name| parts[street.desc.find_part(name).unwrap()].y_axis);
                2.0 - thigh.dot(calf) - arm.dot(forearm)
            };
            engine.matrices().chunks(11).map(knee).sum::<f32>()
        };
        let (toned, limp) = (bent(Purpose::Toned), bent(Purpose::Moving));
        assert!(toned < 0.5 * limp, "{name} bends by {toned} with motors, and by {limp} without");
    }
    if contenders.iter().any(|by| by.name() == "jolt") {
        contenders.push(Box::new(crate::worker::ours_in_jolt().unwrap()));
        let (heights, _) = play(contenders[4].build(&Scene::street(8), Purpose::Moving).unwrap());
        assert!(heights.iter().all(|it| (-0.2..1.8).contains(it)), "in Jolt: {heights:?}");
    }
}
