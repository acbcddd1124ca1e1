//! Finds the contacts between two figures. Each capsule of one is tested against a block of the
//! other's, in lanes.

use super::survey::{Block, Survey, stretches};
use crate::lanes::{Lanes, MAX_WIDTH, Segment, V3};
use crate::rig::Model;
use crate::solver::STEP;
use glam::Vec3;
use std::ops::ControlFlow;

/// A capsule of one figure that is near a capsule of another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PairContact {
    /// The index of each figure's world capsule, and of that capsule's part.
    pub limbs: [usize; 2],
    pub parts: [usize; 2],
    /// The closest point on each axis, in its part's frame.
    pub points: [V3<f32>; 2],
    pub radii: [f32; 2],
    /// The first figure's origin, from the second's.
    pub apart: V3<f32>,
    /// Toward the first figure.
    pub normal: V3<f32>,
    /// The gap between the capsules, in metres, and the relative speed of their points, in m/s.
    pub gap: f32,
    pub speed: f32,
}

/// Two figures that may touch.
#[derive(Clone, Copy)]
pub(crate) struct Pair<'a> {
    /// The model and the outline of each.
    pub figures: [(&'a Model, &'a [f32]); 2],
    /// The first figure's origin, from the second's.
    pub apart: Vec3,
    /// Two capsules get a contact if they may come within `margin` metres in this many seconds.
    pub time: f32,
    pub margin: f32,
}

/// Receives each contact, and returns `Break` to end the search.
pub(crate) type Met<'a> = &'a mut dyn FnMut(&PairContact) -> ControlFlow<()>;

/// The start of a world capsule's axis, and the vector to its end.
pub(crate) fn axis_of(model: &Model, outline: &[f32], limb: usize) -> [Vec3; 2] {
    let stretch = stretches(0.0, model, outline, limb);
    [stretch.start.into(), stretch.along.into()]
}

/// A block of capsules, and the swept bounding box of each over a step.
struct Swept<F: Lanes> {
    block: Block<F>,
    min: V3<F>,
    max: V3<F>,
    /// The lanes that collide with other figures.
    fills: F::Mask,
}

impl<F: Lanes> Swept<F> {
    #[inline(always)]
    fn new(zero: F, (model, outline): (&Model, &[f32]), first: usize) -> Self {
        let block = Block::new(zero, model, outline, first);
        let (start, end) = (block.axis.start, block.axis.start + block.axis.along);
        let step = zero.splat(STEP as f32);
        let (early, late) = (block.velocities[0] * step, block.velocities[1] * step);
        // An impact from a third figure can deflect the capsule.
        let padding = V3::all(block.radius + early.abs().greater(late.abs()).largest().times(0.5));
        Self {
            block,
            min: start.lesser(start + early).lesser(end.lesser(end + late)) - padding,
            max: start.greater(start + early).greater(end.greater(end + late)) + padding,
            fills: zero
                .load(&model.capsule_lanes[first / MAX_WIDTH].fills[first % MAX_WIDTH..])
                .above(0.5),
        }
    }

    /// The lanes whose box overlaps the box from `min` to `max`.
    #[inline(always)]
    fn overlaps(&self, min: V3<F>, max: V3<F>) -> F::Mask {
        self.fills & !(self.min - max).greater(min - self.max).largest().above(0.0)
    }
}

/// Finds pair contacts, in working memory that it reuses.
pub(crate) struct PairCollider<F: Lanes> {
    zero: F,
    /// The second figure's capsules.
    blocks: Vec<Swept<F>>,
}

impl<F: Lanes> PairCollider<F> {
    pub fn new(zero: F) -> Self {
        Self { zero, blocks: vec![] }
    }

    pub fn reserve(&mut self, capsules: usize) {
        self.blocks.clear();
        self.blocks.reserve(capsules.div_ceil(F::WIDTH));
    }

