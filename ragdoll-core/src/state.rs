//! The stages of a ragdoll's life.

use crate::save::plain;

/// Where a ragdoll is in its life.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum State {
    /// Created and not yet seeded. It reads as the rest pose at the origin. A replica is this
    /// until its pose and its carrier are known.
    #[default]
    Unseeded,
    /// Falling. It is solved while a viewer sees it.
    Active,
    /// At rest and frozen, until it is woken.
    Settled,
    /// No longer simulated, until it is seeded again. It reads as its last pose.
    Ended,
}

plain!(
    enum State {
        Unseeded,
        Active,
        Settled,
        Ended,
    }
);
