//! Keeps an active figure with the moving object that it rests on.

use super::contact_results::impulse;
use super::slice::Slice;
use crate::collide::ContactPoint;
use crate::environment::Environment;
use crate::figure::{Carrier, Figure};
use crate::math;
use crate::solver::STEP;
use glam::Vec3;

/// A change in a carrier's velocity below this, in m/s, is treated as one tick of smooth
/// acceleration.
pub(super) const GENTLE_START: f32 = 0.3;

/// A figure slides above this speed relative to its carrier, in m/s.
const SLIDING: f32 = 0.2;

/// A figure that has lost contact with its carrier stays in the carrier's frame for this long, in
/// seconds.
pub(super) const LONGEST_HOP: f32 = 0.5;

/// Shifts an active ragdoll by the error in its carrier's extrapolated pose, so that it does not
/// slide at any tick rate. Then extrapolates the carrier to the end of the step.
pub(super) fn keep_with_carrier(figure: &mut Figure, environment: &Environment<'_>) {
    figure.controls.pull = Vec3::ZERO;
    let start = environment.start();
    let Some(carrier) = figure.support.carrier else { return };
    let arm = figure.root().distance(carrier.motion.position) as f32;
    let now = environment.scenery.motion(carrier.object);
    let now = now.filter(|now| !now.after(start).has_jumped(&carrier.motion, 0.0, arm));
    figure.support.carrier =
        now.map(|now| Carrier { motion: now.after(environment.end), ..carrier });
    // The figure moves a light prop as much as the prop moves the figure.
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
        // A vehicle's velocity jumps at each tick, and a figure would slip a little at each jump.
        // So the figure is given each small jump at once, and repays it as a steady acceleration. A
        // figure that is sliding anyway repays everything at once.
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

/// Makes the moving object that bears most of a figure's weight its carrier, given the contacts
/// `found` in a solved slice.
pub(super) fn update_carrier<'a>(
    figure: &mut Figure,
    slice: &Slice,
    found: impl Iterator<Item = &'a ContactPoint> + Clone,
    environment: &Environment<'_>,
) {
    let up = -environment.gravity.normalize_or_zero();
    let support = |found: &ContactPoint| {
        if up.dot(found.contact().normal.into()) > 0.3 { impulse(found).dot(up) } else { 0.0 }
    };
    let moving =
        found.clone().filter(|found| found.material.mover.is_some() && support(found) > 0.0);
    if let Some(strongest) = moving.max_by(|a, b| support(a).total_cmp(&support(b))) {
        let object = strongest.material.object;
        let vote = |it: &ContactPoint| {
            if it.material.object == object { support(it) } else { -support(it) }
        };
        let lead: f32 = found.clone().map(vote).sum();
        let motion = environment.scenery.motion(object).filter(|_| lead > 0.0);
        let owed = figure
            .support
            .carrier
            .filter(|carrier| carrier.object == object)
            .map_or(Vec3::ZERO, |carrier| carrier.owed);
        let friction = strongest.contact().friction;
        figure.support.carrier = motion.map(|motion| Carrier {
            owed,
            ..Carrier::new(object, motion.after(environment.end), friction)
        });
    } else if let Some(mut carrier) = figure.support.carrier {
        carrier.aloft_for += slice.time;
        let on_something_else = !figure.support.piled
            && figure.is_touching()
            && found.clone().all(|found| found.material.mover.is_none());
        // A figure that hops off a light prop leaves its frame at once.
        let longest = if figure.props.is_light(carrier.object) { 0.0 } else { LONGEST_HOP };
        figure.support.carrier =
            (carrier.aloft_for < longest && !on_something_else).then_some(carrier);
    }
}
