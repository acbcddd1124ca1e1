//! Meshes and figures that come from no file.

use crate::character::Character;
use crate::document::{Document, append};
use crate::mesh::{Mesh, Vertex};
use gltf::json::buffer::{ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER};
use serde_json::{Value, json};

/// Adds one glTF mesh, with a primitive for each of `meshes`.
pub fn mesh(document: &mut Document, meshes: &[Mesh], skinned: bool) -> usize {
    let primitives: Value = meshes.iter().map(|mesh| primitive(document, mesh, skinned)).collect();
    document.push("meshes", json!({"primitives": primitives}))
}

fn primitive(document: &mut Document, mesh: &Mesh, skinned: bool) -> Value {
    fn each<T>(mesh: &Mesh, field: impl Fn(&Vertex) -> T) -> Vec<T> {
        mesh.vertices.iter().map(field).collect()
    }
    let target = Some(ARRAY_BUFFER);
    let mut attributes = json!({
        "POSITION": document.bounded(&each(mesh, |vertex| vertex.position.to_array()), target),
        "NORMAL": document.accessor(&each(mesh, |vertex| vertex.normal.to_array()), target),
    });
    if skinned {
        let joints = each(mesh, |vertex| vertex.joints.map(|joint| joint as u16));
        attributes["JOINTS_0"] = document.accessor(&joints, target).into();
        attributes["WEIGHTS_0"] = document.accessor(&each(mesh, |v| v.weights), target).into();
    }
    let indices = mesh.triangles.as_flattened().as_chunks::<1>().0;
    let material = json!({"pbrMetallicRoughness": {
        "baseColorFactor": mesh.material.colour.extend(1.0).to_array(),
        "metallicFactor": 0,
        "roughnessFactor": 1.0 - mesh.material.gloss,
    }});
    json!({
        "attributes": attributes,
        "indices": document.accessor(indices, Some(ELEMENT_ARRAY_BUFFER)),
        "material": document.push("materials", material),
    })
}

/// Adds a skeleton and skins `mesh` to it. Returns the root nodes, and the node of each bone.
pub fn figure(
    document: &mut Document,
    character: &Character,
    mesh: usize,
) -> (Vec<usize>, Vec<usize>) {
    let bones = &character.skeleton.bones;
    let nodes: Vec<_> =
        bones.iter().map(|b| document.push("nodes", json!({"name": b.name}))).collect();
    let mut roots = vec![];
    for (bone, &node) in bones.iter().zip(&nodes) {
        if let Some(parent) = bone.parent {
            append(&mut document.json["nodes"][nodes[parent]]["children"], node.into());
        } else {
            roots.push(node);
        }
    }
    let (joints, binds): (Vec<_>, Vec<_>) =
        character.joints.iter().map(|(bone, bind)| (nodes[*bone], bind.to_cols_array())).unzip();
    let skin = json!({"joints": joints, "inverseBindMatrices": document.accessor(&binds, None)});
    let skin = document.push("skins", skin);
    roots.push(document.push("nodes", json!({"name": character.name, "mesh": mesh, "skin": skin})));
    (roots, nodes)
}
