//! Fits a character that is in a host's coordinate convention.

use super::{Fit, SkinVertex};
use crate::desc::RagdollDesc;
use crate::error::Result;
use crate::skeleton::Transform;
use glam::Vec3;

impl Fit<'_> {
    /// Fits a right-handed copy of the skeleton, then puts the host's skeleton back in the desc,
    /// with any mirroring in its placement.
    pub(super) fn build_converted(&self) -> Result<RagdollDesc> {
        let (space, inward) = (self.space, self.space.inward());
        let mirror = Vec3::ONE.with_x(if space.is_left_handed() { -1.0 } else { 1.0 });
        let mut skeleton = self.skeleton.clone();
        for Transform { translation, rotation, .. } in
            skeleton.bones.iter_mut().map(|bone| &mut bone.rest)
        {
            (*translation, *rotation) = (*translation * mirror, inward.mirrored(*rotation));
        }
        let mirrored =
            |&vertex: &SkinVertex| SkinVertex { position: vertex.position * mirror, ..vertex };
        let [skin, accessories] =
            [self.skin, self.accessories].map(|it| it.iter().map(mirrored).collect::<Vec<_>>());
        let (scale, up) = (self.scale * space.metres_per_unit() as f32, space.up() * mirror);
        let mut desc =
            Fit { skeleton: &skeleton, skin: &skin, accessories: &accessories, scale, up, ..*self }
                .build()?;
        if let Some(fitted) = &mut desc.skeleton {
            fitted.skeleton.clone_from(self.skeleton);
            fitted.placement.scale *= mirror;
            fitted.space = space;
        }
        Ok(desc)
    }
}
