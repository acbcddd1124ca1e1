//! Propagates an instantaneous impulse through a figure's joints.

use super::bodies::Bodies;
use super::body::Body;
use super::params::SliceParams;
use super::tree::Tree;
use crate::lanes::{Record, V3};
use crate::rig::Model;

/// Working memory.
pub(crate) struct Blow {
    bodies: Bodies<f32>,
    tree: Tree<f32>,
}

impl Default for Blow {
    fn default() -> Self {
        Self { bodies: Bodies::new(), tree: Tree::new(0.0) }
    }
}

impl Blow {
    /// Sizes the buffers for `model`.
    pub fn shape(&mut self, model: &Model) {
        self.bodies.shape(0.0, model.topology.triangles.len());
        self.tree.shape(0.0, model.topology.triangles.len());
    }

    /// Solves for the response of a figure in this `state` to a unit impulse along `direction`,
    /// applied at `arm` from the centre of mass of `part`.
    pub fn strike(
        &mut self,
        model: &Model,
        state: &[f32],
        part: usize,
        direction: V3<f32>,
        arm: V3<f32>,
    ) {
        self.shape(model);
        let params = SliceParams { pinned: -1.0, ..SliceParams::filled(0.0) };
        self.bodies.load(model, &model.constants, state);
        self.bodies.place(model, &model.constants, &params, false);
        self.bodies.weigh_at_rest(model, &model.constants, &mut self.tree);
        let arm = self.bodies.placed[part].body.arm + arm;
        self.tree.systems[part].push(direction, arm.cross(direction), 1.0);
        self.tree.eliminate(&model.topology);
        self.tree.substitute(&model.topology);
    }

    /// The change that the last blow made in the velocity of a `point`.
    pub fn change(&self, model: &Model, point: usize) -> V3<f32> {
        let owner = model.topology.owners[point];
        let (Body { axes, .. }, velocity) =
            (self.bodies.placed[owner].body, self.tree.velocities[owner]);
        velocity.linear
            + velocity.angular.cross(axes * model.layout.places.get(&model.constants, point))
    }
}
