//! Figures for 2D games: the same solver, held in the world's plane Z = 0.

mod bones;
mod scenery;
mod space;

pub use bones::FlatBone;
pub use scenery::FlatScenery;
pub use space::FlatSpace;

use glam::{DVec2, Vec2};

/// Where a 2D bone is, in a [`FlatSpace`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FlatPose {
    /// The position of the bone's joint, in pixels.
    pub position: DVec2,
    /// The bone's direction, in radians from +X toward +Y.
    pub angle: f32,
}

/// How a 2D bone moves, in a [`FlatSpace`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FlatVelocity {
    /// The velocity of the bone's joint, in pixels per second.
    pub velocity: Vec2,
    /// How fast the bone's angle grows, in rad/s.
    pub spin: f32,
}

impl FlatVelocity {
    /// Still.
    pub const ZERO: Self = Self { velocity: Vec2::ZERO, spin: 0.0 };
}

/// How a 2D fall begins.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct FlatSeed<'a> {
    pub(crate) poses: &'a [FlatPose],
    pub(crate) velocities: Option<&'a [FlatVelocity]>,
    pub(crate) velocity: Vec2,
    pub(crate) mirrored: bool,
}

impl<'a> FlatSeed<'a> {
    /// From every bone's pose in the world. The root gives its position, and every bone its angle;
    /// lengths come from the rig.
    pub fn new(poses: &'a [FlatPose]) -> Self {
        Self { poses, velocities: None, velocity: Vec2::ZERO, mirrored: false }
    }

    /// Gives each bone the velocity that it had.
    pub fn with_velocities(self, velocities: &'a [FlatVelocity]) -> Self {
        Self { velocities: Some(velocities), ..self }
    }

    /// Adds this to every bone's velocity, in pixels per second.
    pub fn with_velocity(self, velocity: Vec2) -> Self {
        Self { velocity, ..self }
    }

    /// Says that the character is flipped to face the other way, so that its joints bend the other
    /// way too. An angle is still the direction from a bone's joint to its tip.
    pub fn mirrored(self, mirrored: bool) -> Self {
        Self { mirrored, ..self }
    }
}
