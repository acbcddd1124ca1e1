//! Holds a point of a part to an anchor.
//!
//! A grip is projected like any other constraint, but with a limit on its force. Whatever it cannot close
//! becomes slack, which is reeled in at a gentle pace, so a grip never flings a body or tears it open.

use super::course::Course;
use super::{Moment, kept};
use crate::error::{Result, ensure};
use crate::handle::Ragdoll;
use crate::limits::{MAX_FORCE, MAX_PARTS, MAX_RIG_SIZE, check_place};
use crate::rig::{Model, Rig};
use crate::save::{Plain, Reader, Sink, plain, shape};
use crate::solver::Body;
use crate::stepping::{Environment, Figure};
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

/// What a [`Grip`] holds a part to.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Anchor {
    /// A point in world space, in metres, which [`Ragdolls::move_grip`](crate::Ragdolls::move_grip) moves.
    Point(DVec3),
    /// A point of a moving object. The grip breaks if the object is gone.
    Object {
        /// Its [`Surface::object`](crate::Surface::object).
        object: u64,
        /// In its frame, in metres.
        point: Vec3,
    },
    /// A point of another ragdoll, which feels the pull too. The grip goes if that one ends.
    Part {
        /// Whose.
        ragdoll: Ragdoll,
        /// Which of its parts.
        part: usize,
        /// In that part's frame, in metres.
        point: Vec3,
    },
}

impl Plain for Anchor {
    const SHAPE: u64 = shape(&[("Point", 0), ("Object", 0), ("Part", 0)]);

    fn write(&self, to: &mut impl Sink) {
        match *self {
            Self::Point(point) => to.add((0_u8, point)),
            Self::Object { object, point } => to.add((1_u8, object, point)),
            Self::Part { ragdoll, part, point } => to.add((2_u8, ragdoll, part, point)),
        }
    }

    fn read(from: &mut Reader<'_>) -> Option<Self> {
        Some(match from.read::<u8>()? {
            0 => Self::Point(from.read()?),
            1 => Self::Object { object: from.read()?, point: from.read()? },
            2 => Self::Part { ragdoll: from.read()?, part: from.read()?, point: from.read()? },
            _ => return None,
        })
    }
}

/// Pins a point of a part, which is free to turn about it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Grip {
    /// The part that is held.
    pub part: usize,
    /// In the part's frame, in metres.
    pub point: Vec3,
    /// What it is held to.
    pub anchor: Anchor,
    /// It breaks once its force, averaged over 0.05 s, is above this, in newtons. With `None` it never
    /// does, and stretches out of the anchor's reach at about eight times the body's weight.
    pub break_force: Option<f32>,
}

plain!(Grip { part, point, anchor, break_force });

impl Grip {
    /// One that never breaks.
    pub fn new(part: usize, point: Vec3, anchor: Anchor) -> Self {
        Self { part, point, anchor, break_force: None }
    }

    /// One that breaks at this `force`, in newtons.
    pub fn breaking_at(self, force: f32) -> Self {
        Self { break_force: Some(force), ..self }
    }

    /// For a rig of this many `parts`.
    pub(crate) fn validate(&self, parts: usize) -> Result<()> {
        let Self { part, point, anchor, break_force } = *self;
        ensure!(part < parts, "the grip's `part` is {part}, but the rig has {parts} parts");
        let near = |name: &str, point: Vec3, most: f32| {
            ensure!(point.length() <= most, "{name} is {point}; it must be within {most} m");
            Ok(())
        };
        near("the grip's `point`", point, MAX_RIG_SIZE)?;
        let force = break_force.unwrap_or(1.0);
        ensure!(
            force > 0.0 && force <= MAX_FORCE,
            "`break_force` is {force}; it must be above zero, and at most {MAX_FORCE:e} N"
        );
        match anchor {
            Anchor::Point(point) => check_place(format_args!("the anchor's `point`"), point),
            Anchor::Object { object, point } => {
                ensure!(object != 0, "the anchor's `object` is zero, which names no object");
                near("the anchor's `point`", point, 1e5)
            }
            Anchor::Part { part, point, .. } => {
                ensure!(part < MAX_PARTS, "the anchor's `part` is {part}, which no rig has");
                near("the anchor's `point`", point, MAX_RIG_SIZE)
            }
        }
    }
}

