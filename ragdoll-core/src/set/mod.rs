//! A set of ragdolls: their handles, and what a game does to them and reads from them.

mod act;
mod balance;
mod blast;
mod budget;
mod convert;
mod flat;
mod grips;
mod motion;
mod muscles;
mod network;
mod places;
mod query;
mod read;
mod retune;
mod rising;
mod saving;
mod seed;
mod seeding;
mod severing;
mod spare;
mod sprawls;
mod step;
mod water;

pub use query::PartHit;
pub use query::debug::{DebugLine, LineKind, Show};
pub use query::lying::Lying;
pub use read::{energy, is_tangled};
pub use rising::GetUp;
pub use saving::Restored;
pub use seed::Seed;

use crate::error::{Result, ensure};
use crate::events::{Event, Push, Stats};
use crate::figure::{Figure, Options};
use crate::handle::RagdollId;
use crate::lanes::Simd;
use crate::limits::MAX_RAGDOLLS;
use crate::net::replica::{Network, Replication};
use crate::rig::Rig;
use crate::scenery::Water;
use crate::skeleton::Portion;
use crate::solver::Blow;
use crate::space::{Convention, Space};
use crate::state::State;
use crate::step::Pipeline;
use crate::store::{Settings, Slot, Store};
use blast::Blast;
use convert::HostView;
use glam::Mat4;
use spare::Spare;
use std::sync::{Mutex, PoisonError};

/// Ragdolls that are stepped together. Each is named by a [`RagdollId`] handle.
pub struct RagdollSet {
    store: Store,
    pipeline: Pipeline,
    /// The slots that are not in use.
    free: Vec<u32>,
    waters: Vec<Water>,
    network: Network,
    /// Blasts that wait for the next step, which has the scenery to test for shelter.
    blasts: Vec<Blast>,
    /// The host's units and axes. The set works in the library's, and converts at each call.
    convention: Convention,
    view: HostView,
    /// Working memory, kept so that no command allocates.
    blow: Blow,
    /// Working memory for reading a skeleton that is too large for the stack.
    matrices: Mutex<Vec<Mat4>>,
    spare: Option<Box<Spare<Self>>>,
}

impl Default for RagdollSet {
    fn default() -> Self {
        let mut store = Store::default();
        store.log.set_room(store.settings.max_events as usize);
        let pipeline = Pipeline::new(&store.settings);
        let (free, waters, network, blasts, convention, view, blow, matrices, spare) =
            Default::default();
        Self {
            store,
            pipeline,
            free,
            waters,
            network,
            blasts,
            convention,
            view,
            blow,
            matrices,
            spare,
        }
    }
}

impl std::fmt::Debug for RagdollSet {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut set = f.debug_struct("RagdollSet");
        set.field("count", &(self.store.slots.len() - self.free.len()))
            .field("active", &self.store.active.len());
        set.field("settings", &self.store.settings).finish_non_exhaustive()
    }
}

impl RagdollSet {
    /// An empty set.
    pub fn new(settings: &Settings) -> Result<Self> {
        let mut set = Self::default();
        set.set_settings(settings)?;
        Ok(set)
    }

    /// An empty set whose calls take and return values in the units and axes of `space`, in place
    /// of right-handed metres with Y up. Mass and time keep their units. The set has the default
    /// settings, converted to `space`.
    pub fn in_space(space: Space) -> Self {
        let mut set = Self { convention: Convention::new(space), ..Self::default() };
        set.view.settings = set.convention.outward.settings(set.store.settings);
        set.refresh_view();
        set
    }

    /// The units and axes that the set's calls use.
    pub fn space(&self) -> Space {
        self.convention.space
    }

    /// The settings in force.
    pub fn settings(&self) -> &Settings {
        &self.view.settings
    }

    /// Changes the settings. A change of gravity wakes every settled ragdoll.
    pub fn set_settings(&mut self, settings: &Settings) -> Result<()> {
        let (given, mut inner) = (*settings, self.convention.inward.settings(*settings));
        if given.gravity == self.view.settings.gravity {
            // Converting there and back can round it, which would count as a change.
            inner.gravity = self.store.settings.gravity;
        }
        let settings = &inner;
        settings.validate()?;
        let lacks_room = self.pipeline.workers.hire(settings)?
            || settings.max_events > self.store.settings.max_events;
        if settings.gravity != self.store.settings.gravity {
            (0..self.store.slots.len()).for_each(|index| self.store.wake_up(index));
        }
        if !settings.server_side {
            self.release_replicas();
        }
        let had_budget = self.store.has_budget();
        self.store.settings = *settings;
        self.store.log.set_room(settings.max_events as usize);
        if lacks_room {
            (0..self.store.slots.len()).for_each(|index| self.reserve(index));
        }
        self.view.settings = given;
        self.refresh_view();
        if !had_budget {
            self.prepare_sprawls(0..self.store.figures.len());
        }
        Ok(())
    }

    /// The instruction set in use; never [`Simd::Auto`].
    pub fn simd(&self) -> Simd {
        self.pipeline.workers.simd
    }

