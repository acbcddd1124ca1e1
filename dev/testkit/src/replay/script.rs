//! The games, and the clock of each.

use glam::{DVec3, dvec3};
use ragdoll_core::STEP;

/// A game to play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Script {
    /// Every character on rough ground, hit, pinned, moved, destroyed and replaced, at uneven frames.
    Street,
    /// Bodies on a truck and a turntable, and in the way of a car.
    Traffic,
    /// A heap on the ground and one on the truck, which bodies are added to and pulled out of.
    Piles,
    /// Followers under a cap, with a viewer that turns its head, at 144 frames a second.
    Crowd,
    /// A host that can only cast rays.
    Rays,
    /// 2D figures, at 30 frames a second.
    Flat,
    /// Bodies that are animated, toned, braced, balancing, rising, dragged, towed, joined and afloat, at uneven frames.
    Living,
    /// Bodies that push a door, a crate, a cart and a sprung platform, and that a walker nudges, at uneven frames.
    Props,
}

impl Script {
    /// Every one.
    pub const ALL: [Self; 8] = [
        Self::Street,
        Self::Traffic,
        Self::Piles,
        Self::Crowd,
        Self::Rays,
        Self::Flat,
        Self::Living,
        Self::Props,
    ];

    /// When a frame starts, in seconds.
    pub(crate) fn time(self, frame: u32) -> f64 {
        let even = f64::from(frame) * STEP;
        match self {
            Self::Street | Self::Traffic | Self::Living | Self::Props => {
                even + [0.0, 0.007, -0.004][frame as usize % 3]
            }
            Self::Crowd => f64::from(frame) / 144.0,
            Self::Flat => 2.0 * even,
            Self::Piles | Self::Rays => even,
        }
    }

    /// The frame on which the origin is shifted, and by how much.
    pub(crate) fn shift(self) -> Option<(u32, DVec3)> {
        matches!(self, Self::Street | Self::Traffic | Self::Living | Self::Props)
            .then_some((250, dvec3(1000.1, -3.3, 70.7)))
    }
}
