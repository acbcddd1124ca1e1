//! Plays an exported GLB by the rules of glTF, with none of the command's code.

use glam::{Mat4, Quat, Vec3};
use gltf::animation::util::ReadOutputs;

pub struct Player {
    pub file: gltf::Gltf,
}

impl Player {
    pub fn new(bytes: &[u8]) -> Self {
        Self { file: gltf::Gltf::from_slice(bytes).unwrap() }
    }

    pub fn times(&self) -> Vec<f32> {
        let channel = self.file.animations().next().unwrap().channels().next().unwrap();
        channel.reader(|_| self.file.blob.as_deref()).read_inputs().unwrap().collect()
    }

    /// Every node's world matrix at this key.
    fn world(&self, key: usize) -> Vec<Mat4> {
        let mut poses: Vec<_> =
            self.file.nodes().map(|node| node.transform().decomposed()).collect();
        for channel in self.file.animations().next().unwrap().channels() {
            let pose = &mut poses[channel.target().node().index()];
            match channel.reader(|_| self.file.blob.as_deref()).read_outputs().unwrap() {
                ReadOutputs::Translations(mut keys) => pose.0 = keys.nth(key).unwrap(),
                ReadOutputs::Rotations(keys) => pose.1 = keys.into_f32().nth(key).unwrap(),
                ReadOutputs::Scales(mut keys) => pose.2 = keys.nth(key).unwrap(),
                ReadOutputs::MorphTargetWeights(_) => unreachable!(),
            }
        }
        let mut world = vec![Mat4::NAN; poses.len()];
        let roots = self.file.default_scene().unwrap().nodes();
        let mut open: Vec<_> = roots.map(|node| (node, Mat4::IDENTITY)).collect();
        while let Some((node, parent)) = open.pop() {
            let (at, turn, scale) = poses[node.index()];
            let local = Mat4::from_scale_rotation_translation(
                scale.into(),
                Quat::from_array(turn),
                at.into(),
            );
            world[node.index()] = parent * local;
            open.extend(node.children().map(|child| (child, parent * local)));
        }
        world
    }

    pub fn position(&self, key: usize, name: &str) -> Vec3 {
        let node = self.file.nodes().find(|node| node.name() == Some(name)).unwrap();
        self.world(key)[node.index()].w_axis.truncate()
    }

    /// The corners of every triangle at this key: of the skinned meshes, or of the others.
    pub fn corners(&self, key: usize, skinned: bool) -> Vec<Vec3> {
        let (world, blob) = (self.world(key), self.file.blob.as_deref());
        let mut corners = vec![];
        for node in self.file.nodes().filter(|node| node.skin().is_some() == skinned) {
            for primitive in node.mesh().iter().flat_map(|mesh| mesh.primitives()) {
                let reader = primitive.reader(|_| blob);
                let mut points: Vec<Vec3> =
                    reader.read_positions().unwrap().map(Vec3::from).collect();
                let mut matrices = vec![world[node.index()]; points.len()];
                if let Some(skin) = node.skin() {
                    let binds = skin.reader(|_| blob).read_inverse_bind_matrices().unwrap();
                    let joints = skin.joints().zip(binds);
                    let joints: Vec<_> = joints
                        .map(|(j, b)| world[j.index()] * Mat4::from_cols_array_2d(&b))
                        .collect();
                    let shares = reader
                        .read_joints(0)
                        .unwrap()
                        .into_u16()
                        .zip(reader.read_weights(0).unwrap().into_f32());
                    matrices = shares
                        .map(|(j, w)| (0..4).map(|i| joints[usize::from(j[i])] * w[i]).sum())
                        .collect();
                }
                for (point, matrix) in points.iter_mut().zip(matrices) {
                    *point = (matrix * point.extend(1.0)).truncate();
                }
                match reader.read_indices() {
                    Some(indices) => corners.extend(indices.into_u32().map(|i| points[i as usize])),
                    None => corners.extend(points),
                }
            }
        }
        corners
    }

    /// The lowest and highest point of the skins.
    pub fn skin_heights(&self, key: usize) -> (f32, f32) {
        let heights = self.corners(key, true).into_iter().map(|corner| corner.y);
        heights.fold((f32::MAX, f32::MIN), |(low, high), y| (low.min(y), high.max(y)))
    }
}
