//! Chooses how finely the solver takes an island through a slice.
//!
//! A calm figure takes one substep, and a figure that is about to hit something takes more. The
//! choice depends only on the figure's island, never on the others in its pack.
//!
//! Lengths are in metres for a figure the size of a human, and are scaled for others.

use super::batch::Member;
use super::props::Share;
use crate::collide::{ContactPoint, Outlook, Survey};
use crate::environment::Environment;
use crate::events::Event;
use crate::figure::floating::weight_left;
use crate::figure::{Figure, Newcomers, Quality};
use crate::lanes::Record;
use crate::rig;
use crate::solver::{MOST_SUBSTEPS, PARAMS_LEN, STEP, SliceParams};
use glam::{Quat, Vec3};
use std::ops::Range;

/// A lone figure whose limbs are slower than this, in m/s, takes a whole step in one substep. Any
/// other figure takes at least two.
const CALM_SPEED: f32 = 0.5;
/// Limits for one substep: the travel toward a surface, a limb's travel relative to the root, and a
/// part's rotation in radians.
const IMPACT_TRAVEL: f32 = 0.02;
const LIMB_TRAVEL: f32 = 0.04;
const PART_TURN: f32 = 0.15;
/// The farthest that a figure travels in one slice near an edge.
pub(super) const EDGE_TRAVEL: f32 = 0.08;
/// Joint friction scales with weight, or limbs would be rigid on the Moon and in water. This is the
/// least weight that it is sized for, in m/s².
const LEAST_WEIGHT: f32 = 3.5;
const MOST_SLICES: f32 = 64.0;

/// The length of the first of the equal slices of `time_left` in which `speed` covers at most
/// `travel`.
pub(super) fn first_slice(time_left: f32, speed: f32, travel: f32) -> f32 {
    let slices = (time_left * speed / travel).min(time_left * (MOST_SLICES / STEP as f32));
    if slices > 1.0 { time_left / slices.ceil() } else { time_left }
}

/// The narrow phase's results for a figure's next slice.
pub(super) struct Forecast {
    pub survey: Survey,
    pub outlook: Outlook,
    /// The figure's range in the narrow phase's contacts.
    pub contacts: Range<usize>,
    pub props: Share,
    /// The longest that the slice may be, in seconds.
    pub time: f32,
    /// The newcomers that still overlap the figure, and those of them that pass through it.
    pub newcomers: Newcomers,
    pub passing: Newcomers,
    /// Whether a contact lifts the figure over a kerb.
    pub climbing: bool,
}

/// Where a figure is while it is solved.
#[derive(Clone, Copy, Default)]
pub(super) struct Seat {
    pub pack: usize,
    pub lane: usize,
}

/// The bits of a slice's likeness that are left for the slice's index.
pub(super) const INDEX_BITS: u64 = (1 << 24) - 1;

/// One figure's next slice.
pub(super) struct Slice {
    /// The batch indices of the figure and of its island's first member.
    pub member: usize,
    pub island: usize,
    /// Whether the figure is solved as part of a pile.
    pub piled: bool,
    pub seat: Seat,
    /// A sort key of the topology, substep count and contact count, since a pack costs as much as
    /// its most demanding lane. The [`INDEX_BITS`] are clear.
    pub likeness: u64,
    pub params: [f32; PARAMS_LEN],
    pub contacts: Range<usize>,
    pub props: Share,
    /// In seconds.
    pub time: f32,
    /// Whether the contacts' impulses are wanted afterwards.
    pub watched: bool,
    /// Whether the impulses are wanted even for a soft landing.
    pub pushing: bool,
    /// Whether the figure has muscles or grips, or is near water.
    pub actuated: bool,
    /// Whether the result is discarded, so that the slice is redone.
    pub void: bool,
    /// The event to report, if the slice is void because a crush has begun.
    pub crush: Option<Event>,
}

