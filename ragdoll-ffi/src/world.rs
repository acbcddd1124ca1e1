//! Levels made of geometry.

use crate::check::{self, Def, answer, given, guard};
use crate::geometry::RagdollGeometry;
use crate::scenery::RagdollScenery;
use crate::status::{RagdollError, RagdollStatus, Result};
use crate::values::{RagdollDVec3, RagdollQuat, mirror};
use ragdoll_core::Surface;
use ragdoll_world::{ObjectId, Pose, World};
use std::any::Any;
use std::mem::MaybeUninit;

/// A level: geometries, each with a pose and a surface.
pub struct RagdollWorld(RagdollScenery);

fn open(world: Option<&mut RagdollWorld>) -> Result<&mut World> {
    let scenery: &mut dyn Any = &mut *given(world, "world")?.0.0;
    given(scenery.downcast_mut(), "world")
}

/// Names one object in the world that made it, until it is removed.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct RagdollObjectId {
    /// Zero names nothing.
    pub bits: u64,
}

/// A rotation about a geometry's own origin, and then a move.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct RagdollPose {
    /// Where the geometry's origin goes, in metres.
    pub position: RagdollDVec3,
    /// How it is turned.
    pub rotation: RagdollQuat,
}
mirror!(RagdollPose, Pose, position, rotation);

/// What a piece of scenery is like to touch.
#[repr(C)]
pub struct RagdollSurface {
    /// Set by `ragdoll_default_surface()`.
    pub struct_size: u32,
    /// Friction coefficient, 0.6 by default.
    pub friction: f32,
    /// Share of the closing speed that a bounce gives back, 0 to 1; 0 by default.
    pub restitution: f32,
    /// The collision groups that it is in, as bits; `RAGDOLL_GROUP_SCENERY` by default.
    pub groups: u32,
    /// Your own number for it.
    pub user_id: u64,
}

impl Default for RagdollSurface {
    fn default() -> Self {
        let Surface { friction, restitution, groups, user_id, .. } = Surface::default();
        Self { struct_size: Self::SIZE, friction, restitution, groups, user_id }
    }
}

impl From<RagdollSurface> for Surface {
    fn from(def: RagdollSurface) -> Self {
        let mut surface = Self::default();
        surface.friction = def.friction;
        surface.restitution = def.restitution;
        surface.groups = def.groups;
        surface.user_id = def.user_id;
        surface
    }
}

/// Makes an empty world.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_world_create(
    world: Option<&mut MaybeUninit<Box<RagdollWorld>>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(world, "world", error, || {
        Ok(Box::new(RagdollWorld(RagdollScenery(Box::new(World::default())))))
    })
}

/// Frees a world and its objects.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_world_destroy(world: Option<Box<RagdollWorld>>) {
    drop(world);
}

/// The world as scenery, for steps and casts. It follows the world's changes, and is freed with the
/// world. NULL gives NULL.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_world_scenery(world: Option<&RagdollWorld>) -> Option<&RagdollScenery> {
    world.map(|world| &world.0)
}

/// Places a geometry, which is shared and not copied. `pose` may be NULL for the origin, `surface`
/// for the default, and `object` if you will never change it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_world_add(
    world: Option<&mut RagdollWorld>,
    geometry: Option<&RagdollGeometry>,
    pose: Option<&RagdollPose>,
    surface: *const RagdollSurface,
    object: Option<&mut MaybeUninit<RagdollObjectId>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        // SAFETY: `surface` is null or a def.
        let surface = unsafe { check::optional_def(surface, "surface") }?;
        let pose = pose.map_or(Pose::IDENTITY, |&pose| pose.into());
        let id = open(world)?.add(&given(geometry, "geometry")?.0, pose, surface.into())?;
        check::offer(object, RagdollObjectId { bits: id.to_bits() });
        Ok(())
    })
}

/// Takes an object out. Its handle is stale from then on.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_world_remove(
    world: Option<&mut RagdollWorld>,
    object: RagdollObjectId,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || Ok(open(world)?.remove(ObjectId::from_bits(object.bits))?))
}

/// Puts an object somewhere else at once, with no speed.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_world_set_pose(
    world: Option<&mut RagdollWorld>,
    object: RagdollObjectId,
    pose: Option<&RagdollPose>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        let pose = *given(pose, "pose")?;
        Ok(open(world)?.set_pose(ObjectId::from_bits(object.bits), pose.into())?)
    })
}

/// Changes an object's friction, bounce, groups or user id.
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
        Ok(open(world)?.set_surface(ObjectId::from_bits(object.bits), surface.into())?)
    })
}
