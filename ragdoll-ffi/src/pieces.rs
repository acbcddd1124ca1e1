//! How a host hands its shapes to a ragdoll.

use crate::check::{self, given, guard};
use crate::status::{RagdollError, RagdollStatus, Result};
use crate::surface::RagdollSurface;
use crate::values::{RagdollDVec3, RagdollQuat, RagdollVec3};
use ragdoll_core::{Nearby, Piece, Surface};
use ragdoll_world::limits::MAX_MESH_TRIANGLES;
use std::mem::MaybeUninit;

/// An axis-aligned box around one ragdoll, in which to gather pieces.
#[repr(C)]
pub struct RagdollNearby {
    /// The box's centre, in world space, in metres or the host's own space. Pieces are given
    /// relative to this point.
    pub centre: RagdollDVec3,
    /// The box's half extents, in the same units.
    pub half_size: RagdollVec3,
    /// The groups that this ragdoll collides with. Pieces in none of them are skipped.
    pub groups: u32,
    /// The start and end of the interval that the box is for, in seconds from now; negative is the
    /// past. Add a moving piece where it is now, if its motion brings it into the box in that
    /// interval.
    pub times: [f32; 2],
}

impl From<&Nearby<'_>> for RagdollNearby {
    fn from(nearby: &Nearby<'_>) -> Self {
        let (centre, half_size) = (nearby.centre().into(), nearby.half_size().into());
        Self { centre, half_size, groups: nearby.groups(), times: nearby.times() }
    }
}

/// Collects the pieces that a host's `gather` adds. It is valid only during that call.
///
/// Pieces are in metres, or the host's own space, relative to the box's `centre`. In every
/// `ragdoll_pieces_add_...`, `surface` may be NULL for the default. The step validates the pieces'
/// numbers, and reports bad ones as `RAGDOLL_EVENT_BAD_SCENERY`.
pub struct RagdollPieces<'a>(pub(crate) &'a mut dyn FnMut(&Surface, Piece));

unsafe fn add(
    pieces: Option<&mut RagdollPieces<'_>>,
    surface: *const RagdollSurface,
    more: impl IntoIterator<Item = Piece>,
) -> Result<()> {
    let receive = &mut given(pieces, "pieces")?.0;
    // SAFETY: `surface` is null or a def.
    let surface = unsafe { check::optional_def(surface, "surface") }?.into();
    more.into_iter().for_each(|piece| receive(&surface, piece));
    Ok(())
}

unsafe fn triangles(
    corners: *const RagdollVec3,
    count: usize,
) -> Result<impl Iterator<Item = Piece>> {
    // SAFETY: `corners` is null or has `3 * count` elements.
    let all: &[[RagdollVec3; 3]] =
        unsafe { check::array(corners.cast(), count, MAX_MESH_TRIANGLES, "corners") }?;
    Ok(all.iter().map(|three| Piece::Triangle(three.map(Into::into))))
}

/// Adds a solid half-space: everything behind a plane. `normal` has unit length and points out of
/// the solid, and `offset` is the plane's distance from the box's centre along `normal`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_pieces_add_plane(
    pieces: Option<&mut RagdollPieces<'_>>,
    surface: *const RagdollSurface,
    normal: RagdollVec3,
    offset: f32,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    let plane = Piece::Plane { normal: normal.into(), offset };
    // SAFETY: `surface` is null or a def.
    guard(error, || unsafe { add(pieces, surface, [plane]) })
}

/// Adds two-sided triangles, wound either way. `corners` has `3 * triangle_count` elements.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_pieces_add_triangles(
    pieces: Option<&mut RagdollPieces<'_>>,
    surface: *const RagdollSurface,
    corners: *const RagdollVec3,
    triangle_count: usize,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    // SAFETY: `surface` is null or a def, and `corners` is as long as the caller says.
    guard(error, || unsafe { add(pieces, surface, triangles(corners, triangle_count)?) })
}

/// Adds a solid convex hull, as all the triangles of its surface, wound either way. `corners` has
/// `3 * triangle_count` elements.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_pieces_add_hull(
    pieces: Option<&mut RagdollPieces<'_>>,
    surface: *const RagdollSurface,
    corners: *const RagdollVec3,
    triangle_count: usize,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    // SAFETY: `surface` is null or a def, and `corners` is as long as the caller says.
    guard(error, || unsafe {
        let triangles = triangles(corners, triangle_count)?;
        add(
            pieces,
            surface,
            [Piece::Hull { triangles: triangle_count as u32 }].into_iter().chain(triangles),
        )
    })
}

/// Adds a solid box. `position` is its centre, and `size` its full size.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_pieces_add_box(
    pieces: Option<&mut RagdollPieces<'_>>,
    surface: *const RagdollSurface,
    position: RagdollVec3,
    rotation: RagdollQuat,
    size: RagdollVec3,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    let (position, rotation, size) = (position.into(), rotation.into(), size.into());
    // SAFETY: `surface` is null or a def.
    guard(error, || unsafe { add(pieces, surface, [Piece::Box { position, rotation, size }]) })
}

/// Adds a capsule: every point within `radius` of a segment. Equal ends give a ball.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_pieces_add_capsule(
    pieces: Option<&mut RagdollPieces<'_>>,
    surface: *const RagdollSurface,
    from: RagdollVec3,
    to: RagdollVec3,
    radius: f32,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    let capsule = Piece::Capsule { from: from.into(), to: to.into(), radius };
    // SAFETY: `surface` is null or a def.
    guard(error, || unsafe { add(pieces, surface, [capsule]) })
}
