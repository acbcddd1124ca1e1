//! Characters that balance, react and get up.

use crate::check::{self, Def, given, guard};
use crate::handles::RagdollId;
use crate::set::RagdollSet;
use crate::status::{RagdollError, RagdollStatus};
use crate::values::{Flag, RagdollDVec3, RagdollVec3};
use ragdoll_core::{Footing, Reactions, Stance};
use std::mem::MaybeUninit;

/// What a ragdoll does with its own muscles. Each intensity is from 0, which is off, to 1. The
/// default turns every reaction on, as `ragdoll_hit` does.
#[repr(C)]
pub struct RagdollReactions {
    /// Set by `ragdoll_default_reactions()`.
    pub struct_size: u32,
    /// Whether the ragdoll stays on its feet if it can, and braces if it cannot.
    pub balance: Flag,
    /// The intensity with which a hand reaches for the place that was hit.
    pub clutch: f32,
    /// The intensity with which a leg that was hit gives way.
    pub buckle: f32,
    /// The intensity of waving the limbs and turning to face the ground in a high fall.
    pub flail: f32,
    /// The intensity of putting the hands out when stumbling toward a wall.
    pub catch_wall: f32,
    /// The intensity of writhing on the ground, which fades within six seconds; 0.5 by default.
    pub writhe: f32,
    /// The fraction that the ragdoll may use of the helping force, an external force that aids its
    /// balance. At 0 there is no such force.
    pub help: f32,
    /// The time that the ragdoll stays down before it gets up, in seconds; 2 by default. If this is
    /// negative, the ragdoll waits for `ragdoll_rise`.
    pub rise_after: f32,
    /// A random seed that varies the motion. With 0, each ragdoll of a set gets a different seed.
    pub seed: u32,
}

impl From<Reactions> for RagdollReactions {
    fn from(own: Reactions) -> Self {
        let Reactions { clutch, buckle, flail, catch_wall, writhe, help, seed, .. } = own;
        let (balance, rise_after) = (own.balance.into(), own.rise_after.unwrap_or(-1.0));
        Self {
            struct_size: Self::SIZE,
            balance,
            clutch,
            buckle,
            flail,
            catch_wall,
            writhe,
            help,
            rise_after,
            seed,
        }
    }
}

impl From<RagdollReactions> for Reactions {
    fn from(def: RagdollReactions) -> Self {
        let mut own = Self::default();
        (own.balance, own.clutch, own.buckle, own.flail) =
            (def.balance.into(), def.clutch, def.buckle, def.flail);
        (own.catch_wall, own.writhe, own.help, own.seed) =
            (def.catch_wall, def.writhe, def.help, def.seed);
        own.rise_after = if def.rise_after < 0.0 { None } else { Some(def.rise_after) };
        own
    }
}

impl Default for RagdollReactions {
    fn default() -> Self {
        Reactions::ALIVE.into()
    }
}

/// A ragdoll's state of balance: one of `RAGDOLL_STANCE_...`.
pub type RagdollStance = u32;
/// Not trying to stand: the ragdoll has no reactions, or lies where it fell.
pub const RAGDOLL_STANCE_DOWN: RagdollStance = 0;
/// Steady on its feet.
pub const RAGDOLL_STANCE_STANDING: RagdollStance = 1;
/// On its feet, but not yet recovered from a blow or a stumble.
pub const RAGDOLL_STANCE_STAGGERING: RagdollStance = 2;
/// Off balance, and bracing for the fall.
pub const RAGDOLL_STANCE_FALLING: RagdollStance = 3;
/// Getting up.
pub const RAGDOLL_STANCE_RISING: RagdollStance = 4;

/// How a ragdoll is keeping its balance.
#[repr(C)]
pub struct RagdollFooting {
    /// Set by `ragdoll_default_footing()`.
    pub struct_size: u32,
    /// The current state of balance.
    pub stance: RagdollStance,
    /// The footsteps that the ragdoll has taken to catch itself since it was last steady.
    pub steps: u32,
    /// The external force that helped the ragdoll in the last simulation step, in newtons.
    pub help: RagdollVec3,
}

impl From<Footing> for RagdollFooting {
    fn from(Footing { stance, steps, help, .. }: Footing) -> Self {
        let stance = match stance {
            Stance::Standing => RAGDOLL_STANCE_STANDING,
            Stance::Staggering => RAGDOLL_STANCE_STAGGERING,
            Stance::Falling => RAGDOLL_STANCE_FALLING,
            Stance::Rising => RAGDOLL_STANCE_RISING,
            _ => RAGDOLL_STANCE_DOWN,
        };
        Self { struct_size: Self::SIZE, stance, steps, help: help.into() }
    }
}

impl Default for RagdollFooting {
    fn default() -> Self {
        Footing::default().into()
    }
}

/// Strikes a living character, as `ragdoll_apply_impulse` does; `point` may be NULL. The character
/// sways, staggers or falls, depending on the blow, and gets up again. If it has no reactions yet,
/// it is given the default ones.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_hit(
    set: Option<&mut RagdollSet>,
    body: RagdollId,
    part: u32,
    impulse: RagdollVec3,
    point: Option<&RagdollDVec3>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        let (set, point) = (given(set, "set")?, point.map(|&point| point.into()));
        Ok(set.ragdolls.hit(body.into(), part as usize, impulse.into(), point)?)
    })
}

/// Sets a ragdoll's reactions, and wakes it. With NULL `reactions` it goes limp, as it does when it
/// is seeded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_set_reactions(
    set: Option<&mut RagdollSet>,
    body: RagdollId,
    reactions: *const RagdollReactions,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        // SAFETY: `reactions` is a def if it is not null.
        let def = (!reactions.is_null()).then(|| unsafe { check::def(reactions, "reactions") });
        let reactions = def.transpose()?.map(Reactions::from).unwrap_or_default();
        Ok(given(set, "set")?.ragdolls.set_reactions(body.into(), &reactions)?)
    })
}

/// Reads a ragdoll's reactions.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_get_reactions(
    set: Option<&RagdollSet>,
    body: RagdollId,
    reactions: *mut RagdollReactions,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        let value = given(set, "set")?.ragdolls.reactions(body.into())?.into();
        // SAFETY: `reactions` is null or a def.
        unsafe { check::fill(reactions, "reactions", value) }
    })
}

/// Makes a ragdoll get up by itself, unless it is already up, and then keep its balance. It reports
/// `RAGDOLL_EVENT_STOOD`, or `RAGDOLL_EVENT_LOST_BALANCE` if it is knocked down or gives up.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_rise(
    set: Option<&mut RagdollSet>,
    body: RagdollId,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || Ok(given(set, "set")?.ragdolls.rise(body.into())?))
}

/// Reads a ragdoll's state of balance, and the force that helps it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_get_footing(
    set: Option<&RagdollSet>,
    body: RagdollId,
    footing: *mut RagdollFooting,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        let value = given(set, "set")?.ragdolls.footing(body.into())?.into();
        // SAFETY: `footing` is null or a def.
        unsafe { check::fill(footing, "footing", value) }
    })
}
