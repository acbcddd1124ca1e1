//! Runs the `ragdoll` binary as a user would, and reads what it writes.

mod bad_input;
mod characters;
mod clips;
mod crowds;
mod exports;
mod fixture;
mod limits;
mod living;
mod models;
mod network;
mod paths;
mod pictures;
mod player;
mod real_models;
mod rigs;
mod saved_elsewhere;
mod skins;
mod support;
mod traces;
