//! Small numbers for things that JavaScript holds on to.

use crate::invalid;
use ragdoll_core::Result;
use std::collections::HashMap;
use std::hash::Hash;

/// A number is used again once it is removed, so the binding forgets it then.
pub struct Table<T> {
    entries: Vec<Option<T>>,
    free: Vec<usize>,
}

const GONE: &str = "it has been destroyed";

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { entries: vec![], free: vec![] }
    }
}

impl<T> Table<T> {
    pub fn add(&mut self, entry: T) -> f64 {
        let id = self.free.pop().unwrap_or_else(|| {
            self.entries.push(None);
            self.entries.len() - 1
        });
        self.entries[id] = Some(entry);
        id as f64
    }

    pub fn get(&mut self, id: usize) -> Result<&mut T> {
        self.entries.get_mut(id).and_then(Option::as_mut).ok_or_else(|| invalid(GONE))
    }

    pub fn remove(&mut self, id: usize) -> Result<T> {
        let entry = self.entries.get_mut(id).and_then(Option::take).ok_or_else(|| invalid(GONE))?;
        self.free.push(id);
        Ok(entry)
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, &T)> {
        self.entries.iter().enumerate().filter_map(|(id, entry)| Some((id, entry.as_ref()?)))
    }
}

/// A table of the library's own handles, which also finds the number of each.
pub struct Handles<T> {
    table: Table<T>,
    numbers: HashMap<T, usize>,
}

impl<T> Default for Handles<T> {
    fn default() -> Self {
        Self { table: Table::default(), numbers: HashMap::new() }
    }
}

impl<T: Copy + Eq + Hash> Handles<T> {
    pub fn add(&mut self, handle: T) -> f64 {
        let id = self.table.add(handle);
        self.numbers.insert(handle, id as usize);
        id
    }

    pub fn get(&mut self, id: usize) -> Result<T> {
        self.table.get(id).copied()
    }

    pub fn remove(&mut self, id: usize) -> Result<T> {
        self.table.remove(id).inspect(|handle| _ = self.numbers.remove(handle))
    }

    pub fn find(&self, handle: T) -> Option<usize> {
        self.numbers.get(&handle).copied()
    }

    /// The same, or -1.
    pub fn number(&self, handle: T) -> f32 {
        self.find(handle).map_or(-1.0, |id| id as f32)
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, T)> {
        self.table.iter().map(|(id, &handle)| (id, handle))
    }
}
