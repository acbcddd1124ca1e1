//! What a figure rests on, and what it remembers of that from step to step.

use crate::collide::Walls;
use crate::handle::ObjectId;
use crate::lanes::V3;
use crate::save::{plain, saved};
use crate::scenery::Motion;
use glam::Vec3;

/// The most contacts with other figures whose friction one figure remembers.
pub(crate) const MOST_SLIPS: usize = 32;

#[derive(Default)]
pub(crate) struct Support {
    pub carrier: Option<Carrier>,
    /// Whether its island holds other figures too.
    pub piled: bool,
    pub slips: Vec<Slip>,
    /// In scenery that answers only rays.
    pub walls: Walls,
}

saved!(Support { carrier, piled, slips in ..=MOST_SLIPS, walls });

/// The moving object that a figure rests on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Carrier {
    pub object: ObjectId,
    /// At the end of the figure's step.
    pub motion: Motion,
    /// The friction coefficient between them.
    pub friction: f32,
    /// For how long the figure has been off it, in seconds.
    pub aloft_for: f32,
    /// Velocity that the figure was given to keep up with it, and has yet to pay back, in m/s.
    pub owed: Vec3,
}

impl Carrier {
    pub fn new(object: ObjectId, motion: Motion, friction: f32) -> Self {
        Self { object, motion, friction, aloft_for: 0.0, owed: Vec3::ZERO }
    }
}

plain!(Carrier { object, motion, friction, aloft_for, owed in ..=1e4 });

/// What friction has yet to undo between a figure's capsule and one of a later figure.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slip {
    /// The index of that figure's handle.
    pub other: usize,
    pub limbs: [usize; 2],
    pub slip: V3<f32>,
}

plain!(Slip { other, limbs, slip });
