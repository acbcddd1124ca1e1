//! What the scalar constraints share.

use glam::Vec3;

/// One substep.
#[derive(Clone, Copy)]
pub(crate) struct Moment {
    /// Its length, and its start from the end of the step, in seconds.
    pub length: f32,
    pub start: f32,
}

/// A vector that is fit to be kept: finite, and with no negative zero, which depends on a pack's
/// other lanes.
pub(super) fn kept(vector: Vec3) -> Vec3 {
    if vector.is_finite() { vector + Vec3::ZERO } else { Vec3::ZERO }
}
