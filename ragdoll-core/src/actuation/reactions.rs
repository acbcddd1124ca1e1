//! What a game wants a character to do by itself, and what it is told of that.

use crate::error::{Result, ensure};
use crate::save::plain;
use glam::Vec3;

/// What a ragdoll does by its own muscles, with no animation. Each reaction has an intensity from 0, which is off,
/// to 1. The default does nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Reactions {
    /// Whether it stays on its feet if it can, stepping to catch itself, and braces if it cannot.
    pub balance: bool,
    /// A hand goes to where it was hit.
    pub clutch: f32,
    /// A leg that was hit gives way.
    pub buckle: f32,
    /// It waves its limbs and turns to face the ground in a high fall.
    pub flail: f32,
    /// It puts out its hands to a wall that it stumbles toward.
    pub catch_wall: f32,
    /// It writhes once it is down, for up to six seconds, and fades.
    pub writhe: f32,
    /// The share that it may use of the [helping force](Footing::help). At 0 nothing outside acts on it.
    pub help: f32,
    /// For how long it stays down before it gets up, in seconds. With `None` it waits for
    /// [`RagdollSet::rise`](crate::RagdollSet::rise).
    pub rise_after: Option<f32>,
    /// Varies how it moves. With 0, each ragdoll of a set has a seed of its own.
    pub seed: u32,
}

plain!(Reactions { balance, clutch, buckle, flail, catch_wall, writhe, help, rise_after, seed });

impl Reactions {
    /// All of them. It gets up after two seconds on the ground.
    pub const ALIVE: Self = Self {
        balance: true,
        clutch: 1.0,
        buckle: 1.0,
        flail: 1.0,
        catch_wall: 1.0,
        writhe: 0.5,
        help: 1.0,
        rise_after: Some(2.0),
        seed: 0,
    };

    pub(crate) fn validate(&self) -> Result<()> {
        let Self { clutch, buckle, flail, catch_wall, writhe, help, .. } = *self;
        let names = ["clutch", "buckle", "flail", "catch_wall", "writhe", "help"];
        for (name, share) in
            names.into_iter().zip([clutch, buckle, flail, catch_wall, writhe, help])
        {
            ensure!((0.0..=1.0).contains(&share), "`{name}` is {share}; it must be from 0 to 1");
        }
        let wait = self.rise_after.unwrap_or(0.0);
        ensure!(
            (0.0..=3600.0).contains(&wait),
            "`rise_after` is {wait}; it must be from 0 to 3600 s"
        );
        Ok(())
    }
}

/// What a ragdoll is doing about its feet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stance {
    /// It makes no effort to stand: it has no reactions, or lies where it fell.
    #[default]
    Down,
    /// It is steady on its feet.
    Standing,
    /// It is on its feet, and has yet to recover from a blow or a stumble.
    Staggering,
    /// It has lost its balance, and braces.
    Falling,
    /// It is getting up.
    Rising,
}

plain!(
    enum Stance {
        Down,
        Standing,
        Staggering,
        Falling,
        Rising,
    }
);

/// How a ragdoll keeps its feet.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Footing {
    /// What it is doing.
    pub stance: Stance,
    /// The steps that it has taken to catch itself since it was last steady.
    pub steps: u32,
    /// The outside force that helped it in the last step, in newtons. That is at most 5% of its weight on its feet
    /// and 25% as it rises, and never more than the friction that its limbs have to spare on the ground.
    pub help: Vec3,
}
