//! A model as a figure uses it: bones, a skin on them, and the rig that fits.

mod bare;
mod extremities;
mod file;
mod rigging;

use crate::import::{Clip, Model};
use crate::mesh::Mesh;
use crate::scene::{Figure, Kind, ModelName, Rigging, Size};
use anyhow::{Context, Result, bail};
use glam::{Mat3, Mat4, Vec3};
use ragdoll_core::{BodyKind, RagdollDesc, Rig, Shape, Skeleton, SkinVertex};
use std::collections::BTreeMap;
use std::sync::OnceLock;

pub struct Character {
    /// The model's path, or its built-in name.
    pub name: String,
    /// A built-in character's bones are its parts, and then any hands and feet.
    pub skeleton: Skeleton,
    pub meshes: Vec<Mesh>,
    /// Indexed by the vertices' joints: a bone, and the matrix from mesh space to that bone's
    /// space.
    pub joints: Vec<(usize, Mat4)>,
    pub source: Source,
    plan: Plan,
    /// The unscaled height at rest, cached when first measured.
    height: OnceLock<f32>,
}

pub enum Source {
    BuiltIn,
    File {
        model: Box<Model>,
        node_of_bone: Vec<usize>,
        skin: Vec<SkinVertex>,
        accessories: Vec<SkinVertex>,
    },
}

/// Where a character's desc comes from.
enum Plan {
    Given(Box<RagdollDesc>),
    /// `bone_map` takes a role to the index of its bone.
    Fitted {
        kind: Option<Kind>,
        bone_map: BTreeMap<String, usize>,
        left_alone: Vec<String>,
    },
}

impl Character {
    /// Textures are decoded only `for_pictures`.
    pub fn load(name: &ModelName, rigging: &Rigging, for_pictures: bool) -> Result<Self> {
        let saved = rigging.file.as_deref().map(rigging::read).transpose()?;
        let bones = saved.as_ref().and_then(|it| Some(it.skeleton.as_ref()?.rides.len()));
        let plain = match name {
            ModelName::Humanoid => Self::built_in(BodyKind::Humanoid, RagdollDesc::humanoid()),
            ModelName::Quadruped => Self::built_in(BodyKind::Quadruped, RagdollDesc::quadruped()),
            ModelName::File(path) => Self::from_model(Model::load(path, for_pictures)?, bones),
        };
        let mut character = plain.rigged(rigging, saved)?;
        if for_pictures && character.meshes.is_empty() {
            character.wear_shapes()?;
        }
        Ok(character)
    }

    fn scale_for(&self, size: Option<Size>) -> Result<f32> {
        match (size, self.height.get()) {
            (None, _) => Ok(1.0),
            (Some(Size::Scale(scale)), _) => Ok(scale),
            (Some(Size::Height(height)), Some(own)) => Ok(height / own),
            (Some(Size::Height(height)), None) => {
                let own = self.measure()?;
                Ok(height / self.height.get_or_init(|| own))
            }
        }
    }

    /// Builds the rig with the figure's size, mass and joint limits.
    pub fn rig(&self, figure: &Figure) -> Result<Rig> {
        let mut desc = self.desc(self.scale_for(figure.size)?, figure.mass)?;
        let mut tuned = || {
            figure.scale_limits.map_or(Ok(()), |factor| desc.scale_limits(factor))?;
            Rig::new(&desc)
        };
        tuned().with_context(|| self.name.clone())
    }

    /// The named clip, or one that holds the rest pose if `name` is `None`.
    pub fn clip(&self, name: Option<&str>) -> Result<Clip> {
        let still = Clip::still(self.skeleton.rest_pose());
        match (name, &self.source) {
            (None, _) => Ok(still),
            (Some(name), Source::File { model, node_of_bone, .. }) => {
                still.read(&model.file, name, node_of_bone).with_context(|| self.name.clone())
            }
            (Some(name), _) => bail!("there is no clip \"{name}\"; a built-in model has none"),
        }
    }

    /// The unscaled height of the skin, or of the shapes if there is no skin. This needs a fit, to
    /// find which way is up.
    fn measure(&self) -> Result<f32> {
        let scale = self.trial_scale();
        let desc = self.desc(scale, None)?;
        if let (Source::File { skin, .. }, Some(skeleton)) = (&self.source, &desc.skeleton)
            && !skin.is_empty()
        {
            let upright = Mat3::from_quat(skeleton.placement.rotation)
                * Mat3::from_diagonal(skeleton.placement.scale);
            let heights = skin.iter().map(|vertex| (upright * vertex.position).y);
            return Ok((heights.clone().fold(f32::MIN, f32::max)
                - heights.fold(f32::MAX, f32::min))
                / scale);
        }
        Ok(top(&desc) / scale)
    }

    /// A power-of-two scale that makes a model in any unit 1 to 2 m across, so that `measure` can
    /// fit it.
    fn trial_scale(&self) -> f32 {
        let (Source::File { model, node_of_bone, skin, .. }, Plan::Fitted { .. }) =
            (&self.source, &self.plan)
        else {
            return 1.0;
        };
        let bones = node_of_bone
            .iter()
            .map(|&node| model.nodes[node].world.w_axis.truncate())
            .filter(|_| skin.is_empty());
        let points = skin.iter().map(|vertex| vertex.position).chain(bones);
        let (low, high) =
            points.fold((Vec3::MAX, Vec3::MIN), |(low, high), it| (low.min(it), high.max(it)));
        Some((high - low).max_element())
            .filter(|size| size.is_normal() && *size > 0.0)
            .map_or(1.0, |size| libm::scalbnf(1.0, -libm::ilogbf(size)))
    }
}

/// A hand-written rig has no kind, and counts as a creature.
pub fn kind(rig: &Rig) -> BodyKind {
    rig.desc().skeleton.as_ref().and_then(|skeleton| skeleton.kind).unwrap_or(BodyKind::Creature)
}

/// The height of the highest shape at rest, in metres.
pub fn top(desc: &RagdollDesc) -> f32 {
    let tops = desc.parts.iter().flat_map(|part| {
        let balls = part.shapes.iter().flat_map(balls);
        balls.map(|(centre, radius)| {
            (part.position + Mat3::from_quat(part.rotation) * centre).y + radius
        })
    });
    tops.fold(0.0, f32::max)
}

/// The centres and radii of spheres whose convex hull is the shape.
pub fn balls(shape: &Shape) -> Vec<(Vec3, f32)> {
    match *shape {
        Shape::Capsule { from, to, radius } => vec![(from, radius), (to, radius)],
        Shape::Box { size, position, rotation } => (0..8)
            .map(|bits| Vec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -0.5 } else { 0.5 })))
            .map(|corner| (position + rotation * (corner * size), 0.0))
            .collect(),
        _ => vec![],
    }
}
