//! Takes ragdolls through the part of a long frame that is not solved.
//!
//! Time stands still for the ragdolls, but not for the scenery. So whatever held, carried or would
//! have struck a ragdoll takes it along, and the following steps continue from there.

use super::probe::{Collision, Prober};
use crate::environment::Environment;
use crate::figure::{Carrier, Figure};
use crate::handle::ObjectId;
use crate::scenery::{Bounds, Change, Motion, Nearby, Surface};
use crate::store::Store;
use glam::{Quat, Vec3};

/// A figure is placed this far ahead of the object that strikes it, in metres at the size of a
/// human.
const RUN_UP: f32 = 0.1;
/// The most moving objects that one ragdoll is tested against.
const MOST_MOVERS: usize = 16;

impl Store {
    /// Skips the `environment`'s time. Late ragdolls skip an interval that is `behind` seconds
    /// earlier.
    pub(super) fn skip(&mut self, behind: f64, environment: &Environment<'_>) {
        let earlier = Environment { end: environment.end - behind, ..*environment };
        self.wake_for_skip(&earlier);
        for place in 0..self.active.len() {
            let index = self.active[place] as usize;
            let environment = if self.slots[index].late { &earlier } else { environment };
            let figure = &mut self.figures[index];
            let (movers, count) = find_movers(figure, environment);
            let environment = &Environment { changes: &movers[..count], ..*environment };
            let led = skip_anchors(figure, environment);
            if figure.controls.pinned.is_some() {
                continue;
            }
            let (prober, root) = (Prober::new(figure, environment, 0.0), figure.root());
            let is_carried = go_with_carrier(figure, &prober, environment);
            if let Some(travel) = led.filter(|_| !is_carried) {
                shift(figure, travel, &prober);
            } else if !is_carried {
                let Some(collision) = first_collision(figure, &prober, environment) else {
                    continue;
                };
                if !go_ahead_of(figure, &collision, &prober, environment) {
                    self.strike(index, &collision, prober.up, environment);
                }
            }
            if self.figures[index].root() != root {
                self.slots[index].leave(&self.figures[index], 0.0);
            }
        }
    }

    /// Wakes the sleepers on the level that an object or a grip takes along.
    fn wake_for_skip(&mut self, environment: &Environment<'_>) {
        for place in 0..self.actuated.len() {
            let index = self.actuated[place] as usize;
            if self
                .attachments(index)
                .iter()
                .flatten()
                .any(|it| it.is_left_behind(environment.scenery, environment.end))
            {
                self.wake_up(index);
            }
        }
        let mut near = std::mem::take(&mut self.order);
        for change in
            environment.changes.iter().filter(|it| environment.scenery.is_moving(it.object))
        {
            near.clear();
            self.sleepers
                .visit(&change.bounds, self.reach, change.object, |index| near.push(index as u32));
            let own = Environment { changes: std::slice::from_ref(change), ..*environment };
            for index in near.iter().map(|&index| index as usize) {
                let (figure, is_rider) = (&self.figures[index], self.slots[index].seat.is_some());
                let prober = Prober::new(figure, &own, 0.0);
                if !is_rider
                    && (find_vehicle(figure, &prober, &own).is_some()
                        || first_collision(figure, &prober, &own).is_some())
                {
                    self.wake_up(index);
                }
            }
        }
        self.order = near;
    }
}

/// The moving objects that come near a figure in the `environment`'s time, and their count. The
/// scenery is queried too, since it may report no changes.
fn find_movers(figure: &Figure, environment: &Environment<'_>) -> ([Change; MOST_MOVERS], usize) {
    let (root, reach) = (figure.root(), 4.0 * figure.model().reach);
    let bounds = Bounds::around(root, reach);
    let (mut movers, mut count, mut last) =
        ([Change::new(ObjectId::NONE, bounds); MOST_MOVERS], 0, ObjectId::NONE);
    let mut note = |object: ObjectId| {
        let is_new = std::mem::replace(&mut last, object) != object
            && movers[..count].iter().all(|it| it.object != object);
        if is_new && count < MOST_MOVERS && environment.scenery.is_moving(object) {
            movers[count].object = object;
            count += 1;
        }
    };
    let times = [environment.start() as f32, environment.end as f32];
    let mut receive = |surface: &Surface, _| note(surface.object);
    let nearby =
        Nearby::new(root, Vec3::splat(0.5 * reach), figure.options.stopped_by, &mut receive);
    environment.scenery.scenery.gather(&mut nearby.during(times));
    environment
        .changes
        .iter()
        .filter(|it| it.bounds.overlaps(&bounds))
        .for_each(|it| note(it.object));
    (movers, count)
}

