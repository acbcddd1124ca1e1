//! What a game draws.

use super::RagdollSet;
use crate::actuation::Actuation;
use crate::error::{Result, ensure};
use crate::handle::RagdollId;
use crate::lanes::prefetch;
use crate::limits::MAX_COORDINATE;
use crate::math;
use crate::pose::HIDDEN;
use crate::scenery::Bounds;
use crate::space::Convention;
use glam::{DVec3, Mat4, Quat, Vec3, Vec4};

impl RagdollSet {
    /// Writes every part's world matrix, in the desc's order. Positions are in metres, or in the
    /// [space](crate::Fit::with_space) that the rig was fitted with.
    ///
    /// A matrix's origin is the part's joint, and its +Y points to the part's far end. The matrix
    /// has no scale, even if the ragdoll is [scaled](RagdollSet::scale), and parts always meet
    /// exactly. Far from the world's origin, use [`RagdollSet::read_matrices_from`]: an `f32` moves
    /// in steps of 1 mm at 10 km.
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
        let rig = self.store.figures[index].rig.whole();
        let matrices = room(matrices, "matrices", rig.part_count(), "parts")?;
        let convention = self.convention.or(&rig.0.convention);
        let own = self.store.figures[index].rig.part_count();
        self.write_parts(index, inner_origin(convention, origin)?, &mut matrices[..own]);
        if own < matrices.len() {
            self.spread_parts(index, matrices);
        }
        if !convention.is_native() {
            matrices.iter_mut().for_each(|matrix| *matrix = convention.outward.part(*matrix));
        }
        Ok(())
    }

    /// Moves the `matrices` of a severed ragdoll's parts to their places among the whole figure's,
    /// and hides the others.
    fn spread_parts(&self, index: usize, matrices: &mut [Mat4]) {
        let (rig, factor) =
            (&self.store.figures[index].rig, self.store.figures[index].rig.factor());
        rig.spread(matrices);
        let (whole, model) = (rig.whole(), &rig.whole().0.model);
        for part in (0..matrices.len()).filter(|&part| rig.own_part(part).is_none()) {
            let cut = rig.cut_of(part);
            let origin = match whole.parent(cut).filter(|_| rig.own_part(cut).is_none()) {
                Some(above) => {
                    matrices[above]
                        * (Vec3::from(model.layout.parts.get(&model.constants, cut).origin)
                            * factor)
                            .extend(1.0)
                }
                None => matrices[cut].w_axis,
            };
            matrices[part] =
                Mat4::from_cols(Vec4::X * HIDDEN, Vec4::Y * HIDDEN, Vec4::Z * HIDDEN, origin);
        }
    }

    fn write_parts(&self, index: usize, origin: DVec3, matrices: &mut [Mat4]) {
        let model = self.store.figures[index].model();
        let share = self.store.share(index);
        // Games usually read their ragdolls in index order.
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
        // The root's position is added last, so that rounding does not accumulate along a limb.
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
        let rig = &self.store.figures[index].rig;
        let bones = room(bones, "matrices", rig.whole().bone_count(), "bones")?;
        let convention = self.convention.or(&rig.whole().0.convention);
        let origin = inner_origin(convention, origin)?;
        if let Some(binding) = rig.binding() {
            self.store.with_whole(index, origin, |parts, drawn| {
                binding.write_matrices(parts, drawn, bones)
            });
        }
        if rig.factor() != 1.0 {
            let scale = Mat4::from_scale(Vec3::splat(rig.factor()));
            bones.iter_mut().for_each(|bone| *bone = scale * *bone);
        }
        if !convention.is_native() {
            bones.iter_mut().for_each(|bone| *bone = convention.outward.bone(*bone));
        }
        Ok(())
    }

    /// The origin of the root part, in world space, in metres.
    pub fn position(&self, body: RagdollId) -> Result<DVec3> {
        Ok(self.convention.outward.point(self.store.drawn_root(self.store.index(body)?)))
    }

    /// The velocity of a ragdoll's centre of mass, in m/s. A settled ragdoll moves with the object
    /// that carries it.
    pub fn velocity(&self, body: RagdollId) -> Result<Vec3> {
        let index = self.store.index(body)?;
        let parts = &self.store.figures[index].rig.desc().parts;
        let momenta = parts
            .iter()
            .enumerate()
            .map(|(part, own)| self.store.part_velocity(index, part).0 * own.mass);
        Ok(self
            .convention
            .outward
            .vector(momenta.sum::<Vec3>() / self.store.figures[index].model().mass))
    }

    /// The velocity of a part's centre of mass in m/s, and its spin in rad/s, both in world space.
    pub fn part_velocity(&self, body: RagdollId, part: usize) -> Result<(Vec3, Vec3)> {
        let index = self.store.index(body)?;
        let part = self.store.figures[index].rig.find_own(part)?;
        let (velocity, spin) = self.store.part_velocity(index, part);
        Ok((self.convention.outward.vector(velocity), self.convention.outward.spin(spin)))
    }

    /// The smallest axis-aligned box that holds every drawn part, in metres.
    pub fn bounds(&self, body: RagdollId) -> Result<Bounds> {
        Ok(self.convention.outward.bounds(self.store.drawn_bounds(self.store.index(body)?, 0.0)))
    }

    /// The widest gap that a substep left at any joint before closing it, in metres. It measures
    /// how hard the solver is working; the drawn pose never shows the gap.
    pub fn length_error(&self, body: RagdollId) -> Result<f32> {
        Ok(self
            .convention
            .outward
            .length(self.store.figures[self.store.index(body)?].report().length_error))
    }
}

/// The `origin` of a read, in the library's convention.
fn inner_origin(convention: &Convention, origin: DVec3) -> Result<DVec3> {
    let inner = convention.inward.point(origin);
    ensure!(
        inner.abs().cmple(DVec3::splat(4.0 * MAX_COORDINATE)).all(),
        "`origin` is {origin}; it must be within {MAX_COORDINATE:e} m of the world's"
    );
    Ok(inner)
}

/// The first `needed` items of a `buffer`. If it is too short, the error calls its items `things`,
/// and the rig's `members`.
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

/// A ragdoll's kinetic plus potential energy at the solver's time, in J/kg.
pub fn energy(set: &RagdollSet, body: RagdollId) -> Result<f64> {
    let figure = &set.store.figures[set.store.index(body)?];
    Ok(figure.energy(figure.gravity(set.store.settings.gravity)))
}

/// Whether any part of a ragdoll may be on the wrong side of a surface.
pub fn is_tangled(set: &RagdollSet, body: RagdollId) -> Result<bool> {
    Ok(set.store.figures[set.store.index(body)?].recovery.tangled)
}
