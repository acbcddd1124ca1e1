//! The box around a pose.

use crate::desc::RagdollDesc;
use crate::frame::Frame;
use crate::math;
use glam::Vec3;

/// The lowest and highest corners of the box around every shape.
pub(crate) fn bounds(desc: &RagdollDesc, parts: &[Frame]) -> (Vec3, Vec3) {
    let (mut min, mut max) = (Vec3::MAX, Vec3::MIN);
    for (part, frame) in desc.parts.iter().zip(parts) {
        let axes = Vec3::AXES.map(|axis| math::rotate(frame.rotation.conjugate(), axis));
        for shape in &part.shapes {
            let (centre, reach) = (
                frame.to_outer(shape.centre()),
                Vec3::from(axes.map(|axis| shape.half_extent(axis))),
            );
            (min, max) = (min.min(centre - reach), max.max(centre + reach));
        }
    }
    (min, max)
}
