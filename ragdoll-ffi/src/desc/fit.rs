//! Fitting a desc to a character, and what the fit found.

use super::skeleton::{self, RagdollBone, present};
use super::{KINDS, RAGDOLL_BODY_NONE, RagdollBodyKind, RagdollDesc, find};
use crate::check::{self, Def, answer, given};
use crate::space::{self, RagdollSpace};
use crate::status::{RagdollError, RagdollStatus, Result};
use crate::values::{RagdollVec3, mirror};
use ragdoll_core::limits::{MAX_BONES, MAX_SKIN_VERTICES};
use ragdoll_core::{Fit, SkinVertex};
use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::ptr;

/// One vertex of a character's mesh.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct RagdollSkinVertex {
    /// The position in the skeleton's rest pose, in the skeleton's space and units.
    pub position: RagdollVec3,
    /// Indices into the bones. An index whose weight is zero is ignored.
    pub bones: [u32; 4],
    /// The skin weight of each of `bones`. The weights need not sum to 1.
    pub weights: [f32; 4],
}
mirror!(RagdollSkinVertex, SkinVertex, position, bones, weights);

/// A character to make a desc for. It may stand along any axis and face any way.
#[repr(C)]
pub struct RagdollFit {
    /// Set by `ragdoll_default_fit()`.
    pub struct_size: u32,
    /// The character's skeleton. Poses are given and read in this order.
    pub bones: *const RagdollBone,
    /// How many `bones` there are.
    pub bone_count: usize,
    /// Vertices to fit the shapes to, or NULL to size the shapes from the skeleton's proportions.
    pub skin: *const RagdollSkinVertex,
    /// How many vertices `skin` has.
    pub skin_count: usize,
    /// The total mass in kilograms, or zero for the default for the kind of body.
    pub mass: f32,
    /// The world's units per skeleton unit; 1 by default. It is 0.01 for a skeleton in centimetres
    /// and a world in metres. Poses are still given in the skeleton's units.
    pub scale: f32,
    /// The convention of `bones` and `skin`, or NULL for the library's. The rig's ragdolls are
    /// seeded and read in this convention.
    pub space: *const RagdollSpace,
    /// Roles to override, or NULL. Other roles are still detected.
    pub bone_map: *const RagdollBoneMapEntry,
    /// How many entries `bone_map` has.
    pub bone_map_count: usize,
    /// The kind of body to require. With `RAGDOLL_BODY_NONE`, the default, the kind is detected.
    pub kind: RagdollBodyKind,
    /// Vertices of worn or held items that are separate meshes, or NULL. Each vertex is weighted to
    /// the bone that its item is attached to.
    pub accessories: *const RagdollSkinVertex,
    /// How many vertices `accessories` has.
    pub accessory_count: usize,
    /// The names of bones that get no dangle, and whose descendants get none; or NULL.
    pub left_alone: *const *const c_char,
    /// How many names `left_alone` has.
    pub left_alone_count: usize,
}

impl Default for RagdollFit {
    fn default() -> Self {
        let (bones, skin) = (ptr::null(), ptr::null());
        Self {
            struct_size: Self::SIZE,
            bones,
            bone_count: 0,
            skin,
            skin_count: 0,
            mass: 0.0,
            scale: 1.0,
            space: ptr::null(),
            bone_map: ptr::null(),
            bone_map_count: 0,
            kind: RAGDOLL_BODY_NONE,
            accessories: ptr::null(),
            accessory_count: 0,
            left_alone: ptr::null(),
            left_alone_count: 0,
        }
    }
}

/// A bone, and its anatomical role.
#[repr(C)]
pub struct RagdollRole {
    /// The role, such as `head` or `forearm_l`.
    pub name: *const c_char,
    /// Index into the bones.
    pub bone: u32,
}

/// Assigns a role to a bone, overriding detection.
#[repr(C)]
pub struct RagdollBoneMapEntry {
    /// The role, such as `forearm_l`.
    pub role: *const c_char,
    /// The bone's name, or `#N` for the bone with index N.
    pub bone: *const c_char,
}

