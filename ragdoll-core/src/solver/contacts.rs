//! Keeps one part out of the scenery, with friction and a bounce.
//!
//! Each contact pushes on its own. Friction then acts once, at the centre of pressure, so what it must
//! remember belongs to the part and contacts need no identity from step to step.

use super::body::Body;
use super::orders::{Contact, MEMORY, Tempo};
use crate::lanes::{Lanes, MAX_WIDTH, Record, V3};
use crate::rig::{BOX_ROUNDING, Grip, Press};

/// The room that one contact takes in a row.
pub(crate) const CONTACT_LEN: usize = MAX_WIDTH;

/// The arm of rolling resistance, as a share of the radius times the friction coefficient.
const ROLLING: f32 = 0.3;

/// Sums over a part's contacts, each weighted by its impulse.
struct Pressure<F> {
    total: F,
    arm: V3<F>,
    square_arm: F,
    normal: V3<F>,
    velocity: V3<F>,
    friction: F,
    radius: F,
}

#[inline(always)]
pub(super) fn touch<F: Lanes>(
    body: &mut Body<F>,
    contacts: &mut [F],
    grip: Grip<F>,
    press: &mut Press<F>,
    tempo: &Tempo<F>,
) -> Grip<F> {
    let zero = tempo.time.zero();
    let none = V3::all(zero);
    let mut sum = Pressure {
        total: zero,
        arm: none,
        square_arm: zero,
        normal: none,
        velocity: none,
        friction: zero,
        radius: zero,
    };
    for row in contacts.chunks_exact_mut(CONTACT_LEN) {
        let mut contact = Contact::read(row);
        stop(body, &mut contact, &mut sum, tempo);
        contact.write(row);
    }
    let loaded = sum.total.above(0.0);
    if !F::any(loaded) {
        return Grip { slip: none, turn: none, load: zero };
    }
    let share = sum.total.plus(1e-25).inverse();
    let (arm, normal) = (sum.arm * share, sum.normal * share);
    let held = grip.load.above(0.0) & loaded;

    // Between opposed surfaces the mean normal is short, and friction acts in every direction.
    let carried = sum.velocity * (share * tempo.time);
    let slip = (grip.slip + body.last.at(arm) - carried).only(held);
    let moving = body.next.at(arm) - carried;
    let sliding = (slip + moving).across(normal);
    let distance = sliding.length();
    let direction = sliding * distance.inverse();
    let (unit, give) = body.yielding(direction, arm.cross(direction));
    let rubbing = -(distance / give.plus(1e-12)).lesser(sum.friction);
    body.push(&unit, rubbing);
    *press = Press {
        arm: V3::select(loaded, arm, press.arm),
        normal: V3::select(loaded, normal, press.normal),
        rubbed: press.rubbed + direction * rubbing,
    };
    let slip = direction * distance.lesser((sum.friction * give).times(MEMORY)) - moving;

    // Flesh flattens where it lies, so it resists rolling a little, and spinning as a patch would.
    let most_roll = sum.radius.times(ROLLING) * body.softest;
    let spread = (sum.square_arm * share - arm.square()).at_least(0.0).sqrt();
    let most_spin = sum.friction * spread * body.softest + most_roll;
    let coming = body.next.turn - tempo.carried_turn;
    let turning = (grip.turn + body.last.turn - tempo.carried_turn).only(held) + coming;
    let spin = turning.dot(normal);
    let roll = turning - normal * spin;
    let angle = roll.length();
    let axis = roll * angle.inverse();
    let memory = zero.splat(MEMORY);
    let turn =
        normal * spin.within(most_spin * memory) + axis * angle.lesser(most_roll * memory) - coming;
    let undo = normal * spin.within(most_spin) + axis * angle.lesser(most_roll);
    body.next.turn -= body.response(undo * body.softest.inverse());
    Grip { slip: slip.only(loaded), turn: turn.only(loaded), load: sum.total / tempo.square_time }
}

#[inline(always)]
fn stop<F: Lanes>(
    body: &mut Body<F>,
    contact: &mut Contact<F>,
    sum: &mut Pressure<F>,
    tempo: &Tempo<F>,
) {
    let normal = contact.normal;
    let centre = body.outward(contact.centre);
    let depth = contact.offset - normal.dot(body.centre + centre);
    let advance = normal.dot(contact.velocity) * tempo.time;
    contact.offset = contact.offset + advance;
    contact.leeway = (contact.leeway.lesser(depth) - tempo.depth_recovery).at_least(0.0);
    let lever = centre.cross(normal);
    let closing = advance - normal.dot(body.next.shift) - lever.dot(body.next.turn);
    let error = depth - contact.leeway + closing;
    let touches = error.above(0.0);
    if !F::any(touches) {
        return;
    }
    let rebound = (closing + closing * contact.restitution)
        .only(closing.gt(tempo.bounce) & contact.restitution.above(0.0));
    let (unit, give) = body.yielding(normal, lever);
    let impulse = (error.greater(rebound) / give.plus(1e-12)).only(touches);
    body.push(&unit, impulse);
    let came = advance - normal.dot(body.last.shift) - lever.dot(body.last.turn);
    contact.closing = contact.closing.greater(came.only(touches));
    contact.impulse = contact.impulse + impulse;

    let arm = centre - normal * contact.radius;
    sum.total = sum.total + impulse;
    sum.arm += arm * impulse;
    sum.square_arm = sum.square_arm + arm.square() * impulse;
    sum.normal += normal * impulse;
    sum.velocity += contact.velocity * impulse;
    sum.friction = sum.friction + contact.friction * impulse;
    sum.radius =
        sum.radius + contact.radius.plus(-BOX_ROUNDING).at_least(0.0) * contact.friction * impulse;
}
