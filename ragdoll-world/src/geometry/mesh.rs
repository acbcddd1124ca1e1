//! Triangle meshes.

use super::check::{check_count, check_point};
use super::tree::Tree;
use crate::digest::Digest;
use crate::limits::{MAX_MESH_TRIANGLES, MAX_MESH_VERTICES};
use crate::query::{Region, has_area};
use glam::{DVec3, Vec3};
use parry3d::bounding_volume::Aabb;
use ragdoll_core::__private::ensure;
use ragdoll_core::Result;

pub(super) struct Mesh {
    triangles: Vec<[Vec3; 3]>,
    tree: Tree,
    is_solid: bool,
}

impl Mesh {
    pub fn new(vertices: &[Vec3], indices: &[[u32; 3]]) -> Result<Self> {
        let count = vertices.len();
        check_count(count, MAX_MESH_VERTICES, "mesh", "vertices")?;
        check_count(indices.len(), MAX_MESH_TRIANGLES, "mesh", "triangles")?;
        for (index, &vertex) in vertices.iter().enumerate() {
            check_point(vertex, format_args!("mesh: vertex {index}"))?;
        }
        let mut triangles = Vec::with_capacity(indices.len());
        for (index, &[a, b, c]) in indices.iter().enumerate() {
            let last = a.max(b).max(c) as usize;
            ensure!(
                last < count,
                "mesh: triangle {index} uses vertex {last}, but there are {count}"
            );
            // Adding zero turns -0 into 0, so that equal corners have equal bits.
            triangles.push([a, b, c].map(|corner| vertices[corner as usize] + 0.0));
        }
        triangles.retain(has_area);
        ensure!(!triangles.is_empty(), "mesh: none of its {} triangles has an area", indices.len());
        triangles.sort_by_cached_key(corner_set);
        triangles.dedup_by_key(|triangle| corner_set(triangle));

        let bounds = |&[a, b, c]: &[Vec3; 3]| Aabb::new(a.min(b).min(c), a.max(b).max(c));
        let (tree, triangles) = Tree::new(&triangles, bounds);
        Ok(Self { triangles, tree, is_solid: false })
    }

    /// Marks the mesh as the surface of a convex solid, unless it is flat. The mesh must be wound
    /// anticlockwise from outside.
    pub fn filled(self) -> Self {
        let normal = |&[a, b, c]: &[Vec3; 3]| (b - a).as_dvec3().cross((c - a).as_dvec3());
        let first = normal(&self.triangles[0]);
        Self { is_solid: self.triangles.iter().any(|it| normal(it).dot(first) < 0.0), ..self }
    }

    /// All its triangles, if they bound a convex solid.
    pub fn solid(&self) -> Option<&[[Vec3; 3]]> {
        self.is_solid.then_some(&self.triangles)
    }

    pub fn triangles(&self) -> &[[Vec3; 3]] {
        &self.triangles
    }

    pub fn bounds(&self) -> [DVec3; 2] {
        self.tree.bounds
    }

    pub fn digest(&self, digest: Digest) -> Digest {
        digest.floats(self.triangles.as_flattened().iter().flat_map(Vec3::to_array))
    }

    pub fn visit(&self, region: &Region<'_>, visit: &mut impl FnMut([DVec3; 3])) {
        self.tree.visit(region, &mut |index| {
            let [a, b, c] = self.triangles[index];
            visit([a.as_dvec3(), b.as_dvec3(), c.as_dvec3()]);
        });
    }
}

/// A key that is equal for two triangles with the same corners, in any order.
fn corner_set(triangle: &[Vec3; 3]) -> [[u32; 3]; 3] {
    let mut corners = triangle.map(|corner| corner.to_array().map(f32::to_bits));
    corners.sort_unstable();
    corners
}
