//! Finds the velocities of all a figure's parts at once, such that its joints hold.
//!
//! Parts are eliminated from the leaves to the root, and solved from the root back out, as in the
//! articulated-body algorithm (Featherstone, 1983; Baraff, *Linear-Time Dynamics using Lagrange
//! Multipliers*, 1996). So the result is exact at any ratio of masses. Contacts, limits, friction,
//! damping and motors come in as implicit terms, each a stiffness and an impulse.
//!
//! Each joint's speeds are kept scaled so that their squares sum to twice the kinetic energy. An
//! impulse then changes only the speeds between its part and the root, which lets rows be solved
//! between elimination and back substitution.

use crate::lanes::{Cholesky, Lanes, M3, Record, Symmetric, V3, record};
use crate::rig::{Connection, Topology};

record! {
    /// A part's angular velocity and the velocity of its origin; or an angular impulse about that
    /// origin, and a linear impulse.
    struct Spatial { angular: V3<F>, linear: V3<F>, }
}

record! {
    /// A part's spatial inertia about its origin, with the implicit terms' stiffness added, and its
    /// momentum.
    struct System {
        angular: Symmetric<F>,
        /// The off-diagonal block: angular momentum per unit of linear velocity.
        coupling: M3<F>,
        linear: Symmetric<F>,
        momentum: Spatial<F>,
    }
}

record! {
    /// The implicit term across a joint: a stiffness against the child's spin relative to its
    /// parent, in kg·m², and an angular impulse. A hinge uses only the X entries, for its axis.
    struct JointTerm { stiffness: Symmetric<F>, impulse: V3<F>, }
}

record! {
    /// The factorisation of an eliminated part. A hinge uses only the X of each vector of speeds.
    struct Factor {
        cholesky: Cholesky<F>,
        /// Map the parent's spin, and the velocity of the part's origin, to the scaled speeds that
        /// the joint loses. A hinge keeps its weights in the first columns.
        angular: M3<F>,
        linear: M3<F>,
        /// A hinge's axis.
        axis: V3<F>,
        /// From the parent's origin to this part's.
        offset: V3<F>,
        /// The centripetal part of the origin's velocity, which the joints' speeds leave out.
        bias: V3<F>,
    }
}

impl<F: Lanes> System<F> {
    /// The system of a `mass` centred at `arm`, with this `inertia` and `momentum` about that
    /// centre.
    #[inline(always)]
    pub fn of(mass: F, arm: V3<F>, inertia: &Symmetric<F>, momentum: Spatial<F>) -> Self {
        let lever = arm * mass;
        let mut angular = inertia.minus(&Symmetric::outer(lever, arm));
        angular.raise(lever.dot(arm));
        let momentum =
            Spatial { angular: momentum.angular + arm.cross(momentum.linear), ..momentum };
        Self { angular, coupling: M3::crossing(lever), linear: Symmetric::scalar(mass), momentum }
    }

    /// Adds a `stiffness` in every direction at `arm`, and an `impulse` there.
    #[inline(always)]
    pub fn hold_point(&mut self, arm: V3<F>, stiffness: F, impulse: V3<F>) {
        let lever = arm * stiffness;
        self.angular = self.angular.minus(&Symmetric::outer(lever, arm));
        self.angular.raise(lever.dot(arm));
        let M3 { x, y, z } = &mut self.coupling;
        (x.y, x.z, y.x) = (x.y + lever.z, x.z - lever.y, y.x - lever.z);
        (y.z, z.x, z.y) = (y.z + lever.x, z.x + lever.y, z.y - lever.x);
        self.linear.raise(stiffness);
        self.momentum.angular += arm.cross(impulse);
        self.momentum.linear += impulse;
    }

    /// Adds a `stiffness` along a `normal` whose moment about the origin is `lever`.
    #[inline(always)]
    pub fn stiffen(&mut self, normal: V3<F>, lever: V3<F>, stiffness: F) {
        let stiff_lever = lever * stiffness;
        self.angular += Symmetric::outer(stiff_lever, lever);
        self.coupling += M3::outer(stiff_lever, normal);
        self.linear += Symmetric::outer(normal * stiffness, normal);
    }

