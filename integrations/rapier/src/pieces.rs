//! Decomposes Rapier's shapes into scenery pieces. Nothing here allocates.

use ragdoll_core::Piece;
use ragdoll_core::glam::{Vec3, vec3};
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::*;

/// Cosines of a quarter circle, in six steps. The resulting polygon is within 0.9% of the radius.
const COSINES: [f32; 7] =
    [1.0, 0.965_925_8, 0.866_025_4, std::f32::consts::FRAC_1_SQRT_2, 0.5, 0.258_819_04, 0.0];
const SIDES: usize = 24;
/// The radius of the capsule that stands for a line segment, in metres.
const WIRE: f32 = 1e-4;

/// A callback for triangles, each wound anticlockwise as seen from outside.
type Triangles<'a> = &'a mut dyn FnMut([Vec3; 3]);

/// Calls `add` with each piece of a `shape` at `pose` that may overlap the box `wanted`.
pub(crate) fn pieces(shape: &dyn Shape, pose: &Pose, wanted: &Aabb, add: &mut dyn FnMut(Piece)) {
    let local = wanted.transform_by(&pose.inverse());
    let triangle = |t: &Triangle| Piece::Triangle([t.a, t.b, t.c].map(|corner| pose * corner));
    let rod = |Segment { a, b }, radius| Piece::Capsule { from: pose * a, to: pose * b, radius };
    let block =
        |centre: Vec3, size| Piece::Box { position: pose * centre, rotation: pose.rotation, size };
    match shape.as_typed_shape() {
        TypedShape::Ball(ball) => add(rod(Segment::new(Vec3::ZERO, Vec3::ZERO), ball.radius)),
        TypedShape::Capsule(capsule) => add(rod(capsule.segment, capsule.radius)),
        TypedShape::Segment(&segment) => add(rod(segment, WIRE)),
        TypedShape::Cuboid(cuboid) => add(block(Vec3::ZERO, 2.0 * cuboid.half_extents)),
        TypedShape::HalfSpace(half) => {
            let normal = pose.rotation * half.normal;
            add(Piece::Plane { normal, offset: normal.dot(pose.translation) });
        }
        TypedShape::Triangle(one) => add(triangle(one)),
        TypedShape::TriMesh(mesh) => {
            mesh.bvh().intersect_aabb(&local).for_each(|i| add(triangle(&mesh.triangle(i))))
        }
        TypedShape::Polyline(line) => {
            line.bvh().intersect_aabb(&local).for_each(|i| add(rod(line.segment(i), WIRE)))
        }
        TypedShape::HeightField(field) => {
            field.map_elements_in_local_aabb(&local, &mut |_, one| add(triangle(one)))
        }
        TypedShape::Voxels(voxels) => {
            let filled =
                voxels.voxels_intersecting_local_aabb(&local).filter(|it| !it.state.is_empty());
            filled.for_each(|voxel| add(block(voxel.center, voxels.voxel_size())));
        }
        TypedShape::Compound(compound) => {
            for index in compound.bvh().intersect_aabb(&local) {
                let (within, part) = &compound.shapes()[index as usize];
                pieces(&**part, &(pose * within), wanted, add);
            }
        }
        TypedShape::RoundCuboid(round) => {
            let (half, border) = (round.inner_shape.half_extents, round.border_radius);
            for axis in Vec3::AXES {
                add(block(Vec3::ZERO, 2.0 * (half + axis * border)));
                let corners =
                    Aabb::new(-half, half).vertices().into_iter().filter(|it| it.dot(axis) > 0.0);
                corners.for_each(|corner| {
                    add(rod(Segment::new(corner, corner - 2.0 * half * axis), border))
                });
            }
        }
        TypedShape::RoundTriangle(round) => {
            let Triangle { a, b, c } = round.inner_shape;
            convex(
                &|face| [[a, b, c], [a, c, b]].into_iter().for_each(face),
                round.border_radius,
                pose,
                &local,
                add,
            );
        }
        TypedShape::ConvexPolyhedron(hull) => {
            convex(&|face| polyhedron(hull, face), 0.0, pose, &local, add)
        }
        TypedShape::RoundConvexPolyhedron(it) => {
            convex(&|face| polyhedron(&it.inner_shape, face), it.border_radius, pose, &local, add)
        }
        TypedShape::Cylinder(it) => {
            convex(&|face| lathe([it.radius; 2], it.half_height, face), 0.0, pose, &local, add)
        }
        TypedShape::Cone(it) => {
            convex(&|face| lathe([it.radius, 0.0], it.half_height, face), 0.0, pose, &local, add)
        }
        TypedShape::RoundCylinder(round) => {
            let it = round.inner_shape;
            convex(
                &|face| lathe([it.radius; 2], it.half_height, face),
                round.border_radius,
                pose,
                &local,
                add,
            );
        }
        TypedShape::RoundCone(round) => {
            let it = round.inner_shape;
            convex(
                &|face| lathe([it.radius, 0.0], it.half_height, face),
                round.border_radius,
                pose,
                &local,
                add,
            );
        }
        TypedShape::Custom(_) => {
            let bounds = shape.compute_local_aabb();
            add(block(bounds.center(), bounds.extents()));
        }
    }
}

