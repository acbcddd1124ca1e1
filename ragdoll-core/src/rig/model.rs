//! A rig as the solver sees it.

use super::layout::{Capsule, Inertia, Layout, Topology};
use crate::lanes::record;
use glam::Vec3;

record! {
    /// One capsule that meets scenery, with what is needed to place it from its part's points.
    struct Feeler {
        inertia: Inertia<F>,
        capsule: Capsule<F>,
        /// 1 if its ends collide, else 0.
        ends: F,
        /// 1 unless it is padding.
        real: F,
    }
}

#[derive(Debug, Default)]
pub(crate) struct Model {
    pub topology: Topology,
    /// Equal for equal topologies, to sort figures by.
    pub topology_hash: u64,
    pub layout: Layout,
    pub constants: Vec<f32>,

    /// Each part's centre of mass in its own frame.
    pub centres: Vec<Vec3>,
    /// The part and the shape of each capsule that meets scenery, parents first.
    pub feelers: Vec<(usize, Capsule<f32>)>,
    /// The same as [`Feeler`]s, field by field, each field padded to `feeler_stride`.
    pub feeler_fields: Vec<f32>,
    pub feeler_stride: usize,
    /// The points of each one's part, padded likewise.
    pub feeler_corners: Vec<[usize; 3]>,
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
    /// Whether figures of the two can be solved in one pack.
    pub fn packs_with(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
            || (self.topology_hash == other.topology_hash && self.topology == other.topology)
    }
}
