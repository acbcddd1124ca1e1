//! Walls, floors, rails and poles that a fast or heavy body could slip through.

use crate::expect::{Expect, WORST_DEPTH};
use crate::stage::{Stage, lying, play};
use ragdoll_core::glam::{DVec2, DVec3, Quat, Vec3, dvec3, vec3};
use ragdoll_core::{RagdollDesc, STEP, Settings, Shape};
use ragdoll_testkit::workload::{Launch, Level, Posture, Random, Ruler, Scene, Solid, Worst};
use std::f32::consts::{FRAC_PI_2, PI};

/// The obstacle's near face is `face` metres along `toward`.
fn stops_every_body(scene_at: impl Fn(f32) -> Scene, toward: DVec3, face: f64) {
    let mut expect = Expect::default();
    for speed in [10.0, 30.0, 60.0, 100.0] {
        let scene = scene_at(speed);
        let (mut crossed, mut ends) = (Worst::default(), vec![0.0; scene.launches.len()]);
        let quality = play(&scene, |place, pose| {
            ends[place.figure] = f64::MIN;
            for (index, part) in scene.desc.parts.iter().enumerate() {
                let beyond = pose.centre(index).dot(toward) - face;
                crossed.add(beyond, format_args!("{place} {}", part.name));
                ends[place.figure] = ends[place.figure].max(pose.span(index, toward).1 - face);
            }
        });
        let through: Vec<_> = (0..ends.len()).filter(|&index| ends[index] > WORST_DEPTH).collect();
        let what = format_args!("{speed} m/s: bodies that end beyond or astride it {through:?}");
        expect.within(what, through.len() as f64, ..=0.0);
        expect.worst(
            format_args!("{speed} m/s: a part's centre passed the face, m"),
            &crossed,
            0.0,
        );
        expect.came_to_rest(format_args!("{speed} m/s"), &quality);
    }
}

#[test]
fn a_5_cm_wall_stops_bodies_at_up_to_100_metres_a_second() {
    stops_every_body(|speed| Scene::wall(Solid::wall(), speed), DVec3::X, -0.025);
}

#[test]
fn a_wall_of_two_triangles_stops_bodies_at_up_to_100_metres_a_second() {
    stops_every_body(|speed| Scene::wall(Solid::sheet_wall(), speed), DVec3::X, 0.0);
}

#[test]
fn a_floor_stops_bodies_at_up_to_100_metres_a_second() {
    stops_every_body(|speed| Scene::slam(Level::floor(), speed), DVec3::NEG_Y, 0.0);
}

#[test]
fn a_floor_of_two_triangles_stops_bodies_at_up_to_100_metres_a_second() {
    let corners = [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)];
    // A body that lands at this speed can cartwheel for hundreds of metres.
    let sheet = Level(vec![Solid::Sheet(corners.map(|(x, z)| vec3(x, 0.0, z) * 2000.0))]);
    stops_every_body(|speed| Scene::slam(sheet.clone(), speed), DVec3::NEG_Y, 0.0);
}

const RAIL_HEIGHT: f32 = 1.0;

/// The lines inside the figure that nothing may cross, by part, seen along the rail from its middle.
fn bones(desc: &RagdollDesc, pose: &Posture<'_>) -> Vec<(usize, [DVec2; 2])> {
    let links = desc.joints.iter().flat_map(|joint| {
        let (child, origin) = (joint.child, pose.origin(joint.child));
        let Shape::Capsule { to, .. } = desc.parts[child].shapes[0] else { unreachable!() };
        let tip = origin + pose.rotation(child) * to.as_dvec3();
        [(joint.parent, [pose.centre(joint.parent), origin]), (child, [origin, tip])]
    });
    let seen = |at: DVec3| DVec2::new(at.z, at.y - f64::from(RAIL_HEIGHT));
    links.map(|(part, ends)| (part, ends.map(seen))).collect()
}

/// Whether a line that moves from `before` to `after` passes over the origin.
fn sweeps_origin(before: [DVec2; 2], after: [DVec2; 2]) -> bool {
    let [was, is] = [before, after].map(|[a, b]| a.perp_dot(b));
    let [a, b] = [0, 1].map(|end| before[end].lerp(after[end], was / (was - is)));
    was * is < 0.0 && a.dot(b) < 0.0
}

