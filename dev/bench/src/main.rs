//! Times and scores Ragdoll beside other physics engines, on the same figure in the same scenes.

mod box3d;
mod chart;
mod contender;
mod costs;
mod growth;
mod options;
mod quality;
mod table;
mod target;
#[cfg(test)]
mod tests;
mod timing;
mod worker;

use anyhow::{Context, Result, ensure};
use chart::Panel;
use contender::{Contender, OURS, Ours};
use options::{ENGINES, Options};
use quality::Score;
use ragdoll_core::{RagdollSet, Settings};
use ragdoll_testkit::workload::{Scene, never_settling};
use std::process::ExitCode;
use timing::{Times, label};

fn main() -> ExitCode {
    if let Err(error) = compare(&Options::parse()) {
        eprintln!("error: {error:#}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn compare(options: &Options) -> Result<()> {
    let mut settings = never_settling();
    settings.simd = options.simd;
    options.check(timing::rows(&[], settings).iter().map(|row| row.key))?;
    eprintln!("Ragdoll uses {:?}", RagdollSet::new(&settings)?.simd());
    if cfg!(debug_assertions) {
        eprintln!("warning: without --release the times mean nothing");
    }
    if options.wants("trucktown") && timing::town::path().is_none() {
        eprintln!("trucktown is skipped: set RAGDOLL_MODELS to a folder with level_trucktown.glb");
    }
    let contenders = contenders(|name| options.engines.iter().any(|it| it == name), settings)?;
    let engines: Vec<_> = contenders.iter().map(|by| by.name()).collect();
    let rows = timing::rows(&contenders, settings);
    let times = Times::measure(rows, |key| options.wants_scene(key), &engines, options.runs)?;
    if options.json {
        println!("{:#}", times.json());
        return Ok(());
    }
    print!("{}", times.table(&engines));

    let mut targets: Vec<_> = times.targets().collect();
    if engines.contains(&OURS) && options.wants("heap") {
        targets.extend(costs::heap(&settings)?);
    }
    if engines.contains(&OURS) && options.wants("create") {
        targets.push(costs::create(&settings, options.runs)?);
    }
    if engines.contains(&OURS) && options.wants("growth") {
        targets.extend(growth::targets(&settings, options.runs)?);
    }
    print!("{}", target::table(&targets));
    if options.wants("worst-step") {
        print!("{}", costs::worst_steps(&contenders, options.runs)?);
    }

    let speed = |key| Panel {
        title: format!("{}: µs per figure and step", label(key)),
        bars: times.of(key).collect(),
    };
    let mut panels: Vec<_> = times.contested().map(speed).collect();
    if options.wants("quality") {
        score(("flat", 256), &Scene::flat(256), &contenders, &times)?;
        panels.extend(score(("street", 256), &Scene::street(256), &contenders, &times)?);
    }
    if options.wants("settling") {
        print!("{}", quality::settling(&contenders)?);
    }
    if options.wants("wall") {
        print!("{}", quality::wall(&contenders)?);
    }
    if options.wants("yank") {
        print!("{}", quality::yank(&contenders)?);
    }
    if !panels.is_empty() {
        let path = options.chart.display();
        chart::draw(&panels, &options.chart).with_context(|| format!("cannot write {path}"))?;
        eprintln!("The chart is in {path}");
    }
    Ok(())
}

/// Ours comes first.
fn contenders(wanted: impl Fn(&str) -> bool, ours: Settings) -> Result<Vec<Box<dyn Contender>>> {
    let mut contenders: Vec<Box<dyn Contender>> = vec![];
    for name in ENGINES.into_iter().filter(|name| wanted(name)) {
        match name {
            "box3d" => contenders.push(Box::new(box3d::Box3d)),
            "rapier" => contenders.push(Box::new(worker::rapier()?)),
            "jolt" => match worker::jolt() {
                Ok(jolt) => contenders.push(Box::new(jolt)),
                Err(error) => eprintln!("Jolt is skipped: {error:#}"),
            },
            _ => contenders.push(Box::new(Ours(ours))),
        }
    }
    ensure!(!contenders.is_empty(), "there is no engine to run");
    Ok(contenders)
}

/// Prints a scene's table, and returns its charts.
fn score(
    key: timing::Key,
    scene: &Scene,
    contenders: &[Box<dyn Contender>],
    times: &Times<'_>,
) -> Result<Vec<Panel>> {
    let scores = contenders.iter().map(|by| Score::new(&**by, scene));
    let scores = scores.collect::<Result<Vec<_>>>()?;
    print!("{}", quality::table(key, &scores, times));
    Ok(quality::panels(key, &scores))
}
