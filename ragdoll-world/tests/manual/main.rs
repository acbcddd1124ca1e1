//! The manual's Rust samples, each run with what it takes for granted, and a check that none is missing.

mod bodies;
mod characters;
mod excerpts;
mod game;
mod levels;
mod living;
mod props;
