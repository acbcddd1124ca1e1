//! A ring buffer of a world's recent changes.

use glam::DVec3;
use ragdoll_core::__private::{Reader, Sink};
use ragdoll_core::{Bounds, Change, ObjectId};
use std::collections::VecDeque;

/// The capacity of any log, in entries.
const BASE: usize = 1024;
/// Extra entries for each object, so that a whole level can be swapped between two steps.
const PER_OBJECT: usize = 2;
/// Extra entries for each object that has moved: this many ticks can pass between two steps.
const PER_MOVER: usize = 32;
/// The most entries kept.
const MOST: usize = 1 << 21;

#[derive(Clone, Copy, Debug)]
struct Entry {
    /// The world's revision before the change.
    before: u64,
    change: Change,
    /// The number of the same object's previous entry.
    previous: Option<u64>,
    /// False once the object has a later entry, and for an origin shift, which has no object.
    is_latest: bool,
}

/// The latest changes. Entries are numbered from the world's first change.
#[derive(Clone, Debug, Default)]
pub(crate) struct Log {
    entries: VecDeque<Entry>,
    /// The number of the oldest entry that is kept.
    first: u64,
    room: usize,
}

impl Log {
    /// Grows the capacity to suit this many objects, so that [`Self::push`] never allocates.
    pub fn make_room(&mut self, objects: usize, movers: usize) {
        self.room = self.room.max(BASE + PER_OBJECT * objects + PER_MOVER * movers).min(MOST);
        self.entries.reserve(self.room - self.entries.len());
    }

    /// Returns the entry's number, which is `previous` for the same object's next change.
    pub fn push(&mut self, before: u64, change: Change, previous: Option<u64>) -> u64 {
        if let Some(at) = previous.and_then(|number| number.checked_sub(self.first)) {
            self.entries[at as usize].is_latest = false;
        }
        if self.entries.len() >= self.room && self.entries.pop_front().is_some() {
            self.first += 1;
        }
        self.entries.push_back(Entry {
            before,
            change,
            previous,
            is_latest: change.object != ObjectId::NONE,
        });
        self.first + self.entries.len() as u64 - 1
    }

    /// Shifts the logged bounds to a new origin, and logs a revision that changes no object.
    pub fn shift(&mut self, before: u64, by: DVec3) {
        for Entry { change: Change { bounds, .. }, .. } in &mut self.entries {
            *bounds = Bounds { min: bounds.min - by, max: bounds.max - by };
        }
        self.make_room(0, 0);
        self.push(before, Change::new(ObjectId::NONE, Bounds::default()), None);
    }

    /// Visits each object that has changed after `revision`: once, and once more for each teleport.
    /// Returns false if `revision` is not in the log.
    pub fn visit_since(&self, revision: u64, visit: &mut dyn FnMut(&Change)) -> bool {
        let Some(start) = self.entries.iter().rposition(|entry| entry.before == revision) else {
            return false;
        };
        for latest in self.entries.range(start..).filter(|entry| entry.is_latest) {
            let (mut change, mut previous) = (latest.change, latest.previous);
            while let Some(number) = previous.filter(|&number| number >= self.first + start as u64)
            {
                let earlier = &self.entries[(number - self.first) as usize];
                if change.bounds.overlaps(&earlier.change.bounds) {
                    change.bounds = union(change.bounds, earlier.change.bounds);
                } else {
                    visit(&std::mem::replace(&mut change, earlier.change));
                }
                previous = earlier.previous;
            }
            visit(&change);
        }
        true
    }

    /// The number that the next entry will get.
    pub fn end(&self) -> u64 {
        self.first + self.entries.len() as u64
    }

    pub fn save(&self, to: &mut impl Sink) {
        let Self { entries, first, room } = self;
        to.add((*first, *room));
        to.list(entries.iter().map(|&Entry { before, change, previous, is_latest }| {
            (before, change, previous, is_latest)
        }));
    }

    pub fn load(&mut self, from: &mut Reader<'_>) -> Option<()> {
        (self.first, self.room) = from.read()?;
        let count = from.count()?;
        from.require(self.first < 1 << 62 && count <= self.room && self.room <= MOST, "room")?;
        self.entries.clear();
        self.entries.reserve(self.room);
        for _ in 0..count {
            let (before, change, previous, is_latest) = from.read()?;
            from.require(previous < Some(self.end()), "previous")?;
            self.entries.push_back(Entry { before, change, previous, is_latest });
        }
        Some(())
    }
}

pub(crate) fn union(a: Bounds, b: Bounds) -> Bounds {
    Bounds { min: a.min.min(b.min), max: a.max.max(b.max) }
}
