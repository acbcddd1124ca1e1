//! A validated desc, laid out for the solver and shared by every ragdoll made from it.

mod anatomy;
mod build;
mod capsules;
mod fingerprint;
mod inertia;
mod joining;
mod joints;
mod layout;
mod model;
mod parts;
mod physique;
mod plane;
mod points;
mod portion;
mod scaled;
mod severed;
mod validate;

pub(crate) use capsules::BOX_ROUNDING;
pub(crate) use joining::{join, make_true, turn_about};
pub(crate) use layout::{
    Capsule, Carry, Connection, Extent, GapForce, Joint, JointTorques, Patch, Report, Residual,
    Stretch, Topology,
};
pub(crate) use model::Model;
pub use parts::Parts;
pub(crate) use physique::{Limb, MOST_LEGS, Physique};
pub(crate) use plane::{facing, flatten, pointing};
pub(crate) use scaled::ScaledRig;

use crate::desc::{RagdollDesc, Shape};
use crate::error::{Result, ensure};
use crate::math;
use crate::net::Limbs;
use crate::pose::{Binding, Sprawls};
use crate::skeleton::Portion;
use crate::space::Convention;
use fingerprint::Fingerprints;
use glam::{Quat, Vec3};
use severed::Severed;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, Mutex, OnceLock};
use validate::Tree;

/// An immutable figure. Cloning it is cheap, and any number of ragdolls and threads can share it.
#[derive(Clone)]
pub struct Rig(pub(crate) Arc<RigData>);

pub(crate) struct RigData {
    pub desc: RagdollDesc,
    pub tree: Tree,
    pub model: Model,
    pub binding: Option<Binding>,
    /// The skeleton's units and axes, or the default if there is no skeleton.
    pub convention: Convention,
    /// Computed when a set first may have to lay down a ragdoll of this rig.
    pub sprawls: OnceLock<Sprawls>,
    pub fingerprints: OnceLock<Fingerprints>,
    /// Computed for the first network update.
    limbs: OnceLock<Limbs>,
    /// A cache of the rigs built for severed portions.
    severed: Mutex<BTreeMap<Portion, Arc<Severed>>>,
}

impl Rig {
    /// Validates `desc`. An error names the part, joint or bone at fault.
    pub fn new(desc: &RagdollDesc) -> Result<Self> {
        let tree = validate::validate(desc)?;
        let desc = &with_unit_rotations(desc.clone());
        let binding = desc
            .skeleton
            .as_ref()
            .map(|skeleton| Binding::new(desc, skeleton, tree.order[0]))
            .transpose()?;
        let space = desc.skeleton.as_ref().map(|skeleton| skeleton.space).unwrap_or_default();
        Ok(Self(Arc::new(RigData {
            convention: Convention::new(space),
            desc: desc.clone(),
            model: Model::new(desc, &tree),
            tree,
            binding,
            sprawls: OnceLock::new(),
            fingerprints: OnceLock::new(),
            limbs: OnceLock::new(),
            severed: Mutex::default(),
        })))
    }

    /// The same figure at `factor` times the size and with the same mass, with a desc of that size.
    /// To scale one ragdoll, a [seed](crate::Seed::with_scale) is enough.
    pub fn scaled(&self, factor: f32) -> Result<Self> {
        let mut desc = self.0.desc.clone();
        desc.scale(factor)?;
        Self::new(&desc)
    }

    pub(crate) fn fingerprints(&self) -> Fingerprints {
        *self.0.fingerprints.get_or_init(|| Fingerprints::new(&self.0.desc, &self.0.model))
    }

    pub(crate) fn limbs(&self) -> &Limbs {
        self.0.limbs.get_or_init(|| Limbs::new(&self.0.desc))
    }

    pub(crate) fn check_part(&self, part: usize) -> Result<()> {
        let count = self.part_count();
        ensure!(part < count, "`part` is {part}, but the rig has {count} parts");
        Ok(())
    }

    /// The desc that the rig was made from.
    pub fn desc(&self) -> &RagdollDesc {
        &self.0.desc
    }

    /// How many matrices [`RagdollSet::read_matrices`](crate::RagdollSet::read_matrices) writes.
    pub fn part_count(&self) -> usize {
        self.0.desc.parts.len()
    }

    /// How many matrices [`RagdollSet::read_bones`](crate::RagdollSet::read_bones) writes.
    pub fn bone_count(&self) -> usize {
        self.0.binding.as_ref().map_or(0, Binding::bone_count)
    }

    /// The part that `part` hangs from. `None` for the root, or if there is no such part.
    pub fn parent(&self, part: usize) -> Option<usize> {
        Some(self.0.desc.joints[(*self.0.tree.joint_of.get(part)?)?].parent)
    }

    /// The index of the part with this name.
    pub fn find_part(&self, name: &str) -> Option<usize> {
        self.0.desc.find_part(name)
    }

    /// The index of the joint with this name.
    pub fn find_joint(&self, name: &str) -> Option<usize> {
        self.0.desc.joints.iter().position(|joint| joint.name == name)
    }

    /// The part that moves a bone, to turn a hit on a bone's hitbox into an impulse. `None` if
    /// there is no such bone.
    pub fn part_of_bone(&self, bone: usize) -> Option<usize> {
        let skeleton = self.0.desc.skeleton.as_ref().filter(|_| bone < self.bone_count())?;
        skeleton.part_of(bone).or(Some(self.0.model.topology.root))
    }

    /// A part and all its descendants. Empty if there is no such part.
    pub fn branch(&self, part: usize) -> Parts {
        let own = if part < self.part_count() { 1 << part } else { 0 };
        let joints = self.0.model.topology.joints.iter();
        Parts::from_bits(
            joints.fold(own, |bits, joint| bits | (bits >> joint.parent & 1) << joint.child),
        )
    }

    /// A part's centre of mass in its own frame, in metres. `None` if there is no such part.
    pub fn centre_of_mass(&self, part: usize) -> Option<Vec3> {
        (part < self.part_count()).then(|| self.0.model.centre(part))
    }
}

impl fmt::Debug for Rig {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut rig = f.debug_struct("Rig");
        rig.field("parts", &self.part_count())
            .field("bones", &self.bone_count())
            .finish_non_exhaustive()
    }
}

fn with_unit_rotations(mut desc: RagdollDesc) -> RagdollDesc {
    // A unit rotation keeps its bits, so that a rig's desc rebuilds the same rig.
    let normalize = |rotation: &mut Quat| {
        if (math::dot(*rotation, *rotation) - 1.0).abs() > 1e-6 {
            *rotation = math::normalize(*rotation);
        }
    };
    for part in &mut desc.parts {
        normalize(&mut part.rotation);
        for shape in &mut part.shapes {
            if let Shape::Box { rotation, .. } = shape {
                normalize(rotation);
            }
        }
    }
    desc.joints.iter_mut().filter_map(|joint| joint.neutral.as_mut()).for_each(normalize);
    desc
}