/// Whether the `members` of an island are solved with other figures.
pub(super) fn is_piled(members: &[Member<'_>]) -> bool {
    members.len() > 1 || members[0].figure.support.piled
}

/// Appends the next slice of each of an island's `members`, whose batch indices start at `first`.
pub(super) fn plan(
    members: &[Member<'_>],
    first: usize,
    forecasts: &[Forecast],
    found: &mut [ContactPoint],
    environment: &Environment<'_>,
    slices: &mut Vec<Slice>,
) {
    let each = || members.iter().map(|member| &*member.figure).zip(forecasts);
    let rate = each().map(|(figure, forecast)| substep_rate(figure, forecast)).fold(0.0, f32::max);
    let longest = first_slice(members[0].figure.progress.time_left, rate, MOST_SUBSTEPS as f32);
    let time = forecasts.iter().fold(longest, |time, forecast| time.min(forecast.time));
    let substeps = f32::from((rate * time + 0.9) as u8).clamp(1.0, MOST_SUBSTEPS as f32);
    for ((figure, forecast), member) in each().zip(first..) {
        let own = &mut found[forecast.contacts.clone()];
        // A figure is solved in a drifting frame, in which surfaces approach it but do not slide
        // past.
        for found in own.iter_mut().take_while(|_| figure.controls.drift != Vec3::ZERO) {
            found.change(|it| {
                it.velocity -= it.normal * it.normal.dot(figure.controls.drift.into())
            });
        }
        let pushing = own.iter().fold(!forecast.props.is_empty(), |any, found| {
            any | found.material.mover.is_some() | found.material.report_pushes
        });
        let (piled, mut params) = (is_piled(members), [0.0; PARAMS_LEN]);
        slice_params(figure, forecast, time, substeps, environment).write(&mut params);
        let topology = (figure.model().topology_hash as u64) << 41 >> 1;
        let needs = u64::from(!(substeps as u8)) << 32 | (own.len().min(255) as u64) << 24;
        slices.push(Slice {
            member,
            island: first,
            piled,
            seat: Seat::default(),
            likeness: u64::from(piled) << 63 | topology | needs,
            params,
            contacts: forecast.contacts.clone(),
            props: forecast.props.clone(),
            time,
            watched: pushing || forecast.survey.speed > 0.5 * environment.impact_speed,
            pushing,
            actuated: figure.immersion.waters != 0 || figure.actuation.get().is_some(),
            void: false,
            crush: None,
        });
    }
}

impl Slice {
    /// Whether scalar code acts on the figure in a substep, even outside a pile.
    pub fn is_coupled(&self) -> bool {
        self.actuated || !self.props.is_empty()
    }

    pub fn params(&self) -> SliceParams<f32> {
        SliceParams::read(&self.params)
    }
}

fn slice_params(
    figure: &Figure,
    Forecast { survey, outlook, .. }: &Forecast,
    time: f32,
    substeps: f32,
    environment: &Environment<'_>,
) -> SliceParams<f32> {
    let (model, desc, controls) = (figure.model(), figure.rig.desc(), &figure.controls);
    let (substep, gravity) = (time / substeps, figure.gravity(environment.gravity).length());
    let weight = gravity * weight_left(figure, environment.waters);
    let travel = (survey.inner_speed + outlook.impact_speed) * substep;
    let self_collision = figure.options.self_collision
        && figure.progress.quality > Quality::Low
        && desc.self_collision;
    let self_margin = 0.5 * travel * substeps + 0.3 * model.scale * time;
    let carrier = figure.support.carrier.map(|carrier| carrier.motion).unwrap_or_default();
    let root = || Quat::from_array(figure.rotations()[model.topology.root]);
    SliceParams {
        substeps,
        substep,
        scale: model.scale,
        mass: model.mass,
        friction: model.friction,
        gravity: (figure.gravity(environment.gravity) + controls.pull).into(),
        weight: weight.max(LEAST_WEIGHT),
        burden: figure.support.burden,
        drag: figure.options.drag.unwrap_or(environment.drag),
        fresh_depth: travel,
        fresh_angle: survey.spin * substep + travel / (0.1 * model.scale),
        self_margin: if self_collision { self_margin } else { -1.0 },
        bounce_speed: 1.0 + 2.0 * gravity * substep,
        unlock_left: controls.unlock[0] * weight,
        unlock_right: controls.unlock[1] * weight,
        resist_left: controls.resist[0] * weight,
        resist_right: controls.resist[1] * weight,
        carrier_velocity: carrier.velocity_at(figure.origin).into(),
        carrier_spin: carrier.spin.into(),
        pinned: figure.pinned_part(),
        facing: if desc.flat { rig::facing(root()) } else { 0.0 },
        plane: -figure.origin.z as f32,
        toned: figure.actuation.get().is_some_and(|actuation| actuation.toned).into(),
        start: -figure.progress.time_left,
    }
}

/// The substeps per second that a figure needs.
fn substep_rate(figure: &Figure, Forecast { survey, outlook, .. }: &Forecast) -> f32 {
    // The limits do not grow for a giant: its errors would grow too, and a centimetre is the same
    // energy per kilogram for any body.
    let scale = figure.model().scale.min(1.0);
    let is_calm = survey.inner_speed < CALM_SPEED * scale.sqrt() && !figure.support.piled;
    let fewest = if is_calm { 1.0 } else { 2.0 };
    // A small figure falls as far in a substep as a large one, which is more relative to its size.
    let rate = (fewest / (scale.max(0.05).sqrt() * STEP as f32))
        .max(outlook.impact_speed / (IMPACT_TRAVEL * scale))
        .max((survey.inner_speed + figure.controls.drift.length()) / (LIMB_TRAVEL * scale))
        .max(survey.spin / PART_TURN);
    match figure.progress.quality {
        Quality::High => rate,
        Quality::Medium => 0.6 * rate,
        Quality::Low => 0.4 * rate,
    }
}
