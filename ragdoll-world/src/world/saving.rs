//! Saves and restores a world, all but its geometries.

use super::World;
use super::format::{CHANGES, FORMAT, HANDLES, OBJECT, SPACE, write_object};
use crate::Geometry;
use crate::pace::Speeds;
use ragdoll_core::__private::{Saved, Sink};
use ragdoll_core::{Result, STEP};
use std::mem::swap;

impl World {
    /// Replaces `bytes` with the world's state: its space, every object's handle, placement,
    /// velocity, surface and mass, and the recent changes. Only a hash of each geometry is saved.
    /// The call allocates only if `bytes` has too little capacity.
    pub fn save(&self, bytes: &mut Vec<u8>) {
        let Self {
            space,
            slots,
            free,
            log,
            history,
            index: _,
            speeds: _,
            movers: _,
            props: _,
            spare: _,
        } = self;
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

    /// Replaces the world's state with one that [`World::save`] wrote, in this or any earlier
    /// release, with the same handles and the same revision.
    ///
    /// Each saved object's geometry must be in `geometries`, or already in this world; geometries
    /// are matched by their contents. The world keeps the memory for a second list of objects from
    /// then on.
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
        let Self { space, slots, free, log, history, index, speeds, movers, props, spare } = self;
        *space = spare.space;
        swap(slots, &mut spare.slots);
        swap(free, &mut spare.free);
        swap(log, &mut spare.log);
        (*history, *speeds, *movers) = (spare.history, Speeds::default(), 0);
        *props = slots.iter().filter_map(|slot| slot.object.as_ref()?.mass).count();
        for slot in 0..slots.len().max(spare.slots.len()) {
            let [old, new] = [&spare.slots, slots].map(|slots| slots.get(slot)?.object.as_ref());
            // An object that has never moved must keep the box in the index that adding it gave.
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
