//! Holds a flat figure in the world's plane Z = 0.
//!
//! Each point keeps its distance from the plane, and the two points of a hinge stay one behind the
//! other. No part can then tilt, since every one but the root hangs on a hinge, and the root's triangle
//! lies in the plane.

use super::params::SliceParams;
use crate::lanes::{Lanes, V3};
use crate::rig::Model;

/// Corrects the moves of the flat lanes. `state`'s velocities are the moves of this substep.
#[inline(always)]
pub(super) fn hold<F: Lanes>(
    model: &Model,
    constants: &[F],
    state: &mut [F],
    params: &SliceParams<F>,
) {
    let flat = params.facing.abs().above(0.5);
    if !F::any(flat) {
        return;
    }
    let (positions, moves) = (model.layout.positions, model.layout.velocities);
    let topology = &model.topology;
    for (index, &[a, b]) in topology.links.iter().enumerate() {
        let part = topology.owners[a];
        if part != topology.root && topology.triangles[part][..2] == [a, b] {
            let link = model.layout.links.get(constants, index);
            let (da, db) = (moves.get(state, a), moves.get(state, b));
            let apart = (positions.get(state, b) - positions.get(state, a)) + (db - da);
            moves.set(state, a, V3::select(flat, da + apart * link.first, da));
            moves.set(state, b, V3::select(flat, db - apart * link.second, db));
        }
    }
    for point in 0..topology.point_count {
        let depth = params.plane + model.layout.places.get(constants, point).x * params.facing;
        let own = moves.get(state, point);
        let z = F::select(flat, depth - positions.get(state, point).z, own.z);
        moves.set(state, point, V3 { z, ..own });
    }
}
