//! Holds a point of a part to an anchor.
//!
//! A grip is projected like any other constraint, but with a limit on its force. Whatever it cannot close
//! becomes slack, which is reeled in at a gentle pace, so a grip never flings a body or tears it open.

use super::moment::{Moment, kept};
use super::track::Track;
use super::{Anchor, Grip};
use crate::handle::RagdollId;
use crate::rig::{Model, Rig};
use crate::save::plain;
use crate::scenery::Checked;
use crate::solver::Body;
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

/// A grip at work.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Attachment {
    pub grip: Grip,
    /// Of an [`Anchor::Point`].
    pub(super) track: Track,
    /// Where the anchor is at the end of the step, and its velocity in it.
    pub goal: DVec3,
    velocity: Vec3,
    /// How far from the anchor the point may be just now, once it has taken hold.
    slack: Option<Vec3>,
    /// How fast that shrinks, in m/s.
    reel: f32,
    /// In newtons, averaged.
    pub force: Vec3,
    pub broken: bool,
}

plain!(Attachment { grip, track, goal, velocity, slack, reel, force, broken });

/// A point of a body.
struct End<'a> {
    body: &'a mut Body<f32>,
    arm: Vec3,
}

impl<'a> End<'a> {
    /// For a `point` in the frame of `part`.
    fn new(model: &Model, part: usize, point: Vec3, body: &'a mut Body<f32>) -> Self {
        let drawing = model.layout.drawings.get(&model.constants, part);
        let local = drawing.to_part.rotate((point - Vec3::from(drawing.centre)).into());
        Self { arm: body.outward(local).into(), body }
    }

    /// Where it will be after this substep.
    fn next(&self) -> Vec3 {
        Vec3::from(self.body.centre + self.body.next.at(self.arm.into())) + self.arm
    }

    fn turn(&self, impulse: Vec3) -> Vec3 {
        self.body.response(self.arm.cross(impulse).into()).into()
    }

    /// How far an impulse moves it.
    fn give(&self, impulse: Vec3) -> Vec3 {
        impulse * self.body.inverse_mass + self.turn(impulse).cross(self.arm)
    }

    fn push(&mut self, impulse: Vec3) {
        let turn = self.turn(impulse);
        self.body.next.shift += (impulse * self.body.inverse_mass).into();
        self.body.next.turn += turn.into();
    }
}

impl Attachment {
    pub fn new(grip: Grip) -> Self {
        let goal = if let Anchor::Point(point) = grip.anchor { point } else { DVec3::ZERO };
        let (track, velocity, force) = (Track::at(goal), Vec3::ZERO, Vec3::ZERO);
        Self { grip, track, goal, velocity, slack: None, reel: 0.0, force, broken: false }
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
        self.anchor(scenery, end).is_none_or(|(goal, _)| goal.distance(self.goal) > 1e-4)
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

    /// Where its anchor is at the end of the step, and its velocity, unless it is gone.
    fn anchor(&self, scenery: &Checked<'_>, end: f64) -> Option<(DVec3, Vec3)> {
        Some(match self.grip.anchor {
            Anchor::Point(_) => (self.track.after(end as f32), self.track.velocity()),
            Anchor::Object { object, point } => {
                let motion = scenery.motion(object)?.after(end);
                let goal = motion.to_world(point.as_dvec3());
                (goal, motion.velocity_at(goal))
            }
            Anchor::Part { .. } => (self.goal, Vec3::ZERO),
        })
    }

    /// Gets ready for a step of `time`, in which the anchor goes on from where it was.
    pub fn aim(&mut self, time: f32, scenery: &Checked<'_>, end: f64) {
        let Some((goal, velocity)) = self.anchor(scenery, end) else { return self.broken = true };
        let travel = (goal - std::mem::replace(&mut self.goal, goal)).as_vec3();
        self.velocity = if self.slack.is_some() { travel / time } else { velocity };
    }

    /// Acts for one substep, unless its anchor is another ragdoll.
    pub fn pull(&mut self, rig: &Rig, origin: DVec3, bodies: &mut [Body<f32>], moment: Moment) {
        if self.partner().is_some() {
            return;
        }
        let Grip { part, point, .. } = self.grip;
        let mut end = End::new(&rig.0.model, part, point, &mut bodies[part]);
        let anchor =
            (self.goal - origin).as_vec3() + self.velocity * (moment.start + moment.length);
        let gap =
            if rig.desc().flat { (anchor - end.next()).with_z(0.0) } else { anchor - end.next() };
        let impulse = self.close(gap, |it| end.give(it), rig.0.model.mass, moment.length);
        end.push(impulse);
    }

    /// The impulse that closes a `gap` in a substep of `time`, where `give` says what one does.
    fn close(&mut self, gap: Vec3, give: impl Fn(Vec3) -> Vec3, mass: f32, time: f32) -> Vec3 {
        let [x, y, z] = Vec3::AXES.map(give);
        let volume = x.dot(y.cross(z));
        if self.broken || volume <= 0.0 {
            return Vec3::ZERO;
        }
        let slack = self.slack.unwrap_or(gap);
        let length = slack.length();
        self.reel =
            (self.reel + REEL_ACCELERATION * time).min(REEL_RATE * length + 0.1).min(FASTEST_REEL);
        let slack = slack.clamp_length_max((length - self.reel * time).max(0.0));
        let error = gap - slack;
        let needed =
            Vec3::new(error.dot(y.cross(z)), error.dot(z.cross(x)), error.dot(x.cross(y))) / volume;
        let most = self
            .grip
            .break_force
            .map_or(STRONGEST * mass, |force| 1.5 * force)
            .min(HARSHEST * mass);
        let share = (most * time * time / (needed.length() + 1e-30)).min(1.0);
        self.slack = Some(kept(slack + error * (1.0 - share)));
        let impulse = kept(needed * share);
        self.force =
            kept(self.force + (impulse / (time * time) - self.force) * (time / AVERAGING).min(1.0));
        self.broken = self.grip.break_force.is_some_and(|force| self.force.length() > force);
        impulse
    }

    /// Acts for one substep of `time` between the body that it holds and the one that it is
    /// anchored to, whose origin is `apart` from its own.
    pub fn pull_together(
        &mut self,
        [rig, other]: [&Rig; 2],
        apart: Vec3,
        [own, others]: [&mut Body<f32>; 2],
        time: f32,
    ) {
        let Anchor::Part { part, point, .. } = self.grip.anchor else { return };
        let mut held = End::new(&rig.0.model, self.grip.part, self.grip.point, own);
        let mut anchor = End::new(&other.0.model, part, point, others);
        let gap = apart + anchor.next() - held.next();
        let gap = if rig.desc().flat && other.desc().flat { gap.with_z(0.0) } else { gap };
        let mass = rig.0.model.mass.max(other.0.model.mass);
        let impulse = self.close(gap, |it| held.give(it) + anchor.give(it), mass, time);
        held.push(impulse);
        anchor.push(-impulse);
    }
}
