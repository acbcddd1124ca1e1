//! Levels made of geometry.

use crate::check::{self, Def, answer, given, guard};
use crate::geometry::RagdollGeometry;
use crate::scenery::RagdollScenery;
use crate::status::{RagdollError, RagdollStatus, Result};
use crate::values::{Flag, RagdollDVec3, RagdollQuat, mirror};
use ragdoll_core::Surface;
use ragdoll_world::{ObjectId, Pose, World};
use std::any::Any;
use std::mem::MaybeUninit;
use std::sync::Mutex;

/// A level: geometries, each with a pose and a surface.
pub struct RagdollWorld(
    pub(crate) RagdollScenery,
    /// Where it is saved to, before that is copied out.
    pub(crate) Mutex<Vec<u8>>,
);

pub(crate) fn open(world: Option<&mut RagdollWorld>) -> Result<&mut World> {
    let scenery: &mut dyn Any = &mut *given(world, "world")?.0.level;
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
    /// Whether `ragdoll_read_pushes` tells of the impulses that bodies give it; false by default.
    pub report_pushes: Flag,
    /// The name that a host's `motion` knows its object by, or zero if it never moves. A world puts
    /// the bits of the object's handle here.
    pub object: u64,
}

impl Default for RagdollSurface {
    fn default() -> Self {
        Surface::default().into()
    }
}

impl From<Surface> for RagdollSurface {
    fn from(surface: Surface) -> Self {
        let Surface { friction, restitution, groups, user_id, object, .. } = surface;
        let (struct_size, report_pushes) = (Self::SIZE, surface.report_pushes.into());
        Self { struct_size, friction, restitution, groups, user_id, report_pushes, object }
    }
}

impl From<RagdollSurface> for Surface {
    fn from(def: RagdollSurface) -> Self {
        let mut surface = Self::default();
        surface.friction = def.friction;
        surface.restitution = def.restitution;
        surface.groups = def.groups;
        surface.user_id = def.user_id;
        surface.report_pushes = def.report_pushes.into();
        surface.object = def.object;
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
        Ok(Box::new(RagdollWorld(RagdollScenery::new(World::default()), Mutex::default())))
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

/// Says that an object went to `pose` over this tick of `dt` seconds. It keeps that velocity and spin
/// until it is next moved or posed, so call this on every tick, also when it stands. With a `dt` of
/// zero the pose must be the same, and nothing changes.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_world_move_to(
    world: Option<&mut RagdollWorld>,
    object: RagdollObjectId,
    pose: Option<&RagdollPose>,
    dt: f64,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        let id = ObjectId::from_bits(object.bits);
        Ok(open(world)?.move_to(id, (*given(pose, "pose")?).into(), dt)?)
    })
}

/// Subtracts `by`, in metres, from every position. Give `ragdoll_shift_origin` the same before the
/// next step.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_world_shift_origin(
    world: Option<&mut RagdollWorld>,
    by: RagdollDVec3,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || Ok(open(world)?.shift_origin(by.into())?))
}

/// Changes an object's friction, bounce, groups or user id, or whether it reports pushes.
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
