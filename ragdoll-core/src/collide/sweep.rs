//! A block of capsules over one slice of time, tested against one obstacle.

use super::Subject;
use super::facet::{Facet, Over};
use super::material::{IgnoredCollider, Mover};
use super::obstacle::Obstacle;
use super::solids::{Ball, Parting, Solid};
use super::survey::Block;
use super::wide_contact::{List, NONE, WideContact};
use crate::lanes::{Lanes, V3};
use glam::Vec3;

/// The space in which a whole figure may touch scenery during a slice.
#[derive(Clone, Copy)]
pub(super) struct Scope {
    /// Obstacles that do not overlap this box need no test.
    pub within: (Vec3, Vec3),
    /// The farthest that a moving object may approach during the slice, in metres.
    approach: f32,
}

impl Scope {
    #[inline(always)]
    pub fn new(&Subject { survey, horizon, .. }: &Subject<'_>, movers: &[Mover]) -> Self {
        let (min, max) = horizon.bounds(survey);
        let fastest = |most: f32, mover: &Mover| {
            most.max(mover.velocity.length() + mover.spin.length() * max.max(-min).length())
        };
        let approach = movers.iter().fold(0.0, fastest) * horizon.time;
        Self { within: (min - approach, max + approach), approach }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Sweep<'a, F: Lanes> {
    pub block: &'a Block<F>,
    pub time: F,
    /// How far each capsule may travel in `time`, in metres.
    pub reach: F,
    /// The swept bounding box of each capsule.
    bounds: (V3<F>, V3<F>),
    /// The box of the figure's [`Scope`].
    pub within: (Vec3, Vec3),
    pub ignored: IgnoredCollider,
    /// The lanes that the ignored collider passes through.
    pub ignoring: F::Mask,
}

impl<'a, F: Lanes> Sweep<'a, F> {
    /// `block` holds the subject's capsules from the `first` on.
    #[inline(always)]
    pub fn new(block: &'a Block<F>, first: usize, subject: &Subject<'_>, scope: &Scope) -> Self {
        let Subject { model, horizon, ignored, .. } = *subject;
        let time = block.radius.splat(horizon.time);
        let speed = block.velocities[0].square().greater(block.velocities[1].square()).sqrt();
        let mut ignoring = time.zero();
        if ignored.parts != 0 {
            for (lane, &(part, _)) in
                ignoring.lanes_mut().iter_mut().zip(&model.world_capsules[first..])
            {
                *lane = (ignored.parts >> part & 1) as f32;
            }
        }
        let reach = (speed * time).plus(horizon.margin + scope.approach);
        Self {
            block,
            time,
            reach,
            bounds: block.bounds(reach),
            within: scope.within,
            ignored,
            ignoring: ignoring.above(0.5),
        }
    }

    /// The lanes whose swept box overlaps the `obstacle`'s box.
    #[inline(always)]
    pub fn near(&self, obstacle: &Obstacle) -> F::Mask {
        let (min, max) = self.bounds;
        let apart =
            (min - V3::splat(min.x, obstacle.max)).greater(V3::splat(min.x, obstacle.min) - max);
        self.block.real & apart.largest().below(0.0)
    }

    #[inline(always)]
    pub fn touch_face(
        &self,
        facet: &Facet,
        obstacle: usize,
        over: &Over<F>,
        lanes: F::Mask,
        list: &mut List<F>,
    ) {
        let (t, gap) = (over.t, over.height.abs() - self.block.radius);
        let near = lanes & over.lanes & gap.lt(self.reach);
        let plane = V3::splat(t, facet.normal);
        let witness = over.above - plane * facet.height(over.above);
        let parting = Parting { normal: plane * over.height.side(), witness, face: near };
        let (gap, obstacle) = (F::select(near, gap, t.splat(NONE)), t.splat(obstacle as f32));
        list.offer(WideContact { parting, gap, t, obstacle }, F::any(near));
    }

    #[inline(always)]
    pub fn touch(
        &self,
        solid: &impl Solid,
        obstacle: usize,
        t: F,
        lanes: F::Mask,
        list: &mut List<F>,
    ) {
        let centre = self.block.axis.at(t);
        // A contact between a capsule's ends slides along the axis, so its ball is not
        // extrapolated.
        let time = self.time.only(!(t.above(0.0) & t.below(1.0)));
        let ball = Ball {
            centre,
            heading: centre + self.block.velocity_at(t) * time,
            radius: self.block.radius,
        };
        let parting = solid.parting(&ball);
        let gap = parting.normal.dot(centre - parting.witness) - ball.radius;
        let near = lanes & gap.lt(self.reach);
        let (gap, obstacle) = (F::select(near, gap, t.splat(NONE)), t.splat(obstacle as f32));
        list.offer(WideContact { parting, gap, t, obstacle }, F::any(near));
    }
}
