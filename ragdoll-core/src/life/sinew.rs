//! The muscle of each part: its target, and how its tone fades and flinches.

use super::{Life, Tone};
use crate::frame::Frame;
use crate::math;
use crate::rig::{self, Model, Rig};
use crate::save::plain;
use glam::{DVec3, Quat, Vec3};

/// The fastest that a target's joint is believed to turn, in rad/s. Faster is a cut between clips.
const FASTEST_SPIN: f32 = 40.0;
/// A hit that would change the whole body's speed by this much, in m/s, gives a full flinch.
const FULL_FLINCH: f32 = 0.08;
/// The share of its strength that a part loses in a full flinch, and the time that it takes to, in seconds.
const FLINCH_LOSS: f32 = 0.91;
const FLINCH_ONSET: f32 = 0.04;
/// How much of a flinch the parts get that only hang from the one that was hit, and must not drop.
const SYMPATHY: f32 = 0.55;

/// One part's muscle. Rotations and spins are in its parent's frame, and the root's in the world's.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sinew {
    /// The moment of inertia that it moves, in kg·m², and its default torque in N·m.
    pub(super) inertia: f32,
    pub(super) torque: f32,
    /// As they are now, what they are fading to, and for how many more seconds.
    pub strength: f32,
    pub animated: f32,
    pub wanted: Tone,
    pub fade: f32,
    /// What is left of a hit, and how far it has given way to that, 0 to 1.
    pub shock: f32,
    pub flinch: f32,
    /// The host's latest, the one before, and the spin between them in rad/s.
    pub target: Quat,
    pub before: Quat,
    pub(super) spin: Vec3,
    /// For this step: where it is to be at the end, how that turns, and its strength.
    pub aim: Quat,
    pub aim_spin: Vec3,
    pub effort: f32,
    /// The torque that it has built up, in world space, in N·m.
    pub(super) tension: Vec3,
}

plain!(Sinew {
    inertia, torque, strength in 0.0..=1.0, animated in 0.0..=1.0, wanted, fade in 0.0..=f32::MAX,
    shock in 0.0..=1.0, flinch in 0.0..=1.0, target, before, spin in ..=2.0 * FASTEST_SPIN, aim, aim_spin,
    effort, tension
});

impl Sinew {
    pub(super) fn slacken(&mut self) {
        *self = Self { inertia: self.inertia, torque: self.torque, ..Self::default() };
    }

    pub fn tone(&self) -> Tone {
        Tone { strength: self.strength, animated: self.animated, ..self.wanted }
    }

    /// Starts to fade to `tone`. Returns whether that is anything new.
    pub fn set(&mut self, tone: Tone, seconds: f32) -> bool {
        let new = std::mem::replace(&mut self.wanted, tone) != tone;
        self.fade = if new { seconds } else { self.fade.min(seconds) };
        if self.fade == 0.0 {
            (self.strength, self.animated) = (tone.strength, tone.animated);
        }
        new
    }

    pub(super) fn is_changing(&self) -> bool {
        self.fade > 0.0 || self.shock > 0.0
    }

    pub fn is_toned(&self) -> bool {
        self.strength.max(self.animated) > 0.0
    }

    /// `interval` is the time since the target before, if there is a new one.
    pub(super) fn tick(&mut self, dt: f32, interval: Option<f32>, recovery: f32) {
        if self.fade > dt {
            let toward =
                |own: f32, end: f32| (own + (end - own) * (dt / self.fade)).clamp(0.0, 1.0);
            self.strength = toward(self.strength, self.wanted.strength);
            self.animated = toward(self.animated, self.wanted.animated);
            self.fade -= dt;
        } else {
            self.set(self.wanted, 0.0);
        }
        self.shock = (self.shock - dt / recovery).max(0.0);
        self.flinch = self.shock.min(self.flinch + dt / FLINCH_ONSET);
        if let Some(interval) = interval {
            let spin = turn_between(self.before, self.target) / interval;
            self.spin = if spin.length() <= FASTEST_SPIN { spin } else { Vec3::ZERO };
            self.before = self.target;
        }
    }

    /// How far it is drawn as its target.
    fn shown(&self) -> f32 {
        math::smoothstep(0.0, 1.0, self.animated) * (1.0 - math::smoothstep(0.0, 0.4, self.flinch))
    }
}

/// The rotation vector that takes one rotation to another, the short way. It is exact for a small turn, and
/// at most 4 radians long.
pub(super) fn turn_between(from: Quat, to: Quat) -> Vec3 {
    let turn = math::compose(to, from.conjugate());
    turn.xyz() * (if turn.w < 0.0 { -4.0 } else { 4.0 } / (1.0 + turn.w.abs()))
}

