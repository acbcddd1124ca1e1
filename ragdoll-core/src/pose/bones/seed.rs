//! From a pose of the bones to the frames of the parts.

use super::Binding;
use crate::error::Result;
use crate::frame::Frame;
use crate::math;
use crate::skeleton::{Affine, Transform};

/// A bone whose scale is below this share of the root bone's counts as removed.
const GONE: f32 = 0.01;

impl Binding {
    /// Writes the parts' frames for the local `pose`, in the skeleton's own space scaled to metres.
    /// That space is model space rotated and translated, so that a seed places the character's
    /// entity. Returns the pose's scale, which has been divided out of the frames, and a bit mask
    /// of the parts that the pose scales to nothing. On failure, `parts` is unchanged.
    pub fn parts_from_pose(&self, pose: &[Transform], parts: &mut [Frame]) -> Result<(f32, u64)> {
        self.hierarchy.check_pose(pose, self.to_metres.scale.abs().max_element())?;
        let mut frames = [Frame::default(); crate::limits::MAX_PARTS];
        let (mut volumes, mut count, mut gone) = ([1.0; crate::limits::MAX_PARTS], 0, 0);
        let growth = |bone: usize, placed: Affine| placed.size() / self.rest[bone].size();
        let root = self.root_bone;
        let whole = self.hierarchy.place_solid(pose, self.to_metres.into(), root)?;
        for anchor in &self.anchors {
            let bone = self.hierarchy.place(pose, self.to_metres.into(), anchor.bone);
            if growth(anchor.bone, bone) < GONE * growth(root, whole) {
                gone |= u64::from(anchor.leads) << anchor.part;
                continue;
            }
            self.hierarchy.check_solid(pose, anchor.bone, bone)?;
            if anchor.leads {
                volumes[count] =
                    (bone.axes.determinant() / self.rest[anchor.bone].axes.determinant()).abs();
                let bone = bone.frame();
                let rotation = math::compose(bone.rotation, anchor.rotation.conjugate());
                frames[anchor.part] = Frame { rotation, ..bone };
                count += 1;
            }
        }
        let scale = scale_of(
            (whole.axes.determinant() / self.rest[root].axes.determinant()).abs(),
            &mut volumes[..count],
        );
        for anchor in self.anchors.iter().filter(|anchor| anchor.leads) {
            let frame = &mut frames[anchor.part];
            frame.position =
                frame.position / scale - math::rotate(frame.rotation, anchor.position.into());
        }
        self.limbs
            .iter()
            .filter(|limb| gone & limb.parts() == 0)
            .for_each(|limb| limb.align(&mut frames));
        parts.copy_from_slice(&frames[..parts.len()]);
        Ok((scale, gone))
    }
}

/// A pose's scale, from the volume ratios to the rest pose of its `root` and of `all` its parts.
/// The median ratio is clamped between 1 and the root's, so that one swollen belly does not make a
/// giant.
fn scale_of(root: f32, all: &mut [f32]) -> f32 {
    let median = *all.select_nth_unstable_by(all.len() / 2, f32::total_cmp).1;
    let scale = libm::cbrtf(median.max(root.min(1.0)).min(root.max(1.0)));
    // Animation clips have scales that differ from 1 only by rounding.
    if (scale - 1.0).abs() < 2e-3 { 1.0 } else { scale }
}
