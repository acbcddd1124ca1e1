//! The bytes of a saved state. `docs/determinism.md` gives the format.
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
pub use sink::{Hasher, Sink};

/// State that is loaded in place, so that its memory is used again.
pub trait Saved {
    /// A hash of the names and kinds of its fields, which tells one build's layout from another's.
    const SHAPE: u64;
    /// Appends it.
    fn save(&self, to: &mut impl Sink);
    /// `None` if the bytes run out, or make no sense. It may then be half loaded.
    fn load(&mut self, from: &mut Reader<'_>) -> Option<()>;
}

/// State that owns no memory.
pub trait Plain: Sized {
    /// As [`Saved::SHAPE`].
    const SHAPE: u64;
    /// Appends it.
    fn write(&self, to: &mut impl Sink);
    /// `None` if the bytes run out, or make no sense.
    fn read(from: &mut Reader<'_>) -> Option<Self>;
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
