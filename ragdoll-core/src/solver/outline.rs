//! The positions and velocities of a figure's capsules: all that the next narrow phase needs.
//!
//! A pack traces its figures' outlines after solving them. A figure that is changed afterwards is
//! traced alone, by the same code, and gets the same bits.

use super::body::Body;
use crate::lanes::{Lanes, Record, V3};
use crate::rig::{Extent, Model, Stretch};

/// Fills `outline` from the points of a `state`.
#[inline(always)]
pub(crate) fn trace<F: Lanes>(model: &Model, constants: &[F], state: &[F], outline: &mut [F]) {
    let (zero, count) = (constants[0].zero(), model.topology.world_capsules.len());
    let mut last_part = model.topology.root;
    let mut body = Body::fit(model, constants, state, last_part);
    let mut extent = Extent {
        min: V3::all(zero.splat(f32::MAX)),
        max: V3::all(zero.splat(f32::MIN)),
        velocity: body.velocity,
        speed: zero,
        inner_speed: zero,
        spin: zero,
    };
    for (index, &part) in model.topology.world_capsules.iter().enumerate() {
        if std::mem::replace(&mut last_part, part) != part {
            body = Body::fit(model, constants, state, part);
        }
        let capsule = model.layout.world_capsules.get(constants, index);
        let (from, along) = (body.axes * capsule.from, body.axes * capsule.along);
        let start = body.origin + from;
        let (first, last) = (body.velocity_at(from), body.velocity_at(from + along));
        let mut fields = [zero; Stretch::<f32>::LEN];
        Stretch { start, along, first, last }.write(&mut fields);
        for (field, value) in fields.into_iter().enumerate() {
            outline[field * count + index] = value;
        }
        let (end, radius) = (start + along, V3::all(capsule.radius));
        extent.min = extent.min.lesser(start.lesser(end) - radius);
        extent.max = extent.max.greater(start.greater(end) + radius);
        for end in [first, last] {
            extent.speed = extent.speed.greater(end.square());
            extent.inner_speed = extent.inner_speed.greater((end - extent.velocity).square());
        }
        extent.spin = extent.spin.greater(body.spin.square());
    }
    let (speed, inner_speed, spin) =
        (extent.speed.sqrt(), extent.inner_speed.sqrt(), extent.spin.sqrt());
    model.layout.extent.set(outline, 0, Extent { speed, inner_speed, spin, ..extent });
}
