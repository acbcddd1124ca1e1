//! Constraints between one lane and another, or between a lane and a point: the contacts in a pile and
//! with props, and attachments. Each is three rows, solved in scalar code in the middle of a substep.

use super::pack::Pack;
use super::prop::{Freedom, Speeds};
use super::rows::{self, Entry, Push};
use super::tree::Tree;
use crate::lanes::{Cholesky, Lanes, Narrow, Symmetric, V3};
use crate::limits::{MAX_GRIPS, MAX_PROPS};
use crate::rig::Model;
use glam::Vec3;
use std::ops::Range;

/// Passes over them all, and those that stubborn ones get first.
const PASSES: usize = 4;
const STUBBORN_PASSES: usize = 40;
/// The most passes with props, and the change of energy in one that ends them, in J/kg.
const THOROUGH_PASSES: usize = 48;
const CONVERGED: f32 = 1e-9;

/// Where a coupling acts.
#[derive(Clone, Copy)]
pub(crate) enum End<'a> {
    /// At `arm` from the origin of a `part`, of the `figure` that [`Couplings::take`] gave this number.
    Part { model: &'a Model, figure: usize, part: usize, arm: Vec3 },
    /// At `arm` from the centre of the prop that [`Couplings::take_prop`] gave this `place`.
    Prop { freedom: &'a Freedom, place: usize, arm: Vec3 },
}

/// What a coupling does about the speed of its first end against its second.
#[derive(Clone, Copy)]
pub(crate) enum Law {
    /// Keeps it at least this `velocity` along a normal, with an impulse of at `most` this. Across the normal,
    /// `friction` takes it toward that.
    Contact { normal: Vec3, velocity: Vec3, friction: f32, most: f32 },
    /// Makes it this `velocity`, with an impulse of at `most` this.
    Point { velocity: Vec3, most: f32 },
    /// Makes its turning this `spin`, with an angular impulse of at `most` this.
    Turn { spin: Vec3, most: f32 },
    /// Damps its turning against a `spin`, with this angular impulse for each rad/s.
    Damper { spin: Vec3, stiffness: f32 },
}

/// What a coupling did.
#[derive(Clone, Copy)]
pub(crate) struct Impulses {
    /// On its first end.
    pub impulse: Vec3,
    /// The velocity that it fell short by, in m/s.
    pub shortfall: Vec3,
}

struct Coupling {
    law: Law,
    /// The directions of its rows.
    basis: [Vec3; 3],
    /// Each row's entries, over both ends.
    rows: [Range<usize>; 3],
    /// What the rows do to each other's speeds.
    give: Symmetric<f32>,
    /// Along the basis: the speeds that it aims at, and its impulse so far.
    target: Vec3,
    impulse: Vec3,
    /// What its last pass changed that by, and the direction in which passes have been taking it.
    step: Vec3,
    search: Vec3,
}

/// Working memory.
pub(crate) struct Couplings {
    /// The trees of the figures that take part, one after another, and where each starts.
    trees: Vec<Tree<f32>>,
    starts: Vec<usize>,
    speeds: Vec<V3<f32>>,
    entries: Vec<Entry<f32>>,
    all: Vec<Coupling>,
    stubborn: Vec<usize>,
}

impl Couplings {
    pub fn new() -> Self {
        Self {
            trees: vec![],
            starts: vec![],
            speeds: vec![],
            entries: vec![],
            all: vec![],
            stubborn: vec![],
        }
    }

    /// Makes room for this many `figures` of this many `parts` in a tree of this `depth`, and this many `couplings`.
    pub fn reserve(&mut self, figures: usize, parts: usize, couplings: usize, depth: usize) {
        self.clear();
        self.trees.resize_with(figures.max(self.trees.len()), || Tree::new(0.0));
        self.trees
            .iter_mut()
            .for_each(|tree| tree.factors.reserve(parts.saturating_sub(tree.factors.len())));
        self.starts.reserve(figures);
        self.stubborn.reserve(figures * 2 * MAX_GRIPS);
        self.speeds.reserve(figures * (parts + 1 + 2 * MAX_PROPS));
        self.all.reserve(couplings);
        // Three rows, each from both ends to the root and its slider.
        self.entries.reserve(couplings * 3 * 2 * (depth + 2));
    }

    pub fn clear(&mut self) {
        self.starts.clear();
        self.speeds.clear();
        self.entries.clear();
        self.all.clear();
        self.stubborn.clear();
    }

    /// Takes the figure in a `lane` of a pack whose substep is open. Returns its number here.
    pub fn take<F: Lanes>(&mut self, pack: &Pack<F>, lane: usize) -> usize {
        let number = self.starts.len();
        self.trees.resize_with(self.trees.len().max(number + 1), || Tree::new(0.0));
        let (own, wide) = (&mut self.trees[number], &pack.tree);
        own.factors.clear();
        own.factors.extend(wide.factors.iter().map(|factor| factor.one(lane)));
        own.slider = wide.slider.one(lane);
        self.starts.push(self.speeds.len());
        self.speeds.extend(wide.speeds.iter().map(|speeds| speeds.one(lane)));
        number
    }

    /// Takes a prop with these `speeds`. Returns its place here.
    pub fn take_prop(&mut self, speeds: Speeds) -> usize {
        self.speeds.extend(speeds.map(V3::from));
        self.speeds.len() - 2
    }

    /// Those of the prop at `place`.
    pub fn prop_speeds(&self, place: usize) -> Speeds {
        [place, place + 1].map(|place| Vec3::from(self.speeds[place]) + Vec3::ZERO)
    }

    /// Gives the figure with this `number` back to its lane.
    pub fn give_back<F: Lanes>(&self, number: usize, pack: &mut Pack<F>, lane: usize) {
        for (wide, &own) in pack.tree.speeds.iter_mut().zip(&self.speeds[self.starts[number]..]) {
            wide.set_lane(lane, own);
        }
    }

    /// Adds one that starts from an `impulse`, and returns its number. With no second end it acts against the world.
    pub fn add(
        &mut self,
        law: Law,
        first: End<'_>,
        second: Option<End<'_>>,
        impulse: Vec3,
    ) -> usize {
        let (basis, mut target) = match law {
            Law::Contact { normal, velocity, .. } => {
                let (across, other) = normal.any_orthonormal_pair();
                ([normal, across, other], velocity)
            }
            Law::Point { velocity, .. } => (Vec3::AXES, velocity),
            Law::Turn { spin, .. } | Law::Damper { spin, .. } => (Vec3::AXES, spin),
        };
        let turns = matches!(law, Law::Turn { .. } | Law::Damper { .. });
        let ends = || [(first, 1.0)].into_iter().chain(second.map(|end| (end, -1.0)));
        for (end, sign) in ends().filter(|_| !turns) {
            if let End::Part { figure, part, .. } = end {
                target -= Vec3::from(self.trees[figure].factors[part].bias) * sign;
            }
        }
        let rows = basis.map(|direction| {
            let start = self.entries.len();
            ends().for_each(|(end, sign)| self.add_entries(end, direction * sign, turns));
            start..self.entries.len()
        });
        self.close(law, basis, rows, target, impulse)
    }

    /// Adds one that keeps the speeds of the prop at `place` along a unit `direction` at `least` this, with an impulse of at
    /// `most` this.
    pub fn add_resistance(
        &mut self,
        place: usize,
        direction: Speeds,
        least: f32,
        most: f32,
    ) -> usize {
        let start = self.entries.len();
        self.entries.extend(
            [0, 1].map(|half| Entry { place: place + half, change: direction[half].into() }),
        );
        let (law, end) = (
            Law::Contact { normal: Vec3::X, velocity: Vec3::X * least, friction: 0.0, most },
            start + 2,
        );
        self.close(law, Vec3::AXES, [start..end, end..end, end..end], Vec3::ZERO, Vec3::ZERO)
    }

    /// Appends what a unit impulse along a `direction`, or about it if it `turns`, does at an `end`.
    fn add_entries(&mut self, end: End<'_>, direction: Vec3, turns: bool) {
        match end {
            End::Part { model, figure, part, arm } => {
                let (direction, own) = (direction.into(), self.entries.len());
                let push = if turns {
                    Push::about(part, direction)
                } else {
                    Push::at(part, arm.into(), direction)
                };
                push.finish(&model.topology, &self.trees[figure], &mut self.entries);
                self.entries[own..].iter_mut().for_each(|entry| entry.place += self.starts[figure]);
            }
            End::Prop { freedom, place, arm } => {
                let changes = freedom.response(if turns {
                    [Vec3::ZERO, direction]
                } else {
                    [direction, arm.cross(direction)]
                });
                self.entries.extend(
                    [0, 1].map(|half| Entry { place: place + half, change: changes[half].into() }),
                );
            }
        }
    }

    fn close(
        &mut self,
        law: Law,
        basis: [Vec3; 3],
        rows: [Range<usize>; 3],
        target: Vec3,
        impulse: Vec3,
    ) -> usize {
        let [x, y, z] = rows.clone().map(|row| &self.entries[row]);
        let gives = |pairs: [[&[Entry<f32>]; 2]; 3]| {
            Vec3::from(pairs.map(|[a, b]| rows::give(0.0, a, b))).into()
        };
        let give = Symmetric {
            diagonal: gives([[x, x], [y, y], [z, z]]),
            products: gives([[y, z], [z, x], [x, y]]),
        };
        let along = |vector: Vec3| Vec3::from(basis.map(|direction| direction.dot(vector)));
        let mut coupling = Coupling {
            law,
            basis,
            rows,
            give,
            target: along(target),
            impulse: Vec3::ZERO,
            step: Vec3::ZERO,
            search: Vec3::ZERO,
        };
        coupling.set_impulse(along(impulse), &self.entries, &mut self.speeds);
        self.all.push(coupling);
        self.all.len() - 1
    }

    /// Has the one with this `number` met many times. Two grips near each other undo most of each other's work.
    pub fn insist(&mut self, number: usize) {
        self.stubborn.push(number);
    }

    pub fn solve(&mut self) {
        for _ in 0..STUBBORN_PASSES {
            for &number in &self.stubborn {
                self.all[number].meet(&self.entries, &mut self.speeds);
            }
        }
        for _ in 0..PASSES {
            self.all.iter_mut().for_each(|coupling| coupling.meet(&self.entries, &mut self.speeds));
        }
    }

    /// Goes on until they are all met, for a figure of this `mass`. Plain passes would take hundreds to pass its weight
    /// through a light prop, so each is carried on along the way that they are going (Silcowitz-Hansen, Niebe and
    /// Erleben, *A nonsmooth nonlinear conjugate gradient method for interactive contact force problems*, 2010).
    pub fn converge(&mut self, mass: f32) {
        let mut last = 0.0;
        for pass in 1..=THOROUGH_PASSES {
            let mut size = 0.0;
            for coupling in &mut self.all {
                let before = coupling.impulse;
                coupling.meet(&self.entries, &mut self.speeds);
                coupling.step = coupling.impulse - before;
                size += coupling.step.dot((coupling.give * coupling.step.into()).into());
            }
            if size <= CONVERGED * mass || pass == THOROUGH_PASSES {
                return;
            }
            let share = if size < last { size / last } else { 0.0 };
            for coupling in &mut self.all {
                let onward = coupling.search * share;
                coupling.search = onward + coupling.step;
                coupling.set_impulse(coupling.impulse + onward, &self.entries, &mut self.speeds);
            }
            last = size;
        }
    }

    /// What the one with this `number` did.
    pub fn result(&self, number: usize) -> Impulses {
        let coupling = &self.all[number];
        let [x, y, z] = coupling.basis;
        // A negative zero would depend on a pack's other lanes.
        let outward = |own: Vec3| {
            Some(x * own.x + y * own.y + z * own.z + Vec3::ZERO)
                .filter(|it| it.is_finite())
                .unwrap_or_default()
        };
        Impulses {
            impulse: outward(coupling.impulse),
            shortfall: outward(coupling.lack(&self.entries, &self.speeds)),
        }
    }
}

impl Coupling {
    fn meet(&mut self, entries: &[Entry<f32>], speeds: &mut [V3<f32>]) {
        self.set_impulse(self.next_impulse(self.lack(entries, speeds)), entries, speeds);
    }

    /// How far each row's speed is below its target.
    fn lack(&self, entries: &[Entry<f32>], speeds: &[V3<f32>]) -> Vec3 {
        self.target - Vec3::from(self.rows.clone().map(|row| rows::speed(&entries[row], speeds)))
    }

    fn next_impulse(&self, lack: Vec3) -> Vec3 {
        let exact =
            |give: &Symmetric<f32>, lack: Vec3| Vec3::from(Cholesky::of(give).solve(lack.into()));
        match self.law {
            Law::Contact { friction, most, .. } => {
                let Symmetric { diagonal, products } = self.give;
                let push = (self.impulse.x + lack.x / (diagonal.x + 1e-20)).max(0.0).min(most);
                let lack = lack - Vec3::new(0.0, products.z, products.y) * (push - self.impulse.x);
                // No way across the normal gives more than this, so the step cannot overshoot.
                let softest = diagonal.y.max(diagonal.z) + products.x.abs() + 1e-20;
                let rubbing = (self.impulse + lack / softest).with_x(0.0);
                rubbing.clamp_length_max(friction * push).with_x(push)
            }
            Law::Point { most, .. } | Law::Turn { most, .. } => {
                (self.impulse + exact(&self.give, lack)).clamp_length_max(most)
            }
            Law::Damper { stiffness, .. } => {
                let free = lack + Vec3::from(self.give * self.impulse.into());
                exact(&(self.give + Symmetric::scalar(1.0 / (stiffness + 1e-20))), free)
            }
        }
    }

    fn set_impulse(&mut self, impulse: Vec3, entries: &[Entry<f32>], speeds: &mut [V3<f32>]) {
        let change = impulse - std::mem::replace(&mut self.impulse, impulse);
        for (row, change) in self.rows.iter().zip(change.to_array()).filter(|it| it.1 != 0.0) {
            rows::apply(&entries[row.clone()], change, speeds);
        }
    }
}
