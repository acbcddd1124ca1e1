//! From a ragdoll back to animation.

use crate::check::{self, Def, given, guard};
use crate::handles::RagdollId;
use crate::poses;
use crate::scenery::RagdollScenery;
use crate::set::RagdollSet;
use crate::status::{RagdollError, RagdollStatus};
use crate::values::*;
use ragdoll_core::__private::blend_bones;
use ragdoll_core::RelativeTo;
use std::mem::MaybeUninit;

/// What a bone's transform is relative to: one of `RAGDOLL_RELATIVE_TO_...`.
pub type RagdollRelativeTo = u32;

/// The bone's parent.
pub const RAGDOLL_RELATIVE_TO_PARENT: RagdollRelativeTo = 0;
/// The character's entity. Any shear from non-uniform scales above the bone is lost.
pub const RAGDOLL_RELATIVE_TO_ENTITY: RagdollRelativeTo = 1;

/// Where a character stands to get up, in metres or its rig's space.
#[repr(C)]
#[derive(Default)]
pub struct RagdollGetUp {
    /// Set by `ragdoll_default_get_up()`.
    pub struct_size: u32,
    /// Whether the ragdoll lies on its back, and so needs the face-up clip.
    pub face_up: Flag,
    /// The entity's new position: on the ground, with the clip's pelvis over the ragdoll's.
    pub position: RagdollDVec3,
    /// The entity's new rotation: upright, with the clip lying along the ragdoll.
    pub rotation: RagdollQuat,
    /// The horizontal unit direction that the character faces once it stands.
    pub heading: RagdollVec3,
}

/// Writes every bone's transform, in the skeleton's own units, for a character whose entity has
/// this `position` and `rotation`, in metres or the rig's space. Bones above the pelvis stay with
/// the entity. `capacity` must be at least the rig's number of bones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_read_pose(
    set: Option<&RagdollSet>,
    body: RagdollId,
    position: RagdollDVec3,
    rotation: RagdollQuat,
    relative_to: RagdollRelativeTo,
    bones: *mut RagdollTransform,
    capacity: usize,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        let RagdollSet { ragdolls, poses, .. } = given(set, "set")?;
        let relative_to = match relative_to {
            RAGDOLL_RELATIVE_TO_PARENT => RelativeTo::Parent,
            RAGDOLL_RELATIVE_TO_ENTITY => RelativeTo::Entity,
            other => return Err(check::unknown(other, "relative_to", "RAGDOLL_RELATIVE_TO")),
        };
        poses::with_room(poses, ragdolls.rig(body.into())?.bone_count(), |room| {
            ragdolls.read_pose(body.into(), position.into(), rotation.into(), relative_to, room)?;
            // SAFETY: `bones` is null or has room for `capacity`.
            unsafe { check::write_array(room, bones, capacity, "bones") }
        })
    })
}

/// Finds where to put a character's entity so that a get-up clip matches how the ragdoll lies.
/// `face_up` and `face_down` are the first local poses of the two clips, with `bone_count` bones
/// each. Without clips, give the standing pose twice. Then move the entity, call
/// `ragdoll_read_pose` once, and blend from that pose into the clip.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_plan_get_up(
    set: Option<&RagdollSet>,
    body: RagdollId,
    scenery: Option<&RagdollScenery>,
    face_up: *const RagdollTransform,
    face_down: *const RagdollTransform,
    bone_count: usize,
    get_up: *mut RagdollGetUp,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        let (set, scenery) = (given(set, "set")?, given(scenery, "scenery")?);
        // SAFETY: each pose is null or has `bone_count` elements.
        let (up, down) = unsafe {
            (
                poses::bones(face_up, bone_count, "face_up")?,
                poses::bones(face_down, bone_count, "face_down")?,
            )
        };
        let found = poses::with_room(&set.poses, 2 * bone_count, |room| {
            let (up, down) = poses::copy_pair(up, down, room);
            Ok(scenery.with(|scenery| set.ragdolls.plan_get_up(body.into(), scenery, up, down))?)
        })?;
        let value = RagdollGetUp {
            struct_size: RagdollGetUp::SIZE,
            face_up: found.face_up.into(),
            position: found.position.into(),
            rotation: found.rotation.into(),
            heading: found.heading.into(),
        };
        // SAFETY: `get_up` is null or a def.
        unsafe { check::fill(get_up, "get_up", value) }
    })
}

/// Interpolates between two local poses: a `share` of 0 gives `from`, and 1 gives `to`. All three
/// arrays have `count` bones, and `blended` may be one of the others. A bone that has the same
/// length in both poses keeps that length.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_blend_poses(
    from: *const RagdollTransform,
    to: *const RagdollTransform,
    count: usize,
    share: f32,
    blended: *mut RagdollTransform,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    // SAFETY: each pose is null or has `count` elements.
    guard(error, || unsafe {
        let (from, to) = (poses::bones(from, count, "from")?, poses::bones(to, count, "to")?);
        check::write_each(blend_bones(from, to, share)?, blended, count, "blended")
    })
}
