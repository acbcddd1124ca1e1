//! Chooses how finely to take one figure through the next slice of a step.
//!
//! A calm figure takes a step in one slice of a few substeps. One that is about to hit something takes
//! more substeps, and one that is fast among edges takes shorter slices, with fresh contacts for each.
//! Every choice depends on that figure alone, never on the others in its pack.

use super::{Environment, Figure};
use crate::collide::{Collider, Found, Horizon, Pool, Survey, is_cluttered};
use crate::lanes::Lanes;
use crate::ragdolls::STEP;
use crate::solver::Orders;
use glam::Vec3;

const MOST_SLICES: f32 = 64.0;
const MOST_SUBSTEPS: f32 = 64.0;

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
    let horizon_for = |travel: f32| {
        let shortest = STEP as f32 / MOST_SLICES;
        let time =
            time_left / (time_left * speed / travel).min(time_left / shortest).ceil().max(1.0);
        Horizon { time, margin: 0.01 * scale + (0.7 * speed + gravity * time) * time, suspicious }
    };

    let mut horizon = horizon_for(2.0);
    let (min, max) = horizon.bounds(&survey);
    if !figure.region.holds(min, max) {
        gather(figure, pool, environment, &survey, (min, max));
        survey = collider.survey(figure.model(), &figure.state);
    }
    let obstacles = pool.get(&figure.region);
    let among_faces = horizon_for(0.25 * scale);
    if among_faces.time < horizon.time && is_cluttered(obstacles, horizon.bounds(&survey)) {
        horizon = among_faces;
    }
    let first = found.len();
    let outlook =
        collider.collide((figure.model(), &figure.state, &survey), obstacles, &horizon, found);
    let time = if outlook.sharp { horizon_for(0.08 * scale).time } else { horizon.time };

    figure.time_left = if time < time_left { time_left - time } else { 0.0 };
    figure.speed = speed;
    figure.tangled = outlook.tangled;
    figure.easing &= suspicious
        || outlook.tangled
        || outlook.depth > 0.004 * scale
        || figure.report().strain > 0.02;

    let supported = found.len() > first || figure.pinned.is_some();
    let rate = (if supported { 6.0 } else { 4.0 } / STEP as f32)
        .max(outlook.impact_speed / (0.010 * scale))
        .max(survey.inner_speed / (0.025 * scale))
        .max(survey.spin / 0.12);
    let substeps = (rate * time - 0.01).ceil().clamp(2.0, MOST_SUBSTEPS);
    let substep = time / substeps;
    let self_margin = (0.5 * (survey.inner_speed + outlook.impact_speed) + 0.3 * scale) * substep;
    Orders {
        substeps,
        substep,
        angle_recovery: if figure.easing { 2.0 } else { 20.0 },
        depth_recovery: if figure.easing { 0.85 } else { 3.0 } * scale.max(1.0),
        self_margin: if figure.self_collision { self_margin } else { -1.0 },
        bounce_speed: 1.0 + 2.0 * gravity * substep,
        buckle: figure.buckle,
        pinned: figure.pinned.map_or(-1.0, |part| part as f32),
    }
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
