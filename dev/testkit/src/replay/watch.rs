//! Hashes of what a game can read, bit for bit.

use crate::replay::Game;
use glam::{DVec3, Mat4, Quat, Vec3};
use ragdoll_core::__private::{Hasher, Sink};
use ragdoll_core::{Cast, RagdollId, RelativeTo, Result, Transform};

fn add_bits(floats: impl IntoIterator<Item = impl Into<f64>>, to: &mut Hasher) {
    floats.into_iter().for_each(|value| to.add(value.into().to_bits()));
}

fn hash(fill: impl FnOnce(&mut Hasher) -> Result<()>) -> Result<u64> {
    let mut outcome = Ok(());
    let hash = Hasher::of(|to| outcome = fill(to));
    outcome.map(|()| hash)
}

impl Game<'_> {
    /// Of every ragdoll's state and part matrices.
    pub fn parts_hash(&self) -> Result<u64> {
        hash(|to| {
            self.bodies.iter().try_for_each(|&body| {
                let mut parts = vec![Mat4::NAN; self.ragdolls.rig(body)?.part_count()];
                self.ragdolls.read_matrices(body, &mut parts)?;
                to.add(self.ragdolls.state(body)? as u8);
                add_bits(parts.iter().flat_map(Mat4::to_cols_array), to);
                Ok(())
            })
        })
    }

    /// Of every ragdoll's bones, as matrices and as a local pose.
    pub fn bones_hash(&self) -> Result<u64> {
        hash(|to| self.bodies.iter().try_for_each(|&body| self.add_bones(body, to)))
    }

    fn add_bones(&self, body: RagdollId, to: &mut Hasher) -> Result<()> {
        let count = self.ragdolls.rig(body)?.bone_count();
        if count > 0 {
            let (mut bones, mut pose) = (vec![Mat4::NAN; count], vec![Transform::IDENTITY; count]);
            self.ragdolls.read_bones(body, &mut bones)?;
            self.ragdolls.read_pose(
                body,
                DVec3::ZERO,
                Quat::IDENTITY,
                RelativeTo::Parent,
                &mut pose,
            )?;
            add_bits(bones.iter().flat_map(Mat4::to_cols_array), to);
            add_bits(pose.iter().flat_map(|bone| bone.translation.to_array()), to);
            add_bits(pose.iter().flat_map(|bone| bone.rotation.to_array()), to);
        }
        Ok(())
    }

    /// Of the events, the pushes, the counts, and the answers to queries about one ragdoll.
    pub fn answers_hash(&self) -> Result<u64> {
        let ragdolls = &self.ragdolls;
        let mut text = format!("{:?}", (ragdolls.events(), ragdolls.pushes(), ragdolls.stats()));
        if let Some(&body) = self.bodies.iter().cycle().nth(self.frame as usize) {
            let above = ragdolls.position(body)? + DVec3::new(0.03, 3.0, 0.02);
            let ball = Cast::ball(above, Vec3::NEG_Y, 10.0, 0.05);
            let hits = (ragdolls.cast(&ball)?, ragdoll_core::Scenery::cast(&self.world, &ball));
            let rest =
                ragdolls.rig(body)?.desc().skeleton.as_ref().map(|it| it.skeleton.rest_pose());
            let rise = rest
                .map(|rest| ragdolls.plan_get_up(body, &self.world, &rest, &rest))
                .transpose()?;
            let lying = ragdolls.lying(body, &self.world)?;
            text += &format!("{:?}", (hits, rise, lying, ragdolls.bounds(body)?));
        }
        Ok(Hasher::of(|to| to.put(text.as_bytes())))
    }

    /// Those three, and the state's own hash.
    pub fn hashes(&self) -> Result<[u64; 4]> {
        Ok([
            self.parts_hash()?,
            self.bones_hash()?,
            self.answers_hash()?,
            self.ragdolls.state_hash(),
        ])
    }
}
