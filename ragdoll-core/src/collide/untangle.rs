//! Brings back whatever is on the wrong side of a surface.
//!
//! The nearest surface is no guide to a hand that starts beyond a wall: it would hold the hand there.
//! So the figure is walked outward from its root, and whatever is reached through a face is given that
//! face's plane to come back through.

use super::obstacle::{Form, Obstacle};
use super::solids::{Ball, Solid};
use super::{Found, Site};
use crate::lanes::{Segment, V3};
use crate::limits::MAX_PARTS;
use crate::rig::Model;
use crate::solver::Body;

#[derive(Clone, Copy)]
struct Exit {
    normal: V3<f32>,
    offset: f32,
    obstacle: usize,
}

/// A point of the figure, and the plane that it is wrongly behind.
#[derive(Clone, Copy, Default)]
struct Reached {
    point: V3<f32>,
    exit: Option<Exit>,
}

impl Reached {
    fn start(point: V3<f32>, obstacles: &[Obstacle]) -> Self {
        let exit = obstacles.iter().enumerate().find_map(|(obstacle, Obstacle { form, .. })| {
            let Form::Cuboid(cuboid) = form else { return None };
            let parting = cuboid.parting(&Ball { centre: point, heading: point, radius: 0.0 });
            let exit = Exit {
                normal: parting.normal,
                offset: parting.normal.dot(parting.witness),
                obstacle,
            };
            (exit.normal.dot(point) < exit.offset).then_some(exit)
        });
        Self { point, exit }
    }

    fn go_to(self, point: V3<f32>, obstacles: &[Obstacle]) -> Self {
        if let Some(exit) = self.exit {
            return Self { point, exit: (exit.normal.dot(point) < exit.offset).then_some(exit) };
        }
        let path = Segment::new(self.point, point - self.point);
        let (min, max) = (self.point.lesser(point).into(), self.point.greater(point).into());
        let (mut exit, mut soonest) = (None, f32::MAX);
        for (index, obstacle) in
            obstacles.iter().enumerate().filter(|(_, obstacle)| obstacle.overlaps(min, max))
        {
            let (enters, t, normal) = match &obstacle.form {
                Form::Facet(facet) => facet.entry(&path),
                Form::Cuboid(cuboid) => cuboid.entry(&path),
                Form::Plane(_) | Form::Rod(_) => continue,
            };
            if enters && (0.0..soonest).contains(&t) {
                (exit, soonest) =
                    (Some(Exit { normal, offset: normal.dot(path.at(t)), obstacle: index }), t);
            }
        }
        Self { point, exit }
    }
}

/// Mends the contacts from `first` on, which are one figure's. Returns whether it was tangled.
pub(super) fn untangle(
    model: &Model,
    state: &[f32],
    obstacles: &[Obstacle],
    found: &mut Vec<Found>,
    first: usize,
) -> bool {
    if obstacles.iter().all(|obstacle| matches!(obstacle.form, Form::Plane(_))) {
        return false;
    }
    let corners = |part: usize| {
        model.topology.triangles[part].map(|point| model.layout.positions.get(state, point))
    };
    let body = |part| {
        Body::fit(
            &model.layout.inertias.get(&model.constants, part),
            corners(part),
            Default::default(),
        )
    };
    let mut centres = [Reached::default(); MAX_PARTS];
    centres[model.topology.root] = Reached::start(body(model.topology.root).centre, obstacles);
    for joint in &model.topology.joints {
        let [a, b, _] = corners(joint.child);
        let pivot =
            centres[joint.parent].go_to(if joint.hinge { (a + b) * 0.5 } else { a }, obstacles);
        centres[joint.child] = pivot.go_to(body(joint.child).centre, obstacles);
    }

    let (mut tangled, last) = (false, found.len());
    for (feeler, &(part, capsule)) in model.feelers.iter().enumerate() {
        let body = body(part);
        for t in [0.0, 1.0] {
            let end = body.centre + body.outward(capsule.from + capsule.along * t);
            let Some(exit) = centres[part].go_to(end, obstacles).exit else { continue };
            tangled = true;
            for wrong in found[first..last].iter_mut().filter(|found| found.site.feeler == feeler) {
                let (site, agreement) = (wrong.site, wrong.contact().normal.dot(exit.normal));
                if (site.t == t && agreement < -0.3) || (site.t > 0.0 && site.t < 1.0) {
                    wrong.row = Found::NOTHING;
                }
            }
            let site = Site { part, feeler, t };
            found.push(Found::new(
                model,
                site,
                exit.normal.into(),
                exit.offset,
                &obstacles[exit.obstacle],
            ));
        }
    }
    tangled
}
