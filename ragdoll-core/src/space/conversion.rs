//! Takes values from one convention to another.

use crate::math;
use crate::scenery::{Bounds, Cast};
use glam::{DVec3, Mat3, Mat4, Quat, Vec3};

/// One direction of conversion between a host's [`Space`](crate::Space) and the library's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Conversion {
    /// Swaps and negates axes.
    axes: Mat3,
    /// `axes` as the source axis and sign of each component. Unlike a matrix, these keep
    /// infinities.
    sources: [usize; 3],
    signs: Vec3,
    /// The rotation in `axes`, after any mirroring of X.
    turn: Quat,
    /// -1 if `axes` mirrors, else 1.
    hand: f32,
    scale: f64,
}

impl Conversion {
    /// The conversion to the library's convention.
    pub(super) fn new(up: Vec3, left_handed: bool, scale: f64) -> Self {
        let hand = if left_handed { -1.0 } else { 1.0 };
        let mirror = Vec3::new(hand, 1.0, 1.0);
        let turn = if up.y < 0.0 {
            Quat::from_xyzw(1.0, 0.0, 0.0, 0.0)
        } else {
            math::arc(up * mirror, Vec3::Y)
        };
        let [x, y, z] = Vec3::AXES.map(|axis| math::rotate(turn, axis * mirror).round());
        Self::of(Mat3::from_cols(x, y, z), turn, hand, scale)
    }

    fn of(axes: Mat3, turn: Quat, hand: f32, scale: f64) -> Self {
        let sources = [0, 1, 2].map(|row| axes.row(row).abs().max_position());
        Self { axes, sources, signs: axes * Vec3::ONE, turn, hand, scale }
    }

    pub(super) fn inverse(&self) -> Self {
        Self::of(
            self.axes.transpose(),
            self.mirrored(self.turn.conjugate()),
            self.hand,
            1.0 / self.scale,
        )
    }

    /// Converts a length or a speed.
    pub fn length(&self, length: f32) -> f32 {
        (f64::from(length) * self.scale) as f32
    }

    /// Converts a position.
    pub fn point(&self, point: DVec3) -> DVec3 {
        DVec3::from(self.sources.map(|axis| point[axis])) * self.signs.as_dvec3() * self.scale
    }

    /// Converts an offset, a velocity, an acceleration or an impulse. Mass and time keep their
    /// units.
    pub fn vector(&self, vector: Vec3) -> Vec3 {
        self.point(vector.as_dvec3()).as_vec3()
    }

    /// Converts a direction or a normal, and keeps its length.
    pub fn direction(&self, direction: Vec3) -> Vec3 {
        Vec3::from(self.sources.map(|axis| direction[axis])) * self.signs
    }

    /// Converts a spin, which stays in rad/s.
    pub fn spin(&self, spin: Vec3) -> Vec3 {
        self.direction(spin) * self.hand
    }

    /// Converts a rotation in world space, such as that of a piece of scenery.
    pub fn rotation(&self, rotation: Quat) -> Quat {
        Quat::from_vec4(self.spin(rotation.xyz()).extend(rotation.w))
    }

    /// Converts the rotation of a character's entity. Its skeleton keeps the host's axes, so this
    /// is not [`Conversion::rotation`].
    pub(crate) fn entity_rotation(&self, rotation: Quat) -> Quat {
        math::compose(self.turn, self.mirrored(rotation))
    }

    /// Converts a point in a part's frame.
    pub(crate) fn in_part(&self, point: Vec3) -> Vec3 {
        point.with_x(point.x * self.hand).map(|length| self.length(length))
    }

    /// Converts a box. An inverted box stays inverted.
    pub(crate) fn bounds(&self, Bounds { min, max }: Bounds) -> Bounds {
        let (min, max, flipped) =
            (self.point(min), self.point(max), self.signs.as_dvec3().cmplt(DVec3::ZERO));
        Bounds { min: DVec3::select(flipped, max, min), max: DVec3::select(flipped, min, max) }
    }

    pub(crate) fn cast(&self, cast: &Cast) -> Cast {
        let (origin, direction) = (self.point(cast.origin), self.direction(cast.direction));
        Cast {
            origin,
            direction,
            distance: self.length(cast.distance),
            radius: self.length(cast.radius),
            ..*cast
        }
    }

    /// Converts a bone's world matrix.
    pub(crate) fn bone(&self, matrix: Mat4) -> Mat4 {
        Mat4::from_mat3(self.axes * self.scale as f32) * matrix
    }

    /// Converts a part's world matrix, which stays free of scale. If the handedness differs, its X
    /// axis is negated, so that it is still a rotation.
    pub(crate) fn part(&self, matrix: Mat4) -> Mat4 {
        let [x, y, z] = [matrix.x_axis * self.hand, matrix.y_axis, matrix.z_axis]
            .map(|axis| self.direction(axis.truncate()));
        Mat4::from_mat3_translation(Mat3::from_cols(x, y, z), self.vector(matrix.w_axis.truncate()))
    }

    /// Mirrors a rotation in X, if the handedness differs.
    pub(crate) fn mirrored(&self, rotation: Quat) -> Quat {
        Quat::from_xyzw(rotation.x, rotation.y * self.hand, rotation.z * self.hand, rotation.w)
    }
}
