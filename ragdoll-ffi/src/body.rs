//! What a game does to one ragdoll.

use crate::animation::with_pose;
use crate::check::{self, Def, answer, given, guard, require};
use crate::rig::RagdollRig;
use crate::set::RagdollSet;
use crate::space::{self, RagdollSpace};
use crate::status::{RagdollError, RagdollStatus, Result};
use crate::values::*;
use glam::Mat4;
use ragdoll_core::{Options, Quality, Ragdoll, Ragdolls, Seed, Transform};
use std::mem::MaybeUninit;
use std::ptr;

/// Names one ragdoll in the set that made it, until it is destroyed.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct RagdollId {
    /// Zero names nothing.
    pub bits: u64,
}

impl From<RagdollId> for Ragdoll {
    fn from(id: RagdollId) -> Self {
        Self::from_bits(id.bits)
    }
}

impl From<Ragdoll> for RagdollId {
    fn from(body: Ragdoll) -> Self {
        Self { bits: body.to_bits() }
    }
}

/// A pose, where it stands, and how it moves. The default is the rest pose, still, at the origin.
#[repr(C)]
pub struct RagdollSeed {
    /// Set by `ragdoll_default_seed()`.
    pub struct_size: u32,
    /// The local transform of every bone of the rig's skeleton, or NULL.
    pub bones: *const RagdollTransform,
    /// How many `bones` there are.
    pub bone_count: usize,
    /// In place of `bones`: every part's matrix in model space, 16 floats each, or NULL. The root
    /// gives its position, and every part its rotation.
    pub parts: *const f32,
    /// How many matrices `parts` has.
    pub part_count: usize,
    /// Where the model's origin is in the world.
    pub position: RagdollDVec3,
    /// How the model is turned about its origin.
    pub rotation: RagdollQuat,
    /// Of the root part, in world space, in m/s.
    pub velocity: RagdollVec3,
    /// Of the whole body about the root part's origin, in world space, in rad/s.
    pub spin: RagdollVec3,
    /// If true, `position` is the ground under the rest pose, and `rotation` turns a figure that
    /// faces +Z, however its skeleton was modelled. False by default.
    pub standing: Flag,
    /// The convention of its positions, rotations, velocity and spin, or NULL. The rig must have been
    /// fitted with the same one.
    pub space: *const RagdollSpace,
    /// The local pose `previous_seconds` earlier, or NULL. With it each limb keeps the velocity that it
    /// had, and `velocity` and `spin` are added to that.
    pub previous_bones: *const RagdollTransform,
    /// How many `previous_bones` there are.
    pub previous_bone_count: usize,
    /// What `position` was then.
    pub previous_position: RagdollDVec3,
    /// What `rotation` was then.
    pub previous_rotation: RagdollQuat,
    /// How long ago that was.
    pub previous_seconds: f32,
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
            space: ptr::null(),
            previous_bones: ptr::null(),
            previous_bone_count: 0,
            previous_position: RagdollDVec3::default(),
            previous_rotation: RagdollQuat::default(),
            previous_seconds: 0.0,
        }
    }
}

/// How finely a ragdoll is solved: one of `RAGDOLL_QUALITY_...`.
pub type RagdollQuality = u32;

/// The default.
pub const RAGDOLL_QUALITY_HIGH: RagdollQuality = 0;
/// For the middle distance: about two thirds of the substeps.
pub const RAGDOLL_QUALITY_MEDIUM: RagdollQuality = 1;
/// For specks in the distance: under half the substeps, and its parts pass through each other.
pub const RAGDOLL_QUALITY_LOW: RagdollQuality = 2;

/// In the order of the constants.
const QUALITIES: [Quality; 3] = [Quality::High, Quality::Medium, Quality::Low];

/// What applies to one ragdoll.
#[repr(C)]
pub struct RagdollOptions {
    /// Set by `ragdoll_default_options()`.
    pub struct_size: u32,
    /// Whether its parts stop each other, neighbours aside; true by default.
    pub self_collision: Flag,
    /// The collision groups that stop it, as bits; `RAGDOLL_GROUP_SCENERY` by default.
    pub stopped_by: u32,
    /// Bits. Two ragdolls collide if they share one; 0 by default.
    pub pile: u32,
    /// Over `max_active`, a higher one is kept first, and then one nearer to a viewer; 0 by default.
    pub priority: f32,
    /// The most finely that it is solved; `RAGDOLL_QUALITY_HIGH` by default.
    pub quality: RagdollQuality,
    /// Against fresh water's, 0.01 to 100; 0.95 by default, which floats.
    pub density: f32,
}

impl From<Options> for RagdollOptions {
    fn from(
        Options { self_collision, stopped_by, pile, priority, quality, density, .. }: Options,
    ) -> Self {
        let self_collision = self_collision.into();
        let quality =
            QUALITIES.iter().position(|&level| level == quality).unwrap_or_default() as u32;
        Self {
            struct_size: Self::SIZE,
            self_collision,
            stopped_by,
            pile,
            priority,
            quality,
            density,
        }
    }
}

impl Default for RagdollOptions {
    fn default() -> Self {
        Options::default().into()
    }
}

/// Adds a ragdoll to a set. It does not move until it is seeded.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_create(
    set: Option<&mut RagdollSet>,
    rig: Option<&RagdollRig>,
    body: Option<&mut MaybeUninit<RagdollId>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(body, "body", error, || {
        let (set, rig) = (given(set, "set")?, &given(rig, "rig")?.0);
        let body = set.ragdolls.create(rig)?;
        set.reserve_bones(rig.bone_count());
        Ok(body.into())
    })
}

