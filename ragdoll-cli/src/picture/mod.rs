//! Pictures of a run, from a software renderer.

mod animation;
mod camera;
mod raster;
mod render;
mod shade;
mod shadow;
mod sheet;
mod viewpoint;

pub use animation::write_gif;
pub use sheet::write_sheet;

use crate::mesh::Mesh;
use crate::parallel;
use crate::scene::Form;
use crate::simulate::Frame;
use crate::stage::Stage;
use camera::Shot;
use glam::{Mat4, Quat, Vec3};
use image::RgbImage;
use shadow::ShadowMap;

/// Width over height, of every picture.
const ASPECT: f32 = 4.0 / 3.0;

/// A recorded run, with a camera and a sun. Its space is the world's, less the stage's origin.
pub struct Film<'a> {
    stage: &'a Stage<'a>,
    frames: &'a [Frame],
    /// One for each frame.
    shots: Vec<Shot>,
    scenery: Vec<Posed<'a>>,
    /// A point and a rotation for each plane.
    planes: Vec<(Vec3, Quat)>,
    /// The direction to the sun.
    sun: Vec3,
    scenery_shadow: ShadowMap,
    threads: usize,
}

/// How finely a picture is drawn.
struct Look {
    /// In pixels.
    width: u32,
    /// Along one side of a pixel, 1 to 3.
    samples: u32,
    /// Whether the grid has lines between the whole metres.
    fine_grid: bool,
}

/// A mesh with its vertices where they are drawn.
struct Posed<'a> {
    mesh: &'a Mesh,
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    /// Whether its level faces carry the floor's grid.
    has_grid: bool,
}

impl<'a> Posed<'a> {
    fn new(mesh: &'a Mesh, joints: &[Mat4], has_grid: bool) -> Self {
        let (positions, normals) = mesh.vertices.iter().map(|vertex| vertex.posed(joints)).unzip();
        Self { mesh, positions, normals, has_grid }
    }
}

impl<'a> Film<'a> {
    pub fn new(stage: &'a Stage<'a>, frames: &'a [Frame], threads: usize) -> Self {
        let (mut scenery, mut planes) = (vec![], vec![]);
        for prop in &stage.props {
            let position = (prop.scenery.position - stage.origin()).as_vec3();
            let pose = [Mat4::from_rotation_translation(prop.scenery.rotation, position)];
            let has_grid = !matches!(prop.scenery.form, Form::Car);
            scenery.extend(prop.solid.meshes.iter().map(|mesh| Posed::new(mesh, &pose, has_grid)));
            if let Form::Plane = prop.scenery.form {
                planes.push((position, prop.scenery.rotation));
            }
        }
        let shots = camera::follow(stage, frames);
        // From above the camera's shoulder, so that shadows fall in view and to one side.
        let behind = shots[shots.len() / 4].back.with_y(0.0).normalize_or(Vec3::Z);
        let sun = (Quat::from_rotation_y(-1.0) * behind + 1.25 * Vec3::Y).normalize();
        let seen = shots.iter().map(|shot| (shot.target, 3.5 * shot.distance));
        let scenery_shadow = ShadowMap::new(sun, camera::enclose(seen), 2048, &scenery);
        Self { stage, frames, shots, scenery, planes, sun, scenery_shadow, threads }
    }

    fn figures(&self, frame: usize) -> Vec<Posed<'a>> {
        let mut posed = vec![];
        for (actor, figure) in self.stage.actors.iter().zip(&self.frames[frame].figures) {
            let place = Mat4::from_translation((figure.origin - self.stage.origin()).as_vec3());
            let joints = actor.character.joints.iter();
            let joints: Vec<_> =
                joints.map(|&(bone, bind)| place * figure.bones[bone] * bind).collect();
            posed
                .extend(actor.character.meshes.iter().map(|mesh| Posed::new(mesh, &joints, false)));
        }
        posed
    }

    fn draw<'b>(
        &'b self,
        frames: &'b [usize],
        look: &'b Look,
    ) -> impl Iterator<Item = RgbImage> + 'b {
        frames.chunks(self.threads).flat_map(move |batch| {
            parallel::map(&mut batch.to_vec(), |frame| render::render(self, *frame, look))
        })
    }
}
