//! What happened in the last step.

use crate::check::{self, Def, answer, given, guard};
use crate::handles::{RagdollId, RagdollObjectId};
use crate::set::RagdollSet;
use crate::status::{RagdollError, RagdollStatus};
use crate::values::{Flag, RAGDOLL_NONE, RagdollDVec3, RagdollVec3};
use ragdoll_core::{Event, EventKind, Push, Stats};
use std::mem::MaybeUninit;

/// What happened: one of `RAGDOLL_EVENT_...`. Skip any kind that you do not know.
pub type RagdollEventKind = u32;

/// A part hit scenery, or the `other` ragdoll, faster than `impact_speed`. The event is not
/// repeated while the part rests there.
pub const RAGDOLL_EVENT_IMPACT: RagdollEventKind = 0;
/// The ragdoll came to rest, or was put in a lying pose without being solved.
pub const RAGDOLL_EVENT_SETTLED: RagdollEventKind = 1;
/// A settled ragdoll became active.
pub const RAGDOLL_EVENT_WOKE: RagdollEventKind = 2;
/// A moving object squeezed the ragdoll against something.
pub const RAGDOLL_EVENT_CRUSHED: RagdollEventKind = 3;
/// The ragdoll is no longer simulated.
pub const RAGDOLL_EVENT_ENDED: RagdollEventKind = 4;
/// The ragdoll could not reach its follow target.
pub const RAGDOLL_EVENT_MISSED: RagdollEventKind = 5;
/// A scenery query gave an unusable result, such as NaN or a zero normal.
pub const RAGDOLL_EVENT_BAD_SCENERY: RagdollEventKind = 6;
/// A seed's previous pose was too far away to derive the root's velocity from.
pub const RAGDOLL_EVENT_SEED_JUMPED: RagdollEventKind = 7;
/// A ragdoll with muscle tone was hit too hard, or forced too far from its target pose, and should
/// fall.
pub const RAGDOLL_EVENT_KNOCKED_DOWN: RagdollEventKind = 8;
/// The `grip` on `part` broke.
pub const RAGDOLL_EVENT_GRIP_BROKE: RagdollEventKind = 9;
/// The ragdoll entered the water with this `user_id`, at `point` and `speed`.
pub const RAGDOLL_EVENT_SPLASH: RagdollEventKind = 10;
/// The ragdoll was on its feet or getting up, and is now falling.
pub const RAGDOLL_EVENT_LOST_BALANCE: RagdollEventKind = 11;
/// The ragdoll is steady again. `point` is on the ground under it, and `normal` is the direction
/// that it faces.
pub const RAGDOLL_EVENT_RECOVERED: RagdollEventKind = 12;
/// The ragdoll has got up. `point` and `normal` are as for `RAGDOLL_EVENT_RECOVERED`.
pub const RAGDOLL_EVENT_STOOD: RagdollEventKind = 13;

/// Something that happened to a ragdoll, which may have been destroyed since.
#[repr(C)]
#[derive(Default)]
pub struct RagdollEvent {
    /// Set by `ragdoll_default_event()`.
    pub struct_size: u32,
    /// What happened.
    pub kind: RagdollEventKind,
    /// The ragdoll that the event is about.
    pub body: RagdollId,
    /// Where the ragdoll was hit or crushed, or else its root's position, in world space, in
    /// metres.
    pub point: RagdollDVec3,
    /// For an impact or a crush: your own id for the surface.
    pub user_id: u64,
    /// For an impact or a crush: the surface's unit normal.
    pub normal: RagdollVec3,
    /// For an impact or a crush: the closing speed, in m/s.
    pub speed: f32,
    /// For an impact or a crush: an index into the desc's parts.
    pub part: u32,
    /// The number of the grip that broke.
    pub grip: u32,
    /// For an impact between ragdolls: the other ragdoll.
    pub other: RagdollId,
}

impl From<Event> for RagdollEvent {
    fn from(
        Event { body, kind, part, point, normal, speed, user_id, grip, other, .. }: Event,
    ) -> Self {
        let kind = match kind {
            EventKind::Impact => RAGDOLL_EVENT_IMPACT,
            EventKind::Settled => RAGDOLL_EVENT_SETTLED,
            EventKind::Woke => RAGDOLL_EVENT_WOKE,
            EventKind::Crushed => RAGDOLL_EVENT_CRUSHED,
            EventKind::Ended => RAGDOLL_EVENT_ENDED,
            EventKind::Missed => RAGDOLL_EVENT_MISSED,
            EventKind::BadScenery => RAGDOLL_EVENT_BAD_SCENERY,
            EventKind::SeedJumped => RAGDOLL_EVENT_SEED_JUMPED,
            EventKind::KnockedDown => RAGDOLL_EVENT_KNOCKED_DOWN,
            EventKind::GripBroke => RAGDOLL_EVENT_GRIP_BROKE,
            EventKind::Splash => RAGDOLL_EVENT_SPLASH,
            EventKind::LostBalance => RAGDOLL_EVENT_LOST_BALANCE,
            EventKind::Recovered => RAGDOLL_EVENT_RECOVERED,
            EventKind::Stood => RAGDOLL_EVENT_STOOD,
            _ => RAGDOLL_NONE,
        };
        let (body, point, normal) = (body.into(), point.into(), normal.into());
        Self {
            struct_size: Self::SIZE,
            kind,
            body,
            point,
            user_id,
            normal,
            speed,
            part: part as u32,
            grip: grip as u32,
            other: other.into(),
        }
    }
}

