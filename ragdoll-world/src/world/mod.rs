//! A level: geometries, each with a pose and a surface.

mod saving;

use crate::digest::Digest;
use crate::index::Index;
use crate::limits::{MAX_FRICTION, MAX_OBJECTS};
use crate::log::{Log, union};
use crate::object::Object;
use crate::pace::{Pace, Speeds};
use crate::pose::Frame;
use crate::query::{Region, Sweep};
use crate::{Geometry, Pose};
use glam::DVec3;
use ragdoll_core::limits::MAX_COORDINATE;
use ragdoll_core::{Cast, Change, Hit, Motion, Nearby, STEP, Scenery, Surface};
use ragdoll_core::{Error, ErrorKind, Result, ensure};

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
    /// Holds each object from one step ago until one step from now.
    index: Index,
    speeds: Speeds,
    log: Log,
    /// How many of the objects have ever moved.
    movers: usize,
    /// Of every change so far, so that two worlds agree on it only if they were built alike.
    history: Digest,
    spare: saving::Spare,
}

impl World {
    /// Places a geometry. One geometry can stand in many places and worlds, and is not copied.
    /// The surface's `object` is replaced by the bits of the handle.
    pub fn add(
        &mut self,
        geometry: &Geometry,
        pose: Pose,
        mut surface: Surface,
    ) -> Result<ObjectId> {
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
        let id = ObjectId { slot, generation: entry.generation };
        surface.object = id.to_bits();
        entry.object = Some(Object::new(geometry.clone(), frame, surface));
        self.log.make_room(self.slots.len(), self.movers);
        self.alter(id, 0.0, |_| ())?;
        Ok(id)
    }

    /// Takes an object out. Its handle is stale from then on.
    pub fn remove(&mut self, id: ObjectId) -> Result<()> {
        self.movers -= usize::from(self.object(id)?.has_moved);
        self.alter(id, 0.0, |object| object.pace = Pace::default())?;
        self.slots[id.slot as usize].object = None;
        self.index.remove(id.slot);
        self.history = self.history.word(id.to_bits());
        if id.generation < u32::MAX {
            self.free.push(id.slot);
        }
        Ok(())
    }

    /// Puts an object somewhere else at once, with no speed.
    pub fn set_pose(&mut self, id: ObjectId, pose: Pose) -> Result<()> {
        self.place(id, Frame::new(pose, format_args!("pose"))?, Pace::default(), 0.0)
    }

    /// Says that an object went to `pose` over this tick of `dt` seconds. It keeps that velocity and
    /// spin until its next `move_to` or `set_pose`, so call it on every tick, also when it stands.
    ///
    /// With a `dt` of zero the pose must be the same, and nothing changes.
    pub fn move_to(&mut self, id: ObjectId, pose: Pose, dt: f64) -> Result<()> {
        let frame = Frame::new(pose, format_args!("pose"))?;
        ensure!(dt.is_finite() && dt >= 0.0, "`dt` is {dt}; it must be finite and not negative");
        let pace = Pace::between(&self.object(id)?.frame, &frame, dt)?;
        if dt == 0.0 { Ok(()) } else { self.place(id, frame, pace, dt) }
    }

    /// Changes an object's friction, bounce, groups or user id, or whether it reports pushes.
    pub fn set_surface(&mut self, id: ObjectId, mut surface: Surface) -> Result<()> {
        check_surface(&surface)?;
        surface.object = id.to_bits();
        if self.object(id)?.surface == surface {
            return Ok(());
        }
        self.alter(id, 0.0, |object| object.surface = surface)
    }

    /// Subtracts `by`, in metres, from every position. Objects keep their velocities, and none counts
    /// as changed. Shift the ragdolls by the same amount before their next step.
    pub fn shift_origin(&mut self, by: DVec3) -> Result<()> {
        let fits = |at: DVec3| at.abs().cmple(DVec3::splat(MAX_COORDINATE)).all();
        let mut objects = self.slots.iter().filter_map(|slot| slot.object.as_ref());
        ensure!(
            by.is_finite() && objects.all(|object| fits(object.frame.origin - by)),
            "`by` is {by}; it must be finite and leave every object within {MAX_COORDINATE:e} m"
        );
        self.index = Index::default();
        for (slot, entry) in self.slots.iter_mut().enumerate() {
            if let Some(object) = &mut entry.object {
                object.frame = object.frame.seen_from(by);
                self.index.place(slot as u32, object.swept(STEP));
            }
        }
        self.log.shift(self.history.0, by);
        self.history = self.history.floats(by.to_array());
        Ok(())
    }

