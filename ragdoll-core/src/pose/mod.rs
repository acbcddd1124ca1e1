//! From a ragdoll's state to what a game draws.

mod bones;

pub(crate) use bones::{Binding, SeededBones};

use glam::{Quat, Vec3};

/// Where a part is and how it is turned.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Frame {
    pub position: Vec3,
    pub rotation: Quat,
}
