//! A headless server and two clients, over UDP on loopback. Three bodies fall into a moving truck. One
//! client sees them fall, and the other joins when they are at rest.
//!
//! `cargo run -p ragdoll-world --example network`

mod client;
mod game;
mod server;

use game::Result;
use ragdoll_core::glam::DVec3;
use std::net::UdpSocket;
use std::thread;
use std::time::Duration;

/// When the second client joins.
const LATE: Duration = Duration::from_secs(6);
/// In metres.
const TOLERANCE: f64 = 0.005;

fn main() -> Result<()> {
    let socket = UdpSocket::bind("127.0.0.1:0")?;
    let address = socket.local_addr()?;
    let (game, reports) = thread::scope(|scope| {
        let server = scope.spawn(|| server::serve(&socket, 2));
        let reports = thread::scope(|scope| {
            let server = &server;
            let join = |wait| {
                scope.spawn(move || {
                    thread::sleep(wait);
                    client::play(address, || server.is_finished())
                })
            };
            [Duration::ZERO, LATE].map(join).map(|client| client.join().expect("a client ran"))
        });
        (server.join().expect("the server ran"), reports)
    });

    let (game, [early, late]) = (game?, reports);
    let (early, late) = (early?, late?);
    let truth =
        game.bodies.iter().map(|&body| game.aboard(body)).collect::<Result<Vec<_>>>()?.concat();
    let error = |drawn: &[Vec<DVec3>]| {
        let drawn = drawn.concat();
        let worst = truth.iter().zip(&drawn).map(|(a, b)| a.distance(*b)).fold(0.0, f64::max);
        if drawn.len() == truth.len() { worst } else { f64::INFINITY }
    };
    println!("after {:.1} s on the truck:", game.time);
    for (name, report, frame, error) in [
        ("early", &early, "last", error(&early.last)),
        ("late", &late, "first", error(&late.first)),
        ("late", &late, "last", error(&late.last)),
    ] {
        let (bytes, millimetres) = (report.bytes, 1e3 * error);
        println!(
            "the {name} client had {bytes} bytes; its {frame} frame was within {millimetres:.2} mm"
        );
        if error > TOLERANCE {
            return Err("that is not the server's pose".into());
        }
    }
    Ok(())
}
