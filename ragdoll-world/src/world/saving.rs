//! Saves and restores a world, all but its geometries. Fields are only ever added at the end of a section.

use super::{Slot, World, check_surface, handle, slot_of};
use crate::Geometry;
use crate::digest::Digest;
use crate::limits::MAX_OBJECTS;
use crate::log::Log;
use crate::object::Object;
use crate::pace::{Pace, Speeds};
use crate::placement::Frame;
use glam::{DQuat, DVec3};
use ragdoll_core::__private::{Format, Reader, Saved, Sections, Sink, ensure};
use ragdoll_core::limits::MAX_COORDINATE;
use ragdoll_core::{Error, ErrorKind, ObjectId, Result, STEP, Space, Surface};
use std::mem::swap;

const FORMAT: Format = Format { magic: *b"RAGWORLD", version: 1, name: "world" };

const SPACE: &[u8; 4] = b"SPAC";
const HANDLES: &[u8; 4] = b"HAND";
const CHANGES: &[u8; 4] = b"CHNG";
/// One for every object, in the order of their slots.
const OBJECT: &[u8; 4] = b"OBJT";

/// Where a state is loaded and checked. It is kept, so that the next restore allocates nothing.
#[derive(Clone, Debug, Default)]
pub(super) struct Spare {
    space: Space,
    slots: Vec<Slot>,
    free: Vec<u32>,
    sorted: Vec<u32>,
    log: Log,
    history: Digest,
    /// By digest.
    geometries: Vec<Geometry>,
}

impl World {
    /// Replaces `bytes` with the world's state: its space, every object's handle, placement,
    /// velocity and surface, and the recent changes. A geometry is only named, by a hash. It
    /// allocates only if `bytes` has too little room.
    pub fn save(&self, bytes: &mut Vec<u8>) {
        let Self { space, slots, free, log, history, index: _, speeds: _, movers: _, spare: _ } =
            self;
        FORMAT.write(bytes, |to| {
            to.section(SPACE, |to| to.add(*space));
            to.section(HANDLES, |to| {
                to.list(slots.iter().map(|slot| (slot.generation, slot.object.is_some())));
                free.save(to);
            });
            to.section(CHANGES, |to| {
                to.add(history.0);
                log.save(to);
            });
            for object in slots.iter().filter_map(|slot| slot.object.as_ref()) {
                to.section(OBJECT, |to| write_object(object, to));
            }
        });
    }

    /// Becomes the world that [`World::save`] wrote, in this or any earlier release, with the same handles
    /// and the same revision.
    ///
    /// Each saved object's geometry must be in `geometries`, or else in this world now; they are matched by
    /// their contents. The world keeps a second copy of its list of objects from then on.
    pub fn restore<'a>(
        &mut self,
        bytes: &[u8],
        geometries: impl IntoIterator<Item = &'a Geometry>,
    ) -> Result<()> {
        let sections = FORMAT.open(bytes)?;
        self.spare.geometries.extend(geometries.into_iter().cloned());
        let loaded = self.spare.load(sections, &self.slots);
        if loaded.is_ok() {
            self.adopt_spare();
        }
        self.spare.geometries.clear();
        self.spare.slots.clear();
        loaded
    }

    fn adopt_spare(&mut self) {
        let Self { space, slots, free, log, history, index, speeds, movers, spare } = self;
        *space = spare.space;
        swap(slots, &mut spare.slots);
        swap(free, &mut spare.free);
        swap(log, &mut spare.log);
        (*history, *speeds, *movers) = (spare.history, Speeds::default(), 0);
        for slot in 0..slots.len().max(spare.slots.len()) {
            let [old, new] = [&spare.slots, slots].map(|slots| slots.get(slot)?.object.as_ref());
            // The index's box around an object that has never moved must be as when it was added.
            let kept = old.zip(new).is_some_and(|(old, new)| {
                old.geometry.digest() == new.geometry.digest()
                    && (new.has_moved || (!old.has_moved && old.frame.coincides(&new.frame)))
            });
            if old.is_some() && !kept {
                index.remove(slot as u32);
            }
            if let Some(new) = new.filter(|new| new.has_moved || !kept) {
                index.place(slot as u32, new.swept(STEP), 1.0 / space.metres_per_unit());
                speeds.replace(0.0, new.top_speed());
                *movers += usize::from(new.has_moved);
            }
        }
    }
}

