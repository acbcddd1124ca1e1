//! Reads glTF and FBX files, as characters and as levels.

mod accessor;
mod clip;
mod container;
mod draco;
mod fbx;
mod instances;
mod materials;
mod meshopt;
mod nodes;
mod primitives;
mod vrm;

pub use clip::Clip;
pub use container::Container;
pub use nodes::{Node, product};

use crate::limits;
use crate::mesh::Mesh;
use anyhow::{Context, Result, ensure};
use glam::Mat4;
use materials::Materials;
use std::path::Path;

/// A glTF file's default scene.
pub struct Model {
    pub file: Container,
    /// Every node of the file.
    pub nodes: Vec<Node>,
    /// The nodes of the scene, parents first.
    pub order: Vec<usize>,
    pub meshes: Vec<Mesh>,
    /// For each mesh, whether it has a skin.
    pub skinned: Vec<bool>,
    /// Indexed by the vertices' joints: a node, and the matrix from mesh space to that node's
    /// space.
    pub joints: Vec<(usize, Mat4)>,
    /// The roles that the file itself gives its nodes.
    pub roles: Vec<(&'static str, usize)>,
}

impl Model {
    /// Textures are decoded only `for_pictures`.
    pub fn load(path: &Path, for_pictures: bool) -> Result<Self> {
        Container::read(path)
            .and_then(instances::expand)
            .and_then(|file| Self::new(file, for_pictures))
            .with_context(|| path.display().to_string())
    }

    fn new(file: Container, for_pictures: bool) -> Result<Self> {
        let (mut nodes, order) = nodes::read(&file.document)?;
        let roles = vrm::roles(&file.json, nodes.len());
        roles.iter().for_each(|&(_, node)| nodes[node].is_joint = true);
        let mut materials = Materials::new(&file, for_pictures);
        let (mut meshes, mut skinned, mut joints) = (vec![], vec![], vec![]);
        let mut skins = vec![None; file.document.skins().len()];
        let sources: Vec<_> = file.document.nodes().collect();
        let mut triangles = 0;
        for node in order.iter().map(|&index| &sources[index]) {
            let Some(mesh) = node.mesh() else { continue };
            if let Some(skin) = node.skin().filter(|skin| skins[skin.index()].is_none()) {
                let (index, first) = (skin.index(), joints.len() as u32);
                joints.extend(read_skin(&file, &skin).with_context(|| format!("skin {index}"))?);
                skins[index] = Some(first..joints.len() as u32);
            }
            let skin = node.skin().and_then(|skin| skins[skin.index()].clone());
            let own_joint = joints.len() as u32;
            let first_mesh = meshes.len();
            let weights = node.weights().or(mesh.weights()).unwrap_or_default();
            for primitive in mesh.primitives() {
                let read = primitives::read(
                    &file,
                    (&primitive, weights),
                    &skin,
                    own_joint,
                    &mut materials,
                )
                .with_context(|| format!("the mesh of node `{}`", nodes[node.index()].name))?;
                let Some((read, has_skin)) = read else { continue };
                triangles += read.triangles.len();
                ensure!(
                    triangles <= limits::TRIANGLES,
                    "more than {} triangles",
                    limits::TRIANGLES
                );
                meshes.push(read);
                skinned.push(has_skin);
            }
            if skinned[first_mesh..].contains(&false) {
                joints.push((node.index(), Mat4::IDENTITY));
            }
        }
        Ok(Self { file, nodes, order, meshes, skinned, joints, roles })
    }

    /// The matrix of each of `joints` in the rest pose.
    pub fn rest_joints(&self) -> Vec<Mat4> {
        self.joints.iter().map(|&(node, bind)| product(self.nodes[node].world, bind)).collect()
    }

    /// The meshes in the rest pose, in the scene's space.
    pub fn rest_meshes(&self) -> Vec<Mesh> {
        let joints = self.rest_joints();
        let mut meshes = self.meshes.clone();
        for vertex in meshes.iter_mut().flat_map(|mesh| &mut mesh.vertices) {
            (vertex.position, vertex.normal) = vertex.posed(&joints);
            (vertex.joints, vertex.weights) = ([0; 4], [1.0, 0.0, 0.0, 0.0]);
        }
        meshes
    }
}

fn read_skin(file: &Container, skin: &gltf::Skin) -> Result<Vec<(usize, Mat4)>> {
    let count = skin.joints().count();
    let binds = match skin.inverse_bind_matrices() {
        Some(matrices) => accessor::floats::<16>(file, &matrices)?,
        None => vec![Mat4::IDENTITY.to_cols_array(); count],
    };
    ensure!(binds.len() >= count, "{count} joints have {} inverse bind matrices", binds.len());
    Ok(skin
        .joints()
        .map(|node| node.index())
        .zip(binds.iter().map(Mat4::from_cols_array))
        .collect())
}
