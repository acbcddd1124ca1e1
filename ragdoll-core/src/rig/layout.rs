//! What the solver reads: a rig's connections, and the two rows of numbers that they index.
//!
//! Each part is a triangle of points. Its frame has its origin at its joint.

use crate::lanes::{MAX_WIDTH, Q4, Record, Symmetric, Table, V3, record};

/// How a rig's points and parts are connected. Figures that agree on it can share a pack, whatever
/// their sizes.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Topology {
    pub point_count: usize,
    /// The part whose frame places each point.
    pub owners: Vec<usize>,
    /// Each part's three points.
    pub triangles: Vec<[usize; 3]>,
    pub root: usize,
    /// Parents before children.
    pub joints: Vec<Connection>,
    /// For each part, its joint's place among those. The root has none.
    pub joint_of: Vec<Option<usize>>,
    /// The joints of each hip and knee that a hamstring couples.
    pub hamstrings: Vec<[usize; 2]>,
    /// The part of each capsule that meets scenery, parents first.
    pub world_capsules: Vec<usize>,
    /// The most contacts with scenery that each part has.
    pub contact_room: Vec<u16>,
    /// The part of each capsule that other parts collide with.
    pub self_capsules: Vec<usize>,
    /// Those of them that stop each other.
    pub pairs: Vec<[usize; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Connection {
    pub parent: usize,
    pub child: usize,
    pub hinge: bool,
}

record! {
    /// Finds a part from its triangle. Each vector holds weights of the two edges from the first point,
    /// and of their cross product.
    struct Triangle {
        /// Its X and Y axes, and the way from the first point to its centre of mass.
        x: V3<F>,
        y: V3<F>,
        centre: V3<F>,
        /// One over the squared cross product, and over the sum of the squared edges.
        inverse_area: F,
        inverse_spread: F,
    }
}

record! {
    struct Part {
        mass: F,
        mass_share: F,
        /// Of mass, in its own frame, and the inertia about that in kg·m².
        centre: V3<F>,
        inertia: Symmetric<F>,
        /// One over its least moment of inertia, or a little more.
        softest: F,
        /// The impulse with which a contact resists each m/s, in kg.
        contact_stiffness: F,
        /// Its origin, and its rotation with a hinge at zero, in its parent's frame.
        origin: V3<F>,
        neutral: Q4<F>,
    }
}

record! {
    struct Joint {
        /// The middle of the range in the parent's frame, and that rotation's X and Y axes.
        middle: Q4<F>,
        middle_x: V3<F>,
        middle_y: V3<F>,
        /// Of the twist about the child's Y axis that takes its X axis to the middle's.
        untwist_cos: F,
        untwist_sin: F,
        /// One over the squared tangent of half the cone's half angle, about X and about Z.
        cone_x: F,
        cone_z: F,
        /// Of half the width of the twist, or of a hinge's bend.
        range_cos: F,
        range_sin: F,
        /// The angular impulse with which a limit resists each rad/s, in kg·m². Zero if it has none.
        limit_stiffness: F,
        /// In N·m, and in N·m·s.
        friction: F,
        /// Friction for each m/s² of weight, and what that is greater by at rest, in kg·m.
        weight_friction: F,
        stiction: F,
        damping: F,
        end_damping: F,
        /// One over the angle in which that rises: of the swing, and of the twist or bend.
        inverse_swing_zone: F,
        inverse_range_zone: F,
        /// The torque that unlocks a knee on the figure's left and on its right, for each m/s² of
        /// gravity, in kg·m. Zero for any other joint.
        unlock_left: F,
        unlock_right: F,
        /// One over the bend from its stop by which that has faded.
        inverse_unlock_zone: F,
        /// The damping with which a leg on each side holds out while the other gives way, likewise.
        prop_left: F,
        prop_right: F,
    }
}

record! {
    /// Limits a thigh's lift by its knee's bend.
    struct Hamstring {
        /// The way that the thigh hangs, in its parent's frame.
        down: V3<F>,
        /// The cosine of the lift that a straight knee allows.
        cos: F,
        /// The knee's bend from straight has a half angle whose sine is the sum of these, times the
        /// sine and the cosine of its half angle from the middle of its range.
        bend_sin: F,
        bend_cos: F,
        /// The cosine of the widest angle between its thigh and the other.
        stride_cos: F,
    }
}

record! {
    /// A capsule in its part's frame.
    struct Capsule { from: V3<F>, along: V3<F>, radius: F, }
}

record! {
    /// What a part's momenta differ by from those that its points' velocities give. A Verlet point
    /// moves along the chord of its arc, and its velocity is kept along the tangent.
    struct Residual {
        /// In m/s, and in kg·m²/s.
        velocity: V3<F>,
        momentum: V3<F>,
    }
}

record! {
    /// How scenery pushed a part in the last substep, which the next starts from.
    struct Patch {
        /// The sum of the forces along the normals, in newtons.
        load: F,
        /// Of friction, in newtons and N·m.
        force: V3<F>,
        torque: V3<F>,
    }
}

record! {
    /// The last force between two of a figure's parts, or in a hamstring, in newtons.
    struct GapForce {
        /// Which gap it is in. Zero for none.
        key: F,
        force: V3<F>,
    }
}

record! {
    /// The torques in a joint in the last substep, which the next starts from, in N·m.
    struct JointTorques {
        friction: V3<F>,
        /// Of the limit on its twist or bend, and on its swing.
        range: F,
        swing: F,
    }
}

record! {
    /// What a figure as a whole carries from slice to slice.
    struct Carry {
        /// The length of its last substep, in seconds. Its velocities are half of that old.
        substep: F,
        /// How far depenetration has been slowed by getting nowhere, 0 to 1.
        doubt: F,
        /// The sum of the errors that it should have brought them under, in metres.
        promised: F,
    }
}

record! {
    /// What the solver says of a figure after a slice of time.
    struct Report {
        /// The root's origin.
        root: V3<F>,
        /// The farthest that a substep left a joint's two sides apart, before closing it, in metres.
        length_error: F,
        /// How deep it is left in scenery, in metres.
        depth: F,
        /// Not finite if the state is not.
        checksum: F,
    }
}

record! {
    /// Where a capsule's axis is, and the velocities of its two ends in m/s.
    struct Stretch { start: V3<F>, along: V3<F>, first: V3<F>, last: V3<F>, }
}

record! {
    /// Where a whole figure is and how fast it moves.
    struct Extent {
        min: V3<F>,
        max: V3<F>,
        /// Of the root part, in m/s.
        velocity: V3<F>,
        /// Of the fastest end of a capsule, and the same relative to the root, in m/s.
        speed: F,
        inner_speed: F,
        /// Of the fastest part, in rad/s.
        spin: F,
    }
}

/// Where everything lies in a rig's constants, and in a figure's state and outline.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Layout {
    pub triangles: Table<Triangle<f32>>,
    pub parts: Table<Part<f32>>,
    pub joints: Table<Joint<f32>>,
    pub hamstrings: Table<Hamstring<f32>>,
    pub self_capsules: Table<Capsule<f32>>,
    pub world_capsules: Table<Capsule<f32>>,
    /// How near each pair's axes may come.
    pub clearances: Table<f32>,
    /// Each point in its owner's frame.
    pub places: Table<V3<f32>>,
    pub constants_len: usize,

    /// Relative to the figure's origin, and in m/s.
    pub positions: Table<V3<f32>>,
    pub velocities: Table<V3<f32>>,
    pub residuals: Table<Residual<f32>>,
    pub carry: Table<Carry<f32>>,
    /// From here to the rotations is what substeps change.
    pub patches: Table<Patch<f32>>,
    pub torques: Table<JointTorques<f32>>,
    pub gap_forces: Table<GapForce<f32>>,
    /// The end of what a slice reads. The rest it only writes.
    pub carried_len: usize,
    /// The impulse of friction on each part over the slice, in N·s.
    pub friction_impulses: Table<V3<f32>>,
    pub report: Table<Report<f32>>,
    pub rotations: Table<Q4<f32>>,
    pub state_len: usize,

    /// After each world capsule's [`Stretch`]. Those lie field by field, so that one can be in each lane.
    pub extent: Table<Extent<f32>>,
    pub outline_len: usize,
}

