//! The convex pieces that every geometry is decomposed into, and distances to them.

use crate::placement::Frame;
use glam::{DVec3, Vec3};

#[derive(Clone, Copy)]
pub(crate) enum Convex {
    Plane { normal: DVec3, offset: f64 },
    Triangle([DVec3; 3]),
    Cuboid { frame: Frame, half: DVec3 },
    Capsule { from: DVec3, to: DVec3, radius: f64 },
}

/// Receives the pieces of a geometry.
pub(crate) trait Visitor {
    fn piece(&mut self, convex: &Convex);

    /// Offers a whole solid hull at `frame`. Returns true if the visitor took the hull, and false
    /// to be given only the nearby `triangles`, as pieces.
    fn try_take_hull(&mut self, _frame: &Frame, _triangles: &[[Vec3; 3]]) -> bool {
        false
    }
}

impl<F: FnMut(&Convex)> Visitor for F {
    #[inline(always)]
    fn piece(&mut self, convex: &Convex) {
        self(convex);
    }
}

/// A point's signed distance from a surface, negative inside a solid, and the unit normal there.
#[derive(Clone, Copy)]
pub(super) struct Gap {
    pub distance: f64,
    pub normal: DVec3,
}

impl Gap {
    fn along(offset: DVec3, otherwise: DVec3) -> Self {
        let distance = offset.length();
        Self { distance, normal: if distance > 1e-12 { offset / distance } else { otherwise } }
    }
}

impl Convex {
    /// The gap from the nearest point of the piece to `point`.
    pub(super) fn gap(&self, point: DVec3) -> Gap {
        match *self {
            Self::Plane { normal, offset } => Gap { distance: normal.dot(point) - offset, normal },
            Self::Capsule { from, to, radius } => {
                let gap = Gap::along(from_segment(from, to, point), DVec3::Y);
                Gap { distance: gap.distance - radius, ..gap }
            }
            Self::Cuboid { frame, half } => {
                let local = frame.axes.transpose() * (point - frame.origin);
                let beyond = local.abs() - half;
                let axis = beyond.max_position();
                let normal = frame.axes.col(axis) * local[axis].signum();
                if beyond[axis] <= 0.0 {
                    return Gap { distance: beyond[axis], normal };
                }
                Gap::along(frame.axes * (local - local.clamp(-half, half)), normal)
            }
            Self::Triangle(corners @ [a, b, c]) => {
                let normal = front(corners);
                let passed = [(a, b), (b, c), (c, a)]
                    .into_iter()
                    .filter(|&(from, to)| (to - from).cross(point - from).dot(normal) < 0.0)
                    .map(|(from, to)| from_segment(from, to, point))
                    .min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
                let height = normal.dot(point - a);
                let over_face = Gap { distance: height.abs(), normal: normal * height.signum() };
                passed.map_or(over_face, |offset| Gap::along(offset, normal))
            }
        }
    }

    /// The gap from the plane of the face that a ray enters by. `point` is on the piece's surface.
    pub(super) fn face(&self, point: DVec3, direction: DVec3) -> Gap {
        match *self {
            Self::Triangle(corners) => {
                let normal = front(corners);
                let normal = normal * -normal.dot(direction).signum();
                Gap { distance: normal.dot(point - corners[0]), normal }
            }
            Self::Cuboid { frame, half } => {
                let faces = (0..3).map(|axis| {
                    let normal =
                        frame.axes.col(axis) * -frame.axes.col(axis).dot(direction).signum();
                    Gap { distance: normal.dot(point - frame.origin) - half[axis], normal }
                });
                let wait = |face: &Gap| face.distance / -face.normal.dot(direction);
                faces
                    .filter(|face| face.normal.dot(direction) < -1e-6)
                    .max_by(|a, b| wait(a).total_cmp(&wait(b)))
                    .unwrap_or_else(|| self.gap(point))
            }
            _ => self.gap(point),
        }
    }

    /// The support point: the furthest along the unit vector `toward`. A plane has none.
    pub(super) fn support(&self, toward: DVec3) -> Option<DVec3> {
        let higher = |a: DVec3, b: DVec3| if a.dot(toward) >= b.dot(toward) { a } else { b };
        match *self {
            Self::Plane { .. } => None,
            Self::Triangle([a, b, c]) => Some(higher(higher(a, b), c)),
            Self::Cuboid { frame, half } => {
                Some(frame.point(half * (frame.axes.transpose() * toward).signum()))
            }
            Self::Capsule { from, to, radius } => Some(higher(from, to) + toward * radius),
        }
    }
}

/// The unit normal on the side from which the corners run anticlockwise.
pub(crate) fn front([a, b, c]: [DVec3; 3]) -> DVec3 {
    (b - a).cross(c - a).normalize_or(DVec3::Y)
}

/// The vector from the nearest point of a segment to `point`.
pub(crate) fn from_segment(from: DVec3, to: DVec3, point: DVec3) -> DVec3 {
    let (along, offset) = (to - from, point - from);
    offset - along * (offset.dot(along) / along.length_squared().max(1e-300)).clamp(0.0, 1.0)
}

/// Whether a triangle is over a tenth of a micrometre wide, and so has a normal.
pub(crate) fn has_area(triangle: &[Vec3; 3]) -> bool {
    let [a, b, c] = triangle.map(|corner| corner.as_dvec3());
    let longest = a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a));
    (b - a).cross(c - a).length_squared() > 1e-14 * longest
}
