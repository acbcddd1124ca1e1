//! A figure's parts for the length of one slice: taken from its points, moved, and written back.
//!
//! The step is Verlet's. Centres of mass go in straight lines, and joints push along the arms that they
//! have as a substep starts, so that they meet again as it ends: SHAKE (Ryckaert, Ciccotti and Berendsen,
//! 1977), for whole parts. That keeps linear and angular momentum, and a spinning body spinning.

use super::body::Body;
use super::params::{SliceParams, SubstepParams};
use super::tree::{JointTerm, Spatial, System, Tree};
use crate::lanes::{Lanes, M3, Q4, Record, Symmetric, V3, record, true_hinge};
use crate::rig::{Connection, Model, Residual};

record! {
    /// All that a substep changes about a part.
    struct Motion {
        /// For a part on a hinge, W and X are its bend from the middle of its range instead.
        rotation: Q4<F>,
        centre: V3<F>,
        /// Of the centre in the last substep, in m/s, and about it in rad/s and kg·m²/s.
        velocity: V3<F>,
        spin: V3<F>,
        momentum: V3<F>,
    }
}

record! {
    /// What follows from that.
    struct Placed {
        body: Body<F>,
        rotation: Q4<F>,
        /// About its centre, in world space.
        inertia: Symmetric<F>,
        /// From its parent's origin to its own.
        offset: V3<F>,
        /// What the spin adds to the move of its centre about its origin, in m/s, and what turning takes
        /// from its angular momentum, over the coming substep.
        chord: V3<F>,
        precession: V3<F>,
    }
}

pub(crate) struct Bodies<F> {
    pub(super) motions: Vec<Motion<F>>,
    pub(super) placed: Vec<Placed<F>>,
}

impl<F: Lanes> Bodies<F> {
    pub fn new() -> Self {
        Self { motions: vec![], placed: vec![] }
    }

    pub fn shape(&mut self, zero: F, parts: usize) {
        self.motions.resize(parts, Motion::filled(zero));
        self.placed.resize(parts, Placed::filled(zero));
    }

    /// Takes the parts from the points of a `state`. They have yet to be placed, and given their momenta.
    #[inline(always)]
    pub fn load(&mut self, model: &Model, constants: &[F], state: &[F]) {
        for (part, motion) in self.motions.iter_mut().enumerate() {
            let body = Body::fit(model, constants, state, part);
            let Residual { velocity, momentum } = model.layout.residuals.get(state, part);
            let rotation = Q4::from_axes([body.axes.x, body.axes.y, body.axes.z]).unit();
            *motion = Motion {
                rotation,
                centre: body.centre(),
                velocity: body.velocity + velocity,
                spin: body.spin,
                momentum,
            };
        }
        for (index, joint) in model.topology.joints.iter().enumerate().rev().filter(|it| it.1.hinge)
        {
            let middle = self.motions[joint.parent]
                .rotation
                .after(model.layout.joints.get(constants, index).middle);
            let bend = middle.reversed().after(self.motions[joint.child].rotation);
            let (side, zero) = (bend.w.side(), bend.w.zero());
            self.motions[joint.child].rotation =
                Q4 { v: V3 { x: bend.v.x * side, y: zero, z: zero }, w: bend.w * side };
        }
    }

    /// Finishes loading parts that have been placed.
    #[inline(always)]
    pub fn add_momenta(&mut self) {
        for (motion, placed) in self.motions.iter_mut().zip(&self.placed) {
            motion.momentum += placed.inertia * motion.spin;
        }
    }

