//! Saved games, rollback, and the hash of a state.

mod damage;
mod exact;
mod migration;
mod released;
mod replicas;

use ragdoll_testkit::replay::Game;

/// The hashes of what a game can read now, and after each of this many frames.
fn film(game: &mut Game<'_>, frames: u32) -> Vec<[u64; 4]> {
    let mut film = vec![game.hashes().unwrap()];
    for _ in 0..frames {
        game.play().unwrap();
        film.push(game.hashes().unwrap());
    }
    film
}
