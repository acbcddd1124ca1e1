//! A rig as the solver sees it.

use super::anatomy::Anatomy;
use super::inertia::Pendulum;
use super::layout::{Capsule, Layout, Topology};
use super::physique::Physique;
use crate::frame::Frame;
use crate::lanes::MAX_WIDTH;
use glam::Vec3;
use std::sync::Arc;

/// The constants of [`MAX_WIDTH`] world capsules, one in each lane.
#[derive(Clone, Debug, Default)]
#[repr(align(64))]
pub(crate) struct CapsuleLanes {
    pub radius: [f32; MAX_WIDTH],
    /// 0 for padding, 1 for a capsule whose ends do not collide, and 2 for one whose ends do.
    pub kind: [f32; MAX_WIDTH],
    /// 1 for a capsule that collides with other figures as well as scenery.
    pub fills: [f32; MAX_WIDTH],
}

#[derive(Debug, Default)]
pub(crate) struct Model {
    pub topology: Arc<Topology>,
    /// Figures can be solved in one pack if these are equal.
    pub topology_hash: u128,
    pub layout: Layout,
    pub constants: Vec<f32>,

    /// The part and shape of each capsule that collides with scenery, parents first.
    pub world_capsules: Vec<(usize, Capsule<f32>)>,
    pub capsule_lanes: Vec<CapsuleLanes>,
    /// The figure's size relative to a human's, which scales the solver's lengths and speeds.
    pub scale: f32,
    /// The farthest that any shape can get from the root's origin, in metres.
    pub reach: f32,
    pub mass: f32,
    pub friction: f32,
    pub restitution: f32,
    pub anatomy: Anatomy,
    pub physique: Arc<Physique>,
    /// The limb that swings about each part's joint.
    pub pendulums: Vec<Pendulum>,
}

impl Model {
    /// The ends of the world capsules in the pose `parts`: each end's part, centre and radius.
    pub fn balls(&self, parts: &[Frame]) -> impl Iterator<Item = (usize, Vec3, f32)> {
        self.world_capsules.iter().flat_map(|&(part, capsule)| {
            [capsule.from, capsule.from + capsule.along]
                .map(|end| (part, parts[part].to_outer(end.into()), capsule.radius))
        })
    }

    /// A part's centre of mass in its own frame.
    pub fn centre(&self, part: usize) -> Vec3 {
        self.layout.parts.get(&self.constants, part).centre.into()
    }
}