impl Life {
    /// Gives it a sinew for each part of `rig`.
    pub fn string(&mut self, rig: &Rig) {
        let (model, parts) = (&rig.0.model, &rig.desc().parts);
        let size = model.standing_height.max(0.3 * model.reach);
        self.sinews.extend(parts.iter().enumerate().map(|(part, joint)| {
            // The second and the first moment of what is beyond the joint, and of the rest.
            let (branch, mut moments) = (rig.branch(part).to_bits(), [[0.0; 2]; 2]);
            for (index, other) in parts.iter().enumerate() {
                let own = model.centres[index];
                let arm = other.position + math::rotate(other.rotation, own) - joint.position;
                let girth = 0.3 * other.shapes[0].reach();
                let square = arm.length_squared() + girth * girth;
                let side = &mut moments[usize::from(branch >> index & 1 == 0)];
                *side = [side[0] + other.mass * square, side[1] + other.mass * square.sqrt()];
            }
            let is_lighter = part == model.topology.root || moments[0][0] < moments[1][0];
            let [inertia, lever] = moments[usize::from(!is_lighter)];
            // About a person's: 260 N·m at the hip, 120 at the shoulder and 60 at the elbow.
            let torque = 15.0 * lever.sqrt() * (model.mass * size).sqrt();
            Sinew { inertia, torque, ..Sinew::default() }
        }));
    }

    /// Makes the pose of `parts` about `origin` its target.
    pub fn aim_at(&mut self, model: &Model, origin: DVec3, parts: &[Frame]) {
        let root = model.topology.root;
        self.course.set(origin + parts[root].position.as_dvec3());
        self.sinews[root].target = math::normalize(parts[root].rotation);
        for joint in &model.topology.joints {
            let [parent, child] = [joint.parent, joint.child].map(|part| parts[part].rotation);
            self.sinews[joint.child].target =
                math::normalize(math::compose(parent.conjugate(), child));
        }
    }

    /// Whether its target has changed for a part that keeps to it.
    pub fn has_new_target(&self) -> bool {
        let moved = |sinew: &Sinew| turn_between(sinew.before, sinew.target).length() > 1e-5;
        self.sinews.iter().any(|sinew| sinew.is_toned() && moved(sinew))
    }

    /// Works out what each muscle does in a step that ends `end` seconds from the host's time.
    pub fn aim(&mut self, end: f32) {
        let lead = self.course.lead(end);
        (self.goal, self.animated) = (self.course.after(end), 0);
        for (sinew, part) in self.sinews.iter_mut().zip(0..) {
            sinew.aim_spin = lead.map_or(Vec3::ZERO, |_| sinew.spin);
            let turn = math::from_scaled_axis(sinew.spin * lead.unwrap_or(0.0));
            sinew.aim = math::normalize(math::compose(turn, sinew.target));
            let loss = FLINCH_LOSS * math::smoothstep(0.0, 0.8, sinew.shock);
            sinew.effort = sinew.strength.max(sinew.animated) * (1.0 - loss);
            self.animated |= u64::from(sinew.shown() == 1.0) << part;
        }
    }

    /// Flinches from a hit on `part` that would change the whole body's `speed` by this much, in
    /// m/s. Returns whether it should go down.
    pub fn take_hit(&mut self, rig: &Rig, part: usize, speed: f32) -> bool {
        if !self.sinews.iter().any(Sinew::is_toned) {
            return false;
        }
        let model = &rig.0.model;
        let root = model.topology.root;
        // What hangs from the part, and what it hangs from. Legs that were not hit stay planted.
        let below =
            rig.branch(part).to_bits() & if model.legs >> part & 1 == 0 { !model.legs } else { !0 };
        let above = std::iter::successors(Some(part), |&own| rig.parent(own));
        let mut above = above.fold(0_u64, |bits, own| bits | 1 << own);
        if part == root {
            above |= 1 << rig.torso();
        }
        for (index, sinew) in self.sinews.iter_mut().enumerate() {
            if (above | below) >> index & 1 == 1 && index != root {
                let most = if above >> index & 1 == 1 { 1.0 } else { SYMPATHY.max(sinew.shock) };
                sinew.shock = (sinew.shock + speed / FULL_FLINCH).min(most);
            }
        }
        let (before, limit) = (self.stagger, self.muscles.knockdown_speed);
        // Well past the limit, so that the rest of a burst is not reported again.
        self.stagger = if before + speed < limit { before + speed } else { 2.0 * limit };
        before < limit && self.stagger >= limit
    }

    /// Whether any part is drawn other than as it was solved.
    pub fn is_shown(&self) -> bool {
        self.sinews.iter().any(|sinew| sinew.animated > 0.0)
    }

    /// Where the root is drawn, if it was `solved` here.
    pub fn shown_root(&self, model: &Model, solved: DVec3) -> DVec3 {
        let left = 1.0 - self.sinews[model.topology.root].shown();
        if left == 1.0 { solved } else { self.course.position.lerp(solved, left.into()) }
    }

    /// Turns the solved `parts` toward the target, as far as each is animated, and joins them at `root`.
    pub fn show(&self, model: &Model, root: Vec3, parts: &mut [Frame]) {
        let shown = |part: usize, solved: Quat| {
            math::blend(solved, self.sinews[part].target, self.sinews[part].shown())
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
