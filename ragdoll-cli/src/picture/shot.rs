//! Where the camera is for one picture, and what its lens takes in.

use super::outline::Ball;
use glam::{Mat3, Vec2, Vec3};

/// Width over height, of every picture.
pub const ASPECT: f32 = 4.0 / 3.0;
/// The tangents of half the field of view, across and up.
pub const LENS: Vec2 = Vec2::new(0.3 * ASPECT, 0.3);
/// The share of the picture's height or width that the figures fill.
pub const FILL: f32 = 0.8;

#[derive(Clone, Copy, PartialEq)]
pub struct Shot {
    pub target: Vec3,
    /// The direction from the target to the eye.
    pub back: Vec3,
    pub distance: f32,
    /// A bounding sphere of the figures that the camera follows.
    pub subject: Ball,
}

impl Shot {
    pub fn eye(&self) -> Vec3 {
        self.target + self.back * self.distance
    }

    /// The camera's axes as columns: right, up and the direction of view.
    pub fn axes(&self) -> Mat3 {
        let right = Vec3::Y.cross(self.back).normalize_or(Vec3::X);
        Mat3::from_cols(right, self.back.cross(right), -self.back)
    }

    /// The distance at which the ball is just in view.
    pub fn distance_for(&self, (centre, radius): Ball) -> f32 {
        let local = self.axes().transpose() * (centre - self.target);
        ((local.truncate().abs() + radius) / (LENS * FILL)).max_element() - local.z
    }
}
