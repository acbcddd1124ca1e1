//! Keeps the points at their distances (Jakobsen, *Advanced Character Physics*, 2001).
//!
//! A correction acts along the line between the points where they are, not where they are heading, as
//! in SHAKE (Ryckaert, Ciccotti and Berendsen, 1977). That is what keeps a spinning body spinning.

use super::points::Points;
use crate::lanes::{Lanes, V3};
use crate::rig::Model;

/// One pass over every link and rivet. `state`'s velocities are the moves of this substep.
#[inline(always)]
pub(crate) fn hold_lengths<F: Lanes>(model: &Model, constants: &[F], state: &mut [F]) {
    let mut points = Points::new(model, state);
    for (index, &(point, part)) in model.topology.rivets.iter().enumerate() {
        let rivet = model.layout.rivets.get(constants, index);
        let [i, j, k] = model.topology.triangles[part];
        let (a, b, c) = (points.at(i), points.at(j), points.at(k));
        let (da, db, dc) = (points.by(i), points.by(j), points.by(k));
        let (first, second) = ((b - a) + (db - da), (c - a) + (dc - da));
        let place =
            first * rivet.weights.y + second * rivet.weights.z + first.cross(second) * rivet.height;
        let own = points.by(point);
        let error = (points.at(point) - a) + (own - da) - place;
        let (tilt, weights, response) = (error * rivet.height, rivet.weights, rivet.response);
        points.set_by(point, own - error * rivet.own_response);
        points.set_by(i, da + (error * weights.x + (b - c).cross(tilt)) * response.x);
        points.set_by(j, db + (error * weights.y + (c - a).cross(tilt)) * response.y);
        points.set_by(k, dc + (error * weights.z + (a - b).cross(tilt)) * response.z);
    }
    let mut links = model.layout.links.all(constants);
    for &[a, b] in &model.topology.links {
        let Some(link) = links.next() else { break };
        let (span, da, db) = (points.at(b) - points.at(a), points.by(a), points.by(b));
        let square = (span + (db - da)).square();
        let excess = (square - link.square_length) / (square + link.square_length);
        points.set_by(a, da + span * (excess * link.first));
        points.set_by(b, db - span * (excess * link.second));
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
