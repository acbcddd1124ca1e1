//! Contacts between the figures of a pile.
//!
//! Its figures stay in ordinary packs, which are all taken through each substep before any goes on, and
//! the contacts between figures are solved one by one in the middle of it. Their order is that of the
//! figures' handles, so packing has no effect.

use super::batch::Member;
use super::packing::Packer;
use super::slice::{EDGE_TRAVEL, Forecast, Slice, first_slice};
use crate::collide::{Limb, meet};
use crate::figure::{Figure, MOST_SLIPS, Slip};
use crate::lanes::{Lanes, V3};
use crate::solver::PairContact;

/// A [`PairContact`] between the figures of two slices.
struct Pairing {
    slices: [usize; 2],
    limbs: [usize; 2],
    contact: PairContact,
    pushing: bool,
}

#[derive(Default)]
pub(super) struct PairContacts {
    /// Of the members of the pile that is being planned, and where each member's start.
    limbs: Vec<Limb>,
    starts: Vec<usize>,
    pairings: Vec<Pairing>,
}

/// The margin within which two figures' limbs count as touching, in metres.
pub(super) fn touching_margin(one: &Figure, other: &Figure) -> f32 {
    0.015 * one.model().scale.min(other.model().scale)
}

impl PairContacts {
    pub fn reserve(&mut self, figures: usize, limbs: usize) {
        self.clear();
        self.starts.clear();
        self.limbs.clear();
        self.starts.reserve(figures + 1);
        self.limbs.reserve(figures * limbs);
        self.pairings.reserve(figures * 6 * limbs);
    }

    pub fn clear(&mut self) {
        self.pairings.clear();
    }

    /// Finds the contacts between the `pairs` of an island's `members`, whose slices will be those from
    /// the `first` on, and adds them to their `forecasts`.
    pub fn find(
        &mut self,
        members: &[Member<'_>],
        pairs: &[[u32; 2]],
        forecasts: &mut [Forecast],
        first: usize,
    ) {
        if pairs.is_empty() || forecasts.iter().any(|forecast| forecast.depenetrating) {
            return;
        }
        self.limbs.clear();
        self.starts.clear();
        for Member { figure, .. } in members {
            self.starts.push(self.limbs.len());
            Limb::of(figure.model(), &figure.state, &mut self.limbs);
        }
        self.starts.push(self.limbs.len());
        let longest = forecasts.iter().fold(f32::MAX, |time, forecast| time.min(forecast.time));
        for pair in pairs {
            let places = pair.map(|place| place as usize);
            let [one, other] = places.map(|place| &*members[place].figure);
            // A grip alone does not make them collide.
            if one.options.pile & other.options.pile == 0 {
                continue;
            }
            let limbs = places.map(|place| &self.limbs[self.starts[place]..self.starts[place + 1]]);
            let friction = (one.model().friction * other.model().friction).sqrt();
            let (apart, mut fastest) = ((one.origin - other.origin).as_vec3().into(), 0.0_f32);
            meet(limbs, apart, longest, touching_margin(one, other), |limbs, contact, speed| {
                let mut slips = one.support.slips.iter();
                let known = slips.find(|it| (it.other, it.limbs) == (other.handle.index(), limbs));
                let slip = known.map_or(V3::default(), |known| known.slip);
                let contact = PairContact { friction, slip, ..contact };
                let slices = places.map(|place| first + place);
                self.pairings.push(Pairing { slices, limbs, contact, pushing: false });
                fastest = fastest.max(speed);
            });
            let travel = EDGE_TRAVEL * one.model().scale.min(other.model().scale);
            let time = first_slice(one.progress.time_left, fastest, travel);
            for place in places {
                let forecast = &mut forecasts[place];
                forecast.time = forecast.time.min(time);
                forecast.outlook.impact_speed = forecast.outlook.impact_speed.max(fastest);
            }
        }
    }

    /// Solves them for one substep, counted from 1.
    pub fn solve<F: Lanes>(&mut self, packers: &mut [Packer<F>], slices: &[Slice], substep: u32) {
        for pairing in &mut self.pairings {
            let params = slices[pairing.slices[0]].params();
            if substep as f32 > params.substeps {
                continue;
            }
            let (seats, parts) = (pairing.slices.map(|it| slices[it].seat), pairing.contact.parts);
            let [mut one, mut other] =
                [0, 1].map(|i| packers[seats[i].pack].pack.bodies[parts[i]].lane(seats[i].lane));
            pairing.pushing = pairing.contact.resolve(&mut one, &mut other, params.substep);
            for (i, body) in [one, other].iter().enumerate().filter(|_| pairing.pushing) {
                packers[seats[i].pack].pack.bodies[parts[i]].set_lane(seats[i].lane, body);
            }
        }
    }

    /// Keeps what friction must remember until the next slice.
    pub fn remember(&self, members: &mut [Member<'_>], slices: &[Slice]) {
        for slice in slices.iter().filter(|slice| slice.piled && slice.time > 0.0) {
            members[slice.member].figure.support.slips.clear();
        }
        for pairing in self.pairings.iter().filter(|pairing| pairing.pushing) {
            let [own, other] = pairing.slices.map(|slice| slices[slice].member);
            let other = members[other].figure.handle.index();
            let slips = &mut members[own].figure.support.slips;
            if slips.len() < MOST_SLIPS {
                slips.push(Slip { other, limbs: pairing.limbs, slip: pairing.contact.slip });
            }
        }
    }
}
