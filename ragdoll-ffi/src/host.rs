//! Scenery backed by the game's own collision callbacks.
//!
//! Their results are passed on unchecked. The solver validates them, as it does for Rust scenery.

use crate::check::{self, Def, answer, given, guard};
use crate::handles::RagdollObjectId;
use crate::mass::RagdollMass;
use crate::pieces::{RagdollNearby, RagdollPieces};
use crate::scenery::{RagdollCast, RagdollHit, RagdollMotion, RagdollScenery};
use crate::space::{self, RagdollSpace};
use crate::status::{RagdollError, RagdollStatus};
use crate::values::{Flag, RagdollBounds};
use ragdoll_core::{Cast, Change, Hit, Mass, Motion, Nearby, ObjectId, Props, Scenery, Surface};
use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::ptr;

/// Collects the changes that a host's `changes` reports. It is valid only during that call.
pub struct RagdollChanges<'a>(&'a mut dyn FnMut(&Change));

/// Collects the objects that a host's `objects` lists. It is valid only during that call.
pub struct RagdollObjects<'a>(&'a mut dyn FnMut(ObjectId, u64));

/// Your own collision, as callbacks. Only `cast` is required. Every result describes the scenery
/// now: at the end of the `dt` being stepped.
///
/// The callbacks run on the calling thread, or in the jobs of `ragdoll_step_on`. They must return
/// normally, with no exception or `longjmp`, and must not use the set that is being stepped.
#[repr(C)]
pub struct RagdollHost {
    /// Set by `ragdoll_default_host()`.
    pub struct_size: u32,
    /// Passed to every callback. It may be NULL.
    pub user: *mut c_void,
    /// Returns whether the cast, whose direction has unit length, hits a surface. If so, set the
    /// first hit's `distance` and `normal` in `hit`, which arrives with the default surface. A cast
    /// that starts touching a surface, and moves along it or away from it, does not hit it.
    pub cast: Option<
        unsafe extern "C" fn(user: *mut c_void, cast: &RagdollCast, hit: &mut RagdollHit) -> Flag,
    >,
    /// As `cast`, for a ray that probes down for the ground. If NULL, `cast` is used.
    pub ground: Option<
        unsafe extern "C" fn(user: *mut c_void, probe: &RagdollCast, hit: &mut RagdollHit) -> Flag,
    >,
    /// Calls `ragdoll_pieces_add_...` for every piece that may overlap the box `nearby`, always in
    /// the same order, and returns true. If it is NULL or returns false, ragdolls find contacts
    /// with rays, which costs many times more.
    pub gather: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            nearby: &RagdollNearby,
            pieces: &mut RagdollPieces<'_>,
        ) -> Flag,
    >,
    /// Fills in the placement and velocity of the `object` of a surface or a hit. Returns false if
    /// the object is gone. It may be NULL if nothing moves.
    pub motion: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            object: RagdollObjectId,
            motion: &mut RagdollMotion,
        ) -> Flag,
    >,
    /// Calls `ragdoll_changes_add` for every object that has changed after the revision `since`, or
    /// in your last tick if `since` is NULL, and returns true. If the callback is NULL or returns
    /// false, every settled ragdoll wakes whenever the revision changes.
    pub changes: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            since: Option<&u64>,
            changes: &mut RagdollChanges<'_>,
        ) -> Flag,
    >,
    /// Returns a number that changes whenever the scenery does, so that ragdolls can cache their
    /// pieces. If NULL, they gather on every step.
    pub revision: Option<unsafe extern "C" fn(user: *mut c_void) -> u64>,
    /// Calls `ragdoll_objects_add` for every object that may carry a ragdoll. Only networking needs
    /// this: the server and its clients identify a carrier by its user id. It may be NULL.
    pub objects: Option<unsafe extern "C" fn(user: *mut c_void, objects: &mut RagdollObjects<'_>)>,
    /// The convention of the callbacks' arguments and results, or NULL for that of the calling set.
    /// The space is copied.
    pub space: *const RagdollSpace,
    /// Fills in `mass`, which arrives with the defaults, for an object that ragdolls can push, and
    /// returns true. The callback may be NULL if there is no such object.
    pub mass: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            object: RagdollObjectId,
            mass: &mut RagdollMass,
        ) -> Flag,
    >,
}

impl Default for RagdollHost {
    fn default() -> Self {
        Self {
            struct_size: Self::SIZE,
            space: ptr::null(),
            user: ptr::null_mut(),
            cast: None,
            ground: None,
            gather: None,
            motion: None,
            changes: None,
            revision: None,
            objects: None,
            mass: None,
        }
    }
}

