//! A part's triangle of points, seen as a rigid body.

use crate::lanes::{Lanes, M3, V3, record};
use crate::rig::Model;

record! {
    struct Body {
        /// The origin of the part's frame.
        origin: V3<F>,
        axes: M3<F>,
        /// From the origin to the centre of mass.
        arm: V3<F>,
        /// The centre of mass's velocity in m/s, and the angular velocity in rad/s.
        velocity: V3<F>,
        spin: V3<F>,
    }
}

impl<F: Lanes> Body<F> {
    /// Fits a rigid body to a `part`'s three points in `state`.
    #[inline(always)]
    pub fn fit(model: &Model, constants: &[F], state: &[F], part: usize) -> Self {
        let (layout, [a, b, c]) = (&model.layout, model.topology.triangles[part]);
        let triangle = layout.triangles.get(constants, part);
        let (at, velocity) = (layout.positions.get(state, a), layout.velocities.get(state, a));
        let (first, second) =
            (layout.positions.get(state, b) - at, layout.positions.get(state, c) - at);
        let normal = first.cross(second);
        let edges = M3 { x: first, y: second, z: normal };
        let (x, y) = (edges * triangle.x, edges * triangle.y);
        let axes = M3 { x, y, z: x.cross(y) };
        let arm = axes * layout.parts.get(constants, part).centre;

        // The rigid motion nearest to the points' velocities, which need not be rigid.
        let first_rate = layout.velocities.get(state, b) - velocity;
        let second_rate = layout.velocities.get(state, c) - velocity;
        let whirl = (first.cross(first_rate) + second.cross(second_rate)).dot(normal)
            * triangle.inverse_spread;
        let spin = (first * second_rate.dot(normal) - second * first_rate.dot(normal)
            + normal * whirl)
            * triangle.inverse_area;
        let rates = M3 { x: first_rate, y: second_rate, z: spin.cross(normal) };
        let origin = at + edges * triangle.centre - arm;
        Self { origin, axes, arm, velocity: velocity + rates * triangle.centre, spin }
    }

    /// The centre of mass.
    #[inline(always)]
    pub fn centre(&self) -> V3<F> {
        self.origin + self.arm
    }

    /// The velocity of the point at `arm` from its origin, in m/s.
    #[inline(always)]
    pub fn velocity_at(&self, arm: V3<F>) -> V3<F> {
        self.velocity + self.spin.cross(arm - self.arm)
    }
}

impl Body<f32> {
    /// [`Body::fit`] for a single figure.
    pub fn of(model: &Model, state: &[f32], part: usize) -> Self {
        Self::fit(model, &model.constants, state, part)
    }
}
