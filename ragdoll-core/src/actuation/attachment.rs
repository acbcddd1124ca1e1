//! Holds a point of a part to an anchor.
//!
//! A grip is projected like any other constraint, but with a limit on its force. Whatever it cannot close
//! becomes slack, which is reeled in at a gentle pace, so a grip never flings a body or tears it open.

use super::motor::turn_between;
use super::track::Track;
use super::{Anchor, Grip};
use crate::handle::RagdollId;
use crate::limits::MAX_SPIN;
use crate::math;
use crate::save::plain;
use crate::scenery::{Checked, Motion};
use crate::solver::{Impulses, Law};
use glam::{DVec3, Quat, Vec3};

/// The most that an unbreakable grip accelerates what it holds by, in m/s².
const STRONGEST: f32 = 80.0;
/// The same for any grip, whatever its breaking force.
const HARSHEST: f32 = 500.0;
/// The time over which its force is averaged, in seconds.
const AVERAGING: f32 = 0.05;
/// Slack is reeled in with this acceleration in m/s², and at most at this share of it per second, and this
/// speed in m/s.
const REEL_ACCELERATION: f32 = 10.0;
const REEL_RATE: f32 = 6.0;
const FASTEST_REEL: f32 = 10.0;

/// A grip rubs as a hand round a wrist does, or a body would swing from it for minutes. Its torque is
/// its force at this arm, in metres at the size of a human, and fades below this spin, in rad/s.
const FRICTION_ARM: f32 = 0.035;
const SLOWEST_SLIP: f32 = 0.1;

/// A held angle's error is closed by this share in a substep, and at most at this spin, in rad/s.
const TURN_SHARE: f32 = 0.5;
const FASTEST_TURN: f32 = 10.0;
/// A small error is closed at this rate in 1/s, and this much more for each radian of it. Depenetration leaves such
/// errors, and to close one at once would turn it into energy.
const TURN_RATES: [f32; 2] = [2.0, 150.0];

/// A grip at work.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Attachment {
    pub grip: Grip,
    /// Of an [`Anchor::Point`].
    pub(super) track: Track,
    /// Where the anchor is at the end of the step, and its velocity and spin in it.
    pub goal: DVec3,
    velocity: Vec3,
    spin: Vec3,
    /// The rotation that it holds its part at by then, once it has taken hold. That of a grip on another
    /// ragdoll is in the frame of that one's part.
    facing: Option<Quat>,
    /// How far from the anchor the point may be just now, once it has taken hold.
    slack: Option<Vec3>,
    /// How fast that shrinks, in m/s.
    reel: f32,
    /// In newtons, averaged.
    pub force: Vec3,
    pub broken: bool,
}

plain!(Attachment { grip, track, goal, velocity, spin, facing, slack, reel, force, broken });

impl Attachment {
    pub fn new(grip: Grip) -> Self {
        let goal = if let Anchor::Point(point) = grip.anchor { point } else { DVec3::ZERO };
        let (track, velocity, force) = (Track::at(goal), Vec3::ZERO, Vec3::ZERO);
        Self {
            grip,
            track,
            goal,
            velocity,
            spin: Vec3::ZERO,
            facing: None,
            slack: None,
            reel: 0.0,
            force,
            broken: false,
        }
    }

    /// Moves its anchor, which is a point.
    pub fn move_to(&mut self, point: DVec3) {
        self.grip.anchor = Anchor::Point(point);
        self.track.set(point);
    }

    /// The ragdoll that it is anchored to.
    pub fn partner(&self) -> Option<(RagdollId, usize)> {
        if let Anchor::Part { body, part, .. } = self.grip.anchor {
            Some((body, part))
        } else {
            None
        }
    }

    /// Whether its anchor, at `end` seconds from the host's time, is not where the last step left it.
    pub fn is_left_behind(&self, scenery: &Checked<'_>, end: f64) -> bool {
        self.anchor(scenery, end).is_none_or(|anchor| {
            let turned = self
                .facing
                .zip(self.wanted_facing(&anchor))
                .is_some_and(|(was, is)| turn_between(was, is).length() > 1e-4);
            turned || anchor.position.distance(self.goal) > 1e-4
        })
    }

    fn wanted_facing(&self, anchor: &Motion) -> Option<Quat> {
        Some(math::normalize(math::compose(anchor.rotation, self.grip.rotation?)))
    }

    /// Takes its anchor on to `end` seconds from the host's time with no pull, and returns how far that is.
    pub fn skip(&mut self, scenery: &Checked<'_>, skipped: f64, end: f64) -> Option<Vec3> {
        let anchor = self
            .anchor(scenery, end)
            .filter(|_| self.slack.is_some() && self.partner().is_none())?;
        if self.has_jumped(&anchor, skipped) {
            return None;
        }
        self.facing = None;
        Some((anchor.position - std::mem::replace(&mut self.goal, anchor.position)).as_vec3())
    }

    /// Whether its `anchor` is on an object that has been put somewhere else in the last `time`.
    fn has_jumped(&self, anchor: &Motion, time: f64) -> bool {
        let was = Motion { position: self.goal, velocity: self.velocity, ..*anchor };
        matches!(self.grip.anchor, Anchor::Object { .. })
            && self.slack.is_some()
            && anchor.has_jumped(&was, time as f32, 0.0)
    }

