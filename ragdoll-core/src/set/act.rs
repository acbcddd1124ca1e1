//! What a game does to one ragdoll.

use super::RagdollSet;
use crate::actuation::Reactions;
use crate::behaviour::follow::NEW_TARGET;
use crate::collide::Region;
use crate::error::{Result, ensure};
use crate::figure::Options;
use crate::handle::RagdollId;
use crate::limits::check_place;
use crate::state::State;
use glam::{DVec3, Vec3};

impl RagdollSet {
    /// Applies an `impulse` to a part, in N·s in world space, and wakes the ragdoll. The impulse
    /// acts at `point`, in metres in world space, or with `None` at the part's centre of mass. Its
    /// lever arm about that centre is clamped to the ragdoll's reach.
    pub fn apply_impulse(
        &mut self,
        body: RagdollId,
        part: usize,
        impulse: Vec3,
        point: Option<DVec3>,
    ) -> Result<()> {
        self.strike(body, part, impulse, point, false)
    }

    /// [`RagdollSet::apply_impulse`]. If `is_alive`, a ragdoll with no reactions is also given
    /// [`Reactions::ALIVE`].
    pub(super) fn strike(
        &mut self,
        body: RagdollId,
        part: usize,
        impulse: Vec3,
        point: Option<DVec3>,
        is_alive: bool,
    ) -> Result<()> {
        if self.is_replica(body)? {
            return Ok(());
        }
        let index = self.store.falling(body)?;
        let part = self.store.figures[index].rig.find_own(part)?;
        let (centre, inward) =
            (self.store.figures[index].model().centre(part), &self.convention.inward);
        let (impulse, point) = (inward.vector(impulse), point.map(|point| inward.point(point)));
        ensure!(impulse.length().is_finite(), "`impulse` is {impulse}; it must be finite");
        let arm = match point {
            None => Vec3::ZERO,
            Some(point) => {
                check_place(format_args!("`point`"), point)?;
                self.store
                    .with_drawn(index, point, |parts| -parts[part].to_outer(centre))
                    .clamp_length_max(self.store.figures[index].model().reach)
            }
        };
        self.store.wake_up(index);
        self.store.figures[index].strike(part, impulse, arm, &mut self.blow);
        if is_alive && self.poise(index).reactions == Reactions::default() {
            self.ensure_actuation(index).poise.react(&Reactions::ALIVE);
        }
        self.flinch(index, part, arm, impulse / self.store.figures[index].model().mass);
        Ok(())
    }

    /// Holds a part still where it is, in place of any part held before, and wakes the ragdoll.
    pub fn pin(&mut self, body: RagdollId, part: usize) -> Result<()> {
        if self.is_replica(body)? {
            return Ok(());
        }
        let index = self.store.falling(body)?;
        let part = self.store.figures[index].rig.find_own(part)?;
        self.store.figures[index].controls.pinned = Some(part);
        self.store.wake_up(index);
        Ok(())
    }

    /// Lets go of the part that [`RagdollSet::pin`] held, if any, and wakes the ragdoll.
    pub fn unpin(&mut self, body: RagdollId) -> Result<()> {
        let index = self.store.index(body)?;
        self.store.figures[index].controls.pinned = None;
        self.store.wake_up(index);
        Ok(())
    }

    /// Sets or clears the `target` that a ragdoll follows: the position of its character's capsule
    /// at the end of the coming step, in metres in world space. Seeding clears the target.
    ///
    /// The whole ragdoll drifts until its root is over or under the target, more firmly as it
    /// slows. The ragdoll ends if the target is beyond
    /// [`Settings::follow_limit`](crate::Settings::follow_limit). It stops following, and reports
    /// [`EventKind::Missed`](crate::EventKind::Missed), if scenery is in the way or the target is
    /// on another storey.
    pub fn follow(&mut self, body: RagdollId, target: Option<DVec3>) -> Result<()> {
        let index = self.store.index(body)?;
        let target = target.map(|target| self.convention.inward.point(target));
        target.map_or(Ok(()), |target| check_place(format_args!("`target`"), target))?;
        let follow = &mut self.store.slots[index].follow;
        follow.target = target;
        follow.missed = follow
            .missed
            .filter(|missed| target.is_some_and(|target| target.distance(*missed) < NEW_TARGET));
        if !std::mem::replace(&mut follow.listed, true) {
            self.store.followers.push(index as u32);
        }
        Ok(())
    }

    /// Makes a settled ragdoll active again, or restarts an active ragdoll's wait to settle.
    pub fn wake(&mut self, body: RagdollId) -> Result<()> {
        self.store.index(body).map(|index| self.store.wake_up(index))
    }

    /// A ragdoll's options.
    pub fn options(&self, body: RagdollId) -> Result<Options> {
        Ok(self.store.figures[self.store.index(body)?].options)
    }

    /// Changes a ragdoll's options. The ragdoll wakes if any option changes, other than its
    /// priority and user id.
    pub fn set_options(&mut self, body: RagdollId, options: &Options) -> Result<()> {
        let index = self.store.index(body)?;
        options.validate()?;
        let before = self.put_options(index, options);
        if (Options { priority: options.priority, user_id: options.user_id, ..before }) != *options
        {
            let figure = &mut self.store.figures[index];
            (figure.region, figure.recovery.tangled) = (Region::default(), true);

            self.store.wake_up(index);
            self.reserve(index);
        }
        Ok(())
    }

    /// Stops simulating a ragdoll. It keeps its last pose, and can be seeded again.
    pub fn end(&mut self, body: RagdollId) -> Result<()> {
        let index = self.store.index(body)?;
        self.store.slots[index].replication.close();
        self.store.set_state(index, State::Ended);
        Ok(())
    }

    /// Replaces a ragdoll's options, updates the count of piling ragdolls, and returns the old
    /// options.
    pub(super) fn put_options(&mut self, index: usize, options: &Options) -> Options {
        let before = std::mem::replace(&mut self.store.figures[index].options, *options);
        self.store.piling =
            self.store.piling + usize::from(options.pile != 0) - usize::from(before.pile != 0);
        before
    }
}
