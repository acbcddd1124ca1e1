//! The `ragdoll` command.
//!
//! A run flows one way: `scene` (the file) → `stage` (models loaded, rigs fitted) → `simulate`
//! (frames) → `summary`, `trace`, `export` and `picture`.

#![forbid(unsafe_code)]

mod args;
mod character;
mod console;
mod demo;
mod export;
mod files;
mod import;
mod inspect;
mod level;
mod limits;
mod link;
mod living;
mod mesh;
mod output;
mod parallel;
mod picture;
mod rise;
mod run;
mod scene;
mod simulate;
mod stage;
mod summary;
#[doc(hidden)]
pub mod testing;
mod trace;

use args::Command;
use clap::Parser;
use std::process::ExitCode;

/// Does what the process's arguments ask.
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
