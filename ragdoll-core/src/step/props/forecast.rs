//! Estimates the forces that hold a prop back in the host, other than the scenery around it: a
//! spring, a latch, wheels or a load.
//!
//! The estimate is the amount by which the prop's velocity falls short of the forecast. It is
//! applied as a resistance, which can only cancel a change or stop the prop, so a wrong estimate
//! adds no energy.

use crate::environment::Environment;
use crate::figure::PropForecast;
use crate::solver::STEP;
use crate::solver::prop::{Freedom, Speeds, Twist, dot, plus};

/// A prop whose gain in speed is less than `HELD` times its shortfall is held fast. It is then
/// assumed to withstand a further `RESERVE` times the blow.
const HELD: f32 = 0.25;
const RESERVE: f32 = 4.0;

pub(super) fn length(speeds: Speeds) -> f32 {
    dot(speeds, speeds).sqrt()
}

pub(super) fn times(twist: Twist, factor: f32) -> Twist {
    twist.map(|half| half * factor)
}

/// The forecast that follows the `last`, now that the host has `given` the prop this velocity.
/// `fall` is what gravity adds to the prop's speeds each second, and `load` is what the figure's
/// weight would add.
pub(super) fn review(
    last: &PropForecast,
    given: Twist,
    freedom: &Freedom,
    (fall, load): (Speeds, f32),
    environment: &Environment<'_>,
) -> PropForecast {
    let interval = environment.tick.max(STEP as f32);
    // The pushes for the time that the solver was ahead by are still to come.
    let unpaid = ((environment.start() as f32 + environment.tick) / STEP as f32).clamp(0.0, 1.0);
    let gained = freedom.speeds(plus(given, last.given, -1.0));
    let shortfall = plus(gained, freedom.speeds(last.change), unpaid - 1.0);
    let earlier = freedom.speeds(last.resistance);
    let taken = plus(shortfall, earlier, last.resisted / length(earlier).max(1e-20));
    // A shortfall beyond what pushes and gravity gave the prop is a blow from something else.
    let share = ((last.pushed + length(fall) * interval) / length(taken).max(1e-20)).min(1.0);
    let is_held = length(gained) < HELD * length(shortfall);
    // A spring that bears a figure also seems to hold fast whenever it reverses.
    let blow = last.pushed.min(length(shortfall)) / interval - load;
    PropForecast {
        given,
        change: times(last.change, unpaid),
        resistance: freedom.twist(times(taken, share / interval)),
        reserve: if is_held { RESERVE * blow.max(0.0) } else { 0.0 },
        ..PropForecast::default()
    }
}
