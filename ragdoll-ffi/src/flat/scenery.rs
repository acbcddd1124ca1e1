//! The ground and walls of a 2D level.

use super::{RagdollFlatSpace, read_space};
use crate::check::{self, answer, given, guard};
use crate::scenery::RagdollScenery;
use crate::status::{Failure, RagdollError, RagdollStatus};
use crate::surface::RagdollSurface;
use crate::values::RagdollDVec2;
use ragdoll_core::FlatScenery;
use ragdoll_core::limits::MAX_FLAT_SEGMENTS;
use std::any::Any;
use std::mem::MaybeUninit;

/// Makes an empty 2D level, for `ragdoll_scenery_add_line`.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_scenery_create_flat(
    scenery: Option<&mut MaybeUninit<Box<RagdollScenery>>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(scenery, "scenery", error, || Ok(Box::new(RagdollScenery::new(FlatScenery::default()))))
}

/// Adds a static, two-sided polyline through `points`, in pixels. Repeat the first point to close
/// it. `surface` may be NULL for the default. A level holds up to 65536 segments.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_scenery_add_line(
    scenery: Option<&mut RagdollScenery>,
    points: *const RagdollDVec2,
    count: usize,
    space: Option<&RagdollFlatSpace>,
    surface: *const RagdollSurface,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        let level: &mut dyn Any = &mut *given(scenery, "scenery")?.level;
        let level: &mut FlatScenery = level.downcast_mut().ok_or_else(|| {
            Failure::invalid("`scenery` was not made by ragdoll_scenery_create_flat".into())
        })?;
        // SAFETY: `points` is null or has `count` elements, and `surface` is null or a def.
        let (points, surface) = unsafe {
            let points = check::array(points, count, MAX_FLAT_SEGMENTS + 1, "points")?;
            (points, check::optional_def(surface, "surface")?)
        };
        let points: Vec<_> = points.iter().map(|&point| point.into()).collect();
        Ok(level.add_line(&points, read_space(space)?, &surface.into())?)
    })
}
