//! Scenery that moves or changes.

use crate::handle::ObjectId;
use crate::math;
use glam::{DVec3, Quat, Vec3};

/// Allowances for an object that moves farther than its velocity predicts: a tick of the host's
/// physics, in seconds; acceleration between two frames, in m/s²; and a position correction, in
/// metres.
const LONGEST_TICK: f32 = 0.1;
const HARDEST_START: f32 = 2.0;
const LEAST_JUMP: f32 = 0.1;

/// An axis-aligned box in world space, in metres.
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
    /// The position of the object's origin, in world space, in metres.
    pub position: DVec3,
    /// The object's rotation about its origin.
    pub rotation: Quat,
    /// The velocity of the origin, in m/s.
    pub velocity: Vec3,
    /// The angular velocity, in world space, in rad/s.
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

    /// Whether the object has teleported: moved farther from where it `was`, `time` seconds ago,
    /// than its velocity explains. Rotation is measured at a distance `arm` from its origin.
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
    /// The object's [`Surface::object`](super::Surface::object), if it has one.
    pub object: ObjectId,
    /// Encloses the object before and after the change and, if it is moving, where it will be one
    /// [`STEP`](crate::STEP) from now. The box may be infinite. A teleport may be two changes, one
    /// at each end.
    pub bounds: Bounds,
}

impl Change {
    /// A change from its fields.
    pub fn new(object: ObjectId, bounds: Bounds) -> Self {
        Self { object, bounds }
    }
}
