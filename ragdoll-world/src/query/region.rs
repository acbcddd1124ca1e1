//! The volume that a query searches.

use crate::placement::Frame;
use glam::DVec3;
use std::cell::Cell;

/// An axis-aligned box, or a ball that is swept along a path and tested as its bounding box.
#[derive(Clone, Copy)]
pub(crate) struct Region<'a> {
    pub centre: DVec3,
    pub half: DVec3,
    pub path: Option<Path<'a>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Path<'a> {
    pub direction: DVec3,
    inverse: DVec3,
    /// Shrinks during a search, as hits are found.
    length: &'a Cell<f64>,
}

impl<'a> Path<'a> {
    pub fn new(direction: DVec3, length: &'a Cell<f64>) -> Self {
        // A finite inverse keeps 0 × ∞ out of `span`.
        let inverse = direction.recip().clamp(DVec3::splat(-1e100), DVec3::splat(1e100));
        Self { direction, inverse, length }
    }
}

impl Region<'_> {
    /// Transforms the region into `frame`'s local space, conservatively.
    pub fn inside(&self, frame: &Frame) -> Self {
        let centre = self.centre - frame.origin;
        if !frame.turned {
            return Self { centre, ..*self };
        }
        let back = frame.axes.transpose();
        let path = self.path.map(|path| Path::new(back * path.direction, path.length));
        let half = if path.is_some() { self.half } else { back.abs() * self.half };
        Self { centre: back * centre, half, path }
    }

    pub fn length(&self) -> f64 {
        self.path.map_or(0.0, |path| path.length.get())
    }

    /// How far the region has travelled when it first and last overlaps a box.
    #[inline]
    pub fn span(&self, [low, high]: [DVec3; 2]) -> Option<[f64; 2]> {
        let (low, high) = (low - self.centre - self.half, high - self.centre + self.half);
        let Some(path) = self.path else {
            return (low.max_element() <= 0.0 && high.min_element() >= 0.0).then_some([0.0; 2]);
        };
        let (low, high) = (low * path.inverse, high * path.inverse);
        let first = low.min(high).max_element().max(0.0);
        let last = low.max(high).min_element().min(path.length.get());
        (first <= last).then_some([first, last])
    }

    /// How far the region has travelled when it first overlaps a box.
    #[inline]
    pub fn entry(&self, bounds: [DVec3; 2]) -> Option<f64> {
        self.span(bounds).map(|[first, _]| first)
    }
}
