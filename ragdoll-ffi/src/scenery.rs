//! Scenery of any kind, and casts against it.

use crate::check::{self, Def, answer, given, guard, require};
use crate::handles::RagdollObjectId;
use crate::status::{RagdollError, RagdollStatus, Result};
use crate::surface::RagdollSurface;
use crate::values::{Flag, RagdollDVec3, RagdollQuat, RagdollVec3};
use glam::{DVec3, Vec3};
use ragdoll_core::limits::MAX_COORDINATE;
use ragdoll_core::{Cast, Floor, Hit, Motion, Scenery, Space};
use std::any::Any;
use std::mem::MaybeUninit;

pub(crate) trait AnyScenery: Scenery + Any + Send + Sync {}
impl<T: Scenery + Any + Send + Sync> AnyScenery for T {}

/// What ragdolls fall against: a floor, 2D lines, your own callbacks, or a world through
/// `ragdoll_world_scenery`.
pub struct RagdollScenery {
    pub(crate) level: Box<dyn AnyScenery>,
    /// The convention that `level` uses. `None` if the scenery needs no conversion here.
    pub(crate) space: Option<Space>,
}

impl RagdollScenery {
    pub(crate) fn new(level: impl AnyScenery) -> Self {
        Self { level: Box::new(level), space: None }
    }

    /// Lends the scenery to `ask`, converted to the library's convention.
    pub(crate) fn with<T>(&self, ask: impl FnOnce(&(dyn Scenery + Sync)) -> T) -> T {
        match self.space {
            Some(space) => ask(&space.scenery(&*self.level)),
            None => ask(&*self.level),
        }
    }
}

/// A ray cast, or a sphere cast. The default is a ray that goes 1000 m straight down.
#[repr(C)]
pub struct RagdollCast {
    /// Set by `ragdoll_default_cast()`.
    pub struct_size: u32,
    /// A bit mask of the scenery groups that the cast can hit; `RAGDOLL_GROUP_SCENERY` by default.
    pub groups: u32,
    /// The start of the cast, in metres.
    pub origin: RagdollDVec3,
    /// The direction of the cast, of any length but zero.
    pub direction: RagdollVec3,
    /// The length of the cast, in metres. It may be infinite.
    pub distance: f32,
    /// The sphere's radius, in metres; zero for a ray.
    pub radius: f32,
}

impl From<&Cast> for RagdollCast {
    fn from(&Cast { origin, direction, distance, radius, groups, .. }: &Cast) -> Self {
        let (origin, direction) = (origin.into(), direction.into());
        Self { struct_size: Self::SIZE, groups, origin, direction, distance, radius }
    }
}

impl Default for RagdollCast {
    fn default() -> Self {
        (&Cast::ray(DVec3::ZERO, Vec3::NEG_Y, 1000.0)).into()
    }
}

impl RagdollCast {
    pub(crate) fn convert(self) -> Result<Cast> {
        let Self { groups, origin, direction, distance, radius, .. } = self;
        let (origin, direction) = (DVec3::from(origin), Vec3::from(direction));
        let unit = direction.as_dvec3().normalize_or_zero().as_vec3();
        for (holds, field, value, rule) in [
            (origin.is_finite(), "origin", &origin as &dyn std::fmt::Display, "finite"),
            (unit != Vec3::ZERO, "direction", &direction, "finite and not zero"),
            (distance >= 0.0, "distance", &distance, "at least 0"),
            (radius >= 0.0 && radius.is_finite(), "radius", &radius, "finite and at least 0"),
        ] {
            require!(
                holds,
                RAGDOLL_ERROR_INVALID,
                "the cast's `{field}` is {value}; it must be {rule}"
            );
        }
        let mut cast = Cast::ball(origin, unit, distance, radius);
        cast.groups = groups;
        Ok(cast)
    }
}

/// Where a cast hit a surface.
#[repr(C)]
pub struct RagdollHit {
    /// Set by `ragdoll_default_hit()`.
    pub struct_size: u32,
    /// Whether the cast hit anything. If not, the fields below are zero.
    pub found: Flag,
    /// How far the cast went, in metres.
    pub distance: f32,
    /// The surface's unit normal, toward the cast.
    pub normal: RagdollVec3,
    /// The surface's friction coefficient.
    pub friction: f32,
    /// The surface's restitution.
    pub restitution: f32,
    /// The surface's collision groups.
    pub groups: u32,
    /// Your own id for the surface.
    pub user_id: u64,
    /// Whether the surface reports pushes.
    pub report_pushes: Flag,
    /// The surface's object.
    pub object: RagdollObjectId,
}

impl From<Option<Hit>> for RagdollHit {
    fn from(hit: Option<Hit>) -> Self {
        let nothing = RagdollSurface { friction: 0.0, groups: 0, ..Default::default() };
        let RagdollSurface {
            friction, restitution, groups, user_id, report_pushes, object, ..
        } = hit.map_or(nothing, |hit| hit.surface.into());
        Self {
            struct_size: Self::SIZE,
            found: hit.is_some().into(),
            distance: hit.map_or(0.0, |hit| hit.distance),
            normal: hit.map_or(Vec3::ZERO, |hit| hit.normal).into(),
            friction,
            restitution,
            groups,
            user_id,
            report_pushes,
            object,
        }
    }
}

