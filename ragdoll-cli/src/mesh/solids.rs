//! Simple solids as triangles, wound anticlockwise from outside.

use super::{Material, Mesh, Vertex};
use glam::{Quat, Vec3, vec3};
use std::f32::consts::{FRAC_PI_2, TAU};

/// The facets round a capsule or a wheel.
const SIDES: u32 = 16;
/// Rings from a capsule's pole to its side.
const CAP_RINGS: u32 = 5;

/// A box of this full size about the origin.
pub fn cuboid(size: Vec3, material: Material) -> Mesh {
    let mut mesh = Mesh::new(material);
    mesh.add_box(size, Vec3::ZERO, Quat::IDENTITY);
    mesh
}

/// A level square about the origin, facing up.
pub fn square(half_side: f32, material: Material) -> Mesh {
    let mut mesh = Mesh::new(material);
    let corners = [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)];
    mesh.add_face(&corners.map(|(x, z)| vec3(x, 0.0, z) * half_side));
    mesh
}

/// The point at this step round the unit circle, as its cosine and sine.
fn round(step: u32) -> (f32, f32) {
    let (sin, cos) = libm::sincosf(TAU * step as f32 / SIDES as f32);
    (cos, sin)
}

impl Mesh {
    /// A flat, convex face.
    pub(super) fn add_face(&mut self, corners: &[Vec3]) {
        let first = self.vertices.len() as u32;
        let fan = corners.windows(2).map(|edge| (edge[0] - corners[0]).cross(edge[1] - corners[0]));
        let Some(normal) = fan.sum::<Vec3>().try_normalize() else { return };
        self.vertices.extend(corners.iter().map(|&corner| Vertex::new(corner, normal)));
        self.triangles.extend((2..corners.len() as u32).map(|i| [first, first + i - 1, first + i]));
    }

    /// A closed solid through cross-sections, each anticlockwise as seen from the next.
    pub(super) fn add_loft(&mut self, sections: &[Vec<Vec3>]) {
        for pair in sections.windows(2) {
            let (near, far) = (&pair[0], &pair[1]);
            for i in 0..near.len() {
                let next = (i + 1) % near.len();
                self.add_face(&[near[i], near[next], far[next], far[i]]);
            }
        }
        if let [first, .., last] = sections {
            self.add_face(&first.iter().rev().copied().collect::<Vec<_>>());
            self.add_face(last);
        }
    }

    pub(super) fn add_box(&mut self, size: Vec3, centre: Vec3, rotation: Quat) {
        let turn = glam::Mat3::from_quat(rotation);
        let section = |z: f32| {
            let corners = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)];
            corners.map(|(x, y)| centre + turn * (vec3(x, y, z) * size)).to_vec()
        };
        self.add_loft(&[section(-0.5), section(0.5)]);
    }

    /// A cylinder along X.
    pub(super) fn add_wheel(&mut self, centre: Vec3, radius: f32, width: f32) {
        let section = |x: f32| {
            (0..SIDES).map(round).map(|(y, z)| centre + vec3(x, y * radius, z * radius)).collect()
        };
        self.add_loft(&[section(-0.5 * width), section(0.5 * width)]);
    }

    pub fn add_capsule(&mut self, from: Vec3, to: Vec3, radius: f32) {
        let along = (to - from).normalize_or(Vec3::Y);
        let across = along.any_orthonormal_vector();
        let first = self.vertices.len() as u32;
        for (end, lowest) in [(from, -FRAC_PI_2), (to, 0.0)] {
            for ring in 0..=CAP_RINGS {
                let (rise, out) = (lowest + FRAC_PI_2 * ring as f32 / CAP_RINGS as f32).sin_cos();
                self.vertices.extend((0..SIDES).map(round).map(|(cos, sin)| {
                    let normal = (across * cos + along.cross(across) * sin) * out + along * rise;
                    Vertex::new(end + normal * radius, normal)
                }));
            }
        }
        for ring in 0..=2 * CAP_RINGS {
            for side in 0..SIDES {
                let [a, b] = [side, (side + 1) % SIDES].map(|side| first + ring * SIDES + side);
                self.triangles.extend([[a, b, b + SIDES], [a, b + SIDES, a + SIDES]]);
            }
        }
    }
}
