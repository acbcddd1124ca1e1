//! From a ragdoll's state to what a game draws.

mod bones;
mod parts;
mod sprawl;

pub use bones::BoneSpace;
pub(crate) use bones::{Binding, SeededBones};
pub(crate) use parts::{Frame, bounds, join, make_true, with_frames};
pub(crate) use sprawl::{Sprawl, Sprawls};
