//! The scenery as time passes: it moves along its paths, and is removed.

use crate::scene::Scenery;
use crate::stage::Stage;
use anyhow::{Context, Result};
use ragdoll_core::ObjectId;
use ragdoll_world::{Placement, World};
use std::borrow::Cow;

pub struct Level<'a> {
    /// Borrowed from the stage until the first change.
    pub world: Cow<'a, World>,
    /// The scenery that may still move or be removed, with its current pose.
    changing: Vec<(ObjectId, &'a Scenery, Placement)>,
}

impl<'a> Level<'a> {
    /// The level at `time`, with no velocities.
    pub fn new(stage: &'a Stage, time: f64) -> Result<Self> {
        let changing = stage.changing().map(|prop| (prop.id, prop.scenery, prop.scenery.pose(0.0)));
        let mut level = Self { world: Cow::Borrowed(&stage.world), changing: changing.collect() };
        level.jump(time)?;
        Ok(level)
    }

    /// Moves the scenery through one tick. No key or removal may lie between the two times.
    pub fn advance(&mut self, from: f64, to: f64) -> Result<()> {
        self.jump(from)?;
        for (id, scenery, pose) in self.changing.iter_mut().filter(|entry| entry.1.moves) {
            *pose = scenery.arriving(to);
            let moved = self.world.to_mut().move_to(*id, *pose, to - from);
            moved.with_context(|| scenery.place.clone())?;
        }
        Ok(())
    }

    /// Applies the removals up to `time`, and teleports scenery whose pose differs from the one at
    /// that time.
    pub fn jump(&mut self, time: f64) -> Result<()> {
        for (id, ..) in self.changing.extract_if(.., |entry| entry.1.is_gone(time)) {
            self.world.to_mut().remove(id)?;
        }
        for (id, scenery, pose) in &mut self.changing {
            if std::mem::replace(pose, scenery.pose(time)) != *pose {
                self.world.to_mut().place(*id, *pose).with_context(|| scenery.place.clone())?;
            }
        }
        Ok(())
    }
}
