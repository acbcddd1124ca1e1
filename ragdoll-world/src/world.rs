//! A level: geometries, each with a pose and a surface.

use crate::digest::Digest;
use crate::index::Index;
use crate::limits::{MAX_FRICTION, MAX_OBJECTS};
use crate::pose::Frame;
use crate::query::{Convex, Region, Sweep, hand_over};
use crate::{Geometry, Pose};
use glam::DVec3;
use ragdoll_core::{Cast, Error, ErrorKind, Hit, Nearby, Result, Scenery, Surface, ensure};

/// Names an object in the [`World`] that returned it, until it is removed. The default is null.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ObjectId {
    slot: u32,
    generation: u32,
}

impl ObjectId {
    /// The handle as one number. Zero is null.
    pub fn to_bits(self) -> u64 {
        u64::from(self.generation) << 32 | u64::from(self.slot)
    }

    /// The handle that [`to_bits`](Self::to_bits) gave this number for.
    pub fn from_bits(bits: u64) -> Self {
        Self { slot: bits as u32, generation: (bits >> 32) as u32 }
    }
}

#[derive(Clone, Debug)]
struct Object {
    geometry: Geometry,
    frame: Frame,
    surface: Surface,
}

#[derive(Clone, Debug, Default)]
struct Slot {
    generation: u32,
    object: Option<Object>,
}

/// [`Scenery`] made of [`Geometry`]. Queries allocate nothing, and may run on many threads at once.
#[derive(Clone, Debug, Default)]
pub struct World {
    slots: Vec<Slot>,
    free: Vec<u32>,
    index: Index,
    /// Of every change so far, so that two worlds agree on it only if they were built alike.
    history: Digest,
}

impl World {
    /// Places a geometry. One geometry can stand in many places and worlds, and is not copied.
    pub fn add(&mut self, geometry: &Geometry, pose: Pose, surface: Surface) -> Result<ObjectId> {
        let frame = Frame::new(pose, format_args!("pose"))?;
        check_surface(&surface)?;
        ensure!(
            !self.free.is_empty() || self.slots.len() < MAX_OBJECTS,
            TooLarge,
            "the world already has the most objects allowed, {MAX_OBJECTS}; merge some into a mesh"
        );
        let slot = self.free.pop().unwrap_or_else(|| {
            self.slots.push(Slot::default());
            self.slots.len() as u32 - 1
        });
        let entry = &mut self.slots[slot as usize];
        entry.generation += 1;
        entry.object = Some(Object { geometry: geometry.clone(), frame, surface });
        let id = ObjectId { slot, generation: entry.generation };
        self.record(slot);
        Ok(id)
    }

    /// Takes an object out. Its handle is stale from then on.
    pub fn remove(&mut self, id: ObjectId) -> Result<()> {
        self.object_mut(id)?;
        self.slots[id.slot as usize].object = None;
        if id.generation < u32::MAX {
            self.free.push(id.slot);
        }
        self.record(id.slot);
        Ok(())
    }

    /// Puts an object somewhere else at once, with no speed.
    pub fn set_pose(&mut self, id: ObjectId, pose: Pose) -> Result<()> {
        let frame = Frame::new(pose, format_args!("pose"))?;
        let old = std::mem::replace(&mut self.object_mut(id)?.frame, frame);
        if (old.origin, old.rotation) != (frame.origin, frame.rotation) {
            self.record(id.slot);
        }
        Ok(())
    }

    /// Changes an object's friction, bounce, groups or user id.
    pub fn set_surface(&mut self, id: ObjectId, surface: Surface) -> Result<()> {
        check_surface(&surface)?;
        if std::mem::replace(&mut self.object_mut(id)?.surface, surface) != surface {
            self.record(id.slot);
        }
        Ok(())
    }

    fn object_mut(&mut self, id: ObjectId) -> Result<&mut Object> {
        let slot = self.slots.get_mut(id.slot as usize);
        let slot = slot.filter(|slot| slot.generation == id.generation);
        slot.and_then(|slot| slot.object.as_mut()).ok_or_else(|| {
            let message = "the object's handle is null, or it has been removed from the world";
            Error::new(ErrorKind::StaleHandle, message)
        })
    }

    /// Brings the index and the revision up to date with a slot.
    fn record(&mut self, slot: u32) {
        self.history = self.history.word(slot.into());
        let Some(Object { geometry, frame, surface }) = &self.slots[slot as usize].object else {
            return self.index.remove(slot);
        };
        self.index.place(slot, geometry.bounds().map(|bounds| frame.bounds(bounds)));
        self.history = frame
            .digest(self.history)
            .words([geometry.digest().0, surface.groups.into(), surface.user_id])
            .floats([surface.friction, surface.restitution]);
    }

    fn object_in(&self, slot: u32, groups: u32) -> Option<&Object> {
        self.slots[slot as usize].object.as_ref().filter(|found| found.surface.groups & groups != 0)
    }

    fn sweep(&self, cast: &Cast, is_probe: bool) -> Option<Hit> {
        Sweep::run(cast, is_probe, |sweep, region| {
            self.index.visit(&Region { centre: cast.origin, ..*region }, &mut |slot| {
                if let Some(Object { geometry, frame, surface }) = self.object_in(slot, cast.groups)
                {
                    geometry.visit(&frame.seen_from(cast.origin), region, &mut |convex| {
                        sweep.offer(convex, surface, slot)
                    });
                }
            });
        })
    }
}

impl Scenery for World {
    /// A cast that is not finite, or has no direction, meets nothing.
    fn cast(&self, cast: &Cast) -> Option<Hit> {
        self.sweep(cast, false)
    }

    fn ground(&self, probe: &Cast) -> Option<Hit> {
        self.sweep(probe, true)
    }

    fn gather(&self, nearby: &mut Nearby<'_>) -> bool {
        let (centre, half) = (nearby.centre(), nearby.half_size().as_dvec3());
        if !(centre.is_finite() && half.is_finite()) {
            return true;
        }
        let region = Region { centre: DVec3::ZERO, half, path: None };
        self.index.visit_in_order(&Region { centre, ..region }, |slot| {
            if let Some(Object { geometry, frame, surface }) = self.object_in(slot, nearby.groups())
            {
                geometry.visit(&frame.seen_from(centre), &region, &mut {
                    #[inline(always)]
                    |convex: &Convex| {
                        hand_over(convex, half, &mut |piece| nearby.add(surface, [piece]));
                    }
                });
            }
        });
        true
    }

    fn revision(&self) -> Option<u64> {
        Some(self.history.0)
    }
}

fn check_surface(&Surface { friction, restitution, .. }: &Surface) -> Result<()> {
    ensure!(
        (0.0..=MAX_FRICTION).contains(&friction),
        "surface: `friction` is {friction}; it must be from 0 to {MAX_FRICTION}"
    );
    ensure!(
        (0.0..=1.0).contains(&restitution),
        "surface: `restitution` is {restitution}; it must be from 0 to 1"
    );
    Ok(())
}
