//! Four lanes on any processor, for scalar code that does one calculation in several directions.

use super::Lanes;
use glam::Vec4;
use std::ops::{Add, Div, Mul, Neg, Sub};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Quad(pub Vec4);

macro_rules! operators {
    ($($name:ident $method:ident),*) => {$(
        impl $name for Quad {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
    )*};
}
operators!(Add add, Sub sub, Mul mul, Div div);

impl Neg for Quad {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Lanes for Quad {
    /// Bit `i` is lane `i`, and the higher bits mean nothing.
    type Mask = u32;
    const WIDTH: usize = 4;

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
    #[inline(always)]
    fn splat(self, value: f32) -> Self {
        Self(Vec4::splat(value))
    }
    fn load(self, values: &[f32]) -> Self {
        Self(Vec4::from_slice(values))
    }
    fn lanes(&self) -> &[f32] {
        self.0.as_ref()
    }
    fn lanes_mut(&mut self) -> &mut [f32] {
        self.0.as_mut()
    }
    #[inline(always)]
    fn interleave(self, other: Self) -> (Self, Self) {
        let (a, b) = (self.0, other.0);
        (Self(Vec4::new(a.x, b.x, a.y, b.y)), Self(Vec4::new(a.z, b.z, a.w, b.w)))
    }
    fn sqrt(self) -> Self {
        Self(self.0.map(f32::sqrt))
    }
    fn abs(self) -> Self {
        Self(self.0.abs())
    }
    fn lt(self, other: Self) -> u32 {
        self.0.cmplt(other.0).bitmask()
    }
    fn select(mask: u32, yes: Self, no: Self) -> Self {
        Self(Vec4::from(std::array::from_fn(|lane| {
            if mask >> lane & 1 == 1 { yes.0[lane] } else { no.0[lane] }
        })))
    }
    fn any(mask: u32) -> bool {
        Self::bits(mask) != 0
    }
    fn bits(mask: u32) -> u32 {
        mask & 0b1111
    }
}
