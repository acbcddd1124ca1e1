//! Takes the chosen ragdolls through one step, and applies the policies to what came of it.

use super::jobs::Threads;
use super::worker::{self, Access, Batch, Case, Plan, Worker};
use crate::collide::Lent;
use crate::lanes::MAX_WIDTH;
use crate::scenery::Checked;
use crate::set::sleep::keep_with_carrier;
use crate::set::{RagdollSet, State};
use crate::stepping::{BATCH, Environment, Notes, Work};
use std::mem::take;
use std::sync::{Mutex, PoisonError};

/// Fewer ragdolls than this are not worth waking a thread for.
const LEAST_SHARE: usize = 2 * MAX_WIDTH;

impl RagdollSet {
    /// `time` is a `whole` step, or else a catch-up.
    pub(crate) fn advance(
        &mut self,
        (time, whole): (f64, bool),
        environment: &Environment<'_>,
        threads: Option<Threads<'_>>,
    ) {
        self.refresh_regions(environment.changes);
        self.piling.clear();
        let piling = whole && (self.piling.count > 0 || !self.lively.is_empty());
        if piling {
            for index in self.chosen.iter().map(|&index| index as usize) {
                if self.slots[index].options.pile != 0 {
                    keep_with_carrier(
                        &mut self.figures[index],
                        environment.end - time,
                        environment,
                    );
                }
            }
            self.find_piles(environment);
        }
        self.log.stats.solved = self.log.stats.solved.saturating_add(self.chosen.len() as u32);
        let (settings, viewers) = (self.settings, take(&mut self.budget.cones));
        let plan = Plan { settings: &settings, viewers: &viewers, time, piling };

        if !self.piling.piles.members.is_empty() {
            self.advance_piles(&plan, environment);
        }
        self.chosen.sort_unstable();
        if let Some(threads) = threads.filter(|_| self.chosen.len() >= 2 * LEAST_SHARE) {
            self.advance_shared(&plan, environment, threads);
        } else {
            self.advance_alone(0, &plan, environment);
        }
        self.budget.cones = viewers;
        Notes::hand_over(&mut self.workers, |worker| &mut worker.notes, &mut self.log);
        self.decide_cases(time as f32, environment);
        let piles = take(&mut self.piling.piles);
        for (members, _) in &piles.spans {
            self.review(&piles.members[members.clone()], time as f32, environment);
        }
        self.piling.piles = piles;
    }

    /// Also takes their members out of the chosen.
    fn advance_piles(&mut self, plan: &Plan<'_>, environment: &Environment<'_>) {
        self.chosen.iter().for_each(|&index| self.figures[index as usize].leaning = false);
        for index in self.piling.piles.members.iter().map(|&index| index as usize) {
            if self.slots[index].options.pile == 0 {
                let start = environment.end - plan.time;
                keep_with_carrier(&mut self.figures[index], start, environment);
            }
            worker::begin(&mut self.figures[index], &mut self.slots[index], plan, environment);
            self.figures[index].leaning = true;
        }
        self.chosen.retain(|&index| !self.figures[index as usize].leaning);
        let Worker { stepper, notes, .. } = &mut self.workers[0];
        let scenery = &Checked::new(environment.scenery.scenery);
        let pool = &mut Lent::whole(&mut self.pool);
        let mut work = Work { figures: &mut self.figures, pool, notes };
        stepper.advance_piles(
            &mut work,
            &self.piling.piles,
            &Environment { scenery, ..*environment },
        );
    }

    /// Takes the chosen, but for the first `done`, on this thread.
    fn advance_alone(&mut self, done: usize, plan: &Plan<'_>, environment: &Environment<'_>) {
        let (figures, slots) = (&mut self.figures[..], &mut self.slots[..]);
        let mut queue = Batch { chosen: &self.chosen[done..], figures, slots, first: 0 };
        let scenery = &Checked::new(environment.scenery.scenery);
        let environment = &Environment { scenery, ..*environment };
        while let Some(batch) = queue.take(BATCH) {
            self.workers[0].advance(
                (batch, Some(&queue)),
                Access::Alone(&mut self.pool),
                plan,
                environment,
            );
        }
    }

