//! What the game and the behaviours ask of the solver.

use crate::limits::MAX_SPEED;
use crate::save::plain;
use glam::Vec3;

#[derive(Clone, Copy, Default)]
pub(crate) struct Controls {
    /// The part that is held still.
    pub pinned: Option<usize>,
    /// A velocity that moves the figure without adding to its momentum, in m/s.
    pub drift: Vec3,
    /// Whether the drifting figure is being lifted over a kerb.
    pub climbing: bool,
    /// An acceleration in addition to gravity, in m/s².
    pub pull: Vec3,
    /// How strongly the knees are unlocked, and the legs propped up, on the left and right: 0 to 1.
    pub unlock: [f32; 2],
    pub resist: [f32; 2],
}

plain!(Controls { pinned, drift in ..=MAX_SPEED, climbing, pull, unlock, resist });
