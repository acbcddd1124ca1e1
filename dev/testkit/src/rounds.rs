//! Runs a seeded test many times, and names the seeds that fail.

/// How many times a seeded test tries: `usual`, times the number in `RAGDOLL_EFFORT`.
pub fn rounds(usual: u64) -> u64 {
    usual * std::env::var("RAGDOLL_EFFORT").map_or(1, |effort| effort.parse().unwrap())
}

/// Runs every round, and then fails with the first few of those that panicked. `RAGDOLL_ROUND`
/// names the round to start from.
pub fn each_round(rounds: u64, mut round: impl FnMut(u64)) {
    let fails = |&seed: &u64| {
        let failed =
            std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| round(seed))).is_err();
        failed.then(|| eprintln!("in round {seed}")).is_some()
    };
    let first = std::env::var("RAGDOLL_ROUND").map_or(0, |first| first.parse().unwrap());
    let failed: Vec<_> = (first..first + rounds).filter(fails).take(12).collect();
    assert!(failed.is_empty(), "rounds {failed:?} failed");
}
