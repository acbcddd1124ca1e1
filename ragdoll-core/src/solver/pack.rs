//! Figures of one topology, solved side by side, one in each lane.

use super::body::Body;
use super::contacts::Contacts;
use super::draw::{self, Drawn};
use super::joints::Joints;
use super::params::{PARAMS_LEN, PROGRESS_LEN, SliceParams, SubstepParams};
use super::points::Points;
use super::self_contacts::{self, SelfContacts};
use super::{links, outline, plane};
use crate::lanes::{Lanes, Record, V3};
use crate::rig::{Model, Report};
use glam::Vec3;

/// The working memory of one pack. Its rows are filled before [`Pack::begin`], and emptied after the last
/// substep.
pub(crate) struct Pack<F> {
    zero: F,
    pub constants: Vec<F>,
    /// And after it the outline.
    pub state: Vec<F>,
    pub contacts: Contacts<F>,
    /// The fastest that a watched lane hit anything, in metres per substep.
    pub hardest: F,
    /// What substeps change, as it was when each lane had had all of its own.
    finished: Vec<F>,
    /// What the velocities were, for the lanes that are mending.
    velocities: Vec<F>,
    pub bodies: Vec<Body<F>>,
    params: SliceParams<F>,
    substep_params: SubstepParams<F>,
    /// The most that any lane takes.
    pub substeps: u32,
    /// Bit `n - 1` is set if a lane takes `n`.
    endings: u64,
    /// Whether any lane absorbs strain, and whether any has a part held still.
    giving: bool,
    pinned: bool,
    joints: Joints<F>,
    pairs: SelfContacts<F>,
    drawn: Vec<Drawn<F>>,
    depths: Vec<F>,
}

/// Runs a stage as a function of its own, with the instruction set enabled.
macro_rules! stage {
    ($pack:ident, $work:expr) => {
        $pack.zero.enter(
            #[inline(always)]
            || $work,
        )
    };
}

impl<F: Lanes> Pack<F> {
    pub fn new(zero: F) -> Self {
        let params = SliceParams::read(&[zero; PARAMS_LEN]);
        Self {
            zero,
            params,
            substep_params: SubstepParams::new(&params, Vec3::ZERO, 0.0),
            substeps: 0,
            endings: 0,
            giving: false,
            pinned: false,
            constants: vec![],
            state: vec![],
            contacts: Contacts::new(),
            hardest: zero,
            finished: vec![],
            velocities: vec![],
            bodies: vec![],
            joints: Joints::new(),
            pairs: SelfContacts::new(),
            drawn: vec![],
            depths: vec![],
        }
    }

    /// Sizes the rows for `model`'s topology.
    pub fn shape(&mut self, model: &Model) {
        let (zero, parts) = (self.zero, model.topology.triangles.len());
        self.constants.resize(model.layout.constants_len, zero);
        self.state.resize(model.layout.state_len + model.layout.outline_len, zero);
        // The padding reaches each figure's state, and must not depend on who had the pack before.
        self.state[model.layout.rotations.start()..].fill(zero);
        self.velocities.resize(3 * model.topology.point_count, zero);
        self.bodies.resize(parts, Body::blank(zero));
        self.drawn.resize(parts, Drawn::blank(zero));
        self.joints.shape(zero, model.topology.joints.len());
        self.pairs.shape(zero, model);
        self.contacts.shape(zero, parts);
        let contacts = 6 * model.world_capsules.len().min(64);
        self.contacts.reserve(contacts);
        self.depths.reserve(contacts.saturating_sub(self.depths.len()));
        let changing = contacts * PROGRESS_LEN + model.layout.state_len;
        self.finished.reserve(changing.saturating_sub(self.finished.len()));
    }

    /// Makes ready to carry out `params`, once the rows are filled.
    #[inline(always)]
    pub fn begin(&mut self, model: &Model, params: SliceParams<F>, gravity: Vec3, drag: f32) {
        let (layout, mending) = (&model.layout, params.mending.above(0.5));
        self.joints.begin(model, self.zero);
        self.contacts.begin(self.zero, F::any(params.watched.above(0.5)));
        let velocities = &mut self.state[layout.velocities.start()..][..self.velocities.len()];
        if F::any(mending) {
            self.velocities.copy_from_slice(velocities);
        }
        for velocity in velocities {
            *velocity = *velocity * params.substep.only(!mending);
        }
        self.state[layout.presses.start()..layout.report.start()].fill(self.zero);
        (self.params, self.substep_params) = (params, SubstepParams::new(&params, gravity, drag));
        self.endings =
            params.substeps.lanes().iter().fold(0, |all, &own| all | 1 << (own as u8 - 1));
        self.substeps = self.endings.ilog2() + 1;
        self.giving = F::any(params.give.below(f32::MAX));
        self.pinned = F::any(params.pinned.above(-0.5));
    }

