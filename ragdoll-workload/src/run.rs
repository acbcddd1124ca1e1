//! A scene built in this library.

use crate::{Engine, Scene};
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
            ragdolls.seed(body, &launch.place(Seed::default()))?;
            if let Some((part, velocity)) = launch.kick {
                ragdolls.apply_impulse(body, part, velocity * scene.desc.parts[part].mass, None)?;
            }
            bodies.push(body);
        }
        let parts = rig.part_count();
        let matrices = vec![Mat4::IDENTITY; bodies.len() * parts];
        Ok(Self { ragdolls, world: scene.level.world()?, bodies, matrices, parts })
    }
}

impl Engine for Run {
    fn step(&mut self) {
        self.ragdolls.step(STEP, &self.world).expect("the step is valid");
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
