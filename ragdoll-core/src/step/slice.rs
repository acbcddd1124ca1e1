//! Chooses how finely the solver takes one figure through a slice.
//!
//! A calm figure takes a few substeps, and one that is about to hit something takes more. The choice
//! depends on that figure and those that it touches, never on the others in its pack.
//!
//! Lengths are in metres for a figure the size of a human, and are scaled for others.

use super::batch::Member;
use crate::collide::{ContactPoint, Outlook, Survey};
use crate::environment::Environment;
use crate::events::Event;
use crate::figure::{Figure, Quality};
use crate::lanes::{Record, V3};
use crate::rig;
use crate::solver::{PARAMS_LEN, STEP, SliceParams};
use glam::{Quat, Vec3};
use std::ops::Range;

/// Substeps in a whole step: for a calm figure in the air, for one that is tumbling or sliding, and for
/// one that is coming to rest, in which any sag would stay.
const FREE_SUBSTEPS: f32 = 4.0;
const SLIDING_SUBSTEPS: f32 = 4.0;
const SUPPORTED_SUBSTEPS: f32 = 5.0;
/// The fewest for a supported figure whose joints bear an unusual load.
const BURDENED_SUBSTEPS: f32 = 12.0;
/// The speed above which it counts as sliding, in m/s.
const BRISK: f32 = 0.5;
const MOST_SUBSTEPS: f32 = 64.0;
/// The most that happens in one substep: closing on a surface, a limb's move from the root, and a
/// part's turn in radians.
const IMPACT_TRAVEL: f32 = 0.0105;
const LIMB_TRAVEL: f32 = 0.025;
const PART_TURN: f32 = 0.12;

/// Above this closing speed, in m/s, strain beyond [`GIVE`] is absorbed and not sprung back.
const HARD_IMPACT: f32 = 2.0;
const GIVE: f32 = 0.004;

/// The farthest that a figure goes in one slice at an edge.
pub(super) const EDGE_TRAVEL: f32 = 0.08;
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
    /// The longest that the slice may be, in seconds.
    pub time: f32,
    /// Whether the slice should mend its pose, and take no time.
    pub depenetrating: bool,
}

/// Where a figure is while it is solved.
#[derive(Clone, Copy, Default)]
pub(super) struct Seat {
    pub pack: usize,
    pub lane: usize,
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
    let depenetrating = forecasts.iter().any(|forecast| forecast.depenetrating);
    let time = forecasts.iter().fold(f32::MAX, |time, forecast| time.min(forecast.time));
    let rate = each().map(|(figure, forecast)| substep_rate(figure, forecast)).fold(0.0, f32::max);
    for ((figure, forecast), member) in each().zip(first..) {
        let slice = match (depenetrating, forecast.depenetrating) {
            (false, _) => Slice::moving(figure, forecast, found, time, rate, environment),
            (true, true) => Slice::depenetrating(figure, forecast.contacts.clone(), found),
            (true, false) => continue,
        };
        slices.push(Slice { member, island: first, ..slice });
    }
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
    /// The time that passes in it, in seconds.
    pub time: f32,
    /// Whether what its contacts did is wanted afterwards.
    pub watched: bool,
    /// Whether the contacts' impulses are reported even for a soft landing.
    pub pushing: bool,
    /// Whether muscles, grips or water act in it.
    pub actuated: bool,
    /// Whether its result is thrown away, to be done again.
    pub void: bool,
    /// The event, if it is void because its figure has begun to be crushed.
    pub crush: Option<Event>,
}

impl Slice {
    /// A slice of `time`, at `rate` substeps a second, for a figure whose `contacts` are in `found`.
    fn moving(
        figure: &Figure,
        forecast: &Forecast,
        found: &mut [ContactPoint],
        time: f32,
        rate: f32,
        environment: &Environment<'_>,
    ) -> Self {
        let (Forecast { survey, outlook, .. }, contacts) = (forecast, forecast.contacts.clone());
        let substeps = f32::from((rate * time + 0.9) as u8).clamp(2.0, MOST_SUBSTEPS);
        let (scale, substep) = (figure.model().scale, time / substeps);
        let self_margin =
            (0.5 * (survey.inner_speed + outlook.impact_speed) + 0.3 * scale) * substep;
        // Coming out of a depth that is no dent of its own making must not throw it.
        let depth_recovery = if outlook.coarse || outlook.tangled { 1.5 } else { 10.0 };
        let carrier = figure.support.carrier.map(|carrier| carrier.motion).unwrap_or_default();
        let own = &mut found[contacts.clone()];
        let pushing = own.iter().fold(false, |any, found| {
            any | found.material.mover.is_some() | found.material.report_pushes
        });
        let watched = pushing || survey.speed > 0.5 * environment.impact_speed;
        let params = SliceParams {
            watched: watched.into(),
            substeps,
            substep,
            angle_recovery: if figure.recovery.easing { 0.0 } else { 60.0 },
            depth_recovery: if figure.recovery.easing {
                0.0
            } else {
                depth_recovery * scale.max(1.0)
            },
            self_margin: if collides_with_itself(figure) { self_margin } else { -1.0 },
            bounce_speed: 1.0 + 2.0 * environment.gravity.length() * substep,
            buckle: figure.controls.buckle,
            topple: figure.controls.topple.into(),
            stiffness: if figure.controls.topple == Vec3::ZERO {
                2.0 * figure.controls.effort - 1.0
            } else {
                1.0
            },
            give: if outlook.impact_speed > HARD_IMPACT { GIVE * scale } else { f32::MAX },
            mending: 0.0,
            carrier_velocity: carrier.velocity_at(figure.origin).into(),
            carrier_spin: carrier.spin.into(),
            pull: figure.controls.pull.into(),
            ..common_params(figure)
        };
        // It is solved in a frame that drifts, in which surfaces come toward it but do not slide past.
        for found in own
            .iter_mut()
            .take_while(|_| figure.controls.traction < 1.0 || figure.controls.drift != Vec3::ZERO)
        {
            found.change(|contact| {
                contact.friction *= figure.controls.traction;
                contact.velocity -=
                    contact.normal * contact.normal.dot(figure.controls.drift.into());
            });
        }
        let actuated = figure.immersion.waters != 0 || figure.actuation.substeps() > 0.0;
        Self { time, watched, pushing, actuated, ..Self::new(figure, params, contacts) }
    }

