//! Holds a point of a part to an anchor.
//!
//! A grip is solved like any other constraint, but with a limit on its force. Any gap that the
//! force cannot close becomes slack, which is reeled in gently, so a grip never flings a body or
//! tears it open.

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

/// An unbreakable grip's greatest force per kilogram held, in m/s².
const STRONGEST: f32 = 80.0;
/// The cap on any grip's force per kilogram, whatever its breaking force.
const HARSHEST: f32 = 500.0;
/// The time over which a grip's force is averaged, in seconds.
const AVERAGING: f32 = 0.05;
/// The limits on reeling in slack: an acceleration in m/s², a fraction of the slack per second, and
/// a speed in m/s.
const REEL_ACCELERATION: f32 = 10.0;
const REEL_RATE: f32 = 6.0;
const FASTEST_REEL: f32 = 10.0;

/// A grip has rotational friction, or a body would swing from it for minutes. The torque is the
/// grip's force at this lever arm, in metres at human size, and fades below this spin, in rad/s.
const FRICTION_ARM: f32 = 0.035;
const SLOWEST_SLIP: f32 = 0.1;

/// A held angle's error is closed by at most this fraction in a substep, and at most at this spin,
/// in rad/s.
const TURN_SHARE: f32 = 0.5;
const FASTEST_TURN: f32 = 10.0;
/// The error is closed at the first rate, in 1/s, plus the second for each radian of error.
/// Depenetration leaves small errors, and closing one at once would add energy.
const TURN_RATES: [f32; 2] = [2.0, 150.0];

/// A grip and its solver state.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Attachment {
    pub grip: Grip,
    /// The path of an [`Anchor::Point`].
    pub(super) track: Track,
    /// The anchor's position at the end of the step, and its velocity and spin during the step.
    pub goal: DVec3,
    velocity: Vec3,
    spin: Vec3,
    /// The part's target rotation at the end of the step, once the grip has taken hold. For a grip
    /// on another ragdoll, it is in the frame of that ragdoll's part.
    facing: Option<Quat>,
    /// The gap now allowed between the held point and the anchor, once the grip has taken hold.
    slack: Option<Vec3>,
    /// How fast the slack shrinks, in m/s.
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

    /// Moves an [`Anchor::Point`].
    pub fn move_to(&mut self, point: DVec3) {
        self.grip.anchor = Anchor::Point(point);
        self.track.set(point);
    }

    /// The ragdoll and part of an [`Anchor::Part`].
    pub fn partner(&self) -> Option<(RagdollId, usize)> {
        if let Anchor::Part { body, part, .. } = self.grip.anchor {
            Some((body, part))
        } else {
            None
        }
    }

    /// Whether the anchor, at `end` seconds from the host's time, has gone, or has moved or turned
    /// since the last step.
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

    /// Advances the anchor over `skipped` seconds, to `end` seconds from the host's time, without
    /// pulling. Returns its displacement, or `None` if the figure should not follow it.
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

    /// Whether the `anchor` is on an object that has been teleported in the last `time` seconds.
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

    /// The anchor's motion at `end` seconds from the host's time. `None` if its object is gone.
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

    /// Sets the anchor's goal and velocity for a step of `time`. Breaks the grip if the anchor's
    /// object has gone or been teleported.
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

    /// The position of a point or object anchor relative to `origin`, `time` seconds from the end
    /// of the step.
    pub fn anchor_at(&self, origin: DVec3, time: f32) -> Vec3 {
        (self.goal - origin).as_vec3() + self.velocity * time
    }

    /// Reels in some slack, and returns the constraint that closes a `share` of the rest of the
    /// `gap` in a substep of `time`. The force limit scales with the held `mass`.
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

    /// The angular constraint on a part at `rotation`, if the grip holds its angle, for a substep
    /// of `time` that starts `start` seconds from the end of the step. `frame` is the rotation of
    /// an anchoring ragdoll's part. The torque limit is the force limit for `mass` at the lever
    /// `arm`.
    pub fn turn(
        &self,
        [rotation, frame]: [Quat; 2],
        mass: f32,
        arm: f32,
        start: f32,
        time: f32,
    ) -> Option<Law> {
        let error = turn_between(rotation, math::compose(frame, self.facing?)) + self.spin * start;
        // No faster than the grip can brake, with all the mass at twice the arm.
        let fastest =
            (self.most_force(mass) / (2.0 * mass * arm) * error.length()).sqrt().min(FASTEST_TURN);
        let rate = (TURN_RATES[0] + TURN_RATES[1] * error.length()).min(TURN_SHARE / time);
        let spin = self.spin + (error * rate).clamp_length_max(fastest);
        Some(Law::Turn { spin, most: self.most_force(mass) * arm * time })
    }

    /// The rotational friction for a figure of this `scale`, in N·m.
    pub fn friction_torque(&self, scale: f32) -> f32 {
        FRICTION_ARM * scale * self.force.length()
    }

    /// The rotational friction in a substep of `time`, as a damper on a part whose spin is
    /// `turning`, in a figure of this `scale`.
    pub fn friction(&self, turning: Vec3, scale: f32, time: f32) -> Law {
        let torque = self.friction_torque(scale);
        Law::Damper {
            spin: self.spin,
            stiffness: torque * time / (turning - self.spin).length().max(SLOWEST_SLIP),
        }
    }

    /// Updates the slack and the averaged force after a substep of `time`, and breaks the grip if
    /// it is overloaded.
    pub fn review(&mut self, result: &Impulses, time: f32) {
        self.slack = self.slack.map(|slack| slack + result.shortfall * time);
        self.force += (result.impulse / time - self.force) * (time / AVERAGING).min(1.0);
        self.broken = self.grip.break_force.is_some_and(|force| self.force.length() > force);
    }
}
