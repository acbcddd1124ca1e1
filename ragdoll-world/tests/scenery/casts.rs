//! Rays, swept balls and the ground probe.

use crate::levels::*;
use glam::{DVec3, Quat, Vec3, dvec3, vec3};
use parry3d::query::PointQuery;
use parry3d::shape::{Capsule, Cuboid, Triangle};
use ragdoll_core::{Cast, Floor, Piece, Scenery, Surface};
use ragdoll_world::{Geometry, Placement, World};

/// Level floors, at y = 0 over 0..8 in x and z, that are made in different ways.
fn floors() -> Vec<Geometry> {
    let tile = Geometry::box_of(Vec3::ONE).unwrap();
    let place = |i: i32| Placement::at(dvec3(f64::from(i % 8) + 0.5, -0.5, f64::from(i / 8) + 0.5));
    let tiles: Vec<_> = (0..64).map(|i| (place(i), tile.clone())).collect();
    let (mesh, field) = (grid_mesh(32, 0.25, |_, _| 0.0), grid_field(32, 0.25, |_, _| 0.0));
    vec![Geometry::plane(Vec3::Y).unwrap(), mesh, field, Geometry::compound(&tiles).unwrap()]
}

/// parry's distance from `point` to the nearest of the pieces.
pub fn clearance(pieces: &[Piece], point: Vec3) -> f32 {
    let distances = pieces.iter().map(|piece| match *piece {
        Piece::Triangle([a, b, c]) => Triangle::new(a, b, c).distance_to_local_point(point, true),
        Piece::Capsule { from, to, radius } => {
            Capsule::new(from, to, radius).distance_to_local_point(point, true)
        }
        Piece::Box { position, rotation, size } => Cuboid::new(size / 2.0)
            .distance_to_local_point(rotation.inverse() * (point - position), true),
        _ => panic!("{piece:?} has no bounds"),
    });
    distances.fold(f32::MAX, f32::min)
}

#[test]
fn a_cast_stops_where_it_first_touches_any_kind_of_geometry() {
    let mut random = Random(1);
    for kind in every_kind() {
        let world = world_of([(random.pose(1.0), kind.clone())]);
        let all = pieces(&world, DVec3::ZERO, 20.0);
        let mut hits = 0;
        for round in 0..300 {
            let (radius, start) = ([0.0, 0.05, 0.4][round % 3], random.direction() * 9.0);
            let direction = (random.point(1.5) - start).normalize();
            let hit = world.cast(&Cast::ball(start.as_dvec3(), direction, 18.0, radius));
            let end = hit.map_or(18.0, |hit| hit.distance);
            let mut travel = 0.0;
            while travel < end {
                let gap = clearance(&all, start + direction * travel) - radius;
                let is_clear = gap > 0.0 || end - travel < 1e-3;
                assert!(
                    is_clear,
                    "{kind:?}: cast {round} touched at {travel}, and went on to {end}"
                );
                travel += gap.max(0.002);
            }
            let Some(hit) = hit else { continue };
            hits += 1;
            let stop = start + direction * end;
            assert!((clearance(&all, stop) - radius).abs() < 1e-4, "{kind:?}: cast {round}");
            assert!(hit.normal.is_normalized() && hit.normal.dot(direction) <= 0.0);
            let lifted = clearance(&all, stop + hit.normal * 1e-3) - radius;
            assert!(radius == 0.0 || (lifted - 1e-3).abs() < 1e-4, "{kind:?}: normal {round}");
        }
        assert!(hits > 20, "{kind:?} was hit {hits} times");
    }
}

#[test]
fn rays_at_shared_edges_and_corners_do_not_leak() {
    let mut random = Random(2);
    let points = grid_points(16, 0.3, rolling);
    for ground in [grid_mesh(16, 0.3, rolling), grid_field(16, 0.3, rolling)] {
        let Placement { position, rotation } = random.pose(100_000.0);
        let world = world_of([(Placement::new(position, rotation), ground)]);
        for corner in (1..15).flat_map(|z| (1..15).map(move |x| z * 17 + x)) {
            for other in [corner, corner + 1, corner + 17, corner + 18] {
                let target = rotation * points[corner].midpoint(points[other]);
                let back = rotation * (Vec3::Y + random.point(0.5)).normalize();
                let ray = Cast::ray(position + (target + back * 3.0).as_dvec3(), -back, 9.0);
                assert!((world.cast(&ray).expect("a leak").distance - 3.0).abs() < 1e-4);
            }
        }
    }
}

