//! The frames of a figure's parts, put end to end.

use crate::desc::RagdollDesc;
use crate::limits::MAX_PARTS;
use crate::math;
use crate::rig::Model;
use crate::solver::true_hinge;
use glam::{Quat, Vec3};

/// Where a part is and how it is turned.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Frame {
    pub position: Vec3,
    pub rotation: Quat,
}

impl Frame {
    /// A point in this frame, in the space that the frame is in.
    #[inline]
    pub fn to_outer(self, local: Vec3) -> Vec3 {
        self.position + math::rotate(self.rotation, local)
    }

    /// This frame turned about the origin of the space that it is in.
    pub fn turned(self, turn: Quat) -> Self {
        Self {
            position: math::rotate(turn, self.position),
            rotation: math::compose(turn, self.rotation),
        }
    }

    /// The reverse of [`Frame::to_outer`].
    pub fn to_local(self, outer: Vec3) -> Vec3 {
        math::rotate(self.rotation.conjugate(), outer - self.position)
    }
}

/// Lends `count` frames from the stack, at most two for each part that a rig can have.
#[inline]
pub(crate) fn with_frames<R>(count: usize, with: impl FnOnce(&mut [Frame]) -> R) -> R {
    const BLANK: Frame = Frame { position: Vec3::ZERO, rotation: Quat::from_array([0.0; 4]) };
    const FEW: usize = 32;
    if count <= FEW {
        with(&mut [BLANK; FEW][..count])
    } else {
        with(&mut [BLANK; 2 * MAX_PARTS][..count])
    }
}

/// Puts the root at `root`, and every other part at its joint.
pub(crate) fn join(model: &Model, root: Vec3, parts: &mut [Frame]) {
    parts[model.topology.root].position = root;
    for joint in &model.topology.joints {
        let origin = model.layout.drawings.get(&model.constants, joint.child).origin;
        parts[joint.child].position = parts[joint.parent].to_outer(origin.into());
    }
}

/// Makes any frames a pose that the rig can take: its hinges true, and its parts joined.
pub(crate) fn make_true(model: &Model, parts: &mut [Frame]) {
    for joint in model.topology.joints.iter().filter(|joint| joint.hinge) {
        let neutral = model.layout.drawings.get(&model.constants, joint.child).neutral;
        let neutral = math::compose(parts[joint.parent].rotation, neutral.into());
        parts[joint.child].rotation =
            true_hinge::<f32>(neutral.into(), parts[joint.child].rotation.into()).into();
    }
    join(model, parts[model.topology.root].position, parts);
}

/// The lowest and highest corners of the box around every shape.
pub(crate) fn bounds(desc: &RagdollDesc, parts: &[Frame]) -> (Vec3, Vec3) {
    let (mut min, mut max) = (Vec3::MAX, Vec3::MIN);
    for (part, frame) in desc.parts.iter().zip(parts) {
        let axes = Vec3::AXES.map(|axis| math::rotate(frame.rotation.conjugate(), axis));
        for shape in &part.shapes {
            let (centre, reach) = (
                frame.to_outer(shape.centre()),
                Vec3::from(axes.map(|axis| shape.half_extent(axis))),
            );
            (min, max) = (min.min(centre - reach), max.max(centre + reach));
        }
    }
    (min, max)
}