    /// Works out where each part is, and in the lanes of `closing` puts them end to end, about their
    /// centre of mass or the part that is pinned. Returns the square of the widest gap.
    #[inline(always)]
    pub fn place(
        &mut self,
        model: &Model,
        constants: &[F],
        params: &SliceParams<F>,
        closing: F::Mask,
    ) -> F {
        let (topology, layout, zero) = (&model.topology, &model.layout, params.substep.zero());
        self.placed[topology.root].rotation = self.motions[topology.root].rotation;
        for (index, joint) in topology.joints.iter().enumerate() {
            let own = self.motions[joint.child].rotation;
            self.placed[joint.child].rotation = if joint.hinge {
                let Q4 { v, w } = layout.joints.get(constants, index).middle;
                let (sin, cos) = (own.v.x, own.w);
                let bent = V3 {
                    x: v.x * cos + w * sin,
                    y: v.y * cos + v.z * sin,
                    z: v.z * cos - v.y * sin,
                };
                self.placed[joint.parent].rotation.after(Q4 { v: bent, w: w * cos - v.x * sin })
            } else {
                own
            };
        }
        for (index, (placed, motion)) in self.placed.iter_mut().zip(&self.motions).enumerate() {
            let (part, [x, y, z]) = (layout.parts.get(constants, index), placed.rotation.axes());
            let axes = M3 { x, y, z };
            let arm = axes * part.centre;
            placed.body = Body {
                origin: motion.centre - arm,
                axes,
                arm,
                velocity: motion.velocity,
                spin: motion.spin,
            };
            placed.inertia = part.inertia.turned(&axes);
        }
        // Until the parts have been moved, `chord` holds how far each is to go.
        let (mut widest, mut mean, mut held) = (zero, V3::all(zero), V3::all(zero));
        let pinned = F::any(params.pinned.above(-0.5));
        self.placed[topology.root].chord = mean;
        for &Connection { parent, child, .. } in &topology.joints {
            let (part, parent) = (layout.parts.get(constants, child), &self.placed[parent]);
            let offset = parent.body.axes * part.origin;
            let gap = (parent.body.origin - self.placed[child].body.origin + offset).only(closing);
            let shift = parent.chord + gap;
            (self.placed[child].offset, self.placed[child].chord) = (offset, shift);
            widest = widest.greater(gap.square());
            mean += shift * part.mass_share;
            if pinned {
                held = V3::select(params.pins(child), shift, held);
            }
        }
        let anchor = V3::select(params.pinned.below(-0.5), mean, held);
        for (placed, motion) in self.placed.iter_mut().zip(&mut self.motions) {
            motion.centre += placed.chord - anchor;
            placed.body.origin = motion.centre - placed.body.arm;
        }
        widest
    }

    /// Gives the tree each part's inertia, and the momentum that it would have if nothing held it.
    /// Gravity acts for the `kick` seconds since the middle of the last substep.
    #[inline(always)]
    pub(super) fn weigh(
        &mut self,
        model: &Model,
        constants: &[F],
        params: &SliceParams<F>,
        substep: &SubstepParams<F>,
        kick: F,
        tree: &mut Tree<F>,
    ) {
        let (half, none) = (substep.time.times(0.5), V3::all(kick.zero()));
        tree.factors[model.topology.root].bias = none;
        for &Connection { parent, child, hinge } in &model.topology.joints {
            let (spin, placed) = (self.placed[parent].body.spin, &self.placed[child]);
            let bias = tree.factors[parent].bias + (spin * half).cross(spin.cross(placed.offset));
            let factor = &mut tree.factors[child];
            (factor.offset, factor.bias) = (placed.offset, bias);
            if hinge {
                // The axis turns with the parent, and this is where it is half way.
                factor.axis = placed.body.axes.x + (spin * half).cross(placed.body.axes.x);
            }
        }
        let fall = params.gravity * kick + params.carrier_velocity * (-substep.glide).plus(1.0);
        for (index, (placed, motion)) in self.placed.iter_mut().zip(&self.motions).enumerate() {
            let (mass, Body { arm, spin, .. }) =
                (model.layout.parts.get(constants, index).mass, placed.body);
            let (turn, momentum) = (spin * half, motion.momentum * substep.glide);
            (placed.chord, placed.precession) = (turn.cross(spin.cross(arm)), turn.cross(momentum));
            let velocity =
                motion.velocity * substep.glide + fall - placed.chord - tree.factors[index].bias;
            let momentum =
                Spatial { angular: momentum - placed.precession, linear: velocity * mass };
            tree.systems[index] = System::of(mass, arm, &placed.inertia, momentum);
        }
        tree.terms[model.topology.root] = JointTerm::filled(kick.zero());
    }

    /// Gives the tree each part's inertia alone.
    #[inline(always)]
    pub(super) fn weigh_at_rest(&self, model: &Model, constants: &[F], tree: &mut Tree<F>) {
        let zero = constants[0].zero();
        for (index, Placed { body, inertia, offset, .. }) in self.placed.iter().enumerate() {
            let mass = model.layout.parts.get(constants, index).mass;
            tree.systems[index] = System::of(mass, body.arm, inertia, Spatial::filled(zero));
            tree.terms[index] = JointTerm::filled(zero);
            let factor = &mut tree.factors[index];
            (factor.offset, factor.bias, factor.axis) = (*offset, V3::all(zero), body.axes.x);
        }
    }

    /// Takes the tree's velocities, and moves on by them for `time`.
    #[inline(always)]
    pub(super) fn integrate(&mut self, model: &Model, tree: &Tree<F>, time: F) {
        for (index, (motion, placed)) in self.motions.iter_mut().zip(&self.placed).enumerate() {
            let Spatial { angular, linear } = tree.velocities[index];
            motion.velocity =
                linear + tree.factors[index].bias + angular.cross(placed.body.arm) + placed.chord;
            (motion.spin, motion.momentum) =
                (angular, placed.inertia * angular + placed.precession);
            motion.centre += motion.velocity * time;
        }
        for part in 0..self.motions.len() {
            self.motions[part].rotation = self.turned(model, tree, part, time);
        }
    }

