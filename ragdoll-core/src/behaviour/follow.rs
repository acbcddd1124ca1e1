//! Drifts a ragdoll toward the capsule that the server keeps for it.
//!
//! The drift moves every point equally and is not part of their velocity, so it can neither stretch
//! the body nor carry the body past its target. Scenery still stops the drift.

use crate::collide::ContactPoint;
use crate::environment::Environment;
use crate::figure::Figure;
use crate::save::plain;
use crate::scenery::Cast;
use glam::{DVec3, Vec3};

/// The fraction of the distance that the drift closes per second: for a fast figure, and for a
/// still one.
const RATES: [f32; 2] = [1.0, 5.0];
/// The drift's greatest and least speeds in m/s, and its acceleration in m/s².
pub(crate) const FASTEST: f32 = 4.0;
const SLOWEST: f32 = 0.1;
const ACCELERATION: f32 = 12.0;
/// The drift stops this near its target, and a sleeper this far from its target wakes, in metres.
const ARRIVED: f32 = 0.005;
pub(crate) const LEFT_BEHIND: f32 = 0.03;
/// As `LEFT_BEHIND`, for a ragdoll that would not be solved.
pub(crate) const LEFT_BEHIND_UNSEEN: f32 = 0.5;
/// The highest kerb that a figure is lifted over, in metres at human size, and the speed of the
/// lift in m/s.
pub(crate) const HIGHEST_STEP: f32 = 0.45;
const CLIMBING: f32 = 1.2;
/// A target this far above or below the root, in standing heights, is on another storey: the first
/// if scenery lies between them, the second in any case.
const STOREYS: [f32; 2] = [1.3, 2.5];
/// A figure gives up after stalling for this long, in seconds, until the target has moved this far,
/// in metres.
const PATIENCE: f32 = 0.5;
pub(crate) const NEW_TARGET: f64 = 0.25;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Follow {
    pub target: Option<DVec3>,
    /// The target that the figure gave up on.
    pub missed: Option<DVec3>,
    /// Whether the ragdoll is in the list of those whose target has been set since the last step.
    pub listed: bool,
    /// The drift's speed, and the speed that it accelerates toward, in m/s.
    pace: f32,
    wanted: f32,
    /// The figure's simulated speed along the drift at the start of the step, in m/s.
    headway: f32,
    stalled_for: f32,
}

plain!(Follow {
    target, missed, listed, pace in 0.0..=FASTEST, wanted, headway, stalled_for
});

impl Follow {
    /// A state with no target.
    pub fn listed(listed: bool) -> Self {
        Self { listed, ..Self::default() }
    }

    /// Whether the figure has stalled for so long that it should give up.
    pub fn is_stalled(&self) -> bool {
        self.stalled_for > PATIENCE
    }

    pub fn give_up(&mut self) {
        (self.missed, self.stalled_for) = (self.target, 0.0);
    }

    /// The offset from `root` to the target, perpendicular to `up`. `None` if there is no target,
    /// or the figure has given up.
    pub fn errand(&self, root: DVec3, up: Vec3) -> Option<Vec3> {
        let way = (self.target.filter(|_| self.missed.is_none())? - root).as_vec3();
        Some(way - up * way.dot(up))
    }
}

/// Sets a ragdoll's drift for a step of `time` that starts `start` seconds from the host's time.
pub(crate) fn steer(
    figure: &mut Figure,
    follow: &mut Follow,
    gravity: Vec3,
    start: f32,
    time: f32,
) {
    figure.controls.drift = Vec3::ZERO;
    if follow.target.is_none() || figure.controls.pinned.is_some() {
        follow.pace = 0.0;
        return;
    }
    let root = figure.root() - (figure.carrier_velocity() * start).as_dvec3();
    let errand = follow.errand(root, -gravity.normalize_or_zero()).unwrap_or(Vec3::ZERO);
    let distance = errand.length();
    if distance <= if follow.pace > 0.0 { ARRIVED } else { 0.5 * LEFT_BEHIND } {
        (follow.pace, follow.stalled_for) = (0.0, 0.0);
        return;
    }
    let rate = RATES[0] + (RATES[1] - RATES[0]) / (1.0 + 0.5 * figure.progress.speed);
    follow.wanted = (rate * distance).clamp(SLOWEST, FASTEST).min(distance / time);
    follow.pace = follow.wanted.min(follow.pace + ACCELERATION * time);
    figure.controls.drift = errand * (follow.pace / distance);
    follow.headway = (figure.velocity() - figure.carrier_velocity()).dot(errand) / distance;
}

