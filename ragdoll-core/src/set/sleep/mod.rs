//! Settles ragdolls, carries those that ride something, and wakes them when the scenery disturbs them.

pub(super) mod berth;
pub(super) mod sleepers;

use super::{RagdollSet, STEP, State};
use crate::collide::Lent;
use crate::handle::ObjectId;
use crate::math;
use crate::scenery::{Bounds, Checked};
use crate::stepping::{Carrier, Environment, Figure, Threat};
use berth::{Assurance, Sway};
use glam::Vec3;

/// Riders that look out for the level in one step. The others wait their turn, and look farther ahead.
const LOOKOUTS: usize = 8;
const LONGEST_LOOKOUT: usize = 8;
/// A change in a carrier's velocity of under this, in m/s, is taken for a tick's worth of acceleration.
const GENTLE_START: f32 = 0.3;
/// The speed on its carrier, in m/s, above which a body is sliding.
const SLIDING: f32 = 0.2;

impl RagdollSet {
    /// Freezes an active ragdoll. Its support's `normal` is found from its contacts if it is not given.
    pub(crate) fn settle(&mut self, index: usize, normal: Option<Vec3>, scenery: &Checked<'_>) {
        self.set_state(index, State::Settled);
        self.put_to_sleep(index, normal, scenery);
    }

    fn put_to_sleep(&mut self, index: usize, normal: Option<Vec3>, scenery: &Checked<'_>) {
        let (figure, gravity) = (&mut self.figures[index], self.settings.gravity);
        figure.velocities_mut().fill([0.0; 3]);
        (figure.drift, figure.speed) = (Vec3::ZERO, 0.0);
        match figure.carrier.and_then(|carrier| Some((carrier, scenery.motion(carrier.object)?))) {
            Some((carrier, now)) => {
                let presses = (0..figure.rig.part_count())
                    .map(|part| figure.press(part).1 * figure.load(part));
                let normal = normal
                    .or(presses.sum::<Vec3>().try_normalize())
                    .unwrap_or(-gravity.normalize_or_zero());
                self.slots[index].ride = Some(self.sleepers.add_rider(
                    index,
                    (figure.root(), normal),
                    &carrier,
                    now,
                    gravity,
                ));
            }
            None => {
                figure.carrier = None;
                self.sleepers.add_on_level(index, figure.root());
            }
        }
    }

    /// Wakes a settled ragdoll at the host's time, or makes an active one wait afresh before it settles.
    pub(crate) fn rouse(&mut self, index: usize) {
        self.slots[index].rest.disturb();
        if self.slots[index].state == State::Settled {
            self.bring_rider_to(index, 0.0);
            self.set_state(index, State::Active);
        }
    }

    /// Wakes the ragdolls that may be lying on one that is about to be taken away.
    pub(crate) fn rouse_neighbours(&mut self, index: usize) {
        if !std::mem::take(&mut self.figures[index].leaning) {
            return;
        }
        let (bounds, mut near) = (self.drawn_bounds(index, 0.05), std::mem::take(&mut self.order));
        near.clear();
        self.sleepers.visit(&bounds, self.reach, ObjectId::NONE, |other| near.push(other as u32));
        for other in near.iter().map(|&other| other as usize) {
            if self.figures[other].leaning && self.drawn_bounds(other, 0.0).overlaps(&bounds) {
                self.rouse(other);
            }
        }
        self.order = near;
    }

    /// Wakes a settled ragdoll for the step that is about to be taken.
    pub(crate) fn rouse_in_step(&mut self, index: usize, environment: &Environment<'_>) {
        self.bring_rider_to(index, environment.end - STEP);
        self.set_state(index, State::Active);
        let slot = &mut self.slots[index];
        slot.rest.disturb();
        slot.late = false;
    }

