//! Gets a figure from lying on the ground to a pose from which its legs can lift it.
//!
//! A person rolls onto its front, pushes up onto its knees and plants one foot. Any other creature
//! folds its legs and rolls onto them. Poses are angles and fractions of a limb's length, so they
//! suit any build.

use super::feet::ground;
use super::posture::Posture;
use super::rise_keys::{KEY_COUNT, Key, ROLLS};
use super::roll::roll;
use super::senses::{Senses, level};
use super::stand::MOST_HELP;
use crate::actuation::{Poise, turn_between};
use crate::math;
use crate::rig::Limb;
use glam::Vec3;

/// The first and second keys end once the upward component of the chest's direction is below these.
const SUPINE: f32 = 0.33;
const SIDELONG: f32 = 0.19;
/// The keys in which the hands are on the ground.
const ON_HANDS: std::ops::Range<usize> = 4..6;

/// A person is prone once the downward component of the chest's direction exceeds this.
const PRONE: f32 = 0.60;
/// The least time for a creature to fold its legs, and the time after which any stage has failed.
const FOLDING: f32 = 1.61;
const ROLLING: f32 = 4.0;
/// The helping force's gains: per radian of the trunk's attitude error, per unit of its spin, and
/// per unit of the centre of mass's offset.
const RIGHTING: f32 = 1.28;
const DAMPING: f32 = 0.62;
const CENTRING: f32 = 3.04;
/// How far ahead the centre of mass is extrapolated, in beats.
const FORESIGHT: f32 = 0.77;
/// The helping force in a person's roll.
const ROLL_HELP: f32 = 0.16;
/// A sideways slope steeper than this decides which side leads, and so which foot is planted.
const BANKED: f32 = 0.1239;
/// A hand is moved once its arm is extended by this fraction, until it is this near its place, and
/// at this rate per beat.
const STRETCHED: f32 = 0.80;
const NEAR: f32 = 0.12;
const REACHING: f32 = 3.85;
/// The rate, per beat, at which the arms correct the shoulders' height, and the greatest speed of
/// that.
const PUSHING: f32 = 0.92;
const PUSH: f32 = 0.37;
/// The extra inertia that a leg's motors move, and an arm's.
const LEG_PAYLOAD: f32 = 0.0138;
const ARM_PAYLOAD: f32 = 0.0288;

/// The last stage, in which the legs lift the figure.
pub(super) const ON_FEET: usize = KEY_COUNT;

/// Runs one step of a stage before [`ON_FEET`]. Returns false if the attempt has failed.
pub(super) fn rise(poise: &mut Poise, posture: &mut Posture<'_>) -> bool {
    let senses = posture.senses;
    let beats = poise.since / senses.beat;
    if poise.stage == 0 && beats <= senses.time {
        // Roll the short way or, on the back after a failed try, the other way.
        let is_back =
            senses.axis(if senses.physique.arms.is_empty() { Vec3::NEG_Y } else { Vec3::Z }).y
                > 0.7;
        poise.leads_left = if poise.tries < Poise::TRIES && is_back {
            !poise.leads_left
        } else {
            senses.axis(Vec3::X).y > 0.0
        };
        // A sprawling leg can lift the body from wherever it lies.
        let is_ready = |leg: &Limb| senses.tip(leg).y < -0.6 || leg.length > 2.0 * leg.stature;
        if senses.axis(Vec3::Y).y > 0.8 && senses.physique.legs.iter().all(is_ready) {
            poise.stage = ON_FEET;
            return true;
        }
    }
    posture.rest(0.7);
    let is_done = if senses.physique.arms.is_empty() {
        roll(poise, posture) && beats > FOLDING
    } else {
        take_key(poise, posture, beats);
        let (chest, share) = (senses.axis(Vec3::Z).y, beats / Key::beats(poise.stage));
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
    // The heading eases toward the direction in which the body now points.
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
    let (senses, stage) = (posture.senses, poise.stage);
    let [done, next] =
        [beats - senses.time, beats].map(|at| math::smoothstep(-0.2, 1.1, at / Key::beats(stage)));
    posture.ease = ((next - done) / (1.0 - done).max(1e-3)).max(senses.time * done * 3.0).min(1.0);
    let slope = if stage < ROLLS { Vec3::ZERO } else { slope(senses) };
    if stage == ON_HANDS.start && slope.x.abs() > BANKED {
        poise.leads_left = slope.x > 0.0;
    }
    let lead = if poise.leads_left { 1.0 } else { -1.0 };
    let [before, mut key] =
        [stage.saturating_sub(1), stage].map(|it| Key::on_slope(it, slope.z, slope.x * lead));
    let pitch = before.pitch + (key.pitch - before.pitch) * next;
    let error = turn_between(senses.attitude, math::from_scaled_axis(Vec3::X * pitch));
    let base = base(senses, lead);
    if stage > ROLLS {
        let (turn, off) = (
            error.clamp_length_max(0.5),
            level(base - senses.velocity * FORESIGHT).clamp_length_max(0.5),
        );
        key = key.corrected([turn.x, turn.z * lead, off.z, off.x * lead]);
    }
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
        posture.swing(leg, own(leg, key.legs), 1.0, 1.0);
        posture.set_payload(leg, LEG_PAYLOAD);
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
        help_kneel(senses, lead, &key, error, base)
    };
    poise.help = posture.help(point, force, MOST_HELP[1] * poise.reactions.help);
}

