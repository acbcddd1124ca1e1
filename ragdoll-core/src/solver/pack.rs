//! Figures of one topology, solved side by side, one in each lane.

use super::body::Body;
use super::contacts::{self, CONTACT_LEN};
use super::draw::{self, Drawn};
use super::joints::{Ends, Leeway};
use super::links;
use super::orders::{ORDERS_LEN, Orders, Tempo};
use super::pairs::{self, Pairs};
use super::plane;
use crate::lanes::{Lanes, Record, V3};
use crate::rig::{Model, Report};
use glam::Vec3;
use std::ops::Range;

/// The working memory of one pack. Its rows are filled before [`Pack::begin`], and emptied after the last
/// substep.
pub(crate) struct Pack<F> {
    zero: F,
    pub constants: Vec<F>,
    pub state: Vec<F>,
    pub contacts: Vec<F>,
    /// Where each part's contacts lie in `contacts`.
    pub ranges: Vec<Range<usize>>,
    /// The state and contacts of lanes that have had all their substeps.
    finished: Vec<F>,
    /// What the velocities were, for the lanes that are mending.
    velocities: Vec<F>,
    pub bodies: Vec<Body<F>>,
    orders: Orders<F>,
    tempo: Tempo<F>,
    /// The most that any lane takes.
    pub substeps: u32,
    leeways: Vec<Leeway<F>>,
    pairs: Pairs<F>,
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
        let orders = Orders::read(&[zero; ORDERS_LEN]);
        Self {
            zero,
            orders,
            tempo: Tempo::new(&orders, Vec3::ZERO, 0.0),
            substeps: 0,
            constants: vec![],
            state: vec![],
            contacts: vec![],
            ranges: vec![],
            finished: vec![],
            velocities: vec![],
            bodies: vec![],
            leeways: vec![],
            pairs: Pairs::new(),
            drawn: vec![],
            depths: vec![],
        }
    }

    /// Sizes the rows for `model`'s topology.
    pub fn shape(&mut self, model: &Model) {
        let (zero, parts) = (self.zero, model.topology.triangles.len());
        self.constants.resize(model.layout.constants_len, zero);
        self.state.resize(model.layout.state_len, zero);
        self.velocities.resize(3 * model.topology.point_count, zero);
        self.ranges.resize(parts, 0..0);
        self.bodies.resize(parts, Body::blank(zero));
        self.leeways.resize(model.topology.joints.len(), Leeway { swing: zero, twist: zero });
        self.drawn.resize(parts, Drawn::blank(zero));
        self.pairs.reserve(model);
        let contacts = 6 * model.feelers.len().min(64) * CONTACT_LEN;
        self.depths.clear();
        self.depths.reserve(contacts / CONTACT_LEN);
        self.contacts.clear();
        self.contacts.reserve(contacts);
        self.finished.clear();
        self.finished.reserve(contacts + model.layout.state_len);
    }

    /// Makes ready to carry out `orders`, once the rows are filled.
    #[inline(always)]
    pub fn begin(&mut self, model: &Model, orders: Orders<F>, gravity: Vec3, drag: f32) {
        let any = self.zero.splat(f32::MAX);
        self.leeways.fill(Leeway { swing: any, twist: any });
        let mending = orders.mending.above(0.5);
        for (velocity, kept) in
            self.state[model.layout.velocities.start()..].iter_mut().zip(&mut self.velocities)
        {
            *kept = *velocity;
            *velocity = *velocity * orders.substep.only(!mending);
        }
        self.state[model.layout.presses.start()..].fill(self.zero);
        self.finished.clear();
        (self.orders, self.tempo) = (orders, Tempo::new(&orders, gravity, drag));
        self.substeps = orders.substeps.greatest() as u32;
    }

    /// The first half of a substep, counted from 1. After it, other figures may push on `bodies`.
    pub fn open_substep(&mut self, model: &Model, substep: u32) {
        self.fit_bodies(model);
        if substep % pairs::REFRESH == 1 {
            if substep > 1 && self.orders.give.lanes().iter().any(|&give| give < f32::MAX) {
                self.draw(model);
                self.fit_bodies(model);
            }
            stage!(self, self.find_pairs(model, substep));
        }
        stage!(self, self.hold_joints(model));
        stage!(self, self.pairs.part(&mut self.bodies, &self.tempo));
    }

    /// The second half. Each lane takes its own number of substeps, and after the last all are drawn.
    pub fn close_substep(&mut self, model: &Model, substep: u32) {
        stage!(self, self.resolve_contacts(model));
        stage!(self, self.move_points(model, self.orders.pinned));
        if self.orders.substeps.lanes().contains(&(substep as f32)) {
            stage!(
                self,
                self.set_aside(model, self.orders.substeps, substep, substep == self.substeps)
            );
        }
        if substep == self.substeps {
            self.fit_bodies(model);
            stage!(self, self.report(model));
        }
    }

    fn fit_bodies(&mut self, model: &Model) {
        stage!(self, self.fit_each_body(model));
    }

    /// Poses the parts from the bodies, and returns the root's origin and how far it is squeezed.
    fn draw(&mut self, model: &Model) -> (V3<F>, F) {
        let Orders { pinned, give, .. } = self.orders;
        stage!(self, {
            let (constants, contacts) =
                (&self.constants[..], (&self.contacts[..], &self.ranges[..]));
            let shift = draw::pose(model, constants, &self.bodies, pinned, &mut self.drawn);
            let (lifted, wedged) =
                draw::lift(model, constants, &self.drawn, contacts, &mut self.depths, shift);
            let root = V3::select(pinned.below(0.0), lifted, shift);
            if F::any(give.below(f32::MAX)) {
                draw::absorb(model, constants, &self.drawn, root, give, &mut self.state);
            }
            (root, wedged.greater((lifted - root).length()))
        })
    }

    #[inline(always)]
    fn fit_each_body(&mut self, model: &Model) {
        let (tempo, pinned) = (&self.tempo, self.orders.pinned);
        let (at, by, state) = (model.layout.positions, model.layout.velocities, &self.state[..]);
        let any_pinned = F::any(pinned.above(-0.5));
        for (index, (body, &[a, b, c])) in
            self.bodies.iter_mut().zip(&model.topology.triangles).enumerate()
        {
            *body = Body::fit(
                &model.layout.inertias.get(&self.constants, index),
                [at.get(state, a), at.get(state, b), at.get(state, c)],
                [by.get(state, a), by.get(state, b), by.get(state, c)],
            );
            body.next.shift = body.next.shift * tempo.glide + tempo.fall;
            body.next.turn = body.next.turn * tempo.glide;
            if any_pinned {
                body.hold(draw::is_part(pinned, index));
            }
        }
    }

    #[inline(always)]
    fn find_pairs(&mut self, model: &Model, substep: u32) {
        let orders = &self.orders;
        let left = orders
            .substeps
            .plus(1.0 - substep as f32)
            .lesser(self.zero.splat(pairs::REFRESH as f32));
        let margin = orders.self_margin.only(left.above(0.0));
        self.pairs.find(model, &self.constants, &self.bodies, left, margin);
    }

    #[inline(always)]
    fn hold_joints(&mut self, model: &Model) {
        let tempo = &self.tempo;
        for (index, (connection, leeway)) in
            model.topology.joints.iter().zip(&mut self.leeways).enumerate()
        {
            let Ok([parent, child]) =
                self.bodies.get_disjoint_mut([connection.parent, connection.child])
            else {
                continue;
            };
            let joint = model.layout.joints.get(&self.constants, index);
            let mut drift = model.layout.drifts.get(&self.state, index);
            let mut ends = Ends { parent, child };
            if connection.hinge {
                leeway.swing = self.zero;
                ends.hold_hinge(&joint, &mut drift, leeway, tempo);
            } else {
                ends.hold_ball(&joint, &mut drift, leeway, tempo);
            }
            model.layout.drifts.set(&mut self.state, index, drift);
        }
    }

    #[inline(always)]
    fn resolve_contacts(&mut self, model: &Model) {
        for (index, (body, range)) in self.bodies.iter_mut().zip(&self.ranges).enumerate() {
            let grip = model.layout.grips.get(&self.state, index);
            let mut press = model.layout.presses.get(&self.state, index);
            let grip = contacts::touch(
                body,
                &mut self.contacts[range.clone()],
                grip,
                &mut press,
                &self.tempo,
            );
            model.layout.presses.set(&mut self.state, index, press);
            model.layout.grips.set(&mut self.state, index, grip);
        }
    }

    /// Hands the bodies' changes to their points, holds the lengths, and takes the Verlet step.
    #[inline(always)]
    fn move_points(&mut self, model: &Model, pinned: F) {
        let (at, by, state) =
            (model.layout.positions, model.layout.velocities, &mut self.state[..]);
        for (index, (body, corners)) in
            self.bodies.iter().zip(&model.topology.triangles).enumerate()
        {
            let owned = model.layout.inertias.get(&self.constants, index).ownership;
            for (&point, share) in corners.iter().zip([owned.x, owned.y, owned.z]) {
                by.set(
                    state,
                    point,
                    by.get(state, point) + body.change_at(at.get(state, point)) * share,
                );
            }
        }
        links::hold_lengths(model, &self.constants, state);
        plane::hold(model, &self.constants, state, &self.orders);
        if F::any(pinned.above(-0.5)) {
            for (index, corners) in model.topology.triangles.iter().enumerate() {
                for &point in corners {
                    by.set(state, point, by.get(state, point).only(!draw::is_part(pinned, index)));
                }
            }
        }
        for point in 0..model.topology.point_count {
            at.set(state, point, at.get(state, point) + by.get(state, point));
        }
    }

    /// Keeps the lanes that end with substep `done`, and after the `last` one puts them all back.
    #[inline(always)]
    fn set_aside(&mut self, model: &Model, substeps: F, done: u32, last: bool) {
        let mut strain = self.pairs.strain(self.zero);
        for leeway in &self.leeways {
            strain = strain.greater(leeway.swing).greater(leeway.twist);
        }
        let report = Report { strain, ..model.layout.report.get(&self.state, 0) };
        model.layout.report.set(&mut self.state, 0, report);
        if self.finished.is_empty() {
            if !last {
                self.finished.extend_from_slice(&self.state);
                self.finished.extend_from_slice(&self.contacts);
            }
            return;
        }
        let earlier = substeps.below(done as f32);
        let (state, contacts) = self.finished.split_at_mut(self.state.len());
        for (kept, live) in [(state, &mut self.state), (contacts, &mut self.contacts)] {
            for (kept, live) in kept.iter_mut().zip(live) {
                *live = F::select(earlier, *kept, *live);
                *kept = *live;
            }
        }
    }

    #[inline(always)]
    fn report(&mut self, model: &Model) {
        let orders = &self.orders;
        let (mending, rate) = (orders.mending.above(0.5), orders.substep.inverse());
        for (velocity, &kept) in
            self.state[model.layout.velocities.start()..].iter_mut().zip(&self.velocities)
        {
            *velocity = F::select(mending, kept, *velocity * rate);
        }
        let length_error = links::length_error(model, &self.constants, &self.state);
        let (root, squeeze) = self.draw(model);
        let mut checksum = root.square();
        for (index, (part, body)) in self.drawn.iter().zip(&self.bodies).enumerate() {
            model.layout.rotations.set(&mut self.state, index, part.rotation);
            checksum = checksum + body.last.turn.square() + body.last.shift.square();
        }
        let report = Report {
            root,
            length_error,
            squeeze,
            checksum,
            ..model.layout.report.get(&self.state, 0)
        };
        model.layout.report.set(&mut self.state, 0, report);
    }
}
