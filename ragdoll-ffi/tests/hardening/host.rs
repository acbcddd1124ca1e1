//! Callbacks that answer with anything. The `user` of each is a `Caller` of its own.

use super::caller::Caller;
use super::values::{Any, maybe};
use super::*;
use std::ffi::c_void;

/// Runs one callback. A panic in it ends the tests, since it cannot unwind through the library.
unsafe fn answer<T: Any>(
    user: *mut c_void,
    calls: impl FnOnce(&mut Caller) -> Vec<RagdollStatus>,
) -> T {
    // SAFETY: `user` outlives its scenery, and one callback runs at a time.
    let caller = unsafe { &mut *user.cast::<Caller>() };
    assert!(!calls(caller).contains(&RAGDOLL_ERROR_INTERNAL));
    caller.finish();
    caller.any()
}

unsafe extern "C" fn cast(user: *mut c_void, _: &RagdollCast, hit: &mut RagdollHit) -> Flag {
    // SAFETY: `user` is a host's.
    unsafe {
        *hit = answer(user, |_| vec![]);
        hit.found
    }
}

unsafe extern "C" fn motion(
    user: *mut c_void,
    _: RagdollObjectId,
    motion: &mut RagdollMotion,
) -> Flag {
    // SAFETY: `user` is a host's.
    *motion = unsafe { answer(user, |_| vec![]) };
    motion.found
}

unsafe extern "C" fn mass(user: *mut c_void, _: RagdollObjectId, mass: &mut RagdollMass) -> Flag {
    // SAFETY: `user` is a host's.
    unsafe {
        *mass = answer(user, |_| vec![]);
        answer(user, |_| vec![])
    }
}

unsafe extern "C" fn gather(
    user: *mut c_void,
    _: &RagdollNearby,
    to: &mut RagdollPieces<'_>,
) -> Flag {
    // SAFETY: `user` is a host's, and every pointer is null or to as many values as its count gives.
    unsafe {
        answer(user, |c| {
            let (up, size) = (glam::Vec3::Y.into(), glam::vec3(c.any(), c.any(), c.any()).into());
            let normal = if c.is_wild() { c.any() } else { up };
            vec![
                ragdoll_pieces_add_plane(Some(to), c.any(), normal, -c.any::<f32>(), None),
                ragdoll_pieces_add_triangles(Some(to), c.any(), c.several(6), c.count / 3, None),
                ragdoll_pieces_add_hull(Some(to), c.any(), c.several(12), c.count / 3, None),
                ragdoll_pieces_add_box(Some(to), c.any(), c.any(), c.any(), size, None),
                ragdoll_pieces_add_capsule(
                    c.unless_wild(to),
                    c.any(),
                    c.any(),
                    c.any(),
                    c.any(),
                    None,
                ),
            ]
        })
    }
}

unsafe extern "C" fn changes(
    user: *mut c_void,
    _: Option<&u64>,
    to: &mut RagdollChanges<'_>,
) -> Flag {
    // SAFETY: `user` is a host's.
    unsafe {
        answer(user, |c| vec![ragdoll_changes_add(c.unless_wild(to), c.any(), c.any(), None)])
    }
}

unsafe extern "C" fn revision(user: *mut c_void) -> u64 {
    // SAFETY: `user` is a host's.
    unsafe { answer(user, |_| vec![]) }
}

unsafe extern "C" fn objects(user: *mut c_void, to: &mut RagdollObjects<'_>) {
    // SAFETY: `user` is a host's.
    unsafe {
        answer::<u64>(user, |c| {
            vec![ragdoll_objects_add(c.unless_wild(to), c.any(), c.any(), None)]
        })
    };
}

impl Any for RagdollHost {
    fn any(c: &mut Caller) -> Self {
        let mut user = Box::new(Caller::new(c.dice.0));
        user.wildness = c.pick(&[0, 30, 200]);
        user.objects.extend([1, 2].map(|bits| RagdollObjectId { bits }));
        c.hosts.push(user);
        let user = (&raw mut **c.hosts.last_mut().unwrap()).cast();
        let space = maybe(c);
        let mut has = || c.dice.below(4) > 0;
        Self {
            space,
            user,
            ground: has().then_some(cast as _),
            gather: has().then_some(gather as _),
            motion: has().then_some(motion as _),
            mass: has().then_some(mass as _),
            changes: has().then_some(changes as _),
            revision: has().then_some(revision as _),
            objects: has().then_some(objects as _),
            cast: c.unless_wild(cast as _),
            struct_size: c.size_of::<Self>(),
        }
    }
}

pub extern "C" fn run_jobs(_: *mut c_void, count: u32, job: &RagdollJob<'_>) {
    ragdoll_job_run(None);
    (0..count).for_each(|_| ragdoll_job_run(Some(job)));
}

pub extern "C" fn draw(_: *mut c_void, line: &RagdollDebugLine) {
    assert!([line.from, line.to].iter().all(|&end| glam::DVec3::from(end).is_finite()));
}

pub extern "C" fn filter(_: *mut c_void, body: RagdollId, part: u32) -> Flag {
    (body.bits ^ u64::from(part)).is_multiple_of(2).into()
}
