//! Turns the host's frames into fixed steps.
//!
//! The solver runs up to one step *ahead* of the host, and reads blend back to the host's time. So a
//! drawn pose never lags, and sits exactly on whatever carries it.

use super::{Ragdolls, STEP, Slot, State};
use crate::collide::Region;
use crate::error::{Result, ensure};
use crate::limits::MAX_COORDINATE;
use crate::scenery::Scenery;
use crate::stepping::Environment;
use glam::DVec3;

/// A frame this near to a whole step, in seconds, counts as one, so that rounding adds no step.
const SNAP: f64 = 1e-6;
/// A ragdoll that starts less than this far behind the solver, in seconds, skips the difference.
const SHORTEST_CATCH_UP: f64 = 1e-3;

impl Ragdolls {
    /// Moves time on by `dt` seconds, which may be anything from zero up. Reads then give the pose at
    /// exactly that time. Returns how many inner steps of [`STEP`] that took.
    pub fn step(&mut self, dt: f64, scenery: &dyn Scenery) -> Result<u32> {
        ensure!(
            dt >= 0.0 && dt.is_finite(),
            "`dt` is {dt}; it must be a finite number of seconds, zero or more"
        );
        if dt == 0.0 {
            return Ok(0);
        }
        self.catch_up(scenery);
        self.ahead -= dt;
        let mut steps = 0;
        while self.ahead < -SNAP && steps < self.settings.max_steps {
            self.chosen.clone_from(&self.active);
            self.advance(STEP, scenery);
            self.ahead += STEP;
            steps += 1;
        }
        if self.ahead < SNAP {
            self.ahead = 0.0;
        }
        Ok(steps)
    }

    /// Brings the ragdolls that became active between two steps up to the solver's time.
    fn catch_up(&mut self, scenery: &dyn Scenery) {
        self.chosen.clear();
        if std::mem::take(&mut self.any_late) {
            let slots = &mut self.slots;
            self.chosen.extend(
                self.active
                    .iter()
                    .filter(|&&index| std::mem::take(&mut slots[index as usize].late)),
            );
        }
        if !self.chosen.is_empty() && self.ahead >= SHORTEST_CATCH_UP {
            self.advance(self.ahead, scenery);
        }
    }

    /// Takes the chosen ragdolls through `time`.
    fn advance(&mut self, time: f64, scenery: &dyn Scenery) {
        self.refresh_regions(scenery);
        for &index in &self.chosen {
            let figure = &mut self.figures[index as usize];
            self.slots[index as usize].leave(figure, time);
            (figure.time_left, figure.mended) = (time as f32, false);
        }
        let environment =
            Environment { gravity: self.settings.gravity, drag: self.settings.drag, scenery };
        self.stepper.advance(&mut self.figures, &self.chosen, &mut self.pool, &environment);
        for place in 0..self.chosen.len() {
            self.review(self.chosen[place] as usize, time as f32);
        }
    }

    /// Applies the policies to a ragdoll that has just moved.
    fn review(&mut self, index: usize, time: f32) {
        let (slot, figure) = (&mut self.slots[index], &mut self.figures[index]);
        slot.age = (slot.age + time).min(Slot::OLD);
        figure.easing &= slot.age < Slot::OLD;
        if !figure.report().checksum.is_finite() {
            self.restore_earlier_pose(index);
        } else if !figure.origin.abs().cmple(DVec3::splat(2.0 * MAX_COORDINATE)).all() {
            self.set_state(index, State::Ended);
        } else if slot.rest.watch(figure, self.settings.gravity, time) && self.settings.settle {
            figure.velocities_mut().fill([0.0; 3]);
            self.set_state(index, State::Settled);
        }
    }

    /// Forgets what was gathered from scenery that has changed, and clears away what no one holds.
    fn refresh_regions(&mut self, scenery: &dyn Scenery) {
        let revision = scenery.revision();
        if revision.is_none() || revision != self.revision {
            self.active
                .iter()
                .for_each(|&index| self.figures[index as usize].region = Region::default());
            self.pool.truncate(0);
            self.revision = revision;
        }
        let region = |&index: &u32| &self.figures[index as usize].region.obstacles;
        if self.pool.is_untidy(self.active.iter().map(|index| region(index).len()).sum()) {
            self.order.clone_from(&self.active);
            self.order.sort_unstable_by_key(|index| region(index).start);
            let mut end = 0;
            for &index in &self.order {
                self.pool.pack_down(&mut self.figures[index as usize].region, &mut end);
            }
            self.pool.truncate(end);
        }
    }
}
