//! A camera that follows the figures. It knows the whole run, so it moves smoothly without lagging.

use super::company::company;
use super::outline::{Ball, enclose, outline};
use super::shot::{FILL, LENS, Shot};
use super::viewpoint;
use crate::frame::Frame;
use crate::stage::Stage;
use anyhow::Result;
use glam::Vec3;
use std::ops::{Add, Mul, Sub};

/// A shot for each frame.
pub fn follow(stage: &Stage, frames: &[Frame]) -> Result<Vec<Shot>> {
    let rate = (frames.len() - 1) as f32 / (frames[frames.len() - 1].time as f32).max(1e-6);
    let subjects: Vec<Ball> = frames.iter().map(|frame| enclose(outline(stage, frame))).collect();
    let shown = |index: usize| {
        outline(stage, &frames[index]).chain(company(stage, frames[index].time, subjects[index]))
    };
    let scenes: Vec<Ball> = (0..frames.len()).map(|index| enclose(shown(index))).collect();
    let (held_from, held) = last_stand(&scenes);
    let mut centres: Vec<Vec3> = scenes.iter().map(|subject| subject.0).collect();
    centres[held_from..].fill(held.0);
    let targets = smooth(&centres, 0.16 * rate);
    let backs = match stage.scene.camera.from {
        Some(from) => vec![from; frames.len()],
        None => smooth(&viewpoint::choose(stage, frames, &scenes)?, 0.35 * rate),
    };
    let slack = if stage.actors.len() == 1 { 0.8 } else { 0.5 };
    let mut shots = vec![];
    for index in 0..frames.len() {
        let (back, subject) = (backs[index].normalize_or(Vec3::Z), subjects[index]);
        let shot = Shot { target: targets[index], back, distance: 0.0, subject };
        // A minimum distance keeps the zoom from pumping as a body curls up.
        let nearest = slack * subject.1.max(subjects[0].1) / (LENS.y * FILL);
        let distance = shown(index).map(|ball| shot.distance_for(ball)).fold(nearest, f32::max);
        shots.push(Shot { distance, ..shot });
    }
    let held_distance = shots[held_from..].iter().map(|shot| shot.distance).fold(0.0, f32::max);
    shots[held_from..].iter_mut().for_each(|shot| shot.distance = held_distance);
    let (reach, zoom) = ((0.3 * rate) as usize, stage.scene.camera.zoom.unwrap_or(1.0));
    let around =
        |index: usize| &shots[index.saturating_sub(reach)..shots.len().min(index + reach + 1)];
    let farthest =
        |index| around(index).iter().map(|shot| shot.distance / zoom).fold(0.0, f32::max);
    let distances = smooth(&(0..shots.len()).map(farthest).collect::<Vec<_>>(), 0.25 * rate);
    Ok(shots.iter().zip(distances).map(|(shot, distance)| Shot { distance, ..*shot }).collect())
}

/// The frame from which the figures stay in one small sphere, and that sphere. The camera stands
/// still from then on, which is calmer to watch and makes a GIF much smaller.
fn last_stand(subjects: &[Ball]) -> (usize, Ball) {
    let last = subjects.len() - 1;
    let largest = 1.25 * subjects[last].1.max(subjects[0].1);
    let frames: Vec<usize> = (0..last).collect();
    let from_here = |frame: usize| enclose(subjects[frame..].iter().copied());
    let first = frames.partition_point(|&frame| from_here(frame).1 > largest);
    (first, from_here(first))
}

/// A Gaussian blur with standard deviation `width`, in frames. The values are extended by point
/// reflection, so the first and last do not move.
fn smooth<T>(values: &[T], width: f32) -> Vec<T>
where
    T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>,
{
    let last = values.len() as isize - 1;
    let reach = ((2.5 * width) as isize).min(last);
    let value = |index: isize| {
        let end = index.clamp(0, last);
        values[end as usize] * 2.0 - values[(2 * end - index) as usize]
    };
    // A wide blur needs no more taps than a narrow one.
    let offsets = (1..=reach).step_by(1 + reach as usize / 100);
    let taps: Vec<_> = offsets.map(|o| (o, (-0.5 * (o as f32 / width).powi(2)).exp())).collect();
    let total = 1.0 + 2.0 * taps.iter().map(|tap| tap.1).sum::<f32>();
    let blurred = |index: isize| {
        let own = value(index);
        let pull = |offset: isize| (value(index - offset) - own) + (value(index + offset) - own);
        taps.iter().fold(own, |sum, &(offset, weight)| sum + pull(offset) * (weight / total))
    };
    (0..=last).map(blurred).collect()
}
