//! Expands `EXT_mesh_gpu_instancing`, with which one node draws a mesh many times.

use super::accessor::floats;
use super::container::{Container, INSTANCING};
use crate::document::{append, items, remove};
use crate::limits;
use anyhow::{Context, Result, ensure};
use serde_json::json;

/// The file with a child node for each instance.
pub fn expand(file: Container) -> Result<Container> {
    let (mut expanded, accessors) = (None, file.document.accessors().collect::<Vec<_>>());
    for (index, node) in
        items(&file.json["nodes"]).iter().enumerate().filter(|it| it.1.get("mesh").is_some())
    {
        let (attributes, mut children) = (&node["extensions"][INSTANCING]["attributes"], vec![]);
        for (name, size) in [("TRANSLATION", 3), ("ROTATION", 4), ("SCALE", 3)] {
            let Some(accessor) = attributes[name].as_u64() else { continue };
            let accessor = accessors
                .get(accessor as usize)
                .with_context(|| format!("there is no accessor {accessor}"))?;
            ensure!(
                accessor.count() <= limits::NODES,
                "node {index} has more than {} instances",
                limits::NODES
            );
            children.resize(children.len().max(accessor.count()), json!({"mesh": node["mesh"]}));
            for (child, value) in children.iter_mut().zip(floats::<4>(&file, accessor)?) {
                child[name.to_lowercase()] = value[..size].into();
            }
        }
        if children.is_empty() {
            continue;
        }
        let nodes = &mut expanded.get_or_insert_with(|| file.json.clone())["nodes"];
        ["mesh", "skin", "weights", "extensions"]
            .iter()
            .for_each(|key| remove(&mut nodes[index], key));
        for mut child in children {
            node.get("weights").into_iter().for_each(|it| child["weights"] = it.clone());
            let child = append(nodes, child);
            ensure!(child < limits::NODES, "more than {} nodes and instances", limits::NODES);
            append(&mut nodes[index]["children"], child.into());
        }
    }
    match expanded {
        Some(json) => file.with_json(json),
        None => Ok(file),
    }
}
