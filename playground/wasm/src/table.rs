//! Small numbers for things that JavaScript holds on to.

use crate::invalid;
use ragdoll_core::Result;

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

    pub fn find(&self, wanted: impl Fn(&T) -> bool) -> Option<usize> {
        self.entries.iter().position(|entry| entry.as_ref().is_some_and(&wanted))
    }
}
