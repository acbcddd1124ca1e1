//! One program over 1, 4, 8 or 16 numbers at once.

mod level;

pub use level::Simd;
