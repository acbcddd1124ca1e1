//! An obstacle's properties, apart from its shape.

use crate::handle::ObjectId;
use crate::save::plain;
use crate::scenery::{Checked, Motion, Surface};
use glam::{DVec3, Vec3};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Material {
    pub friction: f32,
    pub restitution: f32,
    pub user_id: u64,
    pub object: ObjectId,
    pub report_pushes: bool,
    /// The object's index among the figure's [`Mover`]s, if it moves.
    pub mover: Option<u8>,
    /// The object's mass in an impact, in kilograms: infinite unless the object is a prop.
    pub heft: f32,
}

impl Material {
    /// A static material. Invalid coefficients get the defaults, and count as a bad answer.
    pub fn new(surface: &Surface, scenery: &Checked<'_>) -> Self {
        let sound =
            (0.0..=1e6).contains(&surface.friction) && (0.0..=1.0).contains(&surface.restitution);
        let Surface { friction, restitution, .. } =
            scenery.expect(sound.then_some(*surface)).unwrap_or_default();
        let Surface { user_id, object, report_pushes, .. } = *surface;
        let heft = scenery.heft(object);
        let report_pushes = report_pushes || heft.is_finite();
        Self { friction, restitution, user_id, object, report_pushes, mover: None, heft }
    }

    /// The material's object if that moves, and otherwise [`ObjectId::NONE`].
    pub fn moving_object(&self) -> ObjectId {
        self.mover.map_or(ObjectId::NONE, |_| self.object)
    }
}

/// How an object near a figure moves.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Mover {
    pub object: ObjectId,
    /// At the figure's origin, in m/s.
    pub velocity: Vec3,
    pub spin: Vec3,
}

impl Mover {
    pub fn new(object: ObjectId, motion: &Motion, origin: DVec3) -> Self {
        Self { object, velocity: motion.velocity_at(origin), spin: motion.spin }
    }

    /// The object's velocity at a `point` relative to the figure's origin.
    pub fn velocity_at(&self, point: Vec3) -> Vec3 {
        self.velocity + self.spin.cross(point)
    }
}

/// An object that passes through some of a figure's parts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct IgnoredCollider {
    pub object: ObjectId,
    /// The parts that it passes through, as bits. With none, nothing is ignored.
    pub parts: u64,
}

plain!(IgnoredCollider { object, parts });

impl IgnoredCollider {
    pub fn is(&self, object: ObjectId) -> bool {
        self.parts != 0 && self.object == object
    }
}
