//! Fine meshes, whose flat runs bodies meet as a few triangles.

use crate::casts::clearance;
use crate::levels::*;
use glam::{DVec3, Vec3, vec3};
use ragdoll_core::{Cast, Scenery};
use ragdoll_world::{Geometry, Placement, World};

/// Up to 2 mm either way.
fn grit(x: f32, z: f32) -> f32 {
    0.002 * (12_345.678 * (x + 1.7 * z + x * z)).sin()
}

fn kerb(x: f32, z: f32) -> f32 {
    grit(x, z) + if x > 0.3 { 0.1 } else { 0.0 } + 0.02 * (2.0 * z).sin()
}

/// Where a ray from above meets it.
fn height(world: &World, point: Vec3) -> Option<f32> {
    Some(1.0 - world.cast(&Cast::ray(point.with_y(1.0).as_dvec3(), Vec3::NEG_Y, 2.0))?.distance)
}

#[test]
fn four_times_the_triangles_in_a_floor_give_a_body_hardly_any_more() {
    for build in [grid_mesh as fn(u32, f32, fn(f32, f32) -> f32) -> Geometry, grid_field] {
        let [usual, fine] = [200, 400].map(|cells| {
            let world = world_of([(Placement::IDENTITY, build(cells, 4.0 / cells as f32, grit))]);
            let middle = if height(&world, vec3(-1.0, 0.0, -1.0)).is_some() { 0.0 } else { 2.0 };
            pieces(&world, DVec3::new(middle, 0.0, middle), 0.8).len()
        });
        assert!((1..300).contains(&usual) && fine < 2 * usual, "{usual} and {fine}");
    }
}

#[test]
fn a_scan_keeps_its_kerbs_curves_and_holes_to_within_4_mm() {
    let (cells, middle) = (150, vec3(1.5, 0.0, 1.5));
    let points = grid_points(cells, 0.02, |x, z| kerb(x - middle.x, z - middle.z));
    let points: Vec<_> = points.iter().map(|point| point - middle).collect();
    let squares = (0..cells * cells).map(|it| it / cells * (cells + 1) + it % cells);
    let is_whole =
        |&corner: &u32| points[corner as usize].with_y(0.0).distance(vec3(-0.6, 0.0, 0.0)) > 0.25;
    let halves = |at: u32| [[at, at + 1, at + cells + 2], [at, at + cells + 2, at + cells + 1]];
    let triangles: Vec<_> = squares.filter(is_whole).flat_map(halves).collect();
    let world = world_of([(Placement::IDENTITY, Geometry::mesh(&points, &triangles).unwrap())]);
    let (felt, mut random) = (pieces(&world, DVec3::ZERO, 3.0), Random(1));
    assert!(felt.len() < triangles.len() / 2, "{} of {}", felt.len(), triangles.len());
    for point in (0..600).map(|_| random.point(1.4)) {
        if let Some(y) = height(&world, point) {
            assert!(clearance(&felt, point.with_y(y)).abs() < 0.004, "at {point}");
        }
    }
    assert!(clearance(&felt, vec3(-0.6, 0.0, 0.0)) > 0.2);
    let small = pieces(&world, DVec3::new(-0.6, 0.0, 0.8), 0.1).len();
    assert!(small >= 200, "a small body meets every triangle, and not {small}");
}
