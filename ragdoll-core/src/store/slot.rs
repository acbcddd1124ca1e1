//! The set's state for one ragdoll, apart from its `Figure`.

use super::Coast;
use crate::behaviour::Collapse;
use crate::behaviour::follow::Follow;
use crate::figure::Figure;
use crate::frame::{Frame, with_frames};
use crate::net::replica::Replication;
use crate::pose::{SeededBones, Swings};
use crate::rig;
use crate::save::saved;
use crate::sleep::{Rest, Seat};
use crate::state::State;
use glam::{DVec3, Quat, Vec3};

#[derive(Default)]
pub(crate) struct Slot {
    /// Odd while the slot is in use.
    pub generation: u32,
    pub state: State,
    /// The ragdoll's position in `Store::active`, while it is active.
    pub place: usize,
    /// Whether the ragdoll became active since the last step, and so is at the host's time, not the
    /// solver's.
    pub late: bool,
    /// The pose `span` seconds before the figure's, which reads interpolate from.
    pub earlier_root: DVec3,
    pub earlier_rotations: Vec<Quat>,
    pub span: f64,
    /// Seconds since the seed. It stops rising at [`Slot::OLD`], when the seeded pose has faded.
    pub age: f32,
    pub bones: SeededBones,
    pub swings: Swings,
    /// For a severed ragdoll, how its missing parts lay when they were cut off. See
    /// [`ScaledRig::with_whole`](rig::ScaledRig::with_whole).
    pub stumps: Vec<Frame>,
    pub rest: Rest,
    pub collapse: Collapse,
    pub coast: Coast,
    pub follow: Follow,
    /// The ragdoll's place on its carrier, while it is settled on a moving object.
    pub seat: Option<Seat>,
    pub replication: Replication,
}

saved!(Slot {
    state, late, earlier_root, earlier_rotations, span in 0.0..=f64::MAX, age, swings, rest, collapse, coast, follow, seat,
    replication;
    skip generation, place, bones, stumps
});

impl Slot {
    pub const OLD: f32 = 2.0;

    /// The ragdoll's state as the game sees it, which for a replica is the server's.
    pub fn drawn_state(&self) -> State {
        self.replication.shown().unwrap_or(self.state)
    }

    /// Resets rest detection, the collapse and coasting for a new fall.
    pub fn begin_fall(&mut self, figure: &Figure) {
        self.rest.reset(figure);
        (self.collapse, self.coast) = Default::default();
    }

    pub fn is_live(&self) -> bool {
        self.generation % 2 == 1
    }

    /// Calls `with` on the parts of the earlier pose, with their root at the origin.
    pub fn with_earlier_parts(
        &self,
        figure: &mut Figure,
        with: impl FnOnce(&mut Figure, &[Frame]),
    ) {
        with_frames(figure.rig.part_count(), |parts| {
            for (part, &rotation) in parts.iter_mut().zip(&self.earlier_rotations) {
                part.rotation = rotation;
            }
            rig::join(figure.model(), Vec3::ZERO, parts);
            with(figure, parts);
        });
    }

    /// Records the figure's pose as the earlier pose, before the figure advances by `span` seconds.
    pub fn leave(&mut self, figure: &Figure, span: f64) {
        self.span = span;
        self.swings.leave();
        self.earlier_root = figure.root();
        self.earlier_rotations.clear();
        self.earlier_rotations
            .extend(figure.rotations().iter().map(|&rotation| Quat::from_array(rotation)));
    }
}
