//! Judges one figure, by its drawn pose and by rays through the level.

use crate::models::Level;
use glam::{DVec3, Mat4};
use ragdoll_core::limits::MAX_PARTS;
use ragdoll_core::{__private, Cast, RagdollId, RagdollSet, Result, Scenery, State};
use ragdoll_testkit::hardening::is_finite;
use ragdoll_testkit::workload::EnergyGain;

/// How long a trunk may be on the far side of a face, in seconds.
const GRACE: f64 = 0.5;

#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    Settled,
    LeftTheLevel,
    NotFinite,
    FellThrough,
    NeverSettled,
    GainedEnergy,
    Forced,
}

impl Outcome {
    pub const ALL: [Self; 7] = [
        Self::Settled,
        Self::LeftTheLevel,
        Self::NotFinite,
        Self::FellThrough,
        Self::NeverSettled,
        Self::GainedEnergy,
        Self::Forced,
    ];

    pub fn words(self) -> &'static str {
        [
            "settled",
            "went over the edge",
            "non-finite",
            "fell through",
            "never settled",
            "gained energy",
            "settled by force",
        ][self as usize]
    }

    pub fn is_fault(self) -> bool {
        !matches!(self, Self::Settled | Self::LeftTheLevel)
    }
}

pub struct Watch<'a> {
    pub body: RagdollId,
    pub name: &'a str,
    /// The centre of its root part.
    pub place: DVec3,
    /// The last place that it came to without crossing a face, and when.
    fair: (DVec3, f64),
    /// In m/s.
    pub speed: f64,
    time: f64,
    pub was_crushed: bool,
    pub was_forced: bool,
    /// Until when its muscles may do work, in seconds.
    pub alive_until: f64,
    /// Whether it has yet to be lifted out of scenery that it was put or driven into, which cannot but raise it.
    is_buried: bool,
    gain: EnergyGain,
    /// Once it has been taken out of the round.
    verdict: Option<Outcome>,
}

/// The centre of the root part, if every part is finite.
fn root(set: &RagdollSet, body: RagdollId) -> Result<Option<DVec3>> {
    let (rig, mut room) = (set.rig(body)?, [Mat4::ZERO; MAX_PARTS]);
    let parts = &mut room[..rig.part_count()];
    set.read_matrices(body, parts)?;
    let own = set.parts(body)?;
    let is_root =
        |&part: &usize| own.contains(part) && !rig.parent(part).is_some_and(|it| own.contains(it));
    let root = (0..parts.len()).find(is_root).unwrap_or(0);
    let centre = parts[root].transform_point3(rig.centre_of_mass(root).unwrap_or_default());
    Ok(parts.iter().all(Mat4::is_finite).then_some(centre.as_dvec3()))
}

/// Whether a straight line joins two points, or one with a bend, as when a body goes round a corner
/// between two frames.
fn are_joined(level: &Level, from: DVec3, to: DVec3) -> bool {
    let sees = |from: DVec3, to: DVec3| {
        let (direction, distance) = (to - from).as_vec3().normalize_and_length();
        distance < 1e-6 || level.world.cast(&Cast::ray(from, direction, distance)).is_none()
    };
    let reach = 0.5 * from.distance(to).min(1.0);
    let sides =
        (0..27).map(|side| DVec3::from([1, 3, 9].map(|unit| f64::from(side / unit % 3 - 1))));
    let mut bends = sides.map(|side| from.midpoint(to) + side * reach);
    sees(from, to) || bends.any(|bend| sees(from, bend) && sees(bend, to))
}

impl<'a> Watch<'a> {
    pub fn new(set: &RagdollSet, body: RagdollId, name: &'a str, time: f64) -> Result<Self> {
        let (place, verdict) = (root(set, body)?.unwrap_or(DVec3::NAN), None);
        let fair = (place, time);
        Ok(Self {
            body,
            name,
            place,
            fair,
            speed: 0.0,
            time,
            was_crushed: false,
            was_forced: false,
            alive_until: 0.0,
            is_buried: true,
            gain: EnergyGain::default(),
            verdict,
        })
    }

    pub fn is_moving(&self, set: &RagdollSet) -> bool {
        set.state(self.body) == Ok(State::Active)
            || (self.verdict.is_none() && self.fair.1 < self.time)
    }

    /// Follows it through a frame, and destroys it if its outcome is known. In a frame in which it is `ferried`, the car
    /// may have taken it along, and that stops for no wall.
    pub fn look(
        &mut self,
        set: &mut RagdollSet,
        level: &Level,
        time: f64,
        ferried: bool,
    ) -> Result<()> {
        if self.verdict.is_some() {
            return Ok(());
        }
        let place = root(set, self.body)?.unwrap_or(DVec3::NAN);
        self.speed = place.distance(self.place) / (time - self.time);
        (self.place, self.time) = (place, time);
        if place.is_finite()
            && ((ferried && self.speed > 3.0) || are_joined(level, self.fair.0, place))
        {
            self.fair = (place, time);
        }
        self.verdict = Some(if !place.is_finite() {
            Outcome::NotFinite
        } else if time - self.fair.1 > GRACE {
            Outcome::FellThrough
        } else if self.fair.0.y < level.bottom - 2.0 {
            Outcome::LeftTheLevel
        } else {
            return Ok(());
        });
        set.destroy(self.body)
    }

    /// Notes its energy after a frame, unless something may have `worked` on it.
    pub fn weigh(&mut self, set: &RagdollSet, worked: bool) {
        self.is_buried =
            worked || (self.is_buried && __private::is_tangled(set, self.body) == Ok(true));
        match __private::energy(set, self.body) {
            Ok(energy) if !self.is_buried => _ = self.gain.add(energy),
            _ => self.gain.restart(),
        }
    }

    /// At the end of the round, with words to find it by.
    pub fn outcome(&self, set: &RagdollSet) -> (Outcome, String) {
        let outcome = self.verdict.unwrap_or_else(|| match set.state(self.body) {
            _ if !is_finite(set, self.body) => Outcome::NotFinite,
            _ if self.gain.most > EnergyGain::ALLOWED => Outcome::GainedEnergy,
            _ if self.was_forced => Outcome::Forced,
            Ok(State::Settled) => Outcome::Settled,
            _ => Outcome::NeverSettled,
        });
        let Self { name, fair: (place, time), speed, .. } = self;
        let crushed = if self.was_crushed { ", crushed" } else { "" };
        (
            outcome,
            format!(
                "{name} at {place:.2}, {time:.2} s, {speed:.2} m/s, {:.2} J/kg{crushed}",
                self.gain.most
            ),
        )
    }
}
