//! How a fall begins.

use crate::error::{Result, ensure};
use crate::limits::{BODY_SCALE, MAX_SPEED, MAX_SPIN, check_place};
use crate::math;
use crate::rig::Rig;
use crate::skeleton::Transform;
use crate::space::{Convention, Conversion, Space};
use glam::{DVec3, Mat4, Quat, Vec3};

/// The start of a fall: a pose, its place in the world, and its motion. The default is the rest
/// pose, still, at the origin.
///
/// Positions are in metres and velocities in m/s, unless the set was made [in a
/// space](crate::RagdollSet::in_space), or the rig fitted [with one](crate::Fit::with_space). The
/// whole seed is then in that space.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct Seed<'a> {
    now: Placed<'a>,
    /// The previous pose, and its age in seconds.
    before: Option<(Placed<'a>, f32)>,
    /// Whether positions and rotations place the rig's model space, and not its skeleton's space.
    standing: bool,
    velocity: Vec3,
    spin: Vec3,
    scale: Option<f32>,
    /// Whether the seed is in the library's convention, whatever the set's or the rig's.
    native: bool,
}

/// A pose, and where its space is in the world.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Placed<'a> {
    pub pose: SeedPose<'a>,
    pub position: DVec3,
    pub rotation: Quat,
    /// An offset at the rig's own size, which [`Placed::scaled`] scales and adds to the position.
    offset: Vec3,
}

