//! Steps a stage from its first frame to its last.

use crate::character::Source;
use crate::console::Progress;
use crate::parallel;
use crate::stage::{Actor, Stage, at};
use anyhow::Result;
use glam::{DVec3, Mat4, Vec3};
use ragdoll_core::{Ragdoll, Ragdolls, STEP, Settings, State};
use std::ops::Range;
use std::time::{Duration, Instant};

/// The most inner steps that the library takes in one call.
const MAX_STEPS: u32 = 600;
/// Figure-frames between two meetings of the threads.
const BATCH: usize = 4096;

/// Every figure at one time.
pub struct Frame {
    /// In seconds.
    pub time: f64,
    pub figures: Vec<Snapshot>,
}

/// One figure at one time.
#[derive(PartialEq)]
pub struct Snapshot {
    pub state: State,
    /// The matrices are relative to this point.
    pub origin: DVec3,
    pub parts: Vec<Mat4>,
    /// One for each of the character's bones, if they were asked for.
    pub bones: Vec<Mat4>,
}

pub struct Simulation<'a> {
    stage: &'a Stage<'a>,
    crews: Vec<Crew<'a>>,
}

/// The figures of one thread.
struct Crew<'a> {
    ragdolls: Ragdolls,
    bodies: Vec<(Ragdoll, &'a Actor<'a>)>,
    /// Every hit of the scene, the soonest last: its time, and its figure and number if it is ours.
    /// All crews stop at all of them, so that their clocks round alike.
    hits: Vec<(f64, Option<(usize, usize)>)>,
    now: f64,
    stepping: Duration,
}

impl<'a> Simulation<'a> {
    pub fn new(stage: &'a Stage<'a>, mut settings: Settings, threads: usize) -> Result<Self> {
        settings.max_steps = MAX_STEPS;
        let count = stage.actors.len();
        let share = count.div_ceil(threads);
        let crews = (0..count)
            .step_by(share)
            .map(|first| Crew::new(stage, &settings, first..count.min(first + share)));
        Ok(Self { stage, crews: crews.collect::<Result<_>>()? })
    }

    /// The library's settings in use, and the time that its steps took on all threads together.
    pub fn cost(&self) -> (ragdoll_core::Simd, Duration) {
        (self.crews[0].ragdolls.simd(), self.crews.iter().map(|crew| crew.stepping).sum())
    }

    /// Hands every frame to `take`, in order.
    pub fn run(
        &mut self,
        with_bones: bool,
        mut take: impl FnMut(Frame) -> Result<()>,
    ) -> Result<()> {
        let stage = self.stage;
        let count = stage.scene.frame_count();
        let mut progress = Progress::new("Simulating", count);
        let batch = BATCH.div_ceil(stage.actors.len());
        for first in (0..count).step_by(batch) {
            let times =
                (first..count.min(first + batch)).map(|frame| frame as f64 / stage.scene.fps);
            let shares = parallel::map(&mut self.crews, |crew| {
                let frames = times.clone().map(|time| crew.frame(stage, time, with_bones));
                frames.collect::<Result<Vec<_>>>().map(Vec::into_iter)
            });
            let mut shares = shares.into_iter().collect::<Result<Vec<_>>>()?;
            for time in times {
                let figures = shares.iter_mut().filter_map(Iterator::next).flatten().collect();
                take(Frame { time, figures })?;
                progress.advance(1);
            }
        }
        Ok(())
    }
}

impl<'a> Crew<'a> {
    fn new(stage: &'a Stage<'a>, settings: &Settings, ours: Range<usize>) -> Result<Self> {
        let mut ragdolls = Ragdolls::new(settings)?;
        let (mut bodies, mut hits) = (vec![], vec![]);
        for (index, actor) in stage.actors.iter().enumerate() {
            let slot = ours.contains(&index).then_some(bodies.len());
            let own = actor.figure.hits.iter().enumerate();
            hits.extend(own.map(|(number, hit)| (hit.at, slot.map(|slot| (slot, number)))));
            if slot.is_some() {
                let body = ragdolls.create(&actor.rig)?;
                at(&actor.figure.place, ragdolls.seed(body, &actor.seed()).map_err(Into::into))?;
                bodies.push((body, actor));
            }
        }
        hits.sort_by(|a, b| a.0.total_cmp(&b.0));
        hits.reverse();
        Ok(Self { ragdolls, bodies, hits, now: 0.0, stepping: Duration::ZERO })
    }

    fn frame(&mut self, stage: &Stage, time: f64, with_bones: bool) -> Result<Vec<Snapshot>> {
        while let Some((when, target)) = self.hits.pop_if(|hit| hit.0 <= time) {
            self.advance(stage, when)?;
            let Some((slot, number)) = target else { continue };
            let (body, actor) = self.bodies[slot];
            let (hit, part) = (&actor.figure.hits[number], actor.hit_parts[number]);
            let applied = self.ragdolls.apply_impulse(body, part, hit.impulse, hit.point);
            at(&hit.place, applied.map_err(Into::into))?;
        }
        self.advance(stage, time)?;
        self.bodies.iter().map(|&(body, actor)| self.snapshot(body, actor, with_bones)).collect()
    }

    /// A long frame takes several calls, since one would drop the time beyond its last step.
    fn advance(&mut self, stage: &Stage, until: f64) -> Result<()> {
        let started = Instant::now();
        while self.now < until {
            let next = until.min(self.now + STEP * f64::from(MAX_STEPS / 2));
            self.ragdolls.step(next - self.now, &stage.world)?;
            self.now = next;
        }
        self.stepping += started.elapsed();
        Ok(())
    }

    fn snapshot(&self, body: Ragdoll, actor: &Actor, with_bones: bool) -> Result<Snapshot> {
        let origin = self.ragdolls.position(body)?;
        let mut parts = vec![Mat4::IDENTITY; actor.rig.part_count()];
        self.ragdolls.read_matrices_from(body, origin, &mut parts)?;
        let mut bones = vec![];
        if with_bones && let Source::BuiltIn(_) = actor.character.source {
            let scale = Mat4::from_scale(Vec3::splat(actor.scale));
            bones.extend(parts.iter().map(|part| *part * scale));
        } else if with_bones {
            bones.resize(actor.rig.bone_count(), Mat4::IDENTITY);
            self.ragdolls.read_bones_from(body, origin, &mut bones)?;
        }
        Ok(Snapshot { state: self.ragdolls.state(body)?, origin, parts, bones })
    }
}

impl Snapshot {
    /// Its state as traces and summaries spell it.
    pub fn state_name(&self) -> &'static str {
        match self.state {
            State::Settled => "settled",
            State::Ended => "ended",
            _ => "active",
        }
    }
}
