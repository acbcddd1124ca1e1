//! Scripted games that must give the same bits on every target, and after every restore.
//!
//! This module is a host that keeps the rules in `docs/determinism.md`. It builds for WebAssembly, and
//! what a game does on a frame depends only on that frame's number.

mod cast;
mod dice;
mod game;
mod level;
mod play;
mod props;
mod script;
mod seal;
mod watch;

pub use cast::{CAST, Cast};
pub use dice::Dice;
pub use game::{Game, SavedGame};
pub use play::played;
pub use script::Script;
pub use seal::resealed;
