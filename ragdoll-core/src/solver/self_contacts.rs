//! Finds and measures the gaps within a figure: between its parts, and in its hamstrings.

use super::bodies::Bodies;
use super::params::SliceParams;
use super::rows::{Push, Rows};
use super::tree::Tree;
use crate::lanes::{Lanes, Segment, V3};
use crate::rig::Model;

/// Draws the contact of nearly parallel capsules toward their middles, so that it does not jump
/// from end to end.
const CENTRING: f32 = 0.03;
/// A gap gets a row if it will be narrower than this: between parts, in metres at the size of a
/// human, and in a tendon, roughly in radians.
const NEAR: f32 = 0.002;
const NEARLY_TAUT: f32 = 0.02;
/// How much the cosine of a thigh's lift may fall, per unit sine of half its knee's bend. A knee
/// bent by 60° then lets the thigh lift 40° farther than a straight knee does.
const SLACKENING: f32 = 1.35;

/// Two capsules that are near each other in at least one lane.
#[derive(Clone, Copy)]
struct SelfContact<F> {
    pair: usize,
    parts: [usize; 2],
    /// The closest point on each axis, in its part's frame.
    points: [V3<F>; 2],
    /// Points toward the first capsule.
    normal: V3<F>,
    /// The least allowed distance between the points; hugely negative in lanes where the capsules
    /// are not near.
    clearance: F,
    /// The first capsule's radius.
    radius: F,
}

/// The current state of a self-contact or a tendon (a hamstring, or the limit on the stride).
#[derive(Clone, Copy)]
pub(super) struct Gap<F> {
    /// A unit impulse's push on each part. A hamstring also turns the thigh between them.
    pub pushes: [Push<F>; 2],
    pub thigh: Option<Push<F>>,
    /// A contact's point, from each part's origin.
    pub arms: [V3<F>; 2],
    /// Negative if violated: in metres, or for a tendon roughly in radians.
    pub width: F,
    /// The width below which the gap gets a row.
    pub near: F,
    /// Identifies the gap within its figure, from slice to slice. Negative for a tendon; never
    /// zero.
    pub key: f32,
}

impl<F: Lanes> Gap<F> {
    /// Adds the gap's row, which keeps the opening speed in `lanes` at or above `least`, warm
    /// started from `impulse`.
    #[inline(always)]
    pub fn add_row(
        &self,
        model: &Model,
        tree: &mut Tree<F>,
        least: F,
        lanes: F::Mask,
        impulse: F,
        rows: &mut Rows<F>,
    ) -> usize {
        let ([mut one, other], topology) = (self.pushes, &model.topology);
        if let Some(thigh) = self.thigh {
            one = one.join(thigh, topology, tree, &mut rows.entries);
        }
        one.join(other, topology, tree, &mut rows.entries).finish(
            topology,
            tree,
            &mut rows.entries,
        );
        rows.close(least, lanes, impulse, None, &mut tree.speeds)
    }

    /// Whether the width is an angle, as a tendon's is.
    pub fn is_angle(&self) -> bool {
        self.key < 0.0
    }

    #[inline(always)]
    pub fn is_near(&self) -> F::Mask {
        self.width.lt(self.near)
    }
}

/// A self capsule in world space, at the start of the slice.
#[derive(Clone, Copy)]
struct Limb<F> {
    axis: Segment<F>,
    middle: V3<F>,
    half_length: F,
    /// The velocity of the axis's start, and that of its end relative to the start.
    moves: [V3<F>; 2],
}

/// The bounds of one slice's search for self-contacts.
struct Search<F: Lanes> {
    /// The lanes with self-collision on.
    wanted: F::Mask,
    /// The gap within which a pair is kept even if it is not closing, and the gap beyond which no
    /// pair is kept, in metres.
    slack: F,
    farthest: F,
    /// The slice's length, in seconds.
    time: F,
}

pub(super) struct SelfContacts<F> {
    limbs: Vec<Limb<F>>,
    /// The pairs that are within reach in some lane.
    candidates: Vec<usize>,
    contacts: Vec<SelfContact<F>>,
}

/// How many candidates are tested together, so that the processor overlaps their arithmetic.
const RUN: usize = 16;

impl<F: Lanes> SelfContacts<F> {
    pub fn new() -> Self {
        Self { limbs: vec![], candidates: vec![], contacts: vec![] }
    }

