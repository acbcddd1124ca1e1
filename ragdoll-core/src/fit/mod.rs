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
use crate::space::Space;
use glam::Vec3;

/// Makes a [`RagdollDesc`] for a character.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Fit<'a> {
    skeleton: &'a Skeleton,
    skin: &'a [SkinVertex],
    mass: Option<f32>,
    scale: f32,
    bone_map: &'a [(&'a str, &'a str)],
    kind: Option<BodyKind>,
    space: Space,
    /// The host's up axis, for a body whose shape does not show its own.
    up: Vec3,
}

impl<'a> Fit<'a> {
    /// For this skeleton, which may stand along any axis and face any way.
    pub fn new(skeleton: &'a Skeleton) -> Self {
        let (kind, space) = Default::default();
        Self {
            skeleton,
            skin: &[],
            mass: None,
            scale: 1.0,
            bone_map: &[],
            kind,
            space,
            up: Vec3::Y,
        }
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

    /// Sets the world's units per skeleton unit, 1 by default: 0.01 for a skeleton in centimetres
    /// and a world in metres. Poses are still given in the skeleton's units, and the bones' world
    /// matrices include this scale.
    pub fn with_scale(self, scale: f32) -> Self {
        Self { scale, ..self }
    }

    /// Insists on one kind of body. A skeleton that is not one is refused, with the roles that no
    /// bone fits.
    pub fn with_kind(self, kind: BodyKind) -> Self {
        Self { kind: Some(kind), ..self }
    }

    /// Says that the skeleton and the skin are in a host's convention. The fit's own scale
    /// multiplies its unit. Ragdolls of the rig are then seeded and read in that convention too.
    pub fn with_space(self, space: Space) -> Self {
        Self { space, ..self }
    }

    /// Finds what kind of body the skeleton is, and fits that. One that is neither a humanoid nor a
    /// quadruped is a creature. The desc's `skeleton` holds the kind, the roles and any warnings.
    pub fn desc(&self) -> Result<RagdollDesc> {
        if self.space == Space::default() { self.build() } else { self.build_converted() }
    }

    /// For a skeleton in the library's convention.
    fn build(&self) -> Result<RagdollDesc> {
        let (hierarchy, pose) = self.validate()?;
        let found = find::find(self, &hierarchy, &pose, self.kind)?;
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
