//! Grips, which pin a part to a point, an object or another ragdoll.

use crate::error::{Result, ensure};
use crate::handle::{ObjectId, RagdollId};
use crate::limits::{MAX_FORCE, MAX_PARTS, MAX_RIG_SIZE, check_place};
use crate::math;
use crate::save::{Plain, Reader, Sink, plain, shape};
use glam::{DVec3, Quat, Vec3};

/// What a [`Grip`] holds a part to.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Anchor {
    /// A point in world space, in metres, which
    /// [`RagdollSet::move_grip`](crate::RagdollSet::move_grip) moves.
    Point(DVec3),
    /// A point of a moving object. The grip breaks if the object is gone.
    Object {
        /// The object's [`Surface::object`](crate::Surface::object).
        object: ObjectId,
        /// In the object's frame, in metres.
        point: Vec3,
    },
    /// A point of another ragdoll, which feels the pull too. The grip is removed if that ragdoll
    /// ends.
    Part {
        /// The other ragdoll.
        body: RagdollId,
        /// The index of the other ragdoll's part.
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
            Self::Part { body, part, point } => to.add((2_u8, body, part, point)),
        }
    }

    fn read(from: &mut Reader<'_>) -> Option<Self> {
        Some(match from.read::<u8>()? {
            0 => Self::Point(from.read()?),
            1 => Self::Object { object: from.read()?, point: from.read()? },
            2 => Self::Part { body: from.read()?, part: from.read()?, point: from.read()? },
            _ => return None,
        })
    }
}

/// Pins a point of a part, and may hold its angle too.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Grip {
    /// The part that is held.
    pub part: usize,
    /// In the part's frame, in metres.
    pub point: Vec3,
    /// What the part is held to.
    pub anchor: Anchor,
    /// The grip breaks once its force, averaged over 0.05 s, is above this, in newtons. With `None`
    /// it never breaks, but stretches under about eight times the body's weight.
    pub break_force: Option<f32>,
    /// The part's rotation in the anchor's frame: the world's, the object's or the other part's.
    /// With `None` the part is free to turn about its point.
    pub rotation: Option<Quat>,
}

plain!(Grip { part, point, anchor, break_force, rotation });

impl Grip {
    /// An unbreakable grip on a `point` in the part's frame, in metres.
    pub fn new(part: usize, point: Vec3, anchor: Anchor) -> Self {
        Self { part, point, anchor, break_force: None, rotation: None }
    }

    /// The same grip, breaking at this `force`, in newtons.
    pub fn breaking_at(self, force: f32) -> Self {
        Self { break_force: Some(force), ..self }
    }

    /// The same grip, also holding the part at this [`rotation`](Grip::rotation), as a hand does a
    /// weapon.
    pub fn holding_rotation(self, rotation: Quat) -> Self {
        Self { rotation: Some(rotation), ..self }
    }

    /// Checks the grip against a rig of this many `parts`.
    pub(crate) fn validate(&self, parts: usize) -> Result<()> {
        let Self { part, point, anchor, break_force, rotation } = *self;
        let rotation = rotation.unwrap_or_default();
        ensure!(
            math::is_rotation(rotation),
            "the grip's `rotation` is {rotation}; it must be a unit quaternion"
        );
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
                ensure!(object != ObjectId::NONE, "the anchor's `object` names no object");
                near("the anchor's `point`", point, 1e5)
            }
            Anchor::Part { part, point, .. } => {
                ensure!(part < MAX_PARTS, "the anchor's `part` is {part}, which no rig has");
                near("the anchor's `point`", point, MAX_RIG_SIZE)
            }
        }
    }
}
