//! Puts ragdolls to sleep, and wakes them.

use super::Coast;
use super::Store;
use crate::environment::Environment;
use crate::figure::Carrier;
use crate::handle::ObjectId;
use crate::math;
use crate::scenery::Checked;
use crate::solver::STEP;
use crate::state::State;
use glam::Vec3;

impl Store {
    /// Freezes an active ragdoll. Its support's `normal` is found from its contacts if it is not
    /// given.
    pub fn settle(&mut self, index: usize, normal: Option<Vec3>, scenery: &Checked<'_>) {
        self.set_state(index, State::Settled);
        self.keep_weights(index, scenery);
        self.put_to_sleep(index, normal, scenery);
    }

    pub fn put_to_sleep(&mut self, index: usize, normal: Option<Vec3>, scenery: &Checked<'_>) {
        self.slots[index].coast = Coast::default();
        let (figure, gravity) = (&mut self.figures[index], self.settings.gravity);
        figure.stop();
        (figure.controls.drift, figure.progress.speed) = (Vec3::ZERO, 0.0);
        match figure
            .support
            .carrier
            .and_then(|carrier| Some((carrier, scenery.motion(carrier.object)?)))
        {
            Some((carrier, now)) => {
                let presses = figure.support.loads.iter().map(|load| load.normal * load.force);
                let normal = normal
                    .or(presses.sum::<Vec3>().try_normalize())
                    .unwrap_or(-gravity.normalize_or_zero());
                self.slots[index].seat =
                    Some(self.sleepers.add_rider(index, figure, normal, &carrier, now, gravity));
            }
            None => {
                figure.support.carrier = None;
                self.sleepers.add_on_level(index, figure.root());
            }
        }
    }

    /// Wakes a settled ragdoll at the host's time, or restarts an active ragdoll's wait to settle.
    pub fn wake_up(&mut self, index: usize) {
        self.slots[index].rest.disturb();
        self.slots[index].coast = Coast::default();
        if self.slots[index].state == State::Settled {
            self.bring_rider_to(index, 0.0);
            self.set_state(index, State::Active);
        }
    }

    /// Wakes the ragdolls that may be lying on one that is about to be taken away.
    pub fn wake_neighbours(&mut self, index: usize) {
        if !std::mem::take(&mut self.figures[index].support.piled) {
            return;
        }
        let (bounds, mut near) = (self.drawn_bounds(index, 0.05), std::mem::take(&mut self.order));
        near.clear();
        self.sleepers.visit(&bounds, self.reach, ObjectId::NONE, |other| near.push(other as u32));
        for other in near.iter().map(|&other| other as usize) {
            if self.figures[other].support.piled && self.drawn_bounds(other, 0.0).overlaps(&bounds)
            {
                self.wake_up(other);
            }
        }
        self.order = near;
    }

    /// Wakes a settled ragdoll for the step that is about to be taken.
    pub fn wake_in_step(&mut self, index: usize, environment: &Environment<'_>) {
        self.bring_rider_to(index, environment.end - STEP);
        self.set_state(index, State::Active);
        let slot = &mut self.slots[index];
        slot.rest.disturb();
        slot.late = false;
    }

    /// If a settled ragdoll rides a carrier, gives its figure the place and velocity that it has on
    /// the carrier `time` seconds from the host's time.
    pub fn bring_rider_to(&mut self, index: usize, time: f64) {
        let Some(seat) = &mut self.slots[index].seat else { return };
        let (figure, frame) = (&mut self.figures[index], &self.sleepers.frames[seat.frame]);
        let motion = frame.now.after(time);
        figure.transport(
            motion.to_world(seat.root),
            math::normalize(math::compose(motion.rotation, seat.rotation.conjugate())),
        );
        figure.set_velocities(|point, _| motion.velocity_at(point));
        figure.support.carrier = Some(Carrier::new(frame.object, motion, seat.friction));
        seat.rotation = motion.rotation;
    }
}
