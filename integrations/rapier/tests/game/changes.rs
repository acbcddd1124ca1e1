//! What the game does to its world reaches the ragdolls.

use crate::trial::Trial;
use ragdoll_core::glam::{Vec3, vec3};
use rapier3d::prelude::*;

fn shelf(height: f32) -> ColliderBuilder {
    ColliderBuilder::cuboid(2.0, 0.1, 2.0).translation(Vec3::Y * height)
}

fn assert_rests_on(trial: &mut Trial, height: f32) {
    trial.play(4.0, |_, _| ());
    assert!(
        trial.is_settled() && (trial.centre().y - height - 0.2).abs() < 0.1,
        "it is at {}",
        trial.centre()
    );
}

#[test]
fn a_body_falls_through_other_groups_sensors_and_hidden_surfaces() {
    let mut trial = Trial::new(true, 60, 0);
    let ghosts = InteractionGroups::all().with_memberships(Group::GROUP_2);
    for collider in
        [shelf(1.0).collision_groups(ghosts), shelf(1.0).sensor(true), shelf(1.0).user_data(7)]
    {
        trial.world.insert_collider(collider, None);
    }
    trial.adapter.groups = InteractionGroups::all().with_filter(Group::GROUP_1);
    trial.adapter.surface = |_, surface| surface.with_groups((surface.user_id != 7).into());
    trial.start(Vec3::Y * 1.5, true, Vec3::ZERO);
    assert_rests_on(&mut trial, -0.1);
}

#[test]
fn a_settled_body_follows_what_is_under_it() {
    let mut trial = Trial::new(true, 60, 0);
    for index in 0..1500 {
        trial.world.insert_collider(
            ColliderBuilder::ball(0.1).translation(vec3(50.0, index as f32, 50.0)),
            None,
        );
    }
    let [upper, lower] = [2.0, 1.0].map(|height| trial.world.insert_collider(shelf(height), None));
    let lift = trial
        .world
        .insert(RigidBodyBuilder::kinematic_velocity_based().can_sleep(false), shelf(0.3))
        .0;
    trial.start(Vec3::Y * 2.3, true, Vec3::ZERO);
    assert_rests_on(&mut trial, 2.0);
    trial.world.remove_collider(upper);
    assert_rests_on(&mut trial, 1.0);
    trial.world.colliders[lower].set_translation(vec3(20.0, 1.0, 0.0));
    assert_rests_on(&mut trial, 0.3);
    trial.world.bodies[lift].set_linvel(Vec3::Y * 0.2, true);
    assert_rests_on(&mut trial, 1.1);
}

#[test]
fn a_settled_body_follows_a_fixed_shelf_that_is_lowered_a_little_at_a_time() {
    let mut trial = Trial::new(true, 60, 0);
    let shelf = trial.world.insert_collider(shelf(2.0), None);
    trial.start(Vec3::Y * 2.3, true, Vec3::ZERO);
    assert_rests_on(&mut trial, 2.0);
    trial.play(6.0, |trial, time| {
        trial.world.colliders[shelf].set_translation(Vec3::Y * (2.0 - 0.05 * time));
    });
    assert_rests_on(&mut trial, 1.7);
}

#[test]
fn a_body_wakes_a_crate_and_both_sleep_again() {
    let mut trial = Trial::new(true, 60, 0);
    let prop =
        trial.block(RigidBodyBuilder::dynamic().translation(Vec3::Y * 0.4), Vec3::splat(0.8), 10.0);
    trial.play(2.0, |_, _| ());
    assert!(trial.world.bodies[prop].is_sleeping());
    trial.start(Vec3::NEG_Z, false, Vec3::Z * 4.0);
    trial.play(10.0, |_, _| ());
    let prop = &trial.world.bodies[prop];
    assert!(prop.translation().z > 0.3 && prop.user_force() == Vec3::ZERO);
    assert!(trial.is_settled() && prop.is_sleeping());
}

#[test]
fn a_player_nudges_a_corpse_and_does_not_carry_it_off() {
    for from in [vec3(-2.0, 0.0, 0.0), vec3(-2.0, 0.0, 1.0), vec3(0.0, 0.0, 2.0)] {
        let mut trial = Trial::new(true, 60, 0);
        trial.start(Vec3::Y * 0.25, true, Vec3::ZERO);
        trial.play(3.0, |_, _| ());
        let start = trial.centre();
        let player = RigidBodyBuilder::kinematic_velocity_based().translation(from + Vec3::Y * 0.9);
        trial
            .world
            .insert(player.linvel(from.normalize() * -1.4), ColliderBuilder::capsule_y(0.6, 0.3));
        trial.play(6.0, |trial, _| assert!(trial.centre().y < 0.25));
        let moved = trial.centre().distance(start);
        assert!(
            (0.01..1.0).contains(&moved) && trial.is_settled(),
            "from {from} it moved {moved} m"
        );
    }
}
