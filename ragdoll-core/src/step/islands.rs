//! Groups the chosen ragdolls into islands, and wakes the sleepers that they touch.

use super::batch::{Island, Outcome};
use super::carry::keep_with_carrier;
use super::event_buffer::EventBuffer;
use super::pair_contacts::touching_margin;
use crate::collide::{Grid, Limb, meet};
use crate::environment::Environment;
use crate::handle::ObjectId;
use crate::limits::MAX_GRIPS;
use crate::rig::Model;
use crate::scenery::Bounds;
use crate::solver::STEP;
use crate::state::State;
use crate::store::Store;
use std::ops::ControlFlow;

/// The most ragdolls that one is paired with, of those that were looked at before it.
const MOST_PAIRS: usize = 16;

#[derive(Default)]
pub(super) struct Islands {
    /// The lone figures in the order of their handles, and then the piles in that of their first.
    pub all: Vec<Island>,
    /// The index of each ragdoll, island by island, and rising within one.
    pub members: Vec<u32>,
    /// Members that may meet, island by island, the lower first. Each is a place in its island.
    pub pairs: Vec<[u32; 2]>,
    /// The chosen ragdolls that can pile, and have been looked at in this step.
    grid: Grid,
    near: Vec<u32>,
    /// The limbs of those that came near another, and where each ragdoll's start.
    limbs: Vec<Limb>,
    limb_starts: Vec<Option<usize>>,
    /// The most that any ragdoll has.
    most_limbs: usize,
    /// For each ragdoll in a pair, a lower one in its island, or itself.
    leaders: Vec<u32>,
}

impl Islands {
    pub fn reserve(&mut self, model: &Model, figures: usize, piled: usize) {
        self.clear();
        self.most_limbs = self.most_limbs.max(model.topology.self_capsules.len());
        self.all.reserve(figures);
        self.members.reserve(figures);
        if piled > 0 {
            self.grid.reserve(figures);
            self.leaders.resize(figures, 0);
            self.near.reserve(piled);
            self.limb_starts.reserve(figures);
            self.limbs.reserve(piled * self.most_limbs);
            self.pairs.reserve((MOST_PAIRS + MAX_GRIPS) * piled);
        }
    }

    fn clear(&mut self) {
        self.all.clear();
        self.members.clear();
        self.pairs.clear();
        self.limbs.clear();
        self.limb_starts.clear();
    }

    /// Sleepers that are woken join the `chosen`. Unless `piling`, each is an island of its own.
    pub fn form(
        &mut self,
        store: &mut Store,
        chosen: &mut Vec<u32>,
        piling: bool,
        environment: &Environment<'_>,
        events: &mut EventBuffer,
    ) {
        self.clear();
        // Each meets those before it, so each pair is found once.
        let (mut place, mut fastest) = (0, 0.0_f32);
        while let Some(&index) = chosen.get(place) {
            place += 1;
            let figure = &mut store.figures[index as usize];
            keep_with_carrier(figure, environment);
            events.add_bad_answers(figure, environment.scenery);
            figure.support.piled = false;
            if piling && figure.options.pile != 0 {
                fastest = fastest.max(figure.progress.speed);
                self.find_pairs(store, index as usize, fastest, chosen, environment);
            }
        }
        if piling && store.piling > 0 {
            let charted =
                chosen.iter().filter(|&&index| store.figures[index as usize].options.pile != 0);
            charted.for_each(|&index| self.grid.remove(index as usize));
        }
        if piling {
            self.pair_gripped(store);
        }
        chosen.sort_unstable();
        self.group(store, chosen);
    }

    /// Pairs a ragdoll with those in the grid that it may meet, none being faster than `fastest` in m/s.
    fn find_pairs(
        &mut self,
        store: &mut Store,
        index: usize,
        fastest: f32,
        chosen: &mut Vec<u32>,
        environment: &Environment<'_>,
    ) {
        let (figure, mut near) = (&store.figures[index], std::mem::take(&mut self.near));
        let bounds =
            Bounds::around(figure.root(), figure.model().reach + 2.0 * fastest * STEP as f32);
        let mut note = |other: usize| {
            let piles = store.figures[other].options.pile & figure.options.pile != 0;
            near.extend(piles.then_some(other as u32));
        };
        self.grid.visit(&bounds, store.reach, &mut note);
        store.sleepers.visit(&bounds, store.reach, ObjectId::NONE, &mut note);
        self.grid.insert(index, figure.root());
        let most = self.pairs.len() + MOST_PAIRS;
        for other in near.drain(..).map(|other| other as usize) {
            let asleep = store.slots[other].state == State::Settled;
            let is_full = if asleep {
                chosen.len() >= store.settings.max_active as usize || !store.may_wake(other)
            } else {
                self.pairs.len() == most
            };
            if is_full {
                continue;
            }
            store.bring_rider_to(other, environment.start());
            if !self.meet(store, [index, other]) {
                continue;
            }
            if asleep {
                store.wake_in_step(other, environment);
                chosen.push(other as u32);
            } else {
                self.pairs.push([index.min(other) as u32, index.max(other) as u32]);
            }
        }
        self.near = near;
    }

