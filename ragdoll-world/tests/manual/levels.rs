//! Worlds, and scenery of a game's own.

use crate::game::{Game, game, play};
use ragdoll_core::glam::{DVec3, Quat, Vec3, dvec3};
use ragdoll_core::*;
use ragdoll_world::{Geometry, Placement, World};

/// A floor.
const TRIANGLE: [DVec3; 3] =
    [dvec3(-50.0, 0.0, -50.0), dvec3(50.0, 0.0, -50.0), dvec3(0.0, 0.0, 50.0)];

/// The sum of the pushes on them.
struct Props(Vec3);

impl Props {
    fn apply(&mut self, _user_id: u64, _point: DVec3, impulse: Vec3, _angular_impulse: Vec3) {
        self.0 += impulse;
    }
}

#[test]
fn a_level_of_parrys_shapes() -> Result<()> {
    use ragdoll_world::parry3d::{math::Pose, shape::SharedShape};

    let colliders = [
        (SharedShape::halfspace(Vec3::Y), Pose::IDENTITY),
        (SharedShape::cuboid(2.0, 0.1, 1.0), Pose::translation(0.0, 0.1, 2.0)),
        (SharedShape::cylinder(0.45, 0.3), Pose::translation(3.0, 0.45, 0.0)),
    ];
    let mut world = World::default();
    for (shape, pose) in &colliders {
        world.add(&Geometry::from_parry(shape)?, pose.into(), Surface::default())?;
    }

    let height = |x, z| world.ground(&Cast::ray(dvec3(x, 2.0, z), Vec3::NEG_Y, 3.0)).unwrap();
    for (hit, top) in [(height(0.0, 0.0), 0.0), (height(0.0, 2.0), 0.2), (height(3.0, 0.0), 0.9)] {
        assert!((2.0 - hit.distance - top).abs() < 1e-5);
    }
    Ok(())
}

#[test]
fn a_level_and_a_truck() -> Result<()> {
    let Game { mut ragdolls, body, dt, .. } = game()?;
    let (vertices, triangles) = (TRIANGLE.map(|corner| corner.as_vec3()), [[0, 1, 2]]);
    let mut world = World::default();
    world.add(&Geometry::mesh(&vertices, &triangles)?, Placement::IDENTITY, Surface::default())?;
    let car = Geometry::box_of(Vec3::new(1.8, 1.4, 4.2))?;
    let parked = world.add(&car, Placement::at(DVec3::new(3.0, 0.7, 0.0)), Surface::default())?;

    ragdolls.step(dt, &world)?;

    let (truck, mut props) = (parked, Props(Vec3::ZERO));
    world.set_surface(truck, Surface::default().with_report_pushes(true))?;
    for tick in 1..=30 {
        let (position, rotation) = (dvec3(3.0 - 0.2 * f64::from(tick), 0.7, 0.0), Quat::IDENTITY);
        world.move_to(truck, Placement::new(position, rotation), dt)?;
        ragdolls.step(dt, &world)?;
        for push in ragdolls.pushes() {
            props.apply(push.user_id, push.point, push.impulse, push.angular_impulse);
        }
    }
    assert!(ragdolls.position(body)?.x < -3.0 && props.0.x > 500.0);
    Ok(())
}

struct Physics;

impl Physics {
    fn ray(&self, origin: DVec3, direction: Vec3, distance: f32) -> Option<Hit> {
        Floor(0.0).cast(&Cast::ray(origin, direction, distance))
    }

    fn triangles_in(&self, _centre: DVec3, _half_size: Vec3) -> [[DVec3; 3]; 1] {
        [TRIANGLE]
    }
}

struct Level {
    physics: Physics,
}

impl Scenery for Level {
    fn cast(&self, cast: &Cast) -> Option<Hit> {
        let found = self.physics.ray(cast.origin, cast.direction, cast.distance)?;
        Some(Hit::new(found.distance, found.normal, Surface::default()))
    }
}

struct LevelOfShapes {
    physics: Physics,
}

impl Scenery for LevelOfShapes {
    fn cast(&self, _: &Cast) -> Option<Hit> {
        None
    }

    fn gather(&self, nearby: &mut Nearby<'_>) -> bool {
        let centre = nearby.centre();
        for corners in self.physics.triangles_in(centre, nearby.half_size()) {
            let piece = Piece::Triangle(corners.map(|corner| (corner - centre).as_vec3()));
            nearby.add(&Surface::default(), [piece]);
        }
        true
    }
}

#[test]
fn a_games_own_scenery() -> Result<()> {
    let levels: [&dyn Scenery; 2] =
        [&Level { physics: Physics }, &LevelOfShapes { physics: Physics }];
    for level in levels {
        let Game { mut ragdolls, body, .. } = game()?;
        play(&mut ragdolls, level, 4)?;
        assert!((0.0..0.4).contains(&ragdolls.position(body)?.y));
    }
    Ok(())
}
