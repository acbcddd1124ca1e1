//! Shares a step's islands out in batches, over the host's threads or on the calling one.
//!
//! A batch borrows its own ragdolls, and gathers scenery into a pool of its own, so workers share
//! nothing that they change.

use super::batch::{BATCH, Batch, Island, Member};
use super::event_buffer::EventBuffer;
use super::islands::Islands;
use super::jobs::Threads;
use super::stages::{AnyStages, Stages};
use crate::collide::{Lent, Pool};
use crate::environment::Environment;
use crate::error::{Error, ErrorKind, Result};
use crate::figure::Figure;
use crate::lanes::{self, MAX_WIDTH, Simd};
use crate::rig::Model;
use crate::scenery::Checked;
use crate::store::{Settings, Slot, Store};
use std::sync::{Mutex, PoisonError};

/// Fewer ragdolls than this are not worth waking a thread for.
const LEAST_SHARE: usize = 2 * MAX_WIDTH;
/// A ragdoll in a pile costs as much as this many lone ones.
const PILED_COST: usize = 4;

/// The working memory of one thread.
struct Worker {
    stages: Box<dyn Stages>,
    events: EventBuffer,
    /// What it gathers while others are reading the set's pool.
    pool: Pool,
    /// The places of the members whose regions are in that.
    gatherers: Vec<u32>,
}

pub(crate) struct Workers {
    /// The instruction set in use, and the one that was asked for.
    pub simd: Simd,
    wanted: Simd,
    all: Vec<Worker>,
    /// Empty between steps, and kept for its memory.
    members: Vec<Member<'static>>,
}

/// Islands that have yet to be stepped, and their members.
struct Queue<'a, 'm> {
    islands: &'a mut [Island],
    members: &'a mut [Member<'m>],
}

impl Queue<'_, '_> {
    /// Splits off the fewest islands that have `size` members, or all that are left.
    /// Piles, which come last, are split off by the size of `piles` instead.
    fn take(&mut self, size: usize, piles: usize) -> Option<Self> {
        let first = self.islands.first()?.members.start;
        let is_taken = |Island { members, .. }: &Island| {
            members.start < first + if members.len() > 1 { piles } else { size }
        };
        let count = self.islands.partition_point(is_taken);
        let islands = self.islands.split_off_mut(..count)?;
        let members = self.members.split_off_mut(..islands.last()?.members.end - first)?;
        Some(Self { islands, members })
    }
}

impl Worker {
    fn new(stages: Box<dyn Stages>) -> Self {
        let (events, pool, gatherers) = Default::default();
        Self { stages, events, pool, gatherers }
    }
}

impl Workers {
    /// One, with the widest instruction set.
    pub(super) fn new(settings: &Settings) -> Self {
        let (simd, stages) =
            lanes::instantiate::<AnyStages>(Simd::Auto).expect("any processor has one lane");
        let mut workers =
            Self { simd, wanted: Simd::Auto, all: vec![Worker::new(stages)], members: vec![] };
        workers.set_room(settings.max_events as usize);
        workers
    }

    /// Gets the workers that `settings` need. Returns whether they are new, and so have no room yet.
    pub fn hire(&mut self, settings: &Settings) -> Result<bool> {
        let new = settings.simd != self.wanted || settings.threads as usize != self.all.len();
        if new {
            let mut all = vec![];
            for _ in 0..settings.threads {
                let Some((simd, stages)) = lanes::instantiate::<AnyStages>(settings.simd) else {
                    let message = format!("this processor has no {:?}", settings.simd);
                    return Err(Error::new(ErrorKind::Unsupported, message));
                };
                self.simd = simd;
                all.push(Worker::new(stages));
            }
            (self.all, self.wanted) = (all, settings.simd);
        }
        self.set_room(settings.max_events as usize);
        Ok(new)
    }

    /// Makes room for this many `events` in a step.
    pub fn set_room(&mut self, events: usize) {
        self.all.iter_mut().for_each(|worker| worker.events.set_room(events));
    }

    pub(super) fn reserve(&mut self, model: &Model, figures: usize, piled: usize) {
        self.members.reserve(figures);
        let shared = self.all.len() > 1;
        for worker in &mut self.all {
            worker.stages.reserve(model, figures, piled);
            if shared {
                worker.gatherers.reserve(figures);
                worker.pool.reserve(figures);
            }
        }
    }

    /// Those of the calling thread.
    pub(super) fn own(&mut self) -> (&mut dyn Stages, &mut EventBuffer) {
        let Worker { stages, events, .. } = &mut self.all[0];
        (&mut **stages, events)
    }

