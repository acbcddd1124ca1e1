//! Turns parry's shapes into geometry.
//!
//! Every shape is made with [`Geometry`]'s public constructors, so C can make the same geometry,
//! and a saved world identifies it like any other. Only a shape's stored numbers are read: parry's
//! own tessellations use the platform's sine, which is not deterministic.

mod convex;
mod heightfield;
mod voxels;

use crate::geometry::{check_count, check_point};
use crate::limits::{MAX_COMPOUND_CHILDREN, MAX_SIZE, MIN_SIZE};
use crate::{Geometry, Placement};
use glam::Vec3;
use parry3d::math::Pose;
use parry3d::shape::{
    Compound, Cone, ConvexPolyhedron, Cuboid, Cylinder, Polyline, Segment, Shape, SharedShape,
    Triangle, TypedShape,
};
use ragdoll_core::__private::ensure;
use ragdoll_core::{Error, ErrorKind, Result};

/// A `SharedShape`, a `dyn Shape`, or a shape of a known type.
///
/// `Form` is inferred. It keeps the three impls apart, since parry may one day make `SharedShape` a
/// `Shape`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a shape of `ragdoll_world::parry3d`",
    note = "a shape from another version of parry is another type"
)]
pub trait ParryShape<Form> {
    fn as_dyn(&self) -> &dyn Shape;
}

pub enum Concrete {}
pub enum Erased {}

impl<S: Shape> ParryShape<Concrete> for S {
    fn as_dyn(&self) -> &dyn Shape {
        self
    }
}

impl ParryShape<Erased> for dyn Shape {
    fn as_dyn(&self) -> &dyn Shape {
        self
    }
}

impl ParryShape<Erased> for SharedShape {
    fn as_dyn(&self) -> &dyn Shape {
        &**self
    }
}

impl Geometry {
    /// A copy of one of [`parry3d`]'s shapes: a `&SharedShape`, a `&dyn Shape`, or a reference to a
    /// shape such as `Cuboid`. Every built-in kind is taken, and a custom shape is refused.
    ///
    /// The circles of cylinders and cones, rounded or not, become polygons. Those lie inside them
    /// by at most 0.5% of the radius, and by at most 1 cm up to a radius of 130 m. A shape with no
    /// thickness, such as a segment, may grow by 0.1 mm. All else is exact.
    ///
    /// ```
    /// use ragdoll_world::parry3d::{math::Pose, shape::SharedShape};
    /// use ragdoll_world::{Geometry, World};
    ///
    /// let barrel = Geometry::from_parry(&SharedShape::cylinder(0.45, 0.3))?;
    /// World::default().add(&barrel, Pose::translation(2.0, 0.45, 0.0).into(), Default::default())?;
    /// # Ok::<(), ragdoll_core::Error>(())
    /// ```
    pub fn from_parry<Form>(shape: &(impl ParryShape<Form> + ?Sized)) -> Result<Self> {
        let shape = shape.as_dyn();
        convert(shape)
            .map_err(|error| within(&format!("parry's `{:?}`", shape.shape_type()), error))
    }
}

impl From<Pose> for Placement {
    fn from(pose: Pose) -> Self {
        Self::new(pose.translation.as_dvec3(), pose.rotation)
    }
}

impl From<&Pose> for Placement {
    fn from(pose: &Pose) -> Self {
        Self::from(*pose)
    }
}

