//! Bone matrices in scalar arithmetic, which gives the same bits in every build.

use super::Transform;
use crate::frame::Frame;
use crate::limits::MAX_BONE_SCALE;
use crate::math;
use glam::{Mat3, Mat4, Quat, Vec3};

/// A bone's pose in some outer space. Uneven scales above it can shear it, or mirror it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Affine {
    pub axes: Mat3,
    pub origin: Vec3,
}

impl From<Transform> for Affine {
    fn from(Transform { translation, rotation, scale }: Transform) -> Self {
        let turn = Mat3::from_quat(math::normalize(rotation));
        let axes =
            Mat3::from_cols(turn.x_axis * scale.x, turn.y_axis * scale.y, turn.z_axis * scale.z);
        Self { axes, origin: translation }
    }
}

impl std::ops::Mul for Affine {
    type Output = Self;

    fn mul(self, inner: Self) -> Self {
        Self { axes: self.axes * inner.axes, origin: self.point(inner.origin) }
    }
}

impl Affine {
    pub fn point(&self, local: Vec3) -> Vec3 {
        self.axes * local + self.origin
    }

    /// Whether the matrix is too small or too flat to have a rotation and an inverse.
    pub fn is_collapsed(&self) -> bool {
        let Mat3 { x_axis, y_axis, z_axis } = self.axes;
        let lengths = Vec3::new(x_axis.length(), y_axis.length(), z_axis.length());
        lengths.min_element() < 1.0 / MAX_BONE_SCALE
            || self.axes.determinant().abs() < 1e-3 * lengths.element_product()
    }

    /// The length of its longest axis.
    pub fn size(&self) -> f32 {
        let Mat3 { x_axis, y_axis, z_axis } = self.axes;
        x_axis.length_squared().max(y_axis.length_squared()).max(z_axis.length_squared()).sqrt()
    }

    /// The translation and rotation alone. The matrix must not be collapsed.
    pub fn frame(&self) -> Frame {
        let rotation = math::from_y_and_x(self.axes.y_axis, self.axes.x_axis);
        Frame { position: self.origin, rotation }
    }

    /// What remains of its axes without `rotation`: scale, shear and mirroring.
    pub fn stretch(&self, rotation: Quat) -> Mat3 {
        Mat3::from_quat(rotation.conjugate()) * self.axes
    }

    /// `other` in the space of `self`, which must not be collapsed.
    pub fn localize(&self, other: Self) -> Self {
        let inverse = self.axes.inverse();
        Self { axes: inverse * other.axes, origin: inverse * (other.origin - self.origin) }
    }

    pub fn to_mat4(self) -> Mat4 {
        Mat4::from_mat3_translation(self.axes, self.origin)
    }
}
