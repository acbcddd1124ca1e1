//! Keeps a pack's parts out of the scenery, with friction and a bounce.
//!
//! Each contact pushes on its own. Friction then acts once, at the centre of pressure, so what it must
//! remember belongs to the part and contacts need no identity from step to step.

use super::body::Body;
use super::params::{Contact, MEMORY, SubstepParams};
use crate::lanes::{Lanes, MAX_WIDTH, Record, V3};
use crate::rig::{BOX_ROUNDING, FrictionState, Model, Press};
use std::ops::Range;

/// The room that one contact takes in a row.
pub(crate) const CONTACT_LEN: usize = MAX_WIDTH;

/// The arm of rolling resistance, as a share of the radius times the friction coefficient.
const ROLLING: f32 = 0.3;

/// What one contact did in this substep.
#[derive(Clone, Copy)]
struct Touch<F> {
    /// Its ball's centre, from the part's.
    centre: V3<F>,
    impulse: F,
}

/// Where a part's contacts press on it, taken together.
#[derive(Clone, Copy)]
struct Patch<F> {
    part: usize,
    /// The sum of their impulses.
    total: F,
    arm: V3<F>,
    /// Between opposed surfaces this mean is short, and friction acts in every direction.
    normal: V3<F>,
    /// How far the surface moves.
    carried: V3<F>,
    /// The greatest impulse of friction, and the greatest turns that rolling and spinning lose.
    friction: F,
    most_roll: F,
    most_spin: F,
}

pub(crate) struct Contacts<F> {
    /// Part by part. A lane with fewer has blank ones.
    pub rows: Vec<[F; CONTACT_LEN]>,
    /// Where each part's rows are.
    pub ranges: Vec<Range<usize>>,
    /// Each row and its part: every part's first, then every second, so that neighbours are independent.
    order: Vec<[usize; 2]>,
    /// Whether any surface moves, and whether any lane wants to know how hard it hit.
    moving: bool,
    watched: bool,
    touches: Vec<Touch<F>>,
    patches: Vec<Patch<F>>,
    /// How many of those are in use.
    pressed: usize,
}

impl<F: Lanes> Contacts<F> {
    pub(super) fn new() -> Self {
        let (rows, ranges, order, touches, patches) = Default::default();
        Self { rows, ranges, order, moving: false, watched: false, touches, patches, pressed: 0 }
    }

    pub(super) fn shape(&mut self, zero: F, parts: usize) {
        let none = V3::all(zero);
        let (total, friction, most_roll, most_spin) = (zero, zero, zero, zero);
        let (arm, normal, carried) = (none, none, none);
        self.ranges.resize(parts, 0..0);
        self.patches.resize(
            parts,
            Patch { part: 0, total, arm, normal, carried, friction, most_roll, most_spin },
        );
    }

    pub(super) fn reserve(&mut self, rows: usize) {
        self.rows.reserve(rows.saturating_sub(self.rows.len()));
        self.order.reserve(rows.saturating_sub(self.order.len()));
        self.touches.reserve(rows.saturating_sub(self.touches.len()));
    }

    /// Gets ready, once `rows` and `ranges` are filled.
    #[inline(always)]
    pub(super) fn begin(&mut self, zero: F, watched: bool) {
        self.order.clear();
        for layer in 0..self.ranges.iter().map(Range::len).max().unwrap_or(0) {
            let deep = self.ranges.iter().enumerate().filter(|(_, range)| layer < range.len());
            self.order.extend(deep.map(|(part, range)| [range.start + layer, part]));
        }
        let mut fastest = zero;
        for row in &self.rows {
            fastest = fastest.greater(Contact::read(row).velocity.abs().largest());
        }
        (self.moving, self.watched) = (F::any(fastest.above(0.0)), watched);
        if self.touches.len() < self.rows.len() {
            self.touches.resize(self.rows.len(), Touch { centre: V3::all(zero), impulse: zero });
        }
    }

