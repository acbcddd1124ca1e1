//! Capsules, in lanes, against the face of one triangle. Sharp edges are separate obstacles.

use super::survey::Block;
use crate::lanes::{Lanes, Segment, V3};
use glam::Vec3;

/// How far a face's contact region fans out past its edges, per unit of height. The fan closes the
/// gap between two faces that meet at a smooth edge.
const FAN: f32 = 0.1;
/// The cosine of the largest angle between two faces whose shared edge is smooth: 10°.
pub(super) const SMOOTH: f32 = 0.985;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Facet {
    pub normal: Vec3,
    offset: f32,
    /// The unit direction into the triangle from each edge, and that edge's offset along it.
    pub inward: [Vec3; 3],
    offsets: Vec3,
    /// The direction of the longest edge, with that edge's midpoint and half length along it.
    /// Fanned edges meet far beyond a sharp tip, so the contact region is clipped to this span.
    lengthwise: Vec3,
    middle: f32,
    half_length: f32,
}

/// A point's position relative to a facet.
#[derive(Clone, Copy)]
pub(super) struct Place<F> {
    height: F,
    /// The distance inside each edge.
    margins: V3<F>,
    /// The distance from the facet's middle, along its longest edge.
    along: F,
}

/// A ball on a capsule's axis that is over the face.
#[derive(Clone, Copy)]
pub(super) struct Over<F: Lanes> {
    pub lanes: F::Mask,
    pub t: F,
    /// The height of the ball's centre above the plane, positive on the normal's side.
    pub height: F,
    /// A point whose projection on to the face is the expected contact point.
    pub above: V3<F>,
}

#[inline(always)]
fn least<F: Lanes>(v: V3<F>) -> F {
    v.x.lesser(v.y).lesser(v.z)
}

impl Facet {
    /// `None` if the triangle has no area.
    pub fn new([a, b, c]: [Vec3; 3]) -> Option<Self> {
        let normal = (b - a).as_dvec3().cross((c - a).as_dvec3()).try_normalize()?.as_vec3();
        let inward = [b - a, c - b, a - c].map(|edge| normal.cross(edge).normalize_or_zero());
        let offsets = Vec3::new(inward[0].dot(a), inward[1].dot(b), inward[2].dot(c));
        let longer = |one: [Vec3; 2], other: [Vec3; 2]| {
            if other[0].distance_squared(other[1]) > one[0].distance_squared(one[1]) {
                other
            } else {
                one
            }
        };
        let [from, to] = longer(longer([a, b], [b, c]), [c, a]);
        let (lengthwise, length) = (to - from).normalize_and_length();
        let (middle, half_length) = (lengthwise.dot(from.midpoint(to)), 0.5 * length);
        Some(Self {
            normal,
            offset: normal.dot(a),
            inward,
            offsets,
            lengthwise,
            middle,
            half_length,
        })
    }

    #[inline(always)]
    fn place<F: Lanes>(&self, point: V3<F>) -> Place<F> {
        Place {
            height: self.height(point),
            margins: point.along(self.inward) - V3::splat(point.x, self.offsets),
            along: point.dot(V3::splat(point.x, self.lengthwise)).plus(-self.middle),
        }
    }

    /// How far a `place` is inside the face's outline.
    #[inline(always)]
    fn inside<F: Lanes>(&self, place: &Place<F>) -> F {
        least(place.margins).lesser((-place.along.abs()).plus(self.half_length))
    }

    /// Whether a `point` is in the face's contact region, which fans out from the edges.
    pub(super) fn is_over(&self, point: Vec3) -> bool {
        let place = self.place(V3::from(point));
        self.inside(&place) > -FAN * place.height.abs() - 1e-5
    }

    /// The midpoint of the longest edge.
    #[inline(always)]
    pub(super) fn middle(&self) -> Vec3 {
        let edge = self.inward.map(|inward| inward.dot(self.lengthwise).abs());
        let edge = Vec3::from(edge).min_position();
        self.normal * self.offset
            + self.lengthwise * self.middle
            + self.inward[edge] * self.offsets[edge]
    }

    /// Whether a `point` is over or under the face.
    pub(super) fn covers(&self, point: Vec3) -> bool {
        self.inside(&self.place(V3::from(point))) > -1e-4
    }

