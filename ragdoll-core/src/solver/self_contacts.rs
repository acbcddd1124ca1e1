//! Finds and measures the gaps within a figure: between its parts, and in its hamstrings.

use super::bodies::Bodies;
use super::params::SliceParams;
use super::rows::{Push, Rows};
use super::tree::Tree;
use crate::lanes::{Lanes, Segment, V3};
use crate::rig::Model;

/// Limbs that lie side by side touch near their middles, and do not rock from end to end.
const CENTRING: f32 = 0.03;
/// A row is made for parts that will be within this of each other, in metres at the size of a human,
/// and for a hamstring that will be this near to taut.
const NEAR: f32 = 0.002;
const NEARLY_TAUT: f32 = 0.02;
/// How much the cosine of a thigh's lift may fall, for the sine of half its knee's bend. A knee bent
/// by 60° then lets it lift 40° farther than a straight one.
const SLACKENING: f32 = 1.35;

/// Two capsules that are near each other in at least one lane.
#[derive(Clone, Copy)]
struct SelfContact<F> {
    pair: usize,
    parts: [usize; 2],
    /// The closest point on each axis, in its part's frame.
    points: [V3<F>; 2],
    /// Toward the first.
    normal: V3<F>,
    /// How near the points may come; hugely negative in lanes where they are not near.
    clearance: F,
    /// Of the first capsule.
    radius: F,
}

/// Where one of them, or a hamstring, stands.
#[derive(Clone, Copy)]
pub(super) struct Gap<F> {
    /// What a unit of its impulse is on each part. A hamstring also turns the thigh between them.
    pub pushes: [Push<F>; 2],
    pub thigh: Option<Push<F>>,
    /// Where a contact is from the origin of each part.
    pub arms: [V3<F>; 2],
    /// Negative if it is passed: in metres, or for a hamstring about radians.
    pub width: F,
    /// The width within which it gets a row.
    pub near: F,
    /// Tells it from the figure's other gaps, from slice to slice. Never zero.
    pub key: f32,
}

impl<F: Lanes> Gap<F> {
    /// Adds its row, whose speed in `lanes` must be at `least` this, and which starts from an `impulse`.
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

    /// Whether it is measured as an angle.
    pub fn is_angle(&self) -> bool {
        self.key < 0.0
    }

    #[inline(always)]
    pub fn is_near(&self) -> F::Mask {
        self.width.lt(self.near)
    }
}

/// A capsule as the search begins.
#[derive(Clone, Copy)]
struct Limb<F> {
    axis: Segment<F>,
    middle: V3<F>,
    half_length: F,
    /// The velocity of its start, and how much more its end has.
    moves: [V3<F>; 2],
}

pub(super) struct SelfContacts<F> {
    limbs: Vec<Limb<F>>,
    /// The pairs that are within reach in some lane.
    candidates: Vec<usize>,
    contacts: Vec<SelfContact<F>>,
}

/// Candidates that are searched together, so that their arithmetic overlaps.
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
        let (topology, layout) = (&model.topology, &model.layout);
        for (index, (limb, &part)) in self.limbs.iter_mut().zip(&topology.self_capsules).enumerate()
        {
            let (capsule, body) =
                (layout.self_capsules.get(constants, index), &bodies.placed[part].body);
            let (from, along) = (body.axes * capsule.from, body.axes * capsule.along);
            let axis = Segment::new(body.origin + from, along);
            let moves = [body.velocity_at(from), body.spin.cross(along)];
            let (middle, half_length) = (axis.at(margin.splat(0.5)), axis.length().times(0.5));
            *limb = Limb { axis, middle, half_length, moves };
        }
        // The margin is half of the fastest limb's move, and two limbs may move toward each other.
        let (slack, farthest) = (margin, margin.times(5.0));
        let mut count = 0;
        for (index, &[i, j]) in topology.pairs.iter().enumerate() {
            let reach = layout.clearances.get(constants, index) + farthest;
            self.candidates[count] = index;
            count += usize::from(F::any(wanted & self.limbs[i].is_within(&self.limbs[j], reach)));
        }
        let mut places = [(margin, margin); RUN];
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

    /// How many gaps there are.
    pub fn count(&self, model: &Model) -> usize {
        self.contacts.len() + model.topology.tendons()
    }

    /// Measures one of them.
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
            // Both are pushed at one point, so that the pair is no couple.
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

/// How much farther apart two thighs can go. One's hamstring tilts the pelvis, which pulls on the other.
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
        // Muscles stretch it, as a sprinter's do.
        width: along.dot(others) - first.stride_cos.lesser(second.stride_cos) + params.toned,
        near: closing.x.splat(NEARLY_TAUT),
        key: -3.0,
    }
}

impl<F: Lanes> Limb<F> {
    /// The lanes in which the balls around the two axes are within `reach` of each other.
    #[inline(always)]
    fn is_within(&self, other: &Self, reach: F) -> F::Mask {
        let reach = self.half_length + other.half_length + reach;
        (self.middle - other.middle).square().lt(reach * reach)
    }
}