/// An impulse that a ragdoll applied to a prop, or to a surface that has `report_pushes`.
#[repr(C)]
#[derive(Default)]
pub struct RagdollPush {
    /// Set by `ragdoll_default_push()`.
    pub struct_size: u32,
    /// The ragdoll that pushed.
    pub body: RagdollId,
    /// The surface's object.
    pub object: RagdollObjectId,
    /// Your own id for the surface.
    pub user_id: u64,
    /// Where the impulse acts, in world space, in metres.
    pub point: RagdollDVec3,
    /// The impulse on the object at `point`, in N s.
    pub impulse: RagdollVec3,
    /// The angular impulse on the object about `point`, in N m s.
    pub angular_impulse: RagdollVec3,
    /// Whether the push is only a settled ragdoll's weight. Do not wake a sleeping prop for it.
    pub is_resting: Flag,
}

impl From<Push> for RagdollPush {
    fn from(
        Push { body, object, user_id, point, impulse, angular_impulse, is_resting, .. }: Push,
    ) -> Self {
        let (body, object, point) = (body.into(), object.into(), point.into());
        let (impulse, angular_impulse) = (impulse.into(), angular_impulse.into());
        Self {
            struct_size: Self::SIZE,
            body,
            object,
            user_id,
            point,
            impulse,
            angular_impulse,
            is_resting: is_resting.into(),
        }
    }
}

/// A set's statistics, as of the last `ragdoll_step`.
#[repr(C)]
#[derive(Default)]
pub struct RagdollStats {
    /// Set by `ragdoll_default_stats()`.
    pub struct_size: u32,
    /// Ragdolls that are active.
    pub active: u32,
    /// Ragdolls that are settled.
    pub settled: u32,
    /// Inner steps solved, summed over the ragdolls.
    pub solved: u32,
    /// Events to be read.
    pub events: u32,
    /// Events for which `max_events` left no room.
    pub events_lost: u32,
    /// Pushes to be read.
    pub pushes: u32,
    /// Pushes for which `max_events` left no room.
    pub pushes_lost: u32,
    /// Results of scenery queries that could not be used.
    pub bad_answers: u32,
    /// Ragdolls that were settled by force, since they were jammed. On open ground there are none.
    pub forced: u32,
}

/// Writes the events of the last `ragdoll_step`, and of the calls that led up to it, and gives
/// their `count`. A `capacity` of the set's `max_events` is always enough. With a NULL array and a
/// `capacity` of zero it only gives the count.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_read_events(
    set: Option<&RagdollSet>,
    events: *mut RagdollEvent,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    // SAFETY: `events` is null or `capacity` defs.
    answer(count, "count", error, || unsafe {
        check::fill_array(events, capacity, "events", given(set, "set")?.ragdolls.events())
    })
}

/// Writes the pushes of the last `ragdoll_step`, and gives their `count`. A `capacity` of the set's
/// `max_events` is always enough. With a NULL array and a `capacity` of zero it only gives the
/// count.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_read_pushes(
    set: Option<&RagdollSet>,
    pushes: *mut RagdollPush,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    // SAFETY: `pushes` is null or `capacity` defs.
    answer(count, "count", error, || unsafe {
        check::fill_array(pushes, capacity, "pushes", given(set, "set")?.ragdolls.pushes())
    })
}

/// Reads a set's counts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_get_stats(
    set: Option<&RagdollSet>,
    stats: *mut RagdollStats,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        let ragdolls = &given(set, "set")?.ragdolls;
        let Stats {
            active, settled, solved, events_lost, pushes_lost, bad_answers, forced, ..
        } = ragdolls.stats();
        let value = RagdollStats {
            struct_size: RagdollStats::SIZE,
            active,
            settled,
            solved,
            events: ragdolls.events().len() as u32,
            events_lost,
            pushes: ragdolls.pushes().len() as u32,
            pushes_lost,
            bad_answers,
            forced,
        };
        // SAFETY: `stats` is null or a def.
        unsafe { check::fill(stats, "stats", value) }
    })
}