    /// Calls `work` on batches that hold every island once, and hands their events to the store.
    pub(super) fn for_each_batch(
        &mut self,
        store: &mut Store,
        islands: &mut Islands,
        pool: &mut Pool,
        environment: &Environment<'_>,
        threads: Option<Threads<'_>>,
        work: impl Fn(&mut dyn Stages, &mut Batch<'_, '_>) + Sync,
    ) {
        let mut members = recycled(std::mem::take(&mut self.members));
        lend(
            &mut store.figures,
            &mut store.slots,
            &islands.members,
            &mut store.order,
            &mut members,
        );
        let (settings, viewers, pairs) =
            (&store.settings, &store.budget.cones[..], &islands.pairs[..]);
        let Environment {
            gravity,
            drag,
            impact_speed,
            changes,
            waters,
            duration,
            end,
            tick,
            is_first,
            scenery,
        } = *environment;
        let (total, mut done) = (members.len(), 0);

        let piled = total - islands.all.partition_point(|island| island.members.len() == 1);
        let count = self
            .all
            .len()
            .min(islands.all.len())
            .min((total + (PILED_COST - 1) * piled) / LEAST_SHARE);
        if let Some(Threads { scenery, jobs }) = threads.filter(|_| count > 1) {
            // Every thread gets as many batches as any other, and each is as large as it may be.
            let size = total.div_ceil(total.div_ceil(BATCH).next_multiple_of(count));
            let queue = Mutex::new(Queue { islands: &mut islands.all, members: &mut members });
            let (workers, shared) = (Mutex::new(self.all.iter_mut()), &*pool);
            jobs.run(count as u32, &|| {
                let Some(Worker { stages, events, pool, gatherers }) =
                    locked(&workers, Iterator::next)
                else {
                    return;
                };
                let scenery = &Checked::new(scenery);
                let environment = &Environment {
                    gravity,
                    drag,
                    impact_speed,
                    changes,
                    waters,
                    duration,
                    end,
                    tick,
                    is_first,
                    scenery,
                };
                while let Some(Queue { islands, members }) = locked(&queue, |queue| {
                    queue.take(size.next_multiple_of(MAX_WIDTH), LEAST_SHARE / PILED_COST)
                }) {
                    let (first, pool) = (islands[0].members.start, Lent::beside(shared, pool));
                    let batch = &mut Batch {
                        islands,
                        members,
                        first,
                        pairs,
                        pool,
                        events,
                        settings,
                        viewers,
                        environment,
                        upcoming: &[],
                    };
                    work(&mut **stages, batch);
                    let own = members
                        .iter()
                        .filter(|it| it.figure.region.obstacles.start >= shared.len());
                    gatherers.extend(own.map(|member| member.place));
                }
            });
            done = total - locked(&queue, |queue| queue.members.len());
            let shared = pool.len();
            for worker in &mut self.all {
                for place in worker.gatherers.drain(..) {
                    pool.adopt(&mut members[place as usize].figure.region, &worker.pool, shared);
                }
                worker.pool.truncate(0);
            }
        }

        // The calling thread takes whatever the host's jobs have left.
        let left = islands.all.partition_point(|island| island.members.start < done);
        let mut queue = Queue { islands: &mut islands.all[left..], members: &mut members[done..] };
        let (Worker { stages, events, .. }, scenery) =
            (&mut self.all[0], &Checked::new(scenery.scenery));
        let environment = &Environment { scenery, ..*environment };
        while let Some(Queue { islands, members }) = queue.take(BATCH, BATCH) {
            let (first, pool) = (islands[0].members.start, Lent::whole(pool));
            let upcoming = &queue.members[..queue.members.len().min(BATCH)];
            let batch = &mut Batch {
                islands,
                members,
                first,
                pairs,
                pool,
                events,
                settings,
                viewers,
                environment,
                upcoming,
            };
            work(&mut **stages, batch);
        }
        self.members = recycled(members);
        EventBuffer::hand_over(&mut self.all, |worker| &mut worker.events, &mut store.log);
    }
}

/// Borrows the ragdolls with these `indices`, in that order. `order` is working memory.
fn lend<'a>(
    figures: &'a mut [Figure],
    slots: &'a mut [Slot],
    indices: &[u32],
    order: &mut Vec<u32>,
    members: &mut Vec<Member<'a>>,
) {
    // They can be borrowed together only in the order of their indices.
    order.clear();
    order.extend(0..indices.len() as u32);
    order.sort_unstable_by_key(|&place| indices[place as usize]);
    let (mut figures, mut slots, mut passed) = (figures.iter_mut(), slots.iter_mut(), 0);
    members.extend(order.iter().filter_map(|&place| {
        let index = indices[place as usize] as usize;
        let skipped = index - std::mem::replace(&mut passed, index + 1);
        Some(Member { figure: figures.nth(skipped)?, slot: slots.nth(skipped)?, place })
    }));
    members.sort_unstable_by_key(|member| member.place);
}

/// An empty list in the memory of another. Collecting a list's own iterator reuses its memory, which
/// is how one list can hold the borrows of step after step.
fn recycled<'a>(members: Vec<Member<'_>>) -> Vec<Member<'a>> {
    members.into_iter().map_while(|_| None).collect()
}

fn locked<T, R>(mutex: &Mutex<T>, with: impl FnOnce(&mut T) -> R) -> R {
    with(&mut mutex.lock().unwrap_or_else(PoisonError::into_inner))
}
