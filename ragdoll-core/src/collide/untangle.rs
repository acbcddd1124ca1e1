//! Brings back whatever is on the wrong side of a surface.
//!
//! The nearest surface is no guide to a hand that starts beyond a wall: it would hold the hand there.
//! So the figure is walked outward from its root, and whatever is reached through a face is given that
//! face's plane to come back through. The walk starts where the root last was on the right side, since
//! a gap that is too narrow can squeeze the root itself through a face.

use super::contact::{ContactPoint, Face, Outlook};
use super::obstacle::Form;
use super::solids::{Ball, Solid};
use super::{Around, Subject};
use crate::lanes::Segment;
use crate::lanes::V3;
use crate::limits::MAX_PARTS;
use crate::solver::Body;
use glam::Vec3;
use std::ops::Range;

/// A point of the figure, and the face that it is wrongly behind.
#[derive(Clone, Copy, Default)]
struct Reached {
    point: Vec3,
    exit: Option<Face>,
}

impl Reached {
    fn go_to(self, point: Vec3, entry: &impl Fn(Vec3, Vec3) -> Option<Face>) -> Self {
        let exit = match self.exit {
            Some(exit) => (exit.normal.dot(point - exit.point) < 0.0).then_some(exit),
            None => entry(self.point, point),
        };
        Self { point, exit }
    }
}

/// [`untangle`] from gathered obstacles, with the result in `outlook`.
pub(super) fn among_obstacles(
    subject: &Subject<'_>,
    around: Around<'_>,
    found: &mut Vec<ContactPoint>,
    first: usize,
    outlook: &mut Outlook,
) {
    if around.obstacles.iter().all(|obstacle| matches!(obstacle.form, Form::Plane(_))) {
        outlook.tangled = false;
        return;
    }
    let solid = || {
        around.obstacles.iter().enumerate().filter(|(_, obstacle)| {
            !subject.ignored.is(obstacle.material.object) && subject.solids.has(&obstacle.material)
        })
    };
    let centre = Body::of(subject.model, subject.state, subject.model.topology.root).centre();
    let buried = solid().find_map(|(index, obstacle)| {
        let cuboid = match &obstacle.form {
            Form::Cuboid(cuboid) => cuboid,
            &Form::Hull(faces) => {
                return way_out_of_hull(around, index + 1..index + 1 + faces, centre.into());
            }
            _ => return None,
        };
        let parting = cuboid.parting(&Ball { centre, heading: centre, radius: 0.0 });
        let inside = parting.normal.dot(centre - parting.witness) < 0.0;
        inside.then(|| around.face(index, parting.normal.into(), parting.witness.into()))
    });
    let entry = |from: Vec3, to: Vec3| {
        let path = Segment::<f32>::new(from.into(), (to - from).into());
        let (mut exit, mut soonest) = (None, f32::MAX);
        for (index, obstacle) in
            solid().filter(|(_, obstacle)| obstacle.overlaps(from.min(to), from.max(to)))
        {
            let (enters, t, normal) = match &obstacle.form {
                Form::Facet(facet) => facet.entry(&path),
                Form::Cuboid(cuboid) => cuboid.entry(&path),
                Form::Plane(_) | Form::Rod(_) | Form::Hull(_) => continue,
            };
            if enters && (0.0..soonest).contains(&t) {
                (exit, soonest) = (Some(around.face(index, normal.into(), path.at(t).into())), t);
            }
        }
        exit
    };
    let crossed = subject
        .fair_root
        .and_then(|fair| entry(fair, centre.into()))
        .filter(|face| face.material.mover.is_none());
    outlook.fair_root = if crossed.is_some() { subject.fair_root } else { Some(centre.into()) };
    outlook.tangled = untangle(subject, crossed.or(buried), entry, found, first);
}

/// The nearest of the `faces` of a hull, if a `point` is inside it.
fn way_out_of_hull(around: Around<'_>, faces: Range<usize>, point: Vec3) -> Option<Face> {
    let facets = || {
        faces.clone().filter_map(|index| match &around.obstacles[index].form {
            Form::Facet(facet) => Some((index, facet)),
            _ => None,
        })
    };
    let middle = facets().map(|(_, facet)| facet.middle()).sum::<Vec3>() / faces.len() as f32;
    let outward = facets().map(|(index, facet)| {
        let inner = facet.height(V3::from(middle));
        // A hull with no thickness has no inside.
        let side = if inner.abs() < 1e-4 { 0.0 } else { -inner.signum() };
        (index, facet.normal * side, facet.height(V3::from(point)) * side)
    });
    let (index, normal, height) = outward.max_by(|a, b| a.2.total_cmp(&b.2))?;
    (height < 0.0).then(|| around.face(index, normal, point - normal * height))
}

/// Mends the contacts from `first` on, which are the subject's, and returns whether it was tangled.
/// `entry` gives the first face that a line goes in at.
pub(super) fn untangle(
    &Subject { model, state, .. }: &Subject<'_>,
    root_exit: Option<Face>,
    entry: impl Fn(Vec3, Vec3) -> Option<Face>,
    found: &mut Vec<ContactPoint>,
    first: usize,
) -> bool {
    let centre = |part| Vec3::from(Body::of(model, state, part).centre());
    let mut centres = [Reached::default(); MAX_PARTS];
    centres[model.topology.root] = Reached { point: centre(model.topology.root), exit: root_exit };
    for joint in &model.topology.joints {
        let body = Body::of(model, state, joint.child);
        let pivot = centres[joint.parent].go_to(body.origin.into(), &entry);
        centres[joint.child] = pivot.go_to(body.centre().into(), &entry);
    }

    let (mut tangled, last) = (false, found.len());
    for (world_capsule, &(part, capsule)) in model.world_capsules.iter().enumerate() {
        let body = Body::of(model, state, part);
        for t in [0.0, 1.0] {
            let end = body.origin + body.axes * (capsule.from + capsule.along * t);
            let Some(exit) = centres[part].go_to(end.into(), &entry).exit else { continue };
            tangled = true;
            for wrong in found[first..last]
                .iter_mut()
                .filter(|found| found.world_capsule as usize == world_capsule)
            {
                let agreement = exit.normal.dot(wrong.contact().normal.into());
                if (wrong.t == t && agreement < -0.3) || (wrong.t > 0.0 && wrong.t < 1.0) {
                    wrong.row = ContactPoint::NOTHING;
                }
            }
            found.push(ContactPoint::new(model, world_capsule, t, &exit));
        }
    }
    tangled
}
