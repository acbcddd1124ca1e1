//! Buoyancy, drag and current.
//!
//! A part's volume is its mass over the body's density, so a body floats as its density says whatever its
//! shapes. It is felt at two points along the part, which is what turns a body as it floats.

use crate::events::{Event, EventKind};
use crate::life::Water;
use crate::scenery::Bounds;
use crate::solver::{Body, STEP};
use crate::stepping::{Environment, Figure, Notes};
use glam::Vec3;

/// The share of its speed that a slow part loses per second, and what it loses beside that to making waves.
const VISCOUS: f32 = 1.2;
const WAVES: f32 = 4.0;
/// A fast part's deceleration, as a share of its squared speed over its radius.
const FORM: f32 = 0.15;
/// How much more the torso displaces than the rest, for the air in it.
const LUNGS: f32 = 0.12;
/// A body is out of the water once all its points are this far above it, in metres.
const DRY: f32 = 0.25;

/// Notes which of the `waters` a figure may meet in the coming step.
pub(crate) fn find_water(figure: &mut Figure, waters: &[Water]) {
    let reach = figure.model().reach + 2.0 * figure.speed * STEP as f32;
    let bounds = Bounds::around(figure.root(), reach);
    let near = waters.iter().zip(0..).filter(|(water, _)| water.bounds.overlaps(&bounds));
    figure.waters = near.fold(0, |bits, (_, index)| bits | 1 << index);
    figure.wet &= figure.waters != 0;
}

/// Of the waters near a figure, the one that is deepest over a point of it, and how deep.
fn deepest<'a>(figure: &Figure, at: Vec3, waters: &'a [Water]) -> Option<(&'a Water, f32)> {
    let near = waters.iter().zip(0..).filter(|(_, index)| figure.waters >> index & 1 == 1);
    near.filter_map(|(water, _)| Some((water, water.depth(figure.origin, at)?)))
        .reduce(|a, b| if b.1 > a.1 { b } else { a })
}

/// Pushes on a figure's `bodies` for a substep of `time`.
pub(super) fn buoy(
    figure: &Figure,
    bodies: &mut [Body<f32>],
    time: f32,
    environment: &Environment<'_>,
) {
    if figure.waters == 0 {
        return;
    }
    let (model, torso) = (figure.model(), figure.rig.torso());
    let lungs = LUNGS * model.layout.drawings.get(&model.constants, torso).mass_share;
    let mut last = usize::MAX;
    for (index, &part) in model.topology.bumpers.iter().enumerate() {
        let body = &mut bodies[part];
        if std::mem::replace(&mut last, part) == part || body.inverse_mass == 0.0 {
            continue;
        }
        let capsule = model.layout.bumpers.get(&model.constants, index);
        let along = Vec3::from(body.outward(capsule.along));
        let height = capsule.radius + 0.25 * along.y.abs();
        let volume =
            (1.0 + if part == torso { LUNGS } else { 0.0 }) / ((1.0 + lungs) * figure.density);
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
fn lowest<'a>(figure: &Figure, waters: &'a [Water]) -> Option<(usize, &'a Water, f32)> {
    let points = figure.positions().iter().enumerate();
    points
        .filter_map(|(point, &at)| deepest(figure, at.into(), waters).map(|it| (point, it.0, it.1)))
        .reduce(|a, b| if b.2 > a.2 { b } else { a })
}

/// Notes whether a figure that has just moved is in water, and reports a splash.
pub(crate) fn watch_water(figure: &mut Figure, environment: &Environment<'_>, notes: &mut Notes) {
    let Some((point, water, depth)) = lowest(figure, environment.waters) else {
        return figure.wet = false;
    };
    if !figure.wet && depth > 0.0 {
        let speed = figure.velocity().distance(water.current);
        let at = figure.origin + Vec3::from(figure.positions()[point]).as_dvec3();
        if speed > environment.impact_speed && depth < figure.model().reach {
            notes.add(Event {
                part: figure.model().topology.owners[point],
                normal: Vec3::Y,
                speed,
                user_id: water.user_id,
                ..Event::new(figure.handle, EventKind::Splash, at.with_y(water.bounds.max.y))
            });
        }
    }
    figure.wet = depth > if figure.wet { -DRY * figure.model().scale } else { 0.0 };
}

/// The water that a figure's root is in, if that is dense enough to bear it, and how deep its
/// highest point is.
pub(crate) fn floats<'a>(figure: &Figure, waters: &'a [Water]) -> Option<(&'a Water, f32)> {
    let (water, depth) = deepest(figure, figure.report().root.into(), waters)?;
    let top = figure.positions().iter().fold(f32::MIN, |top, point| top.max(point[1]));
    (depth > -DRY * figure.model().scale && water.density >= figure.density)
        .then_some((water, depth - (top - figure.report().root.y)))
}
