//! Levels made of geometry.

use crate::check::{self, answer, given, guard};
use crate::geometry::RagdollGeometry;
use crate::handles::RagdollObjectId;
use crate::mass::RagdollMass;
use crate::scenery::RagdollScenery;
use crate::space::{self, RagdollSpace};
use crate::status::{RagdollError, RagdollStatus, Result};
use crate::surface::RagdollSurface;
use crate::values::{RagdollDVec3, RagdollPlacement};
use ragdoll_world::{Placement, World};
use std::any::Any;
use std::mem::MaybeUninit;
use std::sync::Mutex;

/// A level: geometries, each with a placement and a surface.
pub struct RagdollWorld(
    pub(crate) RagdollScenery,
    /// Scratch for saving, which is then copied to the caller's buffer.
    pub(crate) Mutex<Vec<u8>>,
);

impl RagdollWorld {
    pub(crate) fn level(&self) -> Result<&World> {
        let scenery: &dyn Any = &*self.0.level;
        given(scenery.downcast_ref(), "world")
    }
}

pub(crate) fn open(world: Option<&mut RagdollWorld>) -> Result<&mut World> {
    let scenery: &mut dyn Any = &mut *given(world, "world")?.0.level;
    given(scenery.downcast_mut(), "world")
}

/// Makes an empty world. Its geometry and placements use the convention `space`, or the library's
/// if that is NULL. Queries on its scenery always use the library's convention.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_world_create(
    space: Option<&RagdollSpace>,
    world: Option<&mut MaybeUninit<Box<RagdollWorld>>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(world, "world", error, || {
        let level = World::new(space::read(space)?.unwrap_or_default());
        Ok(Box::new(RagdollWorld(RagdollScenery::new(level), Mutex::default())))
    })
}

/// Frees a world and its objects.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_world_destroy(world: Option<Box<RagdollWorld>>) {
    drop(world);
}

/// Borrows the world as scenery, for steps and casts. The scenery follows the world's changes, and
/// is freed with the world. NULL gives NULL.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_world_scenery(world: Option<&RagdollWorld>) -> Option<&RagdollScenery> {
    world.map(|world| &world.0)
}

/// Adds an object to a world. Its geometry is shared, not copied. `placement` may be NULL for the
/// origin, and `surface` may be NULL for the default. `object`, which may be NULL, gets the
/// object's handle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_world_add(
    world: Option<&mut RagdollWorld>,
    geometry: Option<&RagdollGeometry>,
    placement: Option<&RagdollPlacement>,
    surface: *const RagdollSurface,
    object: Option<&mut MaybeUninit<RagdollObjectId>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        // SAFETY: `surface` is null or a def.
        let surface = unsafe { check::optional_def(surface, "surface") }?;
        let placement = placement.map_or(Placement::IDENTITY, |&placement| placement.into());
        let id = open(world)?.add(&given(geometry, "geometry")?.0, placement, surface.into())?;
        check::offer(object, id.into());
        Ok(())
    })
}

/// Removes an object. Its handle becomes stale.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_world_remove(
    world: Option<&mut RagdollWorld>,
    object: RagdollObjectId,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || Ok(open(world)?.remove(object.into())?))
}

/// Teleports an object, and sets its velocity to zero.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_world_place(
    world: Option<&mut RagdollWorld>,
    object: RagdollObjectId,
    placement: Option<&RagdollPlacement>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        let placement = *given(placement, "placement")?;
        Ok(open(world)?.place(object.into(), placement.into())?)
    })
}

/// Moves an object to `placement` over this tick of `dt` seconds. The object keeps the resulting
/// velocity and spin until it is next moved or placed, so call this on every tick, even when it is
/// still. With a `dt` of zero the placement must be the same, and nothing changes.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_world_move_to(
    world: Option<&mut RagdollWorld>,
    object: RagdollObjectId,
    placement: Option<&RagdollPlacement>,
    dt: f64,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        let id = object.into();
        Ok(open(world)?.move_to(id, (*given(placement, "placement")?).into(), dt)?)
    })
}

/// Subtracts `by`, in metres or the world's own space, from every position. Shift the set by the
/// same distance before the next step.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_world_shift_origin(
    world: Option<&mut RagdollWorld>,
    by: RagdollDVec3,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || Ok(open(world)?.shift_origin(by.into())?))
}

/// Changes an object's friction, restitution, groups or user id, or whether it reports pushes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_world_set_surface(
    world: Option<&mut RagdollWorld>,
    object: RagdollObjectId,
    surface: *const RagdollSurface,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        // SAFETY: `surface` is null or a def.
        let surface = unsafe { check::def(surface, "surface") }?;
        Ok(open(world)?.set_surface(object.into(), surface.into())?)
    })
}

/// Reads an object's surface properties.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_world_get_surface(
    world: Option<&RagdollWorld>,
    object: RagdollObjectId,
    surface: *mut RagdollSurface,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        let value = given(world, "world")?.level()?.surface(object.into())?.into();
        // SAFETY: `surface` is null or a def.
        unsafe { check::fill(surface, "surface", value) }
    })
}

/// Makes an object a prop, which pushes ragdolls and is pushed by them. A NULL `mass` makes it
/// immovable again. Apply the impulses from `ragdoll_read_pushes` to the prop in your own physics,
/// and move it with `ragdoll_world_move_to`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_world_set_mass(
    world: Option<&mut RagdollWorld>,
    object: RagdollObjectId,
    mass: *const RagdollMass,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        // SAFETY: `mass` is null or a def.
        let mass = unsafe { check::optional_def(mass, "mass") }?.read()?;
        Ok(open(world)?.set_mass(object.into(), mass)?)
    })
}

/// Reads an object's mass properties. An immovable object has a `mass` of 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_world_get_mass(
    world: Option<&RagdollWorld>,
    object: RagdollObjectId,
    mass: *mut RagdollMass,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        let value = given(world, "world")?.level()?.mass_of(object.into())?.into();
        // SAFETY: `mass` is null or a def.
        unsafe { check::fill(mass, "mass", value) }
    })
}
