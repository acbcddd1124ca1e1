//! Builds the couplings of a figure's props for each substep, and reports the slice's pushes.

use super::forecast::{length, times};
use super::plan::NEAR;
use super::scene::{Prop, PropContact, PropScene, Share};
use crate::events::Push;
use crate::figure::Figure;
use crate::handle::ObjectId;
use crate::scenery::Mount;
use crate::solver::prop::{Twist, dot, plus};
use crate::solver::{Body, Contact, Couplings, End, Law, Parting};
use crate::step::event_buffer::EventBuffer;
use glam::Vec3;

/// A prop that penetrates a figure by more than this, in metres at the size of a human, is pushed
/// out.
const SLOP: f32 = 0.001;
/// A walker pushes with at most this multiple of its own weight or the figure's, whichever is less.
/// Twice as much would carry the figure off.
const NUDGE: f32 = 1.5;
/// The lever arm of a prop's rolling resistance on a figure, in metres at the size of a human.
const ROLLING: f32 = 0.005;

/// A substep of one figure.
#[derive(Clone, Copy)]
pub(in crate::step) struct Substep {
    /// The substep's start within its slice, and its length, in seconds.
    pub start: f32,
    pub time: f32,
    pub gravity: Vec3,
}

impl Prop {
    fn end(&self, arm: Vec3) -> End<'_> {
        End::Prop { freedom: &self.freedom, place: self.place, arm }
    }

    /// The time in which a gap to the prop may close, in seconds. The host moves the prop only at
    /// its next push, so the solver must anticipate how far it has to give way.
    fn notice(&self, share: &Share, substep: &Substep) -> f32 {
        substep.time + self.yielding * (share.foresight - substep.start - substep.time).max(0.0)
    }

    /// The lever arm from the prop's centre to a `point` at the start of a `substep`. The point is
    /// relative to the figure's origin.
    fn arm_to(&self, point: Vec3, substep: &Substep) -> Vec3 {
        point - self.start - self.forecast.given[0] * substep.start
    }
}

impl PropScene {
    /// Adds a figure's props to the `couplings`, with their supports, stops and resistances.
    pub fn add_props(&mut self, share: &Share, time: f32, couplings: &mut Couplings) {
        for own in share.props.clone() {
            let first = self.props[own].first;
            if first != own {
                self.props[own].place = self.props[first].place;
                continue;
            }
            let prop = &mut self.props[own];
            prop.place = couplings.take_prop(plus(prop.speeds, prop.fall, time));
            let (given, is_mounted) = (
                prop.freedom.speeds(prop.forecast.given),
                matches!(prop.mass.mount, Mount::Hinge { .. } | Mount::Slider { .. }),
            );
            for (play, way) in prop.mass.play.into_iter().zip([Vec3::X, Vec3::NEG_X]) {
                if is_mounted && play < NEAR {
                    couplings.add_resistance(
                        prop.place,
                        [way, Vec3::ZERO],
                        -given[0].dot(way),
                        f32::MAX,
                    );
                }
            }
            let resistance = prop.freedom.speeds(prop.forecast.resistance);
            let size = length(resistance);
            let most = (size + prop.forecast.reserve) * time;
            prop.resistance = (size > 1e-6).then(|| {
                let direction = times(resistance, 1.0 / size);
                let to_stop = -dot(given, direction);
                couplings.add_resistance(prop.place, direction, to_stop.max(0.0), most)
            });
        }
        for support in &mut self.supports[share.supports.clone()] {
            let law = Law::Contact {
                normal: support.normal,
                velocity: support.velocity,
                friction: support.friction,
                most: f32::MAX,
                parting: Parting::default(),
            };
            let end = |(prop, arm): (usize, Vec3)| self.props[prop].end(arm);
            support.coupling =
                couplings.add(law, end(support.prop), support.other.map(end), support.impulse);
        }
    }

    /// Adds a figure's contacts with its props. The figure has this `number` among the `couplings`,
    /// and `body` returns its parts.
    pub fn add_contacts(
        &mut self,
        share: &Share,
        (figure, number): (&Figure, usize),
        body: &dyn Fn(usize) -> Body<f32>,
        substep: &Substep,
        couplings: &mut Couplings,
    ) {
        let (model, prop_contacts) =
            (figure.model(), &mut self.prop_contacts[share.prop_contacts.clone()]);
        let slop = SLOP * model.scale;
        let gap_of = |touch: &PropContact, body: &Body<f32>| {
            let Contact { centre, normal, offset, velocity, .. } = touch.found.contact();
            normal.dot(body.origin + body.axes * centre - velocity * substep.start) - offset
        };
        let is_nudge = |touch: &&PropContact| {
            self.props[touch.prop].mass.mount == Mount::Walker
                && gap_of(touch, &body(touch.found.part)) < 20.0 * slop
        };
        let nudges = prop_contacts.iter().filter(is_nudge).count();
        for touch in prop_contacts {
            let (prop, part, contact) =
                (&self.props[touch.prop], touch.found.part, touch.found.contact());
            let body = body(part);
            let (gap, mut normal) = (gap_of(touch, &body), Vec3::from(contact.normal));
            let arm = Vec3::from(body.axes * contact.centre) - normal * contact.radius;
            touch.arm = prop.arm_to(Vec3::from(body.origin) + arm - normal * gap, substep);
            let surface = prop.velocity_at(touch.arm);
            let mut parting = Parting::default();
            let (least, mut friction, mut most) =
                (-gap.max(0.0) / prop.notice(share, substep), contact.friction, f32::MAX);
            if prop.mass.mount == Mount::Walker {
                normal = aside(normal, surface - figure.carrier_velocity(), substep.gravity);
                let weight = prop.mass.mass.min(model.mass) * substep.gravity.length();
                (friction, most) = (0.0, NUDGE * weight * substep.time / nudges.max(1) as f32);
            } else {
                parting = Parting::of(-gap - slop, model.mass, substep.time);
            }
            touch.closing = normal.dot(surface - Vec3::from(body.velocity_at(arm.into())));
            let law = Law::Contact {
                normal,
                velocity: surface + normal * least,
                friction,
                most,
                parting,
            };
            let own = End::Part { model, figure: number, part, arm };
            touch.coupling =
                Some(couplings.add(law, own, Some(prop.end(touch.arm)), touch.impulse));
            if prop.rolling.is_none() && prop.yielding > 0.0 && gap < slop {
                let most = ROLLING
                    * model.scale
                    * figure.props.all[prop.near].load[0].length()
                    * substep.time;
                let law = Law::Turn { spin: prop.forecast.given[1], most };
                self.props[touch.prop].rolling =
                    Some(couplings.add(law, own, Some(prop.end(touch.arm)), Vec3::ZERO));
            }
        }
    }

