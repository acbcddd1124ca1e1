//! The shapes of one Godot body. Points are in the body's frame, with all scaling applied.

use crate::convert::{placement, vector};
use crate::report;
use godot::prelude::*;
use ragdoll_core::Result;
use ragdoll_core::glam::{Vec2, Vec3};
use ragdoll_world::{Geometry, Placement};

#[derive(GodotClass)]
#[class(tool, init)]
pub struct RagdollNativeShapes {
    solids: Vec<(Placement, Geometry)>,
    /// Kept apart because a plane cannot be part of a compound.
    planes: Vec<(Transform3D, Geometry)>,
}

#[godot_api]
impl RagdollNativeShapes {
    #[func]
    fn add_plane(&mut self, plane: Plane) {
        let place = Transform3D::IDENTITY.translated(plane.normal * plane.d);
        self.planes.extend(report(Geometry::plane(vector(plane.normal))).map(|it| (place, it)));
    }

    #[func]
    fn add_box(&mut self, place: Transform3D, size: Vector3) {
        self.add(placement(place), Geometry::box_of(vector(size)));
    }

    #[func]
    fn add_capsule(&mut self, from: Vector3, to: Vector3, radius: f32) {
        self.add(Placement::IDENTITY, Geometry::capsule(vector(from), vector(to), radius));
    }

    #[func]
    fn add_hull(&mut self, points: PackedVector3Array) {
        self.add(Placement::IDENTITY, Geometry::convex_hull(&vectors(&points)));
    }

    /// Takes three `corners` for each triangle.
    #[func]
    fn add_triangles(&mut self, corners: PackedVector3Array) {
        let triangles: Vec<_> =
            (0..corners.len() as u32 / 3).map(|it| [3 * it, 3 * it + 1, 3 * it + 2]).collect();
        self.add(Placement::IDENTITY, Geometry::mesh(&vectors(&corners), &triangles));
    }

    /// Adds a `HeightMapShape3D`'s `heights`, in rows of this `width`. A NaN height is a hole.
    #[func]
    fn add_heights(&mut self, place: Transform3D, heights: PackedFloat32Array, width: u32) {
        let (width, depth) = (width as usize, heights.len() / width.max(1) as usize);
        let middle = Vector3::new(width as f32 - 1.0, 0.0, depth as f32 - 1.0) / 2.0;
        let scale = place.basis.get_scale();
        if scale.x > 0.0 && heights.as_slice().iter().all(|it| it.is_finite()) {
            // A quarter turn aligns the library's cell diagonals with Godot's.
            let turned = (0..width).flat_map(|x| (0..depth).rev().map(move |z| (x, z)));
            let turned: Vec<_> = turned.map(|(x, z)| heights[z * width + x] * scale.y).collect();
            let corner = Transform3D::new(
                Basis::from_cols(Vector3::FORWARD, Vector3::UP, Vector3::RIGHT),
                Vector3::new(-middle.x, 0.0, middle.z),
            );
            return self.add(
                placement(place * corner),
                Geometry::heightfield(&turned, depth, width, Vec2::new(scale.z, scale.x)),
            );
        }
        let point = |at: usize| {
            place * (Vector3::new((at % width) as f32, heights[at], (at / width) as f32) - middle)
        };
        let cells =
            (0..depth.saturating_sub(1)).flat_map(|z| (1..width).map(move |x| z * width + x - 1));
        let triangles =
            cells.flat_map(|at| [[at, at + 1, at + width], [at + 1, at + width + 1, at + width]]);
        let whole = triangles
            .map(|corners| corners.map(point))
            .filter(|it| it.iter().all(|it| it.is_finite()));
        self.add_triangles(whole.flatten().collect());
    }
}

impl RagdollNativeShapes {
    fn add(&mut self, place: Placement, geometry: Result<Geometry>) {
        self.solids.extend(report(geometry).map(|it| (place, it)));
    }

    /// The body's geometries, each with its local transform. All but planes are merged into one.
    pub fn geometries(&mut self) -> Vec<(Transform3D, Geometry)> {
        if self.solids.len() > 1 || self.solids.iter().any(|it| it.0 != Placement::IDENTITY) {
            self.solids = report(Geometry::compound(&self.solids))
                .map(|it| (Placement::IDENTITY, it))
                .into_iter()
                .collect();
        }
        self.solids
            .iter()
            .map(|it| (Transform3D::IDENTITY, it.1.clone()))
            .chain(self.planes.clone())
            .collect()
    }
}

fn vectors(points: &PackedVector3Array) -> Vec<Vec3> {
    points.as_slice().iter().copied().map(vector).collect()
}
