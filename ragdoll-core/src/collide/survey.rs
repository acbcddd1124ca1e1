//! Loads one figure's capsules from its outline, one in each lane.

use super::material::Mover;
use crate::lanes::{Lanes, MAX_WIDTH, Record, Segment, V3};
use crate::rig::{Extent, Model, Stretch};
use glam::Vec3;

/// As many of a figure's capsules as there are lanes.
#[derive(Clone, Copy)]
pub(super) struct Block<F: Lanes> {
    pub axis: Segment<F>,
    pub radius: F,
    /// The velocities of each capsule's two ends, in m/s.
    pub velocities: [V3<F>; 2],
    pub real: F::Mask,
    pub ends: F::Mask,
}

/// A figure's [`Extent`], for scalar code.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Survey {
    pub min: Vec3,
    pub max: Vec3,
    pub velocity: Vec3,
    pub speed: f32,
    pub inner_speed: f32,
    pub spin: f32,
}

impl Survey {
    #[inline]
    pub fn of(model: &Model, outline: &[f32]) -> Self {
        let Extent { min, max, velocity, speed, inner_speed, spin } =
            model.layout.extent.get(outline, 0);
        Self {
            min: min.into(),
            max: max.into(),
            velocity: velocity.into(),
            speed,
            inner_speed,
            spin,
        }
    }
}

/// The axes and end velocities of the capsules from the `first` on. Lanes beyond the last capsule
/// hold arbitrary finite numbers.
#[inline(always)]
pub(super) fn stretches<F: Lanes>(
    zero: F,
    model: &Model,
    outline: &[f32],
    first: usize,
) -> Stretch<F> {
    let mut fields = [zero; Stretch::<f32>::LEN];
    for (index, field) in fields.iter_mut().enumerate() {
        *field = zero.load(&outline[index * model.world_capsules.len() + first..]);
    }
    Stretch::read(&fields)
}

impl<F: Lanes> Block<F> {
    /// The capsules from the `first` on.
    #[inline(always)]
    pub fn new(zero: F, model: &Model, outline: &[f32], first: usize) -> Self {
        let (world_capsules, lane) = (&model.capsule_lanes[first / MAX_WIDTH], first % MAX_WIDTH);
        let (stretch, kind) =
            (stretches(zero, model, outline, first), zero.load(&world_capsules.kind[lane..]));
        Self {
            axis: Segment::new(stretch.start, stretch.along),
            radius: zero.load(&world_capsules.radius[lane..]),
            velocities: [stretch.first, stretch.last],
            real: kind.above(0.5),
            ends: kind.above(1.5),
        }
    }

    /// The same capsules, with their velocities relative to `mover`.
    #[inline(always)]
    pub fn relative_to(&self, mover: &Mover) -> Self {
        let (velocity, spin) =
            (V3::splat(self.radius, mover.velocity), V3::splat(self.radius, mover.spin));
        let start = self.velocities[0] - velocity - spin.cross(self.axis.start);
        let end = self.velocities[1] - velocity - spin.cross(self.axis.start + self.axis.along);
        Self { velocities: [start, end], ..*self }
    }

    /// The box around each capsule, grown by `margin`.
    #[inline(always)]
    pub fn bounds(&self, margin: F) -> (V3<F>, V3<F>) {
        let (a, b, reach) =
            (self.axis.start, self.axis.start + self.axis.along, V3::all(self.radius + margin));
        (a.lesser(b) - reach, a.greater(b) + reach)
    }

    #[inline(always)]
    pub fn velocity_at(&self, t: F) -> V3<F> {
        self.velocities[0] + (self.velocities[1] - self.velocities[0]) * t
    }
}
