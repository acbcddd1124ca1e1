//! Random shapes of each of parry's kinds, a few metres across.

use crate::levels::Random;
use glam::{IVec3, Quat, Vec3};
use ragdoll_world::parry3d::math::Pose;
use ragdoll_world::parry3d::shape::{HeightField, HeightFieldCellStatus, SharedShape};
use ragdoll_world::parry3d::utils::Array2;

/// A shape, and how many metres inside it the geometry may lie.
pub type Sample = (SharedShape, f32);

/// It takes no sines, so it is the same on every platform.
pub fn pose(random: &mut Random, reach: f32) -> Pose {
    let turn = random.point(1.0).extend(random.signed()).as_dvec4().normalize();
    Pose::from_parts(random.point(reach), Quat::from_vec4(turn.as_vec4()))
}

fn terrain(random: &mut Random, mut status: impl FnMut(&mut Random) -> u8) -> SharedShape {
    let heights = Array2::new(5, 7, (0..35).map(|_| random.signed()).collect());
    let mut field = HeightField::new(heights, Vec3::new(4.0, 0.5, 3.0) + random.point(0.3));
    for cell in field.cells_statuses_mut().data_mut() {
        *cell = HeightFieldCellStatus::from_bits_truncate(status(random));
    }
    SharedShape::new(field)
}

/// All but the polyhedra, whose corners parry chooses, and the half-space, which has no end.
pub fn plain_kinds(random: &mut Random) -> Vec<Sample> {
    let [a, b, c] = [(); 3].map(|()| random.point(1.5));
    let [x, y, z] = (random.point(0.6) + 0.8).to_array();
    let border = 0.2 + 0.19 * random.signed();
    let cloud: Vec<Vec3> = (0..12).map(|_| random.point(1.5)).collect();
    let cells: Vec<IVec3> = (0..150).map(|_| random.point(3.0).floor().as_ivec3()).collect();
    let soup = (0..10).map(|first| [first, first + 1, first + 2]).collect();
    let facets = 0.005 * x;
    let mut kinds = vec![
        (SharedShape::ball(x), 0.0),
        (SharedShape::cuboid(x, y, z), 0.0),
        (SharedShape::capsule(a, b, border), 0.0),
        (SharedShape::segment(a, b), 0.0),
        (SharedShape::triangle(a, b, c), 0.0),
        (SharedShape::cylinder(y, x), facets),
        (SharedShape::cone(y, x), facets),
        (SharedShape::round_cuboid(x, y, z, border), 0.0),
        (SharedShape::round_triangle(a, b, c, border), 0.0),
        (SharedShape::round_cylinder(y, x, border), facets),
        (SharedShape::round_cone(y, x, border), facets),
    ];
    let children = kinds.iter().map(|(shape, _)| (pose(random, 3.0), shape.clone())).collect();
    kinds.extend([
        (SharedShape::compound(children), facets),
        (SharedShape::polyline(cloud.clone(), None), 0.0),
        (SharedShape::trimesh(cloud, soup).unwrap(), 0.0),
        (SharedShape::voxels(0.4 * Vec3::new(x, y, z), &cells), 0.0),
        (terrain(random, |_| 0), 0.0),
        (terrain(random, |_| HeightFieldCellStatus::ZIGZAG_SUBDIVISION.bits()), 0.0),
        (terrain(random, |random| (4.0 + 4.0 * random.signed()) as u8), 0.0),
    ]);
    kinds
}

pub fn every_kind(random: &mut Random) -> Vec<Sample> {
    let cloud: Vec<Vec3> = (0..25).map(|_| random.point(1.5)).collect();
    let mut kinds = plain_kinds(random);
    kinds.extend([
        (SharedShape::halfspace(random.direction()), 0.0),
        (SharedShape::convex_hull(&cloud).unwrap(), 0.0),
        (SharedShape::round_convex_hull(&cloud, 0.3).unwrap(), 0.0),
    ]);
    kinds
}

/// Shapes that have lost a dimension or more, which parry allows.
pub fn collapsed_kinds() -> Vec<Sample> {
    let [a, b, c] = [Vec3::ZERO, Vec3::ONE, Vec3::NEG_ONE];
    vec![
        (SharedShape::ball(0.0), 0.0),
        (SharedShape::cuboid(1.0, 0.0, 2.0), 0.0),
        (SharedShape::capsule(a, b, 0.0), 0.0),
        (SharedShape::round_cuboid(0.0, 0.0, 0.0, 0.5), 0.0),
        (SharedShape::round_cuboid(1.0, 0.0, 0.5, 0.0), 0.0),
        (SharedShape::round_triangle(a, b, c, 0.3), 0.0),
        (SharedShape::cylinder(0.0, 1.0), 0.005),
        (SharedShape::round_cylinder(0.0, 1.0, 0.2), 0.005),
        (SharedShape::round_cylinder(1.0, 0.0, 0.2), 0.0),
        (SharedShape::round_cone(1.0, 0.01, 0.5), 0.0),
    ]
}
