//! A ragdoll as editable data.

pub mod dangle;
pub mod fit;
pub mod joint;
pub mod part;
pub mod skeleton;
pub mod text;

use crate::check::{self, Def, answer, given, guard};
use crate::space::RagdollSpace;
use crate::status::{Failure, RagdollError, RagdollStatus, Result};
use crate::values::{Flag, RagdollTransform};
use ragdoll_core::{BodyKind, RagdollDesc as Data};
use std::collections::BTreeMap;
use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::sync::{Mutex, PoisonError};

/// Parts, and the joints that connect them into one tree. A desc's values are validated together,
/// by `ragdoll_rig_create`. Strings read from a desc are valid until it is destroyed.
pub struct RagdollDesc {
    pub(crate) data: Data,
    /// Zero-terminated copies of every string that has been lent to C.
    lent: Mutex<BTreeMap<String, String>>,
}

impl RagdollDesc {
    pub(crate) fn boxed(data: Data) -> Box<Self> {
        Box::new(Self { data, lent: Mutex::default() })
    }

    fn lend(&self, text: &str) -> *const c_char {
        let mut lent = self.lent.lock().unwrap_or_else(PoisonError::into_inner);
        lent.entry(text.into()).or_insert_with(|| format!("{text}\0")).as_ptr().cast()
    }
}

/// Looks up a name, which must be null or text.
unsafe fn find(
    desc: Option<&RagdollDesc>,
    name: *const c_char,
    thing: &str,
    search: fn(&Data, &str) -> Option<usize>,
) -> Result<u32> {
    // SAFETY: the contract is the same.
    let name = unsafe { check::text(name, "name") }?;
    let index = search(&given(desc, "desc")?.data, name).map(|index| index as u32);
    index.ok_or_else(|| Failure::invalid(format!("the desc has no {thing} named `{name}`")))
}

/// Adds to a list that holds `limit` things at most, and returns the new index.
fn push<T>(list: &mut Vec<T>, item: T, limit: usize, things: &str) -> Result<u32> {
    check::require!(
        list.len() < limit,
        RAGDOLL_ERROR_TOO_LARGE,
        "the desc already has the most {things} allowed, {limit}"
    );
    list.push(item);
    Ok(list.len() as u32 - 1)
}

/// What a desc was fitted as: one of `RAGDOLL_BODY_...`.
pub type RagdollBodyKind = u32;

/// The desc was not fitted to a skeleton. In a `RagdollFit`, any kind is accepted.
pub const RAGDOLL_BODY_NONE: RagdollBodyKind = 0;
/// Two arms, two legs and a head.
pub const RAGDOLL_BODY_HUMANOID: RagdollBodyKind = 1;
/// Four legs under a level trunk, and a head.
pub const RAGDOLL_BODY_QUADRUPED: RagdollBodyKind = 2;
/// Any other tree of bones.
pub const RAGDOLL_BODY_CREATURE: RagdollBodyKind = 3;

/// In the order of the constants.
const KINDS: [Option<BodyKind>; 4] =
    [None, Some(BodyKind::Humanoid), Some(BodyKind::Quadruped), Some(BodyKind::Creature)];

/// A summary of a desc.
#[repr(C)]
#[derive(Default)]
pub struct RagdollDescInfo {
    /// Set by `ragdoll_default_desc_info()`.
    pub struct_size: u32,
    /// The number of parts.
    pub part_count: u32,
    /// The number of joints.
    pub joint_count: u32,
    /// The number of bones; zero without a skeleton.
    pub bone_count: u32,
    /// The number of bones that the fit recognised.
    pub role_count: u32,
    /// The number of things that the fit had to guess or repair.
    pub warning_count: u32,
    /// The kind of body that the desc was fitted as.
    pub kind: RagdollBodyKind,
    /// The total mass of the parts, in kilograms.
    pub mass: f32,
    /// Friction coefficient.
    pub friction: f32,
    /// The fraction of the closing speed that a bounce gives back.
    pub restitution: f32,
    /// Takes the skeleton's own space to model space, in metres.
    pub placement: RagdollTransform,
    /// The convention in which the desc's ragdolls are seeded and read.
    pub space: RagdollSpace,
    /// Whether the parts can collide with each other.
    pub self_collision: Flag,
    /// Whether the figure is held in the world's plane Z = 0.
    pub flat: Flag,
    /// Padding; never read.
    pub reserved: [u8; 6],
    /// The number of dangles in the skeleton.
    pub dangle_count: u32,
}

/// Makes a desc with no parts, to be written by hand.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_desc_create(
    desc: Option<&mut MaybeUninit<Box<RagdollDesc>>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(desc, "desc", error, || Ok(RagdollDesc::boxed(Data::default())))
}

