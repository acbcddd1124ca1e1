//! What applies to a whole set, and what to one ragdoll.

use crate::error::{Result, ensure};
use crate::lanes::Simd;
use crate::scenery::Surface;
use glam::Vec3;

/// The length of the inner step, in seconds.
pub const STEP: f64 = 1.0 / 60.0;

/// What applies to every ragdoll in a set.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// In m/s², at most 1000; (0, -9.81, 0) by default.
    pub gravity: Vec3,
    /// Share of its speed that a body loses to the air per second, 0 to 100; 0.05 by default.
    pub drag: f32,
    /// Whether still bodies freeze; true by default.
    pub settle: bool,
    /// The most inner steps that one call takes, 1 to 600; 8 by default. Time beyond them is dropped,
    /// so that a hitch does not cause another.
    pub max_steps: u32,
    /// The instruction set. Every one gives the same bits.
    pub simd: Simd,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            gravity: Vec3::new(0.0, -9.81, 0.0),
            drag: 0.05,
            settle: true,
            max_steps: 8,
            simd: Simd::Auto,
        }
    }
}

impl Settings {
    pub(super) fn validate(&self) -> Result<()> {
        let Self { gravity, drag, max_steps, .. } = *self;
        ensure!(gravity.length() <= 1000.0, "`gravity` is {gravity}; it must be at most 1000 m/s²");
        ensure!((0.0..=100.0).contains(&drag), "`drag` is {drag}; it must be from 0 to 100");
        ensure!(
            (1..=600).contains(&max_steps),
            "`max_steps` is {max_steps}; it must be from 1 to 600"
        );
        Ok(())
    }
}

/// What applies to one ragdoll.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// Whether its parts stop each other, neighbours aside; true by default.
    pub self_collision: bool,
    /// The collision groups that stop it, as bits; [`Surface::SCENERY`] by default.
    pub stopped_by: u32,
}

impl Default for Options {
    fn default() -> Self {
        Self { self_collision: true, stopped_by: Surface::SCENERY }
    }
}
