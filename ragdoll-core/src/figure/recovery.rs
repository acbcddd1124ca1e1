//! What a figure remembers while it is inside scenery or other figures, or being crushed.

use crate::collide::IgnoredCollider;
use crate::handle::ObjectId;
use crate::save::plain;
use glam::Vec3;

#[derive(Clone, Copy, Default)]
pub(crate) struct Recovery {
    /// Whether some of it may be on the wrong side of a surface.
    pub tangled: bool,
    /// While that is in doubt, where its root's centre last was on the right side, relative to the origin.
    pub fair_root: Option<Vec3>,
    /// The object that crushed it, and passes through it.
    pub ignored: IgnoredCollider,
    /// Whether its last slice was thrown away. That object is then still ignored, so that the next
    /// slice is different.
    pub redoing: bool,
    /// The objects that appeared in it, and are not out of it yet.
    pub newcomers: Newcomers,
    /// Those of them that pass through it.
    pub passing: Newcomers,
    /// Whether it was put where a pile had no room for it, and passes through that until it is clear of it.
    pub crowded_out: bool,
}

plain!(Recovery { tangled, fair_root, ignored, redoing, newcomers, passing, crowded_out });

/// A few objects. Any more are left out.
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
