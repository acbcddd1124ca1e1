//! Times and scores Ragdoll beside other physics engines, on the same figure in the same scenes.

mod box3d;
mod contender;
mod report;

use clap::{Arg, ArgAction, Command, value_parser};
use contender::{Contender, Ours, Purpose};
use ragdoll_core::{Ragdolls, Result, Settings, Simd};
use ragdoll_workload::{Quality, Scene, TIMED_STEPS, time};
use report::Column;
use std::process::ExitCode;

const FIGURES: usize = 256;
const LONGEST_FALL_STEPS: usize = 900;
const SIMD_NAMES: [(&str, Simd); 6] = [
    ("auto", Simd::Auto),
    ("scalar", Simd::Scalar),
    ("sse2", Simd::Sse2),
    ("avx2", Simd::Avx2),
    ("avx512", Simd::Avx512),
    ("neon", Simd::Neon),
];

fn main() -> ExitCode {
    let json = Arg::new("json").long("json").action(ArgAction::SetTrue);
    let simd = Arg::new("simd").long("simd").value_parser(SIMD_NAMES.map(|(name, _)| name));
    let runs = Arg::new("runs").long("runs").value_parser(value_parser!(u32).range(1..=1000));
    let arguments = Command::new(env!("CARGO_PKG_NAME"))
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .arg(json.help("Print only the times, as JSON"))
        .arg(simd.default_value("auto").help("Ragdoll's instruction set"))
        .arg(runs.default_value("5").help("Timed runs of each engine; the best counts"))
        .get_matches();
    let chosen = arguments.get_one::<String>("simd").expect("it has a default");
    let (_, simd) = SIMD_NAMES.into_iter().find(|(name, _)| name == chosen).expect("it is listed");
    let runs = *arguments.get_one("runs").expect("it has a default");
    if let Err(error) = compare(simd, runs, arguments.get_flag("json")) {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn compare(simd: Simd, runs: u32, json: bool) -> Result<()> {
    let mut settings = Settings::default();
    settings.simd = simd;
    eprintln!("Ragdoll uses {:?}; best of {runs} runs", Ragdolls::new(&settings)?.simd());
    if cfg!(debug_assertions) {
        eprintln!("warning: without --release the times mean nothing");
    }
    let contenders: [&dyn Contender; 2] = [&Ours(simd), &box3d::Box3d];
    let mut records = vec![];
    for (name, scene) in [("flat", Scene::flat(FIGURES)), ("street", Scene::street(FIGURES))] {
        let entries =
            contenders.map(|by| (by, Scene { desc: by.adapt(&scene.desc), ..scene.clone() }));
        let timed = entries.iter().zip(best_times(&entries, runs)?);
        if json {
            records.extend(timed.map(|((by, _), time)| {
                serde_json::json!({
                    "scene": name, "figures": FIGURES, "engine": by.name(), "us_per_figure_step": time,
                })
            }));
        } else {
            let columns = timed.map(|((by, scene), time)| score(*by, scene, time));
            report::print(&format!("{name} {FIGURES}"), &columns.collect::<Result<Vec<_>>>()?);
        }
    }
    if json {
        println!("{:#}", serde_json::Value::Array(records));
    }
    Ok(())
}

/// The engines take turns, so that a busy spell on the machine hurts them alike.
fn best_times(entries: &[(&dyn Contender, Scene)], runs: u32) -> Result<Vec<f64>> {
    let mut best = vec![f64::INFINITY; entries.len()];
    for _ in 0..runs {
        for ((contender, scene), best) in entries.iter().zip(&mut best) {
            *best = best.min(time(&mut *contender.build(scene, Purpose::Moving)?, FIGURES));
        }
    }
    Ok(best)
}

fn score(contender: &dyn Contender, scene: &Scene, microseconds: f64) -> Result<Column> {
    let quality = |purpose, steps| {
        contender.build(scene, purpose).map(|mut engine| Quality::of(scene, &mut *engine, steps))
    };
    Ok(Column {
        engine: contender.name(),
        microseconds,
        moving: quality(Purpose::Moving, TIMED_STEPS)?,
        settling: quality(Purpose::Settling, LONGEST_FALL_STEPS)?,
    })
}
