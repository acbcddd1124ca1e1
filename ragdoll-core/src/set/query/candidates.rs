//! Finds the ragdolls that a query may meet, each once. Sleepers that lie far from it cost nothing.

use super::solid::Ray;
use crate::collide::CELL;
use crate::scenery::Bounds;
use crate::state::State;
use crate::store::Store;
use glam::DVec3;

/// A factor on a ragdoll's reach that allows for rounding in its drawn pose.
pub(super) const ROUNDING: f64 = 1.001;

impl Store {
    /// Visits the ragdolls that may be within `radius` of `centre`.
    pub(super) fn visit_near(&self, centre: DVec3, radius: f64, visit: &mut dyn FnMut(usize)) {
        let bounds = Bounds { min: centre - radius, max: centre + radius };
        self.visit_unlisted(&bounds, visit);
        self.sleepers.level.visit(&bounds, self.reach * ROUNDING as f32, visit);
    }

    /// Visits the ragdolls that a ball of this `radius` may meet along a `ray`, within the `limit`
    /// that `visit` last returned. Sleepers are visited one stretch of the ray at a time, nearest
    /// first.
    pub(super) fn visit_along(
        &self,
        ray: Ray,
        radius: f64,
        mut limit: f64,
        visit: &mut dyn FnMut(usize) -> f64,
    ) {
        let between = |from: f64, to: f64| {
            let [from, to] =
                [from, to].map(|distance| ray.origin + ray.direction * distance.min(1e30));
            Bounds { min: from.min(to) - radius, max: from.max(to) + radius }
        };
        self.visit_unlisted(&between(0.0, limit), &mut |index| limit = visit(index));

        let (level, reach) = (&self.sleepers.level, self.reach * ROUNDING as f32);
        let margin = f64::from(reach) + radius;
        let Some([enters, leaves]) = level.bounds().and_then(|it| span(ray, &it, margin)) else {
            return;
        };
        // The stretches are never many more than the sleepers, however long the ray.
        let leaves = leaves.min(limit);
        let stretch =
            (2.0 * CELL).max(margin).max((leaves - enters) / f64::from(self.sleepers.count));
        let mut from = enters;
        while from <= leaves && from - margin <= limit {
            let to = (from + stretch).max(from.next_up());
            level.visit(&between(from, to.min(leaves)), reach, |index| {
                // A sleeper belongs to the stretch that passes nearest to it.
                let nearest = ray
                    .direction
                    .dot(self.figures[index].root() - ray.origin)
                    .clamp(enters, leaves);
                if (from..to).contains(&nearest) {
                    limit = visit(index);
                }
            });
            from = to;
        }
    }

    /// Visits the ragdolls that are not in the sleepers' grid: active ragdolls, replicas, and
    /// riders near `bounds`.
    fn visit_unlisted(&self, bounds: &Bounds, visit: &mut dyn FnMut(usize)) {
        self.active.iter().for_each(|&index| visit(index as usize));
        for (index, slot) in self.slots.iter().enumerate().take_while(|_| self.has_replicas) {
            if matches!(slot.replication.shown(), Some(State::Active | State::Settled)) {
                visit(index);
            }
        }
        for (number, frame) in self.sleepers.frames.iter().enumerate() {
            if frame.is_near(bounds, self.reach * ROUNDING as f32) {
                self.sleepers.riders.items(number).for_each(&mut *visit);
            }
        }
    }
}

/// The distances at which a `ray` enters and leaves `bounds` grown by `margin`.
fn span(ray: Ray, bounds: &Bounds, margin: f64) -> Option<[f64; 2]> {
    let pace = ray.direction.recip().clamp(DVec3::splat(-1e100), DVec3::splat(1e100));
    let [low, high] =
        [bounds.min - margin, bounds.max + margin].map(|corner| (corner - ray.origin) * pace);
    let (enters, leaves) = (low.min(high).max_element().max(0.0), low.max(high).min_element());
    (enters <= leaves).then_some([enters, leaves])
}
