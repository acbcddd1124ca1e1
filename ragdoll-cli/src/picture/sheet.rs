//! The contact sheet: tiles labelled with their times, closer together while the figures move.

use super::film::{Film, Look};
use super::tiles::{label, write_tiles};
use crate::console::Progress;
use crate::frame::Frame;
use crate::scene::Scenery;
use anyhow::Result;
use glam::DVec3;
use ragdoll_core::State;
use std::io::Write;

const COLUMNS: usize = 4;
const TILES: usize = 16;
const LOOK: Look = Look { width: 400, samples: 3, fine_grid: true };
/// The most pieces of moving scenery that a figure's motion is compared with.
const CARRIERS: usize = 16;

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
        // The square root gives slow moments more tiles; the constant spreads the tiles if nothing
        // moves.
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
