//! Takes many figures through one step: finds each one's contacts, then solves them in packs.

mod figure;
mod harvest;
mod impulse;
mod job;
mod living;
mod look;
mod notes;
mod packing;
mod piles;
mod row;

pub(crate) use figure::{Carrier, Figure};
pub use job::Quality;
pub(crate) use living::{find_water, floats, prepare as prepare_life};
pub(crate) use look::Threat;
pub(crate) use notes::Notes;
pub(crate) use piles::{Piles, touching_margin};

use crate::collide::{Collider, Lent};
use crate::lanes::{Lanes, Program};
use crate::life::Water;
use crate::rig::Model;
use crate::scenery::{Change, Checked};
use glam::Vec3;
use job::Job;
use living::Enlivener;
use look::Scout;
use packing::Packer;
use piles::Piler;

/// Figures planned at a time: enough to fill packs with like needs, few enough to stay in cache.
pub(crate) const BATCH: usize = 256;

#[derive(Clone, Copy)]
pub(crate) struct Environment<'a> {
    pub gravity: Vec3,
    pub drag: f32,
    /// The least that counts as an impact, in m/s.
    pub impact_speed: f32,
    pub scenery: &'a Checked<'a>,
    pub changes: &'a [Change],
    pub waters: &'a [Water],
    /// When the step ends, in seconds from the host's time.
    pub end: f64,
}

/// What a step works on.
pub(crate) struct Work<'a, 'p> {
    pub figures: &'a mut [Figure],
    pub pool: &'a mut Lent<'p>,
    pub notes: &'a mut Notes,
}

/// The stepping code and its working memory, for one instruction set.
pub(crate) trait Stepper: Send + Sync {
    /// Makes room for this many `figures`, of which one has this `model` and some may be `piled`.
    fn reserve(&mut self, model: &Model, figures: usize, piled: usize);

    /// Takes each of at most [`BATCH`] `lone` figures through its time left. Their indices count the
    /// work's first figure as `first`. `meanwhile` is called about once for each, spread over the solving.
    fn advance(
        &mut self,
        work: &mut Work<'_, '_>,
        lone: (&[u32], u32),
        environment: &Environment<'_>,
        meanwhile: &mut dyn FnMut(&Lent<'_>),
    );

    /// The same for piles.
    fn advance_piles(
        &mut self,
        work: &mut Work<'_, '_>,
        piles: &Piles,
        environment: &Environment<'_>,
    );

    /// What a frozen figure would meet in its time left.
    fn threat(
        &mut self,
        figure: &mut Figure,
        pool: &mut Lent<'_>,
        environment: &Environment<'_>,
    ) -> Threat;
}

pub(crate) struct AnyStepper;

impl Program for AnyStepper {
    type Built = Box<dyn Stepper>;

    fn build<F: Lanes>(zero: F) -> Self::Built {
        Box::new(LaneStepper {
            zero,
            scout: Scout { collider: Collider::new(zero), found: vec![] },
            packers: vec![Packer::new(zero)],
            piler: Piler::default(),
            enlivener: Enlivener::default(),
            jobs: Vec::with_capacity(BATCH),
            order: Vec::with_capacity(BATCH),
            keys: Vec::with_capacity(BATCH),
            unfinished: Vec::with_capacity(BATCH),
            reserved: (0, 0, 0),
        })
    }
}

struct LaneStepper<F: Lanes> {
    zero: F,
    scout: Scout<F>,
    /// Lone figures use the first over and over. Piles need theirs all at once.
    packers: Vec<Packer<F>>,
    piler: Piler,
    enlivener: Enlivener,
    jobs: Vec<Job>,
    /// Indices of the jobs, with like ones together.
    order: Vec<u32>,
    keys: Vec<u64>,
    unfinished: Vec<u32>,
    /// The topology and the counts that it last made room for.
    reserved: (u128, usize, usize),
}

impl<F: Lanes> Stepper for LaneStepper<F> {
    fn reserve(&mut self, model: &Model, figures: usize, piled: usize) {
        let [figures, piled] = [figures, piled]
            .map(|count| if count == 0 { 0 } else { count.next_power_of_two().min(BATCH) });
        let wanted = (model.topology_hash, figures, piled);
        if std::mem::replace(&mut self.reserved, wanted) == wanted {
            return;
        }
        self.scout.found.clear();
        self.scout.found.reserve(model.feelers.len() * (2 * figures + 16));
        self.grow_packers(piled.div_ceil(F::WIDTH));
        self.packers.iter_mut().for_each(|packer| packer.reserve(model));
        self.enlivener.reserve(model.topology.triangles.len(), piled);
        self.piler.reserve(piled, model.topology.bumpers.len());
    }

