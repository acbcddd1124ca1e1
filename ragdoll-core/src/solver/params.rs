//! What the solver is told about each figure for one slice of time.

use crate::lanes::{Lanes, MAX_WIDTH, V3, record};

/// The number of floats that [`SliceParams`] and a [`Contact`] each take in a row.
pub(crate) const PARAMS_LEN: usize = 2 * MAX_WIDTH;
pub(crate) const CONTACT_LEN: usize = MAX_WIDTH;
/// The most substeps in one slice. Self-contacts are found only once a slice.
pub(crate) const MOST_SUBSTEPS: u32 = 8;

record! {
    struct SliceParams {
        substeps: F,
        /// The length of a substep, in seconds.
        substep: F,
        /// The figure's size relative to a human's, and its mass in kilograms.
        scale: F,
        mass: F,
        /// The friction coefficient between the figure's own parts.
        friction: F,
        /// Gravity plus any other uniform acceleration, in m/s².
        gravity: V3<F>,
        /// The acceleration that joint friction is sized for, in m/s².
        weight: F,
        /// The sustained load on the figure, over its mass, in m/s².
        burden: F,
        /// Linear air drag, in 1/s.
        drag: F,
        /// The errors that one substep at the figure's speed can leave, which depenetration undoes
        /// at once: in metres, and in radians.
        fresh_depth: F,
        fresh_angle: F,
        /// The speculative margin for self-contacts, in metres; negative if self-collision is off.
        self_margin: F,
        /// The closing speed below which nothing bounces, in m/s.
        bounce_speed: F,
        /// For a collapse: the scale of the torque that unlocks the knees, and of the damping that
        /// props the legs up, on each side, in m/s².
        unlock_left: F,
        unlock_right: F,
        resist_left: F,
        resist_right: F,
        /// The velocity of the figure's carrier, and so of the air around it, in m/s and rad/s.
        carrier_velocity: V3<F>,
        carrier_spin: V3<F>,
        /// The part that is held still, or -1.
        pinned: F,
        /// For a flat figure, the Z of its parts' X axes, 1 or -1; otherwise 0.
        facing: F,
        /// The Z of a flat figure's plane, relative to the figure's origin, in metres.
        plane: F,
        /// 1 if any motor is active; and the slice's start relative to the step's end, in seconds.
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
    /// A plane that a sphere fixed to a part must stay in front of.
    struct Contact {
        /// `normal · centre` when the sphere touches the plane.
        offset: F,
        /// The normal impulse in the last substep, and its sum over the slice so far, in N·s.
        push: F,
        impulse: F,
        /// The highest closing speed in a substep in which the contact pushed, in m/s.
        closing: F,
        /// The sphere's centre in the part's frame.
        centre: V3<F>,
        /// Zero in a contact that never touches.
        radius: F,
        normal: V3<F>,
        friction: F,
        restitution: F,
        /// The surface's velocity, in m/s.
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
        /// The substep's length in seconds, and its inverse.
        time: F,
        rate: F,
        /// The share of a velocity that air drag leaves.
        glide: F,
        /// The speed that a steady load would give a figure in one substep, in m/s. Warm starts are
        /// capped at the impulse that cancels it: any more was an impact, which is over.
        steady: F,
        /// The inverse of the speed at which static friction would reach its limit in one substep:
        /// for sliding in s/m, and for turning in s/rad.
        inverse_slip: F,
        inverse_turn: F,
        /// The cap on a speculative contact's or limit's stiffness times its target speed squared,
        /// in joules. The target is the speed that just closes the gap, which a stiff constraint
        /// would keep up against anything.
        pull: F,
    }
}

/// [`SubstepParams::pull`] over the figure's mass, in J/kg.
const PULL: f32 = 16.0;
/// One contact may steadily bear this multiple of a figure's weight or burden, and at least this
/// load, in m/s².
pub(crate) const LEVERAGE: f32 = 3.0;
const STEADY_LOAD: f32 = 30.0;
/// The accelerations that set the slip speeds of static friction: for sliding in m/s², and for
/// turning in rad/s² at the size of a human.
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
