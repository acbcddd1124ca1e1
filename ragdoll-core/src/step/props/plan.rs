//! Lists the props that a figure may move in a slice, and their supports.

use super::forecast::{self, length};
use super::scene::{Prop, PropContact, PropScene, PropSupport, SUPPORTS_PER_FIGURE, Share};
use crate::actuation::Anchor;
use crate::collide::{ContactPoint, Lent, Region, Request, SupportPoint, find_supports};
use crate::environment::Environment;
use crate::figure::{Figure, PropForecast};
use crate::handle::ObjectId;
use crate::math;
use crate::scenery::{Mass, Mount};
use crate::solver::prop::{Freedom, Twist, plus};
use glam::Vec3;

/// The farthest from a prop's centre that its supports are looked for, in metres.
const FARTHEST: f32 = 4.0;
/// A gap below `CLOSED`, in metres, is rounding in the host. Beyond `NEAR` the host may have no
/// contact yet, and would let a push drive the prop into its support.
const CLOSED: f32 = 0.003;
pub(super) const NEAR: f32 = 0.02;
/// The most supports of one prop, and the least spacing of supports with similar normals, as a
/// fraction of the prop's radius.
const SUPPORTS_PER_PROP: usize = 16;
const SPACING: f32 = 0.25;
/// A prop under a figure is at rest below this acceleration in m/s², and this speed relative to the
/// figure in m/s.
const STEADY: f32 = 0.3;
const STILL: f32 = 0.02;

impl PropScene {
    /// Adds the props that a figure has `contacts` with or grips, and the props that those lie
    /// against.
    pub fn plan(
        &mut self,
        figure: &mut Figure,
        contacts: &[ContactPoint],
        pool: &mut Lent<'_>,
        environment: &Environment<'_>,
    ) -> Share {
        let (first, prop_contacts, supports) =
            (self.props.len(), self.prop_contacts.len(), self.supports.len());
        let foresight =
            (environment.next_push() - environment.end) as f32 + figure.progress.time_left;
        for attachment in
            figure.actuation.get().map(|it| it.attachments).into_iter().flatten().flatten()
        {
            if let Anchor::Object { object, .. } = attachment.grip.anchor {
                self.find_or_add_prop(figure, first, (object, 0), environment);
            }
        }
        for &found in contacts {
            let prop = self.find_or_add_prop(
                figure,
                first,
                (found.material.object, found.material.user_id),
                environment,
            );
            let (arm, impulse) = Default::default();
            self.prop_contacts.extend(prop.map(|prop| PropContact {
                found,
                prop,
                arm,
                closing: 0.0,
                coupling: None,
                impulse,
            }));
        }
        let mut next = first;
        while next < self.props.len() {
            self.add_supports(
                figure,
                [first, next],
                (supports + SUPPORTS_PER_FIGURE, foresight),
                pool,
                environment,
            );
            next += 1;
        }
        Share {
            props: first..self.props.len(),
            prop_contacts: prop_contacts..self.prop_contacts.len(),
            supports: supports..self.supports.len(),
            foresight,
        }
    }

    /// The index of an `object` in `props`, searching from `first` on. The object is added if it is
    /// missing and there is room.
    fn find_or_add_prop(
        &mut self,
        figure: &mut Figure,
        first: usize,
        (object, user_id): (ObjectId, u64),
        environment: &Environment<'_>,
    ) -> Option<usize> {
        let mass = environment.scenery.mass(object)?;
        let near = figure.props.meet(object, user_id)?;
        if let Some(known) = self.props[first..].iter().position(|it| it.object == object) {
            return Some(first + known);
        }
        let own = begin_prop(figure, [self.props.len(), near], mass, environment)?;
        let is_same = |it: &&Prop| (it.object, it.is_light) == (object, own.is_light);
        let same = *self.props[self.island..first].iter().find(is_same).unwrap_or(&own);
        self.props.push(Prop { near, start: own.start, yielding: own.yielding, ..same });
        Some(self.props.len() - 1)
    }

