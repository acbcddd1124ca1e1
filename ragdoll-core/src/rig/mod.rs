//! A validated desc, laid out for the solver and shared by every ragdoll made from it.

mod build;
mod capsules;
mod inertia;
mod layout;
mod model;
mod ordering;
mod points;
mod validate;

pub(crate) use capsules::BOX_ROUNDING;
pub(crate) use layout::{
    Capsule, Connection, EdgeWeights, Extent, Grip, Inertia, Joint, Press, Report, Stretch,
};
pub(crate) use model::Model;

use crate::desc::{RagdollDesc, Shape};
use crate::error::Result;
use crate::math;
use crate::pose::{Binding, Sprawls};
use crate::save::Fingerprints;
use glam::{Quat, Vec3};
use std::sync::{Arc, OnceLock};
use validate::Tree;

/// An immutable figure. Cloning it is cheap, and any number of ragdolls and threads can share it.
#[derive(Clone, Debug)]
pub struct Rig(pub(crate) Arc<RigData>);

#[derive(Debug)]
pub(crate) struct RigData {
    pub desc: RagdollDesc,
    pub tree: Tree,
    pub model: Model,
    pub binding: Option<Binding>,
    /// Worked out the first time that a set may have to lay one of its ragdolls down.
    pub sprawls: OnceLock<Sprawls>,
    pub fingerprints: OnceLock<Fingerprints>,
}

impl Rig {
    /// Validates `desc`. An error names the part, joint or bone at fault.
    pub fn new(desc: &RagdollDesc) -> Result<Self> {
        let tree = validate::validate(desc)?;
        let desc = &with_unit_rotations(desc.clone());
        let binding =
            desc.skeleton.as_ref().map(|skeleton| Binding::new(desc, skeleton)).transpose()?;
        Ok(Self(Arc::new(RigData {
            desc: desc.clone(),
            model: Model::new(desc, &tree),
            tree,
            binding,
            sprawls: OnceLock::new(),
            fingerprints: OnceLock::new(),
        })))
    }

    /// The same figure at `factor` times the size and with the same mass, for a character that is scaled in
    /// the game. Ragdolls of the two are solved together, as if they shared a rig.
    pub fn scaled(&self, factor: f32) -> Result<Self> {
        let mut desc = self.0.desc.clone();
        desc.scale(factor)?;
        Self::new(&desc)
    }

    /// Its heaviest part, and of equals the root or else the first.
    pub(crate) fn torso(&self) -> usize {
        let parts = &self.0.desc.parts;
        (0..parts.len()).fold(self.0.model.topology.root, |a, b| {
            if parts[b].mass > parts[a].mass { b } else { a }
        })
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

    /// A part and all that hang from it, as bits. Zero if there is no such part.
    pub fn branch(&self, part: usize) -> u64 {
        let own = if part < self.part_count() { 1 << part } else { 0 };
        let joints = self.0.model.topology.joints.iter();
        joints.fold(own, |bits, joint| bits | (bits >> joint.parent & 1) << joint.child)
    }

    /// A part's centre of mass in its own frame, in metres. `None` if there is no such part.
    pub fn centre_of_mass(&self, part: usize) -> Option<Vec3> {
        self.0.model.centres.get(part).copied()
    }
}

fn with_unit_rotations(mut desc: RagdollDesc) -> RagdollDesc {
    // One that is at unit length already is left as it is, so that a rig's desc builds the same rig.
    let mend = |rotation: &mut Quat| {
        if (math::dot(*rotation, *rotation) - 1.0).abs() > 1e-6 {
            *rotation = math::normalize(*rotation);
        }
    };
    for part in &mut desc.parts {
        mend(&mut part.rotation);
        for shape in &mut part.shapes {
            if let Shape::Box { rotation, .. } = shape {
                mend(rotation);
            }
        }
    }
    desc.joints.iter_mut().filter_map(|joint| joint.neutral.as_mut()).for_each(mend);
    desc
}
