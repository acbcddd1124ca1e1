//! The scenes that take more than building and stepping. Each gives µs per figure and step.

use anyhow::{Result, ensure};
use ragdoll_core::glam::Mat4;
use ragdoll_core::{Rayon, Settings};
use ragdoll_testkit::workload::{
    Convoy, Engine, Run, Scene, TIMED_STEPS, cpu_microseconds, people, rigid_people, time,
};
use std::hint::black_box;
use std::time::Instant;

/// `scene` with eight different characters.
pub fn characters(scene: &Scene, settings: &Settings) -> Result<f64> {
    Ok(time(&mut Run::mixed(scene, &people()?, settings)?, scene.launches.len()))
}

/// The same, with hands and feet that do not swing.
pub fn rigid_characters(scene: &Scene, settings: &Settings) -> Result<f64> {
    Ok(time(&mut Run::mixed(scene, &rigid_people()?, settings)?, scene.launches.len()))
}

/// Only the reading of their bones, after each step.
pub fn reading_bones(scene: &Scene, settings: &Settings) -> Result<f64> {
    let rigs = people()?;
    let (mut run, count) = (Run::mixed(scene, &rigs, settings)?, rigs[0].bone_count());
    let (mut bones, mut spent) = (vec![Mat4::IDENTITY; run.bodies.len() * count], 0.0);
    for _ in 0..TIMED_STEPS {
        run.call(ragdoll_core::STEP)?;
        spent += cpu_microseconds(|| {
            for (&body, bones) in run.bodies.iter().zip(bones.chunks_mut(count)) {
                run.ragdolls.read_bones(body, black_box(bones)).expect("the body is alive");
            }
        });
    }
    Ok(spent / (run.bodies.len() * TIMED_STEPS) as f64)
}

/// The flat scene's steps, by the clock, on rayon's threads. Nothing is read.
pub fn on_threads(figures: usize, threads: u32, mut settings: Settings) -> Result<f64> {
    settings.threads = threads;
    let Run { mut ragdolls, world, .. } = Run::new(&Scene::flat(figures), &settings)?;
    let start = Instant::now();
    for _ in 0..TIMED_STEPS {
        ragdolls.step_on(&Rayon, ragdoll_core::STEP, &world)?;
    }
    Ok(start.elapsed().as_secs_f64() * 1e6 / (figures * TIMED_STEPS) as f64)
}

/// The flat scene among settled figures, whose cost is charged to the active ones.
pub fn among_settled(
    active: usize,
    settled: usize,
    settings: Settings,
) -> impl FnMut() -> Result<f64> {
    let build = move || {
        let mut run = Run::new(&Scene::flat(active), &settings)?;
        run.add_unread(&Scene::lying(settled).launches)?;
        run.allow_settling(true)?;
        for _ in 0..900 {
            run.step();
        }
        run.allow_settling(false)?;
        Ok(run)
    };
    kept(build, move |run| {
        run.relaunch(&Scene::flat(active).launches)?;
        let spent = time(run, active);
        let found = run.ragdolls.stats().settled as usize;
        ensure!(found == settled, "{found} of {settled} figures are settled");
        Ok(spent)
    })
}

/// Settled figures on trucks. Moving the trucks is counted too.
pub fn carried(figures: usize, mut settings: Settings) -> impl FnMut() -> Result<f64> {
    settings.settle = true;
    let build = move || {
        let mut convoy = Convoy::new(figures / Convoy::LOAD, &settings)?;
        convoy.settle();
        Ok(convoy)
    };
    kept(build, move |convoy| Ok(drive(convoy, TIMED_STEPS) / figures as f64))
}

/// The same figures, before they settle.
pub fn carried_active(figures: usize, settings: &Settings) -> Result<f64> {
    Ok(drive(&mut Convoy::new(figures / Convoy::LOAD, settings)?, 15) / figures as f64)
}

fn drive(convoy: &mut Convoy, steps: usize) -> f64 {
    cpu_microseconds(|| (0..steps).for_each(|_| convoy.step())) / steps as f64
}

/// A timer that builds its scene on its first run, and keeps it.
fn kept<T>(
    build: impl Fn() -> Result<T>,
    play: impl Fn(&mut T) -> Result<f64>,
) -> impl FnMut() -> Result<f64> {
    let mut scene = None;
    move || match &mut scene {
        Some(scene) => play(scene),
        None => play(scene.insert(build()?)),
    }
}
