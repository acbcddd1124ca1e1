//! The lasting sections of water, muscles and grips. A state that has none of these may lack them.

use crate::error::Result;
use crate::life::{Course, Grip, Hold, Tone};
use crate::limits::{MAX_GRIPS, MAX_WATERS};
use crate::save::{Reader, Saved, Sections, Sink};
use crate::set::RagdollSet;

const WATER: &[u8; 4] = b"WATR";
/// One for each ragdoll that has muscles or grips.
const LIFE: &[u8; 4] = b"LIFE";

impl RagdollSet {
    pub(super) fn write_living(&self, to: &mut impl Sink) {
        to.section(WATER, |to| self.waters.save(to));
        for &index in &self.lively {
            let Some(life) = self.figures[index as usize].life.get() else { continue };
            to.section(LIFE, |to| {
                to.add((index, life.muscles, life.course.position, life.boned));
                for sinew in &life.sinews {
                    to.add((sinew.tone(), sinew.wanted, sinew.fade, sinew.target));
                    to.add(sinew.flinch);
                }
                to.add(life.holds.map(|hold| hold.map(|hold| hold.grip)));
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

    /// For a set whose bodies have been migrated.
    pub(super) fn migrate_lives(&mut self, sections: Sections<'_>) -> Result<()> {
        sections
            .all(LIFE)
            .try_for_each(|mut from| from.within("section LIFE", |from| self.migrate_life(from)))
    }

    fn migrate_life(&mut self, from: &mut Reader<'_>) -> Option<()> {
        let (index, muscles, root, boned): (usize, _, _, _) = from.read()?;
        from.require(self.slots.get(index).is_some_and(|slot| slot.is_live()), "ragdoll")?;
        let life = self.enliven(index);
        (life.muscles, life.boned) = (muscles, boned);
        life.course = Course::at(root);
        for sinew in &mut life.sinews {
            let (now, wanted, fade, target): (Tone, Tone, f32, _) = from.field("tones")?;
            from.require(fade >= 0.0 && wanted.validate().is_ok(), "tones")?;
            sinew.flinch = from.field("flinch").filter(|it| (0.0..=1.0).contains(it))?;
            sinew.shock = sinew.flinch;
            sinew.set(now, 0.0);
            sinew.set(wanted, fade);
            (sinew.target, sinew.before) = (target, target);
        }
        let grips: [Option<Grip>; MAX_GRIPS] = from.field("grips")?;
        life.holds = grips.map(|grip| grip.map(Hold::new));
        from.require(life.fits(life.sinews.len()), "life")
    }
}
