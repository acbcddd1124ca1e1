//! Applies a scene's muscle tones, reactions and grips to a ragdoll.

use crate::scene::Holder;
use crate::stage::{Actor, Stage, at};
use anyhow::Result;
use ragdoll_core::{Anchor, Grip, RagdollId, RagdollSet, Reactions};

/// Gives unseeded `reactions` a random seed from `number`, the figure's index in the scene. The
/// seed must not depend on which thread simulates the figure.
pub fn seeded(reactions: &Reactions, number: usize) -> Reactions {
    let mut own = *reactions;
    if own != Reactions::default() && own.seed == 0 {
        own.seed = number as u32 + 1;
    }
    own
}

impl Actor<'_> {
    /// Applies the change of muscle tone at index `number`.
    pub fn tone(&self, ragdolls: &mut RagdollSet, body: RagdollId, number: usize) -> Result<()> {
        let (toning, parts) = (&self.figure.living.tones[number], self.bindings.tones[number]);
        at(
            &toning.place,
            ragdolls.set_tone(body, parts, toning.tone, toning.fade).map_err(Into::into),
        )
    }

    /// Makes the figure get up with its muscles. `number` is its index in the scene.
    pub fn rise(&self, ragdolls: &mut RagdollSet, body: RagdollId, number: usize) -> Result<()> {
        let Some((_, reactions)) = &self.figure.living.rising else { return Ok(()) };
        ragdolls.set_reactions(body, &seeded(reactions, number))?;
        Ok(ragdolls.rise(body)?)
    }

    /// Attaches the grip at index `number`. A grip on another figure is anchored to the ragdoll
    /// `other`, and is skipped if that is `None`.
    pub fn grip(
        &self,
        (stage, ragdolls): (&Stage, &mut RagdollSet),
        (body, number): (RagdollId, usize),
        other: Option<RagdollId>,
    ) -> Result<()> {
        let (own, [held, (part, point)]) =
            (&self.figure.living.grips[number], self.bindings.grips[number]);
        let anchor = match &own.holder {
            Holder::Hand(track) => Anchor::Point(track.at(own.at).position),
            Holder::Scenery(index, _) => Anchor::Object { object: stage.props[*index].id, point },
            Holder::Figure(..) => {
                let Some(body) = other else { return Ok(()) };
                Anchor::Part { body, part, point }
            }
        };
        let mut grip = Grip::new(held.0, held.1, anchor);
        grip.break_force = own.break_force;
        at(&own.place, ragdolls.set_grip(body, number, Some(grip)).map_err(Into::into))
    }

    /// Moves the anchors of `body`'s `Holder::Hand` grips to their positions at `time`.
    pub fn move_grips(&self, ragdolls: &mut RagdollSet, body: RagdollId, time: f64) -> Result<()> {
        let living = &self.figure.living;
        for (number, grip) in living.grips.iter().enumerate() {
            if let Holder::Hand(track) = &grip.holder {
                ragdolls.move_grip(body, number, track.arriving(time).position)?;
            }
        }
        Ok(())
    }

    /// Updates the grip anchors and the target pose for `time`.
    pub fn lead(&self, ragdolls: &mut RagdollSet, body: RagdollId, time: f64) -> Result<()> {
        self.move_grips(ragdolls, body, time)?;
        if let Some(pose) = self.playing(time) {
            ragdolls.animate(body, &self.placed(&pose))?;
        }
        Ok(())
    }
}