    #[inline(always)]
    pub(super) fn height<F: Lanes>(&self, point: V3<F>) -> F {
        point.dot(V3::splat(point.x, self.normal)).plus(-self.offset)
    }

    /// The positions of each capsule's two ends, relative to the facet.
    #[inline(always)]
    pub(super) fn places<F: Lanes>(&self, block: &Block<F>) -> [Place<F>; 2] {
        [self.place(block.axis.start), self.place(block.axis.start + block.axis.along)]
    }

    /// The lanes whose capsule may touch the face by travelling as far as `reach`.
    #[inline(always)]
    pub(super) fn is_near<F: Lanes>([from, to]: &[Place<F>; 2], radius: F, reach: F) -> F::Mask {
        let height = from.height.lesser(to.height).greater(-from.height.greater(to.height));
        let aside = -least(from.margins.greater(to.margins));
        height.lt(radius + reach) & aside.lt(reach + (radius + reach).times(FAN))
    }

    /// The ball at one end of each capsule, in the lanes where it is over the face, or is above the
    /// plane and heading over the face.
    #[inline(always)]
    pub(super) fn end<F: Lanes>(
        &self,
        block: &Block<F>,
        places: &[Place<F>; 2],
        end: usize,
        time: F,
    ) -> Over<F> {
        let centre = if end == 0 { block.axis.start } else { block.axis.start + block.axis.along };
        let (height, travel) = (places[end].height, block.velocities[end] * time);
        let fan = -height.abs().times(FAN).plus(1e-5);
        let now = self.inside(&places[end]).gt(fan);
        let soon = is_above(height.abs(), block.radius)
            & self.inside(&self.place(centre + travel)).gt(fan);
        Over {
            lanes: now | soon,
            t: time.splat(end as f32),
            height,
            above: centre + travel.only(!now),
        }
    }

    /// The ball where each axis passes over an edge, in the lanes where that is the axis's lowest
    /// point over the face.
    #[inline(always)]
    pub(super) fn between<F: Lanes>(
        &self,
        block: &Block<F>,
        [from, to]: &[Place<F>; 2],
    ) -> Over<F> {
        let fan = V3::all(block.radius.times(0.5 * FAN));
        let (a, b) = (from.margins + fan, to.margins + fan);
        let (mut enters, mut leaves) = (fan.x.zero(), fan.x.splat(1.0));
        for (a, b) in [(a.x, b.x), (a.y, b.y), (a.z, b.z)] {
            let t = a.abs() / (a - b).abs().at_least(1e-20);
            let t_or_never = F::select(b.below(0.0), t.splat(2.0), t);
            enters = enters.greater(t_or_never.only(a.below(0.0)));
            leaves = F::select(b.below(0.0), leaves.lesser(t), leaves);
        }
        let rise = to.height - from.height;
        let (first, last) = (from.height + rise * enters, from.height + rise * leaves);
        let sooner = first.abs().lt(last.abs());
        let t = F::select(sooner, enters, leaves);
        let past_tip = (from.along + (to.along - from.along) * t).abs() - fan.x;
        let lanes =
            enters.lt(leaves) & t.above(0.0) & t.below(1.0) & past_tip.below(self.half_length);
        Over { lanes, t, height: F::select(sooner, first, last), above: block.axis.at(t) }
    }

    /// Whether a segment crosses the face, at what fraction of its length, and the normal on the
    /// side where it starts.
    #[inline(always)]
    pub(super) fn entry<F: Lanes>(&self, segment: &Segment<F>) -> (F::Mask, F, V3<F>) {
        let (from, to) = (self.height(segment.start), self.height(segment.start + segment.along));
        let crosses = (from * to).below(0.0);
        if !F::any(crosses) {
            return (crosses, from, segment.along);
        }
        let t = from.abs() / (from - to).abs().at_least(1e-20);
        // The slack closes cracks at shared edges.
        let inside = self.inside(&self.place(segment.at(t))).above(-1e-4);
        (crosses & inside, t, V3::splat(t, self.normal) * from.side())
    }
}

/// Whether a ball whose centre is `height` above a face rests on it or is clear of it.
#[inline(always)]
pub(super) fn is_above<F: Lanes>(height: F, radius: F) -> F::Mask {
    height.gt(radius.times(0.9))
}
