//! Checks the adapter on each kind of collider, by dropping a figure on it.

use crate::scenery::RapierScenery;
use ragdoll_core::glam::{DVec3, Quat, Vec3, vec3};
use ragdoll_core::{Cast, RagdollDesc, RagdollSet, Result, Rig, STEP, Scenery, Seed, State};
use rapier3d::parry::utils::Array2;
use rapier3d::prelude::*;

/// The middle of each collider's level top.
const TOP: Vec3 = vec3(30.0, 4.0, -20.0);

/// Returns each thing that should have happened with whether it did.
pub fn play(gathers: bool) -> Result<Vec<(bool, String)>> {
    let slab = SharedShape::cuboid(3.0, 1.0, 3.0);
    let corners = slab.compute_local_aabb().vertices();
    let heights = Array2::new(5, 5, vec![1.0; 25]);
    let kinds = [
        ("half-space", SharedShape::halfspace(Vec3::Y), 0.0),
        ("heightfield", SharedShape::heightfield(heights, vec3(8.0, 2.0, 8.0)), 2.0),
        ("hull", SharedShape::convex_hull(&corners).expect("a slab has a hull"), 1.0),
        ("cylinder", SharedShape::cylinder(1.0, 3.0), 1.0),
        ("ball", SharedShape::ball(40.0), 40.0),
        ("compound", SharedShape::compound(vec![(Pose::from_translation(Vec3::Y), slab)]), 2.0),
    ];
    let rig = Rig::new(&RagdollDesc::humanoid())?;
    let drop_on = |(name, shape, height): (&str, SharedShape, f32)| {
        let mut world = PhysicsWorld::new();
        let collider = ColliderBuilder::new(shape).translation(TOP - Vec3::Y * height);
        world.insert_collider(collider.rotation(Vec3::Y * 0.5), None);
        world.step();
        let mut scenery = RapierScenery::new(&world);
        scenery.gathers = gathers;

        let mut ragdolls = RagdollSet::default();
        let (body, above) = (ragdolls.create(&rig)?, DVec3::from(TOP + Vec3::Y));
        let tilted = Seed::default().with_rotation(Quat::from_rotation_x(1.0));
        ragdolls.seed(body, &tilted.with_position(above))?;
        for _ in 0..400 {
            ragdolls.step(STEP, &scenery)?;
        }

        let height = ragdolls.position(body)?.y as f32 - TOP.y;
        let rests = ragdolls.state(body)? == State::Settled && (0.05..0.25).contains(&height);
        let swept = scenery.cast(&Cast::ball(above, Vec3::NEG_Y, 2.0, 0.25));
        let stops =
            swept.is_some_and(|hit| (hit.distance - 0.75).abs() < 0.01 && hit.normal.y > 0.99);
        Ok((rests && stops, format!("a {name} stops a ball, and holds a pelvis {height:.2} m up")))
    };
    kinds.into_iter().map(drop_on).collect()
}
