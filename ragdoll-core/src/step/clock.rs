//! Turns the host's frames into fixed steps.
//!
//! The solver runs up to one step *ahead* of the host, and reads interpolate back to the host's
//! time. So a drawn pose never lags, and sits exactly on its carrier.

use super::jobs::Threads;
use super::props;
use super::{Pipeline, StepKind};
use crate::environment::Environment;
use crate::scenery::{Checked, Scenery, Water};
use crate::solver::STEP;
use crate::store::{Settings, Store};
use glam::DVec3;

/// A frame this near to a whole step, in seconds, counts as one, so that rounding adds no step.
const SNAP: f64 = 1e-6;

/// A ragdoll that starts less than this far behind the solver, in seconds, skips the difference.
const SHORTEST_CATCH_UP: f64 = 1e-3;

/// Scenery is taken to have moved for at most this long since the last frame, in seconds.
const LONGEST_FRAME: f64 = 600.0;

impl Pipeline {
    /// Takes the steps that a frame of `dt` seconds needs, and returns how many.
    pub fn run(
        &mut self,
        store: &mut Store,
        dt: f64,
        scenery: &dyn Scenery,
        waters: &[Water],
        threads: Option<Threads<'_>>,
    ) -> u32 {
        let scenery = &Checked::new(scenery);
        let Settings { gravity, drag, impact_speed, max_steps, .. } = store.settings;
        let whole = dt.min(LONGEST_FRAME);
        store.move_carrier_frames(whole as f32, scenery);
        store.tick_actuations(whole as f32);
        // In a hitch, only the end of the frame is solved.
        let dt = dt.min(store.ahead + f64::from(max_steps) * STEP);
        let behind = store.ahead;
        store.ahead -= dt;
        let mut changes = std::mem::take(&mut self.scenery.changes);
        self.scenery.note_changes(scenery, store, &mut changes, whole > dt);
        let (duration, end) = (STEP, store.ahead);
        let (tick, is_first) = (dt as f32, true);
        let mut frame = Environment {
            gravity,
            drag,
            impact_speed,
            scenery,
            changes: &[],
            waters,
            duration,
            end,
            tick,
            is_first,
        };

        props::foresee(&mut changes, &frame);
        if whole > dt {
            store.skip(behind, &Environment { changes: &changes, duration: whole - dt, ..frame });
        }
        if std::mem::take(&mut store.any_late) {
            if behind >= SHORTEST_CATCH_UP {
                let environment = Environment { changes: &changes, duration: behind, ..frame };
                self.step(store, StepKind::CatchUp, &environment, threads);
            }
            store.active.iter().for_each(|&index| store.slots[index as usize].late = false);
        }
        let mut steps = 0;
        while store.ahead < -SNAP && steps < max_steps {
            store.ahead += STEP;
            steps += 1;
            let environment = Environment { changes: &changes, end: store.ahead, ..frame };
            self.step(store, StepKind::Whole, &environment, threads);
            frame.is_first = false;
            // Every step of this call sees the changes of moving objects. Only the first sees the
            // others.
            changes.retain(|change| store.ahead < -SNAP && scenery.is_moving(change.object));
        }
        if store.ahead < SNAP {
            store.ahead = 0.0;
        }
        self.scenery.changes = changes;
        store.pay_pushes(dt, scenery);
        store.log.add_bad_answers(Default::default(), DVec3::ZERO, scenery.take_bad_answers());
        steps
    }
}
