//! How a game names a ragdoll, and an object in the scenery.

/// A handle to one ragdoll in a [`RagdollSet`](crate::RagdollSet). It goes stale when that ragdoll
/// is destroyed. The default names nothing.
///
/// Every set gives out the same handles in the same order, so that games stay in step. One set
/// cannot tell another's handle from its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RagdollId(u64);

impl RagdollId {
    pub(crate) fn new(index: usize, generation: u32) -> Self {
        Self(u64::from(generation) << 32 | index as u64)
    }

    pub(crate) fn index(self) -> usize {
        self.0 as u32 as usize
    }

    pub(crate) fn generation(self) -> u32 {
        (self.0 >> 32) as u32
    }

    /// The handle as a number. Only the default gives zero.
    pub const fn to_bits(self) -> u64 {
        self.0
    }

    /// The handle that [`RagdollId::to_bits`] gave this number for.
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }
}

/// Names an object in the scenery. A world gives these out; a custom scenery can make them from any
/// numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectId(u64);

impl ObjectId {
    /// Names nothing. It is the default, and its bits are zero.
    pub const NONE: Self = Self(0);

    /// The name as a number.
    pub const fn to_bits(self) -> u64 {
        self.0
    }

    /// The name that has this number.
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }
}
