//! Rolls a seeded arm or leg, so that it bends about its hinge.

use crate::desc::{JointDesc, JointKind, RagdollDesc};
use crate::frame::Frame;
use crate::math;
use glam::{Quat, Vec3};

/// Two parts in line, joined by a hinge, whose upper one can roll without moving any joint.
#[derive(Debug)]
pub(super) struct Limb {
    upper: usize,
    lower: usize,
    /// 1 if the limb folds toward the upper part's +Z, and -1 if away.
    fold: f32,
}

impl Limb {
    pub fn find_all(desc: &RagdollDesc) -> Vec<Self> {
        desc.joints.iter().filter_map(|joint| Self::at(joint, desc)).collect()
    }

    fn at(joint: &JointDesc, desc: &RagdollDesc) -> Option<Self> {
        let JointKind::Hinge { bend } = joint.kind else { return None };
        let (upper, lower) = (&desc.parts[joint.parent], &desc.parts[joint.child]);
        let straight = math::dot(joint.neutral.unwrap_or(lower.rotation), upper.rotation).abs();
        let along = (lower.position - upper.position).normalize_or_zero();
        let in_line = straight > 0.9999 && along.dot(math::rotate(upper.rotation, Vec3::Y)) > 0.999;
        let alone = desc.joints.iter().filter(|other| other.parent == joint.parent).count() == 1;
        let rolls = desc.joints.iter().any(|other| {
            other.child == joint.parent && matches!(other.kind, JointKind::Ball { .. })
        });
        let fold = bend.middle().signum();
        (in_line && alone && rolls).then_some(Self {
            upper: joint.parent,
            lower: joint.child,
            fold,
        })
    }

    /// The two parts, as a bit mask.
    pub fn parts(&self) -> u64 {
        1 << self.upper | 1 << self.lower
    }

    /// Aligns the hinge's axis in both parts. An animator's elbow need not bend about the rig's
    /// axis, so a clearly bent limb rolls into the plane of its bend, which leaves the hand where
    /// it was.
    pub fn align(&self, frames: &mut [Frame]) {
        let upper = frames[self.upper].rotation;
        let aim = math::rotate(frames[self.lower].rotation, Vec3::Y);
        let local = math::rotate(upper.conjugate(), aim);
        let across = Vec3::new(local.x, 0.0, local.z) * self.fold;
        let clearly_bent = math::smoothstep(0.1, 0.35, across.length());
        // A limb that is bent the wrong way stays so, for the solver to correct.
        let plane = across.normalize_or(Vec3::Z);
        let plane = if plane.z < -0.5 { -plane } else { plane };
        let roll = math::blend(Quat::IDENTITY, math::arc(Vec3::Z, plane), clearly_bent);
        let upper = math::normalize(math::compose(upper, roll));
        let axis = math::rotate(upper, Vec3::X);
        frames[self.upper].rotation = upper;
        frames[self.lower].rotation = math::from_y_and_x(aim - axis * aim.dot(axis), axis);
    }
}
