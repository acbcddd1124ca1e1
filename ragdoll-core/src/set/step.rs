//! Moves a set on in time.

use super::RagdollSet;
use crate::error::{Result, ensure};
use crate::scenery::Scenery;
use crate::step::{Jobs, Threads};

impl RagdollSet {
    /// Advances time by `dt` seconds, which may be anything from zero up. Reads then give the pose
    /// at exactly the new time, and `scenery` must be as it is at that time. Returns how many inner
    /// steps of [`STEP`](crate::STEP) were taken.
    pub fn step(&mut self, dt: f64, scenery: &dyn Scenery) -> Result<u32> {
        let converted = self.convention.convert(scenery);
        self.step_with(dt, converted.as_ref().map_or(scenery, |it| it), None)
    }

    /// [`RagdollSet::step`], shared between up to [`Settings::threads`](crate::Settings::threads)
    /// of the host's `jobs`. Poses and events are the same to the bit for any number of threads.
    ///
    /// A pile is solved on one thread. A step with only a few active ragdolls stays on the calling
    /// thread.
    pub fn step_on(
        &mut self,
        jobs: &dyn Jobs,
        dt: f64,
        scenery: &(dyn Scenery + Sync),
    ) -> Result<u32> {
        let converted = self.convention.convert(scenery);
        let scenery = converted.as_ref().map_or(scenery, |it| it);
        self.step_with(dt, scenery, Some(Threads { scenery, jobs }))
    }

    fn step_with(
        &mut self,
        dt: f64,
        scenery: &dyn Scenery,
        threads: Option<Threads<'_>>,
    ) -> Result<u32> {
        ensure!(
            dt >= 0.0 && dt.is_finite(),
            "`dt` is {dt}; it must be a finite number of seconds, zero or more"
        );
        self.store.log.open();
        if dt > 0.0 {
            self.set_off_blasts(scenery);
        }
        let (store, waters) = (&mut self.store, &self.waters);
        let steps =
            if dt > 0.0 { self.pipeline.run(store, dt, scenery, waters, threads) } else { 0 };
        self.store.log.close();
        (self.store.log.stats.active, self.store.log.stats.settled) =
            (self.store.active.len() as u32, self.store.sleepers.count);
        self.refresh_view();
        Ok(steps)
    }
}
