//! The game's side, which knows nothing of ragdolls: a road, a pickup truck and a loose crate.

use rapier3d::control::{DynamicRayCastVehicleController, WheelTuning};
use rapier3d::glamx::vec3;
use rapier3d::prelude::*;

/// The `user_data` of the car's colliders.
pub const CAR: u64 = 7;
/// How far the car's nose is ahead of its origin, in metres.
pub const NOSE: f32 = 2.8;

pub struct Level {
    pub world: PhysicsWorld,
    pub car: RigidBodyHandle,
    pub loose_crate: RigidBodyHandle,
    wheels: DynamicRayCastVehicleController,
}

impl Level {
    pub fn new() -> Self {
        let mut world = PhysicsWorld::new();
        world.insert_collider(road(), None);

        let crate_body = RigidBodyBuilder::dynamic().translation(vec3(6.0, 0.5, 2.0));
        let (loose_crate, _) =
            world.insert(crate_body, ColliderBuilder::cuboid(0.5, 0.5, 0.5).mass(40.0));

        let car = world.insert_body(RigidBodyBuilder::dynamic().translation(vec3(0.0, 0.5, 0.0)));
        for (half, centre, mass) in [
            (vec3(1.0, 0.25, NOSE), vec3(0.0, 0.0, 0.0), 1400.0), // The chassis,
            (vec3(1.0, 0.6, 1.0), vec3(0.0, 0.8, NOSE - 1.0), 200.0), // the cab,
            (vec3(0.05, 0.2, 1.8), vec3(0.95, 0.45, -1.0), 20.0), // and the bed's three walls.
            (vec3(0.05, 0.2, 1.8), vec3(-0.95, 0.45, -1.0), 20.0),
            (vec3(1.0, 0.2, 0.05), vec3(0.0, 0.45, 0.05 - NOSE), 20.0),
        ] {
            let part = ColliderBuilder::cuboid(half.x, half.y, half.z).translation(centre);
            world.insert_collider(part.mass(mass).friction(0.8).user_data(CAR.into()), Some(car));
        }

        let mut wheels = DynamicRayCastVehicleController::new(car);
        wheels.index_forward_axis = 2;
        let tuning = WheelTuning {
            suspension_stiffness: 60.0,
            suspension_compression: 4.0,
            suspension_damping: 4.0,
            max_suspension_force: 20_000.0,
            ..WheelTuning::default()
        };
        for (x, z) in [(0.9, 1.9), (-0.9, 1.9), (0.9, -1.9), (-0.9, -1.9)] {
            wheels.add_wheel(vec3(x, 0.0, z), Vector::NEG_Y, Vector::NEG_X, 0.15, 0.35, &tuning);
        }
        Self { world, car, loose_crate, wheels }
    }

    /// Has the car's driver aim for `speed`, in m/s, in the next step.
    pub fn drive(&mut self, speed: f32) {
        let world = &mut self.world;
        let car = &world.bodies[self.car];
        let acceleration = ((speed - car.linvel().z) * 4.0).clamp(-9.0, 3.0);
        for wheel in self.wheels.wheels_mut() {
            wheel.engine_force = acceleration * car.mass() / 4.0;
        }
        let queries = world.broad_phase.as_query_pipeline_mut(
            world.narrow_phase.query_dispatcher(),
            &mut world.bodies,
            &mut world.colliders,
            QueryFilter::new().exclude_rigid_body(self.car),
        );
        self.wheels.update_vehicle(world.integration_parameters.dt, queries);
    }
}

/// A level strip of triangles, 20 m wide and 200 m long.
fn road() -> ColliderBuilder {
    let points = (-2..=38).flat_map(|row| [-10.0, 10.0].map(|x| vec3(x, 0.0, row as f32 * 5.0)));
    let faces = (0..40).map(|row| 2 * row).flat_map(|i| [[i, i + 2, i + 1], [i + 1, i + 2, i + 3]]);
    ColliderBuilder::trimesh(points.collect(), faces.collect()).expect("the road has triangles")
}
