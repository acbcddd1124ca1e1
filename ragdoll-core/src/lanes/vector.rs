//! Vectors and quaternions whose components are lanes.

use super::{Lanes, record};
use glam::{Quat, Vec3};
use std::ops::{Add, AddAssign, Mul, Neg, Sub, SubAssign};

/// Keeps a division by a squared length finite without changing any length that matters.
const TINY: f32 = 1e-30;

record! {
    struct V3 { x: F, y: F, z: F, }
}

record! {
    /// A quaternion.
    struct Q4 { v: V3<F>, w: F, }
}

impl<F: Lanes> V3<F> {
    #[inline(always)]
    pub fn splat(like: F, v: Vec3) -> Self {
        Self { x: like.splat(v.x), y: like.splat(v.y), z: like.splat(v.z) }
    }

    #[inline(always)]
    pub fn all(value: F) -> Self {
        Self { x: value, y: value, z: value }
    }

    #[inline(always)]
    pub fn dot(self, o: Self) -> F {
        self.x * o.x + self.y * o.y + self.z * o.z
    }

    #[inline(always)]
    pub fn cross(self, o: Self) -> Self {
        Self {
            x: self.y * o.z - self.z * o.y,
            y: self.z * o.x - self.x * o.z,
            z: self.x * o.y - self.y * o.x,
        }
    }

    /// Its components along three directions.
    #[inline(always)]
    pub fn along(self, [x, y, z]: [Vec3; 3]) -> Self {
        let like = self.x;
        Self {
            x: self.dot(Self::splat(like, x)),
            y: self.dot(Self::splat(like, y)),
            z: self.dot(Self::splat(like, z)),
        }
    }

    /// Multiplied component by component.
    #[inline(always)]
    pub fn scaled(self, o: Self) -> Self {
        Self { x: self.x * o.x, y: self.y * o.y, z: self.z * o.z }
    }

    #[inline(always)]
    pub fn square(self) -> F {
        self.dot(self)
    }

    /// The length, never zero, so that it is safe to divide by.
    #[inline(always)]
    pub fn length(self) -> F {
        self.square().plus(TINY).sqrt()
    }

    /// Normalised; zero stays zero.
    #[inline(always)]
    pub fn unit(self) -> Self {
        self * self.length().inverse()
    }

    /// The vector minus its component along the unit vector `axis`.
    #[inline(always)]
    pub fn across(self, axis: Self) -> Self {
        self - axis * self.dot(axis)
    }

    #[inline(always)]
    pub fn select(mask: F::Mask, yes: Self, no: Self) -> Self {
        Self {
            x: F::select(mask, yes.x, no.x),
            y: F::select(mask, yes.y, no.y),
            z: F::select(mask, yes.z, no.z),
        }
    }

    #[inline(always)]
    pub fn only(self, mask: F::Mask) -> Self {
        Self { x: self.x.only(mask), y: self.y.only(mask), z: self.z.only(mask) }
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self { x: self.x.abs(), y: self.y.abs(), z: self.z.abs() }
    }

    #[inline(always)]
    pub fn lesser(self, o: Self) -> Self {
        Self { x: self.x.lesser(o.x), y: self.y.lesser(o.y), z: self.z.lesser(o.z) }
    }

    #[inline(always)]
    pub fn greater(self, o: Self) -> Self {
        Self { x: self.x.greater(o.x), y: self.y.greater(o.y), z: self.z.greater(o.z) }
    }

    #[inline(always)]
    pub fn largest(self) -> F {
        self.x.greater(self.y).greater(self.z)
    }

    #[inline(always)]
    pub fn set_lane(&mut self, lane: usize, v: V3<f32>) {
        (self.x.lanes_mut()[lane], self.y.lanes_mut()[lane], self.z.lanes_mut()[lane]) =
            (v.x, v.y, v.z);
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Vec3 {
        Vec3::new(self.x.lanes()[lane], self.y.lanes()[lane], self.z.lanes()[lane])
    }
}

macro_rules! componentwise {
    ($($name:ident $method:ident $assign:ident $assign_method:ident),*) => {$(
        impl<F: Lanes> $name for V3<F> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, o: Self) -> Self {
                Self { x: self.x.$method(o.x), y: self.y.$method(o.y), z: self.z.$method(o.z) }
            }
        }

        impl<F: Lanes> $assign for V3<F> {
            #[inline(always)]
            fn $assign_method(&mut self, o: Self) {
                *self = self.$method(o);
            }
        }
    )*};
}
componentwise!(Add add AddAssign add_assign, Sub sub SubAssign sub_assign);

impl<F: Lanes> Mul<F> for V3<F> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, k: F) -> Self {
        Self { x: self.x * k, y: self.y * k, z: self.z * k }
    }
}

