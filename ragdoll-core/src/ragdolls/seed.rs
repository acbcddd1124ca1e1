//! How a fall begins.

use crate::error::{Result, ensure};
use crate::limits::{MAX_SPEED, MAX_SPIN, check_place};
use crate::math;
use crate::rig::Rig;
use crate::skeleton::Transform;
use glam::{DVec3, Mat4, Quat, Vec3};

/// A pose, where it stands, and how it moves. The default is the rest pose, still, at the origin.
#[derive(Clone, Copy, Debug, Default)]
pub struct Seed<'a> {
    pub(super) pose: SeedPose<'a>,
    pub(super) position: DVec3,
    pub(super) rotation: Quat,
    pub(super) velocity: Vec3,
    pub(super) spin: Vec3,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) enum SeedPose<'a> {
    #[default]
    Rest,
    Parts(&'a [Mat4]),
    Bones(&'a [Transform]),
}

impl<'a> Seed<'a> {
    /// From the local transform of every bone of the rig's skeleton.
    ///
    /// The pose stays in the skeleton's own space, whichever way that faces: give the position and
    /// rotation of the character's entity, and the bones read back where the game drew them.
    pub fn from_pose(bones: &'a [Transform]) -> Self {
        Self { pose: SeedPose::Bones(bones), ..Self::default() }
    }

    /// From the matrix of every part in model space. The root gives its position, and every part its
    /// rotation; lengths come from the rig.
    pub fn from_parts(parts: &'a [Mat4]) -> Self {
        Self { pose: SeedPose::Parts(parts), ..Self::default() }
    }

    /// Puts the model's origin at this place in the world, in metres.
    pub fn with_position(self, position: DVec3) -> Self {
        Self { position, ..self }
    }

    /// Turns the model about its origin.
    pub fn with_rotation(self, rotation: Quat) -> Self {
        Self { rotation, ..self }
    }

    /// Sets the position and rotation so that the figure faces +Z turned by `rotation`, with the
    /// ground under its rest pose at `position`, in metres, however its skeleton was modelled.
    pub fn standing_at(self, rig: &Rig, position: DVec3, rotation: Quat) -> Self {
        match (self.pose, &rig.desc().skeleton) {
            (SeedPose::Bones(_), Some(skeleton)) if math::is_rotation(rotation) => {
                let (turn, placement) = (math::normalize(rotation), skeleton.placement);
                let position = position + math::rotate(turn, placement.translation).as_dvec3();
                Self { position, rotation: math::compose(turn, placement.rotation), ..self }
            }
            _ => Self { position, rotation, ..self },
        }
    }

    /// Gives the root part this velocity in world space, in m/s.
    pub fn with_velocity(self, velocity: Vec3) -> Self {
        Self { velocity, ..self }
    }

    /// Spins the whole body about the root part's origin, in world space, in rad/s.
    pub fn with_spin(self, spin: Vec3) -> Self {
        Self { spin, ..self }
    }

    pub(super) fn validate(&self) -> Result<()> {
        let Self { position, rotation, velocity, spin, .. } = *self;
        check_place(format_args!("the seed's `position`"), position)?;
        ensure!(
            math::is_rotation(rotation),
            "the seed's `rotation` is {rotation}; it must be a unit quaternion"
        );
        ensure!(
            velocity.length() <= MAX_SPEED,
            "the seed's `velocity` is {velocity}; it must be at most {MAX_SPEED} m/s"
        );
        ensure!(
            spin.length() <= MAX_SPIN,
            "the seed's `spin` is {spin}; it must be at most {MAX_SPIN} rad/s"
        );
        Ok(())
    }
}
