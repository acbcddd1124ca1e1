//! How a step is shared out over the host's threads. The library starts none.

use crate::scenery::Scenery;

/// The host's job system, for [`RagdollSet::step_on`](crate::RagdollSet::step_on).
///
/// ```
/// struct Scoped;
///
/// impl ragdoll_core::Jobs for Scoped {
///     fn run(&self, count: u32, job: &(dyn Fn() + Sync)) {
///         std::thread::scope(|scope| {
///             (1..count).for_each(|_| drop(scope.spawn(job)));
///             job();
///         });
///     }
/// }
/// ```
pub trait Jobs {
    /// Calls `job` `count` times, in parallel if possible, and returns when every call has
    /// returned.
    ///
    /// Each call takes ragdolls from one queue until the queue is empty. No call waits for another
    /// to start, so the calls may also run one after the other, or fewer may be made.
    fn run(&self, count: u32, job: &(dyn Fn() + Sync));
}

/// Rayon's global pool, or the pool that the step is called from.
#[cfg(feature = "rayon")]
#[derive(Clone, Copy, Debug, Default)]
pub struct Rayon;

#[cfg(feature = "rayon")]
impl Jobs for Rayon {
    fn run(&self, count: u32, job: &(dyn Fn() + Sync)) {
        rayon_core::in_place_scope(|scope| {
            (1..count).for_each(|_| scope.spawn(|_| job()));
            job();
        });
    }
}

/// The host's job system, and scenery that the jobs may query concurrently.
#[derive(Clone, Copy)]
pub(crate) struct Threads<'a> {
    pub scenery: &'a (dyn Scenery + Sync),
    pub jobs: &'a dyn Jobs,
}
