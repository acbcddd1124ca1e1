//! Carries settled ragdolls along with what they lie on.

use super::Store;
use crate::handle::ObjectId;
use crate::scenery::Checked;
use crate::sleep::{Assurance, Sway};

impl Store {
    /// Advances every carrier frame by the host's `dt`. Riders that would slip wake first, so that
    /// they keep the velocity that they had.
    pub fn move_carrier_frames(&mut self, dt: f32, scenery: &Checked<'_>) {
        for number in 0..self.sleepers.frames.len() {
            let frame = self.sleepers.frames[number];
            if frame.object == ObjectId::NONE {
                continue;
            }
            let now = scenery
                .motion(frame.object)
                .filter(|now| !now.has_jumped(&frame.now, dt, frame.radius));
            let moved = now.map(|now| frame.moved(now, dt));
            let sway = moved.map(|moved| moved.sway(self.settings.gravity));
            if !sway
                .is_some_and(|sway| self.sleepers.assurances[number].covers(&sway, frame.radius))
            {
                self.wake_loose(number, sway);
            }
            if let Some(moved) =
                moved.filter(|_| self.sleepers.frames[number].object != ObjectId::NONE)
            {
                self.sleepers.frames[number] = moved;
            }
        }
    }

    /// Wakes the riders of a carrier frame that would slip under a `sway`. With no sway, the
    /// carrier is gone or has jumped, and all its riders wake.
    fn wake_loose(&mut self, frame: usize, sway: Option<Sway>) {
        let (mut woken, mut margin) = (std::mem::take(&mut self.order), f32::MAX);
        woken.clear();
        for index in self.sleepers.riders.items(frame) {
            let loose = sway.zip(self.slots[index].seat).is_none_or(|(sway, seat)| {
                margin = margin.min(sway.margin(&seat));
                sway.demand(&seat) > seat.limit && self.may_wake(index)
            });
            woken.extend(loose.then_some(index as u32));
        }
        self.sleepers.assurances[frame] =
            sway.map(|sway| Assurance { sway, margin }).unwrap_or_default();
        woken.iter().for_each(|&index| self.wake_up(index as usize));
        self.order = woken;
    }
}
