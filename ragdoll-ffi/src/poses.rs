//! Poses of bones, which C and Rust lay out differently.

use crate::check;
use crate::status::Result;
use crate::values::{RAGDOLL_MAX_BONES, RagdollTransform};
use ragdoll_core::Transform;
use std::sync::{Mutex, PoisonError};

/// The most transforms kept on the stack. Threads that need more take turns with the set's scratch.
const ON_STACK: usize = 128;

/// Lends `count` transforms in Rust's layout, from the stack or else from `room`.
pub(crate) fn with_room<T>(
    room: &Mutex<Vec<Transform>>,
    count: usize,
    work: impl FnOnce(&mut [Transform]) -> Result<T>,
) -> Result<T> {
    let (mut few, mut many) = ([Transform::IDENTITY; ON_STACK], None);
    work(few.get_mut(..count).unwrap_or_else(|| {
        let many: &mut Vec<_> =
            &mut **many.insert(room.lock().unwrap_or_else(PoisonError::into_inner));
        grown(many, count)
    }))
}

/// The first `count` transforms of `room`, which grows to hold them.
pub(crate) fn grown(room: &mut Vec<Transform>, count: usize) -> &mut [Transform] {
    room.resize(room.len().max(count), Transform::IDENTITY);
    &mut room[..count]
}

/// Iterates over a C pose. Unless null, `pose` must hold `count` elements while they are read.
pub(crate) unsafe fn bones(
    pose: *const RagdollTransform,
    count: usize,
    name: &str,
) -> Result<impl ExactSizeIterator<Item = Transform> + Clone> {
    // SAFETY: the contract is the same.
    unsafe { check::array(pose, count, RAGDOLL_MAX_BONES, name) }?;
    // SAFETY: `pose` has just been checked. No reference is kept, as a call's output may alias it.
    Ok((0..count).map(move |index| unsafe { pose.add(index).read() }.into()))
}

/// Copies two poses into `room`, which is as long as both.
pub(crate) fn copy_pair(
    first: impl ExactSizeIterator<Item = Transform>,
    second: impl Iterator<Item = Transform>,
    room: &mut [Transform],
) -> (&[Transform], &[Transform]) {
    let count = first.len();
    room.iter_mut().zip(first.chain(second)).for_each(|(to, bone)| *to = bone);
    room.split_at(count)
}
