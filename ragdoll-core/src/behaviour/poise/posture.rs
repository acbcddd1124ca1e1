//! The pose that a figure intends, and its conversion to motor targets.

use super::senses::Senses;
use crate::actuation::{Motor, turn_between};
use crate::frame::Frame;
use crate::limits::MAX_PARTS;
use crate::math;
use crate::rig::Limb;
use glam::{Quat, Vec3};

/// The rate, per beat, at which a joint's target eases toward the intended rotation.
const EASE: f32 = 5.0;
/// A person's beat, in seconds, for which the motors are tuned.
const PERSON_BEAT: f32 = 0.32;
/// The fastest that a joint's target turns, in radians a beat.
const FASTEST: f32 = 8.0;
/// The torque of a joint that bears the body: 250 N·m in a person.
const BEARING_TORQUE: f32 = 0.37;

#[derive(Clone, Copy, Default)]
struct Intent {
    /// In the parent's frame.
    rotation: Quat,
    strength: f32,
    /// The inertia that the motor moves in addition to its limb's.
    payload: f32,
    /// Whether the target goes straight from the joint's current rotation to `rotation`, without
    /// easing.
    is_led: bool,
}

pub(super) struct Posture<'a> {
    pub senses: &'a Senses<'a>,
    motors: &'a mut [Motor],
    intents: [Intent; MAX_PARTS],
    /// The fraction of the way that eased joints go in this step.
    pub ease: f32,
}

impl<'a> Posture<'a> {
    /// Starts from the `motors`' current targets. If `is_new`, easing starts from the figure's
    /// current pose.
    pub fn new(senses: &'a Senses<'a>, motors: &'a mut [Motor], is_new: bool) -> Self {
        let mut intents = [Intent::default(); MAX_PARTS];
        for joint in &senses.figure.model().topology.joints {
            let motor = &mut motors[joint.child];
            if is_new {
                motor.eased = joint_rotation(senses, joint.parent, joint.child);
            }
            let rotation = if motor.activation > 0.0 { motor.aim } else { motor.eased };
            intents[joint.child] =
                Intent { rotation, strength: motor.activation, ..Intent::default() };
        }
        Self { senses, motors, intents, ease: (EASE * senses.time).min(1.0) }
    }

    /// Blends a part's intent by a `share` toward a `rotation` in its parent's frame, and a
    /// `strength`.
    fn mix(&mut self, part: usize, rotation: Quat, share: f32, strength: f32) {
        let own = &mut self.intents[part];
        let weight = if own.strength == 0.0 { 1.0 } else { share };
        own.rotation = math::blend(own.rotation, rotation, weight);
        own.strength += (strength - own.strength) * share;
        own.is_led &= share < 0.5;
    }

    /// Intends the rest pose.
    pub fn rest(&mut self, strength: f32) {
        for joint in &self.senses.figure.model().topology.joints {
            self.turn(joint.child, Vec3::ZERO, 1.0, strength);
        }
    }

    /// Intends a part's rest pose, turned by the rotation vector `turn` in the body's axes.
    pub fn turn(&mut self, part: usize, turn: Vec3, share: f32, strength: f32) {
        let (rest, parent) =
            (&self.senses.physique.rest, self.senses.figure.rig.parent(part).unwrap_or(part));
        let turned = math::compose(math::from_scaled_axis(turn), rest[part]);
        self.mix(part, math::compose(rest[parent].conjugate(), turned), share, strength);
    }

    /// As [`Posture::turn`], with `turn` divided among the spine's joints.
    pub fn curl(&mut self, turn: Vec3, share: f32, strength: f32) {
        let spine = &self.senses.physique.spine;
        spine.iter().for_each(|&part| self.turn(part, turn / spine.len() as f32, share, strength));
    }

