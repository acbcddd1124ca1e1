//! A set of ragdolls: their handles, their clock, and what a game does to them.

mod act;
mod clock;
mod debug;
mod lying;
mod query;
mod read;
mod rest;
mod seed;
mod settings;
mod slot;
mod slump;
mod solid;

pub use debug::{DebugLine, LineKind, Show};
pub use lying::Lying;
pub use query::PartHit;
pub use seed::Seed;
pub use settings::{Options, STEP, Settings};
pub use slot::{Ragdoll, State};

use crate::collide::{Pool, Region};
use crate::error::{Error, ErrorKind, Result, ensure};
use crate::lanes::{self, Program, Simd};
use crate::limits::MAX_RAGDOLLS;
use crate::rig::Rig;
use crate::stepping::{AnyStepper, Figure, Stepper};
use slot::Slot;

/// Ragdolls that are stepped together. Each is named by a [`Ragdoll`] handle.
pub struct Ragdolls {
    settings: Settings,
    simd: Simd,
    stepper: Box<dyn Stepper>,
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
    /// Working memory, kept so that no step allocates.
    chosen: Vec<u32>,
    order: Vec<u32>,
    scratch: Vec<f32>,
}

impl Default for Ragdolls {
    fn default() -> Self {
        let scalar = || (Simd::Scalar, AnyStepper::build(0.0));
        let (simd, stepper) = lanes::instantiate::<AnyStepper>(Simd::Auto).unwrap_or_else(scalar);
        Self {
            settings: Settings::default(),
            simd,
            stepper,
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
        }
    }
}

impl std::fmt::Debug for Ragdolls {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut set = f.debug_struct("Ragdolls");
        set.field("count", &(self.slots.len() - self.free.len()))
            .field("active", &self.active.len());
        set.field("settings", &self.settings).finish_non_exhaustive()
    }
}

impl Ragdolls {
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
        if settings.simd != self.settings.simd {
            let lacking = || {
                Error::new(
                    ErrorKind::Unsupported,
                    format!("this processor has no {:?}", settings.simd),
                )
            };
            (self.simd, self.stepper) =
                lanes::instantiate::<AnyStepper>(settings.simd).ok_or_else(lacking)?;
            self.figures
                .iter()
                .for_each(|figure| self.stepper.reserve(figure.model(), self.slots.len()));
        }
        if settings.gravity != self.settings.gravity {
            (0..self.slots.len()).for_each(|index| self.rouse(index));
        }
        self.settings = *settings;
        Ok(())
    }

    /// The instruction set in use; never [`Simd::Auto`].
    pub fn simd(&self) -> Simd {
        self.simd
    }

    /// Adds a ragdoll, which does nothing until it is seeded. This is the call that allocates.
    pub fn create(&mut self, rig: &Rig) -> Result<Ragdoll> {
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
        self.pose(index, &Seed::default())?;
        self.reserve(rig);
        Ok(Ragdoll::new(index, self.slots[index].generation))
    }

    /// Removes a ragdoll. Its memory is kept for the next to be created.
    pub fn destroy(&mut self, body: Ragdoll) -> Result<()> {
        let index = self.index(body)?;
        self.set_state(index, State::Unseeded);
        let generation = &mut self.slots[index].generation;
        *generation = generation.wrapping_add(1);
        // A slot that has been through every generation is retired, so that no handle comes back.
        if *generation != 0 {
            self.free.push(index as u32);
        }
        Ok(())
    }

    /// The rig that a ragdoll was created from.
    pub fn rig(&self, body: Ragdoll) -> Result<&Rig> {
        Ok(&self.figures[self.index(body)?].rig)
    }

    /// Where a ragdoll is in its life.
    pub fn state(&self, body: Ragdoll) -> Result<State> {
        Ok(self.slots[self.index(body)?].state)
    }

    fn index(&self, body: Ragdoll) -> Result<usize> {
        let live = |slot: &Slot| slot.generation == body.generation() && slot.generation % 2 == 1;
        ensure!(
            self.slots.get(body.index()).is_some_and(live),
            StaleHandle,
            "ragdoll {:#x} has been destroyed, or was never created in this set",
            body.to_bits()
        );
        Ok(body.index())
    }

    fn reserve(&mut self, rig: &Rig) {
        let count = self.slots.len();
        for list in [&mut self.free, &mut self.active, &mut self.chosen, &mut self.order] {
            list.reserve(count - list.len());
        }
        self.scratch.clear();
        self.scratch.reserve(2 * rig.0.model.layout.state_len);
        self.pool.reserve(count);
        self.stepper.reserve(&rig.0.model, count);
    }

    /// Changes a ragdoll's state, and keeps the list of active ones true.
    fn set_state(&mut self, index: usize, state: State) {
        let slot = &mut self.slots[index];
        let was = std::mem::replace(&mut slot.state, state);
        if was != State::Active && state == State::Active {
            slot.leave(&self.figures[index], 0.0);
            (slot.place, slot.late, self.any_late) = (self.active.len(), true, true);
            self.active.push(index as u32);
        } else if was == State::Active && state != State::Active {
            let place = slot.place;
            self.figures[index].region = Region::default();
            self.active.swap_remove(place);
            if let Some(&moved) = self.active.get(place) {
                self.slots[moved as usize].place = place;
            }
        }
    }
}
