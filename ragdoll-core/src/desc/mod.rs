//! A ragdoll as plain, editable data. [`Rig::new`](crate::Rig::new) validates it.

mod bones;
pub(crate) mod humanoid;
mod joint;
mod person;
pub(crate) mod quadruped;
mod resize;
mod shape;
mod text;
mod tune;

pub use joint::{AngleRange, JointDesc, JointKind};
pub use shape::Shape;

use crate::frame::Frame;
use crate::skeleton::SkeletonDesc;
use glam::{Quat, Vec3};

/// Parts, and the joints that connect them into one tree.
///
/// *Model space* is that of the figure at rest, in metres: Y is up, it faces +Z, and its left is
/// +X.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RagdollDesc {
    /// The rigid pieces, in any order. Matrices are read in this order.
    pub parts: Vec<PartDesc>,
    /// One joint for every part but the root.
    pub joints: Vec<JointDesc>,
    /// Friction coefficient. It combines with the scenery's by their geometric mean.
    pub friction: f32,
    /// Share of the closing speed that a bounce gives back, 0 to 1. The larger of this and the
    /// scenery's applies.
    pub restitution: f32,
    /// Whether the parts collide with each other. If false, they pass through each other whatever
    /// [`Options::self_collision`](crate::Options::self_collision) says.
    pub self_collision: bool,
    /// Whether the figure is held in the world's plane Z = 0, for a 2D game. Every joint must then
    /// be a hinge, and every part's X axis must lie along Z.
    pub flat: bool,
    /// The character's bones and the parts that they ride, if it has any.
    pub skeleton: Option<SkeletonDesc>,
}

impl Default for RagdollDesc {
    /// No parts yet; friction 0.6, restitution 0.1, self-collision, and not flat.
    fn default() -> Self {
        Self {
            parts: vec![],
            joints: vec![],
            friction: 0.6,
            restitution: 0.1,
            self_collision: true,
            flat: false,
            skeleton: None,
        }
    }
}

impl RagdollDesc {
    /// The index of the part with this name.
    pub fn find_part(&self, name: &str) -> Option<usize> {
        self.parts.iter().position(|part| part.name == name)
    }

    /// The joint with this name, to change.
    pub fn joint_mut(&mut self, name: &str) -> Option<&mut JointDesc> {
        self.joints.iter_mut().find(|joint| joint.name == name)
    }
}

/// One rigid piece of a figure.
///
/// Its frame has its origin at the joint to its parent (the root's is at its middle), +Y toward its
/// far end, and +X along the axis of its hinge if it has one.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PartDesc {
    /// Unique within the desc, and not empty.
    pub name: String,
    /// In kilograms.
    pub mass: f32,
    /// The origin of its frame at rest, in model space, in metres.
    pub position: Vec3,
    /// The rotation of its frame at rest, in model space.
    pub rotation: Quat,
    /// What collides, in the part's frame, the main shape first. At least one.
    pub shapes: Vec<Shape>,
}

impl PartDesc {
    /// A part with one shape. Its `mass` is in kilograms, and its `position` in metres.
    pub fn new(
        name: impl Into<String>,
        mass: f32,
        position: Vec3,
        rotation: Quat,
        shape: Shape,
    ) -> Self {
        Self { name: name.into(), mass, position, rotation, shapes: vec![shape] }
    }

    pub(crate) fn frame(&self) -> Frame {
        Frame { position: self.position, rotation: self.rotation }
    }
}
