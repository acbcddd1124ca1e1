//! Rays and spheres against the drawn parts.

mod candidates;
pub(super) mod debug;
pub(super) mod lying;
pub(super) mod solid;

use super::RagdollSet;
use crate::desc::Shape;
use crate::error::{Result, ensure};
use crate::handle::RagdollId;
use crate::limits::MAX_COORDINATE;
use crate::scenery::Cast;
use glam::{DVec3, Vec3};
use solid::{Placement, Ray};
use std::cmp::Ordering;

/// Where a query met a drawn part.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PartHit {
    /// The ragdoll that the part belongs to.
    pub body: RagdollId,
    /// Index into the desc's parts.
    pub part: usize,
    /// On the part's surface, in world space, in metres. If the query's origin or centre is inside
    /// the part, this is that origin or centre.
    pub point: DVec3,
    /// The unit normal out of the part, at the surface nearest to `point`.
    pub normal: Vec3,
    /// How far the cast went, or how far `point` is from the sphere's centre, in metres.
    pub distance: f32,
}

impl Default for PartHit {
    /// A placeholder to fill a buffer with. Its handle is stale.
    fn default() -> Self {
        let body = RagdollId::default();
        Self { body, part: 0, point: DVec3::ZERO, normal: Vec3::ZERO, distance: 0.0 }
    }
}

impl RagdollSet {
    /// The first drawn part that a ray or a swept ball meets, of any active or settled ragdoll.
    ///
    /// A cast that starts inside a part meets it at distance zero. The cast's distance may be
    /// infinite, its groups are ignored, and scenery does not stop it.
    pub fn cast(&self, cast: &Cast) -> Result<Option<PartHit>> {
        self.cast_filtered(cast, &|_, _| true)
    }

    /// [`RagdollSet::cast`], which meets only the ragdolls and parts for which `filter` returns
    /// true.
    pub fn cast_filtered(
        &self,
        cast: &Cast,
        filter: &dyn Fn(RagdollId, usize) -> bool,
    ) -> Result<Option<PartHit>> {
        let Cast { origin, direction, distance, radius, .. } = self.convention.inward.cast(cast);
        check_ball("origin", origin, radius)?;
        let unit = direction.as_dvec3().normalize_or_zero();
        ensure!(unit != DVec3::ZERO, "`direction` is {direction}; it must be finite and not zero");
        ensure!(distance >= 0.0, "`distance` is {distance}; it must be zero or more");

        let ball = f64::from(radius);
        let (mut first, mut limit) = (None::<PartHit>, f64::from(distance).min(f64::MAX));
        self.store.visit_along(Ray { origin, direction: unit }, ball, limit, &mut |index| {
            let (root, reach) = self.bounding_sphere(index);
            let skipped = solid::enter_ball(origin - root, unit, reach + ball);
            if skipped > limit {
                return limit;
            }
            let ray = Ray { origin: origin - root + unit * skipped, direction: unit };
            self.visit_shapes(index, root, filter, |part, placement, shape| {
                let within = placement.ray_within(ray);
                let farther = solid::sweep(shape, within, ball);
                // At equal distances the higher index wins, whatever the order of the visits.
                let yields = first.is_some_and(|it| it.body.index() > index);
                if skipped + farther < limit || (skipped + farther == limit && !yields) {
                    limit = skipped + farther;
                    let (gap, normal) =
                        solid::gap(shape, within.origin + within.direction * farther);
                    let (centre, normal) = (origin + unit * limit, placement.rotation * normal);
                    first = Some(self.part_hit(index, part, centre, gap, normal, limit));
                }
            });
            limit
        });
        Ok(first)
    }

    /// Finds the active and settled ragdolls with a drawn part within `radius` of `centre`, both in
    /// metres, and writes the nearest part of each, nearest first.
    ///
    /// Returns how many ragdolls were found. If they do not all fit in `hits`, the nearest are
    /// written.
    pub fn overlap(&self, centre: DVec3, radius: f32, hits: &mut [PartHit]) -> Result<usize> {
        self.overlap_filtered(centre, radius, &|_, _| true, hits)
    }

