//! Commands about position: waking an area, teleporting a ragdoll, and shifting the origin.

use super::RagdollSet;
use crate::collide::Region;
use crate::error::{Result, ensure};
use crate::handle::RagdollId;
use crate::limits::check_place;
use crate::math;
use crate::scenery::Bounds;
use crate::state::State;
use glam::{DVec3, Quat};

impl RagdollSet {
    /// Wakes every settled ragdoll that reaches into `bounds`, in metres.
    pub fn wake_in(&mut self, bounds: &Bounds) -> Result<()> {
        let Bounds { min, max } = *bounds;
        ensure!(min.cmple(max).all(), "`bounds` is {min} to {max}; it must run from low to high");
        self.wake_within(&self.convention.inward.bounds(*bounds));
        Ok(())
    }

    pub(super) fn wake_within(&mut self, bounds: &Bounds) {
        for index in 0..self.store.slots.len() {
            if self.is_within(index, |own| own.overlaps(bounds)) {
                self.store.wake_up(index);
            }
        }
    }

    /// Whether a ragdoll is active or settled, with bounds that pass `test`.
    pub(super) fn is_within(&self, index: usize, test: impl Fn(Bounds) -> bool) -> bool {
        matches!(self.store.slots[index].state, State::Active | State::Settled)
            && test(Bounds::around(
                self.store.drawn_root(index),
                self.store.figures[index].model().reach,
            ))
            && test(self.store.drawn_bounds(index, 0.0))
    }

    /// Moves a ragdoll's root to `position`, in metres, rotates the ragdoll and its velocities
    /// about the root by `turn`, and wakes it. Nothing is swept or blended across the gap. Its
    /// follow target and target pose move with it, and its grips let go.
    pub fn teleport(&mut self, body: RagdollId, position: DVec3, turn: Quat) -> Result<()> {
        if self.is_replica(body)? {
            return Ok(());
        }
        let index = self.store.falling(body)?;
        let (position, turn) =
            (self.convention.inward.point(position), self.convention.inward.rotation(turn));
        check_place(format_args!("`position`"), position)?;
        ensure!(math::is_rotation(turn), "`turn` is {turn}; it must be a unit quaternion");
        self.store.wake_neighbours(index);
        self.store.let_go(index);
        let resting = self.store.slots[index].state == State::Settled;
        self.store.wake_up(index);
        let (drawn, turn) = (self.store.drawn_root(index), math::normalize(turn));
        let moved =
            |point: DVec3| position + math::rotate(turn, (point - drawn).as_vec3()).as_dvec3();
        let (figure, slot) = (&mut self.store.figures[index], &mut self.store.slots[index]);
        figure.transport(moved(figure.root()), turn);
        if resting {
            figure.stop();
        }
        figure.displace();
        if let Some(actuation) = figure.actuation.get_mut() {
            actuation.transport(figure.rig.model(), moved, turn);
        }
        slot.replication.cut();
        slot.earlier_root = moved(slot.earlier_root);
        slot.earlier_rotations
            .iter_mut()
            .for_each(|rotation| *rotation = math::compose(turn, *rotation));
        (slot.follow.target, slot.follow.missed) = (slot.follow.target.map(moved), None);
        Ok(())
    }

    /// Subtracts `by`, in metres, from every position in the set, including those of viewers,
    /// targets, grips, water and events. No ragdoll is disturbed. Shift the scenery by the same
    /// amount before the next step.
    pub fn shift_origin(&mut self, by: DVec3) -> Result<()> {
        let by = self.convention.inward.point(by);
        check_place(format_args!("`by`"), by)?;
        for (index, (figure, slot)) in
            self.store.figures.iter_mut().zip(&mut self.store.slots).enumerate()
        {
            figure.origin -= by;
            figure.region = Region::default();
            slot.earlier_root -= by;
            figure.support.carrier.iter_mut().for_each(|carrier| carrier.motion.position -= by);
            slot.follow
                .target
                .iter_mut()
                .chain(&mut slot.follow.missed)
                .for_each(|target| *target -= by);
            slot.rest.shift_origin(by);
            figure.actuation.get_mut().into_iter().for_each(|actuation| actuation.shift_origin(by));
            if slot.state == State::Settled && slot.seat.is_none() {
                self.store.sleepers.remove(index, None);
                self.store.sleepers.add_on_level(index, figure.root());
            }
        }
        self.store.sleepers.frames.iter_mut().for_each(|frame| frame.now.position -= by);
        self.store.budget.cones.iter_mut().for_each(|cone| cone.position -= by);
        let waters = self.waters.iter_mut().map(|water| &mut water.bounds);
        for bounds in
            self.pipeline.scenery.changes.iter_mut().map(|change| &mut change.bounds).chain(waters)
        {
            *bounds = Bounds { min: bounds.min - by, max: bounds.max - by };
        }
        self.network.shift += by;
        self.network.carriers.shift_origin(by);
        self.store.log.shift_origin(by);
        self.store.owed.iter_mut().for_each(|push| push.point -= by);
        self.blasts.iter_mut().for_each(|blast| blast.centre -= by);
        self.refresh_view();
        Ok(())
    }
}
