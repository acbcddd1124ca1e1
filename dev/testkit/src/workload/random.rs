//! Random numbers that are the same in every build, and easy to repeat in any language.

use glam::{Quat, Vec3};
use std::f32::consts::TAU;

/// A linear congruential generator, holding its state.
#[derive(Clone, Debug)]
pub struct Random(pub u32);

impl Default for Random {
    /// The sequence that the standard scenes use.
    fn default() -> Self {
        Self(12345)
    }
}

impl Random {
    /// From 0 up to 1.
    pub fn unit(&mut self) -> f32 {
        self.0 = self.0.wrapping_mul(1664525).wrapping_add(1013904223);
        (self.0 >> 8) as f32 / (1 << 24) as f32
    }

    /// From `low` up to `high`.
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.unit()
    }

    /// X, then Y, then Z, each within `reach` of zero.
    pub fn vector(&mut self, reach: f32) -> Vec3 {
        Vec3::from_array([(); 3].map(|()| self.between(-reach, reach)))
    }

    /// Any rotation, all equally likely (Shoemake, *Uniform Random Rotations*, 1992).
    pub fn attitude(&mut self) -> Quat {
        let share = self.unit();
        let [(x, y), (z, w)] = [share, 1.0 - share].map(|square| {
            let (sin, cos) = libm::sincosf(TAU * self.unit());
            (sin * square.sqrt(), cos * square.sqrt())
        });
        Quat::from_xyzw(x, y, z, w)
    }
}
