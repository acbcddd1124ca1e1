//! What one figure's muscles and grips do before a step, in each substep, and after a slice.

use super::bracing::brace;
use super::floating::buoy;
use crate::events::{Event, EventKind};
use crate::life::{Anchor, Life, Moment};
use crate::math;
use crate::solver::Body;
use crate::stepping::{Environment, Figure, Notes};
use glam::Quat;

/// Gets a figure's life ready for a step of `time`.
pub(crate) fn prepare(figure: &mut Figure, time: f32, environment: &Environment<'_>) {
    let mut living = std::mem::take(&mut figure.life);
    if let Some(life) = living.get_mut() {
        let was = life.animated;
        life.aim(environment.end as f32);
        life.sag(&figure.rig, environment.gravity.normalize_or_zero(), time);
        brace(life, figure, time, environment);
        life.toned = life.sinews.iter().any(|sinew| sinew.effort > 0.0);
        // A part that was animated has been passing through scenery.
        figure.displaced |= was & !life.animated != 0;
        keep_up(life, figure, time);
        life.holds
            .iter_mut()
            .flatten()
            .for_each(|hold| hold.aim(time, environment.scenery, environment.end));
    }
    figure.life = living;
}

/// Takes a figure whose root is animated along with a target that has jumped, before a step of `time`.
fn keep_up(life: &Life, figure: &mut Figure, time: f32) {
    let (root, velocity) = (figure.model().topology.root, life.course.velocity());
    if life.animated >> root & 1 == 0 || figure.pinned.is_some() {
        return;
    }
    let start = life.goal - (velocity * time).as_dvec3();
    let own = Quat::from_array(figure.rotations()[root]);
    let turn = math::normalize(math::compose(life.sinews[root].aim, own.conjugate()));
    let near = 0.2 * figure.model().standing_height;
    if figure.root().distance(start) > near.into() || turn.w.abs() < 0.85 {
        figure.transport(start, turn);
        figure.displace();
        let change = velocity - figure.velocity();
        figure.set_velocities(|_, own| own + change);
    }
}

/// Pushes on a figure's `bodies` for one substep.
pub(super) fn act(
    figure: &mut Figure,
    bodies: &mut [Body<f32>],
    moment: Moment,
    environment: &Environment<'_>,
) {
    buoy(figure, bodies, moment.length, environment);
    let (rig, origin) = (&figure.rig, figure.origin);
    let Some(life) = figure.life.get_mut() else { return };
    if life.toned {
        life.flex(&rig.0.model, origin, bodies, moment);
    }
    for hold in life.holds.iter_mut().flatten() {
        hold.pull(rig, origin, bodies, moment);
    }
}

/// Reports what became of a figure's life in a slice.
pub(crate) fn report(figure: &mut Figure, notes: &mut Notes) {
    let (root, handle, model) = (figure.root(), figure.handle, &figure.rig.0.model);
    let Some(life) = figure.life.get_mut() else { return };
    for (hold, number) in life.holds.iter_mut().zip(0..) {
        if let Some(broken) = hold.take_if(|hold| hold.broken) {
            let point =
                if let Anchor::Part { .. } = broken.grip.anchor { root } else { broken.goal };
            let event = Event::new(handle, EventKind::GripBroke, point);
            notes.add(Event { part: broken.grip.part, grip: number, ..event });
        }
    }
    if figure.time_left == 0.0 {
        let allowed = if life.astray { 0.25 } else { 0.5 } * model.standing_height;
        let astray = life.follows(model) && root.distance(life.goal) > allowed.into();
        if astray && !life.astray {
            let event = Event::new(handle, EventKind::KnockedDown, root);
            notes.add(Event { part: model.topology.root, ..event });
        }
        life.astray = astray;
    }
}
