//! What a game does to a character that acts by itself.

use super::RagdollSet;
use crate::actuation::{Footing, Poise, Reactions, Stance};
use crate::error::{Result, ensure};
use crate::handle::RagdollId;
use glam::{DVec3, Vec3};

impl RagdollSet {
    /// Strikes a living character, as [`apply_impulse`](Self::apply_impulse) does. The character
    /// sways, staggers or falls, depending on the impulse, and gets up again. If it has no
    /// reactions yet, it is given [`Reactions::ALIVE`].
    pub fn hit(
        &mut self,
        body: RagdollId,
        part: usize,
        impulse: Vec3,
        point: Option<DVec3>,
    ) -> Result<()> {
        self.strike(body, part, impulse, point, true)
    }

    /// Sets what a ragdoll does by itself, and wakes it if that is a change. The default reactions
    /// leave it limp, and seeding resets them to the default.
    pub fn set_reactions(&mut self, body: RagdollId, reactions: &Reactions) -> Result<()> {
        reactions.validate()?;
        if !self.is_replica(body)? {
            let index = self.store.falling(body)?;
            if self.poise(index).reactions != *reactions {
                self.ensure_actuation(index).poise.react(reactions);
                self.store.wake_up(index);
            }
        }
        Ok(())
    }

    /// What a ragdoll does by itself.
    pub fn reactions(&self, body: RagdollId) -> Result<Reactions> {
        Ok(self.poise(self.store.index(body)?).reactions)
    }

    /// Makes a ragdoll get up by itself, unless it is already up, and then keep its balance. If it
    /// has no reactions yet, it is given [`Reactions::ALIVE`]. It reports
    /// [`Stood`](crate::EventKind::Stood), or [`LostBalance`](crate::EventKind::LostBalance) if it
    /// is knocked down or gives up.
    pub fn rise(&mut self, body: RagdollId) -> Result<()> {
        if self.is_replica(body)? {
            return Ok(());
        }
        let index = self.store.falling(body)?;
        ensure!(
            !self.store.figures[index].model().physique.legs.is_empty(),
            "it cannot rise, since it has fewer than two legs"
        );
        let poise = &mut self.ensure_actuation(index).poise;
        if poise.reactions == Reactions::default() {
            poise.reactions = Reactions::ALIVE;
        }
        // With no heading yet, balance has only just been turned on, and the ragdoll may not really
        // be up.
        if !poise.is_up() || poise.heading.is_none() {
            poise.tries = Poise::TRIES;
            poise.start_rising();
        }
        self.store.wake_up(index);
        Ok(())
    }

    /// A ragdoll's stance, the steps that it has taken to catch itself, and the force that helps
    /// it.
    pub fn footing(&self, body: RagdollId) -> Result<Footing> {
        let Poise { stance, steps, help, .. } = self.poise(self.store.index(body)?);
        let steps = if stance == Stance::Down { 0 } else { steps };
        Ok(Footing { stance, steps, help: self.convention.outward.vector(help) })
    }

    pub(super) fn poise(&self, index: usize) -> Poise {
        self.store.figures[index]
            .actuation
            .get()
            .map(|actuation| actuation.poise)
            .unwrap_or_default()
    }
}
