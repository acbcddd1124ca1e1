//! Convex hulls, by Quickhull (Barber, Dobkin and Huhdanpaa, 1996).
//!
//! Points are put on an integer grid, where every side-of-plane test is exact. Repeated and
//! coplanar points therefore need no tolerances, and every platform finds the same triangles.

use super::check::{check_count, check_point};
use crate::limits::MAX_HULL_POINTS;
use glam::Vec3;
use ragdoll_core::__private::ensure;
use ragdoll_core::Result;
use std::collections::BTreeMap;

/// The largest coordinate on the grid. A triple product of differences then fits in an `i128`.
const GRID: f64 = (1u64 << 39) as f64;

type Point = [i128; 3];

struct Face {
    corners: [u32; 3],
    normal: Point,
    /// Points in front of this face that no other face has claimed.
    outside: Vec<u32>,
    live: bool,
}

struct Hull {
    points: Vec<Point>,
    faces: Vec<Face>,
    /// The face on the left of each directed edge.
    edges: BTreeMap<[u32; 2], usize>,
}

/// The hull's triangles, anticlockwise from outside, as indices into `points`.
pub(crate) fn triangles(points: &[Vec3]) -> Result<Vec<[u32; 3]>> {
    check_count(points.len(), MAX_HULL_POINTS, "convex hull", "points")?;
    let mut largest = f32::MIN_POSITIVE;
    for (index, &point) in points.iter().enumerate() {
        check_point(point, format_args!("convex hull: point {index}"))?;
        largest = largest.max(point.abs().max_element());
    }
    let count = points.len() as u32;
    ensure!(count >= 3, "convex hull: it has {count} points, and needs at least 3");
    // A power of two, so that points in one plane stay in it.
    let scale = GRID / 2.0 / f64::from(f32::from_bits(largest.to_bits() & 0x7f80_0000));
    let snap = |point: &Vec3| point.to_array().map(|value| (f64::from(value) * scale) as i128);
    let points = points.iter().map(snap).collect();

    let mut hull = Hull { points, faces: Vec::new(), edges: BTreeMap::new() };
    hull.start()?;
    let mut next = 0;
    while next < hull.faces.len() {
        hull.grow(next);
        next += 1;
    }
    let real = hull.faces.iter().filter(|face| face.live && !face.corners.contains(&count));
    Ok(real.map(|face| face.corners).collect())
}

impl Hull {
    /// Makes the first tetrahedron. Flat input gets an extra point for the apex.
    fn start(&mut self) -> Result<()> {
        let all: Vec<u32> = (0..self.points.len() as u32).collect();
        let best = |score: &dyn Fn(Point) -> i128| self.furthest(&all, score).unwrap_or_default();
        let size = |vector: Point| vector.iter().map(|value| value.abs()).sum();
        let (a, origin) = best(&|_| 0);
        let (b, along) = best(&|point| dot(sub(point, origin), sub(point, origin)));
        let (c, across) = best(&|point| size(cross(sub(along, origin), sub(point, origin))));
        let normal = cross(sub(along, origin), sub(across, origin));
        ensure!(normal != [0; 3], "convex hull: its points all lie on one line");
        let (mut d, mut tip) = best(&|point| dot(normal, sub(point, origin)).abs());
        if dot(normal, sub(tip, origin)) == 0 {
            (d, tip) = (all.len() as u32, sub(origin, normal.map(i128::signum)));
            self.points.push(tip);
        }
        let (b, c) = if dot(normal, sub(tip, origin)) > 0 { (c, b) } else { (b, c) };
        self.add_faces([[a, b, c], [b, a, d], [c, b, d], [a, c, d]], all);
        Ok(())
    }

    /// The candidate with the highest score. Ties are broken by coordinates, which always picks a
    /// true vertex of the hull.
    fn furthest(&self, among: &[u32], score: &dyn Fn(Point) -> i128) -> Option<(u32, Point)> {
        let candidates = among.iter().map(|&index| (index, self.points[index as usize]));
        candidates.max_by_key(|&(_, point)| (score(point), point))
    }

    /// Adds the point furthest in front of a face to the hull, replacing the faces visible from it.
    fn grow(&mut self, from: usize) {
        let Face { normal, ref outside, .. } = self.faces[from];
        let Some((tip, _)) = self.furthest(outside, &|point| dot(normal, point)) else { return };
        let (mut seen, mut rim, mut orphans) = (vec![from], Vec::new(), Vec::new());
        self.faces[from].live = false;
        while let Some(face) = seen.pop() {
            orphans.extend(std::mem::take(&mut self.faces[face].outside));
            let [a, b, c] = self.faces[face].corners;
            for [from, to] in [[a, b], [b, c], [c, a]] {
                let neighbour = self.edges[&[to, from]];
                if !self.faces[neighbour].sees(tip, &self.points) {
                    rim.push([from, to, tip]);
                } else if std::mem::take(&mut self.faces[neighbour].live) {
                    seen.push(neighbour);
                }
            }
        }
        self.add_faces(rim, orphans);
    }

    fn add_faces(&mut self, faces: impl IntoIterator<Item = [u32; 3]>, mut unclaimed: Vec<u32>) {
        for corners @ [a, b, c] in faces {
            let [p, q, r] = corners.map(|corner| self.points[corner as usize]);
            let normal = cross(sub(q, p), sub(r, p));
            let mut face = Face { corners, normal, outside: Vec::new(), live: true };
            face.outside = unclaimed.extract_if(.., |&mut i| face.sees(i, &self.points)).collect();
            self.edges.extend([[a, b], [b, c], [c, a]].map(|edge| (edge, self.faces.len())));
            self.faces.push(face);
        }
    }
}

impl Face {
    fn sees(&self, point: u32, points: &[Point]) -> bool {
        dot(self.normal, sub(points[point as usize], points[self.corners[0] as usize])) > 0
    }
}

fn sub(a: Point, b: Point) -> Point {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

fn dot(a: Point, b: Point) -> i128 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn cross(a: Point, b: Point) -> Point {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}
