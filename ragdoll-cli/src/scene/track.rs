//! A keyframed pose: interpolated linearly between keys, and held after the last.

use glam::{DQuat, DVec3};

/// Times this close, in seconds, count as equal. Over a shorter tick, the scenery's velocity would
/// be mostly rounding error.
pub const INSTANT: f64 = 4e-5;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Waypoint {
    pub at: f64,
    pub position: DVec3,
    pub rotation: DQuat,
}

/// Keys in order of time, the first at 0. Two keys at the same time make a jump.
pub struct Track(pub Vec<Waypoint>);

impl Track {
    pub fn moves(&self) -> bool {
        let first = &self.0[0];
        self.0.iter().any(|key| (key.position, key.rotation) != (first.position, first.rotation))
    }

    /// The pose at `time`, after any jump at that time.
    pub fn at(&self, time: f64) -> Waypoint {
        let passed = self.0.partition_point(|key| key.at <= time + INSTANT);
        let from = self.0[passed - 1];
        match self.0.get(passed) {
            Some(to) if from.at < time - INSTANT => from.toward(to, time),
            _ => from,
        }
    }

    /// The pose at `time`, before any jump at that time.
    pub fn arriving(&self, time: f64) -> Waypoint {
        let next = self.0.get(self.0.partition_point(|key| key.at < time - INSTANT));
        next.filter(|key| key.at <= time + INSTANT).copied().unwrap_or_else(|| self.at(time))
    }
}

impl Waypoint {
    /// The axis and the angle, in radians, of the shortest rotation to `other`.
    pub fn turn_to(&self, other: &Self) -> (DVec3, f64) {
        let turn = other.rotation * self.rotation.conjugate();
        let turn = if turn.w < 0.0 { -turn } else { turn };
        (turn.xyz().normalize_or_zero(), 2.0 * libm::atan2(turn.xyz().length(), turn.w))
    }

    fn toward(&self, to: &Self, at: f64) -> Self {
        let share = (at - self.at) / (to.at - self.at);
        let position = self.position + (to.position - self.position) * share;
        if self.rotation == to.rotation {
            return Self { at, position, ..*self };
        }
        let (axis, angle) = self.turn_to(to);
        Self { at, position, rotation: about(axis, angle * share) * self.rotation }
    }
}

/// A rotation by `angle` radians, with the same bits in every build.
pub fn about(axis: DVec3, angle: f64) -> DQuat {
    let (sin, cos) = libm::sincos(0.5 * angle);
    DQuat::from_vec4((axis * sin).extend(cos))
}
