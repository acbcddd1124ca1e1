//! Finishes a figure's slice, and reports its impacts, pushes, broken grips and splashes.

use super::contact_results::{AllContacts, event, impulse, push};
use super::event_buffer::EventBuffer;
use super::slice::Slice;
use super::{carry, crush};
use crate::actuation::{Actuation, Anchor};
use crate::collide::ContactPoint;
use crate::environment::Environment;
use crate::events::{Event, EventKind};
use crate::figure::Figure;
use crate::figure::floating::{DRY, lowest};
use glam::Vec3;

/// Finishes a slice that has been solved.
pub(super) fn finish_slice(
    figure: &mut Figure,
    slice: &Slice,
    (found, props): AllContacts<'_>,
    environment: &Environment<'_>,
    events: &mut EventBuffer,
) {
    slice.crush.into_iter().for_each(|crush| events.add(crush));
    if slice.void {
        figure.actuation.get_mut().into_iter().for_each(Actuation::discard_slice);
        return crush::report_pushes(figure, slice, (found, props), environment, events);
    }
    figure.progress.time_left = if slice.time < figure.progress.time_left {
        figure.progress.time_left - slice.time
    } else {
        0.0
    };
    figure.progress.clock += slice.time;
    figure.recovery.redoing = false;
    figure.props.fade(slice.time);
    figure.support.weigh_burden(figure.model().mass, slice.time);
    props.finish(&slice.props, figure, slice.time, events);
    for found in props.contacts(&slice.props) {
        report_impact(figure, std::slice::from_ref(found), environment, events);
    }
    let found = if slice.watched { &found[slice.contacts.clone()] } else { &[] };
    for part in found.chunk_by(|a, b| a.part == b.part) {
        report_impact(figure, part, environment, events);
        report_pushes(figure, part, slice, environment, events);
    }
    if slice.pushing || figure.support.carrier.is_some() {
        let contacts = found.iter().chain(props.contacts(&slice.props));
        carry::update_carrier(figure, slice, contacts, environment);
        events.add_bad_answers(figure, environment.scenery);
    }
    if figure.controls.drift != Vec3::ZERO {
        figure.translate(figure.controls.drift * slice.time);
    }
    if slice.actuated {
        report_actuation(figure, events);
        report_splash(figure, environment, events);
    }
}

fn report_impact(
    figure: &mut Figure,
    part: &[ContactPoint],
    environment: &Environment<'_>,
    events: &mut EventBuffer,
) {
    let Some(hardest) =
        part.iter().max_by(|a, b| a.contact().closing.total_cmp(&b.contact().closing))
    else {
        return;
    };
    if hardest.contact().closing <= environment.impact_speed {
        return;
    }
    if figure.note_impact(hardest.part, hardest.material.object.to_bits(), hardest.material.user_id)
    {
        events.add(event(figure, EventKind::Impact, hardest));
    }
}

fn report_pushes(
    figure: &mut Figure,
    part: &[ContactPoint],
    slice: &Slice,
    environment: &Environment<'_>,
    events: &mut EventBuffer,
) {
    for found in
        part.iter().filter(|found| found.material.report_pushes && found.contact().impulse != 0.0)
    {
        // The part's friction impulse is shared among its contacts in proportion to their normal
        // impulses.
        let total: f32 = part.iter().map(|found| found.contact().impulse.abs()).sum();
        let friction =
            Vec3::from(figure.model().layout.friction_impulses.get(&figure.state, found.part));
        let friction = friction * (found.contact().impulse.abs() / total);
        let push = push(figure, found, -(impulse(found) + friction), slice, environment);
        if let Some(place) = found
            .material
            .heft
            .is_finite()
            .then(|| figure.props.meet(push.object, push.user_id))
            .flatten()
        {
            let point = found.point + Vec3::from(found.contact().velocity) * slice.time;
            figure.props.add_load(
                place,
                point + (figure.origin - figure.root()).as_vec3(),
                [push.impulse, Vec3::ZERO],
            );
        }
        events.add_push(push, figure.progress.clock);
    }
}

/// Reports what became of a figure's grips and targets in a slice.
fn report_actuation(figure: &mut Figure, events: &mut EventBuffer) {
    let (root, handle, model) = (figure.root(), figure.handle, figure.rig.model());
    let Some(actuation) = figure.actuation.get_mut() else { return };
    for (attachment, number) in actuation.attachments.iter_mut().zip(0..) {
        if let Some(broken) = attachment.take_if(|attachment| attachment.broken) {
            let point =
                if let Anchor::Part { .. } = broken.grip.anchor { root } else { broken.goal };
            let event = Event::new(handle, EventKind::GripBroke, point);
            events.add(Event {
                part: figure.rig.whole_part(broken.grip.part),
                grip: number,
                ..event
            });
        }
    }
    if figure.progress.time_left == 0.0 {
        let allowed = if actuation.astray { 0.25 } else { 0.5 } * model.anatomy.standing_height;
        let astray = actuation.follows(model) && root.distance(actuation.goal) > allowed.into();
        if astray && !actuation.astray {
            let event = Event::new(handle, EventKind::KnockedDown, root);
            events.add(Event { part: figure.rig.whole_part(model.topology.root), ..event });
        }
        actuation.astray = astray;
    }
}

/// Notes whether a figure that has just moved is in water, and reports a splash.
fn report_splash(figure: &mut Figure, environment: &Environment<'_>, events: &mut EventBuffer) {
    let Some((point, water, depth)) = lowest(figure, environment.waters) else {
        return figure.immersion.wet = false;
    };
    if !figure.immersion.wet && depth > 0.0 {
        let speed = figure.velocity().distance(water.current);
        let at = figure.origin + Vec3::from(figure.positions()[point]).as_dvec3();
        if speed > environment.impact_speed && depth < figure.model().reach {
            events.add(Event {
                part: figure.rig.whole_part(figure.model().topology.owners[point]),
                normal: Vec3::Y,
                speed,
                user_id: water.user_id,
                ..Event::new(figure.handle, EventKind::Splash, at.with_y(water.bounds.max.y))
            });
        }
    }
    figure.immersion.wet =
        depth > if figure.immersion.wet { -DRY * figure.model().scale } else { 0.0 };
}
