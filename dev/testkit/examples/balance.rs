//! Measures how well characters keep their feet and get up: the table of `docs/balance.md`.
//!
//! Each argument is a model. With none, it measures the built-in humanoid.

use anyhow::Result;
use ragdoll_cli::__private::read_rig;
use ragdoll_core::glam::{DVec3, dvec3};
use ragdoll_core::{BodyKind, RagdollDesc, Rig};
use ragdoll_testkit::workload::{Actor, Level, Random, balancing, compass};

const POSES: u32 = 50;

/// Of eight shoves from all round, each with this `speed` in m/s, how many it survives.
fn survived(rig: &Rig, speed: f32, help: f32) -> usize {
    let survives = |side: &u8| {
        let mut actor = Actor::standing(rig, &Level::floor(), DVec3::ZERO, 0.0, &balancing(help));
        actor.run(1.0);
        let way = compass(f32::from(*side) * std::f32::consts::FRAC_PI_4);
        actor.survives(way * (speed * rig.desc().mass())).is_some()
    };
    (0..8).filter(survives).count()
}

/// The largest shove that it survives from every side, as it does all lesser ones, in N·s for 70 kg.
fn largest(rig: &Rig, help: f32) -> u16 {
    let impulses = (1..60).map(|step| 5 * step);
    impulses.take_while(|&it| survived(rig, f32::from(it) / 70.0, help) == 8).last().unwrap_or(0)
}

/// The percentages of resting poses from which it stands within 5 s, and within 15.
fn risen(rig: &Rig, level: &Level, place: DVec3) -> String {
    let (mut random, mut counts) = (Random::default(), [0; 2]);
    for _ in 0..POSES {
        let time = Actor::fallen(rig, level, place, &mut random).rises(15.0);
        counts = [
            counts[0] + u32::from(time.is_some_and(|it| it <= 5.0)),
            counts[1] + u32::from(time.is_some()),
        ];
    }
    format!("{}% / {}%", counts[0] * 100 / POSES, counts[1] * 100 / POSES)
}

fn main() -> Result<()> {
    let mut rigs = vec![("humanoid".to_owned(), Rig::new(&RagdollDesc::humanoid())?)];
    for path in std::env::args().skip(1) {
        let height = |kind| if kind == BodyKind::Humanoid { 1.8 } else { 1.0 };
        rigs.push((path.clone(), read_rig(path.as_ref(), height)?));
    }
    println!(
        "Model | Of 8 shoves at 60 and at 100 N·s | Largest shove, with help and without | Rises: floor | 15° slope | stairs"
    );
    for (name, rig) in &rigs {
        let [light, heavy] = [60.0, 100.0].map(|impulse| survived(rig, impulse / 70.0, 1.0));
        let places = [
            (Level::floor(), DVec3::Y * 0.15),
            (Level::slope(15.0), DVec3::Y * 0.2),
            (Level::stairs(), dvec3(2.66, 1.85, 0.0)),
        ];
        let rises = places.map(|(level, place)| risen(rig, &level, place)).join(" | ");
        println!(
            "{name} | {light}, {heavy} | {}, {} | {rises}",
            largest(rig, 1.0),
            largest(rig, 0.0)
        );
    }
    Ok(())
}
