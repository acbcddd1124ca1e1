//! Ground made of triangles on a grid.

use glam::{DVec2, DVec3, Vec3};

/// A square triangle mesh centred on the origin, with solid ground under it.
#[derive(Clone, Debug)]
pub struct Terrain {
    cells: usize,
    cell: f64,
    vertices: Vec<Vec3>,
}

impl Terrain {
    /// `cells` by `cells` squares, each `cell` metres wide, with corners at `height(x, z)`.
    pub fn new(cells: usize, cell: f64, height: impl Fn(f64, f64) -> f64) -> Self {
        let along = |index: usize| (index as f64 - cells as f64 / 2.0) * cell;
        let corners = (0..=cells).flat_map(|z| (0..=cells).map(move |x| (along(x), along(z))));
        let vertices = corners.map(|(x, z)| DVec3::new(x, height(x, z), z).as_vec3()).collect();
        Self { cells, cell, vertices }
    }

    /// Its corners, in metres.
    pub fn vertices(&self) -> &[Vec3] {
        &self.vertices
    }

    /// Indices into the vertices, anticlockwise seen from above.
    pub fn triangles(&self) -> Vec<[u32; 3]> {
        (0..self.cells).flat_map(|z| (0..self.cells).flat_map(move |x| self.halves(x, z))).collect()
    }

    /// The height of the mesh over or under `point`, in metres. `None` beyond its edge.
    pub fn height(&self, point: DVec3) -> Option<f64> {
        let at = self.on_grid(point);
        if at.min_element() < 0.0 || at.max_element() >= self.cells as f64 {
            return None;
        }
        let within = at.fract();
        let half = self.halves(at.x as usize, at.y as usize)[usize::from(within.x > within.y)];
        let [a, b, c] = self.corners(half);
        let normal = (b - a).cross(c - a);
        Some(point.y - (point - a).dot(normal) / normal.y)
    }

    /// X and Z in cells from the lowest corner. Edges lie where either, or their difference, is whole.
    pub(crate) fn on_grid(&self, point: DVec3) -> DVec2 {
        DVec2::new(point.x, point.z) / self.cell + self.cells as f64 / 2.0
    }

    /// Visits the triangles of every cell over or under a box.
    pub(crate) fn each_triangle(&self, min: DVec3, max: DVec3, mut visit: impl FnMut([DVec3; 3])) {
        let (from, to) = (self.on_grid(min), self.on_grid(max) + 1.0);
        for z in from.y as usize..self.cells.min(to.y as usize) {
            for x in from.x as usize..self.cells.min(to.x as usize) {
                self.halves(x, z).into_iter().for_each(|half| visit(self.corners(half)));
            }
        }
    }

    fn halves(&self, x: usize, z: usize) -> [[u32; 3]; 2] {
        let row = self.cells as u32 + 1;
        let first = z as u32 * row + x as u32;
        [[first, first + row, first + row + 1], [first, first + row + 1, first + 1]]
    }

    fn corners(&self, triangle: [u32; 3]) -> [DVec3; 3] {
        triangle.map(|index| self.vertices[index as usize].as_dvec3())
    }
}
