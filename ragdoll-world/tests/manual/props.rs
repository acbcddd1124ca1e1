//! The samples in `docs/engines.md`.

use ragdoll_core::glam::{DVec3, Vec3};
use ragdoll_core::{Mass, Mount, RagdollDesc, RagdollSet, Result, Rig, STEP, Seed, Surface};
use ragdoll_world::{Geometry, Placement, World};

/// The game's own physics, which here only adds up impulses.
struct Physics(Vec3);

impl Physics {
    fn apply(&mut self, _user_id: u64, _point: DVec3, impulse: Vec3, _angular_impulse: Vec3) {
        self.0 += impulse;
    }
}

#[test]
fn a_body_pushes_a_door() -> Result<()> {
    let (mut world, mut ragdolls, mut physics) =
        (World::default(), RagdollSet::default(), Physics(Vec3::ZERO));
    let (body, placement, dt) = (
        ragdolls.create(&Rig::new(&RagdollDesc::humanoid())?)?,
        Placement::at(DVec3::ONE.with_x(0.0)),
        STEP,
    );
    ragdolls.seed(body, &Seed::default().with_velocity(Vec3::Z * 5.0))?;

    let size = Vec3::new(0.9, 2.0, 0.05);
    let door = world.add(&Geometry::box_of(size)?, placement, Surface::default())?;
    let hinge = Mount::Hinge { point: Vec3::new(-0.45, 0.0, 0.0), axis: Vec3::Y };
    world.set_mass(door, Some(Mass::of_box(15.0, size).with_mount(hinge)))?;

    for _ in 0..20 {
        world.move_to(door, placement, dt)?;
        ragdolls.step(dt, &world)?;
        for push in ragdolls.pushes() {
            physics.apply(push.user_id, push.point, push.impulse, push.angular_impulse);
        }
    }
    assert!(physics.0.z > 30.0);
    Ok(())
}
