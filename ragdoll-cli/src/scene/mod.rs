//! What a run is asked to do: a scene file with its values checked and its defaults filled in.

mod clips;
mod file;
mod kind;
mod living;
mod motion;
mod read;
mod track;
mod values;

pub use kind::Kind;
pub use living::{Cut, Gripping, Holder, Living};
pub use track::{INSTANT, Track};

use glam::{DVec3, Quat, Vec3, vec3};
use ragdoll_core::{Options, Settings, Surface, Water};
use ragdoll_world::Placement;
use std::path::{Path, PathBuf};
use track::Waypoint;
use values::Place;

/// In metres.
const HUMAN_HEIGHT: f32 = 1.8;

pub struct Scene {
    pub seconds: f64,
    pub fps: f64,
    pub settings: Settings,
    pub scenery: Vec<Scenery>,
    pub figures: Vec<Figure>,
    pub viewers: Vec<Viewer>,
    pub waters: Vec<Water>,
    pub camera: Camera,
    pub network: Option<Network>,
}

/// A simulated network connection, over which every figure is also replicated.
#[derive(Clone, Copy)]
pub struct Network {
    /// Updates a second.
    pub rate: f64,
    pub limb_bytes: u8,
    /// The one-way latency, in seconds.
    pub delay: f64,
    /// The share of packets that are lost, each way.
    pub loss: f64,
}

/// A player's viewpoint, for the `max_active` budget and visibility. It looks along its local +Z.
pub struct Viewer {
    pub track: Track,
    /// In radians.
    pub half_angle: f32,
}

#[derive(Default)]
pub struct Camera {
    /// The direction from the figures to the camera. `None` chooses it automatically.
    pub from: Option<Vec3>,
    pub zoom: Option<f32>,
}

pub struct Scenery {
    pub place: Place,
    pub form: Form,
    track: Track,
    /// A plane's offset from the track along its local +Y, in metres.
    height: f64,
    pub moves: bool,
    pub remove_at: Option<f64>,
    pub surface: Surface,
}

pub enum Form {
    /// Level and through the origin, until it is moved.
    Plane,
    /// The full side lengths, in metres.
    Box(Vec3),
    Car,
    File(PathBuf),
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub enum ModelName {
    #[default]
    Humanoid,
    Quadruped,
    File(PathBuf),
}

/// The user's overrides of the automatic fit.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Rigging {
    pub kind: Option<Kind>,
    /// Roles, each with the name of its bone.
    pub bone_map: Vec<(String, String)>,
    /// The bones that get no dangles.
    pub left_alone: Vec<String>,
    /// A saved rig, to use in place of a fit.
    pub file: Option<PathBuf>,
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
    pub rigging: Rigging,
    pub position: DVec3,
    pub rotation: Quat,
    pub size: Option<Size>,
    pub mass: Option<f32>,
    /// Multiplies every joint's range.
    pub scale_limits: Option<f32>,
    /// The clip that the figure goes limp from, and the time in that clip, in seconds.
    pub start: Option<(ClipName, f64)>,
    pub get_up: GetUp,
    pub velocity: Vec3,
    pub spin: Vec3,
    pub hits: Vec<Hit>,
    /// The track of the base of the capsule that the figure follows.
    pub follow: Option<Track>,
    pub options: Options,
    pub living: Living,
}

#[derive(Clone)]
pub struct ClipName {
    pub place: Place,
    pub name: String,
}

/// How a figure stands up again. Times are in seconds.
#[derive(Default)]
pub struct GetUp {
    pub at: Option<f64>,
    /// For lying face up and face down. `None` is the rest pose.
    pub clips: [Option<ClipName>; 2],
    pub blend: f64,
}

pub struct Hit {
    pub place: Place,
    pub at: f64,
    /// `None` is the heaviest part.
    pub part: Option<String>,
    pub impulse: Vec3,
    pub point: Option<DVec3>,
}

impl Default for Scene {
    fn default() -> Self {
        let (settings, camera) = (Settings::default(), Camera::default());
        Self {
            seconds: 6.0,
            fps: 60.0,
            settings,
            scenery: vec![],
            figures: vec![],
            viewers: vec![],
            waters: vec![],
            camera,
            network: None,
        }
    }
}

