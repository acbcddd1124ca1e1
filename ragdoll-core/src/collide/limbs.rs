//! Finds where two figures meet.

use crate::lanes::{Lanes, Segment, V3};
use crate::rig::{Capsule, Model};
use crate::solver::{Body, STEP};
use glam::{Vec3, Vec3A};
use std::ops::ControlFlow;

/// A capsule of one figure that is near a capsule of another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PairContact {
    pub parts: [usize; 2],
    /// The closest point on each axis, in its part's frame.
    pub points: [V3<f32>; 2],
    pub radii: [f32; 2],
    /// The first figure's origin, from the second's.
    pub apart: V3<f32>,
    /// Toward the first.
    pub normal: V3<f32>,
}

/// One of the capsules that other figures meet, relative to its figure's origin.
#[derive(Clone, Copy)]
pub(crate) struct Limb {
    part: usize,
    capsule: Capsule<f32>,
    axis: Segment<f32>,
    /// Of its two ends, in m/s.
    velocities: [V3<f32>; 2],
    /// The box that it stays in for a step, relative to its figure's origin.
    bounds: [Vec3A; 2],
}

impl Limb {
    /// Appends a figure's limbs.
    pub fn of(model: &Model, state: &[f32], limbs: &mut Vec<Self>) {
        limbs.extend(model.topology.self_capsules.iter().enumerate().map(|(index, &part)| {
            let (capsule, body) = (
                model.layout.self_capsules.get(&model.constants, index),
                Body::of(model, state, part),
            );
            let (from, along) = (body.axes * capsule.from, body.axes * capsule.along);
            let velocities = [body.velocity_at(from), body.velocity_at(from + along)];
            let axis = Segment::new(body.origin + from, along);
            let [start, end] = [axis.start, axis.start + along].map(wide);
            let [first, last] = velocities.map(|velocity| wide(velocity) * STEP as f32);
            // A blow from a third figure can turn it aside.
            let padding = capsule.radius + 0.5 * first.abs().max(last.abs()).max_element();
            let min = start.min(start + first).min(end.min(end + last)) - padding;
            let max = start.max(start + first).max(end.max(end + last)) + padding;
            Self { part, capsule, axis, velocities, bounds: [min, max] }
        }));
    }

    fn velocity_at(&self, t: f32) -> V3<f32> {
        self.velocities[0] + (self.velocities[1] - self.velocities[0]) * t
    }
}

fn wide(vector: V3<f32>) -> Vec3A {
    Vec3::from(vector).into()
}

fn overlap([min, max]: [Vec3A; 2], [other_min, other_max]: [Vec3A; 2]) -> bool {
    (min.cmple(other_max) & other_min.cmple(max)).all()
}

/// Calls `met` for each pair of limbs that may come within `margin` in `time`, with their indices and
/// their relative speed, until it breaks. The first figure's origin is `apart` from the second's.
pub(crate) fn meet(
    [firsts, seconds]: [&[Limb]; 2],
    apart: V3<f32>,
    time: f32,
    margin: f32,
    mut met: impl FnMut([usize; 2], PairContact, f32) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let widen =
        |[min, max]: [Vec3A; 2], limb: &Limb| [min.min(limb.bounds[0]), max.max(limb.bounds[1])];
    let whole = seconds.iter().fold([Vec3A::MAX, Vec3A::MIN], widen);
    for (i, one) in firsts.iter().enumerate() {
        let bounds = [one.bounds[0] + wide(apart) - margin, one.bounds[1] + wide(apart) + margin];
        if !overlap(bounds, whole) {
            continue;
        }
        let mut axis = one.axis;
        axis.start += apart;
        for (j, other) in seconds.iter().enumerate().filter(|it| overlap(bounds, it.1.bounds)) {
            let radii = [one.capsule.radius, other.capsule.radius];
            let (s, t) = axis.closest(&other.axis, 0.03);
            // The nudge gives a direction to axes that meet exactly.
            let between = axis.at(s) - other.axis.at(t) + V3 { x: 3e-8, y: 1e-7, z: 5e-8 };
            let (normal, moving) = (between.unit(), one.velocity_at(s) - other.velocity_at(t));
            let (speed, closing) = (moving.length(), (-normal.dot(moving)).at_least(0.0));
            if between.length() - radii[0] - radii[1] < (closing + 0.5 * speed) * time + margin {
                let points = [
                    one.capsule.from + one.capsule.along * s,
                    other.capsule.from + other.capsule.along * t,
                ];
                let parts = [one.part, other.part];
                met([i, j], PairContact { parts, points, radii, apart, normal }, speed)?;
            }
        }
    }
    ControlFlow::Continue(())
}