/// Measures the progress of a drift that began with the root at `earlier_root`, `time` ago, and
/// cancels any rebound from a wall. Returns whether the figure should give up.
pub(crate) fn review(
    figure: &mut Figure,
    follow: &mut Follow,
    earlier_root: DVec3,
    time: f32,
) -> bool {
    let Some(way) = figure.controls.drift.try_normalize() else { return false };
    // Speed lost to a wall is taken from the drift, or the body would be left moving away from the
    // wall.
    let headway = (figure.velocity() - figure.carrier_velocity()).dot(way);
    let lost = (follow.headway.min(0.0) - headway).clamp(0.0, follow.pace);
    figure.set_velocities(|_, own| own + way * lost);
    follow.pace = (follow.pace - lost).max(1e-6);

    let progress =
        ((figure.root() - earlier_root).as_vec3() / time - figure.carrier_velocity()).dot(way);
    let stalled = !figure.controls.climbing
        && progress < 0.25 * follow.wanted.min(0.4)
        && figure.progress.speed < 1.5;
    follow.stalled_for = (follow.stalled_for + if stalled { time } else { -time }).max(0.0);
    follow.is_stalled()
}

/// Whether `target` is too far above or below a figure's `root` ever to be reached.
pub(crate) fn is_on_another_storey(
    figure: &Figure,
    root: DVec3,
    target: DVec3,
    environment: &Environment<'_>,
) -> bool {
    let (up, way) = (-environment.gravity.normalize_or_zero(), (target - root).as_vec3());
    let heights =
        way.dot(up).abs() / figure.model().anatomy.standing_height.max(0.5 * figure.model().reach);
    // A capsule's position may be that of its feet, on the floor itself.
    let way = way + up * (0.1 * figure.model().scale);
    let ray = Cast {
        groups: figure.options.stopped_by,
        ..Cast::ray(root, way.normalize_or(up), way.length())
    };
    heights > STOREYS[1] || (heights > STOREYS[0] && environment.scenery.cast(&ray).is_some())
}

/// Adds a rising contact under each capsule end that the drift presses against a kerb, to lift it
/// over. The figure's contacts are `found[first..]`. Returns whether any was added.
pub(crate) fn climb(
    figure: &Figure,
    found: &mut Vec<ContactPoint>,
    first: usize,
    environment: &Environment<'_>,
) -> bool {
    let Some(way) = figure.controls.drift.try_normalize() else { return false };
    let (model, up, last) = (figure.model(), -environment.gravity.normalize_or_zero(), found.len());
    for place in first..last {
        if found.len() - last == model.world_capsules.len() {
            break;
        }
        let (own, contact) = (found[place], found[place].contact());
        let normal = Vec3::from(contact.normal);
        if normal.dot(way) > -0.3
            || !(-0.3..0.7).contains(&normal.dot(up))
            || own.depth(model, &figure.state) < -0.01 * model.scale
        {
            continue;
        }
        let bottom = own.centre(model, &figure.state) - up * contact.radius;
        let inward = (up * normal.dot(up) - normal).normalize_or_zero();
        let over = bottom + inward * (1.3 * contact.radius) + up * (HIGHEST_STEP * model.scale);
        let probe = Cast::ray(figure.origin + over.as_dvec3(), -up, HIGHEST_STEP * model.scale);
        let top = environment.scenery.ground(&Cast { groups: figure.options.stopped_by, ..probe });
        if top.is_some_and(|top| {
            top.distance > 0.0 && top.distance < probe.distance - 0.2 * contact.radius
        }) {
            found.push(own.lifting(model, bottom, up * CLIMBING));
        }
    }
    found.len() > last
}
