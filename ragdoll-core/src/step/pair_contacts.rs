//! Finds the contacts between the figures of a pile, and builds their constraints for each substep.

use super::batch::{Batch, Member};
use super::slice::{EDGE_TRAVEL, Forecast, Slice, first_slice};
use crate::collide::{Pair, PairCollider, PairContact};
use crate::events::{Event, EventKind};
use crate::figure::{Figure, MOST_PAIR_FORCES, PairForce};
use crate::lanes::Lanes;
use crate::solver::{Body, LEVERAGE, Law, Parting};
use glam::Vec3;
use std::ops::ControlFlow;

/// Figures that overlap by more than this, in metres at the size of a human, are pushed apart.
const SLOP: f32 = 0.003;
/// A contact's warm start is capped at the force that gives the lighter figure this acceleration,
/// in m/s², or at the force that both figures' burdens account for, if that is more. Any excess was
/// an impact, which is over.
const STEADY_LOAD: f32 = 50.0;

/// The most contacts within a pile that are near enough to be kept, for each capsule in it.
const PAIRINGS_PER_LIMB: usize = 6;

/// A [`PairContact`] between the figures of two slices.
pub(super) struct Pairing {
    pub slices: [usize; 2],
    pub contact: PairContact,
    /// The warm start for the next substep, in newtons.
    pub force: Vec3,
    /// The contact's coupling, if it takes part in this substep.
    pub coupling: Option<usize>,
    /// The closing speed in this substep, and the highest while the contact pushed, in m/s.
    closing: f32,
    hardest: f32,
    friction: f32,
    /// The lesser of the two figures' scales, and of their masses.
    scale: f32,
    mass: f32,
    /// The cap on the warm start, in newtons.
    steady: f32,
}

impl Pairing {
    /// The contact's constraint for a substep of `time` and its lever arms on the two `bodies`,
    /// unless the gap is too wide to close.
    #[inline]
    pub fn law(&mut self, [one, other]: &[Body<f32>; 2], time: f32) -> Option<(Law, [Vec3; 2])> {
        let PairContact { points, radii, apart, normal, .. } = self.contact;
        let (between, axis) = (apart + (one.origin - other.origin), one.axes * points[0]);
        let gap = normal.dot(between + axis - other.axes * points[1]) - radii[0] - radii[1];
        // Both bodies are pushed at one point, so that the two forces make no net torque.
        let arm = axis - normal * radii[0];
        let closing = normal.dot(other.velocity_at(arm + between) - one.velocity_at(arm)).max(0.0);
        let slop = SLOP * self.scale;
        self.closing = closing;
        let law = Law::Contact {
            normal: normal.into(),
            velocity: Vec3::from(normal) * (-gap.max(0.0) / time),
            friction: self.friction,
            most: f32::MAX,
            parting: Parting::of(-gap - slop, self.mass, time),
        };
        (gap < slop + 1.5 * closing * time).then_some((law, [arm.into(), (arm + between).into()]))
    }

    /// Records the `force` that the contact applied in a substep.
    pub fn review(&mut self, force: Vec3) {
        if force != Vec3::ZERO {
            self.hardest = self.hardest.max(self.closing);
        }
        self.force = force.clamp_length_max(self.steady);
    }
}

#[derive(Default)]
pub(super) struct PairContacts {
    pub pairings: Vec<Pairing>,
}

/// Pairs two figures whose outlines are up to date. Their limbs count as touching if they may come
/// near within `time`.
pub(super) fn pair<'a>(one: &'a Figure, other: &'a Figure, time: f32) -> Pair<'a> {
    Pair {
        figures: [one, other].map(|figure| (figure.model(), figure.state.outline())),
        apart: (one.origin - other.origin).as_vec3(),
        time,
        margin: 0.015 * one.model().scale.min(other.model().scale),
    }
}

impl PairContacts {
    pub fn reserve(&mut self, figures: usize, limbs: usize) {
        self.clear();
        self.pairings.reserve(figures * PAIRINGS_PER_LIMB * limbs);
    }

    pub fn clear(&mut self) {
        self.pairings.clear();
    }

