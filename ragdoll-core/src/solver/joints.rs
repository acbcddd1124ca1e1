//! Joint limits and joint friction, as equal and opposite torques on two parts.
//!
//! Angles are measured without trigonometry. A cone is an ellipse in the stereographic projection of
//! the child's Y axis, which is the tangent of half the swing.

use super::body::Body;
use super::orders::{MEMORY, Tempo};
use crate::lanes::{Lanes, V3};
use crate::rig::Joint;

/// How far past each limit a joint is allowed to be just now, in radians. A joint that starts a slice
/// outside its range is brought back at a set speed, instead of being flung back.
#[derive(Clone, Copy)]
pub(super) struct Leeway<F> {
    pub swing: F,
    pub twist: F,
}

/// The two parts of one joint.
pub(super) struct Ends<'a, F> {
    pub parent: &'a mut Body<F>,
    pub child: &'a mut Body<F>,
}

impl<F: Lanes> Ends<'_, F> {
    #[inline(always)]
    fn turning(&self) -> V3<F> {
        self.child.next.turn - self.parent.next.turn
    }

    #[inline(always)]
    fn twist(&mut self, impulse: V3<F>) {
        self.child.next.turn += self.child.response(impulse);
        self.parent.next.turn -= self.parent.response(impulse);
    }

    /// Resists turning. `drift` is the turn that earlier substeps failed to undo: without that memory
    /// a joint under load would creep.
    #[inline(always)]
    fn rub(
        &mut self,
        joint: &Joint<F>,
        hinge: Option<V3<F>>,
        drift: &mut V3<F>,
        tempo: &Tempo<F>,
    ) -> V3<F> {
        let most = joint.friction * tempo.rubbing / joint.least_moment;
        let turning = self.turning();
        let undo = *drift + (self.child.last.turn - self.parent.last.turn) + turning;
        let undo = if let Some(axis) = hinge { axis * undo.dot(axis) } else { undo };
        let size = undo.length();
        let direction = undo * size.inverse();
        *drift = direction * size.lesser(most.times(MEMORY)) - turning;
        direction * -(size.lesser(most) * joint.least_moment)
    }

    /// Stops an angle that is `excess` past its limit, and grows by turning about `axis`.
    #[inline(always)]
    fn stop(&mut self, joint: &Joint<F>, axis: V3<F>, excess: F, leeway: &mut F, tempo: &Tempo<F>) {
        let excess = excess * joint.limited;
        *leeway = (leeway.lesser(excess) - tempo.angle_recovery).at_least(0.0);
        let closing = self.turning().dot(axis);
        let error = (excess - *leeway + closing).at_least(0.0) * joint.limited;
        if F::any(error.above(0.0)) {
            let (child, parent) = (self.child.response(axis), self.parent.response(axis));
            let impulse = error / (child + parent).dot(axis).plus(1e-20);
            self.child.next.turn -= child * impulse;
            self.parent.next.turn += parent * impulse;
        }
    }

    #[inline(always)]
    pub fn hold_hinge(
        &mut self,
        joint: &Joint<F>,
        drift: &mut V3<F>,
        leeway: &mut Leeway<F>,
        tempo: &Tempo<F>,
    ) {
        let axis = self.child.outward(joint.child_x);
        let (middle, y) = (self.parent.outward(joint.middle_y), self.child.outward(joint.child_y));
        let rubbing = self.rub(joint, Some(axis), drift, tempo);

        self.twist(rubbing + axis * (joint.buckle * tempo.buckle));
        let sin = axis.dot(middle.cross(y));
        self.stop(
            joint,
            axis * sin.side(),
            past_range(joint, middle.dot(y), sin),
            &mut leeway.twist,
            tempo,
        );
    }

    #[inline(always)]
    pub fn hold_ball(
        &mut self,
        joint: &Joint<F>,
        drift: &mut V3<F>,
        leeway: &mut Leeway<F>,
        tempo: &Tempo<F>,
    ) {
        let (mx, my) = (self.parent.outward(joint.middle_x), self.parent.outward(joint.middle_y));
        let mz = mx.cross(my);
        let (x, y) = (self.child.outward(joint.child_x), self.child.outward(joint.child_y));
        let rubbing = self.rub(joint, None, drift, tempo);
        self.twist(rubbing + tempo.topple * joint.buckle);

        // The middle's X and Z axes, carried along by the swing.
        let closeness = my.dot(y).plus(1.0).at_least(0.01);
        let projection = closeness.inverse();
        let (toward_x, toward_z) = (mx.dot(y), mz.dot(y));
        let halfway = (my + y) * projection;
        let (swung_x, swung_z) = (mx - halfway * toward_x, mz - halfway * toward_z);

        let sin = -x.dot(swung_z);
        self.stop(
            joint,
            halfway * sin.side(),
            past_range(joint, x.dot(swung_x), sin),
            &mut leeway.twist,
            tempo,
        );

        let (about_x, about_z) = ((toward_z * projection).plus(1e-6), -toward_x * projection);
        let (out_x, out_z) = (about_x * joint.cone_x, about_z * joint.cone_z);
        let size = (about_x * out_x + about_z * out_z).sqrt();
        let flatness = (out_x * out_x + out_z * out_z).plus(1e-20).sqrt().inverse();
        let axis = swung_x * (out_x * flatness) + swung_z * (out_z * flatness);
        self.stop(
            joint,
            axis,
            size.plus(-1.0) * size * flatness * closeness,
            &mut leeway.swing,
            tempo,
        );
    }
}

/// How far an angle from the middle of a range is beyond the range's nearer end; negative inside.
#[inline(always)]
fn past_range<F: Lanes>(joint: &Joint<F>, cos: F, sin: F) -> F {
    let past_sin = sin.abs() * joint.range_cos - cos * joint.range_sin;
    let past_cos = cos * joint.range_cos + sin.abs() * joint.range_sin;
    (past_sin + past_sin) / past_cos.plus(1.0).at_least(0.1)
}
