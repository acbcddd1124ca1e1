//! The memory that restoring a set needs.

use crate::rig::Rig;
use crate::skeleton::Transform;

/// Where a state is loaded and checked before it replaces the one in use. It is kept, so that the
/// next restore allocates nothing.
#[derive(Default)]
pub(super) struct Spare<Set> {
    pub set: Set,
    /// The rigs that the host gave, sorted by fingerprint.
    pub rigs: Vec<(u64, Rig)>,
    pub pose: Vec<Transform>,
}
