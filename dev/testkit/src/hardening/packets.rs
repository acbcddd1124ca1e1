//! Updates, as a client gets them.
//!
//! An input is a run of packets, each after three bytes: which body it is for, how far the client's
//! clock moves first, in signed hundredths of a second, and its length.

use crate::hardening::assert_finite;
use crate::replay::{CAST, Game, Script, played};
use ragdoll_core::{RagdollSet, STEP, Sender};
use std::sync::LazyLock;

/// Its level has carriers.
static SERVER: LazyLock<Game<'static>> = LazyLock::new(|| played(Script::Traffic, 0));

pub fn samples() -> Vec<Vec<u8>> {
    let sample = |(script, frames, limb_bytes)| {
        let (mut server, mut input) = (played(script, frames), vec![]);
        let mut senders = [Sender::new(limb_bytes); 7];
        for tick in 1..=3 {
            (0..3).for_each(|_| server.play().unwrap());
            let Game { ragdolls, bodies, world, .. } = &server;
            for (index, (&body, sender)) in bodies.iter().zip(&mut senders).enumerate() {
                let (mut bytes, time) = ([0; 255], 0.05 * f64::from(tick));
                let length = ragdolls.write_update(body, sender, time, world, &mut bytes).unwrap();
                let rig =
                    if script == Script::Flat { CAST.rigs.len() } else { index % CAST.rigs.len() };
                input.extend([rig as u8, u8::from(index == 0) * 4, length as u8]);
                input.extend(&bytes[..length]);
            }
        }
        input
    };
    [(Script::Traffic, 8, 8), (Script::Traffic, 180, 24), (Script::Flat, 5, 4)].map(sample).into()
}

pub fn read(mut input: &[u8]) -> bool {
    let (mut client, mut time, mut accepted) = (RagdollSet::default(), 0.0, true);
    let bodies: Vec<_> = CAST.all().map(|rig| client.create(rig).unwrap()).collect();
    while let Some((&[body, wait, length], rest)) = input.split_first_chunk() {
        let packet;
        (packet, input) = rest.split_at(rest.len().min(length.into()));
        time += f64::from(wait as i8) / 100.0;
        let body = bodies[usize::from(body) % bodies.len()];
        accepted &= client.receive_update(body, packet, time).is_ok();
        client.pose_replicas(time, &SERVER.world).unwrap();
        assert_finite(&client, &[body]);
    }
    // The client takes over, from where they are drawn.
    let mut settings = client.settings().to_owned();
    settings.server_side = false;
    client.set_settings(&settings).unwrap();
    client.pose_replicas(time + 0.3, &SERVER.world).unwrap();
    client.step(STEP, &SERVER.world).unwrap();
    assert_finite(&client, &bodies);
    accepted
}