    /// Calls `met` for each contact, ordered by the first figure's capsule and then the second's.
    pub fn collide(&mut self, pair: &Pair<'_>, met: Met<'_>) -> ControlFlow<()> {
        let swept = |(model, outline): (&Model, &[f32]), origin: Vec3| {
            let Survey { min, max, speed, .. } = Survey::of(model, outline);
            let reach = 1.5 * speed * STEP as f32 + pair.margin;
            [min + origin - reach, max + origin + reach]
        };
        let (own, others) =
            (swept(pair.figures[0], Vec3::ZERO), swept(pair.figures[1], -pair.apart));
        if (own[0] - others[1]).max(others[0] - own[1]).max_element() > 0.0 {
            return ControlFlow::Continue(());
        }
        self.zero.enter(
            #[inline(always)]
            || self.collide_within(pair, others, met),
        )
    }

    /// `bounds` is the second figure's swept box, relative to the first's origin.
    #[inline(always)]
    fn collide_within(
        &mut self,
        pair: &Pair<'_>,
        bounds: [Vec3; 2],
        met: Met<'_>,
    ) -> ControlFlow<()> {
        let (zero, [one, other]) = (self.zero, pair.figures);
        self.blocks.clear();
        for first in (0..other.0.world_capsules.len()).step_by(F::WIDTH) {
            self.blocks.push(Swept::new(zero, other, first));
        }
        for first in (0..one.0.world_capsules.len()).step_by(F::WIDTH) {
            let own = Swept::new(zero, one, first);
            let (apart, margin) = (V3::splat(zero, pair.apart), V3::all(zero.splat(pair.margin)));
            let (min, max) = (own.min + apart - margin, own.max + apart + margin);
            let mut lanes =
                F::bits(own.overlaps(V3::splat(zero, bounds[0]), V3::splat(zero, bounds[1])));
            while lanes != 0 {
                let lane = lanes.trailing_zeros() as usize % F::WIDTH;
                lanes &= lanes - 1;
                let (min, max) = (V3::splat(zero, min.lane(lane)), V3::splat(zero, max.lane(lane)));
                for (number, others) in self.blocks.iter().enumerate() {
                    let near = others.overlaps(min, max);
                    if F::any(near) {
                        test(
                            pair,
                            (&own.block, first, lane),
                            (&others.block, number * F::WIDTH, near),
                            met,
                        )?;
                    }
                }
            }
        }
        ControlFlow::Continue(())
    }
}

/// Tests one `lane` of a block against the `near` lanes of another. Each block comes with the index
/// of its first capsule.
#[inline(always)]
fn test<F: Lanes>(
    pair: &Pair<'_>,
    (own, first, lane): (&Block<F>, usize, usize),
    (others, others_first, near): (&Block<F>, usize, F::Mask),
    met: Met<'_>,
) -> ControlFlow<()> {
    let like = own.radius;
    let start = V3::splat(like, own.axis.start.lane(lane) + pair.apart);
    let axis = Segment::new(start, V3::splat(like, own.axis.along.lane(lane)));
    let (early, late) = (own.velocities[0].lane(lane), own.velocities[1].lane(lane));
    let (s, t) = axis.closest(&others.axis, 0.03);
    // The nudge gives a direction to axes that meet exactly.
    let between = axis.at(s) - others.axis.at(t) + V3::splat(like, Vec3::new(3e-8, 1e-7, 5e-8));
    let moving = V3::splat(like, early) + V3::splat(like, late - early) * s - others.velocity_at(t);
    let (normal, speed) = (between.unit(), moving.length());
    let gap = between.length().plus(-own.radius.lanes()[lane]) - others.radius;
    let travel = ((-normal.dot(moving)).at_least(0.0) + speed.times(0.5)).times(pair.time);
    let mut lanes = F::bits(near & gap.lt(travel.plus(pair.margin)));
    while lanes != 0 {
        let other = lanes.trailing_zeros() as usize % F::WIDTH;
        lanes &= lanes - 1;
        let limbs = [first + lane, others_first + other];
        let (a, b) = (
            pair.figures[0].0.world_capsules[limbs[0]],
            pair.figures[1].0.world_capsules[limbs[1]],
        );
        met(&PairContact {
            limbs,
            parts: [a.0, b.0],
            points: [
                a.1.from + a.1.along * s.lanes()[other],
                b.1.from + b.1.along * t.lanes()[other],
            ],
            radii: [a.1.radius, b.1.radius],
            apart: pair.apart.into(),
            normal: normal.lane(other).into(),
            gap: gap.lanes()[other],
            speed: speed.lanes()[other],
        })?;
    }
    ControlFlow::Continue(())
}
