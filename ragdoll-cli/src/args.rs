//! The command line.

use crate::limits;
use clap::{Args, Parser, ValueEnum, value_parser};
use ragdoll_core::Simd;
use std::path::PathBuf;

/// See a character fall before writing any code.
#[derive(Parser)]
#[command(name = "ragdoll", version)]
pub enum Command {
    /// Knock the built-in mannequin down, and write demo.gif, demo.glb and demo.toml
    Demo {
        /// The folder to write to; it is made if need be
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
    },
    /// Show the rig that fits a model
    Inspect {
        /// A .glb, .gltf or .vrm file, or "humanoid"
        model: PathBuf,
        /// Print it as JSON
        #[arg(long)]
        json: bool,
    },
    /// Simulate a scene, or shove a model over on a floor
    Run {
        /// A scene's .toml file; or a .glb, .gltf or .vrm file, or "humanoid"
        #[arg(value_name = "SCENE|MODEL")]
        input: PathBuf,
        #[command(flatten)]
        options: RunOptions,
    },
}

#[derive(Args, Default)]
pub struct RunOptions {
    /// Write every part's matrix on every frame, as JSON Lines
    #[arg(long, value_name = "FILE")]
    pub trace: Option<PathBuf>,
    /// Write the scene and its animation as binary glTF
    #[arg(long, value_name = "FILE")]
    pub glb: Option<PathBuf>,
    /// Write an animated picture
    #[arg(long, value_name = "FILE")]
    pub gif: Option<PathBuf>,
    /// Write a contact sheet of the fall
    #[arg(long, value_name = "FILE")]
    pub png: Option<PathBuf>,
    /// The solver's instruction set; each gives the same result
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub simd: SimdName,
    /// Threads; any number gives the same result [default: 1 to simulate, up to 8 to draw]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(limits::THREADS))]
    pub threads: Option<u16>,
    /// Say on standard error how long the library's steps took
    #[arg(long)]
    pub time: bool,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum SimdName {
    #[default]
    Auto,
    Scalar,
    Sse2,
    Avx2,
    Avx512,
    Neon,
}

impl From<SimdName> for Simd {
    fn from(name: SimdName) -> Self {
        match name {
            SimdName::Auto => Self::Auto,
            SimdName::Scalar => Self::Scalar,
            SimdName::Sse2 => Self::Sse2,
            SimdName::Avx2 => Self::Avx2,
            SimdName::Avx512 => Self::Avx512,
            SimdName::Neon => Self::Neon,
        }
    }
}
