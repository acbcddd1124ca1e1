//! Moves a ragdoll that is not solved: it flies and slides as one rigid piece, and is then laid down.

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
use crate::store::{Slot, Store};
use crate::{math, pose};
use glam::{DVec3, Quat, Vec3};

/// A body that nobody sees keeps its pose for this long, in seconds, in case the camera comes back.
const GRACE: f32 = 0.75;
/// Below this speed on its ground, in m/s, a body has stopped.
const STOPPED: f32 = 0.5;
/// How fast it rises or sinks in water, in m/s.
const WATER_SPEED: f32 = 2.0;
/// The share of its friction that slows a body that has yet to go down. Its legs are swept along, and it tumbles.
const TUMBLING: f32 = 0.5;
/// With no ground within this under it, in metres, it has left the level.
const DEEPEST_DROP: f32 = 2000.0;

/// What a rigid figure has come down on.
struct Landing {
    hit: Hit,
    /// The speed that it came down with, in m/s.
    speed: f32,
    /// Whether its root is still well off the ground.
    is_high: bool,
}

impl Store {
    /// Takes an active ragdoll through a step with no solving. If it is `seen`, it is over the cap.
    pub(super) fn coast(
        &mut self,
        index: usize,
        seen: bool,
        pool: &mut Lent<'_>,
        environment: &Environment<'_>,
    ) {
        // One that is up waits as it is, until it is solved again.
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
        let waits = slot.coast.since < GRACE;
        if figure.controls.pinned.is_some() {
            if (seen || !waits)
                && !hanging::sag(figure, &Prober::new(figure, environment, 0.0), time)
            {
                self.settle(index, None, environment.scenery);
            }
            return;
        }
        ride(figure, slot, environment);
        let prober = Prober::new(figure, environment, environment.end);
        self.take_blows(index, &prober, environment);
        let errand = self.errand(index, &prober);
        let (figure, slot) = (&mut self.figures[index], &mut self.slots[index]);
        figure.progress.speed = figure.velocity().distance(figure.carrier_velocity());
        let is_lying =
            figure.support.piled || figure.touching() >> figure.model().topology.root & 1 == 1;
        let has_stopped = figure.progress.speed < STOPPED && errand == Vec3::ZERO;
        let is_at_rest = if has_stopped && (is_lying || (figure.is_touching() && waits && !seen)) {
            !waits
        } else if let Some((_, depth)) =
            floats(figure, environment.waters).filter(|_| !figure.is_touching())
        {
            surface(figure, depth, time) && !waits
        } else if has_stopped && slot.coast.bed.is_some_and(|bed| bed.way.is_some()) {
            laying::ease(figure, &mut slot.coast.bed, prober.up, time)
        } else {
            slot.coast.bed = slot.coast.bed.filter(|bed| bed.way.is_none());
            let landing = fly(figure, errand, &prober, environment);
            let is_dropping =
                landing.is_none() && figure.gravity(environment.gravity).dot(prober.up) < 0.0;
            if is_dropping
                && !waits
                && environment.waters.is_empty()
                && prober.ground(figure.root(), DEEPEST_DROP).is_none()
            {
                return self.set_state(index, State::Ended);
            }
            if let Some(landing) = landing.filter(|_| seen || !waits) {
                let is_sliding = figure.progress.speed >= STOPPED || errand != Vec3::ZERO;
                if slot.coast.bed.is_none() || !is_sliding {
                    slot.coast.bed = laying::find_bed(
                        figure,
                        &prober,
                        landing.hit.normal,
                        landing.speed,
                        is_sliding,
                    );
                }
            }
            laying::ease(figure, &mut slot.coast.bed, prober.up, time)
        };
        if is_at_rest {
            let ground = prober.ground(figure.root(), figure.model().reach);
            self.figures[index].region = Region::default();
            self.swing_alone(index, None, pool, environment);
            self.figures[index].props.all.clear();
            ground
                .iter()
                .for_each(|hit| lay_weight(&mut self.figures[index], &hit.surface, environment));
            self.settle(index, ground.map(|hit| hit.normal), environment.scenery);
            self.check_storey(index, environment);
        }
        self.end_if_lost(index);
    }

    /// Lets moving objects strike a coasting ragdoll, and the level one that is carried into it.
    fn take_blows(&mut self, index: usize, prober: &Prober<'_>, environment: &Environment<'_>) {
        let (figure, time) = (&self.figures[index], environment.duration);
        let (travel, level) =
            (figure.velocity() * time as f32, figure.support.carrier.map(|_| ObjectId::NONE));
        // A rider has been taken to the end of the step already, and looks through the next.
        let start = if level.is_some() { environment.end } else { environment.start() };
        for object in prober.movers(figure, travel, environment.changes).chain(level) {
            if let Some(collision) =
                prober.collision(&self.figures[index], object, [start, start + time], travel)
            {
                self.strike(index, &collision, prober.up, environment);
            }
        }
    }