    /// For a grip on an `object` at a `point` relative to the figure's origin, returns the prop's
    /// index, its end of the coupling, and the fraction of a gap that the grip may close in a
    /// `substep`.
    pub fn anchor(
        &self,
        share: &Share,
        object: ObjectId,
        point: Vec3,
        substep: &Substep,
    ) -> Option<(usize, End<'_>, f32)> {
        let place = share.props.clone().find(|&place| self.props[place].object == object)?;
        let prop = &self.props[place];
        Some((
            place,
            prop.end(prop.arm_to(point, substep)),
            substep.time / prop.notice(share, substep),
        ))
    }

    /// Notes the `impulse` that a grip gave a `prop`, at a `point` from the figure's origin.
    pub fn pull(&mut self, prop: usize, point: Vec3, [impulse, angular]: Twist, substep: &Substep) {
        let prop = &mut self.props[prop];
        prop.take(impulse, prop.arm_to(point, substep));
        prop.impulse[1] += angular;
    }

    /// Reads back the impulses and speeds of a solved substep.
    pub fn review(&mut self, share: &Share, couplings: &Couplings) {
        for touch in &mut self.prop_contacts[share.prop_contacts.clone()] {
            touch.impulse = touch.coupling.map_or(Vec3::ZERO, |it| couplings.result(it).impulse);
            self.props[touch.prop].take(-touch.impulse, touch.arm);
            touch.found.change(|it| {
                it.push = touch.impulse.dot(it.normal.into()).max(0.0);
                it.impulse += it.push;
                it.closing = it.closing.max(if it.push > 0.0 { touch.closing } else { 0.0 });
            });
        }
        for support in &mut self.supports[share.supports.clone()] {
            support.impulse = couplings.result(support.coupling).impulse;
        }
        for prop in &mut self.props[share.props.clone()] {
            prop.speeds = couplings.prop_speeds(prop.place);
            prop.impulse[1] -=
                prop.rolling.take().map_or(Vec3::ZERO, |it| couplings.result(it).impulse);
            prop.forecast.resisted +=
                prop.resistance.map_or(0.0, |it| couplings.result(it).impulse.x);
        }
    }

    /// Reports the pushes of a slice of this `time`, and stores the props' forecasts in the figure.
    pub fn finish(&self, share: &Share, figure: &mut Figure, time: f32, events: &mut EventBuffer) {
        for found in self.contacts(share).filter(|it| it.contact().impulse > 0.0) {
            figure.add_touch(found.part, found.contact().impulse / time);
        }
        for prop in &self.props[share.props.clone()] {
            let (mut forecast, [impulse, angular_impulse]) =
                (self.props[prop.first].forecast, prop.impulse);
            let fellows = self.props[prop.first..].iter().filter(|it| it.first == prop.first);
            let whole = fellows.fold(Twist::default(), |sum, it| plus(sum, it.impulse, 1.0));
            forecast.change = prop.freedom.twist(prop.speeds);
            forecast.pushed += length(prop.freedom.response(whole));
            let is_sound = forecast.change.iter().all(|it| it.is_finite())
                && (forecast.pushed + forecast.resisted).is_finite();
            figure.props.all[prop.near].forecast = is_sound.then_some(forecast);
            if is_sound && prop.impulse != Twist::default() {
                let arm = prop.start
                    + prop.forecast.given[0] * time
                    + (figure.origin - figure.root()).as_vec3();
                figure.props.add_load(prop.near, arm, prop.impulse);
                let (body, user_id) = (figure.handle, figure.props.all[prop.near].user_id);
                let push = Push {
                    body,
                    object: prop.object,
                    user_id,
                    point: prop.centre,
                    impulse,
                    angular_impulse,
                    is_resting: false,
                };
                events.add_push(push, figure.progress.clock);
            }
        }
    }
}

/// The horizontal direction in which a walker at this `velocity` pushes a figure that it touches
/// along a `normal`: out of its path.
fn aside(normal: Vec3, velocity: Vec3, gravity: Vec3) -> Vec3 {
    let across = gravity.cross(velocity).normalize_or_zero();
    (normal.reject_from_normalized(gravity.normalize_or_zero())
        + across * across.dot(normal).signum())
    .normalize_or(normal)
}