    /// The first half of a substep, counted from 1. After it, other figures may push on `bodies`.
    pub fn open_substep(&mut self, model: &Model, substep: u32) {
        let refresh = substep % self_contacts::REFRESH == 1;
        stage!(self, self.place_bodies(model));
        if refresh && substep > 1 && self.giving {
            self.draw(model);
        }
        stage!(self, self.move_bodies(model));
        if refresh {
            stage!(self, self.find_pairs(model, substep));
        }
        stage!(self, self.hold_joints(model));
        stage!(self, self.pairs.part(&mut self.bodies, &self.substep_params));
    }

    /// The second half. Each lane takes its own number of substeps, and after the last all are drawn.
    pub fn close_substep(&mut self, model: &Model, substep: u32) {
        stage!(self, self.contacts.solve(&mut self.bodies, &self.substep_params));
        stage!(
            self,
            self.contacts.solve_friction(
                model,
                &mut self.state,
                &mut self.bodies,
                &self.substep_params
            )
        );
        stage!(self, self.move_points(model));
        if self.endings >> (substep - 1) & 1 == 1 {
            stage!(self, self.set_aside(model, substep));
        }
        if substep == self.substeps {
            stage!(self, self.place_bodies(model));
            stage!(self, self.report(model));
        }
    }

    /// Poses the parts from the bodies, and returns the root's origin and how far it is squeezed.
    fn draw(&mut self, model: &Model) -> (V3<F>, F) {
        let SliceParams { pinned, give, .. } = self.params;
        stage!(self, {
            let constants = &self.constants[..];
            let shift = draw::pose(model, constants, &self.bodies, pinned, &mut self.drawn);
            let (lifted, wedged) =
                draw::lift(model, constants, &self.drawn, &self.contacts, &mut self.depths, shift);
            let root = V3::select(pinned.below(0.0), lifted, shift);
            if self.giving
                && draw::absorb(model, constants, &self.drawn, root, give, &mut self.state)
            {
                self.place_bodies(model);
            }
            (root, wedged.greater((lifted - root).length()))
        })
    }

    #[inline(always)]
    fn place_bodies(&mut self, model: &Model) {
        let points = Points::new(model, &mut self.state);
        let mut inertias = model.layout.inertias.all(&self.constants);
        for (body, &[a, b, c]) in self.bodies.iter_mut().zip(&model.topology.triangles) {
            let Some(inertia) = inertias.next() else { break };
            body.place(&inertia, [points.at(a), points.at(b), points.at(c)]);
        }
    }

    /// Gives each body the move that it would make if nothing held it.
    #[inline(always)]
    fn move_bodies(&mut self, model: &Model) {
        let (points, substep_params) = (Points::new(model, &mut self.state), &self.substep_params);
        let mut inertias = model.layout.inertias.all(&self.constants);
        for (body, &[a, b, c]) in self.bodies.iter_mut().zip(&model.topology.triangles) {
            let Some(inertia) = inertias.next() else { break };
            body.set_moving(&inertia, [points.by(a), points.by(b), points.by(c)]);
            body.weigh(&inertia);
            body.next.shift = body.last.shift * substep_params.glide + substep_params.fall;
            body.next.turn = body.last.turn * substep_params.glide;
        }
        if self.pinned {
            for (index, body) in self.bodies.iter_mut().enumerate() {
                body.hold(draw::is_part(self.params.pinned, index));
            }
        }
    }

    #[inline(always)]
    fn find_pairs(&mut self, model: &Model, substep: u32) {
        let params = &self.params;
        let left = params
            .substeps
            .plus(1.0 - substep as f32)
            .lesser(self.zero.splat(self_contacts::REFRESH as f32));
        let margin = params.self_margin.only(left.above(0.0));
        self.pairs.find(model, &self.constants, &self.bodies, left, margin);
    }

