//! Turns joints toward their aims with equal and opposite torques, and leads the root.
//!
//! A muscle is a damped spring, sized for the whole limb that it moves. The part that it acts on is
//! far lighter than that limb, and would be flung by the torque within one substep. So the torque
//! builds up over a few substeps, and a small damper that is sized for the part keeps that from
//! ringing.

use super::Actuation;
use super::moment::{Moment, kept};
use super::motor::{Motor, turn_between};
use crate::frame::with_frames;
use crate::lanes::{Q4, V3};
use crate::limits::MAX_POSE_SPEED;
use crate::math;
use crate::rig::Model;
use crate::solver::Body;
use glam::{DVec3, Quat, Vec3};

/// The natural frequency of a limb at full strength, in rad/s, and its damping ratio.
const FREQUENCY: f32 = 32.0;
const DAMPING: f32 = 0.8;
/// The most that one substep undoes, for the part alone: of its error by the spring, of its turning by the
/// growth of the torque, and of its turning by the small damper.
const STIFFEST: f32 = 0.1;
const QUICKEST: f32 = 0.25;
const STEADYING: f32 = 0.2;
/// The share of the distance to its target that a root closes per second.
const ROOT_RATE: f32 = 40.0;
/// The greatest acceleration of an animated root, in m/s².
const ANIMATED_ROOT: f32 = 500.0;

impl Motor {
    /// The angular impulse of a substep of `time`, in N·m·s², for an `error` in radians and a `lag`
    /// in rad/s. `moment` is the least that it can meet.
    fn impulse(&mut self, [error, lag]: [Vec3; 2], limit: f32, moment: f32, time: f32) -> Vec3 {
        let frequency = FREQUENCY * self.activation;
        let stiffness =
            (self.inertia * frequency * frequency).min(STIFFEST * moment / (time * time));
        let damping = 2.0 * DAMPING * (stiffness * self.inertia).sqrt();
        let growth = (QUICKEST * moment / (damping * time + 1e-30)).min(1.0);
        let wanted = error * stiffness + lag * damping;
        self.tension =
            kept((self.tension + (wanted - self.tension) * growth).clamp_length_max(limit));
        let steadying = (STEADYING * moment / time).min(damping) * (1.0 - growth);
        (self.tension + lag * steadying).clamp_length_max(limit) * (time * time)
    }

    /// How far a part that is turned to `own` is from its aim, and how much more slowly it turns, given the
    /// `parent`'s rotation and the `turning` between them in the last substep.
    fn errors(&self, parent: Quat, own: Quat, turning: V3<f32>, moment: Moment) -> [Vec3; 2] {
        let spin = math::rotate(parent, self.aim_spin);
        let error = turn_between(own, math::compose(parent, self.aim)) + spin * moment.start;
        [error, spin - Vec3::from(turning) / moment.length]
    }
}

impl Actuation {
    /// Works every muscle for one substep.
    pub fn flex(&mut self, model: &Model, origin: DVec3, bodies: &mut [Body<f32>], moment: Moment) {
        with_frames(bodies.len(), |parts| {
            for (index, (part, body)) in parts.iter_mut().zip(&*bodies).enumerate() {
                let to_part = model.layout.drawings.get(&model.constants, index).to_part;
                part.rotation = Q4::from_axes(body.axes).after(to_part).unit().into();
            }
            for (index, joint) in model.topology.joints.iter().enumerate() {
                let motor = &mut self.motors[joint.child];
                if motor.activation == 0.0 {
                    motor.tension = Vec3::ZERO;
                    continue;
                }
                let Ok([parent, child]) = bodies.get_disjoint_mut([joint.parent, joint.child])
                else {
                    continue;
                };
                let (own, turning) =
                    (parts[joint.child].rotation, child.last.turn - parent.last.turn);
                let mut errors = motor.errors(parts[joint.parent].rotation, own, turning, moment);
                if joint.hinge {
                    let axis = math::rotate(own, Vec3::X);
                    errors = errors.map(|error| axis * error.dot(axis));
                    motor.tension = axis * motor.tension.dot(axis);
                }
                let limit = motor.activation * motor.wanted.max_torque.unwrap_or(motor.torque);
                let least = model.layout.joints.get(&model.constants, index).least_moment;
                let impulse = motor.impulse(errors, limit, least, moment.length).into();
                child.next.turn += child.response(impulse);
                parent.next.turn -= parent.response(impulse);
            }
            let root = model.topology.root;
            if self.follows(model) {
                self.lead(model, origin, (&mut bodies[root], parts[root].rotation), moment);
            }
        });
    }

    /// Pushes and turns the root toward the target's.
    fn lead(
        &mut self,
        model: &Model,
        origin: DVec3,
        (body, rotation): (&mut Body<f32>, Quat),
        moment: Moment,
    ) {
        let (root, time) = (model.topology.root, moment.length);
        let motor = &mut self.motors[root];
        let force = (motor.strength * self.muscles.root_force)
            .max(motor.animated * motor.animated * ANIMATED_ROOT * model.mass);
        let errors = motor.errors(Quat::IDENTITY, rotation, body.last.turn, moment);
        let torque = 0.5 * force * model.anatomy.standing_height;
        let impulse = motor.impulse(errors, torque, 1.0 / body.softest, time);
        body.next.turn += body.response(impulse.into());

        let centre = model.layout.drawings.get(&model.constants, root).centre;
        let arm = -math::rotate(rotation, centre.into());
        let velocity = self.track.velocity();
        let error = (self.goal - origin).as_vec3() + velocity * moment.start
            - (Vec3::from(body.centre) + arm);
        // No faster than it can stop.
        let fastest = (0.5 * force / model.mass * error.length()).sqrt().min(MAX_POSE_SPEED);
        let wanted = (velocity + (error * ROOT_RATE).clamp_length_max(fastest)) * time;
        let change = wanted - Vec3::from(body.next.shift + body.last.turn.cross(arm.into()));
        body.next.shift += change.clamp_length_max(force * time * time * body.inverse_mass).into();
    }
}
