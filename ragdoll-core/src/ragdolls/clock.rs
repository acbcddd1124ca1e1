//! Turns the host's frames into fixed steps, and takes one step.
//!
//! The solver runs up to one step *ahead* of the host, and reads blend back to the host's time. So a
//! drawn pose never lags, and sits exactly on whatever carries it.

use super::{Ragdolls, STEP, Slot, State};
use crate::collide::Region;
use crate::error::{Result, ensure};
use crate::limits::MAX_COORDINATE;
use crate::scenery::{Bounds, Change, Checked, Scenery};
use crate::stepping::{Environment, Work};
use glam::{DVec3, Vec3};

/// A frame this near to a whole step, in seconds, counts as one, so that rounding adds no step.
const SNAP: f64 = 1e-6;
/// A ragdoll that starts less than this far behind the solver, in seconds, skips the difference.
const SHORTEST_CATCH_UP: f64 = 1e-3;
/// With more changes than this, it is quicker for every ragdoll to gather again than to test them.
const FEW_CHANGES: usize = 32;

impl Ragdolls {
    /// Moves time on by `dt` seconds, which may be anything from zero up. Reads then give the pose at
    /// exactly that time, and `scenery` must be as it is then. Returns how many inner steps of [`STEP`]
    /// that took.
    pub fn step(&mut self, dt: f64, scenery: &dyn Scenery) -> Result<u32> {
        ensure!(
            dt >= 0.0 && dt.is_finite(),
            "`dt` is {dt}; it must be a finite number of seconds, zero or more"
        );
        self.log.open();
        let steps = if dt > 0.0 { self.pass(dt, &Checked::new(scenery)) } else { 0 };
        self.log.close();
        (self.log.stats.active, self.log.stats.settled) =
            (self.active.len() as u32, self.sleepers.count);
        Ok(steps)
    }

    fn pass(&mut self, dt: f64, scenery: &Checked<'_>) -> u32 {
        // In a hitch, the steps that are taken are the last ones.
        let dt = dt.min(self.ahead + f64::from(self.settings.max_steps) * STEP);
        self.move_berths(dt as f32, scenery);
        let behind = self.ahead;
        self.ahead -= dt;
        let mut changes = std::mem::take(&mut self.changes);
        self.note_changes(scenery, &mut changes);
        let super::Settings { gravity, drag, impact_speed, .. } = self.settings;
        let environment =
            Environment { gravity, drag, impact_speed, scenery, changes: &[], end: self.ahead };

        if std::mem::take(&mut self.any_late) {
            if behind >= SHORTEST_CATCH_UP {
                let environment = Environment { changes: &changes, ..environment };
                self.choose(behind, true, &environment);
                self.advance(behind, false, &environment);
            }
            self.active.iter().for_each(|&index| self.slots[index as usize].late = false);
        }
        let mut steps = 0;
        while self.ahead < -SNAP && steps < self.settings.max_steps {
            self.ahead += STEP;
            steps += 1;
            let environment = Environment { changes: &changes, end: self.ahead, ..environment };
            self.wake_disturbed(&environment);
            self.review_targets(&environment);
            self.choose(STEP, false, &environment);
            self.advance(STEP, true, &environment);
            // What moves is news to every step of this call, and the rest only to the first.
            changes.retain(|change| self.ahead < -SNAP && scenery.is_moving(change.object));
        }
        if self.ahead < SNAP {
            self.ahead = 0.0;
        }
        self.changes = changes;
        self.log.add_bad_answers(Default::default(), DVec3::ZERO, scenery.take_bad_answers());
        steps
    }

