//! Moves a ragdoll that is not solved: it flies and slides as one rigid piece, and is then laid
//! down.

use super::carry::LONGEST_HOP;
use super::probe::{Collision, Prober};
use super::{hanging, laying};
use crate::behaviour::follow;
use crate::collide::{Lent, Region};
use crate::environment::Environment;
use crate::events::{Event, EventKind};
use crate::figure::floating::{find_water, floats, weight_left};
use crate::figure::{Carrier, Figure};
use crate::handle::ObjectId;
use crate::limits::MAX_SPEED;
use crate::scenery::{Hit, Surface};
use crate::state::State;
use crate::store::{Bed, Slot, Store};
use crate::{math, pose};
use glam::{DVec3, Quat, Vec3};

/// An unseen figure keeps its pose for this long, in seconds, in case the camera comes back.
const GRACE: f32 = 0.75;
/// A figure has stopped below this speed relative to the ground, in m/s.
const STOPPED: f32 = 0.5;
/// How fast a figure rises or sinks in water, in m/s.
const WATER_SPEED: f32 = 2.0;
/// The fraction of its friction that slows a figure that is still upright. If it were solved, its
/// legs would be swept along and it would tumble.
const TUMBLING: f32 = 0.5;
/// A figure with no ground within this distance below it, in metres, has left the level.
const DEEPEST_DROP: f32 = 2000.0;

/// What a rigid figure has come down on.
struct Landing {
    hit: Hit,
    /// The figure's downward speed, in m/s.
    speed: f32,
    /// Whether the figure's root is still well off the ground.
    is_high: bool,
}

/// Whether a coasting figure is in view, or may soon be again.
#[derive(Clone, Copy)]
struct Visibility {
    seen: bool,
    /// Whether the figure was solved or disturbed within the last [`GRACE`] seconds.
    in_grace: bool,
}

impl Visibility {
    fn keeps_pose(self) -> bool {
        self.in_grace && !self.seen
    }
}

/// The state of a figure after a step of coasting.
enum Coasted {
    Unsettled,
    AtRest,
    /// The figure is falling, with no ground below it.
    OutOfLevel,
}

impl Store {
    /// Takes an active ragdoll through a step without solving it. A ragdoll that is `seen` coasts
    /// because it is over the cap on solved ragdolls.
    pub(super) fn coast(
        &mut self,
        index: usize,
        seen: bool,
        pool: &mut Lent<'_>,
        environment: &Environment<'_>,
    ) {
        // A held or standing ragdoll is frozen as it is, until it can be solved again.
        let is_up =
            self.figures[index].actuation.get().is_some_and(|actuation| actuation.poise.is_up());
        if self.is_held(index) || (is_up && self.figures[index].is_touching()) {
            return self.settle(index, None, environment.scenery);
        }
        let (figure, slot, time) =
            (&mut self.figures[index], &mut self.slots[index], environment.duration as f32);
        slot.leave(figure, environment.duration);
        slot.age = (slot.age + time).min(Slot::OLD);
        slot.coast.since = (slot.coast.since + time).min(GRACE);
        figure.progress.clock += time;
        find_water(figure, environment.waters);
        let visibility = Visibility { seen, in_grace: slot.coast.since < GRACE };
        if figure.controls.pinned.is_some() {
            if !visibility.keeps_pose()
                && !hanging::sag(figure, &Prober::new(figure, environment, 0.0), time)
            {
                self.settle(index, None, environment.scenery);
            }
            return;
        }
        ride(figure, slot, environment);
        let prober = Prober::new(figure, environment, environment.end);
        self.take_blows(index, &prober, environment);
        let errand = self.errand_or_give_up(index, &prober);
        let (figure, bed) = (&mut self.figures[index], &mut self.slots[index].coast.bed);
        match advance(figure, bed, errand, visibility, &prober, environment) {
            Coasted::Unsettled => {}
            Coasted::AtRest => self.settle_on_ground(index, &prober, pool, environment),
            Coasted::OutOfLevel => return self.set_state(index, State::Ended),
        }
        self.end_if_lost(index);
    }

