//! The shapes that a world is made of.

use crate::check::{self, answer, given};
use crate::status::{RagdollError, RagdollStatus, Result};
use crate::values::{RagdollPlacement, RagdollVec3};
use glam::{Vec2, Vec3};
use ragdoll_world::Geometry;
use ragdoll_world::limits::*;
use std::mem::MaybeUninit;

/// A validated, immutable shape, which any number of worlds can share. Lengths are in metres, or in
/// the unit of the world that it is added to.
pub struct RagdollGeometry(pub(crate) Geometry);

/// One geometry in a compound.
#[repr(C)]
pub struct RagdollChild {
    /// The child's placement in the compound's space.
    pub placement: RagdollPlacement,
    /// Any geometry but a plane.
    pub geometry: *const RagdollGeometry,
}

fn create(
    geometry: Option<&mut MaybeUninit<Box<RagdollGeometry>>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
    build: impl FnOnce() -> Result<Geometry>,
) -> RagdollStatus {
    answer(geometry, "geometry", error, || Ok(Box::new(RagdollGeometry(build()?))))
}

fn vectors(points: &[RagdollVec3]) -> Vec<Vec3> {
    points.iter().map(|&point| point.into()).collect()
}

/// Makes a solid half-space: everything behind the plane through the origin with this `normal`. For
/// a floor, `normal` is up.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_geometry_create_plane(
    normal: RagdollVec3,
    geometry: Option<&mut MaybeUninit<Box<RagdollGeometry>>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    create(geometry, error, || Ok(Geometry::plane(normal.into())?))
}

/// Makes a solid box of this full size in metres, centred on the origin.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_geometry_create_box(
    size: RagdollVec3,
    geometry: Option<&mut MaybeUninit<Box<RagdollGeometry>>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    create(geometry, error, || Ok(Geometry::box_of(size.into())?))
}

/// Makes a solid ball of this `radius` in metres, centred on the origin.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_geometry_create_ball(
    radius: f32,
    geometry: Option<&mut MaybeUninit<Box<RagdollGeometry>>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    create(geometry, error, || Ok(Geometry::ball(radius)?))
}

/// Makes a solid capsule: every point within `radius` of a segment, in metres.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_geometry_create_capsule(
    from: RagdollVec3,
    to: RagdollVec3,
    radius: f32,
    geometry: Option<&mut MaybeUninit<Box<RagdollGeometry>>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    create(geometry, error, || Ok(Geometry::capsule(from.into(), to.into(), radius)?))
}

/// Makes the convex hull of `points`, in metres. It is solid to ragdolls, and a two-sided surface
/// to casts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_geometry_create_convex_hull(
    points: *const RagdollVec3,
    point_count: usize,
    geometry: Option<&mut MaybeUninit<Box<RagdollGeometry>>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    create(geometry, error, || {
        // SAFETY: `points` is null or as long as its count.
        let points = unsafe { check::array(points, point_count, MAX_HULL_POINTS, "points") }?;
        Ok(Geometry::convex_hull(&vectors(points))?)
    })
}

/// Makes a two-sided triangle mesh, in metres. `indices` holds three indices into `vertices` for
/// each triangle. Triangles that have no area, or repeat another, are dropped.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_geometry_create_mesh(
    vertices: *const RagdollVec3,
    vertex_count: usize,
    indices: *const u32,
    triangle_count: usize,
    geometry: Option<&mut MaybeUninit<Box<RagdollGeometry>>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    create(geometry, error, || {
        // SAFETY: each array is null or as long as its count.
        let (vertices, triangles) = unsafe {
            (
                check::array(vertices, vertex_count, MAX_MESH_VERTICES, "vertices")?,
                check::array(indices.cast(), triangle_count, MAX_MESH_TRIANGLES, "indices")?,
            )
        };
        Ok(Geometry::mesh(&vectors(vertices), triangles)?)
    })
}

/// Makes terrain, in metres, from at least 2 `columns` and 2 `rows`. `heights` has `columns * rows`
/// elements, and `heights[row * columns + column]` is the y of the point at x = `column * cell_x`
/// and z = `row * cell_z`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_geometry_create_heightfield(
    heights: *const f32,
    columns: usize,
    rows: usize,
    cell_x: f32,
    cell_z: f32,
    geometry: Option<&mut MaybeUninit<Box<RagdollGeometry>>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    create(geometry, error, || {
        let (count, limit) = (columns.saturating_mul(rows), MAX_HEIGHTFIELD_SIDE.pow(2));
        // SAFETY: `heights` is null or has a value for each column of each row.
        let heights = unsafe { check::array(heights, count, limit, "heights") }?;
        Ok(Geometry::heightfield(heights, columns, rows, Vec2::new(cell_x, cell_z))?)
    })
}

/// Makes one geometry out of several, which are shared and not copied.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_geometry_create_compound(
    children: *const RagdollChild,
    child_count: usize,
    geometry: Option<&mut MaybeUninit<Box<RagdollGeometry>>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    create(geometry, error, || {
        // SAFETY: `children` is null or as long as its count.
        let children =
            unsafe { check::array(children, child_count, MAX_COMPOUND_CHILDREN, "children") }?;
        let convert = |(index, child): (usize, &RagdollChild)| {
            // SAFETY: a child's geometry is null or live.
            let geometry =
                given(unsafe { child.geometry.as_ref() }, &format!("children[{index}].geometry"))?;
            Ok((child.placement.into(), geometry.0.clone()))
        };
        Ok(Geometry::compound(
            &children.iter().enumerate().map(convert).collect::<Result<Vec<_>>>()?,
        )?)
    })
}

/// Releases a geometry. Worlds and compounds that use it keep working.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_geometry_destroy(geometry: Option<Box<RagdollGeometry>>) {
    drop(geometry);
}