    /// The fastest that any ball closed on a surface that pushed it, in metres per substep.
    #[inline(always)]
    pub(super) fn hardest(&self, zero: F) -> F {
        let mut hardest = zero;
        for row in &self.rows {
            hardest = hardest.greater(Contact::read(row).closing);
        }
        hardest
    }

    /// Stops each ball at its plane.
    #[inline(always)]
    pub(super) fn solve(&mut self, bodies: &mut [Body<F>], substep_params: &SubstepParams<F>) {
        let zero = substep_params.time.zero();
        for &[index, part] in &self.order {
            let (row, body) = (&mut self.rows[index], &mut bodies[part]);
            let mut contact = Contact::read(row);
            let normal = contact.normal;
            let centre = body.outward(contact.centre);
            let depth = contact.offset - normal.dot(body.centre + centre);
            let mut advance = zero;
            if self.moving {
                advance = normal.dot(contact.velocity) * substep_params.time;
                contact.offset = contact.offset + advance;
            }
            contact.allowed_depth =
                (contact.allowed_depth.lesser(depth) - substep_params.depth_recovery).at_least(0.0);
            let lever = centre.cross(normal);
            let closing = advance - normal.dot(body.next.shift) - lever.dot(body.next.turn);
            let error = depth - contact.allowed_depth + closing;
            let touches = error.above(0.0);
            let mut impulse = zero;
            if F::any(touches) {
                let rebound = (closing + closing * contact.restitution)
                    .only(closing.gt(substep_params.bounce) & contact.restitution.above(0.0));
                let (unit, give) = body.yielding(normal, lever);
                impulse = (error.greater(rebound) / give.plus(1e-12)).only(touches);
                body.push(&unit, impulse);
                if self.watched {
                    let came = advance - normal.dot(body.last.shift) - lever.dot(body.last.turn);
                    contact.closing = contact.closing.greater(came.only(touches));
                    contact.impulse = contact.impulse + impulse;
                    contact.write_deeds(row);
                }
            }
            contact.write_place(row);
            self.touches[index] = Touch { centre, impulse };
        }
    }

    /// Applies friction to each part that was stopped.
    #[inline(always)]
    pub(super) fn solve_friction(
        &mut self,
        model: &Model,
        state: &mut [F],
        bodies: &mut [Body<F>],
        substep_params: &SubstepParams<F>,
    ) {
        let (frictions, presses) = (model.layout.frictions, model.layout.presses);
        self.pressed = self.find_patches(model, state, bodies, substep_params);
        let count = self.pressed;
        for patch in &self.patches[..count] {
            let mut grip = frictions.get(state, patch.part);
            let rubbing = patch.slide(&mut bodies[patch.part], &mut grip);
            frictions.set(state, patch.part, grip);
            if self.watched {
                let press = presses.get(state, patch.part);
                let rubbed = press.rubbed + rubbing * substep_params.watched;
                presses.set(state, patch.part, Press { rubbed, ..press });
            }
        }
        for patch in &self.patches[..count] {
            let mut grip = frictions.get(state, patch.part);
            patch.roll(&mut bodies[patch.part], &mut grip, substep_params);
            frictions.set(state, patch.part, grip);
        }
    }

    /// Notes where each part was pressed in this substep.
    #[inline(always)]
    pub(super) fn report(&self, model: &Model, state: &mut [F]) {
        let (presses, none) = (model.layout.presses, V3::all(state[0].zero()));
        for part in 0..self.ranges.len() {
            presses.set(state, part, Press { arm: none, normal: none, ..presses.get(state, part) });
        }
        for &Patch { part, arm, normal, .. } in &self.patches[..self.pressed] {
            presses.set(state, part, Press { arm, normal, ..presses.get(state, part) });
        }
    }

