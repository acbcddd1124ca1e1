//! The command line.

use crate::limits;
use crate::scene::{Figure, Kind, ModelName, Rigging, Size};
use clap::{Args, Parser, ValueEnum, value_parser};
use ragdoll_core::Simd;
use std::ops::RangeInclusive;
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
        /// A .glb, .gltf, .vrm or .fbx file, or "humanoid" or "quadruped"
        model: PathBuf,
        #[command(flatten)]
        options: InspectOptions,
        #[command(flatten)]
        figure: FigureOptions,
    },
    /// Simulate a scene, or shove a model over on a floor
    Run {
        /// A scene's .toml file; or a .glb, .gltf, .vrm or .fbx file, or "humanoid" or "quadruped"
        #[arg(value_name = "SCENE|MODEL")]
        input: PathBuf,
        #[command(flatten)]
        options: RunOptions,
        #[command(flatten)]
        figure: FigureOptions,
    },
}

#[derive(Args)]
pub struct InspectOptions {
    /// Print it as JSON
    #[arg(long)]
    pub json: bool,
    /// Write the rig as a text file, to edit and to load in a scene or a game
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// Draw its shapes and limits over the mesh, from four sides
    #[arg(long, value_name = "FILE")]
    pub png: Option<PathBuf>,
}

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Options for a model")]
pub struct FigureOptions {
    /// Fit this kind of body, or say which bones it lacks
    #[arg(long, value_enum, ignore_case = true)]
    kind: Option<Kind>,
    /// Give a role to a bone, as in forearm_l=LeftForeArm; may be repeated
    #[arg(long = "bone", value_name = "ROLE=NAME", value_parser = role)]
    bone_map: Vec<(String, String)>,
    /// Use a saved rig in place of a fit
    #[arg(long, value_name = "FILE")]
    rig: Option<PathBuf>,
    /// Multiply every joint's range
    #[arg(long, value_name = "FACTOR", value_parser = within(limits::LIMIT_FACTOR))]
    scale_limits: Option<f32>,
    /// Scale it so that its skin is this tall
    #[arg(long, value_name = "METRES", value_parser = within(limits::SIZE))]
    height: Option<f32>,
    /// Multiply its size
    #[arg(long, value_name = "FACTOR", value_parser = within(limits::SIZE), conflicts_with = "height")]
    scale: Option<f32>,
    /// Its mass [default: by its kind]
    #[arg(long, value_name = "KG", value_parser = within(limits::MASS))]
    mass: Option<f32>,
}

impl FigureOptions {
    pub fn figure(self, model: ModelName) -> Figure {
        let Self { kind, bone_map, rig, scale_limits, height, scale, mass } = self;
        let size = height.map(Size::Height).or(scale.map(Size::Scale));
        let rigging = Rigging { kind, bone_map, left_alone: vec![], file: rig };
        Figure { model, rigging, scale_limits, size, mass, ..Figure::default() }
    }
}

fn role(text: &str) -> Result<(String, String), &'static str> {
    let (role, bone) = text.split_once('=').ok_or("give ROLE=NAME, as in head=Bone.003")?;
    Ok((role.into(), bone.into()))
}

fn within(range: RangeInclusive<f64>) -> impl Fn(&str) -> Result<f32, String> + Clone {
    move |text| match text.parse() {
        Ok(number) if range.contains(&number) => Ok(number as f32),
        _ => Err(format!("give a number from {} to {}", range.start(), range.end())),
    }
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
