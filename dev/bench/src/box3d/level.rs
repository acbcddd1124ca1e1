//! A level as static bodies.

use super::World;
use super::convert::{transform, vector};
use super::figure::add_shape;
use crate::contender::FLOOR_SIZE;
use boxddd_sys::ffi::*;
use ragdoll_core::glam::{Quat, Vec3};
use ragdoll_core::{Shape, Surface};
use ragdoll_testkit::workload::Solid;

/// The collision category of scenery.
pub const SCENERY: u64 = 1;

impl World {
    pub fn add_solid(&mut self, solid: &Solid) {
        let cuboid = |size, position, rotation| Shape::Box { size, position, rotation };
        let shape = match *solid {
            // Box3D has no plane.
            Solid::Floor => cuboid(FLOOR_SIZE, FLOOR_SIZE * Vec3::NEG_Y / 2.0, Quat::IDENTITY),
            Solid::Cuboid { size, centre, rotation } => cuboid(size, centre.as_vec3(), rotation),
            Solid::Capsule { ends: [from, to], radius } => Shape::Capsule { from, to, radius },
            Solid::Terrain(ref mesh) => return self.add_mesh(mesh.vertices(), &mesh.triangles()),
            Solid::Sheet(ref corners) => return self.add_mesh(corners, &Solid::SHEET_TRIANGLES),
        };
        // A hull is most precise about its own body's origin.
        let (body, shape) = match shape {
            Shape::Box { size, position, rotation } => {
                (self.add_static(position, rotation), cuboid(size, Vec3::ZERO, Quat::IDENTITY))
            }
            shape => (self.add_static(Vec3::ZERO, Quat::IDENTITY), shape),
        };
        add_shape(body, &scenery_def(), &shape);
    }

    fn add_mesh(&mut self, vertices: &[Vec3], triangles: &[[u32; 3]]) {
        let mut vertices: Vec<_> = vertices.iter().copied().map(vector).collect();
        let mut indices: Vec<_> = triangles.as_flattened().iter().map(|&at| at as i32).collect();
        let def = b3MeshDef {
            vertices: vertices.as_mut_ptr(),
            indices: indices.as_mut_ptr(),
            materialIndices: std::ptr::null_mut(),
            weldTolerance: 0.0,
            vertexCount: vertices.len() as i32,
            triangleCount: triangles.len() as i32,
            weldVertices: false,
            useMedianSplit: true,
            identifyEdges: true,
        };
        let body = self.add_static(Vec3::ZERO, Quat::IDENTITY);
        // SAFETY: the arrays have the stated lengths and are copied. The mesh outlives its shape.
        unsafe {
            let mesh = b3CreateMesh(&def, std::ptr::null_mut(), 0);
            assert!(!mesh.is_null(), "Box3D refused the mesh");
            self.meshes.push(mesh);
            b3CreateMeshShape(body, &scenery_def(), mesh, vector(Vec3::ONE));
        }
    }

    fn add_static(&mut self, position: Vec3, rotation: Quat) -> b3BodyId {
        let b3Transform { p, q } = transform(position, rotation);
        // SAFETY: the world is alive, and the def starts from Box3D's default.
        unsafe {
            b3CreateBody(self.id, &b3BodyDef { position: p, rotation: q, ..b3DefaultBodyDef() })
        }
    }
}

fn scenery_def() -> b3ShapeDef {
    // SAFETY: it only returns a value.
    let mut def = unsafe { b3DefaultShapeDef() };
    def.baseMaterial.friction = Surface::default().friction;
    def.filter.categoryBits = SCENERY;
    def
}
