//! Rolls a creature that has no arms onto its belly, with its legs folded under it.

use super::posture::Posture;
use super::stand::MOST_HELP;
use crate::actuation::Poise;
use crate::math;
use glam::Vec3;

/// A key pose of the roll. Sideways is toward the side that is uppermost.
#[derive(Clone, Copy)]
struct Key {
    /// The tips of the lower side's legs, then the upper side's, from the hip and in leg lengths:
    /// down, sideways, forward for a front leg, and backward for a hind leg.
    legs: [[f32; 4]; 2],
    /// How far the back and the neck curl, twist and bend sideways, in radians.
    back: [f32; 3],
    neck: [f32; 3],
}

#[rustfmt::skip]
const KEYS: [Key; 3] = [
    // On its back, on its side, and nearly on its belly.
    Key { legs: [[0.49, -0.53, 0.07, 0.45], [0.89, 0.06, -0.11, 0.02]], back: [0.07, 0.55, 0.04], neck: [-0.66, -0.53, 0.58] },
    Key { legs: [[0.14, 0.18, 0.05, 0.25], [1.05, 0.17, -0.32, -0.04]], back: [-0.26, 0.22, -0.73], neck: [0.01, 0.28, -1.03] },
    Key { legs: [[0.16, 0.38, 0.25, 0.06], [0.33, 0.26, -0.16, 0.00]], back: [0.01, -0.66, -0.20], neck: [0.29, 0.02, 0.68] },
];
/// A creature is on its belly once the upward component of its back's direction exceeds this.
const STERNAL: f32 = 0.71;
/// How far above the torso's centre of mass the helping force's line passes.
const WITHERS: f32 = 0.87;
/// The extra inertia that a leg's motors move.
const PAYLOAD: f32 = 0.0075;

/// Sets the pose and the helping force for one step of the roll. Returns whether the creature is on
/// its belly.
pub(super) fn roll(poise: &mut Poise, posture: &mut Posture<'_>) -> bool {
    let (senses, upper) = (posture.senses, if poise.leads_left { 1.0 } else { -1.0 });
    let (back, torso) = (senses.axis(Vec3::Y), senses.figure.model().anatomy.torso);
    let (from, to, share) = if back.y < 0.0 {
        (KEYS[1], KEYS[0], math::smoothstep(-0.3, -0.8, back.y))
    } else {
        (KEYS[1], KEYS[2], math::smoothstep(0.3, 0.8, back.y))
    };
    let between = |from: f32, to: f32| from + (to - from) * share;
    let turn = |from: [f32; 3], to: [f32; 3]| {
        Vec3::new(
            between(from[0], to[0]),
            upper * between(from[2], to[2]),
            upper * between(from[1], to[1]),
        )
    };
    posture.curl(turn(from.back, to.back), 1.0, 1.0);
    for &part in &senses.physique.neck {
        posture.turn(part, turn(from.neck, to.neck), 1.0, 1.0);
    }
    for leg in &senses.physique.legs {
        let own = usize::from(leg.side == upper);
        let [under, sideways, front, hind] =
            std::array::from_fn(|it| between(from.legs[own][it], to.legs[own][it]));
        let way = Vec3::new(upper * sideways, -under, if leg.home.z > 0.0 { front } else { -hind });
        let place = senses.parts[leg.top].position + senses.axis(way) * leg.length;
        posture.reach(
            leg,
            senses.parts[leg.parent],
            [place, senses.axis(math::rotate(leg.hanging, leg.axis))],
            1.0,
            1.0,
        );
        posture.set_payload(leg, PAYLOAD);
    }
    let way = (Vec3::Y - back * back.y).normalize_or(senses.axis(Vec3::X));
    poise.help = posture.help(
        senses.centre_of(torso) + back * WITHERS,
        way,
        MOST_HELP[1] * poise.reactions.help,
    );
    back.y > STERNAL
}
