//! A blow, shared out through the figure at once.

use super::Figure;
use crate::lanes::V3;
use crate::solver::{Body, hold_lengths};
use glam::Vec3;

/// The fastest that a blow makes any point move relative to the centre of mass, in m/s.
const FASTEST_FLAIL: f32 = 150.0;
/// Passes over the links. Far more than a substep has, since a light limb must pull a heavy trunk.
const PASSES: usize = 48;

impl Figure {
    /// Applies `impulse`, in N·s, at `arm` from the centre of mass of `part`.
    ///
    /// Left on one part, it would tear the figure open for a few substeps. So the change in velocity
    /// is projected on to what the joints allow, which keeps its momentum.
    pub fn strike(&mut self, part: usize, impulse: Vec3, arm: Vec3, scratch: &mut Vec<f32>) {
        let model = &self.rig.0.model;
        let (positions, velocities) = (model.layout.positions, model.layout.velocities);
        let Some(direction) = impulse.try_normalize() else { return };
        let corners = model.topology.triangles[part];
        let at = corners.map(|point| positions.get(&self.state, point));
        let inertia = model.layout.inertias.get(&model.constants, part);
        let mut body = Body::fit(&inertia, at, Default::default());
        let drawing = model.layout.drawings.get(&model.constants, part);
        let arm = arm
            + Vec3::from(
                body.outward(
                    drawing.to_part.rotate(V3::from(model.centres[part]) - drawing.centre),
                ),
            );
        let (unit, _) = body.yielding(direction.into(), arm.cross(direction).into());
        body.push(&unit, 1.0);

        // Two runs, with and without a small blow, tell its effect from that of any stretch.
        let largest =
            at.iter().fold(0.0, |largest: f32, &at| largest.max(body.change_at(at).length()));
        let small = 0.01 * model.scale / largest;
        scratch.clear();
        for run in 0..2 {
            scratch.extend_from_slice(&self.state);
            let row = &mut scratch[run * self.state.len()..];
            (0..model.topology.point_count)
                .for_each(|point| velocities.set(row, point, V3::default()));
            for ((point, at), share) in
                corners.into_iter().zip(at).zip(Vec3::from(inertia.ownership).to_array())
            {
                velocities.set(row, point, body.change_at(at) * (share * small * run as f32));
            }
            (0..PASSES).for_each(|_| hold_lengths(model, &model.constants, row));
        }
        let (without, with) = scratch.split_at(self.state.len());
        let per_unit =
            |point| (velocities.get(with, point) - velocities.get(without, point)) * (1.0 / small);

        let mass = model.mass;
        let size = impulse.length().min(mass * crate::limits::MAX_SPEED);
        let mean = V3::from(direction / mass);
        let flail = (0..model.topology.point_count)
            .fold(0.0, |most: f32, point| most.max((per_unit(point) - mean).length()));
        let flail_size = size.min(FASTEST_FLAIL / flail);
        self.progress.speed += size / mass + flail * flail_size;
        for point in 0..model.topology.point_count {
            let velocity = velocities.get(&self.state, point)
                + mean * size
                + (per_unit(point) - mean) * flail_size;
            velocities.set(&mut self.state, point, velocity);
        }
    }
}
