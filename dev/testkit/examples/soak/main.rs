//! Throws real characters about real levels, with cars, blasts, props and long frames, and counts what goes wrong.

mod doors;
mod models;
mod round;
mod watch;

use anyhow::{Result, ensure};
use clap::Parser;
use models::Models;
use round::FIGURES;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};
use watch::Outcome;

const PROGRESS_EVERY: Duration = Duration::from_secs(10);

/// Prints each fault as it is found, and the counts so far every ten seconds.
#[derive(Parser)]
struct Options {
    /// A folder of glTF files: `level_*.glb`, `car_*.glb`, and characters, which may be in folders within it.
    models: PathBuf,
    /// How many figures to throw.
    #[arg(long, default_value_t = 1_000_000)]
    falls: u32,
    /// The seed of the first round. Each later round takes the next.
    #[arg(long, default_value_t = 0)]
    seed: u32,
    /// How many rounds to play at once.
    #[arg(long, default_value_t = 1)]
    threads: usize,
    /// Prints the path of the figure with this number, in the first round alone.
    #[arg(long)]
    figure: Option<usize>,
    /// How many falls may go wrong before the run fails. None may be non-finite.
    #[arg(long, default_value_t = 0)]
    allow: usize,
    /// How many may be settled by force without counting toward that.
    #[arg(long, default_value_t = 0)]
    allow_forced: usize,
}

#[derive(Default)]
struct Tally([usize; Outcome::ALL.len()]);

impl Tally {
    fn print(&self, start: Instant) {
        let counts = Outcome::ALL.map(|kind| format!("{} {}", self.0[kind as usize], kind.words()));
        let falls: usize = self.0.iter().sum();
        println!("{falls} falls in {:.0?}: {}", start.elapsed(), counts.join(", "));
    }
}

fn main() -> Result<()> {
    let options = Options::parse();
    let models = Models::read(&options.models)?;
    let rounds = if options.figure.is_some() { 1 } else { options.falls.div_ceil(FIGURES as u32) };
    let (start, taken) = (Instant::now(), AtomicU32::new(0));
    let progress = Mutex::new((Tally::default(), start));
    let work = || {
        while let round = taken.fetch_add(1, Ordering::Relaxed)
            && round < rounds
        {
            let seed = options.seed.wrapping_add(round);
            let outcomes = round::play(&models, seed, options.figure).expect("every call is valid");
            let (tally, printed) = &mut *progress.lock().unwrap();
            outcomes.into_iter().for_each(|outcome| tally.0[outcome as usize] += 1);
            if printed.elapsed() > PROGRESS_EVERY {
                tally.print(start);
                *printed = Instant::now();
            }
        }
    };
    std::thread::scope(|scope| (0..options.threads.max(1)).for_each(|_| _ = scope.spawn(work)));

    let (tally, _) = progress.into_inner().unwrap();
    tally.print(start);
    let count = |outcome: Outcome| tally.0[outcome as usize];
    ensure!(count(Outcome::NotFinite) == 0, "some poses were not finite");
    let faults: usize = Outcome::ALL.into_iter().filter(|it| it.is_fault()).map(count).sum();
    let faults = faults - count(Outcome::Forced).min(options.allow_forced);
    ensure!(faults <= options.allow, "{faults} falls went wrong");
    Ok(())
}
