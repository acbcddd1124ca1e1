//! What a game reads back from a ragdoll.

use crate::check::{self, answer, given, guard};
use crate::handles::RagdollId;
use crate::set::RagdollSet;
use crate::status::{RagdollError, RagdollStatus, Result};
use crate::values::{RagdollBounds, RagdollDVec3, RagdollVec3};
use glam::{DVec3, Mat4};
use ragdoll_core::{Rig, State};
use std::mem::MaybeUninit;
use std::sync::PoisonError;

/// A ragdoll's simulation state: one of `RAGDOLL_STATE_...`.
pub type RagdollState = u32;

/// Created and not yet seeded. It reads as the rest pose at the origin.
pub const RAGDOLL_STATE_UNSEEDED: RagdollState = 0;
/// Being simulated.
pub const RAGDOLL_STATE_ACTIVE: RagdollState = 1;
/// At rest and frozen, until it is woken.
pub const RAGDOLL_STATE_SETTLED: RagdollState = 2;
/// No longer simulated, until it is seeded again. It reads as its last pose.
pub const RAGDOLL_STATE_ENDED: RagdollState = 3;

/// Writes every part's world matrix, in the desc's order: 16 floats, column-major, with the
/// position in elements 12 to 14. Positions are relative to `origin`, which may be NULL for the
/// world's origin. Positions and `origin` are in metres, or in the space that the rig was fitted
/// with.
///
/// `matrices` has room for `capacity` matrices that start `stride` bytes apart, from 64 to 65536; a
/// `stride` of 0 means 64. `capacity` must be at least the rig's number of parts.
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
    let kind: Kind = (Rig::part_count, ragdoll_core::RagdollSet::read_matrices_from);
    // SAFETY: the contract is the same.
    guard(error, || unsafe { read(set, body, origin, kind, (matrices, capacity, stride)) })
}

/// Writes every bone's world matrix, in the skeleton's order. The arguments are those of
/// `ragdoll_read_matrices`, and `origin` may be NULL. `capacity` must be at least the rig's number
/// of bones.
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
    let kind: Kind = (Rig::bone_count, ragdoll_core::RagdollSet::read_bones_from);
    // SAFETY: the contract is the same.
    guard(error, || unsafe { read(set, body, origin, kind, (matrices, capacity, stride)) })
}

/// For parts or for bones: the function that counts a rig's matrices, and the one that reads them.
type Kind = (fn(&Rig) -> usize, Reader);
type Reader = fn(
    &ragdoll_core::RagdollSet,
    ragdoll_core::RagdollId,
    DVec3,
    &mut [Mat4],
) -> ragdoll_core::Result<()>;

/// Unless null, `matrices` must have the room that `capacity` and `stride` say.
unsafe fn read(
    set: Option<&RagdollSet>,
    body: RagdollId,
    origin: Option<&RagdollDVec3>,
    (count, reader): Kind,
    (matrices, capacity, stride): (*mut f32, usize, usize),
) -> Result<()> {
    let (set, origin) = (given(set, "set")?, origin.map_or(DVec3::ZERO, |&origin| origin.into()));
    with_room(set, count(set.ragdolls.rig(body.into())?), |room| {
        reader(&set.ragdolls, body.into(), origin, room)?;
        // SAFETY: the contract is the same.
        unsafe { check::write_matrices(room, matrices, capacity, stride) }
    })
}

/// Lends scratch for `count` matrices, since the caller's buffer may not be aligned. The scratch is
/// on the stack when it fits, so that threads reading from one set do not wait for each other.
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

/// Reads a ragdoll's simulation state.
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

/// The root part's origin in the world, in metres.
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

/// The velocity of a ragdoll's centre of mass, in m/s. A settled ragdoll has the velocity of the
/// object that carries it.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_get_velocity(
    set: Option<&RagdollSet>,
    body: RagdollId,
    velocity: Option<&mut MaybeUninit<RagdollVec3>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(velocity, "velocity", error, || {
        Ok(given(set, "set")?.ragdolls.velocity(body.into())?.into())
    })
}

/// The `velocity` of a part's centre of mass in m/s, and its `spin` in rad/s, both in world space.
/// Either may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_get_part_velocity(
    set: Option<&RagdollSet>,
    body: RagdollId,
    part: u32,
    velocity: Option<&mut MaybeUninit<RagdollVec3>>,
    spin: Option<&mut MaybeUninit<RagdollVec3>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        let (linear, angular) =
            given(set, "set")?.ragdolls.part_velocity(body.into(), part as usize)?;
        check::offer(velocity, linear.into());
        check::offer(spin, angular.into());
        Ok(())
    })
}

/// A ragdoll's size as a multiple of its rig's, as set by its seed.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_get_scale(
    set: Option<&RagdollSet>,
    body: RagdollId,
    scale: Option<&mut MaybeUninit<f32>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(scale, "scale", error, || Ok(given(set, "set")?.ragdolls.scale(body.into())?))
}

/// The axis-aligned bounding box of a ragdoll's parts, in metres.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_get_bounds(
    set: Option<&RagdollSet>,
    body: RagdollId,
    bounds: Option<&mut MaybeUninit<RagdollBounds>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(bounds, "bounds", error, || Ok(given(set, "set")?.ragdolls.bounds(body.into())?.into()))
}

/// The largest gap that the solver leaves at a joint, in metres. The drawn pose never shows it.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_get_length_error(
    set: Option<&RagdollSet>,
    body: RagdollId,
    metres: Option<&mut MaybeUninit<f32>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(metres, "metres", error, || Ok(given(set, "set")?.ragdolls.length_error(body.into())?))
}

/// Writes the handle of every ragdoll in a set, in no particular order, and gives their `count`.
/// With NULL `bodies` and a `capacity` of zero it only gives the count. This call allocates.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_read_bodies(
    set: Option<&RagdollSet>,
    bodies: *mut RagdollId,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(count, "count", error, || {
        let all: Vec<_> = given(set, "set")?.ragdolls.bodies().collect();
        if !bodies.is_null() || capacity > 0 {
            // SAFETY: `bodies` is null or has room for `capacity`.
            unsafe { check::write_array(&all, bodies, capacity, "bodies") }?;
        }
        Ok(all.len())
    })
}
