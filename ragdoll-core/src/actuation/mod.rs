//! A figure's motors and attachments: what the game wants of them, and their targets for the
//! solver.

mod attachment;
mod grip;
mod motor;
mod poise;
mod reactions;
mod reflex;
mod targets;
mod tone;
mod track;

pub(crate) use attachment::Attachment;
pub use grip::{Anchor, Grip};
pub(crate) use motor::{Motor, turn_between};
pub(crate) use poise::{Poise, Stride, Wound};
pub use reactions::{Footing, Reactions, Stance};
pub use tone::{Muscles, Tone};
pub(crate) use track::Track;

use crate::frame::Frame;
use crate::limits::MAX_GRIPS;
use crate::math;
use crate::rig::Model;
use crate::save::{Reader, Saved, Sink, saved};
use glam::{DVec3, Quat};
use reflex::Reflex;

/// Legs that are stronger than this are not made to give way.
const STEADY_LEGS: f32 = 0.1;

/// A figure's muscles and grips.
#[derive(Debug, Default)]
pub(crate) struct Actuation {
    pub muscles: Muscles,
    /// One for each part. The root's motor acts against the world.
    pub motors: Vec<Motor>,
    /// The path of the target pose's root.
    pub track: Track,
    /// The target root's position at the end of the step.
    pub goal: DVec3,
    /// Whether the target is a pose of bones, which the drawn bones then keep to.
    pub boned: bool,
    /// The speed that recent hits add up to, in m/s.
    recent_hits: f32,
    /// Whether the root has been reported as too far from the target's.
    pub astray: bool,
    pub reflex: Reflex,
    pub poise: Poise,
    /// How far the figure has sagged as its tone fades, 0 to 1.
    pub wilt: f32,
    pub attachments: [Option<Attachment>; MAX_GRIPS],
    /// The attachments at the start of the slice.
    earlier_attachments: [Option<Attachment>; MAX_GRIPS],
    /// Whether another ragdoll grips this one.
    pub gripped: bool,
    /// In this step: whether any motor is active, and the parts that are wholly animated, as bits.
    pub toned: bool,
    pub animated: u64,
}

saved!(Actuation {
    muscles,
    motors,
    track,
    goal,
    boned,
    recent_hits,
    astray,
    reflex,
    poise,
    wilt in 0.0..=1.0,
    attachments,
    gripped,
    toned, animated; skip earlier_attachments });

/// A figure's [`Actuation`], if it has been given one. The allocation is kept for reuse.
#[derive(Debug, Default)]
pub(crate) struct MaybeActuation {
    present: bool,
    memory: Option<Box<Actuation>>,
}

impl MaybeActuation {
    #[inline]
    pub fn get(&self) -> Option<&Actuation> {
        self.memory.as_deref().filter(|_| self.present)
    }

    #[inline]
    pub fn get_mut(&mut self) -> Option<&mut Actuation> {
        self.memory.as_deref_mut().filter(|_| self.present)
    }

    pub fn end(&mut self) {
        self.present = false;
    }

    /// The stored actuation, whether present or ended. Allocates if there has never been one.
    pub fn memory(&mut self) -> &mut Actuation {
        self.memory.get_or_insert_default()
    }

    /// Starts a blank actuation, with no motors.
    pub fn start(&mut self) -> &mut Actuation {
        self.present = true;
        let actuation = self.memory();
        let mut motors = std::mem::take(&mut actuation.motors);
        motors.clear();
        *actuation = Actuation { motors, ..Actuation::default() };
        actuation
    }
}

impl Saved for MaybeActuation {
    const SHAPE: u64 = Actuation::SHAPE;

    fn save(&self, to: &mut impl Sink) {
        to.add(self.present);
        self.get().iter().for_each(|actuation| actuation.save(to));
    }

    fn load(&mut self, from: &mut Reader<'_>) -> Option<()> {
        self.end();
        if from.read()? { self.start().load(from) } else { Some(()) }
    }
}

