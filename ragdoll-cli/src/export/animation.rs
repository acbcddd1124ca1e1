//! The animation `ragdoll`: a key on every frame for each bone that moves relative to its parent,
//! and for scenery that moves or is removed.

use crate::document::Document;
use crate::document::remove;
use crate::frame::{Frame, Snapshot};
use crate::scene::Scenery;
use glam::{DMat4, DVec3, Quat, Vec3};
use ragdoll_core::{Skeleton, Transform};
use serde_json::{Value, json};

/// A smaller change, in metres or as a fraction, counts as rounding error.
const STILL: f32 = 1e-5;

pub struct Animation<'a> {
    frames: &'a [Frame],
    /// The accessor of the keys' times.
    times: usize,
    samplers: Vec<Value>,
    channels: Vec<Value>,
}

impl<'a> Animation<'a> {
    pub fn new(document: &mut Document, frames: &'a [Frame]) -> Self {
        let times: Vec<_> = frames.iter().map(|frame| [frame.time as f32]).collect();
        Self { frames, times: document.bounded(&times, None), samplers: vec![], channels: vec![] }
    }

    /// Poses and animates the `nodes` of a figure's bones. The root bones' parent node is at
    /// `start`.
    pub fn add(
        &mut self,
        document: &mut Document,
        poses: &[&Snapshot],
        start: DVec3,
        skeleton: &Skeleton,
        nodes: &[usize],
    ) {
        for (index, (bone, &node)) in skeleton.bones.iter().zip(nodes).enumerate() {
            let mut previous = bone.rest;
            let keys = poses.iter().map(|figure| {
                let into_parent = match bone.parent {
                    Some(parent) => figure.bones[parent].as_dmat4().inverse(),
                    None => DMat4::from_translation(figure.origin - start),
                };
                previous = decompose(into_parent * figure.bones[index].as_dmat4(), previous);
                previous
            });
            let keys: Vec<Transform> = keys.collect();
            let first = &poses[0].bones;
            let unit = bone.parent.map_or(1.0, |parent| first[parent].x_axis.length());
            // A root is always keyed, so that even a figure that never moves has an animation.
            let slack = bone.parent.map(|_| STILL / unit);
            remove(&mut document.json["nodes"][node], "matrix");
            let positions = keys.iter().map(|key| key.translation.to_array());
            self.channel(document, node, "translation", positions, slack);
            let rotations = keys.iter().map(|key| key.rotation.to_array());
            self.channel(document, node, "rotation", rotations, Some(STILL));
            let slack = STILL * keys[0].scale.abs().max_element();
            self.channel(
                document,
                node,
                "scale",
                keys.iter().map(|key| key.scale.to_array()),
                Some(slack),
            );
        }
    }

    /// Animates the `node` of a piece of scenery, and scales it to zero once it is removed.
    pub fn add_scenery(&mut self, document: &mut Document, node: usize, scenery: &Scenery) {
        let times = self.frames.iter().map(|frame| frame.time);
        if scenery.moves {
            let poses = times.clone().map(|time| scenery.pose(time));
            let positions = poses.clone().map(|pose| pose.position.as_vec3().to_array());
            self.channel(document, node, "translation", positions, Some(0.0));
            let rotations = poses.scan(Quat::IDENTITY, |previous, pose| {
                *previous = short_way(pose.rotation, *previous);
                Some(previous.to_array())
            });
            self.channel(document, node, "rotation", rotations, Some(0.0));
        }
        if scenery.remove_at.is_some() {
            self.show(document, node, times.map(|time| !scenery.is_gone(time)));
        }
    }

    /// Scales a `node` to zero on each frame on which it is not `shown`.
    pub fn show(
        &mut self,
        document: &mut Document,
        node: usize,
        shown: impl Iterator<Item = bool>,
    ) {
        let first = self.samplers.len();
        self.channel(document, node, "scale", shown.map(|it| [f32::from(it); 3]), Some(0.0));
        if let Some(sampler) = self.samplers.get_mut(first) {
            sampler["interpolation"] = "STEP".into();
        }
    }

    /// Poses the node at the first key, and adds a channel unless every key is within `slack` of
    /// the first.
    fn channel<const N: usize>(
        &mut self,
        document: &mut Document,
        node: usize,
        path: &str,
        keys: impl Iterator<Item = [f32; N]>,
        slack: Option<f32>,
    ) {
        let keys: Vec<[f32; N]> = keys.collect();
        document.json["nodes"][node][path] = keys[0].as_slice().into();
        let mut changes = keys.iter().flat_map(|key| key.iter().zip(keys[0]).map(|(a, b)| a - b));
        if slack.is_some_and(|slack| changes.all(|change| change.abs() <= slack)) {
            return;
        }
        let sampler = self.samplers.len();
        self.samplers.push(json!({"input": self.times, "output": document.accessor(&keys, None)}));
        self.channels.push(json!({"sampler": sampler, "target": {"node": node, "path": path}}));
    }

    pub fn finish(self, document: &mut Document) {
        let Self { samplers, channels, .. } = self;
        document.push(
            "animations",
            json!({"name": "ragdoll", "samplers": samplers, "channels": channels}),
        );
    }
}

/// The rotation keeps to the same hemisphere as `previous`. A degenerate matrix gives `previous`.
fn decompose(matrix: DMat4, previous: Transform) -> Transform {
    let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
    let (scale, translation): (Vec3, Vec3) = (scale.as_vec3(), translation.as_vec3());
    let rotation: Quat = rotation.normalize().as_quat();
    if !(rotation.is_finite() && translation.is_finite() && scale.is_finite()) {
        return previous;
    }
    Transform { translation, rotation: short_way(rotation, previous.rotation), scale }
}

fn short_way(rotation: Quat, previous: Quat) -> Quat {
    if rotation.dot(previous) < 0.0 { -rotation } else { rotation }
}