    /// If a settled ragdoll rides something, puts its figure where that has it, `time` seconds from the
    /// host's time, and moving with it.
    pub(crate) fn bring_rider_to(&mut self, index: usize, time: f64) {
        let Some(ride) = &mut self.slots[index].ride else { return };
        let (figure, berth) = (&mut self.figures[index], &self.sleepers.berths[ride.berth]);
        let motion = berth.now.after(time);
        figure.transport(
            motion.to_world(ride.root),
            math::normalize(math::compose(motion.rotation, ride.rotation.conjugate())),
        );
        figure.set_velocities(|point, _| motion.velocity_at(point));
        figure.carrier = Some(Carrier::new(berth.object, motion, ride.friction));
        ride.rotation = motion.rotation;
    }

    /// Moves every berth on by the host's `dt`. Riders that could no longer hold on wake first, so
    /// that they keep the speed that they had.
    pub(crate) fn move_berths(&mut self, dt: f32, scenery: &Checked<'_>) {
        for number in 0..self.sleepers.berths.len() {
            let berth = self.sleepers.berths[number];
            if berth.object == ObjectId::NONE {
                continue;
            }
            let moved = scenery.motion(berth.object).map(|now| berth.moved(now, dt));
            let sway = moved.map(|moved| moved.sway(self.settings.gravity));
            if !sway
                .is_some_and(|sway| self.sleepers.assurances[number].covers(&sway, berth.radius))
            {
                self.wake_loose(number, sway);
            }
            if let Some(moved) =
                moved.filter(|_| self.sleepers.berths[number].object != ObjectId::NONE)
            {
                self.sleepers.berths[number] = moved;
            }
        }
    }

    /// Wakes the riders of a berth that cannot hold on through a `sway`, or all of them if it is gone.
    fn wake_loose(&mut self, berth: usize, sway: Option<Sway>) {
        let (mut woken, mut margin) = (std::mem::take(&mut self.order), f32::MAX);
        woken.clear();
        for index in self.sleepers.riders.items(berth) {
            let loose = sway.zip(self.slots[index].ride).is_none_or(|(sway, ride)| {
                margin = margin.min(sway.margin(&ride));
                sway.demand(&ride) > ride.limit && self.may_wake(index)
            });
            woken.extend(loose.then_some(index as u32));
        }
        self.sleepers.assurances[berth] =
            sway.map(|sway| Assurance { sway, margin }).unwrap_or_default();
        woken.iter().for_each(|&index| self.rouse(index as usize));
        self.order = woken;
    }

    /// Wakes the settled ragdolls that a change has left unsupported, or that something is about to hit.
    pub(crate) fn wake_disturbed(&mut self, environment: &Environment<'_>) {
        let mut near = std::mem::take(&mut self.order);
        self.sleepers.chart(environment.changes.len());
        for change in environment.changes {
            near.clear();
            self.sleepers
                .visit(&change.bounds, self.reach, change.object, |index| near.push(index as u32));
            let moving = !near.is_empty() && environment.scenery.is_moving(change.object);
            for index in near.iter().map(|&index| index as usize) {
                let carried = self.figures[index]
                    .carrier
                    .map_or(0.0, |carrier| carrier.motion.velocity.length() * 0.15);
                if !Bounds::around(
                    self.drawn_root(index),
                    self.figures[index].model().reach + carried,
                )
                .overlaps(&change.bounds)
                {
                    continue;
                }
                let disturbed = if moving {
                    match self.threat(index, 1, environment) {
                        Threat::None => false,
                        Threat::Leaving { object, friction } => {
                            !self.board(index, object, friction, environment)
                        }
                        Threat::Blow => self.may_wake(index),
                    }
                } else {
                    self.drawn_bounds(index, 0.05).overlaps(&change.bounds)
                };
                if disturbed {
                    self.rouse_in_step(index, environment);
                }
            }
        }
        self.order = near;
        self.sleepers.drop_chart();
        self.post_lookouts(environment);
    }

