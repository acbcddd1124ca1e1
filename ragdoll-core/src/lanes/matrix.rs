//! Three-by-three matrices whose entries are lanes.

use super::{Lanes, V3, record};
use std::ops::{Add, AddAssign, Mul};

record! {
    /// A matrix, by its columns.
    struct M3 { x: V3<F>, y: V3<F>, z: V3<F>, }
}

record! {
    /// A symmetric matrix: its diagonal, and its `yz`, `zx` and `xy` entries.
    struct Symmetric { diagonal: V3<F>, products: V3<F>, }
}

impl<F: Lanes> M3<F> {
    /// The matrix that takes `v` to `left × v`.
    #[inline(always)]
    pub fn crossing(left: V3<F>) -> Self {
        let zero = left.x.zero();
        Self {
            x: V3 { x: zero, y: left.z, z: -left.y },
            y: V3 { x: -left.z, y: zero, z: left.x },
            z: V3 { x: left.y, y: -left.x, z: zero },
        }
    }

    /// `left` times the transpose of `right`.
    #[inline(always)]
    pub fn outer(left: V3<F>, right: V3<F>) -> Self {
        Self { x: left * right.x, y: left * right.y, z: left * right.z }
    }

    #[inline(always)]
    pub fn transposed(&self) -> Self {
        let Self { x, y, z } = self;
        Self {
            x: V3 { x: x.x, y: y.x, z: z.x },
            y: V3 { x: x.y, y: y.y, z: z.y },
            z: V3 { x: x.z, y: y.z, z: z.z },
        }
    }

    /// Its transpose times `v`.
    #[inline(always)]
    pub fn project(&self, v: V3<F>) -> V3<F> {
        V3 { x: self.x.dot(v), y: self.y.dot(v), z: self.z.dot(v) }
    }

    /// Its transpose times itself.
    #[inline(always)]
    pub fn gram(&self) -> Symmetric<F> {
        let Self { x, y, z } = *self;
        Symmetric {
            diagonal: V3 { x: x.square(), y: y.square(), z: z.square() },
            products: V3 { x: y.dot(z), y: z.dot(x), z: x.dot(y) },
        }
    }

    /// Itself plus its transpose.
    #[inline(always)]
    pub fn doubled(&self) -> Symmetric<F> {
        let Self { x, y, z } = self;
        Symmetric {
            diagonal: V3 { x: x.x + x.x, y: y.y + y.y, z: z.z + z.z },
            products: V3 { x: y.z + z.y, y: z.x + x.z, z: x.y + y.x },
        }
    }
}

impl<F: Lanes> Mul<V3<F>> for M3<F> {
    type Output = V3<F>;
    #[inline(always)]
    fn mul(self, v: V3<F>) -> V3<F> {
        self.x * v.x + self.y * v.y + self.z * v.z
    }
}

impl<F: Lanes> AddAssign for M3<F> {
    #[inline(always)]
    fn add_assign(&mut self, o: Self) {
        *self = Self { x: self.x + o.x, y: self.y + o.y, z: self.z + o.z };
    }
}

impl<F: Lanes> Symmetric<F> {
    /// The identity times `value`.
    #[inline(always)]
    pub fn scalar(value: F) -> Self {
        Self { diagonal: V3::all(value), products: V3::all(value.zero()) }
    }

    /// `left` times the transpose of `right`, which must be parallel to it.
    #[inline(always)]
    pub fn outer(left: V3<F>, right: V3<F>) -> Self {
        let products = V3 { x: left.y * right.z, y: left.z * right.x, z: left.x * right.y };
        Self { diagonal: left.scaled(right), products }
    }

    /// Adds the identity times `value`.
    #[inline(always)]
    pub fn raise(&mut self, value: F) {
        self.diagonal += V3::all(value);
    }

    #[inline(always)]
    pub fn minus(&self, o: &Self) -> Self {
        Self { diagonal: self.diagonal - o.diagonal, products: self.products - o.products }
    }

    #[inline(always)]
    pub fn columns(&self) -> M3<F> {
        let (d, p) = (self.diagonal, self.products);
        M3 {
            x: V3 { x: d.x, y: p.z, z: p.y },
            y: V3 { x: p.z, y: d.y, z: p.x },
            z: V3 { x: p.y, y: p.x, z: d.z },
        }
    }

    /// The tensor rotated by `axes`: `R S Rᵀ`.
    #[inline(always)]
    pub fn turned(&self, axes: &M3<F>) -> Self {
        let rows = axes.transposed();
        let (x, y, z) = (*self * rows.x, *self * rows.y, *self * rows.z);
        Self {
            diagonal: V3 { x: rows.x.dot(x), y: rows.y.dot(y), z: rows.z.dot(z) },
            products: V3 { x: rows.y.dot(z), y: rows.z.dot(x), z: rows.x.dot(y) },
        }
    }
}

impl<F: Lanes> Mul<V3<F>> for Symmetric<F> {
    type Output = V3<F>;
    #[inline(always)]
    fn mul(self, v: V3<F>) -> V3<F> {
        self.columns() * v
    }
}

impl<F: Lanes> Add for Symmetric<F> {
    type Output = Self;
    #[inline(always)]
    fn add(self, o: Self) -> Self {
        Self { diagonal: self.diagonal + o.diagonal, products: self.products + o.products }
    }
}

impl<F: Lanes> AddAssign for Symmetric<F> {
    #[inline(always)]
    fn add_assign(&mut self, o: Self) {
        *self = *self + o;
    }
}

record! {
    /// The lower triangle `L` for which `L Lᵀ` is a given positive definite matrix: the inverse of
    /// its diagonal, and its `zy`, `zx` and `yx` entries.
    struct Cholesky { inverse: V3<F>, below: V3<F>, }
}

impl<F: Lanes> Cholesky<F> {
    /// Factorises `matrix`. A pivot that is lost to rounding is raised to the rounding error's
    /// size.
    #[inline(always)]
    pub fn of(matrix: &Symmetric<F>) -> Self {
        let (d, p) = (matrix.diagonal, matrix.products);
        let floor = (d.x.abs() + d.y.abs() + d.z.abs()).times(3e-7).plus(1e-30);
        let x = d.x.greater(floor).sqrt().inverse();
        let (yx, zx) = (p.z * x, p.y * x);
        let y = (d.y - yx * yx).greater(floor).sqrt().inverse();
        let zy = (p.x - zx * yx) * y;
        let z = (d.z - zx * zx - zy * zy).greater(floor).sqrt().inverse();
        Self { inverse: V3 { x, y, z }, below: V3 { x: zy, y: zx, z: yx } }
    }

    /// `L⁻¹ v`.
    #[inline(always)]
    pub fn forward(&self, v: V3<F>) -> V3<F> {
        let Self { inverse, below } = self;
        let x = v.x * inverse.x;
        let y = (v.y - below.z * x) * inverse.y;
        V3 { x, y, z: (v.z - below.y * x - below.x * y) * inverse.z }
    }

    /// `L⁻ᵀ v`.
    #[inline(always)]
    pub fn backward(&self, v: V3<F>) -> V3<F> {
        let Self { inverse, below } = self;
        let z = v.z * inverse.z;
        let y = (v.y - below.x * z) * inverse.y;
        V3 { x: (v.x - below.z * y - below.y * z) * inverse.x, y, z }
    }

    /// The matrix's inverse times `v`.
    #[inline(always)]
    pub fn solve(&self, v: V3<F>) -> V3<F> {
        self.backward(self.forward(v))
    }
}
