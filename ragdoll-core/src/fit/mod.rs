//! From a character's skeleton, and its skin if there is one, to a [`RagdollDesc`].
//!
//! A fit runs in stages, a file each: `names` finds the `roles`; `stance` finds which way the body
//! stands and faces; `frames` places the parts; `rides` ties the bones to them; `shapes` gives them
//! capsules, which `wrap` fits to the `skin`.

mod frames;
mod names;
mod rides;
mod roles;
mod shapes;
mod skin;
mod stance;
mod wrap;

pub use skin::SkinVertex;

use crate::desc::{RagdollDesc, humanoid};
use crate::error::{Result, ensure};
use crate::limits::MAX_BONE_SCALE;
use crate::skeleton::{Affine, BodyKind, Hierarchy, Skeleton, SkeletonDesc, Transform};
use glam::Vec3;

/// Makes a [`RagdollDesc`] for a character.
#[derive(Clone, Copy, Debug)]
pub struct Fit<'a> {
    skeleton: &'a Skeleton,
    skin: &'a [SkinVertex],
    mass: Option<f32>,
    scale: f32,
}

impl<'a> Fit<'a> {
    /// For this skeleton, which may stand along any axis and face any way.
    pub fn new(skeleton: &'a Skeleton) -> Self {
        Self { skeleton, skin: &[], mass: None, scale: 1.0 }
    }

    /// Fits the shapes to these vertices. Without any, they come from human proportions.
    pub fn with_skin(self, skin: &'a [SkinVertex]) -> Self {
        Self { skin, ..self }
    }

    /// Sets the total mass, in kilograms. A humanoid's default is 70.
    pub fn with_mass(self, mass: f32) -> Self {
        Self { mass: Some(mass), ..self }
    }

    /// Sets the metres per skeleton unit, 1 by default. Poses are still given in the skeleton's
    /// units; the bones' world matrices are in metres, and include this scale.
    pub fn with_scale(self, scale: f32) -> Self {
        Self { scale, ..self }
    }

    /// Fits the parts and joints of [`RagdollDesc::mannequin`] to a skeleton with Unreal's bone
    /// names. The desc's `skeleton` holds the roles that were found, and any warnings.
    pub fn humanoid(&self) -> Result<RagdollDesc> {
        let (hierarchy, pose) = self.validate()?;
        let mut warnings = vec![];
        let found = names::find_humanoid(self.skeleton, &mut warnings);
        let mut roles = roles::Humanoid::new(found, &hierarchy)?;

        let to_metres = Transform { scale: Vec3::splat(self.scale), ..Transform::IDENTITY };
        for role in roles.list() {
            hierarchy.place_solid(&pose, to_metres.into(), role.bone)?;
        }
        let joints = origins(&hierarchy, &pose, to_metres);
        roles.check_lengths(self.skeleton, &joints)?;
        let placement = stance::find(self, &hierarchy, &joints, &mut roles, &mut warnings);
        let joints = origins(&hierarchy, &pose, placement);

        let frames = frames::humanoid(&roles, &joints);
        let rides = rides::humanoid(&hierarchy, &roles, &joints);
        let clouds = skin::Clouds::new(self.skin, placement.into(), &hierarchy, &rides, &roles);
        let shapes = shapes::humanoid(&roles, &joints, &frames, &clouds);
        let mut desc = humanoid::assemble(&frames, shapes.capsules);
        if !self.skin.is_empty() {
            warnings.extend(shapes.bare.iter().map(|&part| {
                let name = &desc.parts[part].name;
                format!("too little skin moves with `{name}`, so its shape is from proportions")
            }));
        }
        warnings.extend(stance::doubt_size(roles.height(&joints)));

        desc.skeleton = Some(SkeletonDesc {
            placement,
            kind: Some(BodyKind::Humanoid),
            roles: roles.list(),
            warnings,
            ..SkeletonDesc::new(self.skeleton.clone(), rides)
        });
        if let Some(mass) = self.mass {
            desc.set_mass(mass)?;
        }
        Ok(desc)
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
}

/// Every bone's origin, in the space that `outer` leads to.
fn origins(hierarchy: &Hierarchy, pose: &[Transform], outer: Transform) -> Vec<Vec3> {
    let mut placed: Vec<Affine> = vec![];
    hierarchy.place_all(pose, outer.into(), &mut placed);
    placed.iter().map(|bone| bone.origin).collect()
}
