//! The container of a saved state: its kind, its version, its sections and a checksum.

use super::{Reader, Sink};
use crate::error::{Error, ErrorKind, Result, ensure};
use twox_hash::XxHash64;

/// One kind of saved state.
pub struct Format {
    /// The first bytes of the state.
    pub magic: [u8; 8],
    /// The version that is written, and the newest that is read. Adding a section that an older
    /// release may ignore, or a field at the end of one, needs no new version.
    pub version: u32,
    /// The state's name in error messages.
    pub name: &'static str,
}

/// The sections of a state whose container has been checked.
#[derive(Clone, Copy)]
pub struct Sections<'a>(&'a [u8]);

impl Format {
    /// Replaces `bytes` with a state whose sections `fill` writes.
    pub fn write(&self, bytes: &mut Vec<u8>, fill: impl FnOnce(&mut Vec<u8>)) {
        bytes.clear();
        bytes.put(&self.magic);
        bytes.add(self.version);
        fill(bytes);
        bytes.add(XxHash64::oneshot(0, bytes));
    }

    /// Checks the magic bytes, the version, the checksum and the sections' lengths.
    pub fn open<'a>(&self, bytes: &'a [u8]) -> Result<Sections<'a>> {
        let (name, newest) = (self.name, self.version);
        ensure!(bytes.starts_with(&self.magic), "the bytes are not a saved {name}");
        let mut header = Reader::new(&bytes[self.magic.len()..]);
        let version: u32 = header.within("the header", |from| from.field("version"))?;
        ensure!(
            (1..=newest).contains(&version),
            Unsupported,
            "the saved {name} is of version {version}, but this library reads up to {newest}"
        );
        let sealed = bytes.split_last_chunk().and_then(|(body, &checksum)| {
            body.get(12..).filter(|_| XxHash64::oneshot(0, body) == u64::from_le_bytes(checksum))
        });
        let sections = Sections(sealed.ok_or_else(|| {
            let message =
                format!("the saved {name} is cut short or damaged: its checksum is wrong");
            Error::new(ErrorKind::Invalid, message)
        })?);
        let mut rest = sections;
        while rest.next_section().is_some() {}
        ensure!(rest.0.is_empty(), "the saved {name} is damaged: a section runs past its end");
        Ok(sections)
    }
}

impl<'a> Sections<'a> {
    fn next_section(&mut self) -> Option<(&'a [u8; 4], &'a [u8])> {
        let (tag, rest) = self.0.split_first_chunk()?;
        let (&length, rest) = rest.split_first_chunk()?;
        let (contents, rest) =
            rest.split_at_checked(u64::from_le_bytes(length).try_into().ok()?)?;
        self.0 = rest;
        Some((tag, contents))
    }

    /// Every section with this tag, in order.
    pub fn all(mut self, tag: &'a [u8; 4]) -> impl Iterator<Item = Reader<'a>> {
        std::iter::from_fn(move || self.next_section())
            .filter(move |(own, _)| *own == tag)
            .map(|(_, contents)| Reader::new(contents))
    }

    /// Runs `read` on the first section with this tag. A missing section reads as empty.
    pub fn read<T>(
        self,
        tag: &'a [u8; 4],
        read: impl FnOnce(&mut Reader<'a>) -> Option<T>,
    ) -> Result<T> {
        let mut from = self.all(tag).next().unwrap_or(Reader::new(&[]));
        from.within(format_args!("section {}", tag.escape_ascii()), read)
    }
}
