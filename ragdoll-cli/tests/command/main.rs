//! Runs the `ragdoll` binary as a user would, and reads what it writes.

mod bad_input;
mod balance;
mod characters;
mod clips;
mod crowds;
mod dangles;
mod exports;
mod fixture;
mod formats;
mod limits;
mod limp;
mod living;
mod manual;
mod models;
mod network;
mod paths;
mod pictures;
mod player;
mod real_models;
mod released;
mod rigs;
mod saved_elsewhere;
mod skins;
mod support;
mod traces;
mod whole;
