//! A level: geometries, each with a placement and a surface.

mod answers;
mod format;
mod saving;
mod slot;

use crate::digest::Digest;
use crate::index::Index;
use crate::limits::MAX_OBJECTS;
use crate::log::{Log, union};
use crate::object::{Object, check_surface};
use crate::pace::{Pace, Speeds};
use crate::placement::Frame;
use crate::{Geometry, Placement};
use glam::DVec3;
use ragdoll_core::__private::{check_mass, ensure};
use ragdoll_core::limits::MAX_COORDINATE;
use ragdoll_core::{Change, Error, ErrorKind, Mass, ObjectId, Result, STEP, Space, Surface};
use slot::{Slot, handle, slot_of};
use std::fmt;

/// [`Scenery`](ragdoll_core::Scenery) made of [`Geometry`]. Queries allocate nothing, and may run
/// on many threads at once.
///
/// Its geometry and placements are in metres with Y up, unless [`World::new`] gave it another
/// convention.
#[derive(Clone, Default)]
pub struct World {
    space: Space,
    slots: Vec<Slot>,
    free: Vec<u32>,
    /// Holds each object's bounds, swept from one step ago until one step from now.
    index: Index,
    speeds: Speeds,
    log: Log,
    /// How many of the objects have ever moved.
    movers: usize,
    /// How many of the objects have a mass.
    props: usize,
    /// The revision: a hash of every change so far, so that two worlds agree on it only if they
    /// were built alike.
    history: Digest,
    spare: format::Spare,
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let objects = self.slots.iter().filter(|slot| slot.object.is_some()).count();
        f.debug_struct("World")
            .field("objects", &objects)
            .field("space", &self.space)
            .finish_non_exhaustive()
    }
}

impl World {
    /// An empty world whose geometry and placements are in a host's convention. Its scenery queries
    /// still use the library's.
    pub fn new(space: Space) -> Self {
        let mut world = Self { space, ..Self::default() };
        if space != Space::default() {
            let history =
                world.history.floats(space.up().to_array()).floats([space.metres_per_unit()]);
            world.history = history.word(space.is_left_handed().into());
        }
        world
    }

    /// Adds an object. One geometry can be used by many objects and worlds, and is not copied. The
    /// surface's `object` is replaced by the new handle.
    pub fn add(
        &mut self,
        geometry: &Geometry,
        placement: Placement,
        mut surface: Surface,
    ) -> Result<ObjectId> {
        let frame = Frame::new(placement, format_args!("placement"))?;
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
        let (metre, entry) = (self.metre(), &mut self.slots[slot as usize]);
        entry.generation += 1;
        let id = handle(slot, entry.generation);
        surface.object = id;
        entry.object = Some(Object::new(geometry.clone(), frame, surface, metre));
        self.log.make_room(self.slots.len(), self.movers);
        self.alter(id, 0.0, |_| ())?;
        Ok(id)
    }

    /// Removes an object. Its handle becomes stale.
    pub fn remove(&mut self, id: ObjectId) -> Result<()> {
        self.movers -= usize::from(self.object(id)?.has_moved);
        self.props -= usize::from(self.object(id)?.mass.is_some());
        self.alter(id, 0.0, |object| object.pace = Pace::default())?;
        self.slots[slot_of(id) as usize].object = None;
        self.index.remove(slot_of(id));
        self.history = self.history.word(id.to_bits());
        if self.slots[slot_of(id) as usize].generation < u32::MAX {
            self.free.push(slot_of(id));
        }
        Ok(())
    }

    /// Teleports an object, and sets its velocity to zero.
    pub fn place(&mut self, id: ObjectId, placement: Placement) -> Result<()> {
        self.put(id, Frame::new(placement, format_args!("placement"))?, Pace::default(), 0.0)
    }

    /// Moves an object to `placement` over this tick of `dt` seconds. The object keeps the
    /// resulting velocity and spin until its next `move_to` or `place`, so call this on every tick,
    /// even when it is still.
    ///
    /// With a `dt` of zero the placement must be the same, and nothing changes.
    pub fn move_to(&mut self, id: ObjectId, placement: Placement, dt: f64) -> Result<()> {
        let frame = Frame::new(placement, format_args!("placement"))?;
        ensure!(dt.is_finite() && dt >= 0.0, "`dt` is {dt}; it must be finite and not negative");
        let pace = Pace::between(&self.object(id)?.frame, &frame, dt, self.space)?;
        if dt == 0.0 { Ok(()) } else { self.put(id, frame, pace, dt) }
    }

