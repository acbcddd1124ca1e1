//! The section that only the build that wrote it reads: every field that a later step depends on.

use crate::error::Result;
use crate::figure::Figure;
use crate::handle::ObjectId;
use crate::math;
use crate::save::{Hasher, Reader, Saved, Sections, Sink, saved};
use crate::set::RagdollSet;
use crate::state::State;
use crate::store::{Slot, Store};
use glam::{Quat, Vec3};

const EXACT: &[u8; 4] = b"EXCT";

/// Bounds on a saved point's distance from its figure's origin, in metres, and on its speed, in
/// m/s. More means damage.
const FARTHEST: f32 = 1e6;
const FASTEST: f32 = 1e9;

saved!(RagdollSet {
    store, network;
    // These are in the lasting sections, or are working memory.
    skip pipeline, free, waters, blasts, convention, view, blow, matrices, spare
});

impl RagdollSet {
    /// A hash that differs between two builds if they may interpret the exact section differently.
    fn signature(&self) -> u64 {
        Hasher::of(|to| {
            to.put(env!("CARGO_PKG_VERSION").as_bytes());
            to.add([Self::SHAPE, Slot::SHAPE, Figure::SHAPE]);
            self.store
                .live()
                .for_each(|index| to.add(self.store.figures[index].rig.fingerprints().model));
        })
    }

    pub(super) fn write_exact(&self, to: &mut impl Sink) {
        to.section(EXACT, |to| {
            to.add(self.signature());
            Saved::save(self, to);
            for (slot, figure) in self.store.slots.iter().zip(&self.store.figures) {
                slot.save(to);
                if slot.is_live() {
                    figure.save(to);
                }
            }
            self.store.sleepers.visit_oldest_first(|index| to.add(index));
        });
    }

    /// Loads the exact section into a set that has its slots, rigs and seeded bones. Returns false,
    /// and does nothing, if another build wrote the section.
    pub(super) fn read_exact(&mut self, sections: Sections<'_>) -> Result<bool> {
        let Some(mut from) = sections.all(EXACT).next() else { return Ok(false) };
        if from.read() != Some(self.signature()) {
            return Ok(false);
        }
        from.within("the set", |from| self.load(from))?;
        self.pipeline.scenery.pool.end_tidying(0);
        for index in 0..self.store.slots.len() {
            from.within(format_args!("ragdoll {index}"), |from| self.read_ragdoll(index, from))?;
        }
        from.within("the set", |from| self.read_lists(from))?;
        Ok(true)
    }

    fn read_ragdoll(&mut self, index: usize, from: &mut Reader<'_>) -> Option<()> {
        let (slot, figure) = (&mut self.store.slots[index], &mut self.store.figures[index]);
        slot.load(from)?;
        let aboard = |frame: usize| {
            self.store.sleepers.frames.get(frame).is_some_and(|it| it.object != ObjectId::NONE)
        };
        let seated =
            slot.seat.is_none_or(|seat| slot.state == State::Settled && aboard(seat.frame));
        from.require(seated, "seat")?;
        if !slot.is_live() {
            return from.require(
                slot.state == State::Unseeded && slot.replication.replica.is_none(),
                "state",
            );
        }
        Saved::load(figure, from)?;

        let parts = figure.rig.part_count();
        from.require(is_sound(figure), "state")?;
        from.require(figure.options.validate().is_ok(), "options")?;
        from.require(figure.controls.pinned.is_none_or(|part| part < parts), "pinned")?;
        from.require(
            figure.actuation.get().is_none_or(|actuation| actuation.fits(parts)),
            "actuation",
        )?;
        from.require(figure.impacts.len() == parts, "impacts")?;
        from.require(slot.earlier_rotations.len() == parts, "earlier_rotations")?;
        from.require(slot.replication.loaded(figure.rig.whole().part_count()), "replication")?;
        from.require(
            slot.swings.fit(figure.rig.binding().map_or(0, |it| it.links.all.len())),
            "dangles",
        )?;
        slot.rest.reserve(figure);
        Some(())
    }

    /// Checks the lists of ragdolls against their slots, and rebuilds what follows from them.
    fn read_lists(&mut self, from: &mut Reader<'_>) -> Option<()> {
        let Store { slots, figures, active, followers, sleepers, order, log, actuated, .. } =
            &mut self.store;
        let settled = &mut self.pipeline.chosen;
        settled.clear();
        while !from.is_empty() {
            settled.push(from.read()?);
        }
        let mut lists =
            |list: &[u32], test: fn(&Slot) -> bool| Self::lists(slots, list, order, test);
        from.require(lists(active, |slot| slot.state == State::Active), "active")?;
        from.require(lists(settled, |slot| slot.state == State::Settled), "sleepers")?;
        from.require(lists(followers, |slot| slot.follow.listed), "followers")?;
        from.require(sleepers.frames.len() <= slots.len(), "carrier frames")?;
        from.require(log.is_sound(), "log")?;

        active.iter().enumerate().for_each(|(place, &index)| slots[index as usize].place = place);
        sleepers.refill(
            slots.len(),
            settled.iter().map(|&index| index as usize).map(|index| {
                (index, slots[index].seat.map(|seat| seat.frame), figures[index].root())
            }),
        );
        let is_actuated =
            |&index: &usize| slots[index].is_live() && figures[index].actuation.get().is_some();
        actuated.clear();
        actuated.extend((0..slots.len()).filter(is_actuated).map(|index| index as u32));
        let piles = |&index: &usize| slots[index].is_live() && figures[index].options.pile != 0;
        self.store.piling = (0..slots.len()).filter(piles).count();
        Some(())
    }
}

/// Whether a figure's loaded solver state is safe to draw and step.
fn is_sound(figure: &mut Figure) -> bool {
    let within = |limit: f32| move |value: &f32| value.abs() <= limit;
    figure.rotations().iter().all(|&rotation| math::is_rotation(Quat::from_array(rotation)))
        && Vec3::from(figure.report().root).length() <= FARTHEST
        && figure.positions().as_flattened().iter().all(within(FARTHEST))
        && figure.velocities_mut().as_flattened().iter().all(within(FASTEST))
}
