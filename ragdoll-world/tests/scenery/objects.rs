//! Adding, moving and removing objects.

use crate::levels::*;
use glam::{DVec3, Quat, Vec3};
use ragdoll_core::{Cast, ErrorKind, ObjectId, Scenery, Surface};
use ragdoll_world::{Geometry, Placement, World};
use std::collections::HashSet;

fn with_friction(friction: f32) -> Surface {
    let mut surface = Surface::default();
    surface.friction = friction;
    surface
}

#[test]
fn a_removed_objects_handle_stays_stale_when_its_slot_is_reused() {
    let mut world = World::default();
    let old = world
        .add(&Geometry::plane(Vec3::Y).unwrap(), Placement::IDENTITY, Surface::default())
        .unwrap();
    world.remove(old).unwrap();
    assert_eq!(world.cast(&Cast::ray(DVec3::Y, Vec3::NEG_Y, 9.0)), None);
    let new =
        world.add(&Geometry::ball(1.0).unwrap(), Placement::IDENTITY, Surface::default()).unwrap();
    for id in [old, ObjectId::default(), ObjectId::from_bits(u64::MAX)] {
        let moved = world.place(id, Placement::IDENTITY);
        for result in [moved, world.set_surface(id, Surface::default()), world.remove(id)] {
            assert_eq!(result.unwrap_err().kind(), ErrorKind::StaleHandle);
        }
    }
    assert_eq!(pieces(&world, DVec3::ZERO, 1.0).len(), 1);
    world.remove(ObjectId::from_bits(new.to_bits())).unwrap();
}

#[test]
fn a_refused_or_idle_change_leaves_the_revision() {
    let mut world = World::default();
    let id = world
        .add(&Geometry::plane(Vec3::Y).unwrap(), Placement::IDENTITY, Surface::default())
        .unwrap();
    let before = world.revision();
    for (result, name) in [
        (world.place(id, Placement::at(DVec3::NAN)), "`position`"),
        (world.place(id, Placement::new(DVec3::ZERO, Quat::NAN)), "`rotation`"),
        (world.set_surface(id, with_friction(-1.0)), "`friction`"),
        (
            world
                .add(
                    &Geometry::plane(Vec3::Y).unwrap(),
                    Placement::IDENTITY,
                    with_friction(f32::NAN),
                )
                .map(drop),
            "`friction`",
        ),
    ] {
        assert!(result.unwrap_err().to_string().contains(name));
    }
    world.place(id, Placement::IDENTITY).unwrap();
    world.set_surface(id, Surface::default()).unwrap();
    assert_eq!(world.revision(), before);
}

#[test]
fn every_world_and_every_change_has_its_own_revision() {
    let mut seen = HashSet::from([World::default().revision()]);
    let twins = [
        Geometry::plane(Vec3::Y).unwrap(),
        grid_mesh(6, 0.5, rolling),
        grid_field(6, 0.5, rolling),
    ];
    for kind in every_kind().into_iter().chain(twins) {
        let mut world = World::default();
        let id = world.add(&kind, Placement::IDENTITY, Surface::default()).unwrap();
        assert!(seen.insert(world.revision()));
        world.place(id, Placement::at(DVec3::X * 1e-9)).unwrap();
        assert!(seen.insert(world.revision()));
        world.set_surface(id, with_friction(0.1)).unwrap();
        assert!(seen.insert(world.revision()));
        world.remove(id).unwrap();
        assert!(seen.insert(world.revision()));
    }
}

#[test]
fn a_crowded_world_answers_the_same_however_its_objects_got_there() {
    let (mut random, kinds) = (Random(1), every_kind());
    let (mut stirred, mut direct) = (World::default(), World::default());
    let kind = |index: usize| &kinds[index % 3];
    let mut add = |index| stirred.add(kind(index), random.pose(50.0), Surface::default()).unwrap();
    let ids: Vec<_> = (0..2000).map(&mut add).collect();
    for (index, &id) in ids.iter().enumerate().rev() {
        stirred.place(id, Random(index as u32 * 7919).pose(10.0)).unwrap();
    }
    for (index, &id) in ids.iter().enumerate() {
        let pose = Random(index as u32 * 7919).pose(10.0);
        if index % 4 == 0 {
            stirred.remove(id).unwrap();
        } else {
            direct.add(kind(index), pose, Surface::default()).unwrap();
        }
    }
    assert_eq!(pieces(&stirred, DVec3::ZERO, 20.0).len(), 1500);
    for _ in 0..50 {
        let centre = random.point(10.0).as_dvec3();
        assert_eq!(pieces(&stirred, centre, 4.0), pieces(&direct, centre, 4.0));
        let cast = Cast::ball(centre, random.direction(), 30.0, 0.1);
        let hit = |world: &World| world.cast(&cast).map(|hit| (hit.distance, hit.normal));
        assert_eq!(hit(&stirred), hit(&direct));
    }
}