    /// [`RagdollSet::overlap`], which finds only the ragdolls and parts for which `filter` returns
    /// true.
    pub fn overlap_filtered(
        &self,
        centre: DVec3,
        radius: f32,
        filter: &dyn Fn(RagdollId, usize) -> bool,
        hits: &mut [PartHit],
    ) -> Result<usize> {
        let (centre, radius) =
            (self.convention.inward.point(centre), self.convention.inward.length(radius));
        check_ball("centre", centre, radius)?;
        let (radius, mut count) = (f64::from(radius), 0);
        self.store.visit_near(centre, radius, &mut |index| {
            let (root, reach) = self.bounding_sphere(index);
            if root.distance_squared(centre) > (reach + radius) * (reach + radius) {
                return;
            }
            let (mut nearest, mut limit) = (None, radius);
            self.visit_shapes(index, root, filter, |part, placement, shape| {
                let (gap, normal) = solid::gap(shape, placement.point_within(centre - root));
                if gap <= limit {
                    (nearest, limit) = (Some((part, placement.rotation * normal)), gap);
                }
            });
            if let Some((part, normal)) = nearest {
                let hit = self.part_hit(index, part, centre, limit, normal, limit.max(0.0));
                keep_nearest(hits, count, hit);
                count += 1;
            }
        });
        let kept = count.min(hits.len());
        hits[..kept].sort_unstable_by(by_distance);
        Ok(count)
    }

    /// The centre and radius of a sphere that holds a ragdoll.
    fn bounding_sphere(&self, index: usize) -> (DVec3, f64) {
        (
            self.store.drawn_root(index),
            f64::from(self.store.figures[index].model().reach) * candidates::ROUNDING,
        )
    }

    /// Visits every shape that passes the `filter`, with its part's index and drawn frame, relative
    /// to `root`.
    fn visit_shapes(
        &self,
        index: usize,
        root: DVec3,
        filter: &dyn Fn(RagdollId, usize) -> bool,
        mut visit: impl FnMut(usize, &Placement, &Shape),
    ) {
        let figure = &self.store.figures[index];
        self.store.with_drawn(index, root, |frames| {
            for (part, shape) in figure
                .rig
                .shapes()
                .filter(|&(part, _)| filter(figure.handle, figure.rig.whole_part(part)))
            {
                visit(part, &Placement::new(frames[part].position, frames[part].rotation), &shape);
            }
        });
    }

    /// The hit on a part whose surface is `gap` from `centre`, against `normal`.
    fn part_hit(
        &self,
        index: usize,
        part: usize,
        centre: DVec3,
        gap: f64,
        normal: DVec3,
        distance: f64,
    ) -> PartHit {
        let outward = &self.convention.outward;
        PartHit {
            body: self.store.figures[index].handle,
            part: self.store.figures[index].rig.whole_part(part),
            point: outward.point(centre - normal * gap.max(0.0)),
            normal: outward.direction(normal.as_vec3()),
            distance: outward.length(distance as f32),
        }
    }
}

fn check_ball(name: &str, centre: DVec3, radius: f32) -> Result<()> {
    ensure!(
        centre.abs().cmple(DVec3::splat(4.0 * MAX_COORDINATE)).all(),
        "`{name}` is {centre}; it must be within {MAX_COORDINATE:e} m of the world's origin"
    );
    ensure!(
        (0.0..=MAX_COORDINATE).contains(&f64::from(radius)),
        "`radius` is {radius}; it must be from 0 to {MAX_COORDINATE:e} m"
    );
    Ok(())
}

fn by_distance(a: &PartHit, b: &PartHit) -> Ordering {
    a.distance.total_cmp(&b.distance).then(a.body.index().cmp(&b.body.index()))
}

/// Keeps the nearest hits, given that `offered` others came before this one. Once `hits` is full it
/// is a max-heap by distance, so that a crowd costs no more than sorting it would.
fn keep_nearest(hits: &mut [PartHit], offered: usize, hit: PartHit) {
    if offered < hits.len() {
        hits[offered] = hit;
        return;
    }
    if offered == hits.len() {
        hits.sort_unstable_by(|a, b| by_distance(b, a));
    }
    if hits.first().is_none_or(|farthest| by_distance(&hit, farthest).is_gt()) {
        return;
    }
    let mut hole = 0;
    while let Some(child) = (2 * hole + 1..hits.len().min(2 * hole + 3))
        .max_by(|&a, &b| by_distance(&hits[a], &hits[b]))
        .filter(|&child| by_distance(&hits[child], &hit).is_gt())
    {
        hits[hole] = hits[child];
        hole = child;
    }
    hits[hole] = hit;
}
