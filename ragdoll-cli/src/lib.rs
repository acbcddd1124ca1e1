//! The `ragdoll` command.
//!
//! A run flows one way: `scene` (the file) → `stage` (models loaded, rigs fitted) → `simulate`
//! (frames) → `summary`, `trace`, `export` and `picture`.

#![forbid(unsafe_code)]

mod args;
mod character;
mod console;
mod demo;
mod document;
mod export;
mod files;
mod frame;
mod import;
mod inspect;
mod limits;
mod mesh;
mod output;
mod parallel;
mod picture;
mod run;
mod scene;
mod simulate;
mod stage;
mod summary;
mod testing;
mod trace;

use args::Command;
use clap::Parser;
use std::process::ExitCode;

/// Exposed for this project's tests. Not part of the API, and may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::demo::SCENE as DEMO;
    pub use crate::testing::{play_scene, read_mesh, read_rig};
}

/// Runs the command given by the process's arguments.
pub fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Demo { out } => demo::demo(&out.unwrap_or_default()),
        Command::Inspect { model, options, figure } => inspect::inspect(&model, &options, figure),
        Command::Run { input, options, figure } => run::run(&input, &options, figure),
    };
    let Err(error) = result else { return ExitCode::SUCCESS };
    console::report(format_args!("error: {error:#}"));
    ExitCode::from(2)
}
