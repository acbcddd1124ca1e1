//! What a fit is given: a skeleton, its skin, and the user's choices.

use super::skin::{self, SkinVertex};
use crate::error::{Result, ensure};
use crate::limits::MAX_BONE_SCALE;
use crate::skeleton::{BodyKind, Hierarchy, Skeleton, Transform};
use crate::space::Space;
use glam::Vec3;

/// Makes a [`RagdollDesc`](crate::RagdollDesc) for a character.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Fit<'a> {
    pub(super) skeleton: &'a Skeleton,
    pub(super) skin: &'a [SkinVertex],
    pub(super) accessories: &'a [SkinVertex],
    pub(super) left_alone: &'a [&'a str],
    pub(super) mass: Option<f32>,
    pub(super) scale: f32,
    pub(super) bone_map: &'a [(&'a str, &'a str)],
    pub(super) kind: Option<BodyKind>,
    pub(super) space: Space,
    /// The host's up axis, for a body whose shape does not show which way is up.
    pub(super) up: Vec3,
}

impl<'a> Fit<'a> {
    /// Starts a fit of this skeleton, which may stand along any axis and face any way.
    pub fn new(skeleton: &'a Skeleton) -> Self {
        let (kind, space) = Default::default();
        Self {
            skeleton,
            skin: &[],
            accessories: &[],
            left_alone: &[],
            mass: None,
            scale: 1.0,
            bone_map: &[],
            kind,
            space,
            up: Vec3::Y,
        }
    }

    /// Fits the shapes to these vertices. Without any, the shapes come from human proportions.
    pub fn with_skin(self, skin: &'a [SkinVertex]) -> Self {
        Self { skin, ..self }
    }

    /// Adds the vertices of worn or held things that are separate meshes, each weighted to the bone
    /// that it is attached to. They are kept out of the scenery. Only close-fitting ones, such as
    /// armour, add to a part's shapes.
    pub fn with_accessories(self, accessories: &'a [SkinVertex]) -> Self {
        Self { accessories, ..self }
    }

    /// Names bones that, with their descendants, get no [`Dangle`](crate::Dangle): hair that the
    /// game's own springs move, for example. `#N` is the bone with index N.
    pub fn leaving_alone(self, left_alone: &'a [&'a str]) -> Self {
        Self { left_alone, ..self }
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

    /// Requires one kind of body. A skeleton of another kind is refused, and the error lists the
    /// roles that no bone fits.
    pub fn with_kind(self, kind: BodyKind) -> Self {
        Self { kind: Some(kind), ..self }
    }

    /// Declares that the skeleton and the skin are in a host's coordinate convention. The fit's
    /// scale multiplies the convention's unit. Ragdolls of the rig are then seeded and read in that
    /// convention too.
    pub fn with_space(self, space: Space) -> Self {
        Self { space, ..self }
    }

    /// The bones that move accessories, and neither skin nor other bones.
    pub(super) fn accessory_bones(&self, hierarchy: &Hierarchy) -> Vec<usize> {
        let mut own = vec![false; hierarchy.len()];
        self.accessories.iter().filter_map(SkinVertex::main_bone).for_each(|bone| own[bone] = true);
        let parents = (0..hierarchy.len()).filter_map(|bone| hierarchy.parent(bone));
        self.skin
            .iter()
            .filter_map(SkinVertex::main_bone)
            .chain(parents)
            .for_each(|bone| own[bone] = false);
        (0..own.len()).filter(|&bone| own[bone]).collect()
    }

    /// Whether the bone map gives this role.
    pub(super) fn maps(&self, role: &str) -> bool {
        self.bone_map.iter().any(|entry| entry.0 == role)
    }

    pub(super) fn validate(&self) -> Result<(Hierarchy, Vec<Transform>)> {
        let (scale, least) = (self.scale, 1.0 / MAX_BONE_SCALE);
        ensure!(
            (least..=MAX_BONE_SCALE).contains(&scale),
            "`scale` is {scale}; it must be from {least:e} to {MAX_BONE_SCALE:e} metres per unit"
        );
        let hierarchy = Hierarchy::new(self.skeleton)?;
        let pose = self.skeleton.rest_pose();
        hierarchy.check_pose(&pose, scale)?;
        skin::validate("skin", self.skin, hierarchy.len(), scale)?;
        skin::validate("accessory", self.accessories, hierarchy.len(), scale)?;
        Ok((hierarchy, pose))
    }
}
