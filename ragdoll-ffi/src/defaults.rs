//! The structs that lead with `struct_size`, and their defaults.
//!
//! Each function is written out, since cbindgen does not see through macros.

use crate::allocator::RagdollAllocator;
use crate::animation::RagdollGetUp;
use crate::balance::{RagdollFooting, RagdollReactions};
use crate::body::RagdollOptions;
use crate::check::{Def, guard, write_def};
use crate::desc::{
    RagdollDescInfo, dangle::RagdollDangle, fit::RagdollFit, joint::RagdollJoint, part::RagdollPart,
};
use crate::events::{RagdollEvent, RagdollPush, RagdollStats};
use crate::flat::body::RagdollFlatSeed;
use crate::game::RagdollViewer;
use crate::grips::RagdollGrip;
use crate::host::RagdollHost;
use crate::mass::RagdollMass;
use crate::muscles::{RagdollMuscles, RagdollTone};
use crate::query::{RagdollLying, RagdollPartHit};
use crate::scenery::{RagdollCast, RagdollHit, RagdollMotion};
use crate::seed::RagdollSeed;
use crate::set::RagdollSettings;
use crate::status::{RagdollError, RagdollStatus};
use crate::surface::RagdollSurface;
use crate::water::RagdollWater;
use std::mem::{MaybeUninit, offset_of};

/// Implements `Def`. A def that holds pointers is listed with its first pointer field.
macro_rules! defs {
    ($($def:ty $(: $pointer:ident)?),+) => {$(
        const _: () = assert!(offset_of!($def, struct_size) == 0);
        // SAFETY: the struct is `repr(C)`, leads with its size, and holds only numbers and nullable
        // pointers.
        unsafe impl Def for $def {
            $(const FIRST_POINTER: usize = offset_of!($def, $pointer);)?
        }
    )+};
}
defs!(RagdollDangle, RagdollDescInfo, RagdollFit: bones, RagdollSeed: bones);
defs!(RagdollCast, RagdollFlatSeed: poses, RagdollGetUp, RagdollHost: user);
defs!(RagdollJoint: name, RagdollMotion);
defs!(RagdollEvent, RagdollLying, RagdollPart: name, RagdollPartHit, RagdollPush);
defs!(RagdollStats, RagdollViewer, RagdollOptions, RagdollSettings);
defs!(RagdollAllocator: user, RagdollHit, RagdollMass, RagdollSurface);
defs!(RagdollFooting, RagdollGrip, RagdollMuscles, RagdollReactions, RagdollTone, RagdollWater);

unsafe fn init<T: Def>(
    def: *mut T,
    size: usize,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    // SAFETY: `def` has room for `size` bytes.
    guard(error, || unsafe { write_def(def, size, "def", T::default()) })
}

/// `ragdoll_default_cast()` for languages that cannot use this header. `size` is `sizeof *def`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_init_cast(
    def: *mut RagdollCast,
    size: usize,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    // SAFETY: `def` has room for `size` bytes.
    unsafe { init(def, size, error) }
}

/// `ragdoll_default_dangle()` for languages that cannot use this header. `size` is `sizeof *def`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_init_dangle(
    def: *mut RagdollDangle,
    size: usize,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    // SAFETY: `def` has room for `size` bytes.
    unsafe { init(def, size, error) }
}

/// `ragdoll_default_desc_info()` for languages that cannot use this header. `size` is
/// `sizeof *def`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_init_desc_info(
    def: *mut RagdollDescInfo,
    size: usize,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    // SAFETY: `def` has room for `size` bytes.
    unsafe { init(def, size, error) }
}

/// `ragdoll_default_fit()` for languages that cannot use this header. `size` is `sizeof *def`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_init_fit(
    def: *mut RagdollFit,
    size: usize,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    // SAFETY: `def` has room for `size` bytes.
    unsafe { init(def, size, error) }
}

/// `ragdoll_default_hit()` for languages that cannot use this header. `size` is `sizeof *def`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_init_hit(
    def: *mut RagdollHit,
    size: usize,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    // SAFETY: `def` has room for `size` bytes.
    unsafe { init(def, size, error) }
}

/// `ragdoll_default_joint()` for languages that cannot use this header. `size` is `sizeof *def`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_init_joint(
    def: *mut RagdollJoint,
    size: usize,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    // SAFETY: `def` has room for `size` bytes.
    unsafe { init(def, size, error) }
}

/// `ragdoll_default_options()` for languages that cannot use this header. `size` is `sizeof *def`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_init_options(
    def: *mut RagdollOptions,
    size: usize,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    // SAFETY: `def` has room for `size` bytes.
    unsafe { init(def, size, error) }
}

/// `ragdoll_default_part()` for languages that cannot use this header. `size` is `sizeof *def`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_init_part(
    def: *mut RagdollPart,
    size: usize,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    // SAFETY: `def` has room for `size` bytes.
    unsafe { init(def, size, error) }
}

/// `ragdoll_default_seed()` for languages that cannot use this header. `size` is `sizeof *def`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_init_seed(
    def: *mut RagdollSeed,
    size: usize,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    // SAFETY: `def` has room for `size` bytes.
    unsafe { init(def, size, error) }
}

/// `ragdoll_default_settings()` for languages that cannot use this header. `size` is `sizeof *def`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_init_settings(
    def: *mut RagdollSettings,
    size: usize,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    // SAFETY: `def` has room for `size` bytes.
    unsafe { init(def, size, error) }
}

