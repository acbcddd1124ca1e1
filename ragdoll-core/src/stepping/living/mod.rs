//! Lets muscles, grips and water push on the figures in a pack, in the middle of a substep.
//!
//! A figure that has none of them is never looked at, and keeps its bits whatever shares its pack.

mod bracing;
mod floating;
mod tending;

pub(crate) use floating::{find_water, floats, watch_water};
pub(crate) use tending::{prepare, report};

use super::job::Job;
use super::packing::Packer;
use super::{Environment, Figure};
use crate::collide::Found;
use crate::lanes::Lanes;
use crate::life::Moment;
use crate::solver::Body;

/// A grip between the figures of two jobs.
struct Tie {
    jobs: [usize; 2],
    parts: [usize; 2],
    number: usize,
}

/// Working memory.
#[derive(Default)]
pub(super) struct Enlivener {
    bodies: Vec<Body<f32>>,
    ties: Vec<Tie>,
}

impl Enlivener {
    pub fn reserve(&mut self, parts: usize, piled: usize) {
        self.bodies.clear();
        self.ties.clear();
        self.bodies.reserve(parts);
        self.ties.reserve(piled);
    }

    /// Acts on each lively lane of a pack, for the substep with this `number`, from 1.
    pub fn act<F: Lanes>(
        &mut self,
        packer: &mut Packer<F>,
        (figures, jobs): (&mut [Figure], &[Job]),
        number: u32,
        environment: &Environment<'_>,
    ) {
        for (lane, &job) in packer.seats.iter().enumerate() {
            let job = &jobs[job as usize];
            let orders = job.orders();
            if !job.lively || number as f32 > orders.substeps {
                continue;
            }
            let (figure, wide) = (&mut figures[job.figure], &mut packer.pack.bodies);
            self.bodies.clear();
            self.bodies.extend(wide.iter().map(|body| body.lane(lane)));
            let start = (number - 1) as f32 * orders.substep - figure.time_left;
            let moment = Moment { length: orders.substep, start };
            tending::act(figure, &mut self.bodies, moment, environment);
            wide.iter_mut().zip(&self.bodies).for_each(|(wide, body)| wide.set_lane(lane, body));
        }
    }

    /// Finds the grips between the `jobs` of piles.
    pub fn find_ties(&mut self, figures: &[Figure], jobs: &[Job]) {
        self.ties.clear();
        for (own, job) in jobs.iter().enumerate().filter(|(_, job)| job.lively) {
            let holds = figures[job.figure].life.get().into_iter().flat_map(|life| &life.holds);
            self.ties.extend(holds.enumerate().filter_map(|(number, hold)| {
                let (hold, (partner, part)) = (hold.as_ref()?, hold.as_ref()?.partner()?);
                let other = jobs.iter().position(|other| {
                    let figure = &figures[other.figure];
                    figure.handle == partner
                        && other.pile == job.pile
                        && part < figure.rig.part_count()
                })?;
                Some(Tie { jobs: [own, other], parts: [hold.grip.part, part], number })
            }));
        }
    }

    /// Solves those for one substep. `seats` are the pack and the lane of each job.
    pub fn hold_ties<F: Lanes>(
        &self,
        (packers, seats): (&mut [Packer<F>], &[(usize, usize)]),
        (figures, jobs): (&mut [Figure], &[Job]),
        number: u32,
    ) {
        for tie in &self.ties {
            let (orders, seats) = (jobs[tie.jobs[0]].orders(), tie.jobs.map(|job| seats[job]));
            let ends = figures.get_disjoint_mut(tie.jobs.map(|job| jobs[job].figure));
            let Some([one, other]) = ends.ok().filter(|_| number as f32 <= orders.substeps) else {
                continue;
            };
            let mut bodies =
                [0, 1].map(|i| packers[seats[i].0].pack.bodies[tie.parts[i]].lane(seats[i].1));
            let apart = (other.origin - one.origin).as_vec3();
            if let Some(hold) = one.life.get_mut().and_then(|life| life.holds[tie.number].as_mut())
            {
                hold.pull_together(
                    [&one.rig, &other.rig],
                    apart,
                    bodies.each_mut(),
                    orders.substep,
                );
            }
            for (i, body) in bodies.iter().enumerate() {
                packers[seats[i].0].pack.bodies[tie.parts[i]].set_lane(seats[i].1, body);
            }
        }
    }
}

/// Drops the contacts of the `animated` parts, from the one at `first` on.
pub(super) fn drop_contacts(found: &mut Vec<Found>, first: usize, animated: u64) {
    found.extract_if(first.., |found| animated >> found.part & 1 == 1).for_each(drop);
}