    /// Adds an `impulse` along a `normal` whose moment about the origin is `lever`.
    #[inline(always)]
    pub fn push(&mut self, normal: V3<F>, lever: V3<F>, impulse: F) {
        self.momentum.angular += lever * impulse;
        self.momentum.linear += normal * impulse;
    }

    /// Adds the system of a child whose origin is at `offset`.
    #[inline(always)]
    fn absorb(&mut self, child: &Self, offset: V3<F>) {
        let linear = child.linear.columns();
        let moment =
            M3 { x: offset.cross(linear.x), y: offset.cross(linear.y), z: offset.cross(linear.z) };
        let half = offset.x.splat(0.5);
        let mut mean = M3 { x: moment.x * half, y: moment.y * half, z: moment.z * half };
        mean += child.coupling;
        let rows = mean.transposed();
        let turned =
            M3 { x: offset.cross(rows.x), y: offset.cross(rows.y), z: offset.cross(rows.z) };
        self.angular += child.angular + turned.doubled();
        self.coupling += child.coupling;
        self.coupling += moment;
        self.linear += child.linear;
        self.momentum.angular += child.momentum.angular + offset.cross(child.momentum.linear);
        self.momentum.linear += child.momentum.linear;
    }
}

impl<F: Lanes> Factor<F> {
    /// Eliminates a ball joint from a `system`. Returns the joint's speeds, and the system that is
    /// left for the parent.
    #[inline(always)]
    fn free_ball(&mut self, system: &System<F>, term: &JointTerm<F>) -> (V3<F>, System<F>) {
        let (own, coupling, cholesky) = (system.angular.columns(), &system.coupling, self.cholesky);
        let angular = M3 {
            x: cholesky.forward(own.x),
            y: cholesky.forward(own.y),
            z: cholesky.forward(own.z),
        };
        let linear = M3 {
            x: cholesky.forward(coupling.x),
            y: cholesky.forward(coupling.y),
            z: cholesky.forward(coupling.z),
        };
        (self.angular, self.linear) = (angular, linear);
        let speeds = cholesky.forward(system.momentum.angular + term.impulse);
        let left = System {
            angular: system.angular.minus(&angular.gram()),
            coupling: M3 {
                x: coupling.x - angular.project(linear.x),
                y: coupling.y - angular.project(linear.y),
                z: coupling.z - angular.project(linear.z),
            },
            linear: system.linear.minus(&linear.gram()),
            momentum: self.remainder(false, system.momentum, speeds),
        };
        (speeds, left)
    }

    /// The same for a hinge.
    #[inline(always)]
    fn free_hinge(&mut self, system: &System<F>, term: &JointTerm<F>) -> (V3<F>, System<F>) {
        let (response, diagonal) = (system.angular * self.axis, system.angular.diagonal);
        let floor =
            (diagonal.x.abs() + diagonal.y.abs() + diagonal.z.abs()).times(3e-7).plus(1e-30);
        let inverse =
            (response.dot(self.axis).greater(floor) + term.stiffness.diagonal.x).sqrt().inverse();
        let (angular, linear) = (response * inverse, system.coupling.project(self.axis) * inverse);
        (self.cholesky.inverse.x, self.angular.x, self.linear.x) = (inverse, angular, linear);
        let x = (system.momentum.angular.dot(self.axis) + term.impulse.x) * inverse;
        let (speeds, mut coupling) = (V3 { x, y: x.zero(), z: x.zero() }, system.coupling);
        coupling += M3::outer(-angular, linear);
        let left = System {
            angular: system.angular.minus(&Symmetric::outer(angular, angular)),
            coupling,
            linear: system.linear.minus(&Symmetric::outer(linear, linear)),
            momentum: self.remainder(true, system.momentum, speeds),
        };
        (speeds, left)
    }

    /// What an angular impulse on its part does to the joint's speeds.
    #[inline(always)]
    pub fn response(&self, hinge: bool, impulse: V3<F>) -> V3<F> {
        if hinge {
            let x = impulse.dot(self.axis) * self.cholesky.inverse.x;
            V3 { x, y: x.zero(), z: x.zero() }
        } else {
            self.cholesky.forward(impulse)
        }
    }

