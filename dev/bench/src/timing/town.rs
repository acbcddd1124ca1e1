//! A real game's level, from the folder that `RAGDOLL_MODELS` names.

use super::Timer;
use crate::contender::OURS;
use anyhow::{Context, Result};
use gltf::{Gltf, Node};
use ragdoll_core::glam::{DVec3, Mat4, Vec3, dvec3};
use ragdoll_core::{Cast, Scenery, Settings, Surface};
use ragdoll_testkit::workload::{Run, Scene, time};
use ragdoll_world::{Geometry, Placement, World};
use std::path::{Path, PathBuf};

/// `None` if the file is not there.
pub fn path() -> Option<PathBuf> {
    let folder = PathBuf::from(std::env::var_os("RAGDOLL_MODELS")?);
    Some(folder.join("level_trucktown.glb")).filter(|path| path.exists())
}

pub(super) fn timer<'a>(figures: usize, settings: Settings) -> Option<(&'static str, Timer<'a>)> {
    let path = path()?;
    let timer = move || {
        let world = load(&path).with_context(|| format!("cannot read {}", path.display()))?;
        let places = (0..figures).map(|index| top(&world, index)).collect::<Result<Vec<_>>>()?;
        let mut run = Run::new(&Scene::flung_from(places), &settings)?;
        run.world = world;
        Ok(time(&mut run, figures))
    };
    Some((OURS, Box::new(timer)))
}

/// The highest surface at a place on the standard grid, be it a road, a ramp or a roof.
fn top(world: &World, index: usize) -> Result<DVec3> {
    let [x, z] = [index % 16, index / 16].map(|line| 6.0 * line as f64 - 45.0);
    let above = dvec3(x, 100.0, z);
    let hit = world.cast(&Cast::ray(above, Vec3::NEG_Y, 200.0));
    Ok(above - DVec3::Y * f64::from(hit.context("the level has a hole")?.distance))
}

/// Every triangle that is drawn, as one mesh.
fn load(path: &Path) -> Result<World> {
    let Gltf { document, blob } = Gltf::open(path)?;
    let scene = document.scenes().next().context("it has no scene")?;
    let mut nodes: Vec<(Node<'_>, Mat4)> = scene.nodes().map(|it| (it, Mat4::IDENTITY)).collect();
    let (mut vertices, mut indices) = (vec![], vec![]);
    while let Some((node, parent)) = nodes.pop() {
        let matrix = parent * Mat4::from_cols_array_2d(&node.transform().matrix());
        nodes.extend(node.children().map(|child| (child, matrix)));
        for primitive in node.mesh().iter().flat_map(gltf::Mesh::primitives) {
            let (reader, first) = (primitive.reader(|_| blob.as_deref()), vertices.len() as u32);
            let positions = reader.read_positions().context("a mesh has no positions")?;
            vertices.extend(positions.map(|position| matrix.transform_point3(position.into())));
            let corners = reader.read_indices().context("a mesh has no indices")?;
            indices.extend(corners.into_u32().map(|corner| first + corner));
        }
    }
    let (mut world, mesh) = (World::default(), Geometry::mesh(&vertices, indices.as_chunks().0)?);
    world.add(&mesh, Placement::IDENTITY, Surface::default())?;
    Ok(world)
}
