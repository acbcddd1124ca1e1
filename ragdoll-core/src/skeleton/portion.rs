//! Which parts and gear of a figure one ragdoll has.

use crate::save::plain;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Portion {
    /// The ragdoll's parts, as a bit mask. Every bit is set if none is missing.
    pub parts: u64,
    /// The gear that the ragdoll has dropped, as a bit mask; or, if it has no parts, the bit of the
    /// gear that it is.
    pub gear: u64,
}

plain!(Portion { parts, gear });

impl Default for Portion {
    fn default() -> Self {
        Self::WHOLE
    }
}

impl Portion {
    pub const WHOLE: Self = Self { parts: u64::MAX, gear: 0 };

    pub fn is_gear(self) -> bool {
        self.parts == 0
    }

    pub fn has_part(self, part: usize) -> bool {
        self.parts >> part & 1 == 1
    }

    /// Whether the portion includes a bone that moves with `part`, and belongs to the gear in the
    /// mask `gear`.
    pub fn has(self, part: usize, gear: u64) -> bool {
        if self.is_gear() {
            self.gear & gear != 0
        } else {
            self.has_part(part) && self.gear & gear == 0
        }
    }
}
