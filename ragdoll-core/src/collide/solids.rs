//! Balls and segments, in lanes, against one convex piece of scenery.

use super::facet::is_above;
use super::obstacle::{Cuboid, Plane, Rod};
use crate::lanes::{Lanes, Segment, V3};
use glam::Vec3;

/// A ball, with the predicted position of its centre in `heading`.
#[derive(Clone, Copy)]
pub(super) struct Ball<F> {
    pub centre: V3<F>,
    pub heading: V3<F>,
    pub radius: F,
}

/// A separating plane between a ball and a solid.
#[derive(Clone, Copy)]
pub(super) struct Parting<F: Lanes> {
    pub normal: V3<F>,
    /// A point of the solid that is on the plane.
    pub witness: V3<F>,
    /// Whether the plane is a face, and so stays valid as the ball slides.
    pub face: F::Mask,
}

pub(super) trait Solid {
    /// The number of edges. Only an edge can touch a capsule between the capsule's ends.
    const EDGES: usize;

    /// An edge's start, the vector to its end, and its radius.
    fn edge(&self, index: usize) -> (Vec3, Vec3, f32);

    /// The tangent plane at the point nearest to `ball`; or the face that the ball is above and
    /// about to land on, so that a seam between two faces does not act as an edge.
    fn parting<F: Lanes>(&self, ball: &Ball<F>) -> Parting<F>;

    /// Whether a segment enters through a face, at what fraction of its length, and that face's
    /// outward normal.
    #[inline(always)]
    fn entry<F: Lanes>(&self, segment: &Segment<F>) -> (F::Mask, F, V3<F>) {
        let zero = segment.start.x.zero();
        (zero.above(0.0), zero, V3::all(zero))
    }
}

impl Solid for Plane {
    const EDGES: usize = 0;

    fn edge(&self, _: usize) -> (Vec3, Vec3, f32) {
        Default::default()
    }

    #[inline(always)]
    fn parting<F: Lanes>(&self, ball: &Ball<F>) -> Parting<F> {
        let normal = V3::splat(ball.radius, self.normal);
        let witness = ball.centre - normal * normal.dot(ball.centre).plus(-self.offset);
        Parting { normal, witness, face: ball.radius.above(0.0) }
    }
}

impl Solid for Rod {
    const EDGES: usize = 1;

    #[inline(always)]
    fn edge(&self, _: usize) -> (Vec3, Vec3, f32) {
        (self.from, self.to - self.from, self.radius)
    }

    #[inline(always)]
    fn parting<F: Lanes>(&self, ball: &Ball<F>) -> Parting<F> {
        let like = ball.radius;
        let axis = Segment::new(V3::splat(like, self.from), V3::splat(like, self.to - self.from));
        let nearest = axis.at(axis.nearest(ball.centre));
        // The nudge gives a direction to a ball that is exactly on the axis.
        let normal = (ball.centre - nearest + V3::splat(like, Vec3::new(3e-8, 1e-7, 5e-8))).unit();
        Parting {
            normal,
            witness: nearest + normal * like.splat(self.radius),
            face: like.below(0.0),
        }
    }
}

impl Cuboid {
    #[inline(always)]
    fn outward<F: Lanes>(&self, v: V3<F>) -> V3<F> {
        let [x, y, z] = self.axes;
        V3::splat(v.x, x) * v.x + V3::splat(v.x, y) * v.y + V3::splat(v.x, z) * v.z
    }
}

/// 1 on the axis where `v` is greatest, and 0 on the others.
#[inline(always)]
fn greatest_axis<F: Lanes>(v: V3<F>) -> V3<F> {
    let one = v.x.splat(1.0);
    let x = v.x.gt(v.y.greater(v.z));
    let y = !x & v.y.gt(v.z);
    V3 { x: one.only(x), y: one.only(y), z: one.only(!(x | y)) }
}

impl Solid for Cuboid {
    const EDGES: usize = 12;

    #[inline(always)]
    fn edge(&self, index: usize) -> (Vec3, Vec3, f32) {
        let (i, j, k) = (index / 4, (index / 4 + 1) % 3, (index / 4 + 2) % 3);
        let (first, second) = ([1.0, -1.0][index & 1], [1.0, -1.0][index >> 1 & 1]);
        let along = self.axes[i] * self.half_size[i];
        let aside = self.axes[j] * (self.half_size[j] * first)
            + self.axes[k] * (self.half_size[k] * second);
        (self.centre + aside - along, along * 2.0, 0.0)
    }

    #[inline(always)]
    fn parting<F: Lanes>(&self, ball: &Ball<F>) -> Parting<F> {
        let like = ball.radius;
        let (middle, half) = (V3::splat(like, self.centre), V3::splat(like, self.half_size));
        let (centre, heading) =
            ((ball.centre - middle).along(self.axes), (ball.heading - middle).along(self.axes));
        let beyond = centre.abs() - half;
        let axis = greatest_axis(beyond);
        let others = V3::all(like.splat(1.0)) - axis;
        let facing = axis * axis.dot(centre).side();
        let over = !beyond.scaled(others).largest().above(0.0);
        let landing = !(heading.abs() - half).scaled(others).largest().above(0.0);
        let on_face = over | (landing & is_above(beyond.dot(axis), ball.radius));

        let nearest = centre.greater(-half).lesser(half);
        let dropped = V3::select(over, centre, heading).scaled(others) + facing.scaled(half);
        let normal = V3::select(on_face, facing, (centre - nearest).unit());
        Parting {
            normal: self.outward(normal),
            witness: middle + self.outward(V3::select(on_face, dropped, nearest)),
            face: on_face,
        }
    }

    /// A segment that starts inside counts too, with a negative fraction.
    #[inline(always)]
    fn entry<F: Lanes>(&self, segment: &Segment<F>) -> (F::Mask, F, V3<F>) {
        let like = segment.start.x;
        let (start, along) = (
            (segment.start - V3::splat(like, self.centre)).along(self.axes),
            segment.along.along(self.axes),
        );
        let sides = V3 { x: along.x.side(), y: along.y.side(), z: along.z.side() };
        let speed = along.abs().greater(V3::all(like.splat(1e-9)));
        let pace = V3 { x: speed.x.inverse(), y: speed.y.inverse(), z: speed.z.inverse() };
        let (ahead, half) = (-start.scaled(sides), V3::splat(like, self.half_size));
        let (enters, leaves) = ((ahead - half).scaled(pace), (ahead + half).scaled(pace));
        let (t, out) = (enters.largest(), -(-leaves).largest());
        (
            t.lt(out) & t.below(1.0) & out.above(0.0),
            t,
            self.outward(-greatest_axis(enters).scaled(sides)),
        )
    }
}
