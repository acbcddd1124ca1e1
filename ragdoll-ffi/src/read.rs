//! What a game reads back from a ragdoll.

use crate::body::RagdollId;
use crate::check::{self, answer, given, guard};
use crate::set::RagdollSet;
use crate::space::{self, RagdollSpace};
use crate::status::{RagdollError, RagdollStatus, Result};
use crate::values::{RagdollDVec3, mirror};
use glam::{DVec3, Mat4};
use ragdoll_core::{Bounds, Space, State};
use std::mem::MaybeUninit;
use std::sync::PoisonError;

/// Where a ragdoll is in its life: one of `RAGDOLL_STATE_...`.
pub type RagdollState = u32;

/// Created and not yet seeded. It reads as the rest pose at the origin.
pub const RAGDOLL_STATE_UNSEEDED: RagdollState = 0;
/// Being simulated.
pub const RAGDOLL_STATE_ACTIVE: RagdollState = 1;
/// At rest and frozen, until it is woken.
pub const RAGDOLL_STATE_SETTLED: RagdollState = 2;
/// No longer simulated, until it is seeded again. It reads as its last pose.
pub const RAGDOLL_STATE_ENDED: RagdollState = 3;

/// A box along the world's axes.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct RagdollBounds {
    /// Its lowest corner.
    pub min: RagdollDVec3,
    /// Its highest corner.
    pub max: RagdollDVec3,
}
mirror!(RagdollBounds, Bounds, min, max);

/// Writes every part's world matrix, in the desc's order: 16 floats, column by column, with the
/// position in elements 12 to 14. Positions are measured from `origin`, which may be NULL for the
/// world's own. `matrices` has room for `capacity` matrices that start `stride` bytes apart; a
/// `stride` of 0 means 64.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_read_matrices(
    set: Option<&RagdollSet>,
    body: RagdollId,
    origin: Option<&RagdollDVec3>,
    matrices: *mut f32,
    capacity: usize,
    stride: usize,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    // SAFETY: the contract is the same.
    unsafe {
        ragdoll_read_matrices_in_space(set, body, None, origin, matrices, capacity, stride, error)
    }
}

/// `ragdoll_read_matrices`, with `origin` and the matrices in a host's convention.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_read_matrices_in_space(
    set: Option<&RagdollSet>,
    body: RagdollId,
    space: Option<&RagdollSpace>,
    origin: Option<&RagdollDVec3>,
    matrices: *mut f32,
    capacity: usize,
    stride: usize,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        let set = given(set, "set")?;
        with_room(set, set.ragdolls.rig(body.into())?.part_count(), |room| {
            read_in(space, origin, room, Space::part, |origin, room| {
                set.ragdolls.read_matrices_from(body.into(), origin, room)
            })?;
            // SAFETY: `matrices` is null or has the room that `capacity` and `stride` say.
            unsafe { check::write_matrices(room, matrices, capacity, stride) }
        })
    })
}

/// Writes every bone's world matrix, in the skeleton's order. The arguments are those of
/// `ragdoll_read_matrices`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_read_bones(
    set: Option<&RagdollSet>,
    body: RagdollId,
    origin: Option<&RagdollDVec3>,
    matrices: *mut f32,
    capacity: usize,
    stride: usize,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    // SAFETY: the contract is the same.
    unsafe {
        ragdoll_read_bones_in_space(set, body, None, origin, matrices, capacity, stride, error)
    }
}

/// `ragdoll_read_bones`, with `origin` and the matrices in a host's convention.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_read_bones_in_space(
    set: Option<&RagdollSet>,
    body: RagdollId,
    space: Option<&RagdollSpace>,
    origin: Option<&RagdollDVec3>,
    matrices: *mut f32,
    capacity: usize,
    stride: usize,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        let set = given(set, "set")?;
        with_room(set, set.ragdolls.rig(body.into())?.bone_count(), |room| {
            read_in(space, origin, room, Space::bone, |origin, room| {
                set.ragdolls.read_bones_from(body.into(), origin, room)
            })?;
            // SAFETY: `matrices` is null or has the room that `capacity` and `stride` say.
            unsafe { check::write_matrices(room, matrices, capacity, stride) }
        })
    })
}

/// Reads into `room` from an origin in a host's convention, and converts the matrices to that.
fn read_in(
    space: Option<&RagdollSpace>,
    origin: Option<&RagdollDVec3>,
    room: &mut [Mat4],
    convert: fn(&Space, Mat4) -> Mat4,
    read: impl FnOnce(DVec3, &mut [Mat4]) -> ragdoll_core::Result<()>,
) -> Result<()> {
    let origin = origin.map_or(DVec3::ZERO, |&origin| origin.into());
    let Some(space) = space::read(space)? else { return Ok(read(origin, room)?) };
    read(space.point(origin), room)?;
    let outward = space.inverse();
    room.iter_mut().for_each(|matrix| *matrix = convert(&outward, *matrix));
    Ok(())
}

/// Lends `count` aligned matrices, which C's are not. They are on the stack when they fit, so that
/// threads reading from one set do not wait for each other.
fn with_room(
    set: &RagdollSet,
    count: usize,
    read: impl FnOnce(&mut [Mat4]) -> Result<()>,
) -> Result<()> {
    match count {
        ..=16 => read(&mut [Mat4::ZERO; 16][..count]),
        17..=256 => read(&mut [Mat4::ZERO; 256][..count]),
        _ => read(&mut set.matrices.lock().unwrap_or_else(PoisonError::into_inner)[..count]),
    }
}

/// Where a ragdoll is in its life.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_get_state(
    set: Option<&RagdollSet>,
    body: RagdollId,
    state: Option<&mut MaybeUninit<RagdollState>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(state, "state", error, || {
        Ok(match given(set, "set")?.ragdolls.state(body.into())? {
            State::Unseeded => RAGDOLL_STATE_UNSEEDED,
            State::Active => RAGDOLL_STATE_ACTIVE,
            State::Settled => RAGDOLL_STATE_SETTLED,
            State::Ended => RAGDOLL_STATE_ENDED,
            other => return Err(check::not_in_c(other)),
        })
    })
}

/// The root part's origin in the world.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_get_position(
    set: Option<&RagdollSet>,
    body: RagdollId,
    position: Option<&mut MaybeUninit<RagdollDVec3>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(position, "position", error, || {
        Ok(given(set, "set")?.ragdolls.position(body.into())?.into())
    })
}

/// A box that holds every part.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_get_bounds(
    set: Option<&RagdollSet>,
    body: RagdollId,
    bounds: Option<&mut MaybeUninit<RagdollBounds>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(bounds, "bounds", error, || Ok(given(set, "set")?.ragdolls.bounds(body.into())?.into()))
}

/// The solver's own worst length error, in metres, which the drawn pose hides.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_get_length_error(
    set: Option<&RagdollSet>,
    body: RagdollId,
    metres: Option<&mut MaybeUninit<f32>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(metres, "metres", error, || Ok(given(set, "set")?.ragdolls.length_error(body.into())?))
}