/// Moves a figure with the object that it is on or in, and returns whether there is one.
fn go_with_carrier(
    figure: &mut Figure,
    prober: &Prober<'_>,
    environment: &Environment<'_>,
) -> bool {
    let known = figure.support.carrier.take().and_then(|carrier| {
        let motion = environment.scenery.motion(carrier.object)?.after(environment.end);
        let arm = figure.root().distance(carrier.motion.position) as f32;
        (!motion.has_jumped(&carrier.motion, environment.duration as f32, arm))
            .then_some((carrier, motion))
    });
    if let Some((carrier, motion)) = known {
        figure.carry(&carrier.motion, &motion);
        figure.support.carrier = Some(Carrier { motion, ..carrier });
    } else if let Some(now) = find_vehicle(figure, prober, environment) {
        figure.carry(&now.after(environment.start()), &now.after(environment.end));
    } else {
        return false;
    }
    true
}

/// The motion of the object that was under a figure at the start of the skipped time, if the figure
/// stood on it, was enclosed by it, or kept pace with it.
fn find_vehicle(
    figure: &Figure,
    prober: &Prober<'_>,
    environment: &Environment<'_>,
) -> Option<Motion> {
    let (root, velocity, reach) = (figure.root(), figure.velocity(), figure.model().reach);
    let far = prober.up * (3.0 * reach);
    let vehicles = prober.movers(figure, far, environment.changes).filter_map(|object| {
        let now = environment.scenery.motion(object)?;
        let then = now.after(environment.start());
        let aboard = now.to_world(then.to_local(root));
        let floor = prober.sweep(object, aboard, -far, 0.0)?.distance;
        let belongs = floor < reach && figure.is_touching()
            || velocity.distance(then.velocity_at(root)) < velocity.length()
            || prober.sweep(object, aboard, far, 0.0).is_some();
        (belongs
            && prober
                .sweep(ObjectId::NONE, root, -prober.up * (floor - 0.01).max(0.0), 0.0)
                .is_none())
        .then_some((now, floor))
    });
    vehicles.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(now, _)| now)
}

/// Advances a figure's anchors to the end of the skipped time. Returns the displacement of one
/// anchor, or else of the root's target.
fn skip_anchors(figure: &mut Figure, environment: &Environment<'_>) -> Option<Vec3> {
    let actuation = figure.actuation.get_mut()?;
    let follows = actuation.follows(figure.rig.model()) && !actuation.astray;
    let mut travel = follows.then(|| (actuation.track.position - actuation.goal).as_vec3());
    for attachment in actuation.attachments.iter_mut().flatten() {
        travel =
            attachment.skip(environment.scenery, environment.duration, environment.end).or(travel);
    }
    travel
}

/// Moves a figure by `travel`, unless the level is in the way. Returns whether it did.
fn shift(figure: &mut Figure, travel: Vec3, prober: &Prober<'_>) -> bool {
    let is_clear =
        travel.is_finite() && prober.sweep(ObjectId::NONE, figure.root(), travel, 0.0).is_none();
    if is_clear {
        figure.transport(figure.root() + travel.as_dvec3(), Quat::IDENTITY);
        figure.displace();
    }
    is_clear
}

fn first_collision(
    figure: &Figure,
    prober: &Prober<'_>,
    environment: &Environment<'_>,
) -> Option<Collision> {
    let (movers, times) = (
        prober.movers(figure, Vec3::ZERO, environment.changes),
        [environment.start(), environment.end],
    );
    movers
        .filter_map(|object| prober.collision(figure, object, times, Vec3::ZERO))
        .min_by(|a, b| a.share.total_cmp(&b.share))
}

/// Moves a figure along just ahead of an object that was about to strike it, until the end of the
/// skipped time. Returns false, and does nothing, if the blow was glancing or the level is in the
/// way.
fn go_ahead_of(
    figure: &mut Figure,
    collision: &Collision,
    prober: &Prober<'_>,
    environment: &Environment<'_>,
) -> bool {
    let (root, Collision { share, hit, motion, .. }) = (figure.root(), *collision);
    let velocity = motion.velocity_at(root);
    let early = RUN_UP * figure.model().scale / velocity.length().max(1e-3);
    let before = (f64::from(1.0 - share) * environment.duration + f64::from(early))
        .min(environment.duration);
    let travel = (motion.to_world(motion.after(-before).to_local(root)) - root).as_vec3();
    hit.normal.dot(velocity) > 0.3 * velocity.length() && shift(figure, travel, prober)
}
