//! Joint limits, friction and damping, as equal and opposite torques on two parts.
//!
//! A limit works as a contact does. Nothing here is a spring, so a joint only removes energy,
//! except for the torque that unlocks it in a collapse.
//!
//! Angles are measured without trigonometry. A cone is an ellipse in the stereographic projection
//! of the child's Y axis, which is the tangent of half the swing.

use super::bodies::Bodies;
use super::friction::{bounded, dry};
use super::inputs::Inputs;
use super::params::{SliceParams, SubstepParams};
use super::tree::{JointTerm, Tree};
use crate::lanes::{Lanes, Record, Symmetric, V3, record};
use crate::rig::{Connection, Joint, JointTorques, Model};

/// The speed at which a joint's extra static friction has halved, in rad/s at the size of a human.
/// Static friction stops a barely slipping joint, which would otherwise creep for seconds.
const CREEP: f32 = 0.4;

record! {
    /// A joint's state against one of its limits.
    struct Stop {
        /// Turning about this axis increases the excess.
        axis: V3<F>,
        /// How far the joint is past the limit, in radians; negative inside.
        excess: F,
        /// In this substep: the stiffness, zero if inactive, and the impulse at zero relative spin.
        stiffness: F,
        impulse: F,
        /// 1 if the limit pulled, and so is left out of this substep.
        released: F,
    }
}

record! {
    struct Measure {
        /// The limit on twist or bend, and the limit on swing, which a hinge does not have.
        range: Stop<F>,
        swing: Stop<F>,
        /// The friction that the pull of grips adds, in N·m.
        grip_friction: F,
        /// Friction in this substep: its greatest torque in N·m, stiffness and warm-start impulse.
        max_friction: F,
        stiffness: F,
        impulse: V3<F>,
    }
}

pub(super) struct Joints<F> {
    pub measures: Vec<Measure<F>>,
}

impl<F: Lanes> Joints<F> {
    pub fn new() -> Self {
        Self { measures: vec![] }
    }

    pub fn shape(&mut self, zero: F, count: usize) {
        self.measures.resize(count, Measure::filled(zero));
    }

    /// Measures each joint against its limits.
    #[inline(always)]
    pub fn measure(&mut self, model: &Model, constants: &[F], bodies: &Bodies<F>) {
        for (index, (connection, measure)) in
            model.topology.joints.iter().zip(&mut self.measures).enumerate()
        {
            let (joint, child) = (
                model.layout.joints.get(constants, index),
                bodies.placed[connection.child].body.axes,
            );
            if connection.hinge {
                let half = bodies.motions[connection.child].rotation;
                let (sin, cos) =
                    (half.v.x * (half.w + half.w), half.w * half.w - half.v.x * half.v.x);
                (measure.range.axis, measure.range.excess) =
                    (child.x * sin.side(), past_range(&joint, cos, sin));
            } else {
                let parent = bodies.placed[connection.parent].body.axes;
                let x = child.x * joint.untwist_cos + child.z * joint.untwist_sin;
                measure.measure_ball(
                    &joint,
                    [parent * joint.middle_x, parent * joint.middle_y],
                    [x, child.y],
                );
            }
        }
    }

