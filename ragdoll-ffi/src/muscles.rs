//! Muscles and reflexes.

use crate::check::{self, Def, given, guard};
use crate::handles::RagdollId;
use crate::seed::{RagdollSeed, with_seed};
use crate::set::RagdollSet;
use crate::status::{RagdollError, RagdollStatus};
use crate::values::Flag;
use ragdoll_core::{Muscles, Parts, Tone};
use std::mem::MaybeUninit;

/// How closely a part follows the target pose. The default is limp.
#[repr(C)]
pub struct RagdollTone {
    /// Set by `ragdoll_default_tone()`.
    pub struct_size: u32,
    /// The strength of the muscle (joint motor) between the part and its parent, 0 to 1. For the
    /// root, it is the fraction of `root_force` to use.
    pub strength: f32,
    /// The weight of the target pose in the part's drawn pose, whatever the physics, 0 to 1. At 1
    /// the part's joint matches the target exactly until it flinches, and the part passes through
    /// scenery.
    pub animated: f32,
    /// The muscle's greatest torque at full strength, in N m. If negative, as by default, it is
    /// derived from the limb's weight.
    pub max_torque: f32,
}

impl From<Tone> for RagdollTone {
    fn from(Tone { strength, animated, max_torque, .. }: Tone) -> Self {
        Self { struct_size: Self::SIZE, strength, animated, max_torque: max_torque.unwrap_or(-1.0) }
    }
}

impl Default for RagdollTone {
    fn default() -> Self {
        Tone::LIMP.into()
    }
}

/// The settings shared by all the muscles of one ragdoll.
#[repr(C)]
pub struct RagdollMuscles {
    /// Set by `ragdoll_default_muscles()`.
    pub struct_size: u32,
    /// Whether the ragdoll puts its hands out and guards its head as it falls; false by default.
    pub brace: Flag,
    /// The greatest force that pulls the root toward the target pose's root, in newtons; 0 by
    /// default.
    pub root_force: f32,
    /// The time that a flinch takes to pass, in seconds; 0.6 by default.
    pub recovery: f32,
    /// The threshold for `RAGDOLL_EVENT_KNOCKED_DOWN`, in m/s: the total impulse of hits in quick
    /// succession, divided by the ragdoll's mass. 1.5 by default.
    pub knockdown_speed: f32,
}

impl From<Muscles> for RagdollMuscles {
    fn from(Muscles { brace, root_force, recovery, knockdown_speed, .. }: Muscles) -> Self {
        Self { struct_size: Self::SIZE, brace: brace.into(), root_force, recovery, knockdown_speed }
    }
}

impl Default for RagdollMuscles {
    fn default() -> Self {
        Muscles::default().into()
    }
}

/// Sets the target pose of a ragdoll's muscles, for the end of the coming step. Call this on every
/// frame of an animation. The velocities and scale in `pose` are ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_animate(
    set: Option<&mut RagdollSet>,
    body: RagdollId,
    pose: *const RagdollSeed,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    // SAFETY: `pose` is null or a def.
    guard(error, || unsafe {
        with_seed(set, body, (pose, "pose"), ragdoll_core::RagdollSet::animate)
    })
}

/// Fades some parts to `tone` over `fade` seconds. `part_mask` has a bit for each part, as
/// `ragdoll_rig_get_branch` gives, and `UINT64_MAX` is all of them. Seeding makes every part limp.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_set_tone(
    set: Option<&mut RagdollSet>,
    body: RagdollId,
    part_mask: u64,
    tone: *const RagdollTone,
    fade: f32,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        // SAFETY: `tone` is null or a def.
        let def = unsafe { check::def(tone, "tone") }?;
        let mut tone = Tone::of(def.strength);
        tone.animated = def.animated;
        tone.max_torque = if def.max_torque < 0.0 { None } else { Some(def.max_torque) };
        Ok(given(set, "set")?.ragdolls.set_tone(
            body.into(),
            Parts::from_bits(part_mask),
            tone,
            fade,
        )?)
    })
}

/// Reads a part's current tone, which may be partway through a fade.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_get_tone(
    set: Option<&RagdollSet>,
    body: RagdollId,
    part: u32,
    tone: *mut RagdollTone,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        let value = given(set, "set")?.ragdolls.tone(body.into(), part as usize)?.into();
        // SAFETY: `tone` is null or a def.
        unsafe { check::fill(tone, "tone", value) }
    })
}

/// Changes a ragdoll's muscle settings. Seeding does not reset them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_set_muscles(
    set: Option<&mut RagdollSet>,
    body: RagdollId,
    muscles: *const RagdollMuscles,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        // SAFETY: `muscles` is null or a def.
        let def = unsafe { check::def(muscles, "muscles") }?;
        let mut muscles = Muscles::default();
        (muscles.brace, muscles.root_force) = (def.brace.into(), def.root_force);
        (muscles.recovery, muscles.knockdown_speed) = (def.recovery, def.knockdown_speed);
        Ok(given(set, "set")?.ragdolls.set_muscles(body.into(), &muscles)?)
    })
}

/// Reads a ragdoll's muscle settings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_get_muscles(
    set: Option<&RagdollSet>,
    body: RagdollId,
    muscles: *mut RagdollMuscles,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        let value = given(set, "set")?.ragdolls.muscles(body.into())?.into();
        // SAFETY: `muscles` is null or a def.
        unsafe { check::fill(muscles, "muscles", value) }
    })
}
