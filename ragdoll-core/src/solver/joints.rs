//! Joint limits and joint friction, as equal and opposite torques on two parts.
//!
//! Angles are measured without trigonometry. A cone is an ellipse in the stereographic projection of
//! the child's Y axis, which is the tangent of half the swing.

use super::body::Body;
use super::params::{MEMORY, SubstepParams};
use crate::lanes::{Lanes, V3};
use crate::rig::{Joint, Model};

/// Where a joint stands against one of its limits.
#[derive(Clone, Copy)]
struct Stop<F> {
    /// Turning about this takes it farther.
    axis: V3<F>,
    /// How far it is past the limit and its leeway, in radians; negative inside.
    excess: F,
    /// How far past the limit it is allowed to be just now. A joint that starts a slice outside its
    /// range is brought back at a set speed, instead of being flung back.
    allowed_depth: F,
}

/// A hinge has only the first, which is its bend.
#[derive(Clone, Copy)]
struct Stops<F> {
    twist: Stop<F>,
    swing: Stop<F>,
}

pub(super) struct Joints<F> {
    stops: Vec<Stops<F>>,
}

impl<F: Lanes> Joints<F> {
    pub fn new() -> Self {
        Self { stops: vec![] }
    }

    pub fn shape(&mut self, zero: F, count: usize) {
        let stop = Stop { axis: V3::all(zero), excess: zero, allowed_depth: zero };
        self.stops.resize(count, Stops { twist: stop, swing: stop });
    }

    #[inline(always)]
    pub fn begin(&mut self, model: &Model, zero: F) {
        for (stops, joint) in self.stops.iter_mut().zip(&model.topology.joints) {
            stops.twist.allowed_depth = zero.splat(f32::MAX);
            stops.swing.allowed_depth = if joint.hinge { zero } else { stops.twist.allowed_depth };
        }
    }

    /// The most that any is still allowed to be past a limit, in radians.
    #[inline(always)]
    pub fn strain(&self, zero: F) -> F {
        let mut worst = zero;
        for stops in &self.stops {
            worst = worst.greater(stops.twist.allowed_depth.greater(stops.swing.allowed_depth));
        }
        worst
    }

    /// Finds where each stands against its limits.
    #[inline(always)]
    pub fn measure(
        &mut self,
        model: &Model,
        constants: &[F],
        bodies: &[Body<F>],
        substep_params: &SubstepParams<F>,
    ) {
        for (index, (connection, stops)) in
            model.topology.joints.iter().zip(&mut self.stops).enumerate()
        {
            let (parent, child) = (&bodies[connection.parent], &bodies[connection.child]);
            let joint = model.layout.joints.get(constants, index);
            let (middle, y) = (parent.outward(joint.middle_y), child.outward(joint.child_y));
            let x = child.outward(joint.child_x);
            if connection.hinge {
                let sin = x.dot(middle.cross(y));
                let excess = past_range(&joint, middle.dot(y), sin);
                stops.twist.set(x * sin.side(), excess * joint.limited, substep_params);
            } else {
                stops.measure_ball(
                    &joint,
                    [parent.outward(joint.middle_x), middle],
                    [x, y],
                    substep_params,
                );
            }
        }
    }

    /// Resists turning. A joint's drift is the turn that earlier substeps failed to undo: without that
    /// memory a joint under load would creep.
    #[inline(always)]
    pub fn solve_friction(
        &self,
        model: &Model,
        (constants, state): (&[F], &mut [F]),
        bodies: &mut [Body<F>],
        substep_params: &SubstepParams<F>,
    ) {
        for &index in &model.topology.turns {
            let connection = model.topology.joints[index];
            let Ok([parent, child]) =
                bodies.get_disjoint_mut([connection.parent, connection.child])
            else {
                continue;
            };
            let joint = model.layout.joints.get(constants, index);
            let most = joint.friction * substep_params.rubbing / joint.least_moment;
            let turning = child.next.turn - parent.next.turn;
            let undo = model.layout.drifts.get(state, index)
                + (child.last.turn - parent.last.turn)
                + turning;
            let (kept, impulse) = if connection.hinge {
                let axis = child.outward(joint.child_x);
                let angle = undo.dot(axis);
                let size =
                    joint.buckle * substep_params.buckle - angle.within(most) * joint.least_moment;
                (axis * angle.within(most.times(MEMORY)), axis * size)
            } else {
                let (share, one) = (most / undo.length(), most.splat(1.0));
                let rubbing = undo * (share.lesser(one) * joint.least_moment);
                (
                    undo * share.times(MEMORY).lesser(one),
                    substep_params.topple * joint.buckle - rubbing,
                )
            };
            model.layout.drifts.set(state, index, kept - turning);
            child.next.turn += child.response(impulse);
            parent.next.turn -= parent.response(impulse);
        }
    }

