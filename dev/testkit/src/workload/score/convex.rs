//! Exact overlap between capsules, boxes and triangles.
//!
//! Each is a core grown by a radius. Cores that cross are measured by separating axes, and cores that
//! are apart by their nearest features (Ericson, *Real-Time Collision Detection*, chapter 5).

use glam::{DAffine3, DMat3, DVec3};

pub(super) type Segment = [DVec3; 2];

#[derive(Clone, Copy, Debug)]
pub(super) enum Convex {
    Capsule { ends: Segment, radius: f64 },
    Cuboid { centre: DVec3, axes: DMat3, half: DVec3 },
    Triangle([DVec3; 3]),
}

impl Convex {
    pub fn moved(&self, by: &DAffine3) -> Self {
        let point = |at| by.transform_point3(at);
        match *self {
            Self::Capsule { ends, radius } => Self::Capsule { ends: ends.map(point), radius },
            Self::Cuboid { centre, axes, half } => {
                Self::Cuboid { centre: point(centre), axes: by.matrix3 * axes, half }
            }
            Self::Triangle(corners) => Self::Triangle(corners.map(point)),
        }
    }

    pub fn radius(&self) -> f64 {
        if let Self::Capsule { radius, .. } = *self { radius } else { 0.0 }
    }

    /// The least and the most that it reaches along the unit `axis`.
    pub fn span(&self, axis: DVec3) -> (f64, f64) {
        match *self {
            Self::Capsule { ends: [a, b], radius } => {
                let (a, b) = (a.dot(axis), b.dot(axis));
                (a.min(b) - radius, a.max(b) + radius)
            }
            Self::Cuboid { centre, axes, half } => {
                let reach = (axes.transpose() * axis).abs().dot(half);
                (centre.dot(axis) - reach, centre.dot(axis) + reach)
            }
            Self::Triangle([a, b, c]) => {
                let along = DVec3::new(a.dot(axis), b.dot(axis), c.dot(axis));
                (along.min_element(), along.max_element())
            }
        }
    }

    pub fn extent(&self) -> Extent {
        let (x, y, z) = (self.span(DVec3::X), self.span(DVec3::Y), self.span(DVec3::Z));
        Extent { min: DVec3::new(x.0, y.0, z.0), max: DVec3::new(x.1, y.1, z.1) }
    }

    /// Visits the edges of its core.
    pub fn each_edge(&self, mut visit: impl FnMut(Segment)) {
        match *self {
            Self::Capsule { ends, .. } => visit(ends),
            Self::Triangle([a, b, c]) => [[a, b], [b, c], [c, a]].into_iter().for_each(visit),
            Self::Cuboid { centre, axes, half } => {
                for axis in 0..3 {
                    let [along, u, v] =
                        [0, 1, 2].map(|n| (axis + n) % 3).map(|n| axes.col(n) * half[n]);
                    for middle in [u + v, u - v, v - u, -u - v] {
                        visit([centre + middle - along, centre + middle + along]);
                    }
                }
            }
        }
    }

    /// The length of the shortest move that parts the two; zero if they are apart.
    pub fn overlap(&self, other: &Self) -> f64 {
        let radii = self.radius() + other.radius();
        let apart = match (self, other) {
            (Self::Capsule { ends: a, .. }, Self::Capsule { ends: b, .. }) => between(*a, *b),
            _ => match self.least_overlap_on_axes(other) {
                overlap if overlap <= 0.0 || overlap > radii => return overlap.max(0.0),
                _ => match (self, other) {
                    (Self::Capsule { ends, .. }, core) | (core, Self::Capsule { ends, .. }) => {
                        core.distance_to_segment(*ends)
                    }
                    _ => 0.0,
                },
            },
        };
        (radii - apart).max(0.0)
    }

    /// From `point` to its core.
    pub fn distance(&self, point: DVec3) -> f64 {
        match *self {
            Self::Capsule { ends, .. } => to_segment(point, ends),
            Self::Cuboid { centre, axes, half } => {
                ((axes.transpose() * (point - centre)).abs() - half).max(DVec3::ZERO).length()
            }
            Self::Triangle([a, b, c]) => {
                let normal = (b - a).cross(c - a);
                let edges = [[a, b], [b, c], [c, a]];
                if edges.iter().all(|&[p, q]| (q - p).cross(point - p).dot(normal) >= 0.0) {
                    return (point - a).dot(normal).abs() / normal.length();
                }
                edges.iter().map(|&edge| to_segment(point, edge)).fold(f64::INFINITY, f64::min)
            }
        }
    }

    /// For a segment that does not cross the core.
    fn distance_to_segment(&self, ends: Segment) -> f64 {
        let mut nearest = self.distance(ends[0]).min(self.distance(ends[1]));
        self.each_edge(|edge| nearest = nearest.min(between(edge, ends)));
        nearest
    }

    /// Returns early, with zero or less, on an axis that parts them.
    fn least_overlap_on_axes(&self, other: &Self) -> f64 {
        let ((faces, edges), (other_faces, other_edges)) = (self.directions(), other.directions());
        let crosses = edges.iter().flat_map(|a| other_edges.iter().map(|b| a.cross(*b)));
        let mut least = f64::INFINITY;
        for axis in faces.into_iter().chain(other_faces).chain(crosses) {
            if axis.length_squared() > 1e-24 {
                let axis = axis.normalize();
                let (a, b) = (self.span(axis), other.span(axis));
                least = least.min(a.1 - b.0).min(b.1 - a.0);
                if least <= 0.0 {
                    break;
                }
            }
        }
        least
    }

    /// Face normals and edge directions, padded with zeros.
    fn directions(&self) -> ([DVec3; 3], [DVec3; 3]) {
        let one = |direction| [direction, DVec3::ZERO, DVec3::ZERO];
        match *self {
            Self::Capsule { ends: [a, b], .. } => ([DVec3::ZERO; 3], one(b - a)),
            Self::Cuboid { axes: DMat3 { x_axis, y_axis, z_axis }, .. } => {
                ([x_axis, y_axis, z_axis], [x_axis, y_axis, z_axis])
            }
            Self::Triangle([a, b, c]) => (one((b - a).cross(c - a)), [b - a, c - b, a - c]),
        }
    }
}

/// A box along the world's axes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Extent {
    pub min: DVec3,
    pub max: DVec3,
}

impl Extent {
    pub fn meets(&self, other: &Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }
}

fn to_segment(point: DVec3, [from, to]: Segment) -> f64 {
    let along = to - from;
    let share = (point - from).dot(along) / along.length_squared().max(1e-30);
    point.distance(from + along * share.clamp(0.0, 1.0))
}

/// The distance between two segments.
fn between(a: Segment, b: Segment) -> f64 {
    let (u, v, offset) = (a[1] - a[0], b[1] - b[0], b[0] - a[0]);
    let normal = u.cross(v);
    let on_a = offset.cross(v).dot(normal) / normal.length_squared().max(1e-30);
    let first_guess = a[0] + u * on_a.clamp(0.0, 1.0);
    let on_b = (first_guess - b[0]).dot(v) / v.length_squared().max(1e-30);
    to_segment(b[0] + v * on_b.clamp(0.0, 1.0), a)
}
