//! Brings a figure out of scenery, out of itself and within its limits, after each slice.
//!
//! The correction is the least mass-weighted displacement, and leaves velocities alone, so no depth
//! can launch a figure. Errors that the slice's own speed can have caused are undone at once, and
//! deeper ones gradually.
//!
//! Some errors cannot be undone, as in a gap that is too narrow. Corrections that make no progress
//! therefore shrink, as in a trust-region method, and the figure comes to rest as it is.

use super::bodies::Bodies;
use super::contacts::Contacts;
use super::inputs::Inputs;
use super::joints::{Joints, Stop};
use super::params::{Contact, SliceParams};
use super::rows::Rows;
use super::self_contacts::SelfContacts;
use super::tree::Tree;
use crate::lanes::{Lanes, Record, Symmetric, V3};
use crate::rig::{Carry, Connection, Model};

/// The errors that are left alone: in metres at the size of a human, and in radians.
const DEPTH_SLOP: f32 = 0.0015;
const ANGLE_SLOP: f32 = 0.008;
/// The share of an old error that is undone per second, and the lowest and highest speeds of
/// correction: in m/s at the size of a human, and in rad/s.
const RATE: f32 = 10.0;
const SPEEDS: [f32; 2] = [0.15, 0.85];
const SPINS: [f32; 2] = [0.6, 2.2];
/// The length that a radian counts as, in metres at the size of a human.
const LEVER: f32 = 0.3;
/// The most that a part is turned at once, in radians.
const LARGEST_TURN: f32 = 0.3;

/// The mass added to a part along gravity, as a multiple of its own. A foot in the floor is then
/// freed by bending the leg if possible, since lifting the body adds energy. The cost applies in
/// full once the corrections sum to `GROSS`, in metres at the size of a human. A slight error is
/// undone the shortest way, or a loaded part would creep sideways.
const LIFTING_COST: f32 = 3.0;
const GROSS: f32 = 0.02;
/// The most energy that a correction may appear to add, when seen as motion, in J/kg.
const SEEMING_GAIN: f32 = 0.13;

/// What trust is multiplied by after a correction that fails, after one that works, and with
/// nothing to correct.
const TRUST_LOSS: f32 = 0.7;
const TRUST_GAIN: f32 = 1.3;
const IDLE_GAIN: f32 = 1.05;
const LEAST_TRUST: f32 = 0.002;

/// Sizes the correction of each error, and sums them.
pub(super) struct Errors<F> {
    /// The slice's length times the trust, in seconds.
    time: F,
    scale: F,
    fresh_depth: F,
    fresh_angle: F,
    /// The sums of the errors beyond their slop, and of their corrections, in metres.
    total: F,
    corrected: F,
}

impl<F: Lanes> Errors<F> {
    #[inline(always)]
    pub fn new(params: &SliceParams<F>, carry: &Carry<F>) -> Self {
        let (SliceParams { scale, fresh_depth, fresh_angle, .. }, zero) =
            (*params, params.scale.zero());
        let time = params.substep * params.substeps * (-carry.doubt).plus(1.0);
        Self { time, scale, fresh_depth, fresh_angle, total: zero, corrected: zero }
    }

    /// Adds a `depth` to the sums, and returns its correction.
    #[inline(always)]
    fn add_depth(&mut self, depth: F) -> F {
        let (slop, pace) =
            (self.scale.times(DEPTH_SLOP).lesser(depth.splat(2.0 * DEPTH_SLOP)), self.scale.sqrt());
        let speed = depth.times(RATE).greater(pace.times(SPEEDS[0])).lesser(pace.times(SPEEDS[1]));
        self.count(depth, slop, speed * self.time + self.fresh_depth, depth.splat(1.0))
    }

    /// Adds an `angle` to the sums, and returns its correction.
    #[inline(always)]
    fn add_angle(&mut self, angle: F) -> F {
        let spin = angle.times(RATE).at_least(SPINS[0]).lesser(angle.splat(SPINS[1]));
        self.count(
            angle,
            angle.splat(ANGLE_SLOP),
            spin * self.time + self.fresh_angle,
            self.scale.times(LEVER),
        )
    }

    #[inline(always)]
    fn count(&mut self, error: F, slop: F, most: F, weight: F) -> F {
        // Aim well within the slop, so that another correction is not needed at once.
        let correction = (error - slop.times(0.3)).lesser(most).only(error.gt(slop));
        self.total = self.total + (error - slop).at_least(0.0) * weight;
        self.corrected = self.corrected + correction * weight;
        correction
    }

    /// The lanes that have an error beyond its slop.
    #[inline(always)]
    fn lanes(&self) -> F::Mask {
        self.total.above(0.0)
    }

    /// The sum of the corrections, in metres. Positive only in the lanes that have an error.
    #[inline(always)]
    pub fn corrected(&self) -> F {
        self.corrected.only(self.lanes())
    }