impl Scene {
    /// One figure on a floor.
    pub fn of(figure: Figure, seconds: f64) -> Self {
        let floor = Scenery {
            place: "the floor".into(),
            form: Form::Plane,
            track: Track(vec![Waypoint::default()]),
            height: 0.0,
            moves: false,
            remove_at: None,
            surface: Surface::default(),
        };
        Self { seconds, scenery: vec![floor], figures: vec![figure], ..Self::default() }
    }

    /// A scene that shoves the figure over: backward for a biped, otherwise sideways. Speeds and
    /// times scale with its `height`, in metres, so that any size and mass falls alike.
    pub fn shove(figure: Figure, height: f32, is_biped: bool) -> Self {
        let (velocity, spin) = if is_biped {
            (vec3(0.4, 0.0, -1.8), vec3(-1.6, 0.8, -0.3))
        } else {
            (vec3(1.8, 0.0, 0.4), vec3(0.2, 0.3, -2.0))
        };
        let pace = (height / HUMAN_HEIGHT).clamp(1e-3, 100.0).sqrt();
        let figure = Figure { velocity: velocity * pace, spin: spin / pace, ..figure };
        Self::of(figure, (Self::default().seconds * f64::from(pace.max(1.0))).floor())
    }

    /// The first frame is at time 0, and the last is no later than `seconds`.
    pub fn frame_count(&self) -> usize {
        (self.seconds * self.fps + 1e-6) as usize + 1
    }

    /// The unit vector opposite to gravity.
    pub fn up(&self) -> Vec3 {
        (-self.settings.gravity).normalize_or(Vec3::Y)
    }

    /// Whether one figure's fall can depend on another's.
    pub fn figures_interact(&self) -> bool {
        let piled = self.figures.iter().filter(|figure| figure.options.pile != 0);
        let joined = self.grips().any(|grip| matches!(grip.holder, Holder::Figure(..)));
        joined || piled.count() > 1 || (self.settings.max_active as usize) < self.figures.len()
    }

    fn grips(&self) -> impl Iterator<Item = &Gripping> {
        self.figures.iter().flat_map(|figure| &figure.living.grips)
    }

    /// The times of every track's keys after its first, and of scenery removals.
    pub fn turning_points(&self) -> impl Iterator<Item = f64> {
        let tracks = (self.scenery.iter().map(|scenery| &scenery.track))
            .chain(self.viewers.iter().map(|viewer| &viewer.track))
            .chain(self.figures.iter().flat_map(|figure| &figure.follow))
            .chain(self.grips().filter_map(|grip| {
                if let Holder::Hand(track) = &grip.holder { Some(track) } else { None }
            }));
        let keys = tracks.flat_map(|track| &track.0[1..]).map(|key| key.at);
        keys.chain(self.scenery.iter().filter_map(|scenery| scenery.remove_at))
    }

    /// The files that the scene names.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        let levels = self.scenery.iter().filter_map(|scenery| match &scenery.form {
            Form::File(path) => Some(path.as_path()),
            _ => None,
        });
        let rigs = self.figures.iter().filter_map(|figure| figure.rigging.file.as_deref());
        levels.chain(rigs).chain(self.figures.iter().filter_map(|figure| match &figure.model {
            ModelName::File(path) => Some(path.as_path()),
            _ => None,
        }))
    }
}

impl Scenery {
    pub fn changes(&self) -> bool {
        self.moves || self.remove_at.is_some()
    }

    pub fn is_gone(&self, time: f64) -> bool {
        self.remove_at.is_some_and(|at| at <= time + INSTANT)
    }

    /// The pose at `time`, after any jump at that time.
    pub fn pose(&self, time: f64) -> Placement {
        self.placed(self.track.at(time))
    }

    /// The pose at `time`, before any jump at that time.
    pub fn arriving(&self, time: f64) -> Placement {
        self.placed(self.track.arriving(time))
    }

    fn placed(&self, Waypoint { position, rotation, .. }: Waypoint) -> Placement {
        Placement::new(position + rotation * DVec3::Y * self.height, rotation.as_quat())
    }
}

impl ModelName {
    /// The built-in model of this name, if there is one.
    pub fn built_in(name: &str) -> Option<Self> {
        match &*name.to_ascii_lowercase() {
            "humanoid" => Some(Self::Humanoid),
            "quadruped" => Some(Self::Quadruped),
            _ => None,
        }
    }

    /// From the command line.
    pub fn from_argument(argument: &Path) -> Self {
        Self::built_in(&argument.to_string_lossy()).unwrap_or_else(|| Self::File(argument.into()))
    }
}
