//! The muscle of each part: its target, and how its tone fades and flinches.

use super::Tone;
use crate::math;
use crate::save::plain;
use glam::{Quat, Vec3};

/// The fastest plausible spin of a target's joint, in rad/s. Anything faster is a cut between
/// clips.
const FASTEST_SPIN: f32 = 40.0;
/// The time that a part takes to give way to a hit, in seconds.
const FLINCH_ONSET: f32 = 0.04;

/// One part's muscle. Rotations and spins are in its parent's frame, and the root's in the world's.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Motor {
    /// The current tone, the tone that it is fading to, and the seconds of fade left.
    pub strength: f32,
    pub animated: f32,
    pub wanted: Tone,
    pub fade: f32,
    /// What is left of a hit, and how far the drawn part has given way to it, 0 to 1.
    pub shock: f32,
    pub flinch: f32,
    /// The host's latest target rotation, the one before, and the spin between them in rad/s.
    pub target: Quat,
    pub before: Quat,
    pub(super) spin: Vec3,
    /// For this step: the target rotation at its end, the target spin, and the effective strength.
    pub aim: Quat,
    pub aim_spin: Vec3,
    pub activation: f32,
    /// The balance controller's aim in the last step, and its extra demands in this one.
    pub eased: Quat,
    pub drive: Drive,
}

/// What a motor does in addition to turning toward its aim. Vectors are in world space.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Drive {
    /// Multiplies the motor's natural frequency. Zero means 1.
    pub pace: f32,
    /// The inertia that the motor moves in addition to its limb's, in kg·m², and a floor on its
    /// default torque limit, in N·m.
    pub payload: f32,
    pub torque: f32,
    /// A feed-forward joint torque, in N·m.
    pub effort: Vec3,
    /// An external force at the part's origin, in newtons, and an external torque, in N·m.
    pub push: Vec3,
    pub moment: Vec3,
}

plain!(Drive { pace, payload, torque, effort, push, moment });

plain!(Motor {
    strength in 0.0..=1.0, animated in 0.0..=1.0, wanted, fade in 0.0..=f32::MAX,
    shock in 0.0..=1.0, flinch in 0.0..=1.0, target, before, spin in ..=2.0 * FASTEST_SPIN, aim, aim_spin,
    activation, eased, drive
});

impl Motor {
    pub fn tone(&self) -> Tone {
        Tone { strength: self.strength, animated: self.animated, ..self.wanted }
    }

    /// Starts to fade to `tone`. Returns whether it differs from the tone already wanted.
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

    /// Advances the fade and the flinch by `dt`. `interval` is the time since the previous target,
    /// if there is a new one.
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

    /// The blend weight of the target in the drawn pose, 0 to 1.
    pub(super) fn shown(&self) -> f32 {
        math::smoothstep(0.0, 1.0, self.animated) * (1.0 - math::smoothstep(0.0, 0.4, self.flinch))
    }
}

/// The rotation vector that takes one rotation to another, the short way. It is exact for a small
/// turn, and at most 4 radians long.
pub(crate) fn turn_between(from: Quat, to: Quat) -> Vec3 {
    let turn = math::compose(to, from.conjugate());
    turn.xyz() * (if turn.w < 0.0 { -4.0 } else { 4.0 } / (1.0 + turn.w.abs()))
}
