//! What the three rows of a coupling do to the scaled speeds of the figures and props that it
//! joins.
//!
//! The rows pass through the same joints, so they are propagated together, one in each lane.

use super::tree::{Factor, Spatial};
use crate::lanes::{Cholesky, Lanes, Quad, Record, Symmetric, V3};
use crate::rig::Topology;
use glam::{Vec3, Vec3A, Vec4};

/// What a unit of each row's impulse does to the speeds at one place.
#[derive(Clone, Copy)]
pub(super) struct Response {
    pub place: usize,
    pub rows: [Vec3A; 3],
}

/// One figure's factorised tree, for the current substep.
pub(super) struct Factors<'a> {
    pub topology: &'a Topology,
    pub joints: &'a [Factor<f32>],
    pub slider: &'a Cholesky<f32>,
    /// The index of the figure's first scaled speeds.
    pub start: usize,
}

/// Packs three vectors into one, with a vector in each lane.
#[inline(always)]
pub(super) fn in_lanes(vectors: [Vec3; 3]) -> V3<Quad> {
    let [x, y, z] = transposed(vectors.map(|it| Quad(it.extend(0.0))));
    V3 { x, y, z }
}

#[inline(always)]
pub(super) fn in_every_lane(vector: Vec3) -> V3<Quad> {
    V3::splat(Quad::default(), vector)
}

#[inline(always)]
fn transposed([x, y, z]: [Quad; 3]) -> [Quad; 3] {
    let ((xz_low, xz_high), (y_low, y_high)) = (x.interleave(z), y.interleave(Quad::default()));
    let (first, second) = xz_low.interleave(y_low);
    [first, second, xz_high.interleave(y_high).0]
}

/// A record with the same value in every lane.
#[inline(always)]
fn spread<const LEN: usize, One: Record<f32>, Wide: Record<Quad>>(one: One) -> Wide {
    let mut row = [0.0; LEN];
    one.write(&mut row);
    let mut wide = [Quad::default(); LEN];
    for (wide, &own) in wide.iter_mut().zip(&row) {
        *wide = Quad(Vec4::splat(own));
    }
    Wide::read(&wide)
}

impl Response {
    #[inline(always)]
    fn new(place: usize, V3 { x, y, z }: V3<Quad>) -> Self {
        let [x, y, z] = transposed([x, y, z]);
        Self { place, rows: [Vec3A::from_vec4(x.0), Vec3A::from_vec4(y.0), Vec3A::from_vec4(z.0)] }
    }
}

impl Factors<'_> {
    /// Appends what an `impulse` on a `part` does at each joint from there to the root, and at the
    /// slider.
    pub fn respond(
        &self,
        mut part: usize,
        mut impulse: Spatial<Quad>,
        responses: &mut Vec<Response>,
    ) {
        loop {
            let joint = self.topology.joint_of[part].map(|it| self.topology.joints[it]);
            let hinge = joint.is_some_and(|joint| joint.hinge);
            let factor: Factor<Quad> = spread::<{ Factor::<f32>::LEN }, _, _>(self.joints[part]);
            let change = factor.response(hinge, impulse.angular);
            let Spatial { angular, linear } = factor.remainder(hinge, impulse, change);
            responses.push(Response::new(self.start + part, change));
            let Some(joint) = joint else {
                let slider: Cholesky<Quad> = spread::<{ Cholesky::<f32>::LEN }, _, _>(*self.slider);
                return responses
                    .push(Response::new(self.start + self.joints.len(), slider.forward(linear)));
            };
            (part, impulse) =
                (joint.parent, Spatial { angular: angular + factor.offset.cross(linear), linear });
        }
    }
}

/// The horizontal sum of each vector.
#[inline(always)]
fn sums([x, y, z]: [Vec3A; 3]) -> Vec3 {
    let [x, y, z] = transposed([Quad(x.extend(0.0)), Quad(y.extend(0.0)), Quad(z.extend(0.0))]);
    (x + y + z).0.truncate()
}

/// The current speed along each row.
#[inline(always)]
pub(super) fn speeds(responses: &[Response], speeds: &[Vec3A]) -> Vec3 {
    let [mut x, mut y, mut z] = [Vec3A::ZERO; 3];
    for Response { place, rows } in responses {
        let own = speeds[*place];
        (x, y, z) = (x + rows[0] * own, y + rows[1] * own, z + rows[2] * own);
    }
    sums([x, y, z])
}

/// The rows' inverse effective mass matrix.
#[inline(always)]
pub(super) fn give(responses: &[Response]) -> Symmetric<f32> {
    let ([mut xx, mut yy, mut zz], [mut yz, mut zx, mut xy]) = ([Vec3A::ZERO; 3], [Vec3A::ZERO; 3]);
    for &Response { rows: [x, y, z], .. } in responses {
        (xx, yy, zz) = (xx + x * x, yy + y * y, zz + z * z);
        (yz, zx, xy) = (yz + y * z, zx + z * x, xy + x * y);
    }
    Symmetric { diagonal: sums([xx, yy, zz]).into(), products: sums([yz, zx, xy]).into() }
}

#[inline(always)]
pub(super) fn apply(responses: &[Response], impulse: Vec3, speeds: &mut [Vec3A]) {
    for Response { place, rows } in responses {
        let own = &mut speeds[*place];
        *own = *own + rows[0] * impulse.x + rows[1] * impulse.y + rows[2] * impulse.z;
    }
}
