//! The shapes that scenery is made of.

mod check;
mod compound;
mod heightfield;
mod hull;
mod mesh;
mod smoothing;
mod tree;

pub(crate) use check::{check_count, check_point, check_size};
pub(crate) use hull::triangles as hull_triangles;
pub(crate) use tree::round_outward;

use crate::Placement;
use crate::digest::Digest;
use crate::limits::MAX_COMPOUND_CHILDREN;
use crate::placement::Frame;
use crate::query::{Convex, Region, Visitor};
use compound::Compound;
use glam::{DVec3, Vec2, Vec3};
use heightfield::Heightfield;
use mesh::Mesh;
use ragdoll_core::__private::ensure;
use ragdoll_core::Result;
use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

/// A validated, immutable shape, in its own frame. Clones share the shape. Lengths are in metres,
/// or in the unit of the [world](crate::World::new) that it is added to.
///
/// Planes, boxes, balls and capsules are solid. Meshes and heightfields are two-sided surfaces, to
/// both ragdolls and casts. A hull is solid to ragdolls, and a two-sided surface to casts.
///
/// Where triangles under 12 cm long stay within 3 mm of one plane, ragdolls collide with that
/// plane, which costs far less. Casts, and ragdolls under about 60 cm long, use the original
/// triangles.
#[derive(Clone)]
pub struct Geometry(Arc<Shared>);

struct Shared {
    shape: Shape,
    digest: Digest,
    /// The cached result of [`Geometry::smoothed`] for each length of a metre.
    smoothed: Mutex<Vec<(f64, Option<Geometry>)>>,
}

enum Shape {
    Plane {
        normal: DVec3,
    },
    Cuboid {
        half: DVec3,
    },
    Capsule {
        from: DVec3,
        to: DVec3,
        radius: f64,
    },
    Mesh(Mesh),
    Heightfield(Heightfield),
    /// No child is a compound, so that no depth of nesting can exhaust the stack.
    Compound(Compound<Geometry>),
}

impl Geometry {
    /// A half-space: everything behind the plane through the origin with this `normal`. For a
    /// floor, `normal` is up.
    pub fn plane(normal: Vec3) -> Result<Self> {
        let unit = normal.as_dvec3().normalize_or_zero();
        ensure!(unit != DVec3::ZERO, "plane: `normal` is {normal}; it must be finite and not zero");
        Ok(Self::new(Shape::Plane { normal: unit }))
    }

    /// A box of this full size in metres, centred on the origin.
    pub fn box_of(size: Vec3) -> Result<Self> {
        for (side, axis) in size.to_array().into_iter().zip(["x", "y", "z"]) {
            check_size(side, format_args!("box: `size.{axis}`"))?;
        }
        Ok(Self::new(Shape::Cuboid { half: size.as_dvec3() * 0.5 }))
    }

    /// A ball centred on the origin, of this `radius` in metres.
    pub fn ball(radius: f32) -> Result<Self> {
        check_size(radius, format_args!("ball: `radius`"))?;
        Self::capsule(Vec3::ZERO, Vec3::ZERO, radius)
    }

    /// Every point within `radius` of the segment between `from` and `to`, in metres.
    pub fn capsule(from: Vec3, to: Vec3, radius: f32) -> Result<Self> {
        check_point(from, format_args!("capsule: `from`"))?;
        check_point(to, format_args!("capsule: `to`"))?;
        check_size(radius, format_args!("capsule: `radius`"))?;
        let (from, to, radius) = (from.as_dvec3(), to.as_dvec3(), radius.into());
        Ok(Self::new(Shape::Capsule { from, to, radius }))
    }

    /// The smallest convex shape around `points`, in metres. They may lie in one plane, but not on
    /// one line.
    pub fn convex_hull(points: &[Vec3]) -> Result<Self> {
        Ok(Self::new(Shape::Mesh(Mesh::new(points, &hull::triangles(points)?)?.filled())))
    }