#[test]
fn seams_give_the_floors_own_normal() {
    let mut random = Random(3);
    for floor in floors() {
        let world = world_of([(Placement::IDENTITY, floor.clone())]);
        for round in 0..600 {
            let radius = [0.0, 0.1][round % 2];
            let target = vec3(4.0, radius, 4.0) + random.point(2.0).round().with_y(0.0);
            let back = random.direction().with_y([0.01, 0.2, 3.0][round % 3]).normalize();
            let cast = Cast::ball(target.as_dvec3() + back.as_dvec3(), -back, 2.0, radius);
            let hit = world.cast(&cast).unwrap();
            assert!(hit.normal.abs_diff_eq(Vec3::Y, 1e-4), "{floor:?} {cast:?}: {hit:?}");
            assert!((hit.distance - 1.0).abs() < 1e-4, "{floor:?} {cast:?}: {hit:?}");
        }
    }
}

#[test]
fn a_ball_on_the_floor_slides_to_the_wall_or_leaves_but_cannot_sink() {
    let mut random = Random(4);
    let wall = Geometry::box_of(vec3(0.05, 4.0, 40.0)).unwrap();
    for floor in floors() {
        for tilt in [Quat::IDENTITY, Quat::from_rotation_z(0.35) * Quat::from_rotation_y(1.0)] {
            let place = |point: Vec3| (tilt * point).as_dvec3();
            let world = world_of([
                (Placement::new(DVec3::ZERO, tilt), floor.clone()),
                (Placement::new(place(Vec3::X * 7.025), tilt), wall.clone()),
            ]);
            for round in 0..120 {
                let (radius, height) =
                    [(0.1, 0.1), (0.1, 0.099), (0.1, 0.03), (0.0, 0.0)][round % 4];
                let start = (vec3(2.0, 0.0, 4.0) + random.point(1.0)).with_y(height);
                let cast =
                    |way: Vec3| world.cast(&Cast::ball(place(start), tilt * way, 9.0, radius));
                let hit = cast(Vec3::X).unwrap();
                assert!(
                    (hit.distance - (7.0 - radius - start.x)).abs() < 1e-4,
                    "{floor:?}: {hit:?}"
                );
                assert!(hit.normal.abs_diff_eq(tilt * Vec3::NEG_X, 1e-4));
                assert_eq!(cast(vec3(-1.0, 0.01, 0.0).normalize()), None, "{floor:?}");
                let sinking = cast(vec3(1.0, -0.01, 0.0).normalize()).unwrap();
                assert_eq!(sinking.distance, 0.0);
                assert!(sinking.normal.abs_diff_eq(tilt * Vec3::Y, 1e-4), "{floor:?}: {sinking:?}");
            }
        }
    }
}

#[test]
fn a_rolling_ball_is_stopped_by_a_one_millimetre_step() {
    let step = Geometry::box_of(vec3(1.0, 0.002, 9.0)).unwrap();
    for floor in floors() {
        let world = world_of([
            (Placement::IDENTITY, floor),
            (Placement::at(dvec3(5.5, 0.0, 4.0)), step.clone()),
        ]);
        let hit = world.cast(&Cast::ball(dvec3(1.0, 0.1, 4.0), Vec3::X, 6.0, 0.1)).unwrap();
        assert!((hit.distance - (4.0 - (0.1f32.powi(2) - 0.099f32.powi(2)).sqrt())).abs() < 1e-4);
    }
}

