//! Casts a ray or a ball from the origin.
//!
//! The distance to a convex piece is convex along a line, so Newton's method converges on the first
//! contact from outside and cannot step through, however thin the piece. A ray is cast as a very
//! small ball, which cannot slip between two triangles.
//!
//! A ball that starts touching a piece, and does not approach it, *rests* on that piece's plane.
//! Nothing wholly behind the plane can stop the ball, so it slides over internal edges and seams.

use super::convex::{Convex, Gap, front};
use super::region::{Path, Region};
use glam::DVec3;
use ragdoll_core::limits::MAX_COORDINATE;
use ragdoll_core::{Cast, Hit, Surface};
use std::cell::Cell;

/// Shapes within this many metres of each other are touching.
const CONTACT_GAP: f64 = 1e-5;
/// A direction within this many radians of a surface counts as parallel to it. Rounding vertices to
/// f32 tilts faces this much.
const ALONG: f64 = 5e-5;
/// The most planes that a cast rests on.
const MAX_RESTS: usize = 8;

#[derive(Clone, Copy)]
struct Contact {
    travel: f64,
    /// The piece's distance from the origin, if the cast starts touching it.
    start_gap: Option<f64>,
    normal: DVec3,
    convex: Convex,
    surface: Surface,
    /// Breaks ties, whatever order the pieces come in.
    rank: u32,
}

pub(crate) struct Sweep<'a> {
    direction: DVec3,
    radius: f64,
    distance: f64,
    is_probe: bool,
    /// The length of a metre in the world's units.
    metre: f64,
    /// The distance along the cast beyond which pieces need not be offered.
    reach: &'a Cell<f64>,
    rests: [Gap; MAX_RESTS],
    rest_count: usize,
    first: Option<Contact>,
}

