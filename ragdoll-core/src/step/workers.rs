//! Shares a step's islands out in batches, over the host's threads or on the calling one.
//!
//! A batch borrows its ragdolls exclusively, and each worker gathers scenery into a private pool,
//! so workers share nothing mutable.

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
use crate::store::{Cone, Settings, Slot, Store};
use std::sync::{Mutex, PoisonError};

/// Fewer ragdolls than this are not worth waking a thread for.
const LEAST_SHARE: usize = 2 * MAX_WIDTH;
/// A ragdoll in a pile costs as much as this many lone ragdolls.
const PILED_COST: usize = 4;

/// The working memory of one thread.
struct Worker {
    stages: Box<dyn Stages>,
    events: EventBuffer,
    /// Holds the scenery that this worker gathers while the set's pool is shared.
    pool: Pool,
    /// The indices of the members whose regions are in `pool`.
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

/// The work to do on each batch of a step, and the inputs that all the batches share.
struct Task<'a> {
    work: &'a (dyn Fn(&mut dyn Stages, &mut Batch<'_, '_>) + Sync),
    pairs: &'a [[u32; 2]],
    settings: &'a Settings,
    viewers: &'a [Cone],
}

impl Task<'_> {
    /// A batch of all the islands that were `taken` from the queue.
    fn batch<'a, 'm>(
        &'a self,
        taken: &'a mut Queue<'_, 'm>,
        upcoming: &'a [Member<'m>],
        pool: Lent<'a>,
        events: &'a mut EventBuffer,
        environment: &'a Environment<'a>,
    ) -> Batch<'a, 'm> {
        Batch {
            first: taken.islands[0].members.start,
            islands: taken.islands,
            members: taken.members,
            pairs: self.pairs,
            pool,
            events,
            settings: self.settings,
            viewers: self.viewers,
            environment,
            upcoming,
        }
    }
}

impl Queue<'_, '_> {
    /// Splits off the fewest islands that have `size` members, or all that are left. For piles,
    /// which come last, `piles` replaces `size`.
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

    /// Empties a `queue` on the calling thread, gathering straight into the set's `pool`.
    fn run_alone(
        &mut self,
        task: &Task<'_>,
        mut queue: Queue<'_, '_>,
        pool: &mut Pool,
        environment: &Environment<'_>,
    ) {
        let scenery = &Checked::new(environment.scenery.scenery);
        let environment = &Environment { scenery, ..*environment };
        while let Some(mut taken) = queue.take(BATCH, BATCH) {
            let upcoming = &queue.members[..queue.members.len().min(BATCH)];
            let pool = Lent::whole(pool);
            let batch = &mut task.batch(&mut taken, upcoming, pool, &mut self.events, environment);
            (task.work)(&mut *self.stages, batch);
        }
    }

    /// Takes batches of about `size` members from a `queue` that other threads use too, until it is
    /// empty. The `shared` pool is only read.
    fn run_shared(
        &mut self,
        task: &Task<'_>,
        queue: &Mutex<Queue<'_, '_>>,
        size: usize,
        shared: &Pool,
        environment: &Environment<'_>,
    ) {
        let size = size.next_multiple_of(MAX_WIDTH);
        while let Some(mut taken) = locked(queue, |it| it.take(size, LEAST_SHARE / PILED_COST)) {
            let pool = Lent::beside(shared, &mut self.pool);
            let batch = &mut task.batch(&mut taken, &[], pool, &mut self.events, environment);
            (task.work)(&mut *self.stages, batch);
            let has_gathered = |it: &&Member<'_>| it.figure.region.obstacles.start >= shared.len();
            self.gatherers.extend(taken.members.iter().filter(has_gathered).map(|it| it.place));
        }
    }
}

impl Workers {
    /// A single worker, with the widest instruction set.
    pub(super) fn new(settings: &Settings) -> Self {
        let (simd, stages) =
            lanes::instantiate::<AnyStages>(Simd::Auto).expect("any processor has one lane");
        let mut workers =
            Self { simd, wanted: Simd::Auto, all: vec![Worker::new(stages)], members: vec![] };
        workers.set_room(settings.max_events as usize);
        workers
    }

