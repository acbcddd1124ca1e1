//! Levels, and the random numbers that probe them. The benchmarks use these too.

use glam::{DVec3, Quat, Vec3};
use ragdoll_core::{Nearby, Piece, Scenery, Surface};
use ragdoll_world::{Geometry, Placement, World};

pub struct Random(pub u32);

impl Random {
    /// From -1 to 1.
    pub fn signed(&mut self) -> f32 {
        self.0 = self.0.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (self.0 >> 8) as f32 / (1 << 23) as f32 - 1.0
    }

    pub fn point(&mut self, reach: f32) -> Vec3 {
        Vec3::new(self.signed(), self.signed(), self.signed()) * reach
    }

    pub fn direction(&mut self) -> Vec3 {
        self.point(1.0).normalize()
    }

    pub fn pose(&mut self, reach: f32) -> Placement {
        Placement::new(self.point(reach).as_dvec3(), Quat::from_scaled_axis(self.point(3.0)))
    }
}

pub fn rolling(x: f32, z: f32) -> f32 {
    0.15 * (0.7 * x).sin() * (0.9 * z).cos()
}

/// The points of a square grid that starts at the origin, row by row.
pub fn grid_points(cells: u32, cell: f32, height: impl Fn(f32, f32) -> f32) -> Vec<Vec3> {
    let places =
        (0..=cells).flat_map(|z| (0..=cells).map(move |x| (x as f32 * cell, z as f32 * cell)));
    places.map(|(x, z)| Vec3::new(x, height(x, z), z)).collect()
}

pub fn grid_mesh(cells: u32, cell: f32, height: impl Fn(f32, f32) -> f32) -> Geometry {
    let row = cells + 1;
    let corners = (0..cells).flat_map(|z| (0..cells).map(move |x| z * row + x));
    let triangles: Vec<_> =
        corners.flat_map(|a| [[a, a + row, a + row + 1], [a, a + row + 1, a + 1]]).collect();
    Geometry::mesh(&grid_points(cells, cell, height), &triangles).unwrap()
}

pub fn grid_field(cells: u32, cell: f32, height: impl Fn(f32, f32) -> f32) -> Geometry {
    let heights: Vec<f32> = grid_points(cells, cell, height).iter().map(|point| point.y).collect();
    let side = cells as usize + 1;
    Geometry::heightfield(&heights, side, side, [cell; 2].into()).unwrap()
}

pub fn world_of(objects: impl IntoIterator<Item = (Placement, Geometry)>) -> World {
    let mut world = World::default();
    for (pose, geometry) in objects {
        world.add(&geometry, pose, Surface::default()).unwrap();
    }
    world
}

/// One of every bounded kind, a few metres across.
pub fn every_kind() -> Vec<Geometry> {
    let mut random = Random(5);
    let cloud: Vec<Vec3> = (0..30).map(|_| random.point(1.0)).collect();
    let mut kinds = vec![
        Geometry::box_of(Vec3::new(1.0, 0.05, 2.0)).unwrap(),
        Geometry::ball(0.7).unwrap(),
        Geometry::capsule(Vec3::X, Vec3::NEG_Y, 0.3).unwrap(),
        Geometry::convex_hull(&cloud).unwrap(),
        grid_mesh(6, 0.5, |x, z| 4.0 * rolling(x, z)),
        grid_field(6, 0.5, |x, z| 4.0 * rolling(z, x)),
    ];
    let children: Vec<_> = kinds.iter().map(|kind| (random.pose(2.0), kind.clone())).collect();
    kinds.push(Geometry::compound(&children).unwrap());
    kinds
}

pub fn gather_each(
    world: &World,
    centre: DVec3,
    half: f32,
    mut receive: impl FnMut(&Surface, Piece),
) {
    world.gather(&mut Nearby::new(centre, Vec3::splat(half), Surface::SCENERY, &mut receive));
}

pub fn pieces(world: &World, centre: DVec3, half: f32) -> Vec<Piece> {
    let mut pieces = Vec::new();
    gather_each(world, centre, half, |_, piece| pieces.push(piece));
    pieces.retain(|piece| !matches!(piece, Piece::Hull { .. }));
    pieces
}
