//! How costs grow, from the usual size of a job to ten times that.

use crate::target::{Bound, Target};
use allocation_counter::measure;
use anyhow::{Result, ensure};
use ragdoll_core::glam::{DVec3, Quat, Vec3, dvec3, vec3};
use ragdoll_core::{
    AngleRange, Bone, Cast, Fit, JointDesc, JointKind, PartDesc, PartHit, RagdollDesc, Rig, STEP,
    Settings, Shape, Skeleton, Surface, Transform,
};
use ragdoll_testkit::workload::{
    Engine, Launch, Level, Random, Run, Scene, TIMED_STEPS, cpu_microseconds, people, time,
};
use ragdoll_world::{Geometry, Placement};
use std::hint::black_box;

pub fn targets(settings: &Settings, runs: u32) -> Result<Vec<Target>> {
    let best = |timer: &mut dyn FnMut() -> Result<f64>| {
        (0..runs).try_fold(f64::INFINITY, |best, _| timer().map(|time| best.min(time)))
    };
    let mut targets = vec![];
    let mut ratio = |label: &str, most, [usual, more]: [Result<f64>; 2]| -> Result<()> {
        let (usual, more) = (usual?, more?);
        let label = format!("{label}: {more:.2} against {usual:.2}");
        targets.push(Target { label, measured: more / usual, bound: Bound::AtMost(most) });
        Ok(())
    };

    let crowds = [sleepers(500)?, sleepers(5000)?];
    let times = crowds.each_ref().map(|run| best(&mut || query(run, false)));
    ratio("µs for a cast among 5,000 sleepers and 500", 2.0, times)?;
    let times = crowds.each_ref().map(|run| best(&mut || query(run, true)));
    ratio("µs for an overlap among 5,000 sleepers and 500", 2.0, times)?;

    let floors = [0.02, 0.02 / 10.0_f64.sqrt()].map(|cell| {
        let drops = Scene::drops(Level::default(), 20, DVec3::Y * 1.2, 0.3).launches;
        Scene { launches: drops, ..Scene::dense(0, cell, 4.0) }
    });
    let times = floors.each_ref().map(|scene| {
        let mut run = Run::new(scene, settings)?;
        best(&mut || Ok(run.relaunch(&scene.launches).map(|()| time(&mut run, 20))?))
    });
    ratio("µs a figure on ten times the triangles of `dense`, and on those", 3.0, times)?;

    for figures in [20, 256] {
        let times = [0, 500].map(|cars| best(&mut || among_cars(figures, cars, settings)));
        ratio(
            &format!("µs a figure of `street` {figures} with 500 far cars, and none"),
            1.1,
            times,
        )?;
    }
    let times = [6, 64].map(|parts| {
        let scene = Scene { desc: chain(parts), ..Scene::flat(32) };
        best(&mut || Ok(time(&mut Run::new(&scene, settings)?, 32 * parts)))
    });
    ratio("µs for each part of a chain of 64, and of 6", 1.5, times)?;
    let times = [100, 1000].map(|bones| best(&mut || fitting(bones)));
    ratio("µs for each bone to fit and build a rig of 1,000, and of 100", 1.5, times)?;
    let (saved, snapshot) = saves(settings)?;
    ratio("KiB a figure in a snapshot, and in a save", 1.0, [Ok(saved), Ok(snapshot)])?;

    let (milliseconds, megabytes) = one_spot(settings)?;
    for (unit, measured, most) in
        [("worst step in ms", milliseconds, 50.0), ("MB", megabytes, 100.0)]
    {
        let label = format!("500 figures on one spot: {unit}");
        targets.push(Target { label, measured, bound: Bound::AtMost(most) });
    }
    Ok(targets)
}

fn sleepers(count: usize) -> Result<Run> {
    let mut run = Run::new(&Scene::lying(count), &Settings::default())?;
    (0..600).try_for_each(|_| run.call(STEP).map(drop))?;
    ensure!(run.ragdolls.stats().active == 0, "some figures have not settled");
    Ok(run)
}

