//! Falls that start inside the scenery, or in a pose that the joints forbid.

use crate::expect::{Expect, REST_DEPTH};
use crate::shapes::lone;
use crate::stage::{Stage, about, clearance, largest, steps, weightless};
use ragdoll_core::glam::{DQuat, DVec3, Vec3, dvec3, vec3};
use ragdoll_core::{STEP, Settings, Shape, Surface};
use ragdoll_testkit::workload::{Launch, Level, Posture, Scene, Solid, Terrain, Worst};
use ragdoll_world::{Geometry, Placement};

/// How high a launch at 1 m/s climbs, in metres.
const CLIMB: f64 = 1.0 / (2.0 * 9.81);

/// Checks that a bad start is mended within 0.5 s, and that mending leaves under 1 m/s behind.
/// `faults` gives each fault's name, size and allowance; `lift` is the rise that mending needs.
fn recovers(
    expect: &mut Expect,
    name: &str,
    scene: &Scene,
    turns: &[(&str, DQuat)],
    lift: f64,
    faults: impl Fn(&Posture<'_>) -> [(&'static str, f64, f64); 2],
) {
    let mended = |pose: &Posture<'_>| faults(pose).iter().all(|&(_, size, most)| size <= most);
    for (gravity, settings) in [(true, Settings::default()), (false, weightless())] {
        let mut stage = Stage::new(scene, &settings);
        stage.seed(scene.launches[0], &stage.figure.posed(turns));
        let film = stage.film(1.0);
        assert!(!mended(&film[0]), "{name}: the drawn pose does not start as it was seeded");
        let what = |clause: &str| format!("{name}, gravity {gravity}: {clause}");
        let first = film.iter().position(mended).unwrap_or(steps(0.5)).min(steps(0.5));
        for (fault, size, most) in faults(&film[first]) {
            expect.within(what(&format!("{fault} at 0.5 s")), size, ..=most);
        }
        let (mut rise, mut speed) = (Worst::default(), Worst::default());
        for step in 1..film.len() {
            rise.add(film[step].centre_of_mass().y - film[0].centre_of_mass().y, step);
            for part in (0..stage.figure.part_count()).filter(|_| step > first + 1) {
                let moved = film[step].centre(part).distance(film[step - 1].centre(part));
                speed.add(moved / STEP, format_args!("{} step {step}", stage.figure.name(part)));
            }
        }
        if gravity {
            expect.worst(what("rise of the centre of mass, m"), &rise, lift + CLIMB);
        } else {
            expect.worst(what("speed once mended, m/s"), &speed, 1.0);
            for (fault, size, most) in faults(&film[film.len() - 1]) {
                expect.within(what(&format!("{fault} at 1 s")), size, ..=most);
            }
        }
    }
}

#[test]
fn feet_in_the_floor_and_a_forearm_through_a_wall_come_out_gently_on_the_pelvis_s_side() {
    let mut expect = Expect::default();
    let mesh = || Solid::Terrain(Terrain::new(32, 1.0, |_, _| 0.0));
    for (name, floor, wall, face) in [
        ("plane and slab", Solid::Floor, Solid::wall(), -0.025),
        ("meshes", mesh(), Solid::sheet_wall(), 0.0),
    ] {
        let launch = Launch::at(dvec3(-0.52, -0.215, 0.0));
        let scene = Scene::new(Level(vec![floor, wall]), [launch]);
        recovers(&mut expect, name, &scene, &[], 0.2, |pose| {
            [
                ("depth in the floor, m", -clearance(pose), REST_DEPTH),
                ("reach into the wall, m", pose.bounds().1.x - face, REST_DEPTH),
            ]
        });
    }
}

#[test]
fn a_forbidden_pose_becomes_legal_without_a_launch() {
    let (x, z) = (DVec3::X, DVec3::Z);
    let crossed = [("thigh_l", about(z, 8.0)), ("thigh_r", about(z, -8.0))];
    let starts: [(&str, &[_]); 6] = [
        ("shoulder 40° too far forward", &[("upper_arm_l", about(x, -120.0))]),
        ("shoulder 40° too far back", &[("upper_arm_l", about(x, 120.0))]),
        ("shoulder 40° too far up", &[("upper_arm_l", about(z, -125.0))]),
        ("shoulder 40° too far down", &[("upper_arm_l", about(z, 125.0))]),
        ("knee 20° past straight", &[("calf_r", about(x, -20.0))]),
        ("shins 11 cm inside each other", &crossed),
    ];
    let mut expect = Expect::default();
    let scene = Scene::new(Level::floor(), [Launch::at(DVec3::Y * 0.05)]);
    for (name, turns) in starts {
        recovers(&mut expect, name, &scene, turns, 0.0, |pose| {
            [
                ("limit excess, °", largest(pose.excesses()).to_degrees(), 1.5),
                ("overlap, m", largest(pose.overlaps()), 0.01),
            ]
        });
    }
}

#[test]
fn a_limb_that_is_threaded_under_a_ridge_comes_out_over_it() {
    let ball = Vec3::Y * 0.4;
    let mut desc = lone(Shape::Capsule { from: ball, to: ball, radius: 0.25 });
    desc.parts[0].shapes.push(Shape::Capsule { from: Vec3::NEG_X, to: Vec3::X, radius: 0.03 });
    let scene = Scene { desc, ..Scene::new(Level::default(), [Launch::at(DVec3::ZERO)]) };
    let mut stage = Stage::new(&scene, &weightless());
    let section = [(-2.0, -0.6), (0.0, 0.05), (2.0, -0.6)];
    let corners: Vec<_> =
        section.iter().flat_map(|&(x, y)| [-3.0, 3.0].map(|z| vec3(x, y, z))).collect();
    let ridge = Geometry::mesh(&corners, &[[0, 1, 2], [2, 1, 3], [2, 3, 4], [4, 3, 5]]).unwrap();
    stage.run.world.add(&ridge, Placement::IDENTITY, Surface::default()).unwrap();
    let height = stage.advance(1.0).origin(0).y;
    assert!((0.07..0.1).contains(&height), "its axis is at {height}");
}