    /// Intends a limb's pose by its angles from hanging, in radians: lifted forward, spread
    /// outward, and bent.
    pub fn swing(
        &mut self,
        limb: &Limb,
        [lift, spread, bend]: [f32; 3],
        share: f32,
        strength: f32,
    ) {
        let turn = math::compose(
            math::from_scaled_axis(Vec3::NEG_X * lift),
            math::from_scaled_axis(Vec3::Z * (limb.side * spread)),
        );
        let top = math::compose(
            self.senses.physique.rest[limb.parent].conjugate(),
            math::compose(turn, limb.hanging),
        );
        self.pose(limb, top, bend, share, strength);
    }

    /// Intends the two-bone IK pose that puts a limb's tip at `target`, bending about `axis`, with
    /// the limb's parent in the frame `parent`.
    pub fn reach(
        &mut self,
        limb: &Limb,
        parent: Frame,
        [target, axis]: [Vec3; 2],
        share: f32,
        strength: f32,
    ) {
        let parts = self.senses.parts;
        let from = parent.to_outer(parts[limb.parent].to_local(parts[limb.top].position));
        let (top, bend) = limb.solve(target - from, axis);
        self.pose(limb, math::compose(parent.rotation.conjugate(), top), bend, share, strength);
    }

    /// As [`Posture::reach`], but at full strength, without easing, and with a `payload`.
    pub fn lead(&mut self, limb: &Limb, parent: Frame, target: [Vec3; 2], payload: f32) {
        self.reach(limb, parent, target, 1.0, 1.0);
        self.set_payload(limb, payload);
        [Some(limb.top), limb.knee]
            .into_iter()
            .flatten()
            .for_each(|part| self.intents[part].is_led = true);
    }

    /// Sets the inertia that a limb's motors move in addition to the limb's own.
    pub fn set_payload(&mut self, limb: &Limb, payload: f32) {
        self.each(limb).for_each(|intent| intent.payload = payload);
    }

    /// Scales a limb's strength by `share`.
    pub fn weaken(&mut self, limb: &Limb, share: f32) {
        self.each(limb).for_each(|intent| intent.strength *= share);
    }

    fn each(&mut self, limb: &Limb) -> impl Iterator<Item = &mut Intent> {
        let (parts, count) = (limb.parts, self.motors.len());
        self.intents
            .iter_mut()
            .zip(0..count)
            .filter(move |(_, part)| parts >> part & 1 == 1)
            .map(|it| it.0)
    }

    fn pose(&mut self, limb: &Limb, top: Quat, bend: f32, share: f32, strength: f32) {
        self.mix(limb.top, top, share, strength);
        if let Some(knee) = limb.knee {
            self.mix(knee, limb.bent(bend), share, strength);
        }
    }

    /// Applies an external `torque` to a `part`.
    pub fn apply_torque(&mut self, part: usize, torque: Vec3) {
        let senses = self.senses;
        self.motors[part].drive.moment +=
            math::rotate(senses.axes, torque) * (senses.weight * senses.length);
    }

    /// Applies a helping `force`, whose line passes through `point`, to the limbs that touch
    /// scenery, and adds the joint torques that pass it on to the torso. The force is capped at
    /// `most`, and each part takes no more than its spare friction. Returns the force applied, in
    /// newtons and world space.
    pub fn help(&mut self, point: Vec3, force: Vec3, most: f32) -> Vec3 {
        let (senses, mut spare) = (self.senses, [0.0; MAX_PARTS]);
        let spare = &mut spare[..self.motors.len()];
        senses.limb_contacts().for_each(|(part, friction)| spare[part] += friction);
        for (part, spare) in spare.iter_mut().enumerate().filter(|it| *it.1 > 0.0) {
            *spare = (*spare - senses.friction(part)).max(0.0);
        }
        let whole: f32 = spare.iter().sum();
        let force =
            math::rotate(senses.axes, force.clamp_length_max(most.min(whole))) * senses.weight;
        let moment = |part: usize| {
            (math::rotate(senses.axes, point - senses.parts[part].position) * senses.length)
                .cross(force)
        };
        let lineage = |part| std::iter::successors(Some(part), |&it| senses.figure.rig.parent(it));
        let joints = |part| lineage(part).filter(|&it| senses.figure.rig.parent(it).is_some());
        for (part, share) in spare.iter().map(|it| it / whole).enumerate().filter(|it| it.1 > 0.0) {
            self.motors[part].drive.push = force * share;
            self.motors[part].drive.moment += moment(part) * share;
            joints(part).for_each(|it| self.motors[it].drive.effort -= moment(it) * share);
        }
        joints(senses.figure.model().anatomy.torso)
            .for_each(|it| self.motors[it].drive.effort += moment(it));
        force
    }

