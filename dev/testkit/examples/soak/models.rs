//! The levels, cars and characters in a folder.

use anyhow::{Context, Result, ensure};
use glam::Vec3;
use ragdoll_cli::__private::{read_mesh, read_rig};
use ragdoll_core::{BodyKind, RagdollDesc, Rig, Surface};
use ragdoll_world::{Geometry, Placement, World};
use std::path::{Path, PathBuf};

pub struct Level {
    pub name: String,
    pub world: World,
    /// Rounds are played near these, and so mostly where the level has detail.
    pub vertices: Vec<Vec3>,
    /// The height of its lowest point, in metres.
    pub bottom: f64,
}

#[derive(Default)]
pub struct Models {
    pub levels: Vec<Level>,
    pub cars: Vec<Geometry>,
    pub rigs: Vec<(String, Rig)>,
}

/// In metres.
fn height(kind: BodyKind) -> f32 {
    match kind {
        BodyKind::Humanoid => 1.75,
        BodyKind::Quadruped => 1.0,
        _ => 0.6,
    }
}

fn files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut all = vec![];
    for entry in folder.read_dir().with_context(|| folder.display().to_string())? {
        let path = entry?.path();
        all.extend(if path.is_dir() { files(&path)? } else { vec![path] });
    }
    Ok(all)
}

impl Models {
    pub fn read(folder: &Path) -> Result<Self> {
        let mut paths = files(folder)?;
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "glb"));
        paths.sort();

        let mut models = Self::default();
        models.rigs.push(("humanoid".into(), Rig::new(&RagdollDesc::humanoid())?));
        models.rigs.push(("quadruped".into(), Rig::new(&RagdollDesc::quadruped())?.scaled(0.5)?));
        for path in paths {
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            if !name.starts_with("level_") && !name.starts_with("car_") {
                models.rigs.push((name, read_rig(&path, height)?));
                continue;
            }
            let (vertices, triangles) = read_mesh(&path)?;
            let geometry = Geometry::mesh(&vertices, &triangles)?;
            if name.starts_with("car_") {
                models.cars.push(geometry);
                continue;
            }
            let mut world = World::default();
            world.add(&geometry, Placement::IDENTITY, Surface::default())?;
            let bottom = vertices.iter().map(|vertex| vertex.y).fold(f32::MAX, f32::min).into();
            models.levels.push(Level { name, world, vertices, bottom });
        }
        let is_whole = !models.levels.is_empty() && !models.cars.is_empty();
        ensure!(is_whole, "{} needs a level_*.glb and a car_*.glb", folder.display());
        Ok(models)
    }
}
