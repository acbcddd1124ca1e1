//! What a game sets up for the budget: its viewers, and the poses in which unsolved ragdolls lie.

use super::RagdollSet;
use super::sprawls::sprawls_of;
use crate::error::{Result, ensure};
use crate::limits::{MAX_VIEWERS, check_place};
use crate::store::{Cone, Viewer};
use std::f32::consts::PI;
use std::ops::Range;

impl RagdollSet {
    /// Replaces the viewers: the places that the game is watched from.
    ///
    /// When more than [`Settings::max_active`](crate::Settings::max_active) ragdolls are active,
    /// those nearest to a viewer are solved. A ragdoll that no viewer sees is not solved: it coasts
    /// in its current pose, and is laid down where it lands unless it is soon seen again. With no
    /// viewers, every ragdoll counts as seen.
    pub fn set_viewers(&mut self, viewers: &[Viewer]) -> Result<()> {
        ensure!(
            viewers.len() <= MAX_VIEWERS,
            TooLarge,
            "there are {} viewers; the limit is {MAX_VIEWERS}",
            viewers.len()
        );
        let inward = self.convention.inward;
        let viewers = viewers.iter().map(|&viewer| inward.viewer(viewer));
        for (index, Viewer { position, direction, half_angle }) in viewers.clone().enumerate() {
            check_place(format_args!("viewer {index}: `position`"), position)?;
            ensure!(
                direction.try_normalize().is_some(),
                "viewer {index}: `direction` is {direction}; it must be finite and not zero"
            );
            ensure!(
                (0.0..=PI).contains(&half_angle),
                "viewer {index}: `half_angle` is {half_angle}; it must be from 0 to π"
            );
        }
        let had_budget = self.store.has_budget();
        self.store.budget.cones.clear();
        self.store.budget.cones.extend(viewers.map(|viewer| Cone::of(&viewer)));
        if !had_budget {
            self.prepare_sprawls(0..self.store.figures.len());
        }
        Ok(())
    }

    /// Precomputes the lying poses of these ragdolls' rigs, if the set has a budget and so may need
    /// them.
    pub(super) fn prepare_sprawls(&self, indices: Range<usize>) {
        if self.store.has_budget() {
            self.store.figures[indices].iter().for_each(|figure| _ = sprawls_of(&figure.rig));
        }
    }
}
