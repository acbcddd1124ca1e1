//! Measures drawn matrices against the desc and the level.

mod convex;
mod energy;
mod figure;
mod joint;
mod posture;
mod quality;
mod ruler;
mod samples;
#[cfg(test)]
mod tests;

pub use energy::EnergyGain;
pub use figure::Figure;
pub use joint::Cone;
pub use posture::Posture;
pub use quality::{Measure, Quality};
pub use ruler::Ruler;
pub use samples::{Place, Samples, Worst};