    /// Finds the contacts between the `pairs` of an island's `members`, and updates their
    /// `forecasts`. The members' slices will start at index `first`.
    pub fn find<F: Lanes>(
        &mut self,
        collider: &mut PairCollider<F>,
        members: &[Member<'_>],
        pairs: &[[u32; 2]],
        forecasts: &mut [Forecast],
        first: usize,
    ) {
        if pairs.is_empty() {
            return;
        }
        let limbs = members.iter().map(|member| member.figure.model().topology.self_capsules.len());
        let most = self.pairings.len() + PAIRINGS_PER_LIMB * limbs.sum::<usize>();
        let longest = forecasts.iter().fold(f32::MAX, |time, forecast| time.min(forecast.time));
        for places in pairs {
            let places = places.map(|place| place as usize);
            let [one, other] = places.map(|place| &*members[place].figure);
            // A grip alone does not make two figures collide.
            if one.options.pile & other.options.pile == 0 {
                continue;
            }
            let friction = (one.model().friction * other.model().friction).sqrt();
            let (scale, mass) = (
                one.model().scale.min(other.model().scale),
                one.model().mass.min(other.model().mass),
            );
            let borne = |it: &Figure| LEVERAGE * it.support.burden * it.model().mass;
            let mut fastest = 0.0_f32;
            _ = collider.collide(&pair(one, other, longest), &mut |&contact| {
                if self.pairings.len() == most {
                    return ControlFlow::Break(());
                }
                let mut pair_forces = one.support.pair_forces.iter();
                let known = pair_forces
                    .find(|it| (it.other, it.limbs) == (other.handle.index(), contact.limbs));
                self.pairings.push(Pairing {
                    slices: places.map(|place| first + place),
                    contact,
                    force: known.map_or(Vec3::ZERO, |known| known.force),
                    coupling: None,
                    closing: 0.0,
                    hardest: 0.0,
                    friction,
                    scale,
                    mass,
                    steady: (STEADY_LOAD * mass).max(borne(one).min(borne(other))),
                });
                fastest = fastest.max(contact.speed);
                ControlFlow::Continue(())
            });
            let time = first_slice(one.progress.time_left, fastest, EDGE_TRAVEL * scale);
            for place in places {
                let forecast = &mut forecasts[place];
                forecast.time = forecast.time.min(time);
                forecast.outlook.impact_speed = forecast.outlook.impact_speed.max(fastest);
            }
        }
    }

    /// Reports each impact between two figures to both of them.
    pub fn report(&self, batch: &mut Batch<'_, '_>, slices: &[Slice]) {
        let is_blow = |it: &&Pairing| {
            it.hardest > batch.environment.impact_speed && !slices[it.slices[0]].void
        };
        for Pairing { slices: ends, contact, hardest, .. } in self.pairings.iter().filter(is_blow) {
            let members = ends.map(|slice| slices[slice].member);
            let handles = members.map(|member| batch.members[member].figure.handle);
            for (end, sign) in [(0, 1.0), (1, -1.0)] {
                let (figure, part, other) = (
                    &mut *batch.members[members[end]].figure,
                    contact.parts[end],
                    handles[1 - end],
                );
                if figure.note_impact(part, !other.to_bits(), 0) {
                    let (body, normal) =
                        (Body::of(figure.model(), &figure.state, part), contact.normal * sign);
                    let point = Vec3::from(
                        body.origin + body.axes * contact.points[end] - normal * contact.radii[end],
                    );
                    let event = Event::new(
                        figure.handle,
                        EventKind::Impact,
                        figure.origin + point.as_dvec3(),
                    );
                    batch.events.add(Event {
                        part: figure.rig.whole_part(part),
                        normal: normal.into(),
                        speed: *hardest,
                        other,
                        ..event
                    });
                }
            }
        }
    }

    /// Stores the contacts' forces in the figures, to warm start the next slice.
    pub fn remember(&self, members: &mut [Member<'_>], slices: &[Slice]) {
        for slice in slices.iter().filter(|slice| slice.piled && !slice.void) {
            members[slice.member].figure.support.pair_forces.clear();
        }
        for pairing in
            self.pairings.iter().filter(|it| it.force != Vec3::ZERO && !slices[it.slices[0]].void)
        {
            let [own, other] = pairing.slices.map(|slice| slices[slice].member);
            for member in [own, other] {
                members[member].figure.support.pair_load += pairing.force.length();
            }
            let other = members[other].figure.handle.index();
            let pair_forces = &mut members[own].figure.support.pair_forces;
            if pair_forces.len() < MOST_PAIR_FORCES {
                pair_forces.push(PairForce {
                    other,
                    limbs: pairing.contact.limbs,
                    force: pairing.force,
                });
            }
        }
    }
}
