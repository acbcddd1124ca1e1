//! Whether a limp body has gained energy.

use super::Posture;
use ragdoll_core::STEP;

/// In m/s², along -Y.
const GRAVITY: f64 = 9.81;

/// The most that a figure's energy has risen above its earlier least, in joules for each kilogram.
#[derive(Clone, Copy, Debug)]
pub struct EnergyGain {
    least: f64,
    /// The greatest rise.
    pub most: f64,
}

impl Default for EnergyGain {
    fn default() -> Self {
        Self { least: f64::INFINITY, most: 0.0 }
    }
}

impl EnergyGain {
    /// What a limp body must stay within.
    pub const ALLOWED: f64 = 0.3;

    /// Notes its next `energy`, and returns how far that is above the least.
    pub fn add(&mut self, energy: f64) -> f64 {
        self.least = self.least.min(energy);
        self.most = self.most.max(energy - self.least);
        energy - self.least
    }

    /// The same for the energy between two drawn poses that are one step apart, in the Earth's gravity.
    pub fn add_drawn(&mut self, earlier: &Posture<'_>, later: &Posture<'_>) -> f64 {
        let mass: f64 = later.figure.parts.iter().map(|part| part.mass).sum();
        let height = earlier.centre_of_mass().y.midpoint(later.centre_of_mass().y);
        self.add(later.kinetic_energy(earlier, STEP) / mass + GRAVITY * height)
    }

    /// Forgets the least, since something has done work on the figure.
    pub fn restart(&mut self) {
        self.least = f64::INFINITY;
    }
}
