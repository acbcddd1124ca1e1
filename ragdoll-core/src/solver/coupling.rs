//! Constraints between two lanes, or between a lane and a point: pile contacts, prop contacts and
//! attachments. Each has three rows. They are solved sequentially, in the middle of a substep.

use super::pack::Pack;
use super::prop::{Freedom, Speeds};
use super::responses::{self, Factors, Response, in_every_lane, in_lanes};
use super::tree::{Factor, Spatial};
use crate::lanes::{Cholesky, Lanes, Narrow, Symmetric};
use crate::limits::{MAX_GRIPS, MAX_PROPS};
use crate::rig::Model;
use glam::{Vec3, Vec3A};
use std::ops::Range;

/// Passes over all couplings, and the extra passes that slowly converging ones get first.
const PASSES: usize = 4;
const STUBBORN_PASSES: usize = 40;
/// The most passes with props, and the change of energy in a pass that counts as converged, in
/// J/kg.
const THOROUGH_PASSES: usize = 48;
const CONVERGED: f32 = 1e-9;

/// Where a coupling acts.
#[derive(Clone, Copy)]
pub(crate) enum End<'a> {
    /// At `arm` from the origin of a `part`, of the `figure` that [`Couplings::take`] gave this
    /// number.
    Part { model: &'a Model, figure: usize, part: usize, arm: Vec3 },
    /// At `arm` from the centre of the prop that [`Couplings::take_prop`] gave this `place`.
    Prop { freedom: &'a Freedom, place: usize, arm: Vec3 },
}

/// How a coupling constrains the velocity of its first end relative to its second.
#[derive(Clone, Copy)]
pub(crate) enum Law {
    /// Keeps the normal component at least that of `velocity`, with an impulse of up to `most`.
    /// `friction` drives the tangential components toward those of `velocity`.
    Contact { normal: Vec3, velocity: Vec3, friction: f32, most: f32, parting: Parting },
    /// Drives the relative velocity to `velocity`, with an impulse of up to `most`.
    Point { velocity: Vec3, most: f32 },
    /// Drives the relative spin to `spin`, with an angular impulse of up to `most`.
    Turn { spin: Vec3, most: f32 },
    /// Damps the relative spin toward `spin`. `stiffness` is the angular impulse per rad/s.
    Damper { spin: Vec3, stiffness: f32 },
}

/// The share of a penetration that is undone per second, and the highest separation speed, in m/s.
const PARTING_RATE: f32 = 10.0;
const FASTEST_PARTING: f32 = 0.5;
/// The greatest separating force at one contact, over the figure's mass, in m/s². Limbs can be too
/// entwined to part, and an unbounded force would stir them for ever.
const PARTING_FORCE: f32 = 5.0;

/// How a penetrating contact is separated: by this extra `speed`, with an impulse of up to `most`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Parting {
    speed: f32,
    most: f32,
}

impl Parting {
    /// For a figure of this `mass` at a `depth` in metres, in a substep of `time`.
    pub fn of(depth: f32, mass: f32, time: f32) -> Self {
        let speed = (PARTING_RATE * depth).clamp(0.0, FASTEST_PARTING);
        Self { speed, most: PARTING_FORCE * mass * time }
    }
}

/// What a coupling did.
#[derive(Clone, Copy)]
pub(crate) struct Impulses {
    /// The impulse on the first end.
    pub impulse: Vec3,
    /// How far the relative velocity fell short of its target, in m/s.
    pub shortfall: Vec3,
}

struct Coupling {
    law: Law,
    /// The directions of its rows.
    basis: [Vec3; 3],
    /// The range of its responses, for both ends.
    responses: Range<usize>,
    /// The inverse effective mass matrix of the three rows.
    give: Symmetric<f32>,
    /// The target velocity and the accumulated impulse, in the basis.
    target: Vec3,
    impulse: Vec3,
    /// The last pass's change to the impulse, and the conjugate gradient's search direction.
    step: Vec3,
    search: Vec3,
}

/// Working memory.
pub(crate) struct Couplings {
    /// For each figure: its slider's factor, the range of its joints' factors, and its first speed.
    trees: Vec<(Cholesky<f32>, Range<usize>, usize)>,
    factors: Vec<Factor<f32>>,
    speeds: Vec<Vec3A>,
    responses: Vec<Response>,
    all: Vec<Coupling>,
    stubborn: Vec<usize>,
}

impl Couplings {
    pub fn new() -> Self {
        Self {
            trees: vec![],
            factors: vec![],
            speeds: vec![],
            responses: vec![],
            all: vec![],
            stubborn: vec![],
        }
    }

