//! A step shared out over the game's own threads.

use crate::check::{self, given, guard};
use crate::float_mode::{self, FloatMode};
use crate::scenery::RagdollScenery;
use crate::set::RagdollSet;
use crate::status::{RagdollError, RagdollStatus};
use ragdoll_core::Jobs;
use std::any::Any;
use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Mutex, PoisonError};

/// The work of one step. It is valid only until the `RagdollRunJobs` that received it returns.
pub struct RagdollJob<'a> {
    work: &'a (dyn Fn() + Sync),
    /// A job's panic, which must not unwind into the game. The stepping thread resumes it.
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

/// Your job system. It calls `ragdoll_job_run(job)` `count` times, in parallel if it can, and
/// returns when every call has returned. No call waits for another to start, so the calls may also
/// be made one after the other, or fewer may be made.
pub type RagdollRunJobs =
    Option<unsafe extern "C" fn(user: *mut c_void, count: u32, job: &RagdollJob<'_>)>;

struct Host {
    run_jobs: unsafe extern "C" fn(*mut c_void, u32, &RagdollJob<'_>),
    user: *mut c_void,
    /// The stepping thread's mode, restored for `run_jobs`, which may run the game's other jobs
    /// while it waits.
    mode: FloatMode,
}

impl Jobs for Host {
    fn run(&self, count: u32, work: &(dyn Fn() + Sync)) {
        let job = RagdollJob { work, panic: Mutex::new(None) };
        // SAFETY: the game vouched for its callback and `user`, and to be done with `job` when it
        // returns.
        self.mode.run(|| unsafe { (self.run_jobs)(self.user, count, &job) });
        if let Some(panic) = job.panic.into_inner().unwrap_or_else(PoisonError::into_inner) {
            resume_unwind(panic);
        }
    }
}

/// Steps ragdolls from the job's queue until it is empty. Any number of threads may call this at
/// once.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_job_run(job: Option<&RagdollJob<'_>>) {
    if let Some(job) = job
        && let Err(panic) = float_mode::standard(|| catch_unwind(AssertUnwindSafe(job.work)))
    {
        *job.panic.lock().unwrap_or_else(PoisonError::into_inner) = Some(panic);
    }
}

/// `ragdoll_step`, shared between as many jobs as the set's `threads` setting allows. Poses and
/// events are bit-identical. `dt` is in seconds. `user` is passed to `run_jobs`. `user` and `steps`
/// may be NULL. A `RagdollHost`'s callbacks are called from the jobs, several at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_step_on(
    set: Option<&mut RagdollSet>,
    run_jobs: RagdollRunJobs,
    user: *mut c_void,
    dt: f64,
    scenery: Option<&RagdollScenery>,
    steps: Option<&mut MaybeUninit<u32>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    let mode = FloatMode::current();
    guard(error, || {
        let (ragdolls, jobs) = (
            &mut given(set, "set")?.ragdolls,
            Host { run_jobs: given(run_jobs, "run_jobs")?, user, mode },
        );
        let taken =
            given(scenery, "scenery")?.with(|scenery| ragdolls.step_on(&jobs, dt, scenery))?;
        check::offer(steps, taken);
        Ok(())
    })
}
