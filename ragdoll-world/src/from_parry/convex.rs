//! Convex shapes, with or without a rounded border. The caller has validated their dimensions.
//!
//! A border is exact: each face moves out by the border's radius, and a capsule lies along each
//! edge. This also takes fewer pieces than facets would.

use crate::geometry::hull_triangles;
use crate::limits::MIN_SIZE;
use crate::query::{from_segment, front};
use crate::{Geometry, Placement};
use glam::{DVec3, Vec3};
use ragdoll_core::Result;
use std::collections::BTreeMap;
use std::f64::consts::{PI, TAU};

/// Enough sides to keep a polygon within 0.49% of its circle's radius.
const FEWEST_SIDES: u32 = 32;
/// Enough sides to keep within `WIDEST_GAP` up to a radius of 132 m.
const MOST_SIDES: u32 = 256;
/// The largest gap wanted between a polygon and its circle, in metres.
const WIDEST_GAP: f64 = 0.01;
/// Two triangles whose unit normals differ by less than this are one face, with no edge to round.
const COPLANAR: f64 = 1e-6;

/// The corners of a polygon inscribed in a circle about the Y axis, at height `y`.
pub(super) fn circle(radius: f32, y: f32) -> Vec<Vec3> {
    let radius = f64::from(radius);
    let gap = |sides: u32| radius * (1.0 - libm::cos(PI / f64::from(sides)));
    let sides = (FEWEST_SIDES..MOST_SIDES).step_by(4).find(|&sides| gap(sides) <= WIDEST_GAP);
    let sides = sides.unwrap_or(MOST_SIDES);
    let corner = |side: u32| {
        let (sin, cos) = libm::sincos(TAU * f64::from(side) / f64::from(sides));
        Vec3::new((radius * cos) as f32, y, (radius * sin) as f32)
    };
    (0..sides).map(corner).collect()
}

/// Every point within `border` of a box. Unlike a hull, the result is solid to casts too.
pub(super) fn cuboid(half: Vec3, border: f32) -> Result<Geometry> {
    let solid = |half: Vec3| Geometry::box_of((2.0 * half).max(Vec3::splat(MIN_SIZE)));
    if border < MIN_SIZE {
        return solid(half + border);
    }
    let mut pieces = vec![];
    for axis in 0..3 {
        let [along, u, v] = [0, 1, 2].map(|turn| Vec3::AXES[(axis + turn) % 3]);
        pieces.push(solid(half + along * border)?);
        for edge in [u + v, u - v, v - u, -u - v] {
            pieces.push(Geometry::capsule((edge - along) * half, (edge + along) * half, border)?);
        }
    }
    union(pieces)
}

/// Every point within `border` of the hull of `points`, which may lie in a plane or on a line.
pub(super) fn hull(points: &[Vec3], border: f32) -> Result<Geometry> {
    if let Some([from, to]) = line_through(points) {
        Geometry::capsule(from, to, border.max(MIN_SIZE))
    } else if border < MIN_SIZE {
        Geometry::convex_hull(points)
    } else {
        rounded_hull(points, border)
    }
}

fn rounded_hull(points: &[Vec3], border: f32) -> Result<Geometry> {
    let at = |corner: u32| points[corner as usize];
    // The normal of the triangle on the left of each directed edge.
    let mut normals = BTreeMap::new();
    for corners @ [a, b, c] in hull_triangles(points)? {
        let normal = front(corners.map(|corner| at(corner).as_dvec3()));
        normals.extend([[a, b], [b, c], [c, a]].map(|edge| (edge, normal)));
    }
    let (mut pieces, mut moved) = (vec![], vec![]);
    for (&[from, to], &left) in &normals {
        let twin = normals.get(&[to, from]);
        // A flat hull has triangles on one side only.
        let right = twin.copied().unwrap_or(-left);
        if left.distance(right) < COPLANAR || (twin.is_some() && from > to) {
            continue;
        }
        pieces.push(Geometry::capsule(at(from), at(to), border)?);
        for offset in [left, right].map(|normal| normal.as_vec3() * border) {
            moved.extend([at(from) + offset, at(to) + offset]);
        }
    }
    moved.sort_unstable_by_key(|point| point.to_array().map(f32::to_bits));
    moved.dedup();
    pieces.push(Geometry::convex_hull(&moved)?);
    union(pieces)
}

/// The ends of a segment that comes within [`MIN_SIZE`] of every point, if there is one.
fn line_through(points: &[Vec3]) -> Option<[Vec3; 2]> {
    let all = || points.iter().map(|point| point.as_dvec3());
    let furthest = |from: DVec3| all().max_by(|a, b| a.distance(from).total_cmp(&b.distance(from)));
    let from = furthest(all().next()?)?;
    let to = furthest(from)?;
    let is_near = |point| from_segment(from, to, point).length() <= MIN_SIZE.into();
    all().all(is_near).then(|| [from.as_vec3(), to.as_vec3()])
}

fn union(pieces: Vec<Geometry>) -> Result<Geometry> {
    let children: Vec<_> = pieces.into_iter().map(|piece| (Placement::IDENTITY, piece)).collect();
    Geometry::compound(&children)
}
