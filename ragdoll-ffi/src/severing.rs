//! Splitting one ragdoll into two.

use crate::check::{answer, given};
use crate::handles::RagdollId;
use crate::set::RagdollSet;
use crate::status::{RagdollError, RagdollStatus};
use std::mem::MaybeUninit;

/// Cuts a ragdoll at a `joint`, which is an index into its desc's joints. The parts beyond the
/// joint become the new ragdoll `piece`, which is limp, and has the same rig, size and options.
/// Both ragdolls keep their poses and velocities.
///
/// Parts and bones keep their indices in both. Those that a ragdoll lacks read as scaled to almost
/// nothing, at the cut, so draw each ragdoll with the whole mesh. Seeding makes either whole again.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_sever(
    set: Option<&mut RagdollSet>,
    body: RagdollId,
    joint: u32,
    piece: Option<&mut MaybeUninit<RagdollId>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(piece, "piece", error, || {
        Ok(given(set, "set")?.ragdolls.sever(body.into(), joint as usize)?.into())
    })
}

/// Drops the `RAGDOLL_DANGLE_GEAR` dangle that contains `bone`. The gear becomes the new ragdoll
/// `piece`, which is drawn like a severed piece. It is a single box, and has the index of the part
/// that held it.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_drop_gear(
    set: Option<&mut RagdollSet>,
    body: RagdollId,
    bone: u32,
    piece: Option<&mut MaybeUninit<RagdollId>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(piece, "piece", error, || {
        Ok(given(set, "set")?.ragdolls.drop_gear(body.into(), bone as usize)?.into())
    })
}

/// Gives a bit mask of the parts that a ragdoll still has: bit N is part N of its rig. Dropped gear
/// has none.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_get_parts(
    set: Option<&RagdollSet>,
    body: RagdollId,
    part_mask: Option<&mut MaybeUninit<u64>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(part_mask, "part_mask", error, || {
        Ok(given(set, "set")?.ragdolls.parts(body.into())?.to_bits())
    })
}