    pub(super) fn is_moving(&self) -> bool {
        self.velocity.length() > 1e-3 || (self.facing.is_some() && self.spin.length() > 1e-3)
    }

    pub(super) fn shift_origin(&mut self, by: DVec3) {
        self.track.transport(|point| point - by, Quat::IDENTITY);
        self.goal -= by;
        if let Anchor::Point(point) = &mut self.grip.anchor {
            *point -= by;
        }
    }

    /// Where its anchor is at the end of the step and how it moves, unless it is gone.
    fn anchor(&self, scenery: &Checked<'_>, end: f64) -> Option<Motion> {
        let at = |position, velocity| Motion { position, velocity, ..Motion::default() };
        Some(match self.grip.anchor {
            Anchor::Point(_) => at(self.track.after(end as f32), self.track.velocity()),
            Anchor::Object { object, point } => {
                let motion = scenery.motion(object)?.after(end);
                let position = motion.to_world(point.as_dvec3());
                Motion { position, velocity: motion.velocity_at(position), ..motion }
            }
            Anchor::Part { .. } => at(self.goal, Vec3::ZERO),
        })
    }

    /// Gets ready for a step of `time`, in which the anchor goes on from where it was.
    pub fn aim(&mut self, time: f32, scenery: &Checked<'_>, end: f64) {
        let anchor =
            self.anchor(scenery, end).filter(|anchor| !self.has_jumped(anchor, time.into()));
        let Some(anchor @ Motion { position: goal, velocity, spin, .. }) = anchor else {
            return self.broken = true;
        };
        let facing = self.wanted_facing(&anchor);
        let turn = std::mem::replace(&mut self.facing, facing).zip(facing);
        self.spin = turn
            .map_or(spin, |(was, is)| (turn_between(was, is) / time).clamp_length_max(MAX_SPIN));
        let travel = (goal - std::mem::replace(&mut self.goal, goal)).as_vec3();
        self.velocity = if self.slack.is_some() { travel / time } else { velocity };
    }

    /// Where an anchor that is no ragdoll is from `origin`, `time` seconds from the end of the step.
    pub fn anchor_at(&self, origin: DVec3, time: f32) -> Vec3 {
        (self.goal - origin).as_vec3() + self.velocity * time
    }

    /// Reels in some slack, and returns what closes a `share` of the rest of a `gap` in a substep of `time`. It holds
    /// this `mass`.
    pub fn pull(&mut self, gap: Vec3, mass: f32, share: f32, time: f32) -> Law {
        let slack = self.slack.unwrap_or(gap);
        let length = slack.length();
        self.reel =
            (self.reel + REEL_ACCELERATION * time).min(REEL_RATE * length + 0.1).min(FASTEST_REEL);
        let slack =
            *self.slack.insert(slack.clamp_length_max((length - self.reel * time).max(0.0)));
        let whole = (gap - slack) / time;
        Law::Point {
            velocity: whole + (self.velocity - whole) * (1.0 - share),
            most: self.most_force(mass) * time,
        }
    }

    fn most_force(&self, mass: f32) -> f32 {
        self.grip.break_force.map_or(STRONGEST * mass, |force| 1.5 * force).min(HARSHEST * mass)
    }

    /// If it holds the angle, what turns a part from its `rotation` in a substep of `time`, which starts
    /// `start` seconds from the end of the step. `frame` is the rotation of the ragdoll's part that it is
    /// anchored to. Its torque is its force on this `mass`, at this `arm`.
    pub fn turn(
        &self,
        [rotation, frame]: [Quat; 2],
        mass: f32,
        arm: f32,
        start: f32,
        time: f32,
    ) -> Option<Law> {
        let error = turn_between(rotation, math::compose(frame, self.facing?)) + self.spin * start;
        // No faster than it can stop, with all of its mass at twice the arm.
        let fastest =
            (self.most_force(mass) / (2.0 * mass * arm) * error.length()).sqrt().min(FASTEST_TURN);
        let rate = (TURN_RATES[0] + TURN_RATES[1] * error.length()).min(TURN_SHARE / time);
        let spin = self.spin + (error * rate).clamp_length_max(fastest);
        Some(Law::Turn { spin, most: self.most_force(mass) * arm * time })
    }

    /// For a figure of this `scale`, in N·m.
    pub fn friction_torque(&self, scale: f32) -> f32 {
        FRICTION_ARM * scale * self.force.length()
    }

    /// What resists a part of a figure of this `scale` that is `turning` against its anchor, in a
    /// substep of `time`.
    pub fn friction(&self, turning: Vec3, scale: f32, time: f32) -> Law {
        let torque = self.friction_torque(scale);
        Law::Damper {
            spin: self.spin,
            stiffness: torque * time / (turning - self.spin).length().max(SLOWEST_SLIP),
        }
    }

    /// Takes stock of a substep of `time`.
    pub fn review(&mut self, result: &Impulses, time: f32) {
        self.slack = self.slack.map(|slack| slack + result.shortfall * time);
        self.force += (result.impulse / time - self.force) * (time / AVERAGING).min(1.0);
        self.broken = self.grip.break_force.is_some_and(|force| self.force.length() > force);
    }
}