impl Topology {
    /// How many limits lie off the tree: each hamstring, and the stride between two.
    #[inline(always)]
    pub fn tendons(&self) -> usize {
        self.hamstrings.len() + usize::from(self.hamstrings.len() == 2)
    }

    /// The most contacts with scenery that a figure has.
    pub fn most_contacts(&self) -> usize {
        self.contact_room.iter().map(|&room| usize::from(room)).sum()
    }

    /// The most joints between a part and the root.
    pub fn depth(&self) -> usize {
        let above = |&part: &usize| Some(self.joints[self.joint_of[part]?].parent);
        let depths = self
            .joints
            .iter()
            .map(|joint| std::iter::successors(Some(joint.parent), above).count());
        depths.max().unwrap_or(0)
    }

    /// How many [`GapForce`]s a figure keeps.
    #[inline(always)]
    pub fn remembered_gaps(&self) -> usize {
        (self.triangles.len() / 2).max(self.triangles.len().saturating_sub(6))
    }
}

impl Layout {
    pub fn new(topology: &Topology) -> Self {
        let (parts, joints, points) =
            (topology.triangles.len(), topology.joints.len(), topology.point_count);
        let (constants, state) = (&mut 0, &mut 0);
        let self_capsules = Table::append(constants, topology.self_capsules.len());
        let world_capsules = topology.world_capsules.len();
        let outline = &mut (world_capsules * Stretch::<f32>::LEN);
        let last_lane = *outline + world_capsules.next_multiple_of(MAX_WIDTH) - world_capsules;
        Self {
            triangles: Table::append(constants, parts),
            parts: Table::append(constants, parts),
            joints: Table::append(constants, joints),
            hamstrings: Table::append(constants, topology.hamstrings.len()),
            self_capsules,
            // They are the same capsules, unless there are boxes.
            world_capsules: if topology.world_capsules == topology.self_capsules {
                self_capsules
            } else {
                Table::append(constants, world_capsules)
            },
            clearances: Table::append(constants, topology.pairs.len()),
            places: Table::append(constants, points),
            constants_len: constants.next_multiple_of(MAX_WIDTH),
            positions: Table::append(state, points),
            velocities: Table::append(state, points),
            residuals: Table::append(state, parts),
            carry: Table::append(state, 1),
            patches: Table::append(state, parts),
            torques: Table::append(state, joints),
            gap_forces: Table::append(state, topology.remembered_gaps()),
            carried_len: state.next_multiple_of(MAX_WIDTH),
            friction_impulses: Table::append(state, parts),
            report: Table::append(state, 1),
            rotations: Table::append(state, parts),
            state_len: state.next_multiple_of(MAX_WIDTH),
            extent: Table::append(outline, 1),
            outline_len: last_lane.max(*outline).next_multiple_of(MAX_WIDTH),
        }
    }
}
