//! A set of a rig's parts.

use crate::limits::MAX_PARTS;
use std::ops::{BitAnd, BitOr, Not};

/// Some of a rig's parts. [`Rig::branch`](crate::Rig::branch) gives a limb, and `|`, `&` and `!`
/// combine them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Parts(u64);

impl Parts {
    /// Every part.
    pub const ALL: Self = Self(u64::MAX);

    /// The part with this index alone.
    pub const fn only(part: usize) -> Self {
        Self(if part < MAX_PARTS { 1 << part } else { 0 })
    }

    /// Whether the set holds the part with this index.
    pub const fn contains(self, part: usize) -> bool {
        self.0 & Self::only(part).0 != 0
    }

    /// A bit for each part, the lowest for part 0.
    pub const fn to_bits(self) -> u64 {
        self.0
    }

    /// The reverse of [`Parts::to_bits`].
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }
}

impl BitOr for Parts {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Parts {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Not for Parts {
    type Output = Self;

    fn not(self) -> Self {
        Self(!self.0)
    }
}
