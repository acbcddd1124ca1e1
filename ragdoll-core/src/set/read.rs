//! What a game draws.

use super::RagdollSet;
use crate::actuation::Actuation;
use crate::error::{Result, ensure};
use crate::handle::RagdollId;
use crate::lanes::prefetch;
use crate::limits::MAX_COORDINATE;
use crate::math;
use crate::rig::Rig;
use crate::scenery::Bounds;
use glam::{DVec3, Mat4, Quat};

impl RagdollSet {
    /// Writes every part's world matrix, in the desc's order. Positions are in metres, or in the
    /// [space](crate::Fit::with_space) that the rig was fitted with.
    ///
    /// A matrix's origin is the part's joint, and its +Y points to the part's far end. It has no
    /// scale, and parts always meet exactly. Far from the world's origin, use
    /// [`RagdollSet::read_matrices_from`]: an `f32` moves in steps of 1 mm at 10 km.
    pub fn read_matrices(&self, body: RagdollId, matrices: &mut [Mat4]) -> Result<()> {
        self.read_matrices_from(body, DVec3::ZERO, matrices)
    }

    /// [`RagdollSet::read_matrices`], with positions relative to `origin`, in the same units.
    pub fn read_matrices_from(
        &self,
        body: RagdollId,
        origin: DVec3,
        matrices: &mut [Mat4],
    ) -> Result<()> {
        let index = self.store.index(body)?;
        let rig = &self.store.figures[index].rig;
        let matrices = room(matrices, "matrices", rig.part_count(), "parts")?;
        self.write_parts(index, inner_origin(rig, origin)?, matrices);
        if let Some(outward) = &rig.0.outward {
            matrices.iter_mut().for_each(|matrix| *matrix = outward.part(*matrix));
        }
        Ok(())
    }

    fn write_parts(&self, index: usize, origin: DVec3, matrices: &mut [Mat4]) {
        let model = self.store.figures[index].model();
        let share = self.store.share(index);
        // A game reads its crowd in order.
        if let Some(later) = self.store.figures.get(index + 3) {
            prefetch(later.rotations());
        }
        if self.store.figures[index].actuation.get().is_some_and(Actuation::is_shown) {
            self.store.with_drawn(index, origin, |parts| {
                for (matrix, part) in matrices.iter_mut().zip(parts) {
                    *matrix = math::to_matrix(part.rotation);
                }
            });
        } else if share == 1.0 && self.store.slots[index].seat.is_none() {
            for (matrix, &rotation) in
                matrices.iter_mut().zip(self.store.figures[index].rotations())
            {
                *matrix = math::to_matrix(Quat::from_array(rotation));
            }
        } else {
            for (part, matrix) in matrices.iter_mut().enumerate() {
                *matrix = math::to_matrix(self.store.drawn_rotation(index, part, share));
            }
        }
        // Summed apart from the root's position, so that rounding does not pile up along a limb.
        for joint in &model.topology.joints {
            let origin = model.layout.parts.get(&model.constants, joint.child).origin;
            let parent = &matrices[joint.parent];
            matrices[joint.child].w_axis = parent.w_axis
                + parent.x_axis * origin.x
                + parent.y_axis * origin.y
                + parent.z_axis * origin.z;
        }
        let root = (self.store.drawn_root(index) - origin).as_vec3().extend(0.0);
        matrices.iter_mut().for_each(|matrix| matrix.w_axis += root);
    }

    /// Writes the world matrix of every bone of the rig's skeleton, in the skeleton's order, in the
    /// units of [`RagdollSet::read_matrices`]. A rig with no skeleton has none.
    pub fn read_bones(&self, body: RagdollId, bones: &mut [Mat4]) -> Result<()> {
        self.read_bones_from(body, DVec3::ZERO, bones)
    }

    /// [`RagdollSet::read_bones`], with positions relative to `origin`, in the same units.
    pub fn read_bones_from(
        &self,
        body: RagdollId,
        origin: DVec3,
        bones: &mut [Mat4],
    ) -> Result<()> {
        let index = self.store.index(body)?;
        let (rig, slot) = (&self.store.figures[index].rig, &self.store.slots[index]);
        let bones = room(bones, "matrices", rig.bone_count(), "bones")?;
        let origin = inner_origin(rig, origin)?;
        if let Some(binding) = &rig.0.binding {
            let age = self.store.drawn_age(index);
            self.store.with_drawn(index, origin, |parts| {
                binding.write_matrices(parts, &slot.bones, age, bones)
            });
        }
        if let Some(outward) = &rig.0.outward {
            bones.iter_mut().for_each(|bone| *bone = outward.bone(*bone));
        }
        Ok(())
    }

    /// The origin of the root part, in world space, in metres.
    pub fn position(&self, body: RagdollId) -> Result<DVec3> {
        Ok(self.store.drawn_root(self.store.index(body)?))
    }

    /// The least box that holds every drawn part, in metres.
    pub fn bounds(&self, body: RagdollId) -> Result<Bounds> {
        Ok(self.store.drawn_bounds(self.store.index(body)?, 0.0))
    }

    /// The worst error in the distances between the solver's points, in metres. It is a measure of
    /// how hard the solver is pressed; the drawn pose never shows it.
    pub fn length_error(&self, body: RagdollId) -> Result<f32> {
        Ok(self.store.figures[self.store.index(body)?].report().length_error)
    }
}

/// The `origin` of a read, in the library's convention.
fn inner_origin(rig: &Rig, origin: DVec3) -> Result<DVec3> {
    let inner = if rig.0.outward.is_some() { rig.0.inward.point(origin) } else { origin };
    ensure!(
        inner.abs().cmple(DVec3::splat(4.0 * MAX_COORDINATE)).all(),
        "`origin` is {origin}; it must be within {MAX_COORDINATE:e} m of the world's"
    );
    Ok(inner)
}

/// The start of a `buffer` of `things`, for a rig that has `needed` `members`.
pub(super) fn room<'a, T>(
    buffer: &'a mut [T],
    things: &str,
    needed: usize,
    members: &str,
) -> Result<&'a mut [T]> {
    let room = buffer.len();
    ensure!(
        room >= needed,
        ShortBuffer,
        "the buffer holds {room} {things}, but the rig has {needed} {members}"
    );
    Ok(&mut buffer[..needed])
}

/// A ragdoll's kinetic and potential energy as the solver has it, in joules for each kilogram.
pub fn energy(set: &RagdollSet, body: RagdollId) -> Result<f64> {
    Ok(set.store.figures[set.store.index(body)?].energy(set.store.settings.gravity))
}
