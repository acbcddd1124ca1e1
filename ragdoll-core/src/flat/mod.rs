//! Figures for 2D games: the same solver, held in the world's plane Z = 0.
//!
//! Every part's X axis lies along the world's Z, so its hinge turns in the plane. A figure whose X axes
//! point along -Z has been turned over, and is its own mirror image.

mod bones;
mod scenery;
mod space;

pub use bones::FlatBone;
pub use scenery::FlatScenery;
pub use space::FlatSpace;

use crate::desc::{JointKind, RagdollDesc};
use crate::error::{Result, ensure};
use crate::math;
use crate::pose::{self, Frame};
use crate::rig::Model;
use glam::{DVec2, Quat, Vec2, Vec3};

/// Where a 2D bone is, in a [`FlatSpace`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FlatPose {
    /// Of its joint, in pixels.
    pub position: DVec2,
    /// The way that it points, in radians from +X toward +Y.
    pub angle: f32,
}

/// How a 2D bone moves, in a [`FlatSpace`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FlatVelocity {
    /// Of its joint, in pixels per second.
    pub linear: Vec2,
    /// How fast its angle grows, in rad/s.
    pub angular: f32,
}

impl FlatVelocity {
    /// Still.
    pub const ZERO: Self = Self { linear: Vec2::ZERO, angular: 0.0 };
}

/// How a 2D fall begins.
#[derive(Clone, Copy, Debug)]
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
    /// way too. An angle is still the way from a bone's joint to its tip.
    pub fn mirrored(self, mirrored: bool) -> Self {
        Self { mirrored, ..self }
    }
}

/// The rotation of a part that points along `direction` in the plane.
pub(crate) fn pointing(direction: Vec3, mirrored: bool) -> Quat {
    math::from_y_and_x(direction.with_z(0.0), if mirrored { Vec3::NEG_Z } else { Vec3::Z })
}

/// -1 for a part that has been turned over, and otherwise 1.
pub(crate) fn facing(rotation: Quat) -> f32 {
    math::rotate(rotation, Vec3::X).z.signum()
}

/// Turns any pose into the plane, about the root's origin.
pub(crate) fn flatten(model: &Model, parts: &mut [Frame]) {
    let root = parts[model.topology.root];
    let mirrored = facing(root.rotation) < 0.0;
    for part in parts.iter_mut() {
        part.rotation = pointing(math::rotate(part.rotation, Vec3::Y), mirrored);
    }
    pose::join(model, root.position.with_z(0.0), parts);
}

/// Checks that a desc which is otherwise valid lies in the plane, and can move in it.
pub(crate) fn validate(desc: &RagdollDesc) -> Result<()> {
    let faces_z =
        |rotation| math::rotate(math::normalize(rotation), Vec3::X).distance(Vec3::Z) < 1e-3;
    for part in &desc.parts {
        let name = &part.name;
        ensure!(
            faces_z(part.rotation),
            "part `{name}`: in a flat desc, `rotation` must take its X axis to +Z"
        );
        ensure!(
            part.shapes
                .iter()
                .all(|shape| shape.centre().x.abs().max(part.position.z.abs()) < 1e-4),
            "part `{name}`: in a flat desc, its `position` and its shapes' centres must be at Z = 0"
        );
    }
    for joint in &desc.joints {
        ensure!(
            matches!(joint.kind, JointKind::Hinge { .. }) && joint.neutral.is_none_or(faces_z),
            "the joint of part `{}`: in a flat desc, it must be a hinge about +Z",
            desc.parts[joint.child].name
        );
    }
    Ok(())
}
