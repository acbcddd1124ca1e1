//! The target pose of a whole figure: how it is set, flinched from, and shown.

use super::Actuation;
use super::motor::{Drive, Motor, turn_between};
use crate::frame::Frame;
use crate::math;
use crate::rig::{self, Model, ScaledRig};
use crate::solver::{MotorTarget, RootTarget};
use glam::{DVec3, Quat, Vec3};

/// A hit that would change the whole body's speed by this much, in m/s, gives a full flinch.
const FULL_FLINCH: f32 = 0.08;

/// The fraction of its strength that a part loses in a full flinch.
const FLINCH_LOSS: f32 = 0.91;

/// The greatest flinch of the descendants of the part that was hit, which must not drop.
const SYMPATHY: f32 = 0.55;

/// The natural frequency of a limb at full strength, in rad/s, and its damping ratio.
const FREQUENCY: f32 = 32.0;
const DAMPING: f32 = 0.8;
/// The greatest acceleration of an animated root, in m/s².
const ANIMATED_ROOT: f32 = 500.0;

impl Actuation {
    /// The solver's motor target for a `part` in this step.
    pub fn motor_target(&self, model: &Model, part: usize) -> MotorTarget<f32> {
        let (motor, pendulum) = (&self.motors[part], model.pendulums[part]);
        let torque = if part == model.topology.root {
            0.5 * self.root_force(model) * model.anatomy.standing_height
        } else {
            // About a person's: 260 N·m at the hip, 120 at the shoulder and 60 at the elbow.
            let size = model.anatomy.standing_height.max(0.3 * model.reach);
            let usual = 15.0 * (pendulum.moment * model.mass * size).sqrt();
            motor.activation * motor.wanted.max_torque.unwrap_or(usual.max(motor.drive.torque))
        };
        let Drive { pace, payload, effort, push, moment, .. } = motor.drive;
        let (frequency, inertia) = (
            FREQUENCY * motor.activation * if pace > 0.0 { pace } else { 1.0 },
            pendulum.inertia + payload,
        );
        MotorTarget {
            aim: motor.aim.into(),
            spin: motor.aim_spin.into(),
            stiffness: inertia * frequency * frequency,
            damping: 2.0 * DAMPING * inertia * frequency,
            torque,
            effort: effort.into(),
            push: push.into(),
            moment: moment.into(),
        }
    }

    /// The solver's target for the root, relative to the figure's `origin`.
    pub fn root_target(&self, model: &Model, origin: DVec3) -> RootTarget<f32> {
        let (position, velocity) =
            ((self.goal - origin).as_vec3().into(), self.track.velocity().into());
        RootTarget { position, velocity, force: self.root_force(model) }
    }

    /// The greatest force of the root's motor, in newtons.
    fn root_force(&self, model: &Model) -> f32 {
        let root = &self.motors[model.topology.root];
        (root.strength * self.muscles.root_force)
            .max(root.animated * root.animated * ANIMATED_ROOT * model.mass)
    }

    /// Sets the target to the pose of `parts` about `origin`.
    pub fn aim_at(&mut self, model: &Model, origin: DVec3, parts: &[Frame]) {
        let root = model.topology.root;
        self.track.set(origin + parts[root].position.as_dvec3());
        self.motors[root].target = math::normalize(parts[root].rotation);
        for joint in &model.topology.joints {
            let [parent, child] = [joint.parent, joint.child].map(|part| parts[part].rotation);
            self.motors[joint.child].target =
                math::normalize(math::compose(parent.conjugate(), child));
        }
    }

    /// Whether the target rotation of any part that has tone has changed.
    pub fn has_new_target(&self) -> bool {
        let moved = |motor: &Motor| turn_between(motor.before, motor.target).length() > 1e-5;
        self.motors.iter().any(|motor| motor.is_toned() && moved(motor))
    }

    /// Sets each motor's aim and activation for a step that ends `end` seconds from the host's
    /// time.
    pub fn aim(&mut self, end: f32) {
        let lead = self.track.lead(end);
        (self.goal, self.animated) = (self.track.after(end), 0);
        for (motor, part) in self.motors.iter_mut().zip(0..) {
            motor.drive = Drive::default();
            motor.aim_spin = lead.map_or(Vec3::ZERO, |_| motor.spin);
            let turn = math::from_scaled_axis(motor.spin * lead.unwrap_or(0.0));
            motor.aim = math::normalize(math::compose(turn, motor.target));
            let loss = FLINCH_LOSS * math::smoothstep(0.0, 0.8, motor.shock);
            motor.activation = motor.strength.max(motor.animated) * (1.0 - loss);
            self.animated |= u64::from(motor.shown() == 1.0) << part;
        }
    }

    /// Flinches from a hit on `part` that would change the whole body's velocity by `speed`, in
    /// m/s. Returns whether to report a knockdown.
    pub fn take_hit(&mut self, rig: &ScaledRig, part: usize, speed: f32) -> bool {
        if !self.motors.iter().any(Motor::is_toned) {
            return false;
        }
        let model = rig.model();
        let root = model.topology.root;
        // The part's descendants and ancestors flinch. Legs that were not hit stay planted.
        let below = rig.branch(part).to_bits()
            & if model.anatomy.leg_parts >> part & 1 == 0 { !model.anatomy.leg_parts } else { !0 };
        let above = std::iter::successors(Some(part), |&own| rig.parent(own));
        let mut above = above.fold(0_u64, |bits, own| bits | 1 << own);
        if part == root {
            above |= 1 << model.anatomy.torso;
        }
        for (index, motor) in self.motors.iter_mut().enumerate() {
            if (above | below) >> index & 1 == 1 && index != root {
                let most = if above >> index & 1 == 1 { 1.0 } else { SYMPATHY.max(motor.shock) };
                motor.shock = (motor.shock + speed / FULL_FLINCH).min(most);
            }
        }
        let (before, limit) = (self.recent_hits, self.muscles.knockdown_speed);
        // Well past the limit, so that the rest of a burst is not reported again.
        self.recent_hits = if before + speed < limit { before + speed } else { 2.0 * limit };
        before < limit && self.recent_hits >= limit
    }

    /// Whether any part is drawn other than as it was solved.
    pub fn is_shown(&self) -> bool {
        self.motors.iter().any(|motor| motor.animated > 0.0)
    }

    /// The root's drawn position, given its `solved` one.
    pub fn shown_root(&self, model: &Model, solved: DVec3) -> DVec3 {
        let left = 1.0 - self.motors[model.topology.root].shown();
        if left == 1.0 { solved } else { self.track.position.lerp(solved, left.into()) }
    }

    /// Turns the solved `parts` toward the target, as far as each is animated, and joins them at
    /// `root`.
    pub fn show(&self, model: &Model, root: Vec3, parts: &mut [Frame]) {
        let shown = |part: usize, solved: Quat| {
            math::blend(solved, self.motors[part].target, self.motors[part].shown())
        };
        for joint in model.topology.joints.iter().rev() {
            let [parent, child] = [joint.parent, joint.child].map(|part| parts[part].rotation);
            parts[joint.child].rotation =
                shown(joint.child, math::compose(parent.conjugate(), child));
        }
        let first = model.topology.root;
        parts[first].rotation = shown(first, parts[first].rotation);
        for joint in &model.topology.joints {
            let [parent, child] = [joint.parent, joint.child].map(|part| parts[part].rotation);
            parts[joint.child].rotation = math::compose(parent, child);
        }
        rig::join(model, root, parts);
    }
}
