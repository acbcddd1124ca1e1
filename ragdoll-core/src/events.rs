//! What a step tells the game.

use crate::handle::{ObjectId, RagdollId};
use crate::limits::MAX_PARTS;
use crate::save::{plain, saved};
use crate::state::State;
use glam::{DVec3, Vec3};

/// Something that happened to a ragdoll. Each has a `point`; other fields that its kind does not
/// name are zero.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// The ragdoll that the event concerns.
    pub body: RagdollId,
    /// What happened.
    pub kind: EventKind,
    /// The part that was hit or crushed.
    pub part: usize,
    /// Where the part was hit or crushed; for other kinds, where the root is. In world space, in
    /// metres.
    pub point: DVec3,
    /// The unit normal of the surface that hit or crushed the part.
    pub normal: Vec3,
    /// How fast the part and that surface closed, in m/s.
    pub speed: f32,
    /// That surface's [`Surface::user_id`](crate::Surface::user_id).
    pub user_id: u64,
    /// The number of the grip that broke.
    pub grip: usize,
    /// The other ragdoll, in an impact between two.
    pub other: RagdollId,
}

plain!(Event { body, kind, part in 0..=MAX_PARTS - 1, point, normal, speed, user_id, grip, other });

/// The kinds of [`Event`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EventKind {
    /// A part hit scenery, or the `other` ragdoll, faster than
    /// [`Settings::impact_speed`](crate::Settings::impact_speed). A part reports the same surface
    /// again only after a quarter of a second with no such impact.
    Impact,
    /// The ragdoll came to rest, or was laid down.
    Settled,
    /// The ragdoll had settled, and is active again.
    Woke,
    /// A moving object squeezed the ragdoll against something. That object passes through the
    /// squeezed parts until it is clear of them.
    Crushed,
    /// The ragdoll was too far from its follow target, had no ground to be laid on, left the world,
    /// or was ended.
    Ended,
    /// The ragdoll cannot reach its follow target, and has stopped trying.
    Missed,
    /// The scenery gave an invalid answer for this ragdoll, which was ignored.
    BadScenery,
    /// The seed's previous pose was too far away for the distance to be taken as speed.
    SeedJumped,
    /// The ragdoll has muscle tone, and should go down: it was hit harder than
    /// [`Muscles::knockdown_speed`](crate::Muscles::knockdown_speed), in which case `part`,
    /// `normal` and `speed` are the last hit's, or its root was forced half its standing height
    /// from the target's. Its tone is unchanged.
    KnockedDown,
    /// The `grip` on `part` broke, at `point`.
    GripBroke,
    /// The ragdoll entered the [`Water`](crate::Water) with this `user_id`, `part` first, at a
    /// `speed` above [`Settings::impact_speed`](crate::Settings::impact_speed). It must leave the
    /// water before it can splash again.
    Splash,
    /// The ragdoll was on its feet or getting up, and is going down.
    LostBalance,
    /// The ragdoll is steady again after a blow or a stumble. `point` is on the ground under it,
    /// and `normal` is the direction that it faces.
    Recovered,
    /// The ragdoll has got up. `point` and `normal` are as for `Recovered`.
    Stood,
}

impl EventKind {
    /// What a change of state is reported as.
    pub(crate) fn of_change(was: State, is: State) -> Option<Self> {
        match (was, is) {
            _ if was == is => None,
            (_, State::Settled) => Some(Self::Settled),
            (State::Settled, State::Active) => Some(Self::Woke),
            (_, State::Ended) => Some(Self::Ended),
            _ => None,
        }
    }
}
plain!(
    enum EventKind {
        Impact,
        Settled,
        Woke,
        Crushed,
        Ended,
        Missed,
        BadScenery,
        SeedJumped,
        KnockedDown,
        GripBroke,
        Splash,
        LostBalance,
        Recovered,
        Stood,
    }
);

impl Event {
    pub(crate) fn new(body: RagdollId, kind: EventKind, point: DVec3) -> Self {
        Self {
            body,
            kind,
            part: 0,
            point,
            normal: Vec3::ZERO,
            speed: 0.0,
            user_id: 0,
            grip: 0,
            other: RagdollId::default(),
        }
    }
}

/// The impulse that a ragdoll gave to an object that has a [`Mass`](crate::Mass), or whose surface
/// has [`report_pushes`](crate::Surface::report_pushes). There may be several for one pair.
///
/// If the object has a mass, apply the push unchanged. Otherwise the push is what an immovable
/// object would have received.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Push {
    /// The ragdoll that pushed.
    pub body: RagdollId,
    /// The surface's [`object`](crate::Surface::object).
    pub object: ObjectId,
    /// The surface's [`user_id`](crate::Surface::user_id).
    pub user_id: u64,
    /// Where the push acts, in world space, in metres.
    pub point: DVec3,
    /// The impulse on the object at that point, in N·s.
    pub impulse: Vec3,
    /// The angular impulse on the object about that point, in N·m·s.
    pub angular_impulse: Vec3,
    /// Whether the push is a steady load, such as a settled ragdoll's weight, which need not wake a
    /// sleeping object.
    pub is_resting: bool,
}

