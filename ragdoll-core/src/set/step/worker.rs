//! Takes lone ragdolls through a step, a batch at a time, on one thread.
//!
//! A batch is a run of the set's figures and slots, so workers share nothing that they change.

use crate::collide::{Lent, Pool};
use crate::lanes::prefetch;
use crate::life;
use crate::limits::MAX_COORDINATE;
use crate::set::budget::{Cone, quality};
use crate::set::sleep::keep_with_carrier;
use crate::set::{Settings, Slot, follow, living};
use crate::stepping::{BATCH, Environment, Figure, Notes, Stepper, Work, find_water, prepare_life};
use glam::{DVec3, Vec3};
use std::ops::Range;

/// The working memory of one thread.
pub(crate) struct Worker {
    pub stepper: Box<dyn Stepper>,
    pub notes: Notes,
    /// What it gathers while others are reading the set's pool.
    pub pool: Pool,
    /// The ragdolls whose regions are in that.
    pub gatherers: Vec<u32>,
    /// The ragdolls that it has left to the set, since more than themselves is affected.
    pub cases: Vec<(u32, Case)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Case {
    AtRest,
    /// It has not been reviewed at all.
    Unusual,
}

/// What is the same for every ragdoll in a step.
#[derive(Clone, Copy)]
pub(crate) struct Plan<'a> {
    pub settings: &'a Settings,
    pub viewers: &'a [Cone],
    /// The length of the step, in seconds.
    pub time: f64,
    /// Whether ragdolls that can pile have been moved with their carriers already.
    pub piling: bool,
}

/// How a worker has the set's pool of scenery.
pub(crate) enum Access<'a> {
    Alone(&'a mut Pool),
    /// Other workers are reading it too.
    Shared(&'a Pool),
}

/// Ragdolls that have yet to be stepped.
pub(crate) struct Batch<'a> {
    /// Their indices, in rising order.
    pub chosen: &'a [u32],
    /// From the index `first` on.
    pub figures: &'a mut [Figure],
    pub slots: &'a mut [Slot],
    pub first: u32,
}

impl<'a> Batch<'a> {
    /// Splits off the first `most`, if any are left.
    pub fn take(&mut self, most: usize) -> Option<Batch<'a>> {
        let chosen = self.chosen.split_off(..most.min(self.chosen.len()))?;
        let (first, count) = (self.first, (chosen.last()? + 1 - self.first) as usize);
        self.first += count as u32;
        let (figures, slots) =
            (self.figures.split_off_mut(..count)?, self.slots.split_off_mut(..count)?);
        Some(Batch { chosen, figures, slots, first })
    }

    /// Has the processor fetch the ragdoll at `place` among the chosen, and the way to a later one.
    fn prefetch(&self, place: usize, pool: &Lent<'_>) {
        let at = |place: usize| self.chosen.get(place).map(|index| (index - self.first) as usize);
        if let Some(at) = at(place + 4) {
            prefetch(&self.figures[at..=at]);
            prefetch(&self.slots[at..=at]);
        }
        if let Some((figure, slot)) = at(place).map(|at| (&self.figures[at], &self.slots[at])) {
            figure.state.prefetch();
            slot.rest.prefetch();
            prefetch(&slot.earlier_rotations);
            prefetch(pool.around(&figure.region).obstacles);
        }
    }
}

impl Worker {
    pub fn new(stepper: Box<dyn Stepper>) -> Self {
        let (notes, pool, gatherers, cases) = Default::default();
        Self { stepper, notes, pool, gatherers, cases }
    }

    /// The `next` batch is fetched meanwhile, since a large crowd does not stay in the cache from
    /// step to step.
    pub fn advance(
        &mut self,
        (batch, next): (Batch<'_>, Option<&Batch<'_>>),
        pool: Access<'_>,
        plan: &Plan<'_>,
        environment: &Environment<'_>,
    ) {
        let Batch { chosen, figures, slots, first } = batch;
        debug_assert!(chosen.len() <= BATCH);
        let places = || chosen.iter().map(|&index| (index - first) as usize);
        for place in places() {
            let (figure, slot) = (&mut figures[place], &mut slots[place]);
            if !(plan.piling && slot.options.pile != 0) {
                keep_with_carrier(figure, environment.end - plan.time, environment);
                self.notes.add_bad_answers(
                    figure.handle,
                    figure.origin,
                    environment.scenery.take_bad_answers(),
                );
            }
            begin(figure, slot, plan, environment);
        }
        let (mut lent, own_from) = match pool {
            Access::Alone(pool) => (Lent::whole(pool), usize::MAX),
            Access::Shared(shared) => (Lent::beside(shared, &mut self.pool), shared.len()),
        };
        let mut work = Work { figures, pool: &mut lent, notes: &mut self.notes };
        let mut places_ahead = 0..next.map_or(0, |next| next.chosen.len().min(BATCH));
        let mut meanwhile = |pool: &Lent<'_>| {
            next.zip(places_ahead.next()).inspect(|(next, place)| next.prefetch(*place, pool));
        };
        self.stepper.advance(&mut work, (chosen, first), environment, &mut meanwhile);

        for (place, &index) in places().zip(chosen) {
            let (figure, slot) = (&mut figures[place], &mut slots[place]);
            let Range { start, .. } = figure.region.obstacles;
            if start >= own_from {
                self.gatherers.push(index);
            }
            if !figure.report().checksum.is_finite()
                || figure.drift != Vec3::ZERO
                || is_lost(figure)
            {
                self.cases.push((index, Case::Unusual));
                continue;
            }
            let (still, supported) = watch(figure, slot, environment, plan.time as f32);
            if still && supported && plan.settings.settle {
                self.cases.push((index, Case::AtRest));
            }
        }
    }
}

/// Gets a ragdoll ready for a step.
pub(crate) fn begin(
    figure: &mut Figure,
    slot: &mut Slot,
    plan: &Plan<'_>,
    environment: &Environment<'_>,
) {
    let (start, time) = ((environment.end - plan.time) as f32, plan.time as f32);
    follow::steer(figure, &mut slot.follow, plan.settings.gravity, start, time);
    if !environment.waters.is_empty() {
        find_water(figure, environment.waters);
    }
    if let Some(life) = figure.life.get() {
        if life.boned && life.sinews.iter().any(life::Sinew::is_toned) {
            // The bones fade back to the target's pose, and stay there.
            slot.age = (slot.age.min(0.3) - time).max(0.0) - time;
        }
        prepare_life(figure, time, environment);
    }
    slot.leave(figure, plan.time);
    figure.quality = quality::of(slot, plan);
    (figure.time_left, figure.mended, figure.leaning) = (time, false, false);
}

/// Looks at a ragdoll that has just moved for `time`. Returns whether it is still, and whether supported.
pub(crate) fn watch(
    figure: &mut Figure,
    slot: &mut Slot,
    environment: &Environment<'_>,
    time: f32,
) -> (bool, bool) {
    slot.age = (slot.age + time).min(Slot::OLD);
    let touching = figure.touching();
    if figure.life.get().is_some_and(|life| life.is_busy(figure.model())) {
        slot.rest.disturb();
    }
    let still =
        slot.rest.watch(figure, touching, environment.gravity, time) && figure.drift == Vec3::ZERO;
    (
        still,
        touching != 0
            || figure.pinned.is_some()
            || (still && living::is_borne(figure, environment.waters)),
    )
}

/// Whether it has left the world.
pub(crate) fn is_lost(figure: &Figure) -> bool {
    !figure.origin.abs().cmple(DVec3::splat(2.0 * MAX_COORDINATE)).all()
}
