//! Chooses how finely the solver takes one figure through a slice.
//!
//! A calm figure takes a few substeps, and one that is about to hit something takes more. The choice
//! depends on that figure and those that it touches, never on the others in its pack.
//!
//! Lengths are in metres for a figure the size of a human, and are scaled for others.

use super::look::Look;
use super::{Environment, Figure};
use crate::collide::Found;
use crate::events::Event;
use crate::lanes::{Record, V3};
use crate::rig;
use crate::save::plain;
use crate::solver::{ORDERS_LEN, Orders, STEP};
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

/// How finely a ragdoll is solved. At every level its drawn pose keeps its lengths, and it stays out of
/// walls; a lower one is cheaper, and lets joints go farther past their limits in a blow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Quality {
    /// For specks in the distance: 40% of the substeps, and its parts pass through each other.
    Low,
    /// For the middle distance: 60% of the substeps.
    Medium,
    /// The default.
    #[default]
    High,
}

plain!(
    enum Quality {
        Low,
        Medium,
        High,
    }
);

/// Room in a job's likeness for its index.
pub(super) const INDEX_BITS: u64 = (1 << 24) - 1;

/// One figure's next slice.
pub(super) struct Job {
    pub figure: usize,
    /// Its topology, substeps and number of contacts, to sort by: a pack costs as much as its neediest
    /// lane. The [`INDEX_BITS`] are clear.
    pub likeness: u64,
    pub orders: [f32; ORDERS_LEN],
    pub contacts: Range<usize>,
    /// The time that passes in it, in seconds.
    pub time: f32,
    /// Whether what its contacts did is wanted afterwards.
    pub watched: bool,
    /// Whether that is so even if it hits nothing hard.
    pub pushing: bool,
    /// Whether muscles, grips or water act in it.
    pub lively: bool,
    /// Whether its result is thrown away, to be done again.
    pub void: bool,
    /// The event, if it is void because its figure has begun to be crushed.
    pub crush: Option<Event>,
    /// Which pile it is of, among the jobs of piles.
    pub pile: usize,
}

impl Job {
    /// A slice of `time`, at `rate` substeps a second, for a figure whose `contacts` are in `found`.
    pub fn moving(
        (index, figure): (usize, &Figure),
        (look, contacts): (&Look, Range<usize>),
        found: &mut [Found],
        (time, rate): (f32, f32),
        environment: &Environment<'_>,
    ) -> Self {
        let Look { survey, outlook, .. } = look;
        let substeps = f32::from((rate * time + 0.9) as u8).clamp(2.0, MOST_SUBSTEPS);
        let (scale, substep) = (figure.model().scale, time / substeps);
        let self_margin =
            (0.5 * (survey.inner_speed + outlook.impact_speed) + 0.3 * scale) * substep;
        // Coming out of a depth that is no dent of its own making must not throw it.
        let depth_recovery = if outlook.coarse || outlook.tangled { 1.5 } else { 10.0 };
        let carrier = figure.carrier.map(|carrier| carrier.motion).unwrap_or_default();
        let own = &mut found[contacts.clone()];
        let pushing = own.iter().fold(false, |any, found| {
            any | found.material.mover.is_some() | found.material.report_pushes
        });
        let watched = pushing || survey.speed > 0.5 * environment.impact_speed;
        let orders = Orders {
            watched: watched.into(),
            substeps,
            substep,
            angle_recovery: if figure.easing { 0.0 } else { 60.0 },
            depth_recovery: if figure.easing { 0.0 } else { depth_recovery * scale.max(1.0) },
            self_margin: if collides_with_itself(figure) { self_margin } else { -1.0 },
            bounce_speed: 1.0 + 2.0 * environment.gravity.length() * substep,
            buckle: figure.buckle,
            topple: figure.topple.into(),
            stiffness: if figure.topple == Vec3::ZERO { 2.0 * figure.effort - 1.0 } else { 1.0 },
            give: if outlook.impact_speed > HARD_IMPACT { GIVE * scale } else { f32::MAX },
            mending: 0.0,
            carrier_velocity: carrier.velocity_at(figure.origin).into(),
            carrier_spin: carrier.spin.into(),
            pull: figure.pull.into(),
            ..standing_orders(figure)
        };
        // It is solved in a frame that drifts, in which surfaces come toward it but do not slide past.
        for found in own.iter_mut().take_while(|_| figure.grip < 1.0 || figure.drift != Vec3::ZERO)
        {
            found.change(|contact| {
                contact.friction *= figure.grip;
                contact.velocity -= contact.normal * contact.normal.dot(figure.drift.into());
            });
        }
        let lively = figure.waters != 0 || figure.life.substeps() > 0.0;
        Self { time, watched, pushing, lively, ..Self::new((index, figure), orders, contacts) }
    }

