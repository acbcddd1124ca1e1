//! Time per figure and step.

mod rows;
mod timers;
pub mod town;

pub use rows::rows;

use crate::contender::OURS;
use crate::table::{Table, rounded};
use crate::target::{Bound, Target};
use anyhow::{Context, Result};
use serde_json::{Value, json};
use std::time::Instant;

/// A scene's name, and how many figures its time is shared among.
pub type Key = (&'static str, usize);

/// Plays a scene once, and returns the µs per figure and step. It builds nothing until it is called.
type Timer<'a> = Box<dyn FnMut() -> Result<f64> + 'a>;

/// One scene, in the engines that play it.
pub struct Row<'a> {
    pub key: Key,
    entries: Vec<Entry<'a>>,
    goal: Option<Goal>,
}

struct Entry<'a> {
    engine: &'static str,
    timer: Timer<'a>,
    best: f64,
}

#[derive(Clone, Copy)]
enum Goal {
    /// Ours is this many times as fast as the fastest other engine in that row.
    Ahead(Key, f64),
    /// Ours is this many times as fast as it is in that row.
    Faster(Key, f64),
    /// Ours costs at most this percentage of what it does in that row.
    Percent(Key, f64),
}

impl<'a> Row<'a> {
    fn new(key: Key, timers: impl IntoIterator<Item = (&'static str, Timer<'a>)>) -> Self {
        let entry = |(engine, timer)| Entry { engine, timer, best: f64::INFINITY };
        Self { key, entries: timers.into_iter().map(entry).collect(), goal: None }
    }

    fn ours(key: Key, timer: impl FnMut() -> Result<f64> + 'a) -> Self {
        Self::new(key, [(OURS, Box::new(timer) as Timer<'a>)])
    }

    fn aiming(self, goal: Goal) -> Self {
        Self { goal: Some(goal), ..self }
    }

    fn baseline(&self) -> Option<Key> {
        self.goal.map(|(Goal::Ahead(key, _) | Goal::Faster(key, _) | Goal::Percent(key, _))| key)
    }
}

/// The best time of each engine in each row.
pub struct Times<'a>(Vec<Row<'a>>);

impl<'a> Times<'a> {
    /// Times the rows that are `wanted`, and those that their goals refer to. Rows and engines take
    /// turns, so that a busy spell on the machine hurts them alike.
    pub fn measure(
        mut rows: Vec<Row<'a>>,
        wanted: impl Fn(Key) -> bool,
        engines: &[&str],
        runs: u32,
    ) -> Result<Self> {
        let baselines: Vec<_> =
            rows.iter().filter(|row| wanted(row.key)).filter_map(Row::baseline).collect();
        rows.retain_mut(|row| {
            row.entries.retain(|entry| engines.contains(&entry.engine));
            !row.entries.is_empty() && (wanted(row.key) || baselines.contains(&row.key))
        });
        for run in 1..=runs {
            if !rows.is_empty() {
                eprintln!("Timing, run {run} of {runs}");
            }
            for Row { key: (scene, _), entries, .. } in &mut rows {
                // A small scene is over in milliseconds, and one interruption would spoil it.
                let start = Instant::now();
                for _ in (0..5).take_while(|_| start.elapsed().as_secs() < 1) {
                    for Entry { engine, timer, best } in &mut *entries {
                        *best = best.min(timer().with_context(|| format!("{scene} in {engine}"))?);
                    }
                }
            }
        }
        Ok(Self(rows))
    }

    /// Each engine that played a scene, with its µs per figure and step.
    pub fn of(&self, key: Key) -> impl Iterator<Item = (&'static str, f64)> {
        let rows = self.0.iter().filter(move |row| row.key == key);
        rows.flat_map(|row| &row.entries).map(|entry| (entry.engine, entry.best))
    }

    pub fn get(&self, key: Key, engine: &str) -> Option<f64> {
        self.of(key).find(|entry| entry.0 == engine).map(|entry| entry.1)
    }

    /// The scenes that several engines played.
    pub fn contested(&self) -> impl Iterator<Item = Key> {
        self.0.iter().filter(|row| row.entries.len() > 1).map(|row| row.key)
    }

    pub fn json(&self) -> Value {
        let records = self.0.iter().flat_map(|&Row { key: (scene, figures), .. }| {
            self.of((scene, figures)).map(move |(engine, time)| {
                json!({"scene": scene, "figures": figures, "engine": engine, "us_per_figure_step": time})
            })
        });
        records.collect()
    }

    pub fn table(&self, engines: &[&str]) -> Table {
        let mut table = Table::new("µs per figure and step", ["Scene"].iter().chain(engines));
        for row in &self.0 {
            let cell = |&engine| self.get(row.key, engine).map_or(String::new(), microseconds);
            table.row(&label(row.key), engines.iter().map(cell));
        }
        table
    }

    /// Those that this run has the times for.
    pub fn targets(&self) -> impl Iterator<Item = Target> {
        self.0.iter().filter_map(|row| {
            let ours = self.get(row.key, OURS)?;
            let (unit, measured, bound) = match row.goal? {
                Goal::Ahead(key, times) => {
                    let others = self.of(key).filter(|entry| entry.0 != OURS);
                    let (engine, time) = others.min_by(|a, b| a.1.total_cmp(&b.1))?;
                    (format!("times as fast as {engine}"), time / ours, Bound::AtLeast(times))
                }
                Goal::Faster(key, times) => {
                    let ratio = self.get(key, OURS)? / ours;
                    (format!("times as fast as {}", label(key)), ratio, Bound::AtLeast(times))
                }
                Goal::Percent(key, most) => {
                    let percent = 100.0 * ours / self.get(key, OURS)?;
                    (format!("% of {}", label(key)), percent, Bound::AtMost(most))
                }
            };
            Some(Target { label: format!("{}: {unit}", label(row.key)), measured, bound })
        })
    }
}

pub fn label((scene, figures): Key) -> String {
    format!("{scene} {figures}")
}

/// With two decimals where tuning needs them.
pub fn microseconds(time: f64) -> String {
    if (1.0..10.0).contains(&time) { format!("{time:.2}") } else { rounded(time) }
}

#[test]
fn a_goal_brings_in_its_baseline_and_is_set_against_the_fastest_other_engine() {
    let fixed = |engine, time: f64| (engine, Box::new(move || Ok(time)) as Timer<'_>);
    let rows = vec![
        Row::new(("flat", 256), [fixed(OURS, 2.0), fixed("slow", 40.0), fixed("fast", 24.0)]),
        Row::ours(("narrow", 256), || Ok(3.0)).aiming(Goal::Ahead(("flat", 256), 10.0)),
        Row::ours(("many", 999), || Ok(2.5)).aiming(Goal::Percent(("flat", 256), 120.0)),
        Row::ours(("unwanted", 1), || panic!("it was run")),
    ];
    let wanted = |(scene, _)| ["narrow", "many"].contains(&scene);
    let times = Times::measure(rows, wanted, &[OURS, "slow", "fast"], 1).unwrap();
    assert_eq!(times.targets().map(|target| target.measured).collect::<Vec<_>>(), [8.0, 125.0]);
}
