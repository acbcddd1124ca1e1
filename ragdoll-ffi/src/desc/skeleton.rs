//! A desc's bones, and what moves each of them.

use super::{RagdollDesc, find};
use crate::check::{self, answer, given, guard};
use crate::space::{self, RagdollSpace};
use crate::status::{Failure, RagdollError, RagdollStatus, Result};
use crate::values::{RAGDOLL_MAX_BONES, RAGDOLL_NONE, RagdollTransform, index_or_none};
use ragdoll_core::{Bone, Ride, Skeleton, SkeletonDesc};
use std::ffi::c_char;
use std::mem::MaybeUninit;

/// One bone of a character's skeleton. Bones may be listed in any order.
#[repr(C)]
pub struct RagdollBone {
    /// The bone's name, which may be empty or NULL.
    pub name: *const c_char,
    /// The parent bone's index, or `RAGDOLL_NONE`.
    pub parent: u32,
    /// The rest pose, relative to the parent bone.
    pub rest: RagdollTransform,
}

/// One of `RAGDOLL_RIDE_...`.
pub type RagdollRideKind = u32;

/// The bone keeps the local pose that it was seeded with, as a finger does.
pub const RAGDOLL_RIDE_PARENT: RagdollRideKind = 0;
/// The bone is fixed to the part `target`. Every part needs one such bone.
pub const RAGDOLL_RIDE_PART: RagdollRideKind = 1;
/// The bone's origin is fixed to the part `target`, and the bone takes some of the rotation of the
/// part `toward`.
pub const RAGDOLL_RIDE_BETWEEN: RagdollRideKind = 2;
/// The bone keeps its seeded pose relative to the bone `target`, which must ride a part.
pub const RAGDOLL_RIDE_BONE: RagdollRideKind = 3;

/// What moves a bone while the ragdoll falls. The fields of other kinds are ignored.
#[repr(C)]
#[derive(Default)]
pub struct RagdollRide {
    /// How the bone is moved.
    pub kind: RagdollRideKind,
    /// The index of the part or bone that carries this bone.
    pub target: u32,
    /// The index of the part across the joint.
    pub toward: u32,
    /// The bone's fraction of the joint's bend, 0 to 1.
    pub bend: f32,
    /// The bone's fraction of the joint's twist, 0 to 1.
    pub twist: f32,
}

impl RagdollRide {
    fn describe(ride: Ride) -> Result<Self> {
        let on = |kind, target: usize| Self { kind, target: target as u32, ..Self::default() };
        Ok(match ride {
            Ride::Parent => Self::default(),
            Ride::Part(part) => on(RAGDOLL_RIDE_PART, part),
            Ride::Between { part, toward, bend, twist } => {
                Self { toward: toward as u32, bend, twist, ..on(RAGDOLL_RIDE_BETWEEN, part) }
            }
            Ride::Bone(bone) => on(RAGDOLL_RIDE_BONE, bone),
            other => return Err(check::not_in_c(other)),
        })
    }

    fn convert(&self) -> Result<Ride> {
        let (target, toward) = (self.target as usize, self.toward as usize);
        Ok(match self.kind {
            RAGDOLL_RIDE_PARENT => Ride::Parent,
            RAGDOLL_RIDE_PART => Ride::Part(target),
            RAGDOLL_RIDE_BETWEEN => {
                Ride::Between { part: target, toward, bend: self.bend, twist: self.twist }
            }
            RAGDOLL_RIDE_BONE => Ride::Bone(target),
            other => return Err(check::unknown(other, "kind", "RAGDOLL_RIDE")),
        })
    }
}

/// Copies a skeleton in. `bones` must be null or as long as its count.
pub(super) unsafe fn read(bones: *const RagdollBone, count: usize) -> Result<Skeleton> {
    let convert = |(index, bone): (usize, &RagdollBone)| {
        // SAFETY: a bone's name is null or text.
        let name = unsafe { check::optional_text(bone.name, &format!("bones[{index}].name")) }?;
        let parent = (bone.parent != RAGDOLL_NONE).then_some(bone.parent as usize);
        Ok(Bone::new(name, parent, bone.rest.into()))
    };
    // SAFETY: the contract is the same.
    let bones = unsafe { check::array(bones, count, RAGDOLL_MAX_BONES, "bones") }?;
    Ok(Skeleton::new(bones.iter().enumerate().map(convert).collect::<Result<_>>()?))
}