impl<F: Lanes> Neg for V3<F> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self { x: -self.x, y: -self.y, z: -self.z }
    }
}

impl<F: Lanes> Q4<F> {
    /// The rotation that takes the world's axes to three orthonormal ones. Not normalised.
    #[inline(always)]
    pub fn from_axes([x, y, z]: [V3<F>; 3]) -> Self {
        let (sum, twist) = (
            V3 { x: y.z + z.y, y: z.x + x.z, z: x.y + y.x },
            V3 { x: y.z - z.y, y: z.x - x.z, z: x.y - y.x },
        );
        let mostly_w = Self { v: twist, w: (x.x + y.y + z.z).plus(1.0) };
        let mostly_x =
            Self { v: V3 { x: (x.x - y.y - z.z).plus(1.0), y: sum.z, z: sum.y }, w: twist.x };
        let mostly_y =
            Self { v: V3 { x: sum.z, y: (y.y - x.x - z.z).plus(1.0), z: sum.x }, w: twist.y };
        let mostly_z =
            Self { v: V3 { x: sum.y, y: sum.x, z: (z.z - x.x - y.y).plus(1.0) }, w: twist.z };
        let x_or_y = Self::select(x.x.gt(y.y), mostly_x, mostly_y);
        let z_or_w = Self::select(x.x.lt(-y.y), mostly_z, mostly_w);
        Self::select(z.z.below(0.0), x_or_y, z_or_w)
    }

    #[inline(always)]
    pub fn select(mask: F::Mask, yes: Self, no: Self) -> Self {
        Self { v: V3::select(mask, yes.v, no.v), w: F::select(mask, yes.w, no.w) }
    }

    /// `self` after `o`.
    #[inline(always)]
    pub fn after(self, o: Self) -> Self {
        Self {
            v: o.v * self.w + self.v * o.w + self.v.cross(o.v),
            w: self.w * o.w - self.v.dot(o.v),
        }
    }

    #[inline(always)]
    pub fn reversed(self) -> Self {
        Self { v: -self.v, w: self.w }
    }

    #[inline(always)]
    pub fn unit(self) -> Self {
        let k = (self.v.square() + self.w * self.w).plus(TINY).sqrt().inverse();
        Self { v: self.v * k, w: self.w * k }
    }

    /// Rotated further by a small rotation vector, and normalised. A point then moves by exactly
    /// `turn` crossed with the mean of its old and new positions.
    #[inline(always)]
    pub fn advanced(self, turn: V3<F>) -> Self {
        let half = turn * self.w.splat(0.5);
        Self { v: self.v + half * self.w + half.cross(self.v), w: self.w - half.dot(self.v) }.unit()
    }

    /// The rotated X, Y and Z axes.
    #[inline(always)]
    pub fn axes(self) -> [V3<F>; 3] {
        let (v, twice) = (self.v, self.v + self.v);
        let (square, turn) = (v.scaled(twice), twice * self.w);
        let (yz, zx, xy) = (v.y * twice.z, v.z * twice.x, v.x * twice.y);
        let one = self.w.splat(1.0);
        [
            V3 { x: one - square.y - square.z, y: xy + turn.z, z: zx - turn.y },
            V3 { x: xy - turn.z, y: one - square.z - square.x, z: yz + turn.x },
            V3 { x: zx + turn.y, y: yz - turn.x, z: one - square.x - square.y },
        ]
    }
}

impl From<Vec3> for V3<f32> {
    #[inline(always)]
    fn from(v: Vec3) -> Self {
        Self { x: v.x, y: v.y, z: v.z }
    }
}

impl From<V3<f32>> for Vec3 {
    #[inline(always)]
    fn from(v: V3<f32>) -> Self {
        Self::new(v.x, v.y, v.z)
    }
}

impl From<Quat> for Q4<f32> {
    #[inline(always)]
    fn from(q: Quat) -> Self {
        Self { v: q.xyz().into(), w: q.w }
    }
}

impl From<Q4<f32>> for Quat {
    #[inline(always)]
    fn from(q: Q4<f32>) -> Self {
        Self::from_xyzw(q.v.x, q.v.y, q.v.z, q.w)
    }
}

/// Projects `rotation` onto a hinge: keeps only its turn about the X axis of `neutral`.
#[inline(always)]
pub(crate) fn true_hinge<F: Lanes>(neutral: Q4<F>, rotation: Q4<F>) -> Q4<F> {
    let bend = neutral.reversed().after(rotation);
    let zero = bend.w.zero();
    neutral.after(Q4 { v: V3 { x: bend.v.x, y: zero, z: zero }, w: bend.w.plus(1e-12) }).unit()
}
