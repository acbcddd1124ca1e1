//! Chooses the ragdolls that are worth solving. The others coast.

use crate::collide::Lent;
use crate::environment::Environment;
use crate::store::{Rank, Store};

impl Store {
    /// Fills `chosen` with the ragdolls to solve, and coasts the others. If `late`, only the
    /// ragdolls that must catch up are solved or coasted.
    pub(super) fn choose(
        &mut self,
        chosen: &mut Vec<u32>,
        late: bool,
        pool: &mut Lent<'_>,
        environment: &Environment<'_>,
    ) {
        chosen.clone_from(&self.active);
        self.budget.cutoff = None;
        if self.has_budget() {
            let (mut ranks, cap) =
                (std::mem::take(&mut self.budget.ranks), self.settings.max_active as usize);
            ranks.clear();
            let mut coast = |store: &mut Self, index: usize, seen: bool| {
                if !late || store.slots[index].late {
                    store.coast(index, seen, pool, environment);
                }
            };
            for index in chosen.iter().map(|&index| index as usize) {
                if self.is_seen(index) {
                    ranks.push(self.rank(index));
                } else {
                    coast(self, index, false);
                }
            }
            if ranks.len() >= cap {
                ranks.sort_unstable_by(Rank::compare);
                self.budget.cutoff = cap.checked_sub(1).map(|last| ranks[last]);
                ranks.drain(cap..).for_each(|rank| coast(self, rank.index as usize, true));
            }
            chosen.clear();
            chosen.extend(ranks.iter().map(|rank| rank.index));
            self.budget.ranks = ranks;
        }
        if late {
            chosen.retain(|&index| self.slots[index as usize].late);
        }
    }
}
