//! A desc's joints.

use super::{RagdollDesc, find, push};
use crate::check::{self, Def, answer, given, guard};
use crate::status::{RagdollError, RagdollStatus, Result};
use crate::values::{Flag, RAGDOLL_MAX_PARTS, RagdollQuat, mirror};
use ragdoll_core::{AngleRange, JointDesc, JointKind};
use std::ffi::c_char;
use std::mem::MaybeUninit;

/// One of `RAGDOLL_JOINT_...`.
pub type RagdollJointKind = u32;

/// The child's Y axis stays inside an elliptical cone, given by `swing_x` and `swing_z`, and the
/// child twists about that axis within `twist`. The cone is centred on the middle of the two swing
/// ranges.
pub const RAGDOLL_JOINT_BALL: RagdollJointKind = 0;
/// The child rotates only about its X axis, within `bend`.
pub const RAGDOLL_JOINT_HINGE: RagdollJointKind = 1;

/// The angles that a joint can take about one axis, in radians, within 170 degrees either way.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct RagdollAngleRange {
    /// The lower limit.
    pub min: f32,
    /// The upper limit.
    pub max: f32,
}
mirror!(RagdollAngleRange, AngleRange, min, max);

/// Connects a child part, at its origin, to a parent part. Angles are right-handed, about the axes
/// of the child's frame in the neutral pose. Every range is 45 degrees each way by default.
#[repr(C)]
pub struct RagdollJoint {
    /// Set by `ragdoll_default_joint()`.
    pub struct_size: u32,
    /// Unique within the desc, or empty, or NULL.
    pub name: *const c_char,
    /// Index into the desc's parts.
    pub parent: u32,
    /// Index into the desc's parts.
    pub child: u32,
    /// A ball by default.
    pub kind: RagdollJointKind,
    /// A ball joint's range about X: positive takes +Y toward +Z.
    pub swing_x: RagdollAngleRange,
    /// A ball joint's range about Z: positive takes +Y toward -X.
    pub swing_z: RagdollAngleRange,
    /// A ball joint's range about Y.
    pub twist: RagdollAngleRange,
    /// A hinge's range about X: positive takes +Y toward +Z.
    pub bend: RagdollAngleRange,
    /// Whether the ranges are enforced; true by default. A hinge without them is still a hinge.
    pub limited: Flag,
    /// Whether `neutral` is given. If not, the angles are zero in the rest pose.
    pub has_neutral: Flag,
    /// Whether `friction_torque` is given. If not, the torque is derived from the limb's weight.
    pub has_friction_torque: Flag,
    /// The child's rotation in model space when every angle is zero and the parent is at rest.
    pub neutral: RagdollQuat,
    /// Torque that resists turning this joint, in N m. Without some, a ragdoll rocks for ever.
    pub friction_torque: f32,
    /// Padding; never read.
    pub reserved: [u8; 4],
    /// Whether `damping` is given. If not, the damping is derived from the limb.
    pub has_damping: Flag,
    /// Whether `end_damping` is given. If not, the damping is derived from the limb.
    pub has_end_damping: Flag,
    /// Whether `hamstring_limit` is given. If not, a biped's knee has 80 degrees, and other joints
    /// none.
    pub has_hamstring_limit: Flag,
    /// Viscous damping: the torque that resists each rad/s of the joint's rotation, in N m s.
    pub damping: f32,
    /// Extra damping at the end of the joint's range, rising over the last fifth, in N m s.
    pub end_damping: f32,
    /// For a knee: how far the thigh can lift forward while the knee is straight, in radians. A
    /// higher lift bends the knee. Pi turns this coupling off.
    pub hamstring_limit: f32,
}

impl Default for RagdollJoint {
    fn default() -> Self {
        let range = AngleRange::degrees(-45.0, 45.0).into();
        Self {
            struct_size: Self::SIZE,
            name: std::ptr::null(),
            parent: 0,
            child: 0,
            kind: RAGDOLL_JOINT_BALL,
            swing_x: range,
            swing_z: range,
            twist: range,
            bend: range,
            limited: true.into(),
            has_neutral: false.into(),
            has_friction_torque: false.into(),
            neutral: RagdollQuat::default(),
            friction_torque: 0.0,
            reserved: [0; 4],
            has_damping: false.into(),
            has_end_damping: false.into(),
            has_hamstring_limit: false.into(),
            damping: 0.0,
            end_damping: 0.0,
            hamstring_limit: 0.0,
        }
    }
}

