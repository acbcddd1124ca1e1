//! Collects the contact planes near a block of capsules, and reduces them to the few that matter.
//!
//! A plane whose witness point lies behind a nearer plane cannot be reached, and is dropped. That
//! one rule removes duplicate triangles, internal edges and the seams between abutting boxes, with
//! nothing baked.

use super::Around;
use super::facet::Facet;
use super::obstacle::Form;
use super::solids::Solid;
use super::sweep::Sweep;
use super::wide_contact::{List, ON_PLANE, WideContact};
use crate::lanes::{Lanes, Segment, V3};

/// The most planes kept for each end of a capsule, and for its middle.
pub(super) const LAYERS: usize = 3;

/// The lists are pruned after this many obstacles, which bounds their size. Each obstacle of a run
/// has a bit in a `u64`.
const BETWEEN_PRUNINGS: usize = 64;
/// The most contacts that one obstacle makes between a capsule's ends: one for each edge of a box.
const MOST_BETWEEN: usize = 12;

pub(super) struct Manifolds<F: Lanes> {
    /// Candidate contacts at the start of each capsule, at its end, and between the two.
    lists: [List<F>; 3],
    /// The contacts that [`Manifolds::find`] kept.
    pub kept: Vec<WideContact<F>>,
    /// Whether the axis of a capsule goes through a face.
    pub pierced: bool,
    /// Whether the ignored collider is near a capsule that it passes through.
    pub near_ignored: bool,
}

impl<F: Lanes> Manifolds<F> {
    pub fn new(zero: F) -> Self {
        let list = |each: usize| {
            let mut room =
                Vec::with_capacity((each * BETWEEN_PRUNINGS + LAYERS + 1).next_power_of_two());
            room.push(zero.enter(|| WideContact::none(zero)));
            List { room, len: 0 }
        };
        Self {
            lists: [1, 1, MOST_BETWEEN].map(list),
            kept: Vec::with_capacity(3 * LAYERS),
            pierced: false,
            near_ignored: false,
        }
    }

    /// Tests the obstacles whose indices are in `sifted`.
    #[inline(always)]
    pub fn find(&mut self, sweep: &Sweep<'_, F>, around: Around<'_>, sifted: &[u16]) {
        self.lists.iter_mut().for_each(|list| list.len = 0);
        self.kept.clear();
        (self.pierced, self.near_ignored) = (false, false);
        for run in sifted.chunks(BETWEEN_PRUNINGS) {
            // Branchless, since which obstacles are near is unpredictable.
            let mut near = 0_u64;
            for (place, &index) in run.iter().enumerate() {
                near |=
                    u64::from(F::any(sweep.near(&around.obstacles[usize::from(index)]))) << place;
            }
            while near != 0 {
                self.try_obstacle(sweep, around, run[near.trailing_zeros() as usize].into());
                near &= near - 1;
            }
            if run.len() == BETWEEN_PRUNINGS {
                sweep.time.enter(
                    #[inline(always)]
                    || self.prune(sweep),
                );
            }
        }
        self.keep(sweep);
    }

    /// Appends each list's reduced contacts to `kept`, and returns where each list ends there.
    #[inline(always)]
    fn keep(&mut self, sweep: &Sweep<'_, F>) -> [usize; 3] {
        let (first, at_start) = (self.keep_nearest(0, sweep.time), self.kept.len());
        let (second, at_ends) = (self.keep_nearest(1, sweep.time), self.kept.len());
        if self.lists[2].len > 0 {
            self.drop_covered(sweep, &[first, second]);
            self.keep_nearest(2, sweep.time);
        }
        [at_start, at_ends, self.kept.len()]
    }

    /// Reduces the lists in place, to the contacts that [`Manifolds::keep`] chooses.
    #[inline(always)]
    fn prune(&mut self, sweep: &Sweep<'_, F>) {
        let (ends, mut start) = (self.keep(sweep), 0);
        for (list, end) in self.lists.iter_mut().zip(ends) {
            list.len = 0;
            for &touch in &self.kept[std::mem::replace(&mut start, end)..end] {
                list.offer(touch, true);
            }
        }
        self.kept.clear();
    }

