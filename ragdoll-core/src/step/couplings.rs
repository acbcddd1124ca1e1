//! Solves attachments, and the contacts in piles and with props, in the middle of a substep.
//!
//! Their order is that of the figures' handles, so packing has no effect. A figure that has none is
//! never looked at, and keeps its bits whatever shares its pack.

use super::batch::Member;
use super::packing::Packer;
use super::pair_contacts::{PairContacts, Pairing};
use super::props::{CONTACTS_PER_FIGURE, COUPLINGS_PER_FIGURE, MOST_FIGURES, PropScene, Substep};
use super::slice::Slice;
use crate::actuation::Anchor;
use crate::lanes::Lanes;
use crate::limits::{MAX_GRIPS, MAX_PROPS};
use crate::solver::{Body, Couplings, End};
use glam::{Quat, Vec3};
use std::ops::Range;

/// The most contacts within a pile that act in one substep, for each part in it.
const CONTACTS_PER_PART: usize = 2;

/// An attachment that acts in this substep.
struct Pull {
    slice: usize,
    grip: usize,
    coupling: usize,
    /// If it is anchored to a prop: that, where it holds it, and the coupling that turns it.
    prop: Option<(usize, Vec3, usize)>,
}

pub(super) struct Coupler {
    couplings: Couplings,
    /// The slices whose figures take part, in the order of their numbers among the couplings'.
    taken: Vec<usize>,
    /// For each slice, that number.
    numbers: Vec<Option<usize>>,
    pulls: Vec<Pull>,
}

/// The packs whose substep is open, and who is in them.
pub(super) struct Open<'a, 'm, F> {
    pub packers: &'a mut [Packer<F>],
    pub members: &'a mut [Member<'m>],
    pub slices: &'a [Slice],
    pub props: &'a mut PropScene,
    pub gravity: Vec3,
    /// Counted from 1.
    pub substep: u32,
}

impl<F: Lanes> Open<'_, '_, F> {
    #[inline(always)]
    fn body(&self, slice: usize, part: usize) -> Body<f32> {
        let seat = self.slices[slice].seat;
        self.packers[seat.pack].pack.body(part, seat.lane)
    }

    fn rotation(&self, Place { slice, part, .. }: Place) -> Quat {
        let seat = self.slices[slice].seat;
        self.packers[seat.pack].pack.rotation(part, seat.lane)
    }

    fn substep(&self, slice: usize) -> Option<Substep> {
        let time = self.time(slice)?;
        Some(Substep { start: (self.substep - 1) as f32 * time, time, gravity: self.gravity })
    }

    /// The length of the substep for a slice, unless it has had all of its own.
    fn time(&self, slice: usize) -> Option<f32> {
        let params = self.slices[slice].params();
        (self.substep as f32 <= params.substeps).then_some(params.substep)
    }
}

/// A point of a part of the figure of a slice.
#[derive(Clone, Copy)]
struct Place {
    slice: usize,
    part: usize,
    /// From the part's origin.
    arm: Vec3,
}

impl Coupler {
    pub fn new() -> Self {
        Self { couplings: Couplings::new(), taken: vec![], numbers: vec![], pulls: vec![] }
    }

    /// Makes room for this many `slices`, of which some may be `coupled`, each of this many `parts` in a
    /// tree of this `depth`.
    pub fn reserve(&mut self, slices: usize, coupled: usize, parts: usize, depth: usize) {
        let (between, with_props) =
            (coupled * (CONTACTS_PER_PART * parts + 2 * MAX_GRIPS), coupled.min(MOST_FIGURES));
        let couplings = between + with_props * COUPLINGS_PER_FIGURE;
        let part_ends = 2 * between + with_props * (CONTACTS_PER_FIGURE + MAX_PROPS);
        self.couplings.reserve(coupled, parts, [couplings, part_ends], depth);
        self.taken.reserve(coupled);
        self.pulls.reserve(MAX_GRIPS * coupled);
        self.numbers.resize(slices.max(self.numbers.len()), None);
    }

