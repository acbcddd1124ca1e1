//! Keeps the points at their distances (Jakobsen, *Advanced Character Physics*, 2001).
//!
//! A correction acts along the line between the points where they are, not where they are heading, as
//! in SHAKE (Ryckaert, Ciccotti and Berendsen, 1977). That is what keeps a spinning body spinning.

use crate::lanes::{Lanes, V3};
use crate::rig::Model;

/// One pass over every link and rivet. `state`'s velocities are the moves of this substep.
#[inline(always)]
pub(crate) fn hold_lengths<F: Lanes>(model: &Model, constants: &[F], state: &mut [F]) {
    let (positions, moves) = (model.layout.positions, model.layout.velocities);
    for (index, &(point, part)) in model.topology.rivets.iter().enumerate() {
        let rivet = model.layout.rivets.get(constants, index);
        let [i, j, k] = model.topology.triangles[part];
        let (a, b, c) = (positions.get(state, i), positions.get(state, j), positions.get(state, k));
        let (da, db, dc) = (moves.get(state, i), moves.get(state, j), moves.get(state, k));
        let (first, second) = ((b - a) + (db - da), (c - a) + (dc - da));
        let place =
            first * rivet.weights.y + second * rivet.weights.z + first.cross(second) * rivet.height;
        let own = moves.get(state, point);
        let error = (positions.get(state, point) - a) + (own - da) - place;
        let tilt = error * rivet.height;
        moves.set(state, point, own - error * rivet.own_response);
        moves.set(
            state,
            i,
            da + (error * rivet.weights.x + (b - c).cross(tilt)) * rivet.response.x,
        );
        moves.set(
            state,
            j,
            db + (error * rivet.weights.y + (c - a).cross(tilt)) * rivet.response.y,
        );
        moves.set(
            state,
            k,
            dc + (error * rivet.weights.z + (a - b).cross(tilt)) * rivet.response.z,
        );
    }
    for (index, &[a, b]) in model.topology.links.iter().enumerate() {
        let link = model.layout.links.get(constants, index);
        let span = positions.get(state, b) - positions.get(state, a);
        let (da, db) = (moves.get(state, a), moves.get(state, b));
        let square = (span + (db - da)).square();
        let excess = (square - link.square_length) / (square + link.square_length);
        moves.set(state, a, da + span * (excess * link.first));
        moves.set(state, b, db - span * (excess * link.second));
    }
}

/// The worst link's error, in metres.
#[inline(always)]
pub(super) fn length_error<F: Lanes>(model: &Model, constants: &[F], state: &[F]) -> F {
    let mut worst = state[0].zero();
    for (index, &[a, b]) in model.topology.links.iter().enumerate() {
        let span: V3<F> =
            model.layout.positions.get(state, b) - model.layout.positions.get(state, a);
        let rest = model.layout.links.get(constants, index).square_length.sqrt();
        worst = worst.greater((span.length() - rest).abs());
    }
    worst
}
