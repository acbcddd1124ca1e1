//! What a game does with grips.

use super::RagdollSet;
use crate::actuation::{Anchor, Attachment, Grip};
use crate::error::{Result, ensure};
use crate::handle::RagdollId;
use crate::limits::{MAX_GRIPS, check_place};
use crate::math;
use glam::{DVec3, Quat};

fn check_number(number: usize) -> Result<()> {
    ensure!(number < MAX_GRIPS, "the grip's `number` is {number}; it must be under {MAX_GRIPS}");
    Ok(())
}

impl RagdollSet {
    /// Puts a `grip` on a ragdoll, or with `None` releases it, and wakes the ragdoll. Each ragdoll
    /// has room for [`MAX_GRIPS`] grips, which the game numbers from zero. A gripped point that is
    /// away from its anchor is drawn to it gently.
    ///
    /// Seeding, ending or teleporting a ragdoll releases its grips, and any that are anchored to
    /// it.
    pub fn set_grip(&mut self, body: RagdollId, number: usize, grip: Option<Grip>) -> Result<()> {
        check_number(number)?;
        if self.is_replica(body)? || (grip.is_none() && self.attachment(body, number)?.is_none()) {
            return Ok(());
        }
        let index = self.store.falling(body)?;
        let grip = grip.map(|grip| self.convention.inward.grip(grip));
        let rig = &self.store.figures[index].rig;
        let own = |grip: Grip| -> Result<Attachment> {
            grip.validate(rig.whole().part_count())?;
            Ok(Attachment::new(Grip { part: rig.find_own(grip.part)?, ..grip }))
        };
        let mut attachment = grip.map(own).transpose()?;
        if let Some(Anchor::Part { body: other, part, .. }) =
            attachment.as_mut().map(|it| &mut it.grip.anchor)
        {
            let other = *other;
            ensure!(
                other != body,
                "the anchor's `body` is the one that is held; it must be another"
            );
            ensure!(
                !self.is_replica(other)?,
                "the anchor's `body` is a replica, which is not solved"
            );
            let other = self.store.falling(other)?;
            let count = self.store.figures[other].rig.whole().part_count();
            ensure!(*part < count, "the anchor's `part` is {part}, but its rig has {count} parts");
            *part = self.store.figures[other].rig.find_own(*part)?;
            self.ensure_actuation(other);
        }
        let before =
            std::mem::replace(&mut self.ensure_actuation(index).attachments[number], attachment);
        before
            .and_then(|attachment| self.store.partner(&attachment))
            .into_iter()
            .for_each(|other| self.store.wake_up(other));
        self.store.wake_up(index);
        Ok(())
    }

    /// Moves a grip's [`Anchor::Point`] so that it reaches `point`, in metres in world space, at
    /// the end of the coming step. Does nothing if the grip has broken.
    pub fn move_grip(&mut self, body: RagdollId, number: usize, point: DVec3) -> Result<()> {
        let point = self.convention.inward.point(point);
        check_place(format_args!("`point`"), point)?;
        ensure!(
            self.attachment(body, number)?
                .is_none_or(|attachment| matches!(attachment.grip.anchor, Anchor::Point(_))),
            "the anchor of grip {number} is not a point in the world"
        );
        let actuation = self.store.figures[body.index()].actuation.get_mut();
        actuation
            .and_then(|actuation| actuation.attachments[number].as_mut())
            .into_iter()
            .for_each(|attachment| attachment.move_to(point));
        Ok(())
    }

    /// Makes a grip hold its part at this [`rotation`](Grip::rotation) by the end of the coming
    /// step. It does nothing if the grip has broken.
    pub fn turn_grip(&mut self, body: RagdollId, number: usize, rotation: Quat) -> Result<()> {
        ensure!(
            math::is_rotation(rotation),
            "`rotation` is {rotation}; it must be a unit quaternion"
        );
        check_number(number)?;
        let index = self.store.index(body)?;
        let actuation = self.store.figures[index].actuation.get_mut();
        if let Some(Attachment { grip, .. }) =
            actuation.and_then(|it| it.attachments[number].as_mut())
        {
            grip.rotation = self.convention.inward.grip(grip.holding_rotation(rotation)).rotation;
        }
        Ok(())
    }

    /// The force with which a grip pulls, in newtons, averaged over 0.05 s. `None` if the grip has
    /// broken or was never set.
    pub fn grip_force(&self, body: RagdollId, number: usize) -> Result<Option<f32>> {
        Ok(self
            .attachment(body, number)?
            .map(|attachment| self.convention.outward.length(attachment.force.length())))
    }

    fn attachment(&self, body: RagdollId, number: usize) -> Result<Option<Attachment>> {
        check_number(number)?;
        Ok(self.store.attachments(self.store.index(body)?)[number])
    }
}
