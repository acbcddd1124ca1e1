//! Converts between Godot's types and the library's. Both use metres and right-handed, Y-up axes.

use godot::prelude::*;
use ragdoll_core::Transform;
use ragdoll_core::glam::{DVec3, Mat3, Quat, Vec3};
use ragdoll_world::Placement;

pub fn vector(Vector3 { x, y, z }: Vector3) -> Vec3 {
    Vec3::new(x, y, z)
}

pub fn point(point: Vector3) -> DVec3 {
    vector(point).as_dvec3()
}

pub fn to_vector(Vec3 { x, y, z }: Vec3) -> Vector3 {
    Vector3::new(x, y, z)
}

/// Any shear is lost. A reflection negates the scale on all three axes, as in Godot.
pub fn transform(Transform3D { basis, origin }: Transform3D) -> Transform {
    let [x, y, z] = [basis.col_a(), basis.col_b(), basis.col_c()].map(vector);
    let scale = Vec3::new(x.length(), y.length(), z.length()) * x.cross(y).dot(z).signum();
    let rotation = Quat::from_mat3(&Mat3::from_cols(x / scale.x, y / scale.y, z / scale.z));
    // A bone that is scaled to nothing has no rotation.
    let rotation = if rotation.is_finite() { rotation.normalize() } else { Quat::IDENTITY };
    Transform { translation: vector(origin), rotation, scale }
}

pub fn to_transform(Transform { translation, rotation, scale }: Transform) -> Transform3D {
    let axes = Mat3::from_quat(rotation) * Mat3::from_diagonal(scale);
    let [x, y, z] = [axes.x_axis, axes.y_axis, axes.z_axis].map(to_vector);
    Transform3D::new(Basis::from_cols(x, y, z), to_vector(translation))
}

/// The transform's scale is dropped.
pub fn placement(place: Transform3D) -> Placement {
    Placement::new(point(place.origin), transform(place).rotation)
}
