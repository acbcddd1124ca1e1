//! Hands a fallen body back to animation.

use super::RagdollSet;
use super::read::room;
use crate::error::{Error, ErrorKind, Result, ensure};
use crate::frame::{Frame, with_frames};
use crate::handle::RagdollId;
use crate::limits::check_place;
use crate::math;
use crate::pose::{Binding, RelativeTo};
use crate::rig::Rig;
use crate::scenery::Scenery;
use crate::skeleton::Transform;
use glam::{DVec3, Mat4, Quat, Vec3};
use std::sync::PoisonError;

/// Where a character gets up: in metres, or in the [space](crate::Fit::with_space) of its rig.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct GetUp {
    /// Whether the character lies on its back, and so needs the face-up clip.
    pub face_up: bool,
    /// Where to put the character's entity, in world space: on the ground, with the clip's pelvis
    /// over the ragdoll's.
    pub position: DVec3,
    /// The rotation for the entity: upright, with the clip lying along the ragdoll.
    pub rotation: Quat,
    /// The horizontal unit direction that the character faces once it stands.
    pub heading: Vec3,
}

/// The most bones that are read with stack memory. Larger skeletons share a buffer, behind a mutex.
const ON_STACK: usize = 128;

fn binding(rig: &Rig) -> Result<&Binding> {
    rig.0.binding.as_ref().ok_or_else(|| Error::new(ErrorKind::Invalid, "the rig has no skeleton"))
}

impl RagdollSet {
    /// Writes every bone's transform, in the skeleton's own units, for a character whose entity has
    /// this `rotation` and this `position`, in metres or the rig's space. In the world, the bones
    /// are then where [`RagdollSet::read_bones`] puts them, except for the pelvis's ancestors,
    /// which stay with the entity.
    pub fn read_pose(
        &self,
        body: RagdollId,
        position: DVec3,
        rotation: Quat,
        relative_to: RelativeTo,
        bones: &mut [Transform],
    ) -> Result<()> {
        let index = self.store.index(body)?;
        let rig = self.store.figures[index].rig.whole();
        let inward = &self.convention.or(&rig.0.convention).inward;
        let position = inward.point(position);
        check_place(format_args!("`position`"), position)?;
        ensure!(
            math::is_rotation(rotation),
            "`rotation` is {rotation}; it must be a unit quaternion"
        );
        let binding = binding(rig)?;
        let bones = room(bones, "transforms", binding.bone_count(), "bones")?;
        let back = math::normalize(inward.entity_rotation(rotation)).conjugate();
        let (mut few, mut many) = ([Mat4::ZERO; ON_STACK], None);
        let matrices = few.get_mut(..bones.len()).unwrap_or_else(|| {
            &mut many.insert(self.matrices.lock().unwrap_or_else(PoisonError::into_inner))
                [..bones.len()]
        });
        self.store.with_whole(index, position, |parts, drawn| {
            parts.iter_mut().for_each(|part| *part = part.turned(back));
            binding.write_pose(parts, drawn, relative_to, matrices, bones);
        });
        Ok(())
    }

    /// Finds where to put a character so that its get-up clip starts from how the ragdoll lies.
    /// `face_up` and `face_down` are the first local poses of its two get-up clips. If it has no
    /// such clips, give its standing pose twice.
    ///
    /// Move the character's entity there, call [`read_pose`](RagdollSet::read_pose) once, and
    /// [`blend_poses`](crate::blend_poses) from that pose into the clip.
    pub fn plan_get_up(
        &self,
        body: RagdollId,
        scenery: &dyn Scenery,
        face_up: &[Transform],
        face_down: &[Transform],
    ) -> Result<GetUp> {
        let index = self.store.index(body)?;
        let (lying, rig) = (self.find_lying(index, scenery), self.store.figures[index].rig.whole());
        let (model, placement) = (
            &rig.0.model,
            rig.desc().skeleton.as_ref().map_or(Transform::IDENTITY, |it| it.placement),
        );
        let placement = Frame {
            position: placement.translation,
            rotation: math::normalize(placement.rotation),
        };
        // The clip's pelvis, and its torso's turn from the rest pose, in model space.
        let (pelvis, torso) = with_frames(rig.part_count(), |parts| {
            binding(rig)?
                .parts_from_pose(if lying.face_up { face_up } else { face_down }, parts)?;
            let torso = rig.0.model.anatomy.torso;
            let turn =
                math::compose(parts[torso].rotation, rig.desc().parts[torso].rotation.conjugate());
            Ok((
                placement.to_outer(parts[model.topology.root].position),
                math::compose(placement.rotation, turn),
            ))
        })?;

        let up = -self.store.settings.gravity.normalize_or(Vec3::NEG_Y);
        let upright = math::arc(Vec3::Y, up);
        let stance =
            math::compose(upright, yaw(torso, math::compose(upright.conjugate(), lying.rotation)));
        let (root, bounds) = (self.store.drawn_root(index), self.store.drawn_bounds(index, 0.0));
        let lowest = (bounds.min - root).as_vec3() * up;
        let lowest = lowest.min((bounds.max - root).as_vec3() * up).element_sum();
        let rise = lying.ground.map_or(lowest, |ground| (ground - root).as_vec3().dot(up));
        let offset = math::rotate(stance, placement.position - pelvis.with_y(0.0))
            * self.store.figures[index].rig.factor()
            + up * rise;
        let plan = GetUp {
            face_up: lying.face_up,
            position: root + offset.as_dvec3(),
            rotation: math::normalize(math::compose(stance, placement.rotation)),
            heading: math::rotate(stance, Vec3::Z),
        };
        let outward = &self.convention.or(&rig.0.convention).outward;
        Ok(GetUp {
            position: outward.point(plan.position),
            rotation: outward.entity_rotation(plan.rotation),
            heading: outward.direction(plan.heading),
            ..plan
        })
    }
}

/// The rotation about Y that best aligns one orientation of a body with another.
fn yaw(from: Quat, to: Quat) -> Quat {
    // Match the spines if both are near horizontal, or else the facing directions.
    let matched = [Vec3::Y, Vec3::Z].into_iter().find_map(|axis| {
        let [a, b] = [from, to].map(|attitude| math::rotate(attitude, axis).with_y(0.0));
        (a.length().min(b.length()) > 0.5).then(|| libm::atan2f(a.cross(b).y, a.dot(b)))
    });
    let between = math::compose(to, from.conjugate());
    math::from_scaled_axis(
        Vec3::Y * matched.unwrap_or_else(|| 2.0 * libm::atan2f(between.y, between.w)),
    )
}
