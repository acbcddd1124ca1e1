//! Between glam's types and Box3D's.

use boxddd_sys::ffi::{b3Quat, b3Transform, b3Vec3};
use ragdoll_core::glam::{Mat4, Quat, Vec3};

pub fn vector(Vec3 { x, y, z }: Vec3) -> b3Vec3 {
    b3Vec3 { x, y, z }
}

pub fn transform(position: Vec3, rotation: Quat) -> b3Transform {
    let rotation = rotation.normalize();
    b3Transform { p: vector(position), q: b3Quat { v: vector(rotation.xyz()), s: rotation.w } }
}

pub fn matrix(b3Transform { p, q: b3Quat { v, s } }: b3Transform) -> Mat4 {
    Mat4::from_rotation_translation(Quat::from_xyzw(v.x, v.y, v.z, s), Vec3::new(p.x, p.y, p.z))
}