/// Shots from 20 m away with a range of 100 m, or blasts 3 m wide, among the first 500.
fn query(run: &Run, is_overlap: bool) -> Result<f64> {
    let (random, mut hits, mut result) = (&mut Random::default(), [PartHit::default(); 16], Ok(()));
    let spent = cpu_microseconds(|| {
        result = (0..2000).try_for_each(|_| {
            let aim =
                vec3(random.between(-100.0, 98.0), 0.1, random.between(-100.0, -92.0)).as_dvec3();
            let way = random.vector(1.0).with_y(0.0).normalize() * 20.0 - Vec3::Y * 1.5;
            if is_overlap {
                run.ragdolls.overlap(aim, 1.5, black_box(&mut hits)).map(drop)
            } else {
                black_box(run.ragdolls.cast(&Cast::ray(aim - way.as_dvec3(), way, 100.0))).map(drop)
            }
        });
    });
    Ok(result.map(|()| spent / 2000.0)?)
}

/// `street`, with cars on a road 300 m away. Moving them is not counted.
fn among_cars(figures: usize, cars: usize, settings: &Settings) -> Result<f64> {
    let mut run = Run::new(&Scene::street(figures), settings)?;
    let place = |car: usize, step: usize| {
        let along = 10.0 * (car / 5) as f64 + 15.0 * STEP * step as f64;
        Placement::new(dvec3(300.0 + 4.0 * (car % 5) as f64, 0.7, along - 500.0), Quat::IDENTITY)
    };
    let (shape, mut spent) = (Geometry::box_of(vec3(1.8, 1.4, 4.2))?, 0.0);
    let cars = (0..cars).map(|car| run.world.add(&shape, place(car, 0), Surface::default()));
    let cars = cars.collect::<Result<Vec<_>, _>>()?;
    for step in 1..=TIMED_STEPS {
        for (car, &id) in cars.iter().enumerate() {
            run.world.move_to(id, place(car, step), STEP)?;
        }
        spent += run.time_steps(1);
    }
    Ok(spent / (figures * TIMED_STEPS) as f64)
}

/// Like capsules, end to end and level.
fn chain(parts: usize) -> RagdollDesc {
    let (mut desc, range) = (RagdollDesc::default(), AngleRange::degrees(-30.0, 30.0));
    let shape = Shape::Capsule { from: Vec3::Y * 0.04, to: Vec3::Y * 0.26, radius: 0.09 };
    let level = Quat::from_rotation_arc(Vec3::Y, Vec3::Z);
    for part in 0..parts {
        let position = vec3(0.0, 0.5, 0.3 * part as f32);
        desc.parts.push(PartDesc::new(format!("link_{part}"), 6.0, position, level, shape));
        let kind = JointKind::Ball { swing_x: range, swing_z: range, twist: range };
        desc.joints
            .extend(part.checked_sub(1).map(|parent| JointDesc::new("", parent, part, kind)));
    }
    desc
}

/// A humanoid whose face has enough bones to make up this many.
fn fitting(bones: usize) -> Result<f64> {
    let people = people()?;
    let mut skeleton: Skeleton = people[0].desc().skeleton.clone().expect("it is fitted").skeleton;
    let (head, random) = (skeleton.find_bone("head"), &mut Random::default());
    while skeleton.bones.len() < bones {
        let rest =
            Transform { translation: Vec3::Y * 0.1 + random.vector(0.05), ..Transform::IDENTITY };
        skeleton.bones.push(Bone::new(format!("face_{}", skeleton.bones.len()), head, rest));
    }
    let mut result = Ok(());
    let spent = cpu_microseconds(|| {
        result = Fit::new(&skeleton).desc().and_then(|desc| Rig::new(&desc).map(drop))
    });
    Ok(result.map(|()| spent / bones as f64)?)
}

/// The KiB for each figure of `street-characters`, a second into its fall.
fn saves(settings: &Settings) -> Result<(f64, f64)> {
    let (mut run, mut saved, mut snapshot) =
        (Run::cast(&Scene::street(64), &people()?, settings)?, vec![], vec![]);
    run.time_steps(60);
    run.ragdolls.save(&mut saved);
    run.ragdolls.snapshot(&mut snapshot);
    Ok((saved.len() as f64 / 65536.0, snapshot.len() as f64 / 65536.0))
}

/// The worst of the first 120 steps in ms, and the most heap in MB.
fn one_spot(settings: &Settings) -> Result<(f64, f64)> {
    let scene = Scene::new(Level::floor(), vec![Launch { pile: 1, ..Launch::default() }; 500]);
    let mut worst = Ok(0.0);
    let heap = measure(|| {
        worst = Run::new(&scene, settings)
            .map(|mut run| (0..120).map(|_| run.time_steps(1)).fold(0.0, f64::max));
    });
    Ok((worst? / 1e3, heap.bytes_max as f64 / 1e6))
}
