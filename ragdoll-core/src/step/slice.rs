//! Chooses how finely the solver takes an island through a slice.
//!
//! A calm figure takes one substep, and one that is about to hit something takes more. The choice
//! depends on that figure and those that it touches, never on the others in its pack.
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

/// A lone figure whose limbs are slower than this, in m/s, takes a whole step in one substep. Any other
/// takes at least two.
const CALM_SPEED: f32 = 0.5;
/// The most that happens in one substep: closing on a surface, a limb's move from the root, and a
/// part's turn in radians.
const IMPACT_TRAVEL: f32 = 0.02;
const LIMB_TRAVEL: f32 = 0.04;
const PART_TURN: f32 = 0.15;
/// The farthest that a figure goes in one slice at an edge.
pub(super) const EDGE_TRAVEL: f32 = 0.08;
/// Friction in joints follows weight, or limbs would be rigid on the Moon and in water. It is sized for
/// at least this, in m/s².
const LEAST_WEIGHT: f32 = 3.5;
const MOST_SLICES: f32 = 64.0;

/// The length of the first of the equal slices of `time_left` in which `speed` covers at most `travel`.
pub(super) fn first_slice(time_left: f32, speed: f32, travel: f32) -> f32 {
    let slices = (time_left * speed / travel).min(time_left * (MOST_SLICES / STEP as f32));
    if slices > 1.0 { time_left / slices.ceil() } else { time_left }
}

/// What lies ahead of a figure.
pub(super) struct Forecast {
    pub survey: Survey,
    pub outlook: Outlook,
    /// Where its contacts are among those that were found.
    pub contacts: Range<usize>,
    pub props: Share,
    /// The longest that the slice may be, in seconds.
    pub time: f32,
    /// Those that are still in it, and of those, the ones that pass through it.
    pub newcomers: Newcomers,
    pub passing: Newcomers,
    /// Whether a contact lifts it over a kerb.
    pub climbing: bool,
}

/// Where a figure is while it is solved.
#[derive(Clone, Copy, Default)]
pub(super) struct Seat {
    pub pack: usize,
    pub lane: usize,
}

/// Room in a slice's likeness for its index.
pub(super) const INDEX_BITS: u64 = (1 << 24) - 1;

/// One figure's next slice.
pub(super) struct Slice {
    /// Its place in the batch, and that of its island's first member.
    pub member: usize,
    pub island: usize,
    /// Whether its island holds other figures too.
    pub piled: bool,
    pub seat: Seat,
    /// Its topology, substeps and number of contacts, to sort by: a pack costs as much as its neediest
    /// lane. The [`INDEX_BITS`] are clear.
    pub likeness: u64,
    pub params: [f32; PARAMS_LEN],
    pub contacts: Range<usize>,
    pub props: Share,
    /// The time that passes in it, in seconds.
    pub time: f32,
    /// Whether the contacts' impulses are wanted afterwards.
    pub watched: bool,
    /// Whether they are wanted even for a soft landing.
    pub pushing: bool,
    /// Whether it has muscles or grips, or is near water.
    pub actuated: bool,
    /// Whether its result is thrown away, to be done again.
    pub void: bool,
    /// The event, if it is void because its figure has begun to be crushed.
    pub crush: Option<Event>,
}

/// Whether the `members` of an island are solved with other figures.
pub(super) fn is_piled(members: &[Member<'_>]) -> bool {
    members.len() > 1 || members[0].figure.support.piled
}

/// Appends the next slice of an island, whose `members` are the batch's from the `first` on.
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
        // A figure is solved in a frame that drifts, in which surfaces come toward it but do not slide past.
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
    /// Whether scalar code acts on it in a substep, even if it is alone.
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
        prop_left: controls.prop[0] * weight,
        prop_right: controls.prop[1] * weight,
        carrier_velocity: carrier.velocity_at(figure.origin).into(),
        carrier_spin: carrier.spin.into(),
        pinned: figure.pinned_part(),
        facing: if desc.flat { rig::facing(root()) } else { 0.0 },
        plane: -figure.origin.z as f32,
        toned: figure.actuation.get().is_some_and(|actuation| actuation.toned).into(),
        start: -figure.progress.time_left,
    }
}

/// The substeps a second that a figure needs.
fn substep_rate(figure: &Figure, Forecast { survey, outlook, .. }: &Forecast) -> f32 {
    // A giant's errors would be larger too, and a centimetre is the same energy for each kilogram of any body.
    let scale = figure.model().scale.min(1.0);
    let is_calm = survey.inner_speed < CALM_SPEED * scale.sqrt() && !figure.support.piled;
    let fewest = if is_calm { 1.0 } else { 2.0 };
    // A small figure falls as far in a substep as a large one, and that is more of its size.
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
