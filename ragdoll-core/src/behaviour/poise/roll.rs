//! Rolls a creature that has no arms onto its belly, with its legs folded under it.

use super::posture::Posture;
use super::stand::MOST_HELP;
use crate::actuation::Poise;
use crate::math;
use glam::Vec3;

/// A pose on the way. Sideways is toward the side that is uppermost.
#[derive(Clone, Copy)]
struct Key {
    /// The lower and the upper legs' tips: under the hip, sideways, and outward along the body for the front and the
    /// hind ones, in legs.
    legs: [[f32; 4]; 2],
    /// How far the back and the neck curl, twist and bend sideways, in radians.
    back: [f32; 3],
    neck: [f32; 3],
}

//~table
#[rustfmt::skip]
const KEYS: [Key; 3] = [
    // On its back, on its side, and nearly on its belly.
    Key { legs: [[0.63, -0.33, -0.01, 0.18], [0.99, -0.02, -0.11, -0.03]], back: [0.03, 0.39, 0.12], neck: [-0.53, -0.31, 0.55] },
    Key { legs: [[0.16, 0.12, 0.08, 0.24], [0.94, 0.27, -0.45, 0.06]], back: [0.08, 0.05, -0.63], neck: [0.07, 0.26, -0.65] },
    Key { legs: [[0.19, 0.21, 0.10, 0.13], [0.25, 0.05, -0.09, -0.01]], back: [0.09, -0.50, -0.10], neck: [0.08, -0.23, 0.72] },
];
//~end
/// It is on its belly once its back faces this far up.
const STERNAL: f32 = 0.74; //~0.05
/// How far above the torso's middle the help draws it over.
const WITHERS: f32 = 0.5;
/// The inertia that the joints of a leg move.
const BURDEN: f32 = 0.0091; //~0.005

/// Takes it through a step. Returns whether it is on its belly.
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
        posture.burden(leg, BURDEN);
    }
    let way = (Vec3::Y - back * back.y).normalize_or(senses.axis(Vec3::X));
    poise.help = posture.help(
        senses.centre_of(torso) + back * WITHERS,
        way,
        MOST_HELP[1] * poise.reactions.help,
    );
    back.y > STERNAL
}