/// The ground's gradient: X to the figure's left, and Z ahead.
fn slope(senses: &Senses<'_>) -> Vec3 {
    let ground = |at: Vec3| senses.cast(at + Vec3::Y * 0.4, Vec3::NEG_Y * 1.6).map(|(at, _)| at.y);
    let rise =
        |way: Vec3| Some(((ground(way * 0.4)? - ground(way * -0.4)?) / 0.8).clamp(-0.6, 0.6));
    Vec3::new(rise(Vec3::X).unwrap_or(0.0), 0.0, rise(Vec3::Z).unwrap_or(0.0))
}

/// Puts a hand on the ground, keeps it there while the arm can reach, and raises the shoulder over
/// it.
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
        // The hand is lifted clear before it is moved.
        let gap = ground(senses, arm, tip).map_or(0.1, |ground| tip.y - ground);
        let lift = (away.length() - NEAR).min(0.06) - gap;
        let velocity = (away * REACHING).clamp_length_max(1.0) * math::smoothstep(0.005, 0.03, gap);
        tip += (velocity + Vec3::Y * (lift * 2.0 * REACHING).clamp(-0.5, 0.5)) * senses.time;
    }
    let axis = math::rotate(senses.parts[arm.top].rotation, arm.axis);
    let usual = Vec3::new(0.7 * arm.side, 0.3, -1.0).cross(tip - shoulder).normalize_or(axis);
    posture.lead(arm, parent, [tip, axis.lerp(usual, (2.0 * senses.time).min(1.0))], ARM_PAYLOAD);
}

/// The point and the helping force that pull the leading shoulder over.
fn help_roll(senses: &Senses<'_>, lead: f32, key: &Key) -> (Vec3, Vec3) {
    let arm =
        senses.physique.arms.iter().max_by(|a, b| (a.side * lead).total_cmp(&(b.side * lead)));
    let shoulder = arm.map_or(Vec3::ZERO, |arm| senses.parts[arm.top].position);
    (shoulder, senses.axis(Vec3::Z) * ROLL_HELP + Vec3::Y * key.weight[2])
}

/// The base of support for kneeling: between the knees, and abreast of the trailing one.
fn base(senses: &Senses<'_>, lead: f32) -> Vec3 {
    let legs = &senses.physique.legs;
    let knee = |leg: &Limb| senses.parts[leg.knee.unwrap_or(leg.last)].position;
    let trailing = legs.iter().find(|leg| leg.side != lead).map_or(Vec3::ZERO, knee);
    trailing.with_x(legs.iter().map(knee).sum::<Vec3>().x / 2.0)
}

/// The point and the helping force that steady the upper body over `base`, given the trunk's
/// attitude `error`.
fn help_kneel(senses: &Senses<'_>, lead: f32, key: &Key, error: Vec3, base: Vec3) -> (Vec3, Vec3) {
    let arms = &senses.physique.arms;
    let chest =
        arms.iter().map(|arm| senses.parts[arm.top].position).sum::<Vec3>() / arms.len() as f32;
    let chest = senses.physique.head.map_or(chest, |head| senses.centre_of(head));
    let upright = math::smoothstep(0.2, 0.7, senses.axis(Vec3::Y).y);
    let off = level(
        base + Vec3::new(lead * key.weight[1], 0.0, key.weight[0]) - senses.velocity * FORESIGHT,
    );
    let spin = senses.motion(senses.figure.model().topology.root, Vec3::ZERO).1;
    let force = (error * RIGHTING - spin * DAMPING).cross((chest - base).normalize_or_zero());
    (chest, force + off * Vec3::new(1.0, 0.0, upright) * CENTRING + Vec3::Y * key.weight[2])
}