#[test]
fn the_probe_finds_the_deck_below_and_never_the_one_above() {
    let upside_down = Quat::from_rotation_x(std::f32::consts::PI);
    let deck = grid_mesh(1, 8.0, |_, _| 0.0);
    let world = world_of([
        (Placement::IDENTITY, Geometry::plane(Vec3::Y).unwrap()),
        (Placement::at(dvec3(0.0, 3.0, 0.0)), deck.clone()),
        (Placement::new(dvec3(0.0, 6.0, 8.0), upside_down), deck),
    ]);
    for (from, deck) in [(1.0, 0.0), (2.999, 0.0), (3.0, 3.0), (5.9, 3.0), (6.0, 6.0), (50.0, 6.0)]
    {
        let hit =
            world.ground(&Cast::ray(dvec3(4.0, from, 4.0), Vec3::NEG_Y, f32::INFINITY)).unwrap();
        assert!((from - f64::from(hit.distance) - deck).abs() < 1e-5, "from {from}: {hit:?}");
        assert!(hit.normal.abs_diff_eq(Vec3::Y, 1e-5));
    }
}

#[test]
fn a_probe_from_inside_a_solid_near_its_top_stops_at_once() {
    let world = world_of([(Placement::IDENTITY, Geometry::box_of(Vec3::splat(2.0)).unwrap())]);
    let hit = world.ground(&Cast::ray(dvec3(0.0, 0.9, 0.0), Vec3::NEG_Y, 5.0)).unwrap();
    assert_eq!((hit.distance, hit.normal), (0.0, Vec3::Y));
    assert_eq!(world.cast(&Cast::ray(dvec3(0.0, 0.9, 0.0), Vec3::Y, 5.0)), None);
}

#[test]
fn a_plane_answers_as_the_built_in_floor_does() {
    let mut random = Random(6);
    let world = world_of([(Placement::at(DVec3::Y), Geometry::plane(Vec3::Y).unwrap())]);
    for _ in 0..500 {
        let radius = random.signed().max(0.0);
        let cast = Cast::ball(random.point(3.0).as_dvec3(), random.direction(), 4.0, radius);
        let [ours, theirs] = [world.cast(&cast), Floor(1.0).cast(&cast)]
            .map(|hit| hit.map_or(-1.0, |hit| hit.distance));
        assert!((ours - theirs).abs() < 1e-4, "{cast:?}");
    }
}

#[test]
fn a_persons_capsule_is_met_only_by_those_who_ask() {
    let (mut world, mut surface) = (World::default(), Surface::default());
    (surface.groups, surface.user_id) = (Surface::CHARACTERS, 7);
    surface.object =
        world.add(&Geometry::ball(1.0).unwrap(), Placement::IDENTITY, surface).unwrap();
    let mut ray = Cast::ray(DVec3::X * 3.0, Vec3::NEG_X, 5.0);
    assert_eq!(world.cast(&ray), None);
    assert_eq!(pieces(&world, DVec3::ZERO, 2.0), []);
    ray.groups |= Surface::CHARACTERS;
    assert_eq!(world.cast(&ray).map(|hit| (hit.distance, hit.surface)), Some((2.0, surface)));
}

#[test]
fn a_senseless_cast_meets_nothing() {
    let world = world_of(floors().into_iter().map(|floor| (Placement::IDENTITY, floor)));
    for cast in [
        Cast::ray(DVec3::NAN, Vec3::NEG_Y, 5.0),
        Cast::ray(DVec3::splat(1e300), Vec3::NEG_Y, f32::INFINITY),
        Cast::ray(DVec3::ONE, Vec3::ZERO, 5.0),
        Cast::ray(DVec3::ONE, Vec3::NAN, 5.0),
        Cast::ray(DVec3::ONE, Vec3::NEG_Y, f32::NAN),
        Cast::ray(DVec3::ONE, Vec3::NEG_Y, -5.0),
        Cast::ball(DVec3::ONE, Vec3::NEG_Y, 5.0, -1.0),
        Cast::ball(DVec3::ONE, Vec3::NEG_Y, 5.0, f32::INFINITY),
    ] {
        assert_eq!(world.cast(&cast), None, "{cast:?}");
    }
}
