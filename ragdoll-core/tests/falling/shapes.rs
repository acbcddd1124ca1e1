//! Figures that are not the humanoid's capsules.

use crate::expect::{Expect, REST_DEPTH};
use crate::stage::{Stage, clearance, play};
use ragdoll_core::glam::{DVec3, Quat, Vec3, vec3};
use ragdoll_core::{PartDesc, RagdollDesc, Settings, Shape};
use ragdoll_testkit::workload::{Launch, Level, Scene};

pub fn lone(shape: Shape) -> RagdollDesc {
    let mut desc = RagdollDesc::default();
    desc.parts.push(PartDesc::new("lone", 5.0, Vec3::ZERO, Quat::IDENTITY, shape));
    desc
}

/// Checks that every figure comes to rest touching the floor.
pub fn rests_on_the_floor(expect: &mut Expect, name: &str, scene: &Scene) {
    let mut lowest = vec![0.0; scene.launches.len()];
    let quality = play(scene, |place, pose| lowest[place.figure] = clearance(pose));
    expect.came_to_rest(name, &quality);
    for (index, lowest) in lowest.into_iter().enumerate() {
        expect.within(format_args!("{name}: figure {index} hovers, m"), lowest, ..=REST_DEPTH);
    }
}

#[test]
fn a_ball_dropped_2_metres_rebounds_by_its_restitution() {
    let mut expect = Expect::default();
    for (restitution, rebound) in [(0.0, 0.0), (0.1, 0.02), (0.5, 0.5)] {
        let mut desc = lone(Shape::Capsule { from: Vec3::ZERO, to: Vec3::ZERO, radius: 0.1 });
        desc.restitution = restitution;
        let scene = Scene { desc, ..Scene::new(Level::floor(), [Launch::at(DVec3::Y * 2.1)]) };
        let film = Stage::new(&scene, &Settings::default()).film(2.0);
        let heights: Vec<_> = film.iter().map(clearance).collect();
        let landed = (2..heights.len()).find(|&step| heights[step] >= heights[step - 1]).unwrap();
        let peak = heights[landed..].iter().copied().fold(f64::MIN, f64::max);
        let what = format_args!("rebound at restitution {restitution}, m");
        expect.within(what, peak, rebound - 0.03..=rebound + 0.03);
    }
}

#[test]
fn a_flung_figure_of_boxes_rests_neither_in_the_floor_nor_above_it() {
    let mut scene = Scene::flat(64);
    for shape in scene.desc.parts.iter_mut().flat_map(|part| &mut part.shapes) {
        let Shape::Capsule { from, to, radius } = *shape else { unreachable!() };
        let size = (to - from).abs() + radius * 2.0;
        *shape = Shape::Box { size, position: from.midpoint(to), rotation: Quat::IDENTITY };
    }
    rests_on_the_floor(&mut Expect::default(), "boxes", &scene);
}

#[test]
fn a_flung_box_rests_on_a_face() {
    let (size, rotation) = (vec3(0.3, 0.5, 0.2), Quat::from_rotation_z(0.4));
    let desc = lone(Shape::Box { size, position: Vec3::Y * 0.3, rotation });
    let scene = Scene { desc, ..Scene::flat(32) };
    let mut expect = Expect::default();
    rests_on_the_floor(&mut expect, "box", &scene);
    let mut tilts = [0.0; 32];
    play(&scene, |place, pose| {
        let up = (pose.rotation(0) * rotation.as_dquat()).inverse() * DVec3::Y;
        tilts[place.figure] = up.abs().max_element().min(1.0).acos().to_degrees();
    });
    for (index, tilt) in tilts.into_iter().enumerate() {
        expect.within(format_args!("tilt of box {index}, °"), tilt, ..=1.0);
    }
}