    /// Returns how many parts have a patch. The others lose their grip.
    #[inline(always)]
    fn find_patches(
        &mut self,
        model: &Model,
        state: &mut [F],
        bodies: &[Body<F>],
        substep_params: &SubstepParams<F>,
    ) -> usize {
        let (zero, mut count) = (substep_params.time.zero(), 0);
        let none = V3::all(zero);
        for (part, (range, body)) in self.ranges.iter().zip(bodies).enumerate() {
            let (touches, mut total) = (&self.touches[range.clone()], zero);
            for touch in touches {
                total = total + touch.impulse;
            }
            if !F::any(total.above(0.0)) {
                model.layout.frictions.set(
                    state,
                    part,
                    FrictionState { slip: none, turn: none, load: zero },
                );
                continue;
            }
            let share = total.plus(1e-25).inverse();
            let (mut arm, mut normal, mut carried) = (none, none, none);
            let (mut square_arm, mut friction, mut radius) = (zero, zero, zero);
            for (&Touch { centre, impulse }, row) in touches.iter().zip(&self.rows[range.clone()]) {
                let contact = Contact::read(row);
                let (own_arm, rubbing) =
                    (centre - contact.normal * contact.radius, contact.friction * impulse);
                arm += own_arm * impulse;
                square_arm = square_arm + own_arm.square() * impulse;
                normal += contact.normal * impulse;
                friction = friction + rubbing;
                radius = radius + contact.radius.plus(-BOX_ROUNDING).at_least(0.0) * rubbing;
                if self.moving {
                    carried += contact.velocity * (impulse * substep_params.time);
                }
            }
            let (arm, normal, carried) = (arm * share, normal * share, carried * share);
            // Flesh flattens where it lies, so it resists rolling a little, and spinning as a patch would.
            let most_roll = radius.times(ROLLING) * body.softest;
            let spread = (square_arm * share - arm.square()).at_least(0.0).sqrt();
            let most_spin = friction * spread * body.softest + most_roll;
            self.patches[count] =
                Patch { part, total, arm, normal, carried, friction, most_roll, most_spin };
            count += 1;
        }
        count
    }
}

impl<F: Lanes> Patch<F> {
    /// Returns the impulse.
    #[inline(always)]
    fn slide(&self, body: &mut Body<F>, grip: &mut FrictionState<F>) -> V3<F> {
        let (arm, loaded) = (self.arm, self.total.above(0.0));
        let slip = (grip.slip + body.last.at(arm) - self.carried).only(grip.load.above(0.0));
        let moving = body.next.at(arm) - self.carried;
        let sliding = (slip + moving).across(self.normal);
        // Impulses are multiples of `sliding`, which spares making it a unit vector.
        let (square, lever) = (sliding.square().plus(1e-24), arm.cross(sliding));
        let turn = body.response(lever);
        let needed = square / (body.inverse_mass.plus(1e-12) * square + turn.dot(lever));
        let allowed = self.friction / square.sqrt();
        let share = needed.lesser(allowed).only(loaded);
        body.next.shift -= sliding * (share * body.inverse_mass);
        body.next.turn -= turn * share;
        let kept = (allowed.times(MEMORY) / needed).lesser(square.splat(1.0));
        grip.slip = (sliding * kept - moving).only(loaded);
        sliding * -share
    }

    #[inline(always)]
    fn roll(
        &self,
        body: &mut Body<F>,
        grip: &mut FrictionState<F>,
        substep_params: &SubstepParams<F>,
    ) {
        let (normal, one) = (self.normal, self.total.splat(1.0));
        let coming = body.next.turn - substep_params.carried_turn;
        let turning = (grip.turn + body.last.turn - substep_params.carried_turn)
            .only(grip.load.above(0.0))
            + coming;
        let spin = turning.dot(normal);
        let roll = turning - normal * spin;
        let allowed = self.most_roll / roll.length();
        let kept = normal * spin.within(self.most_spin.times(MEMORY))
            + roll * allowed.times(MEMORY).lesser(one);
        let moment = body.softest.inverse();
        let undo =
            normal * (spin.within(self.most_spin) * moment) + roll * (allowed.lesser(one) * moment);
        body.next.turn -= body.response(undo);
        grip.turn = (kept - coming).only(self.total.above(0.0));
        grip.load = self.total / substep_params.square_time;
    }
}
