//! Keeps a figure on its feet, by the muscles of its legs.
//!
//! The controller chooses a centre of pressure, and gives each joint the torque that produces it. A
//! foot is a massless sole: the shank gets the torque that the sole's load would pass through an
//! ankle. The stance legs also get IK targets that keep the trunk upright and at its height.

use super::feet::{Feet, Pressure};
use super::footsteps::{self, Footsteps, Pendulum};
use super::posture::Posture;
use super::senses::{Senses, level};
use crate::actuation::{Poise, Stance, Stride, turn_between};
use crate::frame::Frame;
use crate::math;
use crate::rig::{Limb, MOST_LEGS};
use glam::{Quat, Vec3};

/// How far beyond the capture point the centre of pressure is put, as a multiple of the capture
/// point's error.
const PRESSING: f32 = 2.05;
/// The rates, per beat, at which errors in the trunk's attitude and height are corrected.
const RIGHTING: f32 = 0.88;
const LIFTING: f32 = 1.25;
/// The trunk's greatest upward and downward speeds.
const RISE: f32 = 0.16;
const SINK: f32 = 0.28;
/// How much farther the trunk sinks, per unit of an unloaded foot's height above the ground.
const SETTLING: f32 = 2.0;
/// The extra inertia that a leg's motors move, in stance and in swing.
const STANCE_PAYLOAD: f32 = 0.0038;
const SWING_PAYLOAD: f32 = 0.007;
/// Leg extension, as fractions: at ease, the reduction in full alarm, and the least for a long
/// stride.
const STRAIGHT: f32 = 0.992;
const CROUCH: f32 = 0.12;
const LOWEST: f32 = 0.71;
/// The trunk's lean in radians: per unit of tipping, and forward per unit of crouch.
const LEAN: f32 = 1.25;
const STOOP: f32 = 1.26;
/// How fast the heading turns to line up with a stumble, forward or backward, in radians a beat per
/// unit of sideways speed.
const TURNING: f32 = 2.45;
/// The rate, per beat, at which the heading yields to the trunk's yaw.
const YIELDING: f32 = 1.88;
/// The lever arm of a sole's torsional friction.
const SOLE_SPIN: f32 = 0.06;
/// The greatest helping force, when standing and when rising; and its gain, per unit of error in
/// the centre of pressure.
pub(super) const MOST_HELP: [f32; 2] = [0.05, 0.25];
const HELPING: f32 = 0.67;
/// While rising: the helping force's gain, and its upward part per unit of crouch.
const RISING_HELP: f32 = 0.82;
const RISING_LIFT: f32 = 0.29;
/// While rising: the least height at which a biped may step, and the replacements for `RISE` and
/// `PRESSING`.
const RISING_STEPS: f32 = 0.33;
const RISING_SPEED: f32 = 0.34;
const RISING_PRESSING: f32 = 1.32;

/// The state of a figure's balance.
pub(super) struct Balance {
    /// Of the centre of mass over the feet.
    pub height: f32,
    /// From the nearest possible centre of pressure to the capture point: the direction of the
    /// fall.
    pub tipping: Vec3,
    pub is_steady: bool,
}

/// Sets the legs' motors and the helping force for one step, and starts or ends strides. `hurt` is
/// a wounded part, and how far a leg with that part gives way, 0 to 1.
pub(super) fn stand(
    poise: &mut Poise,
    posture: &mut Posture<'_>,
    hurt: Option<(usize, f32)>,
) -> Balance {
    let senses = posture.senses;
    footsteps::advance(poise, senses);
    let mut feet = Feet::new(senses, lifted_team(poise));
    let height = height_over(&feet);
    let rate = height.max(0.4).sqrt().recip();
    let pendulum = Pendulum { capture: level(senses.velocity) / rate, rate };
    let (capture, is_rising) = (pendulum.capture, poise.stance == Stance::Rising);
    if !is_rising || height > RISING_STEPS || feet.legs.len() > 2 {
        Footsteps { senses, feet: &feet, pendulum }.plan(poise, capture.length() < 0.12);
    }
    for (leg, foot) in feet.legs.iter().zip(&mut feet.all) {
        foot.bears &= lifted_team(poise) != Some(leg.team);
    }

    let wanted = wanted_centre_of_pressure(poise, &feet, capture, hurt);
    let pressure = feet.press(None, wanted);
    let centre = pressure.as_ref().map_or(Vec3::ZERO, |it| it.centre);
    let tipping = capture - feet.landed().press(None, capture).map_or(Vec3::ZERO, |it| it.centre);

    let legs = Legs::new(poise, Footsteps { senses, feet: &feet, pendulum }, hurt);
    let upright = attitude(senses, &feet, tipping, height);
    let spin = (turn_between(senses.attitude, upright) * RIGHTING).clamp_length_max(2.0);
    let climb = (legs.height_error(upright, poise.alarm) * LIFTING)
        .clamp(-SINK, if is_rising { RISING_SPEED } else { RISE });
    let acceleration = -centre * (rate * rate);
    let velocity = level(senses.velocity) + acceleration * senses.time + Vec3::Y * climb;
    legs.lead(posture, velocity, spin);

    if let Some(pressure) = &pressure {
        bear_weight(posture, &feet, pressure, acceleration, sole_yaw(senses, &feet, spin));
        apply_help(poise, posture, centre - wanted, height);
    }
    steer(poise, senses);
    let is_steady = poise.stride.is_none()
        && senses.velocity.length() < 0.04
        && root_spin(senses).length() < 0.2;
    Balance { height, tipping, is_steady }
}