struct Host(RagdollHost);

// SAFETY: the library only passes `user` back, on the threads from which the game calls it.
unsafe impl Send for Host {}
// SAFETY: the same.
unsafe impl Sync for Host {}

impl Host {
    fn ask(
        &self,
        callback: unsafe extern "C" fn(*mut c_void, &RagdollCast, &mut RagdollHit) -> Flag,
        cast: &Cast,
    ) -> Option<Hit> {
        let mut hit = Some(Hit::new(0.0, glam::Vec3::ZERO, Surface::default())).into();
        // SAFETY: the game vouched for its callbacks and `user` until the scenery is destroyed.
        let found = unsafe { callback(self.0.user, &cast.into(), &mut hit) };
        bool::from(found).then(|| hit.into())
    }
}

impl Props for Host {
    fn mass(&self, object: ObjectId) -> Option<Mass> {
        let mut mass = RagdollMass::default();
        // SAFETY: as in `ask`.
        let found = unsafe { self.0.mass?(self.0.user, object.into(), &mut mass) };
        bool::from(found).then(|| mass.read_in_step())?
    }
}

impl Scenery for Host {
    fn cast(&self, cast: &Cast) -> Option<Hit> {
        self.ask(self.0.cast?, cast)
    }

    fn ground(&self, probe: &Cast) -> Option<Hit> {
        self.ask(self.0.ground.or(self.0.cast)?, probe)
    }

    fn gather(&self, nearby: &mut Nearby<'_>) -> bool {
        let Some(gather) = self.0.gather else { return false };
        let wanted = RagdollNearby::from(&*nearby);
        let mut pieces = RagdollPieces(&mut |surface, piece| nearby.add(surface, [piece]));
        // SAFETY: as in `ask`.
        unsafe { gather(self.0.user, &wanted, &mut pieces) }.into()
    }

    fn motion(&self, object: ObjectId) -> Option<Motion> {
        let mut motion = Some(Motion::default()).into();
        // SAFETY: as in `ask`.
        let found = unsafe { self.0.motion?(self.0.user, object.into(), &mut motion) };
        bool::from(found).then(|| motion.into())
    }

    fn props(&self) -> Option<&dyn Props> {
        self.0.mass.map(|_| self as _)
    }

    fn objects(&self, visit: &mut dyn FnMut(ObjectId, u64)) {
        if let Some(objects) = self.0.objects {
            // SAFETY: as in `ask`.
            unsafe { objects(self.0.user, &mut RagdollObjects(visit)) };
        }
    }

    fn changes(&self, since: Option<u64>, visit: &mut dyn FnMut(&Change)) -> bool {
        let Some(changes) = self.0.changes else { return false };
        // SAFETY: as in `ask`.
        unsafe { changes(self.0.user, since.as_ref(), &mut RagdollChanges(visit)) }.into()
    }

    fn revision(&self) -> Option<u64> {
        // SAFETY: as in `ask`.
        Some(unsafe { self.0.revision?(self.0.user) })
    }
}

/// Makes scenery that uses your callbacks. They and `user` must stay valid until the scenery is
/// destroyed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_scenery_create_host(
    host: *const RagdollHost,
    scenery: Option<&mut MaybeUninit<Box<RagdollScenery>>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(scenery, "scenery", error, || {
        // SAFETY: `host` is null or a def.
        let host = unsafe { check::def(host, "host") }?;
        given(host.cast, "cast")?;
        // SAFETY: `host.space` is null or points to a space.
        let space = space::read(unsafe { check::optional(host.space, "space") }?)?;
        Ok(Box::new(RagdollScenery { space, ..RagdollScenery::new(Host(host)) }))
    })
}

/// Reports an object that has moved, appeared, gone or been altered. `object` may be zero. `bounds`
/// must enclose the object before and after the change, and if it is moving, where it will be in
/// one `RAGDOLL_STEP`. The bounds may be infinite.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_changes_add(
    changes: Option<&mut RagdollChanges<'_>>,
    object: RagdollObjectId,
    bounds: Option<&RagdollBounds>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        given(changes, "changes")?.0(&Change::new(
            object.into(),
            (*given(bounds, "bounds")?).into(),
        ));
        Ok(())
    })
}

/// Lists an object, with the handle that `motion` takes and its surface's user id.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_objects_add(
    objects: Option<&mut RagdollObjects<'_>>,
    object: RagdollObjectId,
    user_id: u64,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        given(objects, "objects")?.0(object.into(), user_id);
        Ok(())
    })
}
