//! A model as a figure uses it: bones, a skin on them, and the rig that fits.

use crate::import::{Model, product};
use crate::mesh::{Mesh, mannequin};
use crate::scene::{ModelName, Size};
use anyhow::{Context, Result};
use glam::{Mat3, Mat4, Vec3};
use ragdoll_core::{BodyKind, Bone, Fit, RagdollDesc, Rig, Shape, Skeleton, SkinVertex, Transform};
use std::sync::OnceLock;

pub struct Character {
    /// Its path, or its built-in name.
    pub name: String,
    /// A built-in character's bones are its parts.
    pub skeleton: Skeleton,
    pub meshes: Vec<Mesh>,
    /// What the vertices' joints refer to: a bone, and the matrix from the mesh into that bone.
    pub joints: Vec<(usize, Mat4)>,
    pub source: Source,
    /// At rest and unscaled, once it has been measured.
    height: OnceLock<f32>,
}

pub enum Source {
    BuiltIn(RagdollDesc),
    File { model: Box<Model>, node_of_bone: Vec<usize>, skin: Vec<SkinVertex> },
}

impl Character {
    /// Textures are decoded only `for_pictures`.
    pub fn load(name: &ModelName, for_pictures: bool) -> Result<Self> {
        match name {
            ModelName::Humanoid => Ok(Self::built_in("humanoid", RagdollDesc::mannequin())),
            ModelName::Quadruped => Ok(Self::built_in("quadruped", RagdollDesc::horse())),
            ModelName::File(path) => Ok(Self::from_model(Model::load(path, for_pictures)?)),
        }
    }

