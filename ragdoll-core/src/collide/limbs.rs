//! Finds where two figures meet.

use crate::lanes::{Lanes, Segment, V3};
use crate::rig::{Capsule, Model};
use crate::solver::{Body, PairContact};

/// One of the capsules that other figures meet, relative to its figure's origin.
#[derive(Clone, Copy)]
pub(crate) struct Limb {
    part: usize,
    capsule: Capsule<f32>,
    axis: Segment<f32>,
    /// Of its two ends, in m/s.
    velocities: [V3<f32>; 2],
    half_length: f32,
}

impl Limb {
    /// Appends a figure's limbs.
    pub fn of(model: &Model, state: &[f32], limbs: &mut Vec<Self>) {
        limbs.extend(model.topology.self_capsules.iter().enumerate().map(|(index, &part)| {
            let (capsule, body) = (
                model.layout.self_capsules.get(&model.constants, index),
                Body::of(model, state, part),
            );
            let (from, along) = (body.outward(capsule.from), body.outward(capsule.along));
            let velocities = [body.last.at(from), body.last.at(from + along)];
            Self {
                part,
                capsule,
                axis: Segment::new(body.centre + from, along),
                velocities,
                half_length: 0.5 * along.length(),
            }
        }));
    }

    fn velocity_at(&self, t: f32) -> V3<f32> {
        self.velocities[0] + (self.velocities[1] - self.velocities[0]) * t
    }
}

/// Calls `met` for each pair of limbs that may come within `margin` in `time`, with their indices and
/// their relative speed. The first figure's origin is `apart` from the second's.
pub(crate) fn meet(
    [firsts, seconds]: [&[Limb]; 2],
    apart: V3<f32>,
    time: f32,
    margin: f32,
    mut met: impl FnMut([usize; 2], PairContact, f32),
) {
    for (i, one) in firsts.iter().enumerate() {
        let mut axis = one.axis;
        axis.start += apart;
        for (j, other) in seconds.iter().enumerate() {
            let radii = [one.capsule.radius, other.capsule.radius];
            let [a, b] = [0, 1].map(|end| (one.velocities[end] - other.velocities[end]).abs());
            let fastest = a.x + a.y + a.z + b.x + b.y + b.z;
            let reach = one.half_length
                + other.half_length
                + radii[0]
                + radii[1]
                + 2.0 * fastest * time
                + margin;
            if (axis.at(0.5) - other.axis.at(0.5)).square() > reach * reach {
                continue;
            }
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
                met(
                    [i, j],
                    PairContact {
                        parts,
                        points,
                        radii,
                        apart,
                        normal,
                        friction: 0.0,
                        allowed_depth: f32::MAX,
                        slip: V3::default(),
                    },
                    speed,
                );
            }
        }
    }
}
