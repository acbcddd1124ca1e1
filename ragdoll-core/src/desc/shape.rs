//! The solids that parts are made of.

use glam::{Quat, Vec3};

/// A solid in its part's frame, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// Every point within `radius` of a segment. A ball if its ends are the same.
    Capsule {
        /// One end of the segment, in metres.
        from: Vec3,
        /// The other end, in metres.
        to: Vec3,
        /// Half its thickness, in metres.
        radius: f32,
    },
    /// A box.
    Box {
        /// Its full size along its own axes, in metres.
        size: Vec3,
        /// Its centre, in metres.
        position: Vec3,
        /// Its rotation about that centre.
        rotation: Quat,
    },
}

impl Shape {
    /// With every length multiplied by `factor`.
    pub(crate) fn scaled(self, factor: f32) -> Self {
        match self {
            Self::Capsule { from, to, radius } => {
                Self::Capsule { from: from * factor, to: to * factor, radius: radius * factor }
            }
            Self::Box { size, position, rotation } => {
                Self::Box { size: size * factor, position: position * factor, rotation }
            }
        }
    }

    pub(crate) fn centre(&self) -> Vec3 {
        match *self {
            Self::Capsule { from, to, .. } => (from + to) * 0.5,
            Self::Box { position, .. } => position,
        }
    }

    /// The distance from its part's origin to the solid's farthest point, or a little more.
    pub(crate) fn reach(&self) -> f32 {
        match *self {
            Self::Capsule { from, to, radius } => from.length().max(to.length()) + radius,
            Self::Box { size, position, .. } => position.length() + 0.5 * size.length(),
        }
    }

    pub(crate) fn volume(&self) -> f32 {
        match *self {
            Self::Capsule { from, to, radius } => {
                std::f32::consts::PI * radius * radius * (from.distance(to) + radius * 4.0 / 3.0)
            }
            Self::Box { size, .. } => size.element_product(),
        }
    }

    /// The distance from the centre to the solid's farthest reach along the unit `direction`.
    pub(crate) fn half_extent(&self, direction: Vec3) -> f32 {
        match *self {
            Self::Capsule { from, to, radius } => (to - from).dot(direction).abs() * 0.5 + radius,
            Self::Box { size, rotation, .. } => {
                crate::math::rotate(rotation.conjugate(), direction).abs().dot(size) * 0.5
            }
        }
    }
}