    /// Adds a ragdoll, which does nothing until it is seeded. This allocates all the memory that a
    /// limp fall needs.
    pub fn create(&mut self, rig: &Rig) -> Result<RagdollId> {
        self.check_space(rig)?;
        let index = match self.free.pop() {
            Some(index) => {
                self.store.figures[index as usize].renew(rig, Portion::WHOLE, 1.0)?;
                index as usize
            }
            None => {
                ensure!(
                    self.store.slots.len() < MAX_RAGDOLLS,
                    TooLarge,
                    "the set is full; the limit is {MAX_RAGDOLLS} ragdolls"
                );
                self.store.figures.push(Figure::new(rig));
                self.store.slots.push(Slot::default());
                self.store.slots.len() - 1
            }
        };
        self.store.slots[index].generation += 1;

        self.pose(index, &Seed::default())?;
        self.reserve(index);
        self.store.figures[index].handle =
            RagdollId::new(index, self.store.slots[index].generation);
        Ok(self.store.figures[index].handle)
    }

    /// Removes a ragdoll. Its memory is kept for the next ragdoll that is created.
    pub fn destroy(&mut self, body: RagdollId) -> Result<()> {
        let index = self.store.index(body)?;
        self.store.set_state(index, State::Unseeded);
        self.put_options(index, &Options::default());
        self.end_actuation(index);
        self.store.slots[index].replication = Replication::default();
        let generation = &mut self.store.slots[index].generation;
        *generation = generation.wrapping_add(1);
        // A slot whose generation has wrapped is retired, so that no handle is ever reused.
        if *generation != 0 {
            self.free.push(index as u32);
        }
        Ok(())
    }

    /// Every ragdoll in the set, in no particular order.
    pub fn bodies(&self) -> impl Iterator<Item = RagdollId> {
        self.store.live().map(|index| self.store.figures[index].handle)
    }

    /// The rig that a ragdoll was created from, or was last given. For a severed ragdoll, this is
    /// still the whole figure's rig.
    pub fn rig(&self, body: RagdollId) -> Result<&Rig> {
        Ok(self.store.figures[self.store.index(body)?].rig.whole())
    }

    /// A ragdoll's size as a multiple of its rig's, as its [seed](Seed::with_scale) set it.
    pub fn scale(&self, body: RagdollId) -> Result<f32> {
        Ok(self.store.figures[self.store.index(body)?].rig.factor())
    }

    /// Whether a ragdoll is unseeded, active, settled or ended.
    pub fn state(&self, body: RagdollId) -> Result<State> {
        Ok(self.store.slots[self.store.index(body)?].drawn_state())
    }

    /// The events of the last call to [`RagdollSet::step`], and of other calls between it and the
    /// step before. An event can name a ragdoll that has since been destroyed.
    pub fn events(&self) -> &[Event] {
        if self.convention.is_native() { self.store.log.events() } else { &self.view.events }
    }

    /// The impulses that ragdolls applied to the scenery in the last call to [`RagdollSet::step`].
    pub fn pushes(&self) -> &[Push] {
        if self.convention.is_native() { &self.store.log.pushes } else { &self.view.pushes }
    }

    /// Counts from the last call to [`RagdollSet::step`], which say if events or pushes were lost.
    pub fn stats(&self) -> Stats {
        self.store.log.stats
    }

    /// Refuses a rig whose skeleton was fitted in a different space from the set's. A set in the
    /// native space takes any rig.
    fn check_space(&self, rig: &Rig) -> Result<()> {
        let (own, fitted) = (self.convention.space, rig.0.convention.space);
        ensure!(
            self.convention.is_native() || rig.bone_count() == 0 || own == fitted,
            "the rig's skeleton is in {fitted:?}, but the set is in {own:?}; fit it with the set's `space`"
        );
        Ok(())
    }

    /// Makes room for everything that stepping this ragdoll may need.
    fn reserve(&mut self, index: usize) {
        let store = &mut self.store;
        let count = store.slots.len();
        for list in [
            &mut self.free,
            &mut store.active,
            &mut store.order,
            &mut store.followers,
            &mut self.pipeline.chosen,
        ] {
            list.reserve(count.saturating_sub(list.len()));
        }
        store.budget.ranks.clear();
        store.budget.ranks.reserve(count);
        store.sleepers.reserve(count);
        store.weights.reserve(store.room_for_weights().saturating_sub(store.weights.len()));
        store
            .owed
            .reserve((2 * store.settings.max_events as usize).saturating_sub(store.owed.len()));
        let figure = &mut store.figures[index];
        figure.reserve_forces();
        self.blow.shape(figure.model());
        let matrices = self.matrices.get_mut().unwrap_or_else(PoisonError::into_inner);
        matrices.resize(matrices.len().max(figure.rig.whole().bone_count()), Mat4::ZERO);
        self.blasts.reserve(count.saturating_sub(self.blasts.len()));
        self.pipeline.reserve(figure.model(), count, store.piling + store.actuated.len());
        self.prepare_sprawls(index..index + 1);
    }
}
