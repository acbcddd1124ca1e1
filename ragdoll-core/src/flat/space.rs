//! A 2D game's units and axes.

use crate::error::{Result, ensure};
use glam::{DVec2, DVec3, Vec2, Vec3};

/// How a 2D game's pixels map to the world's metres, in which Y is up.
///
/// Angles run from the game's +X toward its +Y: anticlockwise on screen if Y is up, and clockwise
/// if it is down. The default is metres with Y up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FlatSpace {
    /// Pixels per metre along each axis, negative for a Y that is down.
    scale: DVec2,
}

impl Default for FlatSpace {
    fn default() -> Self {
        Self { scale: DVec2::ONE }
    }
}

impl FlatSpace {
    /// `pixels_per_metre` is from 0.001 to a million.
    pub fn new(pixels_per_metre: f64, y_down: bool) -> Result<Self> {
        ensure!(
            (1e-3..=1e6).contains(&pixels_per_metre),
            "`pixels_per_metre` is {pixels_per_metre}; it must be from 0.001 to 1e6"
        );
        Ok(Self { scale: DVec2::new(1.0, if y_down { -1.0 } else { 1.0 }) * pixels_per_metre })
    }

    /// Converts a point in pixels to the world's metres.
    pub fn point_to_world(self, point: DVec2) -> DVec3 {
        (point / self.scale).extend(0.0)
    }

    /// Converts a point in the world's metres to pixels.
    pub fn point_from_world(self, point: DVec3) -> DVec2 {
        point.truncate() * self.scale
    }

    /// Converts a velocity, gravity or impulse from pixels to the world's metres.
    pub fn vector_to_world(self, vector: Vec2) -> Vec3 {
        self.point_to_world(vector.as_dvec2()).as_vec3()
    }

    pub(crate) fn metres(self, pixels: f32) -> f32 {
        (f64::from(pixels) / self.scale.x) as f32
    }

    /// Converts a game angle to an angle about the world's Z, or the reverse.
    pub(crate) fn turn(self, angle: f32) -> f32 {
        if self.scale.y < 0.0 { -angle } else { angle }
    }

    /// The unit vector in the world that a game angle points along.
    pub(crate) fn direction(self, angle: f32) -> Vec3 {
        let (sin, cos) = libm::sincosf(self.turn(angle));
        Vec3::new(cos, sin, 0.0)
    }
}
