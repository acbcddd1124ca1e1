//! Every plane that a block of capsules comes near, and the few that matter.
//!
//! A plane whose witness lies behind a nearer plane cannot be reached, and is dropped. That one rule
//! removes duplicate triangles, inner edges and the seams between abutting boxes, with nothing baked.

use super::facet::{Facet, Over};
use super::obstacle::{Form, Obstacle};
use super::solids::{Ball, Parting, Solid};
use super::survey::Block;
use crate::lanes::{Lanes, Segment, V3};
use glam::Vec3;

/// The most planes kept for each end of a capsule, and for its length.
pub(super) const LAYERS: usize = 3;
/// The gap of a touch in the lanes that it does not apply to.
const NONE: f32 = 1e30;
/// A witness this near to a plane, in metres, counts as on it.
const ON_PLANE: f32 = 5e-4;

#[derive(Clone, Copy)]
pub(super) struct Touch<F: Lanes> {
    pub parting: Parting<F>,
    pub gap: F,
    /// How far along the capsule.
    pub t: F,
    /// Index among the figure's obstacles.
    pub obstacle: F,
}

impl<F: Lanes> Touch<F> {
    #[inline(always)]
    fn none(zero: F) -> Self {
        let parting =
            Parting { normal: V3::all(zero), witness: V3::all(zero), face: zero.above(0.0) };
        Self { parting, gap: zero.splat(NONE), t: zero, obstacle: zero }
    }

    #[inline(always)]
    fn applies(&self) -> F::Mask {
        self.gap.below(NONE)
    }

    #[inline(always)]
    fn drop_in(&mut self, lanes: F::Mask) {
        self.gap = F::select(lanes, self.gap.splat(NONE), self.gap);
    }

    #[inline(always)]
    fn height_of(&self, point: V3<F>) -> F {
        self.parting.normal.dot(point - self.parting.witness)
    }

    #[inline(always)]
    fn hides(&self, other: &Self) -> F::Mask {
        self.applies() & self.height_of(other.parting.witness).below(ON_PLANE)
    }

    #[inline(always)]
    fn take_if_nearer(&mut self, other: &Self) {
        let nearer = other.gap.lt(self.gap);
        let (own, others) = (self.parting, other.parting);
        *self = Self {
            parting: Parting {
                normal: V3::select(nearer, others.normal, own.normal),
                witness: V3::select(nearer, others.witness, own.witness),
                face: (nearer & others.face) | (!nearer & own.face),
            },
            gap: F::select(nearer, other.gap, self.gap),
            t: F::select(nearer, other.t, self.t),
            obstacle: F::select(nearer, other.obstacle, self.obstacle),
        };
    }
}

/// A block over one slice of time.
pub(super) struct Sweep<'a, F: Lanes> {
    pub block: &'a Block<F>,
    pub time: F,
    /// How far each capsule may get in that time, in metres.
    pub reach: F,
}

impl<F: Lanes> Sweep<'_, F> {
    #[inline(always)]
    fn touch_face(
        &self,
        facet: &Facet,
        obstacle: usize,
        over: &Over<F>,
        lanes: F::Mask,
        list: &mut Vec<Touch<F>>,
    ) {
        let (t, gap) = (over.t, over.height.abs() - self.block.radius);
        let near = lanes & over.lanes & gap.lt(self.reach);
        if F::any(near) {
            let plane = V3::splat(t, facet.normal);
            let witness = over.above - plane * facet.height(over.above);
            let parting = Parting { normal: plane * over.height.side(), witness, face: near };
            list.push(Touch {
                parting,
                gap: F::select(near, gap, t.splat(NONE)),
                t,
                obstacle: t.splat(obstacle as f32),
            });
        }
    }

    #[inline(always)]
    fn touch(
        &self,
        solid: &impl Solid,
        obstacle: usize,
        t: F,
        lanes: F::Mask,
        list: &mut Vec<Touch<F>>,
    ) {
        let centre = self.block.axis.at(t);
        // Between its ends a capsule slides over an edge, so no one ball of it is heading anywhere.
        let time = self.time.only(!(t.above(0.0) & t.below(1.0)));
        let ball = Ball {
            centre,
            heading: centre + self.block.velocity_at(t) * time,
            radius: self.block.radius,
        };
        let parting = solid.parting(&ball);
        let gap = parting.normal.dot(centre - parting.witness) - ball.radius;
        let near = lanes & gap.lt(self.reach);
        if F::any(near) {
            list.push(Touch {
                parting,
                gap: F::select(near, gap, t.splat(NONE)),
                t,
                obstacle: t.splat(obstacle as f32),
            });
        }
    }
}

