//! Constraints between one lane and another, or between a lane and a point: the contacts in a pile and
//! with props, and attachments. Each is three rows, solved one after another in the middle of a substep.

use super::pack::Pack;
use super::prop::{Freedom, Speeds};
use super::responses::{self, Factors, Response, in_every_lane, in_lanes};
use super::tree::{Factor, Spatial};
use crate::lanes::{Cholesky, Lanes, Narrow, Symmetric};
use crate::limits::{MAX_GRIPS, MAX_PROPS};
use crate::rig::Model;
use glam::{Vec3, Vec3A};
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
    Contact { normal: Vec3, velocity: Vec3, friction: f32, most: f32, parting: Parting },
    /// Makes it this `velocity`, with an impulse of at `most` this.
    Point { velocity: Vec3, most: f32 },
    /// Makes its turning this `spin`, with an angular impulse of at `most` this.
    Turn { spin: Vec3, most: f32 },
    /// Damps its turning against a `spin`, with this angular impulse for each rad/s.
    Damper { spin: Vec3, stiffness: f32 },
}

/// The share of a depth that is undone per second, and the most speed of that, in m/s.
const PARTING_RATE: f32 = 10.0;
const FASTEST_PARTING: f32 = 0.5;
/// The most force of that at one contact, for each kilogram of the figure, in m/s². Limbs can be so entwined that
/// nothing parts them, and a boundless force would stir them for ever.
const PARTING_FORCE: f32 = 5.0;

/// How a contact that is too deep is opened: by this much more `speed`, with an impulse of at `most` this.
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
    /// On its first end.
    pub impulse: Vec3,
    /// The velocity that it fell short by, in m/s.
    pub shortfall: Vec3,
}

struct Coupling {
    law: Law,
    /// The directions of its rows.
    basis: [Vec3; 3],
    /// Where its responses are, over both ends.
    responses: Range<usize>,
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
    /// For each figure that takes part: its slider, and where its joints' factors and its speeds start.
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

    /// Makes room for this many `figures` of this many `parts` in a tree of this `depth`, and this many `couplings`
    /// with this many `part_ends` in all.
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
        // Any end has two: a prop's, or the root's and its slider's. A part also has one for each joint above it.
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

    /// Takes the figure in a `lane` of a pack whose substep is open. Returns its number here.
    pub fn take<F: Lanes>(&mut self, pack: &Pack<F>, lane: usize) -> usize {
        let (wide, first) = (&pack.tree, self.factors.len());
        self.factors.extend(wide.factors.iter().map(|factor| factor.one(lane)));
        self.trees.push((wide.slider.one(lane), first..self.factors.len(), self.speeds.len()));
        self.speeds.extend(wide.speeds.iter().map(|speeds| Vec3A::from(speeds.lane(lane))));
        self.trees.len() - 1
    }

    /// Takes a prop with these `speeds`. Returns its place here.
    pub fn take_prop(&mut self, speeds: Speeds) -> usize {
        self.speeds.extend(speeds.map(Vec3A::from));
        self.speeds.len() - 2
    }

    /// Those of the prop at `place`.
    pub fn prop_speeds(&self, place: usize) -> Speeds {
        [place, place + 1].map(|place| Vec3::from(self.speeds[place]) + Vec3::ZERO)
    }

    /// Gives the figure with this `number` back to its lane.
    pub fn give_back<F: Lanes>(&self, number: usize, pack: &mut Pack<F>, lane: usize) {
        for (wide, &own) in pack.tree.speeds.iter_mut().zip(&self.speeds[self.trees[number].2..]) {
            wide.set_lane(lane, Vec3::from(own).into());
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
        let start = self.responses.len();
        target -= self.add_end(first, basis, turns);
        if let Some(second) = second {
            target += self.add_end(second, [-basis[0], -basis[1], -basis[2]], turns);
        }
        self.close(law, basis, start, target, impulse)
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

    /// Appends what a unit impulse along each of a `basis`, or about it if it `turns`, does at an `end`. Returns the
    /// velocity that the end has beside that which its speeds give.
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

    /// Makes one of the responses from `start` on.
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

    /// Has the one with this `number` met many times. Two grips near each other undo most of each other's work.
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

    /// Goes on until they are all met, for a figure of this `mass`. Plain passes would take hundreds to pass its weight
    /// through a light prop, so each is carried on along the way that they are going (Silcowitz-Hansen, Niebe and
    /// Erleben, *A nonsmooth nonlinear conjugate gradient method for interactive contact force problems*, 2010).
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

    /// The impulse that the one with this `number` gave its first end.
    pub fn impulse(&self, number: usize) -> Vec3 {
        self.all[number].outward(self.all[number].impulse)
    }

    /// What the one with this `number` did.
    pub fn result(&self, number: usize) -> Impulses {
        let coupling = &self.all[number];
        Impulses {
            impulse: self.impulse(number),
            shortfall: coupling.outward(coupling.lack(&self.responses, &self.speeds)),
        }
    }
}

impl Coupling {
    /// A vector along its basis, in world space.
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
                // No way across the normal gives more than this, so the step cannot overshoot.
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
