//! The state of a ragdoll that is active but not solved.

use crate::save::plain;
use glam::{Quat, Vec3};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Coast {
    /// Seconds since the ragdoll was last solved or disturbed.
    pub since: f32,
    /// Set once the ragdoll is being laid down.
    pub bed: Option<Bed>,
}
plain!(Coast { since, bed });

/// The pose that a ragdoll is being eased into.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bed {
    /// An index into the rig's sprawls, and that sprawl's rotation in the world.
    pub sprawl: usize,
    pub turn: Quat,
    /// The displacement that the root has yet to make, in metres. `None` while the ragdoll still
    /// slides.
    pub way: Option<Vec3>,
    /// How long the easing takes, and has taken, in seconds.
    pub duration: f32,
    pub spent: f32,
}
plain!(Bed { sprawl, turn, way, duration in 1e-3..=1e3, spent in 0.0..=1e3 });
