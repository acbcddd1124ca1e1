//! Queries against ragdolls' drawn parts, for shooting, looting and getting up.

use crate::check::{self, Def, answer, given, guard};
use crate::handles::RagdollId;
use crate::scenery::{RagdollCast, RagdollScenery};
use crate::set::RagdollSet;
use crate::status::{RagdollError, RagdollStatus};
use crate::values::{Flag, RagdollDVec3, RagdollQuat, RagdollVec3};
use ragdoll_core::{Lying, PartHit};
use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::ptr::null_mut;

/// Where a query hit a ragdoll's part, in its drawn pose.
#[repr(C)]
pub struct RagdollPartHit {
    /// Set by `ragdoll_default_part_hit()`.
    pub struct_size: u32,
    /// Index into the desc's parts.
    pub part: u32,
    /// The ragdoll that was hit. Its `bits` are zero if a cast missed.
    pub body: RagdollId,
    /// The point on the part's surface, in world space, in metres; or the query's origin or centre,
    /// if that is inside the part.
    pub point: RagdollDVec3,
    /// The unit normal out of the part.
    pub normal: RagdollVec3,
    /// How far the cast went, or how far `point` is from the sphere's centre, in metres.
    pub distance: f32,
}

impl From<PartHit> for RagdollPartHit {
    fn from(PartHit { body, part, point, normal, distance, .. }: PartHit) -> Self {
        let (body, point, normal) = (body.into(), point.into(), normal.into());
        Self { struct_size: Self::SIZE, part: part as u32, body, point, normal, distance }
    }
}

impl Default for RagdollPartHit {
    fn default() -> Self {
        PartHit::default().into()
    }
}

/// How a ragdoll lies. The torso is its heaviest part, the pelvis is its root, and up is against
/// gravity.
#[repr(C)]
#[derive(Default)]
pub struct RagdollLying {
    /// Set by `ragdoll_default_lying()`.
    pub struct_size: u32,
    /// Whether the chest faces up more than down.
    pub face_up: Flag,
    /// Whether there is ground within 1000 m under the pelvis.
    pub has_ground: Flag,
    /// The torso's rotation from its rest pose. It takes +Z to the direction that the chest faces,
    /// and +Y toward the head.
    pub rotation: RagdollQuat,
    /// The ground's unit normal, or up if there is no ground.
    pub normal: RagdollVec3,
    /// The point under the pelvis, in the world, in metres, or zero if there is no ground.
    pub ground: RagdollDVec3,
}

/// Finds the first part that a ray or sphere cast hits, among the drawn poses of all active and
/// settled ragdolls. A cast that starts inside a part hits it at once. The cast's `groups` are
/// ignored, and scenery does not block it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_cast(
    set: Option<&RagdollSet>,
    cast: *const RagdollCast,
    hit: *mut RagdollPartHit,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    // SAFETY: the contract is the same.
    unsafe { ragdoll_cast_filtered(set, cast, None, null_mut(), hit, error) }
}

/// Returns whether a query may hit this part of this ragdoll. The filter may read the set, and must
/// return normally.
pub type RagdollFilter =
    Option<unsafe extern "C" fn(user: *mut c_void, body: RagdollId, part: u32) -> Flag>;

/// Wraps a C filter as a closure. `filter` and `user` must stay valid while the closure is used.
unsafe fn passing(
    filter: RagdollFilter,
    user: *mut c_void,
) -> impl Fn(ragdoll_core::RagdollId, usize) -> bool {
    move |body, part| {
        // SAFETY: the contract is the same.
        filter.is_none_or(|filter| unsafe { filter(user, body.into(), part as u32) }.into())
    }
}

/// `ragdoll_cast`, limited to the parts that `filter` accepts. `user` is passed to `filter`. Both
/// may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_cast_filtered(
    set: Option<&RagdollSet>,
    cast: *const RagdollCast,
    filter: RagdollFilter,
    user: *mut c_void,
    hit: *mut RagdollPartHit,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    // SAFETY: `cast` and `hit` are null or defs, and the caller vouches for `filter` and `user`.
    guard(error, || unsafe {
        let ragdolls = &given(set, "set")?.ragdolls;
        let found = ragdolls
            .cast_filtered(&check::def(cast, "cast")?.convert()?, &passing(filter, user))?;
        check::fill(hit, "hit", found.unwrap_or_default().into())
    })
}

/// Finds the ragdolls with a drawn part within `radius` of `centre`, in metres, and writes the
/// nearest part of each to `hits`, nearest first, as far as `capacity` allows. `count` gets how
/// many were written, and `total`, which may be NULL, how many were found. The call allocates only
/// to write more than 128.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_overlap(
    set: Option<&RagdollSet>,
    centre: RagdollDVec3,
    radius: f32,
    hits: *mut RagdollPartHit,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    total: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    // SAFETY: the contract is the same.
    unsafe {
        ragdoll_overlap_filtered(
            set,
            centre,
            radius,
            None,
            null_mut(),
            hits,
            capacity,
            count,
            total,
            error,
        )
    }
}

/// `ragdoll_overlap`, limited to the parts that `filter` accepts. `user` is passed to `filter`.
/// `filter`, `user` and `total` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_overlap_filtered(
    set: Option<&RagdollSet>,
    centre: RagdollDVec3,
    radius: f32,
    filter: RagdollFilter,
    user: *mut c_void,
    hits: *mut RagdollPartHit,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    total: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    // SAFETY: the caller vouches for `filter` and `user`.
    let filter = unsafe { passing(filter, user) };
    answer(count, "count", error, || {
        let ragdolls = &given(set, "set")?.ragdolls;
        let (mut few, mut many) = ([PartHit::default(); 128], Vec::new());
        let found = ragdolls.overlap_filtered(centre.into(), radius, &filter, &mut few)?;
        let kept = found.min(capacity);
        if kept > few.len() {
            many.resize(kept, PartHit::default());
            let again = ragdolls.overlap_filtered(centre.into(), radius, &filter, &mut many)?;
            many.truncate(again);
        }
        let kept = few.get(..kept).unwrap_or(&many);
        // SAFETY: `hits` is null or `capacity` defs.
        let count = unsafe { check::fill_array(hits, capacity, "hits", kept) }?;
        check::offer(total, found);
        Ok(count)
    })
}

/// Reads how a ragdoll lies, and the ground under it, for a get-up to start from.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_get_lying(
    set: Option<&RagdollSet>,
    body: RagdollId,
    scenery: Option<&RagdollScenery>,
    lying: *mut RagdollLying,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        let ragdolls = &given(set, "set")?.ragdolls;
        let Lying { rotation, face_up, ground, normal, .. } =
            given(scenery, "scenery")?.with(|scenery| ragdolls.lying(body.into(), scenery))?;
        let value = RagdollLying {
            struct_size: RagdollLying::SIZE,
            face_up: face_up.into(),
            has_ground: ground.is_some().into(),
            rotation: rotation.into(),
            normal: normal.into(),
            ground: ground.unwrap_or_default().into(),
        };
        // SAFETY: `lying` is null or a def.
        unsafe { check::fill(lying, "lying", value) }
    })
}
