//! The scenes and the scoring that tests, benchmarks and the comparison with other engines share.
//!
//! A [`Scene`] is plain data that any [`Engine`] can build. Scoring sees only the desc and the drawn
//! matrices, works in `f64`, and shares no code with the solver or with `ragdoll-world`.
//! Units are metres, kilograms, seconds and radians, unless a name says otherwise.

mod convoy;
mod engine;
mod host;
mod level;
mod people;
mod random;
mod run;
mod scene;
mod score;
mod terrain;

pub use convoy::Convoy;
pub use engine::{Engine, TIMED_STEPS, cpu_microseconds, time};
pub use host::Host;
pub use level::{Level, Solid};
pub use people::people;
pub use random::Random;
pub use run::{Run, never_settling};
pub use scene::{Launch, Scene};
pub use score::{Cone, Figure, Measure, Place, Posture, Quality, Ruler, Samples, Worst};
pub use terrain::Terrain;
