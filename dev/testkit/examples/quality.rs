//! Prints the speed and the quality of 256 flung figures at default settings.
//!
//! `cargo run --release -p ragdoll-testkit --example quality [-- flat|street]`

use ragdoll_core::{Result, Settings};
use ragdoll_testkit::workload::{Quality, Run, Scene, never_settling, time};

const FIGURES: usize = 256;
const TIMED_RUNS: usize = 5;
const LONGEST_FALL_STEPS: usize = 900;

fn main() -> Result<()> {
    let only = std::env::args().nth(1);
    for (name, scene) in [("flat", Scene::flat(FIGURES)), ("street", Scene::street(FIGURES))] {
        if only.as_ref().is_none_or(|only| only == name) {
            report(name, &scene)?;
        }
    }
    Ok(())
}

fn report(name: &str, scene: &Scene) -> Result<()> {
    let mut best = f64::INFINITY;
    for _ in 0..TIMED_RUNS {
        best = best.min(time(&mut Run::new(scene, &never_settling())?, FIGURES));
    }
    let mut run = Run::new(scene, &Settings::default())?;
    let quality = Quality::of(scene, &mut run, LONGEST_FALL_STEPS);
    let settle = &quality.settle_seconds;
    println!("{name}: {best:.2} µs per figure-step on {:?}", run.ragdolls.simd());
    println!(
        "  settles: median {:.2} s, worst {:.2} s ({}), never {}",
        settle.percentile(50.0),
        settle.worst.value,
        settle.worst.place,
        quality.unsettled
    );
    println!("  {:<17}{:>8}{:>9}{:48}{:>8}", "", "99th", "worst", "", "at rest");
    for (label, measure) in quality.measures() {
        let (worst, rest) = (&measure.moving.worst, &measure.at_rest);
        println!(
            "  {label:<17}{:>8.2}{:>9.2}  {:<46}{:>8.2}  {}",
            measure.moving.percentile(99.0),
            worst.value,
            worst.place,
            rest.value,
            rest.place
        );
    }
    Ok(())
}
