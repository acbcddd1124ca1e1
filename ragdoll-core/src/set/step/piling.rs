//! Finds the ragdolls that touch each other, and wakes the settled ones among them.

use crate::collide::{Limb, meet};
use crate::handle::ObjectId;
use crate::scenery::Bounds;
use crate::set::grid::Grid;
use crate::set::sleep::keep_with_carrier;
use crate::set::{RagdollSet, STEP};
use crate::stepping::{Environment, Figure, Piles, touching_margin};

#[derive(Default)]
pub(crate) struct Piling {
    /// How many ragdolls have [`Options::pile`](crate::Options::pile) bits.
    pub count: usize,
    pub piles: Piles,
    /// The active ones that have been looked at in this step.
    grid: Grid,
    near: Vec<u32>,
    limbs: Vec<Limb>,
    /// For each ragdoll in a pair, a lower one in its pile, or itself.
    leaders: Vec<u32>,
}

impl Piling {
    pub fn reserve(&mut self, (figures, piled): (usize, usize), limbs: usize) {
        self.grid.reserve(figures);
        self.leaders.resize(figures, 0);
        self.clear();
        self.near.clear();
        self.limbs.clear();
        self.near.reserve(piled);
        self.limbs.reserve(2 * limbs);
        self.piles.members.reserve(16 * piled);
        self.piles.pairs.reserve(8 * piled);
        self.piles.spans.reserve(piled);
    }

    pub fn clear(&mut self) {
        self.piles.members.clear();
        self.piles.pairs.clear();
        self.piles.spans.clear();
    }

    /// Whether `other` may meet `one`, whose limbs are the first `own` in the list, in the coming step.
    fn meet(&mut self, one: &Figure, own: usize, other: &Figure) -> bool {
        let reach =
            one.model().reach + other.model().reach + (one.speed + other.speed) * STEP as f32;
        let mut met = false;
        if one.root().distance(other.root()) < f64::from(reach) {
            self.limbs.truncate(own);
            Limb::of(other.model(), &other.state, &mut self.limbs);
            let (firsts, seconds) = self.limbs.split_at(own);
            let apart = (one.origin - other.origin).as_vec3().into();
            meet([firsts, seconds], apart, STEP as f32, touching_margin(one, other), |_, _, _| {
                met = true
            });
        }
        met
    }

    /// Sorts the pairs into piles.
    fn group(&mut self) {
        let Self { piles: Piles { members, pairs, spans }, leaders, .. } = self;
        pairs.iter().flatten().for_each(|&index| leaders[index as usize] = index);
        for pair in pairs.iter() {
            let [a, b] = pair.map(|index| leader(leaders, index));
            leaders[a.max(b) as usize] = a.min(b);
        }
        pairs.iter().flatten().for_each(|&index| leaders[index as usize] = leader(leaders, index));
        let pile_of = |index: u32| leaders[index as usize];
        pairs.sort_unstable_by_key(|&pair| (pile_of(pair[0]), pair));
        pairs.dedup();
        members.extend(pairs.iter().flatten());
        members.sort_unstable_by_key(|&index| (pile_of(index), index));
        members.dedup();
        let (mut member, mut pair) = (0, 0);
        let sizes = members.chunk_by(|&a, &b| pile_of(a) == pile_of(b)).map(<[u32]>::len);
        for (size, own) in sizes.zip(pairs.chunk_by(|a, b| pile_of(a[0]) == pile_of(b[0]))) {
            spans.push((member..member + size, pair..pair + own.len()));
            (member, pair) = (member + size, pair + own.len());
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

impl RagdollSet {
    /// Groups the chosen ragdolls that touch. Settled ones that they touch are woken and chosen too.
    pub(crate) fn find_piles(&mut self, environment: &Environment<'_>) {
        // Each meets those before it, so each pair is found once.
        let (mut place, mut fastest) = (0, 0.0_f32);
        while let Some(index) = self.chosen.get(place).map(|&index| index as usize) {
            place += 1;
            let pile = self.slots[index].options.pile;
            if pile == 0 {
                continue;
            }
            let (figure, mut near) = (&self.figures[index], std::mem::take(&mut self.piling.near));
            fastest = fastest.max(figure.speed);
            let bounds =
                Bounds::around(figure.root(), figure.model().reach + 2.0 * fastest * STEP as f32);
            let mut note = |other: usize| {
                near.extend((self.slots[other].options.pile & pile != 0).then_some(other as u32))
            };
            self.piling.grid.visit(&bounds, self.reach, &mut note);
            self.sleepers.visit(&bounds, self.reach, ObjectId::NONE, &mut note);
            self.piling.grid.insert(index, figure.root());
            self.piling.limbs.clear();
            if !near.is_empty() {
                Limb::of(figure.model(), &figure.state, &mut self.piling.limbs);
            }
            let own = self.piling.limbs.len();
            for other in near.drain(..).map(|other| other as usize) {
                let asleep = self.slots[other].state == crate::set::State::Settled;
                if asleep
                    && (self.chosen.len() >= self.settings.max_active as usize
                        || !self.may_wake(other))
                {
                    continue;
                }
                self.bring_rider_to(other, environment.end - STEP);
                if !self.piling.meet(&self.figures[index], own, &self.figures[other]) {
                    continue;
                }
                if asleep {
                    self.rouse_in_step(other, environment);
                    keep_with_carrier(
                        &mut self.figures[other],
                        environment.end - STEP,
                        environment,
                    );
                    self.chosen.push(other as u32);
                } else {
                    self.piling
                        .piles
                        .pairs
                        .push([index.min(other) as u32, index.max(other) as u32]);
                }
            }
            self.piling.near = near;
        }
        for &index in
            self.chosen.iter().filter(|&&index| self.slots[index as usize].options.pile != 0)
        {
            self.piling.grid.remove(index as usize);
        }
        self.pair_gripped();
        self.piling.group();
    }
}