impl Placed<'_> {
    /// The rest pose, at this `position`.
    pub fn at(position: DVec3) -> Self {
        Self { position, ..Self::default() }
    }

    /// Applies the offset, for a figure of `factor` times its rig's size.
    pub fn scaled(self, factor: f32) -> Self {
        Self {
            position: self.position + (self.offset * factor).as_dvec3(),
            offset: Vec3::ZERO,
            ..self
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) enum SeedPose<'a> {
    #[default]
    Rest,
    Parts(&'a [Mat4]),
    /// Part matrices in the host's convention, with the conversion to the library's.
    HostParts(&'a [Mat4], Conversion),
    Bones(&'a [Transform]),
}

impl<'a> Seed<'a> {
    /// A seed from the local transform of every bone of the rig's skeleton, in the skeleton's
    /// units.
    ///
    /// The pose stays in the skeleton's own space, whichever way that faces: give the position and
    /// rotation of the character's entity, and the bones read back where the game drew them.
    ///
    /// If the pose scales the whole character, at its root, the ragdoll takes that size.
    pub fn from_pose(bones: &'a [Transform]) -> Self {
        Self {
            now: Placed { pose: SeedPose::Bones(bones), ..Placed::default() },
            ..Self::default()
        }
    }

    /// A seed from the matrix of every part in model space, in the units of
    /// [`RagdollSet::read_matrices`](crate::RagdollSet::read_matrices). Every part's rotation is
    /// used, but only the root's position; lengths come from the rig.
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

    /// Places the figure however its skeleton was modelled. The ground under its rest pose is at
    /// `position`, in metres, and it faces [forward](crate::Space::forward) (+Z in the native
    /// space), turned by `rotation`. The position and rotation given to [`Seed::with_previous`]
    /// then have the same meaning.
    pub fn standing_at(self, position: DVec3, rotation: Quat) -> Self {
        Self { now: Placed { position, rotation, ..self.now }, standing: true, ..self }
    }

    /// Gives the character's local pose, position in metres and rotation `seconds` earlier, so that
    /// each limb keeps the velocity that it had. [`Seed::with_velocity`] and [`Seed::with_spin`]
    /// add to those velocities.
    ///
    /// If the root has moved faster than [`MAX_POSE_SPEED`](crate::limits::MAX_POSE_SPEED),
    /// [`EventKind::SeedJumped`](crate::EventKind::SeedJumped) is reported, and only the limbs'
    /// motion relative to the root is kept.
    pub fn with_previous(
        self,
        bones: &'a [Transform],
        position: DVec3,
        rotation: Quat,
        seconds: f64,
    ) -> Self {
        Self {
            before: Some((
                Placed { pose: SeedPose::Bones(bones), rotation, ..Placed::at(position) },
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

    /// Scales the ragdoll about the model's origin, as scaling the character's entity does. Its
    /// mass does not change.
    pub fn with_scale(self, scale: f32) -> Self {
        Self { scale: Some(scale), ..self }
    }

    /// The ragdoll's size as a multiple of its rig's: the seed's scale times that of its pose.
    pub(super) fn factor(&self, of_pose: f32) -> Result<f32> {
        let (scale, (least, most)) = (self.scale.unwrap_or(1.0), BODY_SCALE.into_inner());
        ensure!(
            BODY_SCALE.contains(&(scale * of_pose)),
            "the seed's `scale` is {scale}, and that of its pose's root is {of_pose}; together they must be from {least} to {most}"
        );
        Ok(scale * of_pose)
    }

    /// Marks a seed that the library makes itself, and so needs no conversion.
    pub(super) fn native(self) -> Self {
        Self { native: true, ..self }
    }

    fn inward(&self, convention: &Convention) -> Conversion {
        if self.native { Space::default().inward() } else { convention.inward }
    }

    /// The seed's velocity and spin in the library's convention.
    pub(super) fn motion(&self, convention: &Convention) -> (Vec3, Vec3) {
        (self.inward(convention).vector(self.velocity), self.inward(convention).spin(self.spin))
    }

    /// Validates the seed, and returns its pose and any previous pose, placed in the library's
    /// convention.
    pub(super) fn resolve(
        &self,
        rig: &Rig,
        convention: &Convention,
    ) -> Result<(Placed<'a>, Option<(Placed<'a>, f32)>)> {
        let (velocity, spin) = self.motion(convention);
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
        let now = self.place(rig, convention, self.now, "")?;
        let Some((before, seconds)) = self.before else { return Ok((now, None)) };
        ensure!(
            matches!(now.pose, SeedPose::Bones(_)),
            "the seed has a previous pose of bones, but is not itself one"
        );
        ensure!(
            (1e-5..=10.0).contains(&seconds),
            "the seed's previous pose is {seconds} s old; it must be from 1e-5 to 10"
        );
        Ok((now, Some((self.place(rig, convention, before, "previous ")?, seconds))))
    }

    fn place(
        &self,
        rig: &Rig,
        convention: &Convention,
        Placed { pose, position, rotation, .. }: Placed<'a>,
        which: &str,
    ) -> Result<Placed<'a>> {
        let position = self.inward(convention).point(position);
        check_place(format_args!("the seed's {which}`position`"), position)?;
        ensure!(
            math::is_rotation(rotation),
            "the seed's {which}`rotation` is {rotation}; it must be a unit quaternion"
        );
        let turn = math::normalize(self.inward(convention).rotation(rotation));
        let skeleton = rig.desc().skeleton.as_ref().filter(|_| self.standing);
        Ok(match (pose, skeleton.map(|skeleton| skeleton.placement)) {
            (SeedPose::Bones(_), Some(placement)) => Placed {
                pose,
                position,
                offset: math::rotate(turn, placement.translation),
                rotation: math::normalize(math::compose(turn, placement.rotation)),
            },
            (SeedPose::Bones(_), None) => Placed {
                pose,
                rotation: math::normalize(self.inward(convention).entity_rotation(rotation)),
                ..Placed::at(position)
            },
            (SeedPose::Parts(parts), _) if !convention.is_native() && !self.native => Placed {
                pose: SeedPose::HostParts(parts, convention.inward),
                rotation: turn,
                ..Placed::at(position)
            },
            _ => Placed { pose, rotation: turn, ..Placed::at(position) },
        })
    }
}
