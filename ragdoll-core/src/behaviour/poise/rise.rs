//! Gets a figure from the ground to where its legs can lift it.
//!
//! A person rolls onto its front, pushes up onto its knees and plants one foot. Any other creature folds its legs and
//! rolls onto them. Poses are angles and shares of a limb's length, so they suit any build.

use super::feet::ground;
use super::posture::Posture;
use super::roll::roll;
use super::senses::{Senses, level};
use super::stand::MOST_HELP;
use crate::actuation::{Poise, turn_between};
use crate::math;
use crate::rig::Limb;
use glam::Vec3;

/// A pose that a person passes through. Of each pair of limbs, the one on the leading side is first.
#[derive(Clone, Copy)]
struct Key {
    /// The time that it takes to get there.
    beats: f32,
    /// How far the pelvis is pitched forward, and the back curled and twisted, in radians.
    pitch: f32,
    back: [f32; 2],
    /// Lift, spread and bend, in radians.
    legs: [[f32; 3]; 2],
    /// Likewise. Hands that are on the ground have their place under, ahead of and outside the shoulder, in arms.
    arms: [[f32; 3]; 2],
    /// How far its weight is ahead of its knees and toward the leading side, and the help that lifts its chest.
    weight: [f32; 3],
}

#[rustfmt::skip]
const KEYS: [Key; 8] = [
    // On its back, it draws up a foot.
    Key { beats: 1.74, pitch: 1.57, back: [-0.08, -0.30], legs: [[0.75, 0.04, 2.58], [-0.08, -0.06, 0.25]], arms: [[0.62, -0.14, 0.79], [0.24, 0.22, 0.42]], weight: [0.00, 0.00, -0.04] },
    // Pushes with it, and throws an arm across.
    Key { beats: 1.23, pitch: 1.57, back: [-0.14, 0.21], legs: [[-0.36, -0.28, 1.85], [0.44, -0.15, 0.67]], arms: [[1.71, -0.64, 0.22], [0.04, -0.03, -0.16]], weight: [0.00, 0.00, -0.05] },
    // On its side, it brings that leg over.
    Key { beats: 0.72, pitch: 1.43, back: [-0.35, 0.24], legs: [[0.72, 0.63, 0.31], [-0.52, 0.39, 0.98]], arms: [[0.70, 1.21, 1.39], [-0.60, 0.16, 0.35]], weight: [0.00, 0.00, 0.01] },
    // Lies on its front, and draws its hands in.
    Key { beats: 1.63, pitch: 1.58, back: [-0.29, -0.34], legs: [[0.25, 0.69, -0.07], [0.54, 0.47, 0.31]], arms: [[0.78, 1.48, 1.87], [0.10, 1.62, 2.09]], weight: [-0.07, 0.01, 0.05] },
    // Pushes up onto all fours.
    Key { beats: 0.84, pitch: 1.10, back: [-0.12, 0.01], legs: [[1.49, 0.00, 1.77], [1.52, 0.42, 1.76]], arms: [[1.35, 0.28, 0.47], [1.36, -0.68, 0.52]], weight: [0.22, -0.03, 0.13] },
    // Sits back over its heels.
    Key { beats: 0.79, pitch: 0.83, back: [-0.08, 0.10], legs: [[1.80, 0.43, 2.30], [1.85, -0.01, 2.03]], arms: [[0.97, 0.05, 0.73], [0.95, -0.30, 0.32]], weight: [-0.05, -0.02, 0.32] },
    // Kneels up.
    Key { beats: 1.51, pitch: 0.09, back: [0.19, 0.05], legs: [[0.76, 0.19, 2.74], [0.63, 0.15, 2.05]], arms: [[-0.11, 0.36, 0.59], [0.49, 0.08, 0.37]], weight: [-0.05, -0.11, 0.04] },
    // Plants a foot.
    Key { beats: 0.92, pitch: 0.09, back: [-0.18, 0.13], legs: [[1.27, 0.01, 2.20], [0.68, 0.43, 1.91]], arms: [[0.42, 0.28, 1.24], [0.05, 0.67, 0.44]], weight: [-0.12, -0.13, -0.07] },
];
/// How many keys roll it, each until its chest faces up no more than this.
const ROLLS: usize = 3;
const SUPINE: f32 = 0.58;
const SIDELONG: f32 = 0.44;
/// The keys in which the hands are on the ground.
const ON_HANDS: std::ops::Range<usize> = 4..6;

