//! Meshes where they are drawn.

use crate::mesh::Mesh;
use crate::scene::Form;
use crate::stage::{Prop, Stage};
use glam::{Mat4, Quat, Vec3};
use ragdoll_world::Placement;

/// A mesh with its vertices where they are drawn.
pub struct Posed<'a> {
    pub mesh: &'a Mesh,
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    /// Whether the floor's grid is drawn on the mesh's upward faces.
    pub has_grid: bool,
}

impl<'a> Posed<'a> {
    pub fn new(mesh: &'a Mesh, joints: &[Mat4], has_grid: bool) -> Self {
        let (positions, normals) = mesh.vertices.iter().map(|vertex| vertex.posed(joints)).unzip();
        Self { mesh, positions, normals, has_grid }
    }
}

/// A prop's pose in the film's space at `time`, unless it has been removed.
pub fn place(stage: &Stage, prop: &Prop, time: f64) -> Option<(Vec3, Quat)> {
    let Placement { position, rotation } = prop.scenery.pose(time);
    (!prop.scenery.is_gone(time)).then(|| ((position - stage.origin()).as_vec3(), rotation))
}

pub fn posed<'a>(stage: &Stage, prop: &'a Prop, time: f64) -> Vec<Posed<'a>> {
    let Some((position, rotation)) = place(stage, prop, time) else { return vec![] };
    let pose = [Mat4::from_rotation_translation(rotation, position)];
    // The grid is fixed to the world, and would slide over anything that moves.
    let has_grid = !prop.scenery.moves && !matches!(prop.scenery.form, Form::Car);
    prop.solid.meshes.iter().map(|mesh| Posed::new(mesh, &pose, has_grid)).collect()
}
