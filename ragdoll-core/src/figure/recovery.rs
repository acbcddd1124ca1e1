//! What a figure remembers while it is inside scenery or other figures, or being crushed.

use crate::collide::IgnoredCollider;
use crate::handle::ObjectId;
use crate::save::plain;
use glam::Vec3;

#[derive(Clone, Copy, Default)]
pub(crate) struct Recovery {
    /// Whether any part may be on the wrong side of a surface.
    pub tangled: bool,
    /// While the figure may be tangled, the last valid position of its root's centre, relative to
    /// the origin.
    pub fair_root: Option<Vec3>,
    /// The object that crushed the figure, and now passes through it.
    pub ignored: IgnoredCollider,
    /// Whether the last slice was discarded. The crushing object then stays ignored, so that the
    /// redone slice is different.
    pub redoing: bool,
    /// The objects that appeared inside the figure, and still overlap it.
    pub newcomers: Newcomers,
    /// The newcomers that pass through the figure.
    pub passing: Newcomers,
    /// Whether the figure was left out of an overcrowded pile, which it passes through until clear.
    pub crowded_out: bool,
}

plain!(Recovery { tangled, fair_root, ignored, redoing, newcomers, passing, crowded_out });

/// A small set of objects. Additions beyond its capacity are dropped.
#[derive(Clone, Copy, Default)]
pub(crate) struct Newcomers {
    objects: [ObjectId; MOST_NEWCOMERS],
    count: usize,
}
plain!(Newcomers { objects, count in 0..=MOST_NEWCOMERS });

const MOST_NEWCOMERS: usize = 8;

impl Newcomers {
    pub fn all(&self) -> &[ObjectId] {
        &self.objects[..self.count]
    }

    pub fn add(&mut self, object: ObjectId) {
        if self.count < MOST_NEWCOMERS && !self.all().contains(&object) {
            self.objects[self.count] = object;
            self.count += 1;
        }
    }
}
