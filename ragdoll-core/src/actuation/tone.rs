//! How strongly a game wants parts to keep to the target pose.

use crate::error::{Result, ensure};
use crate::limits::MAX_FORCE;
use crate::save::plain;

/// How a part keeps to the target pose.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Tone {
    /// The strength of the muscle in the joint to the part's parent, from 0, which is limp, to 1.
    /// For the root it is the share of [`Muscles::root_force`].
    pub strength: f32,
    /// How far the drawn part is blended to the target pose, whatever the physics, 0 to 1. At 1 the
    /// joint is exactly the target's until it flinches, and the part passes through scenery. The
    /// muscle is at least this strong.
    pub animated: f32,
    /// The muscle's greatest torque at full strength, in N·m. `None` scales it from the limb's
    /// weight.
    pub max_torque: Option<f32>,
}

plain!(Tone { strength in 0.0..=1.0, animated in 0.0..=1.0, max_torque });

impl Tone {
    /// No muscle, which is the default.
    pub const LIMP: Self = Self::of(0.0);
    /// Drawn exactly as the target has it.
    pub const ANIMATED: Self = Self { animated: 1.0, ..Self::of(1.0) };

    /// Moved by a muscle of this `strength`, 0 to 1.
    pub const fn of(strength: f32) -> Self {
        Self { strength, animated: 0.0, max_torque: None }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        for (name, share) in [("strength", self.strength), ("animated", self.animated)] {
            ensure!((0.0..=1.0).contains(&share), "`{name}` is {share}; it must be from 0 to 1");
        }
        let torque = self.max_torque.unwrap_or(0.0);
        ensure!(
            (0.0..=MAX_FORCE).contains(&torque),
            "`max_torque` is {torque}; it must be from 0 to {MAX_FORCE:e} N·m"
        );
        Ok(())
    }
}

/// What applies to all the muscles of one ragdoll.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Muscles {
    /// Whether the ragdoll protects itself as it falls: it puts its hands toward the coming impact,
    /// keeps its head away, and goes slack once it is down. False by default.
    pub brace: bool,
    /// The greatest force with which the root follows the target's, in newtons. The greatest torque
    /// is this force times half the body's standing height. Zero by default, which leaves the
    /// muscles wholly internal.
    pub root_force: f32,
    /// The time that a flinch takes to pass, in seconds; 0.6 by default.
    pub recovery: f32,
    /// Hits in quick succession whose impulses, divided by the body's mass, add up to this speed in
    /// m/s are reported as [`EventKind::KnockedDown`](crate::EventKind::KnockedDown); 1.5 by
    /// default.
    pub knockdown_speed: f32,
}

plain!(Muscles { brace, root_force, recovery, knockdown_speed });

impl Default for Muscles {
    fn default() -> Self {
        Self { brace: false, root_force: 0.0, recovery: 0.6, knockdown_speed: 1.5 }
    }
}

impl Muscles {
    pub(crate) fn validate(&self) -> Result<()> {
        for (name, value, least, most) in [
            ("root_force", self.root_force, 0.0, MAX_FORCE),
            ("recovery", self.recovery, 0.01, 60.0),
            ("knockdown_speed", self.knockdown_speed, 0.01, 1e6),
        ] {
            ensure!(
                (least..=most).contains(&value),
                "`{name}` is {value}; it must be from {least} to {most}"
            );
        }
        Ok(())
    }
}
