//! Closest points on line segments.

use super::{Lanes, V3};

/// The points `start + along * t` for `t` from 0 to 1.
#[derive(Clone, Copy)]
pub(crate) struct Segment<F> {
    pub start: V3<F>,
    pub along: V3<F>,
    square: F,
    inverse_square: F,
}

impl<F: Lanes> Segment<F> {
    #[inline(always)]
    pub fn new(start: V3<F>, along: V3<F>) -> Self {
        let square = along.square().plus(1e-14);
        Self { start, along, square, inverse_square: square.inverse() }
    }

    /// A segment of zero length, made without lane arithmetic.
    pub fn point(at: V3<F>) -> Self {
        let zero = at.x.zero();
        Self { start: at, along: V3::all(zero), square: zero, inverse_square: zero }
    }

    #[inline(always)]
    pub fn length(&self) -> F {
        self.square.sqrt()
    }

    #[inline(always)]
    pub fn at(&self, t: F) -> V3<F> {
        self.start + self.along * t
    }

    /// The `t` nearest to `point`.
    #[inline(always)]
    pub fn nearest(&self, point: V3<F>) -> F {
        ((point - self.start).dot(self.along) * self.inverse_square).saturate()
    }

    /// The `t` on each segment that is nearest to the other.
    ///
    /// Between nearly parallel segments the exact answer jumps from end to end. `centring` draws it
    /// toward the middle instead, and is roughly the square of the angle below which that applies.
    #[inline(always)]
    pub fn closest(&self, other: &Self, centring: f32) -> (F, F) {
        let apart = self.start - other.start;
        let (shared, own, others) =
            (self.along.dot(other.along), self.along.dot(apart), other.along.dot(apart));
        let both = self.square * other.square;
        let bias = both.times(centring);
        let free = (shared * others - own * other.square + bias.times(0.5))
            / (both - shared * shared + bias);
        let t = ((shared * free.saturate() + others) * other.inverse_square).saturate();
        (((shared * t - own) * self.inverse_square).saturate(), t)
    }
}
