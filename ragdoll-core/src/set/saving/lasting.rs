//! The sections that every later release reads. Fields are only ever added at the end of a section.

use crate::desc::RagdollDesc;
use crate::error::{Error, ErrorKind, Result, ensure};
use crate::figure::Options;
use crate::figure::{Figure, Quality};
use crate::frame::{Frame, with_frames};
use crate::handle::RagdollId;
use crate::limits::{MAX_RAGDOLLS, MAX_RIG_SIZE};
use crate::rig::Rig;
use crate::save::{Reader, Saved, Sections, Sink};
use crate::set::RagdollSet;
use crate::set::motion;
use crate::set::seed::SeedPose;
use crate::set::seeding::read_parts;
use crate::set::spare::Spare;
use crate::skeleton::{Portion, Transform};
use crate::state::State;
use crate::store::Settings;
use crate::store::Slot;
use glam::{Quat, Vec3};
use std::sync::Arc;

const SETTINGS: &[u8; 4] = b"SETT";
const SCENERY: &[u8; 4] = b"SCEN";
const HANDLES: &[u8; 4] = b"HAND";
pub(super) const VIEWERS: &[u8; 4] = b"VIEW";
pub(super) const WATER: &[u8; 4] = b"WATR";
const BLASTS: &[u8; 4] = b"BLST";
const WEIGHTS: &[u8; 4] = b"WGHT";
/// Each ragdoll has a `RIG` and a `BODY` section, in index order.
const RIG: &[u8; 4] = b"RIGB";
pub(super) const BODY: &[u8; 4] = b"BODY";

/// A state or a quality is saved as its index in these tables.
pub(super) const STATES: [State; 4] =
    [State::Unseeded, State::Active, State::Settled, State::Ended];
pub(super) const QUALITIES: [Quality; 3] = [Quality::High, Quality::Medium, Quality::Low];

impl RagdollSet {
    /// Writes the `BODY` sections only if `bodies` is set, since only a migration needs them.
    pub(super) fn write_lasting(&self, to: &mut impl Sink, bodies: bool) {
        to.section(SETTINGS, |to| write_settings(&self.store.settings, to));
        to.section(SCENERY, |to| {
            to.add(self.pipeline.scenery.revision);
            self.pipeline.scenery.changes.save(to);
            to.add(self.network.shift);
        });
        to.section(HANDLES, |to| {
            to.list(self.store.slots.iter().map(|slot| slot.generation));
            self.free.save(to);
        });
        to.section(VIEWERS, |to| {
            let viewers = self.store.budget.cones.iter().map(|cone| cone.viewer());
            to.list(viewers.map(|it| (it.position, it.direction, it.half_angle)));
        });
        to.section(WEIGHTS, |to| self.store.weights.save(to));
        to.section(BLASTS, |to| self.blasts.save(to));
        for index in self.store.live() {
            to.section(RIG, |to| self.write_rig(index, to));
            if bodies {
                to.section(BODY, |to| self.write_body(index, to));
            }
        }
        to.section(WATER, |to| self.waters.save(to));
    }

    fn write_rig(&self, index: usize, to: &mut impl Sink) {
        let (rig, slot) = (&self.store.figures[index].rig, &self.store.slots[index]);
        let pose = slot.bones.given().filter(|_| rig.binding().is_some());
        to.add(rig.whole().fingerprints().desc);
        to.list(pose.unwrap_or_default().iter().map(|it| (it.translation, it.rotation, it.scale)));
        to.add(rig.factor());
        to.add(rig.portion());
        to.list(slot.stumps.iter().map(|it| (it.position, it.rotation)));
    }

