//! Forward kinematics: places a figure's parts so that their joints meet.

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

/// Turns arbitrary frames into a valid pose: aligns each hinge's axis, and joins the parts.
pub(crate) fn make_true(model: &Model, parts: &mut [Frame]) {
    for joint in model.topology.joints.iter().filter(|joint| joint.hinge) {
        let neutral = model.layout.parts.get(&model.constants, joint.child).neutral;
        let neutral = math::compose(parts[joint.parent].rotation, neutral.into());
        parts[joint.child].rotation =
            true_hinge::<f32>(neutral.into(), parts[joint.child].rotation.into()).into();
    }
    join(model, parts[model.topology.root].position, parts);
}

/// Rotates the `chosen` parts about a `pivot`.
pub(crate) fn turn_about(pivot: Vec3, turn: glam::Quat, chosen: super::Parts, parts: &mut [Frame]) {
    for (_, part) in parts.iter_mut().enumerate().filter(|(index, _)| chosen.contains(*index)) {
        let Frame { position, rotation } =
            Frame { position: part.position - pivot, ..*part }.turned(turn);
        *part = Frame { position: position + pivot, rotation: math::normalize(rotation) };
    }
}
