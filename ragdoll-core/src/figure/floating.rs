//! Buoyancy, drag and current.
//!
//! A part's volume is its mass over the body's density, so a body floats as its density says whatever its
//! shapes. It is felt at two points along the part, which is what turns a body as it floats.

use super::Figure;
use crate::environment::Environment;
use crate::scenery::{Bounds, Water};
use crate::solver::{Body, STEP};
use glam::Vec3;

/// The share of its speed that a slow part loses per second, and what it loses beside that to making waves.
const VISCOUS: f32 = 1.2;
const WAVES: f32 = 4.0;
/// A fast part's deceleration, as a share of its squared speed over its radius.
const FORM: f32 = 0.15;
/// How much more the torso displaces than the rest, for the air in it.
const LUNGS: f32 = 0.12;
/// A body is out of the water once all its points are this far above it, in metres.
pub(crate) const DRY: f32 = 0.25;

/// Notes which of the `waters` a figure may meet in the coming step.
pub(crate) fn find_water(figure: &mut Figure, waters: &[Water]) {
    let reach = figure.model().reach + 2.0 * figure.progress.speed * STEP as f32;
    let bounds = Bounds::around(figure.root(), reach);
    let near = waters.iter().zip(0..).filter(|(water, _)| water.bounds.overlaps(&bounds));
    figure.immersion.waters = near.fold(0, |bits, (_, index)| bits | 1 << index);
    figure.immersion.wet &= figure.immersion.waters != 0;
}

/// Of the waters near a figure, the one that is deepest over a point of it, and how deep.
fn deepest<'a>(figure: &Figure, at: Vec3, waters: &'a [Water]) -> Option<(&'a Water, f32)> {
    let near =
        waters.iter().zip(0..).filter(|(_, index)| figure.immersion.waters >> index & 1 == 1);
    near.filter_map(|(water, _)| Some((water, water.depth(figure.origin, at)?)))
        .reduce(|a, b| if b.1 > a.1 { b } else { a })
}

/// Pushes on a figure's `bodies` for a substep of `time`.
pub(crate) fn buoy(
    figure: &Figure,
    bodies: &mut [Body<f32>],
    time: f32,
    environment: &Environment<'_>,
) {
    if figure.immersion.waters == 0 {
        return;
    }
    let (model, torso) = (figure.model(), figure.rig.0.model.anatomy.torso);
    let lungs = LUNGS * model.layout.drawings.get(&model.constants, torso).mass_share;
    let mut last = usize::MAX;
    for (index, &part) in model.topology.self_capsules.iter().enumerate() {
        let body = &mut bodies[part];
        if std::mem::replace(&mut last, part) == part || body.inverse_mass == 0.0 {
            continue;
        }
        let capsule = model.layout.self_capsules.get(&model.constants, index);
        let along = Vec3::from(body.outward(capsule.along));
        let height = capsule.radius + 0.25 * along.y.abs();
        let volume = (1.0 + if part == torso { LUNGS } else { 0.0 })
            / ((1.0 + lungs) * figure.options.density);
        for arm in [along * 0.25, along * -0.25] {
            let at = Vec3::from(body.centre) + arm;
            let Some((water, depth)) = deepest(figure, at, environment.waters) else { continue };
            let sunk = crate::math::smoothstep(-height, height, depth);
            let flow = water.current * time - Vec3::from(body.last.at(arm.into()));
            let slowing = |rate: f32| {
                let rate = water.drag * sunk * rate;
                0.5 * rate / (1.0 + rate)
            };
            let share = slowing(VISCOUS * time + FORM * flow.length() / capsule.radius);
            let waves = Vec3::Y * (flow.y * slowing(4.0 * WAVES * (1.0 - sunk) * time));
            let lift = environment.gravity * (-0.5 * sunk * volume * water.density * time * time);
            let change = lift + flow * share + waves;
            body.next.shift += change.into();
            let couple = arm.cross(change) / body.inverse_mass;
            body.next.turn += body.response(couple.into()) - body.last.turn * share;
        }
    }
}

/// The point of a figure that is deepest in water, or least high above it: its index, the water and
/// the depth.
pub(crate) fn lowest<'a>(figure: &Figure, waters: &'a [Water]) -> Option<(usize, &'a Water, f32)> {
    let points = figure.positions().iter().enumerate();
    points
        .filter_map(|(point, &at)| deepest(figure, at.into(), waters).map(|it| (point, it.0, it.1)))
        .reduce(|a, b| if b.2 > a.2 { b } else { a })
}

/// The water that a figure's root is in, if that is dense enough to bear it, and how deep its
/// highest point is.
pub(crate) fn floats<'a>(figure: &Figure, waters: &'a [Water]) -> Option<(&'a Water, f32)> {
    let (water, depth) = deepest(figure, figure.report().root.into(), waters)?;
    let top = figure.positions().iter().fold(f32::MIN, |top, point| top.max(point[1]));
    (depth > -DRY * figure.model().scale && water.density >= figure.options.density)
        .then_some((water, depth - (top - figure.report().root.y)))
}

/// Whether a grip or still water can keep a figure at rest.
pub(crate) fn is_borne(figure: &Figure, waters: &[Water]) -> bool {
    let at_surface = |(water, depth): (&Water, f32)| {
        water.current == Vec3::ZERO && depth < 0.1 * figure.model().scale
    };
    let is_tethered = |actuation: &crate::actuation::Actuation| {
        actuation.attachments.iter().flatten().any(|attachment| attachment.partner().is_none())
    };
    figure.actuation.get().is_some_and(is_tethered)
        || (figure.immersion.wet && floats(figure, waters).is_some_and(at_surface))
}
