//! What the solver reads: a rig's connections, and the two rows of numbers that they index.
//!
//! Each part is a triangle of points. Its *body frame* has its origin at its centre of mass and its
//! axes `u`, `v`, `w` along its principal axes, `v` the longest and `w` out of the triangle.

use crate::lanes::{MAX_WIDTH, Q4, Record, Table, V3, record};

/// How a rig's points and parts are connected. Figures that agree on it can share a pack, whatever
/// their sizes.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Topology {
    pub point_count: usize,
    /// The part whose frame places each point.
    pub owners: Vec<usize>,
    /// Each part's three points.
    pub triangles: Vec<[usize; 3]>,
    /// Pairs of points that keep their distance, in batches that share no point.
    pub links: Vec<[usize; 2]>,
    /// Joint points that are not corners of the parent's triangle: the point, and that part.
    pub rivets: Vec<(usize, usize)>,
    pub root: usize,
    /// Parents before children.
    pub joints: Vec<Connection>,
    /// The joints in the order that they are solved, with those that share a part far apart.
    pub turns: Vec<usize>,
    /// The part of each capsule that meets scenery, parents first.
    pub world_capsules: Vec<usize>,
    /// The part of each capsule that other parts collide with.
    pub self_capsules: Vec<usize>,
    /// Bumpers that stop each other.
    pub pairs: Vec<[usize; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Connection {
    pub parent: usize,
    pub child: usize,
    pub hinge: bool,
}

record! {
    /// Weights of a triangle's two edges from its first point.
    struct EdgeWeights { first: F, second: F, }
}

record! {
    struct Inertia {
        /// Gives the centre of mass from the first point.
        centre: EdgeWeights<F>,
        u: EdgeWeights<F>,
        v: EdgeWeights<F>,
        inverse_mass: F,
        /// About `u`, `v` and `w`.
        inverse_moment: V3<F>,
        /// The share of the moment about `w` that comes from mass spread along `u`.
        u_share: F,
        /// How much of each of its points' mass is this part's.
        ownership: V3<F>,
    }
}

record! {
    struct Link {
        square_length: F,
        /// The share of a correction that each end takes.
        first: F,
        second: F,
    }
}

record! {
    struct Rivet {
        /// The place on the part: weights of its three points, and of the cross product of its edges.
        weights: V3<F>,
        height: F,
        /// Inverse masses of the riveted point and the part's points, over their combined response.
        own_response: F,
        response: V3<F>,
    }
}

record! {
    struct Joint {
        /// The X and Y axes of the middle of the range, in the parent's body frame.
        middle_x: V3<F>,
        middle_y: V3<F>,
        /// The axes that lie along those when the child is there, in its body frame.
        child_x: V3<F>,
        child_y: V3<F>,
        /// One over the squared tangent of half the cone's half angle, about X and about Z.
        cone_x: F,
        cone_z: F,
        /// Of half the width of the twist, or of a hinge's bend.
        range_cos: F,
        range_sin: F,
        /// 1 if the limits are enforced, else 0.
        limited: F,
        /// In N·m.
        friction: F,
        /// The least moment of inertia that a torque across the joint can meet.
        least_moment: F,
        /// How strongly it gives way in a figure that is on its legs, in kg·m. Zero off the legs.
        buckle: F,
}
}

record! {
    /// A capsule in its part's body frame.
    struct Capsule { from: V3<F>, along: V3<F>, radius: F, }
}

record! {
    /// What turns a body frame into the frame that is drawn.
    struct Drawing {
        /// The part's frame in its body frame.
        to_part: Q4<F>,
        /// Its origin, and its rotation with a hinge at zero, in its parent's frame.
        origin: V3<F>,
        neutral: Q4<F>,
        /// The origin of its body frame, in its own.
        centre: V3<F>,
        mass_share: F,
    }
}

record! {
    /// What a part remembers of touching scenery.
    struct FrictionState {
        /// The sliding and the turning that friction has yet to undo.
        slip: V3<F>,
        turn: V3<F>,
        /// The force with which scenery pushed it in the last substep, in newtons.
        load: F,
    }
}

record! {
    /// How scenery pushed a part.
    struct Press {
        /// The centre of pressure from its centre of mass, and the mean normal, in the last substep.
        arm: V3<F>,
        normal: V3<F>,
        /// The impulse of friction over the slice, in N·s times the length of a substep.
        rubbed: V3<F>,
    }
}

record! {
    /// What the solver says of a figure after a slice of time.
    struct Report {
        /// The drawn root's origin.
        root: V3<F>,
        /// The worst link's error, in metres.
        length_error: F,
        /// How far past a limit a joint still is, in radians, or a part inside another, in its radii.
        strain: F,
        /// How deep the drawn pose is in surfaces that push it opposite ways, in metres.
        squeeze: F,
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
    pub inertias: Table<Inertia<f32>>,
    pub links: Table<Link<f32>>,
    pub rivets: Table<Rivet<f32>>,
    pub joints: Table<Joint<f32>>,
    pub self_capsules: Table<Capsule<f32>>,
    pub world_capsules: Table<Capsule<f32>>,
    /// How near each pair's axes may come.
    pub clearances: Table<f32>,
    pub drawings: Table<Drawing<f32>>,
    /// Each point in its owner's frame.
    pub places: Table<V3<f32>>,
    pub constants_len: usize,

    /// Relative to the figure's origin.
    pub positions: Table<V3<f32>>,
    /// In m/s; inside a pack, in metres per substep.
    pub velocities: Table<V3<f32>>,
    pub frictions: Table<FrictionState<f32>>,
    /// The turning that each joint's friction has yet to undo.
    pub drifts: Table<V3<f32>>,
    /// The end of what a step reads. The rest it only writes.
    pub carried_len: usize,
    pub presses: Table<Press<f32>>,
    pub report: Table<Report<f32>>,
    pub rotations: Table<Q4<f32>>,
    pub state_len: usize,

    /// After each feeler's [`Stretch`]. Those lie field by field, so that a feeler can be in each lane.
    pub extent: Table<Extent<f32>>,
    pub outline_len: usize,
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
            inertias: Table::append(constants, parts),
            links: Table::append(constants, topology.links.len()),
            rivets: Table::append(constants, topology.rivets.len()),
            joints: Table::append(constants, joints),
            self_capsules,
            // They are the same capsules, unless there are boxes.
            world_capsules: if topology.world_capsules == topology.self_capsules {
                self_capsules
            } else {
                Table::append(constants, world_capsules)
            },
            clearances: Table::append(constants, topology.pairs.len()),
            drawings: Table::append(constants, parts),
            places: Table::append(constants, points),
            constants_len: constants.next_multiple_of(MAX_WIDTH),
            positions: Table::append(state, points),
            velocities: Table::append(state, points),
            frictions: Table::append(state, parts),
            drifts: Table::append(state, joints),
            carried_len: state.next_multiple_of(MAX_WIDTH),
            presses: Table::append(state, parts),
            report: Table::append(state, 1),
            rotations: Table::append(state, parts),
            state_len: state.next_multiple_of(MAX_WIDTH),
            extent: Table::append(outline, 1),
            outline_len: last_lane.max(*outline).next_multiple_of(MAX_WIDTH),
        }
    }
}
