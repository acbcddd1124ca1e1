//! Groups the chosen ragdolls into islands, and wakes the sleepers that they disturb.

use super::batch::{Island, Outcome};
use super::carry::keep_with_carrier;
use super::event_buffer::EventBuffer;
use super::pair_contacts::pair;
use super::props::{MOST_FIGURES, Sharers};
use super::stages::Stages;
use super::unions::Unions;
use crate::collide::{Grid, SleepingLimb, axis_of};
use crate::environment::Environment;
use crate::figure::{Figure, MOST_SLEEPING_LIMBS};
use crate::handle::ObjectId;
use crate::limits::MAX_GRIPS;
use crate::scenery::Bounds;
use crate::solver::STEP;
use crate::state::State;
use crate::store::Store;
use std::ops::ControlFlow;

/// The most pairs between a ragdoll and those processed before it.
const MOST_PAIRS: usize = 16;
/// No natural pile has more than `DENSEST` roots within the lesser of two distances: the first
/// `ELBOW_ROOM`, in metres at the size of a human, and the second times a figure's reach. Any more
/// ragdolls were placed inside each other, and pass through the rest until they are clear.
const DENSEST: usize = 10;
const ELBOW_ROOM: [f32; 2] = [0.5, 0.4];
/// A figure that lies against a sleeper keeps its overlap, which the solver sees as at most this
/// depth, in metres at the size of a human.
const RESTING_DEPTH: f32 = 0.001;

#[derive(Default)]
pub(super) struct Islands {
    /// The lone figures in the order of their handles, and then the piles.
    pub all: Vec<Island>,
    /// The index of each ragdoll, island by island, and ascending within an island.
    pub members: Vec<u32>,
    /// Pairs of members that may touch, island by island, as indices within the island. The lower
    /// index is first.
    pub pairs: Vec<[u32; 2]>,
    /// The chosen ragdolls that can pile, and have been processed so far in this step.
    grid: Grid,
    charted: Vec<u32>,
    near: Vec<u32>,
    sharers: Sharers,
    unions: Unions,
}

impl Islands {
    pub fn reserve(&mut self, figures: usize, piled: usize) {
        self.clear();
        self.all.reserve(figures);
        self.members.reserve(figures);
        self.unions.reserve(figures);
        self.sharers.reserve(figures);
        if piled > 0 {
            self.grid.reserve(figures);
            self.charted.reserve(piled);
            self.near.reserve(piled);
            self.pairs.reserve((MOST_PAIRS + MAX_GRIPS) * piled);
        }
    }

    fn clear(&mut self) {
        self.all.clear();
        self.members.clear();
        self.pairs.clear();
        self.unions.clear();
    }

    /// Groups the `chosen` ragdolls into islands, adding the sleepers that they wake. Unless
    /// `piling`, each ragdoll is its own island.
    pub fn form(
        &mut self,
        store: &mut Store,
        chosen: &mut Vec<u32>,
        piling: bool,
        environment: &Environment<'_>,
        (stages, events): (&mut dyn Stages, &mut EventBuffer),
    ) {
        self.clear();
        // Each ragdoll is tested against those before it, so each pair is found once.
        let (mut place, mut fastest) = (0, 0.0_f32);
        while let Some(&index) = chosen.get(place) {
            place += 1;
            let figure = &mut store.figures[index as usize];
            keep_with_carrier(figure, environment);
            events.add_bad_answers(figure, environment.scenery);
            figure.support.piled = false;
            figure.support.sleeping_limbs.clear();
            if piling && figure.options.pile != 0 {
                fastest = fastest.max(figure.progress.speed);
                let most = if figure.recovery.crowded_out { 0 } else { DENSEST - 1 };
                let crowded_out = self.crowd_around(store, index as usize) > most;
                store.figures[index as usize].recovery.crowded_out = crowded_out;
                if !crowded_out {
                    self.find_pairs(store, stages, index as usize, fastest, chosen, environment);
                }
            }
        }
        self.charted.drain(..).for_each(|index| self.grid.remove(index as usize));
        chosen.sort_unstable();
        self.sharers.find(&store.figures, chosen, environment.scenery);
        if piling {
            self.pair_gripped(store);
            self.pairs.iter().for_each(|&pair| self.unions.join(pair, usize::MAX));
            self.sharers.link(&store.figures, environment.scenery, |pair| {
                self.unions.join(pair, MOST_FIGURES)
            });
        }
        self.group(store, chosen);
        self.sharers.count(&mut store.figures, |index| self.unions.leader(index));
        for &index in chosen.iter().take_while(|_| store.piling > 0) {
            let support = &mut store.figures[index as usize].support;
            support.piled |= !support.sleeping_limbs.is_empty();
        }
    }

    /// Counts the ragdolls that crowd a ragdoll's root and can pile with it, among those in the
    /// grid and the sleepers.
    fn crowd_around(&self, store: &Store, index: usize) -> usize {
        let room =
            |it: &Figure| (ELBOW_ROOM[0] * it.model().scale).min(ELBOW_ROOM[1] * it.model().reach);
        let (figure, mut count) = (&store.figures[index], 0);
        let mut note = |other: usize| {
            let other = &store.figures[other];
            let room = f64::from(room(figure).min(room(other)));
            let is_near = other.root().distance_squared(figure.root()) < room * room;
            count += usize::from(is_near && is_in_pile_of(figure, other));
        };
        let bounds = Bounds::around(figure.root(), room(figure));
        self.grid.visit(&bounds, 0.0, &mut note);
        store.sleepers.visit(&bounds, 0.0, ObjectId::NONE, &mut note);
        count
    }

