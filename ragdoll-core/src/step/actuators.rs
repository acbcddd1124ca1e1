//! Lets muscles, grips and water push on the figures in a pack, in the middle of a substep.
//!
//! A figure that has none of them is never looked at, and keeps its bits whatever shares its pack.

use super::batch::Member;
use super::packing::Packer;
use super::slice::Slice;
use crate::actuation::Moment;
use crate::environment::Environment;
use crate::figure::Figure;
use crate::figure::floating::buoy;
use crate::lanes::Lanes;
use crate::solver::Body;

/// A grip between the figures of two jobs.
struct Coupling {
    slices: [usize; 2],
    parts: [usize; 2],
    number: usize,
}

/// Working memory.
#[derive(Default)]
pub(super) struct Actuators {
    bodies: Vec<Body<f32>>,
    couplings: Vec<Coupling>,
}

impl Actuators {
    pub fn reserve(&mut self, parts: usize, piled: usize) {
        self.bodies.clear();
        self.couplings.clear();
        self.bodies.reserve(parts);
        self.couplings.reserve(piled);
    }

    /// Acts on each lively lane of a pack, for the substep with this `number`, from 1.
    pub fn act<F: Lanes>(
        &mut self,
        packer: &mut Packer<F>,
        members: &mut [Member<'_>],
        slices: &[Slice],
        number: u32,
        environment: &Environment<'_>,
    ) {
        for (lane, &slice) in packer.seats.iter().enumerate() {
            let slice = &slices[slice as usize];
            let params = slice.params();
            if !slice.actuated || number as f32 > params.substeps {
                continue;
            }
            let (figure, wide) = (&mut members[slice.member].figure, &mut packer.pack.bodies);
            self.bodies.clear();
            self.bodies.extend(wide.iter().map(|body| body.lane(lane)));
            let start = (number - 1) as f32 * params.substep - figure.progress.time_left;
            let moment = Moment { length: params.substep, start };
            act(figure, &mut self.bodies, moment, environment);
            wide.iter_mut().zip(&self.bodies).for_each(|(wide, body)| wide.set_lane(lane, body));
        }
    }

    /// Finds the grips between the `slices` of piles.
    pub fn find_couplings(&mut self, members: &[Member<'_>], slices: &[Slice]) {
        self.couplings.clear();
        for (own, slice) in slices.iter().enumerate().filter(|(_, slice)| slice.actuated) {
            let attachments = members[slice.member]
                .figure
                .actuation
                .get()
                .into_iter()
                .flat_map(|actuation| &actuation.attachments);
            self.couplings.extend(attachments.enumerate().filter_map(|(number, attachment)| {
                let (attachment, (partner, part)) =
                    (attachment.as_ref()?, attachment.as_ref()?.partner()?);
                let other = slices.iter().position(|other| {
                    let figure = &members[other.member].figure;
                    figure.handle == partner
                        && other.island == slice.island
                        && part < figure.rig.part_count()
                })?;
                Some(Coupling { slices: [own, other], parts: [attachment.grip.part, part], number })
            }));
        }
    }

    /// Solves those for one substep.
    pub fn solve_couplings<F: Lanes>(
        &self,
        packers: &mut [Packer<F>],
        members: &mut [Member<'_>],
        slices: &[Slice],
        number: u32,
    ) {
        for coupling in &self.couplings {
            let (params, seats) = (
                slices[coupling.slices[0]].params(),
                coupling.slices.map(|slice| slices[slice].seat),
            );
            let ends = members.get_disjoint_mut(coupling.slices.map(|slice| slices[slice].member));
            let Some([one, other]) = ends.ok().filter(|_| number as f32 <= params.substeps) else {
                continue;
            };
            let [one, other] = [&mut *one.figure, &mut *other.figure];
            let mut bodies = [0, 1]
                .map(|i| packers[seats[i].pack].pack.bodies[coupling.parts[i]].lane(seats[i].lane));
            let apart = (other.origin - one.origin).as_vec3();
            if let Some(attachment) = one
                .actuation
                .get_mut()
                .and_then(|actuation| actuation.attachments[coupling.number].as_mut())
            {
                attachment.pull_together(
                    [&one.rig, &other.rig],
                    apart,
                    bodies.each_mut(),
                    params.substep,
                );
            }
            for (i, body) in bodies.iter().enumerate() {
                packers[seats[i].pack].pack.bodies[coupling.parts[i]].set_lane(seats[i].lane, body);
            }
        }
    }
}

/// Pushes on a figure's `bodies` for one substep.
fn act(
    figure: &mut Figure,
    bodies: &mut [Body<f32>],
    moment: Moment,
    environment: &Environment<'_>,
) {
    buoy(figure, bodies, moment.length, environment);
    let (rig, origin) = (&figure.rig, figure.origin);
    let Some(actuation) = figure.actuation.get_mut() else { return };
    if actuation.toned {
        actuation.flex(&rig.0.model, origin, bodies, moment);
    }
    for attachment in actuation.attachments.iter_mut().flatten() {
        attachment.pull(rig, origin, bodies, moment);
    }
}
