//! Steps a stage from its first frame to its last.

mod level;
mod link;
mod living;
mod rise;

pub use level::Level;

use crate::console::Progress;
use crate::frame::{Frame, Snapshot};

use crate::parallel;
use crate::scene::{Cut, Holder, INSTANT, Living};
use crate::stage::{Actor, Stage, at};
use anyhow::Result;
use glam::DVec3;
use link::Link;
use living::seeded;
use ragdoll_core::limits::MAX_EVENTS;
use ragdoll_core::{Event, RagdollId, RagdollSet, Settings, State, Viewer};
use rise::Rise;
use std::collections::HashMap;
use std::ops::Range;
use std::time::{Duration, Instant};

/// The longest tick, in seconds. A longer frame is split, since the library would treat it as a
/// hitch.
const LONGEST_CALL: f64 = 0.1;
/// The event capacity added for each part, per tick.
const EVENTS_PER_PART: usize = 4;
/// The frames simulated between two joins of the threads, times the number of figures.
const BATCH: usize = 4096;

pub struct Simulation<'a> {
    stage: &'a Stage<'a>,
    crews: Vec<Crew<'a>>,
}

/// A scheduled action on a figure. Each index is into the figure's list of that kind of action.
#[derive(Clone, Copy)]
enum Cue {
    Hit(usize),
    Tone(usize),
    Grip(usize),
    LetGo(usize),
    Sever(usize),
    Rise,
    GetUp,
}

/// The figures that one thread simulates.
struct Crew<'a> {
    ragdolls: RagdollSet,
    bodies: Vec<(RagdollId, &'a Actor<'a>)>,
    /// For each body, the pieces severed from it.
    pieces: Vec<Vec<RagdollId>>,
    /// For each body, its get-up by a clip, once that has begun.
    rises: Vec<Option<Rise<'a>>>,
    spare: RagdollSet,
    /// The scene's figure index for each ragdoll, including severed pieces.
    numbers: HashMap<RagdollId, usize>,
    level: Level<'a>,
    link: Option<Link<'a>>,
    /// Every time at which a tick must end, the soonest last. A cue for one of this crew's figures
    /// comes with the figure's slot. All crews stop at every time, so that their clocks round
    /// alike.
    stops: Vec<(f64, Option<(usize, Cue)>)>,
    events: Vec<(usize, Event)>,
    now: f64,
    stepping: Duration,
}

impl<'a> Simulation<'a> {
    pub fn new(stage: &'a Stage<'a>, settings: Settings, threads: usize) -> Result<Self> {
        let count = stage.actors.len();
        let share = if stage.scene.figures_interact() { count } else { count.div_ceil(threads) };
        let crews = (0..count)
            .step_by(share)
            .map(|first| Crew::new(stage, settings, first..count.min(first + share)));
        Ok(Self { stage, crews: crews.collect::<Result<_>>()? })
    }

    /// The instruction set in use, and the time spent stepping, summed over all threads.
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
                let frames = times.clone().map(|time| crew.linked_frame(stage, time, with_bones));
                frames.collect::<Result<Vec<_>>>().map(Vec::into_iter)
            });
            let mut shares = shares.into_iter().collect::<Result<Vec<_>>>()?;
            for time in times {
                let mut frame = Frame { time, figures: vec![], events: vec![] };
                for share in shares.iter_mut().filter_map(Iterator::next) {
                    frame.figures.extend(share.figures);
                    frame.events.extend(share.events);
                }
                take(frame)?;
                progress.advance(1);
            }
        }
        Ok(())
    }
}

