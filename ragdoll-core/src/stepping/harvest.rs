//! Learns from what a figure's contacts did in a slice: blows, pushes, what carries it, what crushes it.

use super::figure::Carrier;
use super::job::Job;
use super::{Environment, Figure, Notes, living};
use crate::collide::{Found, Ghost};
use crate::events::{Event, EventKind, Push};
use glam::Vec3;

/// A part reports a surface again after this long with no blow from it, in seconds.
const QUIET: f32 = 0.25;
/// A figure that has left its carrier shares its air for this long, in seconds.
const LONGEST_HOP: f32 = 0.5;
/// A moving object crushes a figure that it presses this deep into something, in metres, or against
/// something with the impulse that would change the figure's speed by this much, in m/s.
const CRUSH_DEPTH: f32 = 0.025;
const CRUSH_SPEED: f32 = 3.0;

/// The impulse that a contact gave its figure along its normal, in N·s.
fn impulse(found: &Found, job: &Job) -> Vec3 {
    let contact = found.contact();
    Vec3::from(contact.normal) * (contact.impulse / job.orders().substep)
}

fn event(figure: &Figure, kind: EventKind, found: &Found, job: &Job) -> Event {
    let contact = found.contact();
    Event {
        part: found.part,
        normal: contact.normal.into(),
        speed: contact.closing / job.orders().substep,
        user_id: found.material.user_id,
        ..Event::new(figure.handle, kind, figure.origin + found.point.as_dvec3())
    }
}

/// Decides whether a solved slice crushed its figure, in which case it must be done again.
///
/// Neither the level nor a vehicle gives way, and a figure cannot be squashed. So the vehicle passes
/// through the parts that are caught, and no force is left to launch them or push them through the level.
pub(super) fn judge(figure: &mut Figure, job: &mut Job, found: &[Found], squeeze: f32) {
    let fresh = figure.ghost.parts == 0;
    let crush = crush(figure, job, found, squeeze);
    (job.void, job.crush) = (crush.is_some(), crush.filter(|_| fresh));
}

fn crush(figure: &mut Figure, job: &Job, found: &[Found], squeeze: f32) -> Option<Event> {
    let pushing =
        || found[job.contacts.clone()].iter().filter(|found| found.contact().impulse > 0.0);
    let strongest = |a: &&Found, b: &&Found| a.contact().impulse.total_cmp(&b.contact().impulse);
    let crusher = pushing().filter(|found| found.material.mover.is_some()).max_by(strongest)?;
    let object = crusher.material.object;
    let of_crusher = || pushing().filter(|found| found.material.object == object);
    let others = || pushing().filter(|found| found.material.object != object);
    let (pressed, resisted): (Vec3, Vec3) =
        (of_crusher().map(|f| impulse(f, job)).sum(), others().map(|f| impulse(f, job)).sum());
    let pinch = pressed.length().min(-resisted.dot(pressed.normalize_or_zero()));
    let model = figure.model();
    let held = pinch > 0.0 || figure.pinned.is_some();
    if !((held && squeeze > CRUSH_DEPTH * model.scale) || pinch > CRUSH_SPEED * model.mass) {
        return None;
    }
    let is_caught = |found: &&Found| {
        others().any(|other| {
            other.part == found.part && other.contact().normal.dot(found.contact().normal) < -0.3
        })
    };
    let bits = |bits: u64, found: &Found| bits | 1 << found.part;
    let caught = of_crusher().filter(is_caught).fold(0, bits);
    let before = if figure.ghost.is(object) { figure.ghost.parts } else { 0 };
    let parts = before | if caught == 0 { of_crusher().fold(0, bits) } else { caught };
    // Once its trunk is caught it is run over, and not dragged along by a limb.
    let trunk = 1 << model.topology.root | 1 << figure.rig.torso();
    let parts = if parts & trunk == 0 { parts } else { u64::MAX };
    // With one ghost at a time, a second crusher must wait, or the two would take turns for ever.
    let grown = parts != before && (before != 0 || figure.ghost.parts == 0);
    grown.then(|| {
        (figure.ghost, figure.redoing) = (Ghost { object, parts }, true);
        event(figure, EventKind::Crushed, of_crusher().find(is_caught).unwrap_or(crusher), job)
    })
}

