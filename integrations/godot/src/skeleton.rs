//! A `Skeleton3D`, as the library sees it.
//!
//! The library places a character by a position, a rotation and a uniform scale. So the skeleton
//! gets an extra last bone as its only root, which holds the rest of the node's transform: a tilt,
//! a reflection or a non-uniform scale.

use crate::convert::{to_transform, transform};
use godot::prelude::*;
use ragdoll_core::Transform;
use ragdoll_core::glam::{DVec3, Quat, Vec3};

/// A skeleton node's transform, split into the character's placement and the extra `root` bone.
#[derive(Clone, Copy)]
pub struct Entity {
    pub position: DVec3,
    pub rotation: Quat,
    pub scale: f32,
    pub root: Transform,
}

impl Entity {
    /// `tilt` rotates the skeleton's local up axis to +Y.
    pub fn new(place: Transform3D, tilt: Quat) -> Self {
        let Transform { translation, rotation, scale: stretch } = transform(place);
        let scale = stretch.abs().element_sum() / 3.0;
        Self {
            position: translation.as_dvec3(),
            rotation: rotation * tilt.inverse(),
            scale,
            root: Transform { translation: Vec3::ZERO, rotation: tilt, scale: stretch / scale },
        }
    }

    /// The node's transform, if it is moved to this `position` and `rotation`.
    pub fn moved(&self, position: DVec3, rotation: Quat) -> Transform3D {
        let (rotation, scale) = (rotation * self.root.rotation, self.root.scale * self.scale);
        to_transform(Transform { translation: position.as_vec3(), rotation, scale })
    }
}

/// Reads and writes a skeleton's pose.
pub struct Poser {
    pub node: Gd<Node3D>,
    get: StringName,
    set: StringName,
}

impl Poser {
    pub fn new(node: Gd<Node3D>) -> Self {
        Self { node, get: "get_bone_pose".into(), set: "set_bone_pose".into() }
    }

    /// Fills all of `pose` but its last bone, the extra root.
    pub fn read(&mut self, pose: &mut [Transform]) {
        for (bone, own) in (0_i32..).zip(pose.split_last_mut().into_iter().flat_map(|it| it.1)) {
            *own = transform(self.node.call(&self.get, &[bone.to_variant()]).to());
        }
    }

    pub fn write(&mut self, pose: &[Transform]) {
        for (bone, &own) in (0_i32..).zip(pose.split_last().into_iter().flat_map(|it| it.1)) {
            self.node.call(&self.set, &[bone.to_variant(), to_transform(own).to_variant()]);
        }
    }
}