impl<'a> Crew<'a> {
    fn new(stage: &'a Stage<'a>, mut settings: Settings, ours: Range<usize>) -> Result<Self> {
        let parts: usize = stage.actors[ours.clone()].iter().map(|a| a.rig.part_count()).sum();
        settings.max_events =
            MAX_EVENTS.min(settings.max_events + (EVENTS_PER_PART * parts) as u32);
        let mut ragdolls = RagdollSet::new(&settings)?;
        ragdolls.set_water(&stage.scene.waters)?;
        let mut stops: Vec<_> = stage.scene.turning_points().map(|time| (time, None)).collect();
        let mut bodies = vec![];
        for (index, actor) in stage.actors.iter().enumerate() {
            let slot = ours.contains(&index).then_some(bodies.len());
            let hits = actor.figure.hits.iter().enumerate().map(|(n, hit)| (hit.at, Cue::Hit(n)));
            let Living { muscles, reactions, rising, tones, grips, severs } = &actor.figure.living;
            let tones = tones.iter().enumerate().map(|(n, tone)| (tone.at, Cue::Tone(n)));
            let grips = grips.iter().enumerate().flat_map(|(n, grip)| {
                [(grip.at, Cue::Grip(n))]
                    .into_iter()
                    .chain(grip.until.map(|at| (at, Cue::LetGo(n))))
            });
            let cues = tones
                .chain(grips)
                .chain(severs.iter().enumerate().map(|(n, sever)| (sever.at, Cue::Sever(n))))
                .chain(rising.map(|(at, _)| (at, Cue::Rise)))
                .chain(hits)
                .chain(actor.figure.get_up.at.map(|at| (at, Cue::GetUp)));
            stops.extend(cues.map(|(at, cue)| (at, slot.map(|slot| (slot, cue)))));
            if slot.is_some() {
                let body = ragdolls.create(&actor.rig)?;
                ragdolls.set_options(body, &actor.figure.options)?;
                at(&actor.figure.place, ragdolls.seed(body, &actor.seed()).map_err(Into::into))?;
                ragdolls.set_muscles(body, muscles)?;
                ragdolls.set_reactions(body, &seeded(reactions, index))?;
                bodies.push((body, actor));
            }
        }
        stops.sort_by(|a, b| a.0.total_cmp(&b.0));
        stops.reverse();
        Ok(Self {
            link: stage.scene.network.map(|it| Link::new(stage, it, ours.clone())).transpose()?,
            numbers: bodies.iter().map(|entry| entry.0).zip(ours).collect(),
            rises: bodies.iter().map(|_| None).collect(),
            pieces: vec![vec![]; bodies.len()],
            spare: RagdollSet::default(),
            level: Level::new(stage, 0.0)?,
            ragdolls,
            bodies,
            stops,
            events: vec![],
            now: 0.0,
            stepping: Duration::ZERO,
        })
    }

    /// The crew's share of the frame at `time`, with the client's replicas if there is a network.
    fn linked_frame(&mut self, stage: &Stage, time: f64, with_bones: bool) -> Result<Frame> {
        let Some(mut link) = self.link.take() else { return self.frame(stage, time, with_bones) };
        while let Some(next) = link.due(time, stage.scene.fps) {
            let frame = self.frame(stage, next, with_bones)?;
            let bodies = (0..self.bodies.len()).map(|slot| self.ragdolls_of(slot).collect());
            link.send(frame, (&self.ragdolls, &*self.level.world), bodies)?;
        }
        self.link.insert(link).draw(with_bones)
    }

    /// Runs on to `time`, and gives the crew's share of that frame.
    fn frame(&mut self, stage: &Stage, time: f64, with_bones: bool) -> Result<Frame> {
        self.take_cues(stage)?;
        while self.now < time {
            let stop = self.stops.last().map_or(time, |stop| stop.0);
            let longest = self.now + LONGEST_CALL;
            let next = if stop < longest + 2.0 * INSTANT { stop } else { longest };
            self.call(stage, if next < time - INSTANT { next } else { time })?;
            self.take_cues(stage)?;
        }
        let mut events = std::mem::take(&mut self.events);
        events.sort_by_key(|event| event.0);
        let figures = self.bodies.iter().zip(&self.rises).zip(&self.pieces).map(
            |((&(body, actor), rise), pieces)| match rise {
                Some(rise) => {
                    at(&actor.figure.place, rise.snapshot(&mut self.spare, time, with_bones))
                }
                None => Snapshot::read_all(&self.ragdolls, body, pieces, with_bones),
            },
        );
        Ok(Frame { time, figures: figures.collect::<Result<_>>()?, events })
    }

