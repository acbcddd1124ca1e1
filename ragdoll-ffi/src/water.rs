//! Water.

use crate::check::{self, Def, answer, given, guard};
use crate::set::RagdollSet;
use crate::status::{RagdollError, RagdollStatus};
use crate::values::{RagdollBounds, RagdollVec3};
use ragdoll_core::{Water, limits};
use std::mem::MaybeUninit;

/// The most boxes of water in one set.
pub const RAGDOLL_MAX_WATERS: usize = 32;
const _: () = assert!(RAGDOLL_MAX_WATERS == limits::MAX_WATERS);

/// A box of water, whose top is its surface. The default is everywhere under Y = 0.
#[repr(C)]
pub struct RagdollWater {
    /// Set by `ragdoll_default_water()`.
    pub struct_size: u32,
    /// The water's velocity, in m/s.
    pub current: RagdollVec3,
    /// The box, in world space, in metres. Every side but the top may be at infinity.
    pub bounds: RagdollBounds,
    /// Density relative to fresh water, 0 to 100; 1 by default.
    pub density: f32,
    /// Drag, as a multiple of real water's, 0 to 100; 1 by default.
    pub drag: f32,
    /// Your own id for the water, which a splash event reports.
    pub user_id: u64,
}

impl From<Water> for RagdollWater {
    fn from(Water { bounds, current, density, drag, user_id, .. }: Water) -> Self {
        let (bounds, current) = (bounds.into(), current.into());
        Self { struct_size: Self::SIZE, current, bounds, density, drag, user_id }
    }
}

impl Default for RagdollWater {
    fn default() -> Self {
        Water::level(0.0).into()
    }
}

/// Replaces the set's water with up to `RAGDOLL_MAX_WATERS` boxes, and wakes the ragdolls in any
/// box that has changed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_set_water(
    set: Option<&mut RagdollSet>,
    waters: *const RagdollWater,
    count: usize,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        let mut room = [Water::level(0.0); RAGDOLL_MAX_WATERS];
        let convert = |def: RagdollWater| {
            let mut water = Water::new(def.bounds.into());
            (water.current, water.user_id) = (def.current.into(), def.user_id);
            (water.density, water.drag) = (def.density, def.drag);
            water
        };
        // SAFETY: `waters` is null or `count` defs.
        let waters = unsafe { check::def_array(waters, count, "waters", &mut room, convert) }?;
        Ok(given(set, "set")?.ragdolls.set_water(waters)?)
    })
}

/// Writes the set's boxes of water, and gives their `count`. A `capacity` of `RAGDOLL_MAX_WATERS`
/// is always enough. With a NULL array and a `capacity` of zero it only gives the count.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_read_water(
    set: Option<&RagdollSet>,
    waters: *mut RagdollWater,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    // SAFETY: `waters` is null or `capacity` defs.
    answer(count, "count", error, || unsafe {
        check::fill_array(waters, capacity, "waters", given(set, "set")?.ragdolls.water())
    })
}
