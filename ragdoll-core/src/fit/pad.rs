//! Adds capsules to a part where its skin protrudes from the existing ones: the corners of a blocky
//! head, a thumb, a nose. Removes capsules that others make redundant.
//!
//! Every capsule costs time in each step, so one is added only where the skin could otherwise sink
//! far enough into a floor to show.

use super::wrap::{Capsule, Cloud, directions};
use crate::limits::MAX_SHAPES;
use glam::Vec3;

/// How far skin may reach beyond a part's capsules, as a share of the body's height.
const SINK: f32 = 0.022;
/// How far an added capsule may reach beyond the skin, as a share of the body's height.
const HOVER: f32 = 0.012;
/// The radii to try, as shares of the body's height. Thick capsules collide best.
const RADII: [f32; 4] = [0.055, 0.04, 0.025, 0.015];

/// A sphere that holds a floor away from the skin. Its radius may be negative.
#[derive(Clone, Copy)]
pub(super) struct Ball {
    pub centre: Vec3,
    pub radius: f32,
}

/// Adds to `capsules` until no `skin` protrudes by more than [`SINK`]. `guards` are the space that
/// neighbouring parts occupy at any joint angle. `height` is the whole body's, in metres.
pub(super) fn pad(capsules: &mut Vec<Capsule>, skin: &[Cloud], guards: &[Ball], height: f32) {
    if skin.is_empty() {
        return;
    }
    let outline = Outline::new(skin, height);
    let thickest = capsules.iter().map(|capsule| capsule.radius).fold(0.0, f32::max);
    let mut cover: Vec<Ball> = capsules.iter().flat_map(balls).chain(guards.to_vec()).collect();
    while capsules.len() < MAX_SHAPES {
        let Some(first) = outline.worst(&cover, SINK) else { return };
        let fits = |radius: &f32| {
            let ball = outline.nestle(first, *radius);
            *radius <= thickest && outline.shortfall(first, &[ball]) < 0.7 * SINK * height
        };
        let radii = RADII.map(|radius| radius * height);
        let radius = radii.into_iter().find(fits).unwrap_or(radii[3].min(thickest));
        let from = outline.nestle(first, radius);
        cover.push(from);
        // The second end costs nothing extra, so a smaller protrusion justifies it.
        let second = outline.worst(&cover, 0.5 * SINK).map(|way| outline.nestle(way, radius));
        let to = second.unwrap_or(from);
        cover.push(to);
        capsules.push(Capsule::new(from.centre, to.centre, radius));
    }
}

/// Removes each capsule, except the first, if the `skin` then protrudes no further than before, or
/// than [`SINK`]. `guards` and `height` are as for [`pad`].
pub(super) fn trim(capsules: &mut Vec<Capsule>, skin: &[Cloud], guards: &[Ball], height: f32) {
    if skin.is_empty() {
        return;
    }
    let outline = Outline::new(skin, height);
    let shortfalls = |capsules: &[Capsule]| -> Vec<f32> {
        let cover: Vec<Ball> = capsules.iter().flat_map(balls).chain(guards.to_vec()).collect();
        (0..outline.peaks.len()).map(|direction| outline.shortfall(direction, &cover)).collect()
    };
    let before = shortfalls(capsules);
    for index in (1..capsules.len()).rev() {
        let mut fewer = capsules.clone();
        fewer.remove(index);
        let mut pairs = shortfalls(&fewer).into_iter().zip(&before);
        if pairs.all(|(now, before)| now <= before.max(SINK * height)) {
            *capsules = fewer;
        }
    }
}

pub(super) fn balls(&Capsule { ends, radius }: &Capsule) -> [Ball; 2] {
    ends.map(|centre| Ball { centre, radius })
}

/// How far a part's skin reaches in every direction.
struct Outline {
    /// Unit directions, each with the vertex that is furthest along it.
    peaks: Vec<(Vec3, Vec3)>,
    height: f32,
}

impl Outline {
    fn new(skin: &[Cloud], height: f32) -> Self {
        let peak = |way: Vec3| {
            let peaks = skin.iter().map(|cloud| cloud.peak(way));
            (way, peaks.max_by(|a, b| a.dot(way).total_cmp(&b.dot(way))).unwrap_or_default())
        };
        Self { peaks: directions(5).map(peak).collect(), height }
    }

    /// How far the skin reaches beyond `cover` in one of the directions.
    fn shortfall(&self, direction: usize, cover: &[Ball]) -> f32 {
        let (way, peak) = self.peaks[direction];
        cover.iter().map(|it| (peak - it.centre).dot(way) - it.radius).fold(f32::MAX, f32::min)
    }

    /// The direction in which the skin protrudes most, if by more than `share` of the height.
    fn worst(&self, cover: &[Ball], share: f32) -> Option<usize> {
        let (mut worst, mut most) = (None, share * self.height);
        for direction in 0..self.peaks.len() {
            let shortfall = self.shortfall(direction, cover);
            // The margin keeps rounding from choosing between equals.
            if shortfall > most * 1.002 {
                (worst, most) = (Some(direction), shortfall);
            }
        }
        worst
    }

    /// A ball pushed as far into the skin's peak in one direction as it can go without protruding
    /// by more than about [`HOVER`] in another.
    fn nestle(&self, direction: usize, radius: f32) -> Ball {
        let (way, peak) = self.peaks[direction];
        let mut centre = peak - way * radius;
        for _ in 0..32 {
            let beyond = self.peaks.iter().map(|&(way, peak)| (way, (centre - peak).dot(way)));
            let (way, beyond) = beyond.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
            centre -= way * (0.5 * (beyond + radius - HOVER * self.height).max(0.0));
        }
        Ball { centre, radius }
    }
}
