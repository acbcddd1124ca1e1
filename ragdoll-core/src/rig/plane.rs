//! How a flat figure lies in the plane Z = 0.
//!
//! Every part's X axis lies along the world's Z, so its hinge turns in the plane. A figure whose X
//! axes point along -Z has been turned over, and is its own mirror image.

use super::{Model, join};
use crate::frame::Frame;
use crate::math;
use glam::{Quat, Vec3};

/// The rotation of a part that points along `direction` in the plane.
pub(crate) fn pointing(direction: Vec3, mirrored: bool) -> Quat {
    math::from_y_and_x(direction.with_z(0.0), if mirrored { Vec3::NEG_Z } else { Vec3::Z })
}

/// -1 for a mirrored part, and otherwise 1.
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