impl Sweep<'_> {
    /// Finds the first hit. `search` must [`offer`](Self::offer) every piece in the region, and may
    /// be called several times.
    pub fn run(
        cast: &Cast,
        is_probe: bool,
        metre: f64,
        search: impl Fn(&mut Sweep<'_>, &Region<'_>),
    ) -> Option<Hit> {
        let direction = cast.direction.as_dvec3().try_normalize()?;
        let radius = f64::from(cast.radius);
        if !(cast.origin.is_finite()
            && cast.distance >= 0.0
            && (0.0..=MAX_COORDINATE).contains(&radius))
        {
            return None;
        }
        let distance = f64::from(cast.distance).min(4.0 * MAX_COORDINATE);
        let reach = &Cell::new(distance);
        let path = Some(Path::new(direction, reach));
        let region = Region {
            centre: DVec3::ZERO,
            half: DVec3::splat(radius + 2.0 * CONTACT_GAP * metre),
            path,
        };
        let rests = [Gap { distance: 0.0, normal: DVec3::ZERO }; MAX_RESTS];
        let mut sweep = Sweep {
            direction,
            radius,
            distance,
            is_probe,
            metre,
            reach,
            rests,
            rest_count: 0,
            first: None,
        };
        loop {
            search(&mut sweep, &region);
            let Contact { travel, start_gap, normal, surface, .. } = sweep.first.take()?;
            match start_gap {
                Some(distance) if !sweep.closes_on(normal) => {
                    sweep.rests[sweep.rest_count] = Gap { distance, normal };
                    sweep.rest_count += 1;
                    reach.set(sweep.distance);
                }
                _ => return Some(Hit::new(travel as f32, normal.as_vec3() + 0.0, surface)),
            }
        }
    }

    pub fn offer(&mut self, convex: &Convex, surface: &Surface, rank: u32) {
        if self.rests[..self.rest_count].iter().any(|rest| self.hides(rest, convex)) {
            return;
        }
        let mut gap = convex.gap(DVec3::ZERO);
        let (travel, start_gap, normal) = if gap.distance <= self.radius + self.contact_gap() {
            if let (&Convex::Triangle(corners), true) = (convex, gap.distance <= self.contact_gap())
            {
                // Starting on a two-sided triangle, a probe counts as above it, and any other cast
                // as in front of it.
                let probed = convex.face(DVec3::ZERO, self.direction).normal;
                gap.normal = if self.is_probe { probed } else { front(corners) };
            }
            let can_rest = gap.distance >= -self.contact_gap() && self.rest_count < MAX_RESTS;
            if !can_rest && !self.closes_on(gap.normal) {
                return;
            }
            (0.0, Some(gap.distance), gap.normal)
        } else {
            let Some((travel, normal)) = self.approach(convex, gap) else { return };
            (travel, None, normal)
        };
        let contact =
            Contact { travel, start_gap, normal, convex: *convex, surface: *surface, rank };
        if self.first.as_ref().is_none_or(|first| self.precedes(&contact, first)) {
            self.reach.set((travel + self.contact_gap()).min(self.distance));
            self.first = Some(contact);
        }
    }

    fn contact_gap(&self) -> f64 {
        CONTACT_GAP * self.metre
    }

    fn closes_on(&self, normal: DVec3) -> bool {
        normal.dot(self.direction) < -ALONG
    }

    /// Whether `convex` is wholly behind a plane, given by its gap from the origin.
    fn hides(&self, plane: &Gap, convex: &Convex) -> bool {
        let height = |point: DVec3| plane.normal.dot(point) + plane.distance;
        match (convex.support(plane.normal), convex) {
            (Some(support), _) => {
                height(support)
                    <= 2.0 * self.contact_gap()
                        + ALONG * support.length().min(self.distance).min(20.0 * self.metre)
            }
            (None, &Convex::Plane { normal, offset }) => {
                normal.distance(plane.normal) <= ALONG
                    && height(normal * offset) <= 2.0 * self.contact_gap()
            }
            (None, _) => false,
        }
    }

    /// How far the cast goes before it touches `convex`, and the normal there.
    fn approach(&self, convex: &Convex, mut gap: Gap) -> Option<(f64, DVec3)> {
        let (radius, mut travel) = (self.radius.max(self.contact_gap()), 0.0);
        // A grazing cast only halves its gap in each iteration; any other converges in a few.
        for _ in 0..100 {
            let (left, closing) = (gap.distance - radius, -gap.normal.dot(self.direction));
            if left <= 1e-10 * self.metre + 1e-15 * travel {
                break;
            }
            if left > closing * (self.reach.get() + self.contact_gap() - travel) {
                return None;
            }
            travel += left / closing;
            gap = convex.gap(self.direction * travel);
        }
        if self.radius < self.contact_gap() {
            gap = convex.face(self.direction * travel, self.direction);
            let closing = -gap.normal.dot(self.direction);
            if closing < 1e-9 {
                return None;
            }
            travel = (travel + (gap.distance - self.radius) / closing).max(0.0);
        }
        (travel <= self.distance + self.contact_gap())
            .then_some((travel.min(self.distance), gap.normal))
    }

    fn precedes(&self, new: &Contact, old: &Contact) -> bool {
        let key = |contact: &Contact| contact.start_gap.map_or((1, contact.travel), |gap| (0, gap));
        let (new_key, old_key) = (key(new), key(old));
        if new_key.0 == old_key.0 && (new_key.1 - old_key.1).abs() <= self.contact_gap() {
            // At a seam, the true surface is the one that hides its neighbour.
            let covers = |a: &Contact, b: &Contact| {
                let distance =
                    a.start_gap.unwrap_or(self.radius - a.normal.dot(self.direction) * a.travel);
                self.hides(&Gap { distance, normal: a.normal }, &b.convex)
            };
            // If each hides the other, prefer the piece that reaches further back along the cast.
            let back = -self.direction;
            let rear = |of: &Contact| of.convex.support(back).map_or(f64::MAX, |at| at.dot(back));
            match (covers(new, old), covers(old, new)) {
                (true, true) if rear(new) != rear(old) => return rear(new) > rear(old),
                (true, false) => return true,
                (false, true) => return false,
                _ => {}
            }
        }
        (new_key, new.rank) < (old_key, old.rank)
    }
}
