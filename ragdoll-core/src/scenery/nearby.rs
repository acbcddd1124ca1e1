//! How scenery hands its shapes to a ragdoll.

use super::Surface;
use glam::{DVec3, Quat, Vec3};
use std::fmt;

/// A convex piece of scenery, along the world's axes and **relative to [`Nearby::centre`]**, in
/// metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Piece {
    /// Everything behind a plane: the points `p` with `normal · p <= offset`.
    Plane {
        /// Of unit length, out of the solid.
        normal: Vec3,
        /// The plane's distance from the centre, along the normal, in metres.
        offset: f32,
    },
    /// A triangle that stops bodies from both sides. Its winding does not matter, and it need not
    /// share vertices with its neighbours.
    Triangle([Vec3; 3]),
    /// A solid box.
    Box {
        /// Its centre, in metres.
        position: Vec3,
        /// Its rotation about that centre.
        rotation: Quat,
        /// Its full size along its own axes, in metres.
        size: Vec3,
    },
    /// Every point within `radius` of a segment. A ball if its ends are the same.
    Capsule {
        /// One end of the segment, in metres.
        from: Vec3,
        /// The other end, in metres.
        to: Vec3,
        /// Half its thickness, in metres.
        radius: f32,
    },
    /// Marks the pieces that follow as the whole surface of a convex solid. [`Nearby::add_hull`]
    /// adds this marker.
    Hull {
        /// The number of triangles that follow.
        triangles: u32,
    },
}

/// A box around one ragdoll, which [`Scenery::gather`](super::Scenery::gather) fills.
pub struct Nearby<'a> {
    centre: DVec3,
    half_size: Vec3,
    groups: u32,
    times: [f32; 2],
    receive: &'a mut dyn FnMut(&Surface, Piece),
}

impl<'a> Nearby<'a> {
    /// A box, in metres, that passes each piece to `receive`. The library makes its own; this is
    /// for testing a [`Scenery`](super::Scenery).
    pub fn new(
        centre: DVec3,
        half_size: Vec3,
        groups: u32,
        receive: &'a mut dyn FnMut(&Surface, Piece),
    ) -> Self {
        Self { centre, half_size, groups, times: [0.0; 2], receive }
    }

    /// The same box, for other [`Nearby::times`], in seconds.
    pub fn during(self, times: [f32; 2]) -> Self {
        Self { times, ..self }
    }

    /// The start and the end of the interval that the box covers, in seconds from now; negative is
    /// the past. A moving piece is handed over as it is now, if its [`Motion`](super::Motion)
    /// brings it into the box in that interval.
    pub fn times(&self) -> [f32; 2] {
        self.times
    }

    /// The box's centre in world space, in metres.
    pub fn centre(&self) -> DVec3 {
        self.centre
    }

    /// Half the box's size along the world's axes, in metres.
    pub fn half_size(&self) -> Vec3 {
        self.half_size
    }

    /// The collision groups that stop this ragdoll.
    pub fn groups(&self) -> u32 {
        self.groups
    }

    /// Hands over pieces that share a surface. A surface in none of the box's groups is skipped.
    pub fn add(&mut self, surface: &Surface, pieces: impl IntoIterator<Item = Piece>) {
        if surface.groups & self.groups != 0 {
            pieces.into_iter().for_each(|piece| (self.receive)(surface, piece));
        }
    }

    /// Hands over a solid convex hull, as all the `triangles` of its surface, wound either way. A
    /// body that starts inside it comes out.
    pub fn add_hull(
        &mut self,
        surface: &Surface,
        triangles: impl IntoIterator<Item = [Vec3; 3], IntoIter: ExactSizeIterator>,
    ) {
        let triangles = triangles.into_iter();
        self.add(surface, [Piece::Hull { triangles: triangles.len() as u32 }]);
        self.add(surface, triangles.map(Piece::Triangle));
    }
}

impl fmt::Debug for Nearby<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut nearby = f.debug_struct("Nearby");
        nearby.field("centre", &self.centre).field("half_size", &self.half_size);
        nearby.field("groups", &self.groups).field("times", &self.times).finish_non_exhaustive()
    }
}
