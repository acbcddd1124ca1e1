//! The world, as a ragdoll and a game see it.

mod casts;
mod gather;
mod geometry;
mod levels;
mod moving;
mod objects;
mod parry;
mod parry_shapes;
mod scans;
mod spaces;