/// Finishes a slice whose result is in the figure.
pub(super) fn harvest(
    figure: &mut Figure,
    job: &Job,
    found: &[Found],
    environment: &Environment<'_>,
    notes: &mut Notes,
) {
    if job.time == 0.0 {
        return;
    }
    figure.time_left = if job.time < figure.time_left { figure.time_left - job.time } else { 0.0 };
    figure.clock += job.time;
    figure.redoing = false;
    let found = if job.watched { &found[job.contacts.clone()] } else { &[] };
    for part in found.chunk_by(|a, b| a.part == b.part) {
        report_impact(figure, job, part, environment, notes);
        report_pushes(figure, job, part, notes);
    }
    if job.pushing || figure.carrier.is_some() {
        find_carrier(figure, job, found, environment);
        notes.add_bad_answers(figure.handle, figure.origin, environment.scenery.take_bad_answers());
    }
    if figure.drift != Vec3::ZERO {
        figure.translate(figure.drift * job.time);
    }
    if job.lively {
        living::report(figure, notes);
        living::watch_water(figure, environment, notes);
    }
}

fn report_impact(
    figure: &mut Figure,
    job: &Job,
    part: &[Found],
    environment: &Environment<'_>,
    notes: &mut Notes,
) {
    let Some(hardest) =
        part.iter().max_by(|a, b| a.contact().closing.total_cmp(&b.contact().closing))
    else {
        return;
    };
    if hardest.contact().closing <= environment.impact_speed * job.orders().substep {
        return;
    }
    let mix = |bits: u64| (bits ^ bits >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let surface =
        (mix(mix(hardest.material.object.to_bits()) ^ hardest.material.user_id) >> 32) as u32;
    let blows = &mut figure.blows[hardest.part];
    if blows[1].0 == surface || blows[0].0 != surface {
        blows.swap(0, 1);
    }
    let (known, when) = std::mem::replace(&mut blows[0], (surface, figure.clock));
    if known != surface || figure.clock - when > QUIET {
        notes.add(event(figure, EventKind::Impact, hardest, job));
    }
}

fn report_pushes(figure: &Figure, job: &Job, part: &[Found], notes: &mut Notes) {
    for found in
        part.iter().filter(|found| found.material.report_pushes && found.contact().impulse > 0.0)
    {
        // The part's friction is shared out as its pressure was.
        let total: f32 = part.iter().map(|found| found.contact().impulse).sum();
        let rubbed =
            Vec3::from(figure.model().layout.presses.get(&figure.state, found.part).rubbed);
        let friction = rubbed * (found.contact().impulse / (total * job.orders().substep));
        let push = Push {
            body: figure.handle,
            object: found.material.object,
            user_id: found.material.user_id,
            point: figure.origin + found.point.as_dvec3(),
            impulse: -(impulse(found, job) + friction),
            angular_impulse: Vec3::ZERO,
        };
        notes.add_push(push, figure.clock);
    }
}

/// A figure's carrier is the moving object that bears most of its weight.
fn find_carrier(figure: &mut Figure, job: &Job, found: &[Found], environment: &Environment<'_>) {
    let up = -environment.gravity.normalize_or_zero();
    let support = |found: &Found| {
        if up.dot(found.contact().normal.into()) > 0.3 { impulse(found, job).dot(up) } else { 0.0 }
    };
    let moving =
        found.iter().filter(|found| found.material.mover.is_some() && support(found) > 0.0);
    if let Some(strongest) = moving.max_by(|a, b| support(a).total_cmp(&support(b))) {
        let object = strongest.material.object;
        let lead: f32 = found
            .iter()
            .map(
                |found| {
                    if found.material.object == object { support(found) } else { -support(found) }
                },
            )
            .sum();
        let motion = environment.scenery.motion(object).filter(|_| lead > 0.0);
        let owed = figure
            .carrier
            .filter(|carrier| carrier.object == object)
            .map_or(Vec3::ZERO, |carrier| carrier.owed);
        let friction = strongest.contact().friction / figure.grip;
        figure.carrier = motion.map(|motion| Carrier {
            owed,
            ..Carrier::new(object, motion.after(environment.end), friction)
        });
    } else if let Some(mut carrier) = figure.carrier {
        carrier.aloft_for += job.time;
        let on_something_else = !figure.leaning
            && figure.touching() != 0
            && found.iter().all(|found| found.material.mover.is_none());
        figure.carrier = (carrier.aloft_for < LONGEST_HOP && !on_something_else).then_some(carrier);
    }
}
