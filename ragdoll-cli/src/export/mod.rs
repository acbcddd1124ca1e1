//! Writes a run as binary glTF: its scenery, its figures in their own skins, and one animation.

mod animation;
mod built_in;
mod copy;

use crate::character::Source;
use crate::document::Document;
use crate::frame::Frame;
use crate::mesh::{Material, square};
use crate::scene::Form;
use crate::stage::{Actor, Prop, Stage};
use animation::Animation;
use anyhow::Result;
use copy::Copier;
use glam::DVec3;
use serde_json::json;
use std::collections::HashMap;
use std::io::Write;
use std::sync::Arc;

/// How far a plane is drawn beyond the figures, in metres.
const PLANE_MARGIN: f64 = 10.0;

#[derive(Default)]
struct Exporter {
    document: Document,
    copier: Copier,
    /// The mesh of each built-in solid or character, by its address.
    meshes: HashMap<*const (), usize>,
}

pub fn write_glb(out: &mut impl Write, stage: &Stage, frames: &[Frame]) -> Result<()> {
    let mut exporter = Exporter::default();
    let mut animation = Animation::new(&mut exporter.document, frames);
    let mut roots = vec![];
    for (index, actor) in stage.actors.iter().enumerate() {
        let figures: Vec<_> = frames.iter().map(|frame| &frame.figures[index]).collect();
        // Each piece has a copy of the whole model, which is hidden until it comes off.
        let pieces = figures.last().into_iter().flat_map(|it| 0..it.pieces.len()).map(|piece| {
            (
                format!("figure {index}, piece {piece}"),
                figures.iter().map(|it| it.pieces.get(piece)).collect(),
            )
        });
        let whole: (_, Vec<_>) =
            (format!("figure {index}"), figures.iter().copied().map(Some).collect());
        for (name, poses) in [whole].into_iter().chain(pieces) {
            let (children, bones) = exporter.figure(actor)?;
            let (document, start) = (&mut exporter.document, actor.figure.position);
            let group =
                json!({"name": name, "translation": start.to_array(), "children": children});
            let group = document.push("nodes", group);
            let first = poses.iter().flatten().next().copied();
            let shown: Vec<_> = poses.iter().filter_map(|pose| pose.or(first)).collect();
            animation.add(document, &shown, start, &actor.character.skeleton, &bones);
            if poses.contains(&None) {
                animation.show(document, group, poses.iter().map(Option::is_some));
            }
            roots.push(group);
        }
    }
    for (index, prop) in stage.props.iter().enumerate() {
        let pose = prop.scenery.pose(0.0);
        let group = json!({
            "name": format!("scenery {index}"),
            "translation": pose.position.to_array(),
            "rotation": pose.rotation.to_array(),
            "children": exporter.scenery(prop, frames)?,
        });
        let node = exporter.document.push("nodes", group);
        animation.add_scenery(&mut exporter.document, node, prop.scenery);
        roots.push(node);
    }
    let mut document = exporter.document;
    animation.finish(&mut document);
    document.push("scenes", json!({"nodes": roots}));
    document.write(out)
}

impl Exporter {
    /// Adds a figure. Returns its root nodes, and the node of each bone.
    fn figure(&mut self, actor: &Actor) -> Result<(Vec<usize>, Vec<usize>)> {
        let (character, document) = (&actor.character, &mut self.document);
        if let Source::File { model, node_of_bone, .. } = &character.source {
            let (roots, copies) = self.copier.instantiate(document, model)?;
            return Ok((roots, node_of_bone.iter().map(|&node| copies[node]).collect()));
        }
        let mesh = self.meshes.entry(Arc::as_ptr(character).cast());
        let mesh = *mesh.or_insert_with(|| built_in::mesh(document, &character.meshes, true));
        Ok(built_in::figure(document, character, mesh))
    }

    /// Adds a piece of scenery, and returns its root nodes.
    fn scenery(&mut self, prop: &Prop, frames: &[Frame]) -> Result<Vec<usize>> {
        let (solid, document) = (&prop.solid, &mut self.document);
        if let Some(model) = &solid.model {
            return Ok(self.copier.instantiate(document, model)?.0);
        }
        let node = if let Form::Plane = prop.scenery.form {
            let places = frames.iter().flat_map(|frame| {
                let pose = prop.scenery.pose(frame.time);
                let to_plane = pose.rotation.as_dquat().inverse();
                frame
                    .figures
                    .iter()
                    .map(move |f| (to_plane * (f.origin - pose.position)).with_y(0.0))
            });
            let (low, high) = places
                .fold((DVec3::MAX, DVec3::MIN), |(low, high), at| (low.min(at), high.max(at)));
            let half_side = 0.5 * (high - low).max_element() + PLANE_MARGIN;
            let floor = square(half_side as f32, Material::plain([196, 200, 204], 0.0));
            let mesh = built_in::mesh(document, &[floor], false);
            json!({"mesh": mesh, "translation": low.midpoint(high).to_array()})
        } else {
            let mesh = self.meshes.entry(Arc::as_ptr(solid).cast());
            json!({"mesh": *mesh.or_insert_with(|| built_in::mesh(document, &solid.meshes, false))})
        };
        Ok(vec![document.push("nodes", node)])
    }
}
