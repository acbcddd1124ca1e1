//! What a ragdoll remembers while it is active and not solved.

use crate::save::plain;
use glam::{Quat, Vec3};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Coast {
    /// Seconds since it was last solved or disturbed.
    pub since: f32,
    /// Once it is being laid down.
    pub bed: Option<Bed>,
}
plain!(Coast { since, bed });

/// The pose that a ragdoll is being eased into.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bed {
    /// Which of its rig's sprawls, and how that is turned.
    pub sprawl: usize,
    pub turn: Quat,
    /// The way that its root has yet to go, in metres. A body that still slides has no place yet.
    pub way: Option<Vec3>,
    /// How long the easing takes, and has taken, in seconds.
    pub duration: f32,
    pub spent: f32,
}
plain!(Bed { sprawl, turn, way, duration in 1e-3..=1e3, spent in 0.0..=1e3 });
