//! A character's bones, as the host has them.

mod affine;
mod blend;
mod dangle;
mod desc;
mod hierarchy;
mod portion;

pub(crate) use affine::Affine;
pub use blend::{blend_bones, blend_poses};
pub use dangle::{Dangle, DangleKind};
pub use desc::{BodyKind, Ride, Role, SkeletonDesc};
pub(crate) use hierarchy::Hierarchy;
pub(crate) use portion::Portion;

use glam::{Quat, Vec3};

/// A bone's pose: scaled, then rotated, then moved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// Where its origin is, in the skeleton's units.
    pub translation: Vec3,
    /// How it is turned.
    pub rotation: Quat,
    /// The scale along the bone's own axes.
    pub scale: Vec3,
}

impl Transform {
    /// Changes nothing.
    pub const IDENTITY: Self =
        Self { translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// One bone of a [`Skeleton`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bone {
    /// May be empty.
    pub name: String,
    /// Index into the skeleton's bones.
    pub parent: Option<usize>,
    /// Its rest pose, local to its parent.
    pub rest: Transform,
}

impl Bone {
    /// A bone from its fields.
    pub fn new(name: impl Into<String>, parent: Option<usize>, rest: Transform) -> Self {
        Self { name: name.into(), parent, rest }
    }
}

/// A character's bones, in any order.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Skeleton {
    /// Poses are given and read in this order.
    pub bones: Vec<Bone>,
}

impl Skeleton {
    /// A skeleton of these bones.
    pub fn new(bones: Vec<Bone>) -> Self {
        Self { bones }
    }

    /// The index of the first bone with exactly this name.
    pub fn find_bone(&self, name: &str) -> Option<usize> {
        self.bones.iter().position(|bone| bone.name == name)
    }

    /// Every bone's local transform at rest.
    pub fn rest_pose(&self) -> Vec<Transform> {
        self.bones.iter().map(|bone| bone.rest).collect()
    }

    /// How a message refers to a bone.
    pub(crate) fn label(&self, bone: usize) -> String {
        match self.bones[bone].name.as_str() {
            "" => format!("bone {bone}"),
            name => format!("bone `{name}`"),
        }
    }
}