    /// A slice that moves an illegal pose a step's worth toward a legal one, and adds no velocity.
    fn depenetrating(figure: &Figure, contacts: Range<usize>, found: &mut [ContactPoint]) -> Self {
        let (substeps, scale) = (24.0, figure.model().scale);
        let substep = STEP as f32 / substeps;
        let params = SliceParams {
            substeps,
            substep,
            angle_recovery: 2.2,
            depth_recovery: 0.9 * scale.max(1.0),
            self_margin: if collides_with_itself(figure) { 2.0 * scale * substep } else { -1.0 },
            bounce_speed: 1e9,
            stiffness: 1.0,
            give: f32::MAX,
            mending: 1.0,
            ..common_params(figure)
        };
        found[contacts.clone()]
            .iter_mut()
            .for_each(|found| found.change(|contact| contact.velocity = V3::default()));
        Self::new(figure, params, contacts)
    }

    fn new(figure: &Figure, params: SliceParams<f32>, contacts: Range<usize>) -> Self {
        let (topology, substeps) = (figure.model().topology_hash as u64, params.substeps as u8);
        let piled = figure.support.piled;
        let likeness = u64::from(piled) << 63
            | (topology << 41) >> 1
            | u64::from(!substeps) << 32
            | (contacts.len().min(255) as u64) << 24;
        let mut row = [0.0; PARAMS_LEN];
        params.write(&mut row);
        Self {
            member: 0,
            island: 0,
            piled,
            seat: Seat::default(),
            likeness,
            params: row,
            contacts,
            time: 0.0,
            watched: false,
            pushing: false,
            actuated: false,
            void: false,
            crush: None,
        }
    }

    pub fn params(&self) -> SliceParams<f32> {
        SliceParams::read(&self.params)
    }
}

/// What holds a figure in every kind of slice.
fn common_params(figure: &Figure) -> SliceParams<f32> {
    let root = || Quat::from_array(figure.rotations()[figure.model().topology.root]);
    SliceParams {
        pinned: figure.pinned_part(),
        facing: if figure.rig.desc().flat { rig::facing(root()) } else { 0.0 },
        plane: -figure.origin.z as f32,
        ..SliceParams::default()
    }
}

fn collides_with_itself(figure: &Figure) -> bool {
    figure.options.self_collision
        && figure.progress.quality > Quality::Low
        && figure.rig.desc().self_collision
}

/// The substeps a second that a figure needs.
fn substep_rate(figure: &Figure, Forecast { survey, outlook, contacts, .. }: &Forecast) -> f32 {
    let supported = figure.support.piled || !contacts.is_empty();
    let (scale, flat) = (figure.model().scale, figure.rig.desc().flat);
    // A flat figure cannot roll out from under a load, so its joints take all of it.
    let fineness = if flat { 2.0 } else { 1.0 };
    // Four slender legs under a heavy trunk bend past their stops at the usual rate.
    let burdened = flat || figure.model().anatomy.has_few_legs_for_its_weight();
    let calm = if supported || figure.controls.pinned.is_some() {
        let brisk = figure.progress.speed > BRISK * scale && figure.controls.pinned.is_none();
        let usual = if brisk { SLIDING_SUBSTEPS } else { SUPPORTED_SUBSTEPS };
        (usual * figure.controls.effort * fineness).max(if burdened {
            BURDENED_SUBSTEPS
        } else {
            0.0
        })
    } else {
        FREE_SUBSTEPS
    };
    let calm = calm.max(figure.actuation.substeps());
    // Three for each millimetre that it was stretched by, but only while it moves, or it would hunt.
    let stretched =
        3.0 * (figure.report().length_error / (0.001 * scale)).min(8.0).min(figure.progress.speed);
    // A flat figure also takes the whole of a blow in its plane.
    let wariness = if flat { 3.0 } else { 1.0 };
    // A small figure sags as far as a large one, and that is more of its size.
    let rate = ((calm / scale.clamp(0.1, 1.0).sqrt()).max(fineness * stretched) / STEP as f32)
        .max(wariness * outlook.impact_speed / (IMPACT_TRAVEL * scale))
        .max(fineness * survey.inner_speed / (LIMB_TRAVEL * scale))
        .max(fineness * survey.spin / PART_TURN);
    match figure.progress.quality {
        Quality::High => rate,
        Quality::Medium => 0.6 * rate,
        Quality::Low => 0.4 * rate,
    }
}
