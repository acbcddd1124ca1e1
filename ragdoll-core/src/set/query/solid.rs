//! Exact distances and sweeps against one shape, in its part's frame.
//!
//! They are in `f64`, so that a grazing ray and a large ball lose nothing that an `f32` could show.

use crate::desc::Shape;
use glam::{DQuat, DVec3, Quat, Vec3};

/// Nearer than this to an edge or an axis, in metres, the direction from it is only rounding.
const HAIR: f64 = 1e-9;

/// A half line.
#[derive(Clone, Copy)]
pub(crate) struct Ray {
    pub origin: DVec3,
    /// Of unit length.
    pub direction: DVec3,
}

/// A rigid transform: a local frame's place in an outer frame.
#[derive(Clone, Copy)]
pub(crate) struct Placement {
    position: DVec3,
    pub rotation: DQuat,
}

impl Placement {
    pub fn new(position: Vec3, rotation: Quat) -> Self {
        Self { position: position.as_dvec3(), rotation: rotation.as_dquat().normalize() }
    }

    pub fn point_within(&self, point: DVec3) -> DVec3 {
        self.rotation.conjugate() * (point - self.position)
    }

    pub fn ray_within(&self, ray: Ray) -> Ray {
        let direction = self.rotation.conjugate() * ray.direction;
        Ray { origin: self.point_within(ray.origin), direction }
    }
}

/// How far `point` is outside the shape, negative inside, and the nearest surface's outward normal.
pub(crate) fn gap(shape: &Shape, point: DVec3) -> (f64, DVec3) {
    match *shape {
        Shape::Capsule { from, to, radius } => {
            let (axis, offset) = (to.as_dvec3() - from.as_dvec3(), point - from.as_dvec3());
            let (axis, length) = (axis.normalize_or(DVec3::Y), axis.length());
            let out = offset - axis * offset.dot(axis).clamp(0.0, length);
            let apart = out.length();
            let normal = if apart > HAIR { out / apart } else { axis.any_orthonormal_vector() };
            (apart - f64::from(radius), normal)
        }
        Shape::Box { size, position, rotation } => {
            let placement = Placement::new(position, rotation);
            let point = placement.point_within(point);
            let beyond = point.abs() - size.as_dvec3() * 0.5;
            let (gap, normal) = match beyond.max(DVec3::ZERO).normalize_and_length() {
                (normal, gap) if gap > HAIR => (gap, normal),
                _ => (beyond.max_element(), DVec3::AXES[beyond.max_position()]),
            };
            (gap, placement.rotation * (normal * point.signum()))
        }
    }
}

/// How far a ball goes along `ray` until it touches the shape: zero if it starts in touch, and
/// infinite if it never does.
pub(crate) fn sweep(shape: &Shape, ray: Ray, ball: f64) -> f64 {
    match *shape {
        Shape::Capsule { from, to, radius } => {
            enter_capsule(ray, from.as_dvec3(), to.as_dvec3(), f64::from(radius) + ball)
        }
        Shape::Box { size, position, rotation } => {
            let ray = Placement::new(position, rotation).ray_within(ray);
            let half = size.as_dvec3() * 0.5;
            let outer = enter_box(ray, half + ball);
            if ball == 0.0 || outer.is_infinite() {
                return outer;
            }
            // The Minkowski sum of the box and the ball is three longer boxes, and a capsule on
            // each edge.
            let faces = DVec3::AXES.map(|axis| enter_box(ray, half + axis * ball));
            let edges = box_edges(size)
                .map(|[from, to]| enter_capsule(ray, from.as_dvec3(), to.as_dvec3(), ball));
            edges.chain(faces).fold(f64::INFINITY, f64::min)
        }
    }
}

/// The ends of the twelve edges of a box about the origin.
pub(crate) fn box_edges(size: Vec3) -> impl Iterator<Item = [Vec3; 2]> {
    (0..3).flat_map(move |axis| {
        let [along, a, b] = [0, 1, 2].map(|next| Vec3::AXES[(axis + next) % 3] * size * 0.5);
        [a + b, a - b, b - a, -a - b].map(|middle| [middle - along, middle + along])
    })
}

/// When a point at `offset` that moves at `velocity` is first within `radius` of the origin.
pub(crate) fn enter_ball(offset: DVec3, velocity: DVec3, radius: f64) -> f64 {
    if offset.length_squared() <= radius * radius {
        return 0.0;
    }
    let closing = -offset.dot(velocity);
    if closing <= 0.0 {
        return f64::INFINITY;
    }
    // Working back from the closest approach stays precise for a distant origin.
    let speed_squared = velocity.length_squared();
    let closest = closing / speed_squared;
    let spare = radius * radius - (offset + velocity * closest).length_squared();
    if spare >= 0.0 { (closest - (spare / speed_squared).sqrt()).max(0.0) } else { f64::INFINITY }
}

fn enter_capsule(ray: Ray, from: DVec3, to: DVec3, radius: f64) -> f64 {
    let (axis, length) = (to - from).normalize_and_length();
    let across = |v: DVec3| v.reject_from_normalized(axis);
    let offset = ray.origin - from;
    let side = enter_ball(across(offset), across(ray.direction), radius);
    if side.is_infinite() || (0.0..=length).contains(&(offset + ray.direction * side).dot(axis)) {
        return side;
    }
    let [first, second] = [from, to].map(|end| enter_ball(ray.origin - end, ray.direction, radius));
    first.min(second)
}

fn enter_box(ray: Ray, half: DVec3) -> f64 {
    let (mut enter, mut leave) = (0.0, f64::INFINITY);
    for axis in 0..3 {
        let (start, speed) = (ray.origin[axis], ray.direction[axis]);
        if speed != 0.0 {
            let far_side = half[axis].copysign(speed);
            enter = ((-far_side - start) / speed).max(enter);
            leave = ((far_side - start) / speed).min(leave);
        } else if start.abs() > half[axis] {
            return f64::INFINITY;
        }
    }
    if enter <= leave { enter } else { f64::INFINITY }
}
