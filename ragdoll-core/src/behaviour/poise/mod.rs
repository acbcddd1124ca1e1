//! A character that acts by itself: it stands, staggers, falls, lies and gets up.
//!
//! This module only sets the motors' targets and torques, apart from each sole's torque and one
//! small helping force. Quantities are in the figure's units (see `senses.rs`) unless stated.

mod feet;
mod footsteps;
mod gestures;
mod posture;
mod rise;
mod rise_keys;
mod roll;
mod senses;
mod stand;

pub(crate) use senses::STEEP;

use crate::actuation::{Actuation, Poise, Reactions, Stance, Wound};
use crate::environment::Environment;
use crate::events::{Event, EventKind};
use crate::figure::Figure;
use crate::frame::with_frames;
use crate::math;
use glam::Vec3;
use posture::Posture;
use senses::Senses;
use stand::Balance;

/// Balance is lost once the cosine of the trunk's tilt is below `TOPPLED`, the centre of mass is
/// below `SUNK`, the figure has been airborne for `ALOFT`, or the capture point is `HOPELESS`
/// outside the feet after more than one stride.
const TOPPLED: f32 = 0.3;
const SUNK: f32 = 0.55;
const ALOFT: f32 = 1.2;
const HOPELESS: f32 = 1.1;
/// A figure with over two legs can only trot, and loses its balance above this speed.
const FASTEST_TROT: f32 = 0.95;
/// A figure has recovered once it has been steady for this long.
const STEADY: f32 = 0.6;
/// The longest that the legs may take to lift a rising figure.
const LIFTING: f32 = 7.0;
/// A rising figure has stood up once its centre of mass is this high.
const RISEN: f32 = 0.88;
/// The least height at which a figure counts as steady. On steep ground it may never reach `RISEN`.
const CROUCHED: f32 = 0.72;

/// Sets the motors of a figure that has reactions, for a step of `seconds`. Returns an event if the
/// figure loses its balance, recovers or stands up.
pub(super) fn keep_poise(
    actuation: &mut Actuation,
    figure: &Figure,
    seconds: f32,
    environment: &Environment<'_>,
) -> Option<Event> {
    if actuation.poise.reactions == Reactions::default() {
        return None;
    }
    let is_free = !actuation.follows(figure.model()) && figure.controls.pinned.is_none();
    let is_gripped = actuation.has_grips();
    let Actuation { poise, motors, reflex, .. } = actuation;
    with_frames(motors.len(), |parts| {
        let is_new = poise.heading.is_none();
        if !poise.is_up() {
            poise.heading = None;
        }
        let senses = Senses::new(figure, poise, seconds, environment, parts);
        let mut posture = Posture::new(&senses, motors, is_new);
        let is_aloft = !figure.is_touching() && !figure.support.piled && !figure.immersion.wet;
        poise.aloft_for = if is_aloft { poise.aloft_for + senses.time } else { 0.0 };
        (poise.since, poise.help) = (poise.since + seconds, Vec3::ZERO);
        poise.wound = poise
            .wound
            .filter(|it| it.part < senses.parts.len() && !(it.is_past() && poise.is_up()));
        poise.wound.iter_mut().for_each(|wound| wound.age += seconds);
        poise.is_felled |= poise.is_up() && (senses.physique.legs.is_empty() || !is_free);

        poise.tries *= u8::from(!senses.physique.legs.is_empty());

        let (was, mut height) = (poise.stance, 0.0);
        match was {
            _ if poise.is_felled => poise.enter(Stance::Falling),
            Stance::Rising if poise.stage < rise::ON_FEET => {
                if !rise::rise(poise, &mut posture) {
                    try_again(poise);
                }
            }
            Stance::Rising | Stance::Standing | Stance::Staggering => {
                height = keep_feet(poise, &mut posture)
            }
            Stance::Falling | Stance::Down => {
                // In water or in a grip, a figure goes slack with no ground under it.
                lie(
                    poise,
                    &mut posture,
                    reflex.is_down() || !reflex.is_at_work(),
                    is_free && !is_gripped,
                )
            }
        }
        let legs = senses.physique.legs.iter().fold(0, |bits, leg| bits | leg.parts);
        posture.finish(if was == Stance::Rising { !0 } else { legs * u64::from(poise.is_up()) });
        if was != poise.stance && poise.stance == Stance::Falling {
            reflex.alarm();
        }
        stance_event(&senses, was, poise.stance, height)
    })
}

