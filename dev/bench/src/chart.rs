//! Bar charts in one SVG file.

use crate::contender::OURS;
use anyhow::Result;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use std::path::Path;

const COLUMNS: usize = 2;
const PANEL_WIDTH: i32 = 420;
const LINE: i32 = 24;
const MARGIN: i32 = 16;
/// Where bars start, and the length of the longest.
const BARS: (i32, f64) = (84, 270.0);
const INK: RGBColor = RGBColor(36, 41, 47);
const OUR_BAR: RGBColor = RGBColor(214, 84, 28);
const OTHER_BAR: RGBColor = RGBColor(150, 160, 172);

/// One measure, with a bar from zero for each engine.
pub struct Panel {
    pub title: String,
    pub bars: Vec<(&'static str, f64)>,
}

pub fn draw(panels: &[Panel], path: &Path) -> Result<()> {
    let height = LINE * (2 + panels.iter().map(|panel| panel.bars.len()).max().unwrap_or(0) as i32);
    let rows = panels.len().div_ceil(COLUMNS) as i32;
    let size = (PANEL_WIDTH as u32 * COLUMNS as u32, (rows * height + LINE + MARGIN) as u32);
    let page = SVGBackend::new(path, size).into_drawing_area();
    page.fill(&WHITE)?;
    let write = |text: &str, at, style| {
        let font = ("sans-serif", 16, style).into_font().color(&INK);
        page.draw_text(text, &font.pos(Pos::new(HPos::Left, VPos::Center)), at)
    };
    for (index, Panel { title, bars }) in panels.iter().enumerate() {
        let (left, top) =
            (PANEL_WIDTH * (index % COLUMNS) as i32, height * (index / COLUMNS) as i32);
        write(title, (left + MARGIN, top + LINE), FontStyle::Bold)?;
        let longest = bars.iter().map(|bar| bar.1).fold(f64::MIN_POSITIVE, f64::max);
        for (line, &(engine, value)) in (2..).zip(bars) {
            let (start, y) = (left + BARS.0, top + line * LINE);
            let end = start + (BARS.1 * value / longest).round() as i32;
            let colour = if engine == OURS { OUR_BAR } else { OTHER_BAR };
            page.draw(&Rectangle::new([(start, y - 9), (end, y + 9)], colour.filled()))?;
            write(engine, (left + MARGIN, y), FontStyle::Normal)?;
            write(
                &format!("{value:.*}", usize::from(value < 10.0)),
                (end + 6, y),
                FontStyle::Normal,
            )?;
        }
    }
    write("Shorter is better.", (MARGIN, rows * height + LINE / 2 + 6), FontStyle::Normal)?;
    Ok(page.present()?)
}
