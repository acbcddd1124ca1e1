//! Every timed scene, with its target.

use super::Goal::{Ahead, Faster, Percent};
use super::timers::{
    among_settled, carried, carried_active, characters, on_threads, reading_bones, rigid_characters,
};
use super::{Key, Row, Timer, town};
use crate::contender::{Contender, OURS, Purpose};
use ragdoll_core::glam::{Quat, Vec3};
use ragdoll_core::{Quality, RagdollDesc, RagdollSet, Seed, Settings, Simd};
use ragdoll_testkit::workload::{Host, Run, Scene, people, time};

const CROWD: usize = 10_000;
const THREADED: usize = 1024;

/// `settings` are ours, with settling off.
pub fn rows<'a>(contenders: &'a [Box<dyn Contender>], settings: Settings) -> Vec<Row<'a>> {
    let played = |key: Key, scene: fn(usize) -> Scene, cast: Cast, purpose| {
        let timers = contenders.iter().map(|by| {
            let timer = move || {
                let cast: Vec<_> = cast()?.iter().map(|desc| by.adapt(desc)).collect();
                Ok(time(&mut *by.build_cast(&scene(key.1), &cast, purpose)?, key.1))
            };
            (by.name(), Box::new(timer) as Timer<'a>)
        });
        Row::new(key, timers)
    };
    let contested =
        |key, scene, times| played(key, scene, humanoid, Purpose::Moving).aiming(Ahead(key, times));
    // This library alone, with one change to the run.
    let varied = |key: Key, scene: fn(usize) -> Scene, change: fn(&mut Run) -> Change| {
        Row::ours(key, move || {
            let mut run = Run::new(&scene(key.1), &settings)?;
            change(&mut run)?;
            Ok(time(&mut run, key.1))
        })
    };
    let plain = |key, scene| varied(key, scene, |_| Ok(()));

    let mut rows = vec![
        played(("flat", 1), Scene::flat, humanoid, Purpose::Moving),
        played(("flat", 16), Scene::flat, humanoid, Purpose::Moving),
        contested(("flat", 256), Scene::flat, 12.0),
        contested(("street", 1), Scene::street, 2.5),
        contested(("street", 8), Scene::street, 6.0),
        contested(("street", 256), Scene::street, 10.0),
        played(("street-characters", 256), Scene::street, fitted, Purpose::Moving)
            .aiming(Ahead(("street-characters", 256), 10.0)),
        played(("street-muscles", 256), Scene::street, humanoid, Purpose::Toned)
            .aiming(Ahead(("street-muscles", 256), 8.0)),
        contested(("pile", 20), Scene::heap, 4.0),
        contested(("pile", 200), Scene::heap, 4.0),
        contested(("dense", 20), |figures| Scene::dense(figures, 0.02, 14.0), 2.0),
        Row::new(("host-jolt", 20), hosted(contenders, 20)).aiming(Ahead(("host-jolt", 20), 5.0)),
    ];
    if hold_to_avx2(&mut RagdollSet::default()).is_ok() {
        rows.insert(
            3,
            varied(("flat-avx2", 256), Scene::flat, |run| hold_to_avx2(&mut run.ragdolls)),
        );
    }
    rows.extend([
        Row::ours(("street-rigid-hands", 256), move || {
            rigid_characters(&Scene::street(256), &settings)
        }),
        Row::ours(("street-dangles", 256), move || characters(&Scene::street(256), &settings))
            .aiming(Percent(("street-rigid-hands", 256), 125.0)),
        varied(("flat-balancing", 256), Scene::flat, stand_and_shove)
            .aiming(Percent(("flat", 256), 300.0)),
        Row::ours(("flat-characters", 256), move || characters(&Scene::flat(256), &settings)),
        Row::ours(("read-bones", 256), move || reading_bones(&Scene::flat(256), &settings))
            .aiming(Percent(("flat-characters", 256), 100.0)),
        plain(("flat", CROWD), Scene::flat).aiming(Percent(("flat", 256), 120.0)),
        Row::ours(("among-settled", 16), among_settled(16, CROWD, settings))
            .aiming(Percent(("flat", 16), 120.0)),
        Row::ours(("carried-active", CROWD), move || carried_active(CROWD, &settings)),
        Row::ours(("carried", CROWD), carried(CROWD, settings))
            .aiming(Percent(("carried-active", CROWD), 2.0)),
        Row::ours(("flat-1-thread", THREADED), move || on_threads(THREADED, 1, settings)),
        Row::ours(("flat-2-threads", THREADED), move || on_threads(THREADED, 2, settings))
            .aiming(Faster(("flat-1-thread", THREADED), 1.7)),
        varied(("street-medium", 256), Scene::street, |run| lower(run, Quality::Medium)),
        varied(("street-low", 256), Scene::street, |run| lower(run, Quality::Low)),
        varied(("street-casts", 256), Scene::street, |run| {
            run.host = Host::Rays;
            Ok(())
        }),
        Row::new(("trucktown", 256), town::timer(256, settings)),
    ]);
    rows
}

/// `street` with Jolt owning the level: for our figures, and for its own.
fn hosted(contenders: &[Box<dyn Contender>], figures: usize) -> Vec<(&'static str, Timer<'_>)> {
    let Some(jolt) = contenders.iter().find(|by| by.name() == "jolt") else { return vec![] };
    let play = move |by: &dyn Contender| {
        Ok(time(&mut *by.build(&Scene::street(figures), Purpose::Moving)?, figures))
    };
    vec![
        (OURS, Box::new(move || play(&crate::worker::ours_in_jolt()?))),
        (jolt.name(), Box::new(move || play(&**jolt))),
    ]
}

type Cast = fn() -> ragdoll_core::Result<Vec<RagdollDesc>>;

fn humanoid() -> ragdoll_core::Result<Vec<RagdollDesc>> {
    Ok(vec![RagdollDesc::humanoid()])
}

fn fitted() -> ragdoll_core::Result<Vec<RagdollDesc>> {
    Ok(people()?.iter().map(|rig| rig.desc().clone()).collect())
}

type Change = ragdoll_core::Result<()>;

fn hold_to_avx2(ragdolls: &mut RagdollSet) -> Change {
    let mut settings = *ragdolls.settings();
    settings.simd = Simd::Avx2;
    ragdolls.set_settings(&settings)
}

fn lower(run: &mut Run, quality: Quality) -> Change {
    run.bodies.iter().try_for_each(|&body| {
        let mut options = run.ragdolls.options(body)?;
        options.quality = quality;
        run.ragdolls.set_options(body, &options)
    })
}

/// Stands each figure up where it is, and has it stagger.
fn stand_and_shove(run: &mut Run) -> Change {
    run.bodies.iter().try_for_each(|&body| {
        let place = run.ragdolls.position(body)?.with_y(0.0);
        run.ragdolls.seed(body, &Seed::default().standing_at(place, Quat::IDENTITY))?;
        run.ragdolls.hit(body, 1, Vec3::Z * 60.0, None)
    })
}
