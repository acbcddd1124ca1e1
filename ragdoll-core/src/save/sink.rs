//! Where saved values go: into bytes, or into a hash.

use super::Sink;
use std::hash::Hasher as _;
use twox_hash::XxHash64;

impl Sink for Vec<u8> {
    #[inline]
    fn put(&mut self, bytes: &[u8]) {
        self.extend_from_slice(bytes);
    }

    fn section(&mut self, tag: &[u8; 4], fill: impl FnOnce(&mut Self)) {
        self.put(tag);
        self.add(0_u64);
        let start = self.len();
        fill(self);
        let length = (self.len() - start) as u64;
        self[start - 8..start].copy_from_slice(&length.to_le_bytes());
    }
}

/// XXH64 with a seed of zero. A negative zero counts as zero, since `min` and `max` may give
/// either.
pub struct Hasher {
    hash: XxHash64,
    /// A buffer, so that small values are hashed many at a time.
    waiting: [u8; 512],
    count: usize,
}

impl Hasher {
    /// The hash of what `fill` writes.
    pub fn of(fill: impl FnOnce(&mut Self)) -> u64 {
        let mut hasher = Self { hash: XxHash64::with_seed(0), waiting: [0; 512], count: 0 };
        fill(&mut hasher);
        hasher.flush_with(&[]);
        hasher.hash.finish()
    }

    #[cold]
    fn flush_with(&mut self, bytes: &[u8]) {
        self.hash.write(&self.waiting[..std::mem::take(&mut self.count)]);
        self.hash.write(bytes);
    }
}

impl Sink for Hasher {
    #[inline]
    fn put(&mut self, bytes: &[u8]) {
        match self.waiting.get_mut(self.count..self.count + bytes.len()) {
            Some(room) => {
                room.copy_from_slice(bytes);
                self.count += bytes.len();
            }
            None => self.flush_with(bytes),
        }
    }

    fn section(&mut self, tag: &[u8; 4], fill: impl FnOnce(&mut Self)) {
        self.put(tag);
        fill(self);
    }

    #[inline]
    fn single(&mut self, value: f32) {
        self.put(&(value + 0.0).to_le_bytes());
    }

    #[inline]
    fn double(&mut self, value: f64) {
        self.put(&(value + 0.0).to_le_bytes());
    }
}
