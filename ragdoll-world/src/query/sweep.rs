//! Casts a ray or a ball from the origin.
//!
//! The distance to a convex piece is convex along a line, so Newton's method closes on the first touch
//! from outside and cannot step through, however thin the piece. A ray is cast as a very small ball,
//! which cannot slip between two triangles.
//!
//! A ball that starts in touch with a piece and does not close on it rests on that piece's plane.
//! Nothing wholly behind the plane can stop it, so it slides over inner edges and seams.

use super::convex::{Convex, Gap, front};
use super::region::{Path, Region};
use glam::DVec3;
use ragdoll_core::limits::MAX_COORDINATE;
use ragdoll_core::{Cast, Hit, Surface};
use std::cell::Cell;

/// Things this many metres apart are in touch.
const CONTACT_GAP: f64 = 1e-5;
/// Directions within this many radians of a surface run along it. f32 vertices tilt faces this much.
const ALONG: f64 = 5e-5;
/// The most planes that a cast rests on.
const MAX_RESTS: usize = 8;

#[derive(Clone, Copy)]
struct Contact {
    travel: f64,
    /// At the start, for a piece that is already in touch there.
    start_gap: Option<f64>,
    normal: DVec3,
    convex: Convex,
    surface: Surface,
    /// Settles ties, whatever order the pieces come in.
    rank: u32,
}

pub(crate) struct Sweep<'a> {
    direction: DVec3,
    radius: f64,
    distance: f64,
    is_probe: bool,
    /// In the world's units.
    metre: f64,
    /// How far pieces are still worth offering.
    reach: &'a Cell<f64>,
    rests: [Gap; MAX_RESTS],
    rest_count: usize,
    first: Option<Contact>,
}

impl Sweep<'_> {
    /// `search` must [`offer`](Self::offer) every piece in the region. It may be called several times.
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
        let (travel, start_gap, normal) = if gap.distance <= self.radius + self.touch() {
            if let (&Convex::Triangle(corners), true) = (convex, gap.distance <= self.touch()) {
                // On a two-sided surface, a probe is above it and any other cast is in front.
                let probed = convex.face(DVec3::ZERO, self.direction).normal;
                gap.normal = if self.is_probe { probed } else { front(corners) };
            }
            let can_rest = gap.distance >= -self.touch() && self.rest_count < MAX_RESTS;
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
            self.reach.set((travel + self.touch()).min(self.distance));
            self.first = Some(contact);
        }
    }

    fn touch(&self) -> f64 {
        CONTACT_GAP * self.metre
    }

    fn closes_on(&self, normal: DVec3) -> bool {
        normal.dot(self.direction) < -ALONG
    }

    /// Whether `convex` is wholly behind a plane, given by its gap from the origin.
    fn hides(&self, plane: &Gap, convex: &Convex) -> bool {
        let height = |point: DVec3| plane.normal.dot(point) + plane.distance;
        match (convex.summit(plane.normal), convex) {
            (Some(summit), _) => {
                height(summit)
                    <= 2.0 * self.touch()
                        + ALONG * summit.length().min(self.distance).min(20.0 * self.metre)
            }
            (None, &Convex::Plane { normal, offset }) => {
                normal.distance(plane.normal) <= ALONG
                    && height(normal * offset) <= 2.0 * self.touch()
            }
            (None, _) => false,
        }
    }

    /// How far the cast goes before it touches `convex`, and the normal there.
    fn approach(&self, convex: &Convex, mut gap: Gap) -> Option<(f64, DVec3)> {
        let (radius, mut travel) = (self.radius.max(self.touch()), 0.0);
        // A graze only halves what is left on each round; anything else takes a few.
        for _ in 0..100 {
            let (left, closing) = (gap.distance - radius, -gap.normal.dot(self.direction));
            if left <= 1e-10 * self.metre + 1e-15 * travel {
                break;
            }
            if left > closing * (self.reach.get() + self.touch() - travel) {
                return None;
            }
            travel += left / closing;
            gap = convex.gap(self.direction * travel);
        }
        if self.radius < self.touch() {
            gap = convex.face(self.direction * travel, self.direction);
            let closing = -gap.normal.dot(self.direction);
            if closing < 1e-9 {
                return None;
            }
            travel = (travel + (gap.distance - self.radius) / closing).max(0.0);
        }
        (travel <= self.distance + self.touch()).then_some((travel.min(self.distance), gap.normal))
    }

    fn precedes(&self, new: &Contact, old: &Contact) -> bool {
        let key = |contact: &Contact| contact.start_gap.map_or((1, contact.travel), |gap| (0, gap));
        let (new_key, old_key) = (key(new), key(old));
        if new_key.0 == old_key.0 && (new_key.1 - old_key.1).abs() <= self.touch() {
            // At a seam, the true surface is the one that hides its neighbour.
            let covers = |a: &Contact, b: &Contact| {
                let distance =
                    a.start_gap.unwrap_or(self.radius - a.normal.dot(self.direction) * a.travel);
                self.hides(&Gap { distance, normal: a.normal }, &b.convex)
            };
            // Where they hide each other, the piece that the cast has been passing over hides the rest.
            let back = -self.direction;
            let rear = |of: &Contact| of.convex.summit(back).map_or(f64::MAX, |at| at.dot(back));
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
