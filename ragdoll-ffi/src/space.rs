//! Hosts whose units, up axis or handedness are not the library's.

use crate::check::{self, answer};
use crate::status::{RagdollError, RagdollStatus, Result};
use crate::values::{Flag, RagdollDVec3, RagdollQuat, RagdollVec3};
use ragdoll_core::{Conversion, Space};
use std::mem::MaybeUninit;

/// A host's convention for units and axes. Unreal is `{{0, 0, 1}, true, 0.01}`, and Unity is
/// `{{0, 1, 0}, true, 1}`. A NULL pointer to a space means the library's convention: metres, Y up
/// and right-handed.
#[repr(C)]
pub struct RagdollSpace {
    /// The host's up direction: one of its axes, positive or negative.
    pub up: RagdollVec3,
    /// Whether the host's axes are left-handed.
    pub left_handed: Flag,
    /// The length of the host's unit, in metres, from 1e-6 to 1e6.
    pub metres_per_unit: f64,
}

impl From<Space> for RagdollSpace {
    fn from(space: Space) -> Self {
        let (up, left_handed) = (space.up().into(), space.is_left_handed().into());
        Self { up, left_handed, metres_per_unit: space.metres_per_unit() }
    }
}

impl Default for RagdollSpace {
    fn default() -> Self {
        Space::default().into()
    }
}

/// Which way to convert: one of `RAGDOLL_WAY_...`.
pub type RagdollWay = u32;

/// From the host's convention to the library's.
pub const RAGDOLL_WAY_IN: RagdollWay = 0;
/// From the library's convention to the host's.
pub const RAGDOLL_WAY_OUT: RagdollWay = 1;

pub(crate) fn read(space: Option<&RagdollSpace>) -> Result<Option<Space>> {
    let convert =
        |def: &RagdollSpace| Space::new(def.up.into(), def.left_handed.into(), def.metres_per_unit);
    Ok(space.map(convert).transpose()?)
}

fn toward(space: Option<&RagdollSpace>, way: RagdollWay) -> Result<Conversion> {
    let space = read(space)?.unwrap_or_default();
    match way {
        RAGDOLL_WAY_IN => Ok(space.inward()),
        RAGDOLL_WAY_OUT => Ok(space.outward()),
        other => Err(check::unknown(other, "way", "RAGDOLL_WAY")),
    }
}

/// Converts a length or a speed.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_convert_length(
    space: Option<&RagdollSpace>,
    way: RagdollWay,
    length: f32,
    converted: Option<&mut MaybeUninit<f32>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(converted, "converted", error, || Ok(toward(space, way)?.length(length)))
}

/// Converts a position.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_convert_point(
    space: Option<&RagdollSpace>,
    way: RagdollWay,
    point: RagdollDVec3,
    converted: Option<&mut MaybeUninit<RagdollDVec3>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(converted, "converted", error, || Ok(toward(space, way)?.point(point.into()).into()))
}

/// Converts an offset, a velocity, an acceleration or an impulse.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_convert_vector(
    space: Option<&RagdollSpace>,
    way: RagdollWay,
    vector: RagdollVec3,
    converted: Option<&mut MaybeUninit<RagdollVec3>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(converted, "converted", error, || Ok(toward(space, way)?.vector(vector.into()).into()))
}

/// Converts a direction or a normal, and keeps its length.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_convert_direction(
    space: Option<&RagdollSpace>,
    way: RagdollWay,
    direction: RagdollVec3,
    converted: Option<&mut MaybeUninit<RagdollVec3>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(converted, "converted", error, || {
        Ok(toward(space, way)?.direction(direction.into()).into())
    })
}

/// Converts an angular velocity, which stays in rad/s.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_convert_spin(
    space: Option<&RagdollSpace>,
    way: RagdollWay,
    spin: RagdollVec3,
    converted: Option<&mut MaybeUninit<RagdollVec3>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(converted, "converted", error, || Ok(toward(space, way)?.spin(spin.into()).into()))
}

/// Converts a rotation applied in world space, or the rotation of a piece of scenery.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_convert_rotation(
    space: Option<&RagdollSpace>,
    way: RagdollWay,
    rotation: RagdollQuat,
    converted: Option<&mut MaybeUninit<RagdollQuat>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(converted, "converted", error, || {
        Ok(toward(space, way)?.rotation(rotation.into()).into())
    })
}
