//! How well each engine plays a scene.

use crate::chart::Panel;
use crate::contender::{Contender, Purpose};
use crate::table::{Table, rounded};
use crate::timing::{Key, Times, label, microseconds};
use anyhow::Result;
use ragdoll_testkit::workload::{Measure, Quality, Scene, Solid, TIMED_STEPS};

const LONGEST_FALL_STEPS: usize = 900;
/// A second, which holds the whole of a crash or a yank.
const BLOW_STEPS: usize = 60;

/// One engine's results in one scene.
pub struct Score {
    engine: &'static str,
    /// With the settings and the length of a timed run.
    moving: Quality,
}

impl Score {
    pub fn new(by: &dyn Contender, scene: &Scene) -> Result<Self> {
        Ok(Self { engine: by.name(), moving: play(by, scene, Purpose::Moving, TIMED_STEPS)? })
    }
}

fn play(by: &dyn Contender, scene: &Scene, purpose: Purpose, steps: usize) -> Result<Quality> {
    let scene = by.adapted(scene);
    Ok(Quality::of(&scene, &mut *by.build(&scene, purpose)?, steps))
}

/// Time and quality side by side.
pub fn table(key: Key, scores: &[Score], times: &Times<'_>) -> Table {
    let heads = ["99th percentile / worst"].into_iter().chain(scores.iter().map(|it| it.engine));
    let mut table = Table::new(&label(key), heads);
    if times.of(key).next().is_some() {
        let time = |it: &Score| times.get(key, it.engine).map_or(String::new(), microseconds);
        table.row("µs per figure and step", scores.iter().map(time));
    }
    for (name, _) in scores[0].moving.measures() {
        let cell = |score: &Score| {
            let found = score.moving.measures().find(|measure| measure.0 == name);
            found.map_or(String::new(), |(_, measure)| {
                pair(measure.moving.percentile(99.0), measure.moving.worst.value)
            })
        };
        table.row(name, scores.iter().map(cell));
    }
    table
}

/// The worst of each measure.
pub fn panels(key: Key, scores: &[Score]) -> Vec<Panel> {
    let worst = |measure: &Measure| measure.moving.worst.value;
    let panel = |name: &str, value: &dyn Fn(&Quality) -> f64| Panel {
        title: format!("{}: worst {name}", label(key)),
        bars: scores.iter().map(|score| (score.engine, value(&score.moving))).collect(),
    };
    vec![
        // Our gap is zero for free, so the length error that it hides stands in for it.
        panel("joint gap or length error, mm", &|it| {
            worst(&it.gap_mm).max(worst(&it.length_error_mm))
        }),
        panel("limit excess, °", &|it| worst(&it.excess_degrees)),
        panel("depth, mm", &|it| worst(&it.depth_mm)),
        panel("self overlap, mm", &|it| worst(&it.overlap_mm)),
    ]
}

pub fn settling(contenders: &[Box<dyn Contender>]) -> Result<Table> {
    let mut table = Table::new("street 256: settling", ["Engine", "Median time, s", "Never"]);
    for by in contenders {
        let quality = play(&**by, &Scene::street(256), Purpose::Settling, LONGEST_FALL_STEPS)?;
        let median = rounded(quality.settle_seconds.percentile(50.0));
        table.row(by.name(), [median, quality.unsettled.to_string()]);
    }
    Ok(table)
}

pub fn wall(contenders: &[Box<dyn Contender>]) -> Result<Table> {
    let title = "wall: figures of 100 that end through it / astride it / worst joint gap, mm";
    blows(title, contenders, &[10.0, 30.0, 60.0, 100.0], |by, speed| {
        let scene = by.adapted(&Scene::wall(Solid::wall(), speed));
        let (mut engine, parts) = (by.build(&scene, Purpose::Moving)?, scene.desc.parts.len());
        let (mut through, mut astride) = (0, 0);
        let quality = Quality::watching(&scene, &mut *engine, BLOW_STEPS, |place, pose| {
            if place.step == BLOW_STEPS {
                let beyond = (0..parts).filter(|&part| pose.centre(part).x > 0.0).count();
                through += usize::from(beyond == parts);
                astride += usize::from((1..parts).contains(&beyond));
            }
        });
        Ok(format!("{through} / {astride} / {}", gap(&quality)))
    })
}

pub fn yank(contenders: &[Box<dyn Contender>]) -> Result<Table> {
    let title = "yank: worst joint gap, mm / worst limit excess, °";
    blows(title, contenders, &[20.0, 50.0, 100.0], |by, speed| {
        let quality = play(by, &Scene::yank(speed), Purpose::Moving, BLOW_STEPS)?;
        Ok(format!("{} / {}", gap(&quality), rounded(quality.excess_degrees.moving.worst.value)))
    })
}

fn blows(
    title: &str,
    contenders: &[Box<dyn Contender>],
    speeds: &[f32],
    cell: impl Fn(&dyn Contender, f32) -> Result<String>,
) -> Result<Table> {
    let heads = ["Speed"].into_iter().chain(contenders.iter().map(|by| by.name()));
    let mut table = Table::new(title, heads);
    for &speed in speeds {
        let cells = contenders.iter().map(|by| cell(&**by, speed));
        table.row(&format!("{speed} m/s"), cells.collect::<Result<Vec<_>>>()?);
    }
    Ok(table)
}

/// With the length error that it hides, if it does.
fn gap(quality: &Quality) -> String {
    let (gap, hidden) = (quality.gap_mm.moving.worst.value, &quality.length_error_mm.moving);
    match hidden.count() {
        0 => format!("{gap:.0}"),
        _ => format!("{gap:.0} ({:.0} hidden)", hidden.worst.value),
    }
}

/// Finer digits would show only the rounding of an `f32` matrix.
fn pair(usual: f64, worst: f64) -> String {
    let places = |value: f64| usize::from(value < 10.0);
    format!("{usual:.*} / {worst:.*}", places(usual), places(worst))
}