    /// Throws a ragdoll as one rigid piece, and reports the blow.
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

    /// The way to a coasting ragdoll's follow target, unless it is there or a wall makes it give up.
    fn errand(&mut self, index: usize, prober: &Prober<'_>) -> Vec3 {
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

/// Puts the whole weight of a figure on the `ground` that it has been laid on, if that is a prop.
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

/// Raises a figure whose top is `depth` under water, and returns whether it has reached the surface.
fn surface(figure: &mut Figure, depth: f32, time: f32) -> bool {
    let rise = depth.clamp(0.0, WATER_SPEED * time);
    figure.transport(figure.root() + DVec3::Y * f64::from(rise), Quat::IDENTITY);
    figure.stop();
    figure.displace();
    figure.immersion.wet = true;
    rise >= depth
}

/// Moves a figure for a step as one rigid piece, and along its `errand`. The ground and walls stop it.
fn fly(
    figure: &mut Figure,
    errand: Vec3,
    prober: &Prober<'_>,
    environment: &Environment<'_>,
) -> Option<Landing> {
    let (time, up, root) = (environment.duration as f32, prober.up, figure.root());
    let before = figure.velocity() - figure.carrier_velocity();
    let fastest =
        if weight_left(figure, environment.waters) < 1.0 { WATER_SPEED } else { MAX_SPEED };
    let drag = figure.options.drag.unwrap_or(environment.drag);
    let mut velocity = (before / (1.0 + drag * time) + figure.gravity(environment.gravity) * time)
        .clamp_length_max(fastest);
    // Twice, for a corner.
    for _ in 0..2 {
        let clearance = velocity.normalize_or_zero() * (0.3 * figure.model().reach);
        let is_high = |hit: &Hit| {
            let over_kerbs = root + (up * (follow::HIGHEST_STEP * figure.model().scale)).as_dvec3();
            errand == Vec3::ZERO
                || prober.wall(over_kerbs, -hit.normal * (2.0 * hit.distance)).is_some()
        };
        if let Some(hit) = prober.wall(root, velocity * time + clearance).filter(is_high) {
            velocity = (velocity - hit.normal * velocity.dot(hit.normal)) * 0.5;
        }
    }
    let (falling, drift) = (-velocity.dot(up), errand.clamp_length_max(follow::FASTEST * time));
    let mut travel = velocity * time + drift;
    let level = travel - up * travel.dot(up);
    // From as high as it can climb in this step.
    let climb = level.length().min(figure.model().reach)
        + if errand == Vec3::ZERO { 0.0 } else { follow::HIGHEST_STEP * figure.model().scale };
    let from = root + (level + up * climb).as_dvec3();
    let landing = prober
        .ground(from, climb + figure.model().reach + falling.max(0.0) * time)
        .and_then(|hit| {
            let depth = figure.with_parts(|parts| pose::reach(&figure.rig, parts, -hit.normal));
            let gap = hit.distance - climb - depth / hit.normal.dot(up).max(0.5);
            (falling * time > gap - 0.02 && falling > -1e-3).then(|| {
                travel = level - up * gap.max(-level.length());
                let is_high = depth > 0.5 * figure.model().reach;
                Landing { hit, speed: falling, is_high }
            })
        });
    let mut carrier = figure
        .support
        .carrier
        .map(|carrier| Carrier { aloft_for: carrier.aloft_for + time, ..carrier });
    carrier = carrier.filter(|carrier| carrier.aloft_for < super::report::LONGEST_HOP);
    let mut change = velocity - before;
    if let Some(Landing { hit: Hit { surface, .. }, is_high, .. }) = landing {
        let friction = (figure.model().friction * surface.friction.max(0.0)).sqrt().min(1e3);
        let motion = environment
            .scenery
            .motion(surface.object)
            .filter(|it| it.is_moving() || carrier.is_some());
        carrier =
            motion.map(|now| Carrier::new(surface.object, now.after(environment.end), friction));
        let ground = carrier.map_or(Vec3::ZERO, |carrier| carrier.motion.velocity_at(root));
        let relative = velocity + figure.carrier_velocity() - ground;
        let (pressing, sliding) = (-relative.dot(up), relative - up * relative.dot(up));
        let grip = friction * pressing.max(0.0) * if is_high { TUMBLING } else { 1.0 };
        change += up * pressing - sliding.clamp_length_max(grip);
    }
    figure.transport(root + travel.as_dvec3(), Quat::IDENTITY);
    figure.set_velocities(|_, own| own + change);
    figure.forget_forces();
    figure.displace();
    (figure.support.carrier, figure.support.piled) = (carrier, false);
    figure.progress.speed = figure.velocity().distance(figure.carrier_velocity());
    landing
}
