//! What a figure rests on, and the contact forces that it keeps from step to step.

use crate::collide::{Load, SleepingLimb, Walls};
use crate::handle::ObjectId;
use crate::save::{plain, saved};
use crate::scenery::Motion;
use glam::Vec3;

/// The most contacts with scenery, and with other figures, whose forces one figure remembers.
pub(crate) const MOST_LOADS: usize = 256;
pub(crate) const MOST_PAIR_FORCES: usize = 32;
/// The most sleepers' limbs that one figure lies against. Sleepers beyond the limit wake.
pub(crate) const MOST_SLEEPING_LIMBS: usize = 32;

/// The fastest that a burden changes, in m/s³. An impact is too brief to change it much.
const BURDEN_RATE: f32 = 150.0;

#[derive(Default)]
pub(crate) struct Support {
    pub carrier: Option<Carrier>,
    /// Whether the figure touches other figures, or a grip joins it to one.
    pub piled: bool,
    /// The sleepers' limbs that the figure lies against in this step.
    pub sleeping_limbs: Vec<SleepingLimb>,
    pub loads: Vec<Load>,
    pub pair_forces: Vec<PairForce>,
    /// The sum of the contact forces from other figures in the last slice, in newtons.
    pub pair_load: f32,
    /// The sum of the sustained contact forces per kilogram of figure, in m/s². At the bottom of a
    /// pile, or in a wedge, it is many times gravity.
    pub burden: f32,
    /// The nearby walls, in scenery that answers only rays.
    pub walls: Walls,
}

saved!(Support { carrier, piled, loads in ..=MOST_LOADS, pair_forces in ..=MOST_PAIR_FORCES, pair_load, burden, walls; skip sleeping_limbs });

impl Support {
    /// Clears the warm-start forces and the burden.
    pub fn unload(&mut self) {
        self.loads.clear();
        self.pair_forces.clear();
        self.burden = 0.0;
    }

    /// Moves the burden toward the contact forces on a figure of this `mass`, over a slice of
    /// `time`.
    pub fn weigh_burden(&mut self, mass: f32, time: f32) {
        let scenery: f32 = self.loads.iter().map(|load| load.force).sum();
        let (pressed, most) =
            ((scenery + std::mem::take(&mut self.pair_load)) / mass, BURDEN_RATE * time);
        self.burden += (pressed - self.burden).max(-most).min(most);
    }
}

/// The moving object that a figure rests on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Carrier {
    pub object: ObjectId,
    /// The object's motion at the end of the figure's step.
    pub motion: Motion,
    /// The friction coefficient between the figure and the object.
    pub friction: f32,
    /// How long the figure has been off the object, in seconds.
    pub aloft_for: f32,
    /// Velocity that was added to the figure to keep up with the object, and that `Controls::pull`
    /// has yet to take back, in m/s.
    pub owed: Vec3,
}

impl Carrier {
    pub fn new(object: ObjectId, motion: Motion, friction: f32) -> Self {
        Self { object, motion, friction, aloft_for: 0.0, owed: Vec3::ZERO }
    }
}

plain!(Carrier { object, motion, friction, aloft_for, owed in ..=1e4 });

/// The last force between a figure's capsule and a later figure's, kept for warm starting.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PairForce {
    /// The index of the other figure's handle.
    pub other: usize,
    pub limbs: [usize; 2],
    /// In newtons.
    pub force: Vec3,
}

plain!(PairForce { other, limbs, force });
