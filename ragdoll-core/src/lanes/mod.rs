//! One program over 1, 4, 8 or 16 numbers at once, with the same bits at every width.
//!
//! That holds because code written against [`Lanes`] can only add, subtract, multiply, divide, take
//! square roots, compare and select. A branch on [`Lanes::any`] must leave unchanged each lane
//! whose mask is false. The sign of a zero may differ, and [`transpose::scatter`] erases that.
//!
//! Every function over lanes is `#[inline(always)]`, so that it is compiled with the instruction
//! set of the [`Lanes::enter`] that it is called from.

mod level;
mod matrix;
mod prefetch;
mod quad;
pub(crate) mod record;
mod segment;
pub(crate) mod transpose;
mod vector;
#[cfg_attr(target_arch = "wasm32", allow(dead_code))]
mod wide;

pub use level::Simd;
pub(crate) use level::{Program, instantiate};
pub(crate) use matrix::{Cholesky, M3, Symmetric};
pub(crate) use prefetch::prefetch;
pub(crate) use quad::Quad;
pub(crate) use record::{Narrow, Record, Table, record};
pub(crate) use segment::Segment;
pub(crate) use vector::{Q4, V3, true_hinge};

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

/// The most lanes that any instruction set has. Rows are padded to a multiple of it.
pub(crate) const MAX_WIDTH: usize = 16;

/// `WIDTH` floats, worked on together.
pub(crate) trait Lanes:
    Copy
    + Send
    + Sync
    + 'static
    + Neg<Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
{
    type Mask: Copy
        + Send
        + Sync
        + BitAnd<Output = Self::Mask>
        + BitOr<Output = Self::Mask>
        + Not<Output = Self::Mask>;
    const WIDTH: usize;

    /// Runs `work` with this instruction set enabled.
    fn enter<R>(self, work: impl FnOnce() -> R) -> R;
    /// `value` in every lane. `self` only proves that the instruction set is there.
    fn splat(self, value: f32) -> Self;
    /// The first `WIDTH` of `values`.
    fn load(self, values: &[f32]) -> Self;
    fn lanes(&self) -> &[f32];
    fn lanes_mut(&mut self) -> &mut [f32];
    fn interleave(self, other: Self) -> (Self, Self);
    fn sqrt(self) -> Self;
    fn abs(self) -> Self;
    fn lt(self, other: Self) -> Self::Mask;
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self;
    fn any(mask: Self::Mask) -> bool;
    /// Bit `i` is lane `i` of `mask`.
    fn bits(mask: Self::Mask) -> u32;

    #[inline(always)]
    fn zero(self) -> Self {
        self.splat(0.0)
    }

    #[inline(always)]
    fn gt(self, other: Self) -> Self::Mask {
        other.lt(self)
    }

    #[inline(always)]
    fn below(self, value: f32) -> Self::Mask {
        self.lt(self.splat(value))
    }

    #[inline(always)]
    fn above(self, value: f32) -> Self::Mask {
        self.splat(value).lt(self)
    }

    #[inline(always)]
    fn plus(self, value: f32) -> Self {
        self + self.splat(value)
    }

    #[inline(always)]
    fn times(self, value: f32) -> Self {
        self * self.splat(value)
    }

    #[inline(always)]
    fn inverse(self) -> Self {
        self.splat(1.0) / self
    }

    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        Self::select(self.lt(other), self, other)
    }

    #[inline(always)]
    fn greater(self, other: Self) -> Self {
        Self::select(other.lt(self), self, other)
    }

    #[inline(always)]
    fn at_least(self, value: f32) -> Self {
        self.greater(self.splat(value))
    }

    /// Clamped to `0..=1`.
    #[inline(always)]
    fn saturate(self) -> Self {
        self.at_least(0.0).lesser(self.splat(1.0))
    }

    /// Clamped to `-limit..=limit`.
    #[inline(always)]
    fn within(self, limit: Self) -> Self {
        self.greater(-limit).lesser(limit)
    }

    /// Zero in the lanes that `mask` leaves out.
    #[inline(always)]
    fn only(self, mask: Self::Mask) -> Self {
        Self::select(mask, self, self.zero())
    }

    /// Assigns `value` in the lanes of `mask`, and turns a negative zero into zero. Without the
    /// addition the compiler would use a masked store, which is many times slower on AMD's
    /// processors.
    #[inline(always)]
    fn replace(&mut self, mask: Self::Mask, value: Self) {
        *self = Self::select(mask, value, *self).plus(0.0);
    }

    /// -1 where negative, and otherwise 1.
    #[inline(always)]
    fn side(self) -> Self {
        Self::select(self.below(0.0), self.splat(-1.0), self.splat(1.0))
    }

    /// The greatest lane. Unlike a sum, it does not depend on the order of the lanes.
    #[inline(always)]
    fn greatest(self) -> f32 {
        let mut folded = self;
        for _ in 0..Self::WIDTH.ilog2() {
            let (low, high) = folded.interleave(folded);
            folded = low.greater(high);
        }
        folded.lanes()[0]
    }
}
