//! Bytes that are not a whole, sound state are refused, and change nothing.

use ragdoll_core::glam::Mat4;
use ragdoll_core::{ErrorKind, RagdollSet, STEP, Scenery};
use ragdoll_testkit::replay::{CAST, Dice, Game, Script, played, resealed};
use ragdoll_world::World;

fn assert_only_whole(mut bytes: Vec<u8>, mut opens: impl FnMut(&[u8]) -> bool) {
    for at in 0..bytes.len() {
        assert!(!opens(&bytes[..at]), "cut at {at}");
        bytes[at] ^= 1 << (at % 8);
        assert!(!opens(&bytes), "changed at {at}");
        bytes[at] ^= 1 << (at % 8);
    }
}

#[test]
fn every_truncation_and_every_changed_byte_is_refused() {
    let (saved, mut game) = (played(Script::Traffic, 2).save(), played(Script::Street, 30));
    let before = (game.hashes(), game.world.revision());
    assert_only_whole(saved.ragdolls, |bytes| game.ragdolls.restore(bytes, CAST.all()).is_ok());
    assert_only_whole(saved.world, |bytes| game.world.restore(bytes, []).is_ok());
    assert_eq!((game.hashes(), game.world.revision()), before);
}

#[test]
fn errors_say_what_is_wrong() {
    let mut game = played(Script::Street, 110);
    let (saved, before) = (game.save(), game.hashes());
    let mut newer = saved.ragdolls.clone();
    newer[8] += 1;
    let scaled = CAST.rigs[0].scaled(1.001).unwrap();
    let refusals = [
        (game.ragdolls.restore(&saved.world, CAST.all()), "not a saved set"),
        (game.ragdolls.restore(&saved.ragdolls[..999], CAST.all()), "cut short"),
        (game.ragdolls.restore(&newer, CAST.all()), "version 2"),
        (game.ragdolls.restore(&saved.ragdolls, CAST.all().skip(1).chain([&scaled])), "the rig of"),
    ];
    for (outcome, words) in refusals {
        let error = outcome.unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
        assert_eq!(error.kind() == ErrorKind::Unsupported, words == "version 2");
    }
    let error = World::default().restore(&saved.world, []).unwrap_err();
    assert!(error.to_string().contains("geometry"), "{error}");
    assert_eq!(game.hashes(), before);
}

/// Overwrites a few bytes with something that is likely to do harm, and mends the checksum.
pub fn tamper(bytes: &[u8], dice: &mut Dice) -> Vec<u8> {
    let floats = [f32::NAN, f32::INFINITY, f32::MAX, -1e30, 1e9, -1.0, 1e-40, 0.0];
    let numbers = floats.map(f32::to_bits).into_iter().chain([1, 2, 7, 64, u32::MAX]);
    let value = numbers.cycle().nth(dice.below(64)).unwrap().to_le_bytes();
    let (mut bytes, width) = (bytes.to_vec(), [1, 4, 4][dice.below(3)]);
    let at = 12 + dice.below(bytes.len() - 24);
    bytes[at..at + width].copy_from_slice(&value[..width]);
    resealed(&bytes)
}

fn assert_finite(ragdolls: &RagdollSet, game: &Game<'_>, round: usize) {
    for &body in &game.bodies {
        let Ok(rig) = ragdolls.rig(body) else { continue };
        let mut matrices = vec![Mat4::ZERO; rig.part_count() + rig.bone_count()];
        let (parts, bones) = matrices.split_at_mut(rig.part_count());
        ragdolls.read_matrices(body, parts).unwrap();
        ragdolls.read_bones(body, bones).unwrap();
        assert!(matrices.iter().all(Mat4::is_finite), "{round}");
    }
}

#[test]
fn nonsense_with_a_true_checksum_is_refused_or_does_no_harm() {
    let rounds = std::env::var("RAGDOLL_ROUNDS").map_or(1500, |rounds| rounds.parse().unwrap());
    for (script, frames) in [(Script::Piles, 16), (Script::Crowd, 50), (Script::Rays, 300)] {
        let (game, mut dice) = (played(script, frames), Dice(frames.into()));
        let saved = game.save();
        let lasting = crate::migration::from_another_release(&saved.ragdolls);
        let (mut ragdolls, mut refused) = (RagdollSet::default(), 0);
        for round in 0..rounds {
            let bytes = if round % 5 == 0 { &lasting } else { &saved.ragdolls };
            let before = ragdolls.state_hash();
            if ragdolls.restore(&tamper(bytes, &mut dice), CAST.all()).is_err() {
                assert_eq!(ragdolls.state_hash(), before);
                refused += 1;
                continue;
            }
            for _ in 0..2 {
                assert_finite(&ragdolls, &game, round);
                ragdolls.step(STEP, &game.world).unwrap();
            }
            assert_finite(&ragdolls, &game, round);
        }
        assert!((rounds / 50..rounds).contains(&refused), "{script:?}: {refused} refused");
    }
}

#[test]
fn a_world_of_nonsense_with_a_true_checksum_is_refused_or_does_no_harm() {
    let (mut game, mut dice) = (played(Script::Traffic, 9), Dice(9));
    let (saved, level) = (game.save(), game.world.clone());
    for round in 0..1000 {
        game.world.clone_from(&level);
        game.restore(&saved).unwrap();
        if game.world.restore(&tamper(&saved.world, &mut dice), []).is_err() {
            assert!(game.save().world == saved.world);
        }
        // A vehicle may be gone, or too far away to drive back.
        _ = game.play();
        assert_finite(&game.ragdolls, &game, round);
    }
}
