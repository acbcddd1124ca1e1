//! Handles to ragdolls and to scenery objects.

/// A handle to one ragdoll, valid in the set that made it until the ragdoll is destroyed. Every set
/// issues the same handles in the same order, so a set cannot detect a handle from another.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct RagdollId {
    /// Zero is the null handle.
    pub bits: u64,
}

impl From<RagdollId> for ragdoll_core::RagdollId {
    fn from(id: RagdollId) -> Self {
        Self::from_bits(id.bits)
    }
}

impl From<ragdoll_core::RagdollId> for RagdollId {
    fn from(body: ragdoll_core::RagdollId) -> Self {
        Self { bits: body.to_bits() }
    }
}

/// A handle to an object in the scenery. A world issues these handles, and a `RagdollHost` may use
/// any numbers.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct RagdollObjectId {
    /// Zero is the null handle.
    pub bits: u64,
}

impl From<RagdollObjectId> for ragdoll_core::ObjectId {
    fn from(id: RagdollObjectId) -> Self {
        Self::from_bits(id.bits)
    }
}

impl From<ragdoll_core::ObjectId> for RagdollObjectId {
    fn from(object: ragdoll_core::ObjectId) -> Self {
        Self { bits: object.to_bits() }
    }
}
