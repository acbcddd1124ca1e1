//! Takes many figures through one step: finds each one's contacts, then solves them in packs.

mod figure;
mod impulse;
mod packing;
mod plan;

pub(crate) use figure::Figure;

use crate::collide::{Collider, Found, Pool};
use crate::lanes::{Lanes, MAX_WIDTH, Program, Record};
use crate::rig::Model;
use crate::scenery::Scenery;
use glam::Vec3;
use packing::{Job, Packer};
use std::cmp::Reverse;

/// Figures planned at a time: enough to fill packs with like needs, few enough to stay in cache.
const BATCH: usize = 256;

pub(crate) struct Environment<'a> {
    pub gravity: Vec3,
    pub drag: f32,
    pub scenery: &'a dyn Scenery,
}

/// The stepping code and its working memory, for one instruction set.
pub(crate) trait Stepper: Send + Sync {
    /// Makes room for stepping this many `figures`, of which one has this `model`.
    fn reserve(&mut self, model: &Model, figures: usize);

    /// Takes each of the `chosen` figures through its time left.
    fn advance(
        &mut self,
        figures: &mut [Figure],
        chosen: &[u32],
        pool: &mut Pool,
        environment: &Environment<'_>,
    );
}

pub(crate) struct AnyStepper;

impl Program for AnyStepper {
    type Built = Box<dyn Stepper>;

    fn build<F: Lanes>(zero: F) -> Self::Built {
        let (jobs, unfinished) = (Vec::with_capacity(BATCH), Vec::with_capacity(BATCH));
        Box::new(LaneStepper {
            collider: Collider::new(zero),
            packer: Packer::new(zero),
            found: vec![],
            jobs,
            unfinished,
        })
    }
}

struct LaneStepper<F: Lanes> {
    collider: Collider<F>,
    packer: Packer<F>,
    found: Vec<Found>,
    jobs: Vec<Job>,
    unfinished: Vec<u32>,
}

impl<F: Lanes> Stepper for LaneStepper<F> {
    fn reserve(&mut self, model: &Model, figures: usize) {
        self.collider.reserve(model);
        self.packer.reserve(model);
        self.found.clear();
        self.found.reserve(model.feelers.len() * (3 * figures.min(BATCH) + 16));
    }

    fn advance(
        &mut self,
        figures: &mut [Figure],
        chosen: &[u32],
        pool: &mut Pool,
        environment: &Environment<'_>,
    ) {
        // Figures with slices left wait for the next batch, where they share packs with others.
        let mut waiting = chosen.iter();
        while waiting.len() > 0 || !self.unfinished.is_empty() {
            let room = BATCH - self.unfinished.len();
            self.unfinished.extend(waiting.by_ref().take(room));
            self.plan_batch(figures, pool, environment);
            let mut rest = &mut self.jobs[..];
            while let [first, ..] = rest {
                let model = figures[first.figure].model();
                let count = rest
                    .iter()
                    .take(F::WIDTH)
                    .take_while(|job| figures[job.figure].model().packs_with(model))
                    .count();
                let (pack, later) = rest.split_at_mut(count);
                self.packer.solve(figures, pack, &self.found, environment);
                rest = later;
            }
            self.unfinished.retain(|&index| figures[index as usize].time_left > 0.0);
        }
    }
}

impl<F: Lanes> LaneStepper<F> {
    /// Makes a job of each unfinished figure's next slice, with like jobs together.
    fn plan_batch(
        &mut self,
        figures: &mut [Figure],
        pool: &mut Pool,
        environment: &Environment<'_>,
    ) {
        self.found.clear();
        self.jobs.clear();
        for &index in &self.unfinished {
            let (figure, first) = (&mut figures[index as usize], self.found.len());
            let orders = plan::plan(figure, &mut self.collider, pool, environment, &mut self.found);
            let mut job = Job {
                figure: index as usize,
                likeness: (
                    figure.model().topology_hash,
                    Reverse(orders.substeps as u16),
                    (self.found.len() - first) as u16,
                ),
                orders: [0.0; MAX_WIDTH],
                contacts: first..self.found.len(),
            };
            orders.write(&mut job.orders);
            self.jobs.push(job);
        }
        self.jobs.sort_unstable_by_key(|job| job.likeness);
    }
}
