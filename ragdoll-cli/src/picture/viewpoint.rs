//! Chooses the side to watch from: the cheapest path through time over a dome of directions.
//! Occlusion by the level costs most, then turning, then a poor angle.

use super::outline::{Ball, outline};
use super::shot::LENS;
use crate::frame::Frame;
use crate::simulate::Level;
use crate::stage::Stage;
use anyhow::Result;
use glam::{Vec3, vec3};
use ragdoll_core::{Cast, Scenery};
use ragdoll_world::World;
use std::f32::consts::TAU;

const HEADINGS: usize = 24;
/// Each elevation in degrees, and its cost.
const ELEVATIONS: [(f32, f32); 4] = [(22.0, 0.05), (32.0, 0.0), (48.0, 0.6), (66.0, 1.4)];
const DIRECTIONS: usize = HEADINGS * ELEVATIONS.len();
/// The cost of a view that is wholly blocked.
const BLOCKED: f32 = 12.0;
/// The cost of looking along the length of a body.
const END_ON: f32 = 1.5;
/// The linear and quadratic cost of turning between two moments, with the angle in radians.
const TURNING: [f32; 2] = [3.0, 12.0];
/// Seconds between the moments that are judged, unless there would be more than `MOMENTS`.
const INTERVAL: f64 = 0.2;
const MOMENTS: usize = 200;
/// The most points on the figures that are tested for occlusion.
const SIGHTS: usize = 11;

/// For each frame, the direction from the figures to the camera.
pub fn choose(stage: &Stage, frames: &[Frame], subjects: &[Ball]) -> Result<Vec<Vec3>> {
    let end = subjects[subjects.len() - 1];
    let at_rest = subjects.iter().rposition(|subject| subject.0.distance(end.0) > 0.02 * end.1);
    let last = at_rest.map_or(0, |moving| moving + 1);
    let count = ((frames[last].time / INTERVAL) as usize).clamp(1, MOMENTS);
    let travel = (end.0 - subjects[0].0).with_y(0.0);
    let facing = stage.actors[0].figure.rotation * Vec3::Z;
    let ahead = if travel.length() > 0.3 * end.1 { travel } else { facing.with_y(0.0) };
    let dome: [Vec3; DIRECTIONS] = std::array::from_fn(|index| direction(index, ahead));

    let mut totals = [0.0; DIRECTIONS];
    let mut came_from = vec![];
    for moment in 0..=count {
        let frame = moment * last / count;
        let points: Vec<Vec3> = outline(stage, &frames[frame]).map(|ball| ball.0).collect();
        let level = Level::new(stage, frames[frame].time)?;
        let blocked = blocked(stage, &level.world, &points, subjects[frame], &dome);
        // The final pose is on screen longest.
        let weight = if moment == count { 4.0 } else { 1.0 };
        let best = dome.map(|to| cheapest(|from| totals[from] + turning(dome[from], to)));
        totals = std::array::from_fn(|index| {
            let end_on = END_ON * foreshortening(&points, dome[index]);
            best[index].1 + weight * (BLOCKED * blocked[index] + end_on + awkwardness(index))
        });
        came_from.push(best.map(|(from, _)| from));
    }
    let mut index = cheapest(|index| totals[index]).0;
    let mut path = vec![Vec3::ZERO; count + 1];
    for (direction, came_from) in path.iter_mut().zip(&came_from).rev() {
        (*direction, index) = (dome[index], came_from[index]);
    }
    let nearest_moment = |frame: usize| ((frame * count + last / 2) / last.max(1)).min(count);
    Ok((0..frames.len()).map(|frame| path[nearest_moment(frame)]).collect())
}

/// Heading 0 looks back at the figures from `ahead`.
fn direction(index: usize, ahead: Vec3) -> Vec3 {
    let heading = ahead.x.atan2(ahead.z) + TAU * (index % HEADINGS) as f32 / HEADINGS as f32;
    let (rise, out) = ELEVATIONS[index / HEADINGS].0.to_radians().sin_cos();
    vec3(heading.sin() * out, rise, heading.cos() * out)
}

/// A fall reads best from the side and a little ahead.
fn awkwardness(index: usize) -> f32 {
    let heading = index % HEADINGS;
    let from_ahead = heading.min(HEADINGS - heading) as f32 / HEADINGS as f32 * TAU;
    0.5 * (from_ahead - 1.25).powi(2) + ELEVATIONS[index / HEADINGS].1
}

/// The share of the points' spread that lies along the line of sight.
fn foreshortening(points: &[Vec3], back: Vec3) -> f32 {
    let middle = points.iter().sum::<Vec3>() / points.len() as f32;
    let offsets = points.iter().map(|point| point - middle);
    let spread: f32 = offsets.clone().map(Vec3::length_squared).sum();
    offsets.map(|offset| offset.dot(back).powi(2)).sum::<f32>() / spread.max(f32::MIN_POSITIVE)
}

fn turning(from: Vec3, to: Vec3) -> f32 {
    let angle = from.distance(to);
    angle * (TURNING[0] + angle * TURNING[1])
}

fn cheapest(cost: impl Fn(usize) -> f32) -> (usize, f32) {
    let all = (0..DIRECTIONS).map(|index| (index, cost(index)));
    all.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
}

/// The share of the figures that the level hides from each direction, blended with the two
/// neighbouring headings.
fn blocked(
    stage: &Stage,
    world: &World,
    points: &[Vec3],
    subject: Ball,
    dome: &[Vec3; DIRECTIONS],
) -> [f32; DIRECTIONS] {
    let sights = points.iter().step_by(points.len().div_ceil(SIGHTS).max(1));
    let hidden = dome.map(|back| {
        let eye = subject.0 + back * (1.4 * subject.1 / LENS.y);
        let blocked = sights.clone().filter(|&&point| obstacle(stage, world, point, eye).is_some());
        blocked.count() as f32 / sights.len().max(1) as f32
    });
    std::array::from_fn(|index| {
        let beside = |step: usize| hidden[index - index % HEADINGS + (index + step) % HEADINGS];
        0.6 * hidden[index] + 0.2 * (beside(1) + beside(HEADINGS - 1))
    })
}

/// The distance from `from` to the first scenery on the way to `to`.
pub fn obstacle(stage: &Stage, world: &World, from: Vec3, to: Vec3) -> Option<f32> {
    let direction = (to - from).try_normalize()?;
    let ray = Cast::ray(stage.origin() + from.as_dvec3(), direction, from.distance(to));
    world.cast(&ray).map(|hit| hit.distance)
}
