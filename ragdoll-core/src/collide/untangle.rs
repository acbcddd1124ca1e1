//! Finds the parts that are on the wrong side of a surface, and gives them contacts that lead back.
//!
//! The nearest surface would hold a hand that starts beyond a wall on the wrong side. So the figure
//! is traced outward from its root, and a point that is reached through a face gets a contact with
//! that face's plane. The trace starts from the root's last valid position, since a narrow gap can
//! squeeze the root itself through a face.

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

/// The state of the trace at a point.
#[derive(Clone, Copy)]
enum Reached {
    /// A valid point: on the correct side of every surface.
    Fair(Vec3),
    /// A point behind a face, as seen from the last valid point.
    Behind { fair: Vec3, exit: Face },
    /// A point behind the face that the root is behind.
    Buried(Face),
}

impl Reached {
    /// Extends the trace to `point`, by a ray from the last valid point. The exit face's plane is
    /// no test, since `point` may be in front of that plane and still under the ground.
    fn go_to(self, point: Vec3, entry: &impl Fn(Vec3, Vec3) -> Option<Face>) -> Self {
        match self {
            Self::Fair(fair) | Self::Behind { fair, .. } => {
                entry(fair, point).map_or(Self::Fair(point), |exit| Self::Behind { fair, exit })
            }
            Self::Buried(exit) if exit.normal.dot(point - exit.point) < 0.0 => self,
            Self::Buried(_) => Self::Fair(point),
        }
    }

    fn exit(self) -> Option<Face> {
        match self {
            Self::Fair(_) => None,
            Self::Behind { exit, .. } | Self::Buried(exit) => Some(exit),
        }
    }
}

/// Runs [`untangle`] against gathered obstacles, and puts the result in `outlook`.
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
    // A position inside a solid is never valid, or leaving the solid would count as a crossing.
    outlook.fair_root =
        if crossed.is_some() { subject.fair_root } else { buried.is_none().then(|| centre.into()) };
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

/// Corrects the subject's contacts, which start at `first`, and returns whether it was tangled.
/// `entry` gives the first face that a segment enters.
pub(super) fn untangle(
    &Subject { model, state, .. }: &Subject<'_>,
    root_exit: Option<Face>,
    entry: impl Fn(Vec3, Vec3) -> Option<Face>,
    found: &mut Vec<ContactPoint>,
    first: usize,
) -> bool {
    let centre = |part| Vec3::from(Body::of(model, state, part).centre());
    let root = root_exit.map_or(Reached::Fair(centre(model.topology.root)), Reached::Buried);
    let mut centres = [root; MAX_PARTS];
    for joint in &model.topology.joints {
        let body = Body::of(model, state, joint.child);
        let pivot = centres[joint.parent].go_to(body.origin.into(), &entry);
        centres[joint.child] = pivot.go_to(body.centre().into(), &entry);
    }

    let (mut tangled, last) = (false, found.len());
    for (world_capsule, &(part, capsule)) in model.world_capsules.iter().enumerate() {
        let body = Body::of(model, state, part);
        let at = |t: f32| Vec3::from(body.origin + body.axes * (capsule.from + capsule.along * t));
        let exit_at = |t: f32| Some((t, centres[part].go_to(at(t), &entry).exit()?));
        let mut exits = [0.0, 1.0].map(exit_at);
        if exits.iter().all(Option::is_none) {
            exits[0] = threaded([at(0.0), at(1.0)], &entry).and_then(exit_at);
        }
        for (t, exit) in exits.into_iter().flatten() {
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

/// For an axis that passes under a ridge with both `ends` in free space, the fraction along it that
/// is midway under the ridge.
fn threaded([from, to]: [Vec3; 2], entry: &impl Fn(Vec3, Vec3) -> Option<Face>) -> Option<f32> {
    let middle = entry(from, to)?.point.midpoint(entry(to, from)?.point);
    Some(middle.distance(from) / from.distance(to))
}
