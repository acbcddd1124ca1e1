//! Keeping ragdolls in step with a game: its cameras, its server, its blasts and its origin.

use crate::check::{self, Def, given, guard};
use crate::handles::RagdollId;
use crate::set::RagdollSet;
use crate::status::{RagdollError, RagdollStatus};
use crate::values::{RagdollBounds, RagdollDVec3, RagdollQuat, RagdollVec3};
use glam::DVec3;
use ragdoll_core::{Viewer, limits};
use std::mem::MaybeUninit;

/// The most viewers of one set.
pub const RAGDOLL_MAX_VIEWERS: usize = 256;
const _: () = assert!(RAGDOLL_MAX_VIEWERS == limits::MAX_VIEWERS);

/// A camera, or a player on a server. The default sees in every direction.
#[repr(C)]
pub struct RagdollViewer {
    /// Set by `ragdoll_default_viewer()`.
    pub struct_size: u32,
    /// In the world, in metres.
    pub position: RagdollDVec3,
    /// The view direction.
    pub direction: RagdollVec3,
    /// The angle from `direction` to the corners of the view, in radians. Pi sees in every
    /// direction.
    pub half_angle: f32,
}

impl Default for RagdollViewer {
    fn default() -> Self {
        let Viewer { position, direction, half_angle, .. } = Viewer::at(DVec3::ZERO);
        let (position, direction) = (position.into(), direction.into());
        Self { struct_size: Self::SIZE, position, direction, half_angle }
    }
}

/// Replaces the set's viewers with up to `RAGDOLL_MAX_VIEWERS`, from the next step on. When there
/// are more ragdolls than `max_active`, those nearest to a viewer are solved. A ragdoll that no
/// viewer sees is not solved. With no viewers, every ragdoll counts as seen.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_set_viewers(
    set: Option<&mut RagdollSet>,
    viewers: *const RagdollViewer,
    count: usize,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        let mut room = [Viewer::at(DVec3::ZERO); RAGDOLL_MAX_VIEWERS];
        let convert = |RagdollViewer { position, direction, half_angle, .. }| {
            Viewer::at(position.into()).looking(direction.into(), half_angle)
        };
        // SAFETY: `viewers` is null or `count` defs.
        let viewers = unsafe { check::def_array(viewers, count, "viewers", &mut room, convert) }?;
        Ok(given(set, "set")?.ragdolls.set_viewers(viewers)?)
    })
}

/// Makes a ragdoll drift horizontally until its pelvis is over or under `target`: the position of
/// the server's capsule at the end of the coming step, in metres. A NULL `target`, or seeding,
/// stops the drift. The ragdoll ends if the target is beyond `follow_limit`.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_follow(
    set: Option<&mut RagdollSet>,
    body: RagdollId,
    target: Option<&RagdollDVec3>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    let target = target.map(|&target| target.into());
    guard(error, || Ok(given(set, "set")?.ragdolls.follow(body.into(), target)?))
}

/// Throws ragdolls away from `centre` as the next step begins, and wakes them. `speed` is in m/s at
/// the centre, and falls linearly to zero at `radius`. `centre` and `radius` are in metres. A part
/// that the step's scenery hides from the centre is sheltered.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_blast(
    set: Option<&mut RagdollSet>,
    centre: RagdollDVec3,
    radius: f32,
    speed: f32,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || Ok(given(set, "set")?.ragdolls.blast(centre.into(), radius, speed)?))
}

/// `ragdoll_blast`, applied at once, and with no shelter from scenery.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_blast_through_scenery(
    set: Option<&mut RagdollSet>,
    centre: RagdollDVec3,
    radius: f32,
    speed: f32,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        Ok(given(set, "set")?.ragdolls.blast_through_scenery(centre.into(), radius, speed)?)
    })
}

/// Moves a ragdoll's root to `position`, in metres, at once, rotates the ragdoll and its velocities
/// about the root by `turn`, and wakes it. Any follow target moves too.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_teleport(
    set: Option<&mut RagdollSet>,
    body: RagdollId,
    position: RagdollDVec3,
    turn: RagdollQuat,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    let (position, turn) = (position.into(), turn.into());
    guard(error, || Ok(given(set, "set")?.ragdolls.teleport(body.into(), position, turn)?))
}

/// Wakes the settled ragdolls that overlap `bounds`, in metres.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_wake_in(
    set: Option<&mut RagdollSet>,
    bounds: Option<&RagdollBounds>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || Ok(given(set, "set")?.ragdolls.wake_in(&(*given(bounds, "bounds")?).into())?))
}

/// Subtracts `by`, in metres, from every position, including those of viewers and follow targets.
/// Shift the scenery by the same amount before the next step.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_shift_origin(
    set: Option<&mut RagdollSet>,
    by: RagdollDVec3,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || Ok(given(set, "set")?.ragdolls.shift_origin(by.into())?))
}

/// Stops simulating a ragdoll, until it is seeded again. It still reads as its last pose.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_end(
    set: Option<&mut RagdollSet>,
    body: RagdollId,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || Ok(given(set, "set")?.ragdolls.end(body.into())?))
}
