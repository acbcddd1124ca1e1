//! Turns a solved contact into its impulse, an event or a push.

use super::props::PropScene;
use super::slice::Slice;
use crate::collide::ContactPoint;
use crate::environment::Environment;
use crate::events::{Event, EventKind, Push};
use crate::figure::Figure;
use glam::Vec3;

/// The contacts of all the figures in a slice: those solved in SIMD, and those with light props.
pub(super) type AllContacts<'a> = (&'a [ContactPoint], &'a PropScene);

/// The impulse that a contact gave its figure along its normal, in N·s.
pub(super) fn impulse(found: &ContactPoint) -> Vec3 {
    let contact = found.contact();
    Vec3::from(contact.normal) * contact.impulse
}

pub(super) fn event(figure: &Figure, kind: EventKind, found: &ContactPoint) -> Event {
    let contact = found.contact();
    Event {
        part: figure.rig.whole_part(found.part),
        normal: contact.normal.into(),
        speed: contact.closing,
        user_id: found.material.user_id,
        ..Event::new(figure.handle, kind, figure.origin + found.point.as_dvec3())
    }
}

/// The push that gives an `impulse` to the object of the contact `found`. On a prop, it acts where
/// the contact point has moved to by the host's time.
pub(super) fn push(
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