unsafe fn read(joint: *const RagdollJoint) -> Result<JointDesc> {
    // SAFETY: `joint` is null or a def, whose name is null or text.
    let (name, def) = unsafe {
        let def = check::def(joint, "joint")?;
        (check::optional_text(def.name, "name")?, def)
    };
    let kind = match def.kind {
        RAGDOLL_JOINT_BALL => JointKind::Ball {
            swing_x: def.swing_x.into(),
            swing_z: def.swing_z.into(),
            twist: def.twist.into(),
        },
        RAGDOLL_JOINT_HINGE => JointKind::Hinge { bend: def.bend.into() },
        other => return Err(check::unknown(other, "kind", "RAGDOLL_JOINT")),
    };
    let mut joint = JointDesc::new(name, def.parent as usize, def.child as usize, kind);
    joint.limited = def.limited.into();
    joint.neutral = bool::from(def.has_neutral).then(|| def.neutral.into());
    joint.friction_torque = bool::from(def.has_friction_torque).then_some(def.friction_torque);
    joint.damping = bool::from(def.has_damping).then_some(def.damping);
    joint.end_damping = bool::from(def.has_end_damping).then_some(def.end_damping);
    joint.hamstring_limit = bool::from(def.has_hamstring_limit).then_some(def.hamstring_limit);
    Ok(joint)
}

/// Adds a joint after the others. `index`, which may be NULL, gets its index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_desc_add_joint(
    desc: Option<&mut RagdollDesc>,
    joint: *const RagdollJoint,
    index: Option<&mut MaybeUninit<u32>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        // SAFETY: `joint` is null or a def.
        let joint = unsafe { read(joint) }?;
        check::offer(
            index,
            push(&mut given(desc, "desc")?.data.joints, joint, RAGDOLL_MAX_PARTS - 1, "joints")?,
        );
        Ok(())
    })
}

/// Reads a joint. An unnamed joint has an empty name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_desc_get_joint(
    desc: Option<&RagdollDesc>,
    index: u32,
    joint: *mut RagdollJoint,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        let desc = given(desc, "desc")?;
        let data = &desc.data.joints[check::index(index, desc.data.joints.len(), "joints")?];
        let mut def = RagdollJoint {
            name: desc.lend(&data.name),
            parent: data.parent as u32,
            child: data.child as u32,
            limited: data.limited.into(),
            has_neutral: data.neutral.is_some().into(),
            has_friction_torque: data.friction_torque.is_some().into(),
            neutral: data.neutral.unwrap_or_default().into(),
            friction_torque: data.friction_torque.unwrap_or_default(),
            has_damping: data.damping.is_some().into(),
            damping: data.damping.unwrap_or_default(),
            has_end_damping: data.end_damping.is_some().into(),
            end_damping: data.end_damping.unwrap_or_default(),
            has_hamstring_limit: data.hamstring_limit.is_some().into(),
            hamstring_limit: data.hamstring_limit.unwrap_or_default(),
            ..RagdollJoint::default()
        };
        match data.kind {
            JointKind::Ball { swing_x, swing_z, twist } => {
                [def.swing_x, def.swing_z, def.twist] = [swing_x, swing_z, twist].map(Into::into);
            }
            JointKind::Hinge { bend } => (def.kind, def.bend) = (RAGDOLL_JOINT_HINGE, bend.into()),
            other => return Err(check::not_in_c(other)),
        }
        // SAFETY: `joint` is null or a def.
        unsafe { check::fill(joint, "joint", def) }
    })
}

/// Replaces a joint.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_desc_set_joint(
    desc: Option<&mut RagdollDesc>,
    index: u32,
    joint: *const RagdollJoint,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        let joints = &mut given(desc, "desc")?.data.joints;
        let index = check::index(index, joints.len(), "joints")?;
        // SAFETY: `joint` is null or a def.
        joints[index] = unsafe { read(joint) }?;
        Ok(())
    })
}

/// The index of the joint with this name. It is an error if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_desc_find_joint(
    desc: Option<&RagdollDesc>,
    name: *const c_char,
    index: Option<&mut MaybeUninit<u32>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    // SAFETY: `name` is null or text.
    answer(index, "index", error, || unsafe {
        find(desc, name, "joint", |data, name| {
            data.joints.iter().position(|joint| joint.name == name)
        })
    })
}

/// Multiplies every cone, twist and hinge bend by `factor`, up to 170 degrees. A hinge's straight
/// stop stays where it is, so a looser knee folds further and never backward.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_desc_scale_limits(
    desc: Option<&mut RagdollDesc>,
    factor: f32,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || Ok(given(desc, "desc")?.data.scale_limits(factor)?))
}

/// Makes a joint a ball that swings up to `swing` in every direction and twists up to `twist`
/// either way, in radians.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_desc_set_cone(
    desc: Option<&mut RagdollDesc>,
    joint: u32,
    swing: f32,
    twist: f32,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        let joints = &mut given(desc, "desc")?.data.joints;
        let joint = check::index(joint, joints.len(), "joints")?;
        joints[joint].kind = JointKind::cone(swing, twist);
        Ok(())
    })
}
