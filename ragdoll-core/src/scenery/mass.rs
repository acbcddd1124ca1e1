//! Props: scenery that ragdolls can push.

use crate::handle::ObjectId;
use crate::limits::{MAX_PROP_SIZE, PROP_MASS};
use crate::math;
use crate::save::{Plain, Reader, Sink, shape};
use glam::{Quat, Vec3};

/// The masses of the objects in some [`Scenery`](super::Scenery).
pub trait Props {
    /// The mass of the object with this [`Surface::object`](super::Surface::object). `None` if
    /// nothing can move it.
    fn mass(&self, object: ObjectId) -> Option<Mass>;
}

/// The mass properties of a *prop*: an object that the game moves, and applies
/// [`Push`](crate::Push)es to.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mass {
    /// In kilograms.
    pub mass: f32,
    /// The centre of mass, in the object's frame, in metres.
    pub centre: Vec3,
    /// The principal moments of inertia about the centre of mass, in kg·m². An infinite moment
    /// prevents rotation about its axis.
    pub inertia: Vec3,
    /// Rotates X, Y and Z to the principal axes, in the object's frame.
    pub axes: Quat,
    /// How the prop is free to move.
    pub mount: Mount,
    /// How far a hinge or a slider is from its stops now: backward, and forward along its axis. In
    /// radians or metres, and infinite by default.
    pub play: [f32; 2],
}

/// How a prop is free to move. Points and axes are in its own frame, and an axis has any length but
/// zero.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Mount {
    /// It moves and turns freely, as a crate does.
    #[default]
    Free,
    /// It only turns, as a door or a seesaw does.
    Hinge {
        /// A point on the axis, in metres.
        point: Vec3,
        /// The axis of rotation.
        axis: Vec3,
    },
    /// It only slides, as a platform on a spring does.
    Slider {
        /// The direction of travel.
        axis: Vec3,
    },
    /// It is a living character, and keeps its own velocity. It nudges a body aside, and steps over
    /// one that does not yield.
    Walker,
}

impl Plain for Mount {
    const SHAPE: u64 = shape(&[("Free", 0), ("Hinge", 0), ("Slider", 0), ("Walker", 0)]);

    fn write(&self, to: &mut impl Sink) {
        match *self {
            Self::Free => to.add(0_u8),
            Self::Hinge { point, axis } => to.add((1_u8, point, axis)),
            Self::Slider { axis } => to.add((2_u8, axis)),
            Self::Walker => to.add(3_u8),
        }
    }

    fn read(from: &mut Reader<'_>) -> Option<Self> {
        Some(match from.read::<u8>()? {
            0 => Self::Free,
            1 => Self::Hinge { point: from.read()?, axis: from.read()? },
            2 => Self::Slider { axis: from.read()? },
            3 => Self::Walker,
            _ => return None,
        })
    }
}

impl Plain for Mass {
    const SHAPE: u64 = shape(&[("Mass", Mount::SHAPE)]);

    fn write(&self, to: &mut impl Sink) {
        let Self { mass, centre, inertia, axes, mount, play } = *self;
        to.add((mass, centre, inertia.to_array().map(f32::to_bits)));
        to.add((axes, mount, play.map(f32::to_bits)));
    }

    fn read(from: &mut Reader<'_>) -> Option<Self> {
        let ((mass, centre, inertia), (axes, mount, play)): ((_, _, [u32; 3]), (_, _, [u32; 2])) =
            from.read()?;
        Some(Self {
            mass,
            centre,
            inertia: inertia.map(f32::from_bits).into(),
            axes,
            mount,
            play: play.map(f32::from_bits),
        })
    }
}

impl Mass {
    /// A free prop of this `mass` in kilograms, with this `inertia` about its own origin and axes,
    /// in kg·m².
    pub fn new(mass: f32, inertia: Vec3) -> Self {
        Self {
            mass,
            centre: Vec3::ZERO,
            inertia,
            axes: Quat::IDENTITY,
            mount: Mount::Free,
            play: [f32::INFINITY; 2],
        }
    }

    /// A free prop that is a solid box of this full `size`, in metres.
    pub fn of_box(mass: f32, size: Vec3) -> Self {
        let square = size * size;
        Self::new(
            mass,
            Vec3::new(square.y + square.z, square.z + square.x, square.x + square.y)
                * (mass / 12.0),
        )
    }

    /// A prop that is a [living character](Mount::Walker).
    pub fn walker(mass: f32) -> Self {
        Self::new(mass, Vec3::INFINITY).with_mount(Mount::Walker)
    }

    /// With this [`centre`](Mass::centre).
    pub fn with_centre(self, centre: Vec3) -> Self {
        Self { centre, ..self }
    }

    /// With this [`mount`](Mass::mount).
    pub fn with_mount(self, mount: Mount) -> Self {
        Self { mount, ..self }
    }

    /// With this [`play`](Mass::play).
    pub fn with_play(self, play: [f32; 2]) -> Self {
        Self { play, ..self }
    }

    /// The name of the first invalid field, and the rule that it breaks.
    pub(crate) fn fault(&self) -> Option<(&'static str, &'static str)> {
        let (point, axis) = match self.mount {
            Mount::Hinge { point, axis } => (point, axis),
            Mount::Slider { axis } => (Vec3::ZERO, axis),
            Mount::Free | Mount::Walker => (Vec3::ZERO, Vec3::X),
        };
        let rules = [
            (PROP_MASS.contains(&self.mass), "mass", "from 1e-4 to 1e12 kg"),
            (self.centre.length() <= MAX_PROP_SIZE, "centre", "within 1e5 m"),
            (
                self.inertia.cmpge(Vec3::splat(1e-12)).all(),
                "inertia",
                "at least 1e-12 kg·m² about each axis",
            ),
            (math::is_rotation(self.axes), "axes", "a unit quaternion"),
            (point.length() <= MAX_PROP_SIZE, "point", "within 1e5 m"),
            (axis.try_normalize().is_some(), "axis", "finite and not zero"),
            (!self.play.iter().any(|it| it.is_nan()), "play", "two numbers"),
        ];
        rules.into_iter().find(|rule| !rule.0).map(|(_, field, rule)| (field, rule))
    }
}