    fn object(&self, id: ObjectId) -> Result<&Object> {
        self.find(id).ok_or_else(stale)
    }

    fn find(&self, id: ObjectId) -> Option<&Object> {
        let slot = self.slots.get(id.slot as usize)?;
        slot.object.as_ref().filter(|_| slot.generation == id.generation)
    }

    fn place(&mut self, id: ObjectId, frame: Frame, pace: Pace, dt: f64) -> Result<()> {
        let old = self.object(id)?;
        if old.frame.coincides(&frame) && old.pace == pace {
            return Ok(());
        }
        if !old.has_moved {
            self.movers += 1;
            self.log.make_room(self.slots.len(), self.movers);
        }
        self.alter(id, dt, |object| {
            (object.frame, object.pace, object.has_moved) = (frame, pace, true);
        })
    }

    /// Edits a live object, over `dt` seconds, and brings the index, log and revision up to date.
    fn alter(&mut self, id: ObjectId, dt: f64, edit: impl FnOnce(&mut Object)) -> Result<()> {
        let object = self.slots[id.slot as usize].object.as_mut().ok_or_else(stale)?;
        let (was, old_speed) = (object.reach(0.0), object.top_speed());
        edit(object);
        self.speeds.replace(old_speed, object.top_speed());
        self.index.place(id.slot, object.swept(STEP));
        let is = object.reach(dt);
        // Nothing between the two ends of a jump is disturbed.
        let places: &[_] = if was.overlaps(&is) { &[union(was, is)] } else { &[was, is] };
        for &bounds in places {
            let change = Change::new(id.to_bits(), bounds);
            object.logged = Some(self.log.push(self.history.0, change, object.logged));
            self.history = object.digest(self.history.word(id.slot.into()));
        }
        Ok(())
    }

    fn object_in(&self, slot: u32, groups: u32) -> Option<&Object> {
        self.slots[slot as usize].object.as_ref().filter(|found| found.surface.groups & groups != 0)
    }

    fn sweep(&self, cast: &Cast, is_probe: bool) -> Option<Hit> {
        Sweep::run(cast, is_probe, |sweep, region| {
            self.index.visit(&Region { centre: cast.origin, ..*region }, &mut |slot| {
                if let Some(Object { geometry, frame, surface, .. }) =
                    self.object_in(slot, cast.groups)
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
        let [early, late] = nearby.times().map(|time| f64::from(time.abs()));
        if !(centre.is_finite() && half.is_finite() && (early + late).is_finite()) {
            return true;
        }
        let unindexed = early.max(late) - STEP;
        let half = if unindexed > 0.0 { half + self.speeds.ceiling() * unindexed } else { half };
        let region = Region { centre, half, path: None };
        // The index's box around an object that has moved depends on the way that it came.
        let is_near = |object: &&Object| {
            !object.has_moved || object.swept(STEP).is_none_or(|it| region.entry(it).is_some())
        };
        self.index.visit_in_order(&region, |slot| {
            if let Some(object) = self.object_in(slot, nearby.groups()).filter(is_near) {
                object.gather(nearby);
            }
        });
        true
    }

    fn motion(&self, object: u64) -> Option<Motion> {
        let Object { frame, pace, .. } = self.find(ObjectId::from_bits(object))?;
        Some(Motion::new(frame.origin, frame.rotation.as_quat(), pace.velocity, pace.spin))
    }

    fn objects(&self, visit: &mut dyn FnMut(u64, u64)) {
        let objects = self.slots.iter().filter_map(|slot| slot.object.as_ref());
        objects.for_each(|Object { surface, .. }| visit(surface.object, surface.user_id));
    }

    /// Visits each object once, or at both ends of a jump. It returns false for a revision of another
    /// world, or from so long ago that every moving object could have moved 32 times since.
    fn changes(&self, since: Option<u64>, visit: &mut dyn FnMut(&Change)) -> bool {
        since.is_some_and(|since| since == self.history.0 || self.log.visit_since(since, visit))
    }

    fn revision(&self) -> Option<u64> {
        Some(self.history.0)
    }
}

fn stale() -> Error {
    let message = "the object's handle is null, or it has been removed from the world";
    Error::new(ErrorKind::StaleHandle, message)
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
