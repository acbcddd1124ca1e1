//! Making, seeding and reading a 2D figure.

use super::{RagdollFlatSpace, read_space};
use crate::check::{self, Def, answer, given, guard};
use crate::desc::{RagdollDesc, joint::RagdollAngleRange};
use crate::handles::RagdollId;
use crate::set::RagdollSet;
use crate::status::{RagdollError, RagdollStatus, Result};
use crate::values::*;
use ragdoll_core::{FlatBone, FlatPose, FlatSeed, FlatVelocity, RagdollDesc as Data};
use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::{array, ptr};

/// Where a 2D bone is.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct RagdollFlatPose {
    /// The position of the bone's joint, in pixels.
    pub position: RagdollDVec2,
    /// The direction from the bone's joint to its tip, in radians from +X toward +Y.
    pub angle: f32,
}
mirror!(RagdollFlatPose, FlatPose, position, angle);

/// How a 2D bone moves.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct RagdollFlatVelocity {
    /// The velocity of the bone's joint, in pixels per second.
    pub velocity: RagdollVec2,
    /// The bone's angular velocity, from +X toward +Y, in rad/s.
    pub spin: f32,
}
mirror!(RagdollFlatVelocity, FlatVelocity, velocity, spin);

/// One bone of a 2D character at rest.
#[repr(C)]
pub struct RagdollFlatBone {
    /// The name of the bone's part and joint. Unique, or empty, or NULL.
    pub name: *const c_char,
    /// The parent bone's index. Exactly one bone, the root, has `RAGDOLL_NONE`.
    pub parent: u32,
    /// The rest pose, relative to the character's origin, not to the parent bone.
    pub rest: RagdollFlatPose,
    /// The distance from joint to tip, in pixels. With zero the bone is a disc about its joint.
    pub length: f32,
    /// The bone's full width, in pixels.
    pub thickness: f32,
    /// Whether `limits` applies. If not, the bone rotates freely.
    pub limited: Flag,
    /// The bone's range of rotation relative to its parent, measured from the rest pose.
    pub limits: RagdollAngleRange,
}

/// How a 2D fall begins.
#[repr(C)]
pub struct RagdollFlatSeed {
    /// Set by `ragdoll_default_flat_seed()`.
    pub struct_size: u32,
    /// Every bone's pose in the world. Only the root's position is used, and every bone's angle.
    pub poses: *const RagdollFlatPose,
    /// The velocity that each bone had, or NULL.
    pub velocities: *const RagdollFlatVelocity,
    /// How many `poses` there are, and `velocities` if any: one for each bone.
    pub count: usize,
    /// Added to every bone's velocity, in pixels per second.
    pub velocity: RagdollVec2,
    /// Whether the character is flipped to face the other way, so that its joints bend the other
    /// way too. An angle is still the direction from a bone's joint to its tip.
    pub mirrored: Flag,
}

impl Default for RagdollFlatSeed {
    fn default() -> Self {
        Self {
            struct_size: Self::SIZE,
            poses: ptr::null(),
            velocities: ptr::null(),
            count: 0,
            velocity: RagdollVec2::default(),
            mirrored: false.into(),
        }
    }
}

/// Converts `values` to Rust's layout, and pads them with defaults.
fn padded<T: Default>(values: &[impl Copy + Into<T>]) -> [T; RAGDOLL_MAX_PARTS] {
    array::from_fn(|index| values.get(index).map_or_else(T::default, |&value| value.into()))
}

/// Makes a flat figure with one part for each of `bones`, in their order, and 70 kg shared out by
/// area. Its parts pass through each other.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_desc_create_from_flat_bones(
    bones: *const RagdollFlatBone,
    count: usize,
    space: Option<&RagdollFlatSpace>,
    desc: Option<&mut MaybeUninit<Box<RagdollDesc>>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    let convert = |(index, def): (usize, &RagdollFlatBone)| {
        // SAFETY: a bone's name is null or text.
        let name = unsafe { check::optional_text(def.name, &format!("bones[{index}].name")) }?;
        let parent = (def.parent != RAGDOLL_NONE).then_some(def.parent as usize);
        let mut bone = FlatBone::new(name, parent, def.rest.into(), def.length, def.thickness);
        bone.limits = bool::from(def.limited).then(|| def.limits.into());
        Ok(bone)
    };
    answer(desc, "desc", error, || {
        // SAFETY: `bones` is null or has `count` elements.
        let bones = unsafe { check::array(bones, count, RAGDOLL_MAX_PARTS, "bones") }?;
        let bones: Vec<_> = bones.iter().enumerate().map(convert).collect::<Result<_>>()?;
        Ok(RagdollDesc::boxed(Data::from_flat_bones(&bones, read_space(space)?)?))
    })
}

/// `ragdoll_seed` for a flat rig.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_seed_flat(
    set: Option<&mut RagdollSet>,
    body: RagdollId,
    seed: *const RagdollFlatSeed,
    space: Option<&RagdollFlatSpace>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        // SAFETY: `seed` is null or a def, and its arrays are as long as it says.
        let (poses, velocities, def) = unsafe {
            let def = check::def(seed, "seed")?;
            let moving = if def.velocities.is_null() { 0 } else { def.count };
            let poses = check::array(def.poses, def.count, RAGDOLL_MAX_PARTS, "poses")?;
            let velocities = check::array(def.velocities, moving, RAGDOLL_MAX_PARTS, "velocities")?;
            (padded(poses), padded(velocities), def)
        };
        let seed = FlatSeed::new(&poses[..def.count])
            .with_velocities(&velocities[..def.count])
            .with_velocity(def.velocity.into())
            .mirrored(def.mirrored.into());
        Ok(given(set, "set")?.ragdolls.seed_flat(body.into(), &seed, read_space(space)?)?)
    })
}

/// Writes the world pose of every bone of a flat rig, for drawing its sprites. Positions are in
/// pixels, and angles in radians from -pi to pi. `capacity` must be at least the rig's number of
/// parts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_read_flat(
    set: Option<&RagdollSet>,
    body: RagdollId,
    space: Option<&RagdollFlatSpace>,
    poses: *mut RagdollFlatPose,
    capacity: usize,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        let ragdolls = &given(set, "set")?.ragdolls;
        let room = &mut [FlatPose::default(); RAGDOLL_MAX_PARTS]
            [..ragdolls.rig(body.into())?.part_count()];
        ragdolls.read_flat(body.into(), read_space(space)?, room)?;
        // SAFETY: `poses` is null or has room for `capacity`.
        unsafe { check::write_array(room, poses, capacity, "poses") }
    })
}
