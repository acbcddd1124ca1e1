//! The pieces that a ragdoll is handed.

use crate::casts::clearance;
use crate::levels::*;
use glam::{DVec3, Quat, Vec3, dvec3, vec3};
use ragdoll_core::{Cast, Piece, Scenery};
use ragdoll_world::{Geometry, Placement};

#[test]
fn nothing_that_reaches_into_the_box_is_missed() {
    let mut random = Random(1);
    let mut kinds = every_kind();
    kinds.extend([grid_mesh(2, 9.0, rolling), grid_field(2, 9.0, rolling)]);
    for kind in kinds {
        let world = world_of([(random.pose(1.0), kind.clone())]);
        let all = pieces(&world, DVec3::ZERO, 40.0);
        let mut touches = 0;
        for _ in 0..200 {
            let centre = random.point(3.0);
            let near = pieces(&world, centre.as_dvec3(), 1.0);
            for point in [(); 8].map(|()| random.point(0.8)) {
                let truth = clearance(&all, centre + point);
                if truth < 1.0 - point.abs().max_element() {
                    touches += 1;
                    assert!((clearance(&near, point) - truth).abs() < 1e-4, "{kind:?} at {centre}");
                }
            }
        }
        assert!(touches > 3, "{kind:?}");
    }
}

#[test]
fn a_level_100_km_out_gives_the_same_pieces() {
    let level = |at: DVec3| {
        let pose = Placement::new(at, Quat::from_rotation_y(0.4));
        let kinds = every_kind().into_iter().chain([Geometry::plane(Vec3::Y).unwrap()]);
        pieces(&world_of(kinds.map(|kind| (pose, kind))), at + 0.25, 1.5)
    };
    assert!(level(DVec3::ZERO).len() > 40);
    assert_eq!(level(DVec3::ZERO), level(dvec3(1e5, -1e5, 1e5)));
}

#[test]
fn a_triangle_kilometres_long_is_cut_to_size_and_stays_in_its_plane() {
    let corners = [vec3(-1e3, -250.0, -1e3), vec3(1e3, 250.0, -1e3), vec3(0.0, 0.0, 1e3)];
    let world = world_of([(Placement::IDENTITY, Geometry::mesh(&corners, &[[0, 2, 1]]).unwrap())]);
    let near = pieces(&world, dvec3(100.1, 100.1 / 4.0, 0.3), 1.0);
    for piece in &near {
        let Piece::Triangle(corners) = piece else { panic!("{piece:?}") };
        assert!(corners.iter().all(|at| at.length() < 10.0 && (at.y - at.x / 4.0).abs() < 1e-6));
    }
    for (x, z) in [(1.0, 1.0), (-1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (0.0, 0.0)] {
        assert!(clearance(&near, vec3(x, x / 4.0, z)) < 1e-5);
    }
    assert_eq!(pieces(&world, dvec3(100.0, 30.0, 0.0), 1.0), [], "above it");
    assert_eq!(pieces(&world, dvec3(800.0, 200.0, 800.0), 1.0), [], "beside it");
}

#[test]
fn huge_solids_keep_their_precision() {
    let slab = Geometry::box_of(Vec3::splat(2e5)).unwrap();
    let pipe = Geometry::capsule(vec3(-1e5, 1e5, -1e5), vec3(1e5, 1e5, 1e5), 1e-3).unwrap();
    for (solid, top) in [(slab, 0.0), (pipe, 1e-3)] {
        let world = world_of([(Placement::at(DVec3::Y * -1e5), solid)]);
        let near = pieces(&world, dvec3(777.7, 0.3001, 777.7), 1.0);
        assert!((clearance(&near, Vec3::ZERO) - (0.3001 - top)).abs() < 1e-5, "{near:?}");
    }
}

#[test]
fn a_plane_is_handed_over_only_if_its_solid_reaches_the_box() {
    let world = world_of([(Placement::IDENTITY, Geometry::plane(Vec3::Y).unwrap())]);
    assert_eq!(pieces(&world, DVec3::Y * 1.5, 1.0), []);
    for height in [0.5, -40.0] {
        let plane = Piece::Plane { normal: Vec3::Y, offset: -height };
        assert_eq!(pieces(&world, dvec3(9.0, height.into(), 9.0), 1.0), [plane]);
    }
}

#[test]
fn queries_allocate_nothing_even_in_a_lopsided_level() {
    let mut random = Random(2);
    let nested = (0..300).map(|i| (Placement::IDENTITY, Geometry::ball(1.05f32.powi(i)).unwrap()));
    let kinds = every_kind().into_iter().map(|kind| (Placement::IDENTITY, kind));
    let world = world_of(nested.chain(kinds));
    let (mut found, mut hits) = (0, 0);
    let allocations = allocation_counter::measure(|| {
        for _ in 0..20 {
            let origin = random.point(2.0).as_dvec3();
            gather_each(&world, origin, 1.0, |_, _| found += 1);
            hits += world.cast(&Cast::ball(origin, random.direction(), 9.0, 0.3)).iter().count();
        }
    });
    assert_eq!(allocations.count_total, 0);
    assert!(found > 20 * 250 && hits > 0);
}
