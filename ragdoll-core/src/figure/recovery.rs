//! What a figure remembers while it is inside scenery, or being crushed by it.

use crate::collide::IgnoredCollider;
use crate::save::plain;
use glam::Vec3;

#[derive(Clone, Copy, Default)]
pub(crate) struct Recovery {
    /// Whether some of it may be on the wrong side of a surface.
    pub tangled: bool,
    /// While that is in doubt, where its root's centre last was on the right side, relative to the origin.
    pub fair_root: Option<Vec3>,
    /// The object that crushed it, and passes through it.
    pub ignored: IgnoredCollider,
    /// Whether its last slice was thrown away. That object is then still ignored, so that the next
    /// slice is different.
    pub redoing: bool,
}

plain!(Recovery { tangled, fair_root, ignored, redoing });