    fn write_body(&self, index: usize, to: &mut impl Sink) {
        let (slot, figure) = (&self.store.slots[index], &self.store.figures[index]);
        let Options {
            self_collision,
            stopped_by,
            pile,
            priority,
            quality,
            density,
            gravity_scale,
            drag,
            user_id,
        } = figure.options;
        // A replica migrates as a locally simulated ragdoll, until its next update.
        let state = slot.drawn_state();
        to.add(STATES.iter().take_while(|&&own| own != state).count() as u8);
        to.add((self_collision, stopped_by, pile, priority));
        to.add(QUALITIES.iter().take_while(|&&own| own != quality).count() as u8);
        to.add((
            figure.controls.pinned,
            slot.follow.target,
            self.store.drawn_age(index),
            figure.support.piled,
        ));
        let seat = slot.seat.map(|seat| (&self.store.sleepers.frames[seat.frame], seat.friction));
        to.add(seat.map(|(frame, friction)| (frame.object, frame.now, friction)));
        to.add(self.store.solved_root(index));
        (0..figure.rig.part_count())
            .for_each(|part| to.add(self.store.solved_rotation(index, part)));
        if state == State::Active {
            motion::visit_parts(figure, |velocity, spin| to.add((velocity, spin)));
        }
        to.add((slot.replication.cuts, density));
        to.add((gravity_scale, drag, user_id));
        let share = self.store.share(index);
        to.list(slot.swings.all.iter().map(|it| (it.at(share), it.spin, it.velocity)));
    }

    /// Whether `list` holds exactly the indices of the slots that pass `test`, once each.
    pub(super) fn lists(
        slots: &[Slot],
        list: &[u32],
        scratch: &mut Vec<u32>,
        test: impl Fn(&Slot) -> bool,
    ) -> bool {
        scratch.clear();
        scratch.extend(list);
        scratch.sort_unstable();
        let wanted = (0..slots.len() as u32).filter(|&index| test(&slots[index as usize]));
        wanted.eq(scratch.iter().copied())
    }
}

fn write_settings(settings: &Settings, to: &mut impl Sink) {
    let Settings {
        gravity,
        drag,
        settle,
        max_steps,
        simd: _,
        max_active,
        max_events,
        impact_speed,
        follow_limit,
        server_side,
        threads: _,
        quality_distance,
    } = *settings;
    to.add((gravity, drag, settle));
    to.add([max_steps, max_active, max_events]);
    to.add([impact_speed, follow_limit]);
    to.add((server_side, quality_distance));
}

fn read_settings(from: &mut Reader<'_>) -> Option<Settings> {
    let (gravity, drag, settle) = from.read()?;
    let [max_steps, max_active, max_events] = from.read()?;
    // These may be infinite.
    let [impact_speed, follow_limit] = from.read::<[u32; 2]>()?.map(f32::from_bits);
    let (server_side, quality_distance) = from.read()?;
    Some(Settings {
        gravity,
        drag,
        settle,
        max_steps,
        simd: Default::default(),
        max_active,
        max_events,
        impact_speed,
        follow_limit,
        server_side,
        threads: 1,
        quality_distance: f32::from_bits(quality_distance),
    })
}

impl Spare<RagdollSet> {
    /// Reads what both an exact restore and a migration need: the settings, the scenery's revision,
    /// and every slot's generation, rig and seeded bones.
    pub(super) fn read_lasting(&mut self, sections: Sections<'_>) -> Result<()> {
        let set = &mut self.set;
        set.store.settings = sections.read(SETTINGS, read_settings)?;
        set.store.settings.validate()?;
        set.read_water(sections)?;
        set.store.weights.clear();
        sections.read(WEIGHTS, |from| {
            if from.is_empty() { Some(()) } else { set.store.weights.load(from) }
        })?;
        set.blasts.clear();
        sections
            .read(BLASTS, |from| if from.is_empty() { Some(()) } else { set.blasts.load(from) })?;
        set.store.log.set_room(set.store.settings.max_events as usize);
        sections.read(SCENERY, |from| {
            set.pipeline.scenery.revision = from.field("revision")?;
            set.pipeline.scenery.changes.load(from)?;
            set.network.shift.load(from)
        })?;
        sections.read(HANDLES, |from| {
            let count = from.count().filter(|&count| count <= MAX_RAGDOLLS)?;
            set.store.slots.resize_with(count, Slot::default);
            set.store.slots.iter_mut().try_for_each(|slot| slot.generation.load(from))?;
            set.free.load(from)?;
            let is_free = |slot: &Slot| !slot.is_live() && slot.generation != 0;
            from.require(
                RagdollSet::lists(&set.store.slots, &set.free, &mut set.store.order, is_free),
                "free",
            )
        })?;

        set.store.figures.truncate(set.store.slots.len());
        let mut records = sections.all(RIG);
        for index in 0..self.set.store.slots.len() {
            if self.set.store.slots[index].is_live() {
                self.read_rig(index, &mut records.next().ok_or_else(|| missing(index))?)?;
            } else if index == self.set.store.figures.len() {
                // Any rig will do for a slot that is not in use.
                let rig = match self.set.store.figures.first() {
                    Some(figure) => figure.rig.whole().clone(),
                    None => Rig::new(&RagdollDesc::humanoid())?,
                };
                self.set.store.figures.push(Figure::new(&rig));
            }
        }
        Ok(())
    }

