//! Saved games, rollback, and the hash of a state.

use crate::check::{self, answer, given, guard};
use crate::geometry::RagdollGeometry;
use crate::rig::RagdollRig;
use crate::set::RagdollSet;
use crate::status::{RagdollError, RagdollStatus, Result};
use crate::values::Flag;
use crate::world::{RagdollWorld, open};
use ragdoll_core::Restored;
use ragdoll_core::limits::MAX_RAGDOLLS;
use ragdoll_world::limits::MAX_OBJECTS;
use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::sync::{Mutex, PoisonError};

/// Saves into `room`, and copies the result to `bytes` unless only its length is wanted. Unless
/// null, `bytes` must have room for `capacity` bytes.
unsafe fn copy_out(
    room: &Mutex<Vec<u8>>,
    save: impl FnOnce(&mut Vec<u8>),
    bytes: *mut c_void,
    capacity: usize,
) -> Result<usize> {
    let mut saved = room.lock().unwrap_or_else(PoisonError::into_inner);
    save(&mut saved);
    if !bytes.is_null() || capacity > 0 {
        // SAFETY: the contract is the same.
        unsafe { check::write_array(&saved, bytes.cast::<u8>(), capacity, "bytes") }?;
    }
    Ok(saved.len())
}

/// Unless null, `bytes` must point to `length` bytes.
unsafe fn saved<'a>(bytes: *const c_void, length: usize) -> Result<&'a [u8]> {
    // SAFETY: the contract is the same.
    unsafe { check::array(bytes.cast(), length, isize::MAX as usize, "bytes") }
}

/// Borrows an array of objects, and refuses a null element. Unless null, `pointers` must point to
/// `count` pointers, each null or live.
unsafe fn objects<'a, T: 'a>(
    pointers: *const *const T,
    (count, limit): (usize, usize),
    name: &str,
) -> Result<impl Iterator<Item = &'a T>> {
    // SAFETY: the contract is the same, and an `Option` of a reference is laid out as a pointer is.
    let objects = unsafe { check::array(pointers.cast::<Option<&T>>(), count, limit, name) }?;
    if let Some(index) = objects.iter().position(Option::is_none) {
        given(None, &format!("{name}[{index}]"))?
    }
    Ok(objects.iter().flatten().copied())
}

/// Writes the whole state of a set, except its rigs, `simd` and `threads`, and gives its `length`
/// in bytes. With NULL `bytes` and a `capacity` of zero it only gives the length, which changes
/// from step to step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_save(
    set: Option<&RagdollSet>,
    bytes: *mut c_void,
    capacity: usize,
    length: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(length, "length", error, || {
        let set = given(set, "set")?;
        // SAFETY: `bytes` is null or has room for `capacity`.
        unsafe { copy_out(&set.saved, |saved| set.ragdolls.save(saved), bytes, capacity) }
    })
}

/// `ragdoll_save` for rollback. A snapshot leaves out what only a later release needs, so it is
/// smaller and quicker, but only this release can restore it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_snapshot(
    set: Option<&RagdollSet>,
    bytes: *mut c_void,
    capacity: usize,
    length: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(length, "length", error, || {
        let set = given(set, "set")?;
        // SAFETY: `bytes` is null or has room for `capacity`.
        unsafe { copy_out(&set.saved, |saved| set.ragdolls.snapshot(saved), bytes, capacity) }
    })
}

/// Replaces a set's state with one that `ragdoll_save` or `ragdoll_snapshot` wrote. The saved
/// handles are valid again. `rigs` must hold the rig of every saved ragdoll, in any order; rigs are
/// matched by their descs.
///
/// `exact`, which may be NULL, gets whether the set will continue bit-identically to the saved one,
/// given the same calls. It is false if another release saved the state.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_restore(
    set: Option<&mut RagdollSet>,
    bytes: *const c_void,
    length: usize,
    rigs: *const *const RagdollRig,
    rig_count: usize,
    exact: Option<&mut MaybeUninit<Flag>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        let set = given(set, "set")?;
        // SAFETY: `bytes` is null or has `length` bytes, and `rigs` is null or has `rig_count`
        // rigs.
        let (bytes, rigs) =
            unsafe { (saved(bytes, length)?, objects(rigs, (rig_count, MAX_RAGDOLLS), "rigs")?) };
        let mut bones = 0;
        let rigs = rigs.map(|rig| &rig.0).inspect(|rig| bones = rig.bone_count().max(bones));
        let restored = set.ragdolls.restore(bytes, rigs)?;
        set.reserve_bones(bones);
        check::offer(exact, (restored == Restored::Exact).into());
        Ok(())
    })
}

/// A hash of all that `ragdoll_save` writes. Within one release, two sets that have had the same
/// calls have the same hash, on any processor.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_get_state_hash(
    set: Option<&RagdollSet>,
    hash: Option<&mut MaybeUninit<u64>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(hash, "hash", error, || Ok(given(set, "set")?.ragdolls.state_hash()))
}

/// Writes a world's space, and every object's handle, placement, velocity, surface and mass, and
/// gives the `length` in bytes. Only a hash of each geometry is saved. With NULL `bytes` and a
/// `capacity` of zero it only gives the length.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_world_save(
    world: Option<&RagdollWorld>,
    bytes: *mut c_void,
    capacity: usize,
    length: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(length, "length", error, || {
        let world = given(world, "world")?;
        let (room, world) = (&world.1, world.level()?);
        // SAFETY: `bytes` is null or has room for `capacity`.
        unsafe { copy_out(room, |saved| world.save(saved), bytes, capacity) }
    })
}

/// Replaces a world's state with one that `ragdoll_world_save` wrote, with the same handles. Each
/// saved object's geometry must be in `geometries`, or already in the world; geometries are matched
/// by their contents.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_world_restore(
    world: Option<&mut RagdollWorld>,
    bytes: *const c_void,
    length: usize,
    geometries: *const *const RagdollGeometry,
    geometry_count: usize,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        // SAFETY: `bytes` is null or has `length` bytes.
        let bytes = unsafe { saved(bytes, length) }?;
        // SAFETY: `geometries` is null or has `geometry_count` geometries.
        let given = unsafe { objects(geometries, (geometry_count, MAX_OBJECTS), "geometries") }?;
        Ok(open(world)?.restore(bytes, given.map(|geometry| &geometry.0))?)
    })
}
