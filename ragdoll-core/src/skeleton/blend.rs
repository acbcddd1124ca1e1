//! Blends two local poses.

use super::Transform;
use crate::error::{Result, ensure};
use crate::math;

/// Writes the local pose a `share` of the way, 0 to 1, `from` one `to` another of the same skeleton.
///
/// Rotations go the short way. A bone that is as long in both poses keeps that length throughout.
pub fn blend_poses(
    from: &[Transform],
    to: &[Transform],
    share: f32,
    out: &mut [Transform],
) -> Result<()> {
    let count = from.len();
    ensure!((0.0..=1.0).contains(&share), "`share` is {share}; it must be from 0 to 1");
    ensure!(to.len() == count, "`from` has {count} transforms, but `to` has {}", to.len());
    ensure!(
        out.len() >= count,
        ShortBuffer,
        "the buffer holds {} transforms, but the poses have {count}",
        out.len()
    );
    for (name, pose) in [("from", from), ("to", to)] {
        let sound = |bone: &Transform| {
            bone.translation.length().is_finite()
                && math::is_rotation(bone.rotation)
                && bone.scale.length().is_finite()
        };
        if let Some(bone) = pose.iter().position(|bone| !sound(bone)) {
            ensure!(
                false,
                "`{name}`: bone {bone} is not finite, or its rotation is not a unit quaternion"
            );
        }
    }
    for ((a, b), out) in from.iter().zip(to).zip(out) {
        let (start, end) = (a.translation.length(), b.translation.length());
        let mut translation = a.translation.lerp(b.translation, share);
        if (start - end).abs() <= 0.02 * start.max(end) {
            translation = translation
                .try_normalize()
                .map_or(translation, |way| way * (start + (end - start) * share));
        }
        *out = Transform {
            translation,
            rotation: math::blend(a.rotation, b.rotation, share),
            scale: a.scale.lerp(b.scale, share),
        };
    }
    Ok(())
}
