//! Drifts a ragdoll toward the capsule that the server keeps for it.
//!
//! The drift moves every point alike and is no part of their velocity, so it can neither stretch the body
//! nor carry it past its target. Scenery still stops it.

use super::{RagdollId, RagdollSet, State};
use crate::error::Result;
use crate::events::{Event, EventKind};
use crate::limits::check_place;
use crate::save::plain;
use crate::stepping::{Environment, Figure};
use glam::{DVec3, Vec3};

/// The share of the distance that it closes per second, when it is flying and when it is still.
const RATES: [f32; 2] = [1.0, 5.0];
/// In m/s, and in m/s².
const FASTEST: f32 = 4.0;
const SLOWEST: f32 = 0.1;
const ACCELERATION: f32 = 12.0;
/// It stops this near to its target, in metres, and starts again this far from it.
const ARRIVED: f32 = 0.005;
const LEFT_BEHIND: f32 = 0.03;
/// The same for a ragdoll that would not be solved.
const LEFT_BEHIND_UNSEEN: f32 = 0.5;
/// It gives up after getting nowhere for this long, in seconds, until the target has moved this far.
const PATIENCE: f32 = 0.5;
const NEW_TARGET: f64 = 0.25;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Follow {
    pub target: Option<DVec3>,
    /// The target that it gave up on.
    pub missed: Option<DVec3>,
    /// Whether it is among the ragdolls whose target has been set since the last step.
    pub listed: bool,
    /// The drift's speed, and the speed that it would like, in m/s.
    pace: f32,
    wanted: f32,
    /// Its own speed along the drift as the step began, in m/s.
    headway: f32,
    stalled_for: f32,
}

plain!(Follow {
    target, missed, listed, pace in 0.0..=FASTEST, wanted, headway, stalled_for
});

impl Follow {
    /// With no target.
    pub fn listed(listed: bool) -> Self {
        Self { listed, ..Self::default() }
    }

    /// The way across `up` from `root` to the target, unless there is none or it has been given up.
    pub fn errand(&self, root: DVec3, up: Vec3) -> Option<Vec3> {
        let way = (self.target.filter(|_| self.missed.is_none())? - root).as_vec3();
        Some(way - up * way.dot(up))
    }
}

fn carried(figure: &Figure) -> Vec3 {
    figure.carrier.map_or(Vec3::ZERO, |carrier| carrier.motion.velocity_at(figure.origin))
}

impl RagdollSet {
    /// Gives a ragdoll a `target` to follow, or none: its capsule's position in world space, in metres, at
    /// the end of the coming step. Seeding clears it.
    ///
    /// The whole body drifts until its root is over or under the target, more firmly as it slows.
    /// It ends if the target is beyond [`Settings::follow_limit`](crate::Settings::follow_limit),
    /// and gives up with [`EventKind::Missed`] if scenery is in the way.
    pub fn follow(&mut self, body: RagdollId, target: Option<DVec3>) -> Result<()> {
        let index = self.index(body)?;
        target.map_or(Ok(()), |target| check_place(format_args!("`target`"), target))?;
        let follow = &mut self.slots[index].follow;
        follow.target = target;
        follow.missed = follow
            .missed
            .filter(|missed| target.is_some_and(|target| target.distance(*missed) < NEW_TARGET));
        if !std::mem::replace(&mut follow.listed, true) {
            self.followers.push(index as u32);
        }
        Ok(())
    }

    /// Ends the ragdolls whose new target is too far, and wakes those that it has left behind.
    pub(super) fn review_targets(&mut self, environment: &Environment<'_>) {
        let up = -self.settings.gravity.normalize_or_zero();
        for place in 0..self.followers.len() {
            let index = self.followers[place] as usize;
            self.slots[index].follow.listed = false;
            let (root, slot) = (self.drawn_root(index), &self.slots[index]);
            let Some(target) =
                slot.follow.target.filter(|_| matches!(slot.state, State::Active | State::Settled))
            else {
                continue;
            };
            let behind = slot.follow.errand(root, up).map_or(0.0, Vec3::length);
            if target.distance(root) > self.settings.follow_limit.into() {
                self.set_state(index, State::Ended);
            } else if slot.state == State::Settled
                && behind > if self.may_wake(index) { LEFT_BEHIND } else { LEFT_BEHIND_UNSEEN }
            {
                self.rouse_in_step(index, environment);
            }
        }
        self.followers.clear();
    }

    /// Looks at how a ragdoll's drift went in the last `time`.
    pub(super) fn review_drift(&mut self, index: usize, time: f32) {
        let (figure, slot) = (&mut self.figures[index], &mut self.slots[index]);
        let (follow, Some(way)) = (&mut slot.follow, figure.drift.try_normalize()) else { return };
        // What a wall takes comes out of the drift, or the body would be left moving away from the wall.
        let headway = (figure.velocity() - carried(figure)).dot(way);
        let lost = (follow.headway.min(0.0) - headway).clamp(0.0, follow.pace);
        figure.set_velocities(|_, own| own + way * lost);
        follow.pace = (follow.pace - lost).max(1e-6);

        let progress =
            ((figure.root() - slot.earlier_root).as_vec3() / time - carried(figure)).dot(way);
        let stalled = progress < 0.25 * follow.wanted.min(0.4) && figure.speed < 1.5;
        follow.stalled_for = (follow.stalled_for + if stalled { time } else { -time }).max(0.0);
        if follow.stalled_for > PATIENCE {
            self.give_up_following(index);
        }
    }

    pub(super) fn give_up_following(&mut self, index: usize) {
        let (figure, follow) = (&self.figures[index], &mut self.slots[index].follow);
        (follow.missed, follow.stalled_for) = (follow.target, 0.0);
        self.log.add(Event::new(figure.handle, EventKind::Missed, figure.root()));
    }
}

/// Sets a ragdoll's drift for a step of `time` that starts `start` seconds from the host's time.
pub(super) fn steer(
    figure: &mut Figure,
    follow: &mut Follow,
    gravity: Vec3,
    start: f32,
    time: f32,
) {
    figure.drift = Vec3::ZERO;
    if follow.target.is_none() || figure.pinned.is_some() {
        follow.pace = 0.0;
        return;
    }
    let root = figure.root() - (carried(figure) * start).as_dvec3();
    let errand = follow.errand(root, -gravity.normalize_or_zero()).unwrap_or(Vec3::ZERO);
    let distance = errand.length();
    if distance <= if follow.pace > 0.0 { ARRIVED } else { 0.5 * LEFT_BEHIND } {
        (follow.pace, follow.stalled_for) = (0.0, 0.0);
        return;
    }
    let rate = RATES[0] + (RATES[1] - RATES[0]) / (1.0 + 0.5 * figure.speed);
    follow.wanted = (rate * distance).clamp(SLOWEST, FASTEST).min(distance / time);
    follow.pace = follow.wanted.min(follow.pace + ACCELERATION * time);
    figure.drift = errand * (follow.pace / distance);
    follow.headway = (figure.velocity() - carried(figure)).dot(errand) / distance;
}
