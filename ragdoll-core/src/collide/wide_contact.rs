//! SIMD contact points, one for each capsule of a block, and lists of them.

use super::solids::Parting;
use crate::lanes::{Lanes, V3};

/// The gap of a contact in the lanes that it does not apply to.
pub(super) const NONE: f32 = 1e30;

/// A witness point this near to a plane, in metres, counts as on it.
pub(super) const ON_PLANE: f32 = 5e-4;

#[derive(Clone, Copy)]
pub(super) struct WideContact<F: Lanes> {
    pub parting: Parting<F>,
    pub gap: F,
    /// The fraction of the way along the capsule's axis.
    pub t: F,
    /// Index among the figure's obstacles.
    pub obstacle: F,
}

impl<F: Lanes> WideContact<F> {
    #[inline(always)]
    pub fn none(zero: F) -> Self {
        let parting =
            Parting { normal: V3::all(zero), witness: V3::all(zero), face: zero.above(0.0) };
        Self { parting, gap: zero.splat(NONE), t: zero, obstacle: zero }
    }

    #[inline(always)]
    pub fn applies(&self) -> F::Mask {
        self.gap.below(NONE)
    }

    #[inline(always)]
    pub fn drop_in(&mut self, lanes: F::Mask) {
        self.gap.replace(lanes, self.gap.splat(NONE));
    }

    #[inline(always)]
    pub fn height_of(&self, point: V3<F>) -> F {
        self.parting.normal.dot(point - self.parting.witness)
    }

    #[inline(always)]
    pub fn hides(&self, other: &Self) -> F::Mask {
        self.applies() & self.height_of(other.parting.witness).below(ON_PLANE)
    }

    #[inline(always)]
    pub fn take_if_nearer(&mut self, other: &Self) {
        let nearer = other.gap.lt(self.gap);
        let (own, others) = (self.parting, other.parting);
        *self = Self {
            parting: Parting {
                normal: V3::select(nearer, others.normal, own.normal),
                witness: V3::select(nearer, others.witness, own.witness),
                face: (nearer & others.face) | (!nearer & own.face),
            },
            gap: F::select(nearer, other.gap, self.gap),
            t: F::select(nearer, other.t, self.t),
            obstacle: F::select(nearer, other.obstacle, self.obstacle),
        };
    }
}

/// Contacts that each apply to at least one lane.
pub(super) struct List<F: Lanes> {
    pub room: Vec<WideContact<F>>,
    pub len: usize,
}

impl<F: Lanes> List<F> {
    /// Keeps `touch` if it is `wanted`, with no branch on that unpredictable condition.
    #[inline(always)]
    pub fn offer(&mut self, touch: WideContact<F>, wanted: bool) {
        if self.len == self.room.len() {
            self.grow();
        }
        self.room[self.len] = touch;
        self.len += usize::from(wanted);
    }

    #[cold]
    fn grow(&mut self) {
        self.room.extend_from_within(..);
    }

    #[inline(always)]
    pub fn touches(&mut self) -> &mut [WideContact<F>] {
        &mut self.room[..self.len]
    }
}
