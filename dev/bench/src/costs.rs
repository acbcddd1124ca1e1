//! Costs other than the average step.

use crate::contender::{Contender, Purpose};
use crate::table::{Table, rounded};
use crate::target::{
    Bound::{AtMost, Unbounded},
    Target,
};
use allocation_counter::measure;
use anyhow::Result;
use ragdoll_core::{RagdollSet, Rig, STEP, Seed, Settings};
use ragdoll_testkit::workload::{Engine, Run, Scene, Solid, TIMED_STEPS, cpu_microseconds};

/// Long enough for every figure to land.
const LANDING_STEPS: usize = 90;

pub fn heap(settings: &Settings) -> Result<Vec<Target>> {
    let mut targets = vec![];
    for (name, scene) in [("flat", Scene::flat as fn(usize) -> Scene), ("street", Scene::street)] {
        let repeated = |times| {
            let scene = scene(256);
            held(&Scene { launches: scene.launches.repeat(times), ..scene }, settings)
        };
        // A set's working memory, and its pool of scenery, stop growing before 1,024 figures.
        let (fewer, more) = (repeated(4)?, repeated(8)?);
        let each = (more - fewer) / 1024.0;
        let label = format!("{name}: KiB of heap for each humanoid");
        targets.push(Target { label, measured: each / 1024.0, bound: AtMost(6.0) });
        let label = format!("{name}: MiB of working memory in a large set");
        let measured = (fewer - 1024.0 * each) / (1024.0 * 1024.0);
        targets.push(Target { label, measured, bound: Unbounded });
    }
    let scene = Scene::street(256);
    let mut run = Run::new(&scene, settings)?;
    let fall = |run: &mut Run| measure(|| (0..TIMED_STEPS).for_each(|_| run.step())).count_total;
    fall(&mut run);
    run.relaunch(&scene.launches)?;
    let label = "street: allocations in a second fall".into();
    targets.push(Target { label, measured: fall(&mut run) as f64, bound: AtMost(0.0) });
    Ok(targets)
}

/// The bytes that a set holds after a fall, its rig and level aside.
fn held(scene: &Scene, settings: &Settings) -> Result<f64> {
    let (rig, world) = (Rig::new(&scene.desc)?, scene.level.world()?);
    let fall = || -> Result<RagdollSet> {
        let mut ragdolls = RagdollSet::new(settings)?;
        populate(&mut ragdolls, &rig, scene)?;
        (0..TIMED_STEPS).try_for_each(|_| ragdolls.step(STEP, &world).map(drop))?;
        Ok(ragdolls)
    };
    let mut kept = None;
    let bytes = measure(|| kept = Some(fall())).bytes_current;
    kept.transpose()?;
    Ok(bytes as f64)
}

/// In a new set, so that its growth is counted.
pub fn create(settings: &Settings, runs: u32) -> Result<Target> {
    let scene = Scene::flat(256);
    let (rig, mut best) = (Rig::new(&scene.desc)?, f64::INFINITY);
    for _ in 0..5 * runs {
        let (mut ragdolls, mut result) = (RagdollSet::new(settings)?, Ok(()));
        best = best.min(cpu_microseconds(|| result = populate(&mut ragdolls, &rig, &scene)));
        result?;
    }
    let label = "µs to create and seed a humanoid".into();
    Ok(Target { label, measured: best / scene.launches.len() as f64, bound: AtMost(2.0) })
}

fn populate(ragdolls: &mut RagdollSet, rig: &Rig, scene: &Scene) -> Result<()> {
    for launch in &scene.launches {
        let body = ragdolls.create(rig)?;
        ragdolls.seed(body, &launch.place(Seed::default()))?;
    }
    Ok(())
}

pub fn worst_steps(contenders: &[Box<dyn Contender>], runs: u32) -> Result<Table> {
    let heads = ["Scene"].into_iter().chain(contenders.iter().map(|by| by.name()));
    let mut table = Table::new("The worst single step, ms", heads);
    for (name, scene) in [
        ("street 256", Scene::street(256)),
        ("wall 100, at 100 m/s", Scene::wall(Solid::wall(), 100.0)),
        ("pile 20", Scene::heap(20)),
    ] {
        // Runs repeat exactly, so the least time of each step leaves out the machine's hiccups.
        let mut least = vec![[f64::INFINITY; LANDING_STEPS]; contenders.len()];
        for _ in 0..runs.min(2) {
            for (by, least) in contenders.iter().zip(&mut least) {
                let mut engine = by.build(&by.adapted(&scene), Purpose::Moving)?;
                least.iter_mut().for_each(|least| *least = least.min(engine.time_steps(1)));
            }
        }
        let worst = least.iter().map(|steps| steps.iter().copied().fold(0.0, f64::max) / 1e3);
        table.row(name, worst.map(rounded));
    }
    Ok(table)
}
