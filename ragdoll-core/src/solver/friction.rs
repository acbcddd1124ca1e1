//! Friction between a part and scenery, and the pin that holds a part still.
//!
//! Friction acts once for each part, at the centre of pressure, so its warm start is stored with
//! the part. Static friction is a warm-started implicit damper, and so does not creep. Sliding
//! friction is the damper that gives the friction limit at the last speed.

use super::contacts::Contacts;
use super::inputs::Inputs;
use super::params::{Contact, SliceParams};
use super::tree::Tree;
use crate::lanes::{Lanes, Record, Symmetric, V3, record};
use crate::rig::{BOX_ROUNDING, Model, Patch};

/// The arm of rolling resistance, as a share of the radius times the friction coefficient.
const ROLLING: f32 = 0.3;
/// A pin's stiffness, as a multiple of a contact's.
const PIN: f32 = 30.0;

/// The stiffness and warm-start impulse of Coulomb friction for a substep. `limit` is the greatest
/// impulse; `last` and `speed` are the previous substep's impulse and slip velocity.
#[inline(always)]
pub(super) fn dry<F: Lanes>(limit: F, inverse_speed: F, last: V3<F>, speed: V3<F>) -> (F, V3<F>) {
    let stiffness = limit * inverse_speed;
    let share = (limit / (last - speed * stiffness).length()).lesser(limit.splat(1.0));
    (stiffness * share, last * share)
}

/// `impulse`, clamped in length to `limit`.
#[inline(always)]
pub(super) fn bounded<F: Lanes>(impulse: V3<F>, limit: F) -> V3<F> {
    impulse * (limit / impulse.length()).lesser(limit.splat(1.0))
}

record! {
    /// What a part's friction does in one substep.
    struct Term {
        /// The centre of pressure from the part's origin, and the mean normal. Between opposed
        /// surfaces the mean is short, so friction acts in every direction.
        arm: V3<F>,
        normal: V3<F>,
        /// Sliding friction: its stiffness, its impulse at zero velocity, and its limit.
        stiffness: F,
        impulse: V3<F>,
        limit: F,
        /// The same for rolling and spinning friction.
        turn_stiffness: F,
        turn_impulse: V3<F>,
        turn_limit: F,
        /// The normal, times the extra stiffness against spinning about the normal.
        about_normal: V3<F>,
        /// The surface's velocity, and the limit that the patch's width adds to spinning.
        carried: V3<F>,
        spin_limit: F,
    }
}

pub(super) struct Friction<F> {
    terms: Vec<Term<F>>,
    /// The parts that have a term in any lane, as bits.
    touching: u64,
}

impl<F: Lanes> Friction<F> {
    pub fn new() -> Self {
        Self { terms: vec![], touching: 0 }
    }

    pub fn shape(&mut self, zero: F, parts: usize) {
        self.terms.resize(parts, Term::filled(zero));
    }

    /// Finds each part's centre of pressure and friction limits, from the expected impulses.
    #[inline(always)]
    pub fn find(&mut self, contacts: &Contacts<F>, params: &SliceParams<F>) {
        let (zero, pinned) = (params.substep.zero(), F::any(params.pinned.above(-0.5)));
        self.touching = 0;
        for (index, (range, term)) in contacts.ranges.iter().zip(&mut self.terms).enumerate() {
            let (terms, mut total) = (&contacts.terms[range.clone()], zero);
            for own in terms {
                total = total + own.expected;
            }
            if !(F::any(total.above(0.0)) || (pinned && F::any(params.pins(index)))) {
                continue;
            }
            let [mut arm, mut normal, mut carried] = [V3::all(zero); 3];
            let (mut square_arm, mut limit, mut radius) = (zero, zero, zero);
            for (own, row) in terms.iter().zip(&contacts.rows[range.clone()]) {
                let (contact, push) = (Contact::read(row), own.expected);
                let (point, own_limit) = (
                    (own.arm - contact.normal * contact.radius).only(push.above(0.0)),
                    contact.friction * push,
                );
                arm += point * push;
                square_arm = square_arm + point.square() * push;
                normal += contact.normal * push;
                limit = limit + own_limit;
                radius = radius + contact.radius.plus(-BOX_ROUNDING).at_least(0.0) * own_limit;
                if contacts.moving {
                    carried += contact.velocity * push;
                }
            }
            let share = total.plus(1e-25).inverse();
            (term.arm, term.normal, term.carried) = (arm * share, normal * share, carried * share);
            // Flesh flattens where it lies, so it resists rolling a little, and spinning as a patch
            // would.
            let spread = (square_arm * share - term.arm.square()).at_least(0.0).sqrt();
            (term.limit, term.turn_limit, term.spin_limit) =
                (limit, radius.times(ROLLING), limit * spread);
            self.touching |= 1 << index;
        }
    }

