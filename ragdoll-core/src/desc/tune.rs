//! Changes to how far a figure's joints turn.

use super::{AngleRange, JointKind, RagdollDesc};
use crate::error::{Result, ensure};

impl RagdollDesc {
    /// Multiplies every cone, twist and hinge bend by `factor`, up to [`AngleRange::WIDEST`].
    ///
    /// A hinge's straight stop, the end of its range that is nearer zero, stays where it is, so a
    /// looser knee folds further and never backward. A hinge that bends equally both ways has no
    /// such stop, and both its ends move.
    pub fn scale_limits(&mut self, factor: f32) -> Result<()> {
        ensure!(
            factor >= 0.0 && factor.is_finite(),
            "the limits' `factor` is {factor}; it must be 0 or more"
        );
        for joint in &mut self.joints {
            match &mut joint.kind {
                JointKind::Ball { swing_x, swing_z, twist } => {
                    for range in [swing_x, swing_z, twist] {
                        *range = range.scaled(factor);
                    }
                }
                JointKind::Hinge { bend } => {
                    let scaled = bend.scaled(factor);
                    if bend.min.abs() < bend.max.abs() {
                        bend.max = scaled.max.max(bend.min);
                    } else if bend.max.abs() < bend.min.abs() {
                        bend.min = scaled.min.min(bend.max);
                    } else {
                        *bend = scaled;
                    }
                }
            }
        }
        Ok(())
    }
}

impl JointKind {
    /// A ball joint that swings up to `swing` in every direction and twists up to `twist` either
    /// way, in radians.
    pub fn cone(swing: f32, twist: f32) -> Self {
        let [swing, twist] = [swing, twist].map(|max| AngleRange { min: -max, max });
        Self::Ball { swing_x: swing, swing_z: swing, twist }
    }
}

impl AngleRange {
    fn scaled(self, factor: f32) -> Self {
        let [min, max] =
            [self.min, self.max].map(|end| (end * factor).clamp(-Self::WIDEST, Self::WIDEST));
        Self { min, max }
    }
}
