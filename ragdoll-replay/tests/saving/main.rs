//! Saved games, rollback, and the hash of a state.

mod damage;
mod exact;
mod migration;
mod released;
mod replicas;

use ragdoll_core::Simd;
use ragdoll_replay::{Cast, Game, Script};
use std::sync::LazyLock;

static CAST: LazyLock<Cast> = LazyLock::new(|| Cast::new().unwrap());

/// A game that has played this many frames.
fn played(script: Script, frames: u32) -> Game<'static> {
    let mut game = Game::new(&CAST, script, Simd::Auto).unwrap();
    (0..frames).for_each(|_| game.play().unwrap());
    game
}

/// The hashes of what a game can read now, and after each of this many frames.
fn film(game: &mut Game<'_>, frames: u32) -> Vec<[u64; 4]> {
    let mut film = vec![game.hashes().unwrap()];
    for _ in 0..frames {
        game.play().unwrap();
        film.push(game.hashes().unwrap());
    }
    film
}

/// Gives altered bytes the checksum that they need.
fn reseal(bytes: &mut [u8]) {
    use ragdoll_core::__private::{Hasher, Sink};
    let (body, checksum) = bytes.split_last_chunk_mut().unwrap();
    *checksum = Hasher::of(|to| to.put(body)).to_le_bytes();
}