impl Spare {
    fn load(&mut self, sections: Sections<'_>, present: &[Slot]) -> Result<()> {
        self.space = sections.read(SPACE, |from| from.field("space"))?;
        sections.read(CHANGES, |from| {
            self.history = Digest(from.read()?);
            self.log.load(from)
        })?;
        let present = present.iter().filter_map(|slot| slot.object.as_ref());
        self.geometries.extend(present.map(|object| object.geometry.clone()));
        self.geometries.sort_unstable_by_key(|geometry| geometry.digest().0);

        sections.read(HANDLES, |from| {
            self.sorted.clear();
            for slot in 0..from.count().filter(|&count| count <= MAX_OBJECTS)? {
                let (generation, in_use) = from.read().filter(|&(generation, _)| generation > 0)?;
                self.slots.push(Slot { generation, object: None });
                self.sorted.extend(bool::then_some(in_use, slot as u32));
            }
            self.free.load(from)
        })?;
        let mut records = sections.all(OBJECT);
        for place in 0..self.sorted.len() {
            let slot = self.sorted[place];
            let id = handle(slot, self.slots[slot as usize].generation);
            let missing =
                || invalid(format!("the saved world is damaged: object {slot} is missing"));
            let object = self.read_object(id, &mut records.next().ok_or_else(missing)?)?;
            self.slots[slot as usize].object = Some(object);
        }

        self.sorted.clone_from(&self.free);
        self.sorted.sort_unstable();
        let is_free = |slot: &Slot| slot.object.is_none() && slot.generation < u32::MAX;
        let free = (0..self.slots.len() as u32).filter(|&slot| is_free(&self.slots[slot as usize]));
        ensure!(
            free.eq(self.sorted.iter().copied()),
            "the saved world is damaged: `free` is wrong"
        );
        Ok(())
    }

    fn read_object(&self, id: ObjectId, from: &mut Reader<'_>) -> Result<Object> {
        let (digest, frame, pace, surface, logged, has_moved) =
            from.within(format_args!("object {}", slot_of(id)), |from| {
                let (digest, frame) = (from.field::<u64>("geometry")?, read_frame(from)?);
                let (velocity, spin) = from.field("velocity")?;
                let pace = Pace { velocity, spin };
                let mut surface = Surface::default();
                (surface.friction, surface.restitution, surface.groups) = from.field("surface")?;
                (surface.user_id, surface.report_pushes) = from.field("surface")?;
                surface.object = id;
                let (logged, has_moved): (Option<u64>, bool) = from.read()?;
                from.require(
                    pace.is_possible(self.space) && (has_moved || pace.is_still()),
                    "velocity",
                )?;
                from.require(logged < Some(self.log.end()), "logged")?;
                Some((digest, frame, pace, surface, logged, has_moved))
            })?;
        check_surface(&surface)?;
        let found = self.geometries.binary_search_by_key(&digest, |geometry| geometry.digest().0);
        let found = found.map_err(|_| {
            invalid(format!(
                "the geometry of saved object {:#x}, with `user_id` {}, is neither given nor in the world",
                id.to_bits(), surface.user_id
            ))
        })?;
        let geometry = self.geometries[found].clone();
        Ok(Object { geometry, frame, pace, surface, logged, has_moved })
    }
}

fn write_object(object: &Object, to: &mut impl Sink) {
    let Object { geometry, frame, pace: Pace { velocity, spin }, surface, logged, has_moved } =
        object;
    to.add((geometry.digest().0, frame.origin, frame.rotation.to_array()));
    to.add((*velocity, *spin));
    to.add((surface.friction, surface.restitution, surface.groups));
    to.add((surface.user_id, surface.report_pushes));
    to.add((*logged, *has_moved));
}

fn read_frame(from: &mut Reader<'_>) -> Option<Frame> {
    let (origin, rotation): (DVec3, _) = from.field("placement")?;
    let rotation = DQuat::from_array(rotation);
    let is_unit = (rotation.length_squared() - 1.0).abs() < 1e-9;
    from.require(is_unit && origin.abs().max_element() <= MAX_COORDINATE, "placement")?;
    Some(Frame::from_parts(origin, rotation))
}

fn invalid(message: String) -> Error {
    Error::new(ErrorKind::Invalid, message)
}