    /// Gives each joint the torque that holds the body up against `gravity`. Each of the `supports`
    /// is a part, a point, and the force there.
    pub fn bear(&mut self, gravity: Vec3, supports: impl Iterator<Item = (usize, Vec3, Vec3)>) {
        let (senses, model) = (self.senses, self.senses.figure.model());
        // The load on each part's subtree: a force, and its moment about the origin.
        let mut loads = [[Vec3::ZERO; 2]; MAX_PARTS];
        let weight = |part| {
            (
                part,
                senses.centre_of(part),
                gravity * model.layout.parts.get(&model.constants, part).mass_share,
            )
        };
        for (part, point, force) in (0..self.motors.len()).map(weight).chain(supports) {
            loads[part] = [loads[part][0] + force, loads[part][1] + point.cross(force)];
        }
        let mut outside = [Vec3::ZERO; MAX_PARTS];
        for joint in model.topology.joints.iter().rev() {
            let ([force, moment], drive) =
                (loads[joint.child], &mut self.motors[joint.child].drive);
            let own =
                math::rotate(senses.axes, moment - senses.parts[joint.child].position.cross(force));
            outside[joint.child] += drive.moment;
            drive.effort = -(own * (senses.weight * senses.length) + outside[joint.child]);
            outside[joint.parent] += outside[joint.child];
            loads[joint.parent] = [loads[joint.parent][0] + force, loads[joint.parent][1] + moment];
        }
    }

    /// Writes the intents to the motors. A part that the game has given tone keeps to its
    /// animation, unless its bit is set in `taken`.
    pub fn finish(self, taken: u64) {
        let (senses, model) = (self.senses, self.senses.figure.model());
        // Sprawling legs bear the body on longer levers.
        let lever = senses
            .physique
            .legs
            .iter()
            .fold(senses.length, |most, leg| most.max(leg.length * senses.length));
        for joint in &model.topology.joints {
            let (Intent { rotation, strength, payload, is_led }, motor) =
                (self.intents[joint.child], &mut self.motors[joint.child]);
            let now = joint_rotation(senses, joint.parent, joint.child);
            if strength == 0.0 || (motor.is_toned() && taken >> joint.child & 1 == 0) {
                motor.eased = now;
                continue;
            }
            let (from, share) = if is_led { (now, 1.0) } else { (motor.eased, self.ease) };
            let turn = turn_between(from, rotation);
            motor.aim = math::blend(
                from,
                rotation,
                share.min(FASTEST * senses.time / turn.length().max(1e-6)),
            );
            motor.aim_spin = turn_between(from, motor.aim) / (senses.time * senses.beat);
            (motor.eased, motor.activation) = (motor.aim, strength);
            motor.drive.pace = PERSON_BEAT / senses.beat;
            motor.drive.payload = payload * model.mass * senses.length * senses.length;
            motor.drive.torque = BEARING_TORQUE * senses.weight * lever * f32::from(payload > 0.0);
        }
    }
}

/// A `child`'s current rotation in its `parent`'s frame.
fn joint_rotation(senses: &Senses<'_>, parent: usize, child: usize) -> Quat {
    math::normalize(math::compose(
        senses.parts[parent].rotation.conjugate(),
        senses.parts[child].rotation,
    ))
}
