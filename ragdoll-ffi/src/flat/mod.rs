//! Figures for 2D games, which are held in the world's plane Z = 0.

pub mod body;
pub mod scenery;

use crate::check::answer;
use crate::status::{RagdollError, RagdollStatus, Result};
use crate::values::{Flag, RagdollDVec2, RagdollDVec3, RagdollVec2, RagdollVec3};
use ragdoll_core::FlatSpace;
use std::mem::MaybeUninit;

/// How a 2D game's pixels map to the world's metres. Angles run from the game's +X toward its +Y. A
/// NULL pointer to a flat space means metres with Y up.
#[repr(C)]
pub struct RagdollFlatSpace {
    /// From 0.001 to a million.
    pub pixels_per_metre: f64,
    /// Whether Y grows down the screen.
    pub y_down: Flag,
}

fn read_space(space: Option<&RagdollFlatSpace>) -> Result<FlatSpace> {
    let space = space.map(|def| FlatSpace::new(def.pixels_per_metre, def.y_down.into()));
    Ok(space.transpose()?.unwrap_or_default())
}

/// Converts a point in pixels to world space, in metres.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_flat_point_to_world(
    space: Option<&RagdollFlatSpace>,
    point: RagdollDVec2,
    converted: Option<&mut MaybeUninit<RagdollDVec3>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(converted, "converted", error, || {
        Ok(read_space(space)?.point_to_world(point.into()).into())
    })
}

/// Converts a point in world space, in metres, to pixels.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_flat_point_from_world(
    space: Option<&RagdollFlatSpace>,
    point: RagdollDVec3,
    converted: Option<&mut MaybeUninit<RagdollDVec2>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(converted, "converted", error, || {
        Ok(read_space(space)?.point_from_world(point.into()).into())
    })
}

/// Converts a velocity, gravity or impulse from pixels to metres.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_flat_vector_to_world(
    space: Option<&RagdollFlatSpace>,
    vector: RagdollVec2,
    converted: Option<&mut MaybeUninit<RagdollVec3>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(converted, "converted", error, || {
        Ok(read_space(space)?.vector_to_world(vector.into()).into())
    })
}
