//! How a fall begins.

use crate::error::{Result, ensure};
use crate::limits::{MAX_SPEED, MAX_SPIN, check_place};
use crate::math;
use crate::rig::Rig;
use crate::skeleton::Transform;
use crate::space::{Conversion, Space};
use glam::{DVec3, Mat4, Quat, Vec3};

/// A pose, where it stands, and how it moves. The default is the rest pose, still, at the origin.
///
/// Positions are in metres and velocities in m/s, unless the rig was fitted
/// [with a space](crate::Fit::with_space). Then all of a seed is in that.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct Seed<'a> {
    now: Placed<'a>,
    /// The pose before, and the seconds since.
    before: Option<(Placed<'a>, f32)>,
    /// Whether positions and rotations are those of the rig's model space, and not of its skeleton's.
    standing: bool,
    velocity: Vec3,
    spin: Vec3,
    /// Whether it is in the library's convention, whatever the rig's.
    native: bool,
}

/// A pose, and where its space is in the world.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Placed<'a> {
    pub pose: SeedPose<'a>,
    pub position: DVec3,
    pub rotation: Quat,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) enum SeedPose<'a> {
    #[default]
    Rest,
    Parts(&'a [Mat4]),
    /// In the rig's convention, which is not the library's.
    HostParts(&'a [Mat4]),
    Bones(&'a [Transform]),
}

impl<'a> Seed<'a> {
    /// From the local transform of every bone of the rig's skeleton, in the skeleton's units.
    ///
    /// The pose stays in the skeleton's own space, whichever way that faces: give the position and
    /// rotation of the character's entity, and the bones read back where the game drew them.
    pub fn from_pose(bones: &'a [Transform]) -> Self {
        Self {
            now: Placed { pose: SeedPose::Bones(bones), ..Placed::default() },
            ..Self::default()
        }
    }

    /// From the matrix of every part in model space, in the units of
    /// [`RagdollSet::read_matrices`](crate::RagdollSet::read_matrices). The root gives its position, and
    /// every part its rotation; lengths come from the rig.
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
    pub fn standing_at(self, position: DVec3, rotation: Quat) -> Self {
        Self { now: Placed { position, rotation, ..self.now }, standing: true, ..self }
    }

    /// Gives the character's local pose, position in metres and rotation `seconds` earlier, so that
    /// each limb keeps the velocity that it had. Any other velocity and spin are added to that.
    ///
    /// If the root has come faster than [`MAX_POSE_SPEED`](crate::limits::MAX_POSE_SPEED), that is
    /// reported as [`EventKind::SeedJumped`](crate::EventKind::SeedJumped), and only the limbs' own
    /// motion is kept.
    pub fn with_previous(
        self,
        bones: &'a [Transform],
        position: DVec3,
        rotation: Quat,
        seconds: f64,
    ) -> Self {
        Self {
            before: Some((
                Placed { pose: SeedPose::Bones(bones), position, rotation },
                seconds as f32,
            )),
            ..self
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

    /// For a seed that the library makes itself.
    pub(super) fn native(self) -> Self {
        Self { native: true, ..self }
    }

    fn inward(&self, rig: &Rig) -> Conversion {
        if self.native { Space::default().inward() } else { rig.0.inward }
    }

    /// Its velocity and spin in the library's convention.
    pub(super) fn motion(&self, rig: &Rig) -> (Vec3, Vec3) {
        (self.inward(rig).vector(self.velocity), self.inward(rig).spin(self.spin))
    }

    /// Its pose and any earlier one, checked, and placed in the library's convention.
    pub(super) fn resolve(&self, rig: &Rig) -> Result<(Placed<'a>, Option<(Placed<'a>, f32)>)> {
        let (velocity, spin) = self.motion(rig);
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
        let now = self.place(rig, self.now, "")?;
        let Some((before, seconds)) = self.before else { return Ok((now, None)) };
        ensure!(
            matches!(now.pose, SeedPose::Bones(_)),
            "the seed has a previous pose of bones, but is not itself one"
        );
        ensure!(
            (1e-5..=10.0).contains(&seconds),
            "the seed's previous pose is {seconds} s old; it must be from 1e-5 to 10"
        );
        Ok((now, Some((self.place(rig, before, "previous ")?, seconds))))
    }

    fn place(
        &self,
        rig: &Rig,
        Placed { pose, position, rotation }: Placed<'a>,
        which: &str,
    ) -> Result<Placed<'a>> {
        let position = self.inward(rig).point(position);
        check_place(format_args!("the seed's {which}`position`"), position)?;
        ensure!(
            math::is_rotation(rotation),
            "the seed's {which}`rotation` is {rotation}; it must be a unit quaternion"
        );
        let turn = math::normalize(self.inward(rig).rotation(rotation));
        let skeleton = rig.desc().skeleton.as_ref().filter(|_| self.standing);
        Ok(match (pose, skeleton.map(|skeleton| skeleton.placement)) {
            (SeedPose::Bones(_), Some(placement)) => Placed {
                pose,
                position: position + math::rotate(turn, placement.translation).as_dvec3(),
                rotation: math::normalize(math::compose(turn, placement.rotation)),
            },
            (SeedPose::Bones(_), None) => Placed {
                pose,
                position,
                rotation: math::normalize(self.inward(rig).entity_rotation(rotation)),
            },
            (SeedPose::Parts(parts), _) if rig.0.outward.is_some() && !self.native => {
                Placed { pose: SeedPose::HostParts(parts), position, rotation: turn }
            }
            _ => Placed { pose, position, rotation: turn },
        })
    }
}
