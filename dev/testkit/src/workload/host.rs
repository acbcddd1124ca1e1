//! How much a game tells the library about its level.

use ragdoll_core::{Cast, Hit, Motion, ObjectId, Scenery};
use ragdoll_world::World;

/// The questions about its level that a game answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Host {
    /// All of them.
    #[default]
    Shapes,
    /// A ground probe and a ray cast.
    Rays,
    /// Those two, and how the objects that they meet are moving.
    RaysAndMotion,
}

/// A world that can be felt only with rays.
pub struct Rays<'a> {
    /// What they are cast in.
    pub world: &'a World,
    /// Whether it tells how the objects that they meet are moving.
    pub tells_motion: bool,
}

impl Rays<'_> {
    fn answer(&self, cast: &Cast, ask: fn(&World, &Cast) -> Option<Hit>) -> Option<Hit> {
        let mut ray = *cast;
        ray.radius = 0.0;
        let mut hit = ask(self.world, &ray)?;
        if !self.tells_motion {
            hit.surface.object = ObjectId::NONE;
        }
        Some(hit)
    }
}

impl Scenery for Rays<'_> {
    fn cast(&self, cast: &Cast) -> Option<Hit> {
        self.answer(cast, World::cast)
    }

    fn ground(&self, probe: &Cast) -> Option<Hit> {
        self.answer(probe, World::ground)
    }

    fn motion(&self, object: ObjectId) -> Option<Motion> {
        self.world.motion(object).filter(|_| self.tells_motion)
    }
}
