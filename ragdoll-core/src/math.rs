//! Rotation arithmetic that gives the same bits in every build.
//!
//! glam's `Vec3` is plain scalar code, but its `Quat` products, its trigonometry, and `Vec3A`'s
//! `cross` and `lerp` depend on the target and on features. Whatever reaches a rig or a ragdoll's
//! state uses these instead.

use glam::{Mat4, Quat, Vec3, Vec3A, Vec3Swizzles, Vec4, Vec4Swizzles, vec4};

/// The product `a * b`: the rotation `b`, then `a`.
#[inline]
pub fn compose(a: Quat, b: Quat) -> Quat {
    let v = b.xyz() * a.w + a.xyz() * b.w + a.xyz().cross(b.xyz());
    Quat::from_xyzw(v.x, v.y, v.z, a.w * b.w - a.xyz().dot(b.xyz()))
}

/// `v` turned by the unit quaternion `q`.
#[inline]
pub fn rotate(q: Quat, v: Vec3) -> Vec3 {
    let t = q.xyz().cross(v) * 2.0;
    v + t * q.w + q.xyz().cross(t)
}

/// [`compose`] in one vector register, for the many bones and dangles of a skeleton. It rounds
/// differently.
#[inline(always)]
pub fn compose_wide(a: Quat, b: Quat) -> Quat {
    let (a, b) = (Vec4::from(a), Vec4::from(b));
    let first = a.wwww() * b + a.xxxx() * b.wzyx() * vec4(1.0, -1.0, 1.0, -1.0);
    let second = a.yyyy() * b.zwxy() * vec4(1.0, 1.0, -1.0, -1.0)
        + a.zzzz() * b.yxwz() * vec4(-1.0, 1.0, 1.0, -1.0);
    Quat::from_vec4(first + second)
}

/// [`rotate`] in one vector register.
#[inline(always)]
pub fn rotate_wide(q: Quat, v: Vec3A) -> Vec3A {
    let axis = Vec3A::from_vec4(q.into());
    // glam's `cross` uses fused multiply-add on Arm.
    let cross = |v: Vec3A| (axis * v.yzx() - axis.yzx() * v).yzx();
    let t = cross(v) * 2.0;
    v + t * q.w + cross(t)
}

/// The matrix of a unit quaternion, a column at a time.
#[inline(always)]
pub fn to_matrix(q: Quat) -> Mat4 {
    let q = Vec4::from(q);
    let (x, y, z) = (q.xxxx(), q.yyyy(), q.zzzz());
    Mat4::from_cols(
        Vec4::X
            + y * q.yxwy() * vec4(-2.0, 2.0, -2.0, 0.0)
            + z * q.zwxz() * vec4(-2.0, 2.0, 2.0, 0.0),
        Vec4::Y
            + x * q.yxwx() * vec4(2.0, -2.0, 2.0, 0.0)
            + z * q.wzyz() * vec4(-2.0, -2.0, 2.0, 0.0),
        Vec4::Z
            + x * q.zwxx() * vec4(2.0, -2.0, -2.0, 0.0)
            + y * q.wzyy() * vec4(2.0, 2.0, -2.0, 0.0),
        Vec4::W,
    )
}

/// The four-dimensional dot product.
#[inline]
pub fn dot(a: Quat, b: Quat) -> f32 {
    a.xyz().dot(b.xyz()) + a.w * b.w
}

/// `q` at unit length. `q` must not be zero.
#[inline]
pub fn normalize(q: Quat) -> Quat {
    q * (1.0 / dot(q, q).sqrt())
}

/// Whether `q` is finite and near enough to unit length to have been meant as a rotation.
pub fn is_rotation(q: Quat) -> bool {
    (0.9..1.1).contains(&dot(q, q))
}

/// The rotation a fraction `t` of the short way from `a` to `b`.
#[inline]
pub fn blend(a: Quat, b: Quat, t: f32) -> Quat {
    let toward = if dot(a, b) < 0.0 { -t } else { t };
    normalize(a * (1.0 - t) + b * toward)
}

/// The rotation about `v` by its length in radians.
pub fn from_scaled_axis(v: Vec3) -> Quat {
    let angle = v.length();
    if angle < 1e-12 {
        return Quat::IDENTITY;
    }
    let (sin, cos) = libm::sincosf(angle * 0.5);
    let v = v * (sin / angle);
    Quat::from_xyzw(v.x, v.y, v.z, cos)
}

/// The shortest rotation that takes the unit vector `from` to the unit vector `to`.
pub fn arc(from: Vec3, to: Vec3) -> Quat {
    let w = 1.0 + from.dot(to);
    let (v, w) = if w < 1e-6 { (from.any_orthonormal_vector(), 0.0) } else { (from.cross(to), w) };
    normalize(Quat::from_xyzw(v.x, v.y, v.z, w))
}

/// The rotation whose Y axis is along `y` and whose X axis is as near to `x` as that allows.
pub fn from_y_and_x(y: Vec3, x: Vec3) -> Quat {
    let y = y.normalize_or(Vec3::Y);
    let x = (x - y * x.dot(y)).try_normalize().unwrap_or_else(|| y.any_orthonormal_vector());
    let z = x.cross(y).normalize();
    normalize(Quat::from_mat3(&glam::Mat3::from_cols(y.cross(z), y, z)))
}

/// Rises smoothly from 0 where `x` is `from` to 1 where it is `to`.
#[inline]
pub fn smoothstep(from: f32, to: f32, x: f32) -> f32 {
    let t = ((x - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// The point of a segment that is nearest to `point`.
#[inline]
pub fn nearest_on([from, to]: [Vec3; 2], point: Vec3) -> Vec3 {
    let along = (point - from).dot(to - from) / from.distance_squared(to).max(1e-12);
    from + (to - from) * along.clamp(0.0, 1.0)
}
