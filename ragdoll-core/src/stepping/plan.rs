//! Chooses how finely to take one figure through the next slice of a step.
//!
//! A calm figure takes a step in one slice of a few substeps. One that is about to hit something takes
//! more substeps, and one that is fast among edges takes shorter slices, with fresh contacts for each.
//! Every choice depends on that figure alone, never on the others in its pack.
//!
//! Lengths are in metres for a figure the size of a human, and are scaled for others.

use super::{Environment, Figure};
use crate::collide::{Collider, Found, Horizon, Outlook, Pool, Survey, is_cluttered};
use crate::lanes::Lanes;
use crate::ragdolls::STEP;
use crate::solver::Orders;
use glam::Vec3;

/// The farthest that a figure goes in one slice: in the open, among faces, and at an edge.
const OPEN_TRAVEL: f32 = 2.0;
const FACE_TRAVEL: f32 = 0.25;
const EDGE_TRAVEL: f32 = 0.08;
const MOST_SLICES: f32 = 64.0;

/// Substeps in a whole step, for a calm figure in the air and for one that is supported.
const FREE_SUBSTEPS: f32 = 4.0;
const SUPPORTED_SUBSTEPS: f32 = 6.0;
const MOST_SUBSTEPS: f32 = 64.0;
/// The most that happens in one substep: closing on a surface, a limb's move from the root, and a
/// part's turn in radians.
const IMPACT_TRAVEL: f32 = 0.008;
const LIMB_TRAVEL: f32 = 0.025;
const PART_TURN: f32 = 0.12;

/// Above this closing speed, in m/s, strain beyond [`GIVE`] is absorbed and not sprung back.
const HARD_IMPACT: f32 = 2.0;
const GIVE: f32 = 0.004;

/// A depth, and an angle in radians, beyond which a figure that is easing needs mending.
const LEGAL_DEPTH: f32 = 0.003;
const LEGAL_STRAIN: f32 = 0.015;

/// Finds the figure's contacts for its next slice, and takes that slice off its time left.
pub(super) fn plan<F: Lanes>(
    figure: &mut Figure,
    collider: &mut Collider<F>,
    pool: &mut Pool,
    environment: &Environment<'_>,
    found: &mut Vec<Found>,
) -> Orders<f32> {
    let mut survey = collider.survey(figure.model(), &figure.state);
    if figure.limit_speed(survey.speed) {
        survey = collider.survey(figure.model(), &figure.state);
    }
    let (scale, gravity) = (figure.model().scale, environment.gravity.length());
    let (time_left, speed, suspicious) = (figure.time_left, survey.speed, figure.tangled);
    let stray = speed.max(survey.inner_speed);
    let horizon_for = |travel: f32| {
        let slices = (time_left * speed / travel).min(time_left * (MOST_SLICES / STEP as f32));
        let time = time_left / slices.ceil().max(1.0);
        Horizon { time, margin: 0.01 * scale + (stray + gravity * time) * time, suspicious }
    };

    let mut horizon = horizon_for(OPEN_TRAVEL);
    let (min, max) = horizon.bounds(&survey);
    if !figure.region.holds(min, max) {
        gather(figure, pool, environment, &survey, (min, max));
        survey = collider.survey(figure.model(), &figure.state);
    }
    let obstacles = pool.get(&figure.region);
    let among_faces = horizon_for(FACE_TRAVEL * scale);
    if among_faces.time < horizon.time && is_cluttered(obstacles, horizon.bounds(&survey)) {
        horizon = among_faces;
    }
    let first = found.len();
    let outlook =
        collider.collide((figure.model(), &figure.state, &survey), obstacles, &horizon, found);
    if figure.grip < 1.0 {
        found[first..].iter_mut().for_each(|found| found.scale_friction(figure.grip));
    }

    (figure.speed, figure.tangled) = (speed, outlook.tangled);
    let illegal = outlook.tangled
        || outlook.depth > LEGAL_DEPTH * scale
        || figure.report().strain > LEGAL_STRAIN;
    figure.easing &= suspicious || illegal;
    if figure.easing && illegal && !std::mem::replace(&mut figure.mended, true) {
        return mending(figure);
    }
    let time = if outlook.sharp { horizon_for(EDGE_TRAVEL * scale).time } else { horizon.time };
    figure.time_left = if time < time_left { time_left - time } else { 0.0 };
    let rate = substep_rate(figure, &survey, &outlook, found.len() > first);
    moving(
        figure,
        &survey,
        &outlook,
        time,
        (rate * time - 0.1).ceil().clamp(2.0, MOST_SUBSTEPS),
        gravity,
    )
}

