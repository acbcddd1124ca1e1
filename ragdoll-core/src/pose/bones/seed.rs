//! From a pose of the bones to the frames of the parts.

use super::Binding;
use crate::error::Result;
use crate::frame::Frame;
use crate::math;
use crate::skeleton::Transform;

impl Binding {
    /// Writes the parts' frames for the local `pose`, in the skeleton's own space scaled to metres.
    /// That is model space turned and moved, so that a seed places the character's entity. Returns the
    /// scale of the pose, which has been taken out of the frames.
    /// If it fails, `parts` is unchanged.
    pub fn parts_from_pose(&self, pose: &[Transform], parts: &mut [Frame]) -> Result<f32> {
        self.hierarchy.check_pose(pose, self.to_metres.scale.abs().max_element())?;
        let mut frames = [Frame::default(); crate::limits::MAX_PARTS];
        let (mut volumes, mut count) = ([1.0; crate::limits::MAX_PARTS], 0);
        for anchor in &self.anchors {
            let bone = self.hierarchy.place_solid(pose, self.to_metres.into(), anchor.bone)?;
            if anchor.leads {
                volumes[anchor.part] =
                    (bone.axes.determinant() / self.rest[anchor.bone].axes.determinant()).abs();
                let bone = bone.frame();
                let rotation = math::compose(bone.rotation, anchor.rotation.conjugate());
                frames[anchor.part] = Frame { rotation, ..bone };
                count += 1;
            }
        }
        let scale = scale_of(volumes[self.root_part], &mut volumes[..count]);
        for anchor in self.anchors.iter().filter(|anchor| anchor.leads) {
            let frame = &mut frames[anchor.part];
            frame.position =
                frame.position / scale - math::rotate(frame.rotation, anchor.position.into());
        }
        self.limbs.iter().for_each(|limb| limb.align(&mut frames));
        parts[..count].copy_from_slice(&frames[..count]);
        Ok(scale)
    }
}

/// A pose's scale, from how many times the volumes of its `root` and of `all` its parts have grown. It is
/// the root's, as far as most parts share that: one swollen belly does not make a giant.
fn scale_of(root: f32, all: &mut [f32]) -> f32 {
    let median = *all.select_nth_unstable_by(all.len() / 2, f32::total_cmp).1;
    let scale = libm::cbrtf(median.max(root.min(1.0)).min(root.max(1.0)));
    // Clips carry scales that are 1 but for rounding.
    if (scale - 1.0).abs() < 2e-3 { 1.0 } else { scale }
}
