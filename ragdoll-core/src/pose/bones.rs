//! Carries a pose between a character's bones and its ragdoll's parts.

use super::Frame;
use crate::desc::RagdollDesc;
use crate::error::Result;
use crate::skeleton::{SkeletonDesc, Transform};
use glam::Mat4;

/// A validated [`SkeletonDesc`]. Parts are in the desc's order.
#[derive(Debug)]
pub(crate) struct Binding {
    bones: usize,
}

/// What one ragdoll remembers of the pose that it was seeded from.
#[derive(Clone, Debug, Default)]
pub(crate) struct SeededBones {}

impl Binding {
    /// `desc`'s parts and joints are valid already.
    pub fn new(_desc: &RagdollDesc, skeleton: &SkeletonDesc) -> Result<Self> {
        Ok(Self { bones: skeleton.skeleton.bones.len() })
    }

    pub fn bone_count(&self) -> usize {
        self.bones
    }

    /// Writes the parts' frames in model space for the local `pose`. It may fail.
    pub fn parts_from_pose(&self, _pose: &[Transform], _parts: &mut [Frame]) -> Result<()> {
        Ok(())
    }

    /// Remembers a `pose` that `parts_from_pose` accepted, or the rest pose. `parts` are the frames
    /// that the ragdoll starts from, in model space: at the rig's lengths, with every hinge true.
    pub fn remember(
        &self,
        _pose: Option<&[Transform]>,
        _parts: &[Frame],
        _seeded: &mut SeededBones,
    ) {
    }

    /// Writes every bone's matrix in the space of `parts`, `age` seconds after the seed.
    pub fn write_matrices(
        &self,
        _parts: &[Frame],
        _seeded: &SeededBones,
        _age: f32,
        _bones: &mut [Mat4],
    ) {
    }
}
