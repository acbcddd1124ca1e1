//! What is the same for every figure in one step.

use crate::scenery::{Change, Checked, Water};
use crate::solver::STEP;
use glam::Vec3;

#[derive(Clone, Copy)]
pub(crate) struct Environment<'a> {
    /// In m/s².
    pub gravity: Vec3,
    /// In 1/s.
    pub drag: f32,
    /// The least closing speed that counts as an impact, in m/s.
    pub impact_speed: f32,
    pub scenery: &'a Checked<'a>,
    /// The changes to the scenery that no step has seen yet.
    pub changes: &'a [Change],
    pub waters: &'a [Water],
    /// The step's length, and its end relative to the host's time, in seconds.
    pub duration: f64,
    pub end: f64,
    /// The host's last `dt`, in seconds, and whether this is the first step of the host's call.
    pub tick: f32,
    pub is_first: bool,
}

impl Environment<'_> {
    /// When pushes can next change a prop's motion, in seconds from the host's time. Until then,
    /// the prop keeps the motion that this call's pushes give it.
    pub fn next_push(&self) -> f64 {
        self.end.max(0.0) + f64::from(self.tick).clamp(STEP, 4.0 * STEP)
    }

    /// When the step starts, in seconds from the host's time.
    pub fn start(&self) -> f64 {
        self.end - self.duration
    }
}
