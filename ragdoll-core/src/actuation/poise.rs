//! What a figure that acts by itself remembers from step to step.
//!
//! Lengths are in standing heights. Times are in beats, √(standing height / gravity), but for those said to be seconds.

use super::{Reactions, Stance};
use crate::math;
use crate::save::plain;
use glam::{Quat, Vec3};

/// A blow that would change its speed by this much, in m/s, knocks down one that is rising.
const KNOCKDOWN: f32 = 0.35;
/// The speed of a blow that makes a full wound, in m/s.
const FULL_WOUND: f32 = 0.15;

/// A step that a team of legs takes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Stride {
    pub team: usize,
    /// Since its feet left the ground. With none, it is still taking its weight off them.
    pub since: Option<f32>,
    /// Whether it only tidies a stance that is safe.
    pub is_calm: bool,
    /// For how long it has been taking its weight off them.
    pub waited: f32,
}

plain!(Stride { team in 0..=1, since, is_calm, waited });

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Wound {
    pub part: usize,
    /// In that part's frame.
    pub place: Vec3,
    /// In seconds, and from 0 to 1.
    pub age: f32,
    pub size: f32,
}

plain!(Wound { part, place in ..=1e6, age in 0.0..=f32::MAX, size in 0.0..=1.0 });

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Poise {
    pub reactions: Reactions,
    pub stance: Stance,
    /// How far it has come in getting up, and the seconds spent in that stage or else in its stance.
    pub stage: usize,
    pub since: f32,
    /// How many more times it tries to get up, and whether its left side leads.
    pub tries: u8,
    pub leads_left: bool,
    /// Whether it is to fall at the next step.
    pub is_felled: bool,
    /// The way that it means to face, in world space. With none, its muscles have yet to take up its pose.
    pub heading: Option<Vec3>,
    /// Of what it stands on, in m/s and m/s².
    pub deck_velocity: Option<Vec3>,
    pub deck_acceleration: Vec3,
    pub stride: Option<Stride>,
    /// The team that stepped last, and the steps since it was steady.
    pub last_team: usize,
    pub steps: u32,
    /// For how long it has been steady, and touched nothing.
    pub steady_for: f32,
    pub aloft_for: f32,
    /// How much danger it feels, 0 to 1.
    pub alarm: f32,
    pub wound: Option<Wound>,
    /// In newtons, in world space.
    pub help: Vec3,
}

plain!(Poise {
    reactions, stance, stage, since in 0.0..=f32::MAX, tries, leads_left, is_felled, heading, deck_velocity,
    deck_acceleration in ..=1e4, stride, last_team, steps, steady_for, aloft_for, alarm in 0.0..=1.0, wound, help
});

impl Poise {
    pub fn enter(&mut self, stance: Stance) {
        (self.stance, self.stage, self.since, self.stride) = (stance, 0, 0.0, None);
        (self.is_felled, self.steady_for, self.help) = (false, 0.0, Vec3::ZERO);
    }

    /// Whether it is on its feet, or getting there.
    pub fn is_up(&self) -> bool {
        matches!(self.stance, Stance::Standing | Stance::Staggering | Stance::Rising)
    }

    /// How strongly it writhes, 0 to 1.
    pub fn writhing(&self) -> f32 {
        let strength = self.reactions.writhe * f32::from(self.stance == Stance::Down);
        strength.sqrt()
            * (1.0 - math::smoothstep(0.3, 1.0, self.since / (6.0 * strength).max(0.01)))
    }

    /// Whether it has anything left to do.
    pub fn is_busy(&self) -> bool {
        self.stance != Stance::Down
            || self.writhing() > 0.0
            || (self.tries > 0 && self.reactions.rise_after.is_some())
    }

    pub fn react(&mut self, reactions: &Reactions) {
        let before = std::mem::replace(&mut self.reactions, *reactions);
        if *reactions == Reactions::default() {
            *self = Self::default();
        } else if reactions.balance != before.balance || before == Reactions::default() {
            self.enter(if reactions.balance { Stance::Standing } else { Stance::Falling });
            self.tries = Self::TRIES;
        }
    }

    /// Starts to get up, after which it balances.
    pub fn start_rising(&mut self) {
        self.enter(Stance::Rising);
        (self.reactions.balance, self.heading, self.wound, self.steps, self.alarm) =
            (true, None, None, 0, 0.0);
    }

    /// How often it tries to get up before it stays down.
    pub const TRIES: u8 = 4;

    /// Takes a blow at a `place` on a `part`, which would change its whole `speed` by this much, in m/s.
    pub fn take_hit(&mut self, part: usize, place: Vec3, speed: f32) {
        if self.reactions == Reactions::default() || speed == 0.0 {
            return;
        }
        self.wound = Some(Wound { part, place, age: 0.0, size: (speed / FULL_WOUND).min(1.0) });
        (self.steady_for, self.tries) = (0.0, Self::TRIES);
        match self.stance {
            Stance::Standing => (self.stance, self.steps) = (Stance::Staggering, 0),
            Stance::Rising => self.is_felled |= speed > KNOCKDOWN,
            Stance::Down => self.enter(Stance::Falling),
            Stance::Staggering | Stance::Falling => {}
        }
    }

    /// Goes along with a body that is turned.
    pub fn turn(&mut self, turn: Quat) {
        self.heading = self.heading.map(|heading| math::rotate(turn, heading));
        self.deck_velocity = None;
    }
}
