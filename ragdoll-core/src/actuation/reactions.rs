//! What a game wants a character to do by itself, and the status that the game reads back.

use crate::error::{Result, ensure};
use crate::save::plain;
use glam::Vec3;

/// What a ragdoll does by its own muscles, with no animation. Each reaction has an intensity from
/// 0, which is off, to 1. The default does nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Reactions {
    /// Whether the ragdoll stays on its feet if it can, stepping to catch itself, and braces if it
    /// cannot.
    pub balance: bool,
    /// A hand goes to where the ragdoll was hit.
    pub clutch: f32,
    /// A leg that was hit gives way.
    pub buckle: f32,
    /// The ragdoll waves its limbs and turns to face the ground in a high fall.
    pub flail: f32,
    /// The ragdoll puts out its hands to a wall that it stumbles toward.
    pub catch_wall: f32,
    /// The ragdoll writhes once it is down, ever more weakly, for up to six seconds.
    pub writhe: f32,
    /// The share of the [helping force](Footing::help) that the ragdoll may use. At 0 there is
    /// none.
    pub help: f32,
    /// How long the ragdoll stays down before it gets up, in seconds. With `None` it waits for
    /// [`RagdollSet::rise`](crate::RagdollSet::rise).
    pub rise_after: Option<f32>,
    /// Varies how the ragdoll moves. With 0, each ragdoll of a set has a different seed.
    pub seed: u32,
}

plain!(Reactions { balance, clutch, buckle, flail, catch_wall, writhe, help, rise_after, seed });

impl Reactions {
    /// Every reaction. The ragdoll gets up after two seconds on the ground.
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

/// Whether a ragdoll is on its feet, and how securely.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stance {
    /// Making no effort to stand: the ragdoll has no reactions, or lies where it fell.
    #[default]
    Down,
    /// Steady on its feet.
    Standing,
    /// On its feet, but yet to recover from a blow or a stumble.
    Staggering,
    /// Off balance, and bracing.
    Falling,
    /// Getting up.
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

/// The state of a ragdoll's balance.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Footing {
    /// What the ragdoll is doing.
    pub stance: Stance,
    /// The footsteps that the ragdoll has taken to catch itself since it was last steady.
    pub steps: u32,
    /// The external force that helped the ragdoll in the last step, in newtons. It is at most 5% of
    /// the body's weight when standing and 25% when rising, and never more than the friction that
    /// the limbs have to spare on the ground.
    pub help: Vec3,
}
