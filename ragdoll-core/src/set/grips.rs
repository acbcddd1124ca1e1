//! What a game does with grips, and how they join ragdolls.

use super::{RagdollId, RagdollSet, State};
use crate::error::{Result, ensure};
use crate::life::{Anchor, Grip, Hold};
use crate::limits::{MAX_GRIPS, check_place};
use crate::stepping::Environment;
use glam::DVec3;

fn check_number(number: usize) -> Result<()> {
    ensure!(number < MAX_GRIPS, "the grip's `number` is {number}; it must be under {MAX_GRIPS}");
    Ok(())
}

impl RagdollSet {
    /// Puts a `grip` on a ragdoll, or lets go, and wakes it. Each has [`MAX_GRIPS`], which the game numbers
    /// from zero. A point that is away from its anchor is drawn to it gently.
    ///
    /// Seeding, ending or teleporting a ragdoll lets go of its grips, and of those that are anchored to it.
    pub fn set_grip(&mut self, body: RagdollId, number: usize, grip: Option<Grip>) -> Result<()> {
        check_number(number)?;
        if self.is_replica(body)? || (grip.is_none() && self.hold(body, number)?.is_none()) {
            return Ok(());
        }
        let index = self.falling(body)?;
        grip.map_or(Ok(()), |grip| grip.validate(self.figures[index].rig.part_count()))?;
        let hold = grip.map(Hold::new);
        if let Some((other, part)) = hold.and_then(|hold| hold.partner()) {
            ensure!(
                other != body,
                "the anchor's `body` is the one that is held; it must be another"
            );
            ensure!(
                !self.is_replica(other)?,
                "the anchor's `body` is a replica, which is not solved"
            );
            let other = self.falling(other)?;
            let count = self.figures[other].rig.part_count();
            ensure!(part < count, "the anchor's `part` is {part}, but its rig has {count} parts");
            self.enliven(other);
        }
        let before = std::mem::replace(&mut self.enliven(index).holds[number], hold);
        before.and_then(|hold| self.partner(&hold)).into_iter().for_each(|other| self.rouse(other));
        self.rouse(index);
        Ok(())
    }

    /// Moves the [`Anchor::Point`] of a grip to where it is at the end of the coming step, in world space,
    /// in metres. It does nothing if the grip has broken.
    pub fn move_grip(&mut self, body: RagdollId, number: usize, point: DVec3) -> Result<()> {
        check_place(format_args!("`point`"), point)?;
        ensure!(
            self.hold(body, number)?
                .is_none_or(|hold| matches!(hold.grip.anchor, Anchor::Point(_))),
            "the anchor of grip {number} is not a point in the world"
        );
        let life = self.figures[body.index()].life.get_mut();
        life.and_then(|life| life.holds[number].as_mut())
            .into_iter()
            .for_each(|hold| hold.move_to(point));
        Ok(())
    }

    /// The force with which a grip pulls, in newtons, averaged over 0.05 s. `None` if it has
    /// broken, or there is none.
    pub fn grip_force(&self, body: RagdollId, number: usize) -> Result<Option<f32>> {
        Ok(self.hold(body, number)?.map(|hold| hold.force.length()))
    }

    fn hold(&self, body: RagdollId, number: usize) -> Result<Option<Hold>> {
        check_number(number)?;
        Ok(self.holds(self.index(body)?)[number])
    }

    fn holds(&self, index: usize) -> [Option<Hold>; MAX_GRIPS] {
        self.figures[index].life.get().map(|life| life.holds).unwrap_or_default()
    }

    /// The ragdoll that a grip is anchored to, if that can be.
    pub(super) fn partner(&self, hold: &Hold) -> Option<usize> {
        let (other, part) = hold.partner()?;
        self.falling(other).ok().filter(|&other| part < self.figures[other].rig.part_count())
    }

    /// Lets go of a ragdoll's grips, and of those on it, and wakes whoever was at their other ends.
    pub(super) fn let_go(&mut self, index: usize) {
        if self.figures[index].life.get().is_none() {
            return;
        }
        for place in 0..self.lively.len() {
            let own = self.lively[place] as usize;
            for (number, hold) in self.holds(own).into_iter().enumerate() {
                let Some(hold) = hold else { continue };
                let anchored = hold.partner().is_some_and(|(other, _)| other.index() == index);
                if own == index || anchored {
                    self.figures[own]
                        .life
                        .get_mut()
                        .into_iter()
                        .for_each(|life| life.holds[number] = None);
                    let other = if anchored { Some(own) } else { self.partner(&hold) };
                    other.into_iter().for_each(|other| self.rouse(other));
                }
            }
        }
    }

    /// Before a step, wakes each settled ragdoll whose anchor has moved or is awake.
    pub(super) fn review_grips(&mut self, environment: &Environment<'_>) {
        for index in self.lively.iter().map(|&index| index as usize) {
            if let Some(life) = self.figures[index].life.get_mut() {
                (life.gripped, life.pile) = (false, self.slots[index].options.pile);
            }
        }
        // Until a whole chain is awake.
        let mut woke = true;
        while std::mem::take(&mut woke) {
            for place in 0..self.lively.len() {
                let index = self.lively[place] as usize;
                for hold in self.holds(index).iter().flatten() {
                    let other = self.partner(hold).unwrap_or(index);
                    if let Some(life) = self.figures[other].life.get_mut() {
                        life.gripped |= other != index;
                    }
                    let is = |own: usize, state| self.slots[own].state == state;
                    let sleeper = [index, other].into_iter().find(|&own| is(own, State::Settled));
                    let awake = is(index, State::Active) || is(other, State::Active);
                    if let Some(sleeper) = sleeper.filter(|_| {
                        awake || hold.is_left_behind(environment.scenery, environment.end)
                    }) {
                        self.rouse_in_step(sleeper, environment);
                        woke = true;
                    }
                }
            }
        }
    }

    /// Adds each two active ragdolls that a grip joins to the pairs that are solved together.
    pub(super) fn pair_gripped(&mut self) {
        for index in self.lively.iter().map(|&index| index as usize) {
            for hold in self.holds(index).iter().flatten() {
                let Some(other) = self.partner(hold).filter(|&other| other != index) else {
                    continue;
                };
                if [index, other].iter().all(|&own| self.slots[own].state == State::Active) {
                    self.piling
                        .piles
                        .pairs
                        .push([index.min(other) as u32, index.max(other) as u32]);
                }
            }
        }
    }
}
