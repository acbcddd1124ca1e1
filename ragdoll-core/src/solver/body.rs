//! A part's triangle seen as a rigid body, for the length of one substep.
//!
//! Limits, friction and contacts push on this view, and the change is then handed back to the points
//! as a force and a couple, which keeps momentum. A part counts only its own share of a point that it
//! shares, so two parts that push on one point never push it too far.

use crate::lanes::{Lanes, V3};
use crate::rig::{EdgeWeights, Inertia, Model};

/// Movement over one substep: of the centre of mass in metres, and about it in radians.
#[derive(Clone, Copy)]
pub(crate) struct Movement<F> {
    pub shift: V3<F>,
    pub turn: V3<F>,
}

impl<F: Lanes> Movement<F> {
    /// The movement of the point at `arm` from the centre of mass.
    #[inline(always)]
    pub fn at(&self, arm: V3<F>) -> V3<F> {
        self.shift + self.turn.cross(arm)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Body<F> {
    pub centre: V3<F>,
    /// The body frame's `u`, `v` and `w`.
    pub axes: [V3<F>; 3],
    pub inverse_mass: F,
    /// Its inverse moment of inertia about the axis that it turns about most easily.
    pub softest: F,
    /// The inverse inertia tensor in world space: its diagonal, and its `yz`, `zx` and `xy` terms.
    diagonal: V3<F>,
    products: V3<F>,
    /// How it moved in the last substep.
    pub last: Movement<F>,
    /// How it will move in this one.
    pub next: Movement<F>,
}

impl<F: Lanes> EdgeWeights<F> {
    #[inline(always)]
    fn of(self, edges: [V3<F>; 2]) -> V3<F> {
        edges[0] * self.first + edges[1] * self.second
    }
}

impl<F: Lanes> Body<F> {
    pub fn blank(zero: F) -> Self {
        let none = V3::all(zero);
        let still = Movement { shift: none, turn: none };
        Self {
            centre: none,
            axes: [none; 3],
            inverse_mass: zero,
            softest: zero,
            diagonal: none,
            products: none,
            last: still,
            next: still,
        }
    }

    /// The rigid body nearest to three points `at`, which have just moved `by`.
    #[inline(always)]
    pub fn fit(inertia: &Inertia<F>, at: [V3<F>; 3], by: [V3<F>; 3]) -> Self {
        let mut body = Self::blank(inertia.inverse_mass.zero());
        body.place(inertia, at);
        body.set_moving(inertia, by);
        body.weigh(inertia);
        body
    }

    /// The first part of a fit: its centre and its axes.
    #[inline(always)]
    pub fn place(&mut self, inertia: &Inertia<F>, at: [V3<F>; 3]) {
        let edges = [at[1] - at[0], at[2] - at[0]];
        let (v, w) = (inertia.v.of(edges).unit(), edges[0].cross(edges[1]).unit());
        self.centre = at[0] + inertia.centre.of(edges);
        self.axes = [v.cross(w), v, w];
    }

    /// The second part: how it moved.
    #[inline(always)]
    pub fn set_moving(&mut self, inertia: &Inertia<F>, by: [V3<F>; 3]) {
        let ([u, v, w], moved) = (self.axes, [by[1] - by[0], by[2] - by[0]]);
        let (du, dv) = (inertia.u.of(moved), inertia.v.of(moved));
        let about_w = (v.dot(du) + u.dot(dv)) * inertia.u_share - u.dot(dv);
        let turn = u * w.dot(dv) - v * w.dot(du) + w * about_w;
        self.last = Movement { shift: by[0] + inertia.centre.of(moved), turn };
    }

    /// The third part, after which it can be pushed.
    #[inline(always)]
    pub fn weigh(&mut self, inertia: &Inertia<F>) {
        let ([u, v, _], moment) = (self.axes, inertia.inverse_moment);
        let (a, b) = (u * (moment.x - moment.z), v * (moment.y - moment.z));
        (self.inverse_mass, self.softest, self.next) = (inertia.inverse_mass, moment.y, self.last);
        self.diagonal = a.scaled(u) + b.scaled(v) + V3::all(moment.z);
        self.products =
            V3 { x: a.y * u.z + b.y * v.z, y: a.z * u.x + b.z * v.x, z: a.x * u.y + b.x * v.y };
    }

    /// One lane of it.
    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Body<f32> {
        let one = |v: &V3<F>| V3::from(v.lane(lane));
        let movement = |movement: &Movement<F>| Movement {
            shift: one(&movement.shift),
            turn: one(&movement.turn),
        };
        Body {
            centre: one(&self.centre),
            axes: self.axes.each_ref().map(one),
            inverse_mass: self.inverse_mass.lanes()[lane],
            softest: self.softest.lanes()[lane],
            diagonal: one(&self.diagonal),
            products: one(&self.products),
            last: movement(&self.last),
            next: movement(&self.next),
        }
    }

    /// Takes back what was done to a [`Body::lane`].
    pub fn set_lane(&mut self, lane: usize, body: &Body<f32>) {
        self.next.shift.set_lane(lane, body.next.shift);
        self.next.turn.set_lane(lane, body.next.turn);
    }

    /// Makes it immovable in the lanes of `held`.
    #[inline(always)]
    pub fn hold(&mut self, held: F::Mask) {
        self.inverse_mass = self.inverse_mass.only(!held);
        self.diagonal = self.diagonal.only(!held);
        self.products = self.products.only(!held);
        self.next =
            Movement { shift: self.next.shift.only(!held), turn: self.next.turn.only(!held) };
    }

    /// A vector in the body frame, in world space.
    #[inline(always)]
    pub fn outward(&self, local: V3<F>) -> V3<F> {
        self.axes[0] * local.x + self.axes[1] * local.y + self.axes[2] * local.z
    }

    /// The turn that an angular impulse gives.
    #[inline(always)]
    pub fn response(&self, v: V3<F>) -> V3<F> {
        let (d, p) = (self.diagonal, self.products);
        V3 {
            x: d.x * v.x + p.z * v.y + p.y * v.z,
            y: p.z * v.x + d.y * v.y + p.x * v.z,
            z: p.y * v.x + p.x * v.y + d.z * v.z,
        }
    }

    /// What a unit impulse along the unit `direction` does, when its moment about the centre of mass
    /// is `lever`: the movement, and how far its own point gives way.
    #[inline(always)]
    pub fn yielding(&self, direction: V3<F>, lever: V3<F>) -> (Movement<F>, F) {
        let turn = self.response(lever);
        (
            Movement { shift: direction * self.inverse_mass, turn },
            self.inverse_mass + turn.dot(lever),
        )
    }

    #[inline(always)]
    pub fn push(&mut self, unit: &Movement<F>, impulse: F) {
        self.next.shift += unit.shift * impulse;
        self.next.turn += unit.turn * impulse;
    }

    /// What has been added to its movement since the fit.
    #[inline(always)]
    pub fn change(&self) -> Movement<F> {
        Movement { shift: self.next.shift - self.last.shift, turn: self.next.turn - self.last.turn }
    }

    /// The same for the point at `position`.
    #[inline(always)]
    pub fn change_at(&self, position: V3<F>) -> V3<F> {
        self.change().at(position - self.centre)
    }
}

impl Body<f32> {
    /// A part of a figure in this `state`, moving in m/s.
    pub fn of(model: &Model, state: &[f32], part: usize) -> Self {
        let mut body = Self::blank(0.0);
        body.follow(model, state, part);
        body.weigh(&model.layout.inertias.get(&model.constants, part));
        body
    }

    /// Takes the place and the velocity of a part of a figure in this `state`.
    #[inline]
    pub fn follow(&mut self, model: &Model, state: &[f32], part: usize) {
        let (layout, corners) = (&model.layout, model.topology.triangles[part]);
        let inertia = layout.inertias.get(&model.constants, part);
        self.place(&inertia, corners.map(|point| layout.positions.get(state, point)));
        self.set_moving(&inertia, corners.map(|point| layout.velocities.get(state, point)));
    }
}