/// The team whose feet are in mid-swing.
fn lifted_team(poise: &Poise) -> Option<usize> {
    poise.stride.filter(|it| it.since.is_some()).map(|it| it.team)
}

/// The height of the centre of mass over the feet that bear weight, or else over the lowest foot.
fn height_over(feet: &Feet<'_>) -> f32 {
    let lowest = feet.each().map(|(leg, foot)| foot.tip.y - leg.radius).fold(0.0, f32::min);
    -feet.mean(None, |leg, foot| foot.tip - leg.radius).map_or(lowest, |it| it.y)
}

/// How far a `leg` gives way, 0 to 1: zero unless the `hurt` part is in it.
fn weakness(leg: &Limb, hurt: Option<(usize, f32)>) -> f32 {
    hurt.map_or(0.0, |(part, give)| give * f32::from(leg.parts >> part & 1 == 1))
}

fn root_spin(senses: &Senses<'_>) -> Vec3 {
    senses.motion(senses.figure.model().topology.root, Vec3::ZERO).1
}

/// The centre of pressure that drives the `capture` point to the middle of the stance feet.
fn wanted_centre_of_pressure(
    poise: &Poise,
    feet: &Feet<'_>,
    capture: Vec3,
    hurt: Option<(usize, f32)>,
) -> Vec3 {
    let middle = match poise.stride {
        Some(stride) => feet.mean(Some(stride.team), |leg, foot| {
            if feet.legs.len() == 2 { feet.middle(foot) } else { level(foot.tip) - leg.home }
        }),
        None => feet
            .landed()
            .mean(None, |leg, foot| level(foot.tip) - leg.home * (1.0 + weakness(leg, hurt))),
    };
    let gain = if poise.stance == Stance::Rising { RISING_PRESSING } else { PRESSING };
    capture + (capture - middle.unwrap_or(capture)) * gain
}

/// The legs in one step, once the stride has been planned.
struct Legs<'a> {
    steps: Footsteps<'a>,
    /// Each swinging leg's foothold and stride.
    swings: [Option<(Vec3, Stride)>; MOST_LEGS],
    hurt: Option<(usize, f32)>,
}

impl<'a> Legs<'a> {
    /// Finds a foothold for each leg of the lifted team.
    fn new(poise: &Poise, steps: Footsteps<'a>, hurt: Option<(usize, f32)>) -> Self {
        let mut swings = [None; MOST_LEGS];
        for ((leg, foot), swing) in steps.feet.each().zip(&mut swings) {
            *swing = poise
                .stride
                .filter(|_| lifted_team(poise) == Some(leg.team))
                .map(|it| (steps.foothold(leg, foot, &it), it));
        }
        Self { steps, swings, hurt }
    }

    /// How far the trunk, turned `upright`, can rise with every leg still reaching the ground or
    /// its foothold. Negative if the trunk must sink.
    fn height_error(&self, upright: Quat, alarm: f32) -> f32 {
        let Footsteps { senses, feet, .. } = self.steps;
        let errors = feet.each().zip(self.swings).filter_map(|((leg, foot), swing)| {
            let place = swing
                .map(|(at, stride)| {
                    at + Vec3::Y * (0.3 * (1.0 - stride.since.unwrap_or(0.0)).max(0.0))
                })
                .or(Some(foot.tip.with_y(foot.ground?)))?;
            let hip = math::rotate(
                math::compose(upright, senses.attitude.conjugate()),
                senses.parts[leg.top].position,
            );
            let reach = (leg.length * STRAIGHT).min(leg.stature * 1.02)
                * (1.0 - CROUCH * alarm - 0.17 * weakness(leg, self.hurt));
            let longest = reach.max(leg.length * STRAIGHT * (1.0 - CROUCH * alarm));
            let tallest = (longest * longest - level(hip - place).length_squared()).max(0.0).sqrt();
            // The trunk sinks until a hanging foot has found the ground.
            let hanging = if foot.load == 0.0 && swing.is_none() {
                SETTLING * (0.01 + foot.tip.y - place.y)
            } else {
                0.0
            };
            Some(place.y - hanging + tallest.min(reach).max(LOWEST * reach) - hip.y)
        });
        errors.reduce(f32::min).unwrap_or(0.0)
    }

