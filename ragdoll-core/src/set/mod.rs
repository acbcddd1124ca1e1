//! A set of ragdolls: their handles, their clock, and what a game does to them.

mod act;
mod budget;
mod flat;
mod follow;
mod grid;
mod grips;
mod living;
mod muscles;
mod network;
mod places;
mod query;
mod read;
mod rest;
mod rising;
mod saving;
mod seed;
mod seeding;
mod settings;
mod sleep;
mod slot;
mod step;

pub use budget::Viewer;
pub use query::PartHit;
pub use query::debug::{DebugLine, LineKind, Show};
pub use query::lying::Lying;
pub use rising::GetUp;
pub use saving::Restored;
pub use seed::Seed;
pub use settings::{Options, Settings};
pub use step::jobs::Jobs;
#[cfg(feature = "rayon")]
pub use step::jobs::Rayon;

use crate::collide::{Pool, Region};
use crate::error::{Error, ErrorKind, Result, ensure};
use crate::events::{Event, EventKind, Log, Push, Stats};
use crate::handle::RagdollId;
use crate::lanes::{self, Program, Simd};
use crate::life::Water;
use crate::limits::MAX_RAGDOLLS;
use crate::rig::Rig;
use crate::scenery::Change;
use crate::solver::STEP;
use crate::state::State;
use crate::stepping::{AnyStepper, Figure};
use budget::Budget;
use network::link::{Link, Network};
use sleep::sleepers::Sleepers;
use slot::Slot;
use step::piling::Piling;
use step::worker::Worker;

/// Ragdolls that are stepped together. Each is named by a [`RagdollId`] handle.
pub struct RagdollSet {
    settings: Settings,
    simd: Simd,
    /// One for each thread.
    workers: Vec<Worker>,
    /// Both indexed by handle.
    figures: Vec<Figure>,
    slots: Vec<Slot>,
    free: Vec<u32>,
    active: Vec<u32>,
    any_late: bool,
    /// How far the solver's time is beyond the host's, in seconds; less than a step.
    ahead: f64,
    pool: Pool,
    /// Of the scenery that the pool was gathered from.
    revision: Option<u64>,
    /// Changes to the scenery that no step has seen yet.
    changes: Vec<Change>,
    sleepers: Sleepers,
    next_lookout: usize,
    budget: Budget,
    piling: Piling,
    /// The ragdolls whose follow target has been set since the last step.
    followers: Vec<u32>,
    /// The ragdolls that have muscles or grips, in rising order.
    lively: Vec<u32>,
    waters: Vec<Water>,
    /// The greatest reach of any rig, in metres.
    reach: f32,
    log: Log,
    network: Network,
    /// Working memory, kept so that no step allocates.
    chosen: Vec<u32>,
    order: Vec<u32>,
    scratch: Vec<f32>,
    spare: Option<Box<saving::Spare>>,
}

impl Default for RagdollSet {
    fn default() -> Self {
        let scalar = || (Simd::Scalar, AnyStepper::build(0.0));
        let (simd, stepper) = lanes::instantiate::<AnyStepper>(Simd::Auto).unwrap_or_else(scalar);
        let (settings, mut log) = (Settings::default(), Log::default());
        let mut workers = vec![Worker::new(stepper)];
        log.set_room(settings.max_events as usize);
        workers[0].notes.set_room(settings.max_events as usize);
        Self {
            settings,
            changes: Vec::with_capacity(64),
            sleepers: Sleepers::default(),
            next_lookout: 0,
            budget: Budget::default(),
            piling: Piling::default(),
            followers: vec![],
            lively: vec![],
            waters: vec![],
            reach: 0.0,
            log,
            network: Network::default(),
            simd,
            workers,
            figures: vec![],
            slots: vec![],
            free: vec![],
            active: vec![],
            any_late: false,
            ahead: 0.0,
            pool: Pool::default(),
            revision: None,
            chosen: vec![],
            order: vec![],
            scratch: vec![],
            spare: None,
        }
    }
}

