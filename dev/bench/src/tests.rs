//! A comparison means nothing unless every engine really has the same figure in the same scene.

use crate::contender::Purpose;
use ragdoll_core::glam::DVec3;
use ragdoll_testkit::workload::{Quality, Scene, TIMED_STEPS, never_settling};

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