    pub fn scale_for(&self, size: Option<Size>) -> Result<f32> {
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

    pub fn rig(&self, scale: f32, mass: Option<f32>) -> Result<Rig> {
        let mut desc = self.desc(scale)?;
        let weighed = mass.map_or(Ok(()), |mass| desc.set_mass(mass));
        weighed.and_then(|()| Rig::new(&desc)).with_context(|| self.name.clone())
    }

    pub fn kind(&self, rig: &Rig) -> BodyKind {
        let fitted = rig.desc().skeleton.as_ref().and_then(|skeleton| skeleton.kind);
        fitted.unwrap_or(if self.name == "quadruped" {
            BodyKind::Quadruped
        } else {
            BodyKind::Humanoid
        })
    }

    fn desc(&self, scale: f32) -> Result<RagdollDesc> {
        let desc = match &self.source {
            Source::BuiltIn(desc) => {
                let mut desc = desc.clone();
                desc.scale(scale).map(|()| desc)
            }
            Source::File { skin, .. } => {
                Fit::new(&self.skeleton).with_skin(skin).with_scale(scale).desc()
            }
        };
        desc.with_context(|| self.name.clone())
    }

    /// Its height in its own units: of its skin, or else of its shapes. Only a fit knows which way
    /// is up.
    fn measure(&self) -> Result<f32> {
        let desc = self.desc(1.0)?;
        if let (Source::File { skin, .. }, Some(skeleton)) = (&self.source, &desc.skeleton)
            && !skin.is_empty()
        {
            let upright = Mat3::from_quat(skeleton.placement.rotation);
            let heights = skin.iter().map(|vertex| (upright * vertex.position).y);
            return Ok(heights.clone().fold(f32::MIN, f32::max) - heights.fold(f32::MAX, f32::min));
        }
        Ok(top(&desc))
    }

    fn built_in(name: &str, desc: RagdollDesc) -> Self {
        let mut bones: Vec<Bone> = desc
            .parts
            .iter()
            .map(|part| Bone::new(&part.name, None, Transform::IDENTITY))
            .collect();
        for joint in &desc.joints {
            bones[joint.child].parent = Some(joint.parent);
        }
        let rest =
            desc.parts.iter().map(|p| Mat4::from_rotation_translation(p.rotation, p.position));
        Self {
            name: name.into(),
            skeleton: Skeleton::new(bones),
            meshes: mannequin(&desc),
            joints: rest.map(|rest| rest.inverse()).enumerate().collect(),
            height: OnceLock::new(),
            source: Source::BuiltIn(desc),
        }
    }

    fn from_model(mut model: Model) -> Self {
        let is_bone = find_bones(&model);
        let node_of_bone: Vec<usize> =
            model.order.iter().copied().filter(|&n| is_bone[n]).collect();
        // Every node rides itself if it is a bone, and else its nearest ancestor that is.
        let mut rides = vec![None; model.nodes.len()];
        node_of_bone.iter().enumerate().for_each(|(bone, &node)| rides[node] = Some(bone));
        for &node in model.order.iter().filter(|&&node| !is_bone[node]) {
            rides[node] = model.nodes[node].parent.and_then(|parent| rides[parent]);
        }
        let bones = node_of_bone.iter().map(|&node| &model.nodes[node]).map(|node| {
            Bone::new(&node.name, node.parent.and_then(|parent| rides[parent]), node.rest)
        });
        let joints = model.joints.iter().map(|&(node, bind)| {
            let bone = rides[node].unwrap_or(0);
            let (carrier, own) = (model.nodes[node_of_bone[bone]].world, model.nodes[node].world);
            (bone, if is_bone[node] { bind } else { product(carrier.inverse(), own) })
        });
        let joints: Vec<_> = joints.collect();
        let skin = body_skin(&model, &joints);
        Self {
            name: model.file.path.display().to_string(),
            skeleton: Skeleton::new(bones.collect()),
            meshes: std::mem::take(&mut model.meshes),
            joints,
            height: OnceLock::new(),
            source: Source::File { model: Box::new(model), node_of_bone, skin },
        }
    }
}

/// The height of its shapes at rest.
pub fn top(desc: &RagdollDesc) -> f32 {
    let tops = desc.parts.iter().flat_map(|part| {
        let balls = part.shapes.iter().flat_map(balls);
        balls.map(|(centre, radius)| {
            (part.position + Mat3::from_quat(part.rotation) * centre).y + radius
        })
    });
    tops.fold(0.0, f32::max)
}

/// The centres and radii of balls whose convex hull is the shape.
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

/// Marks the skins' joints, what they hang from, and the markers that hang from them. Meshes are
/// left out where they can be, since one named `Head` would pass for the bone.
fn find_bones(model: &Model) -> Vec<bool> {
    let Model { nodes, order, .. } = model;
    let has_joints = order.iter().any(|&node| nodes[node].is_joint);
    let mut is_bone: Vec<bool> = nodes.iter().map(|node| node.is_joint || !has_joints).collect();
    let mut is_carried = is_bone.clone();
    for &node in order {
        if nodes[node].parent.is_some_and(|parent| is_carried[parent]) {
            is_carried[node] = true;
            is_bone[node] |= !nodes[node].has_mesh;
        }
    }
    for &(node, _) in &model.joints {
        is_bone[node] |= !is_carried[node];
    }
    for &node in order.iter().rev() {
        if let Some(parent) = nodes[node].parent {
            is_bone[parent] |= is_bone[node];
        }
    }
    is_bone
}

/// The vertices of the body at rest. Beside a skinned mesh, rigid ones are weapons and hats.
fn body_skin(model: &Model, joints: &[(usize, Mat4)]) -> Vec<SkinVertex> {
    let rest = model.rest_joints();
    let any_skinned = model.skinned.contains(&true);
    let body =
        model.meshes.iter().zip(&model.skinned).filter(|(_, skinned)| **skinned == any_skinned);
    let vertices = body.flat_map(|(mesh, _)| &mesh.vertices).map(|vertex| {
        let bones = vertex.joints.map(|joint| joints[joint as usize].0 as _);
        SkinVertex::new(vertex.posed_position(&rest), bones, vertex.weights)
    });
    vertices.collect()
}
