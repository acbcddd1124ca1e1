//! Scenery that moves or changes.

use crate::handle::ObjectId;
use crate::math;
use glam::{DVec3, Quat, Vec3};

/// An object can be farther on than its velocity says: by a tick of the host's physics, in seconds; by
/// speeding up and slowing down between two frames, in m/s²; and by a correction of its place, in metres.
const LONGEST_TICK: f32 = 0.1;
const HARDEST_START: f32 = 2.0;
const LEAST_JUMP: f32 = 0.1;

/// A box along the world's axes, in metres.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bounds {
    /// Its lowest corner, in metres.
    pub min: DVec3,
    /// Its highest corner, in metres.
    pub max: DVec3,
}

impl Bounds {
    /// Whether the two boxes share a point.
    pub fn overlaps(&self, other: &Self) -> bool {
        (self.min.cmple(other.max) & self.max.cmpge(other.min)).all()
    }

    pub(crate) fn union(&self, other: &Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub(crate) fn around(centre: DVec3, radius: f32) -> Self {
        Self { min: centre - f64::from(radius), max: centre + f64::from(radius) }
    }
}

/// Where an object is now, and how it moved over the host's last tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Motion {
    /// Of its origin, in world space, in metres.
    pub position: DVec3,
    /// About its origin.
    pub rotation: Quat,
    /// Of its origin, in m/s.
    pub velocity: Vec3,
    /// About its origin, in world space, in rad/s.
    pub spin: Vec3,
}

impl Motion {
    /// A motion from its fields: metres, m/s and rad/s.
    pub fn new(position: DVec3, rotation: Quat, velocity: Vec3, spin: Vec3) -> Self {
        Self { position, rotation, velocity, spin }
    }

    pub(crate) fn is_moving(&self) -> bool {
        self.velocity != Vec3::ZERO || self.spin != Vec3::ZERO
    }

    /// The same object `time` seconds later, or earlier, at these velocities.
    pub(crate) fn after(&self, time: f64) -> Self {
        let turn = math::from_scaled_axis(self.spin * time as f32);
        let position = self.position + self.velocity.as_dvec3() * time;
        Self { position, rotation: math::compose(turn, self.rotation), ..*self }
    }

    /// Whether it has been put here, and has not come by its velocity, from where it `was` this `time` ago.
    /// Its points within `arm` of its origin count.
    pub(crate) fn has_jumped(&self, was: &Self, time: f32, arm: f32) -> bool {
        let speed = |it: &Self| it.velocity.length() + it.spin.length() * arm;
        let turn = 2.0 * math::compose(self.rotation, was.rotation.conjugate()).xyz().length();
        let fastest = speed(self).max(speed(was)) + HARDEST_START * time;
        self.position.distance(was.position) as f32 + turn * arm
            > fastest * (time + LONGEST_TICK) + LEAST_JUMP
    }

    pub(crate) fn velocity_at(&self, point: DVec3) -> Vec3 {
        self.velocity + self.spin.cross((point - self.position).as_vec3())
    }

    /// A point in world space, in the object's frame.
    pub(crate) fn to_local(self, point: DVec3) -> DVec3 {
        self.rotation.as_dquat().normalize().conjugate() * (point - self.position)
    }

    /// The reverse of [`Motion::to_local`].
    pub(crate) fn to_world(self, local: DVec3) -> DVec3 {
        self.position + self.rotation.as_dquat().normalize() * local
    }
}

/// An object that has moved, appeared, gone or been altered.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Change {
    /// Its [`Surface::object`](super::Surface::object), if it has one.
    pub object: ObjectId,
    /// Holds it as it was and as it is. If it is moving, it also holds where it will be one
    /// [`STEP`](crate::STEP) from now. It may be infinite. A jump may be two changes, one at each end.
    pub bounds: Bounds,
}

impl Change {
    /// A change from its fields.
    pub fn new(object: ObjectId, bounds: Bounds) -> Self {
        Self { object, bounds }
    }
}
