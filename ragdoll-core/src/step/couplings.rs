//! Solves attachments, and the contacts in piles and with props, in the middle of a substep.
//!
//! Couplings are solved in the order of the figures' handles, so packing has no effect. A figure
//! with no couplings is never touched, and keeps its bits whatever shares its pack.

use super::batch::Member;
use super::packing::Packer;
use super::pair_contacts::{PairContacts, Pairing};
use super::props::{CONTACTS_PER_FIGURE, COUPLINGS_PER_FIGURE, MOST_FIGURES, PropScene, Substep};
use super::slice::Slice;
use crate::actuation::{Anchor, Attachment};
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
    /// For an anchor on a prop: the prop's index, the gripped point, and the angular coupling.
    prop: Option<(usize, Vec3, usize)>,
}

pub(super) struct Coupler {
    couplings: Couplings,
    /// The slices whose figures take part, indexed by the figure's number in `couplings`.
    taken: Vec<usize>,
    /// For each slice, its figure's number in `couplings`.
    numbers: Vec<Option<usize>>,
    pulls: Vec<Pull>,
}

/// The packs that are in the middle of a substep, and their figures.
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

    /// The length of a slice's substep in seconds, or `None` if the slice has finished its
    /// substeps.
    fn time(&self, slice: usize) -> Option<f32> {
        let params = self.slices[slice].params();
        (self.substep as f32 <= params.substeps).then_some(params.substep)
    }

    /// Locates the anchor of an `attachment` of a slice's figure, in a substep of `time`. `spin` is
    /// that of the gripped part. Returns `None` if the anchor is a part that is not in the island.
    #[inline(always)]
    fn anchoring(
        &self,
        slice: usize,
        attachment: &Attachment,
        spin: Vec3,
        time: f32,
    ) -> Option<Anchoring> {
        let own = &self.slices[slice];
        let figure = &*self.members[own.member].figure;
        let (mass, flat) = (figure.model().mass, figure.rig.desc().flat);
        let Anchor::Part { body: handle, part, point } = attachment.grip.anchor else {
            let end = self.substep as f32 * time - figure.progress.time_left;
            let position = attachment.anchor_at(figure.origin, end);
            return Some(Anchoring { position, partner: None, mass, flat, relative_spin: spin });
        };
        let is_partner =
            |it: &Slice| it.island == own.island && self.members[it.member].figure.handle == handle;
        let slice = self.slices.iter().position(is_partner)?;
        let other = &*self.members[self.slices[slice].member].figure;
        if part >= other.rig.part_count() {
            return None;
        }
        let body = self.body(slice, part);
        let arm = Vec3::from(body.axes * point.into());
        Some(Anchoring {
            position: (other.origin - figure.origin).as_vec3() + Vec3::from(body.origin) + arm,
            partner: Some(Place { slice, part, arm }),
            mass: mass.max(other.model().mass),
            flat: flat && other.rig.desc().flat,
            relative_spin: spin - Vec3::from(body.spin),
        })
    }
}

/// The anchor's side of an attachment, in one substep.
struct Anchoring {
    /// The anchor, relative to the gripped figure's origin.
    position: Vec3,
    /// The anchor, if it is on a ragdoll's part.
    partner: Option<Place>,
    /// The mass of the heavier figure, in kilograms.
    mass: f32,
    /// Whether every figure involved is 2D.
    flat: bool,
    /// The gripped part's spin, less that of any partner's part, in rad/s.
    relative_spin: Vec3,
}

/// A point on a part of a slice's figure.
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

    /// Makes room for this many `slices`, of which up to `coupled` have couplings. Each figure has
    /// at most this many `parts`, in a tree of this `depth`.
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

    /// Solves the couplings of one island's `slices`. `pairings` are the contacts between them.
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

    /// Adds the couplings of a figure's `grip`, if it exists and acts in this substep.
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
        let Anchoring { position, partner, mass, flat, relative_spin } =
            open.anchoring(slice, &attachment, body.spin.into(), time)?;
        let gap = position - Vec3::from(body.origin) - held.arm;
        let gap = if flat { gap.with_z(0.0) } else { gap };
        let point = Vec3::from(body.origin) + held.arm;
        let prop = match attachment.grip.anchor {
            Anchor::Object { object, .. } => {
                open.props.anchor(&own.props, object, point, &open.substep(slice)?)
            }
            _ => None,
        };

        let linear = attachment.pull(gap, mass, prop.map_or(1.0, |(.., share)| share), time);
        let rotations =
            [open.rotation(held), partner.map_or(Quat::IDENTITY, |it| open.rotation(it))];
        let start = (open.substep - 1) as f32 * time - figure.progress.time_left;
        let turn = attachment.turn(rotations, mass, 0.5 * figure.model().reach, start, time);
        let angular =
            turn.unwrap_or_else(|| attachment.friction(relative_spin, figure.model().scale, time));

        let held = self.end(open, held);
        let other = partner.map(|it| self.end(open, it)).or(prop.map(|(_, end, _)| end));
        let angular_coupling = self.couplings.add(angular, held, other, Vec3::ZERO);
        // Two grips can pull against each other to no effect, so a warm start would build up.
        let is_alone =
            turn.is_none() && figure.actuation.get()?.attachments.iter().flatten().count() == 1;
        let warm_start = if is_alone { attachment.force * time } else { Vec3::ZERO };
        let coupling = self.couplings.add(linear, held, other, warm_start);
        if !is_alone {
            self.couplings.insist(angular_coupling);
            self.couplings.insist(coupling);
        }
        let prop = prop.map(|(index, ..)| (index, point, angular_coupling));
        self.pulls.push(Pull { slice, grip, coupling, prop });
        open.members[own.member].figure.actuation.get_mut()?.attachments[grip] = Some(attachment);
        Some(())
    }

    /// Returns the number in `couplings` of a `slice`'s figure, first copying the figure from its
    /// lane if need be.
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
