//! A figure's row of solver state, and the outline of its capsules, which is derived from the
//! state.

use crate::lanes::{MAX_WIDTH, prefetch};
use crate::rig::Model;
use crate::save::{Reader, Saved, Sink};
use crate::solver::trace;
use glam::Vec3;
use std::ops::{Deref, DerefMut};

/// Dereferences to the state. Any mutable access marks the outline as stale.
#[derive(Default)]
pub(crate) struct Row {
    values: Vec<f32>,
    /// Where the state, the outline and the spare end of `values` start.
    marks: [usize; 3],
    traced: bool,
}

impl Row {
    /// Resizes the row for `model`. The values are left unspecified.
    pub fn shape(&mut self, model: &Model) {
        let (state, outline) = (model.layout.state_len, model.layout.outline_len);
        self.values.resize(state + outline + MAX_WIDTH - 1, 0.0);
        // Aligned to a cache line, so that no vector straddles two.
        let start = self.values.as_ptr().align_offset(MAX_WIDTH * size_of::<f32>()) % MAX_WIDTH;
        (self.marks, self.traced) = ([start, start + state, start + state + outline], false);
    }

    /// The state and the outline together, for a pack to write. Marks the outline as up to date.
    pub fn solved(&mut self) -> &mut [f32] {
        self.traced = true;
        &mut self.values[self.marks[0]..self.marks[2]]
    }

    /// Brings the outline up to date.
    #[inline]
    pub fn trace(&mut self, model: &Model) {
        if !self.traced {
            self.trace_alone(model);
        }
    }

    fn trace_alone(&mut self, model: &Model) {
        let (state, outline) = self.values[..self.marks[2]].split_at_mut(self.marks[1]);
        let state = &state[self.marks[0]..];
        trace(model, &model.constants, state, outline);
        self.traced = true;
    }

    /// Moves the outline by `shift`, after all the points have been moved by the same. The result
    /// differs from a fresh outline by rounding, so a slice must follow.
    pub fn shift_outline(&mut self, model: &Model, shift: Vec3) {
        let outline = &mut self.values[self.marks[1]..self.marks[2]];
        for (starts, shift) in
            outline.chunks_exact_mut(model.world_capsules.len()).zip(shift.to_array())
        {
            starts.iter_mut().for_each(|start| *start += shift);
        }
        let mut extent = model.layout.extent.get(outline, 0);
        (extent.min, extent.max) = (extent.min + shift.into(), extent.max + shift.into());
        model.layout.extent.set(outline, 0, extent);
        self.traced = true;
    }

    pub fn prefetch(&self) {
        prefetch(&self.values[self.marks[0]..self.marks[2]]);
    }

    /// As of the last [`Row::trace`].
    pub fn outline(&self) -> &[f32] {
        &self.values[self.marks[1]..self.marks[2]]
    }
}

impl Deref for Row {
    type Target = [f32];

    #[inline]
    fn deref(&self) -> &[f32] {
        &self.values[self.marks[0]..self.marks[1]]
    }
}

impl DerefMut for Row {
    #[inline]
    fn deref_mut(&mut self) -> &mut [f32] {
        self.traced = false;
        &mut self.values[self.marks[0]..self.marks[1]]
    }
}

/// Saves the state alone. A row must be shaped before it is loaded.
impl Saved for Row {
    const SHAPE: u64 = <Vec<f32> as Saved>::SHAPE;

    fn save(&self, to: &mut impl Sink) {
        to.list(self.iter().copied());
    }

    fn load(&mut self, from: &mut Reader<'_>) -> Option<()> {
        let count = from.count()?;
        from.require(count == self.len(), "state")?;
        self.iter_mut().try_for_each(|value| value.load(from))
    }
}
