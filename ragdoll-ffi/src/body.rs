//! What a game does to one ragdoll.

use crate::check::{self, Def, answer, given, guard};
use crate::handles::RagdollId;
use crate::rig::RagdollRig;
use crate::set::RagdollSet;
use crate::status::{RagdollError, RagdollStatus};
use crate::values::*;
use ragdoll_core::{Options, Quality};
use std::mem::MaybeUninit;

/// How finely a ragdoll is solved: one of `RAGDOLL_QUALITY_...`.
pub type RagdollQuality = u32;

/// The default.
pub const RAGDOLL_QUALITY_HIGH: RagdollQuality = 0;
/// For the middle distance: 60% of the substeps.
pub const RAGDOLL_QUALITY_MEDIUM: RagdollQuality = 1;
/// For the far distance: 40% of the substeps, and no self-collision.
pub const RAGDOLL_QUALITY_LOW: RagdollQuality = 2;

/// In the order of the constants.
const QUALITIES: [Quality; 3] = [Quality::High, Quality::Medium, Quality::Low];

/// The options of one ragdoll.
#[repr(C)]
pub struct RagdollOptions {
    /// Set by `ragdoll_default_options()`.
    pub struct_size: u32,
    /// Whether the ragdoll's parts collide with each other, neighbours aside; true by default.
    pub self_collision: Flag,
    /// A bit mask of the scenery groups that it collides with; `RAGDOLL_GROUP_SCENERY` by default.
    pub stopped_by: u32,
    /// A bit mask. Two ragdolls collide if their masks share a bit; 0 by default.
    pub pile: u32,
    /// Decides which ragdolls are solved when there are more than `max_active`: higher priorities
    /// first, then those nearer to a viewer. 0 by default.
    pub priority: f32,
    /// The highest quality at which the ragdoll is solved; `RAGDOLL_QUALITY_HIGH` by default.
    pub quality: RagdollQuality,
    /// Density relative to fresh water, 0.01 to 100; 0.95 by default, which floats.
    pub density: f32,
    /// Multiplies the set's gravity for this ragdoll, -100 to 100; 1 by default.
    pub gravity_scale: f32,
    /// Whether `drag` applies in place of the set's; false by default.
    pub has_drag: Flag,
    /// Air drag, in 1/s, 0 to 100.
    pub drag: f32,
    /// Your own id for the ragdoll; 0 by default.
    pub user_id: u64,
}

impl From<Options> for RagdollOptions {
    fn from(
        Options {
            self_collision,
            stopped_by,
            pile,
            priority,
            quality,
            density,
            gravity_scale,
            drag,
            user_id,
            ..
        }: Options,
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
            gravity_scale,
            has_drag: drag.is_some().into(),
            drag: drag.unwrap_or(0.0),
            user_id,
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

/// Gives a ragdoll another rig of the same figure, and wakes it. The ragdoll keeps its pose,
/// velocities, size, tone and grips. The rig may differ in masses, materials, and joints' ranges,
/// friction and damping.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_set_rig(
    set: Option<&mut RagdollSet>,
    body: RagdollId,
    rig: Option<&RagdollRig>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || Ok(given(set, "set")?.ragdolls.set_rig(body.into(), &given(rig, "rig")?.0)?))
}

/// Removes a ragdoll from its set. Its handle becomes stale.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_destroy(
    set: Option<&mut RagdollSet>,
    body: RagdollId,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || Ok(given(set, "set")?.ragdolls.destroy(body.into())?))
}

/// Applies an impulse to a part, and wakes the ragdoll. `impulse` is in N s, in world space.
/// `point` is in world space, in metres, or NULL for the part's centre of mass.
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

/// Pins a part where it is, replacing the ragdoll's previous pin.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_pin(
    set: Option<&mut RagdollSet>,
    body: RagdollId,
    part: u32,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || Ok(given(set, "set")?.ragdolls.pin(body.into(), part as usize)?))
}

/// Releases the pinned part, if any.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_unpin(
    set: Option<&mut RagdollSet>,
    body: RagdollId,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || Ok(given(set, "set")?.ragdolls.unpin(body.into())?))
}

/// Makes a settled ragdoll active again.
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

/// Changes a ragdoll's options, and wakes it if any but `priority` and `user_id` differs.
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
        options.gravity_scale = def.gravity_scale;
        options.drag = bool::from(def.has_drag).then_some(def.drag);
        options.user_id = def.user_id;
        let unknown = || check::unknown(def.quality, "quality", "RAGDOLL_QUALITY");
        options.quality = *QUALITIES.get(def.quality as usize).ok_or_else(unknown)?;
        Ok(given(set, "set")?.ragdolls.set_options(body.into(), &options)?)
    })
}
