//! What the solver reads: a rig's topology, and the layout of the rows of floats that hold its
//! constants and a figure's state.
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
    /// For each part, the index of its joint in `joints`. The root has none.
    pub joint_of: Vec<Option<usize>>,
    /// The joints of each hip and knee that a hamstring couples.
    pub hamstrings: Vec<[usize; 2]>,
    /// The part of each capsule that collides with scenery, parents first.
    pub world_capsules: Vec<usize>,
    /// The most contacts with scenery that each part has.
    pub contact_room: Vec<u16>,
    /// The part of each capsule that other parts collide with.
    pub self_capsules: Vec<usize>,
    /// The pairs of self capsules that collide.
    pub pairs: Vec<[usize; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Connection {
    pub parent: usize,
    pub child: usize,
    pub hinge: bool,
}

record! {
    /// Recovers a part's frame from its triangle. Each vector holds weights for the two edges from
    /// the first point, and for their cross product.
    struct Triangle {
        /// The part's X and Y axes, and the vector from the first point to its centre of mass.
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
        /// The centre of mass in the part's frame, and the inertia about it in kg·m².
        centre: V3<F>,
        inertia: Symmetric<F>,
        /// An upper bound on the inverse of the least moment of inertia.
        softest: F,
        /// The impulse with which a contact resists each m/s, in kg.
        contact_stiffness: F,
        /// The part's origin, and its rotation at zero joint angles, in its parent's frame.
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
        /// The cosine and sine of the twist about the child's Y axis that takes its X axis to
        /// `middle_x`.
        untwist_cos: F,
        untwist_sin: F,
        /// One over the squared tangent of half the cone's half angle, about X and about Z.
        cone_x: F,
        cone_z: F,
        /// The cosine and sine of half the width of the twist range, or of a hinge's bend range.
        range_cos: F,
        range_sin: F,
        /// The angular impulse with which a limit resists each rad/s, in kg·m². Zero for an
        /// unlimited joint.
        limit_stiffness: F,
        /// The friction torque that the desc sets, in N·m.
        friction: F,
        /// Friction torque for each m/s² of weight, and the static friction added to it, in kg·m.
        weight_friction: F,
        stiction: F,
        /// Damping throughout the range, and the damping added at its ends, in N·m·s.
        damping: F,
        end_damping: F,
        /// One over the angle across which the end damping rises: for the swing, and for the twist
        /// or bend.
        inverse_swing_zone: F,
        inverse_range_zone: F,
        /// The torque that unlocks a leg on the figure's left and on its right, for each m/s² of
        /// weight, in kg·m. Zero for a joint that is not in a leg.
        unlock_left: F,
        unlock_right: F,
        /// One over the bend, measured from the limit, at which the unlocking torque has faded out.
        inverse_unlock_zone: F,
        /// The damping with which a left and a right leg resist while the other side gives way, for
        /// each m/s² of weight.
        resist_left: F,
        resist_right: F,
    }
}

record! {
    /// Limits a thigh's lift by its knee's bend.
    struct Hamstring {
        /// The direction in which the thigh hangs, in its parent's frame.
        down: V3<F>,
        /// The cosine of the lift that a straight knee allows.
        cos: F,
        /// With θ the knee's angle from the middle of its range, the sine of half its bend from
        /// straight is `bend_sin` · sin(θ/2) + `bend_cos` · cos(θ/2).
        bend_sin: F,
        bend_cos: F,
        /// The cosine of the widest angle between the two thighs.
        stride_cos: F,
    }
}

record! {
    /// A capsule in its part's frame.
    struct Capsule { from: V3<F>, along: V3<F>, radius: F, }
}

record! {
    /// A part's true velocity and angular momentum, less those that its points' velocities imply. A
    /// Verlet point moves along the chord of its arc, while its velocity is kept along the tangent.
    struct Residual {
        /// In m/s, and in kg·m²/s.
        velocity: V3<F>,
        momentum: V3<F>,
    }
}

record! {
    /// The scenery's contact forces on a part in the last substep, for warm starting.
    struct Patch {
        /// The sum of the forces along the normals, in newtons.
        load: F,
        /// The friction force in newtons, and the friction torque in N·m.
        force: V3<F>,
        torque: V3<F>,
    }
}

record! {
    /// The last force between two of a figure's parts, or in a hamstring, in newtons.
    struct GapForce {
        /// Identifies the gap within its figure, from slice to slice. Zero for none.
        key: F,
        force: V3<F>,
    }
}

record! {
    /// A joint's torques in the last substep, for warm starting, in N·m.
    struct JointTorques {
        friction: V3<F>,
        /// The torque of the twist or bend limit, and that of the swing limit.
        range: F,
        swing: F,
    }
}

record! {
    /// The state of a whole figure that persists from slice to slice.
    struct Carry {
        /// The length of the last substep, in seconds. Velocities lag positions by half of this.
        substep: F,
        /// How much depenetration has been slowed for making no progress, 0 to 1.
        doubt: F,
        /// The total error that the last depenetration should have stayed under, in metres.
        promised: F,
    }
}

record! {
    /// The solver's results for a figure after a slice.
    struct Report {
        /// The root's origin.
        root: V3<F>,
        /// The widest gap that a substep left at a joint, before the parts were rejoined, in
        /// metres.
        length_error: F,
        /// The remaining penetration into scenery, in metres.
        depth: F,
        /// Not finite if the state is not.
        checksum: F,
    }
}

record! {
    /// A capsule's axis, and the velocities of its two ends in m/s.
    struct Stretch { start: V3<F>, along: V3<F>, first: V3<F>, last: V3<F>, }
}

record! {
    /// A whole figure's bounding box, and how fast it moves.
    struct Extent {
        min: V3<F>,
        max: V3<F>,
        /// The root part's velocity, in m/s.
        velocity: V3<F>,
        /// The greatest speed of any capsule end, and the greatest relative to the root, in m/s.
        speed: F,
        inner_speed: F,
        /// The greatest angular speed of any part, in rad/s.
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
    /// The least distance allowed between the axes of each pair of self capsules.
    pub clearances: Table<f32>,
    /// Each point in its owner's frame.
    pub places: Table<V3<f32>>,
    pub constants_len: usize,

    /// The points' positions relative to the figure's origin, and their velocities in m/s.
    pub positions: Table<V3<f32>>,
    pub velocities: Table<V3<f32>>,
    pub residuals: Table<Residual<f32>>,
    pub carry: Table<Carry<f32>>,
    /// Every substep updates the tables from here up to `rotations`.
    pub patches: Table<Patch<f32>>,
    pub torques: Table<JointTorques<f32>>,
    pub gap_forces: Table<GapForce<f32>>,
    /// The length of the state that a slice reads. The later tables are only written.
    pub carried_len: usize,
    /// The impulse of friction on each part over the slice, in N·s.
    pub friction_impulses: Table<V3<f32>>,
    pub report: Table<Report<f32>>,
    pub rotations: Table<Q4<f32>>,
    pub state_len: usize,

    /// Follows the world capsules' [`Stretch`]es, which are stored field by field so that each lane
    /// can load one capsule.
    pub extent: Table<Extent<f32>>,
    pub outline_len: usize,
}

impl Topology {
    /// The number of limits that the tree cannot hold: one for each hamstring, and the stride limit
    /// if there are exactly two.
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