#[test]
fn a_body_dropped_across_a_4_cm_rail_drapes_or_slides_off() {
    let ends = [-30.0, 30.0].map(|x| vec3(x, RAIL_HEIGHT, 0.0));
    let square = Solid::block(vec3(60.0, 0.04, 0.04), DVec3::Y * f64::from(RAIL_HEIGHT));
    let mut expect = Expect::default();
    for (name, rail) in [("round", Solid::Capsule { ends, radius: 0.02 }), ("square", square)] {
        let mut random = Random::default();
        let launches = (0..64).map(|index| {
            let roll = Quat::from_rotation_z(random.between(-PI, PI));
            let height = f64::from(RAIL_HEIGHT + random.between(0.7, 1.5));
            let pelvis = dvec3(0.0, height, f64::from(index) * 0.025 - 0.85);
            Launch::turned(pelvis, roll * lying(0.0).rotation)
        });
        let scene = Scene::new(Level::floor().with(rail), launches);
        let mut last: Vec<Vec<(usize, _)>> = vec![vec![]; scene.launches.len()];
        let mut cuts = vec![];
        let quality = play(&scene, |place, pose| {
            let now = bones(&scene.desc, pose);
            for (&(part, before), &(_, after)) in last[place.figure].iter().zip(&now) {
                if sweeps_origin(before, after) {
                    cuts.push(format!("{place} {}", scene.desc.parts[part].name));
                }
            }
            last[place.figure] = now;
        });
        let what = format_args!("{name} rail: passes through a part, first {:?}", cuts.first());
        expect.within(what, cuts.len() as f64, ..=0.0);
        let depth = &quality.depth_mm.moving.worst;
        expect.worst(format_args!("{name} rail: depth, mm"), depth, WORST_DEPTH * 1e3);
        expect.came_to_rest(format_args!("{name} rail"), &quality);
    }
}

/// Throws a figure along +Z at 30 m/s, so that the middle of its level forearm meets a 5 cm pole
/// `phase` of the way through a step. Returns the forearm's path, and the deepest that a part went.
fn throw_at_pole(desc: &RagdollDesc, pole: bool, phase: f64) -> (Vec<DVec3>, f64) {
    let forearm = desc.find_part("forearm_l").unwrap();
    let rotation = Quat::from_rotation_z(FRAC_PI_2 / 2.0);
    let middle = (rotation * vec3(0.515, 1.115, 0.0)).as_dvec3();
    let position = dvec3(0.0, 0.0, -(2.0 + phase) * 30.0 * STEP) - middle;
    let launch = Launch { rotation, velocity: Vec3::Z * 30.0, ..Launch::at(position) };
    // It ends above the legs, which the turn has swung under the arm.
    let solid = Solid::Capsule { ends: [Vec3::NEG_Y * 0.25, Vec3::Y * 3.0], radius: 0.025 };
    let level = Level(pole.then_some(solid).into_iter().collect());
    let ruler = Ruler::new(&level);
    let scene = Scene { desc: desc.clone(), level, launches: vec![launch] };
    let film = Stage::new(&scene, &Settings::default()).film(0.1);
    let deepest = film.iter().flat_map(|pose| ruler.depths(pose)).fold(0.0, f64::max);
    (film.iter().map(|pose| pose.centre(forearm)).collect(), deepest)
}

#[test]
fn a_pole_stops_a_forearm_thrown_at_30_metres_a_second() {
    let whole = RagdollDesc::humanoid();
    let mut lone = RagdollDesc::default();
    lone.parts.push(whole.parts[whole.find_part("forearm_l").unwrap()].clone());
    let mut expect = Expect::default();
    for phase in (0..16).map(|n| f64::from(n) / 16.0) {
        let (path, depth) = throw_at_pole(&lone, true, phase);
        let farthest = path.iter().map(|at| at.z).fold(f64::MIN, f64::max);
        expect.within(format_args!("alone, phase {phase}: beyond the pole, m"), farthest, ..0.0);
        expect.within(format_args!("alone, phase {phase}: depth, m"), depth, ..=WORST_DEPTH);

        // On a body, it is dragged round the pole within a step, but it must be knocked aside.
        let (path, depth) = throw_at_pole(&whole, true, phase);
        let (free, _) = throw_at_pole(&whole, false, phase);
        let knocked = path.iter().zip(&free).map(|(a, b)| a.distance(*b)).fold(0.0, f64::max);
        expect.within(format_args!("on a body, phase {phase}: knocked aside, m"), knocked, 0.15..);
        expect.within(format_args!("on a body, phase {phase}: depth, m"), depth, ..=WORST_DEPTH);
    }
}
