//! A part's body frame and mass properties, from its triangle of point masses.

use super::layout::{EdgeWeights, Inertia};
use super::points::{Points, locate};
use crate::frame::Frame;
use crate::lanes::V3;
use crate::math;
use glam::Vec3;

/// The body frame of `part` in model space, and what the solver needs to find it again.
///
/// A point that several parts share is split evenly between their bodies, whichever part its mass came
/// from. So a light arm that lands on its shoulder meets the ground with some of the trunk's weight.
pub(super) fn body_frame(points: &Points, part: usize) -> (Frame, Inertia<f32>) {
    let (corners, _) = points.triangles[part];
    let sharers =
        |corner| points.triangles.iter().filter(|(corners, _)| corners.contains(&corner)).count();
    let ownership = Vec3::from(corners.map(|corner| 1.0 / sharers(corner) as f32));
    let masses = ownership * Vec3::from(corners.map(|corner| points.masses[corner]));
    let mass = masses.element_sum();
    let shares = masses / mass;
    let at = corners.map(|corner| points.positions[corner]);
    let centre = at[0] + (at[1] - at[0]) * shares[1] + (at[2] - at[0]) * shares[2];
    let spread = |a: Vec3, b: Vec3| -> f32 {
        (0..3).map(|i| mass * shares[i] * (at[i] - centre).dot(a) * (at[i] - centre).dot(b)).sum()
    };

    let w = (at[1] - at[0]).cross(at[2] - at[0]).normalize();
    let a = (at[1] - at[0]).normalize();
    let b = w.cross(a);
    let (sin, cos) =
        libm::sincosf(0.5 * libm::atan2f(2.0 * spread(a, b), spread(a, a) - spread(b, b)));
    let v = a * cos + b * sin;
    let u = v.cross(w);
    let (along_u, along_v) = (spread(u, u), spread(v, v));

    let weights = |axis: Vec3| {
        let (weights, _) = locate([Vec3::ZERO, at[1] - at[0], at[2] - at[0]], axis);
        EdgeWeights { first: weights.y, second: weights.z }
    };
    let inertia = Inertia {
        centre: EdgeWeights { first: shares[1], second: shares[2] },
        u: weights(u),
        v: weights(v),
        inverse_mass: 1.0 / mass,
        inverse_moment: V3 { x: 1.0 / along_v, y: 1.0 / along_u, z: 1.0 / (along_u + along_v) },
        u_share: along_u / (along_u + along_v),
        ownership: ownership.into(),
    };
    (Frame { position: centre, rotation: math::from_y_and_x(v, u) }, inertia)
}
