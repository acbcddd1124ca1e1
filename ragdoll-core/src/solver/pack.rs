//! Figures of one topology, solved side by side, one in each lane.

use super::bodies::{Bodies, Motion};
use super::body::Body;
use super::contacts::Contacts;
use super::depenetration::{self, Errors};
use super::friction::Friction;
use super::inputs::Inputs;
use super::joints::Joints;
use super::params::{PROGRESS_LEN, SliceParams, SubstepParams};
use super::rows::Rows;
use super::self_contacts::SelfContacts;
use super::self_forces::SelfForces;
use super::tree::Tree;
use super::{motors, outline};
use crate::lanes::{Lanes, Narrow, Record, V3};
use crate::rig::{Carry, Model, Report};

/// A speculative contact or limit targets the speed that just closes its gap, so it pulls if
/// another constraint stops the part first. The substep is then solved again without it, up to this
/// many times.
const RELEASES: usize = 2;
/// A pull that does less work than this, in J/kg, is not worth another solve.
const LEAST_WORK: f32 = 0.1;

/// The working memory of one pack. Its rows are filled before [`Pack::begin`], and emptied after
/// the last substep.
pub(crate) struct Pack<F> {
    zero: F,
    pub constants: Vec<F>,
    /// The figures' state, followed by their outline.
    pub state: Vec<F>,
    /// The motors' targets. Read only if some lane is toned.
    pub targets: Vec<F>,
    pub contacts: Contacts<F>,
    /// Each lane's highest impact speed in the slice, in m/s.
    pub hardest: F,
    /// The highest substep count of any lane.
    pub substeps: u32,
    /// Bit `n - 1` is set if some lane takes `n` substeps.
    endings: u32,
    /// A snapshot of all that substeps change, taken for each lane after its last substep.
    finished: Vec<F>,
    params: SliceParams<F>,
    substep: SubstepParams<F>,
    bodies: Bodies<F>,
    pub(super) tree: Tree<F>,
    friction: Friction<F>,
    joints: Joints<F>,
    self_contacts: SelfContacts<F>,
    self_forces: SelfForces<F>,
    rows: Rows<F>,
    corrections: Vec<F>,
}

