//! What a game does with bodies that have fallen.

use crate::game::{Game, game, pelvis, play};
use ragdoll_core::glam::{DVec3, Quat, Vec3, dvec3, vec3};
use ragdoll_core::limits::MAX_UPDATE_BYTES;
use ragdoll_core::*;
use ragdoll_world::{Geometry, Placement};

#[test]
fn following() -> Result<()> {
    let (Game { world, mut ragdolls, body, .. }, capsule_position) =
        (game()?, dvec3(2.0, 0.9, 0.0));
    ragdolls.follow(body, Some(capsule_position))?;
    play(&mut ragdolls, &world, 6)?;
    assert!((ragdolls.position(body)?.x - 2.0).abs() < 0.05);
    Ok(())
}

#[test]
fn muscles() -> Result<()> {
    let Game { pose, rig, world, mut ragdolls, body, .. } = game()?;
    let (position, rotation, upper_arm) =
        (DVec3::ZERO, Quat::IDENTITY, rig.find_part("upper_arm_l").unwrap());
    ragdolls.seed(body, &Seed::from_pose(&pose))?;
    ragdolls.set_tone(body, Parts::ALL, Tone::of(0.5), 0.0)?;
    ragdolls
        .animate(body, &Seed::from_pose(&pose).with_position(position).with_rotation(rotation))?;
    assert_eq!(ragdolls.tone(body, upper_arm)?, Tone::of(0.5));
    ragdolls.set_tone(body, Parts::ALL, Tone::ANIMATED, 0.0)?;
    ragdolls.set_tone(body, rig.branch(upper_arm), Tone::LIMP, 0.2)?;
    play(&mut ragdolls, &world, 2)?;
    assert!(ragdolls.position(body)?.y > 0.9 && ragdolls.tone(body, upper_arm)? == Tone::LIMP);
    Ok(())
}

#[test]
fn a_grip_and_water() -> Result<()> {
    let Game { rig, mut ragdolls, body, .. } = game()?;
    let (forearm, hand) = (rig.find_part("forearm_l").unwrap(), DVec3::Y * 2.5);
    let wrist = Grip::new(forearm, vec3(0.0, 0.3, 0.0), Anchor::Point(hand)).breaking_at(8000.0);
    ragdolls.set_grip(body, 0, Some(wrist))?;
    ragdolls.move_grip(body, 0, hand)?;
    play(&mut ragdolls, &(), 4)?;
    assert!(ragdolls.position(body)?.y > 1.0);

    ragdolls.set_grip(body, 0, None)?;
    ragdolls.set_water(&[Water::level(0.0)])?;
    play(&mut ragdolls, &(), 12)?;
    assert!(ragdolls.position(body)?.y > -1.5);
    Ok(())
}

#[test]
fn a_server_and_a_client() -> Result<()> {
    let Game { world, mut ragdolls, body, .. } = game()?;
    play(&mut ragdolls, &world, 8)?;
    let rest = ragdolls.position(body)?;
    let (mut sender, mut buffer, time) = (Sender::default(), [0; MAX_UPDATE_BYTES], 8.0);
    let (client, server, entity, receipt) = (1, 0, 7, 0);
    let mut packet = vec![];
    let mut send = |_, _, bytes: &[u8]| packet.extend(bytes);
    let length = ragdolls.write_update(body, &mut sender, time, &world, &mut buffer)?;
    if length > 0 {
        send(client, entity, &buffer[..length]);
    }
    sender.acknowledge(receipt);

    let Game { rig, mut bones, mut ragdolls, dt, .. } = game()?;
    let (body, bytes, render_time) = (ragdolls.create(&rig)?, &packet, time);
    let mut send = |_, _, receipt| sender.acknowledge(receipt);
    if let Some(receipt) = ragdolls.receive_update(body, bytes, render_time)? {
        send(server, entity, receipt);
    }

    ragdolls.step(dt, &world)?;
    ragdolls.pose_replicas(render_time, &world)?;
    if ragdolls.state(body)? != State::Unseeded {
        ragdolls.read_bones(body, &mut bones)?;
    }
    assert!(pelvis(&bones).distance(rest.as_vec3()) < 0.1);
    assert_eq!(ragdolls.state(body)?, State::Settled);
    Ok(())
}

#[test]
fn a_saved_game() -> Result<()> {
    let Game { rig: soldier_rig, mut world, mut ragdolls, .. } = game()?;
    let (horse_rig, crate_geometry) =
        (Rig::new(&RagdollDesc::quadruped())?, Geometry::box_of(Vec3::ONE)?);
    ragdolls.create(&horse_rig)?;
    world.add(&crate_geometry, Placement::at(DVec3::X * 4.0), Surface::default())?;
    let (mut set_bytes, mut world_bytes, before) = (vec![], vec![], ragdolls.state_hash());
    ragdolls.save(&mut set_bytes);
    world.save(&mut world_bytes);
    world.restore(&world_bytes, [&crate_geometry])?;
    ragdolls.restore(&set_bytes, [&soldier_rig, &horse_rig])?;
    assert_eq!(ragdolls.state_hash(), before);
    Ok(())
}
