//! A world as scenery.

use super::World;
use crate::object::Object;
use crate::query::{Convex, Region, Sweep};
use ragdoll_core::{
    Cast, Change, Hit, Mass, Motion, Nearby, ObjectId, Props, STEP, Scenery, Space,
};

impl Scenery for World {
    /// A cast that is not finite, or has no direction, hits nothing.
    fn cast(&self, cast: &Cast) -> Option<Hit> {
        self.ask(|world| world.cast(cast))
    }

    fn ground(&self, probe: &Cast) -> Option<Hit> {
        self.ask(|world| world.ground(probe))
    }

    fn gather(&self, nearby: &mut Nearby<'_>) -> bool {
        self.ask(|world| world.gather(nearby))
    }

    fn motion(&self, object: ObjectId) -> Option<Motion> {
        self.ask(|world| world.motion(object))
    }

    fn props(&self) -> Option<&dyn Props> {
        (self.props > 0).then_some(self)
    }

    fn objects(&self, visit: &mut dyn FnMut(ObjectId, u64)) {
        Native(self).objects(visit);
    }

    /// Visits each object once, or at both ends of a teleport. Returns false for a revision of
    /// another world, or one so old that every moving object could have moved 32 times since.
    fn changes(&self, since: Option<u64>, visit: &mut dyn FnMut(&Change)) -> bool {
        self.ask(|world| world.changes(since, visit))
    }

    fn space(&self) -> Option<Space> {
        Some(Space::default())
    }

    fn revision(&self) -> Option<u64> {
        Native(self).revision()
    }
}

impl Props for World {
    fn mass(&self, object: ObjectId) -> Option<Mass> {
        self.ask(|world| world.props()?.mass(object))
    }
}

impl World {
    #[inline]
    fn ask<T>(&self, question: impl FnOnce(&dyn Scenery) -> T) -> T {
        if self.space == Space::default() {
            question(&Native(self))
        } else {
            question(&self.space.scenery(&Native(self)))
        }
    }

    fn object_in(&self, slot: u32, groups: u32) -> Option<&Object> {
        self.slots[slot as usize].object.as_ref().filter(|found| found.surface.groups & groups != 0)
    }

    fn sweep(&self, cast: &Cast, is_probe: bool) -> Option<Hit> {
        Sweep::run(cast, is_probe, self.metre(), |sweep, region| {
            self.index.visit(&Region { centre: cast.origin, ..*region }, &mut |slot| {
                if let Some(Object { geometry, frame, surface, .. }) =
                    self.object_in(slot, cast.groups)
                {
                    geometry.visit(
                        &frame.seen_from(cast.origin),
                        region,
                        &mut |convex: &Convex| sweep.offer(convex, surface, slot),
                    );
                }
            });
        })
    }
}

/// A view of a world whose queries use the world's own convention.
struct Native<'a>(&'a World);

impl Props for Native<'_> {
    fn mass(&self, object: ObjectId) -> Option<Mass> {
        self.0.find(object)?.mass
    }
}

impl Scenery for Native<'_> {
    fn props(&self) -> Option<&dyn Props> {
        Some(self)
    }

    fn cast(&self, cast: &Cast) -> Option<Hit> {
        self.0.sweep(cast, false)
    }

    fn ground(&self, probe: &Cast) -> Option<Hit> {
        self.0.sweep(probe, true)
    }

    fn gather(&self, nearby: &mut Nearby<'_>) -> bool {
        let (centre, half) = (nearby.centre(), nearby.half_size().as_dvec3());
        let [early, late] = nearby.times().map(|time| f64::from(time.abs()));
        if !(centre.is_finite() && half.is_finite() && (early + late).is_finite()) {
            return true;
        }
        let unindexed = early.max(late) - STEP;
        let half = if unindexed > 0.0 { half + self.0.speeds.ceiling() * unindexed } else { half };
        let region = Region { centre, half, path: None };
        // A moved object's box in the index depends on its history, so test its exact bounds.
        let is_near = |object: &&Object| {
            !object.has_moved || object.swept(STEP).is_none_or(|it| region.entry(it).is_some())
        };
        self.0.index.visit_in_order(&region, |slot| {
            if let Some(object) = self.0.object_in(slot, nearby.groups()).filter(is_near) {
                object.gather(nearby, self.0.metre());
            }
        });
        true
    }

    fn motion(&self, object: ObjectId) -> Option<Motion> {
        let Object { frame, pace, .. } = self.0.find(object)?;
        Some(Motion::new(frame.origin, frame.rotation.as_quat(), pace.velocity, pace.spin))
    }

    fn objects(&self, visit: &mut dyn FnMut(ObjectId, u64)) {
        let objects = self.0.slots.iter().filter_map(|slot| slot.object.as_ref());
        objects.for_each(|Object { surface, .. }| visit(surface.object, surface.user_id));
    }

    fn changes(&self, since: Option<u64>, visit: &mut dyn FnMut(&Change)) -> bool {
        since.is_some_and(|since| since == self.0.history.0 || self.0.log.visit_since(since, visit))
    }

    fn revision(&self) -> Option<u64> {
        Some(self.0.history.0)
    }
}
