//! The pipeline. [`Pipeline::step`] is one whole step, and each of its stages has a file here.

mod batch;
mod behave;
mod budget;
mod carry;
mod clock;
mod coast;
mod contact_results;
mod couplings;
mod crush;
mod dangles;
mod event_buffer;
mod gathering;
mod hanging;
mod hitch;
mod islands;
mod jobs;
mod laying;
mod lookout;
mod narrow_phase;
mod newcomers;
mod packing;
mod pair_contacts;
mod probe;
mod props;
mod replica;
mod report;
mod scenery_cache;
mod sleep;
mod slice;
mod stages;
mod unions;
mod wake;
mod workers;

pub use jobs::Jobs;
#[cfg(feature = "rayon")]
pub use jobs::Rayon;
pub(crate) use jobs::Threads;

use crate::collide::Lent;
use crate::environment::Environment;
use crate::rig::Model;
use crate::store::{Settings, Store};
use islands::Islands;
use scenery_cache::SceneryCache;
use wake::Waker;
use workers::Workers;

#[derive(Clone, Copy, PartialEq)]
enum StepKind {
    Whole,
    /// A short step that brings ragdolls that became active between two steps up to the solver's
    /// time. Each ragdoll is its own island, and no sleeper wakes.
    CatchUp,
}

/// The working memory of a step, kept so that no step allocates.
pub(crate) struct Pipeline {
    pub scenery: SceneryCache,
    pub workers: Workers,
    /// The ragdolls that are solved in this step.
    pub chosen: Vec<u32>,
    islands: Islands,
}

impl Pipeline {
    fn step(
        &mut self,
        store: &mut Store,
        kind: StepKind,
        environment: &Environment<'_>,
        threads: Option<Threads<'_>>,
    ) {
        self.wake(store, kind, environment);
        self.form_islands(store, kind, environment);
        let (islands, pool) = (&mut self.islands, &mut self.scenery.pool);
        self.workers.for_each_batch(store, islands, pool, environment, threads, |stages, batch| {
            behave::run_behaviours(batch);
            while batch.has_time_left() {
                stages.find_contacts(batch);
                stages.solve(batch);
                stages.report_events(batch);
            }
            dangles::swing_dangles(batch);
            sleep::test_rest(batch);
        });
        sleep::put_to_sleep(store, &self.islands, environment);
    }

    fn wake(&mut self, store: &mut Store, kind: StepKind, environment: &Environment<'_>) {
        if kind == StepKind::Whole {
            let (stages, pool) = (self.workers.own().0, &mut self.scenery.pool);
            Waker { store, stages, pool }.wake(environment);
            store.weigh(environment);
        }
        store.choose(
            &mut self.chosen,
            kind == StepKind::CatchUp,
            &mut Lent::whole(&mut self.scenery.pool),
            environment,
        );
    }

    fn form_islands(&mut self, store: &mut Store, kind: StepKind, environment: &Environment<'_>) {
        self.scenery.refresh(store, environment);
        let piling = kind == StepKind::Whole;
        self.islands.form(store, &mut self.chosen, piling, environment, self.workers.own());
        store.log.stats.solved = store.log.stats.solved.saturating_add(self.chosen.len() as u32);
    }

    pub fn new(settings: &Settings) -> Self {
        let scenery = SceneryCache {
            changes: Vec::with_capacity(SceneryCache::CHANGES + 1),
            ..SceneryCache::default()
        };
        Self {
            scenery,
            workers: Workers::new(settings),
            chosen: vec![],
            islands: Islands::default(),
        }
    }

    /// Makes room for this many `figures`, including one with this `model`. Up to `piled` of them
    /// may be in piles.
    pub fn reserve(&mut self, model: &Model, figures: usize, piled: usize) {
        self.scenery.reserve(figures);
        self.islands.reserve(figures, piled);
        // Any figure may join an island by sharing a prop.
        self.workers.reserve(model, figures, piled.max(figures.min(props::MOST_FIGURES)));
    }
}
