//! Pushes on props: the weight of settled ragdolls, and the spreading of every push over the host's
//! ticks.

use super::Store;
use crate::environment::Environment;
use crate::events::Push;
use crate::handle::{ObjectId, RagdollId};
use crate::math;
use crate::save::plain;
use crate::scenery::Checked;
use crate::state::State;
use glam::{DVec3, Vec3};

/// A load is dropped when its ragdoll settles if its force over the ragdoll's mass is under this,
/// in m/s².
const LEAST_LOAD: f32 = 1e-3;

/// A prop has left a sleeper once it has moved this far relative to the sleeper's root, as a share
/// of the sleeper's reach.
const CREPT: f32 = 0.02;

/// The load that a settled ragdoll puts on a prop.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Weight {
    body: RagdollId,
    object: ObjectId,
    user_id: u64,
    /// In the prop's frame: the ragdoll's root, the point where the force acts, and the torque
    /// about that point.
    root: DVec3,
    point: DVec3,
    torque: Vec3,
    /// In world space, in newtons.
    force: Vec3,
}

plain!(Weight { body, object, user_id, root, point, torque in ..=1e15, force in ..=1e15 });

impl Store {
    /// The most weights that are kept.
    pub fn room_for_weights(&self) -> usize {
        (self.slots.len() * crate::limits::MAX_PROPS).min(2 * self.slots.len() + 256)
    }

    /// Keeps the loads of a ragdoll that has just settled, at the solver's time.
    pub fn keep_weights(&mut self, index: usize, scenery: &Checked<'_>) {
        let (room, figure) = (self.room_for_weights(), &mut self.figures[index]);
        let (body, root, least) = (figure.handle, figure.root(), LEAST_LOAD * figure.model().mass);
        for prop in figure.props.all.drain(..).filter(|it| it.load[0].length() > least) {
            let Some((mass, now)) = scenery.mass(prop.object).zip(scenery.motion(prop.object))
            else {
                continue;
            };
            let (then, [force, torque]) = (now.after(self.ahead), prop.load);
            // A prop that lies on the ragdoll is held up at its centre of mass, or it would tip
            // over.
            let lies_on_it = force.dot(self.settings.gravity) < 0.0;
            let at = if lies_on_it { then.to_world(mass.centre.as_dvec3()) } else { root };
            let torque = torque + (root - at).as_vec3().cross(force);
            let (point, torque) =
                (then.to_local(at), math::rotate(then.rotation.conjugate(), torque));
            let (object, user_id, root) = (prop.object, prop.user_id, then.to_local(root));
            let weight = Weight { body, object, user_id, root, point, torque, force };
            self.weights.extend((self.weights.len() < room).then_some(weight));
        }
    }

    /// Wakes each sleeper whose prop has crept away from it, and so bears it no longer.
    pub fn wake_abandoned(&mut self, environment: &Environment<'_>) {
        for place in 0..self.weights.len() {
            let Weight { body, object, root, .. } = self.weights[place];
            let is_settled = |&index: &usize| self.slots[index].state == State::Settled;
            if let Some(index) = self.index(body).ok().filter(is_settled)
                && let Some(now) = environment.scenery.motion(object)
                && now.to_world(root).distance(self.drawn_root(index))
                    > f64::from(CREPT * self.figures[index].model().reach)
                && self.may_wake(index)
            {
                self.wake_in_step(index, environment);
            }
        }
    }

    /// Reports each weight as a push for one step. The weight of a ragdoll that is no longer
    /// settled is reported once more, as a zero push, and dropped.
    pub fn weigh(&mut self, environment: &Environment<'_>) {
        let mut weights = std::mem::take(&mut self.weights);
        weights.retain(|&Weight { body, object, user_id, point, torque, force, .. }| {
            let Some(now) = environment.scenery.motion(object) else { return false };
            let is_resting =
                self.index(body).is_ok_and(|index| self.slots[index].state == State::Settled);
            let time = if is_resting { environment.duration as f32 } else { 0.0 };
            let (impulse, angular_impulse) =
                (force * time, math::rotate(now.rotation, torque) * time);
            let push = Push {
                body,
                object,
                user_id,
                point: now.to_world(point),
                impulse,
                angular_impulse,
                is_resting,
            };
            if !self.log.add_push(push) {
                self.log.add_lost(0, 1);
            }
            is_resting
        });
        self.weights = weights;
    }

    /// Holds back the share of each push on a prop that belongs to the time beyond the host's, and
    /// adds what was held back before. So a steady load is the same on each tick of `dt` seconds,
    /// however short.
    pub fn pay_pushes(&mut self, dt: f64, scenery: &Checked<'_>) {
        let share = (dt / (dt + self.ahead)) as f32;
        if self.owed.is_empty() && (share == 1.0 || !scenery.has_props()) {
            return;
        }
        for push in &mut self.owed {
            push.point += scenery
                .motion(push.object)
                .map_or(Vec3::ZERO, |now| now.velocity_at(push.point))
                .as_dvec3()
                * dt;
        }
        // The keys are unique, so an unstable sort is deterministic.
        let key = |push: &Push| (push.body.to_bits(), push.object.to_bits(), push.user_id);
        let kept = self.owed.len();
        for push in self.log.pushes.extract_if(.., |push| scenery.mass(push.object).is_some()) {
            let own = self.owed[..kept].binary_search_by_key(&key(&push), key).ok();
            match own.or_else(|| {
                self.owed[kept..].iter().rposition(|it| key(it) == key(&push)).map(|it| kept + it)
            }) {
                Some(place) => self.owed[place].add(&push),
                None => self.owed.push(push),
            }
        }
        self.owed.sort_unstable_by_key(key);
        self.owed.retain_mut(|owed| {
            let is_paid = self.log.add_push(owed.times(share));
            self.log.add_lost(0, u32::from(!is_paid));
            *owed = Push { is_resting: true, ..owed.times(1.0 - share) };
            is_paid && owed.impulse.length().max(owed.angular_impulse.length()) > 1e-6
        });
    }
}