impl std::fmt::Debug for RagdollSet {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut set = f.debug_struct("RagdollSet");
        set.field("count", &(self.slots.len() - self.free.len()))
            .field("active", &self.active.len());
        set.field("settings", &self.settings).finish_non_exhaustive()
    }
}

impl RagdollSet {
    /// An empty set.
    pub fn new(settings: &Settings) -> Result<Self> {
        let mut set = Self::default();
        set.set_settings(settings)?;
        Ok(set)
    }

    /// The settings in force.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Changes the settings. A change of gravity wakes every settled ragdoll.
    pub fn set_settings(&mut self, settings: &Settings) -> Result<()> {
        settings.validate()?;
        self.hire(settings)?;
        if settings.gravity != self.settings.gravity {
            (0..self.slots.len()).for_each(|index| self.rouse(index));
        }
        if !settings.server_side {
            self.release_replicas();
        }
        let had_budget = self.has_budget();
        self.settings = *settings;
        self.log.set_room(settings.max_events as usize);
        if !had_budget {
            self.prepare_sprawls(0..self.figures.len());
        }
        Ok(())
    }

    /// Gets the workers that `settings` need.
    fn hire(&mut self, settings: &Settings) -> Result<()> {
        if settings.simd != self.settings.simd || settings.threads as usize != self.workers.len() {
            let mut workers = vec![];
            for _ in 0..settings.threads {
                let Some((simd, stepper)) = lanes::instantiate::<AnyStepper>(settings.simd) else {
                    let message = format!("this processor has no {:?}", settings.simd);
                    return Err(Error::new(ErrorKind::Unsupported, message));
                };
                self.simd = simd;
                workers.push(Worker::new(stepper));
            }
            self.workers = workers;
            (0..self.slots.len()).for_each(|index| self.reserve(index));
        }
        let room = settings.max_events as usize;
        self.workers.iter_mut().for_each(|worker| worker.notes.set_room(room));
        Ok(())
    }

    /// The instruction set in use; never [`Simd::Auto`].
    pub fn simd(&self) -> Simd {
        self.simd
    }

    /// Adds a ragdoll, which does nothing until it is seeded, and allocates all that a limp fall needs.
    pub fn create(&mut self, rig: &Rig) -> Result<RagdollId> {
        let index = match self.free.pop() {
            Some(index) => {
                self.figures[index as usize].renew(rig);
                index as usize
            }
            None => {
                ensure!(
                    self.slots.len() < MAX_RAGDOLLS,
                    TooLarge,
                    "the set is full; the limit is {MAX_RAGDOLLS} ragdolls"
                );
                self.figures.push(Figure::new(rig));
                self.slots.push(Slot::default());
                self.slots.len() - 1
            }
        };
        self.slots[index].generation += 1;
        self.reach = self.reach.max(rig.0.model.reach);
        self.pose(index, &Seed::default())?;
        self.reserve(index);
        self.figures[index].handle = RagdollId::new(index, self.slots[index].generation);
        Ok(self.figures[index].handle)
    }

    /// Removes a ragdoll. Its memory is kept for the next to be created.
    pub fn destroy(&mut self, body: RagdollId) -> Result<()> {
        let index = self.index(body)?;
        self.set_state(index, State::Unseeded);
        self.put_options(index, &Options::default());
        self.bury(index);
        self.slots[index].link = Link::default();
        let generation = &mut self.slots[index].generation;
        *generation = generation.wrapping_add(1);
        // A slot that has been through every generation is retired, so that no handle comes back.
        if *generation != 0 {
            self.free.push(index as u32);
        }
        Ok(())
    }

    /// Every ragdoll in the set, in no particular order.
    pub fn bodies(&self) -> impl Iterator<Item = RagdollId> {
        self.live().map(|index| self.figures[index].handle)
    }

    /// The rig that a ragdoll was created from.
    pub fn rig(&self, body: RagdollId) -> Result<&Rig> {
        Ok(&self.figures[self.index(body)?].rig)
    }

