//! A character drawn from the side, 180 pixels tall, facing right, with Y down and its feet at zero.

use ragdoll_core::glam::dvec2;
use ragdoll_core::{AngleRange, FlatBone, FlatPose};

pub const PIXELS_PER_METRE: f64 = 100.0;

/// Positive angles are clockwise on screen: the trunk bows forward, and the knees fold back.
pub fn bones() -> Vec<FlatBone> {
    let bone = |name: &str, parent, y, degrees: f32, length, thickness| {
        let rest = FlatPose { position: dvec2(0.0, y), angle: degrees.to_radians() };
        FlatBone::new(name, parent, rest, length, thickness)
    };
    let range = AngleRange::degrees;
    let mut bones = vec![
        bone("hips", None, -88.0, -90.0, 24.0, 22.0),
        bone("chest", Some(0), -108.0, -90.0, 46.0, 23.0).with_limits(range(-20.0, 45.0)),
        bone("head", Some(1), -154.0, -90.0, 26.0, 22.0).with_limits(range(-45.0, 45.0)),
    ];
    for side in ["far", "near"] {
        let first = bones.len();
        let limb = |name, parent, y, length, thickness, limits| {
            bone(&format!("{side}_{name}"), Some(parent), y, 90.0, length, thickness)
                .with_limits(limits)
        };
        bones.extend([
            limb("arm", 1, -144.0, 30.0, 9.0, range(-165.0, 60.0)),
            limb("forearm", first, -114.0, 38.0, 8.0, range(-145.0, 0.0)),
            limb("thigh", 0, -92.0, 44.0, 15.0, range(-120.0, 25.0)),
            limb("shin", first + 2, -48.0, 48.0, 11.0, range(0.0, 140.0)),
        ]);
    }
    bones
}
