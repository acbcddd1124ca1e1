//! What a game does to a ragdoll's muscles.

use super::seed::SeedPose;
use super::seeding::read_parts;
use super::{RagdollId, RagdollSet, Seed};
use crate::error::{Result, ensure};
use crate::events::{Event, EventKind};
use crate::frame::with_frames;
use crate::life::{Muscles, Tone};
use crate::rig::{self, Parts};
use glam::Vec3;

impl RagdollSet {
    /// Gives a ragdoll the `pose` that its muscles work toward, as it is at the end of the coming
    /// step. Call it on every frame of an animation. Until the first call, the target is the pose
    /// that it was in.
    ///
    /// The seed's velocities are ignored. Bones that no part moves, such as fingers, take this pose too.
    pub fn animate(&mut self, body: RagdollId, pose: &Seed<'_>) -> Result<()> {
        if self.is_replica(body)? {
            return Ok(());
        }
        let index = self.falling(body)?;
        let (now, _) = pose.resolve(&self.figures[index].rig)?;
        with_frames(self.figures[index].rig.part_count(), |parts| {
            read_parts(&self.figures[index].rig, now.pose, parts)?;
            self.enliven(index);
            let (figure, slot) = (&mut self.figures[index], &mut self.slots[index]);
            let Some(life) = figure.life.get_mut() else { return Ok(()) };
            life.boned = false;
            if let (Some(binding), SeedPose::Bones(bones)) = (&figure.rig.0.binding, now.pose) {
                binding.remember(Some(bones), parts, &mut slot.bones);
                life.boned = true;
            }
            parts.iter_mut().for_each(|part| *part = part.turned(now.rotation));
            if figure.rig.desc().flat {
                rig::flatten(&figure.rig.0.model, parts);
            }
            let origin =
                if figure.rig.desc().flat { now.position.with_z(0.0) } else { now.position };
            life.aim_at(&figure.rig.0.model, origin, parts);
            if life.has_new_target() {
                self.rouse(index);
            }
            Ok(())
        })
    }

    /// Takes the tone of some `parts` to `tone` over a `fade` in seconds, and wakes the ragdoll if
    /// that is a change. Seeding makes every part limp.
    pub fn set_tone(&mut self, body: RagdollId, parts: Parts, tone: Tone, fade: f32) -> Result<()> {
        if self.is_replica(body)? {
            return Ok(());
        }
        let index = self.falling(body)?;
        tone.validate()?;
        ensure!((0.0..=3600.0).contains(&fade), "`fade` is {fade}; it must be from 0 to 3600 s");
        let count = self.figures[index].rig.part_count();
        ensure!(
            (0..count).any(|part| parts.contains(part)),
            "`parts` has none of the rig's {count} parts"
        );
        if tone == Tone::LIMP && self.figures[index].life.get().is_none() {
            return Ok(());
        }
        let sinews = self.enliven(index).sinews.iter_mut().zip(0..);
        let chosen = sinews.filter(|&(_, part)| parts.contains(part));
        if chosen.fold(false, |any, (sinew, _)| any | sinew.set(tone, fade)) {
            self.rouse(index);
        }
        Ok(())
    }

    /// A part's tone, as far as it has faded.
    pub fn tone(&self, body: RagdollId, part: usize) -> Result<Tone> {
        let figure = &self.figures[self.index(body)?];
        figure.rig.check_part(part)?;
        Ok(figure.life.get().map_or(Tone::LIMP, |life| life.sinews[part].tone()))
    }

    /// What applies to all of a ragdoll's muscles.
    pub fn muscles(&self, body: RagdollId) -> Result<Muscles> {
        Ok(self.figures[self.index(body)?].life.get().map(|life| life.muscles).unwrap_or_default())
    }

    /// Changes that, and wakes the ragdoll if it is different. It stays when the ragdoll is seeded.
    pub fn set_muscles(&mut self, body: RagdollId, muscles: &Muscles) -> Result<()> {
        let index = self.index(body)?;
        muscles.validate()?;
        if self.muscles(body)? != *muscles {
            self.enliven(index).muscles = *muscles;
            self.rouse(index);
        }
        Ok(())
    }

    /// Makes a toned ragdoll flinch from a hit on `part` that would change its `velocity` by this much.
    pub(super) fn flinch(&mut self, index: usize, part: usize, velocity: Vec3) {
        let (root, figure) = (self.drawn_root(index), &mut self.figures[index]);
        let speed = velocity.length().min(crate::limits::MAX_SPEED);
        if figure.life.get_mut().is_some_and(|life| life.take_hit(&figure.rig, part, speed)) {
            let event = Event::new(figure.handle, EventKind::KnockedDown, root);
            self.log.add(Event { part, normal: velocity.normalize_or_zero(), speed, ..event });
        }
    }
}