    /// Where a ragdoll is in its life.
    pub fn state(&self, body: RagdollId) -> Result<State> {
        Ok(self.slots[self.index(body)?].drawn_state())
    }

    /// What happened in the last call to [`RagdollSet::step`], and in other calls since the one before it.
    /// An event can name a ragdoll that has been destroyed since.
    pub fn events(&self) -> &[Event] {
        self.log.events()
    }

    /// What ragdolls gave back to the scenery in the last call to [`RagdollSet::step`].
    pub fn pushes(&self) -> &[Push] {
        &self.log.pushes
    }

    /// Counts from the last call to [`RagdollSet::step`], which say if events or pushes were lost.
    pub fn stats(&self) -> Stats {
        self.log.stats
    }

    /// The indices of the ragdolls that exist.
    fn live(&self) -> impl Iterator<Item = usize> {
        (0..self.slots.len()).filter(|&index| self.slots[index].is_live())
    }

    fn index(&self, body: RagdollId) -> Result<usize> {
        let live = |slot: &Slot| slot.generation == body.generation() && slot.is_live();
        ensure!(
            self.slots.get(body.index()).is_some_and(live),
            StaleHandle,
            "ragdoll {:#x} has been destroyed, or was never created",
            body.to_bits()
        );
        Ok(body.index())
    }

    /// Makes room for everything that stepping this ragdoll may need.
    fn reserve(&mut self, index: usize) {
        let (count, figure) = (self.slots.len(), &mut self.figures[index]);
        for list in [
            &mut self.free,
            &mut self.active,
            &mut self.chosen,
            &mut self.order,
            &mut self.followers,
        ] {
            list.reserve(count.saturating_sub(list.len()));
        }
        if self.slots[index].options.pile != 0 {
            figure.reserve_slips();
        }
        let model = figure.model();
        self.scratch.clear();
        self.scratch.reserve(2 * model.layout.state_len);
        self.budget.ranks.clear();
        self.budget.ranks.reserve(count);
        self.sleepers.reserve(count);
        let piled = self.piling.count + self.lively.len();
        if piled > 0 {
            self.piling.reserve((count, piled), model.topology.bumpers.len());
        }
        self.pool.reserve(count);
        let shared = self.workers.len() > 1;
        for (number, worker) in self.workers.iter_mut().enumerate() {
            worker.stepper.reserve(model, count, if number == 0 { piled } else { 0 });
            worker.cases.reserve(count);
            if shared {
                worker.gatherers.reserve(count);
                worker.pool.reserve(count);
            }
        }
        self.prepare_sprawls(index..index + 1);
    }

    /// Changes a ragdoll's state, reports it, and keeps the lists true. Only `settle` makes one settled.
    fn set_state(&mut self, index: usize, state: State) {
        let was = self.slots[index].state;
        if was == state {
            return;
        }
        if matches!(state, State::Ended | State::Unseeded) {
            self.rouse_neighbours(index);
            self.let_go(index);
        }
        if was == State::Settled && state == State::Ended {
            self.bring_rider_to(index, 0.0);
        }
        let (slot, figure) = (&mut self.slots[index], &mut self.figures[index]);
        slot.state = state;
        let kind = EventKind::of_change(was, state);
        kind.into_iter()
            .for_each(|kind| self.log.add(Event::new(figure.handle, kind, figure.root())));
        if was == State::Settled {
            self.sleepers.remove(index, slot.ride.take());
        }
        if state == State::Active {
            slot.leave(figure, 0.0);
            (slot.place, slot.late, self.any_late) = (self.active.len(), true, true);
            self.active.push(index as u32);
        } else if was == State::Active {
            let place = slot.place;
            figure.region = Region::default();
            self.active.swap_remove(place);
            if let Some(&moved) = self.active.get(place) {
                self.slots[moved as usize].place = place;
            }
        }
    }
}
