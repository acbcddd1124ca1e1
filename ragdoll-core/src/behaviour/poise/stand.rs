//! Keeps a figure on its feet, by the muscles of its legs.
//!
//! It chooses where the ground is to press, and gives each joint the torque that this takes. A foot is a sole with no
//! mass: the shank gets the torque that the load on it would give through an ankle. Beside that, the legs that bear
//! weight are led so as to keep the trunk upright and at its height.

use super::feet::{Feet, Pressure};
use super::footsteps::{self, Footsteps, Pendulum};
use super::posture::Posture;
use super::senses::{Senses, level};
use crate::actuation::{Poise, Stance, turn_between};
use crate::frame::Frame;
use crate::math;
use crate::rig::{Limb, MOST_LEGS};
use glam::{Quat, Vec3};

/// How far beyond the capture point it presses, as a multiple of how far that is from where it should be.
const PRESSING: f32 = 2.05;
/// How fast the trunk is righted, and comes to its height, for each beat.
const RIGHTING: f32 = 0.88;
const LIFTING: f32 = 1.25;
/// The fastest that it rises and sinks.
const RISE: f32 = 0.16;
const SINK: f32 = 0.28;
/// How much farther it sinks, for each unit that a foot is off the ground.
const SETTLING: f32 = 2.0;
/// The inertia that the joints of a leg move when it bears weight, and when it swings.
const STANCE_BURDEN: f32 = 0.0038;
const SWING_BURDEN: f32 = 0.007;
/// How straight its legs are, at ease and in alarm, and the lowest that it crouches for a long stride.
const STRAIGHT: f32 = 0.992;
const CROUCH: f32 = 0.12;
const LOWEST: f32 = 0.71;
/// How far it leans the way that it is falling, and forward as it crouches, in radians for each unit.
const LEAN: f32 = 1.25;
const STOOP: f32 = 1.26;
/// How fast it turns to face the way that it stumbles, or away from it, for each beat and unit of speed.
const TURNING: f32 = 2.45;
/// How fast its heading gives way to how its trunk is turned.
const YIELDING: f32 = 1.88;
/// The arm of a sole's friction against spinning.
const SOLE_SPIN: f32 = 0.06;
/// The most help that it has on its feet and as it rises, and how much for each unit that its feet fall short.
pub(super) const MOST_HELP: [f32; 2] = [0.05, 0.25];
const HELPING: f32 = 0.67;
/// As it rises: that help, and for each unit of its crouch, the help upward.
const RISING_HELP: f32 = 0.82;
const RISING_LIFT: f32 = 0.29;
/// As it rises: the height from which it may step, the fastest that it goes up, and how hard it presses.
const RISING_STEPS: f32 = 0.33;
const RISING_SPEED: f32 = 0.34;
const RISING_PRESSING: f32 = 1.32;

/// How a figure fares on its feet.
pub(super) struct Balance {
    /// Of its centre of mass over its feet.
    pub height: f32,
    /// From where the ground presses to the capture point: the way that it falls.
    pub tipping: Vec3,
    pub is_steady: bool,
}

