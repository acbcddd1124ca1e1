//! Reads values from untrusted bytes.

use crate::error::{Error, ErrorKind, Result};
use glam::Vec3;
use std::fmt::Display;
use std::ops::{RangeInclusive, RangeToInclusive};

/// The unread bytes of one section.
pub struct Reader<'a> {
    bytes: &'a [u8],
    /// The first field that was found at fault.
    blamed: Option<&'static str>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, blamed: None }
    }

    #[inline]
    pub(super) fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (head, rest) = self.bytes.split_first_chunk()?;
        self.bytes = rest;
        Some(*head)
    }

    /// How many bytes are left.
    pub(super) fn len(&self) -> usize {
        self.bytes.len()
    }

    /// Whether the whole section has been read.
    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    /// Blames the field `name` unless it is `sound`.
    #[inline]
    pub fn require(&mut self, sound: bool, name: &'static str) -> Option<()> {
        if !sound {
            self.blamed.get_or_insert(name);
        }
        sound.then_some(())
    }

    /// Runs `read`, and turns its failure into an error about `place`.
    pub fn within<T>(
        &mut self,
        place: impl Display,
        read: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Result<T> {
        read(self).ok_or_else(|| {
            let field = self.blamed.map_or("a value".into(), |name| format!("`{name}`"));
            let fault = format!("{field} is missing, not finite or out of range");
            Error::new(ErrorKind::Invalid, format!("the saved state is damaged: {place}: {fault}"))
        })
    }
}

/// A constraint on a loaded field.
pub trait Rule<T> {
    /// Whether `value` meets the constraint.
    fn allows(&self, value: &T) -> bool;
}

impl<T: PartialOrd> Rule<T> for RangeInclusive<T> {
    fn allows(&self, value: &T) -> bool {
        self.contains(value)
    }
}

/// A limit on a vector's length.
impl Rule<Vec3> for RangeToInclusive<f32> {
    fn allows(&self, value: &Vec3) -> bool {
        value.length() <= self.end
    }
}

/// A limit on a list's length.
impl<T> Rule<Vec<T>> for RangeToInclusive<usize> {
    fn allows(&self, value: &Vec<T>) -> bool {
        value.len() <= self.end
    }
}
