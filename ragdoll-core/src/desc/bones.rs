//! A skeleton for a figure that has none.

use super::{PartDesc, RagdollDesc};
use crate::skeleton::{Bone, Ride, Skeleton, SkeletonDesc, Transform};
use glam::Vec3;

impl RagdollDesc {
    /// Replaces any skeleton with one that has a bone for each part, with that part's name and
    /// frame. A built-in figure can then be posed, animated and got up like any other character.
    pub fn set_skeleton_from_parts(&mut self) -> &mut SkeletonDesc {
        let bones = self.parts.iter().enumerate().map(|(index, part)| {
            let parent =
                self.joints.iter().find(|joint| joint.child == index).map(|joint| joint.parent);
            Bone::new(
                &part.name,
                parent,
                local(part, parent.and_then(|parent| self.parts.get(parent))),
            )
        });
        let rides = (0..self.parts.len()).map(Ride::Part).collect();
        self.skeleton.insert(SkeletonDesc::new(Skeleton::new(bones.collect()), rides))
    }
}

/// A part's transform relative to its `parent`. Double precision gives the same bits in every
/// build.
fn local(part: &PartDesc, parent: Option<&PartDesc>) -> Transform {
    let (origin, turn) = parent.map(|it| (it.position, it.rotation)).unwrap_or_default();
    let back = turn.as_dquat().normalize().conjugate();
    Transform {
        translation: (back * (part.position - origin).as_dvec3()).as_vec3(),
        rotation: (back * part.rotation.as_dquat().normalize()).as_quat(),
        scale: Vec3::ONE,
    }
}
