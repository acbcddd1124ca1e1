//! The server simulates, and draws nothing.
//!
//! It sends each client one datagram 15 times a second: its time, and then for each body that has news,
//! the body's number, a length and the update. A client sends a body's number and a receipt, or to join,
//! anything else.

use crate::game::{BODIES, Game, Result, SPEED};
use ragdoll_core::glam::{dvec3, vec3};
use ragdoll_core::limits::MAX_UPDATE_BYTES;
use ragdoll_core::{STEP, Seed, Sender};
use std::collections::BTreeMap;
use std::net::{SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

/// It sends on one tick in this many.
const SEND_EVERY: u32 = 4;
/// Loopback loses nothing, so one datagram in this many is dropped.
const DROP_EVERY: u32 = 20;
/// In seconds.
const LONGEST_RUN: f64 = 60.0;

/// Runs until it has this many `clients`, and nothing has been said either way for a second.
pub fn serve(socket: &UdpSocket, clients: usize) -> Result<Game> {
    socket.set_nonblocking(true)?;
    let mut game = Game::new(0.0)?;
    for (&body, z) in game.bodies.iter().zip([-2.5, 0.0, 2.0]) {
        let seed = Seed::default().with_position(dvec3(0.0, 2.0, z));
        game.ragdolls.seed(body, &seed.with_velocity(vec3(0.3, 1.0, SPEED + 0.5)))?;
    }

    let mut senders = BTreeMap::<SocketAddr, [Sender; BODIES]>::new();
    let (start, mut last_news) = (Instant::now(), 0.0);
    for tick in 1..(LONGEST_RUN / STEP) as u32 {
        std::thread::sleep(Duration::from_secs_f64(game.time).saturating_sub(start.elapsed()));
        let mut message = [0; 5];
        while let Ok((length, from)) = socket.recv_from(&mut message) {
            last_news = game.time;
            let [number, receipt @ ..] = message;
            let sender = senders.entry(from).or_default().get_mut(usize::from(number));
            if let (5, Some(sender)) = (length, sender) {
                sender.acknowledge(u32::from_le_bytes(receipt));
            }
        }
        game.tick()?;

        for (client, senders) in senders.iter_mut().filter(|_| tick % SEND_EVERY == 0) {
            let (mut datagram, mut update) =
                (game.time.to_le_bytes().to_vec(), [0; MAX_UPDATE_BYTES]);
            for (number, (&body, sender)) in (0..).zip(game.bodies.iter().zip(senders)) {
                let length = game.ragdolls.write_update(
                    body,
                    sender,
                    game.time,
                    &game.world,
                    &mut update,
                )?;
                if length > 0 {
                    datagram.extend([number, length.try_into()?].iter().chain(&update[..length]));
                    last_news = game.time;
                }
            }
            if tick % (SEND_EVERY * DROP_EVERY) != 0 {
                socket.send_to(&datagram, client)?;
            }
        }
        if senders.len() == clients && game.time > last_news + 1.0 {
            return Ok(game);
        }
    }
    Err("the clients never had every body at rest".into())
}