    /// Adds each touching or pinned part's friction to the tree.
    #[inline(always)]
    pub fn add(&mut self, inputs: &Inputs<'_, F>, tree: &mut Tree<F>) {
        let Inputs { model, constants, state, bodies, params, substep } = *inputs;
        for (index, term) in
            self.terms.iter_mut().enumerate().filter(|it| self.touching >> it.0 & 1 == 1)
        {
            let (body, patch) =
                (&bodies.placed[index].body, model.layout.patches.get(state, index));
            let Term {
                mut arm,
                mut normal,
                mut carried,
                mut limit,
                mut turn_limit,
                spin_limit,
                ..
            } = *term;
            let sliding = (body.velocity_at(arm) - carried).across(normal);
            let last = (patch.force * substep.time).across(normal);
            let (mut stiffness, mut start) = dry(limit, substep.inverse_slip, last, sliding);

            let (turning, last_turn, mut carrier_spin) =
                (body.spin - params.carrier_spin, patch.torque * substep.time, params.carrier_spin);
            let (spin, last_spin) = (normal * turning.dot(normal), normal * last_turn.dot(normal));
            let (mut turn_stiffness, roll_start) =
                dry(turn_limit, substep.inverse_turn, last_turn - last_spin, turning - spin);
            let (spin_stiffness, spin_start) =
                dry(turn_limit + spin_limit, substep.inverse_turn, last_spin, spin);
            let mut turn_start = roll_start + spin_start;
            turn_limit = turn_limit + spin_limit;

            let pinned = params.pins(index);
            if F::any(pinned) {
                let part = model.layout.parts.get(constants, index);
                (arm, normal) = (V3::select(pinned, body.arm, arm), normal.only(!pinned));
                (carried, carrier_spin) = (carried.only(!pinned), carrier_spin.only(!pinned));
                stiffness = F::select(pinned, part.contact_stiffness.times(PIN), stiffness);
                turn_stiffness =
                    F::select(pinned, stiffness * params.scale * params.scale, turn_stiffness);
                start = V3::select(pinned, patch.force * substep.time, start);
                turn_start = V3::select(pinned, last_turn, turn_start);
                limit = F::select(pinned, substep.steady * params.mass.times(PIN), limit);
                turn_limit = F::select(pinned, limit * params.scale, turn_limit);
            }

            let impulse = start + (carried - tree.factors[index].bias).across(normal) * stiffness;
            let about_normal = normal * (spin_stiffness - turn_stiffness);
            let turn_impulse = turn_start
                + carrier_spin * turn_stiffness
                + about_normal * normal.dot(carrier_spin);
            let system = &mut tree.systems[index];
            system.hold_point(arm, stiffness, impulse);
            system.stiffen(normal, arm.cross(normal), -stiffness);
            system.angular += Symmetric::outer(about_normal, normal);
            system.angular.raise(turn_stiffness);
            system.momentum.angular += turn_impulse;
            *term = Term {
                arm,
                normal,
                stiffness,
                impulse,
                limit,
                turn_stiffness,
                turn_impulse,
                turn_limit,
                about_normal,
                ..*term
            };
        }
    }

    /// Stores each part's load and friction, for warm starting, and sums the friction impulses.
    #[inline(always)]
    pub fn finish(
        &self,
        model: &Model,
        state: &mut [F],
        contacts: &Contacts<F>,
        tree: &Tree<F>,
        rate: F,
    ) {
        let (zero, layout) = (rate.zero(), &model.layout);
        for (index, (term, range)) in self.terms.iter().zip(&contacts.ranges).enumerate() {
            let mut patch = Patch::filled(zero);
            for row in &contacts.rows[range.clone()] {
                patch.load = patch.load + Contact::read(row).push * rate;
            }
            if self.touching >> index & 1 == 1 {
                let (spin, velocity) =
                    (tree.velocities[index].angular, tree.velocities[index].linear);
                let impulse = term.impulse
                    - (velocity + spin.cross(term.arm)).across(term.normal) * term.stiffness;
                let turn = term.turn_impulse
                    - spin * term.turn_stiffness
                    - term.about_normal * term.normal.dot(spin);
                patch.force = bounded(impulse, term.limit) * rate;
                patch.torque = bounded(turn, term.turn_limit) * rate;
                let friction = layout.friction_impulses.get(state, index) + impulse;
                layout.friction_impulses.set(state, index, friction);
            }
            layout.patches.set(state, index, patch);
        }
    }
}
