//! Poses of bones, which C and Rust lay out differently.

use crate::check;
use crate::status::Result;
use crate::values::{RAGDOLL_MAX_BONES, RagdollTransform};
use ragdoll_core::Transform;

/// Lends `count` transforms in Rust's layout, on the stack for up to 512.
pub(crate) fn with_room<T>(
    count: usize,
    work: impl FnOnce(&mut [Transform]) -> Result<T>,
) -> Result<T> {
    match count {
        0 => work(&mut []),
        1..=512 => work(&mut [Transform::IDENTITY; 512][..count]),
        _ => work(&mut vec![Transform::IDENTITY; count]),
    }
}

/// Lends a copy of a pose, which must be null or have `count` elements.
pub(crate) unsafe fn with_pose<T>(
    pose: *const RagdollTransform,
    count: usize,
    name: &str,
    work: impl FnOnce(&[Transform]) -> Result<T>,
) -> Result<T> {
    // SAFETY: the contract is the same.
    let pose = unsafe { check::array(pose, count, RAGDOLL_MAX_BONES, name) }?;
    let start = pose.as_ptr();
    with_room(count, |room| {
        for (index, to) in room.iter_mut().enumerate() {
            // SAFETY: it has just been checked. No reference is kept, as `work` may write over it.
            *to = unsafe { start.add(index).read() }.into();
        }
        work(room)
    })
}
