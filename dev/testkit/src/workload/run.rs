//! A scene built in this library.

use crate::workload::host::Rays;
use crate::workload::{Engine, Host, Launch, Level, Scene};
use glam::Mat4;
use ragdoll_core::{RagdollDesc, RagdollId, RagdollSet, Result, Rig, STEP, Seed, Settings, State};
use ragdoll_world::World;
use std::ops::Range;

/// The default settings with settling off, as timed runs have them.
pub fn never_settling() -> Settings {
    let mut settings = Settings::default();
    settings.settle = false;
    settings
}

/// A scene's level and its seeded figures.
pub struct Run {
    /// The figures.
    pub ragdolls: RagdollSet,
    /// The level.
    pub world: World,
    /// How the figures see the level.
    pub host: Host,
    /// One for each of the scene's launches.
    pub bodies: Vec<RagdollId>,
    /// The others.
    pub unread: Vec<RagdollId>,
    matrices: Vec<Mat4>,
    /// Where each body's matrices are.
    ranges: Vec<Range<usize>>,
}

impl Run {
    /// Builds and seeds `scene`.
    pub fn new(scene: &Scene, settings: &Settings) -> Result<Self> {
        Self::cast(scene, &[Rig::new(&scene.desc)?], settings)
    }

    /// `scene` with other figures, which take its launches in turn.
    pub fn cast(scene: &Scene, rigs: &[Rig], settings: &Settings) -> Result<Self> {
        let mut run = Self::empty(&scene.level, settings)?;
        for (launch, rig) in scene.launches.iter().zip(rigs.iter().cycle()) {
            run.add(rig, launch, launch.place(Seed::default()))?;
        }
        Ok(run)
    }

    /// `scene` with other figures, which take its launches in turn and stand on them.
    pub fn mixed(scene: &Scene, rigs: &[Rig], settings: &Settings) -> Result<Self> {
        let mut run = Self::empty(&scene.level, settings)?;
        for (launch, rig) in scene.launches.iter().zip(rigs.iter().cycle()) {
            let seed = launch.place(Seed::default());
            run.add(rig, launch, seed.standing_at(launch.position, launch.rotation))?;
        }
        Ok(run)
    }

    /// A level with no figures yet.
    pub fn empty(level: &Level, settings: &Settings) -> Result<Self> {
        Ok(Self {
            ragdolls: RagdollSet::new(settings)?,
            world: level.world()?,
            host: Host::Shapes,
            bodies: vec![],
            unread: vec![],
            matrices: vec![],
            ranges: vec![],
        })
    }

    fn add(&mut self, rig: &Rig, launch: &Launch, seed: Seed<'_>) -> Result<()> {
        let body = self.ragdolls.create(rig)?;
        let mut options = self.ragdolls.options(body)?;
        options.pile = launch.pile;
        self.ragdolls.set_options(body, &options)?;
        self.ragdolls.seed(body, &seed)?;
        if let Some((part, velocity)) = launch.kick {
            self.ragdolls.apply_impulse(
                body,
                part,
                velocity * rig.desc().parts[part].mass,
                None,
            )?;
        }
        let first = self.matrices.len();
        self.matrices.resize(first + rig.part_count(), Mat4::IDENTITY);
        self.ranges.push(first..self.matrices.len());
        self.bodies.push(body);
        Ok(())
    }

    /// Adds built-in humanoids that are not among its `bodies`, and so are never read.
    pub fn add_unread(&mut self, launches: &[Launch]) -> Result<()> {
        let rig = Rig::new(&RagdollDesc::humanoid())?;
        launches.iter().try_for_each(|launch| {
            let body = self.ragdolls.create(&rig)?;
            self.unread.push(body);
            self.ragdolls.seed(body, &launch.place(Seed::default()))
        })
    }

    /// Seeds its bodies again, with no kicks.
    pub fn relaunch(&mut self, launches: &[Launch]) -> Result<()> {
        (self.bodies.iter().zip(launches)).try_for_each(|(&body, launch)| {
            self.ragdolls.seed(body, &launch.place(Seed::default()))
        })
    }

    /// Lets bodies settle from now on, or not. Those that have settled stay so.
    pub fn allow_settling(&mut self, settle: bool) -> Result<()> {
        let mut settings = *self.ragdolls.settings();
        settings.settle = settle;
        self.ragdolls.set_settings(&settings)
    }

    /// Moves time on by `dt` seconds. Returns the inner steps taken.
    pub fn call(&mut self, dt: f64) -> Result<u32> {
        if self.host == Host::Shapes {
            return self.ragdolls.step(dt, &self.world);
        }
        let tells_motion = self.host == Host::RaysAndMotion;
        self.ragdolls.step(dt, &Rays { world: &self.world, tells_motion })
    }
}

impl Engine for Run {
    fn step(&mut self) {
        self.call(STEP).expect("the step is valid");
        for (&body, range) in self.bodies.iter().zip(&self.ranges) {
            let matrices = &mut self.matrices[range.clone()];
            self.ragdolls.read_matrices(body, matrices).expect("the body is alive");
        }
    }

    fn matrices(&self) -> &[Mat4] {
        &self.matrices
    }

    fn is_settled(&self, figure: usize) -> bool {
        self.ragdolls.state(self.bodies[figure]) == Ok(State::Settled)
    }

    fn forced(&self) -> u32 {
        self.ragdolls.stats().forced
    }

    fn length_error(&self, figure: usize) -> Option<f64> {
        self.ragdolls.length_error(self.bodies[figure]).ok().map(f64::from)
    }
}
