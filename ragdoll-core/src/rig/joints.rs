//! The constants of each joint: its limits, what resists turning it, and the hamstrings.
//!
//! Values that a desc leaves unset are derived from the limb that swings about the joint, taken as
//! a pendulum in the Earth's gravity. So a mouse and a giant move alike, each on its own time
//! scale.

use super::anatomy::{Anatomy, Leg};
use super::inertia::{Pendulum, Solid};
use super::layout::{Hamstring, Joint};
use super::points::size;
use super::validate::Tree;
use crate::desc::{AngleRange, JointDesc, JointKind, RagdollDesc};
use crate::math;
use glam::{Quat, Vec3};
use std::f32::consts::PI;

const GRAVITY: f32 = 9.81;
/// Friction, as a share of the torque of the limb's weight when it is held level: in a hinge, and
/// in a ball joint, which far more flesh crosses.
const HINGE_FRICTION: f32 = 0.02;
const BALL_FRICTION: f32 = 0.06;
/// The static friction added to each of those shares.
const HINGE_STICTION: f32 = 0.06;
const BALL_STICTION: f32 = 0.1;
/// Damping, as a share of the limb's critical damping: in a hinge, in a ball joint, and added at
/// the end of a range.
const HINGE_DAMPING: f32 = 0.045;
const BALL_DAMPING: f32 = 0.12;
const END_DAMPING: f32 = 2.0;
/// The share of a range, at each end, across which the end damping rises.
const END_ZONE: f32 = 0.2;
/// A limit's stiffness, as a multiple of the greatest inertia that it may have to stop; and its cap
/// for `f32` precision, as a multiple of the part's least moment of inertia.
const LIMIT_STIFFNESS: f32 = 4.0;
const STIFFEST: f32 = 1e5;
/// How far a straight leg lifts, in radians.
const STRAIGHT_LIFT: f32 = 80.0 * PI / 180.0;
/// How far the other thigh can swing back during that lift, in radians.
const BACK_LIFT: f32 = 17.0 * PI / 180.0;
/// The torque that unlocks a leg, as a lever arm for the leg's share of the weight, in standing
/// heights.
const BIPED_UNLOCK_LEVER: f32 = 0.2;
const BEAST_UNLOCK_LEVER: f32 = 0.1;
/// The lever arm of the damping that props a leg up, for each rad/s at a standing height of a
/// metre.
const BIPED_RESIST_LEVER: f32 = 0.05;
const BEAST_RESIST_LEVER: f32 = 10.0;

/// The unlocking torque acts until a knee is this far from its limit, in radians.
const BIPED_UNLOCKED: f32 = 0.5;
const BEAST_UNLOCKED: f32 = 1.2;

pub(super) struct Joints<'a> {
    pub desc: &'a RagdollDesc,
    pub tree: &'a Tree,
    pub solids: &'a [Solid],
    pub pendulums: &'a [Pendulum],
    pub anatomy: &'a Anatomy,
}