    /// Triangles, each given by three indices into `vertices`, in metres. The mesh need not be
    /// closed, welded or consistently wound. Triangles that have no area, or repeat another, are
    /// dropped.
    pub fn mesh(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Result<Self> {
        Ok(Self::new(Shape::Mesh(Mesh::new(vertices, triangles)?)))
    }

    /// Terrain, in metres, which rises along its own Y. `heights[row * columns + column]` is the y
    /// of the point at x = `column * cell.x` and z = `row * cell.y`. Each cell is split along the
    /// diagonal from its lowest x and z.
    pub fn heightfield(heights: &[f32], columns: usize, rows: usize, cell: Vec2) -> Result<Self> {
        Ok(Self::new(Shape::Heightfield(Heightfield::new(heights, columns, rows, cell)?)))
    }

    /// Several geometries that are placed and moved as one. Any but a plane can be a child.
    pub fn compound(children: &[(Placement, Geometry)]) -> Result<Self> {
        let compound = Compound::new(&leaves(children)?, |leaf| leaf.bounds().unwrap_or_default());
        Ok(Self::new(Shape::Compound(compound)))
    }

    fn new(shape: Shape) -> Self {
        let digest = Digest::of(shape.name());
        let digest = match &shape {
            Shape::Plane { normal } => digest.floats(normal.to_array()),
            Shape::Cuboid { half } => digest.floats(half.to_array()),
            Shape::Capsule { from, to, radius } => {
                digest.floats(from.to_array()).floats(to.to_array()).floats([*radius])
            }
            Shape::Mesh(mesh) => mesh.digest(digest),
            Shape::Heightfield(field) => field.digest(digest),
            Shape::Compound(compound) => compound
                .children()
                .iter()
                .fold(digest, |sum, (frame, child)| frame.digest(sum).word(child.digest().0)),
        };
        Self(Arc::new(Shared { shape, digest, smoothed: Mutex::default() }))
    }

    fn shape(&self) -> &Shape {
        &self.0.shape
    }

    pub(crate) fn digest(&self) -> Digest {
        self.0.digest
    }

    /// A copy with its flat areas of fine triangles merged, or `None` if that saves too little.
    /// `metre` is the length of a metre in the geometry's units.
    pub(crate) fn smoothed(&self, metre: f64) -> Option<Self> {
        if matches!(
            self.shape(),
            Shape::Plane { .. } | Shape::Cuboid { .. } | Shape::Capsule { .. }
        ) {
            return None;
        }
        let mut known = self.0.smoothed.lock().unwrap_or_else(PoisonError::into_inner);
        if known.iter().all(|it| it.0 != metre) {
            known.push((metre, self.smooth(metre)));
        }
        known.iter().find(|it| it.0 == metre)?.1.clone()
    }

    fn smooth(&self, metre: f64) -> Option<Self> {
        let (vertices, triangles) = match self.shape() {
            Shape::Mesh(mesh) if mesh.solid().is_none() => {
                smoothing::smoothed(mesh.triangles(), metre)?
            }
            Shape::Heightfield(field) => smoothing::smoothed(&field.fine_triangles(metre)?, metre)?,
            Shape::Compound(compound) => {
                let children = compound.children();
                children.iter().find_map(|(_, child)| child.smoothed(metre))?;
                let smooth = |(frame, child): &(Frame, Self)| {
                    (*frame, child.smoothed(metre).unwrap_or(child.clone()))
                };
                let children: Vec<_> = children.iter().map(smooth).collect();
                return Some(Self::new(Shape::Compound(Compound::new(&children, |it| {
                    it.bounds().unwrap_or_default()
                }))));
            }
            _ => return None,
        };
        Self::mesh(&vertices, &triangles).ok()
    }

    /// The minimum and maximum corners of the bounding box. A plane has none.
    pub(crate) fn bounds(&self) -> Option<[DVec3; 2]> {
        Some(match self.shape() {
            Shape::Plane { .. } => return None,
            &Shape::Cuboid { half } => [-half, half],
            &Shape::Capsule { from, to, radius } => [from.min(to) - radius, from.max(to) + radius],
            Shape::Mesh(mesh) => mesh.bounds(),
            Shape::Heightfield(field) => field.bounds(),
            Shape::Compound(compound) => compound.bounds(),
        })
    }

    /// Places the geometry at `frame`, and visits its convex pieces that may overlap `region`.
    pub(crate) fn visit(&self, frame: &Frame, region: &Region<'_>, visit: &mut impl Visitor) {
        if matches!(self.shape(), Shape::Mesh(mesh) if mesh.solid().is_some_and(|all| visit.try_take_hull(frame, all)))
        {
            return;
        }
        let mut triangle = |[a, b, c]: [DVec3; 3]| {
            visit.piece(&Convex::Triangle([frame.point(a), frame.point(b), frame.point(c)]));
        };
        match self.shape() {
            Shape::Mesh(mesh) => mesh.visit(&region.inside(frame), &mut triangle),
            Shape::Heightfield(field) => field.visit(&region.inside(frame), &mut triangle),
            &Shape::Plane { normal } => {
                let normal = frame.axes * normal;
                visit.piece(&Convex::Plane { normal, offset: normal.dot(frame.origin) });
            }
            &Shape::Cuboid { half } => visit.piece(&Convex::Cuboid { frame: *frame, half }),
            &Shape::Capsule { from, to, radius } => {
                visit.piece(&Convex::Capsule {
                    from: frame.point(from),
                    to: frame.point(to),
                    radius,
                });
            }
            Shape::Compound(compound) => compound.visit(&region.inside(frame), |local, child| {
                child.visit(&frame.place(local), region, visit);
            }),
        }
    }
}

impl Shape {
    fn name(&self) -> &'static str {
        match self {
            Self::Plane { .. } => "plane",
            Self::Cuboid { .. } => "box",
            Self::Capsule { .. } => "capsule",
            Self::Mesh(_) => "mesh",
            Self::Heightfield(_) => "heightfield",
            Self::Compound(_) => "compound",
        }
    }
}

impl fmt::Debug for Geometry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Geometry").field(&self.shape().name()).field(&self.bounds()).finish()
    }
}

/// Checks a compound's children, and flattens any nested compounds.
fn leaves(given: &[(Placement, Geometry)]) -> Result<Vec<(Frame, Geometry)>> {
    ensure!(!given.is_empty(), "compound: it has no children");
    let mut children = Vec::new();
    for (index, (placement, child)) in given.iter().enumerate() {
        let frame = Frame::new(*placement, format_args!("compound: child {index}"))?;
        ensure!(
            child.bounds().is_some(),
            "compound: child {index} is a plane, which has no end; add it to the world by itself"
        );
        for corner in child.bounds().into_iter().flat_map(|bounds| frame.bounds(bounds)) {
            check_point(corner.as_vec3(), format_args!("compound: a corner of child {index}"))?;
        }
        match child.shape() {
            Shape::Compound(inner) => children.extend(
                inner.children().iter().map(|(local, leaf)| (frame.place(local), leaf.clone())),
            ),
            _ => children.push((frame, child.clone())),
        }
        check_count(children.len(), MAX_COMPOUND_CHILDREN, "compound", "children")?;
    }
    Ok(children)
}
