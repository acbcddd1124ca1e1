//! Keeps a figure's parts out of each other.

use super::body::Body;
use super::orders::Tempo;
use crate::lanes::{Lanes, Segment, V3};
use crate::rig::Model;

/// The substeps for which a pair's closest points and normal are kept.
pub(super) const REFRESH: u32 = 8;

/// Limbs that lie side by side touch near their middles, and do not rock from end to end.
const CENTRING: f32 = 0.03;

/// Two capsules that are near each other in at least one lane.
#[derive(Clone, Copy)]
struct Meeting<F> {
    parts: [usize; 2],
    /// The closest point on each axis, in its body frame.
    points: [V3<F>; 2],
    /// Toward the first.
    normal: V3<F>,
    /// How near the points may come; hugely negative in lanes where they are not near.
    clearance: F,
    leeway: F,
}

pub(super) struct Pairs<F> {
    axes: Vec<Segment<F>>,
    meetings: Vec<Meeting<F>>,
}

impl<F: Lanes> Pairs<F> {
    pub fn new() -> Self {
        Self { axes: vec![], meetings: vec![] }
    }

    pub fn reserve(&mut self, model: &Model) {
        self.axes.clear();
        self.axes.reserve(model.topology.bumpers.len());
        self.meetings.clear();
        self.meetings.reserve(model.topology.pairs.len());
    }

    /// Finds the pairs that may meet in the next `substeps`.
    #[inline(always)]
    pub fn find(
        &mut self,
        model: &Model,
        constants: &[F],
        bodies: &[Body<F>],
        substeps: F,
        margin: F,
    ) {
        self.meetings.clear();
        let wanted = margin.above(0.0);
        if !F::any(wanted) {
            return;
        }
        self.axes.clear();
        for (index, &part) in model.topology.bumpers.iter().enumerate() {
            let (capsule, body) = (model.layout.bumpers.get(constants, index), &bodies[part]);
            self.axes.push(Segment::new(
                body.centre + body.outward(capsule.from),
                body.outward(capsule.along),
            ));
        }
        for (index, &[i, j]) in model.topology.pairs.iter().enumerate() {
            let parts = [model.topology.bumpers[i], model.topology.bumpers[j]];
            let (first, second) = (&self.axes[i], &self.axes[j]);
            let (s, t) = first.closest(second, CENTRING);
            let (a, b) = (first.at(s), second.at(t));
            let clearance = model.layout.clearances.get(constants, index);
            let (one, other) = (&bodies[parts[0]], &bodies[parts[1]]);
            let moving = one.next.at(a - one.centre) - other.next.at(b - other.centre);
            let distance = (a - b).length();
            let closing = (-moving.dot(a - b) / distance).at_least(0.0);
            let near = wanted & (distance - clearance).lt((closing + margin) * substeps);
            if F::any(near) {
                // Axes that cross exactly are parted along their common normal.
                let normal =
                    (a - b + first.along.cross(second.along) * distance.splat(1e-4)).unit();
                let (own, others) = (
                    model.layout.bumpers.get(constants, i),
                    model.layout.bumpers.get(constants, j),
                );
                self.meetings.push(Meeting {
                    parts,
                    points: [own.from + own.along * s, others.from + others.along * t],
                    normal,
                    clearance: F::select(near, clearance, distance.splat(-1e9)),
                    leeway: clearance,
                });
            }
        }
    }

    #[inline(always)]
    pub fn part(&mut self, bodies: &mut [Body<F>], tempo: &Tempo<F>) {
        for meeting in &mut self.meetings {
            let Ok([one, other]) = bodies.get_disjoint_mut(meeting.parts) else { continue };
            let normal = meeting.normal;
            let (arm, other_arm) =
                (one.outward(meeting.points[0]), other.outward(meeting.points[1]));
            let depth =
                meeting.clearance - normal.dot((one.centre + arm) - (other.centre + other_arm));
            meeting.leeway = (meeting.leeway.lesser(depth) - tempo.depth_recovery).at_least(0.0);
            let (lever, other_lever) = (arm.cross(normal), other_arm.cross(normal));
            let closing = normal.dot(other.next.shift - one.next.shift)
                + other_lever.dot(other.next.turn)
                - lever.dot(one.next.turn);
            let error = (depth - meeting.leeway + closing).at_least(0.0);
            if F::any(error.above(0.0)) {
                let ((unit, give), (other_unit, other_give)) =
                    (one.yielding(normal, lever), other.yielding(normal, other_lever));
                let impulse = error / (give + other_give);
                one.push(&unit, impulse);
                other.push(&other_unit, -impulse);
            }
        }
    }

    /// The deepest overlap that is still allowed, as a share of its pair's clearance.
    #[inline(always)]
    pub fn strain(&self, zero: F) -> F {
        let mut worst = zero;
        for meeting in &self.meetings {
            worst = worst.greater(meeting.leeway / meeting.clearance.at_least(1e-6));
        }
        worst
    }
}