/// Adds a hull rounded by `border`: the hull, its faces moved outward, and a capsule on each edge.
fn convex(
    faces: &dyn Fn(Triangles<'_>),
    border: f32,
    pose: &Pose,
    wanted: &Aabb,
    add: &mut dyn FnMut(Piece),
) {
    let mut triangles = 0;
    faces(&mut |_| triangles += 1);
    if triangles >= 4 {
        add(Piece::Hull { triangles });
        faces(&mut |corners| add(Piece::Triangle(corners.map(|it| pose * it))));
    }
    if border > 0.0 {
        faces(&mut |corners @ [a, b, c]| {
            if Aabb::from_points(corners).loosened(border).intersects(wanted) {
                let out = (b - a).cross(c - a).normalize_or_zero() * border;
                add(Piece::Triangle(corners.map(|it| pose * (it + out))));
                for (from, to) in [(a, b), (b, c), (c, a)]
                    .into_iter()
                    .filter(|it| it.0.to_array() < it.1.to_array())
                {
                    add(Piece::Capsule { from: pose * from, to: pose * to, radius: border });
                }
            }
        });
    }
}

fn polyhedron(hull: &ConvexPolyhedron, visit: Triangles<'_>) {
    for face in hull.faces() {
        let corners = &hull.vertices_adj_to_face()[face.first_vertex_or_edge as usize..]
            [..face.num_vertices_or_edges as usize];
        for next in 2..corners.len() {
            visit([0, next - 1, next].map(|it| hull.points()[corners[it] as usize]));
        }
    }
}

/// Visits the triangles of a cylinder or a cone about Y, with these bottom and top `radii`.
fn lathe(radii: [f32; 2], half_height: f32, visit: Triangles<'_>) {
    let rim = |end: usize, side: usize| {
        let (cos, sin) = (COSINES[side % 6], COSINES[6 - side % 6]);
        let (x, z) = [(cos, sin), (-sin, cos), (-cos, -sin), (sin, -cos)][side % SIDES / 6];
        vec3(x * radii[end], [-half_height, half_height][end], z * radii[end])
    };
    for side in 0..SIDES {
        visit([rim(0, side), rim(1, side), rim(0, side + 1)]);
        if radii[1] > 0.0 {
            visit([rim(1, side), rim(1, side + 1), rim(0, side + 1)]);
        }
    }
    for side in 1..SIDES - 1 {
        visit([rim(0, 0), rim(0, side), rim(0, side + 1)]);
        if radii[1] > 0.0 {
            visit([rim(1, 0), rim(1, side + 1), rim(1, side)]);
        }
    }
}
