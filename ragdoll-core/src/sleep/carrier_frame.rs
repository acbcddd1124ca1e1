//! A moving object with settled ragdolls on it, and whether friction still holds them.

use crate::handle::ObjectId;
use crate::math;
use crate::save::plain;
use crate::scenery::{Bounds, Motion};
use glam::{DVec3, Quat, Vec3};

/// Acceleration is smoothed over this long, in seconds, so that a host's uneven ticks wake no one.
const SMOOTHING: f32 = 0.06;
/// The lower bound on a rider's normal acceleration, in m/s².
const LEAST_PRESSING: f32 = 0.01;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct CarrierFrame {
    /// [`ObjectId::NONE`] if no one rides it.
    pub object: ObjectId,
    /// The object's motion at the host's time.
    pub now: Motion,
    /// The object's velocity and spin, lagging by [`SMOOTHING`].
    lagging: [Vec3; 2],
    /// The distance from the object's origin to its farthest rider's root, in metres.
    pub radius: f32,
}

plain!(CarrierFrame { object, now, lagging, radius });

/// The apparent gravity and rotation that riders feel, in their carrier's frame.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sway {
    /// Gravity less the acceleration of the carrier's origin, in m/s².
    pull: Vec3,
    /// Angular velocity in rad/s, and angular acceleration in rad/s².
    spin: Vec3,
    spin_up: Vec3,
}

/// A bound: no rider of a carrier frame can slip while its apparent gravity stays within `margin`,
/// in m/s², of that under `sway`. It saves testing every rider on every frame, and never changes
/// who wakes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Assurance {
    pub sway: Sway,
    pub margin: f32,
}

/// How a settled ragdoll sits on a carrier frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Seat {
    pub frame: usize,
    /// The ragdoll's root, and its support's normal, in the object's frame.
    pub root: DVec3,
    pub normal: Vec3,
    /// The corners of the ragdoll's bounding box in that frame, relative to its root.
    pub low: Vec3,
    pub high: Vec3,
    /// The object's rotation at the time for which the figure's rotations are stored.
    pub rotation: Quat,
    pub friction: f32,
    /// The [`Sway::demand`] that wakes the ragdoll.
    pub limit: f32,
}

plain!(Seat { frame, root, normal, low, high, rotation, friction, limit });

impl CarrierFrame {
    pub fn new(object: ObjectId, now: Motion) -> Self {
        Self { object, now, lagging: [now.velocity, now.spin], radius: 0.0 }
    }

    /// The frame `dt` seconds later, when the object's motion is `now`.
    pub fn moved(&self, now: Motion, dt: f32) -> Self {
        let share = dt / (SMOOTHING + dt);
        let lagging =
            [self.lagging[0].lerp(now.velocity, share), self.lagging[1].lerp(now.spin, share)];
        Self { now, lagging, ..*self }
    }

    pub fn sway(&self, gravity: Vec3) -> Sway {
        let Motion { rotation, velocity, spin, .. } = self.now;
        let inward = |v: Vec3| math::rotate(rotation.conjugate(), v);
        Sway {
            pull: inward(gravity - (velocity - self.lagging[0]) / SMOOTHING),
            spin: inward(spin),
            spin_up: inward((spin - self.lagging[1]) / SMOOTHING),
        }
    }

    /// How far a rider's root can be from the object's origin, with a margin for a step's travel
    /// either way.
    pub fn reach(&self) -> f32 {
        self.radius + 0.15 * self.now.velocity.abs().element_sum()
    }

    /// Whether a rider's root may be within `margin` of `bounds`.
    pub fn is_near(&self, bounds: &Bounds, margin: f32) -> bool {
        self.object != ObjectId::NONE
            && Bounds::around(self.now.position, self.reach() + margin).overlaps(bounds)
    }
}

impl Sway {
    /// A rider's apparent gravity along its support, and into it, in m/s².
    fn forces(&self, seat: &Seat) -> (f32, f32) {
        let arm = seat.root.as_vec3();
        let felt = self.pull - self.spin_up.cross(arm) - self.spin.cross(self.spin.cross(arm));
        let pressing = -felt.dot(seat.normal);
        ((felt + seat.normal * pressing).length(), pressing)
    }

    /// The friction coefficient that a rider needs.
    pub fn demand(&self, seat: &Seat) -> f32 {
        let (sliding, pressing) = self.forces(seat);
        (sliding + (-pressing).max(0.0)) / pressing.max(LEAST_PRESSING)
    }

    /// A change in a rider's apparent gravity, in m/s², too small to take its demand to its limit.
    pub fn margin(&self, seat: &Seat) -> f32 {
        let (sliding, pressing) = self.forces(seat);
        let spare = (seat.limit * pressing - sliding) / (1.0 + seat.limit);
        0.9 * spare.min(pressing) - LEAST_PRESSING
    }
}

impl Assurance {
    /// Whether the bound holds under `sway`, for riders within `radius` of the carrier's origin.
    pub fn covers(&self, sway: &Sway, radius: f32) -> bool {
        let (then, now) = (&self.sway, sway);
        let whirl = then.spin.distance(now.spin) * (then.spin.length() + now.spin.length());
        then.pull.distance(now.pull) + radius * (then.spin_up.distance(now.spin_up) + whirl)
            < self.margin
    }
}
