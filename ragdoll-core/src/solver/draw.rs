//! The pose that is drawn: rotations from the points, lengths from the rig.
//!
//! Points give a little under a blow. Putting the parts end to end hides that, and moves the error
//! into depth, so the whole figure is then lifted clear of the planes that it was solved against.

use super::body::Body;
use super::contacts::Contacts;
use super::params::Contact;
use crate::lanes::{Lanes, Q4, Record, V3, true_hinge};
use crate::rig::Model;

#[derive(Clone, Copy)]
pub(super) struct Drawn<F> {
    pub origin: V3<F>,
    pub rotation: Q4<F>,
    centre: V3<F>,
}

impl<F: Lanes> Drawn<F> {
    #[inline(always)]
    fn to_outer(self, local: V3<F>) -> V3<F> {
        self.origin + self.rotation.rotate(local)
    }

    pub fn blank(zero: F) -> Self {
        let none = V3::all(zero);
        Self { origin: none, rotation: Q4 { v: none, w: zero }, centre: none }
    }
}

/// Poses `parts` about the origin, and returns the shift that puts them where `bodies` are.
#[inline(always)]
pub(super) fn pose<F: Lanes>(
    model: &Model,
    constants: &[F],
    bodies: &[Body<F>],
    pinned: F,
    parts: &mut [Drawn<F>],
) -> V3<F> {
    let drawings = model.layout.drawings;
    let none = V3::all(pinned.zero());
    for (index, (part, body)) in parts.iter_mut().zip(bodies).enumerate() {
        part.rotation =
            Q4::from_axes(body.axes).after(drawings.get(constants, index).to_part).unit();
        part.origin = none;
    }
    for joint in &model.topology.joints {
        let (drawing, parent) = (drawings.get(constants, joint.child), parts[joint.parent]);
        let child = &mut parts[joint.child];
        child.origin = parent.to_outer(drawing.origin);
        if joint.hinge {
            child.rotation = true_hinge(parent.rotation.after(drawing.neutral), child.rotation);
        }
    }
    let (mut shift, mut held_shift) = (none, none);
    for (index, (part, body)) in parts.iter_mut().zip(bodies).enumerate() {
        let drawing = drawings.get(constants, index);
        part.centre = part.to_outer(drawing.centre);
        shift += (body.centre - part.centre) * drawing.mass_share;
        held_shift = V3::select(is_part(pinned, index), body.centre - part.centre, held_shift);
    }
    V3::select(pinned.below(0.0), shift, held_shift)
}

/// The lanes in which `part` is `index`.
#[inline(always)]
pub(super) fn is_part<F: Lanes>(part: F, index: usize) -> F::Mask {
    part.plus(-(index as f32)).abs().below(0.5)
}

/// `shift`, moved until the posed parts are in front of their contacts, and the depth that no move cures.
#[inline(always)]
pub(super) fn lift<F: Lanes>(
    model: &Model,
    constants: &[F],
    parts: &[Drawn<F>],
    Contacts { rows, ranges, .. }: &Contacts<F>,
    depths: &mut Vec<F>,
    shift: V3<F>,
) -> (V3<F>, F) {
    depths.resize(rows.len(), shift.x);
    let mut lift = V3::all(shift.x.zero());
    for (index, (part, range)) in parts.iter().zip(ranges).enumerate() {
        let body =
            part.rotation.after(model.layout.drawings.get(constants, index).to_part.reversed());
        for (row, depth) in rows[range.clone()].iter().zip(&mut depths[range.clone()]) {
            let contact = Contact::read(row);
            let centre = part.centre + body.rotate(contact.centre) + shift;
            *depth = contact.offset - contact.allowed_depth - contact.normal.dot(centre);
            lift += contact.normal * (*depth - contact.normal.dot(lift)).at_least(0.0);
        }
    }
    // Where a limb is wedged, that has pushed it into the opposite side. Share the error between them.
    let (mut deepest, mut way_out) = (shift.x.zero(), lift);
    for (row, &depth) in rows.iter().zip(depths.iter()) {
        let normal = Contact::read(row).normal;
        let depth = depth - normal.dot(lift);
        way_out = V3::select(depth.gt(deepest), normal, way_out);
        deepest = deepest.greater(depth);
    }
    (shift + lift + way_out * deepest.times(0.5), deepest)
}

/// Puts the points on the drawn pose, in the lanes where any is farther from it than `give`. Returns
/// whether there were any.
///
/// Under a blow the links are springs, and a body that lands along its spine would leap back up. This
/// throws away the energy stored in them, as flesh does, and adds no velocity.
#[inline(always)]
pub(super) fn absorb<F: Lanes>(
    model: &Model,
    constants: &[F],
    parts: &[Drawn<F>],
    root: V3<F>,
    give: F,
    state: &mut [F],
) -> bool {
    let (positions, owners) = (model.layout.positions, &model.topology.owners);
    let mut strain = give.zero();
    for (point, &owner) in owners.iter().enumerate() {
        let drawn = root + parts[owner].to_outer(model.layout.places.get(constants, point));
        strain = strain.greater((drawn - positions.get(state, point)).square());
    }
    let strained = strain.sqrt().gt(give);
    if F::any(strained) {
        for (point, &owner) in owners.iter().enumerate() {
            let drawn = root + parts[owner].to_outer(model.layout.places.get(constants, point));
            positions.set(state, point, V3::select(strained, drawn, positions.get(state, point)));
        }
    }
    F::any(strained)
}
