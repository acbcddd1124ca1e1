//! A game that depends on the crates.

use ragdoll_core::glam::{Mat4, vec3};
use ragdoll_core::{RagdollDesc, Ragdolls, Rig, Seed, Surface};
use ragdoll_world::{Geometry, Pose, World};

fn main() -> ragdoll_core::Result<()> {
    let mut world = World::default();
    world.add(&Geometry::plane(), Pose::IDENTITY, Surface::default())?;
    let rig = Rig::new(&RagdollDesc::mannequin())?;
    let mut ragdolls = Ragdolls::default();
    let body = ragdolls.create(&rig)?;
    ragdolls.seed(body, &Seed::default().with_velocity(vec3(0.0, 0.0, 3.0)))?;
    for _ in 0..240 {
        ragdolls.step(1.0 / 60.0, &world)?;
    }

    let mut matrices = vec![Mat4::IDENTITY; rig.part_count()];
    ragdolls.read_matrices(body, &mut matrices)?;
    let pelvis = matrices[0].w_axis.truncate();
    println!("the pelvis is at {pelvis:.2}");
    assert!(pelvis.y > 0.0 && pelvis.y < 0.5 && pelvis.z > 0.5);
    Ok(())
}