    /// Reserves room for `figures` that each have this many `parts` in a tree of this `depth`, and
    /// for `couplings` that have `part_ends` ends on parts in all.
    pub fn reserve(
        &mut self,
        figures: usize,
        parts: usize,
        [couplings, part_ends]: [usize; 2],
        depth: usize,
    ) {
        self.clear();
        self.trees.reserve(figures);
        self.factors.reserve(figures * parts);
        self.stubborn.reserve(figures * 2 * MAX_GRIPS);
        self.speeds.reserve(figures * (parts + 1 + 2 * MAX_PROPS));
        self.all.reserve(couplings);
        // Every end has two responses: a prop's, or the root's and the slider's. An end on a part
        // also has one for each joint above it.
        self.responses.reserve(couplings * 2 * 2 + part_ends * depth);
    }

    pub fn clear(&mut self) {
        self.trees.clear();
        self.factors.clear();
        self.speeds.clear();
        self.responses.clear();
        self.all.clear();
        self.stubborn.clear();
    }

    /// Copies in the figure in a `lane` of a pack whose substep is open. Returns the figure's
    /// number.
    pub fn take<F: Lanes>(&mut self, pack: &Pack<F>, lane: usize) -> usize {
        let (wide, first) = (&pack.tree, self.factors.len());
        self.factors.extend(wide.factors.iter().map(|factor| factor.one(lane)));
        self.trees.push((wide.slider.one(lane), first..self.factors.len(), self.speeds.len()));
        self.speeds.extend(wide.speeds.iter().map(|speeds| Vec3A::from(speeds.lane(lane))));
        self.trees.len() - 1
    }

    /// Adds a prop with these `speeds`. Returns its place among the speeds.
    pub fn take_prop(&mut self, speeds: Speeds) -> usize {
        self.speeds.extend(speeds.map(Vec3A::from));
        self.speeds.len() - 2
    }

    /// The speeds of the prop at `place`.
    pub fn prop_speeds(&self, place: usize) -> Speeds {
        [place, place + 1].map(|place| Vec3::from(self.speeds[place]) + Vec3::ZERO)
    }

    /// Copies the speeds of the figure with this `number` back to its lane.
    pub fn give_back<F: Lanes>(&self, number: usize, pack: &mut Pack<F>, lane: usize) {
        for (wide, &own) in pack.tree.speeds.iter_mut().zip(&self.speeds[self.trees[number].2..]) {
            wide.set_lane(lane, Vec3::from(own).into());
        }
    }

    /// Adds a coupling, warm started from `impulse`, and returns its number. With no second end it
    /// acts against the world.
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
        let start = self.responses.len();
        target -= self.add_end(first, basis, turns);
        if let Some(second) = second {
            target += self.add_end(second, [-basis[0], -basis[1], -basis[2]], turns);
        }
        self.close(law, basis, start, target, impulse)
    }

    /// Adds a coupling that keeps the speeds of the prop at `place`, along a unit `direction`, at
    /// or above `least`, with an impulse of up to `most`.
    pub fn add_resistance(
        &mut self,
        place: usize,
        direction: Speeds,
        least: f32,
        most: f32,
    ) -> usize {
        let start = self.responses.len();
        self.add_prop(place, [direction, Speeds::default(), Speeds::default()]);
        let law = Law::Contact {
            normal: Vec3::X,
            velocity: Vec3::X * least,
            friction: 0.0,
            most,
            parting: Parting::default(),
        };
        self.close(law, Vec3::AXES, start, Vec3::ZERO, Vec3::ZERO)
    }

    /// Appends an `end`'s responses to a unit impulse along each axis of `basis`, or about it if
    /// `turns`. Returns the end's bias velocity, which its scaled speeds leave out.
    #[inline(always)]
    fn add_end(&mut self, end: End<'_>, basis: [Vec3; 3], turns: bool) -> Vec3 {
        match end {
            End::Part { model, figure, part, arm } => {
                let ((slider, joints, start), ways) = (&self.trees[figure], in_lanes(basis));
                let tree = Factors {
                    topology: &model.topology,
                    joints: &self.factors[joints.clone()],
                    slider,
                    start: *start,
                };
                let (impulse, bias) = if turns {
                    (Spatial { angular: ways, linear: in_every_lane(Vec3::ZERO) }, Vec3::ZERO)
                } else {
                    (
                        Spatial { angular: in_every_lane(arm).cross(ways), linear: ways },
                        tree.joints[part].bias.into(),
                    )
                };
                tree.respond(part, impulse, &mut self.responses);
                bias
            }
            End::Prop { freedom, place, arm } => {
                let impulse =
                    |way: Vec3| if turns { [Vec3::ZERO, way] } else { [way, arm.cross(way)] };
                self.add_prop(place, basis.map(|way| freedom.response(impulse(way))));
                Vec3::ZERO
            }
        }
    }

    /// Appends what each row `changes` in the speeds of the prop at `place`.
    fn add_prop(&mut self, place: usize, changes: [Speeds; 3]) {
        self.responses.extend(
            [0, 1].map(|half| Response {
                place: place + half,
                rows: changes.map(|it| it[half].into()),
            }),
        );
    }

    /// Makes a coupling from the responses at `start` and after, and applies its warm start.
    #[inline(always)]
    fn close(
        &mut self,
        law: Law,
        basis: [Vec3; 3],
        start: usize,
        target: Vec3,
        impulse: Vec3,
    ) -> usize {
        let along = |vector: Vec3| {
            Vec3::new(basis[0].dot(vector), basis[1].dot(vector), basis[2].dot(vector))
        };
        let mut coupling = Coupling {
            law,
            basis,
            responses: start..self.responses.len(),
            give: responses::give(&self.responses[start..]),
            target: along(target),
            impulse: Vec3::ZERO,
            step: Vec3::ZERO,
            search: Vec3::ZERO,
        };
        coupling.set_impulse(along(impulse), &self.responses, &mut self.speeds);
        self.all.push(coupling);
        self.all.len() - 1
    }

    /// Gives the coupling with this `number` extra passes. Two grips near each other undo most of
    /// each other's work.
    pub fn insist(&mut self, number: usize) {
        self.stubborn.push(number);
    }

    pub fn solve(&mut self) {
        for _ in 0..STUBBORN_PASSES {
            for &number in &self.stubborn {
                self.all[number].meet(&self.responses, &mut self.speeds);
            }
        }
        for _ in 0..PASSES {
            self.all
                .iter_mut()
                .for_each(|coupling| coupling.meet(&self.responses, &mut self.speeds));
        }
    }

    /// Iterates to convergence, for a figure of this `mass`. Plain Gauss-Seidel would take hundreds
    /// of passes to carry its weight through a light prop, so each pass is extrapolated
    /// (Silcowitz-Hansen, Niebe and Erleben, *A nonsmooth nonlinear conjugate gradient method for
    /// interactive contact force problems*, 2010).
    pub fn converge(&mut self, mass: f32) {
        let mut last = 0.0;
        for pass in 1..=THOROUGH_PASSES {
            let mut size = 0.0;
            for coupling in &mut self.all {
                let before = coupling.impulse;
                coupling.meet(&self.responses, &mut self.speeds);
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
                coupling.set_impulse(coupling.impulse + onward, &self.responses, &mut self.speeds);
            }
            last = size;
        }
    }

    /// The impulse that the coupling with this `number` gave its first end.
    pub fn impulse(&self, number: usize) -> Vec3 {
        self.all[number].outward(self.all[number].impulse)
    }

    /// The impulse and shortfall of the coupling with this `number`.
    pub fn result(&self, number: usize) -> Impulses {
        let coupling = &self.all[number];
        Impulses {
            impulse: self.impulse(number),
            shortfall: coupling.outward(coupling.lack(&self.responses, &self.speeds)),
        }
    }
}