pub(super) fn present<T>(skeleton: Option<T>) -> Result<T> {
    skeleton.ok_or_else(|| Failure::invalid("the desc has no skeleton".into()))
}

/// Gives a desc a skeleton by hand, replacing any that it had. `bones` and `rides` both have
/// `count` elements; a `count` of zero removes the skeleton. `placement` takes the skeleton's own
/// space to model space, and may be NULL if they are the same. `space` is the convention in which
/// the desc's ragdolls are seeded and read, or NULL for the library's; `placement` must allow for
/// that convention.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_desc_set_skeleton(
    desc: Option<&mut RagdollDesc>,
    bones: *const RagdollBone,
    rides: *const RagdollRide,
    count: usize,
    placement: Option<&RagdollTransform>,
    space: Option<&RagdollSpace>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        // SAFETY: each array is null or has `count` elements.
        let (bones, rides) = unsafe {
            (read(bones, count)?, check::array(rides, count, RAGDOLL_MAX_BONES, "rides")?)
        };
        let rides = rides.iter().map(RagdollRide::convert).collect::<Result<_>>()?;
        let mut skeleton = SkeletonDesc::new(bones, rides);
        skeleton.placement = placement.copied().unwrap_or_default().into();
        skeleton.space = space::read(space)?.unwrap_or_default();
        given(desc, "desc")?.data.skeleton = (count > 0).then_some(skeleton);
        Ok(())
    })
}

/// Gives a desc a bone for each part, with that part's name and frame, in place of any skeleton
/// that it had. A built-in figure can then be posed, animated and got up like any other character.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_desc_set_skeleton_from_parts(
    desc: Option<&mut RagdollDesc>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        given(desc, "desc")?.data.set_skeleton_from_parts();
        Ok(())
    })
}

/// Reads a bone. An unnamed bone has an empty name.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_desc_get_bone(
    desc: Option<&RagdollDesc>,
    index: u32,
    bone: Option<&mut MaybeUninit<RagdollBone>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(bone, "bone", error, || {
        let desc = given(desc, "desc")?;
        let bones = &present(desc.data.skeleton.as_ref())?.skeleton.bones;
        let Bone { name, parent, rest, .. } = &bones[check::index(index, bones.len(), "bones")?];
        Ok(RagdollBone {
            name: desc.lend(name),
            parent: index_or_none(*parent),
            rest: (*rest).into(),
        })
    })
}

/// The index of the first bone with exactly this name. It is an error if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_desc_find_bone(
    desc: Option<&RagdollDesc>,
    name: *const c_char,
    index: Option<&mut MaybeUninit<u32>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    // SAFETY: `name` is null or text.
    answer(index, "index", error, || unsafe {
        find(desc, name, "bone", |data, name| data.skeleton.as_ref()?.skeleton.find_bone(name))
    })
}

/// Reads what moves a bone.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_desc_get_ride(
    desc: Option<&RagdollDesc>,
    bone: u32,
    ride: Option<&mut MaybeUninit<RagdollRide>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(ride, "ride", error, || {
        let rides = &present(given(desc, "desc")?.data.skeleton.as_ref())?.rides;
        RagdollRide::describe(rides[check::index(bone, rides.len(), "bones")?])
    })
}

/// Changes what moves a bone.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_desc_set_ride(
    desc: Option<&mut RagdollDesc>,
    bone: u32,
    ride: Option<&RagdollRide>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        let rides = &mut present(given(desc, "desc")?.data.skeleton.as_mut())?.rides;
        let bone = check::index(bone, rides.len(), "bones")?;
        rides[bone] = given(ride, "ride")?.convert()?;
        Ok(())
    })
}
