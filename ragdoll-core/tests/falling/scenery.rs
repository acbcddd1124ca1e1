//! Seams, decks and collision groups.

use crate::expect::{Expect, REST_DEPTH};
use crate::stage::{Stage, clearance, lying, play};
use ragdoll_core::Surface;
use ragdoll_core::glam::{DVec3, Quat, Vec3, dvec3, vec3};
use ragdoll_testkit::workload::{Launch, Level, Scene, Solid, Terrain, Worst};
use ragdoll_world::{Geometry, Placement};

#[test]
fn a_body_slides_over_seams_as_it_does_over_a_plane() {
    let grid = Level(vec![Solid::Terrain(Terrain::new(80, 0.25, |_, _| 0.0))]);
    let tile = |n: i32| dvec3(f64::from(n % 20 - 10), -0.25, f64::from(n / 20 - 10));
    let boxes = Level((0..400).map(|n| Solid::block(vec3(1.0, 0.5, 1.0), tile(n))).collect());
    let mut resting = Stage::one(Level::floor(), lying(0.14));
    resting.settle();

    let mut expect = Expect::default();
    for (heading, way) in [(0.0f32, -1.0), (30.0, -1.0), (45.0, -1.0), (90.0, 1.0), (200.0, 1.0)] {
        let rotation = Quat::from_rotation_y(heading.to_radians());
        let launch =
            Launch { rotation, velocity: rotation * Vec3::Z * way * 8.0, ..Launch::default() };
        let slide = |level: &Level| {
            let mut stage = Stage::one(level.clone(), launch);
            stage.seed(launch, &resting.matrices());
            let film = stage.film(2.5);
            let start = film[0].centre_of_mass();
            let (mut hop, mut rise) = (Worst::default(), Worst::default());
            for (step, pose) in film.iter().enumerate() {
                hop.add(clearance(pose), format_args!("step {step}"));
                rise.add(pose.centre_of_mass().y - start.y, format_args!("step {step}"));
            }
            (film[film.len() - 1].centre_of_mass().distance(start), hop, rise)
        };
        let (on_plane, hop, plane_rise) = slide(&Level::floor());
        // Friction 0.6 stops 8 m/s in 5.4 m.
        expect.within(format_args!("plane at {heading}°: distance, m"), on_plane, 4.9..=6.0);
        expect.worst(format_args!("plane at {heading}°: hop, m"), &hop, 0.01);
        for (name, level) in [("grid", &grid), ("boxes", &boxes)] {
            let (distance, hop, rise) = slide(level);
            let what = |clause| format!("{name} at {heading}°: {clause}, m");
            expect.within(what("distance"), distance, on_plane * 0.9..=on_plane * 1.1);
            expect.worst(what("hop"), &hop, 0.01);
            expect.worst(what("rise of the centre of mass"), &rise, plane_rise.value + 0.01);
        }
    }
}

#[test]
fn bodies_under_a_bridge_stay_under_it_and_bodies_on_it_stay_on_it() {
    const DECK: f64 = 2.2;
    let slab = Solid::block(vec3(200.0, 0.05, 200.0), DVec3::Y * DECK);
    let mesh = Solid::Terrain(Terrain::new(64, 2.0, |_, _| DECK));
    let mut expect = Expect::default();
    for (name, deck, top) in [("slab", slab, DECK + 0.025), ("mesh", mesh, DECK)] {
        for (side, ground, ceiling) in [("under", 0.0, DECK), ("on", top, 99.0)] {
            let mut scene = Scene::flat(32);
            scene.level = scene.level.with(deck.clone());
            scene.launches.iter_mut().for_each(|launch| launch.position.y += ground);
            let (mut astray, mut lowest) = (Worst::default(), [0.0; 32]);
            let quality = play(&scene, |place, pose| {
                for height in (0..scene.desc.parts.len()).map(|part| pose.centre(part).y) {
                    astray.add((height - ceiling).max(ground - height), place);
                }
                lowest[place.figure] = clearance(pose) - ground;
            });
            let what = |clause: &str| format!("{side} the {name}: {clause}");
            expect.worst(what("a part on the wrong side, m"), &astray, 0.0);
            expect.within(what("unsettled"), quality.unsettled as f64, ..=0.0);
            for (index, lowest) in lowest.into_iter().enumerate() {
                let clause = format!("lowest point of figure {index}, m");
                expect.within(what(&clause), lowest, -REST_DEPTH..=REST_DEPTH);
            }
        }
    }
}

#[test]
fn a_body_is_stopped_only_by_the_groups_that_it_is_told() {
    let mut expect = Expect::default();
    let both = Surface::SCENERY | Surface::CHARACTERS;
    for (groups, stopped_by, height) in [
        (Surface::SCENERY, None, 1.0),
        (Surface::CHARACTERS, None, 0.0),
        (both, None, 1.0),
        (Surface::CHARACTERS, Some(both), 1.0),
        (1 << 31, Some(both), 0.0),
        (1 << 31, Some(1 << 31), 1.0),
    ] {
        let mut stage = Stage::one(Level::floor(), lying(1.5));
        let mut surface = Surface::default();
        surface.groups = groups;
        let table = Geometry::box_of(vec3(6.0, 0.4, 6.0)).unwrap();
        stage.run.world.add(&table, Placement::at(DVec3::Y * 0.8), surface).unwrap();
        if let Some(stopped_by) = stopped_by {
            stage.change_options(|options| options.stopped_by = stopped_by);
        }
        let what = format_args!("table in {groups:#x}, stopped by {stopped_by:x?}: lowest point");
        expect.within(what, clearance(&stage.settle()), height - REST_DEPTH..=height + REST_DEPTH);
    }
}

#[test]
fn changing_a_lying_body_s_groups_lets_it_fall_through() {
    let mut stage = Stage::one(Level::floor(), lying(0.14));
    stage.settle();
    stage.change_options(|options| options.stopped_by = 0);
    stage.run.ragdolls.wake(stage.body).unwrap();
    let height = stage.advance(1.0).centre_of_mass().y;
    assert!(height < -4.0, "after a second it is at {height} m");
}
