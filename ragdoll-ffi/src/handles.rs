//! The names of ragdolls and of objects.

/// Names one ragdoll in the set that made it, until it is destroyed. Every set gives out the same
/// handles in the same order, so one cannot tell another's from its own.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct RagdollId {
    /// Zero names nothing.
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

/// Names an object in the scenery. A world gives these out, and a `RagdollHost` makes them from any
/// numbers.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct RagdollObjectId {
    /// Zero names nothing.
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
