//! The set's water.

use super::RagdollSet;
use crate::error::{Result, ensure};
use crate::figure::floating::find_water;
use crate::limits::MAX_WATERS;
use crate::scenery::Water;

impl RagdollSet {
    /// Replaces the set's water volumes, and wakes the ragdolls in any volume that has changed.
    /// Where volumes overlap, the one with the higher surface counts.
    pub fn set_water(&mut self, waters: &[Water]) -> Result<()> {
        let count = waters.len();
        ensure!(
            count <= MAX_WATERS,
            TooLarge,
            "there are {count} waters; the limit is {MAX_WATERS}"
        );
        let mut inner = [Water::level(0.0); MAX_WATERS];
        inner
            .iter_mut()
            .zip(waters)
            .for_each(|(inner, &water)| *inner = self.convention.inward.water(water));
        let is_same = waters == self.water();
        let waters = &inner[..count];
        waters.iter().enumerate().try_for_each(|(index, water)| water.validate(index))?;
        if is_same || waters == self.waters {
            return Ok(());
        }
        let mut own = std::mem::take(&mut self.waters);
        let gone = own.iter().filter(|water| !waters.contains(water));
        for water in gone.chain(waters.iter().filter(|water| !own.contains(water))) {
            self.wake_within(&water.bounds);
        }
        own.clear();
        own.extend(waters);
        self.store.figures.iter_mut().for_each(|figure| find_water(figure, &own));
        self.waters = own;
        self.refresh_view();
        Ok(())
    }

    /// The water volumes last given to [`RagdollSet::set_water`].
    pub fn water(&self) -> &[Water] {
        if self.convention.is_native() { &self.waters } else { &self.view.waters }
    }
}
