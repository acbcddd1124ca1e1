//! Puts a figure's parts end to end.

use super::Model;
use crate::frame::Frame;
use crate::lanes::true_hinge;
use crate::math;
use glam::Vec3;

/// Puts the root at `root`, and every other part at its joint.
pub(crate) fn join(model: &Model, root: Vec3, parts: &mut [Frame]) {
    parts[model.topology.root].position = root;
    for joint in &model.topology.joints {
        let origin = model.layout.parts.get(&model.constants, joint.child).origin;
        parts[joint.child].position = parts[joint.parent].to_outer(origin.into());
    }
}

/// Makes any frames a pose that the rig can take: its hinges true, and its parts joined.
pub(crate) fn make_true(model: &Model, parts: &mut [Frame]) {
    for joint in model.topology.joints.iter().filter(|joint| joint.hinge) {
        let neutral = model.layout.parts.get(&model.constants, joint.child).neutral;
        let neutral = math::compose(parts[joint.parent].rotation, neutral.into());
        parts[joint.child].rotation =
            true_hinge::<f32>(neutral.into(), parts[joint.child].rotation.into()).into();
    }
    join(model, parts[model.topology.root].position, parts);
}

/// Turns the `chosen` of the `parts` about a `pivot`.
pub(crate) fn turn_about(pivot: Vec3, turn: glam::Quat, chosen: super::Parts, parts: &mut [Frame]) {
    for (_, part) in parts.iter_mut().enumerate().filter(|(index, _)| chosen.contains(*index)) {
        let Frame { position, rotation } =
            Frame { position: part.position - pivot, ..*part }.turned(turn);
        *part = Frame { position: position + pivot, rotation: math::normalize(rotation) };
    }
}
