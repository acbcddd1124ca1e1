//! The checksum at the end of a saved set or world.

use ragdoll_core::__private::{Hasher, Sink};

/// Altered bytes, with the checksum that they need.
pub fn resealed(input: &[u8]) -> Vec<u8> {
    let mut bytes = input.to_vec();
    if let Some((body, checksum)) = bytes.split_last_chunk_mut() {
        *checksum = Hasher::of(|to| to.put(body)).to_le_bytes();
    }
    bytes
}