    /// Moves the parts in `lanes` by a `share` of the tree's velocities. Their energy of motion stays as
    /// it is, since their spins turn with them.
    #[inline(always)]
    pub(super) fn displace(&mut self, model: &Model, tree: &Tree<F>, share: F, lanes: F::Mask) {
        for part in 0..self.motions.len() {
            let (Spatial { angular, linear }, rotation) =
                (tree.velocities[part], self.turned(model, tree, part, share));
            let (motion, turn) = (&mut self.motions[part], (angular * share).only(lanes));
            motion.rotation = Q4::select(lanes, rotation, motion.rotation);
            motion.centre += (linear * share).only(lanes) + turn.cross(self.placed[part].body.arm);
            motion.spin += turn.cross(motion.spin);
            motion.momentum += turn.cross(motion.momentum);
        }
    }

    /// A part's [`Motion::rotation`] after it has turned as the tree has it for `time`.
    #[inline(always)]
    fn turned(&self, model: &Model, tree: &Tree<F>, part: usize, time: F) -> Q4<F> {
        let (own, spin) = (self.motions[part].rotation, tree.velocities[part].angular);
        match model.topology.joint_of[part].map(|joint| model.topology.joints[joint]) {
            Some(Connection { parent, hinge: true, .. }) => {
                let half = (spin - tree.velocities[parent].angular)
                    .dot(self.placed[part].body.axes.x)
                    * time.times(0.5);
                let (sin, cos) = (own.v.x + own.w * half, own.w - own.v.x * half);
                let unit = (sin * sin + cos * cos).plus(1e-30).sqrt().inverse() * cos.side();
                Q4 { v: V3 { x: sin * unit, ..own.v }, w: cos * unit }
            }
            _ => own.advanced(spin * time),
        }
    }

    /// Holds the root of each flat figure to its plane. Its other parts hang on hinges, and cannot leave it.
    #[inline(always)]
    pub(super) fn stiffen_plane(&self, model: &Model, params: &SliceParams<F>, tree: &mut Tree<F>) {
        let flat = params.facing.abs().above(0.5);
        if F::any(flat) {
            let mass = params.mass.times(1e3).only(flat);
            let (system, moment) =
                (&mut tree.systems[model.topology.root], mass * params.scale * params.scale);
            system.linear.diagonal.z = system.linear.diagonal.z + mass;
            system.angular.diagonal += V3 { x: moment, y: moment, z: mass.zero() };
        }
    }

    /// Takes out whatever has turned or moved a flat figure from its plane all the same.
    #[inline(always)]
    pub(super) fn flatten(&mut self, model: &Model, params: &SliceParams<F>) {
        let (flat, zero) = (params.facing.abs().above(0.5), params.facing.zero());
        if F::any(flat) {
            let half = zero.splat(std::f32::consts::FRAC_1_SQRT_2);
            let side_on = Q4 { v: V3 { x: zero, y: -params.facing * half, z: zero }, w: half };
            let root = &mut self.motions[model.topology.root].rotation;
            *root = Q4::select(flat, true_hinge(side_on, *root), *root);
            for Motion { centre, velocity, spin, momentum, .. } in &mut self.motions {
                (centre.z, velocity.z) =
                    (F::select(flat, params.plane, centre.z), velocity.z.only(!flat));
                for turning in [spin, momentum] {
                    (turning.x, turning.y) = (turning.x.only(!flat), turning.y.only(!flat));
                }
            }
        }
    }

    /// Writes the points and the rotations of parts that have been placed. Each body is left with the
    /// velocity that its points have.
    #[inline(always)]
    pub fn store(&mut self, model: &Model, constants: &[F], state: &mut [F]) {
        let (topology, layout) = (&model.topology, &model.layout);
        for joint in &topology.joints {
            let at_joint =
                self.placed[joint.parent].body.velocity_at(self.placed[joint.child].offset);
            let body = &mut self.placed[joint.child].body;
            body.velocity = at_joint + body.spin.cross(body.arm);
        }
        let mut lost = V3::all(constants[0].zero());
        for (index, (placed, motion)) in self.placed.iter().zip(&self.motions).enumerate() {
            lost += (motion.velocity - placed.body.velocity)
                * layout.parts.get(constants, index).mass_share;
        }
        for (index, (placed, motion)) in self.placed.iter_mut().zip(&self.motions).enumerate() {
            placed.body.velocity += lost;
            let velocity = motion.velocity - placed.body.velocity;
            let momentum = motion.momentum - placed.inertia * motion.spin;
            layout.residuals.set(state, index, Residual { velocity, momentum });
            layout.rotations.set(state, index, placed.rotation);
        }
        for (point, &owner) in topology.owners.iter().enumerate() {
            let body = &self.placed[owner].body;
            let arm = body.axes * layout.places.get(constants, point);
            layout.positions.set(state, point, body.origin + arm);
            layout.velocities.set(state, point, body.velocity_at(arm));
        }
    }
}
