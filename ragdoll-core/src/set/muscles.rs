//! What a game does to a ragdoll's muscles.

use super::seed::SeedPose;
use super::seeding::read_parts;
use super::{RagdollSet, Seed};
use crate::actuation::{Actuation, Muscles, Tone};
use crate::error::{Result, ensure};
use crate::events::{Event, EventKind};
use crate::frame::{Frame, with_frames};
use crate::handle::RagdollId;
use crate::limits::MAX_PARTS;
use crate::rig::{self, Parts};
use glam::Vec3;

impl RagdollSet {
    /// Sets the target `pose` that a ragdoll's muscles work toward, as it is at the end of the
    /// coming step. Call this on every frame of an animation. Until the first call, the target is
    /// the pose that the ragdoll was in.
    ///
    /// The seed's velocities and scale are ignored. Bones that no part moves, such as fingers, take
    /// this pose too.
    pub fn animate(&mut self, body: RagdollId, pose: &Seed<'_>) -> Result<()> {
        if self.is_replica(body)? {
            return Ok(());
        }
        let index = self.store.falling(body)?;
        let rig = &self.store.figures[index].rig;
        let now = pose
            .resolve(rig.whole(), self.convention.or(&rig.whole().0.convention))?
            .0
            .scaled(rig.factor());
        with_frames(rig.whole().part_count(), |parts| {
            let (scale, _) = read_parts(self.store.figures[index].rig.whole(), now.pose, parts)?;
            self.ensure_actuation(index);
            let (figure, slot) = (&mut self.store.figures[index], &mut self.store.slots[index]);
            let Some(actuation) = figure.actuation.get_mut() else { return Ok(()) };
            actuation.boned = false;
            if let (Some(binding), SeedPose::Bones(bones)) = (figure.rig.binding(), now.pose) {
                binding.remember(Some(bones), scale, parts, &mut slot.bones);
                actuation.boned = true;
            }
            let parts = figure.rig.select(parts);
            parts.iter_mut().for_each(|part| part.position *= figure.rig.factor());
            parts.iter_mut().for_each(|part| *part = part.turned(now.rotation));
            if figure.rig.desc().flat {
                rig::flatten(figure.rig.model(), parts);
            }
            let origin =
                if figure.rig.desc().flat { now.position.with_z(0.0) } else { now.position };
            actuation.aim_at(figure.rig.model(), origin, parts);
            if actuation.has_new_target() {
                self.store.wake_up(index);
            }
            Ok(())
        })
    }

    /// Fades the tone of some `parts` to `tone` over `fade` seconds, and wakes the ragdoll if that
    /// is a change. Seeding makes every part limp.
    pub fn set_tone(&mut self, body: RagdollId, parts: Parts, tone: Tone, fade: f32) -> Result<()> {
        if self.is_replica(body)? {
            return Ok(());
        }
        let index = self.store.falling(body)?;
        let tone = self.convention.inward.tone(tone);
        tone.validate()?;
        ensure!((0.0..=3600.0).contains(&fade), "`fade` is {fade}; it must be from 0 to 3600 s");
        let rig = &self.store.figures[index].rig;
        let (count, own) = (
            rig.whole().part_count(),
            (0..rig.part_count()).filter(|&it| parts.contains(rig.whole_part(it))),
        );
        let own = own.fold(Parts::default(), |all, part| all | Parts::only(part));
        ensure!(
            (0..count).any(|part| parts.contains(part)),
            "`parts` has none of the rig's {count} parts"
        );
        if tone == Tone::LIMP && self.store.figures[index].actuation.get().is_none() {
            return Ok(());
        }
        let motors = self.ensure_actuation(index).motors.iter_mut().zip(0..);
        let chosen = motors.filter(|&(_, part)| own.contains(part));
        if chosen.fold(false, |any, (motor, _)| any | motor.set(tone, fade)) {
            self.store.wake_up(index);
        }
        Ok(())
    }

    /// A part's current tone, which may be partway through a fade.
    pub fn tone(&self, body: RagdollId, part: usize) -> Result<Tone> {
        let figure = &self.store.figures[self.store.index(body)?];
        let part = figure.rig.find_own(part)?;
        let tone =
            figure.actuation.get().map_or(Tone::LIMP, |actuation| actuation.motors[part].tone());
        Ok(self.convention.outward.tone(tone))
    }

    /// The settings that apply to all of a ragdoll's muscles.
    pub fn muscles(&self, body: RagdollId) -> Result<Muscles> {
        Ok(self.convention.outward.muscles(self.muscles_of(self.store.index(body)?)))
    }

    fn muscles_of(&self, index: usize) -> Muscles {
        self.store.figures[index]
            .actuation
            .get()
            .map(|actuation| actuation.muscles)
            .unwrap_or_default()
    }

    /// Changes a ragdoll's muscle settings, and wakes it if they differ. Seeding keeps them.
    pub fn set_muscles(&mut self, body: RagdollId, muscles: &Muscles) -> Result<()> {
        let index = self.store.index(body)?;
        let inner = self.convention.inward.muscles(*muscles);
        inner.validate()?;
        if ![self.convention.inward.muscles(self.muscles(body)?), self.muscles_of(index)]
            .contains(&inner)
        {
            self.ensure_actuation(index).muscles = inner;
            self.store.wake_up(index);
        }
        Ok(())
    }

    /// A ragdoll's actuation. If it has none, this allocates a limp one whose target is the current
    /// pose.
    pub(super) fn ensure_actuation(&mut self, index: usize) -> &mut Actuation {
        if self.store.figures[index].actuation.get().is_none() {
            let (root, mut parts) = (self.store.drawn_root(index), [Frame::default(); MAX_PARTS]);
            let parts = &mut parts[..self.store.figures[index].rig.part_count()];
            self.store.with_drawn(index, root, |drawn| parts.copy_from_slice(drawn));
            let figure = &mut self.store.figures[index];
            let actuation = figure.actuation.start();

            actuation.reset(figure.rig.model(), root, parts);
            let place = self.store.actuated.partition_point(|&other| (other as usize) < index);
            self.store.actuated.insert(place, index as u32);
            self.reserve(index);
        }
        self.store.figures[index].actuation.memory()
    }

    /// Takes away the actuation of a ragdoll that is being destroyed.
    pub(super) fn end_actuation(&mut self, index: usize) {
        self.store.figures[index].actuation.end();
        if let Ok(place) = self.store.actuated.binary_search(&(index as u32)) {
            self.store.actuated.remove(place);
        }
    }

    /// Makes a toned ragdoll flinch from a hit on `part`, at an `arm` from the part's centre of
    /// mass. `velocity` is the hit's impulse over the whole ragdoll's mass.
    pub(super) fn flinch(&mut self, index: usize, part: usize, arm: Vec3, velocity: Vec3) {
        let (root, figure) = (self.store.drawn_root(index), &mut self.store.figures[index]);
        let speed = velocity.length().min(crate::limits::MAX_SPEED);
        if figure.actuation.get().is_some() {
            let place = figure.skin_at(part, arm, velocity)
                / figure.model().anatomy.standing_height.max(1e-3);
            figure.actuation.memory().poise.take_hit(part, place, speed);
        }
        if figure
            .actuation
            .get_mut()
            .is_some_and(|actuation| actuation.take_hit(&figure.rig, part, speed))
        {
            let event = Event::new(figure.handle, EventKind::KnockedDown, root);
            self.store.log.add(Event {
                part: figure.rig.whole_part(part),
                normal: velocity.normalize_or_zero(),
                speed,
                ..event
            });
        }
    }
}