/// It is on its front once its chest faces this far down.
const PRONE: f32 = 0.79;
/// The least that it takes to fold its legs, and the longest that a roll takes.
const FOLDING: f32 = 1.5;
const ROLLING: f32 = 4.0;
/// The help for each radian that the trunk is off, for each unit of its spin, and for each that its weight is off.
const RIGHTING: f32 = 0.67;
const DAMPING: f32 = 0.45;
const CENTRING: f32 = 1.57;
/// The help in a roll.
const ROLL_HELP: f32 = 0.25;
/// How far knees and hips make up for a trunk that is pitched or rolled wrongly.
const KNEE_GAIN: f32 = 0.57;
const HIP_GAIN: f32 = 0.25;
const ROLL_GAIN: f32 = 0.23;
/// How far it suits the slope that it is on: with its pitch on its hands, its knees, its hips, the spread of its
/// legs, and its weight forward and sideways.
const SLOPE_PITCH: f32 = 0.17;
const SLOPE_KNEE: f32 = 0.57;
const SLOPE_HIP: f32 = 0.079;
const SLOPE_SPREAD: f32 = 1.45;
const SLOPE_AHEAD: f32 = 0.075;
const SLOPE_ASIDE: f32 = 0.25;
/// A slope across it that is steeper than this decides which way it rolls, and which foot it plants.
const BANKED: f32 = 0.1;
/// A hand is moved once its arm is this straight, until it is this near its place, and at this rate for each beat.
const STRETCHED: f32 = 0.97;
const NEAR: f32 = 0.16;
const REACHING: f32 = 2.66;
/// How fast arms push, for each beat, and the fastest.
const PUSHING: f32 = 2.54;
const PUSH: f32 = 0.51;
/// The inertia that the joints of a leg and of an arm move.
const LEG_BURDEN: f32 = 0.0089;
const ARM_BURDEN: f32 = 0.049;

/// The stage in which its legs lift it.
pub(super) const ON_FEET: usize = KEYS.len();

/// Takes a figure through a step of the stages before that. Returns whether it still hopes to get up.
pub(super) fn rise(poise: &mut Poise, posture: &mut Posture<'_>) -> bool {
    let senses = posture.senses;
    let beats = poise.since / senses.beat;
    if poise.stage == 0 && beats <= senses.time {
        // It rolls the short way or downhill, and if that has failed, the other.
        let is_back =
            senses.axis(if senses.physique.arms.is_empty() { Vec3::NEG_Y } else { Vec3::Z }).y
                > 0.7;
        poise.leads_left = if poise.tries < Poise::TRIES && is_back {
            !poise.leads_left
        } else {
            senses.axis(Vec3::X).y > 0.0
        };
        if senses.axis(Vec3::Y).y > 0.8
            && senses.physique.legs.iter().all(|leg| senses.tip(leg).y < -0.6)
        {
            poise.stage = ON_FEET;
            return true;
        }
    }
    posture.rest(0.7);
    let is_done = if senses.physique.arms.is_empty() {
        roll(poise, posture) && beats > FOLDING
    } else {
        take_key(poise, posture, beats);
        let (chest, share) = (senses.axis(Vec3::Z).y, beats / KEYS[poise.stage].beats);
        match poise.stage {
            0 => chest < SUPINE || share > 1.0,
            1 => chest < SIDELONG || share > 2.0,
            2 => chest < -PRONE || share > 2.0 && chest < 0.0,
            _ => share > 1.0,
        }
    };
    if is_done {
        (poise.stage, poise.since) =
            (if senses.physique.arms.is_empty() { ON_FEET } else { poise.stage + 1 }, 0.0);
    }
    // It faces wherever its head has come to be.
    let facing = if senses.physique.arms.is_empty() {
        senses.axis(Vec3::Z)
    } else {
        senses.axis(Vec3::Y) + senses.axis(Vec3::X).cross(Vec3::Y) * f32::from(poise.stage > ROLLS)
    };
    poise.heading =
        Some(math::rotate(senses.axes, Vec3::Z.lerp(level(facing), (2.0 * senses.time).min(1.0))));
    is_done || beats < ROLLING
}

