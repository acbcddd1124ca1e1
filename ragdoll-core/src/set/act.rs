//! What a game does to one ragdoll.

use super::{Options, RagdollId, RagdollSet, State};
use crate::collide::Region;
use crate::error::{Result, ensure};
use crate::limits::check_place;
use glam::{DVec3, Vec3};

impl RagdollSet {
    /// Strikes a part with an `impulse` in N·s, in world space, and wakes the ragdoll. It acts at a
    /// `point` in world space, in metres, or else at the part's centre of mass. A point that is
    /// farther from that than the body can reach is brought in.
    pub fn apply_impulse(
        &mut self,
        body: RagdollId,
        part: usize,
        impulse: Vec3,
        point: Option<DVec3>,
    ) -> Result<()> {
        if self.is_replica(body)? {
            return Ok(());
        }
        let index = self.falling(body)?;
        let rig = &self.figures[index].rig;
        rig.check_part(part)?;
        let centre = rig.centre_of_mass(part).unwrap_or_default();
        ensure!(impulse.length().is_finite(), "`impulse` is {impulse}; it must be finite");
        let arm = match point {
            None => Vec3::ZERO,
            Some(point) => {
                check_place(format_args!("`point`"), point)?;
                self.with_drawn(index, point, |parts| -parts[part].to_outer(centre))
                    .clamp_length_max(self.figures[index].model().reach)
            }
        };
        self.rouse(index);
        self.figures[index].strike(part, impulse, arm, &mut self.scratch);
        self.flinch(index, part, impulse / self.figures[index].model().mass);
        Ok(())
    }

    /// Holds a part still where it is, in place of any part held before, and wakes the ragdoll.
    pub fn pin(&mut self, body: RagdollId, part: usize) -> Result<()> {
        if self.is_replica(body)? {
            return Ok(());
        }
        let index = self.falling(body)?;
        self.figures[index].rig.check_part(part)?;
        self.figures[index].pinned = Some(part);
        self.rouse(index);
        Ok(())
    }

    /// Lets go of the part that [`RagdollSet::pin`] held, if any, and wakes the ragdoll.
    pub fn unpin(&mut self, body: RagdollId) -> Result<()> {
        let index = self.index(body)?;
        self.figures[index].pinned = None;
        self.rouse(index);
        Ok(())
    }

    /// Makes a settled ragdoll active again, and an active one wait afresh before it settles.
    pub fn wake(&mut self, body: RagdollId) -> Result<()> {
        self.index(body).map(|index| self.rouse(index))
    }

    /// A ragdoll's options.
    pub fn options(&self, body: RagdollId) -> Result<Options> {
        Ok(self.slots[self.index(body)?].options)
    }

    /// Changes a ragdoll's options. It wakes if what it collides with, or its density, is different.
    pub fn set_options(&mut self, body: RagdollId, options: &Options) -> Result<()> {
        let index = self.index(body)?;
        ensure!(
            options.priority.is_finite(),
            "`priority` is {}; it must be finite",
            options.priority
        );
        ensure!(
            (0.01..=100.0).contains(&options.density),
            "`density` is {}; it must be from 0.01 to 100",
            options.density
        );
        let before = self.put_options(index, options);
        if (Options { priority: options.priority, ..before }) != *options {
            let figure = &mut self.figures[index];
            (figure.region, figure.easing, figure.tangled) = (Region::default(), true, true);

            self.rouse(index);
            self.reserve(index);
        }
        Ok(())
    }

    /// Stops simulating a ragdoll. It keeps its last pose, and can be seeded again.
    pub fn end(&mut self, body: RagdollId) -> Result<()> {
        let index = self.index(body)?;
        self.slots[index].link.close();
        self.set_state(index, State::Ended);
        Ok(())
    }

    /// Returns the options that it had.
    pub(super) fn put_options(&mut self, index: usize, options: &Options) -> Options {
        let (figure, before) =
            (&mut self.figures[index], std::mem::replace(&mut self.slots[index].options, *options));
        (figure.self_collision, figure.stopped_by) = (options.self_collision, options.stopped_by);
        figure.density = options.density;
        self.piling.count =
            self.piling.count + usize::from(options.pile != 0) - usize::from(before.pile != 0);
        before
    }

    /// The index of a ragdoll that is active or settled.
    pub(super) fn falling(&self, body: RagdollId) -> Result<usize> {
        let index = self.index(body)?;
        let state = self.slots[index].state;
        ensure!(
            matches!(state, State::Active | State::Settled),
            "the ragdoll is {state:?}; seed it first"
        );
        Ok(index)
    }
}
