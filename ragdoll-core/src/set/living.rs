//! Keeps the list of the ragdolls that have muscles or grips, and the set's water.

use super::{RagdollSet, State};
use crate::error::{Result, ensure};
use crate::frame::Frame;
use crate::life::{Life, Water};
use crate::limits::{MAX_PARTS, MAX_WATERS};
use crate::stepping::{Environment, Figure, find_water, floats};
use glam::Vec3;

impl RagdollSet {
    /// Says where there is water, in place of any given before, and wakes the ragdolls in whatever
    /// has changed. Where boxes overlap, the one with the higher surface counts.
    pub fn set_water(&mut self, waters: &[Water]) -> Result<()> {
        let count = waters.len();
        ensure!(
            count <= MAX_WATERS,
            TooLarge,
            "there are {count} waters; the limit is {MAX_WATERS}"
        );
        waters.iter().enumerate().try_for_each(|(index, water)| water.validate(index))?;
        if waters == self.waters {
            return Ok(());
        }
        let mut own = std::mem::take(&mut self.waters);
        let gone = own.iter().filter(|water| !waters.contains(water));
        for water in gone.chain(waters.iter().filter(|water| !own.contains(water))) {
            self.wake_in(&water.bounds)?;
        }
        own.clear();
        own.extend(waters);
        self.figures.iter_mut().for_each(|figure| find_water(figure, &own));
        self.waters = own;
        Ok(())
    }

    /// The water that [`RagdollSet::set_water`] gave.
    pub fn water(&self) -> &[Water] {
        &self.waters
    }

    /// A ragdoll's life. If it has none, it gets a limp one whose target is its pose, which allocates.
    pub(super) fn enliven(&mut self, index: usize) -> &mut Life {
        if self.figures[index].life.get().is_none() {
            let (root, mut parts) = (self.drawn_root(index), [Frame::default(); MAX_PARTS]);
            let parts = &mut parts[..self.figures[index].rig.part_count()];
            self.with_drawn(index, root, |drawn| parts.copy_from_slice(drawn));
            let figure = &mut self.figures[index];
            let life = figure.life.start();
            life.string(&figure.rig);
            life.reset(&figure.rig.0.model, root, parts);
            let place = self.lively.partition_point(|&other| (other as usize) < index);
            self.lively.insert(place, index as u32);
            self.reserve(index);
        }
        self.figures[index].life.memory()
    }

    /// Takes away the life of a ragdoll that is being destroyed.
    pub(super) fn bury(&mut self, index: usize) {
        self.figures[index].life.end();
        if let Ok(place) = self.lively.binary_search(&(index as u32)) {
            self.lively.remove(place);
        }
    }

    /// Moves fades and targets on by the host's `dt`.
    pub(super) fn tick_lives(&mut self, dt: f32) {
        for index in self.lively.iter().map(|&index| index as usize) {
            if let Some(life) = self.figures[index].life.get_mut()
                && matches!(self.slots[index].state, State::Active | State::Settled)
            {
                life.tick(dt);
            }
        }
    }

    /// Whether a grip or an animation holds a ragdoll up, so that it is solved even if no viewer sees it.
    pub(super) fn is_held(&self, index: usize) -> bool {
        let figure = &self.figures[index];
        figure.life.get().is_some_and(|life| life.is_held(figure.model()))
    }

    /// Settles an active ragdoll that is not to be solved, unless it belongs on the ground: one
    /// that is held as it is, and one that floats at the surface. Returns whether it did.
    pub(super) fn suspend(&mut self, index: usize, environment: &Environment<'_>) -> bool {
        let (held, figure) = (self.is_held(index), &mut self.figures[index]);
        find_water(figure, environment.waters);
        let afloat = floats(figure, environment.waters).filter(|_| !held && figure.touching() == 0);
        if let Some((_, depth)) = afloat {
            figure.translate(Vec3::Y * depth.max(0.0));
            figure.displace();
            figure.wet = true;
        }
        if held || afloat.is_some() {
            self.settle(index, None, environment.scenery);
        }
        self.slots[index].state == State::Settled
    }
}

/// Whether a grip or still water can keep a figure at rest.
pub(super) fn is_borne(figure: &Figure, waters: &[Water]) -> bool {
    let at_surface = |(water, depth): (&Water, f32)| {
        water.current == Vec3::ZERO && depth < 0.1 * figure.model().scale
    };
    let is_tethered =
        |life: &Life| life.holds.iter().flatten().any(|hold| hold.partner().is_none());
    figure.life.get().is_some_and(is_tethered)
        || (figure.wet && floats(figure, waters).is_some_and(at_surface))
}
