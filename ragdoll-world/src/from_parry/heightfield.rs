//! parry's heightfield, which is centred on the origin. Each cell has its own diagonal and holes.

use crate::geometry::{check_count, check_size};
use crate::limits::{MAX_HEIGHTFIELD_SIDE, MAX_MESH_TRIANGLES, MAX_SIZE};
use crate::{Geometry, Placement};
use glam::{DVec3, Quat, Vec2, Vec3};
use parry3d::shape::{HeightField, HeightFieldCellStatus};
use ragdoll_core::__private::ensure;
use ragdoll_core::Result;
use std::f32::consts::FRAC_1_SQRT_2;

/// Takes +X to -Z, and +Z to +X.
const QUARTER_TURN: Quat = Quat::from_xyzw(0.0, FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2);

/// A heightfield if no cell has a hole and all have the same diagonal, and otherwise a mesh.
pub(super) fn convert(field: &HeightField) -> Result<Geometry> {
    let grid = Grid::new(field)?;
    let all_are = |status| field.cells_statuses().data().iter().all(|&cell| cell == status);
    if all_are(HeightFieldCellStatus::ZIGZAG_SUBDIVISION) {
        grid.upright()
    } else if all_are(HeightFieldCellStatus::empty()) {
        grid.turned()
    } else {
        grid.mesh()
    }
}

/// A checked field. Its rows follow each other along Z, and its columns along X.
struct Grid<'a> {
    field: &'a HeightField,
    rows: usize,
    columns: usize,
    /// A cell's size along X and Z.
    cell: Vec2,
    /// The position of the first row and column, at a height of zero.
    corner: DVec3,
}

impl<'a> Grid<'a> {
    fn new(field: &'a HeightField) -> Result<Self> {
        let (scale, rows, columns) = (field.scale(), field.nrows() + 1, field.ncols() + 1);
        check_size(scale.x, format_args!("`scale.x`"))?;
        check_size(scale.z, format_args!("`scale.z`"))?;
        ensure!(scale.y.is_finite(), "`scale.y` is {}; it must be finite", scale.y);
        check_count(rows, MAX_HEIGHTFIELD_SIDE, "`heights`", "rows")?;
        check_count(columns, MAX_HEIGHTFIELD_SIDE, "`heights`", "columns")?;
        let cell = Vec2::new(scale.x / field.ncols() as f32, scale.z / field.nrows() as f32);
        let grid = Self { field, rows, columns, cell, corner: -0.5 * scale.with_y(0.0).as_dvec3() };
        for (column, row) in pairs(columns, rows) {
            let height = grid.height(row, column);
            ensure!(
                height.abs() <= MAX_SIZE,
                "`heights` at row {row}, column {column} is {height} when scaled; \
                 it must be finite and within {MAX_SIZE:e} m"
            );
        }
        Ok(grid)
    }

    fn height(&self, row: usize, column: usize) -> f32 {
        self.field.heights()[(row, column)] * self.field.scale().y
    }

    /// Converts a field with parry's zigzag diagonal, which is that of [`Geometry::heightfield`].
    fn upright(&self) -> Result<Geometry> {
        let Self { rows, columns, cell, corner, .. } = *self;
        let heights: Vec<_> = pairs(rows, columns).map(|(z, x)| self.height(z, x)).collect();
        let terrain = Geometry::heightfield(&heights, columns, rows, cell)?;
        Geometry::compound(&[(Placement::at(corner), terrain)])
    }

    /// Converts a field with parry's default diagonal, which a quarter turn makes match ours.
    fn turned(&self) -> Result<Geometry> {
        let Self { rows, columns, cell, corner, .. } = *self;
        let heights: Vec<_> =
            pairs(columns, rows).map(|(x, back)| self.height(rows - 1 - back, x)).collect();
        let terrain = Geometry::heightfield(&heights, rows, columns, Vec2::new(cell.y, cell.x))?;
        Geometry::compound(&[(Placement::new(corner.with_z(-corner.z), QUARTER_TURN), terrain)])
    }

    fn mesh(&self) -> Result<Geometry> {
        let Self { field, rows, columns, cell, corner } = *self;
        let triangles = || {
            let cells = pairs(columns - 1, rows - 1).map(|(x, z)| field.triangles_vids_at(z, x));
            cells.flat_map(|(left, right)| left.into_iter().chain(right))
        };
        let count = triangles().count();
        ensure!(count > 0, "all its cells are removed");
        ensure!(
            count <= MAX_MESH_TRIANGLES,
            TooLarge,
            "with holes or mixed diagonals it is a mesh, and its {count} triangles are over the limit \
             of {MAX_MESH_TRIANGLES}; cut it into tiles"
        );
        let vertex = |(column, row): (usize, usize)| {
            let (x, z) = (column as f64 * f64::from(cell.x), row as f64 * f64::from(cell.y));
            (corner + DVec3::new(x, self.height(row, column).into(), z)).as_vec3()
        };
        let vertices: Vec<Vec3> = pairs(columns, rows).map(vertex).collect();
        Geometry::mesh(&vertices, &triangles().collect::<Vec<_>>())
    }
}

/// Every pair of indices, with the second varying fastest.
fn pairs(outer: usize, inner: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..outer).flat_map(move |first| (0..inner).map(move |second| (first, second)))
}
