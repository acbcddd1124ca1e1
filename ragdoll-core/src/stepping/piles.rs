//! Figures that touch each other.
//!
//! A pile takes its slices and substeps together. Its figures stay in ordinary packs, which are all
//! taken through each substep before any goes on, and the contacts between figures are solved one by one
//! in the middle of it. Their order is that of the figures' handles, so packing has no effect.

use super::job::{Job, substep_rate};
use super::look::{EDGE_TRAVEL, Look, Scout, slice};
use super::packing::Packer;
use super::{Environment, Figure};
use crate::collide::{Lent, Limb, meet};
use crate::lanes::{Lanes, V3};
use crate::save::plain;
use crate::solver::Bump;
use std::ops::Range;

/// The most contacts with other figures whose friction one figure remembers.
pub(super) const MOST_SLIPS: usize = 32;

/// What friction has yet to undo between a figure's capsule and one of a later figure.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slip {
    other: usize,
    limbs: [usize; 2],
    slip: V3<f32>,
}

plain!(Slip { other, limbs, slip });

/// Figures in groups that touch.
#[derive(Debug, Default)]
pub(crate) struct Piles {
    /// Pile by pile, each in rising order.
    pub members: Vec<u32>,
    /// Figures that may meet, pile by pile, the lower first.
    pub pairs: Vec<[u32; 2]>,
    /// Where each pile's members and pairs are.
    pub spans: Vec<(Range<usize>, Range<usize>)>,
}

/// A [`Bump`] between the figures of two jobs.
struct Link {
    jobs: [usize; 2],
    limbs: [usize; 2],
    bump: Bump,
    pushing: bool,
}

#[derive(Default)]
pub(super) struct Piler {
    /// For each member of the pile being planned: what it saw, its contacts, and its limbs.
    looks: Vec<(Look, Range<usize>, Range<usize>)>,
    limbs: Vec<Limb>,
    links: Vec<Link>,
    /// The pack and the lane of each job.
    pub seats: Vec<(usize, usize)>,
}

/// The margin within which two figures' limbs count as touching, in metres.
pub(crate) fn touching_margin(one: &Figure, other: &Figure) -> f32 {
    0.015 * one.model().scale.min(other.model().scale)
}

impl Piler {
    pub fn reserve(&mut self, figures: usize, limbs: usize) {
        self.clear();
        self.looks.clear();
        self.limbs.clear();
        self.looks.reserve(figures);
        self.seats.reserve(figures);
        self.limbs.reserve(figures * limbs);
        self.links.reserve(figures * 6 * limbs);
    }

    pub fn clear(&mut self) {
        self.links.clear();
        self.seats.clear();
    }

    /// Appends the jobs of one pile's next slice.
    pub fn plan<F: Lanes>(
        &mut self,
        figures: &mut [Figure],
        (members, pairs): (&[u32], &[[u32; 2]]),
        (scout, pool): (&mut Scout<F>, &mut Lent<'_>),
        environment: &Environment<'_>,
        jobs: &mut Vec<Job>,
    ) {
        self.looks.clear();
        self.limbs.clear();
        for &member in members {
            let (figure, first, first_limb) =
                (&mut figures[member as usize], scout.found.len(), self.limbs.len());
            let look = scout.look(figure, pool, environment);
            Limb::of(figure.model(), &figure.state, &mut self.limbs);
            self.looks.push((look, first..scout.found.len(), first_limb..self.limbs.len()));
        }
        let member = |place: usize| (members[place] as usize, &figures[members[place] as usize]);
        let first_job = jobs.len();
        for (place, (_, contacts, _)) in
            self.looks.iter().enumerate().filter(|(_, (look, ..))| look.mending)
        {
            jobs.push(Job::mending(member(place), contacts.clone(), &mut scout.found));
        }
        if jobs.len() > first_job {
            return;
        }

        let longest = self.looks.iter().fold(f32::MAX, |time, (look, ..)| time.min(look.time));
        let mut time = longest;
        for pair in pairs {
            let places = pair.map(|figure| members.binary_search(&figure).unwrap_or_default());
            let [(_, one), (later, other)] = places.map(member);
            // A grip alone does not make them collide.
            if one.life.get().zip(other.life.get()).is_some_and(|(a, b)| a.pile & b.pile == 0) {
                continue;
            }
            let limbs = places.map(|place| &self.limbs[self.looks[place].2.clone()]);
            let friction = (one.model().friction * other.model().friction).sqrt();
            let (apart, mut fastest) = ((one.origin - other.origin).as_vec3().into(), 0.0_f32);
            meet(limbs, apart, longest, touching_margin(one, other), |limbs, bump, speed| {
                let known =
                    one.slips.iter().find(|slip| (slip.other, slip.limbs) == (later, limbs));
                let bump = Bump {
                    friction,
                    slip: known.map_or(V3::default(), |known| known.slip),
                    ..bump
                };
                self.links.push(Link {
                    jobs: places.map(|place| first_job + place),
                    limbs,
                    bump,
                    pushing: false,
                });
                fastest = fastest.max(speed);
            });
            time = time.min(slice(
                one.time_left,
                fastest,
                EDGE_TRAVEL * one.model().scale.min(other.model().scale),
            ));
            for place in places {
                let impact_speed = &mut self.looks[place].0.outlook.impact_speed;
                *impact_speed = impact_speed.max(fastest);
            }
        }
        let rates = self
            .looks
            .iter()
            .enumerate()
            .map(|(place, (look, ..))| substep_rate(member(place).1, look, true));
        let rate = rates.fold(0.0, f32::max);
        for (place, (look, contacts, _)) in self.looks.iter().enumerate() {
            jobs.push(Job::moving(
                member(place),
                (look, contacts.clone()),
                &mut scout.found,
                (time, rate),
                environment,
            ));
        }
    }

    /// Solves the contacts between figures for one substep, counted from 1.
    pub fn resolve<F: Lanes>(&mut self, packers: &mut [Packer<F>], jobs: &[Job], substep: u32) {
        for link in &mut self.links {
            let orders = jobs[link.jobs[0]].orders();
            if substep as f32 > orders.substeps {
                continue;
            }
            let (seats, parts) = (link.jobs.map(|job| self.seats[job]), link.bump.parts);
            let [mut one, mut other] =
                [0, 1].map(|i| packers[seats[i].0].pack.bodies[parts[i]].lane(seats[i].1));
            link.pushing = link.bump.resolve(&mut one, &mut other, orders.substep);
            for (i, body) in [one, other].iter().enumerate().filter(|_| link.pushing) {
                packers[seats[i].0].pack.bodies[parts[i]].set_lane(seats[i].1, body);
            }
        }
    }

    /// Keeps what friction must remember until the next slice.
    pub fn remember(&self, figures: &mut [Figure], jobs: &[Job]) {
        jobs.iter().filter(|job| job.time > 0.0).for_each(|job| figures[job.figure].slips.clear());
        for link in self.links.iter().filter(|link| link.pushing) {
            let slips = &mut figures[jobs[link.jobs[0]].figure].slips;
            if slips.len() < MOST_SLIPS {
                slips.push(Slip {
                    other: jobs[link.jobs[1]].figure,
                    limbs: link.limbs,
                    slip: link.bump.slip,
                });
            }
        }
    }
}