    /// Drapes the dangles of a ragdoll that has coasted to rest, and puts it to sleep.
    fn settle_on_ground(
        &mut self,
        index: usize,
        prober: &Prober<'_>,
        pool: &mut Lent<'_>,
        environment: &Environment<'_>,
    ) {
        let figure = &mut self.figures[index];
        let ground = prober.ground(figure.root(), figure.model().reach);
        figure.region = Region::default();
        self.swing_alone(index, None, pool, environment);
        self.figures[index].props.all.clear();
        if let Some(hit) = &ground {
            lay_weight(&mut self.figures[index], &hit.surface, environment);
        }
        self.settle(index, ground.map(|hit| hit.normal), environment.scenery);
        self.check_storey(index, environment);
    }

    /// Collides a coasting ragdoll with moving objects and, if it is carried, with the level.
    fn take_blows(&mut self, index: usize, prober: &Prober<'_>, environment: &Environment<'_>) {
        let (figure, time) = (&self.figures[index], environment.duration);
        let (travel, level) =
            (figure.velocity() * time as f32, figure.support.carrier.map(|_| ObjectId::NONE));
        // A rider has already been moved to the end of the step, so it is swept through the next
        // step.
        let start = if level.is_some() { environment.end } else { environment.start() };
        for object in prober.movers(figure, travel, environment.changes).chain(level) {
            if let Some(collision) =
                prober.collision(&self.figures[index], object, [start, start + time], travel)
            {
                self.strike(index, &collision, prober.up, environment);
            }
        }
    }

    /// Applies a collision to a ragdoll as one rigid body, and reports the impact.
    pub(super) fn strike(
        &mut self,
        index: usize,
        collision: &Collision,
        up: Vec3,
        environment: &Environment<'_>,
    ) {
        let (figure, Collision { part, arm, hit, .. }) = (&mut self.figures[index], *collision);
        let (change, speed) = collision.response(figure.root(), figure.velocity(), up);
        figure.set_velocities(|_, own| own + change);
        let Surface { object, user_id, .. } = hit.surface;
        if speed > environment.impact_speed && figure.note_impact(part, object.to_bits(), user_id) {
            let event =
                Event::new(figure.handle, EventKind::Impact, figure.root() + arm.as_dvec3());
            self.log.add(Event {
                part: figure.rig.whole_part(part),
                normal: hit.normal,
                speed,
                user_id,
                ..event
            });
        }
    }

    /// The displacement to a coasting ragdoll's follow target, or zero if it is near enough. If a
    /// wall is in the way, the ragdoll gives up following.
    fn errand_or_give_up(&mut self, index: usize, prober: &Prober<'_>) -> Vec3 {
        let (figure, follow) = (&self.figures[index], &self.slots[index].follow);
        let errand = follow.errand(figure.root(), prober.up).unwrap_or(Vec3::ZERO);
        // Lying down moves the root too.
        let near = if self.slots[index].coast.bed.is_some_and(|bed| bed.way.is_some()) {
            1.0
        } else {
            0.2
        };
        if errand.length() < near * follow::LEFT_BEHIND_UNSEEN {
            return Vec3::ZERO;
        }
        let over_kerbs =
            figure.root() + (prober.up * (follow::HIGHEST_STEP * figure.model().scale)).as_dvec3();
        if prober.wall(over_kerbs, errand).is_some() {
            self.give_up_following(index);
            return Vec3::ZERO;
        }
        errand
    }
}

/// Moves a figure for a step: it lies still, floats up, or flies and is eased into its `bed`.
fn advance(
    figure: &mut Figure,
    bed: &mut Option<Bed>,
    errand: Vec3,
    visibility: Visibility,
    prober: &Prober<'_>,
    environment: &Environment<'_>,
) -> Coasted {
    let time = environment.duration as f32;
    let rest_if = |is_at_rest| if is_at_rest { Coasted::AtRest } else { Coasted::Unsettled };
    figure.progress.speed = figure.velocity().distance(figure.carrier_velocity());
    let is_lying =
        figure.support.piled || figure.touching() >> figure.model().topology.root & 1 == 1;
    let has_stopped = figure.progress.speed < STOPPED && errand == Vec3::ZERO;
    if has_stopped && (is_lying || (figure.is_touching() && visibility.keeps_pose())) {
        return rest_if(!visibility.in_grace);
    }
    if let Some((_, depth)) = floats(figure, environment.waters).filter(|_| !figure.is_touching()) {
        return rest_if(rise_to_surface(figure, depth, time) && !visibility.in_grace);
    }
    if has_stopped && bed.is_some_and(|bed| bed.way.is_some()) {
        return rest_if(laying::ease(figure, bed, prober.up, time));
    }
    *bed = bed.filter(|bed| bed.way.is_none());
    match fly(figure, errand, prober, environment) {
        None if !visibility.in_grace && has_left_level(figure, prober, environment) => {
            return Coasted::OutOfLevel;
        }
        Some(Landing { hit, speed, .. }) if !visibility.keeps_pose() => {
            let is_sliding = figure.progress.speed >= STOPPED || errand != Vec3::ZERO;
            if bed.is_none() || !is_sliding {
                *bed = laying::find_bed(figure, prober, hit.normal, speed, is_sliding);
            }
        }
        _ => {}
    }
    rest_if(laying::ease(figure, bed, prober.up, time))
}

