//! Which of a figure one ragdoll is.

use crate::save::plain;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Portion {
    /// The parts that it has, as bits. All are set for one that lacks none.
    pub parts: u64,
    /// The gear that it has dropped, as bits; or if it has no parts, the one piece of gear that it is.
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

    /// Whether it has what moves with this `part`, and is in this `gear`.
    pub fn has(self, part: usize, gear: u64) -> bool {
        if self.is_gear() {
            self.gear & gear != 0
        } else {
            self.has_part(part) && self.gear & gear == 0
        }
    }
}
