//! Rigid transforms, in arithmetic that gives the same bits in every build.

use crate::limits::MAX_PARTS;
use crate::math;
use glam::{Quat, Vec3};

/// Where a part is and how it is turned.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Frame {
    pub position: Vec3,
    pub rotation: Quat,
}

impl Frame {
    /// Transforms a point from this frame to the space that the frame is in.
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

/// Calls `with` on `count` scratch frames on the stack. `count` is at most twice [`MAX_PARTS`].
#[inline]
pub(crate) fn with_frames<R>(count: usize, with: impl FnOnce(&mut [Frame]) -> R) -> R {
    const FEW: usize = 32;
    if count <= FEW {
        return with(&mut [BLANK; FEW][..count]);
    }
    // Calls nest several deep, so each takes no more of the stack than it needs.
    if count <= MAX_PARTS {
        with_many::<MAX_PARTS, R>(count, with)
    } else {
        with_many::<{ 2 * MAX_PARTS }, R>(count, with)
    }
}

const BLANK: Frame = Frame { position: Vec3::ZERO, rotation: Quat::from_array([0.0; 4]) };

#[cold]
#[inline(never)]
fn with_many<const ROOM: usize, R>(count: usize, with: impl FnOnce(&mut [Frame]) -> R) -> R {
    with(&mut [BLANK; ROOM][..count])
}
