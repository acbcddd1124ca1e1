//! The Verlet points in a row of state.

use crate::lanes::{Lanes, Record, V3};
use crate::rig::Model;

/// Where each point is, and how it moves.
pub(super) struct Points<'a, F> {
    at: &'a mut [[F; 3]],
    by: &'a mut [[F; 3]],
}

impl<'a, F: Lanes> Points<'a, F> {
    #[inline(always)]
    pub fn new(model: &Model, state: &'a mut [F]) -> Self {
        let (layout, count) = (&model.layout, model.topology.point_count);
        let (at, by) = state.split_at_mut(layout.velocities.start());
        let at = &mut at[layout.positions.start()..];
        Self { at: &mut at.as_chunks_mut().0[..count], by: &mut by.as_chunks_mut().0[..count] }
    }

    #[inline(always)]
    pub fn at(&self, point: usize) -> V3<F> {
        V3::read(&self.at[point])
    }

    #[inline(always)]
    pub fn by(&self, point: usize) -> V3<F> {
        V3::read(&self.by[point])
    }

    #[inline(always)]
    pub fn set_by(&mut self, point: usize, by: V3<F>) {
        by.write(&mut self.by[point]);
    }

    /// Takes the Verlet step.
    #[inline(always)]
    pub fn advance(&mut self) {
        for (at, by) in self.at.iter_mut().zip(&*self.by) {
            (V3::read(at) + V3::read(by)).write(at);
        }
    }
}
