//! Vectors, rotations and constants. These layouts never change.

use glam::{DVec2, DVec3, Quat, Vec2, Vec3};
use ragdoll_core::{Bounds, Transform, limits};
use ragdoll_world::Placement;

/// The null index, as for the parent of a root.
pub const RAGDOLL_NONE: u32 = u32::MAX;
/// The most parts in one rig.
pub const RAGDOLL_MAX_PARTS: usize = 64;
/// The most shapes on one part.
pub const RAGDOLL_MAX_SHAPES: usize = 8;
/// The most bones in one skeleton.
pub const RAGDOLL_MAX_BONES: usize = 4096;
/// The length of the fixed inner step, in seconds.
pub const RAGDOLL_STEP: f64 = 1.0 / 60.0;
/// The collision group that ragdolls collide with by default.
pub const RAGDOLL_GROUP_SCENERY: u32 = 1;
/// A collision group for living characters' capsules. Ragdolls pass through it by default.
pub const RAGDOLL_GROUP_CHARACTERS: u32 = 2;

// cbindgen needs literals, so they are checked here.
const _: () = {
    assert!(RAGDOLL_MAX_PARTS == limits::MAX_PARTS && RAGDOLL_MAX_BONES == limits::MAX_BONES);
    assert!(RAGDOLL_MAX_SHAPES == limits::MAX_SHAPES && RAGDOLL_STEP == ragdoll_core::STEP);
    assert!(RAGDOLL_GROUP_SCENERY == ragdoll_core::Surface::SCENERY);
    assert!(RAGDOLL_GROUP_CHARACTERS == ragdoll_core::Surface::CHARACTERS);
};

/// C's `bool`. Any nonzero byte is true; in a Rust `bool`, one above 1 would be undefined.
#[repr(transparent)]
#[derive(Clone, Copy, Default)]
pub struct Flag(u8);

/// A direction, a size, or a position relative to a nearby origin.
#[repr(C)]
#[derive(Clone, Copy, Default)]
#[allow(missing_docs)]
pub struct RagdollVec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

/// A position in world space.
#[repr(C)]
#[derive(Clone, Copy, Default)]
#[allow(missing_docs)]
pub struct RagdollDVec3 {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

/// A 2D velocity or impulse, measured in pixels.
#[repr(C)]
#[derive(Clone, Copy, Default)]
#[allow(missing_docs)]
pub struct RagdollVec2 {
    pub x: f32,
    pub y: f32,
}

/// A position in a 2D game, in pixels.
#[repr(C)]
#[derive(Clone, Copy, Default)]
#[allow(missing_docs)]
pub struct RagdollDVec2 {
    pub x: f64,
    pub y: f64,
}

/// A rotation, as a unit quaternion. The identity is `{0, 0, 0, 1}`.
#[repr(C)]
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub struct RagdollQuat {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    pub w: f32,
}

/// A bone's pose: scaled, then rotated, then translated.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct RagdollTransform {
    /// The position of the bone's origin, in the skeleton's units.
    pub translation: RagdollVec3,
    /// The rotation about the bone's origin.
    pub rotation: RagdollQuat,
    /// The scale along the bone's own axes.
    pub scale: RagdollVec3,
}

/// A rotation about a geometry's own origin, followed by a translation.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct RagdollPlacement {
    /// The position of the geometry's origin, in metres or the world's own space.
    pub position: RagdollDVec3,
    /// The rotation about the geometry's origin.
    pub rotation: RagdollQuat,
}

/// An axis-aligned bounding box in world space.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct RagdollBounds {
    /// The minimum corner, in metres.
    pub min: RagdollDVec3,
    /// The maximum corner, in metres.
    pub max: RagdollDVec3,
}

impl Default for RagdollQuat {
    fn default() -> Self {
        Quat::IDENTITY.into()
    }
}

impl Default for RagdollTransform {
    fn default() -> Self {
        Transform::IDENTITY.into()
    }
}

impl From<Flag> for bool {
    fn from(flag: Flag) -> Self {
        flag.0 != 0
    }
}

impl From<bool> for Flag {
    fn from(flag: bool) -> Self {
        Self(flag.into())
    }
}

impl From<RagdollQuat> for Quat {
    fn from(RagdollQuat { x, y, z, w }: RagdollQuat) -> Self {
        Self::from_xyzw(x, y, z, w)
    }
}

impl From<Quat> for RagdollQuat {
    fn from(q: Quat) -> Self {
        Self { x: q.x, y: q.y, z: q.z, w: q.w }
    }
}

/// Converts both ways between two structs with the same field names.
macro_rules! mirror {
    ($c:ty, $rust:ty, $($field:ident),+) => {
        impl From<$c> for $rust {
            fn from(value: $c) -> Self {
                Self { $($field: value.$field.into()),+ }
            }
        }

        impl From<$rust> for $c {
            fn from(value: $rust) -> Self {
                Self { $($field: value.$field.into()),+ }
            }
        }
    };
}
pub(crate) use mirror;

mirror!(RagdollPlacement, Placement, position, rotation);
mirror!(RagdollBounds, Bounds, min, max);
mirror!(RagdollVec2, Vec2, x, y);
mirror!(RagdollDVec2, DVec2, x, y);
mirror!(RagdollVec3, Vec3, x, y, z);
mirror!(RagdollDVec3, DVec3, x, y, z);
mirror!(RagdollTransform, Transform, translation, rotation, scale);

/// Converts an optional index for C. Counts are limited to far less than `RAGDOLL_NONE`.
pub(crate) fn index_or_none(index: Option<usize>) -> u32 {
    index.map_or(RAGDOLL_NONE, |index| index as u32)
}