    /// A slice that moves an illegal pose a step's worth toward a legal one, and adds no velocity.
    pub fn mending(
        (index, figure): (usize, &Figure),
        contacts: Range<usize>,
        found: &mut [Found],
    ) -> Self {
        let (substeps, scale) = (24.0, figure.model().scale);
        let substep = STEP as f32 / substeps;
        let orders = Orders {
            substeps,
            substep,
            angle_recovery: 2.2,
            depth_recovery: 0.9 * scale.max(1.0),
            self_margin: if collides_with_itself(figure) { 2.0 * scale * substep } else { -1.0 },
            bounce_speed: 1e9,
            stiffness: 1.0,
            give: f32::MAX,
            mending: 1.0,
            ..standing_orders(figure)
        };
        found[contacts.clone()]
            .iter_mut()
            .for_each(|found| found.change(|contact| contact.velocity = V3::default()));
        Self::new((index, figure), orders, contacts)
    }

    fn new((index, figure): (usize, &Figure), orders: Orders<f32>, contacts: Range<usize>) -> Self {
        let (topology, substeps) = (figure.model().topology_hash as u64, orders.substeps as u8);
        let likeness =
            topology << 40 | u64::from(!substeps) << 32 | (contacts.len().min(255) as u64) << 24;
        let mut row = [0.0; ORDERS_LEN];
        orders.write(&mut row);
        Self {
            figure: index,
            likeness,
            orders: row,
            contacts,
            time: 0.0,
            watched: false,
            pushing: false,
            lively: false,
            void: false,
            crush: None,
            pile: 0,
        }
    }

    pub fn orders(&self) -> Orders<f32> {
        Orders::read(&self.orders)
    }
}

/// What holds a figure in every kind of slice.
fn standing_orders(figure: &Figure) -> Orders<f32> {
    let root = || Quat::from_array(figure.rotations()[figure.model().topology.root]);
    Orders {
        pinned: figure.pinned_part(),
        facing: if figure.rig.desc().flat { rig::facing(root()) } else { 0.0 },
        plane: -figure.origin.z as f32,
        ..Orders::default()
    }
}

fn collides_with_itself(figure: &Figure) -> bool {
    figure.self_collision && figure.quality > Quality::Low && figure.rig.desc().self_collision
}

/// The substeps a second that a figure needs.
pub(super) fn substep_rate(
    figure: &Figure,
    Look { survey, outlook, .. }: &Look,
    supported: bool,
) -> f32 {
    let (scale, flat) = (figure.model().scale, figure.rig.desc().flat);
    // A flat figure cannot roll out from under a load, so its joints take all of it.
    let fineness = if flat { 2.0 } else { 1.0 };
    // Four slender legs under a heavy trunk bend past their stops at the usual rate.
    let burdened = flat || figure.model().has_few_legs_for_its_weight();
    let calm = if supported || figure.pinned.is_some() {
        let brisk = figure.speed > BRISK * scale && figure.pinned.is_none();
        let usual = if brisk { SLIDING_SUBSTEPS } else { SUPPORTED_SUBSTEPS };
        (usual * figure.effort * fineness).max(if burdened { BURDENED_SUBSTEPS } else { 0.0 })
    } else {
        FREE_SUBSTEPS
    };
    let calm = calm.max(figure.life.substeps());
    // Three for each millimetre that it was stretched by, but only while it moves, or it would hunt.
    let stretched =
        3.0 * (figure.report().length_error / (0.001 * scale)).min(8.0).min(figure.speed);
    // A flat figure also takes the whole of a blow in its plane.
    let wariness = if flat { 3.0 } else { 1.0 };
    // A small figure sags as far as a large one, and that is more of its size.
    let rate = ((calm / scale.clamp(0.1, 1.0).sqrt()).max(fineness * stretched) / STEP as f32)
        .max(wariness * outlook.impact_speed / (IMPACT_TRAVEL * scale))
        .max(fineness * survey.inner_speed / (LIMB_TRAVEL * scale))
        .max(fineness * survey.spin / PART_TURN);
    match figure.quality {
        Quality::High => rate,
        Quality::Medium => 0.6 * rate,
        Quality::Low => 0.4 * rate,
    }
}
