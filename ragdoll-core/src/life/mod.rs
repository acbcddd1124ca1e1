//! What acts on a figure beside gravity and scenery: muscles, reflexes, grips and water.
//!
//! This is their state, and their forces on the solver's rigid bodies. `stepping::living` applies them.

mod course;
mod grip;
mod hold;
mod muscle;
mod reflex;
mod sinew;
mod tone;
mod water;
mod wilt;

pub(crate) use course::Course;
pub use grip::{Anchor, Grip};
pub(crate) use hold::Hold;
pub(crate) use sinew::Sinew;
pub use tone::{Muscles, Tone};
pub(crate) use water::BODY_DENSITY;
pub use water::Water;

use crate::frame::Frame;
use crate::limits::MAX_GRIPS;
use crate::math;
use crate::rig::Model;
use crate::save::{Reader, Saved, Sink, saved};
use glam::{DVec3, Quat, Vec3};
use reflex::Reflex;

/// The fewest substeps in a whole step: with muscles at work, and with a grip.
const TONED_SUBSTEPS: f32 = 12.0;
const GRIPPED_SUBSTEPS: f32 = 16.0;
/// Legs that are stronger than this are not made to give way.
const STEADY_LEGS: f32 = 0.1;

/// A figure's muscles and grips.
#[derive(Debug, Default)]
pub(crate) struct Life {
    pub muscles: Muscles,
    /// One for each part. The root's holds it to the world.
    pub sinews: Vec<Sinew>,
    /// Of the target pose's root.
    pub course: Course,
    /// Where that is at the end of the step.
    pub goal: DVec3,
    /// Whether the target is a pose of bones, which the drawn bones then keep to.
    pub boned: bool,
    /// The speed that recent hits add up to, in m/s.
    stagger: f32,
    /// Whether its root has been reported as too far from the target's.
    pub astray: bool,
    pub reflex: Reflex,
    /// How far it has sagged as its tone fades, 0 to 1.
    wilt: f32,
    pub holds: [Option<Hold>; MAX_GRIPS],
    /// Whether another ragdoll's grip is on it.
    pub gripped: bool,
    /// Its [`Options::pile`](crate::Options::pile).
    pub pile: u32,
    /// In this step: whether any muscle works, and the parts that are wholly animated, as bits.
    pub toned: bool,
    pub animated: u64,
}

saved!(Life {
    muscles,
    sinews,
    course,
    goal,
    boned,
    stagger,
    astray,
    reflex,
    wilt in 0.0..=1.0,
    holds,
    gripped,
    pile,
    toned,
    animated
});

/// A figure's [`Life`], if it has been given one. The memory outlives it.
#[derive(Debug, Default)]
pub(crate) struct Living {
    present: bool,
    memory: Option<Box<Life>>,
}

impl Living {
    #[inline]
    pub fn get(&self) -> Option<&Life> {
        self.memory.as_deref().filter(|_| self.present)
    }

    #[inline]
    pub fn get_mut(&mut self) -> Option<&mut Life> {
        self.memory.as_deref_mut().filter(|_| self.present)
    }

    pub fn end(&mut self) {
        self.present = false;
    }

    /// The one that it has, or last had.
    pub fn memory(&mut self) -> &mut Life {
        self.memory.get_or_insert_default()
    }

    /// A blank one, with no sinews.
    pub fn start(&mut self) -> &mut Life {
        self.present = true;
        let life = self.memory();
        let mut sinews = std::mem::take(&mut life.sinews);
        sinews.clear();
        *life = Life { sinews, ..Life::default() };
        life
    }

    /// The fewest substeps that it needs in a whole step: none, if it does nothing.
    #[inline]
    pub fn substeps(&self) -> f32 {
        match self.get() {
            Some(life) if life.has_grips() => GRIPPED_SUBSTEPS,
            Some(life) if life.toned => TONED_SUBSTEPS,
            _ => 0.0,
        }
    }
}

impl Saved for Living {
    const SHAPE: u64 = Life::SHAPE;

