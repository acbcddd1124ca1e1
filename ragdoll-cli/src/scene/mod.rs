//! What a run is asked to do: a scene file with its values checked and its defaults filled in.

mod file;
mod read;

use anyhow::{Result, bail};
use glam::{DVec3, Quat, Vec3, vec3};
use ragdoll_core::{Settings, Surface};
use std::path::{Path, PathBuf};

/// The file and line that something came from, to begin a message with.
pub type Place = String;

pub struct Scene {
    pub seconds: f64,
    pub fps: f64,
    pub settings: Settings,
    pub scenery: Vec<Scenery>,
    pub figures: Vec<Figure>,
    pub camera: Camera,
}

#[derive(Default)]
pub struct Camera {
    /// The direction from the figures to the camera, unless it is to find its own.
    pub from: Option<Vec3>,
    pub zoom: Option<f32>,
}

pub struct Scenery {
    pub place: Place,
    pub form: Form,
    pub position: DVec3,
    pub rotation: Quat,
    pub surface: Surface,
}

pub enum Form {
    /// Level and through the origin, until it is moved.
    Plane,
    /// Of this full size.
    Box(Vec3),
    Car,
    File(PathBuf),
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub enum ModelName {
    #[default]
    Humanoid,
    File(PathBuf),
}

#[derive(Clone, Copy)]
pub enum Size {
    Scale(f32),
    /// In metres.
    Height(f32),
}

#[derive(Default)]
pub struct Figure {
    pub place: Place,
    pub model: ModelName,
    pub position: DVec3,
    pub rotation: Quat,
    pub size: Option<Size>,
    pub mass: Option<f32>,
    pub velocity: Vec3,
    pub spin: Vec3,
    pub hits: Vec<Hit>,
}

pub struct Hit {
    pub place: Place,
    pub at: f64,
    /// `None` is the heaviest.
    pub part: Option<String>,
    pub impulse: Vec3,
    pub point: Option<DVec3>,
}

impl Default for Scene {
    fn default() -> Self {
        let (settings, camera) = (Settings::default(), Camera::default());
        Self { seconds: 6.0, fps: 60.0, settings, scenery: vec![], figures: vec![], camera }
    }
}

impl Scene {
    /// One figure on a floor, shoved over backward.
    pub fn shove(model: ModelName) -> Self {
        let floor = Scenery {
            place: "the floor".into(),
            form: Form::Plane,
            position: DVec3::ZERO,
            rotation: Quat::IDENTITY,
            surface: Surface::default(),
        };
        let (velocity, spin) = (vec3(0.4, 0.0, -1.8), vec3(-1.6, 0.8, -0.3));
        let figure = Figure { model, velocity, spin, ..Figure::default() };
        Self { scenery: vec![floor], figures: vec![figure], ..Self::default() }
    }

    /// The first is at time 0, and the last is not after `seconds`.
    pub fn frame_count(&self) -> usize {
        (self.seconds * self.fps + 1e-6) as usize + 1
    }

    /// The files that it reads.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        let levels = self.scenery.iter().filter_map(|scenery| match &scenery.form {
            Form::File(path) => Some(path.as_path()),
            _ => None,
        });
        levels.chain(self.figures.iter().filter_map(|figure| match &figure.model {
            ModelName::File(path) => Some(path.as_path()),
            ModelName::Humanoid => None,
        }))
    }
}

impl ModelName {
    /// The built-in model of this name, if there is one.
    pub fn built_in(name: &str) -> Result<Option<Self>> {
        if name == "quadruped" {
            bail!("the model \"quadruped\" is not supported by this version; use \"humanoid\"");
        }
        Ok((name == "humanoid").then_some(Self::Humanoid))
    }

    /// From the command line.
    pub fn from_argument(argument: &Path) -> Result<Self> {
        let built_in = Self::built_in(&argument.to_string_lossy())?;
        Ok(built_in.unwrap_or_else(|| Self::File(argument.into())))
    }
}
