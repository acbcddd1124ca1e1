//! A validated desc, laid out for the solver and shared by every ragdoll made from it.

mod validate;

use crate::desc::RagdollDesc;
use crate::error::Result;
use crate::pose::Binding;
use glam::Vec3;
use std::sync::Arc;
use validate::Tree;

/// An immutable figure. Cloning it is cheap, and any number of ragdolls and threads can share it.
#[derive(Clone, Debug)]
pub struct Rig(pub(crate) Arc<RigData>);

#[derive(Debug)]
pub(crate) struct RigData {
    pub desc: RagdollDesc,
    pub tree: Tree,
    pub binding: Option<Binding>,
}

impl Rig {
    /// Validates `desc`. An error names the part, joint or bone at fault.
    pub fn new(desc: &RagdollDesc) -> Result<Self> {
        let tree = validate::validate(desc)?;
        let binding =
            desc.skeleton.as_ref().map(|skeleton| Binding::new(desc, skeleton)).transpose()?;
        Ok(Self(Arc::new(RigData { desc: desc.clone(), tree, binding })))
    }

    /// What it was made from.
    pub fn desc(&self) -> &RagdollDesc {
        &self.0.desc
    }

    /// How many matrices [`Ragdolls::read_matrices`](crate::Ragdolls::read_matrices) writes.
    pub fn part_count(&self) -> usize {
        self.0.desc.parts.len()
    }

    /// How many matrices [`Ragdolls::read_bones`](crate::Ragdolls::read_bones) writes.
    pub fn bone_count(&self) -> usize {
        self.0.binding.as_ref().map_or(0, Binding::bone_count)
    }

    /// The part that `part` hangs from. `None` for the root, or if there is no such part.
    pub fn parent(&self, part: usize) -> Option<usize> {
        Some(self.0.desc.joints[(*self.0.tree.joint_of.get(part)?)?].parent)
    }

    /// A part's centre of mass in its own frame, in metres. `None` if there is no such part.
    pub fn centre_of_mass(&self, part: usize) -> Option<Vec3> {
        Some(self.0.desc.parts.get(part)?.shapes[0].centre())
    }
}