    #[inline(always)]
    fn hold_joints(&mut self, model: &Model) {
        let (constants, bodies) = (&self.constants[..], &mut self.bodies[..]);
        self.joints.measure(model, constants, bodies, &self.substep_params);
        self.joints.solve_friction(
            model,
            (constants, &mut self.state),
            bodies,
            &self.substep_params,
        );
        self.joints.solve(model, constants, bodies);
    }

    /// Hands the bodies' changes to their points, holds the lengths, and takes the Verlet step.
    #[inline(always)]
    fn move_points(&mut self, model: &Model) {
        let mut points = Points::new(model, &mut self.state);
        let mut inertias = model.layout.inertias.all(&self.constants);
        for (body, corners) in self.bodies.iter().zip(&model.topology.triangles) {
            let Some(inertia) = inertias.next() else { break };
            let (owned, change) = (inertia.ownership, body.change());
            for (&point, share) in corners.iter().zip([owned.x, owned.y, owned.z]) {
                let own = change.at(points.at(point) - body.centre);
                points.set_by(point, points.by(point) + own * share);
            }
        }
        links::hold_lengths(model, &self.constants, &mut self.state);
        plane::hold(model, &self.constants, &mut self.state, &self.params);
        let mut points = Points::new(model, &mut self.state);
        if self.pinned {
            for (index, corners) in model.topology.triangles.iter().enumerate() {
                let free = !draw::is_part(self.params.pinned, index);
                for &point in corners {
                    points.set_by(point, points.by(point).only(free));
                }
            }
        }
        points.advance();
    }

    /// Keeps the lanes that end with substep `done`, and after the last one puts them all back.
    #[inline(always)]
    fn set_aside(&mut self, model: &Model, done: u32) {
        self.contacts.report(model, &mut self.state);
        let strain = self.pairs.strain(self.zero).greater(self.joints.strain(self.zero));
        let report = Report { strain, ..model.layout.report.get(&self.state, 0) };
        model.layout.report.set(&mut self.state, 0, report);
        if self.endings.is_power_of_two() {
            return;
        }
        let state = &mut self.state[..model.layout.rotations.start()];
        let room = state.len() + PROGRESS_LEN * self.contacts.rows.len();
        self.finished.resize(room.max(self.finished.len()), self.zero);
        let (kept_state, kept_rows) = self.finished.split_at_mut(state.len());
        let (earlier, last) = (self.params.substeps.below(done as f32), done == self.substeps);
        merge(earlier, kept_state, state, last);
        for (kept, row) in kept_rows.chunks_exact_mut(PROGRESS_LEN).zip(&mut self.contacts.rows) {
            merge(earlier, kept, row, last);
        }
    }

    #[inline(always)]
    fn report(&mut self, model: &Model) {
        let (params, layout) = (&self.params, &model.layout);
        let (mending, rate) = (params.mending.above(0.5), params.substep.inverse());
        for (velocity, &kept) in
            self.state[layout.velocities.start()..].iter_mut().zip(&self.velocities)
        {
            *velocity = F::select(mending, kept, *velocity * rate);
        }
        self.hardest = self.contacts.hardest(self.zero);
        let length_error = links::length_error(model, &self.constants, &self.state);
        let (root, squeeze) = self.draw(model);
        let (points, mut checksum) = (Points::new(model, &mut self.state), root.square());
        let mut inertias = layout.inertias.all(&self.constants);
        for (body, &[a, b, c]) in self.bodies.iter_mut().zip(&model.topology.triangles) {
            let Some(inertia) = inertias.next() else { break };
            body.set_moving(&inertia, [points.by(a), points.by(b), points.by(c)]);
            checksum = checksum + (body.last.turn.square() + body.last.shift.square());
        }
        for (index, part) in self.drawn.iter().enumerate() {
            layout.rotations.set(&mut self.state, index, part.rotation);
        }
        let report =
            Report { root, length_error, squeeze, checksum, ..layout.report.get(&self.state, 0) };
        layout.report.set(&mut self.state, 0, report);
        outline::trace(model, &self.constants, &self.bodies, &mut self.state[layout.state_len..]);
    }
}

/// Takes the `earlier` lanes from `kept` and the others from `live`: into `live` if it is the `last`
/// time, and otherwise into `kept`.
#[inline(always)]
fn merge<F: Lanes>(earlier: F::Mask, kept: &mut [F], live: &mut [F], last: bool) {
    for (kept, live) in kept.iter_mut().zip(live) {
        let merged = F::select(earlier, *kept, *live);
        *if last { live } else { kept } = merged;
    }
}