    /// An object's surface properties.
    pub fn surface(&self, id: ObjectId) -> Result<Surface> {
        Ok(self.object(id)?.surface)
    }

    /// Changes an object's friction, restitution, groups or user id, or whether it reports pushes.
    pub fn set_surface(&mut self, id: ObjectId, mut surface: Surface) -> Result<()> {
        check_surface(&surface)?;
        surface.object = id;
        if self.object(id)?.surface == surface {
            return Ok(());
        }
        self.alter(id, 0.0, |object| object.surface = surface)
    }

    /// An object's mass properties, in the world's own convention. `None` if it is immovable.
    pub fn mass_of(&self, id: ObjectId) -> Result<Option<Mass>> {
        Ok(self.object(id)?.mass)
    }

    /// Makes an object a prop, which pushes ragdolls and is pushed by them; or with `None`,
    /// immovable again. The game applies the set's pushes to the prop, and moves it with
    /// [`World::move_to`].
    pub fn set_mass(&mut self, id: ObjectId, mass: Option<Mass>) -> Result<()> {
        mass.iter().try_for_each(|mass| check_mass(mass, self.space))?;
        let old = self.object(id)?.mass;
        if old == mass {
            return Ok(());
        }
        self.props = self.props + usize::from(mass.is_some()) - usize::from(old.is_some());
        self.alter(id, 0.0, |object| object.mass = mass)
    }

    /// Subtracts `by`, in metres or the world's own space, from every position. Objects keep their
    /// velocities, and none counts as changed. Shift the ragdolls by the same distance before their
    /// next step.
    pub fn shift_origin(&mut self, by: DVec3) -> Result<()> {
        let fits = |at: DVec3| at.abs().cmple(DVec3::splat(MAX_COORDINATE)).all();
        let mut objects = self.slots.iter().filter_map(|slot| slot.object.as_ref());
        ensure!(
            by.is_finite() && objects.all(|object| fits(object.frame.origin - by)),
            "`by` is {by}; it must be finite and leave every object within {MAX_COORDINATE:e} m"
        );
        let metre = self.metre();
        self.index = Index::default();
        for (slot, entry) in self.slots.iter_mut().enumerate() {
            if let Some(object) = &mut entry.object {
                object.frame = object.frame.seen_from(by);
                self.index.place(slot as u32, object.swept(STEP), metre);
            }
        }
        self.log.shift(self.history.0, by);
        self.history = self.history.floats(by.to_array());
        Ok(())
    }

    /// The length of a metre in the world's units.
    fn metre(&self) -> f64 {
        1.0 / self.space.metres_per_unit()
    }

    fn object(&self, id: ObjectId) -> Result<&Object> {
        self.find(id).ok_or_else(stale)
    }

    fn find(&self, id: ObjectId) -> Option<&Object> {
        let slot = self.slots.get(slot_of(id) as usize)?;
        slot.object.as_ref().filter(|_| handle(slot_of(id), slot.generation) == id)
    }

    fn put(&mut self, id: ObjectId, frame: Frame, pace: Pace, dt: f64) -> Result<()> {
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
        let metre = self.metre();
        let object = self.slots[slot_of(id) as usize].object.as_mut().ok_or_else(stale)?;
        let (was, old_speed) = (object.reach(0.0), object.top_speed());
        edit(object);
        self.speeds.replace(old_speed, object.top_speed());
        self.index.place(slot_of(id), object.swept(STEP), metre);
        let is = object.reach(dt);
        // Nothing between the two ends of a teleport is disturbed.
        let places: &[_] = if was.overlaps(&is) { &[union(was, is)] } else { &[was, is] };
        for &bounds in places {
            let change = Change::new(id, bounds);
            object.logged = Some(self.log.push(self.history.0, change, object.logged));
            self.history = object.digest(self.history.word(slot_of(id).into()));
        }
        Ok(())
    }
}

fn stale() -> Error {
    let message = "the object's handle is null, or it has been removed from the world";
    Error::new(ErrorKind::StaleHandle, message)
}