    fn advance(
        &mut self,
        work: &mut Work<'_, '_>,
        (lone, first): (&[u32], u32),
        environment: &Environment<'_>,
        meanwhile: &mut dyn FnMut(&Lent<'_>),
    ) {
        self.unfinished.clear();
        self.unfinished.extend(lone.iter().map(|index| index - first));
        while !self.unfinished.is_empty() {
            self.slice_lone(work, environment, meanwhile);
            self.unfinished.retain(|&index| work.figures[index as usize].time_left > 0.0);
        }
    }

    fn advance_piles(
        &mut self,
        work: &mut Work<'_, '_>,
        piles: &Piles,
        environment: &Environment<'_>,
    ) {
        while piles.members.iter().any(|&index| work.figures[index as usize].time_left > 0.0) {
            self.slice_piles(work, piles, environment);
        }
    }

    fn threat(
        &mut self,
        figure: &mut Figure,
        pool: &mut Lent<'_>,
        environment: &Environment<'_>,
    ) -> Threat {
        self.scout.threat(figure, pool, environment)
    }
}

impl<F: Lanes> LaneStepper<F> {
    /// Takes each unfinished figure through its next slice.
    fn slice_lone(
        &mut self,
        work: &mut Work<'_, '_>,
        environment: &Environment<'_>,
        meanwhile: &mut dyn FnMut(&Lent<'_>),
    ) {
        self.scout.found.clear();
        self.jobs.clear();
        for &index in &self.unfinished {
            let (figure, first) = (&mut work.figures[index as usize], self.scout.found.len());
            let look = self.scout.look(figure, work.pool, environment);
            work.notes.add_bad_answers(
                figure.handle,
                figure.origin,
                environment.scenery.take_bad_answers(),
            );
            let (named, contacts, found) =
                ((index as usize, &*figure), first..self.scout.found.len(), &mut self.scout.found);
            self.jobs.push(if look.mending {
                Job::mending(named, contacts, found)
            } else {
                let rate = job::substep_rate(figure, &look, !contacts.is_empty());
                Job::moving(named, (&look, contacts), found, (look.time, rate), environment)
            });
        }
        self.sort_jobs();
        let mut next = 0;
        while let Some(seats) = self.next_pack(work.figures, &mut next) {
            let packer = &mut self.packers[0];
            packer.load(
                work.figures,
                (&self.jobs, &self.order[seats]),
                &self.scout.found,
                environment,
            );
            let lively = packer.seats.iter().any(|&job| self.jobs[job as usize].lively);
            for substep in 1..=packer.pack.substeps {
                (0..F::WIDTH / 8).for_each(|_| meanwhile(work.pool));
                packer.open_substep(substep);
                if lively {
                    self.enlivener.act(packer, (work.figures, &self.jobs), substep, environment);
                }
                meanwhile(work.pool);
                packer.close_substep(substep);
            }
            packer.judge(work.figures, &mut self.jobs, &mut self.scout.found, environment);
            packer.unload(work.figures, &self.jobs);
        }
        self.harvest(work, environment);
    }

    /// Takes each unfinished pile through its next slice.
    fn slice_piles(
        &mut self,
        work: &mut Work<'_, '_>,
        piles: &Piles,
        environment: &Environment<'_>,
    ) {
        self.scout.found.clear();
        self.jobs.clear();
        self.piler.clear();
        for (number, (members, pairs)) in piles.spans.iter().enumerate() {
            let (pile, first) =
                ((&piles.members[members.clone()], &piles.pairs[pairs.clone()]), self.jobs.len());
            let leader = pile.0[0] as usize;
            if work.figures[leader].time_left > 0.0 {
                self.piler.plan(
                    work.figures,
                    pile,
                    (&mut self.scout, work.pool),
                    environment,
                    &mut self.jobs,
                );
                self.jobs[first..].iter_mut().for_each(|job| job.pile = number);
                let leader = &work.figures[leader];
                work.notes.add_bad_answers(
                    leader.handle,
                    leader.origin,
                    environment.scenery.take_bad_answers(),
                );
            }
        }
        self.sort_jobs();
        self.piler.seats.resize(self.jobs.len(), (0, 0));
        let (mut next, mut count) = (0, 0);
        while let Some(seats) = self.next_pack(work.figures, &mut next) {
            self.grow_packers(count + 1);
            let seats = &self.order[seats];
            seats
                .iter()
                .enumerate()
                .for_each(|(lane, &job)| self.piler.seats[job as usize] = (count, lane));
            self.packers[count].load(
                work.figures,
                (&self.jobs, seats),
                &self.scout.found,
                environment,
            );
            count += 1;
        }
        let packers = &mut self.packers[..count];
        let lively = self.jobs.iter().any(|job| job.lively);
        self.enlivener.find_ties(work.figures, &self.jobs);
        for substep in 1..=packers.iter().map(|packer| packer.pack.substeps).max().unwrap_or(0) {
            packers.iter_mut().for_each(|packer| packer.open_substep(substep));
            for packer in packers.iter_mut().take_while(|_| lively) {
                self.enlivener.act(packer, (work.figures, &self.jobs), substep, environment);
            }
            let seated = (&mut *packers, &self.piler.seats[..]);
            self.enlivener.hold_ties(seated, (work.figures, &self.jobs), substep);
            self.piler.resolve(packers, &self.jobs, substep);
            packers.iter_mut().for_each(|packer| packer.close_substep(substep));
        }
        packers.iter_mut().for_each(|packer| {
            packer.judge(work.figures, &mut self.jobs, &mut self.scout.found, environment)
        });
        for pile in self.jobs.chunk_by_mut(|a, b| a.pile == b.pile) {
            let void = pile.iter().any(|job| job.void);
            pile.iter_mut().for_each(|job| job.void = void);
        }
        packers.iter().for_each(|packer| packer.unload(work.figures, &self.jobs));
        self.piler.remember(work.figures, &self.jobs);
        self.harvest(work, environment);
    }

    fn grow_packers(&mut self, count: usize) {
        while self.packers.len() < count {
            self.packers.push(Packer::new(self.zero));
        }
    }

    fn sort_jobs(&mut self) {
        self.keys.clear();
        self.keys.extend(self.jobs.iter().zip(0..).map(|(job, index)| job.likeness | index));
        self.keys.sort_unstable();
        self.order.clear();
        self.order.extend(self.keys.iter().map(|key| (key & job::INDEX_BITS) as u32));
    }

    /// The stretch of `order` that makes the `next` pack.
    fn next_pack(&self, figures: &[Figure], next: &mut usize) -> Option<std::ops::Range<usize>> {
        let topology = |&job: &u32| figures[self.jobs[job as usize].figure].model().topology_hash;
        let first = topology(self.order.get(*next)?);
        let alike = self.order[*next..].iter().take_while(|job| topology(job) == first);
        let count = alike.take(F::WIDTH).count();
        *next += count;
        Some(*next - count..*next)
    }

    fn harvest(&mut self, work: &mut Work<'_, '_>, environment: &Environment<'_>) {
        for job in &self.jobs {
            if let Some(crush) = job.crush {
                work.notes.add(crush);
            }
            if !job.void {
                harvest::harvest(
                    &mut work.figures[job.figure],
                    job,
                    &self.scout.found,
                    environment,
                    work.notes,
                );
            }
        }
    }
}