    /// Takes the chosen ragdolls through `time`, which is a `whole` step or else a catch-up.
    fn advance(&mut self, time: f64, whole: bool, environment: &Environment<'_>) {
        let start = environment.end - time;
        self.refresh_regions(environment.changes);
        for place in 0..self.chosen.len() {
            self.keep_with_carrier(self.chosen[place] as usize, start, environment);
        }
        self.piling.clear();
        if whole {
            self.find_piles(environment);
        }
        for place in 0..self.chosen.len() {
            let index = self.chosen[place] as usize;
            self.steer(index, start as f32, time as f32);
            let figure = &mut self.figures[index];
            self.slots[index].leave(figure, time);
            (figure.time_left, figure.mended, figure.leaning) = (time as f32, false, false);
        }
        self.log.stats.solved = self.log.stats.solved.saturating_add(self.chosen.len() as u32);
        self.piling
            .piles
            .members
            .iter()
            .for_each(|&index| self.figures[index as usize].leaning = true);
        if !self.piling.piles.members.is_empty() {
            self.chosen.retain(|&index| !self.figures[index as usize].leaning);
        }

        let mut work =
            Work { figures: &mut self.figures, pool: &mut self.pool, log: &mut self.log };
        self.stepper.advance(&mut work, &self.chosen, &self.piling.piles, environment);

        let (lone, piles) =
            (std::mem::take(&mut self.chosen), std::mem::take(&mut self.piling.piles));
        let groups = lone
            .chunks(1)
            .chain(piles.spans.iter().map(|(members, _)| &piles.members[members.clone()]));
        groups.for_each(|group| self.review(group, time as f32, environment.scenery));
        (self.chosen, self.piling.piles) = (lone, piles);
    }

    /// Applies the policies to a lone ragdoll, or a pile, that has just moved. A pile settles as one.
    fn review(&mut self, group: &[u32], time: f32, scenery: &Checked<'_>) {
        let indices = || group.iter().map(|&index| index as usize);
        let carrier = indices().find_map(|index| {
            self.figures[index].carrier.filter(|carrier| carrier.aloft_for == 0.0)
        });
        let (mut still, mut supported) = (self.settings.settle, false);
        for index in indices() {
            if !self.figures[index].report().checksum.is_finite() {
                self.restore_earlier_pose(index);
            }
            self.review_drift(index, time);
            let (slot, figure) = (&mut self.slots[index], &mut self.figures[index]);
            slot.age = (slot.age + time).min(Slot::OLD);
            let touching = figure.touching();
            if figure.leaning && touching == 0 && carrier.is_some() {
                figure.carrier = carrier;
            }
            still &= slot.rest.watch(figure, touching, self.settings.gravity, time)
                && figure.drift == Vec3::ZERO;
            supported |= touching != 0 || figure.pinned.is_some();
            still &= !self.end_if_lost(index);
        }
        if still && supported {
            indices().for_each(|index| self.settle(index, None, scenery));
        }
    }

    /// Ends a ragdoll that has left the world, and returns whether it has.
    pub(super) fn end_if_lost(&mut self, index: usize) -> bool {
        let lost =
            !self.figures[index].origin.abs().cmple(DVec3::splat(2.0 * MAX_COORDINATE)).all();
        if lost {
            self.set_state(index, State::Ended);
        }
        lost
    }

    /// Adds what has changed since the last call to the `changes` that no step has seen yet.
    fn note_changes(&mut self, scenery: &Checked<'_>, changes: &mut Vec<Change>) {
        let revision = scenery.scenery.revision();
        let earlier = std::mem::replace(&mut self.revision, revision);
        if revision.is_some() && revision == earlier {
            return;
        }
        let known =
            scenery.scenery.changes(earlier.filter(|_| revision.is_some()), &mut |change| {
                let Bounds { min, max } = change.bounds;
                changes.extend(scenery.expect(min.cmple(max).all().then_some(*change)));
            });
        if !known && revision != earlier {
            changes.push(Change::new(0, Bounds { min: DVec3::NEG_INFINITY, max: DVec3::INFINITY }));
        }
        // A vehicle that was moved on several ticks is one change.
        changes.sort_unstable_by_key(|change| change.object);
        changes.dedup_by(|later, kept| {
            let same = later.object == kept.object
                && later.object != 0
                && later.bounds.overlaps(&kept.bounds);
            if same {
                kept.bounds = Bounds {
                    min: kept.bounds.min.min(later.bounds.min),
                    max: kept.bounds.max.max(later.bounds.max),
                };
            }
            same
        });
    }

    /// Forgets what was gathered from scenery that has changed, and clears away what no one holds.
    fn refresh_regions(&mut self, changes: &[Change]) {
        let all = self.revision.is_none() || changes.len() > FEW_CHANGES;
        for &index in self.active.iter().take_while(|_| all || !changes.is_empty()) {
            let figure = &mut self.figures[index as usize];
            let bounds = figure.region.bounds(figure.origin);
            if all || changes.iter().any(|change| change.bounds.overlaps(&bounds)) {
                figure.region = Region::default();
            }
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