/// `hurt` is a part whose leg gives way, and how far.
pub(super) fn stand(
    poise: &mut Poise,
    posture: &mut Posture<'_>,
    hurt: Option<(usize, f32)>,
) -> Balance {
    let senses = posture.senses;
    footsteps::advance(poise, senses);
    let lifted = |poise: &Poise| poise.stride.filter(|it| it.since.is_some()).map(|it| it.team);
    let mut feet = Feet::new(senses, lifted(poise));
    let lowest = feet.each().map(|(leg, foot)| foot.tip.y - leg.radius).fold(0.0, f32::min);
    let height = -feet.mean(None, |leg, foot| foot.tip - leg.radius).map_or(lowest, |it| it.y);
    let rate = height.max(0.4).sqrt().recip();
    let pendulum = Pendulum { capture: level(senses.velocity) / rate, rate };
    let (capture, is_rising) = (pendulum.capture, poise.stance == Stance::Rising);
    if !is_rising || height > RISING_STEPS || feet.legs.len() > 2 {
        Footsteps { senses, feet: &feet, pendulum }.plan(poise, capture.length() < 0.12);
    }
    for (leg, foot) in feet.legs.iter().zip(&mut feet.all) {
        foot.bears &= lifted(poise) != Some(leg.team);
    }

    let weakness =
        |leg: &Limb| hurt.map_or(0.0, |(part, give)| give * f32::from(leg.parts >> part & 1 == 1));
    let middle = match poise.stride {
        Some(stride) => feet.mean(Some(stride.team), |leg, foot| {
            if feet.legs.len() == 2 { feet.middle(foot) } else { level(foot.tip) - leg.home }
        }),
        None => {
            feet.landed().mean(None, |leg, foot| level(foot.tip) - leg.home * (1.0 + weakness(leg)))
        }
    };
    let wanted = capture
        + (capture - middle.unwrap_or(capture))
            * if is_rising { RISING_PRESSING } else { PRESSING };
    let pressure = feet.press(None, wanted);
    let centre = pressure.as_ref().map_or(Vec3::ZERO, |it| it.centre);
    let tipping = capture - feet.landed().press(None, capture).map_or(Vec3::ZERO, |it| it.centre);

    let steps = Footsteps { senses, feet: &feet, pendulum };
    let mut holds = [None; MOST_LEGS];
    for ((leg, foot), hold) in feet.each().zip(&mut holds) {
        *hold = poise
            .stride
            .filter(|_| lifted(poise) == Some(leg.team))
            .map(|it| (steps.foothold(leg, foot, &it), it));
    }
    let upright = attitude(senses, &feet, tipping, height);
    let spin = (turn_between(senses.attitude, upright) * RIGHTING).clamp_length_max(2.0);
    let room = feet.each().zip(holds).filter_map(|((leg, foot), hold)| {
        let place = hold
            .map(|(at, stride)| at + Vec3::Y * (0.3 * (1.0 - stride.since.unwrap_or(0.0)).max(0.0)))
            .or(Some(foot.tip.with_y(foot.ground?)))?;
        let hip = math::rotate(
            math::compose(upright, senses.attitude.conjugate()),
            senses.parts[leg.top].position,
        );
        let reach = (leg.length * STRAIGHT).min(leg.stature * 1.02)
            * (1.0 - CROUCH * poise.alarm - 0.17 * weakness(leg));
        let longest = reach.max(leg.length * STRAIGHT * (1.0 - CROUCH * poise.alarm));
        let tallest = (longest * longest - level(hip - place).length_squared()).max(0.0).sqrt();
        // It sinks until a foot that hangs has found the ground.
        let hanging = if foot.load == 0.0 && hold.is_none() {
            SETTLING * (0.01 + foot.tip.y - place.y)
        } else {
            0.0
        };
        Some(place.y - hanging + tallest.min(reach).max(LOWEST * reach) - hip.y)
    });
    let climb = (room.reduce(f32::min).unwrap_or(0.0) * LIFTING)
        .clamp(-SINK, if is_rising { RISING_SPEED } else { RISE });

    let grip = senses.traction() / feet.each().map(|(_, foot)| foot.load).sum::<f32>().max(0.1);
    let acceleration = -centre * (rate * rate);
    let velocity = level(senses.velocity) + acceleration * senses.time + Vec3::Y * climb;
    let turn = math::from_scaled_axis(spin * senses.time);
    for ((leg, foot), hold) in feet.each().zip(holds) {
        let [axis, usual] =
            [senses.parts[leg.top].rotation, leg.hanging].map(|it| math::rotate(it, leg.axis));
        if foot.bears {
            let mut parent = senses.parts[leg.parent].turned(turn);
            parent.position += velocity * senses.time;
            let tip = foot.tip - Vec3::Y * (0.05 * senses.time * f32::from(foot.load == 0.0));
            posture.lead(
                leg,
                parent,
                [tip, axis.lerp(usual, (0.5 * senses.time).min(1.0))],
                STANCE_BURDEN,
            );
        } else {
            let tip = hold.map_or_else(
                || steps.seek(leg, foot),
                |(at, stride)| steps.path(leg, foot, at, &stride),
            );
            let parent =
                Frame { rotation: senses.parts[leg.parent].rotation, ..senses.ahead(leg.parent) };
            posture.lead(
                leg,
                parent,
                [tip, axis.lerp(usual, (3.0 * senses.time).min(1.0))],
                SWING_BURDEN,
            );
        }
        posture.weaken(leg, 1.0 - 0.7 * weakness(leg));
    }
    if let Some(pressure) = &pressure {
        let yaw =
            (spin.y - senses.motion(senses.figure.model().topology.root, Vec3::ZERO).1.y) * 0.1;
        bear_weight(
            posture,
            &feet,
            pressure,
            acceleration,
            yaw.min(grip * SOLE_SPIN).max(-grip * SOLE_SPIN),
        );
        let most = MOST_HELP[usize::from(is_rising)] * poise.reactions.help;
        let chest = senses.centre_of(senses.figure.model().anatomy.torso);
        let force = if is_rising {
            (centre - wanted) * RISING_HELP + Vec3::Y * (RISING_LIFT * (1.0 - height).max(0.0))
        } else {
            (centre - wanted) * HELPING
        };
        poise.help = posture.help(chest, force, most);
    }
    steer(poise, senses);
    let turning = senses.motion(senses.figure.model().topology.root, Vec3::ZERO).1;
    let is_steady =
        poise.stride.is_none() && senses.velocity.length() < 0.04 && turning.length() < 0.2;
    Balance { height, tipping, is_steady }
}