    /// What is left of an `impulse` that has given the joint these `speeds`.
    #[inline(always)]
    pub fn remainder(&self, hinge: bool, impulse: Spatial<F>, speeds: V3<F>) -> Spatial<F> {
        let (angular, linear) = if hinge {
            (self.angular.x * speeds.x, self.linear.x * speeds.x)
        } else {
            (self.angular.project(speeds), self.linear.project(speeds))
        };
        Spatial { angular: impulse.angular - angular, linear: impulse.linear - linear }
    }
}

/// Everything is indexed by part. The root has a virtual ball joint on the *slider*, a virtual
/// joint that translates freely.
pub(crate) struct Tree<F> {
    pub(super) systems: Vec<System<F>>,
    pub(super) terms: Vec<JointTerm<F>>,
    pub(super) factors: Vec<Factor<F>>,
    pub(super) slider: Cholesky<F>,
    /// The scaled speeds of each joint, and after them the slider's.
    pub(super) speeds: Vec<V3<F>>,
    /// The solved velocities, without the bias.
    pub(super) velocities: Vec<Spatial<F>>,
}

impl<F: Lanes> Tree<F> {
    pub fn new(zero: F) -> Self {
        let (systems, terms, factors, speeds, velocities) = Default::default();
        Self { systems, terms, factors, slider: Cholesky::filled(zero), speeds, velocities }
    }

    /// Sizes the buffers for this many `parts`.
    pub fn shape(&mut self, zero: F, parts: usize) {
        self.systems.resize(parts, System::filled(zero));
        self.terms.resize(parts, JointTerm::filled(zero));
        self.factors.resize(parts, Factor::filled(zero));
        self.speeds.resize(parts + 1, V3::all(zero));
        self.velocities.resize(parts, Spatial::filled(zero));
    }

    /// Eliminates the parts from the leaves to the root. Needs the systems, the terms, and each
    /// factor's axis and offset.
    #[inline(always)]
    pub(super) fn eliminate(&mut self, topology: &Topology) {
        for &Connection { parent, child, hinge } in topology.joints.iter().rev() {
            let (factor, system, term) =
                (&mut self.factors[child], &self.systems[child], &self.terms[child]);
            let left;
            (self.speeds[child], left) = if hinge {
                factor.free_hinge(system, term)
            } else {
                factor.cholesky = Cholesky::of(&(system.angular + term.stiffness));
                factor.free_ball(system, term)
            };
            self.systems[parent].absorb(&left, factor.offset);
        }
        let root = topology.root;
        let (factor, system, term) =
            (&mut self.factors[root], &self.systems[root], &self.terms[root]);
        factor.cholesky = Cholesky::of(&(system.angular + term.stiffness));
        let left;
        (self.speeds[root], left) = factor.free_ball(system, term);
        self.slider = Cholesky::of(&left.linear);
        self.speeds[self.systems.len()] = self.slider.forward(left.momentum.linear);
    }

    /// Back substitution: turns the scaled speeds into velocities, from the root outward.
    #[inline(always)]
    pub(super) fn substitute(&mut self, topology: &Topology) {
        let (factor, linear) =
            (&self.factors[topology.root], self.slider.backward(self.speeds[self.systems.len()]));
        let angular = factor.cholesky.backward(self.speeds[topology.root] - factor.linear * linear);
        self.velocities[topology.root] = Spatial { angular, linear };
        for &Connection { parent, child, hinge } in &topology.joints {
            let (factor, Spatial { angular, linear }) =
                (&self.factors[child], self.velocities[parent]);
            let (linear, speeds) = (linear + angular.cross(factor.offset), self.speeds[child]);
            let turning = if hinge {
                let speed = speeds.x - factor.angular.x.dot(angular) - factor.linear.x.dot(linear);
                factor.axis * (speed * factor.cholesky.inverse.x)
            } else {
                factor.cholesky.backward(speeds - factor.angular * angular - factor.linear * linear)
            };
            self.velocities[child] = Spatial { angular: angular + turning, linear };
        }
    }
}
