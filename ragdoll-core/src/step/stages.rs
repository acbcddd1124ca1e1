//! The stages that are compiled for each instruction set: finding contacts, solving, and reporting.
//!
//! A batch goes through these stages once for each slice of its step. An island's figures share
//! their slices and substeps.

use super::batch::{BATCH, Batch};
use super::couplings::{Coupler, Open};
use super::narrow_phase::{self, NarrowPhase, Threat};
use super::packing::Packer;
use super::pair_contacts::PairContacts;
use super::props::{MOST_FIGURES, PropScene};
use super::report;
use super::slice::{self, Forecast, Slice};
use crate::actuation::Actuation;
use crate::collide::{ContactPoint, Horizon, Lent, Met, Pair, PairCollider};
use crate::environment::Environment;
use crate::figure::Figure;
use crate::lanes::{Lanes, Program};
use crate::rig::{Model, Topology};
use std::ops::{ControlFlow, Range};

/// The most contacts that are found for one capsule, before the excess is dropped.
const MOST_FOUND: usize = 20;

pub(super) trait Stages: Send + Sync {
    /// Makes room for this many `figures`, including one with this `model`. Up to `piled` of them
    /// may be in piles.
    fn reserve(&mut self, model: &Model, figures: usize, piled: usize);

    /// Plans the next slice of each island that has time left, as far as there is room.
    fn find_contacts(&mut self, batch: &mut Batch<'_, '_>);

    /// Solves the planned slices.
    fn solve(&mut self, batch: &mut Batch<'_, '_>);

    /// Finishes the slices, and reports what happened in them.
    fn report_events(&mut self, batch: &mut Batch<'_, '_>);

    /// Passes each contact between two figures to `met`.
    fn meet(&mut self, pair: &Pair<'_>, met: Met<'_>) -> ControlFlow<()>;

    /// The contacts that a figure which is not solved would make within a `horizon`.
    fn touch(
        &mut self,
        figure: &Figure,
        horizon: Horizon,
        pool: &mut Lent<'_>,
        environment: &Environment<'_>,
    ) -> &[ContactPoint];

    /// What a sleeper would meet in the `environment`'s time.
    fn threat(
        &mut self,
        figure: &Figure,
        pool: &mut Lent<'_>,
        environment: &Environment<'_>,
    ) -> Threat;
}

pub(super) struct AnyStages;

impl Program for AnyStages {
    type Built = Box<dyn Stages>;

    fn build<F: Lanes>(zero: F) -> Self::Built {
        Box::new(LaneStages {
            zero,
            narrow_phase: NarrowPhase::new(zero),
            forecasts: vec![],
            pair_collider: PairCollider::new(zero),
            pair_contacts: PairContacts::default(),
            props: PropScene::default(),
            slices: Vec::with_capacity(BATCH),
            keys: Vec::with_capacity(BATCH),
            order: Vec::with_capacity(BATCH),
            packers: vec![Packer::new(zero)],
            coupler: Coupler::new(),
            models: vec![],
            room: [0; 2],
            planned: 0,
        })
    }
}

struct LaneStages<F: Lanes> {
    zero: F,
    narrow_phase: NarrowPhase<F>,
    /// For each member of the island that is being planned.
    forecasts: Vec<Forecast>,
    pair_collider: PairCollider<F>,
    pair_contacts: PairContacts,
    props: PropScene,
    /// Island by island.
    slices: Vec<Slice>,
    keys: Vec<u64>,
    /// Indices of the slices, with similar slices together and piles last.
    order: Vec<u32>,
    /// Lone figures reuse the first packer. Piles need all of their packs loaded at once.
    packers: Vec<Packer<F>>,
    coupler: Coupler,
    /// What has been reserved for: one model of each topology, and the numbers of figures in a
    /// batch and in piles.
    models: Vec<Model>,
    room: [usize; 2],
    /// With more contacts than this, the islands that are left wait for the next round.
    planned: usize,
}

