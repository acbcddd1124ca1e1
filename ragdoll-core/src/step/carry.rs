//! Keeps an active figure with the moving object that it rests on.

use crate::environment::Environment;
use crate::figure::{Carrier, Figure};
use crate::math;
use crate::solver::STEP;
use glam::Vec3;

/// A change in a carrier's velocity of under this, in m/s, is taken for a tick's worth of acceleration.
pub(super) const GENTLE_START: f32 = 0.3;

/// The speed on its carrier, in m/s, above which a body is sliding.
const SLIDING: f32 = 0.2;

/// Moves an active ragdoll with its carrier by however far that is from where it was expected, so that
/// it does not slide whatever the host's tick, and points the carrier at the end of the step.
pub(super) fn keep_with_carrier(figure: &mut Figure, environment: &Environment<'_>) {
    figure.controls.pull = Vec3::ZERO;
    let start = environment.start();
    let Some(carrier) = figure.support.carrier else { return };
    let arm = figure.root().distance(carrier.motion.position) as f32;
    let now = environment.scenery.motion(carrier.object);
    let now = now.filter(|now| !now.after(start).has_jumped(&carrier.motion, 0.0, arm));
    figure.support.carrier =
        now.map(|now| Carrier { motion: now.after(environment.end), ..carrier });
    // A light prop is moved by the figure, as much as it moves that.
    let is_rigid = !figure.props.is_light(carrier.object);
    if let Some(actual) =
        now.filter(|_| is_rigid && carrier.aloft_for == 0.0).map(|now| now.after(start))
    {
        let root = actual.to_world(carrier.motion.to_local(figure.root()));
        let turn =
            math::normalize(math::compose(actual.rotation, carrier.motion.rotation.conjugate()));
        if root.distance(figure.root()) > 1e-5 || turn.xyz().length() > 1e-5 {
            figure.transport(root, turn);
        }
        // A vehicle's speed comes in stairs, on which a body would slip a little at each. So it is given
        // each small one at once, and pays that back as a steady pull.
        // One that is sliding anyway pays what it owes at once.
        let change = actual.velocity_at(root) - carrier.motion.velocity_at(root);
        let holding = figure.progress.speed < SLIDING + actual.spin.length() * figure.model().reach;
        let stair = if holding { change.clamp_length_max(GENTLE_START) } else { -carrier.owed };
        figure.set_velocities(|_, own| own + stair);
        let owed = carrier.owed + stair;
        figure.controls.pull = owed * (-1.0 / (3.0 * STEP as f32));
        let left = owed + figure.controls.pull * (environment.end - start) as f32;
        figure.support.carrier.iter_mut().for_each(|carrier| carrier.owed = left);
    }
}
