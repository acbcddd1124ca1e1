//! Constraints that close loops, and so lie outside the tree.
//!
//! A row is the change in the tree's scaled speeds per unit of such a constraint's impulse. Its
//! squared length is the inverse effective mass of the whole figure, including every term in the
//! tree, so one projection meets the constraint exactly and can only remove energy.

use super::tree::{Spatial, Tree};
use crate::lanes::{Lanes, V3};
use crate::rig::Topology;
use std::ops::Range;

/// What a row does to one joint's speeds, or to the slider's.
#[derive(Clone, Copy)]
pub(super) struct Entry<F> {
    pub place: usize,
    pub change: V3<F>,
}

/// An impulse on a part, about its origin.
#[derive(Clone, Copy)]
pub(super) struct Push<F> {
    pub part: usize,
    pub impulse: Spatial<F>,
}

impl<F: Lanes> Push<F> {
    /// Along a `direction`, at `arm` from the part's origin.
    #[inline(always)]
    pub fn at(part: usize, arm: V3<F>, direction: V3<F>) -> Self {
        Self { part, impulse: Spatial { angular: arm.cross(direction), linear: direction } }
    }

    #[inline(always)]
    pub fn about(part: usize, axis: V3<F>) -> Self {
        Self { part, impulse: Spatial { angular: axis, linear: V3::all(axis.x.zero()) } }
    }

    /// Appends the impulse's effect on its part's joint, and returns the remainder as a push on the
    /// parent. At the root it appends the effect on the slider too, and returns `None`.
    #[inline(always)]
    pub fn rise(
        self,
        topology: &Topology,
        tree: &Tree<F>,
        entries: &mut Vec<Entry<F>>,
    ) -> Option<Self> {
        let (joint, factor) =
            (topology.joint_of[self.part].map(|it| topology.joints[it]), &tree.factors[self.part]);
        let hinge = joint.is_some_and(|joint| joint.hinge);
        let change = factor.response(hinge, self.impulse.angular);
        let Spatial { angular, linear } = factor.remainder(hinge, self.impulse, change);
        entries.push(Entry { place: self.part, change });
        let Some(joint) = joint else {
            entries.push(Entry { place: tree.factors.len(), change: tree.slider.forward(linear) });
            return None;
        };
        Some(Self {
            part: joint.parent,
            impulse: Spatial { angular: angular + factor.offset.cross(linear), linear },
        })
    }

    /// Propagates the impulse all the way to the root.
    #[inline(always)]
    pub fn finish(mut self, topology: &Topology, tree: &Tree<F>, entries: &mut Vec<Entry<F>>) {
        while let Some(above) = self.rise(topology, tree, entries) {
            self = above;
        }
    }

    /// Propagates this push and `other` to their nearest common ancestor, and returns their sum.
    #[inline(always)]
    pub fn join(
        mut self,
        mut other: Self,
        topology: &Topology,
        tree: &Tree<F>,
        entries: &mut Vec<Entry<F>>,
    ) -> Self {
        while self.part != other.part {
            // A joint comes after those above it, and the root has none.
            let lower = if topology.joint_of[self.part] > topology.joint_of[other.part] {
                &mut self
            } else {
                &mut other
            };
            let Some(above) = lower.rise(topology, tree, entries) else { break };
            *lower = above;
        }
        self.impulse.angular += other.impulse.angular;
        self.impulse.linear += other.impulse.linear;
        self
    }
}

/// The speed that a row has, given the tree's `speeds`.
#[inline(always)]
pub(super) fn speed<F: Lanes>(entries: &[Entry<F>], speeds: &[V3<F>]) -> F {
    let mut sum = V3::all(speeds[0].x.zero());
    for entry in entries {
        sum += entry.change.scaled(speeds[entry.place]);
    }
    sum.x + sum.y + sum.z
}

/// The speed that a unit of one row's impulse gives another that has the same places.
#[inline(always)]
pub(super) fn give<F: Lanes>(zero: F, one: &[Entry<F>], other: &[Entry<F>]) -> F {
    let mut sum = V3::all(zero);
    for (one, other) in one.iter().zip(other) {
        sum += one.change.scaled(other.change);
    }
    sum.x + sum.y + sum.z
}

