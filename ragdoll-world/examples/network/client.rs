//! A client draws what the server sends, and simulates nothing.

use crate::game::{BODIES, Game, Result};
use ragdoll_core::glam::DVec3;
use ragdoll_core::{STEP, State};
use std::net::{SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

/// How far behind the latest update it draws, in seconds: two updates, so that one can be lost unseen.
const BUFFER: f64 = 2.0 / 15.0;

#[derive(Default)]
pub struct Report {
    /// Of updates.
    pub bytes: usize,
    /// Each body's joints in the truck's frame, as they were first drawn and last drawn.
    pub first: [Vec<DVec3>; BODIES],
    pub last: [Vec<DVec3>; BODIES],
}

/// Joins the server, and draws until the game `is_over`.
pub fn play(server: SocketAddr, is_over: impl Fn() -> bool) -> Result<Report> {
    let socket = UdpSocket::bind("127.0.0.1:0")?;
    socket.connect(server)?;
    socket.set_nonblocking(true)?;
    let (start, mut report, mut datagram) = (Instant::now(), Report::default(), [0; 1500]);
    // The game, once the server has answered, and the render time less this machine's.
    let (mut joined, mut offset) = (None, f64::MIN);
    while !is_over() {
        std::thread::sleep(Duration::from_secs_f64(STEP));
        let now = start.elapsed().as_secs_f64();
        while let Ok(length) = socket.recv(&mut datagram) {
            let (time, updates) = datagram[..length].split_first_chunk().ok_or("no time")?;
            offset = offset.max(f64::from_le_bytes(*time) - BUFFER - now);
            let game = match &mut joined {
                Some(game) => game,
                None => joined.insert(Game::new(now + offset)?),
            };
            report.bytes += receive(game, updates, &socket)?;
        }
        let Some(game) = &mut joined else {
            socket.send(b"hi")?;
            continue;
        };

        // The truck and the bodies are posed for the same time.
        while game.time < now + offset {
            game.tick()?;
        }
        game.ragdolls.pose_replicas(game.time, &game.world)?;
        for (number, &body) in game.bodies.iter().enumerate() {
            if game.ragdolls.state(body)? != State::Unseeded {
                report.last[number] = game.aboard(body)?;
            }
            if report.first[number].is_empty() {
                report.first[number].clone_from(&report.last[number]);
            }
        }
    }
    Ok(report)
}

/// Takes the updates of one datagram, and sends any receipts. Returns their size.
fn receive(game: &mut Game, mut rest: &[u8], socket: &UdpSocket) -> Result<usize> {
    let mut bytes = 0;
    while let [number, length, after @ ..] = rest {
        let update;
        (update, rest) = after.split_at_checked(usize::from(*length)).ok_or("a short datagram")?;
        let body = *game.bodies.get(usize::from(*number)).ok_or("no such body")?;
        if let Some(receipt) = game.ragdolls.receive_update(body, update, game.time)? {
            socket.send(&[&[*number][..], &receipt.to_le_bytes()].concat())?;
        }
        bytes += update.len();
    }
    Ok(bytes)
}
