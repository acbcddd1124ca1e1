//! The contact sheet: tiles labelled with their times, closer together while the figures move.

use super::{Film, Look};
use crate::console::Progress;
use crate::frame::Frame;
use crate::scene::Scenery;
use anyhow::Result;
use glam::DVec3;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{Pixel, Rgb, RgbImage, imageops};
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster};
use ragdoll_core::State;
use std::io::Write;

const COLUMNS: usize = 4;
const TILES: usize = 16;
const LOOK: Look = Look { width: 400, samples: 3, fine_grid: true };
/// The most pieces of moving scenery that a figure's motion is compared with.
const CARRIERS: usize = 16;
const LETTERS: RasterHeight = RasterHeight::Size20;
const GUTTER: u32 = 4;
const INK: Rgb<u8> = Rgb([28, 32, 40]);

pub fn write_sheet(out: &mut impl Write, film: &Film) -> Result<()> {
    let sides = 1 + usize::from(film.stage.scene.network.is_some());
    let chosen = choose(film, TILES / sides);
    let mut progress = Progress::new("Drawing the sheet", chosen.len());
    let tiles = film.draw(&chosen, &LOOK).zip(&chosen).map(|(mut tile, &frame)| {
        let frame = &film.frames[frame];
        let first = &frame.figures[0];
        let is_over = first.state != State::Active
            && frame.figures.iter().all(|f| f.caption() == first.caption());
        let state = if is_over { format!("{} ", first.caption()) } else { String::new() };
        label(&mut tile, &format!(" {:.2} s {state}", frame.time));
        progress.advance(1);
        tile
    });
    write_tiles(out, &tiles.collect::<Vec<_>>(), COLUMNS / sides)
}

/// Two pictures of one size as one, each with its name at its foot.
pub fn side_by_side(sides: [(RgbImage, &str); 2]) -> RgbImage {
    let (width, height) = sides[0].0.dimensions();
    let mut both = RgbImage::from_pixel(2 * width + GUTTER, height, INK);
    for ((mut picture, name), left) in sides.into_iter().zip([0, width + GUTTER]) {
        label_at(&mut picture, height - LETTERS.val() as u32, name);
        imageops::replace(&mut both, &picture, left.into(), 0);
    }
    both
}

/// Tiles of one size, in rows, as a PNG.
pub fn write_tiles(out: &mut impl Write, tiles: &[RgbImage], columns: usize) -> Result<()> {
    let (across, down) = tiles[0].dimensions();
    let corner = |column: usize, row: usize| {
        [(column, across), (row, down)].map(|(n, side)| GUTTER + n as u32 * (side + GUTTER))
    };
    let [width, height] = corner(tiles.len().min(columns), tiles.len().div_ceil(columns));
    let mut sheet = RgbImage::from_pixel(width, height, INK);
    for (index, tile) in tiles.iter().enumerate() {
        let [x, y] = corner(index % columns, index / columns);
        imageops::replace(&mut sheet, tile, x.into(), y.into());
    }
    let encoder = PngEncoder::new_with_quality(out, CompressionType::Default, FilterType::Adaptive);
    Ok(sheet.write_with_encoder(encoder)?)
}

/// The first frame, the last, and others at equal steps of motion between them.
fn choose(film: &Film, tiles: usize) -> Vec<usize> {
    let frames = film.frames;
    if frames.len() <= tiles {
        return (0..frames.len()).collect();
    }
    let moving = film.stage.changing().map(|prop| prop.scenery).filter(|scenery| scenery.moves);
    let carriers: Vec<_> = moving.take(CARRIERS).collect();
    let mut travelled = vec![0.0];
    for pair in frames.windows(2) {
        // The root keeps slow moments in; the constant spreads the tiles if nothing moves.
        travelled.push(
            travelled[travelled.len() - 1] + motion(&carriers, &pair[0], &pair[1]).sqrt() + 1e-9,
        );
    }
    let mut chosen = vec![0];
    for tile in 1..tiles - 1 {
        let mark = travelled[frames.len() - 1] * tile as f64 / (tiles - 1) as f64;
        let frame = travelled.partition_point(|&so_far| so_far < mark);
        chosen.push(frame.clamp(chosen[tile - 1] + 1, frames.len() - (tiles - tile)));
    }
    chosen.push(frames.len() - 1);
    chosen
}

/// How far all the joints move between two frames, in metres. Riding a carrier does not count.
fn motion(carriers: &[&Scenery], from: &Frame, to: &Frame) -> f64 {
    let poses: Vec<_> = carriers.iter().map(|c| (c.pose(from.time), c.pose(to.time))).collect();
    let moves = from.figures.iter().zip(&to.figures).map(|(from, to)| {
        let beyond = |carry: &dyn Fn(DVec3) -> DVec3| {
            let joints = from.joints().zip(to.joints());
            joints.map(|(before, after)| carry(before).distance(after)).sum::<f64>()
        };
        let rides = poses.iter().map(|(before, after)| {
            let turn = (after.rotation * before.rotation.inverse()).as_dquat().normalize();
            beyond(&|point| after.position + turn * (point - before.position))
        });
        rides.fold(beyond(&|point| point), f64::min)
    });
    moves.sum()
}

pub fn label(tile: &mut RgbImage, text: &str) {
    label_at(tile, 0, text);
}

fn label_at(tile: &mut RgbImage, top: u32, text: &str) {
    let mut left = 0;
    for glyph in text.chars().filter_map(|c| get_raster(c, FontWeight::Regular, LETTERS)) {
        for (y, row) in (top..).zip(glyph.raster()) {
            for (x, &cover) in (left..tile.width()).zip(*row) {
                tile.put_pixel(x, y, INK.map(|ink| ink.max(cover)));
            }
        }
        left += glyph.width() as u32;
    }
}
