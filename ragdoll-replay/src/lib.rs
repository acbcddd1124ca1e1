//! Scripted games that must give the same bits on every target, and after every restore.
//!
//! This crate is a host that keeps the rules in `docs/determinism.md`. It builds for WebAssembly, and
//! what a game does on a frame depends only on that frame's number.

#![forbid(unsafe_code)]

mod cast;
mod dice;
mod game;
mod level;
mod script;
mod watch;

pub use cast::Cast;
pub use dice::Dice;
pub use game::{Game, SavedGame};
pub use script::Script;