/// Takes a ragdoll out of its set. Its handle is stale from then on.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_destroy(
    set: Option<&mut RagdollSet>,
    body: RagdollId,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || Ok(given(set, "set")?.ragdolls.destroy(body.into())?))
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
    guard(error, || unsafe { with_seed(set, body, (seed, "seed"), Ragdolls::seed) })
}

/// Has a body `take` a seed, which an error calls `name`. Unless null, `seed` must point to a def.
pub(crate) unsafe fn with_seed(
    set: Option<&mut RagdollSet>,
    body: RagdollId,
    (seed, name): (*const RagdollSeed, &str),
    take: fn(&mut Ragdolls, Ragdoll, &Seed<'_>) -> ragdoll_core::Result<()>,
) -> Result<()> {
    let RagdollSet { ragdolls, pose, .. } = given(set, "set")?;
    // SAFETY: `seed` is null or a def, and its arrays are as long as it says.
    let (seed, bones, parts) = unsafe {
        let seed = check::def(seed, name)?;
        let bones = check::array(seed.bones, seed.bone_count, RAGDOLL_MAX_BONES, "bones")?;
        let parts = check::array(seed.parts.cast(), seed.part_count, RAGDOLL_MAX_PARTS, "parts")?;
        (seed, bones, parts)
    };
    let mut matrices = [Mat4::ZERO; RAGDOLL_MAX_PARTS];
    let start = if !seed.bones.is_null() {
        require!(
            seed.parts.is_null(),
            RAGDOLL_ERROR_INVALID,
            "the seed has both `bones` and `parts`; give one"
        );
        if pose.len() < bones.len() {
            pose.resize(bones.len(), Transform::IDENTITY);
        }
        pose.iter_mut().zip(bones).for_each(|(to, &bone)| *to = bone.into());
        Seed::from_pose(&pose[..bones.len()])
    } else if !seed.parts.is_null() {
        matrices.iter_mut().zip(parts).for_each(|(to, part)| *to = Mat4::from_cols_array(part));
        Seed::from_parts(&matrices[..parts.len()])
    } else {
        Seed::default()
    };
    let (position, rotation) = (seed.position.into(), seed.rotation.into());
    let placed = if seed.standing.into() {
        start.standing_at(ragdolls.rig(body.into())?, position, rotation)
    } else {
        start.with_position(position).with_rotation(rotation)
    };
    let moving = placed.with_velocity(seed.velocity.into()).with_spin(seed.spin.into());
    // SAFETY: `space` is null or points to one.
    let space = space::read(unsafe { check::optional(seed.space, "space") }?)?;
    let moving = moving.in_space(space.unwrap_or_default());
    if seed.previous_bones.is_null() && seed.previous_bone_count == 0 {
        return Ok(take(ragdolls, body.into(), &moving)?);
    }
    let (position, rotation) = (seed.previous_position.into(), seed.previous_rotation.into());
    // SAFETY: `previous_bones` is null or as long as its count.
    unsafe {
        with_pose(seed.previous_bones, seed.previous_bone_count, "previous_bones", |before| {
            let moving = moving.with_previous(before, position, rotation, seed.previous_seconds);
            Ok(take(ragdolls, body.into(), &moving)?)
        })
    }
}

/// Hits a part, and wakes the body. `impulse` is in N s, in world space. `point` is in the world, or
/// NULL for the part's centre of mass.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_apply_impulse(
    set: Option<&mut RagdollSet>,
    body: RagdollId,
    part: u32,
    impulse: RagdollVec3,
    point: Option<&RagdollDVec3>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        let (set, point) = (given(set, "set")?, point.map(|&point| point.into()));
        Ok(set.ragdolls.apply_impulse(body.into(), part as usize, impulse.into(), point)?)
    })
}

/// Holds a part where it is, in place of any part held before.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_pin(
    set: Option<&mut RagdollSet>,
    body: RagdollId,
    part: u32,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || Ok(given(set, "set")?.ragdolls.pin(body.into(), part as usize)?))
}

/// Lets go of the part that is held, if any.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_unpin(
    set: Option<&mut RagdollSet>,
    body: RagdollId,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || Ok(given(set, "set")?.ragdolls.unpin(body.into())?))
}

/// Makes a settled body active again.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_wake(
    set: Option<&mut RagdollSet>,
    body: RagdollId,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || Ok(given(set, "set")?.ragdolls.wake(body.into())?))
}

/// Reads a ragdoll's options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_get_options(
    set: Option<&RagdollSet>,
    body: RagdollId,
    options: *mut RagdollOptions,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        let value = given(set, "set")?.ragdolls.options(body.into())?.into();
        // SAFETY: `options` is null or a def.
        unsafe { check::fill(options, "options", value) }
    })
}

/// Changes a ragdoll's options. It wakes if what it collides with is different.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_set_options(
    set: Option<&mut RagdollSet>,
    body: RagdollId,
    options: *const RagdollOptions,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        // SAFETY: `options` is null or a def.
        let def = unsafe { check::def(options, "options") }?;
        let mut options = Options::default();
        options.self_collision = def.self_collision.into();
        options.stopped_by = def.stopped_by;
        options.pile = def.pile;
        options.priority = def.priority;
        options.density = def.density;
        let unknown = || check::unknown(def.quality, "quality", "RAGDOLL_QUALITY");
        options.quality = *QUALITIES.get(def.quality as usize).ok_or_else(unknown)?;
        Ok(given(set, "set")?.ragdolls.set_options(body.into(), &options)?)
    })
}