/// Whether an airborne figure will fall for ever.
fn has_left_level(figure: &Figure, prober: &Prober<'_>, environment: &Environment<'_>) -> bool {
    figure.gravity(environment.gravity).dot(prober.up) < 0.0
        && environment.waters.is_empty()
        && prober.ground(figure.root(), DEEPEST_DROP).is_none()
}

/// Puts a figure's whole weight on the `ground` that it has been laid on, if the ground is a prop.
fn lay_weight(figure: &mut Figure, ground: &Surface, environment: &Environment<'_>) {
    let weight = figure.gravity(environment.gravity) * figure.model().mass;
    if ground.object != ObjectId::NONE
        && let Some(place) = figure.props.meet(ground.object, ground.user_id)
    {
        figure.props.all[place].load = [weight, Vec3::ZERO];
    }
}

/// Takes a figure to the end of the step with its carrier, if it has one.
fn ride(figure: &mut Figure, slot: &mut Slot, environment: &Environment<'_>) {
    let Some(carrier) = figure.support.carrier.take() else { return };
    let Some(now) = environment.scenery.motion(carrier.object) else { return };
    let motion = now.after(environment.end);
    if !motion.has_jumped(&carrier.motion, environment.duration as f32, figure.model().reach) {
        let turn = figure.carry(&carrier.motion, &motion);
        figure.support.carrier = Some(Carrier { motion, ..carrier });
        if let Some(bed) = &mut slot.coast.bed {
            bed.turn = math::normalize(math::compose(turn, bed.turn));
            bed.way = bed.way.map(|way| math::rotate(turn, way));
        }
    }
}

/// Raises a figure whose top is `depth` under water, and returns whether it has reached the
/// surface.
fn rise_to_surface(figure: &mut Figure, depth: f32, time: f32) -> bool {
    let rise = depth.clamp(0.0, WATER_SPEED * time);
    figure.transport(figure.root() + DVec3::Y * f64::from(rise), Quat::IDENTITY);
    figure.stop();
    figure.displace();
    figure.immersion.wet = true;
    rise >= depth
}

/// Moves a figure for a step as one rigid body, and along its `errand` toward its follow target.
/// The ground and walls stop it.
fn fly(
    figure: &mut Figure,
    errand: Vec3,
    prober: &Prober<'_>,
    environment: &Environment<'_>,
) -> Option<Landing> {
    let time = environment.duration as f32;
    let before = figure.velocity() - figure.carrier_velocity();
    let velocity = integrate_velocity(figure, before, environment);
    let velocity = deflect_off_walls(figure, velocity, errand, prober, time);
    let (travel, landing) = travel_to_ground(figure, velocity, errand, prober, time);
    let mut carrier = figure
        .support
        .carrier
        .map(|carrier| Carrier { aloft_for: carrier.aloft_for + time, ..carrier })
        .filter(|carrier| carrier.aloft_for < LONGEST_HOP);
    let mut change = velocity - before;
    if let Some(landing) = &landing {
        let reaction;
        (reaction, carrier) =
            landing.response(figure, velocity, carrier.is_some(), prober.up, environment);
        change += reaction;
    }
    figure.transport(figure.root() + travel.as_dvec3(), Quat::IDENTITY);
    figure.set_velocities(|_, own| own + change);
    figure.forget_forces();
    figure.displace();
    (figure.support.carrier, figure.support.piled) = (carrier, false);
    figure.progress.speed = figure.velocity().distance(figure.carrier_velocity());
    landing
}

