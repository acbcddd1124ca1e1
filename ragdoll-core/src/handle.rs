//! How a game names a ragdoll.

/// A handle to one ragdoll in a [`Ragdolls`](crate::Ragdolls). It goes stale when that is destroyed.
/// The default is null.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Ragdoll(u64);

impl Ragdoll {
    pub(crate) fn new(index: usize, generation: u32) -> Self {
        Self(u64::from(generation) << 32 | index as u64)
    }

    pub(crate) fn index(self) -> usize {
        self.0 as u32 as usize
    }

    pub(crate) fn generation(self) -> u32 {
        (self.0 >> 32) as u32
    }

    /// The handle as a number, never zero.
    pub fn to_bits(self) -> u64 {
        self.0
    }

    /// The handle that [`Ragdoll::to_bits`] gave this number for. Any other gives a stale handle.
    pub fn from_bits(bits: u64) -> Self {
        Self(bits)
    }
}
