//! A restored game goes on as if it had never stopped.

use crate::film;
use ragdoll_core::glam::Vec3;
use ragdoll_core::{ErrorKind, RagdollSet, Restored, STEP, Simd, State};
use ragdoll_testkit::replay::{CAST, Dice, Game, SavedGame, Script, played};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// Names the folder in which the new process finds its saved games.
const FOLDER: &str = "RAGDOLL_SAVED_GAMES";
/// Early, with bodies in the air, and late, with bodies at rest.
const FRAMES: [u32; 2] = [20, 385];

fn file(folder: &Path, script: Script, frame: u32, kind: &str) -> PathBuf {
    folder.join(format!("{script:?}-{frame}.{kind}"))
}

fn cases() -> impl Iterator<Item = (Script, u32)> {
    Script::ALL.into_iter().flat_map(|script| FRAMES.map(|frame| (script, frame)))
}

/// What the new process does: it loads each game, and writes what it then sees.
fn load_and_film(folder: &Path) {
    for (script, frame) in cases() {
        let read = |kind| fs::read(file(folder, script, frame, kind)).unwrap();
        let numbers = read("game").as_chunks().0.iter().copied().map(u64::from_le_bytes).collect();
        let saved = SavedGame { ragdolls: read("ragdolls"), world: read("world"), numbers };
        let mut game = played(script, 0);
        assert_eq!(game.restore(&saved), Ok(Restored::Exact));
        let lines: Vec<_> = film(&mut game, 300).iter().map(|it| format!("{it:x?}")).collect();
        fs::write(file(folder, script, frame, "film"), lines.join("\n")).unwrap();
    }
}

#[test]
fn a_game_loaded_in_a_new_process_matches_an_unbroken_one_to_the_bit() {
    if let Some(folder) = env::var_os(FOLDER) {
        return load_and_film(Path::new(&folder));
    }
    let folder =
        Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("saved-{}", std::process::id()));
    fs::create_dir_all(&folder).unwrap();
    let mut unbroken = vec![];
    for (script, frame) in cases() {
        let mut game = played(script, frame);
        let (saved, stats) = (game.save(), game.ragdolls.stats());
        let held = if frame == FRAMES[0] { stats.active } else { stats.settled };
        assert!(held > 0, "{script:?} at frame {frame} has {stats:?}");
        let numbers = saved.numbers.iter().flat_map(|number| number.to_le_bytes()).collect();
        for (kind, bytes) in
            [("ragdolls", saved.ragdolls), ("world", saved.world), ("game", numbers)]
        {
            fs::write(file(&folder, script, frame, kind), bytes).unwrap();
        }
        unbroken.push(film(&mut game, 300));
    }

    let name = "exact::a_game_loaded_in_a_new_process_matches_an_unbroken_one_to_the_bit";
    let mut command = Command::new(env::current_exe().unwrap());
    let output = command.args(["--exact", name]).env(FOLDER, &folder).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
    for ((script, frame), unbroken) in cases().zip(unbroken) {
        let loaded = fs::read_to_string(file(&folder, script, frame, "film")).unwrap();
        assert_eq!(loaded.lines().count(), 301);
        for (step, (line, hashes)) in loaded.lines().zip(unbroken).enumerate() {
            assert_eq!(
                line,
                format!("{hashes:x?}"),
                "{script:?}, {step} steps after frame {frame}"
            );
        }
    }
    fs::remove_dir_all(folder).unwrap();
}

#[test]
fn the_games_hold_bodies_that_are_settled_on_moving_vehicles_and_in_piles() {
    for script in [Script::Traffic, Script::Piles] {
        let mut game = played(script, FRAMES[1]);
        let places = |game: &Game<'_>| -> Vec<_> {
            let is_settled = |&&body: &&_| game.ragdolls.state(body) == Ok(State::Settled);
            let settled = game.bodies.iter().filter(is_settled);
            settled.map(|&body| (body, game.ragdolls.position(body).unwrap())).collect()
        };
        let before = places(&game);
        game.play().unwrap();
        let carried = places(&game).into_iter().filter(|&(body, now)| {
            before.iter().any(|&(same, then)| same == body && now.distance(then) > 0.01)
        });
        assert!(carried.count() >= 2, "{script:?}: {before:?}");
    }
}

