//! One glTF primitive as a mesh.

use super::accessor::{floats, integers};
use super::{Container, Materials};
use crate::mesh::{Mesh, Vertex};
use anyhow::{Result, ensure};
use glam::Vec3;
use gltf::mesh::{Mode, Semantic};
use gltf::{Accessor, Primitive};
use std::ops::Range;

/// The mesh and whether it is skinned, or `None` for points and lines. `skin` is the skin's range
/// in the model's joints; an unskinned mesh is bound to `own_joint`. `weights` are the morph target
/// weights.
pub fn read(
    file: &Container,
    (primitive, weights): (&Primitive, &[f32]),
    skin: &Option<Range<u32>>,
    own_joint: u32,
    materials: &mut Materials,
) -> Result<Option<(Mesh, bool)>> {
    let Some(positions) = primitive.get(&Semantic::Positions) else { return Ok(None) };
    let attribute = |semantic: Semantic| -> Result<Option<Accessor>> {
        let Some(accessor) = primitive.get(&semantic) else { return Ok(None) };
        let (name, count) = (semantic.to_string(), positions.count());
        ensure!(accessor.count() == count, "{count} vertices have {} of {name}", accessor.count());
        Ok(Some(accessor))
    };
    let vectors = |semantic| attribute(semantic)?.map_or(Ok(vec![]), |a| floats::<3>(file, &a));

    let (material, mapping) = materials.get(&primitive.material());
    let mut mesh = Mesh::new(material);
    mesh.vertices.extend(floats::<3>(file, &positions)?.into_iter().map(|position| Vertex {
        joints: [own_joint; 4],
        ..Vertex::new(position.into(), Vec3::ZERO)
    }));
    for (target, &weight) in primitive.morph_targets().zip(weights).filter(|it| *it.1 != 0.0) {
        let offsets = target.positions().map_or(Ok(vec![]), |it| floats::<3>(file, &it))?;
        for (vertex, offset) in mesh.vertices.iter_mut().zip(offsets) {
            vertex.position += Vec3::from(offset) * weight;
        }
    }
    mesh.triangles = triangles(file, primitive, positions.count() as u32)?;
    for (vertex, normal) in mesh.vertices.iter_mut().zip(vectors(Semantic::Normals)?) {
        vertex.normal = normal.into();
    }
    mesh.mend_normals();
    for (vertex, colour) in mesh.vertices.iter_mut().zip(vectors(Semantic::Colors(0))?) {
        vertex.colour = colour.into();
    }
    for (vertex, uv) in mesh.vertices.iter_mut().zip(vectors(Semantic::TexCoords(mapping.set))?) {
        vertex.uv = mapping.transform.transform_point2(Vec3::from(uv).truncate());
    }
    let mut sets = vec![];
    for set in 0.. {
        let pair = (attribute(Semantic::Joints(set))?, attribute(Semantic::Weights(set))?);
        let (Some(joints), Some(weights)) = pair else { break };
        sets.push((integers::<4>(file, &joints)?, floats::<4>(file, &weights)?));
    }
    let skin = skin.as_ref().filter(|skin| !skin.is_empty() && !sets.is_empty());
    if let Some(skin) = skin {
        bind(&mut mesh.vertices, &sets, skin)?;
    }
    Ok((!mesh.triangles.is_empty()).then_some((mesh, skin.is_some())))
}

fn triangles(file: &Container, primitive: &Primitive, vertices: u32) -> Result<Vec<[u32; 3]>> {
    let indices: Vec<u32> = match primitive.indices() {
        Some(indices) => integers::<1>(file, &indices)?.into_flattened(),
        None => (0..vertices).collect(),
    };
    if let Some(index) = indices.iter().find(|&&index| index >= vertices) {
        anyhow::bail!("a triangle uses vertex {index}, and there are only {vertices}");
    }
    let runs = indices.windows(3);
    Ok(match primitive.mode() {
        Mode::Triangles => indices.as_chunks().0.to_vec(),
        Mode::TriangleStrip => {
            runs.enumerate().map(|(i, run)| [run[0], run[1 + i % 2], run[2 - i % 2]]).collect()
        }
        Mode::TriangleFan => runs.map(|run| [indices[0], run[1], run[2]]).collect(),
        _ => vec![],
    })
}

/// Four joints and their weights, for every vertex.
type Influences = (Vec<[u32; 4]>, Vec<[f32; 4]>);

/// Gives each vertex its four strongest joints.
fn bind(vertices: &mut [Vertex], sets: &[Influences], skin: &Range<u32>) -> Result<()> {
    let mut shares = vec![];
    for (index, vertex) in vertices.iter_mut().enumerate() {
        shares.clear();
        for (joints, weights) in sets {
            shares.extend(joints[index].into_iter().zip(weights[index]).filter(|s| s.1 > 0.0));
        }
        shares.sort_by(|a, b| b.1.total_cmp(&a.1));
        shares.truncate(4);
        let total: f32 = shares.iter().map(|share| share.1).sum();
        vertex.joints = [skin.start; 4];
        for (slot, &(joint, weight)) in shares.iter().enumerate() {
            let count = skin.len();
            ensure!((joint as usize) < count, "vertex {index} uses joint {joint} of only {count}");
            vertex.joints[slot] += joint;
            vertex.weights[slot] = weight / total;
        }
    }
    Ok(())
}
