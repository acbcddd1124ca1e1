//! Holds a point of a part to an anchor.
//!
//! A grip is projected like any other constraint, but with a limit on its force. Whatever it cannot close
//! becomes slack, which is reeled in at a gentle pace, so a grip never flings a body or tears it open.

use super::track::Track;
use super::{Anchor, Grip};
use crate::handle::RagdollId;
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
const SLOWEST_RUB: f32 = 0.1;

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
    /// How far from the anchor the point may be just now, once it has taken hold.
    slack: Option<Vec3>,
    /// How fast that shrinks, in m/s.
    reel: f32,
    /// In newtons, averaged.
    pub force: Vec3,
    pub broken: bool,
}

plain!(Attachment { grip, track, goal, velocity, spin, slack, reel, force, broken });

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
        self.anchor(scenery, end).is_none_or(|anchor| anchor.position.distance(self.goal) > 1e-4)
    }

    pub(super) fn is_moving(&self) -> bool {
        self.velocity.length() > 1e-3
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
        let Some(Motion { position: goal, velocity, spin, .. }) = self.anchor(scenery, end) else {
            return self.broken = true;
        };
        self.spin = spin;
        let travel = (goal - std::mem::replace(&mut self.goal, goal)).as_vec3();
        self.velocity = if self.slack.is_some() { travel / time } else { velocity };
    }

    /// Where an anchor that is no ragdoll is from `origin`, `time` seconds from the end of the step.
    pub fn anchor_at(&self, origin: DVec3, time: f32) -> Vec3 {
        (self.goal - origin).as_vec3() + self.velocity * time
    }

    /// Reels in some slack, and returns what closes the rest of a `gap` in a substep of `time`. It holds
    /// this `mass`.
    pub fn pull(&mut self, gap: Vec3, mass: f32, time: f32) -> Law {
        let slack = self.slack.unwrap_or(gap);
        let length = slack.length();
        self.reel =
            (self.reel + REEL_ACCELERATION * time).min(REEL_RATE * length + 0.1).min(FASTEST_REEL);
        let slack =
            *self.slack.insert(slack.clamp_length_max((length - self.reel * time).max(0.0)));
        let most = self
            .grip
            .break_force
            .map_or(STRONGEST * mass, |force| 1.5 * force)
            .min(HARSHEST * mass);
        Law::Point { velocity: (gap - slack) / time, most: most * time }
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
            stiffness: torque * time / (turning - self.spin).length().max(SLOWEST_RUB),
        }
    }

    /// Takes stock of a substep of `time`.
    pub fn review(&mut self, result: &Impulses, time: f32) {
        self.slack = self.slack.map(|slack| slack + result.shortfall * time);
        self.force += (result.impulse / time - self.force) * (time / AVERAGING).min(1.0);
        self.broken = self.grip.break_force.is_some_and(|force| self.force.length() > force);
    }
}
