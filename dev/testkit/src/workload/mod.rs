//! The scenes and the scoring that tests, benchmarks and the comparison with other engines share.
//!
//! A [`Scene`] is plain data that any [`Engine`] can build. Scoring sees only the desc and the drawn
//! matrices, works in `f64`, and shares no code with the solver or with `ragdoll-world`.
//! Units are metres, kilograms, seconds and radians, unless a name says otherwise.

mod actor;
mod convoy;
mod engine;
mod host;
mod level;
mod limp;
mod people;
mod random;
mod run;
mod scene;
mod score;
mod terrain;
mod trees;

pub use actor::{Actor, balancing, compass};
pub use convoy::Convoy;
pub use engine::{Engine, TIMED_STEPS, cpu_microseconds, time};
pub use host::{Host, Rays};
pub use level::{Level, Solid};
pub use limp::{LimpFall, depth_at_rest};
pub use people::{people, rigid_people};
pub use random::Random;
pub use run::{Run, never_settling};
pub use scene::{Launch, Scene};
pub use score::{
    Cone, EnergyGain, Figure, Measure, Place, Posture, Quality, Ruler, Samples, Worst,
};
pub use terrain::Terrain;
pub use trees::{random_tree, wild_tree};
