//! Shrinks the bones that a severed ragdoll lacks to the place where they were cut off.
//!
//! Each piece can then be drawn with the whole mesh. Skin that is shared across a cut closes over
//! it.

use super::Binding;
use crate::frame::Frame;
use crate::skeleton::Portion;
use glam::Mat4;

/// The scale of a hidden bone. It is not zero, so that the bone's matrix has an inverse, and its
/// children can undo the scale.
pub(crate) const HIDDEN: f32 = 1.0 / 4096.0;

impl Binding {
    pub fn part_of(&self, bone: usize) -> usize {
        self.anchors[self.carriers[bone].0].part
    }

    /// The factor on a bone's scale: 1, or [`HIDDEN`] if the `portion` lacks the bone.
    pub(super) fn size_of(&self, bone: usize, portion: Portion) -> f32 {
        if portion == Portion::WHOLE || portion.has(self.part_of(bone), self.links.gear_of[bone]) {
            1.0
        } else {
            HIDDEN
        }
    }

    /// `cut` gives the part at whose joint a missing part was cut off.
    pub(super) fn hide(
        &self,
        portion: Portion,
        parts: &[Frame],
        cut: &dyn Fn(usize) -> usize,
        bones: &mut [Mat4],
    ) {
        for bone in (0..bones.len()).filter(|&bone| self.size_of(bone, portion) < 1.0) {
            let part = self.part_of(bone);
            let gear = if portion.is_gear() {
                portion.gear
            } else {
                portion.gear & self.links.gear_of[bone]
            };
            let origin =
                match self.links.gear(gear).filter(|_| portion.is_gear() || portion.has_part(part))
                {
                    Some(link) => bones[link.bone].w_axis,
                    None => parts[cut(part)].position.extend(1.0),
                };
            let own = bones[bone] * HIDDEN;
            bones[bone] = Mat4::from_cols(own.x_axis, own.y_axis, own.z_axis, origin);
        }
    }
}
