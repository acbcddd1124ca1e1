//! Drives joints toward their targets with equal and opposite torques, and drives the root.
//!
//! A motor is a damped spring, sized for the whole limb that it moves. It is implicit, so it is
//! stable at any strength and any length of substep.

use super::bodies::Bodies;
use super::params::SliceParams;
use super::tree::Tree;
use crate::lanes::{Lanes, MAX_WIDTH, Q4, Record, V3, record};
use crate::limits::MAX_POSE_SPEED;
use crate::rig::Model;

/// The share of the distance to its target that a root closes per second.
const ROOT_RATE: f32 = 40.0;
/// The stiffness of the root's drive, as a multiple of the figure's mass.
const ROOT_STIFFNESS: f32 = 4.0;

record! {
    /// The target of a part's motor. Rotations are in the parent's frame, and the root's in world
    /// space.
    struct MotorTarget {
        /// The target rotation at the end of the step, and its angular velocity in rad/s.
        aim: Q4<F>,
        spin: V3<F>,
        /// In N·m/rad and N·m·s/rad; and the greatest torque, in N·m.
        stiffness: F,
        damping: F,
        torque: F,
        /// In world space: a feed-forward joint torque, and an external force and torque at the
        /// part's origin.
        effort: V3<F>,
        push: V3<F>,
        moment: V3<F>,
    }
}

record! {
    /// The target of the root's drive.
    struct RootTarget {
        /// The position at the end of the step, from the figure's origin, and the velocity in m/s.
        position: V3<F>,
        velocity: V3<F>,
        /// The greatest force, in newtons.
        force: F,
    }
}

/// The length of a row that holds a target for each of these `parts`, and after them the root's.
pub(crate) fn targets_len(parts: usize) -> usize {
    (parts * MotorTarget::<f32>::LEN + RootTarget::<f32>::LEN).next_multiple_of(MAX_WIDTH)
}

/// Adds each motor to the tree, for a substep that starts at `start` seconds from the end of the
/// step.
#[inline(always)]
pub(super) fn add<F: Lanes>(
    model: &Model,
    targets: &[F],
    bodies: &Bodies<F>,
    params: &SliceParams<F>,
    start: F,
    tree: &mut Tree<F>,
) {
    let (time, toned, zero) = (params.substep, params.toned.above(0.5), start.zero());
    for (part, placed) in bodies.placed.iter().enumerate() {
        let target = MotorTarget::read(&targets[part * MotorTarget::<f32>::LEN..]);
        let joint = model.topology.joint_of[part].map(|joint| model.topology.joints[joint]);
        let (aim, spin, turning) = match joint.map(|joint| &bodies.placed[joint.parent]) {
            Some(parent) => (
                parent.rotation.after(target.aim),
                parent.body.axes * target.spin,
                placed.body.spin - parent.body.spin,
            ),
            None => (target.aim, target.spin, placed.body.spin),
        };
        // This rotation vector is exact for a small turn, and at most 4 radians long.
        let turn = aim.after(placed.rotation.reversed());
        let error = turn.v * (turn.w.side().times(4.0) / turn.w.abs().plus(1.0)) + spin * start;
        let stiffness = (target.stiffness * time + target.damping) * time;
        let impulse = error * (target.stiffness * time) + spin * stiffness + target.effort * time;
        let (axis, term, limit) = (placed.body.axes.x, &mut tree.terms[part], target.torque * time);
        let hinge = joint.is_some_and(|joint| joint.hinge);
        let wanted = impulse - turning * stiffness;
        let wanted = if hinge { wanted.dot(axis).abs().plus(1e-30) } else { wanted.length() };
        let share = (limit / wanted).lesser(zero.splat(1.0)).only(toned);
        term.stiffness.raise(stiffness * share);
        term.impulse += if hinge { V3::all(impulse.dot(axis)) } else { impulse } * share;
        let momentum = &mut tree.systems[part].momentum;
        momentum.linear += (target.push * time).only(toned);
        momentum.angular += (target.moment * time).only(toned);
    }

    let (root, target) = (
        model.topology.root,
        RootTarget::read(&targets[bodies.placed.len() * MotorTarget::<f32>::LEN..]),
    );
    let (body, none) = (&bodies.placed[root].body, V3::all(zero));
    let error = target.position + target.velocity * start - body.origin;
    // Approach no faster than the force can brake.
    let fastest = (target.force.times(0.5) / params.mass * error.length())
        .sqrt()
        .lesser(zero.splat(MAX_POSE_SPEED));
    let wanted = target.velocity + error * (fastest / error.length()).lesser(zero.splat(ROOT_RATE));
    let stiffness = params
        .mass
        .times(ROOT_STIFFNESS)
        .lesser(target.force * time / (wanted - body.velocity_at(none)).length())
        .only(toned);
    tree.systems[root].hold_point(none, stiffness, wanted * stiffness);
}
