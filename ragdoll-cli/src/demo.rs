//! `ragdoll demo`: a run that needs no files.

use crate::args::RunOptions;
use crate::output::Output;
use crate::run::play;
use crate::scene::Scene;
use anyhow::{Context, Result};
use std::io::Write;
use std::path::Path;

/// The scene that the demo plays.
pub const SCENE: &str = include_str!("demo.toml");

pub fn demo(folder: &Path) -> Result<()> {
    let cannot_make = || format!("cannot make the folder {}", folder.display());
    std::fs::create_dir_all(folder).with_context(cannot_make)?;
    let [toml, gif, glb] = ["demo.toml", "demo.gif", "demo.glb"].map(|name| folder.join(name));
    let mut copy = Output::new(&toml)?;
    copy.fill(|out| Ok(out.write_all(SCENE.as_bytes())?))?;
    let options = RunOptions { gif: Some(gif), glb: Some(glb), ..RunOptions::default() };
    play(&Scene::parse(SCENE, &toml)?, &toml, &options, vec![copy])
}