    #[inline(always)]
    fn try_obstacle(&mut self, sweep: &Sweep<'_, F>, around: Around<'_>, index: usize) {
        let obstacle = &around.obstacles[index];
        let mut near = sweep.near(obstacle);
        if sweep.ignored.is(obstacle.material.object) {
            self.near_ignored |= F::any(near & sweep.ignoring);
            near = near & !sweep.ignoring;
        }
        let (relative, mut sweep) = (&mut None, *sweep);
        if let Some(mover) = obstacle.material.mover {
            sweep.block =
                relative.insert(sweep.block.relative_to(&around.movers[usize::from(mover)]));
        }
        match &obstacle.form {
            Form::Facet(facet) => self.test_facet(&sweep, facet, index, near),
            Form::Hull(_) => {}
            Form::Plane(plane) => self.test(&sweep, plane, index, near),
            Form::Cuboid(cuboid) => self.test(&sweep, cuboid, index, near),
            Form::Rod(rod) => self.test(&sweep, rod, index, near),
        }
    }

    #[inline(always)]
    fn test<S: Solid>(&mut self, sweep: &Sweep<'_, F>, solid: &S, index: usize, near: F::Mask) {
        let (block, like, within) = (sweep.block, sweep.time, sweep.within);
        for end in 0..2 {
            sweep.touch(
                solid,
                index,
                like.splat(end as f32),
                near & block.ends,
                &mut self.lists[end],
            );
        }
        self.pierced |= F::any(near & solid.entry(&block.axis).0);
        for edge in 0..S::EDGES {
            let (start, along, radius) = solid.edge(edge);
            let end = start + along;
            if !((start.min(end) - radius).cmple(within.1)
                & (start.max(end) + radius).cmpge(within.0))
            .all()
            {
                continue;
            }
            let edge = Segment::new(V3::splat(like, start), V3::splat(like, along));
            let (t, s) = block.axis.closest(&edge, 1e-5);
            let range = (block.radius + sweep.reach).plus(radius);
            let between = near
                & t.above(0.0)
                & t.below(1.0)
                & (block.axis.at(t) - edge.at(s)).square().lt(range * range);
            if F::any(between) {
                sweep.touch(solid, index, t, between, &mut self.lists[2]);
            }
        }
    }

    #[inline(always)]
    fn test_facet(&mut self, sweep: &Sweep<'_, F>, facet: &Facet, index: usize, near: F::Mask) {
        let (block, places) = (sweep.block, &facet.places(sweep.block));
        let near = near & Facet::is_near(places, block.radius, sweep.reach);
        if F::any(near) {
            self.pierced |= F::any(near & facet.entry(&block.axis).0);
            for end in 0..2 {
                let over = facet.end(block, places, end, sweep.time);
                sweep.touch_face(facet, index, &over, near & block.ends, &mut self.lists[end]);
            }
            sweep.touch_face(facet, index, &facet.between(block, places), near, &mut self.lists[2]);
        }
    }

    /// Keeps the nearest contacts of a list that do not hide each other, and returns the nearest.
    #[inline(always)]
    fn keep_nearest(&mut self, list: usize, like: F) -> WideContact<F> {
        let (mut first, touches) = (WideContact::none(like.zero()), self.lists[list].touches());
        if let [only] = touches {
            first.take_if_nearer(only);
            self.kept.extend(F::any(first.applies()).then_some(first));
            return first;
        }
        for layer in 0..LAYERS {
            let mut nearest = WideContact::none(like.zero());
            for touch in &*touches {
                nearest.take_if_nearer(touch);
            }
            if !F::any(nearest.applies()) {
                break;
            }
            self.kept.push(nearest);
            if layer == 0 {
                first = nearest;
            }
            let mut left = like.below(0.0);
            for touch in &mut *touches {
                // A ball can roll off an edge and on to a face behind that edge's plane.
                let alike = nearest.parting.normal.dot(touch.parting.normal).above(0.99);
                let final_word = nearest.parting.face | !touch.parting.face | alike;
                touch.drop_in(
                    nearest.hides(touch) & final_word & (nearest.t - touch.t).abs().below(0.1),
                );
                left = left | touch.applies();
            }
            if !F::any(left) {
                break;
            }
        }
        first
    }

    /// Drops mid-capsule contacts that lie behind a face which neither end of the capsule can
    /// cross.
    #[inline(always)]
    fn drop_covered(&mut self, sweep: &Sweep<'_, F>, nearest: &[WideContact<F>; 2]) {
        for end in 0..2 {
            let (own, other) = (&nearest[end], &nearest[1 - end]);
            let far_gap = own.height_of(sweep.block.axis.at(sweep.time.splat(1.0 - end as f32)))
                - sweep.block.radius;
            let alike =
                other.parting.face & own.parting.normal.dot(other.parting.normal).above(0.95);
            let covered = own.parting.face
                & (far_gap.gt(sweep.reach) | (alike & other.gap.lt(far_gap.plus(ON_PLANE))));
            for touch in self.lists[2].touches() {
                touch.drop_in(covered & own.hides(touch));
            }
        }
    }
}