    /// Creates the workers that `settings` need. Returns whether they are new, and so have reserved
    /// no memory yet.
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

    /// The calling thread's stages and event buffer.
    pub(super) fn own(&mut self) -> (&mut dyn Stages, &mut EventBuffer) {
        let Worker { stages, events, .. } = &mut self.all[0];
        (&mut **stages, events)
    }

    /// Calls `work` on batches that together hold every island once, and hands their events to the
    /// store.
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
        let task = &Task {
            work: &work,
            pairs: &islands.pairs,
            settings: &store.settings,
            viewers: &store.budget.cones,
        };
        let (count, mut done) = (self.useful_threads(&islands.all, members.len()), 0);
        if let Some(threads) = threads.filter(|_| count > 1) {
            let queue = Queue { islands: &mut islands.all, members: &mut members };
            done = self.run_on_threads(task, queue, threads, count, pool, environment);
            self.merge_pools(pool, &mut members);
        }

        // The calling thread takes whatever the host's jobs have left.
        let left = islands.all.partition_point(|island| island.members.start < done);
        let queue = Queue { islands: &mut islands.all[left..], members: &mut members[done..] };
        self.all[0].run_alone(task, queue, pool, environment);
        self.members = recycled(members);
        EventBuffer::hand_over(&mut self.all, |worker| &mut worker.events, &mut store.log);
    }

    /// How many threads are worth waking for these `islands`, which have `total` members.
    fn useful_threads(&self, islands: &[Island], total: usize) -> usize {
        let piled = total - islands.partition_point(|island| island.members.len() == 1);
        let cost = total + (PILED_COST - 1) * piled;
        self.all.len().min(islands.len()).min(cost / LEAST_SHARE)
    }

    /// Runs `count` of the host's jobs on a `queue`. Returns how many members they stepped.
    fn run_on_threads(
        &mut self,
        task: &Task<'_>,
        queue: Queue<'_, '_>,
        threads: Threads<'_>,
        count: usize,
        pool: &Pool,
        environment: &Environment<'_>,
    ) -> usize {
        // Every thread gets as many batches as any other, and each is as large as it may be.
        let total = queue.members.len();
        let size = total.div_ceil(total.div_ceil(BATCH).next_multiple_of(count));
        let (queue, workers) = (Mutex::new(queue), Mutex::new(self.all.iter_mut()));
        // An environment is not `Sync`, so each job builds one around its own `Checked` scenery.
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
            scenery: _,
        } = *environment;
        let Threads { scenery, jobs } = threads;
        jobs.run(count as u32, &|| {
            let Some(worker) = locked(&workers, Iterator::next) else { return };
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
                scenery: &Checked::new(scenery),
            };
            worker.run_shared(task, &queue, size, pool, environment);
        });
        total - locked(&queue, |queue| queue.members.len())
    }

    /// Moves the regions that the workers gathered privately into the set's `pool`.
    fn merge_pools(&mut self, pool: &mut Pool, members: &mut [Member<'_>]) {
        let shared = pool.len();
        for worker in &mut self.all {
            for place in worker.gatherers.drain(..) {
                pool.adopt(&mut members[place as usize].figure.region, &worker.pool, shared);
            }
            worker.pool.truncate(0);
        }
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
    // Disjoint mutable borrows must be taken in index order.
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

/// An empty list that reuses the allocation of `members`, as collecting a `Vec`'s own iterator
/// does. One allocation can then hold the borrows of every step.
fn recycled<'a>(members: Vec<Member<'_>>) -> Vec<Member<'a>> {
    members.into_iter().map_while(|_| None).collect()
}

fn locked<T, R>(mutex: &Mutex<T>, with: impl FnOnce(&mut T) -> R) -> R {
    with(&mut mutex.lock().unwrap_or_else(PoisonError::into_inner))
}
