//! A skeleton's dangles.

use super::joint::RagdollAngleRange;
use super::skeleton::present;
use super::{RagdollDesc, push};
use crate::check::{self, Def, given, guard, require};
use crate::status::{RagdollError, RagdollStatus};
use crate::values::{RagdollQuat, RagdollVec3};
use ragdoll_core::limits::{MAX_DANGLE_POINTS, MAX_DANGLES};
use ragdoll_core::{Dangle, DangleKind};
use std::mem::MaybeUninit;

/// How a dangle moves: one of `RAGDOLL_DANGLE_...`.
pub type RagdollDangleKind = u32;

/// A hand, a foot or a paw. It hangs, and its limb's muscles hold it up.
pub const RAGDOLL_DANGLE_EXTREMITY: RagdollDangleKind = 0;
/// Hair, cloth or an ear. It hangs, and also collides with the ragdoll's own parts.
pub const RAGDOLL_DANGLE_HANGING: RagdollDangleKind = 1;
/// A weapon or a hat. It keeps its pose until scenery turns it or pushes it aside, and can be
/// dropped.
pub const RAGDOLL_DANGLE_GEAR: RagdollDangleKind = 2;

/// In the order of the constants.
const KINDS: [DangleKind; 3] = [DangleKind::Extremity, DangleKind::Hanging, DangleKind::Gear];

/// The most points, and the most bones, in one dangle.
pub const RAGDOLL_MAX_DANGLE_POINTS: usize = 48;
const _: () = assert!(RAGDOLL_MAX_DANGLE_POINTS == MAX_DANGLE_POINTS);

/// Bones that swing from a part and yield to scenery, but exert no force on the ragdoll. Every
/// range is 90 degrees each way by default.
#[repr(C)]
pub struct RagdollDangle {
    /// Set by `ragdoll_default_dangle()`.
    pub struct_size: u32,
    /// How the dangle moves.
    pub kind: RagdollDangleKind,
    /// The frame that the ranges are measured in, at rest, in model space.
    pub rotation: RagdollQuat,
    /// The range of swing about the dangle's X axis.
    pub swing_x: RagdollAngleRange,
    /// The range of swing about the dangle's Z axis.
    pub swing_z: RagdollAngleRange,
    /// The range of twist about the dangle's Y axis.
    pub twist: RagdollAngleRange,
    /// The restoring torque per radian, as a multiple of gravity's torque on the dangle when it is
    /// held level.
    pub stiffness: f32,
    /// How many `bones` there are; 1 by default.
    pub bone_count: u32,
    /// The bone that the dangle pivots about, and any others that rotate with it.
    pub bones: [u32; RAGDOLL_MAX_DANGLE_POINTS],
    /// How many `points` there are.
    pub point_count: u32,
    /// The corners of the dangle's outline at rest, in model space, in metres.
    pub points: [RagdollVec3; RAGDOLL_MAX_DANGLE_POINTS],
    /// The bone that moves each of `points`.
    pub point_bones: [u32; RAGDOLL_MAX_DANGLE_POINTS],
}

impl From<&Dangle> for RagdollDangle {
    fn from(dangle: &Dangle) -> Self {
        let point = |place: usize| dangle.points.get(place).copied().unwrap_or_default();
        Self {
            struct_size: Self::SIZE,
            kind: KINDS.iter().position(|&kind| kind == dangle.kind).unwrap_or_default() as u32,
            rotation: dangle.rotation.into(),
            swing_x: dangle.swing_x.into(),
            swing_z: dangle.swing_z.into(),
            twist: dangle.twist.into(),
            stiffness: dangle.stiffness,
            bone_count: dangle.bones.len() as u32,
            bones: std::array::from_fn(|place| {
                dangle.bones.get(place).map_or(0, |&bone| bone as u32)
            }),
            point_count: dangle.points.len() as u32,
            points: std::array::from_fn(|place| point(place).1.into()),
            point_bones: std::array::from_fn(|place| point(place).0 as u32),
        }
    }
}

impl Default for RagdollDangle {
    fn default() -> Self {
        (&Dangle::new(DangleKind::Extremity, 0, [])).into()
    }
}

/// Reads one of the skeleton's dangles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_desc_get_dangle(
    desc: Option<&RagdollDesc>,
    index: u32,
    dangle: *mut RagdollDangle,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        let all = &present(given(desc, "desc")?.data.skeleton.as_ref())?.dangles;
        let own = &all[check::index(index, all.len(), "dangles")?];
        require!(
            own.bones.len().max(own.points.len()) <= MAX_DANGLE_POINTS,
            RAGDOLL_ERROR_TOO_LARGE,
            "dangle {index} has more than {MAX_DANGLE_POINTS} bones or points"
        );
        // SAFETY: `dangle` is null or a def.
        unsafe { check::fill(dangle, "dangle", own.into()) }
    })
}

/// Adds a dangle after the skeleton's others.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_desc_add_dangle(
    desc: Option<&mut RagdollDesc>,
    dangle: *const RagdollDangle,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        // SAFETY: `dangle` is null or a def.
        let def = unsafe { check::def(dangle, "dangle") }?;
        let kind = KINDS
            .get(def.kind as usize)
            .ok_or_else(|| check::unknown(def.kind, "kind", "RAGDOLL_DANGLE"))?;
        for (field, count) in [("bone_count", def.bone_count), ("point_count", def.point_count)] {
            check::require!(
                count as usize <= MAX_DANGLE_POINTS,
                RAGDOLL_ERROR_TOO_LARGE,
                "`{field}` is {count}; the limit is {MAX_DANGLE_POINTS}"
            );
        }
        let mut own = Dangle::new(*kind, 0, []);
        own.bones =
            def.bones[..def.bone_count as usize].iter().map(|&bone| bone as usize).collect();
        let points = def.point_bones.into_iter().zip(def.points).take(def.point_count as usize);
        own.points = points.map(|(bone, point)| (bone as usize, point.into())).collect();
        [own.swing_x, own.swing_z, own.twist] =
            [def.swing_x, def.swing_z, def.twist].map(Into::into);
        (own.rotation, own.stiffness) = (def.rotation.into(), def.stiffness);
        let all = &mut present(given(desc, "desc")?.data.skeleton.as_mut())?.dangles;
        push(all, own, MAX_DANGLES, "dangles").map(drop)
    })
}

/// Removes a dangle, so that its bones keep their seeded pose. Later dangles' indices fall by one.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_desc_remove_dangle(
    desc: Option<&mut RagdollDesc>,
    index: u32,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        let all = &mut present(given(desc, "desc")?.data.skeleton.as_mut())?.dangles;
        all.remove(check::index(index, all.len(), "dangles")?);
        Ok(())
    })
}
