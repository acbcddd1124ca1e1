//! What a set, and each of its ragdolls, keeps for the network.

use super::{Carriers, History};
use crate::math;
use crate::save::{Reader, Saved, Sink, plain, saved};
use crate::state::State;
use glam::{DVec3, Quat, Vec3};

/// A replica that is farther than this from where it should be, in metres, jumps there.
const TOO_FAR: f32 = 50.0;

/// What the set keeps for the network.
#[derive(Debug, Default)]
pub(crate) struct Network {
    /// The sum of every shift of the origin. Updates use the unshifted coordinates, so server and
    /// client can shift their origins independently.
    pub shift: DVec3,
    pub carriers: Carriers,
    /// The first render time since ragdolls became server-side.
    pub since: Option<f64>,
}

saved!(Network { shift, carriers, since });

/// What one ragdoll keeps for the network.
#[derive(Debug, Default)]
pub(crate) struct Replication {
    /// How many times the ragdoll has been seeded or teleported.
    pub cuts: u8,
    /// Present once the ragdoll has received an update.
    pub replica: Option<Box<Replica>>,
}

saved!(Replication { cuts, replica });

#[derive(Debug, Default)]
pub(crate) struct Replica {
    pub history: History,
    /// Present while updates pose the ragdoll.
    pub shown: Option<Shown>,
    pub ease: Ease,
}

saved!(Replica { history, shown, ease });

impl Saved for Option<Box<Replica>> {
    const SHAPE: u64 = Replica::SHAPE;

    fn save(&self, to: &mut impl Sink) {
        to.add(self.is_some());
        self.iter().for_each(|replica| Replica::save(replica, to));
    }

    fn load(&mut self, from: &mut Reader<'_>) -> Option<()> {
        if from.read()? {
            return Replica::load(self.get_or_insert_default(), from);
        }
        *self = None;
        Some(())
    }
}

/// The last frame of a replica.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shown {
    pub time: f64,
    pub state: State,
    pub cut: u8,
}

plain!(Shown { time, state, cut });

/// The drawn pose's offset from the pose that the updates give. It fades, so that a new update
/// never causes a jump.
#[derive(Debug, Default)]
pub(crate) struct Ease {
    pub root: Vec3,
    pub turns: Vec<Quat>,
    /// Seconds until the offset is gone.
    pub left: f32,
}

saved!(Ease { root in ..=1e6, turns, left in 0.0..=1e3 });

impl Ease {
    /// Adds the offset from a `new` pose back to the `old` one, to fade over at least `time`.
    pub fn add(&mut self, old: (DVec3, &[Quat]), new: (DVec3, &[Quat]), time: f32) {
        if old == new {
            return;
        }
        self.root += (old.0 - new.0).as_vec3();
        for (turn, (&old, new)) in self.turns.iter_mut().zip(old.1.iter().zip(new.1)) {
            *turn = math::compose(*turn, math::compose(old, new.conjugate()));
        }
        self.left = self.left.max(time);
        if self.root.length() > TOO_FAR {
            self.fade(f32::MAX);
        }
    }

    pub fn fade(&mut self, time: f32) {
        if time >= self.left {
            (self.root, self.left) = (Vec3::ZERO, 0.0);
            return self.turns.fill(Quat::IDENTITY);
        }
        let share = 1.0 - time / self.left;
        (self.root, self.left) = (self.root * (share * share), self.left - time);
        for turn in &mut self.turns {
            *turn = math::blend(Quat::IDENTITY, *turn, share * share);
        }
    }
}

impl Replication {
    /// Finishes loading saved state. Returns whether it is valid for a rig of this many `parts`.
    pub fn loaded(&mut self, parts: usize) -> bool {
        self.replica
            .as_mut()
            .is_none_or(|it| it.ease.turns.len() == parts && it.history.loaded(parts))
    }

    /// The ragdoll's state, if it is a replica.
    pub fn shown(&self) -> Option<State> {
        Some(self.replica.as_ref()?.shown?.state)
    }

    /// Stops the ragdoll being a replica, until a newer update arrives.
    pub fn close(&mut self) {
        if let Some(replica) = &mut self.replica {
            replica.history.close();
            replica.shown = None;
        }
    }

    /// Notes a jump, which clients must not blend across.
    pub fn cut(&mut self) {
        self.cuts = self.cuts.wrapping_add(1);
    }
}