fn convert(shape: &dyn Shape) -> Result<Geometry> {
    match shape.as_typed_shape() {
        TypedShape::Ball(ball) => Geometry::ball(length(ball.radius, "radius")?.max(MIN_SIZE)),
        TypedShape::Capsule(it) => capsule(&it.segment, length(it.radius, "radius")?),
        TypedShape::Segment(segment) => capsule(segment, 0.0),
        TypedShape::Polyline(line) => polyline(line),
        TypedShape::HalfSpace(half_space) => Geometry::plane(half_space.normal),
        TypedShape::TriMesh(mesh) => Geometry::mesh(mesh.vertices(), mesh.indices()),
        TypedShape::HeightField(field) => heightfield::convert(field),
        TypedShape::Voxels(voxels) => voxels::convert(voxels),
        TypedShape::Compound(shapes) => compound(shapes),
        TypedShape::Cuboid(it) => cuboid(it, 0.0),
        TypedShape::Triangle(it) => triangle(it, 0.0),
        TypedShape::Cylinder(it) => cylinder(it, 0.0),
        TypedShape::Cone(it) => cone(it, 0.0),
        TypedShape::ConvexPolyhedron(it) => polyhedron(it, 0.0),
        TypedShape::RoundCuboid(it) => cuboid(&it.inner_shape, border(it.border_radius)?),
        TypedShape::RoundTriangle(it) => triangle(&it.inner_shape, border(it.border_radius)?),
        TypedShape::RoundCylinder(it) => cylinder(&it.inner_shape, border(it.border_radius)?),
        TypedShape::RoundCone(it) => cone(&it.inner_shape, border(it.border_radius)?),
        TypedShape::RoundConvexPolyhedron(it) => {
            polyhedron(&it.inner_shape, border(it.border_radius)?)
        }
        TypedShape::Custom(_) => Err(Error::new(
            ErrorKind::Unsupported,
            "a custom shape has no surface that can be read; \
             give its triangles to `Geometry::mesh`, or its corners to `Geometry::convex_hull`",
        )),
    }
}

fn capsule(segment: &Segment, radius: f32) -> Result<Geometry> {
    Geometry::capsule(point(segment.a, "a")?, point(segment.b, "b")?, radius.max(MIN_SIZE))
}

fn polyline(line: &Polyline) -> Result<Geometry> {
    ensure!(line.num_segments() > 0, "it has no segments");
    check_count(line.num_segments(), MAX_COMPOUND_CHILDREN, "polyline", "segments")?;
    let wires = line.segments().enumerate().map(|(index, segment)| {
        let wire = capsule(&segment, 0.0).map_err(|it| within(&format!("segment {index}"), it))?;
        Ok((Placement::IDENTITY, wire))
    });
    Geometry::compound(&wires.collect::<Result<Vec<_>>>()?)
}

fn compound(compound: &Compound) -> Result<Geometry> {
    let children = compound.shapes().iter().enumerate().map(|(index, (pose, shape))| {
        let child = Geometry::from_parry(shape);
        Ok((pose.into(), child.map_err(|error| within(&format!("child {index}"), error))?))
    });
    Geometry::compound(&children.collect::<Result<Vec<_>>>()?)
}

fn cuboid(&Cuboid { half_extents: half }: &Cuboid, border: f32) -> Result<Geometry> {
    length(half.x, "half_extents.x")?;
    length(half.y, "half_extents.y")?;
    length(half.z, "half_extents.z")?;
    convex::cuboid(half, border)
}

fn triangle(&Triangle { a, b, c }: &Triangle, border: f32) -> Result<Geometry> {
    convex::hull(&[point(a, "a")?, point(b, "b")?, point(c, "c")?], border)
}

fn cylinder(cylinder: &Cylinder, border: f32) -> Result<Geometry> {
    let top = length(cylinder.half_height, "half_height")?;
    let radius = length(cylinder.radius, "radius")?;
    convex::hull(&[convex::circle(radius, -top), convex::circle(radius, top)].concat(), border)
}

fn cone(cone: &Cone, border: f32) -> Result<Geometry> {
    let top = length(cone.half_height, "half_height")?;
    let radius = length(cone.radius, "radius")?;
    convex::hull(&[convex::circle(radius, -top), vec![Vec3::Y * top]].concat(), border)
}

fn polyhedron(polyhedron: &ConvexPolyhedron, border: f32) -> Result<Geometry> {
    for (index, &corner) in polyhedron.points().iter().enumerate() {
        check_point(corner, format_args!("point {index}"))?;
    }
    convex::hull(polyhedron.points(), border)
}

/// Checks one of parry's lengths, which may be zero.
fn length(length: f32, field: &str) -> Result<f32> {
    // So that a whole side, or a diameter, is within the limit.
    const MOST: f32 = 0.5 * MAX_SIZE;
    ensure!(
        (0.0..=MOST).contains(&length),
        "`{field}` is {length}; it must be from 0 to {MOST:e} m"
    );
    Ok(length)
}

fn border(radius: f32) -> Result<f32> {
    length(radius, "border_radius")
}

fn point(point: Vec3, field: &str) -> Result<Vec3> {
    check_point(point, format_args!("`{field}`")).map(|()| point)
}

fn within(place: &str, error: Error) -> Error {
    Error::new(error.kind(), format!("{place}: {error}"))
}