    /// Stops each at its limits.
    #[inline(always)]
    pub fn solve(&self, model: &Model, constants: &[F], bodies: &mut [Body<F>]) {
        for swings in [false, true] {
            for &index in &model.topology.turns {
                let (connection, stops) = (model.topology.joints[index], &self.stops[index]);
                // A hinge's bend goes with the swings, which have the last word.
                let stop = match (swings, connection.hinge) {
                    (false, true) => continue,
                    (true, false) => &stops.swing,
                    _ => &stops.twist,
                };
                if let Ok(ends) = bodies.get_disjoint_mut([connection.parent, connection.child]) {
                    stop.hold(ends, model.layout.joints.get(constants, index).limited);
                }
            }
        }
    }
}

impl<F: Lanes> Stop<F> {
    #[inline(always)]
    fn set(&mut self, axis: V3<F>, excess: F, substep_params: &SubstepParams<F>) {
        let allowed_depth =
            (self.allowed_depth.lesser(excess) - substep_params.angle_recovery).at_least(0.0);
        *self = Self { axis, excess: excess - allowed_depth, allowed_depth };
    }

    #[inline(always)]
    fn hold(&self, [parent, child]: [&mut Body<F>; 2], limited: F) {
        let closing = (child.next.turn - parent.next.turn).dot(self.axis);
        let error = (self.excess + closing).at_least(0.0) * limited;
        if F::any(error.above(0.0)) {
            let (own, others) = (child.response(self.axis), parent.response(self.axis));
            let impulse = error / (own + others).dot(self.axis).plus(1e-20);
            child.next.turn -= own * impulse;
            parent.next.turn += others * impulse;
        }
    }
}

impl<F: Lanes> Stops<F> {
    /// From the X and Y axes of the middle of the range, and of the child.
    #[inline(always)]
    fn measure_ball(
        &mut self,
        joint: &Joint<F>,
        [mx, my]: [V3<F>; 2],
        [x, y]: [V3<F>; 2],
        substep_params: &SubstepParams<F>,
    ) {
        // The middle's X and Z axes, carried along by the swing.
        let mz = mx.cross(my);
        let closeness = my.dot(y).plus(1.0).at_least(0.01);
        let projection = closeness.inverse();
        let (toward_x, toward_z) = (mx.dot(y), mz.dot(y));
        let halfway = (my + y) * projection;
        let (swung_x, swung_z) = (mx - halfway * toward_x, mz - halfway * toward_z);

        let (about_x, about_z) = ((toward_z * projection).plus(1e-6), -toward_x * projection);
        let (out_x, out_z) = (about_x * joint.cone_x, about_z * joint.cone_z);
        let size = (about_x * out_x + about_z * out_z).sqrt();
        let flatness = (out_x * out_x + out_z * out_z).plus(1e-20).sqrt().inverse();

        let sin = -x.dot(swung_z);
        let excess = past_range(joint, x.dot(swung_x), sin);
        self.twist.set(halfway * sin.side(), excess * joint.limited, substep_params);

        let axis = (swung_x * out_x + swung_z * out_z) * flatness;
        self.swing.set(
            axis,
            size.plus(-1.0) * size * (closeness * joint.limited) * flatness,
            substep_params,
        );
    }
}

/// How far an angle from the middle of a range is beyond the range's nearer end; negative inside.
#[inline(always)]
fn past_range<F: Lanes>(joint: &Joint<F>, cos: F, sin: F) -> F {
    let past_sin = sin.abs() * joint.range_cos - cos * joint.range_sin;
    let past_cos = cos * joint.range_cos + sin.abs() * joint.range_sin;
    (past_sin + past_sin) / past_cos.plus(1.0).at_least(0.1)
}
