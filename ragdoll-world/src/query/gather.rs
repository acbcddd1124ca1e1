//! Converts the pieces near a ragdoll into the f32 pieces that the solver takes.
//!
//! The gather box is centred on the origin. Pieces that miss it are dropped, and those that reach
//! far beyond it are clipped first, since f32 places a corner 1 km away only to 0.06 mm.

use super::convex::{Convex, Visitor, from_segment, has_area};
use crate::placement::Frame;
use glam::{DVec3, Vec3, Vec3A};
use ragdoll_core::{Nearby, Piece, Surface};

/// A triangle that stays within this many metres of the box costs more to cull than to keep.
const CLOSE: f32 = 1.5;
/// A piece that reaches this many metres beyond the box is clipped.
const FAR: f64 = 32.0;
/// How many metres beyond the box a triangle or a capsule is clipped.
const MARGIN: f64 = 4.0;

/// A hull of more triangles than this is gathered as a surface, not a solid.
const MOST_SOLID_TRIANGLES: usize = 1024;

/// Gathers one object's pieces in a box of this `half` size. `metre` is the length of a metre in
/// the world's units.
pub(crate) struct Gatherer<'a, 'b> {
    pub nearby: &'a mut Nearby<'b>,
    pub surface: &'a Surface,
    pub half: DVec3,
    pub metre: f64,
}

impl Visitor for Gatherer<'_, '_> {
    #[inline(always)]
    fn piece(&mut self, convex: &Convex) {
        hand_over(convex, self.half, self.metre, &mut |piece| {
            self.nearby.add(self.surface, [piece])
        });
    }

    /// Takes the hull only if the box's centre is inside it. From outside, a ragdoll can touch only
    /// the nearby triangles.
    fn try_take_hull(&mut self, frame: &Frame, triangles: &[[Vec3; 3]]) -> bool {
        let centre = (frame.axes.transpose() * -frame.origin).as_vec3();
        let is_behind = |&[a, b, c]: &[Vec3; 3]| (b - a).cross(c - a).dot(centre - a) < 0.0;
        let is_inside = triangles.len() <= MOST_SOLID_TRIANGLES && triangles.iter().all(is_behind);
        if is_inside {
            let place = |corner: Vec3| frame.point(corner.as_dvec3()).as_vec3();
            self.nearby.add_hull(self.surface, triangles.iter().map(|three| three.map(place)));
        }
        is_inside
    }
}

#[inline(always)]
fn hand_over(convex: &Convex, half: DVec3, metre: f64, emit: &mut impl FnMut(Piece)) {
    match *convex {
        Convex::Triangle([a, b, c]) => {
            // Rounding is monotonic, so the faster test in f32 drops nothing that is in the box.
            let [p, q, r, half_size] = [a.as_vec3a(), b.as_vec3a(), c.as_vec3a(), half.as_vec3a()];
            let (low, high) = (p.min(q).min(r), p.max(q).max(r));
            if low.max(-high).cmpgt(half_size).any() {
                return;
            }
            let beyond = high.max(-low) - half_size;
            if beyond.cmple(Vec3A::splat(CLOSE * metre as f32)).all() {
                emit(Piece::Triangle([p.into(), q.into(), r.into()]));
            } else {
                large_triangle([a, b, c], beyond.max_element().into(), half, metre, emit);
            }
        }
        Convex::Plane { normal, offset } => {
            if offset >= -normal.abs().dot(half) {
                emit(Piece::Plane { normal: normal.as_vec3(), offset: offset as f32 });
            }
        }
        Convex::Cuboid { ref frame, half: own } => {
            cuboid(frame, own, half, metre).into_iter().for_each(emit)
        }
        Convex::Capsule { from, to, radius } => {
            capsule(from, to, radius, half, metre).into_iter().for_each(emit)
        }
    }
}

#[inline(never)]
fn large_triangle(
    corners: [DVec3; 3],
    beyond: f64,
    half: DVec3,
    metre: f64,
    emit: &mut impl FnMut(Piece),
) {
    let [a, b, c] = corners;
    let separates = |axis: DVec3| {
        let along = DVec3::new(axis.dot(a), axis.dot(b), axis.dot(c));
        along.min_element().max(-along.max_element()) > axis.abs().dot(half)
    };
    let edge_separates = |edge: DVec3| DVec3::AXES.iter().any(|&axis| separates(edge.cross(axis)));
    if separates((b - a).cross(c - a)) || [b - a, c - b, a - c].into_iter().any(edge_separates) {
        return;
    }
    let mut polygon = Polygon { corners: [a; Polygon::ROOM], count: 3 };
    polygon.corners[..3].copy_from_slice(&corners);
    if beyond > FAR * metre {
        for axis in DVec3::AXES {
            let limit = axis.dot(half) + MARGIN * metre;
            polygon = polygon.behind(axis, limit).behind(-axis, limit);
        }
    }
    for index in 2..polygon.count {
        let triangle = [0, index - 1, index].map(|corner| polygon.corners[corner].as_vec3());
        if has_area(&triangle) {
            emit(Piece::Triangle(triangle));
        }
    }
}

struct Polygon {
    corners: [DVec3; Self::ROOM],
    count: usize,
}

impl Polygon {
    /// Clipping by six planes gives a triangle nine corners at most; the rest allow for rounding.
    const ROOM: usize = 12;

    /// The part of the polygon where `normal · p <= limit`.
    fn behind(&self, normal: DVec3, limit: f64) -> Self {
        let mut kept = Self { corners: self.corners, count: 0 };
        let mut keep = |corner| {
            kept.corners[kept.count.min(Self::ROOM - 1)] = corner;
            kept.count = (kept.count + 1).min(Self::ROOM);
        };
        for index in 0..self.count {
            let (from, to) = (self.corners[index], self.corners[(index + 1) % self.count]);
            let (start, end) = (normal.dot(from) - limit, normal.dot(to) - limit);
            if start <= 0.0 {
                keep(from);
            }
            if start * end < 0.0 {
                // Symmetric in the two ends, so that neighbours clip their shared edge identically.
                keep((from * end - to * start) / (end - start));
            }
        }
        kept
    }
}

fn cuboid(frame: &Frame, own: DVec3, half: DVec3, metre: f64) -> Option<Piece> {
    let back = frame.axes.transpose();
    let (centre, reach) = (back * -frame.origin, back.abs() * half);
    let apart =
        (centre.abs() - reach - own).max(frame.origin.abs() - frame.axes.abs() * own - half);
    if apart.max_element() > 0.0 {
        return None;
    }
    // Clipping far away keeps a new face from being the nearest way out for a sunken ragdoll.
    let (low, high) =
        ((-own).max(centre - reach - FAR * metre), own.min(centre + reach + FAR * metre));
    Some(Piece::Box {
        position: frame.point((low + high) * 0.5).as_vec3(),
        rotation: frame.rotation.as_quat(),
        size: (high - low).as_vec3(),
    })
}

fn capsule(mut from: DVec3, mut to: DVec3, radius: f64, half: DVec3, metre: f64) -> Option<Piece> {
    let nearest = -from_segment(from, to, DVec3::ZERO);
    let reach = radius + half.length();
    if nearest.length() > reach || (from.min(to).max(-from.max(to)) - half).max_element() > radius {
        return None;
    }
    for end in [&mut from, &mut to] {
        if end.distance(nearest) > reach + FAR * metre {
            *end = nearest + (*end - nearest).normalize() * (reach + MARGIN * metre);
        }
    }
    Some(Piece::Capsule { from: from.as_vec3(), to: to.as_vec3(), radius: radius as f32 })
}
