//! A standing body whose tone fades away sags: it bows its head, and sinks on bending knees.
//!
//! Weakness alone would not do this: straight legs need no muscle, so the body would stand to the
//! last and then drop.

use crate::actuation::Actuation;
use crate::desc::JointKind;
use crate::math;
use crate::rig::ScaledRig;
use glam::Vec3;

/// The shortest time that a full sag takes, in seconds. A quicker fade is a knockout.
const QUICKEST: f32 = 1.0;
/// At full sag, in radians: each hip's bend, which is half a knee's, and the bow of the spine and
/// the neck.
const CROUCH: f32 = 1.15;
const BOW: f32 = 0.6;

impl Actuation {
    /// Advances the sag by a step of `time`, bends the motors' targets, and lowers the root's
    /// target along `down` to keep the feet on the ground.
    pub fn sag(&mut self, rig: &ScaledRig, down: Vec3, time: f32) {
        let (model, desc) = (rig.model(), rig.desc());
        let (fade, is_biped) = (
            self.motors[model.topology.root].fade,
            model.anatomy.legs.len() == 2 && model.anatomy.knees().count() == 2,
        );
        let is_ending =
            self.motors.iter().all(|it| it.wanted.strength.max(it.wanted.animated) == 0.0);
        let remaining = 1.0 - self.wilt;
        let change = if is_ending && is_biped && self.follows(model) {
            (remaining / fade.max(time)).min(1.0 / QUICKEST)
        } else {
            -1.0 / QUICKEST
        };
        self.wilt = (self.wilt + change * time).clamp(0.0, 1.0);
        if self.wilt == 0.0 {
            return;
        }
        let crouch = CROUCH * self.wilt;
        self.goal +=
            (down * (0.9 * model.anatomy.standing_height * (1.0 - libm::cosf(crouch)))).as_dvec3();
        for joint in &desc.joints {
            let is_leg = model.anatomy.leg_parts >> joint.child & 1 == 1;
            let left = math::rotate(desc.parts[joint.child].rotation.conjugate(), Vec3::X);
            let is_upright = math::rotate(desc.parts[joint.child].rotation, Vec3::Y).y > 0.7;
            let turn = match joint.kind {
                JointKind::Hinge { bend } if is_leg => {
                    Vec3::X * (2.0 * crouch).copysign(bend.middle())
                }
                JointKind::Ball { .. } if is_leg => left * -crouch,
                JointKind::Ball { .. } if is_upright => left * (BOW * self.wilt),
                _ => continue,
            };
            let aim = &mut self.motors[joint.child].aim;
            *aim = math::compose(*aim, math::from_scaled_axis(turn));
        }
    }
}
