//! Which feet can bear weight, and how they share it to put the centre of pressure where it is
//! wanted.

use super::senses::{Senses, level};
use crate::rig::{Limb, MOST_LEGS};
use glam::Vec3;

/// A foot this near the ground can bear weight. The ground is sought `CLIMB` above and below it.
const TOUCHING: f32 = 0.015;
pub(super) const CLIMB: f32 = 0.4;
/// A distance that regularises the transfer of weight between two feet that are close together.
const SHARING: f32 = 0.02;

#[derive(Clone, Copy, Default)]
pub(super) struct Foot {
    pub tip: Vec3,
    /// The height that the tip would have on the ground below, if any is in reach.
    pub ground: Option<f32>,
    pub load: f32,
    pub bears: bool,
}

pub(super) struct Feet<'a> {
    pub legs: &'a [Limb],
    pub all: [Foot; MOST_LEGS],
    sole: Vec3,
}

/// The planned ground reaction.
#[derive(Default)]
pub(super) struct Pressure {
    /// The centre of pressure, in the horizontal plane.
    pub centre: Vec3,
    /// Each foot's share of the weight, and where that acts on each sole, relative to the tip.
    pub shares: [f32; MOST_LEGS],
    pub offset: Vec3,
}

/// The height that a leg's tip would have on the ground above or below a `point`.
pub(super) fn ground(senses: &Senses<'_>, leg: &Limb, point: Vec3) -> Option<f32> {
    let (at, normal) =
        senses.cast(point + Vec3::Y * CLIMB, Vec3::NEG_Y * (2.0 * CLIMB + leg.radius))?;
    Some(at.y + leg.radius / normal.y.max(0.7))
}

impl<'a> Feet<'a> {
    /// Finds the ground under each foot. Feet of the `lifted` team bear no weight.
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

    /// The feet as they will be once those near the ground have landed.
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

    /// The mean of a `value` over the feet that bear weight, except those of the team `left_out`.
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

    /// The middle of a foot's sole, in the horizontal plane.
    pub fn middle(&self, foot: &Foot) -> Vec3 {
        level(foot.tip) + Vec3::Z * self.sole.z
    }

    /// Shares the weight among the bearing feet, except the team `left_out`, to put the centre of
    /// pressure as near to `wanted` as possible. `None` if no such foot bears weight.
    pub fn press(&self, left_out: Option<usize>, wanted: Vec3) -> Option<Pressure> {
        let mut between = self.mean(left_out, |_, foot| self.middle(foot))?;
        let bearing = || {
            self.each()
                .enumerate()
                .filter(|(_, (leg, foot))| foot.bears && left_out != Some(leg.team))
        };
        let (count, mut shares) = (bearing().count(), [0.0; MOST_LEGS]);
        bearing().for_each(|(index, _)| shares[index] = 1.0 / count as f32);
        // Weight is moved between pairs of feet to reduce the error. Error along a sole counts for
        // less, since the sole is longer than it is wide.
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
