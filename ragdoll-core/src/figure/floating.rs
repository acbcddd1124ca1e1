//! Buoyancy, drag and current.
//!
//! A part's volume is its mass over the body's density, so a body floats as its density says
//! whatever its shapes. The forces act at two points along each part, so that they also turn it.

use super::Figure;
use crate::environment::Environment;
use crate::lanes::Lanes;
use crate::scenery::{Bounds, Water};
use crate::solver::{Pack, STEP};
use glam::Vec3;

/// Linear drag rates, in 1/s: viscous, and from making waves at the surface.
const VISCOUS: f32 = 1.2;
const WAVES: f32 = 4.0;
/// A fast part's deceleration, as a share of its squared speed over its radius.
const FORM: f32 = 0.15;
/// The extra share of water that the torso displaces, for the air in it.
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

/// The nearby water that is deepest over the point `at` of a figure, and that depth.
fn deepest<'a>(figure: &Figure, at: Vec3, waters: &'a [Water]) -> Option<(&'a Water, f32)> {
    let near =
        waters.iter().zip(0..).filter(|(_, index)| figure.immersion.waters >> index & 1 == 1);
    near.filter_map(|(water, _)| Some((water, water.depth(figure.origin, at)?)))
        .reduce(|a, b| if b.1 > a.1 { b } else { a })
}

/// The share of a figure's weight that remains after buoyancy, judged at its root.
pub(crate) fn weight_left(figure: &Figure, waters: &[Water]) -> f32 {
    match deepest(figure, figure.report().root.into(), waters) {
        Some((water, depth)) if depth > 0.0 => {
            (1.0 - water.density / figure.options.density).max(0.0)
        }
        _ => 1.0,
    }
}

/// Applies buoyancy and drag to the figure in a `lane` of a `pack`, before a substep of `time`.
pub(crate) fn buoy<F: Lanes>(
    figure: &Figure,
    pack: &mut Pack<F>,
    lane: usize,
    time: f32,
    environment: &Environment<'_>,
) {
    let (model, torso) = (figure.model(), figure.model().anatomy.torso);
    let lungs = LUNGS * model.layout.parts.get(&model.constants, torso).mass_share;
    let mut last = usize::MAX;
    for (index, &part) in model.topology.self_capsules.iter().enumerate() {
        if std::mem::replace(&mut last, part) == part {
            continue;
        }
        let (body, own) = (pack.body(part, lane), model.layout.parts.get(&model.constants, part));
        let capsule = model.layout.self_capsules.get(&model.constants, index);
        let (along, spin) = (Vec3::from(body.axes * capsule.along), Vec3::from(body.spin));
        let spinning = Vec3::from(body.axes * (own.inertia * body.axes.project(body.spin)));
        let height = capsule.radius + 0.25 * along.y.abs();
        let volume = (1.0 + if part == torso { LUNGS } else { 0.0 })
            / ((1.0 + lungs) * figure.options.density);
        for arm in [along * 0.25, along * -0.25] {
            let at = Vec3::from(body.centre()) + arm;
            let Some((water, depth)) = deepest(figure, at, environment.waters) else { continue };
            let sunk = crate::math::smoothstep(-height, height, depth);
            let flow = water.current - (Vec3::from(body.velocity) + spin.cross(arm));
            let slowing = |rate: f32| {
                let rate = water.drag * sunk * rate * time;
                0.5 * rate / (1.0 + rate)
            };
            let share = slowing(VISCOUS + FORM * flow.length() / capsule.radius);
            let waves = Vec3::Y * (flow.y * slowing(4.0 * WAVES * (1.0 - sunk)));
            let lift =
                figure.gravity(environment.gravity) * (-0.5 * sunk * volume * water.density * time);
            let change = lift + flow * share + waves;
            pack.push(
                part,
                lane,
                change.into(),
                (arm.cross(change) * own.mass - spinning * share).into(),
            );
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

/// The water that a figure's root is in or just above, if it is dense enough to float the figure,
/// and the depth of the figure's highest point.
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