    pub fn shape(&mut self, zero: F, model: &Model) {
        let none = V3::all(zero);
        let axis = Segment::point(none);
        let limb = Limb { axis, middle: none, half_length: zero, moves: [none; 2] };
        self.limbs.resize(model.topology.self_capsules.len(), limb);
        self.candidates.resize(model.topology.pairs.len(), 0);
        self.contacts.clear();
        self.contacts.reserve(model.topology.pairs.len());
    }

    /// Finds the pairs that may meet in a slice.
    #[inline(always)]
    pub fn find(
        &mut self,
        model: &Model,
        constants: &[F],
        bodies: &Bodies<F>,
        params: &SliceParams<F>,
    ) {
        let (margin, time) = (params.self_margin, params.substep * params.substeps);
        self.contacts.clear();
        let wanted = margin.above(0.0);
        if !F::any(wanted) {
            return;
        }
        self.place_limbs(model, constants, bodies);
        // The margin is half of the fastest limb's move, and two limbs may move toward each other.
        let search = Search { wanted, slack: margin, farthest: margin.times(5.0), time };
        let count = self.find_candidates(model, constants, &search);
        self.test_candidates(model, constants, &search, count);
    }

    /// Puts each self capsule in world space.
    #[inline(always)]
    fn place_limbs(&mut self, model: &Model, constants: &[F], bodies: &Bodies<F>) {
        let (topology, layout) = (&model.topology, &model.layout);
        for (index, (limb, &part)) in self.limbs.iter_mut().zip(&topology.self_capsules).enumerate()
        {
            let (capsule, body) =
                (layout.self_capsules.get(constants, index), &bodies.placed[part].body);
            let (from, along) = (body.axes * capsule.from, body.axes * capsule.along);
            let axis = Segment::new(body.origin + from, along);
            let moves = [body.velocity_at(from), body.spin.cross(along)];
            let (middle, half_length) = (axis.at(along.x.splat(0.5)), axis.length().times(0.5));
            *limb = Limb { axis, middle, half_length, moves };
        }
    }

    /// The broad phase: lists the pairs whose bounding spheres are near, and returns how many.
    #[inline(always)]
    fn find_candidates(&mut self, model: &Model, constants: &[F], search: &Search<F>) -> usize {
        let (topology, layout) = (&model.topology, &model.layout);
        let Search { wanted, farthest, .. } = *search;
        let mut count = 0;
        for (index, &[i, j]) in topology.pairs.iter().enumerate() {
            let reach = layout.clearances.get(constants, index) + farthest;
            self.candidates[count] = index;
            count += usize::from(F::any(wanted & self.limbs[i].is_within(&self.limbs[j], reach)));
        }
        count
    }

    /// The narrow phase: makes a contact of each of the first `count` candidates that may meet.
    #[inline(always)]
    fn test_candidates(
        &mut self,
        model: &Model,
        constants: &[F],
        search: &Search<F>,
        count: usize,
    ) {
        let (topology, layout) = (&model.topology, &model.layout);
        let Search { wanted, slack, farthest, time } = *search;
        let mut places = [(slack, slack); RUN];
        for run in self.candidates[..count].chunks(RUN) {
            for (place, &index) in places.iter_mut().zip(run) {
                let [i, j] = topology.pairs[index];
                *place = self.limbs[i].axis.closest(&self.limbs[j].axis, CENTRING);
            }
            for (&(s, t), &index) in places.iter().zip(run) {
                let [i, j] = topology.pairs[index];
                let (first, second) = (&self.limbs[i], &self.limbs[j]);
                let clearance = layout.clearances.get(constants, index);
                let between = first.axis.at(s) - second.axis.at(t);
                let moving =
                    (second.moves[0] + second.moves[1] * t) - (first.moves[0] + first.moves[1] * s);
                let (distance, closing) = (between.length(), moving.dot(between).at_least(0.0));
                let near = wanted & ((distance - clearance - slack) * distance).lt(closing * time);
                if F::any(near) {
                    let near = near & first.is_within(second, clearance + farthest);
                    // Axes that cross exactly are parted along their common normal.
                    let nudge = first.axis.along.cross(second.axis.along) * distance.splat(1e-4);
                    let (own, others) = (
                        layout.self_capsules.get(constants, i),
                        layout.self_capsules.get(constants, j),
                    );
                    self.contacts.push(SelfContact {
                        pair: index,
                        parts: [topology.self_capsules[i], topology.self_capsules[j]],
                        points: [own.from + own.along * s, others.from + others.along * t],
                        normal: (between + nudge).unit(),
                        clearance: F::select(near, clearance, distance.splat(-1e9)),
                        radius: own.radius,
                    });
                }
            }
        }
    }

