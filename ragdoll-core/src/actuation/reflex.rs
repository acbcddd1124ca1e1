//! When a falling body braces itself, and when it goes slack.

use crate::save::plain;

/// The times to brace fully, and to go slack, in seconds.
const ONSET: f32 = 0.08;
const RELEASE: f32 = 1.0;
/// A body is down once its trunk has been slower than this, in m/s, for this long, in seconds.
const SLOW: f32 = 0.6;
const DOWN_TIME: f32 = 0.3;
/// A body that has gone slack braces again at this speed, in m/s.
const ALARMING: f32 = 2.5;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Reflex {
    /// How far the reflex has taken over the motors, 0 to 1.
    pub level: f32,
    /// How long the body has been down, in seconds.
    down_for: f32,
}

plain!(Reflex { level in 0.0..=1.0, down_for });

impl Reflex {
    pub fn is_at_work(&self) -> bool {
        self.level > 0.0
    }

    pub fn is_down(&self) -> bool {
        self.down_for >= DOWN_TIME
    }

    /// Starts a new fall at full level, since the motors are already active.
    pub fn alarm(&mut self) {
        *self = Self { level: 1.0, down_for: 0.0 };
    }

    /// Advances the reflex by `time`, with the trunk at `speed`. A body that is not `free` to brace
    /// goes slack. `landed` is `None` if nothing supports the body, or else whether a part other
    /// than a leg touches.
    pub fn advance(&mut self, speed: f32, landed: Option<bool>, free: bool, time: f32) {
        if speed > ALARMING {
            self.down_for = 0.0;
        } else if let Some(landed) = landed.filter(|_| speed < SLOW) {
            // On its feet alone, the body may be only starting to topple.
            self.down_for = (self.down_for + time * if landed { 1.0 } else { 0.15 }).min(1.0);
        }
        let change = if free && self.down_for < DOWN_TIME { 1.0 / ONSET } else { -1.0 / RELEASE };
        self.level = (self.level + change * time).clamp(0.0, 1.0);
    }
}