/// The event, if any, for a change of stance. Its point is `height` below the centre of mass.
fn stance_event(senses: &Senses<'_>, was: Stance, now: Stance, height: f32) -> Option<Event> {
    let kind = match (was, now) {
        (Stance::Standing | Stance::Staggering | Stance::Rising, Stance::Falling) => {
            EventKind::LostBalance
        }
        (Stance::Staggering, Stance::Standing) => EventKind::Recovered,
        (Stance::Rising, Stance::Standing) => EventKind::Stood,
        _ => return None,
    };
    let [up, ahead] = [Vec3::Y, Vec3::Z].map(|axis| math::rotate(senses.axes, axis));
    let point = senses.centre - (up * (height * senses.length)).as_dvec3();
    Some(Event { normal: ahead, ..Event::new(senses.figure.handle, kind, point) })
}

/// Balances a figure on its feet for one step, and updates its stance. Returns the height of its
/// centre of mass over the feet.
fn keep_feet(poise: &mut Poise, posture: &mut Posture<'_>) -> f32 {
    let (senses, reactions) = (posture.senses, poise.reactions);
    gestures::carry(posture, poise.alarm, senses.velocity.with_y(0.0) * poise.alarm);
    let Balance { height, tipping, is_steady } =
        stand::stand(poise, posture, poise.wound.map(|it| it.buckling(reactions.buckle)));
    let danger =
        (4.0 * tipping.length() + 2.0 * senses.velocity.with_y(0.0).length() - 0.1).clamp(0.0, 1.0);
    poise.alarm += (danger - poise.alarm)
        * (senses.time * if danger > poise.alarm { 5.0 } else { 0.7 }).min(1.0);
    if let Some(wound) = &poise.wound {
        gestures::clutch(
            posture,
            wound,
            reactions.clutch,
            1.0 - math::smoothstep(0.5, 0.9, poise.alarm),
        );
    }
    if poise.alarm > 0.1 {
        gestures::catch_wall(
            posture,
            reactions.catch_wall * math::smoothstep(0.1, 0.3, poise.alarm),
            tipping,
        );
    }
    poise.steady_for =
        if is_steady && height > CROUCHED { poise.steady_for + senses.time } else { 0.0 };
    let is_rising = poise.stance == Stance::Rising;
    let is_lost = senses.axis(Vec3::Y).y < TOPPLED
        || poise.aloft_for > ALOFT
        || (poise.steps > 1 && tipping.length() > HOPELESS)
        || (poise.steps > 0
            && senses.physique.legs.len() > 2
            && senses.velocity.with_y(0.0).length() > FASTEST_TROT);
    if is_rising && (is_lost || (poise.since > LIFTING * senses.beat && height < RISEN)) {
        try_again(poise);
    } else if is_lost || (!is_rising && height < SUNK) {
        poise.enter(Stance::Falling);
    } else if is_rising
        && (height > RISEN || poise.steady_for > STEADY)
        && poise.stride.is_none()
        && poise.alarm < 0.3
    {
        poise.enter(Stance::Standing);
        poise.tries = Poise::TRIES;
    } else if poise.stance == Stance::Standing && poise.stride.is_some_and(|it| !it.is_calm) {
        (poise.stance, poise.steps) = (Stance::Staggering, 1);
    } else if poise.stance == Stance::Staggering
        && poise.steady_for > STEADY
        && poise.wound.is_none()
    {
        poise.enter(Stance::Standing);
    }
    height
}

/// Uses up a try, and restarts getting up if any are left.
fn try_again(poise: &mut Poise) {
    poise.tries = poise.tries.saturating_sub(1);
    poise.enter(if poise.tries > 0 { Stance::Rising } else { Stance::Falling });
    poise.steps = 0;
}

/// Runs one step of a figure that is falling, or that has stopped and `is_down`.
fn lie(poise: &mut Poise, posture: &mut Posture<'_>, is_down: bool, may_rise: bool) {
    if is_down != (poise.stance == Stance::Down) {
        poise.enter(if is_down { Stance::Down } else { Stance::Falling });
    }
    if !is_down {
        gestures::flail(posture, poise);
    }
    let writhing = poise.writhing() * math::smoothstep(0.0, 0.5, poise.since);
    if writhing > 0.0 {
        gestures::writhe(posture, writhing);
        if let Some(wound) = poise.wound {
            gestures::clutch(
                posture,
                &Wound { age: 0.0, ..wound },
                poise.reactions.clutch,
                writhing,
            );
        }
    }
    if is_down
        && may_rise
        && poise.tries > 0
        && poise.reactions.rise_after.is_some_and(|wait| poise.since >= wait)
    {
        poise.start_rising();
    }
}