/// Runs a stage as a function of its own, with the instruction set enabled. With v0 symbol
/// mangling, a profile shows it under the stage's name.
macro_rules! stages {
    ($($(#[$doc:meta])* $seen:vis fn $name:ident(&mut $pack:ident $(, $argument:ident: $kind:ty)*) $(-> $result:ty)? $work:block)*) => {$(
        $(#[$doc])*
        #[inline(never)]
        $seen fn $name(&mut $pack $(, $argument: $kind)*) $(-> $result)? {
            $pack.zero.enter(#[inline(always)] || $work)
        }
    )*};
}

impl<F: Lanes> Pack<F> {
    pub fn new(zero: F) -> Self {
        let params = SliceParams::filled(zero);
        Self {
            zero,
            constants: vec![],
            state: vec![],
            targets: vec![],
            contacts: Contacts::new(zero),
            hardest: zero,
            substeps: 0,
            endings: 0,
            finished: vec![],
            params,
            substep: SubstepParams::filled(zero),
            bodies: Bodies::new(),
            tree: Tree::new(zero),
            friction: Friction::new(),
            joints: Joints::new(),
            self_contacts: SelfContacts::new(),
            self_forces: SelfForces::new(),
            rows: Rows::new(zero),
            corrections: vec![],
        }
    }

    /// Sizes the rows for `model`'s topology.
    pub fn shape(&mut self, model: &Model) {
        let (zero, parts) = (self.zero, model.topology.triangles.len());
        self.constants.resize(model.layout.constants_len, zero);
        self.state.resize(model.layout.state_len + model.layout.outline_len, zero);
        // The padding reaches each figure's state, and must not depend on who had the pack before.
        self.state[model.layout.rotations.start()..].fill(zero);
        self.targets.resize(motors::targets_len(parts), zero);
        self.bodies.shape(zero, parts);
        self.tree.shape(zero, parts);
        self.friction.shape(zero, parts);
        self.joints.shape(zero, model.topology.joints.len());
        self.self_contacts.shape(zero, model);
        let gaps = model.topology.pairs.len() + model.topology.tendons();
        self.rows.reserve(3 * gaps.min(256));
        self.corrections.clear();
        self.corrections.reserve(gaps);
        self.self_forces.reserve(gaps);
        let contacts = model.topology.most_contacts();
        self.contacts.shape(parts, contacts);
        let changing =
            contacts * PROGRESS_LEN + parts * Motion::<f32>::LEN + model.layout.state_len;
        self.finished.reserve(changing.saturating_sub(self.finished.len()));
    }

    /// Prepares for a slice, once the rows are filled.
    pub fn begin(&mut self, model: &Model, params: SliceParams<F>) {
        self.params = params;
        self.endings =
            params.substeps.lanes().iter().fold(0, |all, &own| all | 1 << (own as u8 - 1));
        self.substeps = self.endings.ilog2() + 1;
        self.joints.measures.iter_mut().for_each(|measure| measure.grip_friction = self.zero);
        self.load(model);
        self.place(model, self.zero);
        self.find_self_contacts(model);
    }

    /// The first half of a substep, counted from 1. After it, couplings may apply impulses to the
    /// tree.
    pub fn open_substep(&mut self, model: &Model, substep: u32) {
        self.measure_joints(model);
        for round in 0..=RELEASES {
            self.weigh(model, substep);
            self.add_contacts(model, round > 0);
            self.add_friction(model);
            self.add_joints(model, substep);
            self.eliminate(model);
            if round == RELEASES || !self.release(model) {
                break;
            }
        }
        self.add_self_forces(model);
    }

    /// The second half of a substep. Each lane takes its own number of substeps, and the pack's
    /// last one finishes the slice for all lanes.
    pub fn close_substep(&mut self, model: &Model, substep: u32) {
        self.solve_self_forces(model);
        self.integrate(model);
        if !self.endings.is_power_of_two() && self.endings >> (substep - 1) & 1 == 1 {
            self.set_aside(model, substep);
        }
        self.place(model, self.zero);
        if substep == self.substeps {
            self.depenetrate(model);
            self.store(model);
        }
    }

    /// Adds a `torque` to the friction of each joint between a `part` and the root, for this slice.
    pub fn add_grip_friction(&mut self, model: &Model, mut part: usize, lane: usize, torque: f32) {
        while let Some(joint) = model.topology.joint_of[part] {
            self.joints.measures[joint].grip_friction.lanes_mut()[lane] += torque;
            part = model.topology.joints[joint].parent;
        }
    }

    /// Substeps per second.
    #[inline(always)]
    pub fn rate(&self) -> F {
        self.substep.rate
    }

    /// A part of the figure in a `lane`.
    #[inline(always)]
    pub fn body(&self, part: usize, lane: usize) -> Body<f32> {
        self.bodies.placed[part].body.one(lane % F::WIDTH)
    }

    /// The rotation of a part of the figure in a `lane`.
    pub fn rotation(&self, part: usize, lane: usize) -> glam::Quat {
        self.bodies.placed[part].rotation.one(lane).into()
    }

    /// Adds to a part's `velocity` and angular `momentum`, between two substeps.
    pub fn push(&mut self, part: usize, lane: usize, velocity: V3<f32>, momentum: V3<f32>) {
        let motion = &mut self.bodies.motions[part];
        motion.velocity.set_lane(lane, motion.velocity.one(lane) + velocity);
        motion.momentum.set_lane(lane, motion.momentum.one(lane) + momentum);
    }

    fn depenetrate(&mut self, model: &Model) {
        let needed = self.measure_errors(model);
        if needed.lanes().iter().any(|&lane| lane > 0.0) {
            self.add_errors(model, needed);
            self.eliminate(model);
            self.correct(model, needed);
            self.place(
                model,
                self.zero.enter(|| F::select(needed.above(0.0), needed, needed.splat(-1.0))),
            );
        }
    }

    stages! {
        fn load(&mut self, model: &Model) {
            self.substep = SubstepParams::new(&self.params);
            self.state[model.layout.friction_impulses.start()..model.layout.rotations.start()].fill(self.zero);
            self.bodies.load(model, &self.constants, &self.state);
        }

        /// Places the parts, and closes the joints in the lanes where `closing` is not negative.
        fn place(&mut self, model: &Model, closing: F) {
            let gap = self.bodies.place(model, &self.constants, &self.params, !closing.below(0.0));
            let report = model.layout.report.get(&self.state, 0);
            let length_error = report.length_error.greater(gap.sqrt());
            model.layout.report.set(&mut self.state, 0, Report { length_error, ..report });
        }

        fn find_self_contacts(&mut self, model: &Model) {
            self.bodies.add_momenta();
            self.contacts.begin(&self.params);
            self.self_contacts.find(model, &self.constants, &self.bodies, &self.params);
        }

        fn measure_joints(&mut self, model: &Model) {
            self.joints.measure(model, &self.constants, &self.bodies);
            self.joints.restore(self.zero);
        }

        /// Releases the contacts and limits that pull. Returns whether there were any.
        fn release(&mut self, model: &Model) -> bool {
            let work = self.params.mass.times(LEAST_WORK);
            self.tree.substitute(&model.topology);
            let contacts = self.contacts.release(&self.tree, work);
            F::any(contacts | self.joints.release(model, &self.tree, self.substep.rate, work))
        }

        fn weigh(&mut self, model: &Model, substep: u32) {
            let (params, time) = (&self.params, self.substep.time);
            let last = if substep == 1 { model.layout.carry.get(&self.state, 0).substep } else { time };
            let kick = (last + time).times(0.5);
            self.bodies.weigh(model, &self.constants, params, &self.substep, kick, &mut self.tree);
            self.bodies.stiffen_plane(model, params, &mut self.tree);
        }

        fn add_contacts(&mut self, model: &Model, again: bool) {
            let Self { constants, state, bodies, params, substep, tree, .. } = self;
            self.contacts.add(
                &Inputs { model, constants, state, bodies, params, substep },
                again,
                tree,
            );
        }

        fn add_friction(&mut self, model: &Model) {
            let Self { constants, state, bodies, params, substep, tree, .. } = self;
            self.friction.find(&self.contacts, params);
            self.friction.add(&Inputs { model, constants, state, bodies, params, substep }, tree);
        }

        fn add_joints(&mut self, model: &Model, number: u32) {
            let Self { constants, state, bodies, params, substep, tree, .. } = self;
            self.joints.add(&Inputs { model, constants, state, bodies, params, substep }, tree);
            if F::any(params.toned.above(0.5)) {
                let start = params.start + params.substep.times((number - 1) as f32);
                motors::add(model, &self.targets, bodies, params, start, tree);
            }
        }

        fn eliminate(&mut self, model: &Model) {
            self.tree.eliminate(&model.topology);
        }

        fn add_self_forces(&mut self, model: &Model) {
            let Self { constants, state, bodies, params, substep, tree, rows, .. } = self;
            rows.clear(params.mass);
            let inputs = Inputs { model, constants, state, bodies, params, substep };
            self.self_forces.add(&inputs, &self.self_contacts, tree, rows);
        }

        fn solve_self_forces(&mut self, model: &Model) {
            self.rows.solve(&mut self.tree.speeds);
            self.self_forces.finish(model, &mut self.state, &self.rows, self.substep.rate);
        }

        fn integrate(&mut self, model: &Model) {
            let Self { state, bodies, params, substep, tree, contacts, .. } = self;
            tree.substitute(&model.topology);
            contacts.finish(tree, substep.time);
            self.friction.finish(model, state, contacts, tree, substep.rate);
            self.joints.finish(model, state, bodies, substep.rate, tree);
            bodies.integrate(model, tree, substep.time);
            bodies.flatten(model, params);
        }

        /// Snapshots the lanes that end with substep `done`. After the pack's last substep,
        /// restores every lane that ended earlier.
        fn set_aside(&mut self, model: &Model, done: u32) {
            const MOTION_LEN: usize = Motion::<f32>::LEN;
            let state = &mut self.state[model.layout.patches.start()..model.layout.rotations.start()];
            let motions = MOTION_LEN * self.bodies.motions.len();
            let room = state.len() + motions + PROGRESS_LEN * self.contacts.rows.len();
            self.finished.resize(room.max(self.finished.len()), self.zero);
            let (kept_state, rest) = self.finished.split_at_mut(state.len());
            let (kept_motions, kept_rows) = rest.split_at_mut(motions);
            let (earlier, last) = (self.params.substeps.below(done as f32), done == self.substeps);
            merge(earlier, kept_state, state, last);
            for (kept, motion) in
                kept_motions.chunks_exact_mut(MOTION_LEN).zip(&mut self.bodies.motions)
            {
                let mut row = [self.zero; MOTION_LEN];
                motion.write(&mut row);
                merge(earlier, kept, &mut row, last);
                if last {
                    *motion = Motion::read(&row);
                }
            }
            for (kept, row) in kept_rows.chunks_exact_mut(PROGRESS_LEN).zip(&mut self.contacts.rows) {
                merge(earlier, kept, row, last);
            }
        }

        /// Sizes the depenetration. Returns the sum of each lane's corrections, in metres.
        fn measure_errors(&mut self, model: &Model) -> F {
            let Self { constants, state, bodies, params, .. } = self;
            let carry = model.layout.carry.get(state, 0);
            let mut errors = Errors::new(params, &carry);
            let depth = errors.measure_contacts(&mut self.contacts, bodies);
            self.joints.measure(model, constants, bodies);
            errors.measure_limits(model, constants, &mut self.joints);
            errors.measure_gaps(
                model,
                constants,
                bodies,
                params,
                &self.self_contacts,
                &mut self.corrections,
            );
            model.layout.carry.set(
                state,
                0,
                Carry { substep: params.substep, ..errors.review(&carry) },
            );
            let report = Report { depth, ..model.layout.report.get(state, 0) };
            model.layout.report.set(state, 0, report);
            errors.corrected()
        }

        fn add_errors(&mut self, model: &Model, needed: F) {
            let Self { constants, state, bodies, params, tree, .. } = self;
            bodies.weigh_at_rest(model, constants, tree);
            depenetration::add_lifting_cost(model, constants, bodies, params, needed, tree);
            bodies.stiffen_plane(model, params, tree);
            depenetration::add_contacts(model, constants, &self.contacts, params, tree);
            depenetration::add_limits(model, constants, state, bodies, &self.joints, tree);
        }

        fn correct(&mut self, model: &Model, needed: F) {
            let Self { constants, state, bodies, params, substep, tree, rows, .. } = self;
            let inputs = Inputs { model, constants, state, bodies, params, substep };
            let (gaps, lanes) = (&self.self_contacts, needed.above(0.0));
            rows.clear(params.mass);
            depenetration::add_gaps(&inputs, gaps, &self.corrections, lanes, tree, rows);
            rows.solve(&mut tree.speeds);
            tree.substitute(&model.topology);
            let share =
                depenetration::safe_share(model, constants, bodies, params, self.contacts.driven, tree);
            let share = share.lesser(depenetration::harmless_share(&self.contacts, needed, tree));
            bodies.displace(model, tree, share, lanes);
        }

        fn store(&mut self, model: &Model) {
            let (layout, bodies) = (&model.layout, &mut self.bodies);
            bodies.store(model, &self.constants, &mut self.state);
            self.hardest = self.contacts.hardest(self.zero);
            let root = bodies.placed[model.topology.root].body.origin;
            let mut checksum = root.square();
            for placed in &bodies.placed {
                checksum = checksum + (placed.body.spin.square() + placed.body.velocity.square());
            }
            let report = Report { root, checksum, ..layout.report.get(&self.state, 0) };
            layout.report.set(&mut self.state, 0, report);
            // From the points, so that a figure that is traced alone gets the same bits.
            let (state, outline) = self.state.split_at_mut(layout.state_len);
            outline::trace(model, &self.constants, state, outline);
        }
    }
}

/// Merges the `earlier` lanes of `kept` with the other lanes of `live`: into `live` on the `last`
/// substep, and otherwise into `kept`.
#[inline(always)]
fn merge<F: Lanes>(earlier: F::Mask, kept: &mut [F], live: &mut [F], last: bool) {
    for (kept, live) in kept.iter_mut().zip(live) {
        if last { live.replace(earlier, *kept) } else { kept.replace(!earlier, *live) }
    }
}
