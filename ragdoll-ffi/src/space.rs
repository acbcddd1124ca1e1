//! Hosts whose units, up axis or handedness are not the library's.

use crate::check::{self, answer, given, guard};
use crate::scenery::RagdollScenery;
use crate::status::{RagdollError, RagdollStatus, Result};
use crate::values::{Flag, RagdollDVec3, RagdollQuat, RagdollVec3};
use crate::world::RagdollWorld;
use glam::Mat4;
use ragdoll_core::Space;
use std::mem::MaybeUninit;

/// A host's convention. Unreal is `{{0, 0, 1}, true, 0.01}`, and Unity is `{{0, 1, 0}, true, 1}`.
/// Wherever one is taken, NULL is the library's own: metres, Y up and right-handed.
#[repr(C)]
pub struct RagdollSpace {
    /// One of the host's axes, or its opposite.
    pub up: RagdollVec3,
    /// Whether its axes are left-handed.
    pub left_handed: Flag,
    /// The length of its unit, from 1e-6 to 1e6.
    pub metres_per_unit: f64,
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

fn toward(space: Option<&RagdollSpace>, way: RagdollWay) -> Result<Space> {
    let space = read(space)?.unwrap_or_default();
    match way {
        RAGDOLL_WAY_IN => Ok(space),
        RAGDOLL_WAY_OUT => Ok(space.inverse()),
        other => Err(check::unknown(other, "way", "RAGDOLL_WAY")),
    }
}

/// `matrix` must be null or 16 floats, and `to` null or room for as many.
unsafe fn convert_matrix(
    space: Space,
    convert: fn(&Space, Mat4) -> Mat4,
    matrix: *const f32,
    to: *mut f32,
) -> Result<()> {
    given((!to.is_null()).then_some(()), "converted")?;
    // SAFETY: the contract is the same, and `matrix` is copied before `to` is written.
    unsafe {
        let matrix = Mat4::from_cols_slice(check::array(matrix, 16, 16, "matrix")?);
        check::write_matrices(&[convert(&space, matrix)], to, 1, 0)
    }
}

/// Says that this scenery is built, or its callbacks are asked and answer, in a host's convention.
/// Call it before the first step. `ragdoll_scenery_cast` and its like stay in the library's.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_scenery_set_space(
    scenery: Option<&mut RagdollScenery>,
    space: Option<&RagdollSpace>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        given(scenery, "scenery")?.space = read(space)?;
        Ok(())
    })
}

/// `ragdoll_scenery_set_space` for a world's scenery.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_world_set_space(
    world: Option<&mut RagdollWorld>,
    space: Option<&RagdollSpace>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        given(world, "world")?.0.space = read(space)?;
        Ok(())
    })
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

/// Converts an angular velocity.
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

/// Converts a turn in world space, or the rotation of a piece of scenery.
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

/// Converts the rotation of a character's entity, whose skeleton keeps the host's axes.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_convert_entity_rotation(
    space: Option<&RagdollSpace>,
    way: RagdollWay,
    rotation: RagdollQuat,
    converted: Option<&mut MaybeUninit<RagdollQuat>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(converted, "converted", error, || {
        Ok(toward(space, way)?.entity_rotation(rotation.into()).into())
    })
}

/// Converts a bone's world matrix, of 16 floats. `converted` may be `matrix`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_convert_bone(
    space: Option<&RagdollSpace>,
    way: RagdollWay,
    matrix: *const f32,
    converted: *mut f32,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    // SAFETY: each is null or 16 floats.
    guard(error, || unsafe { convert_matrix(toward(space, way)?, Space::bone, matrix, converted) })
}

/// Converts a part's world matrix, of 16 floats. It gains no scale, and where the handedness differs
/// its X axis is negated, so that it is still a rotation. `converted` may be `matrix`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_convert_part(
    space: Option<&RagdollSpace>,
    way: RagdollWay,
    matrix: *const f32,
    converted: *mut f32,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    // SAFETY: each is null or 16 floats.
    guard(error, || unsafe { convert_matrix(toward(space, way)?, Space::part, matrix, converted) })
}
