//! Blends two local poses.

use super::Transform;
use crate::error::{Result, ensure};
use crate::math;

/// Interpolates between two local poses of one skeleton: a `share` of 0 gives `from`, and 1 gives
/// `to`.
///
/// Rotations take the shorter arc. A bone of equal length in both poses keeps that length
/// throughout.
pub fn blend_poses(
    from: &[Transform],
    to: &[Transform],
    share: f32,
    out: &mut [Transform],
) -> Result<()> {
    let count = from.len();
    ensure!(to.len() == count, "`from` has {count} transforms, but `to` has {}", to.len());
    ensure!(
        out.len() >= count,
        ShortBuffer,
        "the buffer holds {} transforms, but the poses have {count}",
        out.len()
    );
    blend_bones(from.iter().copied(), to.iter().copied(), share)?
        .zip(out)
        .for_each(|(bone, out)| *out = bone);
    Ok(())
}

/// [`blend_poses`], one bone at a time. Both poses are checked before any bone is given.
pub fn blend_bones<P: ExactSizeIterator<Item = Transform> + Clone>(
    from: P,
    to: P,
    share: f32,
) -> Result<impl ExactSizeIterator<Item = Transform>> {
    ensure!((0.0..=1.0).contains(&share), "`share` is {share}; it must be from 0 to 1");
    for (name, mut pose) in [("from", from.clone()), ("to", to.clone())] {
        let is_sound = |bone: Transform| {
            bone.translation.length().is_finite()
                && math::is_rotation(bone.rotation)
                && bone.scale.length().is_finite()
        };
        if let Some(bone) = pose.position(|bone| !is_sound(bone)) {
            ensure!(
                false,
                "`{name}`: bone {bone} is not finite, or its rotation is not a unit quaternion"
            );
        }
    }
    Ok(from.zip(to).map(move |(a, b)| blend(a, b, share)))
}

fn blend(a: Transform, b: Transform, share: f32) -> Transform {
    let (start, end) = (a.translation.length(), b.translation.length());
    let mut translation = a.translation.lerp(b.translation, share);
    if (start - end).abs() <= 0.02 * start.max(end) {
        translation = translation
            .try_normalize()
            .map_or(translation, |way| way * (start + (end - start) * share));
    }
    Transform {
        translation,
        rotation: math::blend(a.rotation, b.rotation, share),
        scale: a.scale.lerp(b.scale, share),
    }
}