    /// Adds the supports of a `prop`, until the scene has `most`. The figure's props start at
    /// `first`.
    fn add_supports(
        &mut self,
        figure: &mut Figure,
        [first, prop]: [usize; 2],
        (most, foresight): (usize, f32),
        pool: &mut Lent<'_>,
        environment: &Environment<'_>,
    ) {
        let Prop { object, mass, centre, is_light, .. } = self.props[prop];
        if !is_light || mass.mount == Mount::Walker || self.props[prop].first != prop {
            return;
        }
        let radius = radius(&mass, figure);
        let request = Request {
            centre,
            half_size: Vec3::splat(radius + NEAR),
            groups: figure.options.stopped_by,
            times: [0.0; 2],
            filter: None,
        };
        let mut region =
            Region { obstacles: pool.gather(environment.scenery, &request).0, ..Region::default() };
        let (start, limit) = (self.supports.len(), figure.light_limit());
        let (most, spacing) = (most.min(start + SUPPORTS_PER_PROP), SPACING * radius);
        find_supports(object, pool.around(&region).obstacles, NEAR, &mut |found| {
            let SupportPoint { point, normal, gap, friction, other } = found;
            let is_duplicate = |it: &PropSupport| {
                it.normal.dot(normal) > 0.9 && it.prop.1.distance(point) < spacing.min(0.15)
            };
            if self.supports.len() == most
                || self.supports[start..].iter().any(is_duplicate)
                || is_near_hinge(&self.props[prop], point, spacing)
                || other.heft == 0.0
            {
                return;
            }
            let closing = closing_velocity(&self.props[prop], point, other.object, environment);
            let velocity = closing - normal * ((gap - CLOSED).max(0.0) / foresight);
            let other = if other.heft > limit {
                None
            } else {
                let ids = (other.object, other.user_id);
                let Some(other) = self.find_or_add_prop(figure, first, ids, environment) else {
                    return;
                };
                Some((other, (centre + point.as_dvec3() - self.props[other].centre).as_vec3()))
            };
            let (prop, coupling, impulse) = ((prop, point), 0, Vec3::ZERO);
            self.supports.push(PropSupport {
                prop,
                other,
                normal,
                velocity,
                friction,
                coupling,
                impulse,
            });
        });
        pool.forget(&mut region);
    }
}

/// Whether the point at `arm` from a prop's centre is within a `distance` of its hinge's axis. The
/// hinge's post touches the prop there, but does not support it.
fn is_near_hinge(prop: &Prop, arm: Vec3, distance: f32) -> bool {
    let Mount::Hinge { point, axis } = prop.mass.mount else { return false };
    let from_hinge = math::rotate(prop.motion.rotation.conjugate(), arm) + prop.mass.centre - point;
    from_hinge.reject_from(axis).length() < distance
}

/// The velocity of an `other` object relative to a prop, at `arm` from the prop's centre.
fn closing_velocity(
    prop: &Prop,
    arm: Vec3,
    other: ObjectId,
    environment: &Environment<'_>,
) -> Vec3 {
    let at = prop.centre + arm.as_dvec3();
    environment.scenery.motion(other).map_or(Vec3::ZERO, |it| it.velocity_at(at))
        - prop.velocity_at(arm)
}

/// How far a prop reaches from its centre, in metres. The estimate from its inertia is exact for a
/// solid box, and is then padded.
fn radius(mass: &Mass, figure: &Figure) -> f32 {
    let own = (1.5 * mass.inertia.element_sum() / mass.mass).sqrt();
    if own.is_finite() { (1.2 * own).min(FARTHEST) } else { figure.model().reach }
}

/// Updates the forecast of a figure's `near` prop, and returns the prop's state at the start of the
/// next slice. `first` is the index that it will have in the scene.
fn begin_prop(
    figure: &mut Figure,
    [first, near]: [usize; 2],
    mass: Mass,
    environment: &Environment<'_>,
) -> Option<Prop> {
    let (mut own, weight) = (figure.props.all[near], figure.model().mass);
    let motion = environment.scenery.motion(own.object)?;
    let centre = motion.to_world(mass.centre.as_dvec3());
    let given = [motion.velocity_at(centre), motion.spin];
    // Islands that push the prop separately each move a share of its mass, so that together they
    // move it no faster than one island would.
    let (share, everyone) = (1.0 - own.strangers, 1.0 + own.others as f32);
    own.is_light = mass.mass <= figure.light_limit() || mass.mount == Mount::Walker;
    let freedom =
        if own.is_light { Freedom::new(&mass, motion.rotation, share) } else { Freedom::default() };
    let fall = freedom.response([environment.gravity * (mass.mass * share), Vec3::ZERO]);
    let forecast = match own.forecast {
        Some(last) if last.is_due => {
            let size = |twist: Twist| length([twist[0], twist[1] * (0.5 * radius(&mass, figure))]);
            let is_carrier = figure.support.carrier.is_some_and(|it| it.object == own.object);
            let slip = if is_carrier {
                0.0
            } else {
                size([given[0] - figure.carrier_velocity(), given[1]])
            };
            own.is_restless = slip > STILL
                || size(plus(given, last.given, -1.0)) > STEADY * environment.next_push() as f32;
            let load = (everyone * share).max(1.0) * weight * environment.gravity.length()
                / (mass.mass * share).sqrt();
            forecast::review(&last, given, &freedom, (fall, load), environment)
        }
        Some(last) => last,
        None => PropForecast { given, ..PropForecast::default() },
    };
    own.forecast = Some(forecast);
    figure.props.all[near] = own;
    let then = motion.after(environment.end - f64::from(figure.progress.time_left));
    let is_free = own.is_light && mass.mount != Mount::Walker;
    Some(Prop {
        object: own.object,
        first,
        near,
        mass,
        motion,
        centre,
        start: (then.to_world(mass.centre.as_dvec3()) - figure.origin).as_vec3(),
        freedom,
        is_light: own.is_light,
        yielding: if is_free { weight / (weight + mass.mass / everyone) } else { 0.0 },
        forecast,
        speeds: freedom.speeds(forecast.change),
        fall,
        impulse: Twist::default(),
        place: 0,
        resistance: None,
        rolling: None,
    })
}
