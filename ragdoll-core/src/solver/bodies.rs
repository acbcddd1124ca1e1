//! A figure's parts as rigid bodies for one slice: loaded from its points, moved, and written back.
//!
//! Integration is Verlet. Centres of mass move in straight lines, and joint impulses use the lever
//! arms from the start of the substep, so that the parts meet again at its end: SHAKE (Ryckaert,
//! Ciccotti and Berendsen, 1977), for whole parts. This conserves linear and angular momentum.

use super::body::Body;
use super::params::{SliceParams, SubstepParams};
use super::tree::{JointTerm, Spatial, System, Tree};
use crate::lanes::{Lanes, M3, Q4, Record, Symmetric, V3, record, true_hinge};
use crate::rig::{Connection, Model, Residual};

record! {
    /// All that a substep changes about a part.
    struct Motion {
        /// For a hinged part, W and X are instead the cosine and sine of half its bend from the
        /// middle of its range.
        rotation: Q4<F>,
        centre: V3<F>,
        /// The centre of mass's velocity in the last substep, in m/s; then the angular velocity and
        /// angular momentum about that centre, in rad/s and kg·m²/s.
        velocity: V3<F>,
        spin: V3<F>,
        momentum: V3<F>,
    }
}

record! {
    /// A part's world-space quantities, derived from its [`Motion`].
    struct Placed {
        body: Body<F>,
        rotation: Q4<F>,
        /// About the centre of mass, in world space.
        inertia: Symmetric<F>,
        /// From the parent's origin to this part's.
        offset: V3<F>,
        /// For the coming substep: the centripetal term in the centre's velocity about the origin,
        /// in m/s, and the gyroscopic term taken from the angular momentum.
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

    /// Fits the parts to the points of a `state`. Call `place` and then `add_momenta` next.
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

    /// Adds each part's angular momentum to its residual. Needs the inertias from `place`.
    #[inline(always)]
    pub fn add_momenta(&mut self) {
        for (motion, placed) in self.motions.iter_mut().zip(&self.placed) {
            motion.momentum += placed.inertia * motion.spin;
        }
    }

    /// Computes each part's pose. In the lanes of `closing` it also closes the joints' gaps,
    /// keeping the centre of mass or the pinned part in place. Returns the square of the widest
    /// gap.
    #[inline(always)]
    pub fn place(
        &mut self,
        model: &Model,
        constants: &[F],
        params: &SliceParams<F>,
        closing: F::Mask,
    ) -> F {
        self.find_rotations(model, constants);
        self.find_frames(model, constants);
        self.close_joints(model, constants, params, closing)
    }

    /// Computes each part's world rotation. A hinged part's follows from its parent's and its bend.
    #[inline(always)]
    fn find_rotations(&mut self, model: &Model, constants: &[F]) {
        let (topology, layout) = (&model.topology, &model.layout);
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
    }

    /// Computes each part's body and world inertia from its rotation.
    #[inline(always)]
    fn find_frames(&mut self, model: &Model, constants: &[F]) {
        let layout = &model.layout;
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
    }

    /// Translates the parts so that their joints meet, in the lanes of `closing`. Returns the
    /// square of the widest gap.
    #[inline(always)]
    fn close_joints(
        &mut self,
        model: &Model,
        constants: &[F],
        params: &SliceParams<F>,
        closing: F::Mask,
    ) -> F {
        let (topology, layout, zero) = (&model.topology, &model.layout, params.substep.zero());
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

    /// Gives the tree each part's inertia and unconstrained momentum. Gravity acts for the `kick`
    /// seconds since the middle of the last substep.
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
                // The hinge's axis turns with the parent, so take it at the middle of the substep.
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

    /// Adopts the tree's velocities, and advances the parts by them for `time`.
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

    /// Displaces the parts in `lanes` by a `share` of the tree's solution. Their spins turn with
    /// them, so kinetic energy is unchanged.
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

    /// A part's [`Motion::rotation`] after turning at the tree's angular velocity for `time`.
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

    /// Holds the root of each flat figure to its plane. The other parts are on hinges, so they
    /// cannot leave the plane.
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

    /// Projects each flat figure back onto its plane, removing the drift that `stiffen_plane`
    /// leaves.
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

    /// Writes the placed parts' points and rotations to `state`. Each body is left with the
    /// velocity of its points, and the difference is kept as a residual.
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
