//! A contact's force at the end of a slice, kept to warm start the next slice.

use super::contact::ContactPoint;
use crate::rig::Model;
use crate::save::plain;
use glam::Vec3;

/// The cosine of the most that a contact's normal may turn between slices and still be matched.
const ALIKE: f32 = 0.98;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Load {
    world_capsule: u32,
    t: f32,
    pub normal: Vec3,
    /// In newtons.
    pub force: f32,
    pub friction: f32,
}

plain!(Load { world_capsule, t, normal, force, friction });

impl Load {
    pub fn new(found: &ContactPoint, force: f32) -> Self {
        let ContactPoint { world_capsule, t, .. } = *found;
        Self {
            world_capsule,
            t,
            normal: found.contact().normal.into(),
            force,
            friction: found.contact().friction,
        }
    }

    /// The contact's part, its ball's centre in that part's frame, and the ball's radius.
    pub fn ball(&self, model: &Model) -> Option<(usize, Vec3, f32)> {
        let &(part, capsule) = model.world_capsules.get(self.world_capsule as usize)?;
        Some((part, (capsule.from + capsule.along * self.t).into(), capsule.radius))
    }

    /// Warm starts the contacts in `found`: adds each of the `loads` to the contact that matches
    /// it.
    pub fn hand_on(loads: &[Self], found: &mut [ContactPoint]) {
        let is_between = |t: f32| (t > 0.0) & (t < 1.0);
        let mut next = 0;
        for load in loads {
            let is_same = |found: &ContactPoint| {
                found.world_capsule == load.world_capsule
                    && (found.t == load.t || (is_between(found.t) && is_between(load.t)))
                    && load.normal.dot(found.contact().normal.into()) > ALIKE
            };
            // The two lists are mostly in the same order, so the search resumes after the last
            // match.
            if let Some(place) = (next..found.len()).chain(0..next).find(|&it| is_same(&found[it]))
            {
                found[place].add_push(load.force);
                next = place + 1;
            }
        }
    }
}
