//! Questions about the drawn parts, for shooting, looting and getting up.

use crate::check::{self, Def, answer, given, guard};
use crate::handles::RagdollId;
use crate::scenery::{RagdollCast, RagdollScenery};
use crate::set::RagdollSet;
use crate::status::{RagdollError, RagdollStatus};
use crate::values::{Flag, RagdollDVec3, RagdollQuat, RagdollVec3};
use ragdoll_core::{Lying, PartHit};
use std::mem::MaybeUninit;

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
    // SAFETY: `cast` and `hit` are null or defs.
    guard(error, || unsafe {
        let found = given(set, "set")?.ragdolls.cast(&check::def(cast, "cast")?.convert()?)?;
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
    answer(count, "count", error, || {
        let ragdolls = &given(set, "set")?.ragdolls;
        let (mut few, mut many) = ([PartHit::default(); 128], Vec::new());
        let found = ragdolls.overlap(centre.into(), radius, &mut few)?;
        let kept = found.min(capacity);
        if kept > few.len() {
            many.resize(kept, PartHit::default());
            ragdolls.overlap(centre.into(), radius, &mut many)?;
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
