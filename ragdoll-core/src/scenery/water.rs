//! Water, as the game describes it.

use super::Bounds;
use crate::error::{Result, ensure};
use crate::limits::{MAX_COORDINATE, MAX_SPEED};
use crate::save::plain;
use glam::{DVec3, Vec3};

/// A box of water, whose top is its surface.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Water {
    /// In world space, in metres. It may be infinite.
    pub bounds: Bounds,
    /// Its velocity, in m/s; zero by default.
    pub current: Vec3,
    /// Density relative to fresh water, 0 to 100; 1 by default.
    pub density: f32,
    /// How much it slows a body, as a multiple of what water does, 0 to 100; 1 by default.
    pub drag: f32,
    /// The host's own number for it, which a splash reports.
    pub user_id: u64,
}

plain!(Water { bounds, current, density, drag, user_id });

impl Water {
    /// Still water that fills a box.
    pub fn new(bounds: Bounds) -> Self {
        Self { bounds, current: Vec3::ZERO, density: 1.0, drag: 1.0, user_id: 0 }
    }

    /// Still water everywhere below this `height`, in metres.
    pub fn level(height: f64) -> Self {
        Self::new(Bounds { min: DVec3::NEG_INFINITY, max: DVec3::INFINITY.with_y(height) })
    }

    pub(crate) fn validate(&self, index: usize) -> Result<()> {
        let Self { bounds: Bounds { min, max }, current, density, drag, .. } = *self;
        ensure!(
            min.cmple(max).all() && max.y.abs() <= 4.0 * MAX_COORDINATE,
            "water {index}: `bounds` is {min} to {max}; it must run from low to high, with a finite top"
        );
        ensure!(
            current.length() <= MAX_SPEED,
            "water {index}: `current` is {current}; it must be at most {MAX_SPEED} m/s"
        );
        for (name, value) in [("density", density), ("drag", drag)] {
            ensure!(
                (0.0..=100.0).contains(&value),
                "water {index}: `{name}` is {value}; it must be from 0 to 100"
            );
        }
        Ok(())
    }

    /// The depth below the surface of the point `origin + at`, negative above it. `None` if the
    /// point is beside or below the box.
    pub(crate) fn depth(&self, origin: DVec3, at: Vec3) -> Option<f32> {
        let (Bounds { min, max }, point) = (self.bounds, origin + at.as_dvec3());
        (point.cmpge(min).all() && point.x <= max.x && point.z <= max.z)
            .then_some((max.y - point.y) as f32)
    }
}
