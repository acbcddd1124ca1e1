//! Scenery that the game's own collision answers for.
//!
//! Answers are passed on as they come. The solver checks them, as it does those of Rust scenery.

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

/// Takes the changes that a host's `changes` reports. It lasts only for that call.
pub struct RagdollChanges<'a>(&'a mut dyn FnMut(&Change));

/// Takes the objects that a host's `objects` lists. It lasts only for that call.
pub struct RagdollObjects<'a>(&'a mut dyn FnMut(ObjectId, u64));

/// Your own collision, as callbacks. Only `cast` is required, and every answer is about now: the end
/// of the `dt` being stepped.
///
/// They run on the thread that made the call which needs them, or in the jobs of `ragdoll_step_on`.
/// They must return normally, with no exception or `longjmp`, and must not use the set that is being
/// stepped.
#[repr(C)]
pub struct RagdollHost {
    /// Set by `ragdoll_default_host()`.
    pub struct_size: u32,
    /// Passed to every callback. It may be NULL.
    pub user: *mut c_void,
    /// Returns whether the cast, whose direction has unit length, meets a surface. If so it sets the
    /// first one's `distance` and `normal` in `hit`, which arrives with the default surface. A cast
    /// that starts in touch with a surface and moves along it or away from it does not meet it.
    pub cast: Option<
        unsafe extern "C" fn(user: *mut c_void, cast: &RagdollCast, hit: &mut RagdollHit) -> Flag,
    >,
    /// The same for a ray that looks down for the ground. With NULL, `cast` is asked.
    pub ground: Option<
        unsafe extern "C" fn(user: *mut c_void, probe: &RagdollCast, hit: &mut RagdollHit) -> Flag,
    >,
    /// Gives `ragdoll_pieces_add_...` every piece that may reach into the box, always in the same
    /// order, and returns true. With NULL or false, bodies feel their way with rays, which costs
    /// many times more.
    pub gather: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            nearby: &RagdollNearby,
            pieces: &mut RagdollPieces<'_>,
        ) -> Flag,
    >,
    /// Says where the object that a surface or hit named is, and how it moves. Returns false if it
    /// is gone. It may be NULL if nothing moves.
    pub motion: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            object: RagdollObjectId,
            motion: &mut RagdollMotion,
        ) -> Flag,
    >,
    /// Gives `ragdoll_changes_add` every object that has changed after the revision `since`, or in
    /// your last tick if that is NULL, and returns true. With NULL or false, every settled body wakes
    /// whenever the revision changes.
    pub changes: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            since: Option<&u64>,
            changes: &mut RagdollChanges<'_>,
        ) -> Flag,
    >,
    /// Returns a number that is different whenever the scenery is, so that bodies can keep their
    /// pieces. With NULL they gather on every step.
    pub revision: Option<unsafe extern "C" fn(user: *mut c_void) -> u64>,
    /// Gives `ragdoll_objects_add` every object that may carry a body. Only a network needs it: the
    /// server and its clients know a carrier by its user id. It may be NULL.
    pub objects: Option<unsafe extern "C" fn(user: *mut c_void, objects: &mut RagdollObjects<'_>)>,
    /// The convention in which the callbacks are asked and answer, or NULL for that of the set which asks. It is
    /// copied.
    pub space: *const RagdollSpace,
    /// Fills in `mass` for an object that bodies can push, and returns true. It arrives with the defaults. It may be
    /// NULL if there is no such object.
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
        bool::from(found).then(|| mass.answer())?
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

/// Makes scenery that asks your callbacks. They and `user` are kept until it is destroyed.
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
        // SAFETY: its `space` is null or points to one.
        let space = space::read(unsafe { check::optional(host.space, "space") }?)?;
        Ok(Box::new(RagdollScenery { space, ..RagdollScenery::new(Host(host)) }))
    })
}

/// Reports an object that has moved, appeared, gone or been altered. `object` may name nothing. `bounds`
/// holds it as it was and as it is, and if it is moving, where it will be in one `RAGDOLL_STEP`. It
/// may be infinite.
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

/// Lists an object, by the name that `motion` knows it by, with its surface's user id.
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
