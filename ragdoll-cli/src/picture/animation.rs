//! The GIF: one palette, and only the pixels that change from frame to frame.

use super::film::{Film, Look};
use crate::console::Progress;
use anyhow::Result;
use color_quant::NeuQuant;
use gif::{DisposalMethod, Encoder, Repeat};
use image::{Rgb, RgbImage};
use std::io::Write;

/// Fine lines that move with the camera would make the file much larger.
const LOOK: Look = Look { width: 480, samples: 2, fine_grid: false };
/// The time of one frame, in hundredths of a second.
const TICK: u16 = 4;
/// Frames that the palette is learned from.
const STUDIED: usize = 6;
/// The transparent palette index, which leaves a pixel as it was.
const UNCHANGED: u8 = 255;
/// A pixel is left unchanged while its error, summed over the channels, is at most this.
const TOLERANCE: u32 = 7;

pub fn write_gif(out: &mut impl Write, film: &Film) -> Result<()> {
    let (frames, delays) = schedule(film);
    let mut progress = Progress::new("Drawing the GIF", frames.len() + STUDIED);
    let studied: Vec<_> =
        (0..STUDIED).map(|i| frames[i * (frames.len() - 1) / (STUDIED - 1)]).collect();
    let studies: Vec<_> = film.draw(&studied, &LOOK).inspect(|_| progress.advance(1)).collect();
    let mut palette = Palette::learn(&studies);
    let (width, height) = (studies[0].width() as u16, studies[0].height() as u16);
    let mut encoder = Encoder::new(out, width, height, palette.colours.as_flattened())?;
    encoder.set_repeat(Repeat::Infinite)?;
    let mut shown = vec![UNCHANGED; studies[0].pixels().len()];
    for (picture, delay) in film.draw(&frames, &LOOK).zip(delays) {
        encoder.write_frame(&gif::Frame {
            width,
            height,
            delay,
            dispose: DisposalMethod::Keep,
            transparent: Some(UNCHANGED),
            buffer: palette.changes(&picture, &mut shown).into(),
            ..gif::Frame::default()
        })?;
        progress.advance(1);
    }
    encoder.into_inner()?;
    Ok(())
}

/// The frames to draw, and how long each stays. A still picture is drawn once.
fn schedule(film: &Film) -> (Vec<usize>, Vec<u16>) {
    let (mut frames, mut delays) = (Vec::<usize>::new(), vec![]);
    let (tick, end) = (f64::from(TICK) / 100.0, film.frames[film.frames.len() - 1].time);
    let half_frame = 0.5 * end / film.frames.len() as f64;
    for time in (0..=(end / tick).ceil() as usize).map(|count| count as f64 * tick) {
        let frame = film.frames.partition_point(|frame| frame.time < time - half_frame);
        let frame = frame.min(film.frames.len() - 1);
        let is_same = |other: &usize| film.are_alike([*other, frame]);
        match delays.last_mut() {
            Some(delay) if frames.last().is_some_and(is_same) => *delay += TICK,
            _ => {
                frames.push(frame);
                delays.push(TICK);
            }
        }
    }
    (frames, delays)
}

struct Palette {
    quantiser: NeuQuant,
    colours: Vec<[u8; 3]>,
    /// Caches the palette index of each colour at 7 bits a channel. `UNCHANGED` marks an empty
    /// entry.
    known: Vec<u8>,
}

impl Palette {
    fn learn(pictures: &[RgbImage]) -> Self {
        // With runs of one colour counted once, the figure gets more of the palette than the floor.
        let mut pixels: Vec<Rgb<u8>> = pictures.iter().flat_map(|p| p.pixels().copied()).collect();
        pixels.dedup_by(|a, b| difference(a.0, b.0) < 3);
        let bytes: Vec<u8> = pixels.iter().flat_map(|&Rgb([r, g, b])| [r, g, b, 255]).collect();
        let quantiser = NeuQuant::new(1 + pixels.len() as i32 / 150_000, UNCHANGED.into(), &bytes);
        let mut colours = quantiser.color_map_rgb().as_chunks().0.to_vec();
        colours.resize(256, [0; 3]);
        Self { quantiser, colours, known: vec![UNCHANGED; 1 << 21] }
    }

    fn index(&mut self, colour: [u8; 3]) -> u8 {
        let key = colour.iter().fold(0, |key, &channel| key << 7 | usize::from(channel >> 1));
        if self.known[key] == UNCHANGED {
            let [r, g, b] = colour.map(|channel| channel | 1);
            self.known[key] = self.quantiser.index_of(&[r, g, b, 255]) as u8;
        }
        self.known[key]
    }

    /// The palette indices that update `shown` to the picture. The previous pixel's index is
    /// repeated where possible, since runs compress well.
    fn changes(&mut self, picture: &RgbImage, shown: &mut [u8]) -> Vec<u8> {
        let mut previous = UNCHANGED;
        let pixels = picture.pixels().zip(shown).map(|(&Rgb(colour), shown)| {
            let best = self.index(colour);
            let is_close = |index: u8| {
                let near = || difference(self.colours[usize::from(index)], colour) <= TOLERANCE;
                index == best || (index != UNCHANGED && near())
            };
            if previous == UNCHANGED || !is_close(previous) {
                previous = if is_close(*shown) { UNCHANGED } else { best };
            }
            if previous != UNCHANGED {
                *shown = previous;
            }
            previous
        });
        pixels.collect()
    }
}

fn difference(a: [u8; 3], b: [u8; 3]) -> u32 {
    a.into_iter().zip(b).map(|(a, b)| u32::from(a.abs_diff(b))).sum()
}
