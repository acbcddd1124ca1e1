//! How far a pose reaches.

use crate::frame::Frame;
use crate::math;
use crate::rig::ScaledRig;
use glam::Vec3;

/// The lowest and highest corners of the box around every shape.
pub(crate) fn bounds(rig: &ScaledRig, parts: &[Frame]) -> (Vec3, Vec3) {
    let (mut min, mut max) = (Vec3::MAX, Vec3::MIN);
    for (part, shape) in rig.shapes() {
        let half = |axis| shape.half_extent(math::rotate(parts[part].rotation.conjugate(), axis));
        let (centre, reach) =
            (parts[part].to_outer(shape.centre()), Vec3::from(Vec3::AXES.map(half)));
        (min, max) = (min.min(centre - reach), max.max(centre + reach));
    }
    (min, max)
}

/// How far any shape gets from the origin along a unit `direction`, in metres.
pub(crate) fn reach(rig: &ScaledRig, parts: &[Frame], direction: Vec3) -> f32 {
    let reaches = rig.shapes().map(|(part, shape)| {
        let half = shape.half_extent(math::rotate(parts[part].rotation.conjugate(), direction));
        parts[part].to_outer(shape.centre()).dot(direction) + half
    });
    reaches.fold(f32::MIN, f32::max)
}