    fn take_cues(&mut self, stage: &Stage) -> Result<()> {
        while let Some((_, target)) = self.stops.pop_if(|stop| stop.0 <= self.now + INSTANT) {
            let Some((slot, cue)) = target else { continue };
            let (body, actor) = self.bodies[slot];
            if self.ragdolls.state(body)? == State::Ended {
                continue;
            }
            match cue {
                Cue::Hit(number) => {
                    let (hit, part) = (&actor.figure.hits[number], actor.hit_parts[number]);
                    let Some(body) = self.holder(slot, part) else { continue };
                    let applied = self.ragdolls.apply_impulse(body, part, hit.impulse, hit.point);
                    at(&hit.place, applied.map_err(Into::into))?;
                }
                Cue::Tone(number) => actor.tone(&mut self.ragdolls, body, number)?,
                Cue::Grip(number) => {
                    // Figures that a grip joins are all in one crew.
                    let [(held, _), (part, _)] = actor.bindings.grips[number];
                    let other = match actor.figure.living.grips[number].holder {
                        Holder::Figure(figure, ..) => self.holder(figure, part),
                        _ => None,
                    };
                    let Some(body) = self.holder(slot, held) else { continue };
                    actor.grip((stage, &mut self.ragdolls), (body, number), other)?;
                }
                Cue::LetGo(number) => {
                    let Some(body) = self.holder(slot, actor.bindings.grips[number][0].0) else {
                        continue;
                    };
                    self.ragdolls.set_grip(body, number, None)?;
                }
                Cue::Sever(number) => {
                    at(&actor.figure.living.severs[number].place, self.sever(slot, number))?
                }
                Cue::Rise => at(
                    &actor.figure.place,
                    actor.rise(&mut self.ragdolls, body, self.numbers[&body]),
                )?,
                Cue::GetUp if !self.pieces[slot].is_empty() => {}
                Cue::GetUp => {
                    let (world, clips) =
                        (&*self.level.world, actor.get_up_clips.each_ref().map(|c| &**c));
                    let rise =
                        Rise::begin(&mut self.ragdolls, (body, actor), world, clips, self.now);
                    self.rises[slot] = Some(at(&actor.figure.place, rise)?);
                }
            }
        }
        Ok(())
    }

    /// The ragdolls of the figure in a `slot`.
    fn ragdolls_of(&self, slot: usize) -> impl Iterator<Item = RagdollId> {
        [self.bodies[slot].0].into_iter().chain(self.pieces[slot].iter().copied())
    }

    /// The figure's ragdoll that contains `part`, unless that ragdoll has ended.
    fn holder(&self, slot: usize, part: usize) -> Option<RagdollId> {
        let has = |&body: &RagdollId| self.ragdolls.parts(body).is_ok_and(|it| it.contains(part));
        self.ragdolls_of(slot)
            .find(has)
            .filter(|&body| self.ragdolls.state(body).is_ok_and(|it| it != State::Ended))
    }

    fn sever(&mut self, slot: usize, number: usize) -> Result<()> {
        let (first, actor) = self.bodies[slot];
        let cut = actor.bindings.severs[number];
        let part = match cut {
            Cut::Joint(joint) => Some(actor.rig.desc().joints[joint].child),
            Cut::Gear(bone) => actor.rig.part_of_bone(bone),
        };
        let Some(body) = part.and_then(|part| self.holder(slot, part)) else { return Ok(()) };
        let piece = match cut {
            Cut::Joint(joint) => self.ragdolls.sever(body, joint)?,
            Cut::Gear(bone) => self.ragdolls.drop_gear(body, bone)?,
        };
        self.numbers.insert(piece, self.numbers[&first]);
        self.pieces[slot].push(piece);
        Ok(())
    }

    /// One tick of a game: moves the scenery, the viewers, the grips and the targets, then steps.
    fn call(&mut self, stage: &Stage, until: f64) -> Result<()> {
        self.level.advance(self.now, until)?;
        let viewers = stage.scene.viewers.iter().map(|viewer| {
            let pose = viewer.track.arriving(until);
            Viewer::at(pose.position)
                .looking((pose.rotation * DVec3::Z).as_vec3(), viewer.half_angle)
        });
        self.ragdolls.set_viewers(&viewers.collect::<Vec<_>>())?;
        for (&(body, actor), pieces) in self.bodies.iter().zip(&self.pieces) {
            for &piece in pieces {
                at(&actor.figure.place, actor.move_grips(&mut self.ragdolls, piece, until))?;
            }
            if self.ragdolls.state(body)? == State::Ended {
                continue;
            }
            at(&actor.figure.place, actor.lead(&mut self.ragdolls, body, until))?;
            if let Some(target) = stage.target(actor, until) {
                at(
                    &actor.figure.place,
                    self.ragdolls.follow(body, Some(target)).map_err(Into::into),
                )?;
            }
        }
        let started = Instant::now();
        self.ragdolls.step(until - self.now, &*self.level.world)?;
        self.stepping += started.elapsed();
        self.now = until;
        let events = self.ragdolls.events().iter();
        self.events.extend(events.map(|event| (self.numbers[&event.body], *event)));
        Ok(())
    }
}