    /// Whether two ragdolls may meet in the coming step.
    fn meet(&mut self, store: &Store, indices: [usize; 2]) -> bool {
        let [one, other] = indices.map(|index| &store.figures[index]);
        let travel = (one.progress.speed + other.progress.speed) * STEP as f32;
        if one.root().distance(other.root())
            >= (one.model().reach + other.model().reach + travel).into()
        {
            return false;
        }
        self.limb_starts.resize(store.figures.len(), None);
        let ranges = indices.map(|index| {
            let (figure, limbs) = (&store.figures[index], &mut self.limbs);
            let start = *self.limb_starts[index].get_or_insert(limbs.len());
            if start == limbs.len() {
                Limb::of(figure.model(), &figure.state, limbs);
            }
            start..start + figure.model().topology.self_capsules.len()
        });
        let (limbs, apart) =
            (ranges.map(|range| &self.limbs[range]), (one.origin - other.origin).as_vec3());
        let stop = |_, _, _| ControlFlow::Break(());
        meet(limbs, apart.into(), STEP as f32, touching_margin(one, other), stop).is_break()
    }

    /// Pairs each two active ragdolls that a grip joins.
    fn pair_gripped(&mut self, store: &Store) {
        for index in store.actuated.iter().map(|&index| index as usize) {
            for attachment in store.attachments(index).iter().flatten() {
                let other = store.partner(attachment).filter(|&other| other != index);
                let is_active = |own: usize| store.slots[own].state == State::Active;
                if let Some(other) = other.filter(|&other| is_active(index) && is_active(other)) {
                    self.pairs.push([index.min(other) as u32, index.max(other) as u32]);
                }
            }
        }
    }

    /// Makes the islands, from the pairs and from the `chosen` in rising order.
    fn group(&mut self, store: &mut Store, chosen: &[u32]) {
        let Self { all, members, pairs, leaders, .. } = self;
        for &index in pairs.iter().flatten() {
            leaders[index as usize] = index;
            store.figures[index as usize].support.piled = true;
        }
        for pair in pairs.iter() {
            let [a, b] = pair.map(|index| leader(leaders, index));
            leaders[a.max(b) as usize] = a.min(b);
        }
        pairs.iter().flatten().for_each(|&index| leaders[index as usize] = leader(leaders, index));
        let island_of = |index: u32| leaders[index as usize];
        pairs.sort_unstable_by_key(|&pair| (island_of(pair[0]), pair));
        pairs.dedup();

        let is_piled =
            |index: u32| !pairs.is_empty() && store.figures[index as usize].support.piled;
        members.extend(chosen.iter().filter(|&&index| !is_piled(index)));
        let (lone, outcome) = (members.len(), Outcome::default());
        all.extend((0..lone).map(|at| Island { members: at..at + 1, pairs: 0..0, outcome }));
        members.extend(chosen.iter().filter(|&&index| is_piled(index)));
        members[lone..].sort_unstable_by_key(|&index| (island_of(index), index));

        let (mut member, mut pair) = (lone, 0);
        for own in members[lone..].chunk_by(|&a, &b| island_of(a) == island_of(b)) {
            let first = pair;
            while pairs.get(pair).is_some_and(|it| island_of(it[0]) == island_of(own[0])) {
                pairs[pair] = pairs[pair].map(|it| own.partition_point(|&other| other < it) as u32);
                pair += 1;
            }
            all.push(Island { members: member..member + own.len(), pairs: first..pair, outcome });
            member += own.len();
        }
    }
}

fn leader(leaders: &mut [u32], mut index: u32) -> u32 {
    while leaders[index as usize] != index {
        leaders[index as usize] = leaders[leaders[index as usize] as usize];
        index = leaders[index as usize];
    }
    index
}
