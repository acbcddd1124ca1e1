//! Triangles to draw and to export, whether they come from a file or are built in.

mod car;
mod mannequin;
mod marker;
mod solids;
mod texture;

pub use car::car;
pub use mannequin::mannequin;
pub use marker::{capsule_cage, grip_block};
pub use solids::{cuboid, square};
pub use texture::{Texture, Wrap, linear, srgb};

use glam::{Mat3, Mat4, Vec2, Vec3};
use std::sync::Arc;

#[derive(Clone, Copy)]
pub struct Vertex {
    pub position: Vec3,
    /// Zero for flat shading.
    pub normal: Vec3,
    pub uv: Vec2,
    /// Linear RGB, multiplied by the material's colour.
    pub colour: Vec3,
    /// Indices into the matrices that the mesh is posed with.
    pub joints: [u32; 4],
    /// The joints' weights, which sum to one.
    pub weights: [f32; 4],
}

impl Vertex {
    /// A white vertex bound to joint 0.
    pub fn new(position: Vec3, normal: Vec3) -> Self {
        let weights = [1.0, 0.0, 0.0, 0.0];
        Self { position, normal, uv: Vec2::ZERO, colour: Vec3::ONE, joints: [0; 4], weights }
    }

    /// The skinned position and normal, given the joints' matrices.
    pub fn posed(&self, joints: &[Mat4]) -> (Vec3, Vec3) {
        let mut blend = Mat4::ZERO;
        for (joint, weight) in self.joints.into_iter().zip(self.weights) {
            if weight > 0.0 {
                blend += joints[joint as usize] * weight;
            }
        }
        // The cofactor matrix transforms a normal correctly under non-uniform scale.
        let Mat3 { x_axis: x, y_axis: y, z_axis: z } = Mat3::from_mat4(blend);
        let normal = Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * self.normal;
        (self.posed_position(joints), normal.normalize_or_zero())
    }

    /// The skinned position. Rigs and levels are built from it, so it uses only arithmetic that
    /// gives the same bits in every build.
    pub fn posed_position(&self, joints: &[Mat4]) -> Vec3 {
        let shares = self.joints.into_iter().zip(self.weights).filter(|share| share.1 > 0.0);
        shares.map(|(joint, weight)| apply(&joints[joint as usize], self.position) * weight).sum()
    }
}

fn apply(matrix: &Mat4, point: Vec3) -> Vec3 {
    Mat3::from_mat4(*matrix) * point + matrix.w_axis.truncate()
}

#[derive(Clone)]
pub struct Material {
    /// Linear RGB, multiplied by the texture's colour.
    pub colour: Vec3,
    pub texture: Option<Arc<Texture>>,
    /// Where the texture's alpha is below this, there is a hole.
    pub cutoff: Option<f32>,
    /// The strength of the specular highlight, 0 to 1.
    pub gloss: f32,
}

impl Material {
    /// One colour, given as sRGB bytes.
    pub fn plain(colour: [u8; 3], gloss: f32) -> Self {
        Self { colour: Vec3::from(colour.map(linear)), texture: None, cutoff: None, gloss }
    }
}

/// Triangles of one material. Both of their sides are drawn.
#[derive(Clone)]
pub struct Mesh {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[u32; 3]>,
    pub material: Material,
}

impl Mesh {
    pub fn new(material: Material) -> Self {
        Self { vertices: vec![], triangles: vec![], material }
    }

    /// Recomputes the normals if they disagree with the triangles, as when an exporter has rotated
    /// the positions but not the normals.
    pub fn mend_normals(&mut self) {
        let mut sums = vec![Vec3::ZERO; self.vertices.len()];
        let (mut agreement, mut total) = (0.0, 0.0);
        for corners in &self.triangles {
            let [a, b, c] = corners.map(|corner| &self.vertices[corner as usize]);
            let area = (b.position - a.position).cross(c.position - a.position);
            agreement += area.dot(a.normal).abs();
            total += area.length() * a.normal.length();
            corners.iter().for_each(|&corner| sums[corner as usize] += area);
        }
        if agreement < 0.6 * total {
            for (vertex, sum) in self.vertices.iter_mut().zip(sums) {
                vertex.normal = sum.normalize_or_zero();
            }
        }
    }
}

/// The positions and triangles of several meshes as one.
pub fn merge(meshes: &[Mesh]) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let (mut positions, mut triangles) = (vec![], vec![]);
    for mesh in meshes {
        let first = positions.len() as u32;
        triangles.extend(mesh.triangles.iter().map(|corners| corners.map(|i| first + i)));
        positions.extend(mesh.vertices.iter().map(|vertex| vertex.position));
    }
    (positions, triangles)
}
