//! A client's replicas are saved with the updates that they have had.

use crate::damage::tamper;
use ragdoll_core::{Restored, STEP, Sender};
use ragdoll_testkit::replay::{CAST, Dice, Game, Script, played};

/// The render time of a frame, in seconds.
fn drawn_at(frame: u32) -> f64 {
    f64::from(frame) * STEP - 0.1
}

/// Gives a client each body's update, if it has one, and draws a frame.
fn draw(client: &mut Game<'_>, server: &Game<'_>, updates: &[Vec<u8>]) {
    let time = drawn_at(server.frame);
    for (index, update) in updates.iter().enumerate() {
        if index == client.bodies.len() {
            let rig = server.ragdolls.rig(server.bodies[index]).unwrap();
            client.bodies.push(client.ragdolls.create(rig).unwrap());
        }
        if !update.is_empty() {
            client.ragdolls.receive_update(client.bodies[index], update, time).unwrap();
        }
    }
    client.ragdolls.step(STEP, &server.world).unwrap();
    client.ragdolls.pose_replicas(time, &server.world).unwrap();
}

#[test]
fn a_restored_client_draws_what_an_unbroken_one_does() {
    let [mut server, mut unbroken, mut restored, mut abused] =
        [(); 4].map(|()| played(Script::Piles, 0));
    let (mut senders, mut dice) = ([Sender::new(16); 16], Dice(4));
    for frame in 0..240 {
        server.play().unwrap();
        let write = |(&body, sender)| {
            let (mut bytes, time) = (vec![0; 512], f64::from(server.frame) * STEP);
            let length =
                server.ragdolls.write_update(body, sender, time, &server.world, &mut bytes);
            bytes.truncate(if dice.below(4) == 0 { length.unwrap() } else { 0 });
            bytes
        };
        let updates: Vec<_> = server.bodies.iter().zip(&mut senders).map(write).collect();
        draw(&mut unbroken, &server, &updates);
        draw(&mut restored, &server, &updates);
        assert_eq!(restored.hashes(), unbroken.hashes(), "frame {frame}");
        if frame % 7 == 0 {
            let saved = unbroken.save();
            restored.restore(&played(Script::Street, frame % 3).save()).unwrap();
            assert_eq!(restored.restore(&saved), Ok(Restored::Exact));
            for _ in 0..30 {
                _ = abused.ragdolls.restore(&tamper(&saved.ragdolls, &mut dice), CAST.all());
                abused.ragdolls.pose_replicas(drawn_at(server.frame + 1), &server.world).unwrap();
            }
        }
    }
    assert!(restored.bodies.iter().all(|&body| restored.ragdolls.is_replica(body) == Ok(true)));
}
