//! Hosts whose units, up axis or handedness are not the library's.

mod scenery;

use crate::error::{Result, ensure};
use crate::math;
use crate::skeleton::{Skeleton, Transform};
use glam::{DVec3, Mat3, Mat4, Quat, Vec3};

/// A host's convention. The library's own, which is the default, is metres, Y up and right-handed.
///
/// Fit with [`Space::fit`], seed with [`Seed::in_space`](crate::Seed::in_space), and
/// wrap the level in [`Space::scenery`]. Bones then stay as the host has them. Convert anything else with the
/// methods here: each takes the host's to the library's, and those of [`Space::inverse`] go back.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Space {
    /// Swaps and negates axes.
    axes: Mat3,
    /// The rotation in `axes`, after any mirroring of X.
    turn: Quat,
    /// -1 if `axes` mirrors, else 1.
    hand: f32,
    scale: f64,
}

impl Default for Space {
    fn default() -> Self {
        Self { axes: Mat3::IDENTITY, turn: Quat::IDENTITY, hand: 1.0, scale: 1.0 }
    }
}

impl Space {
    /// `up` is one of the host's axes, or its opposite. Unreal is `(Vec3::Z, true, 0.01)`, Unity is
    /// `(Vec3::Y, true, 1.0)`, and Blender is `(Vec3::Z, false, 1.0)`.
    pub fn new(up: Vec3, left_handed: bool, metres_per_unit: f64) -> Result<Self> {
        ensure!(
            Vec3::AXES.contains(&up.abs()),
            "`up` is {up}; it must be a unit vector along an axis"
        );
        ensure!(
            (1e-6..=1e6).contains(&metres_per_unit),
            "`metres_per_unit` is {metres_per_unit}; it must be from 1e-6 to 1e6"
        );
        let hand = if left_handed { -1.0 } else { 1.0 };
        let mirror = Vec3::new(hand, 1.0, 1.0);
        let turn = if up.y < 0.0 {
            Quat::from_xyzw(1.0, 0.0, 0.0, 0.0)
        } else {
            math::arc(up * mirror, Vec3::Y)
        };
        let [x, y, z] = Vec3::AXES.map(|axis| math::rotate(turn, axis * mirror).round());
        Ok(Self { axes: Mat3::from_cols(x, y, z), turn, hand, scale: metres_per_unit })
    }

    /// The conversion from the library's convention to the host's.
    pub fn inverse(&self) -> Self {
        Self {
            axes: self.axes.transpose(),
            turn: self.mirrored(self.turn.conjugate()),
            hand: self.hand,
            scale: 1.0 / self.scale,
        }
    }

    /// Converts a length or a speed.
    pub fn length(&self, length: f32) -> f32 {
        (f64::from(length) * self.scale) as f32
    }

    /// Converts a position.
    pub fn point(&self, point: DVec3) -> DVec3 {
        self.axes.as_dmat3() * point * self.scale
    }

    /// Converts an offset, a velocity, an acceleration or an impulse.
    pub fn vector(&self, vector: Vec3) -> Vec3 {
        self.point(vector.as_dvec3()).as_vec3()
    }

    /// Converts a direction or a normal, and keeps its length.
    pub fn direction(&self, direction: Vec3) -> Vec3 {
        self.axes * direction
    }

    /// Converts an angular velocity.
    pub fn spin(&self, spin: Vec3) -> Vec3 {
        self.axes * spin * self.hand
    }

    /// Converts a turn in world space, or the rotation of a piece of scenery.
    pub fn rotation(&self, rotation: Quat) -> Quat {
        Quat::from_vec4(self.spin(rotation.xyz()).extend(rotation.w))
    }

    /// Converts the rotation of a character's entity. Its skeleton keeps the host's axes, so this is
    /// not [`Space::rotation`].
    pub fn entity_rotation(&self, rotation: Quat) -> Quat {
        math::compose(self.turn, self.mirrored(rotation))
    }

    /// Converts a bone's world matrix.
    pub fn bone(&self, matrix: Mat4) -> Mat4 {
        Mat4::from_mat3(self.axes * self.scale as f32) * matrix
    }

    /// Converts a part's world matrix. It has no scale afterwards either, and where the handedness
    /// differs its X axis is negated, so that it is still a rotation.
    pub fn part(&self, matrix: Mat4) -> Mat4 {
        let [x, y, z] = [matrix.x_axis * self.hand, matrix.y_axis, matrix.z_axis]
            .map(|axis| self.direction(axis.truncate()));
        Mat4::from_mat3_translation(Mat3::from_cols(x, y, z), self.vector(matrix.w_axis.truncate()))
    }

    /// What takes a skeleton's own space to metres and the right hand, without turning it.
    pub(crate) fn skeleton_scale(&self) -> Vec3 {
        Vec3::new(self.hand, 1.0, 1.0) * self.scale as f32
    }

    /// The same skeleton in a right-handed space, in its own units.
    pub(crate) fn right_handed(&self, skeleton: &Skeleton) -> Skeleton {
        let mut skeleton = skeleton.clone();
        for Transform { translation, rotation, .. } in
            skeleton.bones.iter_mut().map(|bone| &mut bone.rest)
        {
            (translation.x, *rotation) = (translation.x * self.hand, self.mirrored(*rotation));
        }
        skeleton
    }

    fn mirrored(&self, rotation: Quat) -> Quat {
        Quat::from_xyzw(rotation.x, rotation.y * self.hand, rotation.z * self.hand, rotation.w)
    }
}
