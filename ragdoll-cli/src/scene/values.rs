//! Checks one value of a scene file, and finds its line.

use super::file::{Key, Vector};
use super::track::about;
use crate::files::resolve;
use anyhow::{Result, bail, ensure};
use glam::{DQuat, DVec3};
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};
use toml::Spanned;

/// The error for a Windows path whose backslashes TOML has read as escapes.
pub const BACKSLASHES: &str =
    "a backslash in double quotes is an escape; put a path in 'single quotes', or write it with /";

/// The file and line that something came from, to begin a message with.
pub type Place = String;

pub struct Reader<'a> {
    pub path: &'a Path,
    pub newlines: Vec<usize>,
}

impl Reader<'_> {
    pub fn number(
        &self,
        name: &str,
        key: &Key<f64>,
        range: RangeInclusive<f64>,
    ) -> Result<Option<f64>> {
        let Some(key) = key else { return Ok(None) };
        let (value, least, most) = (*key.get_ref(), range.start(), range.end());
        let place = self.place(key.span());
        ensure!(
            range.contains(&value),
            "{place}: `{name}` is {value:?}; it must be from {least} to {most}"
        );
        Ok(Some(value))
    }

    pub fn vector(&self, name: &str, key: &Vector, longest: f64) -> Result<Option<DVec3>> {
        let Some(key) = key else { return Ok(None) };
        let (place, values) = (self.place(key.span()), key.get_ref());
        ensure!(
            values.len() == 3,
            "{place}: `{name}` has {} numbers; give [x, y, z]",
            values.len()
        );
        let vector = DVec3::from_slice(values);
        ensure!(
            vector.length() <= longest,
            "{place}: `{name}` is {values:?}; it must be finite, and at most {longest} in size"
        );
        Ok(Some(vector))
    }

    /// Degrees about the fixed X, then Y, then Z axis.
    pub fn rotation(&self, key: &Vector) -> Result<Option<DQuat>> {
        Ok(self.vector("rotation", key, 1e9)?.map(|degrees| {
            let turn = |axis: DVec3| about(axis, degrees.dot(axis).to_radians());
            turn(DVec3::Z) * turn(DVec3::Y) * turn(DVec3::X)
        }))
    }

    pub fn count(&self, name: &str, key: &Key<f64>) -> Result<Option<u32>> {
        if let Some(key) = key.as_ref().filter(|key| key.get_ref().fract() != 0.0) {
            let (place, value) = (self.place(key.span()), key.get_ref());
            bail!("{place}: `{name}` is {value}; it must be a whole number");
        }
        Ok(self.number(name, key, 0.0..=u32::MAX.into())?.map(|count| count as u32))
    }

    /// The file that a key names, which need not exist.
    pub fn resolve(&self, key: &Spanned<String>) -> Result<PathBuf> {
        let has_escapes = key.get_ref().contains(char::is_control);
        ensure!(!has_escapes, "{}: {BACKSLASHES}", self.place(key.span()));
        Ok(resolve(self.path, key.get_ref()))
    }

    pub fn file(&self, name: &str, key: &Spanned<String>, built_in: &str) -> Result<PathBuf> {
        let path = self.resolve(key)?;
        ensure!(
            path.is_file(),
            "{}: there is no file {}; `{name}` is \"{built_in}\", or the path of a glTF file from the \
             scene's folder",
            self.place(key.span()),
            path.display()
        );
        Ok(path)
    }

    pub fn line(&self, span: &Range<usize>) -> usize {
        1 + self.newlines.partition_point(|&newline| newline < span.start)
    }

    pub fn place(&self, span: Range<usize>) -> Place {
        format!("{}, line {}", self.path.display(), self.line(&span))
    }
}