fn take_key(poise: &mut Poise, posture: &mut Posture<'_>, beats: f32) {
    let (senses, key, lead) =
        (posture.senses, KEYS[poise.stage], if poise.leads_left { 1.0 } else { -1.0 });
    let [done, next] =
        [beats - senses.time, beats].map(|at| math::smoothstep(-0.2, 1.1, at / key.beats));
    posture.ease = ((next - done) / (1.0 - done).max(1e-3)).max(senses.time * done * 3.0).min(1.0);
    let before = KEYS[poise.stage.saturating_sub(1)];
    let slope = if poise.stage < ROLLS { Vec3::ZERO } else { slope(senses) };
    if poise.stage == ON_HANDS.start && slope.x.abs() > BANKED {
        poise.leads_left = slope.x > 0.0;
    }
    let pitch = before.pitch + (key.pitch - before.pitch) * next;
    let pitch = pitch - SLOPE_PITCH * slope.z * math::smoothstep(0.5, 1.2, pitch);
    let error = turn_between(senses.attitude, math::from_scaled_axis(Vec3::X * pitch))
        * f32::from(poise.stage >= ROLLS);
    let own = |limb: &Limb, pair: [[f32; 3]; 2]| pair[usize::from(limb.side != lead)];
    posture.curl(Vec3::new(key.back[0], -lead * key.back[1], 0.0), 1.0, 0.9);
    if let Some(head) = senses.physique.head {
        posture.turn(
            head,
            Vec3::new(-0.25 * pitch * f32::from(poise.stage >= ROLLS), -lead * key.back[1], 0.0),
            1.0,
            0.7,
        );
    }
    for leg in &senses.physique.legs {
        let [lift, spread, bend] = own(leg, key.legs);
        let off = error.clamp_length_max(0.5) * f32::from(poise.stage > ROLLS);
        let lift = lift - HIP_GAIN * off.x
            + SLOPE_HIP * (slope.x * leg.side + slope.z * f32::from(leg.side == lead));
        let spread =
            spread - ROLL_GAIN * off.z * leg.side + SLOPE_SPREAD * (-slope.x * leg.side).max(0.0);
        let bend = bend - KNEE_GAIN * off.x - SLOPE_KNEE * slope.z;
        posture.swing(leg, [lift, spread, bend], 1.0, 1.0);
        posture.burden(leg, LEG_BURDEN);
    }
    for arm in &senses.physique.arms {
        if ON_HANDS.contains(&poise.stage) {
            push_up(posture, arm, own(arm, key.arms));
        } else {
            posture.swing(arm, own(arm, key.arms), 1.0, 0.8);
        }
    }
    let (point, force) = if poise.stage < ROLLS {
        help_roll(senses, lead, &key)
    } else {
        help_kneel(senses, lead, &key, error, slope)
    };
    poise.help = posture.help(point, force, MOST_HELP[1] * poise.reactions.help);
}

/// How steeply the ground rises to its left and ahead of it.
fn slope(senses: &Senses<'_>) -> Vec3 {
    let ground = |at: Vec3| senses.cast(at + Vec3::Y * 0.4, Vec3::NEG_Y * 1.6).map(|(at, _)| at.y);
    let rise =
        |way: Vec3| Some(((ground(way * 0.4)? - ground(way * -0.4)?) / 0.8).clamp(-0.6, 0.6));
    Vec3::new(rise(Vec3::X).unwrap_or(0.0), 0.0, rise(Vec3::Z).unwrap_or(0.0))
}

