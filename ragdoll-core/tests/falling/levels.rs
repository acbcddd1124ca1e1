//! Lower quality levels cost less, and still fall properly.

use crate::stage::{LONG, bits, steps};
use ragdoll_core::glam::DVec3;
use ragdoll_core::{Quality, Settings, Viewer};
use ragdoll_testkit::workload::{Engine, Run, Scene};

fn run_at(scene: &Scene, quality: Quality) -> Run {
    let mut run = Run::new(scene, &Settings::default()).unwrap();
    for &body in &run.bodies {
        let mut options = run.ragdolls.options(body).unwrap();
        options.quality = quality;
        run.ragdolls.set_options(body, &options).unwrap();
    }
    run
}

#[test]
fn at_every_level_bodies_settle_whole_and_out_of_the_scenery() {
    let scene = Scene::street(128);
    for (level, most_excess) in [(Quality::Medium, 4.0), (Quality::Low, 8.0)] {
        let score =
            ragdoll_testkit::workload::Quality::of(&scene, &mut run_at(&scene, level), steps(LONG));
        let (gap, excess, depth) = (&score.gap_mm, &score.excess_degrees, &score.depth_mm);
        assert_eq!(score.unsettled, 0, "{level:?}");
        assert!(gap.moving.worst.value < 0.1, "{level:?}");
        let (excess, depth) = (excess.moving.percentile(99.0), depth.moving.percentile(99.0));
        assert!(excess < most_excess && depth < 5.0, "{level:?}: {excess}°, {depth} mm");
    }
}

#[test]
fn the_level_falls_with_the_distance_from_the_nearest_viewer() {
    let scene = Scene::flat(1);
    let pose_after_a_second = |mut run: Run| {
        (0..60).for_each(|_| run.step());
        bits(run.matrices())
    };
    let poses = [Quality::High, Quality::Medium, Quality::Low]
        .map(|level| pose_after_a_second(run_at(&scene, level)));
    assert!(poses[0] != poses[1] && poses[1] != poses[2]);
    for (distance, expected) in [30.0, 75.0, 130.0].into_iter().zip(poses) {
        let mut settings = Settings::default();
        settings.quality_distance = 50.0;
        let mut run = Run::new(&scene, &settings).unwrap();
        let viewers =
            [distance, 500.0].map(|x| Viewer::at(scene.launches[0].position + DVec3::X * x));
        run.ragdolls.set_viewers(&viewers).unwrap();
        assert!(pose_after_a_second(run) == expected, "at {distance} m");
    }
}
