//! A rig's shapes and limits, drawn over its mesh from four sides.

use super::film::{Film, Look, Side};
use super::outline::outline;
use super::render;
use super::shot::{LENS, Shot};
use super::tiles::{label, write_tiles};
use crate::frame::Frame;
use crate::stage::Stage;
use anyhow::Result;
use glam::{DVec3, Vec2, Vec3, vec2, vec3};
use image::{Pixel, Rgb, RgbImage};
use ragdoll_core::{DebugLine, LineKind};
use std::io::Write;

const LOOK: Look = Look { width: 800, samples: 2, fine_grid: true };
/// Each view's label, and its direction from the figure to the eye.
const VIEWS: [(&str, Vec3); 4] = [
    (" front ", vec3(0.0, 0.05, 1.0)),
    (" left ", vec3(1.0, 0.05, 0.0)),
    (" above ", vec3(0.0, 1.0, 0.02)),
    (" behind, right ", vec3(-0.7, 0.4, -0.7)),
];
const SHAPE: Rgb<u8> = Rgb([0, 70, 220]);
const LIMIT: Rgb<u8> = Rgb([225, 0, 50]);

pub fn write_diagram(
    out: &mut impl Write,
    stage: &Stage,
    frame: &Frame,
    lines: &[DebugLine],
) -> Result<()> {
    let frames = VIEWS.map(|_| frame.clone());
    let mut film = Film::new(stage, &frames, 1)?;
    let skin = film.figures(0, Side::Server).into_iter().flat_map(|posed| posed.positions);
    let shown: Vec<_> = skin.map(|point| (point, 0.0)).chain(outline(stage, frame)).collect();
    for (shot, (_, back)) in film.shots.iter_mut().zip(VIEWS) {
        shot.back = back.normalize();
        shot.distance = shown.iter().map(|&ball| shot.distance_for(ball)).fold(0.0, f32::max);
    }
    let tiles = VIEWS.iter().enumerate().map(|(view, (name, _))| {
        let mut tile = render::render(&film, view, Side::Server, &LOOK);
        // A paler mesh lets the lines stand out.
        tile.pixels_mut().for_each(|pixel| pixel.apply(|value| 85 + value / 3 * 2));
        let size = vec2(tile.width() as f32, tile.height() as f32);
        let place =
            |end: DVec3| project(&film.shots[view], (end - stage.origin()).as_vec3()) * size;
        for line in lines {
            let colour = if line.kind == LineKind::Shape { SHAPE } else { LIMIT };
            stroke(&mut tile, place(line.from), place(line.to), colour);
        }
        label(&mut tile, name);
        tile
    });
    write_tiles(out, &tiles.collect::<Vec<_>>(), 2)
}

/// Projects a point to picture coordinates: 0 to 1, across and down.
fn project(shot: &Shot, point: Vec3) -> Vec2 {
    let seen = shot.axes().transpose() * (point - shot.eye());
    0.5 + vec2(0.5, -0.5) * seen.truncate() / (LENS * seen.z.max(0.02 * shot.distance))
}

/// Draws an antialiased line, about a pixel wide.
fn stroke(tile: &mut RgbImage, from: Vec2, to: Vec2, colour: Rgb<u8>) {
    let last = vec2(tile.width() as f32, tile.height() as f32) - 1.0;
    let [low, high] = [from.min(to) - 1.0, from.max(to) + 1.0]
        .map(|corner| corner.max(Vec2::ZERO).min(last).as_uvec2());
    for (x, y) in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| (x, y))) {
        let (offset, along) = (vec2(x as f32, y as f32) + 0.5 - from, to - from);
        let share = (offset.dot(along) / along.length_squared().max(1e-6)).clamp(0.0, 1.0);
        let cover = (1.1 - offset.distance(along * share)).clamp(0.0, 1.0);
        tile.get_pixel_mut(x, y).apply2(&colour, |under, over| {
            (f32::from(under) * (1.0 - cover) + f32::from(over) * cover).round() as u8
        });
    }
}
