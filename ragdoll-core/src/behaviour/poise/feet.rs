//! Which feet can bear weight, and how they share it to put the centre of pressure where it is wanted.

use super::senses::{Senses, level};
use crate::rig::{Limb, MOST_LEGS};
use glam::Vec3;

/// A foot this near the ground can bear weight, and looks for the ground this far above and below itself.
const TOUCHING: f32 = 0.015;
pub(super) const CLIMB: f32 = 0.4;
/// Sharing weight between feet is as costly as pressing this far from the middle of a sole.
const SHARING: f32 = 0.02;

#[derive(Clone, Copy, Default)]
pub(super) struct Foot {
    pub tip: Vec3,
    /// Where its tip would be on the ground under it, if there is any in reach.
    pub ground: Option<f32>,
    pub load: f32,
    pub bears: bool,
}

pub(super) struct Feet<'a> {
    pub legs: &'a [Limb],
    pub all: [Foot; MOST_LEGS],
    sole: Vec3,
}

/// How the ground is to push.
#[derive(Default)]
pub(super) struct Pressure {
    /// On the level.
    pub centre: Vec3,
    /// Each foot's share of the weight, and where on its sole that acts, from its tip.
    pub shares: [f32; MOST_LEGS],
    pub offset: Vec3,
}

/// The height of a leg's tip on the ground near a `point`.
pub(super) fn ground(senses: &Senses<'_>, leg: &Limb, point: Vec3) -> Option<f32> {
    let (at, normal) =
        senses.cast(point + Vec3::Y * CLIMB, Vec3::NEG_Y * (2.0 * CLIMB + leg.radius))?;
    Some(at.y + leg.radius / normal.y.max(0.7))
}

impl<'a> Feet<'a> {
    /// Those of the `lifted` team bear nothing.
    pub fn new(senses: &Senses<'a>, lifted: Option<usize>) -> Self {
        let (legs, mut all) = (&senses.physique.legs[..], [Foot::default(); MOST_LEGS]);
        for (leg, foot) in legs.iter().zip(&mut all) {
            let (tip, load) = (senses.tip(leg), senses.load(leg.last));
            let is_lifted = lifted == Some(leg.team);
            let ground =
                if load > 0.0 && !is_lifted { Some(tip.y) } else { ground(senses, leg, tip) };
            *foot = Foot {
                tip,
                ground,
                load,
                bears: !is_lifted && ground.is_some_and(|it| tip.y - it < TOUCHING),
            };
        }
        Self { legs, all, sole: senses.physique.sole }
    }

    /// As they will be once those that feel for the ground have found it.
    pub fn landed(&self) -> Self {
        let land = |foot: Foot| Foot {
            bears: foot.ground.is_some_and(|it| foot.tip.y - it < 0.5 * CLIMB),
            ..foot
        };
        Self { all: self.all.map(land), ..*self }
    }

    pub fn each(&self) -> impl Iterator<Item = (&Limb, &Foot)> + Clone {
        self.legs.iter().zip(&self.all)
    }

    /// The mean of a `value` over the feet that bear weight, but for those of the team that is `left_out`.
    pub fn mean(
        &self,
        left_out: Option<usize>,
        value: impl Fn(&Limb, &Foot) -> Vec3,
    ) -> Option<Vec3> {
        let bearing = self.each().filter(|(leg, foot)| foot.bears && left_out != Some(leg.team));
        let (sum, count) = bearing.fold((Vec3::ZERO, 0.0), |(sum, count), (leg, foot)| {
            (sum + value(leg, foot), count + 1.0)
        });
        (count > 0.0).then(|| sum / count)
    }

    /// The middle of a foot's sole, on the level.
    pub fn middle(&self, foot: &Foot) -> Vec3 {
        level(foot.tip) + Vec3::Z * self.sole.z
    }

    /// Presses as near to a `wanted` point as those feet can.
    pub fn press(&self, left_out: Option<usize>, wanted: Vec3) -> Option<Pressure> {
        let mut between = self.mean(left_out, |_, foot| self.middle(foot))?;
        let bearing = || {
            self.each()
                .enumerate()
                .filter(|(_, (leg, foot))| foot.bears && left_out != Some(leg.team))
        };
        let (count, mut shares) = (bearing().count(), [0.0; MOST_LEGS]);
        bearing().for_each(|(index, _)| shares[index] = 1.0 / count as f32);
        // Weight passes between pairs of feet, for as long as that helps. A sole gives more along its length.
        let metric = Vec3::new(1.0, 0.0, self.sole.x / self.sole.y);
        for _ in 1..count.min(4) {
            for (first, (_, from)) in bearing() {
                for (second, (_, to)) in bearing().filter(|it| it.0 > first) {
                    let way = level(to.tip - from.tip);
                    let gain = (way * metric).dot(wanted - between)
                        / ((way * metric).dot(way) + SHARING * SHARING);
                    let passed = gain.min(shares[first]).max(-shares[second]);
                    (shares[first], shares[second]) =
                        (shares[first] - passed, shares[second] + passed);
                    between += way * passed;
                }
            }
        }
        let half = Vec3::new(self.sole.x, 0.0, self.sole.y);
        let offset = (wanted - between).min(half).max(-half);
        Some(Pressure { centre: between + offset, shares, offset: offset + Vec3::Z * self.sole.z })
    }
}