/// Asks the scenery for a box that holds `needed`, with room for where the figure is going.
fn gather(
    figure: &mut Figure,
    pool: &mut Pool,
    environment: &Environment<'_>,
    survey: &Survey,
    needed: (Vec3, Vec3),
) {
    let scale = figure.model().scale;
    let ahead = (survey.velocity * 0.06).clamp_length_max(0.5 * scale);
    let half_size = (needed.1 - needed.0) * 0.5 + ahead.abs() + 0.2 * scale;
    figure.rebase((needed.0 + needed.1) * 0.5 + ahead);
    figure.region = pool.gather(environment.scenery, figure.origin, half_size, figure.stopped_by);
}

/// The substeps a second that the figure needs.
fn substep_rate(figure: &Figure, survey: &Survey, outlook: &Outlook, near_scenery: bool) -> f32 {
    let scale = figure.model().scale;
    let calm = if near_scenery || figure.pinned.is_some() {
        SUPPORTED_SUBSTEPS * figure.effort
    } else {
        FREE_SUBSTEPS
    };
    // Three for each millimetre that it was stretched by, but only while it moves, or it would hunt.
    let stretched =
        3.0 * (figure.report().length_error / (0.001 * scale)).min(8.0).min(survey.speed);
    // A small figure sags as far as a large one, and that is more of its size.
    ((calm / scale.clamp(0.1, 1.0).sqrt()).max(stretched) / STEP as f32)
        .max(outlook.impact_speed / (IMPACT_TRAVEL * scale))
        .max(survey.inner_speed / (LIMB_TRAVEL * scale))
        .max(survey.spin / PART_TURN)
}

/// A slice in which `time` passes.
fn moving(
    figure: &Figure,
    survey: &Survey,
    outlook: &Outlook,
    time: f32,
    substeps: f32,
    gravity: f32,
) -> Orders<f32> {
    let (scale, substep) = (figure.model().scale, time / substeps);
    let self_margin = (0.5 * (survey.inner_speed + outlook.impact_speed) + 0.3 * scale) * substep;
    Orders {
        substeps,
        substep,
        angle_recovery: if figure.easing { 0.0 } else { 60.0 },
        depth_recovery: if figure.easing { 0.0 } else { 10.0 * scale.max(1.0) },
        self_margin: if figure.self_collision { self_margin } else { -1.0 },
        bounce_speed: 1.0 + 2.0 * gravity * substep,
        buckle: figure.buckle,
        topple: figure.topple.into(),
        stiffness: if figure.topple == Vec3::ZERO { 2.0 * figure.effort - 1.0 } else { 1.0 },
        give: if outlook.impact_speed > HARD_IMPACT { GIVE * scale } else { f32::MAX },
        mending: 0.0,
        pinned: figure.pinned_part(),
    }
}

/// A slice that moves an illegal pose a step's worth toward a legal one, and adds no velocity.
fn mending(figure: &Figure) -> Orders<f32> {
    let (substeps, scale) = (24.0, figure.model().scale);
    let substep = STEP as f32 / substeps;
    Orders {
        substeps,
        substep,
        angle_recovery: 2.2,
        depth_recovery: 0.9 * scale.max(1.0),
        self_margin: if figure.self_collision { 2.0 * scale * substep } else { -1.0 },
        bounce_speed: 1e9,
        stiffness: 1.0,
        give: f32::MAX,
        mending: 1.0,
        pinned: figure.pinned_part(),
        ..Orders::default()
    }
}
