//! How a fall begins.

use crate::error::{Result, ensure};
use crate::limits::{MAX_SPEED, MAX_SPIN, check_place};
use crate::math;
use crate::rig::Rig;
use crate::skeleton::Transform;
use crate::space::Space;
use glam::{DVec3, Mat4, Quat, Vec3};

/// A pose, where it stands, and how it moves. The default is the rest pose, still, at the origin.
#[derive(Clone, Copy, Debug, Default)]
pub struct Seed<'a> {
    now: Placed<'a>,
    /// The pose before, and the seconds since.
    before: Option<(Placed<'a>, f32)>,
    /// Of the rig's skeleton, if positions and rotations are those of its model space.
    standing: Option<Transform>,
    velocity: Vec3,
    spin: Vec3,
    space: Space,
}

/// A pose, and where its space is in the world.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Placed<'a> {
    pub pose: SeedPose<'a>,
    pub position: DVec3,
    pub rotation: Quat,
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
        Self {
            now: Placed { pose: SeedPose::Bones(bones), ..Placed::default() },
            ..Self::default()
        }
    }

    /// From the matrix of every part in model space. The root gives its position, and every part its
    /// rotation; lengths come from the rig.
    pub fn from_parts(parts: &'a [Mat4]) -> Self {
        Self {
            now: Placed { pose: SeedPose::Parts(parts), ..Placed::default() },
            ..Self::default()
        }
    }

    /// Puts the model's origin at this place in the world, in metres.
    pub fn with_position(self, position: DVec3) -> Self {
        Self { now: Placed { position, ..self.now }, ..self }
    }

    /// Turns the model about its origin.
    pub fn with_rotation(self, rotation: Quat) -> Self {
        Self { now: Placed { rotation, ..self.now }, ..self }
    }

    /// Sets the position and rotation so that the figure faces +Z turned by `rotation`, with the
    /// ground under its rest pose at `position`, in metres, however its skeleton was modelled. The
    /// position and rotation of [`Seed::with_previous`] then mean the same.
    pub fn standing_at(self, rig: &Rig, position: DVec3, rotation: Quat) -> Self {
        let standing = rig.desc().skeleton.as_ref().map(|skeleton| skeleton.placement);
        Self { now: Placed { position, rotation, ..self.now }, standing, ..self }
    }

    /// Gives the character's local pose, position and rotation `seconds` earlier, so that each limb keeps
    /// the velocity that it had. Any other velocity and spin are added to that.
    ///
    /// If the root has come faster than [`MAX_POSE_SPEED`](crate::limits::MAX_POSE_SPEED), that is reported as
    /// [`EventKind::Teleported`](crate::EventKind::Teleported), and only the limbs' own motion is kept.
    pub fn with_previous(
        self,
        bones: &'a [Transform],
        position: DVec3,
        rotation: Quat,
        seconds: f32,
    ) -> Self {
        Self {
            before: Some((Placed { pose: SeedPose::Bones(bones), position, rotation }, seconds)),
            ..self
        }
    }

    /// Says that its positions, rotations, velocity and spin are in a host's convention. The rig must
    /// have been fitted with the same one.
    pub fn in_space(self, space: Space) -> Self {
        Self { space, ..self }
    }

    /// Gives the root part this velocity in world space, in m/s.
    pub fn with_velocity(self, velocity: Vec3) -> Self {
        Self { velocity, ..self }
    }

    /// Spins the whole body about the root part's origin, in world space, in rad/s.
    pub fn with_spin(self, spin: Vec3) -> Self {
        Self { spin, ..self }
    }

    /// Its velocity and spin in the library's convention.
    pub(super) fn motion(&self) -> (Vec3, Vec3) {
        (self.space.vector(self.velocity), self.space.spin(self.spin))
    }

    /// Its pose and any earlier one, checked, and placed in the library's convention.
    pub(super) fn resolve(&self) -> Result<(Placed<'a>, Option<(Placed<'a>, f32)>)> {
        let (velocity, spin) = self.motion();
        ensure!(
            velocity.length() <= MAX_SPEED,
            "the seed's `velocity` is {}; it must be at most {MAX_SPEED} m/s",
            self.velocity
        );
        ensure!(
            spin.length() <= MAX_SPIN,
            "the seed's `spin` is {}; it must be at most {MAX_SPIN} rad/s",
            self.spin
        );
        let now = self.place(self.now, "")?;
        let Some((before, seconds)) = self.before else { return Ok((now, None)) };
        ensure!(
            matches!(now.pose, SeedPose::Bones(_)),
            "the seed has a previous pose of bones, but is not itself one"
        );
        ensure!(
            (1e-5..=10.0).contains(&seconds),
            "the seed's previous pose is {seconds} s old; it must be from 1e-5 to 10"
        );
        Ok((now, Some((self.place(before, "previous ")?, seconds))))
    }

    fn place(
        &self,
        Placed { pose, position, rotation }: Placed<'a>,
        which: &str,
    ) -> Result<Placed<'a>> {
        let position = self.space.point(position);
        check_place(format_args!("the seed's {which}`position`"), position)?;
        ensure!(
            math::is_rotation(rotation),
            "the seed's {which}`rotation` is {rotation}; it must be a unit quaternion"
        );
        let turn = math::normalize(self.space.rotation(rotation));
        Ok(match (pose, self.standing) {
            (SeedPose::Bones(_), Some(placement)) => Placed {
                pose,
                position: position + math::rotate(turn, placement.translation).as_dvec3(),
                rotation: math::normalize(math::compose(turn, placement.rotation)),
            },
            (SeedPose::Bones(_), None) => Placed {
                pose,
                position,
                rotation: math::normalize(self.space.entity_rotation(rotation)),
            },
            _ => Placed { pose, position, rotation: turn },
        })
    }
}
