//! A point that the host moves frame by frame, and that the solver needs at other times.

use crate::limits::MAX_POSE_SPEED;
use crate::math;
use crate::save::plain;
use glam::{DVec3, Quat, Vec3};

/// If a point is set less often than this, in seconds, and not on every frame, it is not
/// extrapolated.
const LONGEST_INTERVAL: f32 = 0.15;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Track {
    /// The latest position that the host gave, and the one before.
    pub position: DVec3,
    before: DVec3,
    /// In m/s.
    velocity: Vec3,
    /// Whether no time has passed since `position` was set.
    fresh: bool,
    /// The time since the tick that took up `position`, and how long it may be extrapolated, in
    /// seconds.
    since: f32,
    interval: f32,
}

plain!(Track { position, before, velocity, fresh, since, interval });

impl Track {
    pub fn at(position: DVec3) -> Self {
        Self { position, before: position, ..Self::default() }
    }

    /// Sets the position that the point will have after the host's next tick.
    pub fn set(&mut self, position: DVec3) {
        (self.position, self.fresh) = (position, true);
    }

    /// Advances by the host's `dt`. If the point has been set since the last tick, returns the time
    /// since it was set before.
    pub fn tick(&mut self, dt: f32) -> Option<f32> {
        self.since = (self.since + dt).min(1e3);
        if !std::mem::take(&mut self.fresh) {
            return None;
        }
        let interval = std::mem::take(&mut self.since).max(1e-5);
        self.interval =
            if interval <= LONGEST_INTERVAL.max(dt) { interval.min(LONGEST_INTERVAL) } else { 0.0 };
        let velocity = (self.position - self.before).as_vec3() / interval;
        self.velocity = if velocity.length() <= MAX_POSE_SPEED { velocity } else { Vec3::ZERO };
        self.before = self.position;
        Some(interval)
    }

    /// How far to extrapolate, in seconds, to reach `time` from the host's time. `None` if the host
    /// has stopped moving the point.
    pub fn lead(&self, time: f32) -> Option<f32> {
        (self.since < 0.99 * self.interval).then_some(self.since + time)
    }

    /// In m/s.
    pub fn velocity(&self) -> Vec3 {
        self.lead(0.0).map_or(Vec3::ZERO, |_| self.velocity)
    }

    /// The extrapolated position, `time` seconds from the host's time.
    pub fn after(&self, time: f32) -> DVec3 {
        self.position + (self.velocity * self.lead(time).unwrap_or(0.0)).as_dvec3()
    }

    pub fn transport(&mut self, moved: impl Fn(DVec3) -> DVec3, turn: Quat) {
        (self.position, self.before) = (moved(self.position), moved(self.before));
        self.velocity = math::rotate(turn, self.velocity);
    }
}
