//! From a character's skeleton, and its skin if there is one, to a [`RagdollDesc`].
//!
//! `find` tells which bone is what, and a builder makes the parts. `wrap` fits their capsules to the
//! `skin`.

mod creature;
mod find;
mod flesh;
mod humanoid;
mod pad;
mod quadruped;
mod skin;
mod space;
mod wrap;

pub use skin::SkinVertex;

use crate::desc::RagdollDesc;
use crate::error::{Result, ensure};
use crate::limits::MAX_BONE_SCALE;
use crate::skeleton::{Affine, BodyKind, Hierarchy, Skeleton, Transform};
use glam::Vec3;

/// Makes a [`RagdollDesc`] for a character.
#[derive(Clone, Copy, Debug)]
pub struct Fit<'a> {
    skeleton: &'a Skeleton,
    skin: &'a [SkinVertex],
    mass: Option<f32>,
    scale: f32,
    bone_map: &'a [(&'a str, &'a str)],
    /// The host's up axis, for a body whose shape does not show its own.
    up: Vec3,
}

impl<'a> Fit<'a> {
    /// For this skeleton, which may stand along any axis and face any way.
    pub fn new(skeleton: &'a Skeleton) -> Self {
        Self { skeleton, skin: &[], mass: None, scale: 1.0, bone_map: &[], up: Vec3::Y }
    }

    /// Fits the shapes to these vertices. Without any, they come from human proportions.
    pub fn with_skin(self, skin: &'a [SkinVertex]) -> Self {
        Self { skin, ..self }
    }

    /// Overrides roles. Each entry is a role, such as `forearm_l`, and a bone's name, or `#N` for
    /// the bone with index N. The other roles are still found.
    pub fn with_bone_map(self, bone_map: &'a [(&'a str, &'a str)]) -> Self {
        Self { bone_map, ..self }
    }

    /// Sets the total mass, in kilograms. A humanoid's default is 70, and a quadruped's 500.
    pub fn with_mass(self, mass: f32) -> Self {
        Self { mass: Some(mass), ..self }
    }

    /// Sets the metres per skeleton unit, 1 by default. Poses are still given in the skeleton's
    /// units; the bones' world matrices are in metres, and include this scale.
    pub fn with_scale(self, scale: f32) -> Self {
        Self { scale, ..self }
    }

    /// Finds what kind of body the skeleton is, and fits that. One that is neither a humanoid nor a
    /// quadruped is a creature. The desc's `skeleton` holds the kind, the roles and any warnings.
    pub fn desc(&self) -> Result<RagdollDesc> {
        self.build(None)
    }

    /// Fits the parts and joints of [`RagdollDesc::mannequin`], or fails with the roles that no
    /// bone fits.
    pub fn humanoid(&self) -> Result<RagdollDesc> {
        self.build(Some(BodyKind::Humanoid))
    }

    /// Fits a body on four legs, or fails with the roles that no bone fits.
    pub fn quadruped(&self) -> Result<RagdollDesc> {
        self.build(Some(BodyKind::Quadruped))
    }

    /// Fits parts to any tree of bones.
    pub fn creature(&self) -> Result<RagdollDesc> {
        self.build(Some(BodyKind::Creature))
    }

    fn build(&self, kind: Option<BodyKind>) -> Result<RagdollDesc> {
        let (hierarchy, pose) = self.validate()?;
        let found = find::find(self, &hierarchy, &pose, kind)?;
        let build = match found.kind {
            BodyKind::Humanoid => humanoid::build,
            BodyKind::Quadruped => quadruped::build,
            BodyKind::Creature => creature::build,
        };
        let mut desc = build(self, &hierarchy, &pose, &found, found.warnings.clone())?;
        if let Some(mass) = self.mass {
            desc.set_mass(mass)?;
        }
        Ok(desc)
    }

    /// Whether the bone map gives this role.
    fn maps(&self, role: &str) -> bool {
        self.bone_map.iter().any(|entry| entry.0 == role)
    }

    fn validate(&self) -> Result<(Hierarchy, Vec<Transform>)> {
        let (scale, least) = (self.scale, 1.0 / MAX_BONE_SCALE);
        ensure!(
            (least..=MAX_BONE_SCALE).contains(&scale),
            "`scale` is {scale}; it must be from {least:e} to {MAX_BONE_SCALE:e} metres per unit"
        );
        let hierarchy = Hierarchy::new(self.skeleton)?;
        let pose = self.skeleton.rest_pose();
        hierarchy.check_pose(&pose, scale)?;
        skin::validate(self.skin, hierarchy.len(), scale)?;
        Ok((hierarchy, pose))
    }
}

impl RagdollDesc {
    /// A 70 kg humanoid for a skeleton in metres, with shapes from human proportions. [`Fit`] has
    /// the other choices.
    pub fn humanoid(skeleton: &Skeleton) -> Result<Self> {
        Fit::new(skeleton).humanoid()
    }

    /// A 500 kg quadruped for a skeleton in metres.
    pub fn quadruped(skeleton: &Skeleton) -> Result<Self> {
        Fit::new(skeleton).quadruped()
    }

    /// A creature for any skeleton in metres.
    pub fn creature(skeleton: &Skeleton) -> Result<Self> {
        Fit::new(skeleton).creature()
    }

    /// Whichever kind of body a skeleton in metres is. See [`Fit::desc`].
    pub fn fit(skeleton: &Skeleton) -> Result<Self> {
        Fit::new(skeleton).desc()
    }
}

/// Every bone's origin, in the space that `outer` leads to.
fn origins(hierarchy: &Hierarchy, pose: &[Transform], outer: Transform) -> Vec<Vec3> {
    let mut placed: Vec<Affine> = vec![];
    hierarchy.place_all(pose, outer.into(), &mut placed);
    placed.iter().map(|bone| bone.origin).collect()
}