    fn advance_shared(
        &mut self,
        plan: &Plan<'_>,
        environment: &Environment<'_>,
        threads: Threads<'_>,
    ) {
        let total = self.chosen.len();
        let count = self.workers.len().min(total / LEAST_SHARE);
        // Every thread gets as many batches as any other, and each is as large as it may be.
        let size = total.div_ceil(total.div_ceil(BATCH).next_multiple_of(count));
        let (figures, slots) = (&mut self.figures[..], &mut self.slots[..]);
        let queue = Mutex::new(Batch { chosen: &self.chosen, figures, slots, first: 0 });
        let (workers, shared) = (Mutex::new(self.workers.iter_mut()), &self.pool);
        let Threads { scenery, jobs } = threads;
        let Environment { gravity, drag, impact_speed, changes, waters, end, scenery: _ } =
            *environment;
        let job = || {
            let Some(worker) = locked(&workers, Iterator::next) else { return };
            let scenery = &Checked::new(scenery);
            let environment =
                &Environment { gravity, drag, impact_speed, changes, waters, end, scenery };
            while let Some(batch) =
                locked(&queue, |queue| queue.take(size.next_multiple_of(MAX_WIDTH)))
            {
                worker.advance((batch, None), Access::Shared(shared), plan, environment);
            }
        };
        if count > 1 {
            jobs.run(count as u32, &job);
        }
        let done = total - locked(&queue, |queue| queue.chosen.len());

        let own_from = self.pool.len();
        for worker in &mut self.workers {
            for index in worker.gatherers.drain(..) {
                self.pool.adopt(&mut self.figures[index as usize].region, &worker.pool, own_from);
            }
            worker.pool.truncate(0);
        }
        self.advance_alone(done, plan, environment);
    }

    /// Deals with what the workers left, in the order of the ragdolls.
    fn decide_cases(&mut self, time: f32, environment: &Environment<'_>) {
        let mut cases = take(&mut self.workers[0].cases);
        self.workers.iter_mut().for_each(|worker| cases.append(&mut worker.cases));
        cases.sort_unstable();
        for (index, case) in cases.drain(..) {
            match case {
                Case::AtRest => self.settle(index as usize, None, environment.scenery),
                Case::Unusual => self.review(&[index], time, environment),
            }
        }
        self.workers[0].cases = cases;
    }

    /// Applies the policies to a lone ragdoll, or a pile, that has just moved. A pile settles as one.
    fn review(&mut self, group: &[u32], time: f32, environment: &Environment<'_>) {
        let indices = || group.iter().map(|&index| index as usize);
        let carrier = indices().find_map(|index| {
            self.figures[index].carrier.filter(|carrier| carrier.aloft_for == 0.0)
        });
        let (mut all_still, mut any_supported) = (self.settings.settle, false);
        for index in indices() {
            if !self.figures[index].report().checksum.is_finite() {
                self.restore_earlier_pose(index);
            }
            self.review_drift(index, time);
            let (slot, figure) = (&mut self.slots[index], &mut self.figures[index]);
            if figure.leaning && figure.touching() == 0 && carrier.is_some() {
                figure.carrier = carrier;
            }
            let (still, supported) = worker::watch(figure, slot, environment, time);
            all_still &= still & !self.end_if_lost(index);
            any_supported |= supported;
        }
        if all_still && any_supported {
            indices().for_each(|index| self.settle(index, None, environment.scenery));
        }
    }

    /// Ends a ragdoll that has left the world, and returns whether it has.
    pub(crate) fn end_if_lost(&mut self, index: usize) -> bool {
        let lost = worker::is_lost(&self.figures[index]);
        if lost {
            self.set_state(index, State::Ended);
        }
        lost
    }
}

fn locked<T, R>(mutex: &Mutex<T>, with: impl FnOnce(&mut T) -> R) -> R {
    with(&mut mutex.lock().unwrap_or_else(PoisonError::into_inner))
}