impl Joints<'_> {
    /// The child's rotation at zero joint angles, in its parent's frame.
    pub fn neutral(&self, joint: &JointDesc) -> Quat {
        let [parent, child] = [joint.parent, joint.child].map(|it| self.desc.parts[it].rotation);
        math::compose(parent.conjugate(), joint.neutral.unwrap_or(child))
    }

    pub fn constants(&self, joint: &JointDesc) -> Joint<f32> {
        let (lean, twist, cone, range) = match joint.kind {
            JointKind::Ball { swing_x, swing_z, twist } => {
                let lean = Vec3::new(swing_x.middle(), 0.0, swing_z.middle());
                (lean, twist.middle(), [swing_x.half_width(), swing_z.half_width()], twist)
            }
            JointKind::Hinge { bend } => (Vec3::X * bend.middle(), 0.0, [1.0; 2], bend),
        };
        let middle = math::compose(self.neutral(joint), math::from_scaled_axis(lean));
        let [cone_x, cone_z] =
            cone.map(|half| libm::tanf(0.5 * half.max(0.005))).map(|tan| 1.0 / (tan * tan));
        let (range_sin, range_cos) = libm::sincosf(range.half_width());
        let (untwist_sin, untwist_cos) = libm::sincosf(twist);
        let inverse_zone = |half_width: f32| 1.0 / (2.0 * END_ZONE * half_width).max(0.01);

        let Pendulum { inertia, moment } = self.pendulums[joint.child];
        let critical = 2.0 * (GRAVITY * moment * inertia).sqrt();
        let (friction, stiction, damping) = match joint.kind {
            JointKind::Hinge { .. } => (HINGE_FRICTION, HINGE_STICTION, HINGE_DAMPING),
            JointKind::Ball { .. } => (BALL_FRICTION, BALL_STICTION, BALL_DAMPING),
        };
        // With the part's end planted, the whole body's weight turns the joint.
        let length = 2.0 * size(&self.desc.parts[joint.child]);
        let heaviest = inertia + self.desc.mass() * length * length;
        let stiffness =
            (LIMIT_STIFFNESS * heaviest).min(STIFFEST * self.solids[joint.child].least_moment);
        let limited = f32::from(joint.limited);
        let ([unlock_left, unlock_right], [resist_left, resist_right]) =
            self.collapse_torques(joint);
        Joint {
            middle: middle.into(),
            middle_x: math::rotate(middle, Vec3::X).into(),
            middle_y: math::rotate(middle, Vec3::Y).into(),
            untwist_cos,
            untwist_sin,
            cone_x,
            cone_z,
            range_cos,
            range_sin,
            limit_stiffness: limited * stiffness.max(inertia),
            friction: joint.friction_torque.unwrap_or(0.0),
            weight_friction: joint.friction_torque.map_or(friction * moment, |_| 0.0),
            stiction: joint.friction_torque.map_or(stiction * moment, |_| 0.0),
            damping: joint.damping.unwrap_or(damping * critical),
            end_damping: limited * joint.end_damping.unwrap_or(END_DAMPING * critical),
            inverse_swing_zone: inverse_zone(cone[0].min(cone[1])),
            inverse_range_zone: inverse_zone(range.half_width()),
            unlock_left,
            unlock_right,
            inverse_unlock_zone: 1.0
                / if self.anatomy.is_beast { BEAST_UNLOCKED } else { BIPED_UNLOCKED },
            resist_left,
            resist_right,
        }
    }

    /// A leg joint's unlocking torque and its propping damping, each as `[left, right]`. Both are
    /// zero for the side that the joint is not on.
    fn collapse_torques(&self, joint: &JointDesc) -> ([f32; 2], [f32; 2]) {
        let (anatomy, parts) = (self.anatomy, &self.desc.parts);
        if anatomy.leg_parts >> joint.child & 1 == 0 {
            return Default::default();
        }
        let torque = self.desc.mass() * anatomy.standing_height / anatomy.legs.len() as f32;
        let is_left = parts[joint.child].position.x > parts[self.tree.order[0]].position.x;
        let sides = [is_left, !is_left].map(|side| f32::from(side) * torque);
        let (unlock, resist) = if anatomy.is_beast {
            (BEAST_UNLOCK_LEVER, BEAST_RESIST_LEVER)
        } else {
            (BIPED_UNLOCK_LEVER, BIPED_RESIST_LEVER)
        };
        let unlock = match joint.kind {
            JointKind::Hinge { bend } => unlock * bend.middle().signum(),
            JointKind::Ball { swing_x, .. } => {
                let is_stilt = |leg: &Leg| leg.stilt == Some(joint.child);
                let is_unlocked = anatomy.legs.len() == 2 && anatomy.legs.iter().any(is_stilt);
                // Backward, since the figure would otherwise come to rest on its hands.
                f32::from(is_unlocked) * unlock.copysign(-swing_x.middle())
            }
        };
        (
            sides.map(|side| side * unlock),
            sides.map(|side| side * resist * anatomy.standing_height.max(0.0).sqrt()),
        )
    }

    /// The hip above a `knee`, and the hamstring that couples them, if one does.
    pub fn hamstring(&self, knee: &JointDesc) -> Option<(&JointDesc, Hamstring<f32>)> {
        let hip = &self.desc.joints[self.tree.joint_of[knee.parent]?];
        let JointKind::Hinge { bend } = knee.kind else { return None };
        let is_biped_knee = self.anatomy.legs.len() == 2
            && self.anatomy.knees().any(|shank| shank == knee.child)
            && self.anatomy.leg_parts >> hip.parent & 1 == 0
            && is_upright_hip(hip, bend);
        let limit = knee.hamstring_limit.or(is_biped_knee.then_some(STRAIGHT_LIFT))?;
        let (bend_cos, bend_sin) = libm::sincosf(0.5 * bend.middle().abs());
        let hamstring = Hamstring {
            down: math::rotate(self.neutral(hip), Vec3::Y).into(),
            cos: libm::cosf(limit),
            bend_sin: bend_sin * bend.middle().signum(),
            bend_cos,
            stride_cos: libm::cosf((limit + BACK_LIFT).min(PI)),
        };
        (limit < PI - 1e-3 && hip.limited).then_some((hip, hamstring))
    }
}

/// Whether a hip lifts far forward and hardly back, over a knee that folds the other way, as a
/// person's.
fn is_upright_hip(hip: &JointDesc, knee: AngleRange) -> bool {
    let (JointKind::Ball { swing_x: lift, .. } | JointKind::Hinge { bend: lift }) = hip.kind;
    let [forward, back] =
        if knee.middle() > 0.0 { [-lift.min, lift.max] } else { [lift.max, -lift.min] };
    forward > STRAIGHT_LIFT && back < STRAIGHT_LIFT
}
