//! Poses in which a rig lies on level ground.

use crate::math;
use glam::{Quat, Vec3};

/// A figure at rest on a floor at y = 0, lying along X.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sprawl {
    pub rotations: Vec<Quat>,
    /// The height of the root's origin, in metres.
    pub height: f32,
    /// How far the figure reaches from the root's origin along X, in metres.
    pub half_length: f32,
}

#[derive(Clone, Debug)]
pub(crate) struct Sprawls {
    /// The directions in which the rig is longest and thinnest, in its root's frame.
    pub long: Vec3,
    pub thin: Vec3,
    /// Lying with `thin` up; lying with `thin` down; and, for an upright rig, slumped in a narrow
    /// space.
    pub poses: Vec<Sprawl>,
}

impl Sprawls {
    /// The index of the slumped pose, which takes the least floor, if the rig has one.
    pub fn huddle(&self) -> Option<usize> {
        (self.poses.len() > 2).then_some(2)
    }

    /// The pose that a figure would fall into, and the direction that it would lie along, from its
    /// `root`'s rotation and its `velocity`.
    pub fn choose(&self, root: Quat, velocity: Vec3, up: Vec3) -> (usize, Vec3) {
        let (long, thin) = (math::rotate(root, self.long), math::rotate(root, self.thin));
        let level = |v: Vec3| (v - up * v.dot(up)).try_normalize();
        let on_end = long.dot(up);
        let (heading, thin_up) = if on_end.abs() < 0.7 {
            (level(long), thin.dot(up))
        } else {
            let toppling = level(velocity).or(level(-thin));
            (toppling.map(|way| way * on_end.signum()), toppling.map_or(1.0, |way| -thin.dot(way)))
        };
        (usize::from(thin_up < 0.0), heading.unwrap_or_else(|| up.any_orthonormal_vector()))
    }
}
