//! What ragdolls fall against. The library asks; the host, or `ragdoll-world`, answers.

mod checked;
mod floor;
mod mass;
mod motion;
mod nearby;
mod pointers;
mod surface;
mod water;

pub(crate) use checked::Checked;
pub use floor::Floor;
pub use mass::{Mass, Mount, Props};
pub use motion::{Bounds, Change, Motion};
pub use nearby::{Nearby, Piece};
pub use surface::Surface;
pub use water::Water;

use crate::handle::ObjectId;
use crate::space::Space;
use glam::{DVec3, Vec3};

/// The level, as ragdolls see it. Positions are in world space, in metres or its
/// [space](Scenery::space).
///
/// Only [`Scenery::cast`] is required. Every answer is about *now*: the end of the `dt` being
/// stepped.
pub trait Scenery {
    /// The first surface that `cast` meets. A cast that starts in touch with a surface and moves
    /// along it or away from it does not meet it.
    fn cast(&self, cast: &Cast) -> Option<Hit>;

    /// The surface under the probe's origin: the first that a ray along `probe.direction`, which is
    /// down, meets. A deck above the origin never counts.
    fn ground(&self, probe: &Cast) -> Option<Hit> {
        self.cast(probe)
    }

    /// Hands over every piece that may reach into `nearby`'s box and is in one of its groups, and
    /// returns true. The same scenery must hand over the same pieces in the same order.
    ///
    /// Without this method, ragdolls find contacts with rays from the ends of their limbs. That
    /// costs many times more, and the middle of a limb can sink into an edge.
    fn gather(&self, _nearby: &mut Nearby<'_>) -> bool {
        false
    }

    /// Where the object with this [`Surface::object`] is, and how it moves. `None` if it is gone.
    fn motion(&self, _object: ObjectId) -> Option<Motion> {
        None
    }

    /// The source of the objects' masses, if any has one. Bodies and those objects push each other.
    fn props(&self) -> Option<&dyn Props> {
        None
    }

    /// Visits the [`Surface::object`] and [`Surface::user_id`] of every object that may carry a
    /// body. Only a network needs it: the server and its clients know a carrier by its user id.
    fn objects(&self, _visit: &mut dyn FnMut(ObjectId, u64)) {}

    /// Visits every object that has changed `since` this [`Scenery::revision`], or in the host's
    /// last tick if there are no revisions, and returns true. Settled bodies near them wake if they
    /// need to.
    ///
    /// If it returns false, every settled body wakes whenever the revision changes.
    fn changes(&self, _since: Option<u64>, _visit: &mut dyn FnMut(&Change)) -> bool {
        false
    }

    /// A number that changes whenever the scenery does. While it stays the same, a ragdoll keeps
    /// its gathered pieces until it leaves their box. With `None`, a ragdoll gathers on every step.
    fn revision(&self) -> Option<u64> {
        None
    }

    /// The convention of the queries and answers. `None` means that of the set which asks. Scenery
    /// that forwards queries to a world must forward this one too.
    fn space(&self) -> Option<Space> {
        None
    }
}

/// Empty space.
impl Scenery for () {
    fn cast(&self, _: &Cast) -> Option<Hit> {
        None
    }

    fn gather(&self, _: &mut Nearby<'_>) -> bool {
        true
    }

    fn revision(&self) -> Option<u64> {
        Some(0)
    }
}

/// A ray, or a ball swept along one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cast {
    /// Where it starts, in world space, in metres.
    pub origin: DVec3,
    /// Of unit length. A world's and a set's casts take any length but zero.
    pub direction: Vec3,
    /// How far it goes, in metres.
    pub distance: f32,
    /// The ball's radius, in metres; zero for a ray.
    pub radius: f32,
    /// The cast meets only scenery in at least one of these groups.
    pub groups: u32,
}

impl Cast {
    /// A ray that meets the groups in [`Surface::SCENERY`]. Lengths are in metres.
    pub fn ray(origin: DVec3, direction: Vec3, distance: f32) -> Self {
        Self { origin, direction, distance, radius: 0.0, groups: Surface::SCENERY }
    }

    /// A swept ball that meets the groups in [`Surface::SCENERY`]. Lengths are in metres.
    pub fn ball(origin: DVec3, direction: Vec3, distance: f32, radius: f32) -> Self {
        Self { radius, ..Self::ray(origin, direction, distance) }
    }
}

/// Where a [`Cast`] met a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// How far the cast went, in metres.
    pub distance: f32,
    /// The surface's unit normal, toward the cast.
    pub normal: Vec3,
    /// The surface that the cast met.
    pub surface: Surface,
}

impl Hit {
    /// A hit on `surface`, at a `distance` in metres.
    pub fn new(distance: f32, normal: Vec3, surface: Surface) -> Self {
        Self { distance, normal, surface }
    }
}
