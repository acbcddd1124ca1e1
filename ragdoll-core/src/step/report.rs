//! Learns from what a figure's contacts did in a slice: blows, pushes, what carries it, what crushes it.

use super::event_buffer::EventBuffer;
use super::props::PropScene;
use super::slice::Slice;
use crate::actuation::{Actuation, Anchor};
use crate::collide::{ContactPoint, IgnoredCollider};
use crate::environment::Environment;
use crate::events::{Event, EventKind, Push};
use crate::figure::floating::{DRY, lowest};
use crate::figure::{Carrier, Figure};
use glam::Vec3;

/// A figure that has left its carrier shares its air for this long, in seconds.
pub(super) const LONGEST_HOP: f32 = 0.5;
/// A moving object crushes a figure that it presses this deep into something, in metres, or against
/// something with the impulse that would change the figure's speed by this much, in m/s.
const CRUSH_DEPTH: f32 = 0.025;
const CRUSH_SPEED: f32 = 3.0;

/// Every contact of the figures that are taking a slice: those that are solved in lanes, and those with light props.
type AllContacts<'a> = (&'a [ContactPoint], &'a PropScene);

/// The impulse that a contact gave its figure along its normal, in N·s.
fn impulse(found: &ContactPoint) -> Vec3 {
    let contact = found.contact();
    Vec3::from(contact.normal) * contact.impulse
}

fn event(figure: &Figure, kind: EventKind, found: &ContactPoint) -> Event {
    let contact = found.contact();
    Event {
        part: figure.rig.whole_part(found.part),
        normal: contact.normal.into(),
        speed: contact.closing,
        user_id: found.material.user_id,
        ..Event::new(figure.handle, kind, figure.origin + found.point.as_dvec3())
    }
}

/// Decides whether a solved slice crushed its figure, in which case it must be done again.
///
/// Neither the level nor a vehicle gives way, and a figure cannot be squashed. So the vehicle passes
/// through the parts that are caught, and no force is left to launch them or push them through the level.
pub(super) fn judge(figure: &mut Figure, slice: &mut Slice, found: AllContacts<'_>, squeeze: f32) {
    let fresh = figure.recovery.ignored.parts == 0;
    let crush = crush(figure, slice, found, squeeze);
    (slice.void, slice.crush) = (crush.is_some(), crush.filter(|_| fresh));
}

fn crush(
    figure: &mut Figure,
    slice: &Slice,
    (found, props): AllContacts<'_>,
    squeeze: f32,
) -> Option<Event> {
    let pushing = || {
        found[slice.contacts.clone()]
            .iter()
            .chain(props.contacts(&slice.props))
            .filter(|found| found.contact().impulse > 0.0)
    };
    let strongest =
        |a: &&ContactPoint, b: &&ContactPoint| a.contact().impulse.total_cmp(&b.contact().impulse);
    let crusher = pushing().filter(|found| found.material.mover.is_some()).max_by(strongest)?;
    let object = crusher.material.object;
    let of_crusher = || pushing().filter(|found| found.material.object == object);
    let others = || pushing().filter(|found| found.material.object != object);
    let (pressed, resisted): (Vec3, Vec3) =
        (of_crusher().map(impulse).sum(), others().map(impulse).sum());
    let pinch = pressed.length().min(-resisted.dot(pressed.normalize_or_zero()));
    let model = figure.model();
    let held = pinch > 0.0 || figure.controls.pinned.is_some();
    if !((held && squeeze > CRUSH_DEPTH * model.scale)
        || (pinch > CRUSH_SPEED * model.mass && !figure.props.is_light(object)))
    {
        return None;
    }
    let is_caught = |found: &&ContactPoint| {
        others().any(|other| {
            other.part == found.part && other.contact().normal.dot(found.contact().normal) < -0.3
        })
    };
    let bits = |bits: u64, found: &ContactPoint| bits | 1 << found.part;
    let caught = of_crusher().filter(is_caught).fold(0, bits);
    let before = if figure.recovery.ignored.is(object) { figure.recovery.ignored.parts } else { 0 };
    let parts = before | if caught == 0 { of_crusher().fold(0, bits) } else { caught };
    // Once its trunk is caught it is run over, and not dragged along by a limb.
    let trunk = 1 << model.topology.root | 1 << figure.rig.model().anatomy.torso;
    let parts = if parts & trunk == 0 { parts } else { u64::MAX };
    // With one ignored collider at a time, a second crusher must wait, or the two would take turns for ever.
    let grown = parts != before && (before != 0 || figure.recovery.ignored.parts == 0);
    grown.then(|| {
        (figure.recovery.ignored, figure.recovery.redoing) =
            (IgnoredCollider { object, parts }, true);
        event(figure, EventKind::Crushed, of_crusher().find(is_caught).unwrap_or(crusher))
    })
}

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
        return report_crush(figure, slice, (found, props), environment, events);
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
        find_carrier(figure, slice, found.iter().chain(props.contacts(&slice.props)), environment);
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
        // The part's friction is shared out as its pressure was.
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

/// Reports what the object that crushes a figure took, before it began to pass through.
fn report_crush(
    figure: &Figure,
    slice: &Slice,
    (found, props): AllContacts<'_>,
    environment: &Environment<'_>,
    events: &mut EventBuffer,
) {
    let is_crusher = |it: &&ContactPoint| {
        it.material.report_pushes
            && it.contact().impulse > 0.0
            && figure.recovery.ignored.is(it.material.object)
    };
    for found in found[slice.contacts.clone()]
        .iter()
        .chain(props.contacts(&slice.props))
        .take_while(|_| slice.crush.is_some())
        .filter(is_crusher)
    {
        events.add_push(
            push(figure, found, -impulse(found), slice, environment),
            figure.progress.clock,
        );
    }
}

/// An `impulse` on what was `found`. On a prop it acts where that has gone by the host's time.
fn push(
    figure: &Figure,
    found: &ContactPoint,
    impulse: Vec3,
    slice: &Slice,
    environment: &Environment<'_>,
) -> Push {
    let since = if found.material.heft.is_finite() {
        -(environment.end as f32 + slice.params().start)
    } else {
        0.0
    };
    let point =
        figure.origin + (found.point + Vec3::from(found.contact().velocity) * since).as_dvec3();
    let (body, object, user_id) = (figure.handle, found.material.object, found.material.user_id);
    Push { body, object, user_id, point, impulse, angular_impulse: Vec3::ZERO, is_resting: false }
}

/// A figure's carrier is the moving object that bears most of its weight.
fn find_carrier<'a>(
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
        let lead: f32 = found
            .clone()
            .map(
                |found| {
                    if found.material.object == object { support(found) } else { -support(found) }
                },
            )
            .sum();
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
        // A light prop has no air of its own for a figure to hop in.
        let longest = if figure.props.is_light(carrier.object) { 0.0 } else { LONGEST_HOP };
        figure.support.carrier =
            (carrier.aloft_for < longest && !on_something_else).then_some(carrier);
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
