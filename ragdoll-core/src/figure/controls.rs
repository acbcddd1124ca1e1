//! What the game and the behaviours ask of the solver.

use crate::limits::MAX_SPEED;
use crate::save::plain;
use glam::Vec3;

#[derive(Clone, Copy)]
pub(crate) struct Controls {
    /// The part that is held still.
    pub pinned: Option<usize>,
    /// A velocity that moves the figure without being its own, in m/s.
    pub drift: Vec3,
    /// An acceleration beside gravity, in m/s².
    pub pull: Vec3,
    /// What makes its legs give way, in m/s²: at the hinges, and as an axis at the other joints.
    pub buckle: f32,
    pub topple: Vec3,
    /// What its friction against scenery is multiplied by.
    pub traction: f32,
    /// 1, or more for a body that will not lie still. It multiplies its substeps, which cures jitter
    /// under a heavy load, and the friction in its joints, which ends a slow slide.
    pub effort: f32,
}

plain!(Controls {
    pinned, drift in ..=MAX_SPEED, pull, buckle, topple, traction in 0.01..=1.0, effort in 1.0..=16.0
});

impl Default for Controls {
    fn default() -> Self {
        let [drift, pull, topple] = [Vec3::ZERO; 3];
        Self { pinned: None, drift, pull, buckle: 0.0, topple, traction: 1.0, effort: 1.0 }
    }
}
