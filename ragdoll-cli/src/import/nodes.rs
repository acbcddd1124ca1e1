//! The tree of nodes.

use crate::limits;
use anyhow::{Result, ensure};
use glam::{Mat3, Mat4, Quat, Vec3};
use ragdoll_core::Transform;

pub struct Node {
    /// `#N` for an unnamed node, where N is its index.
    pub name: String,
    pub parent: Option<usize>,
    pub rest: Transform,
    /// The rest pose in the scene's space.
    pub world: Mat4,
    /// Whether a skin lists the node, or the file gives it a role.
    pub is_joint: bool,
    pub has_mesh: bool,
}

/// Every node, and the indices of the default scene's nodes, parents first.
pub fn read(document: &gltf::Document) -> Result<(Vec<Node>, Vec<usize>)> {
    ensure!(document.nodes().len() <= limits::NODES, "more than {} nodes", limits::NODES);
    let mut nodes = document.nodes().map(|node| convert(&node)).collect::<Result<Vec<_>>>()?;
    let mut children = vec![vec![]; nodes.len()];
    for parent in document.nodes() {
        for child in parent.children().map(|child| child.index()) {
            let before = nodes[child].parent.replace(parent.index());
            ensure!(before.is_none(), "node `{}` has two parents", nodes[child].name);
            children[parent.index()].push(child);
        }
    }
    let tops = |nodes: &[Node]| -> Vec<_> {
        (0..nodes.len()).filter(|&i| nodes[i].parent.is_none()).collect()
    };
    let all = descend(tops(&nodes), &children);
    ensure!(all.len() == nodes.len(), "some nodes are their own ancestors");
    let scene = document.default_scene().or_else(|| document.scenes().next());
    // Some exporters list a child node in the scene. Unless its parent is shown too, viewers treat
    // the node as a root.
    let mut is_shown = vec![false; nodes.len()];
    scene.iter().flat_map(|scene| scene.nodes()).for_each(|node| is_shown[node.index()] = true);
    for &index in &all {
        match nodes[index].parent {
            Some(parent) if is_shown[parent] => is_shown[index] = true,
            Some(_) if is_shown[index] => nodes[index].parent = None,
            _ => {}
        }
    }
    children.iter_mut().for_each(|own| own.retain(|&child| nodes[child].parent.is_some()));
    let roots = tops(&nodes);
    let mut root_of: Vec<usize> = (0..nodes.len()).collect();
    for &index in &all {
        if let Some(parent) = nodes[index].parent {
            root_of[index] = root_of[parent];
            nodes[index].world = product(nodes[parent].world, nodes[index].world);
        }
    }
    let mut shown = scene.map_or(roots, |scene| scene.nodes().map(|node| node.index()).collect());
    // A skin may use joints that the scene does not list.
    let sources: Vec<_> = document.nodes().collect();
    shown.retain(|&index| nodes[index].parent.is_none());
    shown.sort_unstable();
    shown.dedup();
    for skin in descend(shown.clone(), &children).into_iter().filter_map(|i| sources[i].skin()) {
        shown.extend(skin.joints().map(|joint| root_of[joint.index()]));
    }
    for skin in document.skins() {
        skin.joints().for_each(|joint| nodes[joint.index()].is_joint = true);
    }
    shown.sort_unstable();
    shown.dedup();
    Ok((nodes, descend(shown, &children)))
}

fn descend(mut order: Vec<usize>, children: &[Vec<usize>]) -> Vec<usize> {
    let mut next = 0;
    while let Some(&node) = order.get(next) {
        order.extend(&children[node]);
        next += 1;
    }
    order
}

fn convert(node: &gltf::Node) -> Result<Node> {
    let name = node.name().filter(|name| !name.is_empty());
    let name = name.map_or_else(|| format!("#{}", node.index()), String::from);
    let (translation, rotation, scale) = node.transform().decomposed();
    let length = rotation.iter().map(|x| x * x).sum::<f32>().sqrt();
    // A matrix with zero scale has no rotation to recover.
    let rotation =
        if length > 0.0 { Quat::from_array(rotation.map(|x| x / length)) } else { Quat::IDENTITY };
    let rest = Transform { translation: translation.into(), rotation, scale: scale.into() };
    let world = match node.transform() {
        gltf::scene::Transform::Matrix { matrix } => Mat4::from_cols_array_2d(&matrix),
        gltf::scene::Transform::Decomposed { .. } => {
            affine(Mat3::from_quat(rotation) * Mat3::from_diagonal(rest.scale), rest.translation)
        }
    };
    ensure!(world.is_finite(), "the transform of node `{name}` is not finite");
    Ok(Node { name, parent: None, rest, world, is_joint: false, has_mesh: node.mesh().is_some() })
}

/// `outer * inner`, in arithmetic that gives the same bits in every build.
pub fn product(outer: Mat4, inner: Mat4) -> Mat4 {
    let linear = Mat3::from_mat4(outer);
    let translation = linear * inner.w_axis.truncate() + outer.w_axis.truncate();
    affine(linear * Mat3::from_mat4(inner), translation)
}

fn affine(linear: Mat3, translation: Vec3) -> Mat4 {
    Mat4::from_mat3_translation(linear, translation)
}
