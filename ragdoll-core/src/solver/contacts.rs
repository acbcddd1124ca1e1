//! Keeps a pack's parts out of the scenery, with a bounce.
//!
//! A contact takes part in a substep if it pushed in the last, or if its ball would pass it in this one.
//! It is an implicit damper that starts from its last impulse (an augmented Lagrangian), so a steady load
//! does not sink it. It never pushes a ball out: depth is left to depenetration, which keeps no velocity.

use super::inputs::Inputs;
use super::params::{CONTACT_LEN, Contact, SliceParams};
use super::tree::{Spatial, Tree};
use crate::lanes::{Lanes, Record, V3, record};
use std::ops::Range;

record! {
    /// What a contact does in one substep.
    struct Term {
        /// Its ball's centre from the part's origin, and the normal's moment about that origin.
        arm: V3<F>,
        lever: V3<F>,
        /// Zero if it takes no part.
        stiffness: F,
        /// Its impulse if the part were to stand still.
        impulse: F,
        /// What it is expected to push with, which friction is sized by.
        expected: F,
        /// How fast the ball was closing on it, in m/s.
        closing: F,
        /// The speed at which the ball just reaches it, in m/s.
        room: F,
        /// 1 if it has been left out of this substep, since it pulled.
        released: F,
    }
}

impl<F: Lanes> Term<F> {
    /// Its impulse along its `normal` on a part that is left with this `velocity`.
    #[inline(always)]
    fn given(&self, normal: V3<F>, velocity: &Spatial<F>) -> F {
        self.impulse
            - self.stiffness * (normal.dot(velocity.linear) + self.lever.dot(velocity.angular))
    }
}

pub(crate) struct Contacts<F> {
    /// Part by part. A lane with fewer has blank ones.
    pub rows: Vec<[F; CONTACT_LEN]>,
    /// Where each part's rows are.
    pub ranges: Vec<Range<usize>>,
    pub(super) terms: Vec<Term<F>>,
    /// Whether any surface moves.
    pub(super) moving: bool,
    /// 1 in the lanes where one does, and 0 in the others.
    pub(super) driven: F,
}

impl<F: Lanes> Contacts<F> {
    pub(super) fn new(zero: F) -> Self {
        Self { rows: vec![], ranges: vec![], terms: vec![], moving: false, driven: zero }
    }

    /// Takes the size for this many `parts`, with room for this many `rows`.
    pub(super) fn shape(&mut self, parts: usize, rows: usize) {
        self.ranges.resize(parts, 0..0);
        self.rows.reserve(rows.saturating_sub(self.rows.len()));
        self.terms.reserve(rows.saturating_sub(self.terms.len()));
    }

    /// Gets ready, once `rows` and `ranges` are filled. Each comes with its last force for its push.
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

    /// Adds those that take part in a substep to the tree, leaving out the released if it is done `again`.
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
                    // It will take at least what would stop its part alone, less what others have taken.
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

    /// Releases those that would do more `work` than this by pulling, and returns their lanes.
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

    /// Notes what each pushed with, and moves its plane on.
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

    /// The fastest that any ball closed on a surface that pushed it, in m/s.
    #[inline(always)]
    pub(super) fn hardest(&self, zero: F) -> F {
        let mut hardest = zero;
        for row in &self.rows {
            hardest = hardest.greater(Contact::read(row).closing);
        }
        hardest
    }
}
