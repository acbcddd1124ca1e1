//! Gestures of the arms, back and head, and flailing and writhing.

use super::posture::Posture;
use super::senses::level;
use crate::actuation::{Poise, Wound};
use crate::math;
use glam::Vec3;

/// In radians: how far the arms spread in full alarm, and how far they swing per unit of sway.
const SPREAD: f32 = 1.1;
const THROW: f32 = 0.97;
/// The strength of a standing figure's back.
const BACK: f32 = 0.61;
/// For how long a hand stays at a full wound, and a leg gives way, in seconds.
const CLUTCHING: f32 = 1.6;
const BUCKLING: f32 = 1.2;

/// Poses the upper body of a standing figure. The arms swing with the horizontal `sway`, and spread
/// and circle as `alarm` rises.
pub(super) fn carry(posture: &mut Posture<'_>, alarm: f32, sway: Vec3) {
    let (senses, sway) = (posture.senses, sway.clamp_length_max(0.5));
    posture.rest(if senses.physique.arms.is_empty() { 0.8 } else { BACK });
    for (index, arm) in senses.physique.arms.iter().enumerate() {
        let (sin, cos) = libm::sincosf(senses.phase(index, 2.6));
        let opposite = senses.physique.legs.iter().find(|leg| leg.side != arm.side);
        let stride = opposite.map_or(0.0, |leg| senses.tip(leg).z - leg.home.z);
        let lift = 0.05 + 0.7 * stride + THROW * sway.z.abs() + alarm * (0.25 + 0.4 * alarm * sin);
        let spread = 0.16
            + alarm * (SPREAD * (0.6 + 0.4 * senses.quirk(20 + index)) + 0.3 * alarm * cos)
            - THROW * 0.5 * sway.x * arm.side;
        posture.swing(
            arm,
            [lift, spread.max(0.1), 0.3 + alarm * (0.6 + 0.25 * cos)],
            1.0,
            0.35 + 0.1 * alarm,
        );
    }
    if let Some(head) = senses.physique.head {
        // The figure breathes, keeps its head level, and looks where it is going.
        posture.curl(Vec3::X * (0.012 * senses.wave(3, 0.5) + 0.15 * alarm), 1.0, BACK);
        let look = Vec3::new(0.15 * alarm, (2.0 * senses.velocity.x).clamp(-0.7, 0.7), 0.0);
        posture.turn(head, senses.axis(Vec3::Y).cross(Vec3::Y) * 0.6 + look, 1.0, 0.5);
    }
}

/// Puts the hands out to a wall that the chest is about to meet.
pub(super) fn catch_wall(posture: &mut Posture<'_>, intensity: f32, tipping: Vec3) {
    let senses = posture.senses;
    let Some(way) = (level(senses.velocity) + tipping).try_normalize().filter(|_| intensity > 0.0)
    else {
        return;
    };
    for arm in &senses.physique.arms {
        let shoulder = senses.parts[arm.top].position;
        let Some((at, normal)) =
            senses.wall(shoulder, way * (1.1 * arm.length + 1.2 * senses.velocity.length()))
        else {
            continue;
        };
        // An arm does not reach across its own back or chest.
        if normal.x * arm.side < 0.7 && normal.z < 0.7 {
            let gap = (shoulder - at).dot(normal).max(0.9 * arm.length);
            let hand = shoulder - normal * gap + Vec3::new(0.08 * arm.side, -0.08, 0.0);
            let axis = Vec3::new(0.6 * arm.side, -1.0, 0.0).cross(hand - shoulder);
            posture.reach(arm, senses.parts[arm.parent], [hand, axis], intensity, 1.0);
            posture.set_payload(arm, 0.001);
        }
    }
}

impl Wound {
    /// What remains, 0 to 1, of a reaction that lasts `seconds` for a full wound.
    fn felt(&self, seconds: f32) -> f32 {
        1.0 - math::smoothstep(0.7, 1.0, self.age / (seconds * (0.6 + 0.4 * self.size)).max(0.01))
    }

    pub(super) fn is_past(&self) -> bool {
        self.age > CLUTCHING.max(BUCKLING)
    }

    /// The wounded part, and how far a leg with that part gives way at this `intensity`.
    pub(super) fn buckling(&self, intensity: f32) -> (usize, f32) {
        (self.part, intensity * self.size * self.felt(BUCKLING))
    }
}

