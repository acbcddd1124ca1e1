//! When a figure steps, with which legs, and where it puts them.
//!
//! The figure is modelled as an inverted pendulum, which comes to rest over a foot that is put at
//! its capture point (Pratt and others, 2006; Coros, Beaudoin and van de Panne, *Generalized Biped
//! Walking Control*, 2010).

use super::feet::{CLIMB, Feet, Foot, ground};
use super::senses::{Senses, level};
use crate::actuation::{Poise, Stride};
use crate::math;
use crate::rig::Limb;
use glam::Vec3;

/// A figure steps once its capture point is this far outside its feet.
const MARGIN: f32 = 0.064;
/// How long a foot is in the air: to catch a fall, and to tidy a stance.
const QUICK: f32 = 0.68;
const CALM: f32 = 1.2;
/// How high a swinging foot is lifted.
const LIFT: f32 = 0.055;
/// A foothold is this fraction of the predicted capture point plus, for a biped, this fraction of
/// the foot's home position.
const STRETCH: f32 = 0.87;
const STRADDLE: f32 = 0.52;
/// The farthest that a foot lands from under its hip, as a fraction of the leg's length.
const LONGEST: f32 = 0.43;
/// How far a foot may cross to the other foot's side, and how far ahead of or behind the other it
/// must then pass.
const CROSSING: f32 = 0.019;
const PASSING: f32 = 0.21;
/// The costs of moving a foot a unit distance, and of stepping twice with the same team. Missing
/// the ideal foothold by a unit distance costs 1.
const TRAVEL_COST: f32 = 0.36;
const HOP_COST: f32 = 0.22;
/// A foot this far from its usual place among the others is put back.
const UNTIDY: f32 = 0.13;
/// A team is unloaded once the capture point is this near the other feet.
const SHIFTED: f32 = 0.059;
/// A figure that cannot unload a team in this time steps anyway.
const SHIFTING: f32 = 2.5;
/// The rate, per beat, at which a foot converges on its path, and the speed at which it descends to
/// find the ground.
const TRACKING: f32 = 5.36;
const LANDING: f32 = 0.25;
/// The time in which a foot aims to reach its foothold, as a multiple of the stride's duration.
const HASTE: f32 = 1.14;
/// The fraction by which a foot that seeks the ground is drawn toward its usual place.
const GATHERING: f32 = 0.15;
/// How far a heel stays from a wall.
const TOES: f32 = 0.2;
/// How many shorter strides are tried where the wanted foothold has no ground.
const TRIED: u8 = 12;

/// The centre of mass as a linear inverted pendulum, in the horizontal plane.
#[derive(Clone, Copy)]
pub(super) struct Pendulum {
    pub capture: Vec3,
    /// The natural frequency, per beat, at which the pendulum diverges.
    pub rate: f32,
}

pub(super) struct Footsteps<'a> {
    pub senses: &'a Senses<'a>,
    pub feet: &'a Feet<'a>,
    pub pendulum: Pendulum,
}

impl Stride {
    fn duration(&self) -> f32 {
        if self.is_calm { CALM } else { QUICK }
    }
}

/// Advances the current stride, and ends it once its feet have landed or are overdue.
pub(super) fn advance(poise: &mut Poise, senses: &Senses<'_>) {
    let Some(stride) = &mut poise.stride else { return };
    let Some(since) = stride.since.map(|since| since + senses.time) else { return };
    stride.since = Some(since);
    let mut team = senses.physique.legs.iter().filter(|leg| leg.team == stride.team);
    let share = since / stride.duration();
    if share > 1.6 || (share > 0.7 && team.all(|leg| senses.load(leg.last) > 0.0)) {
        (poise.last_team, poise.stride) = (stride.team, None);
    }
}

