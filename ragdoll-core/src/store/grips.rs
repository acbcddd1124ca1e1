//! The ragdolls that have muscles or grips, and how grips join them.

use super::Store;
use crate::actuation::Attachment;
use crate::limits::MAX_GRIPS;
use crate::state::State;

impl Store {
    pub fn attachments(&self, index: usize) -> [Option<Attachment>; MAX_GRIPS] {
        self.figures[index]
            .actuation
            .get()
            .map(|actuation| actuation.attachments)
            .unwrap_or_default()
    }

    /// The index of the ragdoll that a grip is anchored to, if it is active or settled and has the
    /// anchor's part.
    pub fn partner(&self, attachment: &Attachment) -> Option<usize> {
        let (other, part) = attachment.partner()?;
        self.falling(other).ok().filter(|&other| part < self.figures[other].rig.part_count())
    }

    /// Releases a ragdoll's grips, and any that are anchored to it, and wakes the ragdolls at their
    /// other ends.
    pub fn let_go(&mut self, index: usize) {
        if self.figures[index].actuation.get().is_none() {
            return;
        }
        for place in 0..self.actuated.len() {
            let own = self.actuated[place] as usize;
            for (number, attachment) in self.attachments(own).into_iter().enumerate() {
                let Some(attachment) = attachment else { continue };
                let anchored =
                    attachment.partner().is_some_and(|(other, _)| other.index() == index);
                if own == index || anchored {
                    self.figures[own]
                        .actuation
                        .get_mut()
                        .into_iter()
                        .for_each(|actuation| actuation.attachments[number] = None);
                    let other = if anchored { Some(own) } else { self.partner(&attachment) };
                    other.into_iter().for_each(|other| self.wake_up(other));
                }
            }
        }
    }

    /// Advances tone fades and targets by the host's `dt`.
    pub fn tick_actuations(&mut self, dt: f32) {
        for index in self.actuated.iter().map(|&index| index as usize) {
            if let Some(actuation) = self.figures[index].actuation.get_mut()
                && matches!(self.slots[index].state, State::Active | State::Settled)
            {
                actuation.tick(dt);
            }
        }
    }

    /// Whether a grip or an animation holds a ragdoll up, so that it is solved even if no viewer
    /// sees it.
    pub fn is_held(&self, index: usize) -> bool {
        let figure = &self.figures[index];
        figure.actuation.get().is_some_and(|actuation| actuation.is_held(figure.model()))
    }
}
