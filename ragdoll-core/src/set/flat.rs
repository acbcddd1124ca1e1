//! Seeding and reading in a 2D game's terms.

use super::read::room;
use super::{RagdollSet, Seed};
use crate::error::{Result, ensure};
use crate::figure::Figure;
use crate::flat::{FlatPose, FlatSeed, FlatSpace, FlatVelocity};
use crate::handle::RagdollId;
use crate::limits::{MAX_PARTS, MAX_SPEED, MAX_SPIN};
use crate::math;
use crate::rig;
use glam::{Mat4, Vec3};

impl RagdollSet {
    /// [`RagdollSet::seed`] for a flat rig.
    pub fn seed_flat(
        &mut self,
        body: RagdollId,
        seed: &FlatSeed<'_>,
        space: FlatSpace,
    ) -> Result<()> {
        let index = self.flat_index(body)?;
        let figure = &self.store.figures[index];
        let parts = &figure.rig.whole().desc().parts;
        let count = parts.len();
        let velocities = seed.velocities.unwrap_or(&[FlatVelocity::ZERO; MAX_PARTS][..count]);
        for (what, given) in [("poses", seed.poses.len()), ("velocities", velocities.len())] {
            ensure!(given == count, "the seed has {given} {what}, but the rig has {count} bones");
        }
        let mut matrices = [Mat4::IDENTITY; MAX_PARTS];
        let mut motions = [(Vec3::ZERO, Vec3::ZERO); MAX_PARTS];
        for (bone, (pose, motion)) in seed.poses.iter().zip(velocities).enumerate() {
            let name = &parts[bone].name;
            ensure!(
                pose.position.is_finite() && pose.angle.is_finite(),
                "the seed's pose for bone `{name}` is not finite"
            );
            let linear = space.vector_to_world(motion.velocity + seed.velocity);
            ensure!(
                linear.length() <= MAX_SPEED && motion.spin.abs() <= MAX_SPIN,
                "the seed's velocity for bone `{name}` must come to at most {MAX_SPEED} m/s and \
                 {MAX_SPIN} rad/s"
            );
            let rotation = rig::pointing(space.direction(pose.angle), seed.mirrored);
            let [x, y, z] = Vec3::AXES.map(|axis| math::rotate(rotation, axis).extend(0.0));
            matrices[bone] = Mat4::from_cols(x, y, z, glam::Vec4::W);
            motions[bone] = (linear, Vec3::Z * space.turn(motion.spin));
        }
        let root =
            space.point_to_world(seed.poses[figure.rig.whole().0.model.topology.root].position);
        self.seed(body, &Seed::from_parts(&matrices[..count]).with_position(root).native())?;
        set_motions(&mut self.store.figures[index], &motions);
        Ok(())
    }

    /// Writes the world pose of every bone of a flat rig, for drawing its sprite. Positions are in
    /// the pixels of `space`, and angles in radians from -π to π.
    pub fn read_flat(
        &self,
        body: RagdollId,
        space: FlatSpace,
        poses: &mut [FlatPose],
    ) -> Result<()> {
        let index = self.flat_index(body)?;
        let (rig, root) = (&self.store.figures[index].rig, self.store.drawn_root(index));
        let poses = room(poses, "poses", rig.whole().part_count(), "bones")?;
        self.store.with_whole(index, root, |parts, _| {
            for (pose, part) in poses.iter_mut().zip(parts) {
                let way = math::rotate(part.rotation, Vec3::Y);
                pose.position =
                    space.point_from_world(root + (part.position * rig.factor()).as_dvec3());
                pose.angle = space.turn(libm::atan2f(way.y, way.x));
            }
        });
        Ok(())
    }

    fn flat_index(&self, body: RagdollId) -> Result<usize> {
        let index = self.store.index(body)?;
        ensure!(self.store.figures[index].rig.desc().flat, "the ragdoll's rig is not `flat`");
        Ok(index)
    }
}

/// Gives each part of a figure that has just been placed its origin's velocity, and its spin.
fn set_motions(figure: &mut Figure, motions: &[(Vec3, Vec3)]) {
    for point in 0..figure.positions().len() {
        let model = figure.model();
        let part = model.topology.owners[point];
        let place = model.layout.places.get(&model.constants, point).into();
        let arm = math::rotate(glam::Quat::from_array(figure.rotations()[part]), place);
        let (linear, spin) = motions[part];
        let velocity = linear + spin.cross(arm);
        figure.velocities_mut()[point] = velocity.into();
        figure.progress.speed = figure.progress.speed.max(velocity.length());
    }
}
