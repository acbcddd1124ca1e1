//! Every ragdoll of a set, and the lists that index them. Commands and the step both work on this.

mod budget;
mod coast;
mod drawn;
mod grips;
mod pushes;
mod ranking;
mod riders;
mod settings;
mod sleeping;
mod slot;

pub use budget::Viewer;
pub(crate) use budget::{Cone, Rank, quality_at};
pub(crate) use coast::{Bed, Coast};
pub use settings::Settings;
pub(crate) use slot::Slot;

use crate::behaviour::follow;
use crate::collide::Region;
use crate::environment::Environment;
use crate::error::{Result, ensure};
use crate::events::{Event, EventKind, Log, Push};
use crate::figure::Figure;
use crate::handle::RagdollId;
use crate::limits::MAX_RIG_SIZE;
use crate::save::saved;
use crate::sleep::Sleepers;
use crate::solver::STEP;
use crate::state::State;
use budget::Budget;

#[derive(Default)]
pub(crate) struct Store {
    pub settings: Settings,
    /// `figures` and `slots` are both indexed by a handle's index.
    pub figures: Vec<Figure>,
    pub slots: Vec<Slot>,
    pub active: Vec<u32>,
    /// Whether any ragdoll became active since the last step.
    pub any_late: bool,
    /// How far the solver's time is beyond the host's, in seconds; less than a step.
    pub ahead: f64,
    pub sleepers: Sleepers,
    pub budget: Budget,
    /// The ragdolls whose follow target has been set since the last step.
    pub followers: Vec<u32>,
    /// The ragdolls that have muscles or grips, in rising order.
    pub actuated: Vec<u32>,
    /// How many ragdolls have [`Options::pile`](crate::Options::pile) bits.
    pub piling: usize,
    /// Whether any ragdoll has ever had an update from a server.
    pub has_replicas: bool,
    /// The greatest reach of any rig, in metres.
    pub reach: f32,
    pub log: Log,
    /// The loads that settled ragdolls put on props.
    pub weights: Vec<pushes::Weight>,
    /// The shares of pushes on props that are held back for the host's next ticks.
    pub owed: Vec<Push>,
    /// Working memory, kept so that no step allocates.
    pub order: Vec<u32>,
}

saved!(Store {
    active, any_late, has_replicas, ahead in 0.0..=2.0 * STEP, budget, followers, reach in 0.0..=1e3 * MAX_RIG_SIZE, log, sleepers, owed;
    // These are in the lasting sections, are saved one ragdoll at a time, or are rebuilt on
    // loading.
    skip settings, weights, figures, slots, actuated, piling, order
});

impl Store {
    /// The indices of the ragdolls that exist.
    pub fn live(&self) -> impl Iterator<Item = usize> {
        (0..self.slots.len()).filter(|&index| self.slots[index].is_live())
    }

    pub fn index(&self, body: RagdollId) -> Result<usize> {
        let live = |slot: &Slot| slot.generation == body.generation() && slot.is_live();
        ensure!(
            self.slots.get(body.index()).is_some_and(live),
            StaleHandle,
            "ragdoll {:#x} has been destroyed, or was never created",
            body.to_bits()
        );
        Ok(body.index())
    }

    /// The index of a ragdoll that is active or settled.
    pub fn falling(&self, body: RagdollId) -> Result<usize> {
        let index = self.index(body)?;
        let state = self.slots[index].state;
        ensure!(
            matches!(state, State::Active | State::Settled),
            "the ragdoll is {state:?}; seed it first"
        );
        Ok(index)
    }

    /// Changes a ragdoll's state, reports the event, and updates the lists. It does not add a
    /// settled ragdoll to the sleepers: use `settle` for that.
    pub fn set_state(&mut self, index: usize, state: State) {
        let was = self.slots[index].state;
        if was == state {
            return;
        }
        if matches!(state, State::Ended | State::Unseeded) {
            self.wake_neighbours(index);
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
            self.sleepers.remove(index, slot.seat.take());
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

    /// Makes a ragdoll stop trying to reach its follow target, and reports that.
    pub fn give_up_following(&mut self, index: usize) {
        let figure = &self.figures[index];
        self.slots[index].follow.give_up();
        self.log.add(Event::new(figure.handle, EventKind::Missed, figure.root()));
    }

    /// Has a settled ragdoll give up a follow target that is on another storey.
    pub fn check_storey(&mut self, index: usize, environment: &Environment<'_>) {
        let slot = &self.slots[index];
        let target = slot
            .follow
            .target
            .filter(|_| slot.state == State::Settled && slot.follow.missed.is_none());
        if target.is_some_and(|target| {
            follow::is_on_another_storey(
                &self.figures[index],
                self.drawn_root(index),
                target,
                environment,
            )
        }) {
            self.give_up_following(index);
        }
    }

    /// Ends a ragdoll that has left the world.
    pub fn end_if_lost(&mut self, index: usize) {
        if self.figures[index].is_lost() {
            self.set_state(index, State::Ended);
        }
    }
}
