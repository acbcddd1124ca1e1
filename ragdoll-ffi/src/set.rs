//! Sets of ragdolls, and their clock.

use crate::check::{self, Def, answer, given, guard};
use crate::poses;
use crate::scenery::RagdollScenery;
use crate::space::{self, RagdollSpace};
use crate::status::{RagdollError, RagdollStatus, Result};
use crate::values::{Flag, RagdollVec3};
use glam::Mat4;
use ragdoll_core::{Settings, Simd, Transform};
use std::mem::MaybeUninit;
use std::sync::{Mutex, PoisonError};

/// Ragdolls that are stepped together.
pub struct RagdollSet {
    pub(crate) ragdolls: ragdoll_core::RagdollSet,
    /// Scratch for two poses of the largest skeleton so far, in Rust's layout, so that seeding
    /// allocates nothing.
    pub(crate) poses: Mutex<Vec<Transform>>,
    /// Scratch for reading a skeleton that is too large for the stack.
    pub(crate) matrices: Mutex<Vec<Mat4>>,
    /// Scratch for saving, which is then copied to the caller's buffer.
    pub(crate) saved: Mutex<Vec<u8>>,
}

impl RagdollSet {
    fn boxed(ragdolls: ragdoll_core::RagdollSet) -> Box<Self> {
        let (poses, matrices, saved) = Default::default();
        Box::new(Self { ragdolls, poses, matrices, saved })
    }

    /// Makes room for a skeleton of this many bones.
    pub(crate) fn reserve_bones(&mut self, count: usize) {
        poses::grown(self.poses.get_mut().unwrap_or_else(PoisonError::into_inner), 2 * count);
        let matrices = self.matrices.get_mut().unwrap_or_else(PoisonError::into_inner);
        matrices.resize(matrices.len().max(count), Mat4::ZERO);
    }
}

/// An instruction set for the solver: one of `RAGDOLL_SIMD_...`. All give bit-identical results.
pub type RagdollSimd = u32;

/// The widest that this processor has.
pub const RAGDOLL_SIMD_AUTO: RagdollSimd = 0;
/// One figure at a time, on any processor.
pub const RAGDOLL_SIMD_SCALAR: RagdollSimd = 1;
/// Four lanes, on x86.
pub const RAGDOLL_SIMD_SSE2: RagdollSimd = 2;
/// Eight lanes, on x86.
pub const RAGDOLL_SIMD_AVX2: RagdollSimd = 3;
/// Sixteen lanes, on x86 from Ice Lake and Zen 4.
pub const RAGDOLL_SIMD_AVX512: RagdollSimd = 4;
/// Four lanes, on 64-bit Arm.
pub const RAGDOLL_SIMD_NEON: RagdollSimd = 5;
/// Four lanes, on WebAssembly built with `simd128`.
pub const RAGDOLL_SIMD_SIMD128: RagdollSimd = 6;

/// In the order of the constants.
const LEVELS: [Simd; 7] =
    [Simd::Auto, Simd::Scalar, Simd::Sse2, Simd::Avx2, Simd::Avx512, Simd::Neon, Simd::Simd128];

fn simd_number(simd: Simd) -> RagdollSimd {
    LEVELS.iter().position(|&level| level == simd).unwrap_or_default() as RagdollSimd
}

/// The settings shared by every ragdoll in a set.
#[repr(C)]
pub struct RagdollSettings {
    /// Set by `ragdoll_default_settings()`.
    pub struct_size: u32,
    /// In m/s^2, at most 1000; (0, -9.81, 0) by default.
    pub gravity: RagdollVec3,
    /// Air drag: the rate at which a ragdoll loses speed, in 1/s, 0 to 100.
    pub drag: f32,
    /// Whether ragdolls at rest are frozen (put to sleep); true by default.
    pub settle: Flag,
    /// The most inner steps that one call takes, 1 to 600; 8 by default. Any further time is
    /// skipped, and ragdolls keep their place on the objects that carry them.
    pub max_steps: u32,
    /// `RAGDOLL_SIMD_AUTO` by default.
    pub simd: RagdollSimd,
    /// The most ragdolls that are solved; the rest are put in a lying pose. `RAGDOLL_NONE`, the
    /// default, is no cap.
    pub max_active: u32,
    /// The capacity for one step's events, and likewise for its pushes; 1024 by default.
    pub max_events: u32,
    /// The lowest closing speed that gives an impact event, in m/s; 1.5 by default.
    pub impact_speed: f32,
    /// A ragdoll ends if it is farther than this from its follow target, in metres; 10 by default.
    pub follow_limit: f32,
    /// Whether the server's ragdolls are authoritative; true by default. If false they are
    /// cosmetic: a server writes no updates, and a client simulates its replicas onward from their
    /// drawn poses.
    pub server_side: Flag,
    /// The most jobs that `ragdoll_step_on` runs at once, 1 to 64; 1 by default.
    pub threads: u32,
    /// Beyond this distance from every viewer, in metres, a ragdoll has at most medium quality, and
    /// beyond twice the distance, low. Infinite by default.
    pub quality_distance: f32,
}