/// The turn that the trunk should have.
fn attitude(senses: &Senses<'_>, feet: &Feet<'_>, tipping: Vec3, height: f32) -> Quat {
    if feet.legs.len() == 2 {
        let stoop = STOOP * (0.97 - height).max(0.0) * f32::from(!senses.physique.arms.is_empty());
        return math::from_scaled_axis(
            Vec3::Y.cross(tipping.clamp_length_max(0.5)) * LEAN + Vec3::X * stoop,
        );
    }
    // A long body follows the slope between its front feet and its hind ones.
    let floors = feet
        .each()
        .filter_map(|(leg, foot)| Some(Vec3::new(leg.home.z, foot.ground? - leg.radius, 1.0)));
    let sum: Vec3 = floors.clone().sum();
    let (rise, run) = floors
        .map(|it| it - sum / sum.z)
        .fold((0.0, 0.01), |(rise, run), it| (rise + it.x * it.y, run + it.x * it.x));
    math::from_scaled_axis(Vec3::NEG_X * libm::atanf(rise / run))
}

/// Gives the joints the torques that make this `pressure`, and the soles theirs, with a `yaw` for each unit of load.
fn bear_weight(
    posture: &mut Posture<'_>,
    feet: &Feet<'_>,
    pressure: &Pressure,
    acceleration: Vec3,
    yaw: f32,
) {
    for ((leg, foot), share) in feet.each().zip(pressure.shares) {
        posture.twist(
            leg.last,
            (pressure.offset.cross(Vec3::Y) + Vec3::Y * yaw) * share.min(foot.load),
        );
    }
    let force = Vec3::Y + acceleration;
    let supports = feet
        .each()
        .zip(pressure.shares)
        .map(|((leg, foot), share)| (leg.last, foot.tip - Vec3::Y * leg.radius, force * share));
    posture.bear(-force, supports);
}

/// Turns its heading as it stumbles, since legs go farther forward and backward than sideways.
fn steer(poise: &mut Poise, senses: &Senses<'_>) {
    if poise.stride.is_some() && !senses.figure.rig.desc().flat {
        let (velocity, facing) = (senses.velocity, senses.axis(Vec3::X).cross(Vec3::Y));
        let toward = velocity.x
            * (velocity.z * 20.0 + 0.5).clamp(-1.0, 1.0)
            * f32::from(senses.physique.legs.len() == 2);
        let turn = (TURNING * toward + YIELDING * facing.x) * senses.time;
        poise.heading = Some(math::rotate(senses.axes, Vec3::new(turn, 0.0, 1.0)));
    }
}