#[test]
fn a_game_can_jump_between_any_two_frames() {
    for script in Script::ALL {
        let (mut game, mut saves, mut unbroken) = (played(script, 0), vec![], vec![]);
        for _ in 0..480 {
            saves.push(game.save());
            unbroken.push(game.hashes().unwrap());
            game.play().unwrap();
        }
        // In other lanes, and from whatever it was doing.
        let mut game = Game::new(&CAST, script, Simd::Scalar).unwrap();
        let mut dice = Dice(script as u64);
        for _ in 0..40 {
            let (frame, frames) = (dice.below(460), dice.below(20));
            assert_eq!(game.restore(&saves[frame]), Ok(Restored::Exact), "{script:?} at {frame}");
            assert_eq!(game.ragdolls.simd(), Simd::Scalar);
            let again = game.save();
            assert!(again.ragdolls == saves[frame].ragdolls && again.world == saves[frame].world);
            let film = film(&mut game, frames as u32);
            assert_eq!(film, unbroken[frame..=frame + frames], "{script:?} from frame {frame}");
        }
    }
}

#[test]
fn a_steady_rollback_allocates_nothing() {
    for script in [Script::Traffic, Script::Piles, Script::Crowd] {
        let Game { mut ragdolls, mut world, .. } = played(script, 200);
        let (mut set_bytes, mut world_bytes) = (vec![], vec![]);
        let mut roll_back = || {
            ragdolls.save(&mut set_bytes);
            world.save(&mut world_bytes);
            let hash = ragdolls.state_hash();
            (0..4).for_each(|_| _ = ragdolls.step(STEP, &world).unwrap());
            world.restore(&world_bytes, []).unwrap();
            ragdolls.restore(&set_bytes, CAST.all()).unwrap();
            assert_eq!(ragdolls.state_hash(), hash);
        };
        (0..3).for_each(|_| roll_back());
        let counts = allocation_counter::measure(|| (0..4).for_each(|_| roll_back()));
        assert_eq!(counts.count_total, 0, "{script:?}");
    }
}

#[test]
fn the_hash_shows_a_difference_before_it_can_be_seen() {
    let [mut one, other] = [(); 2].map(|()| played(Script::Street, 40));
    assert_eq!(one.ragdolls.state_hash(), other.ragdolls.state_hash());
    one.ragdolls.apply_impulse(one.bodies[3], 0, Vec3::X * 1e-3, None).unwrap();
    assert_eq!(one.parts_hash(), other.parts_hash());
    assert_ne!(one.ragdolls.state_hash(), other.ragdolls.state_hash());
}

#[test]
fn handles_come_back_and_later_ones_go_stale() {
    let (mut ragdolls, mut bytes) = (RagdollSet::default(), vec![]);
    let [gone, kept] = [3, 0].map(|rig| ragdolls.create(&CAST.rigs[rig]).unwrap());
    ragdolls.destroy(gone).unwrap();
    ragdolls.save(&mut bytes);
    let later = ragdolls.create(&CAST.rigs[1]).unwrap();
    ragdolls.destroy(kept).unwrap();

    for set in [&mut RagdollSet::default(), &mut ragdolls] {
        // The rig of a destroyed ragdoll is not needed.
        assert_eq!(set.restore(&bytes, [&CAST.rigs[0]]), Ok(Restored::Exact));
        assert_eq!(set.state(kept), Ok(State::Unseeded));
        for stale in [gone, later] {
            assert_eq!(set.state(stale).unwrap_err().kind(), ErrorKind::StaleHandle);
        }
        assert_eq!(set.create(&CAST.rigs[1]), Ok(later));
    }
}

#[test]
fn a_snapshot_is_smaller_than_a_save_and_rolls_back_as_exactly() {
    for (script, frame) in cases() {
        let mut game = played(script, frame);
        let mut saved = game.save();
        let whole = saved.ragdolls.len();
        game.ragdolls.snapshot(&mut saved.ragdolls);
        assert!(saved.ragdolls.len() < whole, "{script:?}");
        let unbroken = film(&mut game, 30);
        assert_eq!(game.restore(&saved), Ok(Restored::Exact));
        assert!(film(&mut game, 30) == unbroken, "{script:?} at frame {frame}");
    }
}
