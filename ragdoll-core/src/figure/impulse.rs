//! Applies an impulse, and propagates it through the joints at once.

use super::Figure;
use crate::lanes::V3;
use crate::limits::MAX_SPEED;
use crate::solver::Blow;
use glam::Vec3;

/// The most speed that an impulse gives any point relative to the centre of mass, in m/s.
const FASTEST_FLAIL: f32 = 150.0;

impl Figure {
    /// Applies `impulse`, in N·s, at `arm` from the centre of mass of `part`.
    pub fn strike(&mut self, part: usize, impulse: Vec3, arm: Vec3, blow: &mut Blow) {
        let model = self.rig.model();
        let Some(direction) = impulse.try_normalize() else { return };
        blow.strike(model, &self.state, part, direction.into(), arm.into());

        let (size, mean) =
            (impulse.length().min(model.mass * MAX_SPEED), V3::from(direction / model.mass));
        let (points, velocities) = (0..model.topology.point_count, model.layout.velocities);
        let flails = points.clone().map(|point| blow.change(model, point) - mean);
        let flail = flails.clone().fold(0.0, |most: f32, flail| most.max(flail.length()));
        let flail_size = size.min(FASTEST_FLAIL / flail);
        self.progress.speed += size / model.mass + flail * flail_size;
        for (point, flail) in points.zip(flails) {
            let velocity = velocities.get(&self.state, point) + mean * size + flail * flail_size;
            velocities.set(&mut self.state, point, velocity);
        }
    }
}
