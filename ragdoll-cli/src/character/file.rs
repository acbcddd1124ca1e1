//! Which of a glTF model's nodes are bones, and which of its vertices are the body.

use super::{Character, Plan, Source};
use crate::import::{Model, product};
use glam::Mat4;
use ragdoll_core::{Bone, Skeleton, SkinVertex};
use std::collections::HashSet;
use std::sync::OnceLock;

/// The most bones that are taken for sockets of weapons and other props.
const MOST_PROP_BONES: usize = 7;

impl Character {
    /// `bones` is the bone count of a saved rig, if any. If it equals the body's bone count, the
    /// rig was saved without accessory bones, so none are added.
    pub(super) fn from_model(mut model: Model, bones: Option<usize>) -> Self {
        let mut is_bone = find_bones(&model);
        let mut node_of_bone: Vec<usize> =
            model.order.iter().copied().filter(|&n| is_bone[n]).collect();
        let (skin, is_dressed) = body_skin(&model, &bind(&model, &node_of_bone).1);
        let body = node_of_bone.len();
        if is_dressed && bones != Some(body) {
            for &(node, _) in &model.joints {
                let own = &model.nodes[node];
                if !is_bone[node]
                    && own.parent.is_some_and(|it| is_bone[it])
                    && own.rest.scale.abs().min_element() > 0.0
                {
                    is_bone[node] = true;
                    node_of_bone.push(node);
                }
            }
        }
        let (rides, joints) = bind(&model, &node_of_bone);
        let bones = node_of_bone.iter().map(|&node| &model.nodes[node]).map(|node| {
            Bone::new(&node.name, node.parent.and_then(|parent| rides[parent]), node.rest)
        });
        let roles =
            model.roles.iter().filter_map(|&(role, node)| Some((role.into(), rides[node]?)));
        let plan = Plan::Fitted { kind: None, bone_map: roles.collect(), left_alone: vec![] };
        let mut accessories = vertices(&model, &joints, false);
        accessories.retain(|vertex| vertex.bones[0] as usize >= body);
        Self {
            name: model.file.path.display().to_string(),
            skeleton: Skeleton::new(bones.collect()),
            meshes: std::mem::take(&mut model.meshes),
            joints,
            height: OnceLock::new(),
            plan,
            source: Source::File { model: Box::new(model), node_of_bone, skin, accessories },
        }
    }
}

/// For each node, its bone: the node itself, or else its nearest ancestor that is a bone. Also, for
/// each of the model's joints, its bone and the matrix from mesh space to that bone's space.
fn bind(model: &Model, node_of_bone: &[usize]) -> (Vec<Option<usize>>, Vec<(usize, Mat4)>) {
    let mut rides = vec![None; model.nodes.len()];
    node_of_bone.iter().enumerate().for_each(|(bone, &node)| rides[node] = Some(bone));
    for &node in &model.order {
        rides[node] = rides[node].or(model.nodes[node].parent.and_then(|parent| rides[parent]));
    }
    let joints = model.joints.iter().map(|&(node, bind)| {
        let bone = rides[node].unwrap_or(0);
        let (carrier, own) = (model.nodes[node_of_bone[bone]].world, model.nodes[node].world);
        (bone, if node_of_bone[bone] == node { bind } else { product(carrier.inverse(), own) })
    });
    let joints = joints.collect();
    (rides, joints)
}

/// Marks the skins' joints, their ancestors, and their descendants that have no mesh. Mesh nodes
/// are left out where possible, since a mesh named `Head` would be mistaken for the bone.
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

/// The rest-pose vertices of the skinned meshes, or of the rigid meshes if `skinned` is false.
fn vertices(model: &Model, joints: &[(usize, Mat4)], skinned: bool) -> Vec<SkinVertex> {
    let rest = model.rest_joints();
    let meshes = model.meshes.iter().zip(&model.skinned).filter(|mesh| *mesh.1 == skinned);
    let vertices = meshes.flat_map(|(mesh, _)| &mesh.vertices).map(|vertex| {
        let bones = vertex.joints.map(|joint| joints[joint as usize].0 as _);
        SkinVertex::new(vertex.posed_position(&rest), bones, vertex.weights)
    });
    vertices.collect()
}

/// The body's vertices, and whether rigid meshes count as accessories. They do if the model has a
/// skinned mesh, unless they cover many bones that no skin does, as on a robot with skinned hands.
fn body_skin(model: &Model, joints: &[(usize, Mat4)]) -> (Vec<SkinVertex>, bool) {
    let [mut skin, rigid] = [true, false].map(|skinned| vertices(model, joints, skinned));
    let covered = |skin: &[SkinVertex]| skin.iter().map(|v| v.bones[0]).collect::<HashSet<_>>();
    let is_dressed =
        !skin.is_empty() && covered(&rigid).difference(&covered(&skin)).count() <= MOST_PROP_BONES;
    if !is_dressed {
        skin.extend(rigid);
    }
    (skin, is_dressed)
}