plain!(Push { body, object, user_id, point, impulse, angular_impulse, is_resting });

impl Push {
    pub(crate) fn is_on_same(&self, other: &Self) -> bool {
        (self.object, self.user_id) == (other.object, other.user_id)
    }

    pub(crate) fn times(self, share: f32) -> Self {
        Self {
            impulse: self.impulse * share,
            angular_impulse: self.angular_impulse * share,
            ..self
        }
    }

    pub(crate) fn add(&mut self, other: &Self) {
        self.is_resting &= other.is_resting;
        self.impulse += other.impulse;
        self.angular_impulse +=
            other.angular_impulse + (other.point - self.point).as_vec3().cross(other.impulse);
    }
}

/// Counts, as of the last step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Ragdolls that are active, seen or not.
    pub active: u32,
    /// Ragdolls that are settled.
    pub settled: u32,
    /// How many times the last call took a ragdoll through an inner step.
    pub solved: u32,
    /// Events of the last call that there was no room for.
    pub events_lost: u32,
    /// Pushes of the last call that there was no room for.
    pub pushes_lost: u32,
    /// Answers from the scenery that the last call ignored.
    pub bad_answers: u32,
    /// Ragdolls that the last call settled by force, since they were jammed: still moving after 8 s
    /// at one spot. On open ground there are none.
    pub forced: u32,
}

plain!(Stats { active, settled, solved, events_lost, pushes_lost, bad_answers, forced });

/// Collects events and pushes in buffers of fixed capacity.
#[derive(Debug, Default)]
pub(crate) struct Log {
    room: usize,
    /// The last step's events, which are the first `shown`; then those of later calls, which the
    /// next step will show.
    events: Vec<Event>,
    shown: usize,
    lost_since: u32,
    pub pushes: Vec<Push>,
    pub stats: Stats,
}

saved!(Log { events, shown, lost_since, pushes, stats; skip room });

impl Log {
    pub fn set_room(&mut self, room: usize) {
        self.room = room;
        self.events.reserve((2 * room).saturating_sub(self.events.len()));
        self.pushes.reserve(room.saturating_sub(self.pushes.len()));
    }

    /// Whether a loaded log is valid.
    pub fn is_sound(&self) -> bool {
        self.shown <= self.events.len()
    }

    pub fn events(&self) -> &[Event] {
        &self.events[..self.shown]
    }

    /// Discards the last step's events, pushes and counts.
    pub fn open(&mut self) {
        self.events.drain(..std::mem::take(&mut self.shown));
        self.pushes.clear();
        self.stats = Stats::default();
    }

    pub fn close(&mut self) {
        self.shown = self.events.len();
        self.stats.events_lost = std::mem::take(&mut self.lost_since);
    }

    pub fn add(&mut self, event: Event) {
        if self.events.len() - self.shown < self.room {
            self.events.push(event);
        } else {
            self.lost_since = self.lost_since.saturating_add(1);
        }
    }

    /// Adds a push, or merges it with one that the same ragdoll has just given the same object.
    /// Returns whether there was room.
    pub fn add_push(&mut self, push: Push) -> bool {
        let mut own = self.pushes.iter_mut().rev().take_while(|other| other.body == push.body);
        if let Some(sum) = own.find(|other| other.is_on_same(&push)) {
            sum.add(&push);
        } else if self.pushes.len() < self.room {
            self.pushes.push(push);
        } else {
            return false;
        }
        true
    }

    /// Counts events and pushes that overflowed a buffer before they reached the log.
    pub fn add_lost(&mut self, events: u32, pushes: u32) {
        self.lost_since = self.lost_since.saturating_add(events);
        self.stats.pushes_lost = self.stats.pushes_lost.saturating_add(pushes);
    }

    /// Notes `count` bad answers given to a ragdoll at `point`.
    pub fn add_bad_answers(&mut self, body: RagdollId, point: DVec3, count: u32) {
        if count > 0 {
            self.stats.bad_answers = self.stats.bad_answers.saturating_add(count);
            self.add_bad_scenery(Event::new(body, EventKind::BadScenery, point));
        }
    }

    /// Adds a `BadScenery` event, unless its ragdoll has just had one.
    pub fn add_bad_scenery(&mut self, event: Event) {
        let mut recent = self.events[self.shown..].iter().rev().take(64);
        if !recent.any(|other| (other.body, other.kind) == (event.body, event.kind)) {
            self.add(event);
        }
    }

    /// Subtracts `by` from every position.
    pub fn shift_origin(&mut self, by: DVec3) {
        self.events.iter_mut().for_each(|event| event.point -= by);
        self.pushes.iter_mut().for_each(|push| push.point -= by);
    }
}