    /// Solves each island of more than one figure.
    pub fn solve_piles<F: Lanes>(
        &mut self,
        open: &mut Open<'_, '_, F>,
        contacts: &mut PairContacts,
    ) {
        let (mut first, mut pairings) = (0, &mut contacts.pairings[..]);
        for island in open.slices.chunk_by(|a, b| a.island == b.island) {
            let slices = first..first + island.len();
            let own;
            (own, pairings) =
                pairings.split_at_mut(pairings.partition_point(|it| it.slices[0] < slices.end));
            first = slices.end;
            if island[0].piled {
                self.solve(open, slices, own);
            }
        }
    }

    /// Solves the `slices` of one island, between which are these `pairings`.
    pub fn solve<F: Lanes>(
        &mut self,
        open: &mut Open<'_, '_, F>,
        slices: Range<usize>,
        pairings: &mut [Pairing],
    ) {
        let Some(substep) = open.substep(slices.start) else { return };
        let all = open.slices;
        let with_props = || slices.clone().filter(|&slice| !all[slice].props.is_empty());
        self.couplings.clear();
        self.numbers.resize(all.len().max(self.numbers.len()), None);
        with_props().for_each(|slice| {
            open.props.add_props(&all[slice].props, substep.time, &mut self.couplings)
        });
        for slice in slices.clone().filter(|&slice| all[slice].actuated) {
            (0..MAX_GRIPS).for_each(|grip| _ = self.add_attachment(open, slice, grip));
        }
        self.add_pairings(open, slices.clone(), pairings, substep.time);
        for slice in with_props() {
            let (number, Slice { member, seat, props, .. }) =
                (self.number(open, slice), &all[slice]);
            let (figure, pack) = (&*open.members[*member].figure, &open.packers[seat.pack].pack);
            open.props.add_contacts(
                props,
                (figure, number),
                &|part| pack.body(part, seat.lane),
                &substep,
                &mut self.couplings,
            );
        }

        self.couplings.solve();
        if let Some(slice) = with_props().next() {
            self.couplings.converge(all[slice].params().mass);
        }

        self.review_pulls(open, &substep);
        for pairing in pairings {
            pairing.review(
                pairing.coupling.map_or(Vec3::ZERO, |it| self.couplings.impulse(it) / substep.time),
            );
        }
        with_props().for_each(|slice| open.props.review(&all[slice].props, &self.couplings));
        for (number, slice) in self.taken.drain(..).enumerate() {
            let seat = all[slice].seat;
            self.couplings.give_back(number, &mut open.packers[seat.pack].pack, seat.lane);
            self.numbers[slice] = None;
        }
    }

    fn add_pairings<F: Lanes>(
        &mut self,
        open: &Open<'_, '_, F>,
        slices: Range<usize>,
        pairings: &mut [Pairing],
        time: f32,
    ) {
        let parts = open.slices[slices]
            .iter()
            .map(|slice| open.members[slice.member].figure.rig.part_count());
        let mut room = CONTACTS_PER_PART * parts.sum::<usize>();
        for pairing in pairings {
            let ([one, other], parts) = (pairing.slices, pairing.contact.parts);
            let bodies = [open.body(one, parts[0]), open.body(other, parts[1])];
            pairing.coupling =
                pairing.law(&bodies, time).filter(|_| room > 0).map(|(law, arms)| {
                    room -= 1;
                    let one = self.end(open, Place { slice: one, part: parts[0], arm: arms[0] });
                    let other =
                        self.end(open, Place { slice: other, part: parts[1], arm: arms[1] });
                    self.couplings.add(law, one, Some(other), pairing.force * time)
                });
        }
    }

    fn review_pulls<F: Lanes>(&mut self, open: &mut Open<'_, '_, F>, substep: &Substep) {
        for Pull { slice, grip, coupling, prop } in self.pulls.drain(..) {
            let (result, figure) = (
                self.couplings.result(coupling),
                &mut open.members[open.slices[slice].member].figure,
            );
            if let Some(attachment) =
                figure.actuation.get_mut().and_then(|it| it.attachments[grip].as_mut())
            {
                attachment.review(&result, substep.time);
            }
            if let Some((prop, point, turn)) = prop {
                open.props.pull(
                    prop,
                    point,
                    [-result.impulse, -self.couplings.impulse(turn)],
                    substep,
                );
            }
        }
    }

