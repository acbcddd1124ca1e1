//! The narrow phase: finds the contact planes that one figure may touch in a slice.
//!
//! Here the lanes are the figure's capsules, and each piece of scenery is tested against them all
//! at once. So a lone figure fills the lanes, and a figure on a dense mesh delays no other.

mod cluster;
mod contact;
mod facet;
mod grid;
mod limbs;
mod load;
mod manifolds;
mod material;
mod obstacle;
mod pool;
mod rays;
mod seams;
mod solids;
mod subject;
mod supports;
mod survey;
mod sweep;
mod untangle;
mod wide_contact;

pub(crate) use cluster::{Tangent, Vicinity};
pub(crate) use contact::{ContactPoint, Horizon, Outlook, Walls};
pub(crate) use grid::{CELL, Grid, Lists};
pub(crate) use limbs::{Met, Pair, PairCollider, PairContact, axis_of};
pub(crate) use load::Load;
pub(crate) use material::{IgnoredCollider, Mover};
pub(crate) use obstacle::{Obstacle, SleepingLimb};
pub(crate) use pool::{Gathered, Lent, Pool, Region, Request};
pub(crate) use rays::Rays;
pub(crate) use subject::{Around, Solids, Subject};
pub(crate) use supports::{SupportPoint, find_supports};
pub(crate) use survey::Survey;

use crate::lanes::{Lanes, V3};
use contact::{BURIED, assess};
use glam::Vec3;
use manifolds::{LAYERS, Manifolds};
use survey::Block;
use sweep::{Scope, Sweep};

pub(crate) struct Collider<F: Lanes> {
    zero: F,
    manifolds: Manifolds<F>,
    /// The indices of the obstacles that are worth testing.
    sifted: Vec<u16>,
}

impl<F: Lanes> Collider<F> {
    pub fn new(zero: F) -> Self {
        Self {
            zero,
            manifolds: Manifolds::new(zero),
            sifted: Vec::with_capacity(pool::MOST_OBSTACLES),
        }
    }

    /// Appends the subject's contacts.
    pub fn collide(
        &mut self,
        subject: &Subject<'_>,
        around: Around<'_>,
        found: &mut Vec<ContactPoint>,
    ) -> Outlook {
        let first = found.len();
        let mut outlook = Outlook::default();
        self.zero.enter(
            #[inline(always)]
            || {
                let scope = &Scope::new(subject, around.movers);
                self.sift(subject, scope, around.obstacles);
                let capsules =
                    if self.sifted.is_empty() { 0 } else { subject.model.world_capsules.len() };
                for first in (0..capsules).step_by(F::WIDTH) {
                    self.collide_block(first, (subject, scope), around, found, &mut outlook);
                }
            },
        );
        // A trunk this deep can have a whole capsule beyond a face, with no axis crossing the face.
        let deep = outlook.depth > BURIED * subject.model.scale;
        if outlook.tangled || subject.horizon.suspicious || deep {
            untangle::among_obstacles(subject, around, found, first, &mut outlook);
        }
        outlook
    }

    /// Lists the `obstacles` that are solid to a `subject` and in its `scope`.
    #[inline(always)]
    fn sift(&mut self, subject: &Subject<'_>, scope: &Scope, obstacles: &[Obstacle]) {
        let (min, max) = scope.within;
        self.sifted.clear();
        obstacle::overlapping(obstacles, min, max).for_each(|index| {
            if subject.solids.has(&obstacles[index].material) {
                self.sifted.push(index as u16);
            }
        });
    }

    #[inline(always)]
    fn collide_block(
        &mut self,
        first: usize,
        (subject, scope): (&Subject<'_>, &Scope),
        around: Around<'_>,
        found: &mut Vec<ContactPoint>,
        outlook: &mut Outlook,
    ) {
        let zero = self.zero;
        let block = &Block::new(zero, subject.model, subject.outline, first);
        self.manifolds.find(&Sweep::new(block, first, subject, scope), around, &self.sifted);
        outlook.tangled |= self.manifolds.pierced;
        outlook.near_ignored |= self.manifolds.near_ignored;
        if self.manifolds.kept.is_empty() {
            return;
        }

        let mut wanted = [0; 3 * LAYERS];
        let (mut impact_speed, mut depth) = (zero, zero);
        for (touch, wanted) in self.manifolds.kept.iter().zip(&mut wanted) {
            let mut surface = V3::all(zero);
            for lane in (0..F::WIDTH).take_while(|_| !around.movers.is_empty()) {
                let face = around.face(
                    touch.obstacle.lanes()[lane] as usize,
                    Vec3::ZERO,
                    touch.parting.witness.lane(lane),
                );
                surface.set_lane(lane, face.velocity.into());
            }
            let velocities = [
                block.velocity_at(touch.t) - surface,
                V3::splat(zero, subject.survey.velocity) - surface,
            ];
            let (near, blow) =
                assess(touch.gap, touch.parting.normal, velocities, &subject.horizon);
            impact_speed = impact_speed.greater(blow);
            depth = depth.greater(-touch.gap);
            outlook.sharp |= F::any(near & !touch.parting.face);
            *wanted = F::bits(near);
        }
        outlook.impact_speed = outlook.impact_speed.greater(impact_speed.greatest());
        outlook.depth = outlook.depth.greater(depth.greatest());

        // Contacts are listed capsule by capsule, so that their order does not depend on the SIMD
        // width. The loop is branchless, since which are wanted is unpredictable.
        let (mut list, mut count) = ([[0_u8; 2]; 256], 0_u8);
        let kept = &self.manifolds.kept[..];
        for lane in 0..F::WIDTH.min(subject.model.world_capsules.len() - first) {
            for (layer, wanted) in wanted.iter().take(kept.len()).enumerate() {
                list[usize::from(count)] = [lane as u8, layer as u8];
                count += (wanted >> lane & 1) as u8;
            }
        }
        for entry in &list[..usize::from(count)] {
            let (lane, touch) = (usize::from(entry[0]) % F::WIDTH, &kept[usize::from(entry[1])]);
            let (normal, point) =
                (touch.parting.normal.lane(lane), touch.parting.witness.lane(lane));
            let face = around.face(touch.obstacle.lanes()[lane] as u32 as usize, normal, point);
            found.push(ContactPoint::new(
                subject.model,
                first + lane,
                touch.t.lanes()[lane],
                &face,
            ));
        }
    }
}
