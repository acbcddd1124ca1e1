//! Labels pictures, and lays them out together.

use anyhow::Result;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{Pixel, Rgb, RgbImage, imageops};
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster};
use std::io::Write;

const LETTERS: RasterHeight = RasterHeight::Size20;
const GUTTER: u32 = 4;
const INK: Rgb<u8> = Rgb([28, 32, 40]);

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
