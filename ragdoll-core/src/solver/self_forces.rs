//! Keeps a figure's parts out of each other, with friction, and its legs within their hamstrings.
//!
//! A few passes do not converge for rows on one limb, and the residual would make the limb creep.
//! So each row is warm started from its last force.

use super::friction::bounded;
use super::inputs::Inputs;
use super::rows::{Push, Rows};
use super::self_contacts::{Gap, SelfContacts};
use super::tree::Tree;
use crate::lanes::{Lanes, Record, V3};
use crate::rig::{GapForce, Model};
use glam::Vec3;

/// A gap that has rows in this substep.
struct Pressed<F> {
    key: f32,
    /// The gap's first row, and that row's direction. A tendon's force is kept as the X of a
    /// vector.
    row: usize,
    normal: V3<F>,
    /// The directions of the two friction rows that follow, if there are any.
    ways: Option<[V3<F>; 2]>,
}

pub(super) struct SelfForces<F> {
    pressed: Vec<Pressed<F>>,
}

impl<F: Lanes> SelfForces<F> {
    pub fn new() -> Self {
        Self { pressed: vec![] }
    }

    pub fn reserve(&mut self, gaps: usize) {
        self.pressed.clear();
        self.pressed.reserve(gaps);
    }

    /// Makes rows for each gap that may close in a substep.
    #[inline(always)]
    pub fn add(
        &mut self,
        inputs: &Inputs<'_, F>,
        gaps: &SelfContacts<F>,
        tree: &mut Tree<F>,
        rows: &mut Rows<F>,
    ) {
        let Inputs { model, constants, bodies, params, substep, .. } = *inputs;
        let zero = substep.time.zero();
        self.pressed.clear();
        for index in 0..gaps.count(model) {
            let gap = gaps.gap(index, model, constants, bodies, params);
            let mut opening = zero;
            for push in gap.pushes.iter().chain(&gap.thigh) {
                let (body, impulse) = (&bodies.placed[push.part].body, push.impulse);
                let velocity = body.velocity - body.spin.cross(body.arm);
                opening = opening + impulse.linear.dot(velocity) + impulse.angular.dot(body.spin);
            }
            let lanes = (gap.width + opening.lesser(zero) * substep.time.times(1.5)).lt(gap.near);
            if !F::any(lanes) {
                continue;
            }
            let normal = if gap.is_angle() {
                V3::splat(zero, Vec3::X)
            } else {
                gap.pushes[0].impulse.linear
            };
            let last = last_impulse(inputs, gap.key);
            // The target ignores the parts' bias velocities, so that zero speeds satisfy every row.
            let least = -gap.width.at_least(0.0) * substep.rate;
            let row = gap.add_row(model, tree, least, lanes, last.dot(normal).at_least(0.0), rows);
            let mut ways = None;
            if !gap.is_angle() {
                let pressing = rows.presses(row, &tree.speeds);
                if F::any(pressing) {
                    ways = Some(add_friction(inputs, &gap, (row, pressing), last, tree, rows));
                }
            }
            self.pressed.push(Pressed { key: gap.key, row, normal, ways });
        }
    }

    /// Stores the first few forces in each lane, for warm starting.
    #[inline(always)]
    pub fn finish(&self, model: &Model, state: &mut [F], rows: &Rows<F>, rate: F) {
        let (table, mut count) = (model.layout.gap_forces, rate.zero());
        for place in 0..model.topology.remembered_gaps() {
            table.set(state, place, GapForce::filled(count));
        }
        for &Pressed { key, row, normal, ways } in &self.pressed {
            let pushes = rows.impulse(row).above(0.0);
            if !F::any(pushes) {
                continue;
            }
            let mut impulse = normal * rows.impulse(row);
            if let Some([along, across]) = ways {
                impulse += along * rows.impulse(row + 1) + across * rows.impulse(row + 2);
            }
            let force = impulse * rate;
            for place in 0..model.topology.remembered_gaps() {
                // Each lane fills a place at most once, starting from zero, so adding is assigning.
                let here = pushes & count.plus(-(place as f32)).abs().below(0.5);
                let kept = table.get(state, place);
                let key = kept.key + rate.splat(key).only(here);
                table.set(state, place, GapForce { key, force: kept.force + force.only(here) });
            }
            count = count + rate.splat(1.0).only(pushes);
        }
    }
}

/// The warm-start impulse of the gap with this `key`. It is capped at a steady load: any more was
/// an impact, which is over.
#[inline(always)]
fn last_impulse<F: Lanes>(
    &Inputs { model, state, params, substep, .. }: &Inputs<'_, F>,
    key: f32,
) -> V3<F> {
    let mut force = V3::all(substep.time.zero());
    for place in 0..model.topology.remembered_gaps() {
        let kept = model.layout.gap_forces.get(state, place);
        force = V3::select(kept.key.plus(-key).abs().below(0.5), kept.force, force);
    }
    bounded(force * substep.time, substep.steady * params.mass.times(0.3))
}

/// Adds a contact's two friction rows, in the lanes where its normal `row` is `pressing`. Returns
/// their directions.
#[inline(always)]
fn add_friction<F: Lanes>(
    &Inputs { model, bodies, params, .. }: &Inputs<'_, F>,
    gap: &Gap<F>,
    (row, pressing): (usize, F::Mask),
    last: V3<F>,
    tree: &mut Tree<F>,
    rows: &mut Rows<F>,
) -> [V3<F>; 2] {
    let ([one, other], topology) = (gap.pushes, &model.topology);
    let (first, second) = (&bodies.placed[one.part].body, &bodies.placed[other.part].body);
    let (normal, zero) = (one.impulse.linear, params.friction.zero());
    // The first row lies along the sliding, and the nudge gives a direction where there is none.
    let sliding = first.velocity_at(gap.arms[0]) - second.velocity_at(gap.arms[1]);
    let along = (sliding + V3::splat(zero, Vec3::new(3e-3, 7e-3, 5e-3))).across(normal).unit();
    let ways = [along, normal.cross(along)];
    for way in ways {
        let (one, other) =
            (Push::at(one.part, gap.arms[0], way), Push::at(other.part, gap.arms[1], -way));
        one.join(other, topology, tree, &mut rows.entries).finish(
            topology,
            tree,
            &mut rows.entries,
        );
        rows.close(zero, pressing, last.dot(way), Some((row, params.friction)), &mut tree.speeds);
    }
    ways
}
