//! Fits a character that is in a host's own convention.

use super::{Fit, SkinVertex};
use crate::desc::RagdollDesc;
use crate::error::Result;
use crate::space::Space;

impl Space {
    /// Fits a character whose skeleton and skin are in this convention. `kind` is [`Fit::desc`], or one
    /// of the presets. The fit's own scale multiplies this convention's.
    pub fn fit(
        &self,
        fit: &Fit<'_>,
        kind: impl FnOnce(&Fit<'_>) -> Result<RagdollDesc>,
    ) -> Result<RagdollDesc> {
        let scale = self.skeleton_scale();
        let mirror = scale.signum();
        let skeleton = self.right_handed(fit.skeleton);
        let skin: Vec<_> = fit
            .skin
            .iter()
            .map(|&vertex| SkinVertex { position: vertex.position * mirror, ..vertex })
            .collect();
        let up = self.inverse().direction(glam::Vec3::Y) * mirror;
        let mut desc = kind(&Fit {
            skeleton: &skeleton,
            skin: &skin,
            scale: fit.scale * scale.y,
            up,
            ..*fit
        })?;
        if let Some(fitted) = &mut desc.skeleton {
            fitted.skeleton.clone_from(fit.skeleton);
            fitted.placement.scale *= mirror;
        }
        Ok(desc)
    }
}
