//! Changes to a whole figure's size and mass.

use super::RagdollDesc;
use crate::error::{Result, ensure};

impl RagdollDesc {
    /// The sum of the parts' masses, in kilograms.
    pub fn mass(&self) -> f32 {
        self.parts.iter().map(|part| part.mass).sum()
    }

    /// Sets the total mass, in kilograms. Each part keeps its share, and any friction or damping
    /// that was set by hand changes in proportion.
    pub fn set_mass(&mut self, mass: f32) -> Result<()> {
        ensure!(mass > 0.0 && mass.is_finite(), "`mass` is {mass}; it must be above 0 kg");
        let factor = mass / self.mass();
        ensure!(
            factor > 0.0 && factor.is_finite(),
            "the parts weigh {} kg together, so they have no shares to keep; set each part's `mass`",
            self.mass()
        );
        self.parts.iter_mut().for_each(|part| part.mass *= factor);
        self.scale_torques(factor, factor);
        Ok(())
    }

    /// Multiplies every length by `factor`, about the model's origin, the skeleton's included.
    /// Masses stay, and any friction or damping that was set by hand changes to suit.
    pub fn scale(&mut self, factor: f32) -> Result<()> {
        ensure!(
            factor > 0.0 && factor.is_finite(),
            "the scale `factor` is {factor}; it must be above 0"
        );
        for part in &mut self.parts {
            part.position *= factor;
            part.shapes.iter_mut().for_each(|shape| *shape = shape.scaled(factor));
        }
        if let Some(skeleton) = &mut self.skeleton {
            skeleton.placement.translation *= factor;
            skeleton.placement.scale *= factor;
            skeleton.dangles.iter_mut().flat_map(|it| &mut it.points).for_each(|it| it.1 *= factor);
        }
        // A longer limb swings more slowly.
        self.scale_torques(factor, factor * factor.sqrt());
        Ok(())
    }

    fn scale_torques(&mut self, friction: f32, damping: f32) {
        for joint in &mut self.joints {
            joint.friction_torque.iter_mut().for_each(|torque| *torque *= friction);
            joint.damping.iter_mut().chain(&mut joint.end_damping).for_each(|it| *it *= damping);
        }
    }
}