pub(super) struct Touches<F: Lanes> {
    /// At the start of each capsule, at its end, and between.
    lists: [Vec<Touch<F>>; 3],
    /// What [`Touches::find`] kept.
    pub kept: Vec<Touch<F>>,
    /// Whether the axis of a capsule goes through a face.
    pub pierced: bool,
}

impl<F: Lanes> Touches<F> {
    pub fn new() -> Self {
        Self {
            lists: [64, 64, 128].map(Vec::with_capacity),
            kept: Vec::with_capacity(3 * LAYERS),
            pierced: false,
        }
    }

    /// Tests the obstacles that reach into the box `within`.
    #[inline(always)]
    pub fn find(&mut self, sweep: &Sweep<'_, F>, obstacles: &[Obstacle], within: (Vec3, Vec3)) {
        self.lists.iter_mut().for_each(Vec::clear);
        self.kept.clear();
        self.pierced = false;
        let (min, max) = sweep.block.bounds(sweep.reach);
        for (index, obstacle) in obstacles.iter().enumerate() {
            if !obstacle.overlaps(within.0, within.1) {
                continue;
            }
            let apart = (min - V3::splat(min.x, obstacle.max))
                .greater(V3::splat(min.x, obstacle.min) - max);
            let near = sweep.block.real & apart.largest().below(0.0);
            if F::any(near) {
                match &obstacle.form {
                    Form::Plane(plane) => self.test(sweep, plane, index, near, within),
                    Form::Facet(facet) => self.test_facet(sweep, facet, index, near),
                    Form::Cuboid(cuboid) => self.test(sweep, cuboid, index, near, within),
                    Form::Rod(rod) => self.test(sweep, rod, index, near, within),
                }
            }
        }
        let nearest = [self.keep_nearest(0, sweep.time), self.keep_nearest(1, sweep.time)];
        if !self.lists[2].is_empty() {
            self.drop_covered(sweep, &nearest);
            self.keep_nearest(2, sweep.time);
        }
    }

    #[inline(always)]
    fn test<S: Solid>(
        &mut self,
        sweep: &Sweep<'_, F>,
        solid: &S,
        index: usize,
        near: F::Mask,
        within: (Vec3, Vec3),
    ) {
        let (block, like) = (sweep.block, sweep.time);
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
        let block = sweep.block;
        let near = near & facet.is_near(block, sweep.reach);
        if F::any(near) {
            self.pierced |= F::any(near & facet.entry(&block.axis).0);
            for end in 0..2 {
                let over = facet.end(block, end, sweep.time);
                sweep.touch_face(facet, index, &over, near & block.ends, &mut self.lists[end]);
            }
            sweep.touch_face(facet, index, &facet.between(block), near, &mut self.lists[2]);
        }
    }

    /// Keeps the nearest touches of a list that do not hide each other, and returns the very nearest.
    #[inline(always)]
    fn keep_nearest(&mut self, list: usize, like: F) -> Touch<F> {
        let mut first = Touch::none(like.zero());
        for layer in 0..LAYERS {
            let mut nearest = Touch::none(like.zero());
            for touch in &self.lists[list] {
                nearest.take_if_nearer(touch);
            }
            if !F::any(nearest.applies()) {
                break;
            }
            self.kept.push(nearest);
            if layer == 0 {
                first = nearest;
            }
            if self.lists[list].len() == 1 {
                break;
            }
            for touch in &mut self.lists[list] {
                // A ball can roll off an edge and on to a face behind that edge's plane.
                let alike = nearest.parting.normal.dot(touch.parting.normal).above(0.99);
                let final_word = nearest.parting.face | !touch.parting.face | alike;
                touch.drop_in(
                    nearest.hides(touch) & final_word & (nearest.t - touch.t).abs().below(0.1),
                );
            }
        }
        first
    }

    /// Drops what lies behind a face that neither end of the capsule can get through.
    #[inline(always)]
    fn drop_covered(&mut self, sweep: &Sweep<'_, F>, nearest: &[Touch<F>; 2]) {
        for end in 0..2 {
            let (own, other) = (&nearest[end], &nearest[1 - end]);
            let far_gap = own.height_of(sweep.block.axis.at(sweep.time.splat(1.0 - end as f32)))
                - sweep.block.radius;
            let alike =
                other.parting.face & own.parting.normal.dot(other.parting.normal).above(0.95);
            let covered = own.parting.face
                & (far_gap.gt(sweep.reach) | (alike & other.gap.lt(far_gap.plus(ON_PLANE))));
            for touch in &mut self.lists[2] {
                touch.drop_in(covered & own.hides(touch));
            }
        }
    }
}
