//! A rig as the solver sees it.

use super::layout::{Capsule, Layout, Topology};
use crate::lanes::MAX_WIDTH;
use glam::Vec3;

/// What never changes about [`MAX_WIDTH`] of the capsules that meet scenery.
#[derive(Debug, Default)]
#[repr(align(64))]
pub(crate) struct Feelers {
    pub radius: [f32; MAX_WIDTH],
    /// 0 for padding, 1 for one whose ends do not collide, and 2 for one whose ends do.
    pub kind: [f32; MAX_WIDTH],
}

#[derive(Debug, Default)]
pub(crate) struct Model {
    pub topology: Topology,
    /// Figures can be solved in one pack if these are equal.
    pub topology_hash: u128,
    pub layout: Layout,
    pub constants: Vec<f32>,

    /// Each part's centre of mass in its own frame.
    pub centres: Vec<Vec3>,
    /// The part and the shape of each capsule that meets scenery, parents first.
    pub feelers: Vec<(usize, Capsule<f32>)>,
    pub feeler_lanes: Vec<Feelers>,
    /// Its size against a human's, by which lengths and speeds in the solver are scaled.
    pub scale: f32,
    /// The farthest that any of it can get from the root's origin, in metres.
    pub reach: f32,
    pub mass: f32,
    pub friction: f32,
    pub restitution: f32,
    /// The parts that it stands on, as bits.
    pub legs: u64,
    /// The height of its centre of mass above its lowest point at rest, in metres.
    pub standing_height: f32,
}

impl Model {
    /// Whether it has more parts in its legs than two legs have.
    pub fn has_many_legs(&self) -> bool {
        self.legs.count_ones() > 4
    }

    /// Whether it has more than two legs, but too few to spread its weight as a spider's do.
    pub fn has_few_legs_for_its_weight(&self) -> bool {
        self.has_many_legs() && self.legs.count_ones() < 10
    }
}