/// `ragdoll_default_surface()` for languages that cannot use this header. `size` is `sizeof *def`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_init_surface(
    def: *mut RagdollSurface,
    size: usize,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    // SAFETY: `def` has room for `size` bytes.
    unsafe { init(def, size, error) }
}

/// `ragdoll_default_host()` for languages that cannot use this header. `size` is `sizeof *def`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_init_host(
    def: *mut RagdollHost,
    size: usize,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    // SAFETY: `def` has room for `size` bytes.
    unsafe { init(def, size, error) }
}

/// `ragdoll_default_motion()` for languages that cannot use this header. `size` is `sizeof *def`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_init_motion(
    def: *mut RagdollMotion,
    size: usize,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    // SAFETY: `def` has room for `size` bytes.
    unsafe { init(def, size, error) }
}

/// `ragdoll_default_lying()` for languages that cannot use this header. `size` is `sizeof *def`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_init_lying(
    def: *mut RagdollLying,
    size: usize,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    // SAFETY: `def` has room for `size` bytes.
    unsafe { init(def, size, error) }
}

/// `ragdoll_default_part_hit()` for languages that cannot use this header. `size` is `sizeof *def`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_init_part_hit(
    def: *mut RagdollPartHit,
    size: usize,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    // SAFETY: `def` has room for `size` bytes.
    unsafe { init(def, size, error) }
}

/// `ragdoll_default_event()` for languages that cannot use this header. `size` is `sizeof *def`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_init_event(
    def: *mut RagdollEvent,
    size: usize,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    // SAFETY: `def` has room for `size` bytes.
    unsafe { init(def, size, error) }
}

/// `ragdoll_default_push()` for languages that cannot use this header. `size` is `sizeof *def`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_init_push(
    def: *mut RagdollPush,
    size: usize,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    // SAFETY: `def` has room for `size` bytes.
    unsafe { init(def, size, error) }
}

/// `ragdoll_default_stats()` for languages that cannot use this header. `size` is `sizeof *def`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_init_stats(
    def: *mut RagdollStats,
    size: usize,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    // SAFETY: `def` has room for `size` bytes.
    unsafe { init(def, size, error) }
}

/// `ragdoll_default_viewer()` for languages that cannot use this header. `size` is `sizeof *def`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_init_viewer(
    def: *mut RagdollViewer,
    size: usize,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    // SAFETY: `def` has room for `size` bytes.
    unsafe { init(def, size, error) }
}

/// `ragdoll_default_flat_seed()` for languages that cannot use this header. `size` is
/// `sizeof *def`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_init_flat_seed(
    def: *mut RagdollFlatSeed,
    size: usize,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    // SAFETY: `def` has room for `size` bytes.
    unsafe { init(def, size, error) }
}

/// `ragdoll_default_get_up()` for languages that cannot use this header. `size` is `sizeof *def`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_init_get_up(
    def: *mut RagdollGetUp,
    size: usize,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    // SAFETY: `def` has room for `size` bytes.
    unsafe { init(def, size, error) }
}

/// `ragdoll_default_grip()` for languages that cannot use this header. `size` is `sizeof *def`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_init_grip(
    def: *mut RagdollGrip,
    size: usize,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    // SAFETY: `def` has room for `size` bytes.
    unsafe { init(def, size, error) }
}

/// `ragdoll_default_muscles()` for languages that cannot use this header. `size` is `sizeof *def`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_init_muscles(
    def: *mut RagdollMuscles,
    size: usize,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    // SAFETY: `def` has room for `size` bytes.
    unsafe { init(def, size, error) }
}

/// `ragdoll_default_reactions()` for languages that cannot use this header. `size` is
/// `sizeof *def`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_init_reactions(
    def: *mut RagdollReactions,
    size: usize,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    // SAFETY: `def` has room for `size` bytes.
    unsafe { init(def, size, error) }
}

/// `ragdoll_default_footing()` for languages that cannot use this header. `size` is `sizeof *def`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_init_footing(
    def: *mut RagdollFooting,
    size: usize,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    // SAFETY: `def` has room for `size` bytes.
    unsafe { init(def, size, error) }
}

/// `ragdoll_default_tone()` for languages that cannot use this header. `size` is `sizeof *def`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_init_tone(
    def: *mut RagdollTone,
    size: usize,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    // SAFETY: `def` has room for `size` bytes.
    unsafe { init(def, size, error) }
}

/// `ragdoll_default_water()` for languages that cannot use this header. `size` is `sizeof *def`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_init_water(
    def: *mut RagdollWater,
    size: usize,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    // SAFETY: `def` has room for `size` bytes.
    unsafe { init(def, size, error) }
}

/// `ragdoll_default_allocator()` for languages that cannot use this header. `size` is
/// `sizeof *def`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_init_allocator(
    def: *mut RagdollAllocator,
    size: usize,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    // SAFETY: `def` has room for `size` bytes.
    unsafe { init(def, size, error) }
}

/// `ragdoll_default_mass()` for languages that cannot use this header. `size` is `sizeof *def`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_init_mass(
    def: *mut RagdollMass,
    size: usize,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    // SAFETY: `def` has room for `size` bytes.
    unsafe { init(def, size, error) }
}