impl<F: Lanes> Stages for LaneStages<F> {
    fn reserve(&mut self, model: &Model, figures: usize, piled: usize) {
        let is_new = self.models.iter().all(|known| known.topology_hash != model.topology_hash);
        // A batch exceeds `BATCH` only by its last island.
        let piled = piled.next_power_of_two().max(self.room[1]);
        let figures = (figures.next_power_of_two().min(BATCH) + piled).max(self.room[0]);
        if !is_new && self.room == [figures, piled] {
            return;
        }
        self.room = [figures, piled];
        self.models.extend(is_new.then(|| model.without_lists()));
        // Each topology in a pile leaves a pack part empty.
        let ready = if self.models.len() == 1 && is_new { 0 } else { self.packers.len() };
        self.grow_packers(piled.div_ceil(F::WIDTH) + (self.models.len() - 1).min(piled));
        let (old, new) = self.packers.split_at_mut(ready);
        old.iter_mut().filter(|_| is_new).for_each(|packer| packer.reserve(model));
        for packer in new {
            self.models.iter().for_each(|model| packer.reserve(model));
        }
        let most = |size: fn(&Topology) -> usize| {
            self.models.iter().map(|it| size(&it.topology)).max().unwrap_or(0)
        };
        let capsules = most(|it| it.world_capsules.len());
        self.planned = capsules * 2 * figures.min(BATCH);
        self.narrow_phase.found.clear();
        self.narrow_phase.found.reserve_exact(
            self.planned + piled * most(Topology::most_contacts) + 3 * MOST_FOUND * capsules,
        );
        self.forecasts.clear();
        self.forecasts.reserve(piled);
        self.slices.clear();
        self.keys.clear();
        self.order.clear();
        self.slices.reserve(figures);
        self.keys.reserve(figures);
        self.order.reserve(figures);
        let (parts, depth) = (most(|it| it.triangles.len()), most(Topology::depth));
        self.pair_collider.reserve(capsules);
        self.props.reserve(piled);
        self.coupler.reserve(figures, piled, parts, depth);
        self.pair_contacts.reserve(piled, most(|it| it.self_capsules.len()));
    }

    fn find_contacts(&mut self, batch: &mut Batch<'_, '_>) {
        self.narrow_phase.found.clear();
        self.pair_contacts.clear();
        self.props.clear();
        self.slices.clear();
        let (environment, mut piled) = (batch.environment, 0);
        for island in batch.islands.iter() {
            let places = island.within(batch.first);
            let members = &mut batch.members[places.clone()];
            if members[0].figure.progress.time_left <= 0.0 {
                continue;
            }
            piled += if slice::is_piled(members) { members.len() } else { 0 };
            let is_full = self.narrow_phase.found.len() > self.planned || self.props.is_full();
            if !self.slices.is_empty() && (is_full || piled > self.room[1]) {
                break;
            }
            self.forecasts.clear();
            self.props.begin_island();
            for figure in members.iter_mut().map(|member| &mut *member.figure) {
                let forecast = self.find_figure_contacts(figure, &mut batch.pool, environment);
                figure.actuation.get_mut().into_iter().for_each(Actuation::begin_slice);
                batch.events.add_bad_answers(figure, environment.scenery);
                self.forecasts.push(forecast);
            }
            let pairs = &batch.pairs[island.pairs.clone()];
            self.pair_contacts.find(
                &mut self.pair_collider,
                members,
                pairs,
                &mut self.forecasts,
                self.slices.len(),
            );
            let found = &mut self.narrow_phase.found;
            slice::plan(
                members,
                places.start,
                &self.forecasts,
                found,
                environment,
                &mut self.slices,
            );
        }
    }

    fn solve(&mut self, batch: &mut Batch<'_, '_>) {
        self.sort_slices();
        let mut next = 0;
        while next < self.order.len() {
            // Packs that hold piles push on each other, so they take each substep together.
            let piled = self.slices[self.order[next] as usize].piled;
            let (first, mut count) = (next, 0);
            while next < self.order.len() && (piled || count == 0) {
                let seats = self.next_pack(batch, next);
                next = seats.end;
                self.load_pack(batch, count, seats);
                count += 1;
            }
            self.solve_packs(batch, count, first..next);
        }
    }

    fn report_events(&mut self, batch: &mut Batch<'_, '_>) {
        for slice in &self.slices {
            let figure = &mut *batch.members[slice.member].figure;
            report::finish_slice(
                figure,
                slice,
                (&self.narrow_phase.found, &self.props),
                batch.environment,
                batch.events,
            );
        }
        self.pair_contacts.report(batch, &self.slices);
    }

    fn meet(&mut self, pair: &Pair<'_>, met: Met<'_>) -> ControlFlow<()> {
        self.pair_collider.collide(pair, met)
    }

    fn touch(
        &mut self,
        figure: &Figure,
        horizon: Horizon,
        pool: &mut Lent<'_>,
        environment: &Environment<'_>,
    ) -> &[ContactPoint] {
        self.narrow_phase.touch(figure, horizon, pool, environment);
        &self.narrow_phase.found
    }

    fn threat(
        &mut self,
        figure: &Figure,
        pool: &mut Lent<'_>,
        environment: &Environment<'_>,
    ) -> Threat {
        self.narrow_phase.threat(figure, pool, environment)
    }
}

