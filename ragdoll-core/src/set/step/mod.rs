//! Turns the host's frames into fixed steps, and takes one step.
//!
//! The solver runs up to one step *ahead* of the host, and reads blend back to the host's time. So a
//! drawn pose never lags, and sits exactly on whatever carries it.

pub(super) mod advance;
pub(super) mod jobs;
pub(super) mod piling;
pub(super) mod worker;

use super::{RagdollSet, STEP};
use crate::collide::Region;
use crate::error::{Result, ensure};
use crate::handle::ObjectId;
use crate::scenery::{Bounds, Change, Checked, Scenery};
use crate::stepping::Environment;
use glam::DVec3;
use jobs::Threads;

/// A frame this near to a whole step, in seconds, counts as one, so that rounding adds no step.
const SNAP: f64 = 1e-6;
/// A ragdoll that starts less than this far behind the solver, in seconds, skips the difference.
const SHORTEST_CATCH_UP: f64 = 1e-3;
/// With more changes than this, it is quicker for every ragdoll to gather again than to test them.
const FEW_CHANGES: usize = 32;

impl RagdollSet {
    /// Moves time on by `dt` seconds, which may be anything from zero up. Reads then give the pose at
    /// exactly that time, and `scenery` must be as it is then. Returns how many inner steps of [`STEP`]
    /// that took.
    pub fn step(&mut self, dt: f64, scenery: &dyn Scenery) -> Result<u32> {
        self.step_with(dt, scenery, None)
    }

    pub(crate) fn step_with(
        &mut self,
        dt: f64,
        scenery: &dyn Scenery,
        threads: Option<Threads<'_>>,
    ) -> Result<u32> {
        ensure!(
            dt >= 0.0 && dt.is_finite(),
            "`dt` is {dt}; it must be a finite number of seconds, zero or more"
        );
        self.log.open();
        let steps = if dt > 0.0 { self.pass(dt, &Checked::new(scenery), threads) } else { 0 };
        self.log.close();
        (self.log.stats.active, self.log.stats.settled) =
            (self.active.len() as u32, self.sleepers.count);
        Ok(steps)
    }

    fn pass(&mut self, dt: f64, scenery: &Checked<'_>, threads: Option<Threads<'_>>) -> u32 {
        // In a hitch, the steps that are taken are the last ones.
        let dt = dt.min(self.ahead + f64::from(self.settings.max_steps) * STEP);
        self.move_berths(dt as f32, scenery);
        self.tick_lives(dt as f32);
        let (behind, waters) = (self.ahead, std::mem::take(&mut self.waters));
        self.ahead -= dt;
        let mut changes = std::mem::take(&mut self.changes);
        self.note_changes(scenery, &mut changes);
        let super::Settings { gravity, drag, impact_speed, .. } = self.settings;
        let environment = Environment {
            gravity,
            drag,
            impact_speed,
            scenery,
            changes: &[],
            waters: &waters,
            end: self.ahead,
        };

        if std::mem::take(&mut self.any_late) {
            if behind >= SHORTEST_CATCH_UP {
                let environment = Environment { changes: &changes, ..environment };
                self.choose(behind, true, &environment);
                self.advance((behind, false), &environment, threads);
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
            self.review_grips(&environment);
            self.choose(STEP, false, &environment);
            self.advance((STEP, true), &environment, threads);
            // What moves is news to every step of this call, and the rest only to the first.
            changes.retain(|change| self.ahead < -SNAP && scenery.is_moving(change.object));
        }
        if self.ahead < SNAP {
            self.ahead = 0.0;
        }
        (self.changes, self.waters) = (changes, waters);
        self.log.add_bad_answers(Default::default(), DVec3::ZERO, scenery.take_bad_answers());
        steps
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
            changes.push(Change::new(
                ObjectId::NONE,
                Bounds { min: DVec3::NEG_INFINITY, max: DVec3::INFINITY },
            ));
        }
        // A vehicle that was moved on several ticks is one change.
        changes.sort_unstable_by_key(|change| change.object);
        changes.dedup_by(|later, kept| {
            let same = later.object == kept.object
                && later.object != ObjectId::NONE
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
    pub(crate) fn refresh_regions(&mut self, changes: &[Change]) {
        let all = self.revision.is_none() || changes.len() > FEW_CHANGES;
        for &index in self.active.iter().take_while(|_| all || !changes.is_empty()) {
            let figure = &mut self.figures[index as usize];
            let bounds = figure.region.bounds(figure.origin);
            if all || changes.iter().any(|change| change.bounds.overlaps(&bounds)) {
                figure.region = Region::default();
            }
        }
        let region = |&index: &u32| &self.figures[index as usize].region.obstacles;
        if all {
            self.pool.end_tidying(0);
        } else if self.pool.is_untidy() {
            self.order.clone_from(&self.active);
            self.order.sort_unstable_by_key(|index| region(index).start);
            let mut end = 0;
            for &index in &self.order {
                self.pool.pack_down(&mut self.figures[index as usize].region, &mut end);
            }
            self.pool.end_tidying(end);
        }
    }
}
