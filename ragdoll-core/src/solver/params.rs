//! What the solver is told about each figure for one slice of time.

use crate::lanes::{Lanes, MAX_WIDTH, V3, record};

/// How much motion friction remembers, as a multiple of what it can undo in one substep. With less,
/// a load that flickers makes a body creep; with more, a body that stops is seen to spring back.
pub(super) const MEMORY: f32 = 6.0;

/// The room that [`SliceParams`] take in a row.
pub(crate) const PARAMS_LEN: usize = 2 * MAX_WIDTH;

record! {
    struct SliceParams {
        substeps: F,
        /// The length of one, in seconds.
        substep: F,
        /// How fast a joint beyond its limit is brought back, in rad/s.
        angle_recovery: F,
        /// How fast a part inside something is brought out, in m/s.
        depth_recovery: F,
        /// The gap within which two of its parts may meet unforeseen, per substep; negative if they
        /// pass through each other.
        self_margin: F,
        /// The closing speed below which nothing bounces, in m/s.
        bounce_speed: F,
        /// What makes its legs give way, in m/s²: at the hinges, and as an axis at the other joints.
        buckle: F,
        topple: V3<F>,
        /// What the friction in its joints is multiplied by.
        stiffness: F,
        /// The strain beyond which its points are put back on the drawn pose, in metres.
        give: F,
        /// 1 for a slice that only mends its pose, in which no time passes and velocities are kept.
        mending: F,
        /// Of what carries it, and so of the air around it, in m/s and rad/s.
        carrier_velocity: V3<F>,
        carrier_spin: V3<F>,
        /// An acceleration beside gravity, in m/s².
        pull: V3<F>,
        /// The part that is held still, or -1.
        pinned: F,
        /// For a flat figure, the Z of its parts' X axes, 1 or -1; otherwise 0.
        facing: F,
        /// The Z of a flat figure's plane from its origin, in metres.
        plane: F,
        /// 1 if its contacts must say what they did.
        watched: F,
    }
}

record! {
    /// A plane that a ball fixed to a part must stay in front of.
    struct Contact {
        /// `normal · centre` when they touch.
        offset: F,
        /// How deep the ball is allowed to be just now, in metres.
        allowed_depth: F,
        /// What it has pushed with so far, in N·s times the length of a substep.
        impulse: F,
        /// The fastest that the ball closed on it while it pushed, in metres per substep.
        closing: F,
        /// The ball's centre in the part's body frame.
        centre: V3<F>,
        radius: F,
        normal: V3<F>,
        friction: F,
        restitution: F,
        /// Of the surface, in m/s.
        velocity: V3<F>,
    }
}

/// How many of a contact's first fields change during a slice.
pub(super) const PROGRESS_LEN: usize = 4;

impl<F: Lanes> Contact<F> {
    #[inline(always)]
    pub(super) fn write_place(&self, row: &mut [F; MAX_WIDTH]) {
        (row[0], row[1]) = (self.offset, self.allowed_depth);
    }

    #[inline(always)]
    pub(super) fn write_deeds(&self, row: &mut [F; MAX_WIDTH]) {
        (row[2], row[3]) = (self.impulse, self.closing);
    }
}

/// [`SliceParams`] and settings in the units of one substep.
#[derive(Clone, Copy)]
pub(super) struct SubstepParams<F> {
    pub time: F,
    pub square_time: F,
    /// What gravity and the air add to a move, beside the air's `glide`.
    pub fall: V3<F>,
    /// The turn of what carries it.
    pub carried_turn: V3<F>,
    /// The share of a move that air drag leaves.
    pub glide: F,
    pub angle_recovery: F,
    pub depth_recovery: F,
    pub bounce: F,
    pub buckle: F,
    pub topple: V3<F>,
    /// Turns a joint's friction torque into an impulse.
    pub rubbing: F,
    pub watched: F,
}

impl<F: Lanes> SubstepParams<F> {
    #[inline(always)]
    pub fn new(params: &SliceParams<F>, gravity: glam::Vec3, drag: f32) -> Self {
        let time = params.substep;
        let square_time = time * time;
        let glide = time.times(drag).plus(1.0).inverse();
        let passing = time.only(params.mending.below(0.5));
        Self {
            time,
            square_time,
            fall: ((V3::splat(time, gravity) + params.pull) * time
                + params.carrier_velocity * (-glide).plus(1.0))
                * passing,
            carried_turn: params.carrier_spin * passing,
            glide,
            angle_recovery: params.angle_recovery * time,
            depth_recovery: params.depth_recovery * time,
            bounce: params.bounce_speed * time,
            buckle: params.buckle * square_time,
            topple: params.topple * square_time,
            rubbing: params.stiffness * square_time,
            watched: params.watched,
        }
    }
}
