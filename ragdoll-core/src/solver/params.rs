//! What the solver is told about each figure for one slice of time.

use crate::lanes::{Lanes, MAX_WIDTH, V3, record};

/// The room that [`SliceParams`] take in a row, and that a [`Contact`] does.
pub(crate) const PARAMS_LEN: usize = 2 * MAX_WIDTH;
pub(crate) const CONTACT_LEN: usize = MAX_WIDTH;
/// In one slice. A figure's contacts with itself are found once in each.
pub(crate) const MOST_SUBSTEPS: u32 = 8;

record! {
    struct SliceParams {
        substeps: F,
        /// The length of one, in seconds.
        substep: F,
        /// The figure's size against a human's, and its mass in kilograms.
        scale: F,
        mass: F,
        /// The coefficient between its own parts.
        friction: F,
        /// Gravity and any other pull, in m/s².
        gravity: V3<F>,
        /// The pull that friction in its joints is sized for, in m/s².
        weight: F,
        /// What keeps pressing on it, in m/s².
        burden: F,
        /// The rate at which it loses its speed to the air, in 1/s.
        drag: F,
        /// The errors that one substep at its speed can leave, which depenetration undoes at once: in
        /// metres, and in radians.
        fresh_depth: F,
        fresh_angle: F,
        /// The gap within which two of its parts may meet unforeseen in the slice; negative if they
        /// pass through each other.
        self_margin: F,
        /// The closing speed below which nothing bounces, in m/s.
        bounce_speed: F,
        /// What unlocks its knees and what props its legs up, on its left and on its right, in m/s².
        unlock_left: F,
        unlock_right: F,
        prop_left: F,
        prop_right: F,
        /// Of what carries it, and so of the air around it, in m/s and rad/s.
        carrier_velocity: V3<F>,
        carrier_spin: V3<F>,
        /// The part that is held still, or -1.
        pinned: F,
        /// For a flat figure, the Z of its parts' X axes, 1 or -1; otherwise 0.
        facing: F,
        /// The Z of a flat figure's plane from its origin, in metres.
        plane: F,
        /// 1 if any of its motors works, and when the slice starts from the end of the step, in seconds.
        toned: F,
        start: F,
    }
}

impl<F: Lanes> SliceParams<F> {
    /// The lanes in which this part is held still.
    #[inline(always)]
    pub(super) fn pins(&self, part: usize) -> F::Mask {
        self.pinned.plus(-(part as f32)).abs().below(0.5)
    }
}

record! {
    /// A plane that a ball fixed to a part must stay in front of.
    struct Contact {
        /// `normal · centre` when they touch.
        offset: F,
        /// What it pushed with in the last substep, and in the slice so far, in N·s.
        push: F,
        impulse: F,
        /// The fastest that the ball closed on it while it pushed, in m/s.
        closing: F,
        /// The ball's centre in the part's frame.
        centre: V3<F>,
        /// Zero in a contact that never touches.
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
    pub fn write_progress(&self, row: &mut [F; CONTACT_LEN]) {
        (row[0], row[1], row[2], row[3]) = (self.offset, self.push, self.impulse, self.closing);
    }
}

record! {
    /// What follows from [`SliceParams`] for each substep.
    struct SubstepParams {
        /// Its length in seconds, and one over that.
        time: F,
        rate: F,
        /// The share of a velocity that air drag leaves.
        glide: F,
        /// The speed that a steady load would give a figure in one substep, in m/s. A constraint starts
        /// from no more than stops that: the rest of its last impulse was a blow, and is over.
        steady: F,
        /// The speeds at which friction that holds would reach its limit in one substep, inverted: of
        /// sliding in s/m, and of turning in s/rad.
        inverse_slip: F,
        inverse_turn: F,
        /// A contact or a limit that is not reached yet aims at the speed that just reaches it, and would
        /// keep that up against anything. Its stiffness times that speed squared is at most this, in joules.
        pull: F,
    }
}

/// In J/kg.
const PULL: f32 = 16.0;
/// One contact may bear this multiple of a figure's weight or burden steadily, and at least this load, in m/s².
pub(crate) const LEVERAGE: f32 = 3.0;
const STEADY_LOAD: f32 = 30.0;
/// Of sliding in m/s², and of turning in rad/s² at the size of a human.
const SLIP: f32 = 3.0;
const TURN: f32 = 10.0;

impl<F: Lanes> SubstepParams<F> {
    #[inline(always)]
    pub fn new(params: &SliceParams<F>) -> Self {
        let (time, rate) = (params.substep, params.substep.inverse());
        Self {
            time,
            rate,
            glide: (time * params.drag).plus(1.0).inverse(),
            steady: time
                * params
                    .gravity
                    .length()
                    .greater(params.burden)
                    .times(LEVERAGE)
                    .at_least(STEADY_LOAD),
            pull: params.mass.times(PULL),
            inverse_slip: rate.times(1.0 / SLIP),
            inverse_turn: rate.times(1.0 / TURN) * params.scale,
        }
    }
}
