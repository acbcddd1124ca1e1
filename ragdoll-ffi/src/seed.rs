//! How a fall begins.

use crate::check::{self, Def, given, guard, require};
use crate::handles::RagdollId;
use crate::poses;
use crate::set::RagdollSet;
use crate::status::{RagdollError, RagdollStatus, Result};
use crate::values::*;
use glam::Mat4;
use ragdoll_core::Seed;
use std::mem::MaybeUninit;
use std::ptr;
use std::sync::PoisonError;

/// A pose, where it stands, and how it moves. The default is the rest pose, still, at the origin.
/// If the set was made in a space, or the rig fitted with one, all of it is in that.
#[repr(C)]
pub struct RagdollSeed {
    /// Set by `ragdoll_default_seed()`.
    pub struct_size: u32,
    /// The local transform of every bone of the rig's skeleton, or NULL.
    pub bones: *const RagdollTransform,
    /// How many `bones` there are: as many as the rig has.
    pub bone_count: usize,
    /// In place of `bones`: every part's matrix in model space, or NULL. Each is 16
    /// floats, column by column. The root gives its position, and every part its rotation.
    pub parts: *const f32,
    /// How many matrices `parts` has: one for each part.
    pub part_count: usize,
    /// Where the model's origin is in the world, in metres.
    pub position: RagdollDVec3,
    /// How the model is turned about its origin.
    pub rotation: RagdollQuat,
    /// Of the root part, in world space, in m/s.
    pub velocity: RagdollVec3,
    /// Of the whole body about the root part's origin, in world space, in rad/s.
    pub spin: RagdollVec3,
    /// If true, `position` is the ground under the rest pose, and `rotation` turns a figure that
    /// faces +Z, or -Y where Z is up, however its skeleton was modelled. False by default.
    pub standing: Flag,
    /// The local pose `previous_seconds` earlier, or NULL. With it each limb keeps the velocity that it
    /// had, and `velocity` and `spin` are added to that.
    pub previous_bones: *const RagdollTransform,
    /// How many `previous_bones` there are: as many as the rig has.
    pub previous_bone_count: usize,
    /// What `position` was then, or NULL if it was the same.
    pub previous_position: *const RagdollDVec3,
    /// What `rotation` was then, or NULL if it was the same.
    pub previous_rotation: *const RagdollQuat,
    /// How long ago that was, in seconds.
    pub previous_seconds: f64,
    /// The scale of the character's entity, which multiplies the ragdoll's size; 1 by default. So does a scale at
    /// the root of `bones`. The ragdoll's mass stays.
    pub scale: f32,
}

impl Default for RagdollSeed {
    fn default() -> Self {
        Self {
            struct_size: Self::SIZE,
            bones: ptr::null(),
            bone_count: 0,
            parts: ptr::null(),
            part_count: 0,
            position: RagdollDVec3::default(),
            rotation: RagdollQuat::default(),
            velocity: RagdollVec3::default(),
            spin: RagdollVec3::default(),
            standing: false.into(),
            previous_bones: ptr::null(),
            previous_bone_count: 0,
            previous_position: ptr::null(),
            previous_rotation: ptr::null(),
            previous_seconds: 0.0,
            scale: 1.0,
        }
    }
}

/// Starts a fall, in place of any that is going on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_seed(
    set: Option<&mut RagdollSet>,
    body: RagdollId,
    seed: *const RagdollSeed,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    // SAFETY: `seed` is null or a def.
    guard(error, || unsafe { with_seed(set, body, (seed, "seed"), ragdoll_core::RagdollSet::seed) })
}

/// Has a body `take` a seed, which an error calls `name`. Unless null, `seed` must point to a def.
pub(crate) unsafe fn with_seed(
    set: Option<&mut RagdollSet>,
    body: RagdollId,
    (seed, name): (*const RagdollSeed, &str),
    take: fn(
        &mut ragdoll_core::RagdollSet,
        ragdoll_core::RagdollId,
        &Seed<'_>,
    ) -> ragdoll_core::Result<()>,
) -> Result<()> {
    let RagdollSet { ragdolls, poses, .. } = given(set, "set")?;
    // SAFETY: `seed` is null or a def, and its arrays are as long as it says.
    let (seed, bones, previous, parts) = unsafe {
        let seed = check::def(seed, name)?;
        let bones = poses::bones(seed.bones, seed.bone_count, "bones")?;
        let previous =
            poses::bones(seed.previous_bones, seed.previous_bone_count, "previous_bones")?;
        let parts = check::array(seed.parts.cast(), seed.part_count, RAGDOLL_MAX_PARTS, "parts")?;
        (seed, bones, previous, parts)
    };
    let room = poses::grown(
        poses.get_mut().unwrap_or_else(PoisonError::into_inner),
        bones.len() + previous.len(),
    );
    let (bones, previous) = poses::copy_pair(bones, previous, room);
    let mut matrices = [Mat4::ZERO; RAGDOLL_MAX_PARTS];
    let start = if !seed.bones.is_null() {
        require!(
            seed.parts.is_null(),
            RAGDOLL_ERROR_INVALID,
            "the seed has both `bones` and `parts`; give one"
        );
        Seed::from_pose(bones)
    } else if !seed.parts.is_null() {
        matrices.iter_mut().zip(parts).for_each(|(to, part)| *to = Mat4::from_cols_array(part));
        Seed::from_parts(&matrices[..parts.len()])
    } else {
        Seed::default()
    };
    let (position, rotation) = (seed.position.into(), seed.rotation.into());
    let placed = if seed.standing.into() {
        start.standing_at(position, rotation)
    } else {
        start.with_position(position).with_rotation(rotation)
    };
    let moving = placed
        .with_scale(seed.scale)
        .with_velocity(seed.velocity.into())
        .with_spin(seed.spin.into());
    if seed.previous_bones.is_null() && seed.previous_bone_count == 0 {
        return Ok(take(ragdolls, body.into(), &moving)?);
    }
    // SAFETY: each is null or points to one.
    let (was_at, was_turned) = unsafe {
        (
            check::optional(seed.previous_position, "previous_position")?,
            check::optional(seed.previous_rotation, "previous_rotation")?,
        )
    };
    let (position, rotation) =
        (was_at.map_or(position, |&it| it.into()), was_turned.map_or(rotation, |&it| it.into()));
    Ok(take(
        ragdolls,
        body.into(),
        &moving.with_previous(previous, position, rotation, seed.previous_seconds),
    )?)
}
