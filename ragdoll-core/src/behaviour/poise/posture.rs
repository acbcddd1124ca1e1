//! The pose that a figure intends, and how that becomes the aims of its motors.

use super::senses::Senses;
use crate::actuation::{Motor, turn_between};
use crate::frame::Frame;
use crate::limits::MAX_PARTS;
use crate::math;
use crate::rig::Limb;
use glam::{Quat, Vec3};

/// How fast a joint comes round to what is intended, for each beat.
const EASE: f32 = 5.0;
/// The beat of a person, in seconds, which muscles are made for.
const PERSON_BEAT: f32 = 0.32;
/// The fastest that a joint is led, in radians a beat.
const FASTEST: f32 = 8.0;
/// The torque of a joint that bears the body: 250 N·m in a person.
const BEARING_TORQUE: f32 = 0.37;

#[derive(Clone, Copy, Default)]
struct Intent {
    /// On its parent.
    rotation: Quat,
    strength: f32,
    /// The inertia that it moves beside that of its limb.
    burden: f32,
    /// Whether it goes there from where it is in this one step, and does not ease in.
    is_led: bool,
}

pub(super) struct Posture<'a> {
    pub senses: &'a Senses<'a>,
    motors: &'a mut [Motor],
    intents: [Intent; MAX_PARTS],
    /// The share of the way that eased joints go in this step.
    pub ease: f32,
}

impl<'a> Posture<'a> {
    /// It starts as what the `motors` are doing. If it `is_new`, they have yet to take up the figure's pose.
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

    /// Takes a part's intent a `share` of the way to a `rotation` on its parent.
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

    /// Has a part `turn` from its rest pose, about the body's axes.
    pub fn turn(&mut self, part: usize, turn: Vec3, share: f32, strength: f32) {
        let (rest, parent) =
            (&self.senses.physique.rest, self.senses.figure.rig.parent(part).unwrap_or(part));
        let turned = math::compose(math::from_scaled_axis(turn), rest[part]);
        self.mix(part, math::compose(rest[parent].conjugate(), turned), share, strength);
    }

    /// The same for the whole spine.
    pub fn curl(&mut self, turn: Vec3, share: f32, strength: f32) {
        let spine = &self.senses.physique.spine;
        spine.iter().for_each(|&part| self.turn(part, turn / spine.len() as f32, share, strength));
    }

    /// Has a limb lift forward and spread outward from hanging, and bend, by these angles in radians.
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

    /// Has a limb put its tip at a `target`, folding about an `axis`, from a `parent` in this frame.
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

    /// The same at once and at full strength, with a `burden`.
    pub fn lead(&mut self, limb: &Limb, parent: Frame, target: [Vec3; 2], burden: f32) {
        self.reach(limb, parent, target, 1.0, 1.0);
        self.burden(limb, burden);
        [Some(limb.top), limb.knee]
            .into_iter()
            .flatten()
            .for_each(|part| self.intents[part].is_led = true);
    }

    /// Has a limb's muscles move this much inertia beside its own.
    pub fn burden(&mut self, limb: &Limb, burden: f32) {
        self.each(limb).for_each(|intent| intent.burden = burden);
    }

    /// Leaves a limb this `share` of its strength.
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

    /// Has something outside give a `part` a `torque`.
    pub fn twist(&mut self, part: usize, torque: Vec3) {
        let senses = self.senses;
        self.motors[part].drive.moment +=
            math::rotate(senses.axes, torque) * (senses.weight * senses.length);
    }

    /// Has the limbs that bear on the ground take a `force` from it, whose line goes through a `point`, and pass that on
    /// to the torso by their muscles. It is cut down to the `most`, and each takes no more than the friction that it
    /// has to spare. Returns what is left of it, in newtons and world space.
    pub fn help(&mut self, point: Vec3, force: Vec3, most: f32) -> Vec3 {
        let (senses, mut spare) = (self.senses, [0.0; MAX_PARTS]);
        let spare = &mut spare[..self.motors.len()];
        senses.footholds().for_each(|(part, friction)| spare[part] += friction);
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

    /// Gives each joint the torque that holds the body up against this `gravity`, on these `supports`: each a part, a
    /// point, and the force there.
    pub fn bear(&mut self, gravity: Vec3, supports: impl Iterator<Item = (usize, Vec3, Vec3)>) {
        let (senses, model) = (self.senses, self.senses.figure.model());
        // What acts on each part and all below it: a force, and its moment about the origin.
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

    /// Sets the motors. A part that the game has given tone keeps to its animation, unless it is one of the `taken`.
    pub fn finish(self, taken: u64) {
        let (senses, model) = (self.senses, self.senses.figure.model());
        // Legs that sprawl bear it on longer levers.
        let lever = senses
            .physique
            .legs
            .iter()
            .fold(senses.length, |most, leg| most.max(leg.length * senses.length));
        for joint in &model.topology.joints {
            let (Intent { rotation, strength, burden, is_led }, motor) =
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
            motor.drive.burden = burden * model.mass * senses.length * senses.length;
            motor.drive.torque = BEARING_TORQUE * senses.weight * lever * f32::from(burden > 0.0);
        }
    }
}

/// Of a `child` on its `parent`.
fn joint_rotation(senses: &Senses<'_>, parent: usize, child: usize) -> Quat {
    math::normalize(math::compose(
        senses.parts[parent].rotation.conjugate(),
        senses.parts[child].rotation,
    ))
}