    fn read_rig(&mut self, index: usize, from: &mut Reader<'_>) -> Result<()> {
        let Self { set, rigs, pose } = self;
        let slot = &mut set.store.slots[index];
        let handle = RagdollId::new(index, slot.generation);
        let (fingerprint, factor, portion): (u64, f32, _) =
            from.within(format_args!("ragdoll {index}"), |from| {
                let fingerprint = from.field("rig")?;
                pose.clear();
                for _ in 0..from.count()? {
                    let (translation, rotation, scale): (Vec3, Quat, Vec3) = from.field("bones")?;
                    pose.push(Transform { translation, rotation, scale });
                }
                let factor = from.later_field("scale")?.unwrap_or(1.0);
                from.require(crate::limits::BODY_SCALE.contains(&factor), "scale")?;
                let portion: Option<Portion> = from.later_field("parts")?;
                slot.stumps.clear();
                for _ in 0..portion.map_or(Some(0), |_| from.count())? {
                    let (position, rotation): (Vec3, Quat) = from.field("stumps")?;
                    from.require(position.length() <= 8.0 * MAX_RIG_SIZE, "stumps")?;
                    slot.stumps.push(Frame { position, rotation });
                }
                Some((fingerprint, factor, portion.unwrap_or_default()))
            })?;
        let Ok(found) = rigs.binary_search_by_key(&fingerprint, |&(own, _)| own) else {
            let (bits, count) = (handle.to_bits(), rigs.len());
            let message = format!(
                "the rig of saved ragdoll {bits:#x} is not among the {count} given; it must be made from an equal desc"
            );
            return Err(Error::new(ErrorKind::Invalid, message));
        };
        let (rig, given) = (&rigs[found].1, (!pose.is_empty()).then_some(&pose[..]));

        // In a rollback, the slot usually holds the same ragdoll already.
        let same_rig =
            set.store.figures.get(index).is_some_and(|it| Arc::ptr_eq(&it.rig.whole().0, &rig.0));
        if index == set.store.figures.len() {
            set.store.figures.push(Figure::new(rig));
        }
        let stumps = if portion.parts == u64::MAX { 0 } else { rig.part_count() };
        let is_sound = slot.stumps.len() == stumps && rig.portion_without(portion, 0) == portion;
        ensure!(
            is_sound && set.store.figures[index].renew(rig, portion, factor).is_ok(),
            "the saved state is damaged: ragdoll {index} has parts that do not hang together"
        );
        set.store.figures[index].handle = handle;
        slot.swings.reset(rig.0.binding.as_ref().map_or(0, |it| it.links.all.len()));
        if same_rig && slot.bones.is_from(given) {
            return Ok(());
        }
        with_frames(rig.part_count(), |parts| {
            let (scale, _) = read_parts(rig, given.map_or(SeedPose::Rest, SeedPose::Bones), parts)?;
            rig.0.binding.iter().for_each(|it| it.remember(given, scale, parts, &mut slot.bones));
            Ok(())
        })
    }
}

pub(super) fn missing(index: usize) -> Error {
    Error::new(
        ErrorKind::Invalid,
        format!("the saved state is damaged: ragdoll {index} is missing"),
    )
}