impl Actuation {
    /// Makes the figure limp and releases its grips, with the pose of `parts` about `origin` as the
    /// target.
    pub fn reset(&mut self, model: &Model, origin: DVec3, parts: &[Frame]) {
        let mut motors = std::mem::take(&mut self.motors);
        motors.resize(parts.len(), Motor::default());
        *self = Self { muscles: self.muscles, motors, ..Self::default() };
        self.motors.fill(Motor::default());
        self.aim_at(model, origin, parts);
        self.track = Track::at(self.track.position);
        self.motors.iter_mut().for_each(|motor| motor.before = motor.target);
    }

    /// Whether loaded state is valid for a figure of this many `parts`.
    pub fn fits(&self, parts: usize) -> bool {
        self.motors.len() == parts
            && self.muscles.validate().is_ok()
            && self.poise.reactions.validate().is_ok()
            && self
                .attachments
                .iter()
                .flatten()
                .all(|attachment| attachment.grip.validate(parts).is_ok())
    }

    pub fn begin_slice(&mut self) {
        self.earlier_attachments = self.attachments;
    }

    /// Undoes the solver's changes to the attachments since [`Actuation::begin_slice`].
    pub fn discard_slice(&mut self) {
        self.attachments = self.earlier_attachments;
    }

    pub fn has_grips(&self) -> bool {
        self.gripped || self.attachments.iter().any(Option::is_some)
    }

    /// Whether the root is driven toward the target's.
    pub fn follows(&self, model: &Model) -> bool {
        let root = &self.motors[model.topology.root];
        root.animated > 0.0 || (root.strength > 0.0 && self.muscles.root_force > 0.0)
    }

    /// Whether a grip or the root's motor holds the figure.
    pub fn is_held(&self, model: &Model) -> bool {
        self.has_grips() || self.follows(model)
    }

    /// Whether the figure is held, balancing or strong in the legs, and so must not be made to
    /// collapse.
    pub fn keeps_its_feet(&self, model: &Model) -> bool {
        let mut legs = self
            .motors
            .iter()
            .zip(0..)
            .filter(|(_, part)| model.anatomy.leg_parts >> part & 1 == 1);
        self.is_held(model)
            || self.poise.is_up()
            || legs.any(|(leg, _)| leg.strength.max(leg.animated) > STEADY_LEGS)
    }

    /// Whether the figure must not settle, however still it is.
    pub fn is_busy(&self, model: &Model) -> bool {
        self.follows(model)
            || self.reflex.is_at_work()
            || self.poise.is_busy()
            || self.motors.iter().any(Motor::is_changing)
            || self.attachments.iter().flatten().any(Attachment::is_moving)
    }

    /// Advances fades, flinches and target tracks by the host's `dt`.
    pub fn tick(&mut self, dt: f32) {
        let interval = self.track.tick(dt);
        for motor in &mut self.motors {
            motor.tick(dt, interval, self.muscles.recovery);
        }
        self.recent_hits = (self.recent_hits - dt * self.muscles.knockdown_speed).max(0.0);
        self.attachments.iter_mut().flatten().for_each(|attachment| _ = attachment.track.tick(dt));
    }

    /// Subtracts `by` from every position.
    pub fn shift_origin(&mut self, by: DVec3) {
        self.track.transport(|point| point - by, Quat::IDENTITY);
        self.goal -= by;
        self.attachments.iter_mut().flatten().for_each(|attachment| attachment.shift_origin(by));
    }

    /// Carries the target along with a body that is teleported by `moved` and `turn`.
    pub fn transport(&mut self, model: &Model, moved: impl Fn(DVec3) -> DVec3, turn: Quat) {
        self.track.transport(moved, turn);
        self.poise.turn(turn);
        let root = &mut self.motors[model.topology.root];
        [root.target, root.before] =
            [root.target, root.before].map(|own| math::normalize(math::compose(turn, own)));
        root.spin = math::rotate(turn, root.spin);
    }
}
