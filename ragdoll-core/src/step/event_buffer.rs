//! The events and pushes of one step, kept in the order of their figures.
//!
//! On overflow, the last in that order are dropped. So what reaches the game does not depend on how
//! figures were packed, or shared between threads.

use crate::events::{Event, EventKind, Log, Push};
use crate::figure::Figure;
use crate::handle::{ObjectId, RagdollId};
use crate::scenery::Checked;

#[derive(Default)]
pub(crate) struct EventBuffer {
    room: usize,
    events: Vec<Event>,
    /// Each push, with the number of slices summed in it.
    pushes: Vec<(Push, u32)>,
    /// The ragdoll, clock time, object and user id of the last push.
    last_push: Option<(RagdollId, f32, ObjectId, u64)>,
    /// How many events, pushes and bad answers have been added, including any that were dropped.
    event_count: u32,
    push_count: u32,
    bad_answers: u32,
    /// How many events and pushes have been handed over.
    handed: [usize; 2],
}

impl EventBuffer {
    pub fn set_room(&mut self, room: usize) {
        self.room = room;
        self.events.reserve(room + 1);
        self.pushes.reserve(room + 1);
    }

    pub fn add(&mut self, event: Event) {
        let place = self.events.partition_point(|other| other.body.index() <= event.body.index());
        self.events.insert(place, event);
        self.events.truncate(self.room);
        self.event_count = self.event_count.saturating_add(1);
    }

    /// Adds a push that a figure gave at the time `clock`, summing it with any earlier push by that
    /// figure on the same object.
    pub fn add_push(&mut self, push: Push, clock: f32) {
        let giver = Some((push.body, clock, push.object, push.user_id));
        let slices = u32::from(std::mem::replace(&mut self.last_push, giver) != giver);
        self.push_count = self.push_count.saturating_add(slices);
        let place = self.pushes.partition_point(|other| other.0.body.index() <= push.body.index());
        let own = self.pushes[..place].iter_mut().rev();
        let mut own = own.take_while(|(other, _)| other.body == push.body);
        if let Some((sum, count)) = own.find(|(other, _)| other.is_on_same(&push)) {
            sum.add(&push);
            *count += slices;
        } else {
            self.pushes.insert(place, (push, slices));
            self.pushes.truncate(self.room);
        }
    }

    /// Notes the bad answers that the `scenery` has just given to a figure.
    #[inline]
    pub fn add_bad_answers(&mut self, figure: &Figure, scenery: &Checked<'_>) {
        let (body, count) = (figure.handle, scenery.take_bad_answers());
        if count > 0 {
            self.bad_answers = self.bad_answers.saturating_add(count);
            let end = self.events.partition_point(|other| other.body.index() <= body.index());
            let mut own = self.events[..end].iter().rev().take_while(|event| event.body == body);
            if !own.any(|event| event.kind == EventKind::BadScenery) {
                // `bad_answers` counts this event, so it is not counted again if it is dropped.
                self.events.insert(end, Event::new(body, EventKind::BadScenery, figure.origin));
                self.events.truncate(self.room);
            }
        }
    }

    /// Empties the buffers of `all` into `log`.
    pub fn hand_over<T>(all: &mut [T], buffer: fn(&mut T) -> &mut Self, log: &mut Log) {
        let (mut events, mut pushes, mut room) = (0_u32, 0_u32, 0);
        for own in all.iter_mut().map(buffer) {
            events = events.saturating_add(own.event_count);
            pushes = pushes.saturating_add(own.push_count);
            log.stats.bad_answers = log.stats.bad_answers.saturating_add(own.bad_answers);
            room = own.room;
        }
        for _ in 0..room {
            let waiting = all.iter_mut().map(buffer).filter(|it| it.handed[0] < it.events.len());
            let Some(next) = waiting.min_by_key(|it| it.events[it.handed[0]].body.index()) else {
                break;
            };
            let event = next.events[next.handed[0]];
            next.handed[0] += 1;
            if event.kind == EventKind::BadScenery {
                log.add_bad_scenery(event);
            } else {
                log.add(event);
                events -= 1;
            }
        }
        for _ in 0..room {
            let waiting = all.iter_mut().map(buffer).filter(|it| it.handed[1] < it.pushes.len());
            let Some(next) = waiting.min_by_key(|it| it.pushes[it.handed[1]].0.body.index()) else {
                break;
            };
            let (push, slices) = next.pushes[next.handed[1]];
            next.handed[1] += 1;
            pushes -= if log.add_push(push) { slices } else { 0 };
        }
        log.add_lost(events, pushes);
        for own in all.iter_mut().map(buffer) {
            own.events.clear();
            own.pushes.clear();
            (own.last_push, own.handed) = (None, [0; 2]);
            (own.event_count, own.push_count, own.bad_answers) = (0, 0, 0);
        }
    }
}
