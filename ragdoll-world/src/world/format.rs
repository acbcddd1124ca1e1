//! The sections of a saved world, and how they are read and checked. Fields are only ever added at
//! the end of a section.

use super::slot::{Slot, handle, slot_of};
use crate::Geometry;
use crate::digest::Digest;
use crate::limits::MAX_OBJECTS;
use crate::log::Log;
use crate::object::{Object, check_surface};
use crate::pace::Pace;
use crate::placement::Frame;
use glam::{DQuat, DVec3};
use ragdoll_core::__private::{Format, Reader, Saved, Sections, Sink, check_mass, ensure};
use ragdoll_core::limits::MAX_COORDINATE;
use ragdoll_core::{Error, ErrorKind, ObjectId, Result, Space, Surface};

pub(super) const FORMAT: Format = Format { magic: *b"RAGWORLD", version: 1, name: "world" };

pub(super) const SPACE: &[u8; 4] = b"SPAC";
pub(super) const HANDLES: &[u8; 4] = b"HAND";
pub(super) const CHANGES: &[u8; 4] = b"CHNG";
/// One section for each object, in the order of their slots.
pub(super) const OBJECT: &[u8; 4] = b"OBJT";

/// Scratch in which a saved state is loaded and validated. It is kept, so that the next restore
/// allocates nothing.
#[derive(Clone, Debug, Default)]
pub(super) struct Spare {
    pub space: Space,
    pub slots: Vec<Slot>,
    pub free: Vec<u32>,
    sorted: Vec<u32>,
    pub log: Log,
    pub history: Digest,
    /// The geometries that saved objects may use, sorted by digest.
    pub geometries: Vec<Geometry>,
}

impl Spare {
    pub fn load(&mut self, sections: Sections<'_>, present: &[Slot]) -> Result<()> {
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
        let (digest, frame, pace, surface, mass, logged, has_moved) =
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
                Some((digest, frame, pace, surface, from.later_field("mass")?, logged, has_moved))
            })?;
        check_surface(&surface)?;
        mass.iter().try_for_each(|mass| check_mass(mass, self.space))?;
        let found = self.geometries.binary_search_by_key(&digest, |geometry| geometry.digest().0);
        let found = found.map_err(|_| {
            invalid(format!(
                "the geometry of saved object {:#x}, with `user_id` {}, is neither given nor in the world",
                id.to_bits(), surface.user_id
            ))
        })?;
        let geometry = self.geometries[found].clone();
        let metre = 1.0 / self.space.metres_per_unit();
        Ok(Object { pace, mass, logged, has_moved, ..Object::new(geometry, frame, surface, metre) })
    }
}

pub(super) fn write_object(object: &Object, to: &mut impl Sink) {
    let Object {
        geometry,
        frame,
        pace: Pace { velocity, spin },
        surface,
        mass,
        logged,
        has_moved,
        smoothed: _,
    } = object;
    to.add((geometry.digest().0, frame.origin, frame.rotation.to_array()));
    to.add((*velocity, *spin));
    to.add((surface.friction, surface.restitution, surface.groups));
    to.add((surface.user_id, surface.report_pushes));
    to.add((*logged, *has_moved));
    mass.iter().for_each(|&mass| to.add(mass));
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