    /// The number of gaps: the self-contacts, then the tendons.
    pub fn count(&self, model: &Model) -> usize {
        self.contacts.len() + model.topology.tendons()
    }

    /// Measures the gap at `index`.
    #[inline(always)]
    pub fn gap(
        &self,
        index: usize,
        model: &Model,
        constants: &[F],
        bodies: &Bodies<F>,
        params: &SliceParams<F>,
    ) -> Gap<F> {
        let Some(contact) = self.contacts.get(index) else {
            let index = index - self.contacts.len();
            return if index < model.topology.hamstrings.len() {
                hamstring(index, model, constants, bodies)
            } else {
                stride(model, constants, bodies, params)
            };
        };
        let ([one, other], normal) = (contact.parts, contact.normal);
        let (first, second) = (&bodies.placed[one].body, &bodies.placed[other].body);
        let (arm, other_arm) = (first.axes * contact.points[0], second.axes * contact.points[1]);
        let between = first.origin + arm - second.origin;
        Gap {
            // Both parts are pushed at the same point, so that the impulses add no net torque.
            pushes: [Push::at(one, arm, normal), Push::at(other, between, -normal)],
            thigh: None,
            arms: [arm - normal * contact.radius, between - normal * contact.radius],
            width: normal.dot(between - other_arm) - contact.clearance,
            near: params.scale.times(NEAR),
            key: (1 + contact.pair) as f32,
        }
    }
}

/// How slack a hamstring is.
#[inline(always)]
fn hamstring<F: Lanes>(index: usize, model: &Model, constants: &[F], bodies: &Bodies<F>) -> Gap<F> {
    let [hip, knee] = model.topology.hamstrings[index];
    let (hip, knee) = (model.topology.joints[hip], model.topology.joints[knee]);
    let (own, half) =
        (model.layout.hamstrings.get(constants, index), bodies.motions[knee.child].rotation);
    let down = bodies.placed[hip.parent].body.axes * own.down;
    let along = bodies.placed[hip.child].body.axes.y;
    let bend = own.bend_sin * half.v.x + own.bend_cos * half.w;
    let bending = bodies.placed[knee.child].body.axes.x
        * (own.bend_sin * half.w - own.bend_cos * half.v.x).times(0.5 * SLACKENING);
    let lowering = along.cross(down);
    Gap {
        pushes: [Push::about(knee.child, bending), Push::about(hip.parent, -lowering)],
        thigh: Some(Push::about(hip.child, lowering - bending)),
        arms: [down; 2],
        width: down.dot(along) - own.cos + bend.times(SLACKENING),
        near: bend.splat(NEARLY_TAUT),
        key: -((1 + index) as f32),
    }
}

/// How much farther apart the two thighs can go. One leg's hamstring tilts the pelvis, which pulls
/// on the other's.
#[inline(always)]
fn stride<F: Lanes>(
    model: &Model,
    constants: &[F],
    bodies: &Bodies<F>,
    params: &SliceParams<F>,
) -> Gap<F> {
    let topology = &model.topology;
    let [one, other] = [0, 1].map(|leg| topology.joints[topology.hamstrings[leg][0]].child);
    let (along, others) = (bodies.placed[one].body.axes.y, bodies.placed[other].body.axes.y);
    let (first, second) =
        (model.layout.hamstrings.get(constants, 0), model.layout.hamstrings.get(constants, 1));
    let closing = along.cross(others);
    Gap {
        pushes: [Push::about(one, closing), Push::about(other, -closing)],
        thigh: None,
        arms: [along; 2],
        // Active muscles widen the limit, as a sprinter's do.
        width: along.dot(others) - first.stride_cos.lesser(second.stride_cos) + params.toned,
        near: closing.x.splat(NEARLY_TAUT),
        key: -3.0,
    }
}

impl<F: Lanes> Limb<F> {
    /// The lanes in which the two axes' bounding spheres are within `reach` of each other.
    #[inline(always)]
    fn is_within(&self, other: &Self, reach: F) -> F::Mask {
        let reach = self.half_length + other.half_length + reach;
        (self.middle - other.middle).square().lt(reach * reach)
    }
}
