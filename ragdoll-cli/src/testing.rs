//! The command's file readers, exposed for fuzz and soak tests.

use crate::character::{Character, kind};
use crate::import::Model;
use crate::mesh;
use crate::scene::{Figure, ModelName, Scene, Size};
use crate::simulate::Simulation;
use crate::stage::Stage;
use anyhow::{Result, ensure};
use glam::{Mat4, Vec3};
use ragdoll_core::{BodyKind, Rig};
use std::path::Path;

/// Every matrix of the first `seconds` of a scene. A scene that names a file is refused.
pub fn play_scene(text: &str, seconds: f64) -> Result<Vec<Mat4>> {
    let mut scene = Scene::parse(text, Path::new("scene.toml"))?;
    ensure!(scene.inputs().next().is_none(), "the scene names a file");
    scene.seconds = scene.seconds.min(seconds);
    let (stage, mut matrices) = (Stage::new(&scene, false)?, vec![]);
    Simulation::new(&stage, scene.settings, 1)?.run(true, |frame| {
        for figure in frame.figures.iter().flat_map(|own| [Some(own), own.replica()]).flatten() {
            matrices.extend(figure.parts.iter().chain(&figure.bones));
        }
        Ok(())
    })?;
    Ok(matrices)
}

/// The vertices and triangles of a glTF file.
pub fn read_mesh(path: &Path) -> Result<(Vec<Vec3>, Vec<[u32; 3]>)> {
    Ok(mesh::merge(&Model::load(path, false)?.rest_meshes()))
}

/// The rig of a glTF character, scaled to the `height` for its body kind, in metres.
pub fn read_rig(path: &Path, height: impl Fn(BodyKind) -> f32) -> Result<Rig> {
    let mut figure = Figure { model: ModelName::File(path.into()), ..Figure::default() };
    let character = Character::load(&figure.model, &figure.rigging, false)?;
    figure.size = Some(Size::Height(height(kind(&character.rig(&figure)?))));
    character.rig(&figure)
}
