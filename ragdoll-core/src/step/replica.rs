//! Keeps a replica's drawn pose out of the ground, and finds its impacts.
//!
//! Network updates are coarse, some are lost, and none carries an impact. Interpolation between
//! them ignores the ground.

use super::Pipeline;
use crate::collide::{ContactPoint, Horizon, Lent};
use crate::environment::Environment;
use crate::events::{Event, EventKind};
use crate::figure::Figure;
use crate::frame::{Frame, with_frames};
use crate::scenery::Checked;
use crate::solver::{Body, STEP};
use crate::store::{Settings, Slot, Store};
use crate::{math, rig};
use glam::Vec3;

/// How deep a replica may be in the ground, and how near a part must come to count as hitting it,
/// in metres at the size of a human. Both are about the error of an update.
const SLOP: f32 = 0.025;
const NEAR: f32 = 0.05;
/// A blend between updates slows a part before it lands, so a blow is reported this early, in
/// seconds.
const FORESIGHT: f32 = 0.05;

/// How long a replica's dangles keep moving once it is at rest, in seconds.
const SWINGING: f32 = 0.6;

/// The most that one contact turns a limb, in radians.
const LARGEST_TURN: f32 = 0.15;

/// An environment of zero duration, at the host's time.
fn instant<'a>(settings: &Settings, scenery: &'a Checked<'a>) -> Environment<'a> {
    let Settings { gravity, drag, impact_speed, .. } = *settings;
    Environment {
        gravity,
        drag,
        impact_speed,
        scenery,
        changes: &[],
        waters: &[],
        duration: 0.0,
        end: 0.0,
        tick: 0.0,
        is_first: false,
    }
}

impl Pipeline {
    /// Advances a replica's dangles by the `elapsed` time, or brings them to rest if it is `None`.
    /// They keep swinging for a moment after `is_moving` turns false.
    pub fn swing_replica(
        &mut self,
        store: &mut Store,
        index: usize,
        is_moving: bool,
        elapsed: Option<f32>,
        scenery: &Checked<'_>,
    ) {
        let restless = &mut store.slots[index].swings.restless;
        *restless =
            if is_moving { SWINGING } else { (*restless - elapsed.unwrap_or(SWINGING)).max(0.0) };
        if elapsed.is_none_or(|time| time > 1e-5 && *restless > 0.0) {
            let (environment, time) =
                (instant(&store.settings, scenery), elapsed.or(is_moving.then_some(STEP as f32)));
            store.swing_alone(index, time, &mut Lent::whole(&mut self.scenery.pool), &environment);
        }
    }

    /// Pushes a replica out of the scenery, and reports its impacts if it `is_falling`.
    /// `set_moving` gives the figure the velocities that took it to its pose.
    pub fn ground_replica(
        &mut self,
        store: &mut Store,
        index: usize,
        is_falling: bool,
        scenery: &Checked<'_>,
        set_moving: fn(&mut Figure, &Slot),
    ) {
        let Store { settings, figures, slots, log, .. } = store;
        let (environment, Settings { gravity, impact_speed, .. }) =
            (instant(settings, scenery), *settings);
        let figure = &mut figures[index];
        let (scale, mut may_turn) = (figure.model().scale, true);
        // A limb that is turned out of one surface may go into another.
        let (found, origin, time) = loop {
            figure.trace();
            let (origin, time) =
                (figure.origin, FORESIGHT.min(scale / figure.survey().speed.max(1e-3)));
            let horizon = Horizon { time, margin: NEAR * scale, suspicious: true };
            let pool = &mut Lent::whole(&mut self.scenery.pool);
            let found = self.workers.own().0.touch(figure, horizon, pool, &environment);
            let moved = with_frames(figure.rig.part_count(), |parts| {
                figure.with_parts(|own| parts.copy_from_slice(own));
                let moved = push_out(figure, found, -gravity.normalize_or_zero(), may_turn, parts);
                if moved {
                    let lift = parts[figure.model().topology.root].position;
                    figure.repose(origin + lift.as_dvec3(), parts, Vec3::ZERO);
                    set_moving(figure, &slots[index]);
                }
                moved
            });
            if !(moved && std::mem::take(&mut may_turn)) {
                break (found, origin, time);
            }
        };
        for own in found.iter().filter(|_| is_falling) {
            let (contact, body) =
                (own.contact(), Body::of(figure.model(), &figure.state, own.part));
            let speed =
                contact.normal.dot(contact.velocity - body.velocity_at(body.axes * contact.centre));
            let (normal, part, user_id) =
                (Vec3::from(contact.normal), own.part, own.material.user_id);
            let gap = (figure.origin - origin).as_vec3().dot(normal)
                - own.depth(figure.model(), &figure.state);
            if speed > impact_speed
                && gap < NEAR * scale + speed * time
                && figure.note_impact(part, own.material.object.to_bits(), user_id)
            {
                let event =
                    Event::new(figure.handle, EventKind::Impact, origin + own.point.as_dvec3());
                log.add(Event {
                    part: figure.rig.whole_part(part),
                    normal,
                    speed,
                    user_id,
                    ..event
                });
            }
        }
    }
}

/// Turns the limbs of a figure's `parts` out of its contacts if it `may_turn`, then shifts all the
/// parts by the remaining penetration. Returns whether any contact was too deep. Ceilings are
/// ignored, since the ground would not yield.
fn push_out(
    figure: &Figure,
    found: &[ContactPoint],
    up: Vec3,
    may_turn: bool,
    parts: &mut [Frame],
) -> bool {
    let (model, mut moved) = (figure.model(), false);
    let excess = |own: &ContactPoint, parts: &[Frame]| {
        let (contact, normal) = (own.contact(), Vec3::from(own.contact().normal));
        let centre = parts[own.part].to_outer(contact.centre.into());
        let excess = contact.offset - normal.dot(centre) - SLOP * model.scale.min(1.0);
        (excess > 0.0 && normal.dot(up) > -0.3).then_some((
            centre,
            normal,
            excess.min(2.0 * model.reach),
        ))
    };
    for own in found {
        let Some((centre, normal, excess)) = excess(own, parts) else { continue };
        moved = true;
        let joint_of = |part: usize| Some(model.topology.joints[model.topology.joint_of[part]?]);
        let mut above = std::iter::successors(joint_of(own.part), |joint| joint_of(joint.parent));
        if let Some(ball) = above.find(|joint| may_turn && !joint.hinge) {
            let (pivot, limb) = (parts[ball.child].position, figure.rig.branch(ball.child));
            let lever = (centre - pivot).cross(normal);
            let turn = (lever * (excess / lever.length_squared().max(1e-9)))
                .clamp_length_max(LARGEST_TURN);
            rig::turn_about(pivot, math::from_scaled_axis(turn), limb, parts);
        }
    }
    // More than once, for a corner.
    for own in found.iter().cycle().take(if moved { 3 * found.len() } else { 0 }) {
        if let Some((_, normal, excess)) = excess(own, parts) {
            parts.iter_mut().for_each(|part| part.position += normal * excess);
        }
    }
    moved
}