impl From<&Settings> for RagdollSettings {
    fn from(settings: &Settings) -> Self {
        Self {
            struct_size: Self::SIZE,
            gravity: settings.gravity.into(),
            drag: settings.drag,
            settle: settings.settle.into(),
            max_steps: settings.max_steps,
            simd: simd_number(settings.simd),
            max_active: settings.max_active,
            max_events: settings.max_events,
            impact_speed: settings.impact_speed,
            follow_limit: settings.follow_limit,
            server_side: settings.server_side.into(),
            threads: settings.threads,
            quality_distance: settings.quality_distance,
        }
    }
}

impl Default for RagdollSettings {
    fn default() -> Self {
        (&Settings::default()).into()
    }
}

impl RagdollSettings {
    fn convert(self) -> Result<Settings> {
        let simd = LEVELS.get(self.simd as usize);
        let mut settings = Settings::default();
        settings.gravity = self.gravity.into();
        settings.drag = self.drag;
        settings.settle = self.settle.into();
        settings.max_steps = self.max_steps;
        settings.simd = *simd.ok_or_else(|| check::unknown(self.simd, "simd", "RAGDOLL_SIMD"))?;
        settings.max_active = self.max_active;
        settings.max_events = self.max_events;
        settings.impact_speed = self.impact_speed;
        settings.follow_limit = self.follow_limit;
        settings.server_side = self.server_side.into();
        settings.threads = self.threads;
        settings.quality_distance = self.quality_distance;
        Ok(settings)
    }
}

/// Makes an empty set. `settings` may be NULL for the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_set_create(
    settings: *const RagdollSettings,
    set: Option<&mut MaybeUninit<Box<RagdollSet>>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(set, "set", error, || {
        // SAFETY: `settings` is null or a def.
        let settings = unsafe { check::optional_def(settings, "settings") }?;
        Ok(RagdollSet::boxed(ragdoll_core::RagdollSet::new(&settings.convert()?)?))
    })
}

/// Makes an empty set whose calls all take and give values in the convention of `space`. It has the
/// default settings, converted to that space; to change them, start from `ragdoll_get_settings`.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_set_create_in_space(
    space: Option<&RagdollSpace>,
    set: Option<&mut MaybeUninit<Box<RagdollSet>>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(set, "set", error, || {
        Ok(RagdollSet::boxed(ragdoll_core::RagdollSet::in_space(
            space::read(space)?.unwrap_or_default(),
        )))
    })
}

/// Reads the convention that a set's calls use.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_get_space(
    set: Option<&RagdollSet>,
    space: Option<&mut MaybeUninit<RagdollSpace>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(space, "space", error, || Ok(given(set, "set")?.ragdolls.space().into()))
}

/// Frees a set and every ragdoll in it.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_set_destroy(set: Option<Box<RagdollSet>>) {
    drop(set);
}

/// Reads a set's settings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_get_settings(
    set: Option<&RagdollSet>,
    settings: *mut RagdollSettings,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        let value = given(set, "set")?.ragdolls.settings().into();
        // SAFETY: `settings` is null or a def.
        unsafe { check::fill(settings, "settings", value) }
    })
}

/// Changes a set's settings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_set_settings(
    set: Option<&mut RagdollSet>,
    settings: *const RagdollSettings,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        // SAFETY: `settings` is null or a def.
        let settings = unsafe { check::def(settings, "settings") }?;
        Ok(given(set, "set")?.ragdolls.set_settings(&settings.convert()?)?)
    })
}

/// The instruction set in use, which is never `RAGDOLL_SIMD_AUTO`.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_get_simd(
    set: Option<&RagdollSet>,
    simd: Option<&mut MaybeUninit<RagdollSimd>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(simd, "simd", error, || Ok(simd_number(given(set, "set")?.ragdolls.simd())))
}

/// Advances every ragdoll by `dt` seconds, which may be any length. Reads then give the pose at the
/// sum of all `dt`. `steps`, which may be NULL, gets the number of inner steps taken.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_step(
    set: Option<&mut RagdollSet>,
    dt: f64,
    scenery: Option<&RagdollScenery>,
    steps: Option<&mut MaybeUninit<u32>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        let ragdolls = &mut given(set, "set")?.ragdolls;
        let taken = given(scenery, "scenery")?.with(|scenery| ragdolls.step(dt, scenery))?;
        check::offer(steps, taken);
        Ok(())
    })
}
