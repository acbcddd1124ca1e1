//! The lasting sections of water, muscles and grips. A state that has none of these may lack them.

use super::lasting::WATER;
use crate::actuation::{Attachment, Grip, Tone, Track};
use crate::error::Result;
use crate::limits::{MAX_GRIPS, MAX_WATERS};
use crate::save::{Reader, Saved, Sections, Sink};
use crate::set::RagdollSet;

/// The section of each ragdoll that has muscles or grips.
const LIFE: &[u8; 4] = b"LIFE";

impl RagdollSet {
    pub(super) fn write_actuations(&self, to: &mut impl Sink) {
        for &index in &self.store.actuated {
            let Some(actuation) = self.store.figures[index as usize].actuation.get() else {
                continue;
            };
            to.section(LIFE, |to| {
                to.add((index, actuation.muscles, actuation.track.position, actuation.boned));
                for motor in &actuation.motors {
                    to.add((motor.tone(), motor.wanted, motor.fade, motor.target));
                    to.add(motor.flinch);
                }
                let grips = actuation.attachments.map(|attachment| attachment.map(|it| it.grip));
                to.add(
                    grips.map(|grip| grip.map(|it| (it.part, it.point, it.anchor, it.break_force))),
                );
                to.add(grips.map(|grip| grip?.rotation));
                to.add((actuation.poise.reactions, actuation.poise.stance));
            });
        }
    }

    pub(super) fn read_water(&mut self, sections: Sections<'_>) -> Result<()> {
        self.waters.clear();
        sections.read(WATER, |from| {
            if !from.is_empty() {
                self.waters.load(from)?;
            }
            from.require(self.waters.len() <= MAX_WATERS, "waters")
        })?;
        self.waters.iter().enumerate().try_for_each(|(index, water)| water.validate(index))
    }

    /// Restores muscles and grips. The ragdolls themselves must have been migrated first.
    pub(super) fn migrate_actuations(&mut self, sections: Sections<'_>) -> Result<()> {
        sections.all(LIFE).try_for_each(|mut from| {
            from.within("section LIFE", |from| self.migrate_actuation(from))
        })
    }

    fn migrate_actuation(&mut self, from: &mut Reader<'_>) -> Option<()> {
        let (index, muscles, root, boned): (usize, _, _, _) = from.read()?;
        from.require(self.store.slots.get(index).is_some_and(|slot| slot.is_live()), "ragdoll")?;
        let actuation = self.ensure_actuation(index);
        (actuation.muscles, actuation.boned) = (muscles, boned);
        actuation.track = Track::at(root);
        for motor in &mut actuation.motors {
            let (now, wanted, fade, target): (Tone, Tone, f32, _) = from.field("tones")?;
            from.require(fade >= 0.0 && wanted.validate().is_ok(), "tones")?;
            motor.flinch = from.field("flinch").filter(|it| (0.0..=1.0).contains(it))?;
            motor.shock = motor.flinch;
            motor.set(now, 0.0);
            motor.set(wanted, fade);
            (motor.target, motor.before) = (target, target);
        }
        let grips: [Option<_>; MAX_GRIPS] = from.field("grips")?;
        let rotations: [_; MAX_GRIPS] = from.later_field("grips")?.unwrap_or_default();
        for ((attachment, grip), rotation) in
            actuation.attachments.iter_mut().zip(grips).zip(rotations)
        {
            *attachment = grip.map(|(part, point, anchor, break_force)| {
                Attachment::new(Grip { part, point, anchor, break_force, rotation })
            });
        }
        let (reactions, stance) = from.later_field("reactions")?.unwrap_or_default();
        actuation.poise.react(&reactions);
        actuation.poise.enter(stance);
        from.require(actuation.fits(actuation.motors.len()), "actuation")
    }
}
