//! A game that depends on the crates.

use ragdoll_core::glam::{Mat4, Vec3};
use ragdoll_core::{RagdollDesc, RagdollSet, Rig, Seed, State, Surface};
use ragdoll_world::{Geometry, Placement, World};

fn main() -> ragdoll_core::Result<()> {
    let mut world = World::default();
    world.add(&Geometry::plane(Vec3::Y)?, Placement::IDENTITY, Surface::default())?;

    let rig = Rig::new(&RagdollDesc::humanoid())?;
    let mut ragdolls = RagdollSet::default();
    let body = ragdolls.create(&rig)?;
    ragdolls.seed(body, &Seed::default().with_velocity(Vec3::Z * 3.0))?;

    let mut matrices = vec![Mat4::IDENTITY; rig.part_count()];
    while ragdolls.state(body)? == State::Active {
        ragdolls.step(1.0 / 60.0, &world)?;
        ragdolls.read_matrices(body, &mut matrices)?;
    }
    let pelvis = matrices[0].w_axis.truncate();
    println!("the pelvis is at {pelvis:.2}");
    assert!(pelvis.y > 0.0 && pelvis.y < 0.5 && pelvis.z > 0.5);
    Ok(())
}
