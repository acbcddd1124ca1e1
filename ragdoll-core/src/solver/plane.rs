//! Holds a flat figure in the plane Z = 0.

use super::body::Body;
use super::orders::Orders;
use crate::lanes::{Lanes, Q4, V3};
use crate::rig::Model;

/// The share of a part's distance and tilt from the plane that one substep takes out.
const RECOVERY: f32 = 0.5;

/// Leaves each body of the flat lanes only its movement in the plane, and adds what brings it back
/// there.
#[inline(always)]
pub(super) fn hold<F: Lanes>(
    model: &Model,
    constants: &[F],
    bodies: &mut [Body<F>],
    orders: &Orders<F>,
) {
    let (flat, plane) = (orders.flat.above(0.5), orders.plane);
    if !F::any(flat) {
        return;
    }
    for (index, body) in bodies.iter_mut().enumerate() {
        let to_part: Q4<F> = model.layout.drawings.get(constants, index).to_part;
        let across = body.outward(to_part.rotate(V3::splat(plane, glam::Vec3::X)));
        let rate = across.z.side().times(RECOVERY);
        let turn = V3 { x: across.y * rate, y: -across.x * rate, z: body.next.turn.z };
        body.next.turn = V3::select(flat, turn, body.next.turn);
        body.next.shift.z =
            F::select(flat, (plane - body.centre.z).times(RECOVERY), body.next.shift.z);
    }
}
