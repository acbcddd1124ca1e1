//! Runs the `ragdoll` binary as a user would, and reads what it writes.

mod bad_input;
mod characters;
mod clips;
mod crowds;
mod exports;
mod fixture;
mod models;
mod network;
mod paths;
mod pictures;
mod player;
mod real_models;
mod rigs;
mod skins;
mod support;
mod traces;
