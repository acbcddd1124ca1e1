//! A body runs into a stack of Rapier's crates.

use ragdoll_core::glam::{Vec3, vec3};
use ragdoll_core::{RagdollDesc, RagdollSet, Result, Rig, Seed};
use rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder};

fn main() -> Result<()> {
    let mut world = PhysicsWorld::new();
    world.insert_collider(ColliderBuilder::cuboid(20.0, 1.0, 20.0).translation(Vec3::NEG_Y), None);
    let crates = [0.25, 0.75, 1.25].map(|height| {
        let place = RigidBodyBuilder::dynamic().translation(vec3(0.0, height, 1.0));
        world.insert(place, ColliderBuilder::cuboid(0.25, 0.25, 0.25).mass(5.0)).0
    });

    let mut ragdolls = RagdollSet::default();
    let mut adapter = ragdoll_rapier::Adapter::default();
    let body = ragdolls.create(&Rig::new(&RagdollDesc::humanoid())?)?;
    ragdolls.seed(body, &Seed::default().with_velocity(Vec3::Z * 5.0))?;
    for _ in 0..240 {
        adapter.step(&mut world, &mut ragdolls, |world| world.step())?;
    }

    let top = world.bodies[crates[2]].translation();
    println!("The body lies at {:.1}, and the top crate at {top:.1}.", ragdolls.position(body)?);
    assert!(top.z > 1.5);
    Ok(())
}
