//! Validated figures.

use crate::check::{self, answer, given};
use crate::desc::RagdollDesc;
use crate::desc::part::find_part;
use crate::handles::RagdollId;
use crate::set::RagdollSet;
use crate::status::{RagdollError, RagdollStatus};
use crate::values::{RagdollVec3, index_or_none};
use ragdoll_core::Rig;
use std::ffi::c_char;
use std::mem::MaybeUninit;

/// An immutable figure. Any number of ragdolls, sets and threads can share it.
pub struct RagdollRig(pub(crate) Rig);

/// Validates a desc, and makes a rig from it. An error names the part, joint or bone at fault.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_rig_create(
    desc: Option<&RagdollDesc>,
    rig: Option<&mut MaybeUninit<Box<RagdollRig>>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(rig, "rig", error, || Ok(Box::new(RagdollRig(Rig::new(&given(desc, "desc")?.data)?))))
}

/// Makes another reference to a ragdoll's rig, which you must destroy too.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_rig_create_from_body(
    set: Option<&RagdollSet>,
    body: RagdollId,
    rig: Option<&mut MaybeUninit<Box<RagdollRig>>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(rig, "rig", error, || {
        Ok(Box::new(RagdollRig(given(set, "set")?.ragdolls.rig(body.into())?.clone())))
    })
}

/// Makes the same figure at `factor` times the size and with the same mass.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_rig_create_scaled(
    original: Option<&RagdollRig>,
    factor: f32,
    rig: Option<&mut MaybeUninit<Box<RagdollRig>>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(rig, "rig", error, || {
        Ok(Box::new(RagdollRig(given(original, "original")?.0.scaled(factor)?)))
    })
}

/// Releases a rig. Ragdolls made from it keep working.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_rig_destroy(rig: Option<Box<RagdollRig>>) {
    drop(rig);
}

/// How many matrices `ragdoll_read_matrices` writes.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_rig_get_part_count(
    rig: Option<&RagdollRig>,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(count, "count", error, || Ok(given(rig, "rig")?.0.part_count()))
}

/// How many matrices `ragdoll_read_bones` writes.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_rig_get_bone_count(
    rig: Option<&RagdollRig>,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(count, "count", error, || Ok(given(rig, "rig")?.0.bone_count()))
}

/// The index of a part's parent, or `RAGDOLL_NONE` for the root.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_rig_get_parent(
    rig: Option<&RagdollRig>,
    part: u32,
    parent: Option<&mut MaybeUninit<u32>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(parent, "parent", error, || {
        let rig = &given(rig, "rig")?.0;
        Ok(index_or_none(rig.parent(check::index(part, rig.part_count(), "parts")?)))
    })
}

/// A part's centre of mass in its own frame, in metres.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_rig_get_centre_of_mass(
    rig: Option<&RagdollRig>,
    part: u32,
    centre: Option<&mut MaybeUninit<RagdollVec3>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(centre, "centre", error, || {
        let rig = &given(rig, "rig")?.0;
        let part = check::index(part, rig.part_count(), "parts")?;
        Ok(rig.centre_of_mass(part).unwrap_or_default().into())
    })
}

/// Makes a copy of the desc that a rig was made from.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_desc_create_from_rig(
    rig: Option<&RagdollRig>,
    desc: Option<&mut MaybeUninit<Box<RagdollDesc>>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(desc, "desc", error, || Ok(RagdollDesc::boxed(given(rig, "rig")?.0.desc().clone())))
}

/// Gives a bit mask of a part and all its descendants: bit N is part N.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_rig_get_branch(
    rig: Option<&RagdollRig>,
    part: u32,
    part_mask: Option<&mut MaybeUninit<u64>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(part_mask, "part_mask", error, || {
        let rig = &given(rig, "rig")?.0;
        Ok(rig.branch(check::index(part, rig.part_count(), "parts")?).to_bits())
    })
}

/// The index of the part with this name. It is an error if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_rig_find_part(
    rig: Option<&RagdollRig>,
    name: *const c_char,
    part: Option<&mut MaybeUninit<u32>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    // SAFETY: `name` is null or text.
    answer(part, "part", error, || unsafe { find_part(given(rig, "rig")?.0.desc(), name) })
}

/// The part that moves a bone, to turn a hit on a bone's hitbox into an impulse.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_rig_get_part_of_bone(
    rig: Option<&RagdollRig>,
    bone: u32,
    part: Option<&mut MaybeUninit<u32>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(part, "part", error, || {
        let rig = &given(rig, "rig")?.0;
        Ok(index_or_none(rig.part_of_bone(check::index(bone, rig.bone_count(), "bones")?)))
    })
}
