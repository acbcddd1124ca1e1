//! Detects a figure that is being crushed, and lets the crushing object pass through it.
//!
//! Neither the level nor a vehicle yields, and a figure cannot be squashed. So the vehicle passes
//! through the parts that are caught, and no force is left to launch them or push them through the
//! level.

use super::contact_results::{AllContacts, event, impulse, push};
use super::event_buffer::EventBuffer;
use super::slice::Slice;
use crate::collide::{ContactPoint, IgnoredCollider};
use crate::environment::Environment;
use crate::events::{Event, EventKind};
use crate::figure::Figure;
use glam::Vec3;

/// A moving object crushes a figure that it presses this deep into scenery, in metres, or pinches
/// with an impulse that would change the figure's speed by this much, in m/s.
const CRUSH_DEPTH: f32 = 0.025;
const CRUSH_SPEED: f32 = 3.0;

/// Voids a solved slice that crushed its figure, so that it is redone. `squeeze` is the figure's
/// deepest penetration, in metres.
pub(super) fn void_if_crushed(
    figure: &mut Figure,
    slice: &mut Slice,
    found: AllContacts<'_>,
    squeeze: f32,
) {
    let fresh = figure.recovery.ignored.parts == 0;
    let crush = ignore_crusher(figure, slice, found, squeeze);
    (slice.void, slice.crush) = (crush.is_some(), crush.filter(|_| fresh));
}

/// If a moving object crushes parts that it does not yet pass through, adds them to the figure's
/// ignored collider and returns the event.
fn ignore_crusher(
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
    // Once the trunk is caught, every part is ignored, so that the figure is run over and not
    // dragged along by a limb.
    let trunk = 1 << model.topology.root | 1 << figure.rig.model().anatomy.torso;
    let parts = if parts & trunk == 0 { parts } else { u64::MAX };
    // A figure has only one ignored collider. A second crusher must wait, or the two would take
    // turns for ever.
    let grown = parts != before && (before != 0 || figure.recovery.ignored.parts == 0);
    grown.then(|| {
        (figure.recovery.ignored, figure.recovery.redoing) =
            (IgnoredCollider { object, parts }, true);
        event(figure, EventKind::Crushed, of_crusher().find(is_caught).unwrap_or(crusher))
    })
}

/// Reports the pushes that a crushing object received, in the void slice that began the crush.
pub(super) fn report_pushes(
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
