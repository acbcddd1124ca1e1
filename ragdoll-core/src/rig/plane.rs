//! How a flat figure lies in the plane Z = 0.
//!
//! Every part's X axis lies along the world's Z, so its hinge turns in the plane. A figure whose X axes
//! point along -Z has been turned over, and is its own mirror image.

use super::{Model, join};
use crate::desc::{JointKind, RagdollDesc};
use crate::error::{Result, ensure};
use crate::frame::Frame;
use crate::math;
use glam::{Quat, Vec3};

/// The rotation of a part that points along `direction` in the plane.
pub(crate) fn pointing(direction: Vec3, mirrored: bool) -> Quat {
    math::from_y_and_x(direction.with_z(0.0), if mirrored { Vec3::NEG_Z } else { Vec3::Z })
}

/// -1 for a part that has been turned over, and otherwise 1.
pub(crate) fn facing(rotation: Quat) -> f32 {
    math::rotate(rotation, Vec3::X).z.signum()
}

/// Turns any pose into the plane, about the root's origin.
pub(crate) fn flatten(model: &Model, parts: &mut [Frame]) {
    let root = parts[model.topology.root];
    let mirrored = facing(root.rotation) < 0.0;
    for part in parts.iter_mut() {
        part.rotation = pointing(math::rotate(part.rotation, Vec3::Y), mirrored);
    }
    join(model, root.position.with_z(0.0), parts);
}

/// Checks that a desc which is otherwise valid lies in the plane, and can move in it.
pub(super) fn validate(desc: &RagdollDesc) -> Result<()> {
    let faces_z =
        |rotation| math::rotate(math::normalize(rotation), Vec3::X).distance(Vec3::Z) < 1e-3;
    for part in &desc.parts {
        let name = &part.name;
        ensure!(
            faces_z(part.rotation),
            "part `{name}`: in a flat desc, `rotation` must take its X axis to +Z"
        );
        ensure!(
            part.shapes
                .iter()
                .all(|shape| shape.centre().x.abs().max(part.position.z.abs()) < 1e-4),
            "part `{name}`: in a flat desc, its `position` and its shapes' centres must be at Z = 0"
        );
    }
    for joint in &desc.joints {
        ensure!(
            matches!(joint.kind, JointKind::Hinge { .. }) && joint.neutral.is_none_or(faces_z),
            "the joint of part `{}`: in a flat desc, it must be a hinge about +Z",
            desc.parts[joint.child].name
        );
    }
    Ok(())
}
