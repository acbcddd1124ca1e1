//! From a ragdoll back to animation.

use crate::body::RagdollId;
use crate::check::{self, Def, given, guard};
use crate::scenery::RagdollScenery;
use crate::set::RagdollSet;
use crate::space::{self, RagdollSpace};
use crate::status::{RagdollError, RagdollStatus, Result};
use crate::values::*;
use ragdoll_core::{BoneSpace, Transform, blend_poses};
use std::mem::MaybeUninit;

/// What a bone's transform is relative to: one of `RAGDOLL_BONES_...`.
pub type RagdollBoneSpace = u32;

/// Its parent.
pub const RAGDOLL_BONES_LOCAL: RagdollBoneSpace = 0;
/// The character's entity. Any shear from uneven scales above it is lost.
pub const RAGDOLL_BONES_MODEL: RagdollBoneSpace = 1;

/// Where a character stands to get up.
#[repr(C)]
#[derive(Default)]
pub struct RagdollGetUp {
    /// Set by `ragdoll_default_get_up()`.
    pub struct_size: u32,
    /// Whether it lies on its back, and so takes the face-up clip.
    pub face_up: Flag,
    /// Where to put its entity: on the ground, with the clip's pelvis over the fallen one.
    pub position: RagdollDVec3,
    /// How to turn its entity: upright, with the clip lying along the fallen body.
    pub rotation: RagdollQuat,
    /// The level unit direction that it faces once it stands.
    pub heading: RagdollVec3,
}

/// Lends `count` transforms in Rust's layout, on the stack for up to 512.
fn with_room<T>(count: usize, work: impl FnOnce(&mut [Transform]) -> Result<T>) -> Result<T> {
    match count {
        0 => work(&mut []),
        1..=512 => work(&mut [Transform::IDENTITY; 512][..count]),
        _ => work(&mut vec![Transform::IDENTITY; count]),
    }
}

/// Lends a copy of a pose, which must be null or have `count` elements.
pub(crate) unsafe fn with_pose<T>(
    pose: *const RagdollTransform,
    count: usize,
    name: &str,
    work: impl FnOnce(&[Transform]) -> Result<T>,
) -> Result<T> {
    // SAFETY: the contract is the same.
    let pose = unsafe { check::array(pose, count, RAGDOLL_MAX_BONES, name) }?;
    let start = pose.as_ptr();
    with_room(count, |room| {
        for (index, to) in room.iter_mut().enumerate() {
            // SAFETY: it has just been checked. No reference is kept, as `work` may write over it.
            *to = unsafe { start.add(index).read() }.into();
        }
        work(room)
    })
}

/// Writes every bone's transform, in the skeleton's own units, for a character whose entity has this
/// `position` and `rotation` in `space`. Bones above the pelvis stay with the entity. It allocates
/// only for a skeleton of over 512 bones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_read_pose(
    set: Option<&RagdollSet>,
    body: RagdollId,
    space: Option<&RagdollSpace>,
    position: RagdollDVec3,
    rotation: RagdollQuat,
    relative_to: RagdollBoneSpace,
    bones: *mut RagdollTransform,
    capacity: usize,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        let ragdolls = &given(set, "set")?.ragdolls;
        let relative_to = match relative_to {
            RAGDOLL_BONES_LOCAL => BoneSpace::Local,
            RAGDOLL_BONES_MODEL => BoneSpace::Model,
            other => return Err(check::unknown(other, "relative_to", "RAGDOLL_BONES")),
        };
        let (mut position, mut rotation) = (position.into(), rotation.into());
        if let Some(space) = space::read(space)? {
            (position, rotation) = (space.point(position), space.entity_rotation(rotation));
        }
        with_room(ragdolls.rig(body.into())?.bone_count(), |room| {
            ragdolls.read_pose(body.into(), position, rotation, relative_to, room)?;
            // SAFETY: `bones` is null or has room for `capacity`.
            unsafe { check::write_array(room, bones, capacity, "bones") }
        })
    })
}

/// Finds where in `space` a character should stand to get up from how it lies. `face_up` and
/// `face_down` are the first local poses of its two get-up clips, of `bone_count` each; any pose will
/// do for a character that has none. Move its entity there, call `ragdoll_read_pose` once, and blend
/// from that into the clip.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_get_up(
    set: Option<&RagdollSet>,
    body: RagdollId,
    space: Option<&RagdollSpace>,
    scenery: Option<&RagdollScenery>,
    face_up: *const RagdollTransform,
    face_down: *const RagdollTransform,
    bone_count: usize,
    get_up: *mut RagdollGetUp,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        let (ragdolls, scenery) = (&given(set, "set")?.ragdolls, given(scenery, "scenery")?);
        let outward = space::read(space)?.unwrap_or_default().inverse();
        let find = |clips: [&[Transform]; 2]| {
            Ok(scenery.with(|scenery| ragdolls.get_up(body.into(), scenery, clips))?)
        };
        // SAFETY: each pose is null or has `bone_count` elements.
        let found = unsafe {
            with_pose(face_up, bone_count, "face_up", |up| {
                with_pose(face_down, bone_count, "face_down", |down| find([up, down]))
            })
        }?;
        let value = RagdollGetUp {
            struct_size: RagdollGetUp::SIZE,
            face_up: found.face_up.into(),
            position: outward.point(found.position).into(),
            rotation: outward.entity_rotation(found.rotation).into(),
            heading: outward.direction(found.heading).into(),
        };
        // SAFETY: `get_up` is null or a def.
        unsafe { check::fill(get_up, "get_up", value) }
    })
}

/// Writes the local pose a `share` of the way, 0 to 1, `from` one `to` another. All three have `count`
/// bones, and `blended` may be one of the others. A bone that is as long in both keeps that length.
/// It allocates only for over 512 bones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_blend_poses(
    from: *const RagdollTransform,
    to: *const RagdollTransform,
    count: usize,
    share: f32,
    blended: *mut RagdollTransform,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    let blend = |from: &[Transform], to: &[Transform]| {
        with_room(count, |room| {
            blend_poses(from, to, share, room)?;
            // SAFETY: `blended` is null or has room for `count`.
            unsafe { check::write_array(room, blended, count, "blended") }
        })
    };
    // SAFETY: each pose is null or has `count` elements.
    guard(error, || unsafe {
        with_pose(from, count, "from", |from| with_pose(to, count, "to", |to| blend(from, to)))
    })
}
