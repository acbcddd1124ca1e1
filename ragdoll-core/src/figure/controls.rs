//! What the game and the behaviours ask of the solver.

use crate::limits::MAX_SPEED;
use crate::save::plain;
use glam::Vec3;

#[derive(Clone, Copy, Default)]
pub(crate) struct Controls {
    /// The part that is held still.
    pub pinned: Option<usize>,
    /// A velocity that moves the figure without being its own, in m/s.
    pub drift: Vec3,
    /// Whether that has it lifted over a kerb.
    pub climbing: bool,
    /// An acceleration beside gravity, in m/s².
    pub pull: Vec3,
    /// How strongly its knees are unlocked, and its legs propped up, on its left and on its right: 0 to 1.
    pub unlock: [f32; 2],
    pub prop: [f32; 2],
}

plain!(Controls { pinned, drift in ..=MAX_SPEED, climbing, pull, unlock, prop });