/// Puts a hand on the ground, leaves it there while it can, and raises the shoulder over it.
fn push_up(posture: &mut Posture<'_>, arm: &Limb, [under, ahead, out]: [f32; 3]) {
    let senses = posture.senses;
    let (shoulder, mut tip) = (senses.parts[arm.top].position, senses.tip(arm));
    let climb = ((under * arm.length - (shoulder.y - tip.y)) * PUSHING).clamp(-PUSH, PUSH);
    let parent = senses.ahead(arm.parent);
    let away = level(shoulder - tip) + Vec3::new(arm.side * out, 0.0, ahead) * arm.length;
    let is_stretched =
        tip.distance(shoulder) > STRETCHED * arm.length && away.length() > 0.2 * arm.length;
    if senses.load(arm.last) > 0.0 && !is_stretched {
        tip.y += (senses.motion(arm.parent, shoulder).0.y - climb) * senses.time;
    } else {
        // It is lifted clear before it is moved.
        let gap = ground(senses, arm, tip).map_or(0.1, |ground| tip.y - ground);
        let lift = (away.length() - NEAR).min(0.06) - gap;
        let velocity = (away * REACHING).clamp_length_max(1.0) * math::smoothstep(0.005, 0.03, gap);
        tip += (velocity + Vec3::Y * (lift * 2.0 * REACHING).clamp(-0.5, 0.5)) * senses.time;
    }
    let axis = math::rotate(senses.parts[arm.top].rotation, arm.axis);
    let usual = Vec3::new(0.7 * arm.side, 0.3, -1.0).cross(tip - shoulder).normalize_or(axis);
    posture.lead(arm, parent, [tip, axis.lerp(usual, (2.0 * senses.time).min(1.0))], ARM_BURDEN);
}

/// Where and how the leading shoulder is drawn over.
fn help_roll(senses: &Senses<'_>, lead: f32, key: &Key) -> (Vec3, Vec3) {
    let arm =
        senses.physique.arms.iter().max_by(|a, b| (a.side * lead).total_cmp(&(b.side * lead)));
    let shoulder = arm.map_or(Vec3::ZERO, |arm| senses.parts[arm.top].position);
    (shoulder, senses.axis(Vec3::Z) * ROLL_HELP + Vec3::Y * key.weight[2])
}

/// Where and how the chest is steadied over the knees, if the trunk is off by this `error`.
fn help_kneel(senses: &Senses<'_>, lead: f32, key: &Key, error: Vec3, slope: Vec3) -> (Vec3, Vec3) {
    let (arms, legs) = (&senses.physique.arms, &senses.physique.legs);
    let chest =
        arms.iter().map(|arm| senses.parts[arm.top].position).sum::<Vec3>() / arms.len() as f32;
    let chest = senses.physique.head.map_or(chest, |head| senses.centre_of(head));
    let knee = |leg: &Limb| senses.parts[leg.knee.unwrap_or(leg.last)].position;
    let trailing = legs.iter().find(|leg| leg.side != lead).map_or(Vec3::ZERO, knee);
    let base = Vec3::new(legs.iter().map(knee).sum::<Vec3>().x / 2.0, trailing.y, trailing.z);
    let upright = math::smoothstep(0.2, 0.7, senses.axis(Vec3::Y).y);
    let off = level(
        base + Vec3::new(lead * key.weight[1], 0.0, key.weight[0])
            + slope * Vec3::new(SLOPE_ASIDE, 0.0, SLOPE_AHEAD)
            - senses.velocity * 0.7,
    );
    let spin = senses.motion(senses.figure.model().topology.root, Vec3::ZERO).1;
    let force = (error * RIGHTING - spin * DAMPING).cross((chest - base).normalize_or_zero());
    (chest, force + off * Vec3::new(1.0, 0.0, upright) * CENTRING + Vec3::Y * key.weight[2])
}
