//! How a host hands its shapes to a ragdoll.

use crate::check::{self, given, guard};
use crate::status::{RagdollError, RagdollStatus, Result};
use crate::surface::RagdollSurface;
use crate::values::{RagdollDVec3, RagdollQuat, RagdollVec3};
use ragdoll_core::{Nearby, Piece, Surface};
use ragdoll_world::limits::MAX_MESH_TRIANGLES;
use std::mem::MaybeUninit;

/// A box around one ragdoll, along the world's axes.
#[repr(C)]
pub struct RagdollNearby {
    /// In the world, in metres or the host's own space. Pieces are measured from here.
    pub centre: RagdollDVec3,
    /// In the same units.
    pub half_size: RagdollVec3,
    /// The collision groups that stop this ragdoll. Pieces in none of them are skipped.
    pub groups: u32,
    /// From when to when the box is wanted, in seconds from now; negative is the past. Hand over a
    /// moving piece as it is now, if its motion brings it into the box in that time.
    pub times: [f32; 2],
}

impl From<&Nearby<'_>> for RagdollNearby {
    fn from(nearby: &Nearby<'_>) -> Self {
        let (centre, half_size) = (nearby.centre().into(), nearby.half_size().into());
        Self { centre, half_size, groups: nearby.groups(), times: nearby.times() }
    }
}

/// Takes the pieces that a host's `gather` hands over. It lasts only for that call.
///
/// Pieces are in metres, or the host's own space, from the box's `centre`, and `surface` may be
/// NULL for the default. Their numbers are checked by the step, which reports bad ones as events.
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
    // SAFETY: `corners` has three for each of `count`.
    let all: &[[RagdollVec3; 3]] =
        unsafe { check::array(corners.cast(), count, MAX_MESH_TRIANGLES, "corners") }?;
    Ok(all.iter().map(|three| Piece::Triangle(three.map(Into::into))))
}

/// Hands over everything behind a plane. `normal` has unit length and points out of the solid, and
/// `offset` is the plane's distance from the centre along it.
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

/// Hands over two-sided triangles. `corners` has three for each, wound either way.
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

/// Hands over a solid convex hull, as every triangle of its surface. `corners` has three for each, wound either way.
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

/// Hands over a solid box. `position` is its centre, and `size` its full size.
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

/// Hands over every point within `radius` of a segment. It is a ball if its ends are the same.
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