/// Brings a hand to a `wound`, and hunches over it.
pub(super) fn clutch(posture: &mut Posture<'_>, wound: &Wound, intensity: f32, share: f32) {
    let (senses, share) = (posture.senses, share * wound.felt(CLUTCHING * intensity));
    let (arms, place) = (&senses.physique.arms, senses.parts[wound.part].to_outer(wound.place));
    let is_hurt = |parts: u64| parts >> wound.part & 1 == 1;
    let across = math::rotate(
        senses.attitude.conjugate(),
        place - senses.parts[senses.figure.model().topology.root].position,
    )
    .x + 0.1 * (senses.quirk(30) - 0.5);
    let free = arms
        .iter()
        .filter(|arm| !is_hurt(arm.parts))
        .max_by(|a, b| (a.side * across).total_cmp(&(b.side * across)));
    let Some(arm) = free.filter(|_| share > 0.0 && intensity > 0.0) else { return };
    let (shoulder, chest) = (senses.parts[arm.top].position, senses.parts[arm.parent]);
    let body = math::compose(chest.rotation, senses.physique.rest[arm.parent].conjugate());
    let way = math::rotate(body.conjugate(), place - shoulder);
    let elbow = Vec3::new(arm.side, -0.3, if way.x * arm.side < -0.2 { 1.0 } else { -0.2 });
    posture.reach(arm, chest, [place, math::rotate(body, elbow.cross(way))], share, 0.9);
    for other in arms.iter().filter(|arm| is_hurt(arm.parts)) {
        posture.swing(other, [0.6, -0.15, 1.3], share, 0.6);
    }
    let hunch = (0.3 * wound.size * intensity + 2.0 * (way.length() - arm.length).max(0.0))
        .min(0.7)
        * if way.z > -0.05 { 1.0 } else { -0.3 };
    posture.curl(Vec3::X * hunch, share, BACK);
    if let Some(head) = senses.physique.head {
        posture.turn(head, Vec3::new(0.4, (2.0 * across).clamp(-0.6, 0.6), 0.0), share, 0.5);
    }
}

/// Circles the arms, runs in the air and twists toward the ground, until the figure is about to
/// land.
pub(super) fn flail(posture: &mut Posture<'_>, poise: &Poise) {
    let senses = posture.senses;
    let mut share = poise.reactions.flail * math::smoothstep(0.2, 0.8, poise.aloft_for);
    if share > 0.0 {
        let way = (senses.velocity + Vec3::NEG_Y * 0.7) * 1.6;
        let near = senses
            .cast(Vec3::ZERO, way + way.normalize_or_zero())
            .map_or(1.0, |(at, _)| at.length() / (way.length() + 1.0));
        share *= math::smoothstep(0.7, 1.0, near);
    }
    if share == 0.0 {
        return;
    }
    // Arms that circle one way turn the body the other.
    let sense = 1.0_f32.copysign(senses.axis(Vec3::Y).z - 0.5);
    for (index, arm) in senses.physique.arms.iter().enumerate() {
        let (sin, cos) = libm::sincosf(senses.phase(index, 3.0));
        posture.swing(arm, [0.9 + 0.9 * sin, 0.8 + 0.5 * sense * cos, 0.6 + 0.4 * cos], share, 0.6);
    }
    for leg in &senses.physique.legs {
        let (sin, cos) = libm::sincosf(senses.phase(4, 2.6) + 3.0 * leg.team as f32);
        posture.swing(leg, [0.45 + 0.55 * sin, 0.15, 0.9 + 0.6 * cos], share, 0.5);
    }
    // Swinging a bent back round also turns the body, as in a falling cat.
    let (roll, (sin, cos)) =
        (senses.axis(Vec3::X).y.clamp(-0.5, 0.5), libm::sincosf(senses.phase(5, 2.6)));
    posture.curl(Vec3::new(0.15 + 0.3 * sin, -roll, 0.6 * roll * cos), share, 0.7);
}

/// Draws up the legs, curls and rocks. `strongly` is the blend weight, 0 to 1.
pub(super) fn writhe(posture: &mut Posture<'_>, strongly: f32) {
    let senses = posture.senses;
    let wave = |key: usize| 0.65 * senses.wave(key, 0.8) + 0.35 * senses.wave(key + 40, 1.7);
    for (index, limb) in senses.physique.legs.iter().chain(&senses.physique.arms).enumerate() {
        let (draw, sway) = (wave(6 + 2 * index), wave(7 + 2 * index));
        posture.swing(
            limb,
            [0.7 + 0.6 * draw, 0.15 + 0.3 * sway, 1.2 + 0.9 * draw],
            strongly,
            0.45,
        );
    }
    posture.curl(Vec3::new(0.25 + 0.3 * wave(30), 0.45 * wave(31), 0.25 * wave(32)), strongly, 0.5);
    if let Some(head) = senses.physique.head {
        posture.turn(head, Vec3::new(0.3 * wave(33), 0.7 * wave(34), 0.0), strongly, 0.5);
    }
}
