//! Whether a ragdoll is worth solving: whether it is seen, and how it ranks under the cap.

use super::Store;
use super::budget::Rank;
use crate::state::State;

/// A ragdoll this near to a viewer's cone, in metres, counts as seen. This allows for its shadow,
/// and for the viewer turning.
const VIEW_MARGIN: f32 = 1.0;

impl Store {
    pub fn has_budget(&self) -> bool {
        self.settings.max_active != u32::MAX || !self.budget.cones.is_empty()
    }

    pub fn is_seen(&self, index: usize) -> bool {
        let (root, radius) =
            (self.drawn_root(index), self.figures[index].model().reach + VIEW_MARGIN);
        self.budget.cones.is_empty()
            || self.is_held(index)
            || self.budget.cones.iter().any(|cone| cone.sees(root, radius))
    }

    pub fn rank(&self, index: usize) -> Rank {
        let (root, figure) = (self.drawn_root(index), &self.figures[index]);
        let distances = self.budget.cones.iter().map(|cone| cone.position.distance(root) as f32);
        let distance = distances.reduce(f32::min).unwrap_or(0.0);
        let priority = match (self.is_held(index), self.slots[index].coast.bed) {
            (true, _) => f32::MAX,
            // A ragdoll that is being laid down may take a free place but not another's, or the two
            // would take turns.
            (_, Some(_)) => f32::MIN,
            _ => figure.options.priority,
        };
        Rank {
            keys: [-priority, distance, self.figures[index].progress.clock],
            index: index as u32,
        }
    }

    /// Whether a settled ragdoll would be solved if it woke. If not, only a blow or the loss of its
    /// support wakes it.
    pub fn may_wake(&self, index: usize) -> bool {
        let within_cap = |cutoff: &Rank| self.rank(index).compare(cutoff).is_lt();
        self.slots[index].state == State::Settled
            && self.settings.max_active > 0
            && self.is_seen(index)
            && self.budget.cutoff.as_ref().is_none_or(within_cap)
    }
}