    /// Sets each leg's IK target. Stance legs give the trunk this `velocity` and `spin`; the others
    /// swing to their footholds, or seek the ground.
    fn lead(&self, posture: &mut Posture<'_>, velocity: Vec3, spin: Vec3) {
        let Footsteps { senses, feet, .. } = self.steps;
        let turn = math::from_scaled_axis(spin * senses.time);
        for ((leg, foot), swing) in feet.each().zip(self.swings) {
            let [axis, usual] =
                [senses.parts[leg.top].rotation, leg.hanging].map(|it| math::rotate(it, leg.axis));
            let knee_axis = |rate: f32| axis.lerp(usual, (rate * senses.time).min(1.0));
            if foot.bears {
                let mut parent = senses.parts[leg.parent].turned(turn);
                parent.position += velocity * senses.time;
                let tip = foot.tip - Vec3::Y * (0.05 * senses.time * f32::from(foot.load == 0.0));
                posture.lead(leg, parent, [tip, knee_axis(0.5)], STANCE_PAYLOAD);
            } else {
                let tip = swing.map_or_else(
                    || self.steps.seek(leg, foot),
                    |(at, stride)| self.steps.path(leg, foot, at, &stride),
                );
                let parent = Frame {
                    rotation: senses.parts[leg.parent].rotation,
                    ..senses.ahead(leg.parent)
                };
                posture.lead(leg, parent, [tip, knee_axis(3.0)], SWING_PAYLOAD);
            }
            posture.weaken(leg, 1.0 - 0.7 * weakness(leg, self.hurt));
        }
    }
}

/// The soles' torque about the vertical, per unit of load, that takes the root toward this `spin`.
/// Friction limits it.
fn sole_yaw(senses: &Senses<'_>, feet: &Feet<'_>, spin: Vec3) -> f32 {
    let friction = senses.traction() / feet.each().map(|(_, foot)| foot.load).sum::<f32>().max(0.1);
    let yaw = (spin.y - root_spin(senses).y) * 0.1;
    yaw.min(friction * SOLE_SPIN).max(-friction * SOLE_SPIN)
}

/// Applies the helping force. `shortfall` is the planned centre of pressure less the wanted one.
fn apply_help(poise: &mut Poise, posture: &mut Posture<'_>, shortfall: Vec3, height: f32) {
    let (senses, is_rising) = (posture.senses, poise.stance == Stance::Rising);
    let most = MOST_HELP[usize::from(is_rising)] * poise.reactions.help;
    let chest = senses.centre_of(senses.figure.model().anatomy.torso);
    let force = if is_rising {
        shortfall * RISING_HELP + Vec3::Y * (RISING_LIFT * (1.0 - height).max(0.0))
    } else {
        shortfall * HELPING
    };
    poise.help = posture.help(chest, force, most);
}

/// The trunk's target rotation from its rest pose.
fn attitude(senses: &Senses<'_>, feet: &Feet<'_>, tipping: Vec3, height: f32) -> Quat {
    if feet.legs.len() == 2 {
        let stoop = STOOP * (0.97 - height).max(0.0) * f32::from(!senses.physique.arms.is_empty());
        return math::from_scaled_axis(
            Vec3::Y.cross(tipping.clamp_length_max(0.5)) * LEAN + Vec3::X * stoop,
        );
    }
    // A long body pitches to the least-squares slope of the ground under its feet.
    let floors = feet
        .each()
        .filter_map(|(leg, foot)| Some(Vec3::new(leg.home.z, foot.ground? - leg.radius, 1.0)));
    let sum: Vec3 = floors.clone().sum();
    let (rise, run) = floors
        .map(|it| it - sum / sum.z)
        .fold((0.0, 0.01), |(rise, run), it| (rise + it.x * it.y, run + it.x * it.x));
    math::from_scaled_axis(Vec3::NEG_X * libm::atanf(rise / run))
}

/// Gives the joints and the soles the torques that produce this `pressure`. `yaw` is the soles'
/// torque about the vertical, per unit of load.
fn bear_weight(
    posture: &mut Posture<'_>,
    feet: &Feet<'_>,
    pressure: &Pressure,
    acceleration: Vec3,
    yaw: f32,
) {
    for ((leg, foot), share) in feet.each().zip(pressure.shares) {
        posture.apply_torque(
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

/// Turns the heading to line up with a stumble, since legs reach farther forward and backward than
/// sideways.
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
