//! The bytes of a saved state. `docs/formats.md` gives the format.
//!
//! A struct that holds state lists its fields in [`saved!`] or [`plain!`], next to its definition.
//! Neither compiles while a field is missing from the list.

mod file;
mod macros;
mod reader;
mod sink;
mod values;

pub use file::{Format, Sections};
pub(crate) use macros::{plain, saved};
pub use reader::{Reader, Rule};
pub use sink::Hasher;

/// State that is loaded in place, so that its memory is reused.
pub trait Saved {
    /// A hash of the fields' names and types, which tells one build's layout from another's.
    const SHAPE: u64;
    /// Appends the value.
    fn save(&self, to: &mut impl Sink);
    /// Returns `None` if the bytes run out or are invalid. The value may then be partly loaded.
    fn load(&mut self, from: &mut Reader<'_>) -> Option<()>;
}

/// State that owns no memory.
pub trait Plain: Sized {
    /// As [`Saved::SHAPE`].
    const SHAPE: u64;
    /// Appends the value.
    fn write(&self, to: &mut impl Sink);
    /// Returns `None` if the bytes run out or are invalid.
    fn read(from: &mut Reader<'_>) -> Option<Self>;
}

/// A destination for little-endian values.
pub trait Sink: Sized {
    /// Appends bytes.
    fn put(&mut self, bytes: &[u8]);

    /// Appends a section, which `fill` writes the contents of.
    fn section(&mut self, tag: &[u8; 4], fill: impl FnOnce(&mut Self));

    /// Appends an `f32`.
    #[inline]
    fn single(&mut self, value: f32) {
        self.put(&value.to_le_bytes());
    }

    /// Appends an `f64`.
    #[inline]
    fn double(&mut self, value: f64) {
        self.put(&value.to_le_bytes());
    }

    /// Appends any value.
    #[inline]
    fn add(&mut self, value: impl Plain) {
        value.write(self);
    }

    /// Appends a list: its length, and then its items.
    #[inline]
    fn list<T: Plain>(&mut self, items: impl ExactSizeIterator<Item = T>) {
        self.add(items.len());
        items.for_each(|item| self.add(item));
    }
}

impl Reader<'_> {
    /// The next value.
    #[inline]
    pub fn read<T: Plain>(&mut self) -> Option<T> {
        T::read(self)
    }

    /// The next value, which an error calls `name`.
    #[inline]
    pub fn field<T: Plain>(&mut self, name: &'static str) -> Option<T> {
        let value = T::read(self);
        self.require(value.is_some(), name)?;
        value
    }

    /// [`Reader::field`] for a value at the end of a section, which earlier releases did not write.
    /// Gives `Some(None)` if the section has ended.
    pub fn later_field<T: Plain>(&mut self, name: &'static str) -> Option<Option<T>> {
        if self.is_empty() { Some(None) } else { self.field(name).map(Some) }
    }

    /// The length of a list, which is at most the number of bytes left.
    pub fn count(&mut self) -> Option<usize> {
        self.read().filter(|&count| count <= self.len())
    }
}

impl<T: Plain> Saved for T {
    const SHAPE: u64 = <T as Plain>::SHAPE;

    #[inline]
    fn save(&self, to: &mut impl Sink) {
        self.write(to);
    }

    #[inline]
    fn load(&mut self, from: &mut Reader<'_>) -> Option<()> {
        T::read(from).map(|value| *self = value)
    }
}

/// The [`Saved::SHAPE`] of these named fields, by FNV-1a.
pub(crate) const fn shape(fields: &[(&str, u64)]) -> u64 {
    const PRIME: u64 = 0x100_0000_01b3;
    let (mut hash, mut field) = (0xcbf2_9ce4_8422_2325_u64, 0);
    while field < fields.len() {
        let (name, mut letter) = (fields[field].0.as_bytes(), 0);
        while letter < name.len() {
            hash = (hash ^ name[letter] as u64).wrapping_mul(PRIME);
            letter += 1;
        }
        hash = (hash ^ fields[field].1).wrapping_mul(PRIME).rotate_left(23);
        field += 1;
    }
    hash
}

/// The shape of the field that a function picks.
pub(crate) const fn shape_of<S, T: Saved>(_: fn(&S) -> &T) -> u64 {
    T::SHAPE
}
