//! From a pose of the bones to the frames of the parts.

use super::Binding;
use crate::error::Result;
use crate::frame::Frame;
use crate::math;
use crate::skeleton::Transform;

impl Binding {
    /// Writes the parts' frames for the local `pose`, in the skeleton's own space scaled to metres.
    /// That is model space turned and moved, so that a seed places the character's entity.
    /// If it fails, `parts` is unchanged.
    pub fn parts_from_pose(&self, pose: &[Transform], parts: &mut [Frame]) -> Result<()> {
        self.hierarchy.check_pose(pose, self.to_metres.scale.abs().max_element())?;
        let mut frames = [Frame::default(); crate::limits::MAX_PARTS];
        let mut count = 0;
        for anchor in &self.anchors {
            let bone = self.hierarchy.place_solid(pose, self.to_metres.into(), anchor.bone)?;
            if anchor.leads {
                let bone = bone.frame();
                let rotation = math::compose(bone.rotation, anchor.rotation.conjugate());
                let position = bone.position - math::rotate(rotation, anchor.position.into());
                frames[anchor.part] = Frame { position, rotation };
                count += 1;
            }
        }
        self.limbs.iter().for_each(|limb| limb.align(&mut frames));
        parts[..count].copy_from_slice(&frames[..count]);
        Ok(())
    }
}