    /// Gives the tree each joint's term for a substep.
    #[inline(always)]
    pub fn add(&mut self, inputs: &Inputs<'_, F>, tree: &mut Tree<F>) {
        let Inputs { model, constants, state, bodies, params, substep } = *inputs;
        let time = substep.time;
        for (index, (&Connection { parent, child, hinge }, measure)) in
            model.topology.joints.iter().zip(&mut self.measures).enumerate()
        {
            let (joint, last) =
                (model.layout.joints.get(constants, index), model.layout.torques.get(state, index));
            let body = &bodies.placed[child].body;
            let turning = body.spin - bodies.placed[parent].body.spin;
            let steady = substep.steady * params.mass * params.scale.times(0.4);
            measure.max_friction = friction_torque(&joint, params, turning) + measure.grip_friction;
            let limit = measure.max_friction * time;
            let damping = joint.damping
                + joint.resist_left * params.resist_left
                + joint.resist_right * params.resist_right;
            let range = measure.range.engage(
                &joint,
                joint.inverse_range_zone,
                last.range,
                turning,
                steady,
                substep,
            );
            let unlock =
                joint.unlock_left * params.unlock_left + joint.unlock_right * params.unlock_right;
            let term = &mut tree.terms[child];
            if hinge {
                // A hinge's friction is kept about its own axis, as the X of a vector.
                let (zero, side) = (time.zero(), measure.range.axis.dot(body.axes.x).side());
                let (stiffness, last) = (limit * substep.inverse_turn, last.friction.x * time);
                let share = (limit
                    / (last - turning.dot(body.axes.x) * stiffness).abs().plus(1e-30))
                .lesser(time.splat(1.0));
                (measure.stiffness, measure.impulse) =
                    (stiffness * share, V3 { x: last * share, y: zero, z: zero });
                let locked = (measure.range.excess * joint.inverse_unlock_zone)
                    .plus(1.0)
                    .saturate()
                    .only((unlock * side).below(0.0));
                term.stiffness.diagonal.x = measure.stiffness + damping * time + range;
                term.impulse.x =
                    measure.impulse.x - measure.range.impulse * side + unlock * locked * time;
                continue;
            }
            (measure.stiffness, measure.impulse) =
                dry(limit, substep.inverse_turn, last.friction * time, turning);
            let swing = measure.swing.engage(
                &joint,
                joint.inverse_swing_zone,
                last.swing,
                turning,
                steady,
                substep,
            );
            let Measure { range: twist_stop, swing: swing_stop, .. } = *measure;
            let mut stiffness = Symmetric::outer(twist_stop.axis * range, twist_stop.axis)
                + Symmetric::outer(swing_stop.axis * swing, swing_stop.axis);
            stiffness.raise(measure.stiffness + damping * time);
            let impulse = measure.impulse + body.axes.x * (unlock * time)
                - twist_stop.axis * twist_stop.impulse
                - swing_stop.axis * swing_stop.impulse;
            *term = JointTerm { stiffness, impulse };
        }
    }

    /// Clears every limit's `released` flag.
    #[inline(always)]
    pub fn restore(&mut self, zero: F) {
        for measure in &mut self.measures {
            (measure.range.released, measure.swing.released) = (zero, zero);
        }
    }

    /// Releases the limits that would do more `work` than this by pulling, and returns their lanes.
    #[inline(always)]
    pub fn release(&mut self, model: &Model, tree: &Tree<F>, rate: F, work: F) -> F::Mask {
        let mut lanes = work.below(0.0);
        for (joint, measure) in model.topology.joints.iter().zip(&mut self.measures) {
            let turning =
                tree.velocities[joint.child].angular - tree.velocities[joint.parent].angular;
            lanes = lanes | measure.range.release(turning, rate, work);
            if !joint.hinge {
                lanes = lanes | measure.swing.release(turning, rate, work);
            }
        }
        lanes
    }

    /// Stores each joint's torques, for warm starting.
    #[inline(always)]
    pub fn finish(
        &self,
        model: &Model,
        state: &mut [F],
        bodies: &Bodies<F>,
        rate: F,
        tree: &Tree<F>,
    ) {
        let zero = rate.zero();
        for (index, (&Connection { parent, child, hinge }, measure)) in
            model.topology.joints.iter().zip(&self.measures).enumerate()
        {
            let turning = tree.velocities[child].angular - tree.velocities[parent].angular;
            let limit = measure.max_friction;
            let (friction, swing) = if hinge {
                let impulse = measure.impulse.x
                    - turning.dot(bodies.placed[child].body.axes.x) * measure.stiffness;
                (V3 { x: (impulse * rate).within(limit), y: zero, z: zero }, zero)
            } else {
                (
                    bounded((measure.impulse - turning * measure.stiffness) * rate, limit),
                    measure.swing.push(turning) * rate,
                )
            };
            let torques =
                JointTorques { friction, range: measure.range.push(turning) * rate, swing };
            model.layout.torques.set(state, index, torques);
        }
    }
}