/// Makes the built-in 70 kg humanoid, which has no skeleton. Its 11 parts are `pelvis`, `torso`,
/// `head`, then `upper_arm`, `forearm`, `thigh` and `calf` with `_l`, then the same with `_r`.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_desc_create_humanoid(
    desc: Option<&mut MaybeUninit<Box<RagdollDesc>>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(desc, "desc", error, || Ok(RagdollDesc::boxed(Data::humanoid())))
}

/// Makes the built-in 500 kg quadruped, which has no skeleton. Its 13 parts are `pelvis`, `chest`,
/// `neck`, `head`, then `upper_leg` and `lower_leg` with `_fl`, `_fr`, `_bl` and `_br`, then
/// `tail`.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_desc_create_quadruped(
    desc: Option<&mut MaybeUninit<Box<RagdollDesc>>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(desc, "desc", error, || Ok(RagdollDesc::boxed(Data::quadruped())))
}

/// Makes a copy of another desc.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_desc_create_copy(
    original: Option<&RagdollDesc>,
    desc: Option<&mut MaybeUninit<Box<RagdollDesc>>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(desc, "desc", error, || {
        Ok(RagdollDesc::boxed(given(original, "original")?.data.clone()))
    })
}

/// Frees a desc. Rigs made from it keep working.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_desc_destroy(desc: Option<Box<RagdollDesc>>) {
    drop(desc);
}

/// Reads a desc's counts and totals.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_desc_get_info(
    desc: Option<&RagdollDesc>,
    info: *mut RagdollDescInfo,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        let data = &given(desc, "desc")?.data;
        let mut value = RagdollDescInfo {
            struct_size: RagdollDescInfo::SIZE,
            part_count: data.parts.len() as u32,
            joint_count: data.joints.len() as u32,
            mass: data.mass(),
            friction: data.friction,
            restitution: data.restitution,
            self_collision: data.self_collision.into(),
            flat: data.flat.into(),
            ..RagdollDescInfo::default()
        };
        if let Some(fitted) = &data.skeleton {
            value.bone_count = fitted.skeleton.bones.len() as u32;
            value.dangle_count = fitted.dangles.len() as u32;
            value.role_count = fitted.roles.len() as u32;
            value.warning_count = fitted.warnings.len() as u32;
            value.placement = fitted.placement.into();
            value.space = fitted.space.into();
            let kind = KINDS.iter().position(|&kind| kind == fitted.kind);
            value.kind = kind.ok_or_else(|| check::not_in_c(fitted.kind))? as u32;
        }
        // SAFETY: `info` is null or a def.
        unsafe { check::fill(info, "info", value) }
    })
}

/// Estimates a figure's `mass` from its size, in kilograms. A fitted humanoid gets the mass of a
/// person of its height, and any other figure that of its volume of flesh.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_desc_get_mass_for_size(
    desc: Option<&RagdollDesc>,
    mass: Option<&mut MaybeUninit<f32>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(mass, "mass", error, || Ok(given(desc, "desc")?.data.mass_for_size()))
}

/// Scales every part's mass so that they total `mass`, in kilograms.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_desc_set_mass(
    desc: Option<&mut RagdollDesc>,
    mass: f32,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || Ok(given(desc, "desc")?.data.set_mass(mass)?))
}

/// Sets the figure's friction coefficient, and its restitution, 0 to 1. A contact uses the
/// geometric mean of the figure's and the scenery's friction, and the larger restitution.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_desc_set_material(
    desc: Option<&mut RagdollDesc>,
    friction: f32,
    restitution: f32,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        let data = &mut given(desc, "desc")?.data;
        (data.friction, data.restitution) = (friction, restitution);
        Ok(())
    })
}

/// Multiplies every length by `factor`, about the model's origin. Masses are unchanged.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_desc_scale(
    desc: Option<&mut RagdollDesc>,
    factor: f32,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || Ok(given(desc, "desc")?.data.scale(factor)?))
}

/// Sets whether a figure's parts can collide with each other. False overrides a ragdoll's options.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_desc_set_self_collision(
    desc: Option<&mut RagdollDesc>,
    self_collision: Flag,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        given(desc, "desc")?.data.self_collision = self_collision.into();
        Ok(())
    })
}

/// Sets whether a figure is held in the world's plane Z = 0. Every joint must then be a hinge, and
/// every part's X axis must lie along Z.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_desc_set_flat(
    desc: Option<&mut RagdollDesc>,
    flat: Flag,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        given(desc, "desc")?.data.flat = flat.into();
        Ok(())
    })
}
