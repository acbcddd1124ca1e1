//! Keeps a pack's parts out of the scenery, with restitution.
//!
//! A contact is active in a substep if it pushed in the last, or if its sphere would cross the
//! plane in this one. It is an implicit damper, warm started from its last impulse (an augmented
//! Lagrangian), so a steady load does not sink in. It never pushes a sphere out: that is left to
//! depenetration, which adds no velocity.

use super::inputs::Inputs;
use super::params::{CONTACT_LEN, Contact, SliceParams};
use super::tree::{Spatial, Tree};
use crate::lanes::{Lanes, Record, V3, record};
use std::ops::Range;

record! {
    /// A contact's term in one substep. Depenetration reuses `impulse` for the correction and
    /// `closing` for the depth, both in metres.
    struct Term {
        /// The sphere's centre from the part's origin, and the normal's moment about that origin.
        arm: V3<F>,
        lever: V3<F>,
        /// Zero if the contact is inactive.
        stiffness: F,
        /// The impulse if the part's velocity were zero.
        impulse: F,
        /// The expected normal impulse, which sets the friction limit.
        expected: F,
        /// The sphere's closing speed before the solve, in m/s.
        closing: F,
        /// The closing speed that just closes the gap in this substep, in m/s.
        room: F,
        /// 1 if the contact pulled, and so is left out of this substep.
        released: F,
    }
}

impl<F: Lanes> Term<F> {
    /// The impulse along `normal`, given the part's solved `velocity`.
    #[inline(always)]
    fn given(&self, normal: V3<F>, velocity: &Spatial<F>) -> F {
        self.impulse
            - self.stiffness * (normal.dot(velocity.linear) + self.lever.dot(velocity.angular))
    }
}

pub(crate) struct Contacts<F> {
    /// The contacts, grouped by part. A lane with fewer than the others is padded with blanks.
    pub rows: Vec<[F; CONTACT_LEN]>,
    /// Where each part's rows are.
    pub ranges: Vec<Range<usize>>,
    pub(super) terms: Vec<Term<F>>,
    /// Whether any surface moves.
    pub(super) moving: bool,
    /// 1 in the lanes where a surface moves, and 0 in the others.
    pub(super) driven: F,
}

impl<F: Lanes> Contacts<F> {
    pub(super) fn new(zero: F) -> Self {
        Self { rows: vec![], ranges: vec![], terms: vec![], moving: false, driven: zero }
    }

    /// Sizes the buffers for this many `parts`, and reserves this many `rows`.
    pub(super) fn shape(&mut self, parts: usize, rows: usize) {
        self.ranges.resize(parts, 0..0);
        self.rows.reserve(rows.saturating_sub(self.rows.len()));
        self.terms.reserve(rows.saturating_sub(self.terms.len()));
    }

    /// Prepares for a slice, once `rows` and `ranges` are filled. Each contact's `push` arrives as
    /// its last force, and is converted to an impulse.
    #[inline(always)]
    pub(super) fn begin(&mut self, params: &SliceParams<F>) {
        let zero = params.substep.zero();
        self.terms.resize(self.rows.len().max(self.terms.len()), Term::filled(zero));
        let mut fastest = zero;
        for row in &mut self.rows {
            let contact = Contact::read(row);
            fastest = fastest.greater(contact.velocity.abs().largest());
            Contact { push: contact.push * params.substep, ..contact }.write_progress(row);
        }
        self.moving = F::any(fastest.above(0.0));
        self.driven = zero.splat(1.0).only(fastest.above(0.0));
    }