/// The greatest friction torque of a joint whose relative spin is `turning`, in N·m.
#[inline(always)]
fn friction_torque<F: Lanes>(joint: &Joint<F>, params: &SliceParams<F>, turning: V3<F>) -> F {
    let slipping = (turning.square() * params.scale).sqrt().times(1.0 / CREEP).plus(1.0);
    joint.friction + (joint.weight_friction + joint.stiction / slipping) * params.weight
}

impl<F: Lanes> Stop<F> {
    /// Decides whether the limit is active in a substep, given its `last` torque and the joint's
    /// relative spin, `turning`. The warm start is capped at the `steady` impulse. Returns the
    /// stiffness about the axis, including the damping near the end of the range.
    #[inline(always)]
    fn engage(
        &mut self,
        joint: &Joint<F>,
        inverse_zone: F,
        last: F,
        turning: V3<F>,
        steady: F,
        substep: &SubstepParams<F>,
    ) -> F {
        let (closing, room) = (turning.dot(self.axis), (-self.excess).at_least(0.0) * substep.rate);
        let pushed = last.above(0.0);
        let stays = pushed & ((closing - room) * joint.limit_stiffness + steady).above(0.0);
        let active = (stays | (!pushed & closing.gt(room.plus(-1e-4)))) & self.released.below(0.5);
        self.stiffness =
            joint.limit_stiffness.lesser(substep.pull / (room * room).plus(1e-9)).only(active);
        self.impulse = (last * substep.time).lesser(steady).only(active) - self.stiffness * room;
        let nearness = (self.excess * inverse_zone).plus(1.0).saturate().only(closing.above(0.0));
        self.stiffness + joint.end_damping * substep.time * nearness * nearness
    }

    /// Releases the limit where it would do more than this `work` by pulling. Returns those lanes.
    #[inline(always)]
    fn release(&mut self, turning: V3<F>, rate: F, work: F) -> F::Mask {
        let given = self.impulse + self.stiffness * turning.dot(self.axis);
        let pulls = (given * self.excess.lesser(rate.zero()) * rate).gt(work);
        self.released.replace(pulls, work.splat(1.0));
        pulls
    }

    /// The limit's impulse, given the joint's solved relative spin, `turning`.
    #[inline(always)]
    fn push(&self, turning: V3<F>) -> F {
        (self.impulse + self.stiffness * turning.dot(self.axis)).at_least(0.0)
    }
}

impl<F: Lanes> Measure<F> {
    /// Measures a ball joint's twist and swing, from the X and Y axes of the middle of its range
    /// and those of the child.
    #[inline(always)]
    fn measure_ball(&mut self, joint: &Joint<F>, [mx, my]: [V3<F>; 2], [x, y]: [V3<F>; 2]) {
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
        (self.range.axis, self.range.excess) =
            (halfway * sin.side(), past_range(joint, x.dot(swung_x), sin));
        self.swing.axis = (swung_x * out_x + swung_z * out_z) * flatness;
        self.swing.excess = size.plus(-1.0) * size * closeness * flatness;
    }
}

/// How far an angle from the middle of a range is beyond the range's nearer end; negative inside.
#[inline(always)]
fn past_range<F: Lanes>(joint: &Joint<F>, cos: F, sin: F) -> F {
    let past_sin = sin.abs() * joint.range_cos - cos * joint.range_sin;
    let past_cos = cos * joint.range_cos + sin.abs() * joint.range_sin;
    (past_sin + past_sin) / past_cos.plus(1.0).at_least(0.1)
}