    /// Updates the trust: lower if the errors exceed what the last correction promised, and
    /// otherwise higher.
    #[inline(always)]
    pub fn review(&self, carry: &Carry<F>) -> Carry<F> {
        let (trust, one) = ((-carry.doubt).plus(1.0), self.total.splat(1.0));
        let regained = F::select(self.lanes(), trust.times(TRUST_GAIN), trust.times(IDLE_GAIN));
        let lost = trust.times(TRUST_LOSS).at_least(LEAST_TRUST);
        let trust = F::select(self.total.gt(carry.promised), lost, regained.lesser(one));
        let promised = (self.total - self.corrected.times(0.1)).at_least(0.0);
        Carry { doubt: one - trust, promised, ..*carry }
    }

    /// Sizes the contacts' corrections, into their terms. Returns the greatest uncorrected depth.
    #[inline(always)]
    pub fn measure_contacts(&mut self, contacts: &mut Contacts<F>, bodies: &Bodies<F>) -> F {
        let mut deepest = self.total.zero();
        for (range, placed) in contacts.ranges.iter().zip(&bodies.placed) {
            for (row, term) in
                contacts.rows[range.clone()].iter().zip(&mut contacts.terms[range.clone()])
            {
                let contact = Contact::read(row);
                term.arm = placed.body.axes * contact.centre;
                let depth = contact.offset - contact.normal.dot(placed.body.origin + term.arm);
                (term.impulse, term.closing) = (self.add_depth(depth), depth);
                deepest = deepest.greater(depth);
            }
        }
        deepest
    }

    /// Sizes the limits' corrections, into each stop's `impulse`.
    #[inline(always)]
    pub fn measure_limits(&mut self, model: &Model, constants: &[F], joints: &mut Joints<F>) {
        for (index, (measure, joint)) in
            joints.measures.iter_mut().zip(&model.topology.joints).enumerate()
        {
            let limited = model.layout.joints.get(constants, index).limit_stiffness.above(0.0);
            measure.range.impulse = self.add_angle(measure.range.excess.only(limited));
            if !joint.hinge {
                measure.swing.impulse = self.add_angle(measure.swing.excess.only(limited));
            }
        }
    }

    /// Sizes the correction of each self-contact and tendon.
    #[inline(always)]
    pub fn measure_gaps(
        &mut self,
        model: &Model,
        constants: &[F],
        bodies: &Bodies<F>,
        params: &SliceParams<F>,
        own: &SelfContacts<F>,
        corrections: &mut Vec<F>,
    ) {
        corrections.clear();
        for index in 0..own.count(model) {
            let gap = own.gap(index, model, constants, bodies, params);
            corrections.push(if gap.is_angle() {
                self.add_angle(-gap.width)
            } else {
                self.add_depth(-gap.width)
            });
        }
    }
}

/// Adds the [`LIFTING_COST`] to the tree, given the sum of the corrections, `corrected`.
#[inline(always)]
pub(super) fn add_lifting_cost<F: Lanes>(
    model: &Model,
    constants: &[F],
    bodies: &Bodies<F>,
    params: &SliceParams<F>,
    corrected: F,
    tree: &mut Tree<F>,
) {
    let share = (corrected / params.scale).times(2.0 / GROSS).plus(-1.0).saturate();
    if !F::any(share.above(0.0)) {
        return;
    }
    let (down, cost) = (params.gravity.unit(), share.times(LIFTING_COST));
    for (index, (placed, system)) in bodies.placed.iter().zip(&mut tree.systems).enumerate() {
        let mass = model.layout.parts.get(constants, index).mass;
        system.stiffen(down, placed.body.arm.cross(down), mass * cost);
    }
}

/// Adds to the tree the contacts that are to be corrected, and those that bear a load.
#[inline(always)]
pub(super) fn add_contacts<F: Lanes>(
    model: &Model,
    constants: &[F],
    contacts: &Contacts<F>,
    params: &SliceParams<F>,
    tree: &mut Tree<F>,
) {
    for (index, (range, system)) in contacts.ranges.iter().zip(&mut tree.systems).enumerate() {
        let stiffness = model.layout.parts.get(constants, index).contact_stiffness.times(4.0);
        for (row, term) in contacts.rows[range.clone()].iter().zip(&contacts.terms[range.clone()]) {
            let Contact { normal, push, .. } = Contact::read(row);
            let active = term.impulse.above(0.0) | push.above(0.0);
            if F::any(active) {
                let (lever, stiffness) = (term.arm.cross(normal), stiffness.only(active));
                system.stiffen(normal, lever, stiffness);
                system.push(normal, lever, stiffness * term.impulse);
            }
        }
        if F::any(params.pins(index)) {
            let (stiffness, none) =
                (stiffness.times(10.0).only(params.pins(index)), V3::all(stiffness.zero()));
            system.hold_point(none, stiffness, none);
            system.angular.raise(stiffness * params.scale * params.scale);
        }
    }
}

