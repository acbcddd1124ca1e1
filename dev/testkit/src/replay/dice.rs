//! Random numbers and rotations that are the same on every target.

use glam::{DQuat, DVec3, Quat, Vec3};

/// A SplitMix64 generator, holding its state.
#[derive(Clone, Debug)]
pub struct Dice(pub u64);

impl Dice {
    /// From 0 up to `count`.
    pub fn below(&mut self, count: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) % count as u64) as usize
    }

    /// Up to `reach` either side of zero.
    pub fn within(&mut self, reach: f32) -> f32 {
        (self.below(1 << 24) as f32 / (1 << 23) as f32 - 1.0) * reach
    }

    /// The same along each axis.
    pub fn vector(&mut self, reach: f32) -> Vec3 {
        Vec3::from([(); 3].map(|()| self.within(reach)))
    }

    /// A turn of up to `angle` radians about any axis.
    pub(crate) fn turn(&mut self, angle: f32) -> DQuat {
        about(self.vector(1.0).as_dvec3().normalize_or(DVec3::Y), self.within(angle).into())
    }
}

/// glam's `f64` types are the same in every build, but for their trigonometry.
pub(crate) fn about(axis: DVec3, angle: f64) -> DQuat {
    let (sin, cos) = libm::sincos(0.5 * angle);
    DQuat::from_xyzw(axis.x * sin, axis.y * sin, axis.z * sin, cos)
}

pub(crate) fn yaw(angle: f64) -> Quat {
    about(DVec3::Y, angle).as_quat()
}
