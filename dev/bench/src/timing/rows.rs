//! Every timed scene, with its target.

use super::Goal::{Ahead, Faster, Percent};
use super::timers::{
    among_settled, carried, carried_active, characters, each_character, on_threads, reading_bones,
    rigid_characters,
};
use super::{Key, Row, Timer, town};
use crate::contender::{Contender, Purpose};
use ragdoll_core::glam::{DVec3, Quat, Vec3};
use ragdoll_core::{Parts, Quality, RagdollSet, Seed, Settings, Simd, Tone};
use ragdoll_testkit::workload::{Host, Level, Run, Scene, time};

const CROWD: usize = 10_000;
const THREADED: usize = 1024;

/// `settings` are ours, with settling off.
pub fn rows<'a>(contenders: &'a [Box<dyn Contender>], settings: Settings) -> Vec<Row<'a>> {
    let contested = |key: Key, scene: fn(usize) -> Scene, times| {
        let timers = contenders.iter().map(|by| {
            let timer = move || {
                Ok(time(&mut *by.build(&by.adapted(&scene(key.1)), Purpose::Moving)?, key.1))
            };
            (by.name(), Box::new(timer) as Timer<'a>)
        });
        Row::new(key, timers).aiming(Ahead(key, times))
    };
    // This library alone, with one change to the run.
    let varied = |key: Key, scene: fn(usize) -> Scene, change: fn(&mut Run) -> Change| {
        Row::ours(key, move || {
            let mut run = Run::new(&scene(key.1), &settings)?;
            change(&mut run)?;
            Ok(time(&mut run, key.1))
        })
    };
    let plain = |key, scene| varied(key, scene, |_| Ok(()));
    let pile = |figures| Scene::pile(Level::floor(), figures, DVec3::ZERO);

    let mut rows = vec![
        contested(("flat", 1), Scene::flat, 1.5),
        contested(("flat", 16), Scene::flat, 10.0),
        contested(("flat", 256), Scene::flat, 15.0),
        contested(("street", 256), Scene::street, 10.0),
    ];
    if hold_to_avx2(&mut RagdollSet::default()).is_ok() {
        let row = varied(("flat-avx2", 256), Scene::flat, |run| hold_to_avx2(&mut run.ragdolls));
        rows.insert(3, row.aiming(Ahead(("flat", 256), 10.0)));
    }
    rows.extend([
        Row::ours(("street-identical", 256), move || {
            each_character(&Scene::street(256), &settings)
        }),
        Row::ours(("street-characters", 256), move || characters(&Scene::street(256), &settings))
            .aiming(Percent(("street-identical", 256), 125.0)),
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
        varied(("street-muscles", 256), Scene::street, make_firm),
        plain(("pile", 3), pile),
        plain(("pile", 20), pile),
        varied(("street-casts", 256), Scene::street, |run| {
            run.host = Host::Rays;
            Ok(())
        }),
        Row::new(("trucktown", 256), town::timer(256, settings)),
    ]);
    rows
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

fn make_firm(run: &mut Run) -> Change {
    run.bodies
        .iter()
        .try_for_each(|&body| run.ragdolls.set_tone(body, Parts::ALL, Tone::of(0.5), 0.0))
}

/// Stands each figure up where it is, and has it stagger.
fn stand_and_shove(run: &mut Run) -> Change {
    run.bodies.iter().try_for_each(|&body| {
        let place = run.ragdolls.position(body)?.with_y(0.0);
        run.ragdolls.seed(body, &Seed::default().standing_at(place, Quat::IDENTITY))?;
        run.ragdolls.hit(body, 1, Vec3::Z * 60.0, None)
    })
}
