//! What the set keeps about one ragdoll, beside what the solver does.

use super::Options;
use super::berth::Ride;
use super::follow::Follow;
use super::replicas::Link;
use super::rest::Rest;
use crate::pose::SeededBones;
use crate::save::{plain, saved};
use crate::stepping::Figure;
use glam::{DVec3, Quat};

/// Where a ragdoll is in its life.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum State {
    /// Created and not yet seeded. It reads as the rest pose at the origin. A replica is this
    /// until its pose and its carrier are known.
    #[default]
    Unseeded,
    /// Falling. It is solved while a viewer sees it.
    Active,
    /// At rest and frozen, until it is woken.
    Settled,
    /// No longer simulated, until it is seeded again. It reads as its last pose.
    Ended,
}

plain!(
    enum State {
        Unseeded,
        Active,
        Settled,
        Ended,
    }
);

#[derive(Default)]
pub(super) struct Slot {
    /// Odd while the slot is in use.
    pub generation: u32,
    pub state: State,
    /// Where it is in the list of active ragdolls, while it is active.
    pub place: usize,
    /// Whether it became active since the last step, and so stands at the host's time, not the solver's.
    pub late: bool,
    /// The drawn pose `span` seconds before the figure's own.
    pub earlier_root: DVec3,
    pub earlier_rotations: Vec<Quat>,
    pub span: f64,
    /// Seconds since the seed. It stops rising at [`Slot::OLD`], when the seeded pose has faded.
    pub age: f32,
    pub bones: SeededBones,
    pub rest: Rest,
    pub options: Options,
    pub follow: Follow,
    /// While it is settled on something that moves.
    pub ride: Option<Ride>,
    pub link: Link,
}

saved!(Slot {
    state, late, earlier_root, earlier_rotations, span in 0.0..=f64::MAX, age, rest, options, follow, ride,
    link;
    skip generation, place, bones
});

impl Slot {
    pub const OLD: f32 = 2.0;

    /// Its state as the game sees it, which for a replica is the server's.
    pub fn drawn_state(&self) -> State {
        self.link.shown().unwrap_or(self.state)
    }

    pub fn is_live(&self) -> bool {
        self.generation % 2 == 1
    }

    /// Remembers the figure's pose as the one that it is about to move on from, for `span` seconds.
    pub fn leave(&mut self, figure: &Figure, span: f64) {
        self.span = span;
        self.earlier_root = figure.root();
        self.earlier_rotations.clear();
        self.earlier_rotations
            .extend(figure.rotations().iter().map(|&rotation| Quat::from_array(rotation)));
    }
}
