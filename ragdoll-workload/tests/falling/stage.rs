//! A scene that a test steps and looks at.

use ragdoll_core::glam::{DQuat, DVec3, Mat4, Quat, Vec3};
use ragdoll_core::{Options, Ragdoll, STEP, Seed, Settings};
use ragdoll_workload::{Engine, Figure, Launch, Level, Place, Posture, Quality, Run, Scene};

/// Longer than any fall should take to settle, in seconds.
pub const LONG: f64 = 15.0;

pub fn steps(seconds: f64) -> usize {
    (seconds / STEP).round() as usize
}

pub fn with_gravity(down: f32) -> Settings {
    let mut settings = Settings::default();
    settings.gravity = Vec3::NEG_Y * down;
    settings
}

/// No gravity, no drag and no settling.
pub fn weightless() -> Settings {
    let mut settings = with_gravity(0.0);
    (settings.drag, settings.settle) = (0.0, false);
    settings
}

pub fn about(axis: DVec3, degrees: f64) -> DQuat {
    DQuat::from_axis_angle(axis, degrees.to_radians())
}

/// The humanoid on its back, with its head toward -Z and its pelvis at this height.
pub fn lying(height: f64) -> Launch {
    Launch::turned(DVec3::Y * height, Quat::from_rotation_x(-std::f32::consts::FRAC_PI_2))
}

pub fn largest<T>(values: impl Iterator<Item = (T, f64)>) -> f64 {
    values.map(|(_, value)| value).fold(0.0, f64::max)
}

pub fn bits(matrices: &[Mat4]) -> Vec<u32> {
    matrices.iter().flat_map(Mat4::to_cols_array).map(f32::to_bits).collect()
}

/// Plays `scene` at default settings until it settles, showing `watch` every pose.
pub fn play(scene: &Scene, watch: impl FnMut(Place<'_>, &Posture<'_>)) -> Quality {
    let mut run = Run::new(scene, &Settings::default()).unwrap();
    Quality::watching(scene, &mut run, steps(LONG), watch)
}

/// Methods that name no figure act on the first.
pub struct Stage {
    pub run: Run,
    pub body: Ragdoll,
    /// Leaked, so that a posture can be kept while the stage moves on.
    pub figure: &'static Figure,
}

impl Stage {
    pub fn new(scene: &Scene, settings: &Settings) -> Self {
        let run = Run::new(scene, settings).unwrap();
        Self { body: run.bodies[0], run, figure: Box::leak(Box::new(Figure::new(&scene.desc))) }
    }

    /// One humanoid, at default settings.
    pub fn one(level: Level, launch: Launch) -> Self {
        Self::new(&Scene::new(level, [launch]), &Settings::default())
    }

    pub fn seed(&mut self, launch: Launch, parts: &[Mat4]) {
        self.run.ragdolls.seed(self.body, &launch.place(Seed::from_parts(parts))).unwrap();
    }

    pub fn change_options(&mut self, change: impl FnOnce(&mut Options)) {
        let mut options = self.run.ragdolls.options(self.body).unwrap();
        change(&mut options);
        self.run.ragdolls.set_options(self.body, &options).unwrap();
    }

    pub fn hit(&mut self, part: &str, impulse: DVec3, point: Option<DVec3>) {
        let part = self.figure.part(part);
        self.run.ragdolls.apply_impulse(self.body, part, impulse.as_vec3(), point).unwrap();
    }

    pub fn pin(&mut self, part: &str) {
        self.run.ragdolls.pin(self.body, self.figure.part(part)).unwrap();
    }

    /// One call with this `dt`. Returns the inner steps taken.
    pub fn call(&mut self, dt: f64) -> u32 {
        self.run.ragdolls.step(dt, &self.run.world).unwrap()
    }

    pub fn step(&mut self) -> Posture<'static> {
        self.call(STEP);
        self.posture()
    }

    pub fn advance(&mut self, seconds: f64) -> Posture<'static> {
        for _ in 0..steps(seconds) {
            self.call(STEP);
        }
        self.posture()
    }

    /// The pose now, and after each step for this long.
    pub fn film(&mut self, seconds: f64) -> Vec<Posture<'static>> {
        let first = self.posture();
        std::iter::once(first).chain((0..steps(seconds)).map(|_| self.step())).collect()
    }

    pub fn is_settled(&self) -> bool {
        self.run.is_settled(0)
    }

    #[track_caller]
    pub fn settle(&mut self) -> Posture<'static> {
        for _ in 0..steps(LONG) {
            self.call(STEP);
            if self.is_settled() {
                return self.posture();
            }
        }
        panic!("not settled after {LONG} s, at {:.3}", self.posture().centre_of_mass());
    }

    pub fn matrices_of(&self, figure: usize, origin: DVec3) -> Vec<Mat4> {
        let mut matrices = vec![Mat4::NAN; self.figure.part_count()];
        let body = self.run.bodies[figure];
        self.run.ragdolls.read_matrices_from(body, origin, &mut matrices).unwrap();
        matrices
    }

    pub fn matrices(&self) -> Vec<Mat4> {
        self.matrices_of(0, DVec3::ZERO)
    }

    pub fn bits(&self) -> Vec<u32> {
        bits(&self.matrices())
    }

    pub fn posture_of(&self, figure: usize) -> Posture<'static> {
        Posture::new(self.figure, &self.matrices_of(figure, DVec3::ZERO))
    }

    pub fn posture(&self) -> Posture<'static> {
        self.posture_of(0)
    }
}

/// The velocity of the centre of mass between two poses this many seconds apart.
pub fn velocity(earlier: &Posture<'_>, later: &Posture<'_>, seconds: f64) -> DVec3 {
    (later.centre_of_mass() - earlier.centre_of_mass()) / seconds
}

/// The height of a body's lowest point.
pub fn clearance(posture: &Posture<'_>) -> f64 {
    posture.bounds().0.y
}