impl Coupling {
    /// Converts a vector from the coupling's basis to world space.
    fn outward(&self, own: Vec3) -> Vec3 {
        let [x, y, z] = self.basis;
        // A negative zero would depend on a pack's other lanes.
        Some(x * own.x + y * own.y + z * own.z + Vec3::ZERO)
            .filter(|it| it.is_finite())
            .unwrap_or_default()
    }

    #[inline(always)]
    fn meet(&mut self, all: &[Response], speeds: &mut [Vec3A]) {
        self.set_impulse(self.next_impulse(self.lack(all, speeds)), all, speeds);
    }

    /// How far each row's speed is below its target.
    #[inline(always)]
    fn lack(&self, all: &[Response], speeds: &[Vec3A]) -> Vec3 {
        self.target - responses::speeds(&all[self.responses.clone()], speeds)
    }

    #[inline(always)]
    fn next_impulse(&self, lack: Vec3) -> Vec3 {
        let exact =
            |give: &Symmetric<f32>, lack: Vec3| Vec3::from(Cholesky::of(give).solve(lack.into()));
        match self.law {
            Law::Contact { friction, most, parting, .. } => {
                let Symmetric { diagonal, products } = self.give;
                let mass = 1.0 / (diagonal.x + 1e-20);
                let holding = self.impulse.x + lack.x * mass;
                let push = (holding + parting.speed * mass)
                    .min(parting.most)
                    .max(holding)
                    .max(0.0)
                    .min(most);
                let lack = lack - Vec3::new(0.0, products.z, products.y) * (push - self.impulse.x);
                // An upper bound on any tangent's inverse mass, so the step cannot overshoot.
                let softest = diagonal.y.max(diagonal.z) + products.x.abs() + 1e-20;
                let tangent = (self.impulse + lack / softest).with_x(0.0);
                tangent.clamp_length_max(friction * push).with_x(push)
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

    #[inline(always)]
    fn set_impulse(&mut self, impulse: Vec3, all: &[Response], speeds: &mut [Vec3A]) {
        let change = impulse - std::mem::replace(&mut self.impulse, impulse);
        if change != Vec3::ZERO {
            responses::apply(&all[self.responses.clone()], change, speeds);
        }
    }
}
