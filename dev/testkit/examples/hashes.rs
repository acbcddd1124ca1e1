//! Plays every script at every instruction set that it has, and prints hashes for `.ci/targets` to compare.
//!
//! Each line starts with the instruction set. The rest of it must be the same everywhere. With `--brief` it
//! prints only some of the lines, for a build that is too slow for all.

use ragdoll_core::__private::{Hasher, Sink};
use ragdoll_core::{ErrorKind, Restored, Result, Simd};
use ragdoll_testkit::replay::{Cast, Game, Script};

/// Lines are printed this many frames apart, to show when a difference began.
const STRETCH: u32 = 120;
const STRETCHES: u32 = 4;

#[cfg(not(target_arch = "wasm32"))]
fn print(line: &str) {
    println!("{line}");
}

#[cfg(target_arch = "wasm32")]
fn print(line: &str) {
    #[link(wasm_import_module = "host")]
    // SAFETY: `.ci/run-wasm.cjs` supplies it, and it takes any number.
    unsafe extern "C" {
        safe fn put(byte: u32);
    }
    line.bytes().chain([b'\n']).for_each(|byte| put(byte.into()));
}

fn play(cast: &Cast, script: Script, simd: Simd, brief: bool) -> Result<()> {
    let mut game = Game::new(cast, script, simd)?;
    for _ in 0..if brief { 1 } else { STRETCHES } {
        let mut sums = [0; 4];
        for _ in 0..STRETCH {
            game.play()?;
            for (sum, hash) in sums.iter_mut().zip(game.hashes()?) {
                *sum = Hasher::of(|to| to.add([*sum, hash]));
            }
        }
        let saved = game.save();
        let world = Hasher::of(|to| to.put(&saved.world));
        let ([parts, bones, answers, state], frame) = (sums, game.frame);
        print(&format!(
            "{simd:?} {script:?} to frame {frame}: parts {parts:016x} bones {bones:016x} \
             answers {answers:016x} state {state:016x} world {world:016x}"
        ));
        assert_eq!(game.restore(&saved)?, Restored::Exact);
    }
    Ok(())
}

fn main() -> Result<()> {
    std::panic::set_hook(Box::new(|panic| print(&panic.to_string())));
    let cast = Cast::new()?;
    let brief = std::env::args().any(|argument| argument == "--brief");
    let all = [Simd::Scalar, Simd::Sse2, Simd::Avx2, Simd::Avx512, Simd::Neon, Simd::Simd128];
    let is_supported = |&simd: &Simd| {
        !Game::new(&cast, Script::Flat, simd).is_err_and(|it| it.kind() == ErrorKind::Unsupported)
    };
    for simd in all.into_iter().filter(is_supported).take(if brief { 2 } else { all.len() }) {
        for (index, rig) in cast.all().enumerate() {
            let kind = rig.desc().skeleton.as_ref().and_then(|skeleton| skeleton.kind);
            let file = Hasher::of(|to| to.put(rig.desc().to_text().as_bytes()));
            print(&format!("{simd:?} rig {index}, {kind:?}: {file:016x}"));
        }
        Script::ALL.into_iter().try_for_each(|script| play(&cast, script, simd, brief))?;
    }
    Ok(())
}
