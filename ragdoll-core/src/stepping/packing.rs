//! Moves figures into the lanes of a pack, has it solved, and moves them out again.

use super::{Environment, Figure};
use crate::collide::Found;
use crate::lanes::{Lanes, MAX_WIDTH, Record, transpose};
use crate::limits::MAX_PARTS;
use crate::rig::{Model, Rig};
use crate::solver::{CONTACT_LEN, Orders, Pack};
use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

/// One figure's next slice.
pub(super) struct Job {
    pub figure: usize,
    /// Its topology, substeps and number of contacts. A pack costs as much as its neediest lane.
    pub likeness: (u64, Reverse<u16>, u16),
    /// An [`Orders`].
    pub orders: [f32; MAX_WIDTH],
    pub contacts: Range<usize>,
}

pub(super) struct Packer<F> {
    zero: F,
    pack: Pack<F>,
    /// The rig whose constants are in each lane.
    loaded: [Option<Rig>; MAX_WIDTH],
    /// For each of the pack's contacts, which found contact each lane has there.
    sources: Vec<[u32; MAX_WIDTH]>,
}

impl<F: Lanes> Packer<F> {
    pub fn new(zero: F) -> Self {
        Self { zero, pack: Pack::new(zero), loaded: Default::default(), sources: vec![] }
    }

    pub fn reserve(&mut self, model: &Model) {
        self.pack.shape(model);
        self.loaded = Default::default();
        self.sources.clear();
        self.sources.reserve(self.pack.contacts.capacity() / CONTACT_LEN);
    }

    /// `jobs` share a topology, and there is at least one and at most one for each lane.
    pub fn solve(
        &mut self,
        figures: &mut [Figure],
        jobs: &mut [Job],
        found: &[Found],
        environment: &Environment<'_>,
    ) {
        jobs.sort_unstable_by_key(|job| job.figure);
        let rig = figures[jobs[0].figure].rig.clone();
        let model = &rig.0.model;
        self.pack.shape(model);
        self.lay_out_contacts(jobs, found);
        let orders = self.zero.enter(
            #[inline(always)]
            || self.load(model, figures, jobs, found),
        );
        self.pack.solve(model, &orders, environment.gravity, environment.drag);

        let mut rows: [Option<&mut [f32]>; MAX_WIDTH] = Default::default();
        let (mut rest, mut passed) = (figures.iter_mut(), 0);
        for (row, job) in rows.iter_mut().zip(jobs) {
            *row = rest.nth(job.figure - passed).map(|figure| &mut figure.state[..]);
            passed = job.figure + 1;
        }
        self.zero.enter(
            #[inline(always)]
            || transpose::scatter(&self.pack.state, &mut rows),
        );
    }

    /// Gives each part as many contacts as the lane in which it has most.
    fn lay_out_contacts(&mut self, jobs: &[Job], found: &[Found]) {
        let mut most = [0; MAX_PARTS];
        for job in jobs {
            let mut counts = [0_u16; MAX_PARTS];
            found[job.contacts.clone()].iter().for_each(|found| counts[found.site.part] += 1);
            most.iter_mut().zip(counts).for_each(|(most, count)| *most = count.max(*most));
        }
        let (mut starts, mut end) = ([0; MAX_PARTS], 0);
        for ((range, start), most) in self.pack.ranges.iter_mut().zip(&mut starts).zip(most) {
            *start = end;
            end += most;
            *range = usize::from(*start) * CONTACT_LEN..usize::from(end) * CONTACT_LEN;
        }
        self.sources.clear();
        self.sources.resize(end.into(), [u32::MAX; MAX_WIDTH]);
        for (lane, job) in jobs.iter().enumerate() {
            let mut next = starts;
            for index in job.contacts.clone() {
                let slot = &mut next[found[index].site.part];
                self.sources[usize::from(*slot)][lane] = index as u32;
                *slot += 1;
            }
        }
    }

    /// Spare lanes repeat the first job, with no contacts.
    #[inline(always)]
    fn load(
        &mut self,
        model: &Model,
        figures: &[Figure],
        jobs: &[Job],
        found: &[Found],
    ) -> Orders<F> {
        let job = |lane: usize| jobs.get(lane).unwrap_or(&jobs[0]);
        let figure = |lane: usize| &figures[job(lane).figure];
        let is_loaded = |lane: usize| {
            self.loaded[lane].as_ref().is_some_and(|rig| Arc::ptr_eq(&rig.0, &figure(lane).rig.0))
        };
        if !(0..F::WIDTH).all(is_loaded) {
            transpose::gather(
                &mut self.pack.constants,
                &std::array::from_fn(|lane| &figure(lane).model().constants[..]),
            );
            (0..F::WIDTH).for_each(|lane| self.loaded[lane] = Some(figure(lane).rig.clone()));
        }
        let carried = &mut self.pack.state[..model.layout.carried_len];
        transpose::gather(carried, &std::array::from_fn(|lane| &figure(lane).state[..]));

        self.pack.contacts.resize(self.sources.len() * CONTACT_LEN, self.zero);
        for (wide, sources) in self.pack.contacts.chunks_exact_mut(CONTACT_LEN).zip(&self.sources) {
            let mut rows = [&Found::NOTHING[..]; MAX_WIDTH];
            for (row, &source) in rows.iter_mut().zip(&sources[..F::WIDTH]) {
                *row = found.get(source as usize).map_or(&Found::NOTHING, |found| &found.row);
            }
            transpose::gather(wide, &rows);
        }
        let mut orders = [self.zero; MAX_WIDTH];
        transpose::gather(&mut orders, &std::array::from_fn(|lane| &job(lane).orders[..]));
        Orders::read(&orders)
    }
}
