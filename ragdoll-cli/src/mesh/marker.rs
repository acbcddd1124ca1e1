//! Markers: the capsule that a figure follows, as a cage that does not hide the figure, and grips.

use super::{Material, Mesh};
use glam::{Quat, Vec3, vec3};
use std::f32::consts::{FRAC_PI_2, FRAC_PI_8};

const RADIUS: f32 = 0.17;
const WIRE: f32 = 0.008;

/// One metre tall, standing on the origin.
pub fn capsule_cage() -> Mesh {
    let mut mesh = Mesh::new(Material::plain([20, 170, 90], 0.0));
    let round = |step: u8| (f32::from(step) * FRAC_PI_8).sin_cos();
    for height in [RADIUS, 1.0 - RADIUS] {
        let ring = (0..=16).map(round).map(|(x, z)| vec3(x * RADIUS, height, z * RADIUS));
        add_wire(&mut mesh, ring.collect());
    }
    for side in 0..4 {
        let turn = Quat::from_rotation_y(side as f32 * FRAC_PI_2);
        let steps = (0..=4).map(|step| (step, RADIUS)).chain((4..=8).map(|s| (s, 1.0 - RADIUS)));
        let rib = steps.map(|(step, height)| {
            let (out, down) = round(step);
            turn * vec3(out * RADIUS, height - down * RADIUS, 0.0)
        });
        add_wire(&mut mesh, rib.collect());
    }
    mesh
}

/// A unit cube centred on the origin, scaled to draw a grip's anchor and rope.
pub fn grip_block() -> Mesh {
    let mut mesh = Mesh::new(Material::plain([230, 40, 130], 0.2));
    mesh.add_box(Vec3::ONE, Vec3::ZERO, Quat::IDENTITY);
    mesh
}

fn add_wire(mesh: &mut Mesh, points: Vec<Vec3>) {
    for pair in points.windows(2) {
        let (along, length) = (pair[1] - pair[0]).normalize_and_length();
        let turn = Quat::from_rotation_arc(Vec3::Z, along);
        mesh.add_box(vec3(WIRE, WIRE, length), pair[0].midpoint(pair[1]), turn);
    }
}