    /// Adds one of a figure's attachments, if it has that one and it acts.
    fn add_attachment<F: Lanes>(
        &mut self,
        open: &mut Open<'_, '_, F>,
        slice: usize,
        grip: usize,
    ) -> Option<()> {
        let (own, time) = (&open.slices[slice], open.time(slice)?);
        let figure = &*open.members[own.member].figure;
        let mut attachment = figure.actuation.get()?.attachments[grip].filter(|it| !it.broken)?;
        let (part, body) = (attachment.grip.part, open.body(slice, attachment.grip.part));
        let held = Place { slice, part, arm: (body.axes * attachment.grip.point.into()).into() };
        let (mut mass, mut flat, mut turning) =
            (figure.model().mass, figure.rig.desc().flat, Vec3::from(body.spin));
        let (anchor, other) =
            if let Anchor::Part { body: partner, part, point } = attachment.grip.anchor {
                let is_partner = |it: &Slice| {
                    it.island == own.island && open.members[it.member].figure.handle == partner
                };
                let slice = open.slices.iter().position(is_partner)?;
                let other = Some(&*open.members[open.slices[slice].member].figure)
                    .filter(|it| part < it.rig.part_count())?;
                let body = open.body(slice, part);
                let arm = Vec3::from(body.axes * point.into());
                (mass, flat, turning) = (
                    mass.max(other.model().mass),
                    flat && other.rig.desc().flat,
                    turning - Vec3::from(body.spin),
                );
                (
                    (other.origin - figure.origin).as_vec3() + Vec3::from(body.origin) + arm,
                    Some(Place { slice, part, arm }),
                )
            } else {
                (
                    attachment.anchor_at(
                        figure.origin,
                        open.substep as f32 * time - figure.progress.time_left,
                    ),
                    None,
                )
            };
        let gap = anchor - Vec3::from(body.origin) - held.arm;
        let point = Vec3::from(body.origin) + held.arm;
        let prop = match attachment.grip.anchor {
            Anchor::Object { object, .. } => {
                open.props.anchor(&own.props, object, point, &open.substep(slice)?)
            }
            _ => None,
        };
        let pull = attachment.pull(
            if flat { gap.with_z(0.0) } else { gap },
            mass,
            prop.map_or(1.0, |it| it.2),
            time,
        );
        let rotations =
            [open.rotation(held), other.map_or(Quat::IDENTITY, |other| open.rotation(other))];
        let start = (open.substep - 1) as f32 * time - figure.progress.time_left;
        let turn = attachment.turn(rotations, mass, 0.5 * figure.model().reach, start, time);
        let friction =
            turn.unwrap_or_else(|| attachment.friction(turning, figure.model().scale, time));

        let (held, other) = (
            self.end(open, held),
            other.map(|other| self.end(open, other)).or(prop.map(|it| it.1)),
        );
        let turning_coupling = self.couplings.add(friction, held, other, Vec3::ZERO);
        // Two grips can pull against each other to no effect, and a force that was kept would build up.
        let is_alone =
            turn.is_none() && figure.actuation.get()?.attachments.iter().flatten().count() == 1;
        let start = if is_alone { attachment.force * time } else { Vec3::ZERO };
        let coupling = self.couplings.add(pull, held, other, start);
        if !is_alone {
            self.couplings.insist(turning_coupling);
            self.couplings.insist(coupling);
        }
        self.pulls.push(Pull {
            slice,
            grip,
            coupling,
            prop: prop.map(|it| (it.0, point, turning_coupling)),
        });
        open.members[own.member].figure.actuation.get_mut()?.attachments[grip] = Some(attachment);
        Some(())
    }

    /// Takes the figure of a `slice` from its lane, unless that has been done, and returns its number.
    fn number<F: Lanes>(&mut self, open: &Open<'_, '_, F>, slice: usize) -> usize {
        let seat = open.slices[slice].seat;
        *self.numbers[slice].get_or_insert_with(|| {
            self.taken.push(slice);
            self.couplings.take(&open.packers[seat.pack].pack, seat.lane)
        })
    }

    fn end<'a, F: Lanes>(
        &mut self,
        open: &'a Open<'_, '_, F>,
        Place { slice, part, arm }: Place,
    ) -> End<'a> {
        End::Part {
            model: open.members[open.slices[slice].member].figure.model(),
            figure: self.number(open, slice),
            part,
            arm,
        }
    }
}