/// `fit` must be null or a def whose arrays are as long as it says.
unsafe fn fitted(fit: *const RagdollFit) -> Result<Box<RagdollDesc>> {
    // SAFETY: the contract is the same.
    let (skeleton, skin, entries, space, def) = unsafe {
        let def = check::def(fit, "fit")?;
        let skin = check::array(def.skin, def.skin_count, MAX_SKIN_VERTICES, "skin")?;
        let entries = check::array(def.bone_map, def.bone_map_count, MAX_BONES, "bone_map")?;
        let space = space::read(check::optional(def.space, "space")?)?;
        (skeleton::read(def.bones, def.bone_count)?, skin, entries, space, def)
    };
    let mut bone_map = vec![];
    for (index, entry) in entries.iter().enumerate() {
        // SAFETY: an entry's fields are null or text.
        let text =
            |text, field| unsafe { check::text(text, &format!("bone_map[{index}].{field}")) };
        bone_map.push((text(entry.role, "role")?, text(entry.bone, "bone")?));
    }
    // SAFETY: the contract is the same, and each name is null or text.
    let (accessories, left_alone) = unsafe {
        let names = check::array(def.left_alone, def.left_alone_count, MAX_BONES, "left_alone")?
            .iter()
            .enumerate();
        let names = names.map(|(index, &name)| check::text(name, &format!("left_alone[{index}]")));
        (
            check::array(def.accessories, def.accessory_count, MAX_SKIN_VERTICES, "accessories")?,
            names.collect::<Result<Vec<_>>>()?,
        )
    };
    let [skin, accessories]: [Vec<SkinVertex>; 2] =
        [skin, accessories].map(|all| all.iter().map(|&vertex| vertex.into()).collect());
    let fit = Fit::new(&skeleton).with_skin(&skin).with_scale(def.scale).with_bone_map(&bone_map);
    let fit = fit.with_accessories(&accessories).leaving_alone(&left_alone);
    let fit = if def.mass == 0.0 { fit } else { fit.with_mass(def.mass) };
    let kind = KINDS
        .get(def.kind as usize)
        .ok_or_else(|| check::unknown(def.kind, "kind", "RAGDOLL_BODY"))?;
    let fit = kind.map_or(fit, |kind| fit.with_kind(kind));
    Ok(RagdollDesc::boxed(fit.with_space(space.unwrap_or_default()).desc()?))
}

/// Detects a skeleton's kind of body, and fits a desc to it. A skeleton that is neither a humanoid
/// nor a quadruped is a creature. If `fit` requires a kind, an error names the roles that no bone
/// fits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_desc_create_fitted(
    fit: *const RagdollFit,
    desc: Option<&mut MaybeUninit<Box<RagdollDesc>>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    // SAFETY: `fit` is null or a def, and its arrays are as long as it says.
    answer(desc, "desc", error, || unsafe { fitted(fit) })
}

/// Reads one of the bones that the fit recognised.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_desc_get_role(
    desc: Option<&RagdollDesc>,
    index: u32,
    role: Option<&mut MaybeUninit<RagdollRole>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(role, "role", error, || {
        let desc = given(desc, "desc")?;
        let roles = &present(desc.data.skeleton.as_ref())?.roles;
        let role = &roles[check::index(index, roles.len(), "roles")?];
        Ok(RagdollRole { name: desc.lend(&role.name), bone: role.bone as u32 })
    })
}

/// The index of the bone that has the role with this name. It is an error if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_desc_find_role(
    desc: Option<&RagdollDesc>,
    name: *const c_char,
    bone: Option<&mut MaybeUninit<u32>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    // SAFETY: `name` is null or text.
    answer(bone, "bone", error, || unsafe {
        find(desc, name, "role", |data, name| data.skeleton.as_ref()?.role(name))
    })
}

/// Reads one of the things that the fit had to guess or repair, as a sentence for the user.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_desc_get_warning(
    desc: Option<&RagdollDesc>,
    index: u32,
    warning: Option<&mut MaybeUninit<*const c_char>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(warning, "warning", error, || {
        let desc = given(desc, "desc")?;
        let warnings = &present(desc.data.skeleton.as_ref())?.warnings;
        Ok(desc.lend(&warnings[check::index(index, warnings.len(), "warnings")?]))
    })
}
