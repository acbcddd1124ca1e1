//! Sets the targets of one figure's motors and attachments for a step.

use super::brace::brace;
use super::poise::keep_poise;
use crate::actuation::Actuation;
use crate::environment::Environment;
use crate::events::Event;
use crate::figure::Figure;
use crate::math;
use glam::Quat;

/// Prepares a figure's motors and attachments for a step of `time`. Returns any balance event.
pub(crate) fn actuate(
    figure: &mut Figure,
    time: f32,
    environment: &Environment<'_>,
) -> Option<Event> {
    let mut event = None;
    let mut taken = std::mem::take(&mut figure.actuation);
    if let Some(actuation) = taken.get_mut() {
        let was = actuation.animated;
        actuation.aim(environment.end as f32);
        actuation.sag(&figure.rig, environment.gravity.normalize_or_zero(), time);
        brace(actuation, figure, time, environment);
        event = keep_poise(actuation, figure, time, environment);
        actuation.toned = actuation.motors.iter().any(|motor| motor.activation > 0.0);
        // A part that was animated has been passing through scenery.
        figure.recovery.tangled |= was & !actuation.animated != 0;
        teleport_to_target(actuation, figure, time);
        actuation
            .attachments
            .iter_mut()
            .flatten()
            .for_each(|attachment| attachment.aim(time, environment.scenery, environment.end));
    }
    figure.actuation = taken;
    event
}

/// Teleports a figure whose root is animated to its target, if the target is too far away or turned
/// too far to reach in a step of `time`.
fn teleport_to_target(actuation: &Actuation, figure: &mut Figure, time: f32) {
    let (root, velocity) = (figure.model().topology.root, actuation.track.velocity());
    if actuation.animated >> root & 1 == 0 || figure.controls.pinned.is_some() {
        return;
    }
    let start = actuation.goal - (velocity * time).as_dvec3();
    let own = Quat::from_array(figure.rotations()[root]);
    let turn = math::normalize(math::compose(actuation.motors[root].aim, own.conjugate()));
    let near = 0.2 * figure.model().anatomy.standing_height;
    if figure.root().distance(start) > near.into() || turn.w.abs() < 0.85 {
        figure.transport(start, turn);
        figure.displace();
        let change = velocity - figure.velocity();
        figure.set_velocities(|_, own| own + change);
    }
}
