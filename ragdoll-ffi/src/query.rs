//! Questions about the drawn parts, for shooting, looting and getting up.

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

/// Where a query met a drawn part.
#[repr(C)]
pub struct RagdollPartHit {
    /// Set by `ragdoll_default_part_hit()`.
    pub struct_size: u32,
    /// Index into the desc's parts.
    pub part: u32,
    /// Whose part it is. Its bits are zero if a cast met nothing.
    pub body: RagdollId,
    /// On the part's surface, in the world, in metres. If the query's origin or centre is inside
    /// the part, it is that.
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

/// How a body lies. Its torso is its heaviest part, its pelvis is its root, and up is against gravity.
#[repr(C)]
#[derive(Default)]
pub struct RagdollLying {
    /// Set by `ragdoll_default_lying()`.
    pub struct_size: u32,
    /// Whether the chest faces up more than down.
    pub face_up: Flag,
    /// Whether there is ground within 1000 m under the pelvis.
    pub has_ground: Flag,
    /// The torso's turn from its rest pose. It takes +Z to the way that the chest faces, and +Y
    /// toward the head.
    pub rotation: RagdollQuat,
    /// The ground's unit normal, or up if there is no ground.
    pub normal: RagdollVec3,
    /// The point under the pelvis, in the world, in metres, or zero if there is no ground.
    pub ground: RagdollDVec3,
}

/// Finds the first drawn part that a ray or a swept ball meets, of any active or settled body. One
/// that starts inside a part meets it at once. Its `groups` are ignored, and scenery does not stop it.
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

/// Returns whether a query may meet this part of this body. It may read the set, and must return normally.
pub type RagdollFilter =
    Option<unsafe extern "C" fn(user: *mut c_void, body: RagdollId, part: u32) -> Flag>;

/// `filter` and `user` must be sound for as long as the result is used.
unsafe fn passing(
    filter: RagdollFilter,
    user: *mut c_void,
) -> impl Fn(ragdoll_core::RagdollId, usize) -> bool {
    move |body, part| {
        // SAFETY: the contract is the same.
        filter.is_none_or(|filter| unsafe { filter(user, body.into(), part as u32) }.into())
    }
}

/// `ragdoll_cast`, which meets only what passes the `filter`. `user` is given to that. Both may be NULL.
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

/// Finds the bodies with a drawn part within `radius` of `centre`, in metres, and writes the nearest part
/// of each, nearest first, as far as `capacity` allows. `count` gets how many were written, and
/// `total`, which may be NULL, how many there are. It allocates only to write more than 128.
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

/// `ragdoll_overlap`, which finds only what passes the `filter`. `user` is given to that. Both may be NULL, and
/// so may `total`.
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

/// Reads how a body lies, and the ground under it, for a get-up to start from.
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
