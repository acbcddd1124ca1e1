//! Places one figure's capsules, one in each lane.

use super::material::Mover;
use crate::lanes::{Lanes, MAX_WIDTH, Record, Segment, V3};
use crate::rig::{Feeler, Model};
use crate::solver::Body;
use glam::Vec3;

/// As many of a figure's capsules as there are lanes.
#[derive(Clone, Copy)]
pub(super) struct Block<F: Lanes> {
    pub axis: Segment<F>,
    pub radius: F,
    /// Of its two ends, in m/s.
    pub velocities: [V3<F>; 2],
    pub real: F::Mask,
    pub ends: F::Mask,
}

/// Where a figure is and how fast it moves.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Survey {
    pub min: Vec3,
    pub max: Vec3,
    /// Of the root part, in m/s.
    pub velocity: Vec3,
    /// Of the fastest end of a capsule, and the same relative to the root, in m/s.
    pub speed: f32,
    pub inner_speed: f32,
    /// Of the fastest part, in rad/s.
    pub spin: f32,
}

#[inline(always)]
pub(super) fn survey<F: Lanes>(
    zero: F,
    model: &Model,
    state: &[f32],
    blocks: &mut Vec<Block<F>>,
) -> Survey {
    blocks.clear();
    let (mut low, mut high) = (V3::all(zero.splat(f32::MAX)), V3::all(zero.splat(f32::MIN)));
    let (mut speed, mut inner_speed, mut spin) = (zero, zero, zero);
    let mut velocity = Vec3::ZERO;
    for first in (0..model.feelers.len()).step_by(F::WIDTH) {
        let mut fields = [zero; Feeler::<f32>::LEN];
        for (index, field) in fields.iter_mut().enumerate() {
            *field = zero.load(&model.feeler_fields[index * model.feeler_stride + first..]);
        }
        let feeler = Feeler::read(&fields);
        let corners = &model.feeler_corners[first..first + F::WIDTH];
        let at = corner_values(zero, &state[model.layout.positions.start()..], corners);
        let by = corner_values(zero, &state[model.layout.velocities.start()..], corners);
        let body = Body::fit(&feeler.inertia, at, by);
        let (from, along) = (body.outward(feeler.capsule.from), body.outward(feeler.capsule.along));
        let block = Block {
            axis: Segment::new(body.centre + from, along),
            radius: feeler.capsule.radius,
            velocities: [body.last.at(from), body.last.at(from + along)],
            real: feeler.real.above(0.5),
            ends: (feeler.real * feeler.ends).above(0.5),
        };
        if first == 0 {
            velocity = body.last.shift.lane(0);
        }
        let (min, max) = block.bounds(zero);
        (low, high) = (low.lesser(min), high.greater(max));
        for end in block.velocities {
            speed = speed.greater(end.square());
            inner_speed = inner_speed.greater((end - V3::splat(zero, velocity)).square());
        }
        spin = spin.greater(body.last.turn.square());
        blocks.push(block);
    }
    Survey {
        min: -(-low).greatest(),
        max: high.greatest(),
        velocity,
        speed: speed.greatest().sqrt(),
        inner_speed: inner_speed.greatest().sqrt(),
        spin: spin.greatest().sqrt(),
    }
}

/// The vectors in `table` for each lane's three points.
#[inline(always)]
fn corner_values<F: Lanes>(zero: F, table: &[f32], corners: &[[usize; 3]]) -> [V3<F>; 3] {
    let (table, _) = table.as_chunks::<3>();
    let mut columns = [[[0.0; MAX_WIDTH]; 3]; 3];
    for (lane, points) in corners.iter().enumerate() {
        for (column, &point) in columns.iter_mut().zip(points) {
            [column[0][lane], column[1][lane], column[2][lane]] = table[point];
        }
    }
    let mut values = [V3::all(zero); 3];
    for (value, [x, y, z]) in values.iter_mut().zip(&columns) {
        *value = V3 { x: zero.load(x), y: zero.load(y), z: zero.load(z) };
    }
    values
}

impl<F: Lanes> Block<F> {
    /// The same capsules, with their velocities as `mover` sees them.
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