    /// Pairs a ragdoll with those in the grid that it may touch, adds it to the grid, and wakes the
    /// sleepers that it disturbs. No ragdoll in the grid is faster than `fastest`, in m/s.
    fn find_pairs(
        &mut self,
        store: &mut Store,
        stages: &mut dyn Stages,
        index: usize,
        fastest: f32,
        chosen: &mut Vec<u32>,
        environment: &Environment<'_>,
    ) {
        let (figure, mut near) = (&store.figures[index], std::mem::take(&mut self.near));
        let (root, reach) = (figure.root(), figure.model().reach + 2.0 * fastest * STEP as f32);
        let piles =
            |other: usize| is_in_pile_of(figure, &store.figures[other]).then_some(other as u32);
        let bounds = Bounds::around(root, reach);
        self.grid.visit(&bounds, store.reach, |other| near.extend(piles(other)));
        let awake = near.len();
        store
            .sleepers
            .visit(&bounds, store.reach, ObjectId::NONE, |other| near.extend(piles(other)));
        self.grid.insert(index, root);
        self.charted.push(index as u32);
        store.figures[index].trace();
        let most = self.pairs.len() + MOST_PAIRS;
        for other in near[..awake].iter().map(|&other| other as usize) {
            if self.pairs.len() == most {
                break;
            }
            let both = pair(&store.figures[index], &store.figures[other], STEP as f32);
            if stages.meet(&both, &mut |_| ControlFlow::Break(())).is_break() {
                self.pairs.push([index.min(other) as u32, index.max(other) as u32]);
            }
        }
        for other in near.drain(..).skip(awake).map(|other| other as usize) {
            if chosen.len() < store.settings.max_active as usize
                && store.may_wake(other)
                && touch_sleeper(store, stages, [index, other], environment)
            {
                store.wake_in_step(other, environment);
                chosen.push(other as u32);
            }
        }
        self.near = near;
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

    /// Builds the islands from the unions. `chosen` is in ascending order.
    fn group(&mut self, store: &mut Store, chosen: &[u32]) {
        let Self { all, members, pairs, unions, .. } = self;
        let island_of = |index: u32| unions.leader(index);
        pairs.sort_unstable_by_key(|&pair| (island_of(pair[0]), pair));
        pairs.dedup();
        pairs.iter().flatten().for_each(|&it| store.figures[it as usize].support.piled = true);

        members.extend(chosen.iter().filter(|&&index| unions.is_alone(index)));
        let (lone, outcome) = (members.len(), Outcome::default());
        all.extend((0..lone).map(|at| Island { members: at..at + 1, pairs: 0..0, outcome }));
        members.extend(chosen.iter().filter(|&&index| !unions.is_alone(index)));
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

fn is_in_pile_of(figure: &Figure, other: &Figure) -> bool {
    other.options.pile & figure.options.pile != 0 && !other.recovery.crowded_out
}

/// Collides an active ragdoll with a sleeper, and returns whether the sleeper must wake. If not,
/// the limbs that the ragdoll touches are added to its `sleeping_limbs`.
fn touch_sleeper(
    store: &mut Store,
    stages: &mut dyn Stages,
    [index, sleeper]: [usize; 2],
    environment: &Environment<'_>,
) -> bool {
    store.bring_rider_to(sleeper, environment.start());
    store.figures[sleeper].trace();
    let mut limbs = std::mem::take(&mut store.figures[index].support.sleeping_limbs);
    let (figure, other, first) = (&store.figures[index], &store.figures[sleeper], limbs.len());
    let mut fastest = None::<f32>;
    let is_full = stages.meet(&pair(other, figure, STEP as f32), &mut |contact| {
        let [start, along] = axis_of(other.model(), other.state.outline(), contact.limbs[0]);
        let (start, friction) = (other.origin + start.as_dvec3(), other.model().friction);
        let radius =
            contact.radii[0] + (contact.gap + RESTING_DEPTH * figure.model().scale).min(0.0);
        fastest = Some(fastest.unwrap_or(0.0).max(contact.speed));
        if let Some(same) =
            limbs[first..].last_mut().filter(|it| (it.start, it.along) == (start, along))
        {
            same.radius = same.radius.min(radius);
        } else if limbs.len() < MOST_SLEEPING_LIMBS {
            limbs.push(SleepingLimb { start, along, radius, friction });
        } else {
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    });
    // A driven figure could press on a sleeper for ever without moving.
    let is_driven = || {
        let bounds = Bounds::around(figure.root(), figure.model().reach);
        figure.actuation.get().is_some_and(|it| it.toned || it.gripped || it.has_grips())
            || store.slots[index].follow.target.is_some()
            || environment.changes.iter().any(|change| change.bounds.overlaps(&bounds))
            || [figure, other].iter().any(|it| it.support.carrier.is_some())
    };
    let is_forced = fastest.is_some() && (is_full.is_break() || is_driven());
    let is_disturbed = is_forced
        || fastest.is_some_and(|speed| store.slots[sleeper].rest.nudge(other, speed * STEP as f32));
    limbs.truncate(if is_disturbed { first } else { limbs.len() });
    store.figures[index].support.sleeping_limbs = limbs;
    is_disturbed
}
