//! Plays `ragdoll-bench`'s scenes in Rapier. `../src/worker/mod.rs` describes what it reads and writes.

#![forbid(unsafe_code)]

mod words;
mod world;

use cpu_time::ThreadTime;
use std::io::{self, BufWriter, Write};
use words::Words;
use world::World;

fn main() -> io::Result<()> {
    let (mut world, mut out) = (World::default(), BufWriter::new(io::stdout().lock()));
    for line in io::stdin().lines() {
        let line = line?;
        let mut words = Words(line.split_whitespace());
        match words.word() {
            "build" => world = World::read(&mut words),
            "step" => {
                world.step();
                world.report().try_for_each(|number| out.write_all(&number.to_ne_bytes()))?;
            }
            "time" => {
                let start = ThreadTime::now();
                (0..words.count()).for_each(|_| world.step());
                out.write_all(&(start.elapsed().as_secs_f32() * 1e6).to_ne_bytes())?;
            }
            other => return Err(io::Error::other(format!("`{other}` is not a command"))),
        }
        out.flush()?;
    }
    Ok(())
}