    /// Makes a ragdoll that settled on a still object a rider, now that it sets off. Returns false
    /// if that is too sudden for it to hold on.
    fn board(
        &mut self,
        index: usize,
        object: ObjectId,
        friction: f32,
        environment: &Environment<'_>,
    ) -> bool {
        let Some(now) = environment.scenery.motion(object) else { return false };
        let gentle = now.velocity_at(self.figures[index].root()).length() < GENTLE_START;
        if !gentle || self.figures[index].leaning {
            return false;
        }
        self.sleepers.remove(index, None);
        self.figures[index].carrier =
            Some(Carrier::new(object, now.after(environment.end - STEP), friction));
        self.put_to_sleep(index, None, environment.scenery);
        true
    }

    /// Has a few riders look for still scenery that they are being carried into.
    fn post_lookouts(&mut self, environment: &Environment<'_>) {
        if !self
            .sleepers
            .berths
            .iter()
            .any(|berth| berth.object != ObjectId::NONE && berth.now.is_moving())
        {
            return;
        }
        let riders = self.sleepers.rider_count as usize;
        let (steps, mut posted) = (riders.div_ceil(LOOKOUTS).min(LONGEST_LOOKOUT), 0);
        for _ in 0..riders {
            let next = self.sleepers.next_rider(self.next_lookout).filter(|_| posted < LOOKOUTS);
            let Some(index) = next else { return };
            self.next_lookout = index + 1;
            let berth = self.slots[index].ride.map(|ride| &self.sleepers.berths[ride.berth]);
            if berth.is_some_and(|berth| berth.now.is_moving()) {
                posted += 1;
                if self.may_wake(index) && self.threat(index, steps, environment) != Threat::None {
                    self.rouse_in_step(index, environment);
                }
            }
        }
    }

    fn threat(&mut self, index: usize, steps: usize, environment: &Environment<'_>) -> Threat {
        let (start, time) = (environment.end - STEP, steps as f64 * STEP);
        self.bring_rider_to(index, start);
        self.figures[index].time_left = time as f32;
        let environment = Environment { end: start + time, ..*environment };
        self.workers[0].stepper.threat(
            &mut self.figures[index],
            &mut Lent::whole(&mut self.pool),
            &environment,
        )
    }
}

/// Moves an active ragdoll with its carrier by however far that is from where it was expected, so that
/// it does not slide whatever the host's tick, and points the carrier at the end of the step.
pub(crate) fn keep_with_carrier(figure: &mut Figure, start: f64, environment: &Environment<'_>) {
    figure.pull = Vec3::ZERO;
    let Some(carrier) = figure.carrier else { return };
    let now = environment.scenery.motion(carrier.object);
    figure.carrier = now.map(|now| Carrier { motion: now.after(environment.end), ..carrier });
    if let Some(actual) = now.filter(|_| carrier.aloft_for == 0.0).map(|now| now.after(start)) {
        let root = actual.to_world(carrier.motion.to_local(figure.root()));
        let turn =
            math::normalize(math::compose(actual.rotation, carrier.motion.rotation.conjugate()));
        if root.distance(figure.root()) > 1e-5 || turn.xyz().length() > 1e-5 {
            figure.transport(root, turn);
        }
        // A vehicle's speed comes in stairs, on which a body would slip a little at each. So it is given
        // each small one at once, and pays that back as a steady pull.
        // One that is sliding anyway pays what it owes at once.
        let change = actual.velocity_at(root) - carrier.motion.velocity_at(root);
        let holding = figure.speed < SLIDING + actual.spin.length() * figure.model().reach;
        let stair = if holding { change.clamp_length_max(GENTLE_START) } else { -carrier.owed };
        figure.set_velocities(|_, own| own + stair);
        let owed = carrier.owed + stair;
        figure.pull = owed * (-1.0 / (3.0 * STEP as f32));
        let left = owed + figure.pull * (environment.end - start) as f32;
        figure.carrier.iter_mut().for_each(|carrier| carrier.owed = left);
    }
}
