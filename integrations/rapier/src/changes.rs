//! Finds the colliders that changed in a tick. Rapier keeps no log of changes, so each collider is
//! compared with its last recorded state.

use crate::object::owner;
use ragdoll_core::{Bounds, Change, ObjectId, STEP};
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::*;

/// How many colliders are polled in each tick, round robin, besides those of awake bodies.
const PATROL: usize = 512;
/// A still collider whose bounds moved less than this, in metres, is not reported as changed.
const SETTLING: f32 = 0.001;

#[derive(Clone, Copy, Debug)]
struct Seen {
    handle: ColliderHandle,
    object: ObjectId,
    pose: Pose,
    bounds: Aabb,
    /// The shape's address, the collision groups, and whether the collider is enabled and solid.
    kind: (usize, InteractionGroups, bool),
    is_moving: bool,
    tick: u64,
}

#[derive(Debug, Default)]
pub(crate) struct Changes {
    /// Each collider's last recorded state, by the index of its handle.
    seen: Vec<Option<Seen>>,
    count: usize,
    next: usize,
    tick: u64,
    /// The colliders that were moving in this tick, and in the one before.
    movers: Vec<ColliderHandle>,
    old_movers: Vec<ColliderHandle>,
    /// What has changed since the revision `since`.
    pub list: Vec<Change>,
    pub since: u64,
    pub revision: u64,
    /// The speed of the fastest point of any collider, in m/s.
    pub top_speed: f32,
}

impl Changes {
    pub fn find(&mut self, world: &PhysicsWorld) {
        self.list.clear();
        (self.since, self.top_speed, self.tick) = (self.revision, 0.0, self.tick + 1);
        std::mem::swap(&mut self.movers, &mut self.old_movers);
        for (_, body) in world.active_bodies() {
            body.colliders()
                .iter()
                .for_each(|handle| self.record(world, handle.into_raw_parts().0));
        }
        while let Some(handle) = self.old_movers.pop() {
            self.record(world, handle.into_raw_parts().0);
        }
        for _ in 0..PATROL.min(self.seen.len()) {
            self.next = (self.next + 1) % self.seen.len();
            self.record(world, self.next as u32);
        }
        if self.count != world.colliders.len() {
            (0..self.seen.len()).for_each(|index| self.record(world, index as u32));
            world
                .colliders
                .iter()
                .for_each(|(handle, _)| self.record(world, handle.into_raw_parts().0));
        }
    }

    /// Records the state of the collider at `index`, and reports any change from the last record.
    fn record(&mut self, world: &PhysicsWorld, index: u32) {
        if self.seen.len() <= index as usize {
            self.seen.resize(index as usize + 1, None);
        }
        let was = self.seen[index as usize];
        if was.is_some_and(|it| it.tick == self.tick) {
            return;
        }
        let Some((collider, handle)) = world.colliders.get_unknown_gen(index) else {
            self.count -= usize::from(self.seen[index as usize].take().is_some());
            return was.into_iter().for_each(|it| self.report(it.object, it.bounds));
        };
        let body = collider
            .parent()
            .and_then(|it| world.bodies.get(it))
            .filter(|it| it.is_moving() && !it.is_fixed());
        let shape = std::ptr::from_ref(collider.shape()).addr();
        let kind =
            (shape, collider.collision_groups(), collider.is_enabled() && !collider.is_sensor());
        let same = was.filter(|it| it.handle == handle && it.kind == kind);
        let pose = *collider.position();
        if body.is_none() && same.is_some_and(|it| it.pose == pose && !it.is_moving) {
            return;
        }
        let (object, bounds) = (owner(collider), collider.compute_aabb());
        self.count += usize::from(was.is_none());
        let is_near = |it: &Seen| {
            let (mins, maxs) = (it.bounds.mins - bounds.mins, it.bounds.maxs - bounds.maxs);
            mins.abs().max(maxs.abs()).max_element() < SETTLING
        };
        // Its old bounds are kept, so that small moves add up.
        let unmoved = same.filter(|it| body.is_none() && is_near(it));
        self.seen[index as usize] = Some(Seen {
            handle,
            object,
            pose,
            bounds: unmoved.map_or(bounds, |it| it.bounds),
            kind,
            is_moving: body.is_some(),
            tick: self.tick,
        });
        self.revision += 1;
        if !(kind.2 || same.is_none()) || unmoved.is_some() {
            return;
        }
        let mut now = bounds;
        if let Some(body) = body {
            let speed = bounds
                .vertices()
                .map(|corner| body.velocity_at_point(corner).length())
                .into_iter()
                .fold(0.0, f32::max);
            now = bounds.loosened(speed * world.integration_parameters.dt.max(STEP as f32));
            self.top_speed = self.top_speed.max(speed);
            self.movers.push(handle);
        }
        match same.or(was) {
            Some(was) if was.object == object && was.bounds.intersects(&now) => {
                now.merge(&was.bounds)
            }
            Some(was) => self.report(was.object, was.bounds),
            None => {}
        }
        self.report(object, now);
    }

    fn report(&mut self, object: ObjectId, bounds: Aabb) {
        self.list
            .push(Change::new(object, Bounds { min: bounds.mins.into(), max: bounds.maxs.into() }));
        self.revision += 1;
    }
}
