//! The first stage of a step: wakes the sleepers that scenery, a follow target or a grip disturbs.

use super::carry::GENTLE_START;
use super::narrow_phase::Threat;
use super::newcomers;
use super::probe::Prober;
use super::stages::Stages;
use crate::behaviour::follow::{LEFT_BEHIND, LEFT_BEHIND_UNSEEN};
use crate::collide::{Lent, Pool};
use crate::environment::Environment;
use crate::figure::Carrier;
use crate::handle::ObjectId;
use crate::scenery::Bounds;
use crate::solver::STEP;
use crate::state::State;
use crate::store::Store;
use glam::Vec3;

/// What waking needs: the ragdolls, and a narrow phase for the sleepers to look ahead with.
pub(super) struct Waker<'a> {
    pub store: &'a mut Store,
    pub stages: &'a mut dyn Stages,
    pub pool: &'a mut Pool,
}

impl Waker<'_> {
    pub fn wake(&mut self, environment: &Environment<'_>) {
        self.wake_disturbed(environment);
        self.store.wake_abandoned(environment);
        newcomers::note(self.store, environment);
        self.wake_obstructed_riders(environment);
        self.wake_followers(environment);
        self.wake_gripped(environment);
    }

    /// Wakes the settled ragdolls that a change has left unsupported, or that something is about to
    /// hit.
    fn wake_disturbed(&mut self, environment: &Environment<'_>) {
        let mut near = std::mem::take(&mut self.store.order);
        self.store.sleepers.chart(environment.changes.len());
        for change in environment.changes {
            near.clear();
            self.store.sleepers.visit(&change.bounds, self.store.reach, change.object, |index| {
                near.push(index as u32)
            });
            let moving = !near.is_empty() && environment.scenery.is_moving(change.object);
            for index in near.iter().map(|&index| index as usize) {
                let carried = self.store.figures[index]
                    .support
                    .carrier
                    .map_or(0.0, |carrier| carrier.motion.velocity.length() * 0.15);
                if !Bounds::around(
                    self.store.drawn_root(index),
                    self.store.figures[index].model().reach + carried,
                )
                .overlaps(&change.bounds)
                {
                    continue;
                }
                let disturbed = if moving {
                    let is_light = environment.scenery.heft(change.object)
                        <= self.store.figures[index].light_limit();
                    let steps = if is_light {
                        ((environment.next_push() - environment.start()) / STEP - 1e-3).ceil()
                            as usize
                    } else {
                        1
                    };
                    match self.threat(index, steps, environment) {
                        Threat::None => false,
                        Threat::Leaving { object, friction } => {
                            !self.board(index, object, friction, environment)
                        }
                        // A figure that fell asleep in a wedge must not wake at every tremor of the
                        // prop.
                        Threat::Creep(speed) if is_light && !self.nudge(index, speed) => false,
                        Threat::Blow | Threat::Creep(_) => {
                            self.store.may_wake(index)
                                || !is_light && self.is_struck(index, change.object, environment)
                        }
                    }
                } else {
                    self.store.drawn_bounds(index, 0.05).overlaps(&change.bounds)
                };
                if disturbed {
                    self.store.wake_in_step(index, environment);
                } else if !moving {
                    self.wake_if_obstructed(index, environment);
                }
            }
        }
        self.store.order = near;
        self.store.sleepers.drop_chart();
    }

    /// Records that a prop moves against a sleeper at this `speed`. Returns whether the prop has
    /// now moved far enough to wake the sleeper.
    fn nudge(&mut self, index: usize, speed: f32) -> bool {
        self.store.slots[index].rest.nudge(&self.store.figures[index], speed * STEP as f32)
    }

    /// Whether an `object` would strike a sleeper that can only coast.
    fn is_struck(&self, index: usize, object: ObjectId, environment: &Environment<'_>) -> bool {
        let (figure, times) = (&self.store.figures[index], [environment.start(), environment.end]);
        let travel = figure.carrier_velocity() * environment.duration as f32;
        Prober::new(figure, environment, 0.0).collision(figure, object, times, travel).is_some()
    }

    /// Makes a sleeper a rider of the object that it lies on, which has started to move. Returns
    /// false if the start is too sudden or the sleeper is in a pile.
    fn board(
        &mut self,
        index: usize,
        object: ObjectId,
        friction: f32,
        environment: &Environment<'_>,
    ) -> bool {
        let Some(now) = environment.scenery.motion(object) else { return false };
        let gentle = now.velocity_at(self.store.figures[index].root()).length() < GENTLE_START;
        if !gentle || self.store.figures[index].support.piled {
            return false;
        }
        self.store.sleepers.remove(index, None);
        self.store.figures[index].support.carrier =
            Some(Carrier::new(object, now.after(environment.end - STEP), friction));
        self.store.put_to_sleep(index, None, environment.scenery);
        true
    }

    /// Ends the ragdolls whose new follow target is too far away, and wakes those that their target
    /// has left behind.
    fn wake_followers(&mut self, environment: &Environment<'_>) {
        let up = -self.store.settings.gravity.normalize_or_zero();
        for place in 0..self.store.followers.len() {
            let index = self.store.followers[place] as usize;
            self.store.slots[index].follow.listed = false;
            let (root, slot) = (self.store.drawn_root(index), &self.store.slots[index]);
            let Some(target) =
                slot.follow.target.filter(|_| matches!(slot.state, State::Active | State::Settled))
            else {
                continue;
            };
            let behind = slot.follow.errand(root, up).map_or(0.0, Vec3::length);
            if target.distance(root) > self.store.settings.follow_limit.into() {
                self.store.set_state(index, State::Ended);
            } else if slot.state == State::Settled
                && behind
                    > if self.store.may_wake(index) { LEFT_BEHIND } else { LEFT_BEHIND_UNSEEN }
            {
                self.store.wake_in_step(index, environment);
            } else {
                self.store.check_storey(index, environment);
            }
        }
        self.store.followers.clear();
    }

    /// Wakes each sleeper whose balance controller is busy, if the budget allows, and each whose
    /// anchor has moved or is awake.
    fn wake_gripped(&mut self, environment: &Environment<'_>) {
        for index in self.store.actuated.iter().map(|&index| index as usize) {
            if let Some(actuation) = self.store.figures[index].actuation.get_mut() {
                actuation.gripped = false;
            }
        }
        for place in 0..self.store.actuated.len() {
            let index = self.store.actuated[place] as usize;
            let is_busy =
                self.store.figures[index].actuation.get().is_some_and(|it| it.poise.is_busy());
            if is_busy && self.store.may_wake(index) {
                self.store.wake_in_step(index, environment);
            }
        }
        // Repeats until a whole chain of grips is awake.
        let mut woke = true;
        while std::mem::take(&mut woke) {
            for place in 0..self.store.actuated.len() {
                let index = self.store.actuated[place] as usize;
                for attachment in self.store.attachments(index).iter().flatten() {
                    let other = self.store.partner(attachment).unwrap_or(index);
                    if let Some(actuation) = self.store.figures[other].actuation.get_mut() {
                        actuation.gripped |= other != index;
                    }
                    let is = |own: usize, state| self.store.slots[own].state == state;
                    let sleeper = [index, other].into_iter().find(|&own| is(own, State::Settled));
                    let awake = is(index, State::Active) || is(other, State::Active);
                    if let Some(sleeper) = sleeper.filter(|_| {
                        awake || attachment.is_left_behind(environment.scenery, environment.end)
                    }) {
                        self.store.wake_in_step(sleeper, environment);
                        woke = true;
                    }
                }
            }
        }
    }

    /// What a sleeper would meet in this many `steps`.
    pub(super) fn threat(
        &mut self,
        index: usize,
        steps: usize,
        environment: &Environment<'_>,
    ) -> Threat {
        let (start, duration) = (environment.start(), steps as f64 * STEP);
        self.store.bring_rider_to(index, start);
        self.store.figures[index].trace();
        let environment = Environment { end: start + duration, duration, ..*environment };
        self.stages.threat(&self.store.figures[index], &mut Lent::whole(self.pool), &environment)
    }
}