    /// Adds the active contacts to the tree. Released ones are left out if the substep is being
    /// solved `again`.
    #[inline(always)]
    pub(super) fn add(&mut self, inputs: &Inputs<'_, F>, again: bool, tree: &mut Tree<F>) {
        let Inputs { model, constants, bodies, params, substep, .. } = *inputs;
        let (zero, steady) = (substep.time.zero(), substep.steady * params.mass);
        for (index, (range, placed)) in self.ranges.iter().zip(&bodies.placed).enumerate() {
            let (part, body) = (model.layout.parts.get(constants, index), &placed.body);
            let mut braking = V3::all(zero);
            let (velocity, bias) =
                (body.velocity - body.spin.cross(body.arm), tree.factors[index].bias);
            for (row, term) in self.rows[range.clone()].iter().zip(&mut self.terms[range.clone()]) {
                let contact = Contact::read(row);
                let (normal, arm) = (contact.normal, body.axes * contact.centre);
                let (lever, gap) =
                    (arm.cross(normal), normal.dot(body.origin + arm) - contact.offset);
                let advance = if self.moving { normal.dot(contact.velocity) } else { zero };
                let closing = advance - normal.dot(velocity) - lever.dot(body.spin);
                let room = gap.at_least(0.0) * substep.rate;
                let released = if again { term.released } else { zero };
                let (pushed, free) = (contact.push.above(0.0), released.below(0.5));
                let stays =
                    free & pushed & ((closing - room) * part.contact_stiffness + steady).above(0.0);
                let arrives =
                    free & !pushed & contact.radius.above(0.0) & closing.gt(room.plus(-1e-4));
                let active = stays | arrives;
                if !F::any(active) {
                    (term.stiffness, term.expected, term.released) = (zero, zero, released);
                    continue;
                }
                let (mut target, mut start) = (-room, contact.push.lesser(steady));
                let mut expected = contact.push;
                if F::any(arrives) {
                    let bounces =
                        arrives & closing.gt(params.bounce_speed) & contact.restitution.above(0.0);
                    target = F::select(bounces, closing * contact.restitution, target);
                    // A new contact takes at least the impulse that would stop its part alone, less
                    // what the part's earlier contacts have taken.
                    let give = (part.mass * part.softest * (arm - body.arm).cross(normal).square())
                        .plus(1.0);
                    let alone = (closing + target) * part.mass / give;
                    let least = (alone - normal.dot(braking)).at_least(0.0).only(arrives);
                    braking += normal * least;
                    (start, expected) = (start + least, expected + least);
                }
                let most = (substep.pull / (room * room).plus(1e-9)).greater(part.mass.times(4.0));
                let stiffness = part.contact_stiffness.lesser(most).only(active);
                let impulse =
                    start.only(active) + stiffness * (target + advance - normal.dot(bias));
                *term = Term {
                    arm,
                    lever,
                    stiffness,
                    impulse,
                    expected: expected.only(active),
                    closing,
                    room,
                    released,
                };
                tree.systems[index].stiffen(normal, lever, stiffness);
                tree.systems[index].push(normal, lever, impulse);
            }
        }
    }

    /// Releases the contacts that would do more than this `work` by pulling. Returns their lanes.
    #[inline(always)]
    pub(super) fn release(&mut self, tree: &Tree<F>, work: F) -> F::Mask {
        let mut lanes = work.below(0.0);
        for (range, velocity) in self.ranges.iter().zip(&tree.velocities) {
            for (row, term) in self.rows[range.clone()].iter().zip(&mut self.terms[range.clone()]) {
                let active = term.stiffness.above(0.0);
                if F::any(active) {
                    let pulls = active
                        & (-term.given(Contact::read(row).normal, velocity) * term.room).gt(work);
                    term.released.replace(pulls, work.splat(1.0));
                    lanes = lanes | pulls;
                }
            }
        }
        lanes
    }

    /// Records each contact's impulse, and advances its plane by the surface's velocity.
    #[inline(always)]
    pub(super) fn finish(&mut self, tree: &Tree<F>, time: F) {
        for (range, velocity) in self.ranges.iter().zip(&tree.velocities) {
            for (row, term) in self.rows[range.clone()].iter_mut().zip(&self.terms[range.clone()]) {
                let (mut contact, active) = (Contact::read(row), term.stiffness.above(0.0));
                if self.moving {
                    contact.offset = contact.offset + contact.normal.dot(contact.velocity) * time;
                }
                contact.push = time.zero();
                if F::any(active) {
                    let given = term.given(contact.normal, velocity).only(active);
                    (contact.push, contact.impulse) =
                        (given.at_least(0.0), contact.impulse + given);
                    contact.closing =
                        contact.closing.greater(term.closing.only(contact.push.above(0.0)));
                }
                contact.write_progress(row);
            }
        }
    }

    /// The highest closing speed of any contact that pushed, in m/s.
    #[inline(always)]
    pub(super) fn hardest(&self, zero: F) -> F {
        let mut hardest = zero;
        for row in &self.rows {
            hardest = hardest.greater(Contact::read(row).closing);
        }
        hardest
    }
}
