//! A scene that a test steps and looks at.

use ragdoll_core::glam::{DQuat, DVec3, Mat4, Quat, Vec3};
use ragdoll_core::{Event, EventKind, Options, RagdollId, STEP, Seed, Settings, State};
use ragdoll_testkit::workload::{
    Engine, Figure, Launch, Level, Place, Posture, Quality, Run, Scene,
};

/// Longer than any fall should take to settle, in seconds.
pub const LONG: f64 = 15.0;

/// Frame rates below, at and above the solver's own.
pub const RATES: [f64; 3] = [30.0, 60.0, 144.0];
/// Of the humanoid, in kilograms.
pub const MASS: f64 = 70.0;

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

/// [`lying`], with its pelvis here.
pub fn lying_at(pelvis: DVec3) -> Launch {
    Launch::turned(pelvis, lying(0.0).rotation)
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
    pub body: RagdollId,
    /// Leaked, so that a posture can be kept while the stage moves on.
    pub figure: &'static Figure,
    /// The sum of every `dt` so far.
    pub time: f64,
    /// Every event so far, with the time at which it was read.
    pub log: Vec<(f64, Event)>,
}

impl Stage {
    pub fn new(scene: &Scene, settings: &Settings) -> Self {
        let run = Run::new(scene, settings).unwrap();
        let figure = Box::leak(Box::new(Figure::new(&scene.desc)));
        Self { body: run.bodies[0], run, figure, time: 0.0, log: vec![] }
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
        let steps = self.run.call(dt).unwrap();
        self.time += dt;
        self.log.extend(self.run.ragdolls.events().iter().map(|&event| (self.time, event)));
        steps
    }

    /// The logged events of one kind for one figure.
    pub fn events(&self, figure: usize, kind: EventKind) -> Vec<(f64, Event)> {
        let wanted = |event: &Event| event.kind == kind && event.body == self.run.bodies[figure];
        self.log.iter().copied().filter(|(_, event)| wanted(event)).collect()
    }

    pub fn count(&self, figure: usize, kind: EventKind) -> usize {
        self.events(figure, kind).len()
    }

    /// The figures that are in this state.
    pub fn all_in(&self, state: State) -> Vec<usize> {
        let is_in = |&index: &usize| self.run.ragdolls.state(self.run.bodies[index]) == Ok(state);
        (0..self.run.bodies.len()).filter(is_in).collect()
    }

    /// Steps until no figure is active. Returns the seconds that took.
    #[track_caller]
    pub fn settle_all(&mut self) -> f64 {
        for step in 1..=steps(LONG) {
            self.call(STEP);
            assert_eq!(self.run.ragdolls.stats().forced, 0, "some were settled by force");
            if self.all_in(State::Active).is_empty() {
                return step as f64 * STEP;
            }
        }
        panic!("not settled after {LONG} s: {:?}", self.all_in(State::Active));
    }

    pub fn change_settings(&mut self, change: impl FnOnce(&mut Settings)) {
        let mut settings = self.run.ragdolls.settings().to_owned();
        change(&mut settings);
        self.run.ragdolls.set_settings(&settings).unwrap();
    }

    pub fn follow(&mut self, target: DVec3) {
        self.run.ragdolls.follow(self.body, Some(target)).unwrap();
    }

    pub fn position(&self) -> DVec3 {
        self.run.ragdolls.position(self.body).unwrap()
    }

    /// A figure's pose as seen from a frame at `origin`, turned by `rotation`.
    pub fn posture_from(&self, figure: usize, origin: DVec3, rotation: Quat) -> Posture<'static> {
        let back = Mat4::from_quat(rotation.inverse());
        let matrices: Vec<_> =
            self.matrices_of(figure, origin).iter().map(|&at| back * at).collect();
        Posture::new(self.figure, &matrices)
    }

    /// How far a figure's drawn parts reach out of its bounds.
    pub fn beyond_bounds(&self, figure: usize) -> f64 {
        let bounds = self.run.ragdolls.bounds(self.run.bodies[figure]).unwrap();
        let (min, max) = self.posture_of(figure).bounds();
        (bounds.min - min).max(max - bounds.max).max_element()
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
                assert_eq!(self.run.ragdolls.stats().forced, 0, "it was settled by force");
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
