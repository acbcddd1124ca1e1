//! A scene built in this library.

use crate::host::Rays;
use crate::{Engine, Host, Scene};
use glam::Mat4;
use ragdoll_core::{Ragdoll, Ragdolls, Result, Rig, STEP, Seed, Settings, State};
use ragdoll_world::World;

/// The default settings with settling off, as timed runs have them.
pub fn never_settling() -> Settings {
    let mut settings = Settings::default();
    settings.settle = false;
    settings
}

/// A scene's level and its seeded figures.
pub struct Run {
    /// The figures.
    pub ragdolls: Ragdolls,
    /// The level.
    pub world: World,
    /// How the figures see the level.
    pub host: Host,
    /// One for each of the scene's launches.
    pub bodies: Vec<Ragdoll>,
    matrices: Vec<Mat4>,
    parts: usize,
}

impl Run {
    /// Builds and seeds `scene`.
    pub fn new(scene: &Scene, settings: &Settings) -> Result<Self> {
        let rig = Rig::new(&scene.desc)?;
        let mut ragdolls = Ragdolls::new(settings)?;
        let mut bodies = vec![];
        for launch in &scene.launches {
            let body = ragdolls.create(&rig)?;
            let mut options = ragdolls.options(body)?;
            options.pile = launch.pile;
            ragdolls.set_options(body, &options)?;
            ragdolls.seed(body, &launch.place(Seed::default()))?;
            if let Some((part, velocity)) = launch.kick {
                ragdolls.apply_impulse(body, part, velocity * scene.desc.parts[part].mass, None)?;
            }
            bodies.push(body);
        }
        let parts = rig.part_count();
        let matrices = vec![Mat4::IDENTITY; bodies.len() * parts];
        Ok(Self {
            ragdolls,
            world: scene.level.world()?,
            host: Host::Shapes,
            bodies,
            matrices,
            parts,
        })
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
        for (&body, matrices) in self.bodies.iter().zip(self.matrices.chunks_mut(self.parts)) {
            self.ragdolls.read_matrices(body, matrices).expect("the body is alive");
        }
    }

    fn matrices(&self) -> &[Mat4] {
        &self.matrices
    }

    fn is_settled(&self, figure: usize) -> bool {
        self.ragdolls.state(self.bodies[figure]) == Ok(State::Settled)
    }

    fn length_error(&self, figure: usize) -> Option<f64> {
        self.ragdolls.length_error(self.bodies[figure]).ok().map(f64::from)
    }
}
