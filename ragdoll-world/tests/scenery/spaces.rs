//! A world in a host's own units and axes.

use ragdoll_core::glam::{DVec3, Vec3, dvec3, vec3};
use ragdoll_core::{Cast, Nearby, ObjectId, Piece, Scenery, Space, Surface};
use ragdoll_world::{Geometry, Placement, World};

/// In centimetres with Z up: a floor at 2 m, and a truck 3 m high that stands on it.
fn yard() -> (World, [Geometry; 2], ObjectId) {
    let mut world = World::new(Space::new(Vec3::Z, true, 0.01).unwrap());
    let shapes =
        [Geometry::plane(Vec3::Z), Geometry::box_of(vec3(600.0, 200.0, 300.0))].map(Result::unwrap);
    world.add(&shapes[0], Placement::at(DVec3::Z * 200.0), Surface::default()).unwrap();
    let truck =
        world.add(&shapes[1], Placement::at(DVec3::Z * 350.0), Surface::default().with_user_id(7));
    (world, shapes, truck.unwrap())
}

/// In metres, over a point on the library's X axis.
fn height(world: &World, x: f64) -> f32 {
    10.0 - world.ground(&Cast::ray(dvec3(x, 10.0, 0.0), Vec3::NEG_Y, 20.0)).unwrap().distance
}

#[test]
fn it_answers_in_metres_with_y_up() {
    let (world, _, truck) = yard();
    assert!((height(&world, 0.0) - 5.0).abs() < 1e-4 && (height(&world, 4.0) - 2.0).abs() < 1e-4);
    assert_eq!(world.surface(truck), Ok(Surface::default().with_user_id(7).with_object(truck)));
}

#[test]
fn its_limit_on_speed_is_in_metres_a_second() {
    let (mut world, _, truck) = yard();
    world.move_to(truck, Placement::at(dvec3(400.0, 0.0, 350.0)), 0.1).unwrap();
    assert!((world.motion(truck).unwrap().velocity.length() - 40.0).abs() < 1e-3);
    let error = world.move_to(truck, Placement::at(dvec3(20_400.0, 0.0, 350.0)), 0.1).unwrap_err();
    assert!(error.to_string().contains("2000 m/s"), "{error}");
}

#[test]
fn it_is_saved_with_its_space() {
    let ((mut world, shapes, truck), mut bytes) = (yard(), vec![]);
    world.move_to(truck, Placement::at(dvec3(400.0, 0.0, 350.0)), 0.1).unwrap();
    world.save(&mut bytes);
    let mut loaded = World::default();
    loaded.restore(&bytes, &shapes).unwrap();
    assert_eq!(
        (loaded.motion(truck), height(&loaded, 9.0)),
        (world.motion(truck), height(&world, 9.0))
    );
}

/// The pieces and the revision of a world with a slab and a triangle, each some metres across.
fn pieces(metres_per_unit: f32) -> (Vec<Piece>, Option<u64>) {
    let mut world = World::new(Space::new(Vec3::Y, false, metres_per_unit.into()).unwrap());
    let revision = world.revision();
    let corners =
        [vec3(-8.0, 0.0, -8.0), vec3(8.0, 0.0, -8.0), Vec3::Z * 8.0].map(|at| at / metres_per_unit);
    for geometry in [
        Geometry::mesh(&corners, &[[0, 1, 2]]),
        Geometry::box_of(vec3(16.0, 1.0, 16.0) / metres_per_unit),
    ] {
        world.add(&geometry.unwrap(), Placement::IDENTITY, Surface::default()).unwrap();
    }
    let mut pieces = vec![];
    world.gather(&mut Nearby::new(DVec3::ZERO, Vec3::ONE, 1, &mut |_, piece| pieces.push(piece)));
    (pieces, revision)
}

#[test]
fn its_pieces_are_cut_no_nearer_to_a_body_for_its_unit_being_small() {
    let (small, usual) = (pieces(1.0 / 128.0), pieces(1.0));
    assert_eq!(small.0, usual.0);
    assert_ne!(small.1, usual.1, "two conventions share a revision");
}
