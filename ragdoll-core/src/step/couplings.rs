//! Solves attachments, and the contacts in piles, in the middle of a substep.
//!
//! Their order is that of the figures' handles, so packing has no effect. A figure that has neither is
//! never looked at, and keeps its bits whatever shares its pack.

use super::batch::Member;
use super::packing::Packer;
use super::pair_contacts::PairContacts;
use super::slice::Slice;
use crate::actuation::Anchor;
use crate::lanes::Lanes;
use crate::limits::MAX_GRIPS;
use crate::solver::{Body, Couplings, End};
use glam::{Quat, Vec3};

/// The most contacts within a pile that act in one substep, for each part in it.
const CONTACTS_PER_PART: usize = 2;

/// An attachment that acts in this substep.
struct Pull {
    slice: usize,
    grip: usize,
    coupling: usize,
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
    /// Counted from 1.
    pub substep: u32,
}

impl<F: Lanes> Open<'_, '_, F> {
    fn body(&self, slice: usize, part: usize) -> Body<f32> {
        let seat = self.slices[slice].seat;
        self.packers[seat.pack].pack.body(part, seat.lane)
    }

    fn rotation(&self, Place { slice, part, .. }: Place) -> Quat {
        let seat = self.slices[slice].seat;
        self.packers[seat.pack].pack.rotation(part, seat.lane)
    }

    /// How many parts there are in the island of a slice.
    fn parts_of_island(&self, slice: usize) -> usize {
        let Slice { member, island, .. } = self.slices[slice];
        let own = self.slices[slice - (member - island)..]
            .iter()
            .take_while(|other| other.island == island);
        own.map(|slice| self.members[slice.member].figure.rig.part_count()).sum()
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
        self.couplings.reserve(
            coupled,
            parts,
            coupled * (CONTACTS_PER_PART * parts + 2 * MAX_GRIPS),
            depth,
        );
        self.taken.reserve(coupled);
        self.pulls.reserve(MAX_GRIPS * coupled);
        self.numbers.resize(slices.max(self.numbers.len()), None);
    }

    /// Solves the attachments of the `holders`, which are slices in rising order, and any `contacts`.
    pub fn solve<F: Lanes>(
        &mut self,
        open: &mut Open<'_, '_, F>,
        holders: impl Iterator<Item = usize>,
        mut contacts: Option<&mut PairContacts>,
    ) {
        self.couplings.clear();
        self.numbers.resize(open.slices.len().max(self.numbers.len()), None);
        for slice in holders.filter(|&slice| open.slices[slice].actuated) {
            (0..MAX_GRIPS).for_each(|grip| _ = self.add_attachment(open, slice, grip));
        }
        let (mut island, mut room) = (usize::MAX, 0);
        for pairing in contacts.iter_mut().flat_map(|contacts| &mut contacts.pairings) {
            let Some(time) = open.time(pairing.slices[0]) else { continue };
            if std::mem::replace(&mut island, open.slices[pairing.slices[0]].island) != island {
                room = CONTACTS_PER_PART * open.parts_of_island(pairing.slices[0]);
            }
            let bodies =
                [0, 1].map(|end| open.body(pairing.slices[end], pairing.contact.parts[end]));
            pairing.coupling =
                pairing.law(&bodies, time).filter(|_| room > 0).map(|(law, arms)| {
                    room -= 1;
                    let [one, other] = [0, 1].map(|end| Place {
                        slice: pairing.slices[end],
                        part: pairing.contact.parts[end],
                        arm: arms[end],
                    });
                    let (one, other) = (self.end(open, one), self.end(open, other));
                    self.couplings.add(law, one, Some(other), pairing.force * time)
                });
        }
        self.couplings.solve();

        for Pull { slice, grip, coupling } in self.pulls.drain(..) {
            let (time, figure) = (
                open.slices[slice].params().substep,
                &mut open.members[open.slices[slice].member].figure,
            );
            if let Some(attachment) =
                figure.actuation.get_mut().and_then(|it| it.attachments[grip].as_mut())
            {
                attachment.review(&self.couplings.result(coupling), time);
            }
        }
        for pairing in contacts.iter_mut().flat_map(|contacts| &mut contacts.pairings) {
            if let Some(time) = open.time(pairing.slices[0]) {
                let result = pairing.coupling.map(|coupling| self.couplings.result(coupling));
                pairing.review(result.map_or(Vec3::ZERO, |result| result.impulse / time));
            }
        }
        for (number, slice) in self.taken.drain(..).enumerate() {
            let seat = open.slices[slice].seat;
            self.couplings.give_back(number, &mut open.packers[seat.pack].pack, seat.lane);
            self.numbers[slice] = None;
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
        let pull = attachment.pull(if flat { gap.with_z(0.0) } else { gap }, mass, time);
        let rotations =
            [open.rotation(held), other.map_or(Quat::IDENTITY, |other| open.rotation(other))];
        let start = (open.substep - 1) as f32 * time - figure.progress.time_left;
        let turn = attachment.turn(rotations, mass, 0.5 * figure.model().reach, start, time);
        let friction =
            turn.unwrap_or_else(|| attachment.friction(turning, figure.model().scale, time));

        let (held, other) = (self.end(open, held), other.map(|other| self.end(open, other)));
        let rub = self.couplings.add(friction, held, other, Vec3::ZERO);
        // Two grips can pull against each other to no effect, and a force that was kept would build up.
        let is_alone =
            turn.is_none() && figure.actuation.get()?.attachments.iter().flatten().count() == 1;
        let start = if is_alone { attachment.force * time } else { Vec3::ZERO };
        let coupling = self.couplings.add(pull, held, other, start);
        if !is_alone {
            self.couplings.insist(rub);
            self.couplings.insist(coupling);
        }
        self.pulls.push(Pull { slice, grip, coupling });
        open.members[own.member].figure.actuation.get_mut()?.attachments[grip] = Some(attachment);
        Some(())
    }

    /// Takes a place's figure from its lane, unless that has been done.
    fn end<'a, F: Lanes>(
        &mut self,
        open: &'a Open<'_, '_, F>,
        Place { slice, part, arm }: Place,
    ) -> End<'a> {
        let own = &open.slices[slice];
        let figure = *self.numbers[slice].get_or_insert_with(|| {
            self.taken.push(slice);
            self.couplings.take(&open.packers[own.seat.pack].pack, own.seat.lane)
        });
        End { model: open.members[own.member].figure.model(), figure, part, arm }
    }
}
