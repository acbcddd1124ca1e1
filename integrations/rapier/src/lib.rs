//! Makes a Rapier world the scenery of ragdolls, and lets them push its dynamic bodies. Nothing is
//! copied.
//!
//! ```
//! # use ragdoll_core::RagdollSet;
//! # use rapier3d::prelude::PhysicsWorld;
//! # let (mut world, mut ragdolls) = (PhysicsWorld::new(), RagdollSet::default());
//! let mut adapter = ragdoll_rapier::Adapter::default();
//!
//! // On each tick:
//! adapter.step(&mut world, &mut ragdolls, |world| world.step())?;
//! # Ok::<(), ragdoll_core::Error>(())
//! ```

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod changes;
mod mass;
mod object;
mod pieces;
mod pushes;
mod scenery;

use changes::Changes;
pub use object::object_of;
use pushes::Pushes;
use ragdoll_core::{RagdollSet, Result, Scenery, Surface};
use rapier3d::prelude::{Collider, InteractionGroups, PhysicsWorld};
use scenery::View;

/// Connects one Rapier world to one set of ragdolls. Both must use metres.
#[derive(Debug)]
pub struct Adapter {
    /// The ragdolls' collision groups; all by default. Sensors are always ignored.
    pub groups: InteractionGroups,
    /// Edits a collider's surface. The surface passed in has the collider's friction and
    /// restitution, and the low 64 bits of its `user_data` as the user id.
    pub surface: fn(&Collider, Surface) -> Surface,
    changes: Changes,
    pushes: Pushes,
}

impl Default for Adapter {
    fn default() -> Self {
        let (groups, changes, pushes) = Default::default();
        Self { groups, surface: |_, surface| surface, changes, pushes }
    }
}

impl Adapter {
    /// Runs one tick: applies the ragdolls' last pushes to the `world`, calls `step_world`, which
    /// must step Rapier once, and steps the `ragdolls` by the same time. Returns the result of
    /// [`RagdollSet::step`].
    pub fn step(
        &mut self,
        world: &mut PhysicsWorld,
        ragdolls: &mut RagdollSet,
        step_world: impl FnOnce(&mut PhysicsWorld),
    ) -> Result<u32> {
        self.step_world(world, ragdolls, step_world);
        ragdolls.step(world.integration_parameters.dt.into(), &self.scenery(world))
    }

    /// Like [`Adapter::step`], but leaves the game to step the `ragdolls` afterwards, such as on
    /// its own threads.
    pub fn step_world(
        &mut self,
        world: &mut PhysicsWorld,
        ragdolls: &RagdollSet,
        step_world: impl FnOnce(&mut PhysicsWorld),
    ) {
        self.pushes.apply(world, ragdolls.pushes());
        step_world(world);
        self.pushes.lift(world);
        self.changes.find(world);
    }

    /// The `world` as of the last tick, for any call that takes scenery.
    pub fn scenery<'a>(&'a self, world: &'a PhysicsWorld) -> impl Scenery + Sync + 'a {
        View { world, groups: self.groups, surface: self.surface, changes: &self.changes }
    }
}
