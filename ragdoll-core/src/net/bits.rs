//! Numbers packed into bytes, lowest bit first.

use crate::error::{Result, ensure};
use crate::limits::MAX_UPDATE_BYTES;

pub(super) struct Writer {
    bytes: [u8; MAX_UPDATE_BYTES],
    at: usize,
}

impl Writer {
    pub fn new() -> Self {
        Self { bytes: [0; MAX_UPDATE_BYTES], at: 0 }
    }

    /// Writes the lowest `width` bits of `value`, at most 56.
    pub fn put(&mut self, value: u64, width: u32) {
        let shifted = (value & ((1 << width) - 1)) << (self.at % 8);
        for (byte, new) in self.bytes[self.at / 8..].iter_mut().zip(shifted.to_le_bytes()) {
            *byte |= new;
        }
        self.at += width as usize;
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes[..self.at.div_ceil(8)]
    }
}

pub(super) struct Reader<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, at: 0 }
    }

    /// Reads `width` bits, at most 56.
    pub fn take(&mut self, width: u32) -> Result<u64> {
        let (start, end, length) = (self.at, self.at + width as usize, self.bytes.len());
        ensure!(end.div_ceil(8) <= length, "the update is cut short, at {length} bytes");
        self.at = end;
        let bytes = self.bytes[start / 8..end.div_ceil(8)].iter().rev();
        let word = bytes.fold(0, |word, &byte| word << 8 | u64::from(byte));
        Ok(word >> (start % 8) & ((1 << width) - 1))
    }

    /// Reads a number in two's complement.
    pub fn take_signed(&mut self, width: u32) -> Result<i64> {
        Ok((self.take(width)? << (64 - width)) as i64 >> (64 - width))
    }

    pub fn finish(self) -> Result<()> {
        let (used, length) = (self.at.div_ceil(8), self.bytes.len());
        ensure!(used == length, "the update is {used} bytes long, but {length} were given");
        Ok(())
    }
}

/// A mixed-radix integer of up to 255 bytes, which lets an angle have any number of levels, and not
/// only a power of two.
pub(super) struct Digits {
    words: [u32; 64],
    bytes: usize,
}

impl Digits {
    pub fn new(bytes: u8) -> Self {
        Self { words: [0; 64], bytes: bytes.into() }
    }

    /// Adds a lowest digit.
    pub fn push(&mut self, digit: u16, radix: u16) {
        let mut carry = u64::from(digit);
        for word in &mut self.words[..self.bytes.div_ceil(4)] {
            carry += u64::from(*word) * u64::from(radix);
            *word = carry as u32;
            carry >>= 32;
        }
    }

    /// Removes the lowest digit.
    pub fn pop(&mut self, radix: u16) -> u16 {
        let mut rest = 0;
        for word in self.words[..self.bytes.div_ceil(4)].iter_mut().rev() {
            let both = rest << 32 | u64::from(*word);
            (*word, rest) = ((both / u64::from(radix)) as u32, both % u64::from(radix));
        }
        rest as u16
    }

    pub fn write(&self, to: &mut Writer) {
        for byte in 0..self.bytes {
            to.put((self.words[byte / 4] >> (byte % 4 * 8)).into(), 8);
        }
    }

    pub fn read(bytes: u8, from: &mut Reader<'_>) -> Result<Self> {
        let mut digits = Self::new(bytes);
        for byte in 0..digits.bytes {
            digits.words[byte / 4] |= (from.take(8)? as u32) << (byte % 4 * 8);
        }
        Ok(digits)
    }
}
