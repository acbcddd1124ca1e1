//! A host that gives only a ground probe and a ray cast.

use crate::expect::{Expect, WORST_DEPTH};
use crate::stage::{LONG, Stage, largest};
use ragdoll_core::glam::{DVec3, Quat, Vec3, dvec3};
use ragdoll_core::{EventKind, STEP, Settings, State};
use ragdoll_testkit::workload::{Host, Launch, Level, Random, Ruler, Scene, Solid, Worst};

/// Every body must settle whole and touching the level, on top of the ground.
fn fall_by_rays(expect: &mut Expect, what: &str, scene: &Scene) -> Stage {
    let mut stage = Stage::new(scene, &Settings::default());
    stage.run.host = Host::Rays;
    while stage.time < LONG && !stage.all_in(State::Active).is_empty() {
        stage.call(STEP);
    }
    let is_ground = |solid: &&Solid| matches!(solid, Solid::Floor | Solid::Terrain(_));
    let ground = Ruler::new(&Level(scene.level.0.iter().filter(is_ground).cloned().collect()));
    let level = Ruler::new(&scene.level);
    let (mut sunk, mut gap, mut floating) = (Worst::default(), Worst::default(), vec![]);
    for index in 0..scene.launches.len() {
        let pose = stage.posture_of(index);
        sunk.add(
            largest(ground.depths(&pose).into_iter().enumerate()),
            format_args!("figure {index}"),
        );
        let near = stage.posture_from(index, pose.origin(0), Quat::IDENTITY);
        gap.add(largest(near.gaps()), format_args!("figure {index}"));
        let lowered = stage.posture_from(index, DVec3::Y * 0.01, Quat::IDENTITY);
        if level.depths(&lowered).iter().all(|&depth| depth <= 0.0) {
            floating.push(index);
        }
    }
    let settled = stage.all_in(State::Settled);
    let unsettled = (0..scene.launches.len()).filter(|index| !settled.contains(index));
    expect.equal(format_args!("{what}: unsettled"), unsettled.collect(), vec![]);
    expect.equal(format_args!("{what}: over 1 cm in the air"), floating, vec![]);
    expect.worst(format_args!("{what}: depth in the ground, m"), &sunk, WORST_DEPTH);
    expect.worst(format_args!("{what}: joint gap, m"), &gap, 1e-4);
    let blamed = stage.log.iter().filter(|(_, event)| event.kind == EventKind::BadScenery);
    expect.equal(format_args!("{what}: good answers reported as bad"), blamed.count(), 0);
    stage
}

#[test]
fn bodies_flung_on_a_floor_settle_on_it_by_rays_alone() {
    fall_by_rays(&mut Expect::default(), "flat", &Scene::flat(256));
}

#[test]
fn bodies_flung_in_a_street_settle_on_it_by_rays_alone() {
    // One fling in hundreds ends under a car's sill, or with a limb over the edge of its roof.
    let (mut scene, mut random) = (Scene::street(256), Random::default());
    scene.launches = scene.launches.repeat(3);
    scene.launches[256..].iter_mut().for_each(|launch| launch.spin += random.vector(1.0));
    fall_by_rays(&mut Expect::default(), "street", &scene);
}

fn no_joint_ends_beyond(scene_at: impl Fn(f32) -> Scene, toward: DVec3, face: f64) {
    let mut expect = Expect::default();
    for speed in [10.0, 30.0, 60.0, 100.0] {
        let stage = fall_by_rays(&mut expect, &format!("{speed} m/s"), &scene_at(speed));
        let mut beyond = Worst::default();
        for index in 0..stage.run.bodies.len() {
            let pose = stage.posture_of(index);
            for part in 0..stage.figure.part_count() {
                let place = format_args!("figure {index} {}", stage.figure.name(part));
                beyond.add(pose.origin(part).dot(toward) - face, place);
            }
        }
        expect.worst(format_args!("{speed} m/s: a joint ends beyond the face, m"), &beyond, 0.0);
    }
}

#[test]
fn a_5_cm_wall_stops_every_joint_by_rays_alone() {
    no_joint_ends_beyond(|speed| Scene::wall(Solid::wall(), speed), DVec3::X, -0.025);
}

#[test]
fn a_wall_of_two_triangles_stops_every_joint_by_rays_alone() {
    no_joint_ends_beyond(|speed| Scene::wall(Solid::sheet_wall(), speed), DVec3::X, 0.0);
}

#[test]
fn a_floor_stops_every_joint_by_rays_alone() {
    no_joint_ends_beyond(|speed| Scene::slam(Level::floor(), speed), DVec3::NEG_Y, 0.0);
}

#[test]
fn a_body_thrown_at_the_edge_of_a_crate_gains_no_energy_from_rays() {
    let level = Level::floor().with(Solid::block(Vec3::ONE, dvec3(0.0, 0.5, 1.5)));
    let mut expect = Expect::default();
    for speed in [4.0, 5.0, 6.0, 7.0, 8.0, 9.0] {
        let launch = Launch { velocity: Vec3::Z * speed, ..Launch::default() };
        let mut stage = Stage::one(level.clone(), launch);
        stage.run.host = Host::Rays;
        let film = stage.film(2.0);
        let (mut least, mut gain) = (f64::MAX, Worst::default());
        for (step, pair) in film.windows(2).enumerate() {
            let energy =
                pair[1].kinetic_energy(&pair[0], STEP) / 70.0 + 9.81 * pair[1].centre_of_mass().y;
            least = least.min(energy);
            gain.add(energy - least, step);
        }
        // As much as a rise of 30 cm. A step in which a limb turns round reads too low.
        expect.worst(format_args!("{speed} m/s: energy gained, J/kg"), &gain, 3.0);
        stage.settle();
    }
}
