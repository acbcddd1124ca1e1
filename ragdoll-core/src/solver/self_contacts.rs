//! Keeps a figure's parts out of each other.

use super::body::Body;
use super::params::SubstepParams;
use crate::lanes::{Lanes, Segment, V3};
use crate::rig::Model;

/// The substeps for which a pair's closest points and normal are kept.
pub(super) const REFRESH: u32 = 8;

/// Limbs that lie side by side touch near their middles, and do not rock from end to end.
const CENTRING: f32 = 0.03;

/// Two capsules that are near each other in at least one lane.
#[derive(Clone, Copy)]
struct SelfContact<F> {
    parts: [usize; 2],
    /// The closest point on each axis, in its body frame.
    points: [V3<F>; 2],
    /// Toward the first.
    normal: V3<F>,
    /// How near the points may come; hugely negative in lanes where they are not near.
    clearance: F,
    allowed_depth: F,
}

/// A capsule as the search begins.
#[derive(Clone, Copy)]
struct Limb<F> {
    axis: Segment<F>,
    middle: V3<F>,
    half_length: F,
    /// The move of its start, and how much more its end moves.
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

    /// Finds the pairs that may meet in the next `substeps`.
    #[inline(always)]
    pub fn find(
        &mut self,
        model: &Model,
        constants: &[F],
        bodies: &[Body<F>],
        substeps: F,
        margin: F,
    ) {
        self.contacts.clear();
        let wanted = margin.above(0.0);
        if !F::any(wanted) {
            return;
        }
        let (topology, layout) = (&model.topology, &model.layout);
        for (index, (limb, &part)) in self.limbs.iter_mut().zip(&topology.self_capsules).enumerate()
        {
            let (capsule, body) = (layout.self_capsules.get(constants, index), &bodies[part]);
            let (from, along) = (body.outward(capsule.from), body.outward(capsule.along));
            let axis = Segment::new(body.centre + from, along);
            let moves = [body.next.at(from), body.next.turn.cross(along)];
            let (middle, half_length) = (axis.at(margin.splat(0.5)), axis.length().times(0.5));
            *limb = Limb { axis, middle, half_length, moves };
        }
        // The margin is half of the fastest limb's move, and two limbs may move toward each other.
        let (slack, farthest) = (margin * substeps, (margin * substeps).times(5.0));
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
                let near =
                    wanted & ((distance - clearance - slack) * distance).lt(closing * substeps);
                if F::any(near) {
                    let near = near & first.is_within(second, clearance + farthest);
                    // Axes that cross exactly are parted along their common normal.
                    let nudge = first.axis.along.cross(second.axis.along) * distance.splat(1e-4);
                    let (own, others) = (
                        layout.self_capsules.get(constants, i),
                        layout.self_capsules.get(constants, j),
                    );
                    self.contacts.push(SelfContact {
                        parts: [topology.self_capsules[i], topology.self_capsules[j]],
                        points: [own.from + own.along * s, others.from + others.along * t],
                        normal: (between + nudge).unit(),
                        clearance: F::select(near, clearance, distance.splat(-1e9)),
                        allowed_depth: clearance,
                    });
                }
            }
        }
    }

    #[inline(always)]
    pub fn part(&mut self, bodies: &mut [Body<F>], substep_params: &SubstepParams<F>) {
        for contact in &mut self.contacts {
            let Ok([one, other]) = bodies.get_disjoint_mut(contact.parts) else { continue };
            let normal = contact.normal;
            let (arm, other_arm) =
                (one.outward(contact.points[0]), other.outward(contact.points[1]));
            let depth =
                contact.clearance - normal.dot((one.centre + arm) - (other.centre + other_arm));
            contact.allowed_depth =
                (contact.allowed_depth.lesser(depth) - substep_params.depth_recovery).at_least(0.0);
            let (lever, other_lever) = (arm.cross(normal), other_arm.cross(normal));
            let closing = normal.dot(other.next.shift - one.next.shift)
                + other_lever.dot(other.next.turn)
                - lever.dot(one.next.turn);
            let error = (depth - contact.allowed_depth + closing).at_least(0.0);
            if F::any(error.above(0.0)) {
                let ((unit, give), (other_unit, other_give)) =
                    (one.yielding(normal, lever), other.yielding(normal, other_lever));
                let impulse = error / (give + other_give);
                one.push(&unit, impulse);
                other.push(&other_unit, -impulse);
            }
        }
    }

    /// The deepest overlap that is still allowed, as a share of its pair's clearance.
    #[inline(always)]
    pub fn strain(&self, zero: F) -> F {
        let mut worst = zero;
        for contact in &self.contacts {
            worst = worst.greater(contact.allowed_depth / contact.clearance.at_least(1e-6));
        }
        worst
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