impl<F: Lanes> LaneStages<F> {
    /// Finds one figure's contacts with scenery, and moves those with light props to the prop
    /// scene.
    #[inline(always)]
    fn find_figure_contacts(
        &mut self,
        figure: &mut Figure,
        pool: &mut Lent<'_>,
        environment: &Environment<'_>,
    ) -> Forecast {
        let sweep = narrow_phase::gather_ahead(figure, pool, environment);
        let mut forecast = self.narrow_phase.find(figure, &sweep, pool, environment);
        narrow_phase::foresee_props(figure, &sweep, pool.around(&figure.region));
        pool.release(&mut figure.region);
        narrow_phase::remember(figure, &forecast);
        if environment.scenery.has_props() {
            let (found, end) = (&mut self.narrow_phase.found, forecast.contacts.end);
            let with_props = self.forecasts.iter().filter(|it| !it.props.is_empty()).count();
            if with_props < MOST_FIGURES {
                forecast.props = self.props.plan(figure, &found[end..], pool, environment);
            }
            found.truncate(end);
        }
        forecast
    }

    fn sort_slices(&mut self) {
        self.keys.clear();
        self.keys.extend(self.slices.iter().zip(0..).map(|(slice, index)| slice.likeness | index));
        self.keys.sort_unstable();
        self.order.clear();
        self.order.extend(self.keys.iter().map(|key| (key & slice::INDEX_BITS) as u32));
    }

    /// The range of `order`, from `start` on, whose slices can share a pack.
    fn next_pack(&self, batch: &Batch<'_, '_>, start: usize) -> Range<usize> {
        let kind = |&slice: &u32| {
            let slice = &self.slices[slice as usize];
            (slice.piled, batch.members[slice.member].figure.model().topology_hash)
        };
        let first = kind(&self.order[start]);
        let alike = self.order[start..].iter().take(F::WIDTH).take_while(|it| kind(it) == first);
        start..start + alike.count()
    }

    fn grow_packers(&mut self, count: usize) {
        while self.packers.len() < count {
            self.packers.push(Packer::new(self.zero));
        }
    }

    fn load_pack(&mut self, batch: &Batch<'_, '_>, pack: usize, seats: Range<usize>) {
        self.grow_packers(pack + 1);
        let seats = &self.order[seats];
        for (lane, &slice) in seats.iter().enumerate() {
            self.slices[slice as usize].seat = slice::Seat { pack, lane };
        }
        let found = &self.narrow_phase.found;
        self.packers[pack].load(batch.members, &self.slices, seats, found);
    }

    /// Takes the first `count` packs, which hold the range `seats` of `order`, through their
    /// substeps, and writes the results into the figures.
    fn solve_packs(&mut self, batch: &mut Batch<'_, '_>, count: usize, seats: Range<usize>) {
        let piled = self.slices[self.order[seats.start] as usize].piled;
        let (packers, slices) = (&mut self.packers[..count], &mut self.slices[..]);
        let has_coupled =
            |packer: &Packer<F>| packer.seats.iter().any(|&it| slices[it as usize].is_coupled());
        let coupled = packers.iter().any(has_coupled);
        for substep in 1..=packers.iter().map(|packer| packer.pack.substeps).max().unwrap_or(0) {
            (0..F::WIDTH.div_ceil(3)).for_each(|_| batch.prefetch());
            for packer in packers.iter_mut() {
                if coupled {
                    packer.buoy(batch.members, slices, substep, batch.environment);
                }
                packer.open_substep(substep);
            }
            let seats = &self.order[seats.clone()];
            let (members, props, gravity) =
                (&mut *batch.members, &mut self.props, batch.environment.gravity);
            let open = &mut Open { packers, members, slices, props, gravity, substep };
            if piled {
                self.coupler.solve_piles(open, &mut self.pair_contacts);
            } else if coupled {
                for slice in
                    seats.iter().map(|&it| it as usize).filter(|&it| slices[it].is_coupled())
                {
                    self.coupler.solve(open, slice..slice + 1, &mut []);
                }
            }
            packers.iter_mut().for_each(|packer| packer.close_substep(substep));
        }
        for packer in packers.iter() {
            packer.judge(
                batch.members,
                slices,
                (&mut self.narrow_phase.found, &self.props),
                batch.environment,
            );
        }
        for island in slices.chunk_by_mut(|a, b| a.island == b.island).take_while(|_| piled) {
            let void = island.iter().any(|slice| slice.void);
            island.iter_mut().for_each(|slice| slice.void = void);
        }
        packers
            .iter()
            .for_each(|packer| packer.unload(batch.members, slices, &self.narrow_phase.found));
        if piled {
            self.pair_contacts.remember(batch.members, slices);
        }
    }
}
