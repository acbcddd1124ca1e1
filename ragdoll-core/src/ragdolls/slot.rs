//! What the set keeps about one ragdoll, beside what the solver does.

use super::rest::Rest;
use crate::pose::SeededBones;
use crate::stepping::Figure;
use glam::{DVec3, Quat};

/// A handle to one ragdoll in a [`Ragdolls`](super::Ragdolls). It goes stale when that is destroyed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ragdoll(u64);

impl Ragdoll {
    pub(super) fn new(index: usize, generation: u32) -> Self {
        Self(u64::from(generation) << 32 | index as u64)
    }

    pub(super) fn index(self) -> usize {
        self.0 as u32 as usize
    }

    pub(super) fn generation(self) -> u32 {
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

/// Where a ragdoll is in its life.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum State {
    /// Created and not yet seeded. It reads as the rest pose at the origin.
    #[default]
    Unseeded,
    /// Being simulated.
    Active,
    /// At rest and frozen, until it is woken.
    Settled,
    /// No longer simulated, until it is seeded again. It reads as its last pose.
    Ended,
}

#[derive(Default)]
pub(super) struct Slot {
    /// Odd while the slot is in use.
    pub generation: u32,
    pub state: State,
    /// Where it is in the list of active ragdolls, while it is active.
    pub place: usize,
    /// Whether it became active since the last step, and so stands at the host's time, not the solver's.
    pub late: bool,
    /// The drawn pose `span` seconds before the figure's own.
    pub earlier_root: DVec3,
    pub earlier_rotations: Vec<Quat>,
    pub span: f64,
    /// Seconds since the seed. It stops rising at [`Slot::OLD`].
    pub age: f32,
    pub bones: SeededBones,
    pub rest: Rest,
}

impl Slot {
    pub const OLD: f32 = 2.0;

    /// Remembers the figure's pose as the one that it is about to move on from, for `span` seconds.
    pub fn leave(&mut self, figure: &Figure, span: f64) {
        self.span = span;
        self.earlier_root = figure.root();
        self.earlier_rotations.clear();
        self.earlier_rotations
            .extend(figure.rotations().iter().map(|&rotation| Quat::from_array(rotation)));
    }
}
