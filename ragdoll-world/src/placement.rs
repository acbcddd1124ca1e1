//! A geometry's position and rotation.

use crate::digest::Digest;
use glam::{DMat3, DQuat, DVec3, Quat};
use ragdoll_core::__private::ensure;
use ragdoll_core::Result;
use ragdoll_core::limits::MAX_COORDINATE;

/// A rotation about a geometry's own origin, followed by a translation. parry's `Pose` converts
/// [`Into`] a placement.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Placement {
    /// Where the geometry's origin goes, in metres or the [world's](crate::World::new) own space.
    pub position: DVec3,
    /// The rotation, as a quaternion of about unit length.
    pub rotation: Quat,
}

impl Placement {
    /// At the origin, not turned.
    pub const IDENTITY: Self = Self::at(DVec3::ZERO);

    /// At `position`, in metres, not turned.
    pub const fn at(position: DVec3) -> Self {
        Self::new(position, Quat::IDENTITY)
    }

    /// At `position`, in metres, turned by `rotation`.
    pub const fn new(position: DVec3, rotation: Quat) -> Self {
        Self { position, rotation }
    }
}

/// A validated placement, in f64. glam's f64 types are scalar code, so this is the same in every
/// build.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    pub origin: DVec3,
    pub rotation: DQuat,
    pub axes: DMat3,
    /// Whether `axes` is not the identity. Most level meshes are unrotated, and skip the rotation.
    pub turned: bool,
}

impl Frame {
    /// `name` leads the message of an error.
    pub fn new(placement: Placement, name: std::fmt::Arguments<'_>) -> Result<Self> {
        let Placement { position, rotation } = placement;
        ensure!(
            position.abs().cmple(DVec3::splat(MAX_COORDINATE)).all(),
            "{name}: `position` is {position}; it must be finite and within {MAX_COORDINATE:e} m"
        );
        ensure!(
            (0.9..1.1).contains(&rotation.as_dquat().length_squared()),
            "{name}: `rotation` is {rotation}; it must be a unit quaternion"
        );
        Ok(Self::from_parts(position, rotation.as_dquat().normalize()))
    }

    /// `rotation` is of unit length.
    pub fn from_parts(origin: DVec3, rotation: DQuat) -> Self {
        let axes = DMat3::from_quat(rotation);
        Self { origin, rotation, axes, turned: axes != DMat3::IDENTITY }
    }

    /// Transforms `child` from this frame to this frame's parent.
    pub fn place(&self, child: &Self) -> Self {
        let origin = self.point(child.origin);
        if self.turned {
            Self::from_parts(origin, self.rotation * child.rotation)
        } else {
            Self { origin, ..*child }
        }
    }

    pub fn coincides(&self, other: &Self) -> bool {
        (self.origin, self.axes) == (other.origin, other.axes)
    }

    /// The same frame, measured from `point`.
    pub fn seen_from(&self, point: DVec3) -> Self {
        Self { origin: self.origin - point, ..*self }
    }

    #[inline]
    pub fn point(&self, local: DVec3) -> DVec3 {
        self.origin + if self.turned { self.axes * local } else { local }
    }

    /// Transforms a box from this frame, and returns its axis-aligned bounds in the parent.
    pub fn bounds(&self, [low, high]: [DVec3; 2]) -> [DVec3; 2] {
        let (centre, half) = (self.point((low + high) * 0.5), self.axes.abs() * (high - low) * 0.5);
        [centre - half, centre + half]
    }

    pub fn digest(&self, digest: Digest) -> Digest {
        digest.floats(self.origin.to_array()).floats(self.rotation.to_array())
    }
}