    fn save(&self, to: &mut impl Sink) {
        to.add(self.present);
        self.get().iter().for_each(|life| life.save(to));
    }

    fn load(&mut self, from: &mut Reader<'_>) -> Option<()> {
        self.end();
        if from.read()? { self.start().load(from) } else { Some(()) }
    }
}

/// One substep.
#[derive(Clone, Copy)]
pub(crate) struct Moment {
    /// Its length, and its start from the end of the step, in seconds.
    pub length: f32,
    pub start: f32,
}

impl Life {
    /// Goes limp and lets go, with the pose of `parts` about `origin` as its target.
    pub fn reset(&mut self, model: &Model, origin: DVec3, parts: &[Frame]) {
        let mut sinews = std::mem::take(&mut self.sinews);
        sinews.resize(parts.len(), Sinew::default());
        *self = Self { muscles: self.muscles, sinews, ..Self::default() };
        self.sinews.iter_mut().for_each(Sinew::slacken);
        self.aim_at(model, origin, parts);
        self.course = Course::at(self.course.position);
        self.sinews.iter_mut().for_each(|sinew| sinew.before = sinew.target);
    }

    /// Whether one that has been loaded suits a figure of this many `parts`.
    pub fn fits(&self, parts: usize) -> bool {
        self.sinews.len() == parts
            && self.muscles.validate().is_ok()
            && self.holds.iter().flatten().all(|hold| hold.grip.validate(parts).is_ok())
    }

    pub fn has_grips(&self) -> bool {
        self.gripped || self.holds.iter().any(Option::is_some)
    }

    /// Whether its root follows the target's.
    pub fn follows(&self, model: &Model) -> bool {
        let root = &self.sinews[model.topology.root];
        root.animated > 0.0 || (root.strength > 0.0 && self.muscles.root_force > 0.0)
    }

    /// Whether something other than scenery keeps it where it is.
    pub fn is_held(&self, model: &Model) -> bool {
        self.has_grips() || self.follows(model)
    }

    /// Whether it is not to be slumped.
    pub fn keeps_its_feet(&self, model: &Model) -> bool {
        let mut legs = self.sinews.iter().zip(0..).filter(|(_, part)| model.legs >> part & 1 == 1);
        self.is_held(model) || legs.any(|(leg, _)| leg.strength.max(leg.animated) > STEADY_LEGS)
    }

    /// Whether it must not settle, however still it is.
    pub fn is_busy(&self, model: &Model) -> bool {
        self.follows(model)
            || self.reflex.is_at_work()
            || self.sinews.iter().any(Sinew::is_changing)
            || self.holds.iter().flatten().any(Hold::is_moving)
    }

    /// Moves its fades and its targets on by the host's `dt`.
    pub fn tick(&mut self, dt: f32) {
        let interval = self.course.tick(dt);
        for sinew in &mut self.sinews {
            sinew.tick(dt, interval, self.muscles.recovery);
        }
        self.stagger = (self.stagger - dt * self.muscles.knockdown_speed).max(0.0);
        self.holds.iter_mut().flatten().for_each(|hold| _ = hold.course.tick(dt));
    }

    /// Subtracts `by` from every position.
    pub fn shift_origin(&mut self, by: DVec3) {
        self.course.transport(|point| point - by, Quat::IDENTITY);
        self.goal -= by;
        self.holds.iter_mut().flatten().for_each(|hold| hold.shift_origin(by));
    }

    /// Takes its target along with a body that is `moved` and turned.
    pub fn transport(&mut self, model: &Model, moved: impl Fn(DVec3) -> DVec3, turn: Quat) {
        self.course.transport(moved, turn);
        let root = &mut self.sinews[model.topology.root];
        [root.target, root.before] =
            [root.target, root.before].map(|own| math::normalize(math::compose(turn, own)));
        root.spin = math::rotate(turn, root.spin);
    }
}

/// A vector that is fit to be kept: finite, and with no negative zero, which depends on a pack's
/// other lanes.
fn kept(vector: Vec3) -> Vec3 {
    if vector.is_finite() { vector + Vec3::ZERO } else { Vec3::ZERO }
}
