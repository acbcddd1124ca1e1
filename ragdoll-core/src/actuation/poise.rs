//! The balance controller's state, kept from step to step.
//!
//! Lengths are in standing heights. Times are in beats, √(standing height / gravity), unless
//! stated.

use super::{Reactions, Stance};
use crate::math;
use crate::save::plain;
use glam::{Quat, Vec3};

/// A blow that would change a rising figure's speed by this much, in m/s, knocks it down.
const KNOCKDOWN: f32 = 0.35;
/// The change of speed, in m/s, at which a blow makes a full wound.
const FULL_WOUND: f32 = 0.15;

/// A footstep, taken by a team of legs together.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Stride {
    pub team: usize,
    /// Time since the feet left the ground. `None` while the weight is being shifted off them.
    pub since: Option<f32>,
    /// Whether the stride only tidies a safe stance, and is not catching a fall.
    pub is_calm: bool,
    /// Time spent shifting the weight off the feet.
    pub waited: f32,
}

plain!(Stride { team in 0..=1, since, is_calm, waited });

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Wound {
    pub part: usize,
    /// In that part's frame.
    pub place: Vec3,
    /// The age is in seconds, and the size from 0 to 1.
    pub age: f32,
    pub size: f32,
}

plain!(Wound { part, place in ..=1e6, age in 0.0..=f32::MAX, size in 0.0..=1.0 });

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Poise {
    pub reactions: Reactions,
    pub stance: Stance,
    /// The stage of getting up, and the seconds spent in that stage or else in the stance.
    pub stage: usize,
    pub since: f32,
    /// The tries left at getting up, and whether the left side leads.
    pub tries: u8,
    pub leads_left: bool,
    /// Whether the figure is to fall at the next step.
    pub is_felled: bool,
    /// The intended facing direction, in world space. `None` until the motors have taken up the
    /// figure's pose.
    pub heading: Option<Vec3>,
    /// The carrier's velocity and filtered acceleration, in m/s and m/s².
    pub deck_velocity: Option<Vec3>,
    pub deck_acceleration: Vec3,
    pub stride: Option<Stride>,
    /// The team that stepped last, and the strides since the figure was steady.
    pub last_team: usize,
    pub steps: u32,
    /// How long the figure has been steady, and how long airborne.
    pub steady_for: f32,
    pub aloft_for: f32,
    /// The smoothed danger of falling, 0 to 1.
    pub alarm: f32,
    pub wound: Option<Wound>,
    /// The helping force, in newtons and world space.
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

    /// Whether the figure is on its feet or getting up.
    pub fn is_up(&self) -> bool {
        matches!(self.stance, Stance::Standing | Stance::Staggering | Stance::Rising)
    }

    /// How strongly the figure writhes, 0 to 1.
    pub fn writhing(&self) -> f32 {
        let strength = self.reactions.writhe * f32::from(self.stance == Stance::Down);
        strength.sqrt()
            * (1.0 - math::smoothstep(0.3, 1.0, self.since / (6.0 * strength).max(0.01)))
    }

    /// Whether the figure has anything left to do.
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

    /// Starts to get up, and turns balance on.
    pub fn start_rising(&mut self) {
        self.enter(Stance::Rising);
        (self.reactions.balance, self.heading, self.wound, self.steps, self.alarm) =
            (true, None, None, 0, 0.0);
    }

    /// How many times a figure tries to get up before it stays down.
    pub const TRIES: u8 = 4;

    /// Records a blow at a `place` on a `part`, which would change the whole figure's velocity by
    /// `speed`, in m/s.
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

    /// Turns the heading with a body that is teleported, and forgets the carrier's velocity.
    pub fn turn(&mut self, turn: Quat) {
        self.heading = self.heading.map(|heading| math::rotate(turn, heading));
        self.deck_velocity = None;
    }
}
