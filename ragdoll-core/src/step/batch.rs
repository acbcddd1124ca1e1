//! Some whole islands, which one thread takes through a step.

use super::event_buffer::EventBuffer;
use crate::collide::Lent;
use crate::environment::Environment;
use crate::figure::Figure;
use crate::lanes::prefetch;
use crate::store::{Cone, Settings, Slot};
use std::ops::Range;

/// Figures planned at a time: enough to fill packs with similar figures, few enough to stay in
/// cache. A batch holds more only to keep its last island whole.
pub(super) const BATCH: usize = 256;

/// Figures that touch, or that grips join. A lone figure is an island of one.
#[derive(Clone, Debug)]
pub(super) struct Island {
    /// The island's ranges in the step's members and pairs.
    pub members: Range<usize>,
    pub pairs: Range<usize>,
    pub outcome: Outcome,
}

/// An island's result for the step. It is applied afterwards, since it affects more than the
/// island.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Outcome {
    pub at_rest: bool,
    /// How many members still move, and are frozen as a last resort.
    pub jammed: u32,
    /// Whether a member has left the world, or cannot reach its follow target.
    pub strayed: bool,
}

/// A ragdoll that is lent to a batch.
pub(super) struct Member<'a> {
    pub figure: &'a mut Figure,
    pub slot: &'a mut Slot,
    /// The ragdoll's index in the step's members.
    pub place: u32,
}

pub(super) struct Batch<'a, 'm> {
    pub islands: &'a mut [Island],
    /// The step's members from index `first` on.
    pub members: &'a mut [Member<'m>],
    pub first: usize,
    /// Every island's pairs of members that may touch, as indices within the island.
    pub pairs: &'a [[u32; 2]],
    pub pool: Lent<'a>,
    pub events: &'a mut EventBuffer,
    pub settings: &'a Settings,
    pub viewers: &'a [Cone],
    pub environment: &'a Environment<'a>,
    /// The members of the next batch that have yet to be prefetched. A large crowd does not stay in
    /// the cache from step to step.
    pub upcoming: &'a [Member<'m>],
}

impl Island {
    /// The island's range in the members of a batch that starts at index `first`.
    pub fn within(&self, first: usize) -> Range<usize> {
        self.members.start - first..self.members.end - first
    }
}

impl Batch<'_, '_> {
    pub fn has_time_left(&self) -> bool {
        self.members.iter().any(|member| member.figure.progress.time_left > 0.0)
    }

    /// Prefetches the data of one more member of the next batch, and the pointers of a later
    /// member.
    pub fn prefetch(&mut self) {
        let Some(Member { figure, slot, .. }) = self.upcoming.split_off_first() else { return };
        if let Some(later) = self.upcoming.get(3) {
            prefetch(std::slice::from_ref(later.figure));
            prefetch(std::slice::from_ref(later.slot));
        }
        figure.state.prefetch();
        slot.rest.prefetch();
        prefetch(&slot.earlier_rotations);
        if !slot.swings.all.is_empty() {
            prefetch(&slot.swings.all);
            prefetch(&slot.bones.outlines.links);
            prefetch(&slot.bones.outlines.clusters);
        }
        prefetch(self.pool.around(&figure.region).obstacles);
    }
}