/// Adds to the tree the limits that are to be corrected, and those that bear a load.
#[inline(always)]
pub(super) fn add_limits<F: Lanes>(
    model: &Model,
    constants: &[F],
    state: &[F],
    bodies: &Bodies<F>,
    joints: &Joints<F>,
    tree: &mut Tree<F>,
) {
    for (index, (measure, &Connection { child, hinge, .. })) in
        joints.measures.iter().zip(&model.topology.joints).enumerate()
    {
        let (full, torques) = (
            model.layout.joints.get(constants, index).limit_stiffness,
            model.layout.torques.get(state, index),
        );
        let (term, Stop { axis, impulse, .. }) = (&mut tree.terms[child], measure.range);
        let stiffness = full.only(impulse.above(0.0) | torques.range.above(0.0));
        if hinge {
            term.stiffness.diagonal.x = stiffness;
            term.impulse.x = -stiffness * impulse * axis.dot(bodies.placed[child].body.axes.x);
            continue;
        }
        let swing = measure.swing;
        let swing_stiffness = full.only(swing.impulse.above(0.0) | torques.swing.above(0.0));
        term.stiffness = Symmetric::outer(axis * stiffness, axis)
            + Symmetric::outer(swing.axis * swing_stiffness, swing.axis);
        term.impulse =
            -(axis * (stiffness * impulse) + swing.axis * (swing_stiffness * swing.impulse));
    }
}

/// Adds a row for each self-contact and tendon that is nearly closed.
#[inline(always)]
pub(super) fn add_gaps<F: Lanes>(
    &Inputs { model, constants, bodies, params, .. }: &Inputs<'_, F>,
    own: &SelfContacts<F>,
    corrections: &[F],
    lanes: F::Mask,
    tree: &mut Tree<F>,
    rows: &mut Rows<F>,
) {
    for (index, &correction) in corrections.iter().enumerate() {
        let gap = own.gap(index, model, constants, bodies, params);
        if F::any(lanes & gap.is_near()) {
            gap.add_row(
                model,
                tree,
                correction - gap.width.at_least(0.0),
                lanes & gap.is_near(),
                correction.zero(),
                rows,
            );
        }
    }
}

/// The share of the tree's correction that turns no part too far, and does not look like a shove.
/// Lanes that are `driven` by a moving surface are being shoved anyway.
#[inline(always)]
pub(super) fn safe_share<F: Lanes>(
    model: &Model,
    constants: &[F],
    bodies: &Bodies<F>,
    params: &SliceParams<F>,
    driven: F,
    tree: &Tree<F>,
) -> F {
    let (zero, rate) = (driven.zero(), (params.substep * params.substeps).inverse());
    let mut largest = zero.splat(LARGEST_TURN * LARGEST_TURN);
    // A share of the correction appears to add `share * linear + share² * square / 2` joules.
    let (mut linear, mut square) = (zero, zero);
    for (index, (step, placed)) in tree.velocities.iter().zip(&bodies.placed).enumerate() {
        let (motion, mass) =
            (&bodies.motions[index], model.layout.parts.get(constants, index).mass);
        let (shift, momentum) =
            (step.linear + step.angular.cross(placed.body.arm), placed.inertia * step.angular);
        largest = largest.greater(step.angular.square());
        linear = linear
            + (motion.velocity * rate - params.gravity).dot(shift) * mass
            + momentum.dot(motion.spin) * rate;
        square = square + (shift.square() * mass + momentum.dot(step.angular)) * rate * rate;
    }
    let allowed = params.mass.times(2.0 * SEEMING_GAIN);
    let gentle = allowed / ((linear * linear + square * allowed).sqrt() + linear).at_least(1e-20);
    (zero.splat(LARGEST_TURN) / largest.sqrt()).lesser(gentle + driven)
}

/// The share of the tree's correction that pushes no contact in by more than `corrected`, the sum
/// of the corrections. A short lever at an elbow could otherwise swing a hand into the ground.
#[inline(always)]
pub(super) fn harmless_share<F: Lanes>(contacts: &Contacts<F>, corrected: F, tree: &Tree<F>) -> F {
    let mut share = corrected.splat(1.0);
    for (range, step) in contacts.ranges.iter().zip(&tree.velocities) {
        for (row, term) in contacts.rows[range.clone()].iter().zip(&contacts.terms[range.clone()]) {
            let Contact { normal, radius, .. } = Contact::read(row);
            let sinking = -normal.dot(step.linear + step.angular.cross(term.arm));
            let room = (-term.closing).at_least(0.0) + corrected;
            share = F::select(
                sinking.gt(room) & radius.above(0.0),
                share.lesser(room / sinking),
                share,
            );
        }
    }
    share
}
