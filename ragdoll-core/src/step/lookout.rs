//! Wakes the settled riders that are being carried into stationary scenery.
//!
//! Each rider is checked once in a few steps, over the distance that it will travel before its next
//! check. Riders that lie together share one scenery query, and only those with something in their
//! way go to the narrow phase.

use super::narrow_phase::Threat;
use super::probe::Prober;
use super::wake::Waker;
use crate::environment::Environment;
use crate::handle::ObjectId;
use crate::math;
use crate::scenery::{Bounds, Nearby, Piece, Surface};
use crate::sleep::Seat;
use crate::solver::STEP;
use glam::Vec3;

/// Steps between two checks of one rider.
const INTERVAL: u8 = 8;
/// The most riders that share a query, and the greatest width of their box, in metres.
const GROUP: usize = 16;
const GROUP_WIDTH: f64 = 16.0;
/// How far a rider may stray from its extrapolated path before its next check, in metres.
const STRAY: f32 = 0.02;

/// Riders of one carrier, and their bounds in the carrier's frame.
#[derive(Default)]
struct Group {
    riders: [usize; GROUP],
    count: usize,
    bounds: Bounds,
    groups: u32,
}

impl Group {
    /// Returns false, and does nothing, if there is no room for this rider.
    fn add(&mut self, index: usize, seat: &Seat, groups: u32) -> bool {
        let (mut min, mut max) =
            (seat.root + seat.low.as_dvec3(), seat.root + seat.high.as_dvec3());
        if self.count > 0 {
            (min, max) = (min.min(self.bounds.min), max.max(self.bounds.max));
            if self.count == GROUP || (max - min).max_element() > GROUP_WIDTH {
                return false;
            }
        }
        (self.riders[self.count], self.bounds) = (index, Bounds { min, max });
        (self.count, self.groups) = (self.count + 1, self.groups | groups);
        true
    }
}

impl Waker<'_> {
    pub(super) fn wake_obstructed_riders(&mut self, environment: &Environment<'_>) {
        while let Some(index) = self.store.sleepers.new_riders.pop() {
            self.wake_if_obstructed(index as usize, environment);
        }
        let turn = self.store.sleepers.turn % INTERVAL;
        self.store.sleepers.turn = turn + 1;
        let mut riders = std::mem::take(&mut self.store.order);
        for frame in (turn.into()..self.store.sleepers.frames.len()).step_by(INTERVAL.into()) {
            riders.clear();
            riders.extend(self.store.sleepers.riders.items(frame).map(|index| index as u32));
            let mut group = Group::default();
            for index in riders.iter().map(|&index| index as usize) {
                let Some(seat) = self.store.slots[index].seat else { continue };
                let groups = self.store.figures[index].options.stopped_by;
                if !group.add(index, &seat, groups) {
                    self.wake_obstructed_in_group(frame, &std::mem::take(&mut group), environment);
                    group.add(index, &seat, groups);
                }
            }
            self.wake_obstructed_in_group(frame, &group, environment);
        }
        self.store.order = riders;
    }

    fn wake_obstructed_in_group(
        &mut self,
        frame: usize,
        group: &Group,
        environment: &Environment<'_>,
    ) {
        if group.count > 0 && !self.is_clear(frame, group, environment) {
            group.riders[..group.count]
                .iter()
                .for_each(|&index| self.wake_if_obstructed(index, environment));
        }
    }

    /// Wakes a ragdoll if it is a rider that will meet something before its next check.
    pub(super) fn wake_if_obstructed(&mut self, index: usize, environment: &Environment<'_>) {
        let Some(seat) = self.store.slots.get(index).and_then(|slot| slot.seat) else { return };
        let (mut alone, steps) = (Group::default(), usize::from(INTERVAL) + 1);
        alone.add(index, &seat, self.store.figures[index].options.stopped_by);
        if self.is_clear(seat.frame, &alone, environment)
            || self.threat(index, steps, environment) == Threat::None
        {
            return;
        }
        let (figure, start, time) =
            (&self.store.figures[index], environment.start(), steps as f64 * STEP);
        let travel = figure.carrier_velocity() * time as f32;
        let collision = || {
            Prober::new(figure, environment, 0.0).collision(
                figure,
                ObjectId::NONE,
                [start, start + time],
                travel,
            )
        };
        if self.store.may_wake(index) || collision().is_some() {
            self.store.wake_in_step(index, environment);
        }
    }

    /// Whether a group's carrier is stationary, or no other scenery is in the group's way.
    fn is_clear(&self, frame: usize, group: &Group, environment: &Environment<'_>) -> bool {
        let frame = &self.store.sleepers.frames[frame];
        if !frame.now.is_moving() {
            return true;
        }
        let (centre, half) = (
            group.bounds.min.midpoint(group.bounds.max),
            0.5 * (group.bounds.max - group.bounds.min).as_vec3(),
        );
        let [(from, first), (to, last)] = [0, INTERVAL + 1].map(|steps| {
            let motion = frame.now.after(environment.start() + f64::from(steps) * STEP);
            let reaches = [0, 1, 2]
                .map(|axis| math::rotate(motion.rotation, Vec3::AXES[axis]).abs() * half[axis]);
            (motion.to_world(centre), reaches[0] + reaches[1] + reaches[2])
        });
        let half = first.max(last) + 0.5 * (to - from).abs().as_vec3() + STRAY;
        let mut is_clear = true;
        let mut receive = |surface: &Surface, piece: Piece| {
            let is_far = matches!(piece, Piece::Plane { normal, offset } if offset < -normal.abs().dot(half));
            is_clear &= surface.object == frame.object || is_far;
        };
        environment.scenery.scenery.gather(&mut Nearby::new(
            from.midpoint(to),
            half,
            group.groups,
            &mut receive,
        )) && is_clear
    }
}
