//! How a fall begins.

use crate::check::{self, Def, given, guard, require};
use crate::handles::RagdollId;
use crate::poses;
use crate::set::RagdollSet;
use crate::status::{RagdollError, RagdollStatus, Result};
use crate::values::*;
use glam::{DVec3, Mat4, Quat};
use ragdoll_core::Seed;
use std::mem::MaybeUninit;
use std::ptr;
use std::sync::PoisonError;

/// A ragdoll's initial pose, placement and velocity. The default is the rest pose, still, at the
/// origin. If the set was made in a space, or the rig fitted with one, every field is in that
/// space.
#[repr(C)]
pub struct RagdollSeed {
    /// Set by `ragdoll_default_seed()`.
    pub struct_size: u32,
    /// The local transform of every bone of the rig's skeleton, or NULL.
    pub bones: *const RagdollTransform,
    /// How many `bones` there are: as many as the rig has.
    pub bone_count: usize,
    /// In place of `bones`: every part's matrix in model space, or NULL. Each is 16 floats,
    /// column-major. Only the root's position is used, and every part's rotation.
    pub parts: *const f32,
    /// How many matrices `parts` has: one for each part.
    pub part_count: usize,
    /// Where the model's origin is in the world, in metres.
    pub position: RagdollDVec3,
    /// The model's rotation about its origin.
    pub rotation: RagdollQuat,
    /// The root part's velocity, in world space, in m/s.
    pub velocity: RagdollVec3,
    /// The ragdoll's angular velocity about the root part's origin, in world space, in rad/s.
    pub spin: RagdollVec3,
    /// If true, `position` is the ground under the rest pose, and `rotation` turns a figure that
    /// faces +Z, or -Y where Z is up, however its skeleton was modelled. False by default.
    pub standing: Flag,
    /// The local pose `previous_seconds` earlier, or NULL. If given, each limb keeps its animated
    /// velocity, and `velocity` and `spin` are added.
    pub previous_bones: *const RagdollTransform,
    /// How many `previous_bones` there are: as many as the rig has.
    pub previous_bone_count: usize,
    /// `position` at the time of `previous_bones`, or NULL if it was the same.
    pub previous_position: *const RagdollDVec3,
    /// `rotation` at the time of `previous_bones`, or NULL if it was the same.
    pub previous_rotation: *const RagdollQuat,
    /// The time since the pose in `previous_bones`, in seconds.
    pub previous_seconds: f64,
    /// The scale of the character's entity; 1 by default. It multiplies the ragdoll's size, as does
    /// a scale at the root of `bones`. The mass is unchanged.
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

/// Starts a fall from `seed`, replacing any fall in progress.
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

/// Converts a seed, and passes it to `take`. Errors call the seed `name`. Unless null, `seed` must
/// point to a def.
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
    // SAFETY: the seed's pointers are null or live.
    let (position, rotation) = unsafe { previous_placement(&seed) }?;
    let moving = moving.with_previous(previous, position, rotation, seed.previous_seconds);
    Ok(take(ragdolls, body.into(), &moving)?)
}

/// The model's position and rotation at the time of `previous_bones`. The seed's pointers to them
/// must be null or live.
unsafe fn previous_placement(seed: &RagdollSeed) -> Result<(DVec3, Quat)> {
    // SAFETY: the contract is the same.
    let (position, rotation) = unsafe {
        (
            check::optional(seed.previous_position, "previous_position")?,
            check::optional(seed.previous_rotation, "previous_rotation")?,
        )
    };
    let position = position.copied().unwrap_or(seed.position);
    let rotation = rotation.copied().unwrap_or(seed.rotation);
    Ok((position.into(), rotation.into()))
}