/// A figure's `velocity` after a step of drag and gravity.
fn integrate_velocity(figure: &Figure, velocity: Vec3, environment: &Environment<'_>) -> Vec3 {
    let time = environment.duration as f32;
    let fastest =
        if weight_left(figure, environment.waters) < 1.0 { WATER_SPEED } else { MAX_SPEED };
    let drag = figure.options.drag.unwrap_or(environment.drag);
    (velocity / (1.0 + drag * time) + figure.gravity(environment.gravity) * time)
        .clamp_length_max(fastest)
}

/// What is left of a figure's `velocity` after the walls that it hits in a step of `time`. A figure
/// with an `errand` steps over kerbs.
fn deflect_off_walls(
    figure: &Figure,
    mut velocity: Vec3,
    errand: Vec3,
    prober: &Prober<'_>,
    time: f32,
) -> Vec3 {
    let (root, up) = (figure.root(), prober.up);
    let blocks = |hit: &Hit| {
        let over_kerbs = root + (up * (follow::HIGHEST_STEP * figure.model().scale)).as_dvec3();
        errand == Vec3::ZERO
            || prober.wall(over_kerbs, -hit.normal * (2.0 * hit.distance)).is_some()
    };
    // Twice, for a corner.
    for _ in 0..2 {
        let clearance = velocity.normalize_or_zero() * (0.3 * figure.model().reach);
        if let Some(hit) = prober.wall(root, velocity * time + clearance).filter(blocks) {
            velocity = (velocity - hit.normal * velocity.dot(hit.normal)) * 0.5;
        }
    }
    velocity
}

/// A figure's displacement in a step of `time`, and its landing if the ground cuts that short.
fn travel_to_ground(
    figure: &Figure,
    velocity: Vec3,
    errand: Vec3,
    prober: &Prober<'_>,
    time: f32,
) -> (Vec3, Option<Landing>) {
    let (model, up) = (figure.model(), prober.up);
    let (falling, drift) = (-velocity.dot(up), errand.clamp_length_max(follow::FASTEST * time));
    let travel = velocity * time + drift;
    let level = travel - up * travel.dot(up);
    // The ray starts as high as the figure can climb in this step.
    let climb = level.length().min(model.reach)
        + if errand == Vec3::ZERO { 0.0 } else { follow::HIGHEST_STEP * model.scale };
    let from = figure.root() + (level + up * climb).as_dvec3();
    let Some(hit) = prober.ground(from, climb + model.reach + falling.max(0.0) * time) else {
        return (travel, None);
    };
    let depth = figure.with_parts(|parts| pose::reach(&figure.rig, parts, -hit.normal));
    let gap = hit.distance - climb - depth / hit.normal.dot(up).max(0.5);
    if falling * time > gap - 0.02 && falling > -1e-3 {
        let landing = Landing { hit, speed: falling, is_high: depth > 0.5 * model.reach };
        (level - up * gap.max(-level.length()), Some(landing))
    } else {
        (travel, None)
    }
}

impl Landing {
    /// The change that the ground and its friction make to a figure's `velocity`, which is relative
    /// to its old carrier, and the new carrier. Still ground carries only a figure that
    /// `was_carried`.
    fn response(
        &self,
        figure: &Figure,
        velocity: Vec3,
        was_carried: bool,
        up: Vec3,
        environment: &Environment<'_>,
    ) -> (Vec3, Option<Carrier>) {
        let Surface { object, friction, .. } = self.hit.surface;
        let friction = (figure.model().friction * friction.max(0.0)).sqrt().min(1e3);
        let motion = environment.scenery.motion(object).filter(|it| it.is_moving() || was_carried);
        let carrier = motion.map(|now| Carrier::new(object, now.after(environment.end), friction));
        let ground = carrier.map_or(Vec3::ZERO, |it| it.motion.velocity_at(figure.root()));
        let relative = velocity + figure.carrier_velocity() - ground;
        let (pressing, sliding) = (-relative.dot(up), relative - up * relative.dot(up));
        let braking = friction * pressing.max(0.0) * if self.is_high { TUMBLING } else { 1.0 };
        (up * pressing - sliding.clamp_length_max(braking), carrier)
    }
}