impl Footsteps<'_> {
    /// How far the capture point is outside the support of the feet, without the team `left_out`.
    fn capture_overshoot(&self, left_out: Option<usize>) -> f32 {
        let capture = self.pendulum.capture;
        self.feet
            .landed()
            .press(left_out, capture)
            .map_or(f32::MAX, |pressure| pressure.centre.distance(capture))
    }

    /// Starts a stride if one is needed. A stride that only tidies the stance needs `at_leisure`.
    pub fn plan(&self, poise: &mut Poise, at_leisure: bool) {
        if poise.stride.is_some_and(|stride| stride.since.is_some()) {
            return;
        }
        if self.capture_overshoot(None) > MARGIN {
            let cost = |team: usize| {
                self.cost(team) + HOP_COST * f32::from(poise.steps > 0 && team == poise.last_team)
            };
            let costs = [cost(0), cost(1)];
            let team = usize::from(costs[1] < costs[0]);
            poise.stride = (costs[team] < f32::MAX).then_some(Stride {
                team,
                since: Some(0.0),
                is_calm: false,
                waited: 0.0,
            });
            poise.steps = poise.steps.saturating_add(poise.stride.is_some().into());
        } else if let Some(stride) = &mut poise.stride {
            stride.waited += self.senses.time;
            stride.since = (self.capture_overshoot(Some(stride.team)) < SHIFTED
                || stride.waited > SHIFTING)
                .then_some(0.0);
        } else if at_leisure && self.untidiness() > UNTIDY {
            let stray = |(leg, foot): (&Limb, &Foot)| {
                (level(foot.tip) - leg.home - self.pendulum.capture).length()
            };
            let farthest = self.feet.each().max_by(|&a, &b| stray(a).total_cmp(&stray(b)));
            poise.stride = farthest.map(|(leg, _)| Stride {
                team: leg.team,
                since: None,
                is_calm: true,
                waited: 0.0,
            });
        }
    }

    /// The greatest distance of any foot from its usual place among the others.
    fn untidiness(&self) -> f32 {
        let own = |leg: &Limb, foot: &Foot| level(foot.tip) - leg.home;
        let middle = self.feet.each().map(|(leg, foot)| own(leg, foot)).sum::<Vec3>()
            / self.feet.legs.len() as f32;
        self.feet.each().map(|(leg, foot)| own(leg, foot).distance(middle)).fold(0.0, f32::max)
    }

    /// The cost of catching a fall by stepping with a `team`; `f32::MAX` if no other foot bears
    /// weight.
    fn cost(&self, team: usize) -> f32 {
        if self.feet.mean(Some(team), |_, foot| foot.tip).is_none() {
            return f32::MAX;
        }
        let (stride, mut cost) =
            (Stride { team, since: Some(0.0), is_calm: false, waited: 0.0 }, 0.0);
        for (leg, foot) in self.feet.each().filter(|(leg, _)| leg.team == team) {
            let [wanted, place] = self.place(leg, &stride);
            cost += wanted.distance(place) + TRAVEL_COST * place.distance(level(foot.tip));
        }
        cost
    }

    /// A `leg`'s ideal landing point in the horizontal plane, and the nearest that it can reach.
    fn place(&self, leg: &Limb, stride: &Stride) -> [Vec3; 2] {
        let (senses, Pendulum { capture, rate }) = (self.senses, self.pendulum);
        let left = (stride.duration() - stride.since.unwrap_or(0.0)).max(0.0);
        let pressed = self.feet.press(Some(stride.team), capture).map_or(capture, |it| it.centre);
        let later = pressed + (capture - pressed) * libm::expf(rate * left);
        let is_biped = self.feet.legs.len() == 2;
        let wanted = later * STRETCH + leg.home * if is_biped { STRADDLE } else { 1.0 };
        let under = if is_biped { level(senses.parts[leg.top].position) } else { leg.home }
            + level(senses.velocity) * left;
        let mut place = under + (wanted - under).clamp_length_max(LONGEST * leg.length);
        let others =
            self.feet.each().filter(|(other, _)| other.side != leg.side && other.team != leg.team);
        for (other, foot) in others.filter(|_| !senses.figure.rig.desc().flat) {
            let (apart, width) =
                ((place.x - foot.tip.x) * leg.side, (leg.home.x - other.home.x).abs());
            let least =
                if stride.is_calm { width } else { width.min(leg.radius + other.radius + 0.02) };
            if is_biped && !stride.is_calm && apart < 0.0 {
                let way = if senses.tip(leg).z + 0.3 * (place.z - foot.tip.z) > foot.tip.z - 0.03 {
                    1.0
                } else {
                    -1.0
                };
                place.x += leg.side * (-CROSSING - apart).max(0.0);
                place.z = foot.tip.z + way * ((place.z - foot.tip.z) * way).max(PASSING);
            } else {
                place.x += leg.side * (least - apart).max(0.0);
            }
        }
        [wanted, place]
    }

    /// Where a `leg` lands: short of any wall or drop.
    pub fn foothold(&self, leg: &Limb, foot: &Foot, stride: &Stride) -> Vec3 {
        let floor = self.feet.mean(None, |_, foot| foot.tip).map_or(foot.tip.y, |it| it.y);
        let (from, mut place) = (
            level(self.senses.parts[leg.top].position).with_y(floor),
            self.place(leg, stride)[1].with_y(floor),
        );
        let toes = (place - from).normalize_or_zero() * TOES;
        if let Some((at, normal)) = self.senses.wall(from + Vec3::Y * CLIMB, place - from + toes) {
            place += level(normal) * (TOES - (place - at).dot(level(normal))).max(0.0);
        }
        let back = foot.tip.with_y(floor);
        (0..=TRIED)
            .map(|tried| place.lerp(back, f32::from(tried) / f32::from(TRIED)))
            // A foot on the very brink would slip off it.
            .find(|&at| ground(self.senses, leg, at + toes * (leg.radius / TOES)).is_some())
            .and_then(|at| Some(at.with_y(ground(self.senses, leg, at)?)))
            .unwrap_or(back)
    }

    /// Where a `foot` that is swinging to the foothold `hold` should be after this step.
    pub fn path(&self, leg: &Limb, foot: &Foot, hold: Vec3, stride: &Stride) -> Vec3 {
        let (time, since, duration) =
            (self.senses.time, stride.since.unwrap_or(0.0), stride.duration());
        let mut way = level(hold - foot.tip);
        // The foot swings round the stance legs.
        for (other, standing) in self
            .feet
            .each()
            .filter(|(other, _)| other.team != leg.team && !self.senses.figure.rig.desc().flat)
        {
            let along = (level(standing.tip - foot.tip).dot(way) / way.length_squared().max(1e-6))
                .clamp(0.0, 1.0);
            let (out, clear) =
                (level(foot.tip - standing.tip) + way * along, leg.radius + other.radius + 0.04);
            way += out.normalize_or_zero()
                * ((clear - out.length()).max(0.0) / along.max(0.3) * f32::from(along > 0.0));
        }
        let left = (HASTE * duration - since).max(2.0 * time);
        // The foot rises to the height of a kerb before moving onto it.
        let pace = math::smoothstep(-0.15, 0.25, since / duration)
            * math::smoothstep(-0.09, -0.02, foot.tip.y - hold.y).max(0.2);
        let floor =
            if since < 0.8 * duration { hold.y.max(foot.ground.unwrap_or(hold.y)) } else { hold.y };
        let height = |since: f32| {
            floor + LIFT * libm::sinf(std::f32::consts::PI * (since / duration).min(1.0))
                - LANDING * (since - duration).max(0.0)
        };
        let rise = height(since + time) - height(since)
            + (height(since) - foot.tip.y) * (TRACKING * time).min(1.0);
        foot.tip + way * (time / left * pace * 1.3).min(0.7) + Vec3::Y * rise
    }

    /// Where a `foot` that is off the ground but in no stride should be after this step, as it
    /// seeks the ground.
    pub fn seek(&self, leg: &Limb, foot: &Foot) -> Vec3 {
        let under = (self.pendulum.capture.clamp_length_max(0.3) + leg.home)
            .with_y(self.senses.parts[leg.top].position.y - leg.stature);
        let place = foot
            .ground
            .map_or(under, |ground| foot.tip.lerp(under, GATHERING).with_y(ground - 0.02));
        foot.tip
            + ((place - foot.tip) * TRACKING).clamp_length_max(2.0 * LANDING) * self.senses.time
    }
}
