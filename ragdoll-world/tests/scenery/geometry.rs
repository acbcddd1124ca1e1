//! Building geometry from good, messy and bad input.

use crate::levels::*;
use glam::{DVec3, Quat, Vec2, Vec3, dvec3, vec3};
use ragdoll_core::{Cast, ErrorKind, Piece, Scenery};
use ragdoll_world::{Geometry, Placement, limits};
use std::collections::HashSet;

const CORNERS: [Vec3; 3] = [Vec3::ZERO, Vec3::Z, Vec3::X];

fn triangles(geometry: Geometry) -> Vec<[Vec3; 3]> {
    let corners = |piece| if let Piece::Triangle(corners) = piece { corners } else { panic!() };
    let all = pieces(&world_of([(Placement::IDENTITY, geometry)]), DVec3::ZERO, 1e3);
    all.into_iter().map(corners).collect()
}

#[test]
fn bad_input_is_refused_by_name() {
    let ball = Geometry::ball(1.0).unwrap();
    let squashed = Placement::new(DVec3::ZERO, Quat::from_xyzw(0.0, 0.0, 0.0, 0.0));
    for (result, name) in [
        (Geometry::box_of(vec3(1.0, 0.0, 1.0)), "`size.y`"),
        (Geometry::ball(f32::NAN), "ball: `radius`"),
        (Geometry::capsule(Vec3::ZERO, Vec3::INFINITY, 1.0), "`to`"),
        (Geometry::capsule(Vec3::ZERO, Vec3::X, -1.0), "capsule: `radius`"),
        (Geometry::convex_hull(&[]), "0 points"),
        (Geometry::convex_hull(&[Vec3::ZERO; 9]), "one line"),
        (Geometry::convex_hull(&[Vec3::ZERO, Vec3::ONE, Vec3::NEG_ONE]), "one line"),
        (Geometry::convex_hull(&[Vec3::X, Vec3::Y, Vec3::NAN]), "point 2"),
        (Geometry::mesh(&CORNERS, &[]), "0 triangles"),
        (Geometry::mesh(&CORNERS, &[[0, 1, 1]]), "has an area"),
        (Geometry::mesh(&CORNERS, &[[0, 1, 2], [0, 3, 1]]), "triangle 1 uses vertex 3"),
        (Geometry::mesh(&[Vec3::X, Vec3::NAN, Vec3::Y], &[[0, 1, 2]]), "vertex 1"),
        (Geometry::heightfield(&[0.0; 4], 4, 1, Vec2::ONE), "`rows`"),
        (Geometry::heightfield(&[0.0; 5], 2, 2, Vec2::ONE), "`heights`"),
        (Geometry::heightfield(&[0.0; 4], 2, 2, Vec2::X), "`cell` along z"),
        (Geometry::heightfield(&[0.0, 0.0, f32::NAN, 0.0], 2, 2, Vec2::ONE), "column 0, row 1"),
        (Geometry::compound(&[]), "no children"),
        (
            Geometry::compound(&[(Placement::IDENTITY, Geometry::plane(Vec3::Y).unwrap())]),
            "child 0 is a plane",
        ),
        (Geometry::compound(&[(squashed, ball)]), "child 0: `rotation`"),
    ] {
        let error = result.unwrap_err();
        assert!(error.kind() == ErrorKind::Invalid && error.to_string().contains(name), "{error}");
    }
}

#[test]
fn too_much_input_is_refused() {
    let doubled = (0..64).try_fold(Geometry::ball(1.0).unwrap(), |inner, _| {
        Geometry::compound(&[(Placement::IDENTITY, inner.clone()), (Placement::IDENTITY, inner)])
    });
    let hull = Geometry::convex_hull(&vec![Vec3::ZERO; limits::MAX_HULL_POINTS + 1]);
    for result in [doubled, hull, Geometry::heightfield(&[], usize::MAX, 2, Vec2::ONE)] {
        assert_eq!(result.unwrap_err().kind(), ErrorKind::TooLarge);
    }
}

#[test]
fn repeated_and_empty_triangles_are_dropped() {
    let vertices = [&CORNERS[..], &[-Vec3::ZERO, Vec3::X * 2.0]].concat();
    let mesh = Geometry::mesh(&vertices, &[[0, 1, 2], [2, 1, 0], [1, 2, 3], [0, 2, 4], [1, 1, 1]]);
    assert_eq!(triangles(mesh.unwrap()), [CORNERS]);
}

#[test]
fn a_hull_is_closed_and_holds_all_its_points() {
    let mut random = Random(1);
    for round in 0..120 {
        let points: Vec<Vec3> = (0..20 + round * 2)
            .map(|_| match round % 4 {
                0 => random.point(5.0),
                1 => random.point(2.0).round(),
                2 => random.direction() + 100.0,
                _ => random.point(1.0) * vec3(50.0, 0.001, 1.0),
            })
            .collect();
        let faces = triangles(Geometry::convex_hull(&points).unwrap());
        let key = |from: Vec3, to: Vec3| [from, to].map(|end| end.to_array().map(f32::to_bits));
        let edges: HashSet<_> =
            faces.iter().flat_map(|&[a, b, c]| [key(a, b), key(b, c), key(c, a)]).collect();
        assert!(edges.iter().all(|&[from, to]| edges.contains(&[to, from])), "cloud {round}");
        for [a, b, c] in faces.iter().map(|face| face.map(|corner| corner.as_dvec3())) {
            let normal = (b - a).cross(c - a).normalize();
            assert!(points.iter().all(|point| normal.dot(point.as_dvec3() - a) < 1e-7));
        }
    }
}

#[test]
fn the_hull_of_a_lattice_keeps_only_its_corners() {
    let flat = grid_points(4, 1.0, |_, _| 0.0);
    let solid = [flat.clone(), grid_points(4, 1.0, |_, _| 1.0), grid_points(4, 1.0, |_, _| 2.0)];
    assert_eq!(triangles(Geometry::convex_hull(&flat).unwrap()).len(), 2);
    assert_eq!(triangles(Geometry::convex_hull(&solid.concat()).unwrap()).len(), 12);
}

#[test]
fn a_heightfield_runs_along_x_and_then_along_z() {
    let field = Geometry::heightfield(&[0.0, 1.0, 2.0, 3.0, 4.0, 5.0], 3, 2, Vec2::new(2.0, 5.0));
    let world = world_of([(Placement::IDENTITY, field.unwrap())]);
    let height = |x, z| {
        world.ground(&Cast::ray(dvec3(x, 9.0, z), Vec3::NEG_Y, 20.0)).map(|hit| 9.0 - hit.distance)
    };
    let found = [height(4.0, 0.0), height(0.0, 5.0), height(3.0, 2.5), height(4.1, 0.0)];
    assert_eq!(found, [Some(2.0), Some(3.0), Some(3.0), None]);
}

#[test]
fn nested_compounds_chain_their_poses() {
    let quarter = Quat::from_rotation_y(std::f32::consts::FRAC_PI_2);
    let step = Placement::new(DVec3::X, quarter);
    let inner = Geometry::compound(&[(step, Geometry::ball(0.1).unwrap())]).unwrap();
    let world = world_of([(step, Geometry::compound(&[(step, inner)]).unwrap())]);
    let hit = world.ground(&Cast::ray(dvec3(0.0, 1.0, -1.0), Vec3::NEG_Y, 2.0)).unwrap();
    assert!((hit.distance - 0.9).abs() < 1e-5);
}