#[inline(always)]
pub(super) fn apply<F: Lanes>(entries: &[Entry<F>], impulse: F, speeds: &mut [V3<F>]) {
    for entry in entries {
        speeds[entry.place] += entry.change * impulse;
    }
}

const PASSES: usize = 3;
/// Regularisation added to a row's inverse effective mass, as a share of the figure's inverse mass.
/// Joints can lock a row's direction, and meeting it would then take an unbounded impulse.
const LEAST_GIVE: f32 = 0.002;

struct Row<F> {
    entries: Range<usize>,
    /// The target speed, and the effective mass. Both are zero in lanes where the row is inactive.
    target: F,
    mass: F,
    impulse: F,
    /// For a friction row: its normal row, and the coefficient. Any other row can only push.
    friction: Option<(usize, F)>,
}

/// The rows within a figure: self-contacts, their friction, and tendons.
pub(super) struct Rows<F> {
    pub entries: Vec<Entry<F>>,
    rows: Vec<Row<F>>,
    /// [`LEAST_GIVE`] over the figure's mass, in 1/kg.
    least_give: F,
}

impl<F: Lanes> Rows<F> {
    pub fn new(zero: F) -> Self {
        Self { entries: vec![], rows: vec![], least_give: zero }
    }

    pub fn reserve(&mut self, rows: usize) {
        self.entries.clear();
        self.rows.clear();
        self.rows.reserve(rows);
        self.entries.reserve(10 * rows);
    }

    /// Starts afresh, for figures of this `mass`.
    #[inline(always)]
    pub fn clear(&mut self, mass: F) {
        self.least_give = mass.inverse().times(LEAST_GIVE);
        self.entries.clear();
        self.rows.clear();
    }

    /// Makes a row from the entries added since the last, with this `target` speed in `lanes`, warm
    /// started from `impulse`. Returns its number.
    #[inline(always)]
    pub fn close(
        &mut self,
        target: F,
        lanes: F::Mask,
        impulse: F,
        friction: Option<(usize, F)>,
        speeds: &mut [V3<F>],
    ) -> usize {
        let entries = self.rows.last().map_or(0, |row| row.entries.end)..self.entries.len();
        let (own, impulse) = (&self.entries[entries.clone()], impulse.only(lanes));
        let mass = (give(target.zero(), own, own) + self.least_give).inverse().only(lanes);
        apply(own, impulse, speeds);
        self.rows.push(Row { entries, target: target.only(lanes), mass, impulse, friction });
        self.rows.len() - 1
    }

    #[inline(always)]
    pub fn impulse(&self, row: usize) -> F {
        self.rows[row].impulse
    }

    /// The lanes in which a `row` pushes, or falls short of its target.
    #[inline(always)]
    pub fn presses(&self, row: usize, speeds: &[V3<F>]) -> F::Mask {
        let row = &self.rows[row];
        let lack = row.target - speed(&self.entries[row.entries.clone()], speeds);
        row.impulse.above(0.0) | (lack * row.mass).above(0.0)
    }

    /// Solves the rows sequentially, in several passes, since rows on one limb undo a little of
    /// each other's work.
    #[inline(always)]
    pub fn solve(&mut self, speeds: &mut [V3<F>]) {
        // A figure with more parts has more rows that interact.
        for _ in 0..PASSES.max(speeds.len() / 4) {
            for row in 0..self.rows.len() {
                self.meet(row, speeds);
            }
        }
    }

    #[inline(always)]
    fn meet(&mut self, number: usize, speeds: &mut [V3<F>]) {
        let row = &self.rows[number];
        let entries = &self.entries[row.entries.clone()];
        let wanted = row.impulse + (row.target - speed(entries, speeds)) * row.mass;
        let impulse = match row.friction {
            Some((pressing, friction)) => wanted.within(friction * self.rows[pressing].impulse),
            None => wanted.at_least(0.0),
        };
        apply(entries, impulse - row.impulse, speeds);
        self.rows[number].impulse = impulse;
    }
}
