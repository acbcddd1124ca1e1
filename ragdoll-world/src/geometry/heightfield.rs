//! Terrain on a regular grid. Its triangles are generated on demand.

use super::check::{check_count, check_size};
use super::smoothing::FINE;
use crate::digest::Digest;
use crate::limits::{MAX_HEIGHTFIELD_SIDE, MAX_SIZE};
use crate::query::Region;
use glam::{DVec2, DVec3, Vec2, Vec3};
use ragdoll_core::__private::ensure;
use ragdoll_core::Result;

/// A field with more heights than this is never smoothed, since it would first have to become a
/// mesh.
const MOST_SMOOTHED: usize = 1 << 21;

pub(super) struct Heightfield {
    heights: Vec<f32>,
    columns: usize,
    rows: usize,
    cell: DVec2,
    bounds: [DVec3; 2],
}

impl Heightfield {
    pub fn new(heights: &[f32], columns: usize, rows: usize, cell: Vec2) -> Result<Self> {
        for (count, name, size, axis) in
            [(columns, "columns", cell.x, "x"), (rows, "rows", cell.y, "z")]
        {
            ensure!(count >= 2, "heightfield: `{name}` is {count}; it must be at least 2");
            check_count(count, MAX_HEIGHTFIELD_SIDE, "heightfield", name)?;
            check_size(size, format_args!("heightfield: `cell` along {axis}"))?;
            check_size(
                size * (count - 1) as f32,
                format_args!("heightfield: its size along {axis}"),
            )?;
        }
        ensure!(
            heights.len() == columns * rows,
            "heightfield: `heights` has {} values, but {columns} columns and {rows} rows need {}",
            heights.len(),
            columns * rows
        );
        let (mut low, mut high) = (MAX_SIZE, -MAX_SIZE);
        for (index, &height) in heights.iter().enumerate() {
            ensure!(
                height.abs() <= MAX_SIZE,
                "heightfield: the height at column {}, row {} is {height}; \
                 it must be finite and within {MAX_SIZE:e} m",
                index % columns,
                index / columns
            );
            (low, high) = (low.min(height), high.max(height));
        }
        let cell = cell.as_dvec2();
        let far =
            DVec3::new((columns - 1) as f64 * cell.x, high.into(), (rows - 1) as f64 * cell.y);
        let bounds = [DVec3::new(0.0, low.into(), 0.0), far];
        Ok(Self { heights: heights.to_vec(), columns, rows, cell, bounds })
    }

    pub fn bounds(&self) -> [DVec3; 2] {
        self.bounds
    }

    pub fn digest(&self, digest: Digest) -> Digest {
        digest
            .word(self.columns as u64)
            .floats(self.cell.to_array())
            .floats(self.heights.iter().copied())
    }

    /// All the field's triangles, if they are fine enough to be smoothed, and few enough to store.
    pub fn fine_triangles(&self, metre: f64) -> Option<Vec<[Vec3; 3]>> {
        if self.cell.length() >= FINE * metre || self.heights.len() > MOST_SMOOTHED {
            return None;
        }
        let ([low, high], mut all) = (self.bounds, vec![]);
        let region = Region { centre: low.midpoint(high), half: high - low, path: None };
        self.visit(&region, &mut |corners| all.push(corners.map(|it| it.as_vec3() + 0.0)));
        Some(all)
    }

    /// Visits the triangles of the cells that `region` crosses, row by row in its direction of
    /// travel.
    pub fn visit(&self, region: &Region<'_>, visit: &mut impl FnMut([DVec3; 3])) {
        let [low, high] = self.bounds;
        for row in cells(region, self.bounds, 2, self.cell.y, self.rows) {
            let [near, far] = [row, row + 1].map(|row| row as f64 * self.cell.y);
            let strip = [low.with_z(near), high.with_z(far)];
            for column in cells(region, strip, 0, self.cell.x, self.columns) {
                let (a, b) = (self.point(column, row), self.point(column + 1, row));
                let (c, d) = (self.point(column, row + 1), self.point(column + 1, row + 1));
                if region.entry([a.min(b).min(c.min(d)), a.max(b).max(c.max(d))]).is_some() {
                    visit([a, c, d]);
                    visit([a, d, b]);
                }
            }
        }
    }

    fn point(&self, column: usize, row: usize) -> DVec3 {
        let height = self.heights[row * self.columns + column];
        DVec3::new(column as f64 * self.cell.x, height.into(), row as f64 * self.cell.y)
    }
}

/// The cells along `axis` that `region` covers while it is within `bounds`, in its order of travel.
fn cells(
    region: &Region<'_>,
    bounds: [DVec3; 2],
    axis: usize,
    cell: f64,
    points: usize,
) -> impl Iterator<Item = usize> + use<> {
    let speed = region.path.map_or(0.0, |path| path.direction[axis]);
    let (first, end) = region.span(bounds).map_or((0, 0), |span| {
        let [from, to] = span.map(|distance| region.centre[axis] + speed * distance);
        let index = |place: f64| ((place / cell) as usize).min(points - 2);
        (index(from.min(to) - region.half[axis]), index(from.max(to) + region.half[axis]) + 1)
    });
    (first..end).map(move |index| if speed < 0.0 { first + end - 1 - index } else { index })
}