/// A grip at work.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hold {
    pub grip: Grip,
    /// Of an [`Anchor::Point`].
    pub(super) course: Course,
    /// Where the anchor is at the end of the step, and its velocity in it.
    pub(super) goal: DVec3,
    velocity: Vec3,
    /// How far from the anchor the point may be just now, once it has taken hold.
    slack: Option<Vec3>,
    /// How fast that shrinks, in m/s.
    reel: f32,
    /// In newtons, averaged.
    pub force: Vec3,
    pub broken: bool,
}

plain!(Hold { grip, course, goal, velocity, slack, reel, force, broken });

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

impl Hold {
    pub fn new(grip: Grip) -> Self {
        let goal = if let Anchor::Point(point) = grip.anchor { point } else { DVec3::ZERO };
        let (course, velocity, force) = (Course::at(goal), Vec3::ZERO, Vec3::ZERO);
        Self { grip, course, goal, velocity, slack: None, reel: 0.0, force, broken: false }
    }

    /// Moves its anchor, which is a point.
    pub fn move_to(&mut self, point: DVec3) {
        self.grip.anchor = Anchor::Point(point);
        self.course.set(point);
    }

    /// The ragdoll that it is anchored to.
    pub fn partner(&self) -> Option<(Ragdoll, usize)> {
        if let Anchor::Part { ragdoll, part, .. } = self.grip.anchor {
            Some((ragdoll, part))
        } else {
            None
        }
    }

    /// Whether its anchor is not where the last step left it.
    pub fn is_left_behind(&self, environment: &Environment<'_>) -> bool {
        self.anchor(environment).is_none_or(|(goal, _)| goal.distance(self.goal) > 1e-4)
    }

    pub(super) fn is_moving(&self) -> bool {
        self.velocity.length() > 1e-3
    }

    pub(super) fn shift_origin(&mut self, by: DVec3) {
        self.course.transport(|point| point - by, Quat::IDENTITY);
        self.goal -= by;
        if let Anchor::Point(point) = &mut self.grip.anchor {
            *point -= by;
        }
    }

    /// Where its anchor is at the end of the step, and its velocity, unless it is gone.
    fn anchor(&self, environment: &Environment<'_>) -> Option<(DVec3, Vec3)> {
        Some(match self.grip.anchor {
            Anchor::Point(_) => (self.course.after(environment.end as f32), self.course.velocity()),
            Anchor::Object { object, point } => {
                let motion = environment.scenery.motion(object)?.after(environment.end);
                let goal = motion.to_world(point.as_dvec3());
                (goal, motion.velocity_at(goal))
            }
            Anchor::Part { .. } => (self.goal, Vec3::ZERO),
        })
    }

    /// Gets ready for a step of `time`, in which the anchor goes on from where it was.
    pub(super) fn aim(&mut self, time: f32, environment: &Environment<'_>) {
        let Some((goal, velocity)) = self.anchor(environment) else { return self.broken = true };
        let travel = (goal - std::mem::replace(&mut self.goal, goal)).as_vec3();
        self.velocity = if self.slack.is_some() { travel / time } else { velocity };
    }

    /// Acts for one substep, unless its anchor is another ragdoll.
    pub(super) fn pull(
        &mut self,
        rig: &Rig,
        origin: DVec3,
        bodies: &mut [Body<f32>],
        moment: Moment,
    ) {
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
}

/// Acts for one substep of `time` on the grip with this `number`, between the body of one figure that it holds
/// and the body of the `other` that it is anchored to.
pub(crate) fn hold_together(
    (one, other): (&mut Figure, &Figure),
    number: usize,
    [own, others]: [&mut Body<f32>; 2],
    time: f32,
) {
    let (model, apart) = (&one.rig.0.model, (other.origin - one.origin).as_vec3());
    let Some(hold) = one.life.get_mut().and_then(|life| life.holds[number].as_mut()) else {
        return;
    };
    let Anchor::Part { part, point, .. } = hold.grip.anchor else { return };
    let mut held = End::new(model, hold.grip.part, hold.grip.point, own);
    let mut anchor = End::new(other.model(), part, point, others);
    let gap = apart + anchor.next() - held.next();
    let gap = if one.rig.desc().flat && other.rig.desc().flat { gap.with_z(0.0) } else { gap };
    let mass = model.mass.max(other.model().mass);
    let impulse = hold.close(gap, |it| held.give(it) + anchor.give(it), mass, time);
    held.push(impulse);
    anchor.push(-impulse);
}