impl From<RagdollHit> for Hit {
    fn from(hit: RagdollHit) -> Self {
        let RagdollHit { friction, restitution, groups, user_id, report_pushes, object, .. } = hit;
        let struct_size = RagdollSurface::SIZE;
        let surface = RagdollSurface {
            struct_size,
            friction,
            restitution,
            groups,
            user_id,
            report_pushes,
            object,
        };
        Self::new(hit.distance, hit.normal.into(), surface.into())
    }
}

impl Default for RagdollHit {
    fn default() -> Self {
        None.into()
    }
}

/// Where an object is now, and how it moved over the last tick.
#[repr(C)]
pub struct RagdollMotion {
    /// Set by `ragdoll_default_motion()`.
    pub struct_size: u32,
    /// Whether the object exists.
    pub found: Flag,
    /// The position of the object's origin, in world space, in metres.
    pub position: RagdollDVec3,
    /// The object's rotation about its origin.
    pub rotation: RagdollQuat,
    /// The velocity of the object's origin, in m/s.
    pub velocity: RagdollVec3,
    /// The object's angular velocity about its origin, in world space, in rad/s.
    pub spin: RagdollVec3,
}

impl From<Option<Motion>> for RagdollMotion {
    fn from(motion: Option<Motion>) -> Self {
        let Motion { position, rotation, velocity, spin, .. } = motion.unwrap_or_default();
        Self {
            struct_size: Self::SIZE,
            found: motion.is_some().into(),
            position: position.into(),
            rotation: rotation.into(),
            velocity: velocity.into(),
            spin: spin.into(),
        }
    }
}

impl From<RagdollMotion> for Motion {
    fn from(RagdollMotion { position, rotation, velocity, spin, .. }: RagdollMotion) -> Self {
        Self::new(position.into(), rotation.into(), velocity.into(), spin.into())
    }
}

impl Default for RagdollMotion {
    fn default() -> Self {
        None.into()
    }
}

/// Makes an infinite level floor with the default surface, at this height on the Y axis, in metres.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_scenery_create_floor(
    height: f64,
    scenery: Option<&mut MaybeUninit<Box<RagdollScenery>>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(scenery, "scenery", error, || {
        require!(
            height.abs() <= MAX_COORDINATE,
            RAGDOLL_ERROR_INVALID,
            "`height` is {height}; it must be within {MAX_COORDINATE:e} m"
        );
        Ok(Box::new(RagdollScenery::new(Floor(height))))
    })
}

/// Frees scenery that a `ragdoll_scenery_create_...` made.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_scenery_destroy(scenery: Option<Box<RagdollScenery>>) {
    drop(scenery);
}

/// Finds the first surface that a cast hits. A cast that starts touching a surface, and moves along
/// it or away from it, does not hit it. A miss is not an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_scenery_cast(
    scenery: Option<&RagdollScenery>,
    cast: *const RagdollCast,
    hit: *mut RagdollHit,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    // SAFETY: `cast` and `hit` are null or defs.
    unsafe { query(scenery, (cast, "cast"), hit, error, |scenery, cast| scenery.cast(cast)) }
}

/// Finds the surface under the probe's origin, taking the probe's direction as down. A surface
/// above the origin never counts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_scenery_ground(
    scenery: Option<&RagdollScenery>,
    probe: *const RagdollCast,
    hit: *mut RagdollHit,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    // SAFETY: `probe` and `hit` are null or defs.
    unsafe { query(scenery, (probe, "probe"), hit, error, |scenery, probe| scenery.ground(probe)) }
}

/// Reads the motion of the `object` of a hit or a push. If the object is gone, the call succeeds
/// and `found` is false.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_scenery_get_motion(
    scenery: Option<&RagdollScenery>,
    object: RagdollObjectId,
    motion: *mut RagdollMotion,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        let found = given(scenery, "scenery")?.with(|scenery| scenery.motion(object.into()));
        // SAFETY: `motion` is null or a def.
        unsafe { check::fill(motion, "motion", found.into()) }
    })
}

unsafe fn query(
    scenery: Option<&RagdollScenery>,
    (cast, name): (*const RagdollCast, &str),
    hit: *mut RagdollHit,
    error: Option<&mut MaybeUninit<RagdollError>>,
    ask: fn(&dyn Scenery, &Cast) -> Option<Hit>,
) -> RagdollStatus {
    guard(error, || {
        // SAFETY: `cast` is null or a def.
        let cast = unsafe { check::def(cast, name) }?.convert()?;
        let found = given(scenery, "scenery")?.with(|scenery| ask(scenery, &cast));
        // SAFETY: `hit` is null or a def.
        unsafe { check::fill(hit, "hit", found.into()) }
    })
}
