//! What a game draws.

use super::{RagdollId, RagdollSet, State};
use crate::error::{Result, ensure};
use crate::frame::{Frame, with_frames};
use crate::lanes::prefetch;
use crate::life::Life;
use crate::limits::MAX_COORDINATE;
use crate::math;
use crate::pose;
use crate::rig::{self, Rig};
use crate::scenery::Bounds;
use glam::{DVec3, Mat4, Quat, Vec3};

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
        let index = self.index(body)?;
        let rig = &self.figures[index].rig;
        let matrices = room(matrices, "matrices", rig.part_count(), "parts")?;
        self.write_parts(index, inner_origin(rig, origin)?, matrices);
        if let Some(outward) = &rig.0.outward {
            matrices.iter_mut().for_each(|matrix| *matrix = outward.part(*matrix));
        }
        Ok(())
    }

    fn write_parts(&self, index: usize, origin: DVec3, matrices: &mut [Mat4]) {
        let model = self.figures[index].model();
        let share = self.share(index);
        // A game reads its crowd in order.
        if let Some(later) = self.figures.get(index + 3) {
            prefetch(later.rotations());
        }
        if self.figures[index].life.get().is_some_and(Life::is_shown) {
            self.with_drawn(index, origin, |parts| {
                for (matrix, part) in matrices.iter_mut().zip(parts) {
                    *matrix = math::to_matrix(part.rotation);
                }
            });
        } else if share == 1.0 && self.slots[index].ride.is_none() {
            for (matrix, &rotation) in matrices.iter_mut().zip(self.figures[index].rotations()) {
                *matrix = math::to_matrix(Quat::from_array(rotation));
            }
        } else {
            for (part, matrix) in matrices.iter_mut().enumerate() {
                *matrix = math::to_matrix(self.drawn_rotation(index, part, share));
            }
        }
        // Summed apart from the root's position, so that rounding does not pile up along a limb.
        for joint in &model.topology.joints {
            let origin = model.layout.drawings.get(&model.constants, joint.child).origin;
            let parent = &matrices[joint.parent];
            matrices[joint.child].w_axis = parent.w_axis
                + parent.x_axis * origin.x
                + parent.y_axis * origin.y
                + parent.z_axis * origin.z;
        }
        let root = (self.drawn_root(index) - origin).as_vec3().extend(0.0);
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
        let index = self.index(body)?;
        let (rig, slot) = (&self.figures[index].rig, &self.slots[index]);
        let bones = room(bones, "matrices", rig.bone_count(), "bones")?;
        let origin = inner_origin(rig, origin)?;
        if let Some(binding) = &rig.0.binding {
            let age = self.drawn_age(index);
            self.with_drawn(index, origin, |parts| {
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
        Ok(self.drawn_root(self.index(body)?))
    }

    /// The least box that holds every drawn part, in metres.
    pub fn bounds(&self, body: RagdollId) -> Result<Bounds> {
        Ok(self.drawn_bounds(self.index(body)?, 0.0))
    }

    /// The least box that holds every drawn part, grown by `margin`.
    pub(super) fn drawn_bounds(&self, index: usize, margin: f32) -> Bounds {
        let root = self.drawn_root(index);
        let (min, max) = self
            .with_drawn(index, root, |parts| pose::bounds(self.figures[index].rig.desc(), parts));
        Bounds { min: root + (min - margin).as_dvec3(), max: root + (max + margin).as_dvec3() }
    }

    /// Visits where scenery pushed each drawn part in the last step, its normal, and its force in newtons.
    pub(super) fn drawn_contacts(&self, index: usize, mut visit: impl FnMut(DVec3, Vec3, f32)) {
        let (figure, root) = (&self.figures[index], self.drawn_root(index));
        self.with_drawn(index, root, |parts| {
            for (part, frame) in
                parts.iter().enumerate().filter(|&(part, _)| figure.load(part) > 0.0)
            {
                let since = math::compose(
                    frame.rotation,
                    Quat::from_array(figure.rotations()[part]).conjugate(),
                );
                let centre =
                    figure.model().layout.drawings.get(&figure.model().constants, part).centre;
                let (arm, normal) = figure.press(part);
                let point = frame.to_outer(centre.into()) + math::rotate(since, arm);
                visit(
                    root + point.as_dvec3(),
                    math::rotate(since, normal).normalize_or_zero(),
                    figure.load(part),
                );
            }
        });
    }

    /// The worst error in the distances between the solver's points, in metres. It is a measure of
    /// how hard the solver is pressed; the drawn pose never shows it.
    pub fn length_error(&self, body: RagdollId) -> Result<f32> {
        Ok(self.figures[self.index(body)?].report().length_error)
    }

    /// How far the host's time is from a ragdoll's earlier pose to its latest, 0 to 1.
    fn share(&self, index: usize) -> f32 {
        let slot = &self.slots[index];
        let moving = slot.state == State::Active && self.ahead > 0.0 && slot.span > 0.0;
        if moving { (1.0 - self.ahead / slot.span).max(0.0) as f32 } else { 1.0 }
    }

    /// Seconds from the seed to the host's time, up to one.
    pub(super) fn drawn_age(&self, index: usize) -> f32 {
        let slot = &self.slots[index];
        (slot.age - (1.0 - self.share(index)) * slot.span as f32).clamp(0.0, 1.0)
    }

    pub(super) fn drawn_root(&self, index: usize) -> DVec3 {
        let (figure, solved) = (&self.figures[index], self.solved_root(index));
        figure.life.get().map_or(solved, |life| life.shown_root(figure.model(), solved))
    }

    /// [`RagdollSet::drawn_root`], before any animation is blended in.
    pub(super) fn solved_root(&self, index: usize) -> DVec3 {
        if let Some(ride) = &self.slots[index].ride {
            return self.sleepers.berths[ride.berth].now.to_world(ride.root);
        }
        let latest = self.figures[index].root();
        latest + (self.slots[index].earlier_root - latest) * f64::from(1.0 - self.share(index))
    }

    /// A part's rotation at the host's time, before any animation is blended in.
    pub(super) fn solved_rotation(&self, index: usize, part: usize) -> Quat {
        self.drawn_rotation(index, part, self.share(index))
    }

    #[inline]
    fn drawn_rotation(&self, index: usize, part: usize, share: f32) -> Quat {
        let latest = Quat::from_array(self.figures[index].rotations()[part]);
        if let Some(ride) = &self.slots[index].ride {
            let since = math::compose(
                self.sleepers.berths[ride.berth].now.rotation,
                ride.rotation.conjugate(),
            );
            math::normalize(math::compose(since, latest))
        } else if share < 1.0 {
            math::blend(self.slots[index].earlier_rotations[part], latest, share)
        } else {
            latest
        }
    }

    /// Calls `with` on the drawn parts, relative to `origin`.
    pub(super) fn with_drawn<R>(
        &self,
        index: usize,
        origin: DVec3,
        with: impl FnOnce(&[Frame]) -> R,
    ) -> R {
        let (figure, share) = (&self.figures[index], self.share(index));
        with_frames(figure.rig.part_count(), |parts| {
            for (part, frame) in parts.iter_mut().enumerate() {
                frame.rotation = self.drawn_rotation(index, part, share);
            }
            let root: Vec3 = (self.drawn_root(index) - origin).as_vec3();
            match figure.life.get().filter(|life| life.is_shown()) {
                Some(life) => life.show(figure.model(), root, parts),
                None => rig::join(figure.model(), root, parts),
            }
            with(parts)
        })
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
