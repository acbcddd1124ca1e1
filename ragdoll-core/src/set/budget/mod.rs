//! Chooses the ragdolls that are worth solving: those that are seen, up to the cap.

pub(super) mod laying;
pub(super) mod quality;
pub(super) mod sprawls;

use super::{RagdollSet, State};
use crate::error::{Result, ensure};
use crate::limits::{MAX_VIEWERS, check_place};
use crate::save::{plain, saved};
use crate::stepping::Environment;
use glam::{DVec3, Vec3};
use std::cmp::Ordering;
use std::f32::consts::PI;

/// A body this near to a viewer's cone, in metres, counts as seen, for its shadow and for a turn of
/// the head.
const VIEW_MARGIN: f32 = 1.0;

/// A camera, or on a server a player.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Viewer {
    /// In world space, in metres.
    pub position: DVec3,
    /// Where it looks.
    pub direction: Vec3,
    /// From that direction to the corners of its view, in radians. At π it sees all round.
    pub half_angle: f32,
}

impl Viewer {
    /// One that sees all round, from a `position` in metres.
    pub fn at(position: DVec3) -> Self {
        Self { position, direction: Vec3::Z, half_angle: PI }
    }

    /// One that sees only a cone, whose `half_angle` is in radians.
    pub fn looking(self, direction: Vec3, half_angle: f32) -> Self {
        Self { direction, half_angle, ..self }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Cone {
    pub position: DVec3,
    direction: Vec3,
    sin: f32,
    cos: f32,
}

plain!(Cone { position, direction, sin, cos });

impl Cone {
    pub fn viewer(&self) -> Viewer {
        Viewer::at(self.position).looking(self.direction, libm::atan2f(self.sin.abs(), self.cos))
    }

    fn sees(&self, centre: DVec3, radius: f32) -> bool {
        let offset = (centre - self.position).as_vec3();
        let ahead = offset.dot(self.direction);
        let aside = (offset - self.direction * ahead).length();
        let behind_the_tip = ahead * self.cos + aside * self.sin < 0.0 && self.cos > 0.0;
        if behind_the_tip {
            offset.length() <= radius
        } else {
            aside * self.cos - ahead * self.sin <= radius || self.cos < -0.9999
        }
    }
}

/// The lower is kept: by priority, then by distance, then the newer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rank {
    keys: [f32; 3],
    index: u32,
}

plain!(Rank { keys, index });

impl Rank {
    fn compare(&self, other: &Self) -> Ordering {
        self.keys
            .partial_cmp(&other.keys)
            .unwrap_or(Ordering::Equal)
            .then(self.index.cmp(&other.index))
    }
}

#[derive(Debug, Default)]
pub(crate) struct Budget {
    pub cones: Vec<Cone>,
    pub ranks: Vec<Rank>,
    /// The last that was kept, while the cap is full.
    cutoff: Option<Rank>,
}

saved!(Budget { cones in ..=MAX_VIEWERS, cutoff; skip ranks });

impl RagdollSet {
    /// Says where the game is watched from, in place of the viewers given before.
    ///
    /// Over [`Settings::max_active`](crate::Settings::max_active), the ragdolls nearest to a viewer are
    /// kept. One that no viewer sees is not solved: it flies on as a point, and is laid down where it
    /// lands. With no viewers, everything is seen.
    pub fn set_viewers(&mut self, viewers: &[Viewer]) -> Result<()> {
        ensure!(
            viewers.len() <= MAX_VIEWERS,
            TooLarge,
            "there are {} viewers; the limit is {MAX_VIEWERS}",
            viewers.len()
        );
        for (index, &Viewer { position, direction, half_angle }) in viewers.iter().enumerate() {
            check_place(format_args!("viewer {index}: `position`"), position)?;
            ensure!(
                direction.try_normalize().is_some(),
                "viewer {index}: `direction` is {direction}; it must be finite and not zero"
            );
            ensure!(
                (0.0..=PI).contains(&half_angle),
                "viewer {index}: `half_angle` is {half_angle}; it must be from 0 to π"
            );
        }
        let had_budget = self.has_budget();
        self.budget.cones.clear();
        self.budget.cones.extend(viewers.iter().map(|viewer| {
            let (sin, cos) = libm::sincosf(viewer.half_angle);
            Cone { position: viewer.position, direction: viewer.direction.normalize(), sin, cos }
        }));
        if !had_budget {
            self.prepare_sprawls(0..self.figures.len());
        }
        Ok(())
    }

    pub(crate) fn has_budget(&self) -> bool {
        self.settings.max_active != u32::MAX || !self.budget.cones.is_empty()
    }

    fn is_seen(&self, index: usize) -> bool {
        let (root, radius) =
            (self.drawn_root(index), self.figures[index].model().reach + VIEW_MARGIN);
        self.budget.cones.is_empty()
            || self.is_held(index)
            || self.budget.cones.iter().any(|cone| cone.sees(root, radius))
    }

    fn rank(&self, index: usize) -> Rank {
        let (root, slot) = (self.drawn_root(index), &self.slots[index]);
        let distances = self.budget.cones.iter().map(|cone| cone.position.distance(root) as f32);
        let distance = distances.reduce(f32::min).unwrap_or(0.0);
        let priority = if self.is_held(index) { f32::MAX } else { slot.options.priority };
        Rank { keys: [-priority, distance, self.figures[index].clock], index: index as u32 }
    }

    /// Whether a settled ragdoll would be solved if it woke. If not, only the loss of its support wakes it.
    pub(crate) fn may_wake(&self, index: usize) -> bool {
        let within_cap = |cutoff: &Rank| self.rank(index).compare(cutoff).is_lt();
        self.slots[index].state == State::Settled
            && self.settings.max_active > 0
            && self.is_seen(index)
            && self.budget.cutoff.as_ref().is_none_or(within_cap)
    }

    /// Makes `chosen` the ragdolls to solve for `time`, of all or only of the `late`. Those over the cap
    /// are laid down, and those that are not seen coast.
    pub(crate) fn choose(&mut self, time: f64, late: bool, environment: &Environment<'_>) {
        self.chosen.clone_from(&self.active);
        self.budget.cutoff = None;
        if self.has_budget() {
            let (mut ranks, cap) =
                (std::mem::take(&mut self.budget.ranks), self.settings.max_active as usize);
            ranks.clear();
            for place in 0..self.chosen.len() {
                let index = self.chosen[place] as usize;
                if self.is_seen(index) {
                    ranks.push(self.rank(index));
                } else if !late || self.slots[index].late {
                    self.coast(index, time, environment);
                }
            }
            if ranks.len() >= cap {
                ranks.sort_unstable_by(Rank::compare);
                self.budget.cutoff = cap.checked_sub(1).map(|last| ranks[last]);
                ranks.drain(cap..).for_each(|rank| self.lay_down(rank.index as usize, environment));
            }
            self.chosen.clear();
            self.chosen.extend(ranks.iter().map(|rank| rank.index));
            self.budget.ranks = ranks;
        }
        if late {
            self.chosen.retain(|&index| self.slots[index as usize].late);
        }
    }
}
